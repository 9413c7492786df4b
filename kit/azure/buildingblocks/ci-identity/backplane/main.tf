data "azurerm_client_config" "current" {}

locals {
  # Azure reads ids back in lower case, and refuses to assign a role to the same principal twice.
  principal_ids      = toset([for id in var.principal_ids : lower(id)])
  plan_principal_ids = toset([for id in var.plan_principal_ids : lower(id)])

  provider_subscription = "/subscriptions/${data.azurerm_client_config.current.subscription_id}"

  # Without this, a deployer could make itself Owner, or take the roles of a tenant's team away.
  only_allowed_roles = join(" AND ", [
    for action, source in { write = "@Request", delete = "@Resource" } : join(" ", [
      "((!(ActionMatches{'Microsoft.Authorization/roleAssignments/${action}'})) OR",
      "(${source}[Microsoft.Authorization/roleAssignments:RoleDefinitionId] ForAnyOfAnyValues:GuidEquals {${lower(join(", ", values(var.allowed_roles)))}} AND",
      "${source}[Microsoft.Authorization/roleAssignments:PrincipalType] ForAnyOfAnyValues:StringEqualsIgnoreCase {'ServicePrincipal'}))",
    ])
  ])
}

# Whoever can add a credential to an identity can become it, so that right ends at this group.
resource "azurerm_resource_group" "identities" {
  name     = var.name
  location = var.location
  tags     = var.tags
}

resource "azurerm_role_definition" "deployer" {
  name              = "${var.name}-identities"
  description       = "Manages identities and the tokens that they trust."
  scope             = azurerm_resource_group.identities.id
  assignable_scopes = [azurerm_resource_group.identities.id]

  permissions {
    actions = [
      "Microsoft.ManagedIdentity/userAssignedIdentities/read",
      "Microsoft.ManagedIdentity/userAssignedIdentities/write",
      "Microsoft.ManagedIdentity/userAssignedIdentities/delete",
      "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/read",
      "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/write",
      "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/delete",
    ]
  }
}

resource "azurerm_role_assignment" "deployer" {
  for_each = local.principal_ids

  scope              = azurerm_resource_group.identities.id
  role_definition_id = azurerm_role_definition.deployer.role_definition_resource_id
  principal_id       = each.key
}

resource "azurerm_role_definition" "assigner" {
  name              = "${var.name}-roles"
  description       = "Assigns roles, within the condition of its own assignment."
  scope             = var.scope
  assignable_scopes = [var.scope]

  permissions {
    actions = [
      "Microsoft.Authorization/roleAssignments/read",
      "Microsoft.Authorization/roleAssignments/write",
      "Microsoft.Authorization/roleAssignments/delete",
      "Microsoft.Authorization/roleDefinitions/read",
    ]
  }
}

resource "azurerm_role_assignment" "assigner" {
  for_each = local.principal_ids

  scope              = var.scope
  role_definition_id = azurerm_role_definition.assigner.role_definition_resource_id
  principal_id       = each.key
  condition          = local.only_allowed_roles
  condition_version  = "2.0"
}

resource "azurerm_role_definition" "planner" {
  name              = "${var.name}-identities-plan"
  description       = "Reads identities and the tokens that they trust."
  scope             = azurerm_resource_group.identities.id
  assignable_scopes = [azurerm_resource_group.identities.id]

  permissions {
    actions = [
      "Microsoft.ManagedIdentity/userAssignedIdentities/read",
      "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/read",
    ]
  }
}

resource "azurerm_role_assignment" "planner" {
  for_each = local.plan_principal_ids

  scope              = azurerm_resource_group.identities.id
  role_definition_id = azurerm_role_definition.planner.role_definition_resource_id
  principal_id       = each.key
}

resource "azurerm_role_definition" "roles_planner" {
  name              = "${var.name}-roles-plan"
  description       = "Reads who has which role."
  scope             = var.scope
  assignable_scopes = [var.scope]

  permissions {
    actions = [
      "Microsoft.Authorization/roleAssignments/read",
      "Microsoft.Authorization/roleDefinitions/read",
    ]
  }
}

resource "azurerm_role_assignment" "roles_planner" {
  for_each = local.plan_principal_ids

  scope              = var.scope
  role_definition_id = azurerm_role_definition.roles_planner.role_definition_resource_id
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
