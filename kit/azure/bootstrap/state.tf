locals {
  # At most 24 letters and digits, and unique in all of Azure.
  storage_account_name = join("", [
    substr(replace(var.name, "-", ""), 0, 14),
    substr(sha256("${data.azurerm_client_config.current.subscription_id}/${var.name}"), 0, 10),
  ])

  # local_file keeps its path in state. A relative path is the same in every checkout.
  here            = split("/", abspath(path.root))
  there           = split("/", abspath(var.config_file))
  shared_segments = index(concat([for i, name in local.here : name == try(local.there[i], null)], [false]), false)
  way_up          = [for _ in slice(local.here, local.shared_segments, length(local.here)) : ".."]
  way_down        = slice(local.there, local.shared_segments, length(local.there))

  # No relative path leads from one Windows drive to another.
  config_file = join("/", local.shared_segments == 0 ? local.there : concat(local.way_up, local.way_down))
}

resource "azurerm_storage_account" "state" {
  name                = local.storage_account_name
  resource_group_name = azurerm_resource_group.this.name
  location            = var.location
  tags                = var.tags

  account_kind             = "StorageV2"
  account_tier             = "Standard"
  account_replication_type = var.replication_type

  https_traffic_only_enabled        = true
  min_tls_version                   = "TLS1_2"
  infrastructure_encryption_enabled = true

  # Roles are the only way in.
  shared_access_key_enabled        = false
  default_to_oauth_authentication  = true
  local_user_enabled               = false
  allow_nested_items_to_be_public  = false
  cross_tenant_replication_enabled = false

  network_rules {
    default_action = length(var.allowed_ip_ranges) > 0 ? "Deny" : "Allow"
    ip_rules       = var.allowed_ip_ranges

    # Under Allow, bypass means nothing. But with its default the provider reads the whole block back
    # as absent, and plans it for ever. Leaving the block out would never lift an earlier Deny.
    bypass = length(var.allowed_ip_ranges) > 0 ? ["AzureServices"] : ["None"]
  }

  blob_properties {
    versioning_enabled = true

    delete_retention_policy {
      days = 30
    }

    container_delete_retention_policy {
      days = 30
    }
  }
}

resource "azurerm_storage_container" "state" {
  name                  = "tfstates"
  storage_account_id    = azurerm_storage_account.state.id
  container_access_type = "private"
}

resource "time_sleep" "roles" {
  create_duration = "${var.propagation_delay_seconds}s"
  triggers        = { role_assignment_id = azurerm_role_assignment.operator.id }

  depends_on = [azurerm_role_assignment.state_reader, azurerm_role_assignment.state_writer, azurerm_role_assignment.team]
}

resource "local_file" "config" {
  filename        = local.config_file
  file_permission = "0644"

  content = <<-EOT
    # Written by the bootstrap and read by platform.hcl. Commit this file.
    tenant_id: ${jsonencode(data.azurerm_client_config.current.tenant_id)}
    subscription_id: ${jsonencode(data.azurerm_client_config.current.subscription_id)}
    resource_group_name: ${jsonencode(azurerm_resource_group.this.name)}
    storage_account_name: ${jsonencode(azurerm_storage_account.state.name)}
    container_name: ${jsonencode(azurerm_storage_container.state.name)}
  EOT

  # State moves in as soon as this file exists.
  depends_on = [time_sleep.roles]
}
