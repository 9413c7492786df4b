data "azurerm_client_config" "current" {}

locals {
  # Azure reads ids back in lower case, and refuses to assign a role to the same principal twice.
  principal_ids      = toset([for id in var.principal_ids : lower(id)])
  plan_principal_ids = toset([for id in var.plan_principal_ids : lower(id)])

  provider_subscription = "/subscriptions/${local.group.subscription_id}"

  create_group = var.scope == null
  scope        = local.create_group ? azurerm_resource_group.scripts[0].id : var.scope
  group        = regex("^/subscriptions/(?P<subscription_id>[^/]+)/resourceGroups/(?P<name>[^/]+)$", local.scope)

  # Without this, whoever may assign roles could make themselves Owner.
  import_role = lower(basename(var.role_definition_id))
  only_the_import_role = join(" AND ", [
    for action, source in { write = "@Request", delete = "@Resource" } : format(
      "((!(ActionMatches{'Microsoft.Authorization/roleAssignments/%s'})) OR (%s[Microsoft.Authorization/roleAssignments:RoleDefinitionId] ForAnyOfAnyValues:GuidEquals {%s}))",
      action, source, local.import_role,
    )
  ])

  identity_grants = {
    for pair in setproduct(keys(var.existing_identity_ids), local.principal_ids) :
    join("/", pair) => { scope = var.existing_identity_ids[pair[0]], principal_id = pair[1] }
  }

  registry_grants = {
    for pair in setproduct(keys(var.registry_ids), local.principal_ids) :
    join("/", pair) => { scope = var.registry_ids[pair[0]], principal_id = pair[1] }
  }

  registry_plan_grants = {
    for pair in setproduct(keys(var.registry_ids), local.plan_principal_ids) :
    join("/", pair) => { scope = var.registry_ids[pair[0]], principal_id = pair[1] }
  }
}

resource "azurerm_resource_group" "scripts" {
  count = local.create_group ? 1 : 0

  name     = var.name
  location = var.location
  tags     = var.tags
}

resource "azurerm_role_definition" "deployer" {
  name              = var.name
  description       = "Runs deployment scripts that import images into container registries."
  scope             = local.scope
  assignable_scopes = [local.scope]

  permissions {
    actions = [
      "Microsoft.Resources/deploymentScripts/*",
      "Microsoft.Resources/deployments/*",

      # Azure runs each script in a container group with a storage account, made in the deployer's name.
      "Microsoft.ContainerInstance/containerGroups/*",
      "Microsoft.Storage/storageAccounts/*",

      "Microsoft.ManagedIdentity/userAssignedIdentities/*",
      "Microsoft.ContainerRegistry/registries/read",
      "Microsoft.Authorization/roleAssignments/read",
      "Microsoft.Authorization/roleAssignments/write",
      "Microsoft.Authorization/roleAssignments/delete",

      # The provider reads the definition of each role that it assigns.
      "Microsoft.Authorization/roleDefinitions/read",
    ]
  }
}

resource "azurerm_role_assignment" "deployer" {
  for_each = local.principal_ids

  scope              = local.scope
  role_definition_id = azurerm_role_definition.deployer.role_definition_resource_id
  principal_id       = each.key
  condition          = local.only_the_import_role
  condition_version  = "2.0"
}

resource "azurerm_role_assignment" "identity" {
  for_each = local.identity_grants

  scope                = each.value.scope
  role_definition_name = "Managed Identity Operator"
  principal_id         = each.value.principal_id
}

resource "azurerm_role_assignment" "registry" {
  for_each = local.registry_grants

  scope                = each.value.scope
  role_definition_name = "Role Based Access Control Administrator"
  principal_id         = each.value.principal_id
  condition            = local.only_the_import_role
  condition_version    = "2.0"
}

resource "azurerm_role_definition" "planner" {
  name              = "${var.name}-plan"
  description       = "Reads the deployments that import images, and their identities."
  scope             = local.scope
  assignable_scopes = [local.scope]

  permissions {
    actions = [
      "Microsoft.Resources/deployments/read",
      "Microsoft.Resources/deploymentScripts/read",
      "Microsoft.ManagedIdentity/userAssignedIdentities/read",
      "Microsoft.Authorization/roleAssignments/read",
      "Microsoft.Authorization/roleDefinitions/read",

      # This only reads a deployment's template.
      "Microsoft.Resources/deployments/exportTemplate/action",
    ]
  }
}

resource "azurerm_role_assignment" "planner" {
  for_each = local.plan_principal_ids

  scope              = local.scope
  role_definition_id = azurerm_role_definition.planner.role_definition_resource_id
  principal_id       = each.key
}

resource "azurerm_role_assignment" "registry_planner" {
  for_each = local.registry_plan_grants

  scope                = each.value.scope
  role_definition_name = "Reader"
  principal_id         = each.value.principal_id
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

      # A role assignment names its role at the subscription's scope, where the provider reads it.
      "Microsoft.Authorization/roleDefinitions/read",
    ]
  }
}

resource "azurerm_role_assignment" "sign_in" {
  for_each = setunion(local.principal_ids, local.plan_principal_ids)

  scope              = local.provider_subscription
  role_definition_id = azurerm_role_definition.sign_in.role_definition_resource_id
  principal_id       = each.key
}
