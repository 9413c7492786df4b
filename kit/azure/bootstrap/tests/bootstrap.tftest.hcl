mock_provider "azurerm" {
  mock_data "azurerm_client_config" {
    defaults = {
      tenant_id       = "99999999-9999-9999-9999-999999999999"
      subscription_id = "11111111-1111-1111-1111-111111111111"
      object_id       = "aaaaaaaa-0000-0000-0000-000000000001"
    }
  }

  mock_resource "azurerm_storage_account" {
    defaults = { id = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/group/providers/Microsoft.Storage/storageAccounts/store" }
  }

  mock_resource "azurerm_storage_container" {
    defaults = { id = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/group/providers/Microsoft.Storage/storageAccounts/store/blobServices/default/containers/tfstates" }
  }

  mock_resource "azurerm_user_assigned_identity" {
    defaults = {
      id           = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/group/providers/Microsoft.ManagedIdentity/userAssignedIdentities/automation"
      principal_id = "bbbbbbbb-0000-0000-0000-000000000001"
    }
  }

  mock_resource "azurerm_resource_group" {
    defaults = { id = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/group" }
  }

  mock_resource "azurerm_management_group" {
    defaults = { id = "/providers/Microsoft.Management/managementGroups/new" }
  }
}

override_resource {
  target = azurerm_user_assigned_identity.plan
  values = {
    id           = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/group/providers/Microsoft.ManagedIdentity/userAssignedIdentities/plan"
    principal_id = "bbbbbbbb-0000-0000-0000-000000000002"
  }
}

mock_provider "local" {}

mock_provider "time" {}

variables {
  name               = "production-azure-europe"
  location           = "westeurope"
  config_file        = "../tfstates-config.yml"
  confine_automation = true
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name                       = "Production"
    principal_ids              = ["ada@example.com"]
    existing_management_group  = { id = "landing-zones" }
    federated_credentials      = { any-branch = { issuer = "https://issuer.example.com", subject = "repo:example/cloud:*" } }
    plan_federated_credentials = { any = { issuer = "https://issuer.example.com", subject = "*" } }
    writable_folders           = ["tenants", "buildingblocks/subscription"]
    readable_folders           = ["it's"]
    replication_type           = "none"
    allowed_ip_ranges          = ["203.0.113.7/32"]
  }

  expect_failures = [
    var.name, var.principal_ids, var.existing_management_group, var.federated_credentials, var.replication_type, var.allowed_ip_ranges,
    var.plan_federated_credentials, var.writable_folders, var.readable_folders,
  ]
}

run "a_unit_of_the_first_release_keeps_its_grant_and_is_warned" {
  command = plan

  variables {
    confine_automation = false
  }

  expect_failures = [check.apply_identity]

  assert {
    condition     = azurerm_role_assignment.automation[0].role_definition_name == "Storage Blob Data Contributor" && azurerm_role_assignment.automation[0].condition == null
    error_message = "A condition would replace the assignment."
  }
}

run "an_unapproved_job_that_could_apply_is_warned_of" {
  command = plan

  variables {
    federated_credentials = { main = { issuer = "https://issuer.example.com", subject = "repo:example@1/cloud@2:ref:refs/heads/main" } }
  }

  expect_failures = [check.apply_identity]
}

run "the_store_is_versioned_encrypted_and_keyless" {
  assert {
    condition     = can(regex("^productionazur[0-9a-f]{10}$", output.storage_account_name))
    error_message = "The account's name should fit 24 letters and digits, and end in a hash."
  }

  assert {
    condition = alltrue([
      azurerm_storage_account.state.blob_properties[0].versioning_enabled,
      azurerm_storage_account.state.blob_properties[0].delete_retention_policy[0].days == 30,
      azurerm_storage_account.state.infrastructure_encryption_enabled,
      azurerm_storage_account.state.https_traffic_only_enabled,
      !azurerm_storage_account.state.shared_access_key_enabled,
      !azurerm_storage_account.state.allow_nested_items_to_be_public,
      azurerm_storage_container.state.container_access_type == "private",
    ])
    error_message = "State should be versioned, encrypted and reachable only through a role."
  }

  assert {
    condition     = azurerm_storage_account.state.network_rules[0].default_action == "Allow" && azurerm_storage_account.state.network_rules[0].bypass == toset(["None"])
    error_message = "Open rules should differ from Azure's defaults, which the provider does not read back."
  }

  assert {
    condition     = azurerm_role_assignment.operator.principal_id == "aaaaaaaa-0000-0000-0000-000000000001" && time_sleep.roles.create_duration == "120s"
    error_message = "The operator should get a role, and time for it to take effect."
  }

  assert {
    condition     = length(azurerm_federated_identity_credential.automation) + length(azurerm_federated_identity_credential.plan) + length(azurerm_role_assignment.team) == 0
    error_message = "Nobody else should be let in by default."
  }

  assert {
    condition     = output.management_group_id == "/providers/Microsoft.Management/managementGroups/new"
    error_message = "The tenants should get a management group of their own."
  }

  assert {
    condition = yamldecode(local_file.config.content) == {
      tenant_id            = "99999999-9999-9999-9999-999999999999"
      subscription_id      = "11111111-1111-1111-1111-111111111111"
      resource_group_name  = "production-azure-europe-bootstrap"
      storage_account_name = output.storage_account_name
      container_name       = "tfstates"
    }
    error_message = "The file should say where the store is, and nothing that depends on who applies it."
  }

  assert {
    condition     = local_file.config.filename == "../tfstates-config.yml"
    error_message = "The path in state should not depend on the checkout."
  }
}

run "only_the_apply_identity_writes_and_only_the_state_of_tenants" {
  command = plan

  variables {
    plan_federated_credentials = { pull-request = { issuer = "https://issuer.example.com", subject = "repo:example/cloud:pull_request" } }
  }

  assert {
    condition = { for key, grant in azurerm_role_assignment.state_reader : key => [grant.principal_id, grant.role_definition_name] } == {
      apply = [output.principal_id, "Storage Blob Data Reader"]
      plan  = ["bbbbbbbb-0000-0000-0000-000000000002", "Storage Blob Data Reader"]
    }
    error_message = "Both identities should read state."
  }

  assert {
    condition = alltrue([
      for grant in azurerm_role_assignment.state_reader : replace(grant.condition, local.blobs, "B") == join(" ", [
        "((!(ActionMatches{'B/read'} AND NOT SubOperationMatches{'Blob.List'})) OR",
        "(@Resource[B:path] StringStartsWith 'buildingblocks/' OR @Resource[B:path] StringStartsWith 'buildingblocks.tfstate' OR",
        "@Resource[B:path] StringStartsWith 'tenants/' OR @Resource[B:path] StringStartsWith 'tenants.tfstate'))",
      ])
    ])
    error_message = "They should read the state of tenants and backplanes, and not that of the bootstrap."
  }

  assert {
    condition     = length(azurerm_role_assignment.automation) == 0 && azurerm_role_assignment.state_writer.principal_id == output.principal_id
    error_message = "The apply identity should be the only writer, with no role on all state."
  }

  assert {
    condition = replace(azurerm_role_assignment.state_writer.condition, local.blobs, "B") == join(" ", [
      "((!(ActionMatches{'B/write'}) AND !(ActionMatches{'B/delete'})) OR",
      "(@Resource[B:path] StringStartsWith 'tenants/' OR @Resource[B:path] StringStartsWith 'tenants.tfstate'))",
    ])
    error_message = "It should write and delete only the state of tenants."
  }

  assert {
    condition = azurerm_role_definition.state_writer.permissions[0].actions == null && alltrue([
      for action in azurerm_role_definition.state_writer.permissions[0].data_actions : strcontains(azurerm_role_assignment.state_writer.condition, "'${action}'")
    ])
    error_message = "The role should have no right that the condition leaves out."
  }

  assert {
    condition     = endswith(azurerm_federated_identity_credential.plan["pull-request"].user_assigned_identity_id, "/plan") && output.plan_principal_id != output.principal_id
    error_message = "A pull request should sign in as the plan identity."
  }
}

run "a_colleague_adds_the_team_a_pipeline_and_a_firewall" {
  variables {
    principal_ids             = ["AAAAAAAA-0000-0000-0000-000000000002"]
    existing_management_group = { id = "/providers/Microsoft.Management/managementGroups/landing-zones" }
    federated_credentials     = { main = { issuer = "https://issuer.example.com", subject = "repo:example/cloud:environment:production" } }
    allowed_ip_ranges         = ["203.0.113.7", "198.51.100.0/24"]
  }

  override_data {
    target = data.azurerm_client_config.current
    values = {
      tenant_id       = "99999999-9999-9999-9999-999999999999"
      subscription_id = "11111111-1111-1111-1111-111111111111"
      object_id       = "aaaaaaaa-0000-0000-0000-000000000002"
    }
  }

  assert {
    condition     = azurerm_role_assignment.operator.principal_id == "aaaaaaaa-0000-0000-0000-000000000001"
    error_message = "The first operator should keep the role."
  }

  assert {
    condition     = azurerm_role_assignment.team["aaaaaaaa-0000-0000-0000-000000000002"].scope == azurerm_storage_container.state.id
    error_message = "The team should reach the container."
  }

  assert {
    condition = alltrue([
      azurerm_federated_identity_credential.automation["main"].user_assigned_identity_id == azurerm_user_assigned_identity.automation.id,
      azurerm_federated_identity_credential.automation["main"].subject == "repo:example/cloud:environment:production",
      one(azurerm_federated_identity_credential.automation["main"].audience) == "api://AzureADTokenExchange",
    ])
    error_message = "The pipeline's token should sign in as the apply identity."
  }

  assert {
    condition     = azurerm_storage_account.state.network_rules[0].default_action == "Deny" && length(azurerm_storage_account.state.network_rules[0].ip_rules) == 2
    error_message = "Only the given addresses should reach the store."
  }

  assert {
    condition     = length(azurerm_management_group.tenants) == 0 && output.management_group_id == var.existing_management_group.id
    error_message = "A given management group should replace the new one."
  }
}
