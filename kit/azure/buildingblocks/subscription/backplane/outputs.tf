output "deployer_role_id" {
  description = "The id of the role that deploys the block."
  value       = azurerm_role_definition.deployer.role_definition_resource_id
}

output "parent_management_group" {
  description = "The management group that subscriptions go into, unless a tenant names one below it."
  value       = var.scope
}

output "alias_managers" {
  description = "The deployers, whom the block lets manage each subscription's alias."
  value       = { for id in local.principal_ids : id => id }
}

output "alias_readers" {
  description = "The planners, whom the block lets read each subscription's alias."
  value       = { for id in local.plan_principal_ids : id => id }
}

output "aad_tenant_id" {
  description = "The Microsoft Entra tenant that the block's providers sign in to."
  value       = data.azurerm_client_config.current.tenant_id
}

output "platform_subscription_id" {
  description = "The GUID of the platform team's own subscription."
  value       = data.azurerm_client_config.current.subscription_id
}

output "config_tf" {
  description = "Provider settings for running the block on its own. It has no backend and no credentials."
  sensitive   = true
  value       = <<-EOT
    variable "target_subscription_id" {
      type        = string
      description = "The subscription that the provider signs in to."
      default     = ${jsonencode(data.azurerm_client_config.current.subscription_id)}
      nullable    = false
    }

    provider "azurerm" {
      tenant_id       = ${jsonencode(data.azurerm_client_config.current.tenant_id)}
      subscription_id = var.target_subscription_id

      resource_provider_registrations = "none"

      features {
        subscription {
          prevent_cancellation_on_destroy = true
        }
      }
    }
  EOT
}
