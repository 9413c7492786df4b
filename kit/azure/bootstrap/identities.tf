# A managed identity cannot have a password or a certificate.
resource "azurerm_user_assigned_identity" "automation" {
  name                = "${var.name}-automation"
  resource_group_name = azurerm_resource_group.this.name
  location            = var.location
  tags                = var.tags
}

resource "azurerm_federated_identity_credential" "automation" {
  for_each = var.federated_credentials

  name                      = each.key
  user_assigned_identity_id = azurerm_user_assigned_identity.automation.id
  issuer                    = each.value.issuer
  subject                   = each.value.subject
  audience                  = [each.value.audience]
}

resource "azurerm_user_assigned_identity" "plan" {
  name                = "${var.name}-plan"
  resource_group_name = azurerm_resource_group.this.name
  location            = var.location
  tags                = var.tags
}

resource "azurerm_federated_identity_credential" "plan" {
  for_each = var.plan_federated_credentials

  name                      = each.key
  user_assigned_identity_id = azurerm_user_assigned_identity.plan.id
  issuer                    = each.value.issuer
  subject                   = each.value.subject
  audience                  = [each.value.audience]
}

check "apply_identity" {
  assert {
    condition     = var.confine_automation
    error_message = "The apply identity can rewrite the state of the bootstrap and the backplanes. Follow \"Upgrading to two identities\" in the bootstrap's README."
  }

  assert {
    condition     = !anytrue([for subject in values(var.federated_credentials)[*].subject : can(regex("^repo:[^:]+:(pull_request$|ref:)", subject))])
    error_message = "A GitHub job that nobody approved can sign in as the apply identity. Trust only the subject that ends in :environment:NAME, which `heeler pipeline` prints."
  }
}
