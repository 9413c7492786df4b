data "azurerm_client_config" "current" {}

locals {
  # Azure reads ids back in lower case, and refuses to assign a role to the same principal twice.
  principal_ids      = toset([for id in var.principal_ids : lower(id)])
  plan_principal_ids = toset([for id in var.plan_principal_ids : lower(id)])

  provider_subscription = "/subscriptions/${data.azurerm_client_config.current.subscription_id}"
}

resource "azurerm_role_definition" "deployer" {
  name              = var.name
  description       = "Manages budgets."
  scope             = var.scope
  assignable_scopes = [var.scope]

  permissions {
    actions = [
      "Microsoft.Consumption/budgets/*",
      "Microsoft.Resources/subscriptions/read",
      "Microsoft.Resources/subscriptions/providers/read",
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
  description       = "Reads budgets."
  scope             = var.scope
  assignable_scopes = [var.scope]

  permissions {
    actions = [
      "Microsoft.Consumption/budgets/read",
      "Microsoft.Resources/subscriptions/read",
      "Microsoft.Resources/subscriptions/providers/read",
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
