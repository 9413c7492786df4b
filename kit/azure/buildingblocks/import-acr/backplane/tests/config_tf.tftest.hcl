mock_provider "azurerm" {
  mock_data "azurerm_client_config" {
    defaults = {
      tenant_id       = "99999999-9999-9999-9999-999999999999"
      subscription_id = "11111111-1111-1111-1111-111111111111"
    }
  }

  mock_resource "azurerm_resource_group" {
    defaults = { id = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/import-acr" }
  }
}

variables {
  location              = "westeurope"
  principal_ids         = ["aaaaaaaa-0000-0000-0000-000000000001", "aaaaaaaa-0000-0000-0000-000000000002"]
  existing_identity_ids = { shared = "/subscriptions/33333333-3333-3333-3333-333333333333/resourceGroups/identities/providers/Microsoft.ManagedIdentity/userAssignedIdentities/importer" }
  registry_ids          = { shop = "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/images/providers/Microsoft.ContainerRegistry/registries/shop01" }
}

run "bad_input_is_refused" {
  command = plan

  variables {
    scope                 = "/subscriptions/22222222-2222-2222-2222-222222222222"
    principal_ids         = ["ada@example.com"]
    role_definition_id    = "Contributor"
    existing_identity_ids = { shared = "importer" }
    registry_ids          = { shop = "/subscriptions/22222222-2222-2222-2222-222222222222" }
  }

  expect_failures = [var.scope, var.principal_ids, var.role_definition_id, var.existing_identity_ids, var.registry_ids]
}

run "a_given_group_replaces_the_new_one" {
  command = plan

  variables {
    scope         = "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/images"
    principal_ids = []
  }

  assert {
    condition     = length(azurerm_resource_group.scripts) == 0 && output.resource_group_name == "images" && azurerm_role_definition.deployer.scope == var.scope
    error_message = "The role should be made at the given group."
  }

  assert {
    condition     = strcontains(output.config_tf, "subscription_id = \"22222222-2222-2222-2222-222222222222\"")
    error_message = "The provider should use the group's subscription."
  }

  assert {
    condition     = length(azurerm_role_assignment.deployer) + length(azurerm_role_assignment.identity) + length(azurerm_role_assignment.registry) == 0
    error_message = "An empty set should grant nothing."
  }
}

run "principals_run_scripts_and_assign_only_the_import_role" {
  assert {
    condition = toset(azurerm_role_definition.deployer.permissions[0].actions) == toset([
      "Microsoft.Authorization/roleAssignments/delete",
      "Microsoft.Authorization/roleAssignments/read",
      "Microsoft.Authorization/roleAssignments/write",
      "Microsoft.Authorization/roleDefinitions/read",
      "Microsoft.ContainerInstance/containerGroups/*",
      "Microsoft.ContainerRegistry/registries/read",
      "Microsoft.ManagedIdentity/userAssignedIdentities/*",
      "Microsoft.Resources/deploymentScripts/*",
      "Microsoft.Resources/deployments/*",
      "Microsoft.Storage/storageAccounts/*",
    ])
    error_message = "The role should cover the scripts, and only read registries."
  }

  assert {
    condition     = values(azurerm_role_assignment.deployer)[*].scope == [azurerm_resource_group.scripts[0].id, azurerm_resource_group.scripts[0].id]
    error_message = "Each principal should get the role at the group."
  }

  assert {
    condition = alltrue([
      for grant in concat(values(azurerm_role_assignment.deployer), values(azurerm_role_assignment.registry)) :
      grant.condition_version == "2.0" && grant.condition == join(" ", [
        "((!(ActionMatches{'Microsoft.Authorization/roleAssignments/delete'})) OR",
        "(@Resource[Microsoft.Authorization/roleAssignments:RoleDefinitionId] ForAnyOfAnyValues:GuidEquals {577a9874-89fd-4f24-9dbd-b5034d0ad23a})) AND",
        "((!(ActionMatches{'Microsoft.Authorization/roleAssignments/write'})) OR",
        "(@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId] ForAnyOfAnyValues:GuidEquals {577a9874-89fd-4f24-9dbd-b5034d0ad23a}))",
      ])
    ])
    error_message = "Every grant that can assign roles should be limited to the import role."
  }

  assert {
    condition = length(azurerm_role_assignment.identity) == 2 && alltrue([
      for grant in azurerm_role_assignment.identity :
      grant.scope == var.existing_identity_ids.shared && grant.role_definition_name == "Managed Identity Operator"
    ])
    error_message = "Each principal should be able to use the identity elsewhere."
  }

  assert {
    condition     = values(azurerm_role_assignment.registry)[*].scope == [var.registry_ids.shop, var.registry_ids.shop]
    error_message = "Each principal should reach the registry elsewhere, and nothing around it."
  }
}

run "a_planner_only_reads_and_everyone_can_start_the_provider" {
  variables {
    principal_ids      = ["aaaaaaaa-0000-0000-0000-000000000001"]
    plan_principal_ids = ["BBBBBBBB-0000-0000-0000-000000000001"]
  }

  assert {
    condition = [for grant in azurerm_role_assignment.planner : [grant.principal_id, grant.scope, grant.role_definition_id]] == [
      ["bbbbbbbb-0000-0000-0000-000000000001", azurerm_resource_group.scripts[0].id, azurerm_role_definition.planner.role_definition_resource_id],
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

  assert {
    condition     = [for grant in azurerm_role_assignment.registry_planner : [grant.scope, grant.role_definition_name]] == [[var.registry_ids.shop, "Reader"]]
    error_message = "The planner should read the role assignments of the registry elsewhere."
  }
}
