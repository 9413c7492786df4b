output "ci_identity_id" {
  description = "The id of the managed identity."
  value       = azurerm_user_assigned_identity.this.id
}

output "ci_client_id" {
  description = "The client id of the identity, which the pipeline sets as ARM_CLIENT_ID."
  value       = azurerm_user_assigned_identity.this.client_id
}

output "ci_principal_id" {
  description = "The object id of the identity, for further role assignments."
  value       = azurerm_user_assigned_identity.this.principal_id
}
