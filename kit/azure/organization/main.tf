resource "azurerm_management_group" "this" {
  for_each = var.groups

  name                       = "${var.name}-${each.key}"
  display_name               = "${var.name}-${each.key}"
  parent_management_group_id = var.scope
}
