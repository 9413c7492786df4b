mock_provider "azurerm" {
  mock_resource "azurerm_user_assigned_identity" {
    defaults = {
      id           = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/imports/providers/Microsoft.ManagedIdentity/userAssignedIdentities/id-acr-import"
      principal_id = "aaaaaaaa-0000-0000-0000-000000000001"
    }
  }
}

mock_provider "time" {}

variables {
  registry_id         = "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/images/providers/Microsoft.ContainerRegistry/registries/Shop01"
  resource_group_name = "imports"
  location            = "westeurope"
  images              = [{ source = "registry.example.com/a/app:1" }, { source = "registry.example.com/b/app:1" }]
}

run "bad_input_is_refused" {
  command = plan

  variables {
    registry_id               = "shop01"
    images                    = []
    role_definition_id        = "Contributor"
    assign_role               = false
    propagation_delay_seconds = -1
    attempts                  = 0
    retry_seconds             = 1.5
    cleanup                   = "Never"
    azure_cli_version         = "latest"
  }

  expect_failures = [
    var.registry_id, var.images, var.role_definition_id, var.assign_role, var.propagation_delay_seconds,
    var.attempts, var.retry_seconds, var.cleanup, var.azure_cli_version,
  ]
}

run "a_source_needs_its_host" {
  command = plan

  variables {
    images = [{ source = "library/nginx:1.27" }]
  }

  expect_failures = [var.images]
}

run "a_digest_needs_a_target" {
  command = plan

  variables {
    images = [{ source = "registry.example.com/app@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef" }]
  }

  expect_failures = [var.images]
}

run "two_images_cannot_share_a_target" {
  command = plan

  variables {
    images = [{ source = "one.example.com/app" }, { source = "two.example.com/other:2", target = "app:latest" }]
  }

  expect_failures = [azurerm_resource_group_template_deployment.import]
}

run "an_identity_that_has_its_role_needs_no_grant_and_no_wait" {
  command = plan

  variables {
    assign_role = false
    existing_identity = {
      id           = "/subscriptions/33333333-3333-3333-3333-333333333333/resourceGroups/identities/providers/Microsoft.ManagedIdentity/userAssignedIdentities/importer"
      principal_id = "bbbbbbbb-0000-0000-0000-000000000001"
    }
  }

  assert {
    condition     = length(azurerm_role_assignment.import) + length(time_sleep.role) + length(time_sleep.identity) == 0
    error_message = "A wait should be present only when its step is."
  }
}

run "an_identity_in_another_subscription_is_the_one_granted_and_used" {
  command = plan

  variables {
    existing_identity = {
      id           = "/subscriptions/33333333-3333-3333-3333-333333333333/resourceGroups/identities/providers/Microsoft.ManagedIdentity/userAssignedIdentities/importer"
      principal_id = "bbbbbbbb-0000-0000-0000-000000000001"
    }
    images = [
      { source = "registry.example.com:5000/tools/app" },
      { source = "registry.example.com/app@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef", target = "app:pinned" },
    ]
    registry_login_server     = "shop01.azurecr.us"
    role_definition_id        = "/providers/Microsoft.Authorization/roleDefinitions/dddddddd-0000-0000-0000-000000000001"
    propagation_delay_seconds = 90
    overwrite                 = true
    attempts                  = 5
    retry_seconds             = 20
    run_token                 = "again"
    cleanup                   = "Always"
  }

  assert {
    condition     = length(azurerm_user_assigned_identity.this) + length(time_sleep.identity) == 0
    error_message = "No identity should be made or waited for."
  }

  assert {
    condition     = azurerm_role_assignment.import[0].principal_id == var.existing_identity.principal_id && output.principal_id == var.existing_identity.principal_id
    error_message = "The given identity should be the one granted."
  }

  assert {
    condition = output.identity_id == var.existing_identity.id && alltrue([
      for deployment in azurerm_resource_group_template_deployment.import : jsondecode(deployment.parameters_content).identityId.value == var.existing_identity.id
    ])
    error_message = "The given identity should run every script."
  }

  assert {
    condition     = azurerm_role_assignment.import[0].role_definition_id == "/subscriptions/22222222-2222-2222-2222-222222222222/providers/Microsoft.Authorization/roleDefinitions/dddddddd-0000-0000-0000-000000000001"
    error_message = "The given role should be assigned."
  }

  assert {
    condition     = time_sleep.role[0].create_duration == "90s"
    error_message = "The given delay should reach the sleep."
  }

  assert {
    condition = alltrue([
      for script in [for deployment in azurerm_resource_group_template_deployment.import : jsondecode(deployment.parameters_content).properties.value] :
      script.forceUpdateTag == sha256("again") && script.cleanupPreference == "Always" && length(setsubtract(
        ["OVERWRITE=true", "ATTEMPTS=5", "RETRY_SECONDS=20"],
        [for variable in script.environmentVariables : "${variable.name}=${variable.value}"],
      )) == 0
    ])
    error_message = "The options should reach every script."
  }

  assert {
    condition     = join(" ", output.imported_images[*].reference) == "shop01.azurecr.us/tools/app:latest shop01.azurecr.us/app:pinned"
    error_message = "A target should default to the source without its host and port, tagged latest if it has no tag."
  }
}

run "a_tenant_with_other_images_gets_an_identity_of_another_name" {
  command = plan

  variables {
    images = [{ source = "registry.example.com/wiki:1" }]
  }

  assert {
    condition     = azurerm_user_assigned_identity.this[0].name == "id-acr-import-ec99240f36d3"
    error_message = "The name should follow from the registry and the targets."
  }
}

run "the_delay_may_be_zero" {
  command = plan

  variables {
    propagation_delay_seconds = 0
  }

  assert {
    condition     = time_sleep.identity[0].create_duration == "0s" && time_sleep.role[0].create_duration == "0s"
    error_message = "Neither step should wait."
  }
}

# A targeted apply makes only what its target depends on.
run "scripts_come_after_a_new_identity_its_role_and_both_waits" {
  plan_options {
    target = [azurerm_resource_group_template_deployment.import]
  }

  assert {
    condition     = time_sleep.identity[0].create_duration == "30s" && time_sleep.identity[0].triggers.identity_id == azurerm_user_assigned_identity.this[0].id
    error_message = "Each new identity should get 30 seconds."
  }

  assert {
    condition     = time_sleep.role[0].create_duration == "30s" && time_sleep.role[0].triggers.role_assignment_id == azurerm_role_assignment.import[0].id
    error_message = "Each new assignment should get 30 seconds."
  }

  assert {
    condition = [
      azurerm_role_assignment.import[0].scope,
      basename(azurerm_role_assignment.import[0].role_definition_id),
      azurerm_role_assignment.import[0].principal_id,
      azurerm_role_assignment.import[0].principal_type,
    ] == [var.registry_id, "577a9874-89fd-4f24-9dbd-b5034d0ad23a", "aaaaaaaa-0000-0000-0000-000000000001", "ServicePrincipal"]
    error_message = "The new identity should get the import role on the registry alone."
  }

  assert {
    condition     = length(distinct(values(azurerm_resource_group_template_deployment.import)[*].name)) == 2
    error_message = "a/app:1 and b/app:1 should get scripts of different names."
  }

  assert {
    condition = alltrue([
      for script in [for deployment in azurerm_resource_group_template_deployment.import : jsondecode(deployment.parameters_content)] :
      [script.properties.value.timeout, script.properties.value.retentionInterval, script.properties.value.cleanupPreference] == ["PT30M", "P1D", "OnSuccess"]
      && keys(script) == keys(jsondecode(file("deployment.json")).parameters)
      && script.identityId.value == azurerm_user_assigned_identity.this[0].id
      && script.properties.value.scriptContent == replace(file("import-image.sh"), "\r", "")
    ])
    error_message = "Each script should be the shared one, run as the new identity."
  }

  assert {
    condition     = alltrue([for deployment in azurerm_resource_group_template_deployment.import : deployment.deployment_mode == "Incremental"])
    error_message = "A complete deployment would delete everything else in the group."
  }

  assert {
    condition = { for variable in jsondecode(azurerm_resource_group_template_deployment.import["b/app:1"].parameters_content).properties.value.environmentVariables : variable.name => variable.value } == {
      REGISTRY_SUBSCRIPTION_ID = "22222222-2222-2222-2222-222222222222"
      REGISTRY_RESOURCE_GROUP  = "images"
      REGISTRY_NAME            = "Shop01"
      SOURCE_IMAGE             = "registry.example.com/b/app:1"
      TARGET_IMAGE             = "b/app:1"
      OVERWRITE                = "false"
      ATTEMPTS                 = "3"
      RETRY_SECONDS            = "10"
      INITIAL_DELAY_SECONDS    = "0"
    }
    error_message = "The script should get every value through its environment."
  }

  assert {
    condition = output.imported_images == [
      { source = "registry.example.com/a/app:1", reference = "shop01.azurecr.io/a/app:1" },
      { source = "registry.example.com/b/app:1", reference = "shop01.azurecr.io/b/app:1" },
    ]
    error_message = "Each source should be listed with its full reference."
  }
}

run "a_new_image_keeps_the_identity" {
  variables {
    images = [{ source = "registry.example.com/wiki:1" }]
  }

  assert {
    condition     = azurerm_user_assigned_identity.this[0].name == "id-acr-import-6a25f621143f"
    error_message = "The identity should keep the name that its first images gave it."
  }
}

run "a_given_name_renames_the_identity" {
  command = plan

  variables {
    identity_name = "importer"
  }

  assert {
    condition     = azurerm_user_assigned_identity.this[0].name == "importer"
    error_message = "A name that is given should not be ignored."
  }
}
