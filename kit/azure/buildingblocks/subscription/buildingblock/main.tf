data "azurerm_client_config" "current" {}

locals {
  create_subscription     = var.billing_scope_id != null
  adopted_subscription_id = local.create_subscription ? null : lower(coalesce(var.subscription_id, data.azurerm_client_config.current.subscription_id))
  adopts_platform         = var.platform_subscription_id == null ? false : local.adopted_subscription_id == lower(var.platform_subscription_id)

  management_group_id = "/providers/Microsoft.Management/managementGroups/${basename(var.parent_management_group)}"

  # The resource's own id is the path of its alias, where a role gives no right on the subscription.
  subscription_resource_id = "/subscriptions/${azurerm_subscription.this.subscription_id}"

  missing_tags = [for name in var.required_tags : name if try(trimspace(var.tags[name]), "") == ""]

  # Keyed by label, so that the plan works while an id is unknown, and an entry can leave alone.
  grants = merge(
    { for label, id in var.admins : "admin/${label}" => { role = "Owner", principal_id = id } },
    { for label, id in var.users : "user/${label}" => { role = "Contributor", principal_id = id } },
    { for label, id in var.readers : "reader/${label}" => { role = "Reader", principal_id = id } },
  )

  # Not Owner, which Azure gives to whoever makes the alias, and would refuse to give twice.
  alias_grants = merge(
    { for label, id in var.alias_managers : "manager/${label}" => { role = "Contributor", principal_id = id } },
    { for label, id in var.alias_readers : "reader/${label}" => { role = "Reader", principal_id = id } },
  )
}

resource "azurerm_subscription" "this" {
  # With a random alias, repeating an interrupted apply would order a second subscription.
  alias = uuidv5("url", "${local.management_group_id}/${var.subscription_name}")

  subscription_name = var.subscription_name
  subscription_id   = local.adopted_subscription_id
  billing_scope_id  = var.billing_scope_id
  tags              = var.tags

  lifecycle {
    # A new alias replaces the subscription, which a rename, a move or an import must not do.
    ignore_changes = [alias]

    precondition {
      condition     = length(local.missing_tags) == 0
      error_message = "Give these tags a value: ${join(", ", local.missing_tags)}."
    }

    precondition {
      condition     = !local.adopts_platform
      error_message = "This would hand the platform's own subscription to a tenant. Give the tenant's subscription_id, or a billing_scope_id for a new one."
    }
  }
}

resource "azurerm_management_group_subscription_association" "this" {
  management_group_id = local.management_group_id
  subscription_id     = local.subscription_resource_id
}

resource "azurerm_role_assignment" "this" {
  for_each = { for key, grant in local.grants : key => grant if !contains(var.existing_grants, key) }

  scope                = local.subscription_resource_id
  role_definition_name = each.value.role
  principal_id         = lower(each.value.principal_id)

  # The deployer's right to assign roles is inherited from the management group.
  depends_on = [azurerm_management_group_subscription_association.this]
}

# Every refresh reads the alias, which inherits no role from a management group.
resource "azurerm_role_assignment" "alias" {
  for_each = local.alias_grants

  scope                = "/providers/Microsoft.Subscription/aliases/${azurerm_subscription.this.alias}"
  role_definition_name = each.value.role
  principal_id         = lower(each.value.principal_id)
}
