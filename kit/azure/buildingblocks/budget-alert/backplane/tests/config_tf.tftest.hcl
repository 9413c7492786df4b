mock_provider "azurerm" {
  mock_data "azurerm_client_config" {
    defaults = {
      tenant_id       = "99999999-9999-9999-9999-999999999999"
      subscription_id = "11111111-1111-1111-1111-111111111111"
    }
  }

  mock_resource "azurerm_role_definition" {
    defaults = { role_definition_resource_id = "/providers/Microsoft.Authorization/roleDefinitions/dddddddd-0000-0000-0000-000000000001" }
  }
}

variables {
  scope         = "/providers/Microsoft.Management/managementGroups/landing-zones"
  principal_ids = ["aaaaaaaa-0000-0000-0000-000000000001", "AAAAAAAA-0000-0000-0000-000000000001", "aaaaaaaa-0000-0000-0000-000000000002"]
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name          = "two words"
    scope         = "landing-zones"
    principal_ids = ["ada@example.com"]
  }

  expect_failures = [var.name, var.scope, var.principal_ids]
}

run "no_principal_means_no_grant" {
  command = plan

  variables {
    principal_ids = []
  }

  assert {
    condition     = length(azurerm_role_assignment.deployer) == 0
    error_message = "An empty set should grant nothing."
  }
}

run "each_principal_gets_the_role_at_the_scope" {
  assert {
    condition = length(azurerm_role_assignment.deployer) == 2 && alltrue([
      for id, grant in azurerm_role_assignment.deployer :
      grant.principal_id == id && grant.scope == var.scope && grant.role_definition_id == output.deployer_role_id
    ])
    error_message = "Each principal should get the role once, at the scope."
  }

  assert {
    condition     = toset(azurerm_role_definition.deployer.permissions[0].actions) == toset(["Microsoft.Consumption/budgets/*", "Microsoft.Resources/subscriptions/read", "Microsoft.Resources/subscriptions/providers/read"])
    error_message = "The role should cover budgets and nothing else."
  }

  assert {
    condition     = strcontains(output.config_tf, "subscription_id = var.target_subscription_id") && strcontains(output.config_tf, "resource_provider_registrations = \"none\"")
    error_message = "The provider should take its subscription from a variable, and register nothing."
  }
}

run "a_planner_only_reads_and_everyone_can_start_the_provider" {
  variables {
    principal_ids      = ["aaaaaaaa-0000-0000-0000-000000000001"]
    plan_principal_ids = ["BBBBBBBB-0000-0000-0000-000000000001"]
  }

  assert {
    condition = [for grant in azurerm_role_assignment.planner : [grant.principal_id, grant.scope, grant.role_definition_id]] == [
      ["bbbbbbbb-0000-0000-0000-000000000001", var.scope, azurerm_role_definition.planner.role_definition_resource_id],
    ]
    error_message = "The planner should get the role that reads."
  }

  assert {
    condition = alltrue([
      contains(azurerm_role_definition.sign_in.permissions[0].actions, "Microsoft.Resources/subscriptions/providers/read"),
      keys(azurerm_role_assignment.sign_in) == ["aaaaaaaa-0000-0000-0000-000000000001", "bbbbbbbb-0000-0000-0000-000000000001"],
      alltrue([for grant in azurerm_role_assignment.sign_in : grant.scope == "/subscriptions/11111111-1111-1111-1111-111111111111"]),
    ])
    error_message = "Both should list the resource providers of the provider's subscription."
  }
}
