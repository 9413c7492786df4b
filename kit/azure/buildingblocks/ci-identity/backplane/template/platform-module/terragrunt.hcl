include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  azure = include.platform.locals.platform.azure
}

terraform {
  source = "${get_repo_root()}//kit/azure/buildingblocks/ci-identity/backplane"
}

dependency "bootstrap" {
  config_path = "../../../bootstrap"

  mock_outputs_allowed_terraform_commands = ["validate"]
  mock_outputs = {
    principal_id        = "00000000-0000-0000-0000-000000000000"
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

      features {}
    }
  EOT
}

inputs = {
  name               = "${include.platform.locals.prefix}-ci-identity"
  principal_ids      = concat([dependency.bootstrap.outputs.principal_id], try(include.platform.locals.platform.principals, []))
  plan_principal_ids = try([dependency.bootstrap.outputs.plan_principal_id], [])
  scope              = dependency.bootstrap.outputs.management_group_id
  location           = local.azure.location

  allowed_roles = try(local.azure.ciIdentityRoles, null)
  tags          = try(local.azure.tags, {})
}
