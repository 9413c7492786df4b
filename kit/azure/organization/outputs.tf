output "management_group_ids" {
  description = "The id of each group, by its entry in groups. A tenant's subscription takes one as parent_management_group."
  value       = { for name, group in azurerm_management_group.this : name => group.id }
}

output "audit_workspace_id" {
  description = "The id of the Log Analytics workspace that holds the audit log."
  value       = azurerm_log_analytics_workspace.audit.id
}
