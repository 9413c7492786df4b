mock_provider "azurerm" {
  mock_data "azurerm_client_config" {
    defaults = {
      tenant_id       = "99999999-9999-9999-9999-999999999999"
      subscription_id = "11111111-1111-1111-1111-111111111111"
    }
  }

  mock_resource "azurerm_resource_group" {
    defaults = { id = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/ci-identity" }
  }
}

variables {
  scope         = "/providers/Microsoft.Management/managementGroups/landing-zones"
  location      = "westeurope"
  principal_ids = ["aaaaaaaa-0000-0000-0000-000000000001"]
}

run "bad_input_is_refused" {
  command = plan

  variables {
    scope              = "landing-zones"
    principal_ids      = ["ada@example.com"]
    plan_principal_ids = ["plan"]
    allowed_roles      = { Reader = "Reader" }
  }

  expect_failures = [var.scope, var.principal_ids, var.plan_principal_ids, var.allowed_roles]
}

run "a_role_that_assigns_roles_is_refused" {
  command = plan

  variables {
    allowed_roles = { Harmless = "8E3AF657-A8FF-443C-A75C-2FE8C4BCB635" }
  }

  expect_failures = [var.allowed_roles]
}

run "no_principal_means_no_grant" {
  command = plan

  variables {
    principal_ids = []
  }

  assert {
    condition     = length(azurerm_role_assignment.deployer) + length(azurerm_role_assignment.assigner) + length(azurerm_role_assignment.sign_in) == 0
    error_message = "An empty set should grant nothing."
  }
}

run "a_deployer_manages_one_groups_identities_and_assigns_only_the_allowed_roles" {
  assert {
    condition     = one(values(azurerm_role_assignment.deployer)).scope == azurerm_resource_group.identities.id && one(values(azurerm_role_assignment.assigner)).scope == var.scope
    error_message = "No identity outside the group should be within a deployer's reach."
  }

  assert {
    condition = replace(one(values(azurerm_role_assignment.assigner)).condition, "Microsoft.Authorization/roleAssignments", "A") == join(" ", [
      "((!(ActionMatches{'A/delete'})) OR",
      "(@Resource[A:RoleDefinitionId] ForAnyOfAnyValues:GuidEquals {b24988ac-6180-42a0-ab88-20f7382dd24c, acdd72a7-3385-48ef-bd42-f606fba81ae7} AND",
      "@Resource[A:PrincipalType] ForAnyOfAnyValues:StringEqualsIgnoreCase {'ServicePrincipal'})) AND",
      "((!(ActionMatches{'A/write'})) OR",
      "(@Request[A:RoleDefinitionId] ForAnyOfAnyValues:GuidEquals {b24988ac-6180-42a0-ab88-20f7382dd24c, acdd72a7-3385-48ef-bd42-f606fba81ae7} AND",
      "@Request[A:PrincipalType] ForAnyOfAnyValues:StringEqualsIgnoreCase {'ServicePrincipal'}))",
    ])
    error_message = "Only the allowed roles should be assigned and removed, and only for service principals."
  }

  assert {
    condition     = join(",", output.allowed_roles) == "Contributor,Reader" && output.resource_group_name == "ci-identity"
    error_message = "The block should learn its roles and its group."
  }
}

run "a_planner_only_reads_and_everyone_can_start_the_provider" {
  variables {
    principal_ids      = ["aaaaaaaa-0000-0000-0000-000000000001"]
    plan_principal_ids = ["BBBBBBBB-0000-0000-0000-000000000001"]
  }

  assert {
    condition = [for grant in azurerm_role_assignment.planner : [grant.principal_id, grant.scope, grant.role_definition_id]] == [
      ["bbbbbbbb-0000-0000-0000-000000000001", azurerm_resource_group.identities.id, azurerm_role_definition.planner.role_definition_resource_id],
    ]
    error_message = "The planner should get the role that reads."
  }

  assert {
    condition = [for grant in azurerm_role_assignment.roles_planner : [grant.principal_id, grant.scope, grant.role_definition_id]] == [
      ["bbbbbbbb-0000-0000-0000-000000000001", var.scope, azurerm_role_definition.roles_planner.role_definition_resource_id],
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
