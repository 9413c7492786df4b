output "hub_rg" {
  description = "The name of the hub network's resource group."
  value       = local.hub.group_name
}

output "hub_vnet" {
  description = "The name of the hub network."
  value       = local.hub.name
}

output "hub_subscription_id" {
  description = "The GUID of the hub network's subscription."
  value       = local.hub.subscription_id
}

output "location" {
  description = "The region of spokes, unless a tenant names another."
  value       = var.location
}

output "aad_tenant_id" {
  description = "The Microsoft Entra tenant that the block's providers sign in to."
  value       = data.azurerm_client_config.current.tenant_id
}

output "config_tf" {
  description = "Provider settings for running the block on its own. It has no backend and no credentials."
  sensitive   = true
  value       = <<-EOT
    variable "target_subscription_id" {
      type        = string
      description = "The GUID of the subscription that holds the spoke."
      nullable    = false
    }

    provider "azurerm" {
      alias           = "hub"
      tenant_id       = ${jsonencode(data.azurerm_client_config.current.tenant_id)}
      subscription_id = ${jsonencode(local.hub.subscription_id)}

      resource_provider_registrations = "none"

      features {}
    }

    provider "azurerm" {
      alias           = "spoke"
      tenant_id       = ${jsonencode(data.azurerm_client_config.current.tenant_id)}
      subscription_id = var.target_subscription_id

      resource_provider_registrations = "none"

      # Registering writes, which the plan identity cannot. The time is unknown until apply, and so is this list.
      resource_providers_to_register = timestamp() == "" ? [] : ["Microsoft.Network"]

      features {}
    }
  EOT
}
