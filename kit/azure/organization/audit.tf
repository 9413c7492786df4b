data "azurerm_client_config" "current" {}

resource "azurerm_resource_group" "audit" {
  name     = "${var.name}-audit"
  location = var.location
  tags     = var.tags
}

resource "azurerm_log_analytics_workspace" "audit" {
  name                = "${var.name}-audit"
  resource_group_name = azurerm_resource_group.audit.name
  location            = var.location
  tags                = var.tags

  sku                          = "PerGB2018"
  retention_in_days            = var.audit_retention_days
  local_authentication_enabled = false
}

# The platform's own subscription is outside the management group.
resource "azurerm_monitor_diagnostic_setting" "platform" {
  name                       = "${var.name}-audit"
  target_resource_id         = "/subscriptions/${data.azurerm_client_config.current.subscription_id}"
  log_analytics_workspace_id = azurerm_log_analytics_workspace.audit.id

  dynamic "enabled_log" {
    for_each = ["Administrative", "Policy", "Security"]

    content {
      category = enabled_log.value
    }
  }
}

# Each subscription exports its own activity log, so a policy makes that setting in all of them.
resource "azurerm_management_group_policy_assignment" "activity_log" {
  name                 = "activity-log"
  management_group_id  = var.scope
  policy_definition_id = "${local.built_in}/2465583e-4e78-4c15-b6be-a36cbc7c8b0f"
  parameters           = jsonencode({ logAnalytics = { value = azurerm_log_analytics_workspace.audit.id } })
  location             = var.location

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_role_assignment" "activity_log" {
  for_each = {
    monitoring = { scope = var.scope, role = "Monitoring Contributor" }
    logs       = { scope = var.scope, role = "Log Analytics Contributor" }
    workspace  = { scope = azurerm_log_analytics_workspace.audit.id, role = "Log Analytics Contributor" }
  }

  scope                = each.value.scope
  role_definition_name = each.value.role
  principal_id         = azurerm_management_group_policy_assignment.activity_log.identity[0].principal_id
  principal_type       = "ServicePrincipal"
}
