mock_provider "azurerm" {
  mock_data "azurerm_client_config" {
    defaults = {
      tenant_id       = "99999999-9999-9999-9999-999999999999"
      subscription_id = "11111111-1111-1111-1111-111111111111"
    }
  }

  mock_resource "azurerm_virtual_network" {
    defaults = { id = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/connectivity-hub/providers/Microsoft.Network/virtualNetworks/connectivity-hub" }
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
    scope             = "landing-zones"
    principal_ids     = ["ada@example.com"]
    hub_address_space = ["10.0.0.0"]
    existing_hub      = { id = "hub" }
    removal_scopes    = { all = "/" }
  }

  expect_failures = [var.scope, var.principal_ids, var.hub_address_space, var.existing_hub, var.removal_scopes]
}

run "an_existing_hub_replaces_the_new_one" {
  command = plan

  variables {
    existing_hub  = { id = "/subscriptions/33333333-3333-3333-3333-333333333333/resourceGroups/network/providers/Microsoft.Network/virtualNetworks/core" }
    principal_ids = []
  }

  assert {
    condition     = length(azurerm_virtual_network.hub) + length(azurerm_resource_group.hub) == 0
    error_message = "No hub should be made."
  }

  assert {
    condition     = [output.hub_subscription_id, output.hub_rg, output.hub_vnet] == ["33333333-3333-3333-3333-333333333333", "network", "core"]
    error_message = "The outputs should name the given hub."
  }

  assert {
    condition     = strcontains(output.config_tf, "subscription_id = \"33333333-3333-3333-3333-333333333333\"")
    error_message = "The hub's provider should use the given hub's subscription."
  }

  assert {
    condition     = length(azurerm_role_assignment.hub) + length(azurerm_role_assignment.spoke) == 0
    error_message = "An empty set should grant nothing."
  }
}

run "principals_may_peer_with_a_new_hub_and_make_spokes" {
  variables {
    hub_address_space = ["10.100.0.0/22"]
  }

  assert {
    condition     = one(azurerm_virtual_network.hub[0].address_space) == "10.100.0.0/22" && output.hub_vnet == azurerm_virtual_network.hub[0].name && output.hub_rg == azurerm_resource_group.hub[0].name
    error_message = "The hub should be made from hub_address_space, and named in the outputs."
  }

  assert {
    condition = toset(azurerm_role_definition.hub.permissions[0].actions) == toset([
      "Microsoft.Network/virtualNetworks/peer/action",
      "Microsoft.Network/virtualNetworks/read",
      "Microsoft.Network/virtualNetworks/virtualNetworkPeerings/*",
    ])
    error_message = "The hub's role should peer, and neither change nor delete the hub."
  }

  assert {
    condition = toset(azurerm_role_definition.spoke.permissions[0].actions) == toset([
      "Microsoft.Network/locations/operations/read",
      "Microsoft.Network/locations/operationResults/read",
      "Microsoft.Network/register/action",
      "Microsoft.Network/virtualNetworks/*",
      "Microsoft.Resources/subscriptions/providers/read",
      "Microsoft.Resources/subscriptions/read",
      "Microsoft.Resources/subscriptions/resourceGroups/read",
      "Microsoft.Resources/subscriptions/resourceGroups/resources/read",
      "Microsoft.Resources/subscriptions/resourceGroups/write",
    ])
    error_message = "The spokes' role should cover networks and their groups, and neither delete a group nor assign a role."
  }

  assert {
    condition     = one(values(azurerm_role_assignment.hub)).scope == azurerm_virtual_network.hub[0].id && one(values(azurerm_role_assignment.hub)).role_definition_id == azurerm_role_definition.hub.role_definition_resource_id
    error_message = "The hub's role should be assigned on that one network."
  }

  assert {
    condition     = one(values(azurerm_role_assignment.spoke)).scope == var.scope && one(values(azurerm_role_assignment.spoke)).role_definition_id == azurerm_role_definition.spoke.role_definition_resource_id
    error_message = "The spokes' role should be assigned at the scope."
  }

  assert {
    condition     = one(values(azurerm_role_assignment.removal)).scope == var.scope
    error_message = "A unit that names no removal_scopes should keep its right to delete groups."
  }

  assert {
    condition     = can(regex("(?s)\"hub\".*subscription_id = \"11111111-.*\"spoke\".*subscription_id = var\\.target_subscription_id", output.config_tf))
    error_message = "config_tf should hold both aliases, each with its own subscription."
  }
}

run "a_group_can_be_deleted_only_where_that_is_allowed" {
  variables {
    removal_scopes = { shop = "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/shop-connectivity" }
  }

  assert {
    condition     = values(azurerm_role_assignment.removal)[*].scope == [var.removal_scopes.shop]
    error_message = "The role that deletes groups should be assigned on the listed group alone."
  }
}

run "a_planner_only_reads_and_everyone_can_start_the_provider" {
  variables {
    principal_ids      = ["aaaaaaaa-0000-0000-0000-000000000001"]
    plan_principal_ids = ["BBBBBBBB-0000-0000-0000-000000000001"]
  }

  assert {
    condition = [for grant in azurerm_role_assignment.hub_planner : [grant.principal_id, grant.scope, grant.role_definition_id]] == [
      ["bbbbbbbb-0000-0000-0000-000000000001", azurerm_virtual_network.hub[0].id, azurerm_role_definition.hub_planner.role_definition_resource_id],
    ]
    error_message = "The planner should get the role that reads."
  }

  assert {
    condition = [for grant in azurerm_role_assignment.spoke_planner : [grant.principal_id, grant.scope, grant.role_definition_id]] == [
      ["bbbbbbbb-0000-0000-0000-000000000001", var.scope, azurerm_role_definition.spoke_planner.role_definition_resource_id],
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
    condition     = contains(azurerm_role_definition.sign_in.permissions[0].actions, "Microsoft.Network/locations/operations/read")
    error_message = "A deployer should be able to follow the operation that peers the hub."
  }
}
