output "resource_group_name" {
  description = "The resource group that holds the identities."
  value       = azurerm_resource_group.identities.name
}

output "location" {
  description = "The region of the identities, unless a tenant names another."
  value       = var.location
}

output "allowed_roles" {
  description = "The names of the roles that the block may assign."
  value       = keys(var.allowed_roles)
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
    provider "azurerm" {
      tenant_id       = ${jsonencode(data.azurerm_client_config.current.tenant_id)}
      subscription_id = ${jsonencode(data.azurerm_client_config.current.subscription_id)}

      resource_provider_registrations = "none"

      features {}
    }
  EOT
}
