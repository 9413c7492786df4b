data "azurerm_client_config" "current" {}

locals {
  create_management_group = var.existing_management_group == null
  management_group_id     = local.create_management_group ? azurerm_management_group.tenants[0].id : var.existing_management_group.id
}

resource "azurerm_resource_group" "this" {
  name     = "${var.name}-bootstrap"
  location = var.location
  tags     = var.tags
}

# Backplanes grant their roles here, so that none needs the root group or reaches the state store.
resource "azurerm_management_group" "tenants" {
  count = local.create_management_group ? 1 : 0

  name         = var.name
  display_name = var.name
}
