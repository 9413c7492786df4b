data "azurerm_client_config" "current" {}

locals {
  # Azure reads ids back in lower case, and refuses to assign a role to the same principal twice.
  principal_ids      = toset([for id in var.principal_ids : lower(id)])
  plan_principal_ids = toset([for id in var.plan_principal_ids : lower(id)])

  provider_subscription = "/subscriptions/${local.hub.subscription_id}"

  create_hub = var.existing_hub == null
  hub_id     = local.create_hub ? azurerm_virtual_network.hub[0].id : var.existing_hub.id
  hub        = regex("(?i)^(?P<group_id>/subscriptions/(?P<subscription_id>[^/]+)/resourceGroups/(?P<group_name>[^/]+))/.*/(?P<name>[^/]+)$", local.hub_id)

  removal_grants = {
    for pair in setproduct(keys(local.removal_scopes), local.principal_ids) :
    join("/", pair) => { scope = local.removal_scopes[pair[0]], principal_id = pair[1] }
  }
  removal_scopes = var.removal_scopes == null ? { all = var.scope } : var.removal_scopes
}

resource "azurerm_resource_group" "hub" {
  count = local.create_hub ? 1 : 0

  name     = "${var.name}-hub"
  location = var.location
  tags     = var.tags
}

resource "azurerm_virtual_network" "hub" {
  count = local.create_hub ? 1 : 0

  name                = "${var.name}-hub"
  resource_group_name = azurerm_resource_group.hub[0].name
  location            = var.location
  address_space       = var.hub_address_space
  tags                = var.tags
}

resource "azurerm_role_definition" "hub" {
  name              = "${var.name}-hub"
  description       = "Peers spokes with the hub network, which it can neither change nor delete."
  scope             = local.hub.group_id
  assignable_scopes = [local.hub.group_id]

  permissions {
    actions = [
      "Microsoft.Network/virtualNetworks/read",
      "Microsoft.Network/virtualNetworks/virtualNetworkPeerings/*",
      "Microsoft.Network/virtualNetworks/peer/action",
    ]
  }
}

resource "azurerm_role_assignment" "hub" {
  for_each = local.principal_ids

  scope              = local.hub_id
  role_definition_id = azurerm_role_definition.hub.role_definition_resource_id
  principal_id       = each.key
}

resource "azurerm_role_definition" "spoke" {
  name              = "${var.name}-spoke"
  description       = "Manages spoke networks, and creates their resource groups."
  scope             = var.scope
  assignable_scopes = [var.scope]

  permissions {
    actions = [
      "Microsoft.Resources/subscriptions/resourceGroups/read",
      "Microsoft.Resources/subscriptions/resourceGroups/write",
      "Microsoft.Network/virtualNetworks/*",
      "Microsoft.Network/locations/operations/read",
      "Microsoft.Network/locations/operationResults/read",
      "Microsoft.Resources/subscriptions/read",

      # The provider checks that a group is empty before it deletes it.
      "Microsoft.Resources/subscriptions/resourceGroups/resources/read",

      # A new subscription cannot hold a network until Microsoft.Network is registered in it.
      "Microsoft.Resources/subscriptions/providers/read",
      "Microsoft.Network/register/action",
    ]
  }
}

resource "azurerm_role_assignment" "spoke" {
  for_each = local.principal_ids

  scope              = var.scope
  role_definition_id = azurerm_role_definition.spoke.role_definition_resource_id
  principal_id       = each.key
}

# Deleting a group needs no right on what is in it, and no condition can name the group. So this is a role apart.
resource "azurerm_role_definition" "removal" {
  name              = "${var.name}-removal"
  description       = "Deletes a resource group, with everything in it."
  scope             = var.scope
  assignable_scopes = [var.scope]

  permissions {
    actions = [
      "Microsoft.Resources/subscriptions/resourceGroups/delete",
    ]
  }
}

resource "azurerm_role_assignment" "removal" {
  for_each = local.removal_grants

  scope              = each.value.scope
  role_definition_id = azurerm_role_definition.removal.role_definition_resource_id
  principal_id       = each.value.principal_id
}

resource "azurerm_role_definition" "hub_planner" {
  name              = "${var.name}-hub-plan"
  description       = "Reads the hub network and its peerings."
  scope             = local.hub.group_id
  assignable_scopes = [local.hub.group_id]

  permissions {
    actions = [
      "Microsoft.Network/virtualNetworks/read",
      "Microsoft.Network/virtualNetworks/virtualNetworkPeerings/read",
    ]
  }
}

resource "azurerm_role_assignment" "hub_planner" {
  for_each = local.plan_principal_ids

  scope              = local.hub_id
  role_definition_id = azurerm_role_definition.hub_planner.role_definition_resource_id
  principal_id       = each.key
}

resource "azurerm_role_definition" "spoke_planner" {
  name              = "${var.name}-spoke-plan"
  description       = "Reads spoke networks and their resource groups."
  scope             = var.scope
  assignable_scopes = [var.scope]

  permissions {
    actions = [
      "Microsoft.Resources/subscriptions/read",
      "Microsoft.Resources/subscriptions/providers/read",
      "Microsoft.Resources/subscriptions/resourceGroups/read",
      "Microsoft.Network/virtualNetworks/read",
      "Microsoft.Network/virtualNetworks/subnets/read",
      "Microsoft.Network/virtualNetworks/virtualNetworkPeerings/read",
    ]
  }
}

resource "azurerm_role_assignment" "spoke_planner" {
  for_each = local.plan_principal_ids

  scope              = var.scope
  role_definition_id = azurerm_role_definition.spoke_planner.role_definition_resource_id
  principal_id       = each.key
}

# The provider lists its subscription's resource providers even if it registers none, and stops at a 403.
resource "azurerm_role_definition" "sign_in" {
  name              = "${var.name}-sign-in"
  description       = "Lets the provider start in a subscription, and shows none of its resources."
  scope             = local.provider_subscription
  assignable_scopes = [local.provider_subscription]

  permissions {
    actions = [
      "Microsoft.Resources/subscriptions/read",
      "Microsoft.Resources/subscriptions/providers/read",

      # The status of a peering's operation is outside the hub network's scope.
      "Microsoft.Network/locations/operations/read",
      "Microsoft.Network/locations/operationResults/read",
    ]
  }
}

resource "azurerm_role_assignment" "sign_in" {
  for_each = setunion(local.principal_ids, local.plan_principal_ids)

  scope              = local.provider_subscription
  role_definition_id = azurerm_role_definition.sign_in.role_definition_resource_id
  principal_id       = each.key
}
