output "principal_id" {
  description = "The object id of the apply identity, which backplanes take in principal_ids."
  value       = azurerm_user_assigned_identity.automation.principal_id
}

output "client_id" {
  description = "The client id of the apply identity, which a pipeline sets as ARM_CLIENT_ID."
  value       = azurerm_user_assigned_identity.automation.client_id
}

output "plan_principal_id" {
  description = "The object id of the plan identity, which backplanes take in plan_principal_ids."
  value       = azurerm_user_assigned_identity.plan.principal_id
}

output "plan_client_id" {
  description = "The client id of the plan identity, which a pipeline sets as ARM_CLIENT_ID."
  value       = azurerm_user_assigned_identity.plan.client_id
}

output "management_group_id" {
  description = "The management group for the tenants' subscriptions, which backplanes take as scope."
  value       = local.management_group_id
}

output "storage_account_name" {
  description = "The storage account that holds the state."
  value       = azurerm_storage_account.state.name
}

output "container_name" {
  description = "The container that holds the state."
  value       = azurerm_storage_container.state.name
}
