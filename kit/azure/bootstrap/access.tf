locals {
  state_role = "Storage Blob Data Contributor"
  blobs      = "Microsoft.Storage/storageAccounts/blobServices/containers/blobs"

  # A unit's state is PATH.tfstate, and a workspace adds to the end of that.
  path_is = {
    for access, folders in { writable = var.writable_folders, readable = setunion(var.writable_folders, var.readable_folders) } :
    access => join(" OR ", flatten([
      for folder in folders : [for ending in ["/", ".tfstate"] : "@Resource[${local.blobs}:path] StringStartsWith '${folder}${ending}'"]
    ]))
  }
}

resource "azurerm_role_assignment" "state_reader" {
  for_each = {
    apply = azurerm_user_assigned_identity.automation.principal_id
    plan  = azurerm_user_assigned_identity.plan.principal_id
  }

  scope                = azurerm_storage_container.state.id
  role_definition_name = "Storage Blob Data Reader"
  principal_id         = each.value
  principal_type       = "ServicePrincipal"

  # Listing has no path, and the backend needs it to find workspaces.
  condition         = "((!(ActionMatches{'${local.blobs}/read'} AND NOT SubOperationMatches{'Blob.List'})) OR (${local.path_is.readable}))"
  condition_version = "2.0"
}

# The built-in role for writing blobs can also delete their container.
resource "azurerm_role_definition" "state_writer" {
  name              = "${var.name}-state-writer"
  description       = "Writes, locks and deletes state."
  scope             = azurerm_resource_group.this.id
  assignable_scopes = [azurerm_resource_group.this.id]

  permissions {
    data_actions = [
      "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/write",
      "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/delete",
    ]
  }
}

resource "azurerm_role_assignment" "state_writer" {
  scope              = azurerm_storage_container.state.id
  role_definition_id = azurerm_role_definition.state_writer.role_definition_resource_id
  principal_id       = azurerm_user_assigned_identity.automation.principal_id
  principal_type     = "ServicePrincipal"

  condition         = "((!(ActionMatches{'${local.blobs}/write'}) AND !(ActionMatches{'${local.blobs}/delete'})) OR (${local.path_is.writable}))"
  condition_version = "2.0"
}

resource "azurerm_role_assignment" "automation" {
  count = var.confine_automation ? 0 : 1

  scope                = azurerm_storage_container.state.id
  role_definition_name = local.state_role
  principal_id         = azurerm_user_assigned_identity.automation.principal_id
  principal_type       = "ServicePrincipal"
}

moved {
  from = azurerm_role_assignment.automation
  to   = azurerm_role_assignment.automation[0]
}

resource "azurerm_role_assignment" "team" {
  for_each = toset([for id in var.principal_ids : lower(id)])

  scope                = azurerm_storage_container.state.id
  role_definition_name = local.state_role
  principal_id         = each.key
}

# Not even an Owner can read blobs, yet whoever applies this must move its state into the store.
resource "azurerm_role_assignment" "operator" {
  # Not the container: the operator may be in principal_ids too, and Azure refuses a duplicate.
  scope                = azurerm_storage_account.state.id
  role_definition_name = local.state_role
  principal_id         = data.azurerm_client_config.current.object_id

  lifecycle {
    # A colleague's later run should plan no change.
    ignore_changes = [principal_id]
  }
}
