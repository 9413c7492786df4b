include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  azure = include.platform.locals.platform.azure
}

terraform {
  source = "${get_repo_root()}//kit/azure/bootstrap"
}

# A destroy would take the store from under its own state.
prevent_destroy = include.platform.locals.has_store

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    provider "azurerm" {
      tenant_id       = ${include.platform.locals.quoted.aadTenantId}
      subscription_id = ${include.platform.locals.quoted.subscriptionId}

      resource_provider_registrations = "none"
      resource_providers_to_register  = ["Microsoft.ManagedIdentity", "Microsoft.Management", "Microsoft.Storage"]

      # The account accepts no key, and nobody has a role on its data until it exists.
      storage_use_azuread = true

      features {
        storage {
          data_plane_available = false
        }
      }
    }
  EOT
}

inputs = {
  name          = include.platform.locals.prefix
  location      = local.azure.location
  config_file   = include.platform.locals.store_file
  principal_ids = try(include.platform.locals.platform.principals, [])

  federated_credentials      = try(local.azure.federatedCredentials, {})
  plan_federated_credentials = try(local.azure.planFederatedCredentials, {})
  confine_automation         = true
  writable_folders           = try(local.azure.stateWritableFolders, ["tenants"])
  readable_folders           = try(local.azure.stateReadableFolders, ["buildingblocks"])

  existing_management_group = try({ id = "/providers/Microsoft.Management/managementGroups/${basename(local.azure.managementGroup)}" }, null)
  replication_type          = try(local.azure.stateReplication, "ZRS")
  allowed_ip_ranges         = try(local.azure.stateAllowedIpRanges, [])
  tags                      = try(local.azure.tags, {})
}
