locals {
  subscription_guid = lower(trimprefix(var.subscription_id, "/subscriptions/"))
}

resource "azurerm_user_assigned_identity" "this" {
  # Tenants share the resource group.
  name                = coalesce(var.identity_name, "ci-${local.subscription_guid}")
  resource_group_name = var.resource_group_name
  location            = var.location
}

resource "azurerm_federated_identity_credential" "this" {
  for_each = var.subjects

  # A name cannot hold a subject's colons and slashes.
  name                      = "subject-${substr(sha256(each.key), 0, 16)}"
  user_assigned_identity_id = azurerm_user_assigned_identity.this.id
  issuer                    = var.issuer
  subject                   = each.key
  audience                  = [var.audience]
}

resource "azurerm_role_assignment" "this" {
  for_each = var.roles

  scope                = "/subscriptions/${local.subscription_guid}"
  role_definition_name = each.value
  principal_id         = azurerm_user_assigned_identity.this.principal_id
  principal_type       = "ServicePrincipal"
}
