mock_provider "azurerm" {
  mock_data "azurerm_client_config" {
    defaults = {
      tenant_id       = "99999999-9999-9999-9999-999999999999"
      subscription_id = "11111111-1111-1111-1111-111111111111"
    }
  }

  mock_resource "azurerm_log_analytics_workspace" {
    defaults = { id = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/prod-audit/providers/Microsoft.OperationalInsights/workspaces/prod-audit" }
  }
}

variables {
  name     = "prod"
  scope    = "/providers/Microsoft.Management/managementGroups/landing-zones"
  location = "westeurope"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name                 = "Prod"
    scope                = "landing-zones"
    groups               = ["a/b"]
    allowed_locations    = ["West Europe"]
    audit_retention_days = 30
  }

  expect_failures = [var.name, var.scope, var.groups, var.allowed_locations, var.audit_retention_days]
}

run "groups_guardrails_and_a_log_for_every_subscription" {
  assert {
    condition = [for group in azurerm_management_group.this : [group.name, group.parent_management_group_id]] == [
      ["prod-non-production", var.scope], ["prod-production", var.scope],
    ]
    error_message = "The groups should be where the backplanes' roles reach."
  }

  assert {
    condition = keys(azurerm_management_group_policy_assignment.guardrail) == ["https-only-storage", "no-public-blobs"] && alltrue([
      for policy in azurerm_management_group_policy_assignment.guardrail :
      policy.enforce && policy.management_group_id == var.scope && jsondecode(policy.parameters).effect.value == "Deny"
    ])
    error_message = "The storage guardrails should refuse, for every tenant, and no region should be barred."
  }

  assert {
    condition = alltrue([
      jsondecode(azurerm_management_group_policy_assignment.activity_log.parameters).logAnalytics.value == output.audit_workspace_id,
      azurerm_management_group_policy_assignment.activity_log.management_group_id == var.scope,
      azurerm_monitor_diagnostic_setting.platform.log_analytics_workspace_id == output.audit_workspace_id,
      azurerm_log_analytics_workspace.audit.retention_in_days == 365,
    ])
    error_message = "The tenants' logs and the platform's should be kept for a year in one workspace."
  }

  assert {
    condition     = azurerm_role_assignment.activity_log["workspace"].scope == output.audit_workspace_id
    error_message = "The policy's identity should reach the workspace, which is outside the management group."
  }
}

run "regions_can_be_limited_and_guardrails_tried_first" {
  command = plan

  variables {
    allowed_locations = ["westeurope", "northeurope"]
    enforce           = false
  }

  assert {
    condition = alltrue([
      for name in ["resource-locations", "group-locations"] :
      jsondecode(azurerm_management_group_policy_assignment.guardrail[name].parameters).listOfAllowedLocations.value == ["northeurope", "westeurope"]
    ])
    error_message = "Resources and their groups should be kept to the given regions."
  }

  assert {
    condition     = !anytrue(values(azurerm_management_group_policy_assignment.guardrail)[*].enforce)
    error_message = "No guardrail should refuse yet."
  }
}
