data "azurerm_client_config" "current" {}

locals {
  # Azure reads ids back in lower case, and refuses to assign a role to the same principal twice.
  principal_ids      = toset([for id in var.principal_ids : lower(id)])
  plan_principal_ids = toset([for id in var.plan_principal_ids : lower(id)])

  provider_subscription = "/subscriptions/${data.azurerm_client_config.current.subscription_id}"
}

resource "azurerm_role_definition" "deployer" {
  name              = var.name
  description       = "Names, tags and places subscriptions, and assigns roles on them."
  scope             = var.scope
  assignable_scopes = [var.scope]

  permissions {
    actions = [
      "Microsoft.Management/managementGroups/read",
      "Microsoft.Management/managementGroups/descendants/read",
      "Microsoft.Management/managementGroups/subscriptions/write",
      "Microsoft.Management/managementGroups/subscriptions/delete",
      "Microsoft.Subscription/rename/action",
      "Microsoft.Subscription/aliases/*",
      "Microsoft.Resources/subscriptions/read",
      "Microsoft.Resources/subscriptions/providers/read",
      "Microsoft.Resources/tags/*",
      "Microsoft.Authorization/roleAssignments/read",
      "Microsoft.Authorization/roleAssignments/write",
      "Microsoft.Authorization/roleAssignments/delete",

      # A move needs these on the subscription, and the first on both its parents.
      "Microsoft.Management/managementGroups/write",
      "Microsoft.Management/register/action",

      # The provider reads the definition of each role that it assigns.
      "Microsoft.Authorization/roleDefinitions/read",
    ]
  }
}

resource "azurerm_role_assignment" "deployer" {
  for_each = local.principal_ids

  scope              = var.scope
  role_definition_id = azurerm_role_definition.deployer.role_definition_resource_id
  principal_id       = each.key
}

resource "azurerm_role_definition" "planner" {
  name              = "${var.name}-plan"
  description       = "Reads subscriptions, their places and their roles."
  scope             = var.scope
  assignable_scopes = [var.scope]

  permissions {
    actions = [
      "Microsoft.Management/managementGroups/read",
      "Microsoft.Management/managementGroups/descendants/read",
      "Microsoft.Subscription/aliases/read",
      "Microsoft.Resources/subscriptions/read",
      "Microsoft.Resources/subscriptions/providers/read",
      "Microsoft.Resources/tags/read",
      "Microsoft.Authorization/roleAssignments/read",
      "Microsoft.Authorization/roleDefinitions/read",
    ]
  }
}

resource "azurerm_role_assignment" "planner" {
  for_each = local.plan_principal_ids

  scope              = var.scope
  role_definition_id = azurerm_role_definition.planner.role_definition_resource_id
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
    ]
  }
}

resource "azurerm_role_assignment" "sign_in" {
  for_each = setunion(local.principal_ids, local.plan_principal_ids)

  scope              = local.provider_subscription
  role_definition_id = azurerm_role_definition.sign_in.role_definition_resource_id
  principal_id       = each.key
}
