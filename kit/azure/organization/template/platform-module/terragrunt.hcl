include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  azure = include.platform.locals.platform.azure
}

terraform {
  source = "${get_repo_root()}//kit/azure/organization"
}

dependency "bootstrap" {
  config_path = "../bootstrap"

  mock_outputs_allowed_terraform_commands = ["validate"]
  mock_outputs = {
    management_group_id = "/providers/Microsoft.Management/managementGroups/mock"
  }
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    provider "azurerm" {
      tenant_id       = ${include.platform.locals.quoted.aadTenantId}
      subscription_id = ${include.platform.locals.quoted.subscriptionId}

      resource_provider_registrations = "none"
      resource_providers_to_register  = ["microsoft.insights", "Microsoft.OperationalInsights", "Microsoft.PolicyInsights"]

      features {}
    }
  EOT
}

inputs = {
  name     = include.platform.locals.prefix
  scope    = dependency.bootstrap.outputs.management_group_id
  location = local.azure.location

  allowed_locations = try(local.azure.allowedLocations, [])
  tags              = try(local.azure.tags, {})
}
