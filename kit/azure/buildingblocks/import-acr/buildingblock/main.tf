locals {
  create_identity = var.existing_identity == null
  identity_id     = local.create_identity ? azurerm_user_assigned_identity.this[0].id : var.existing_identity.id
  principal_id    = local.create_identity ? azurerm_user_assigned_identity.this[0].principal_id : var.existing_identity.principal_id

  # Parsed, not looked up: the data source sees one subscription, and copies admin passwords into state.
  registry     = regex("(?i)^/subscriptions/(?P<subscription_id>[^/]+)/resourceGroups/(?P<resource_group>[^/]+)/.*/(?P<name>[^/]+)$", var.registry_id)
  login_server = coalesce(var.registry_login_server, "${lower(local.registry.name)}.azurecr.io")

  given_targets = [for image in var.images : coalesce(image.target, regex("^[^/]+/(.+)$", image.source)[0])]
  targets       = [for target in local.given_targets : strcontains(target, ":") ? target : "${target}:latest"]

  sources_by_target = { for index, target in local.targets : target => var.images[index].source... }
  duplicate_targets = [for target, sources in local.sources_by_target : target if length(sources) > 1]

  script_names = {
    for target, sources in local.sources_by_target :
    target => "image-import-${substr(sha256(join(" ", [lower(var.registry_id), sources[0], target])), 0, 16)}"
  }

  script_environment = {
    REGISTRY_SUBSCRIPTION_ID = local.registry.subscription_id
    REGISTRY_RESOURCE_GROUP  = local.registry.resource_group
    REGISTRY_NAME            = local.registry.name
    OVERWRITE                = tostring(var.overwrite)
    ATTEMPTS                 = tostring(var.attempts)
    RETRY_SECONDS            = tostring(var.retry_seconds)

    # time_sleep has already waited. Bicep has nothing like it, and waits inside the script.
    INITIAL_DELAY_SECONDS = "0"
  }
}

resource "terraform_data" "identity_name" {
  input = var.identity_name
}

resource "azurerm_user_assigned_identity" "this" {
  count = local.create_identity ? 1 : 0

  # Tenants share the resource group, so the default differs with what each imports.
  name                = coalesce(var.identity_name, "id-acr-import-${substr(sha256(join(" ", concat([lower(var.registry_id)], sort(local.targets)))), 0, 12)}")
  resource_group_name = var.resource_group_name
  location            = var.location

  lifecycle {
    # Only a new identity_name renames the identity, and not a new image.
    ignore_changes       = [name]
    replace_triggered_by = [terraform_data.identity_name]
  }
}

resource "time_sleep" "identity" {
  count = local.create_identity ? 1 : 0

  create_duration = "${var.propagation_delay_seconds}s"
  triggers        = { identity_id = azurerm_user_assigned_identity.this[0].id }
}

resource "azurerm_role_assignment" "import" {
  count = var.assign_role ? 1 : 0

  scope          = var.registry_id
  principal_id   = local.principal_id
  principal_type = "ServicePrincipal"

  # The form that Azure reads back. Any other would replace the assignment on every apply.
  role_definition_id = "/subscriptions/${local.registry.subscription_id}/providers/Microsoft.Authorization/roleDefinitions/${basename(var.role_definition_id)}"

  depends_on = [time_sleep.identity]
}

resource "time_sleep" "role" {
  count = var.assign_role ? 1 : 0

  create_duration = "${var.propagation_delay_seconds}s"
  triggers        = { role_assignment_id = azurerm_role_assignment.import[0].id }
}

# Azure deletes a script a day after it ran, so a script of its own would be new in every plan. Its deployment stays.
resource "azurerm_resource_group_template_deployment" "import" {
  for_each = local.sources_by_target

  name                = local.script_names[each.key]
  resource_group_name = var.resource_group_name
  deployment_mode     = "Incremental"

  # Its types are in capitals, as Azure reads them back.
  template_content = file("${path.module}/deployment.json")

  parameters_content = jsonencode({
    name       = { value = local.script_names[each.key] }
    location   = { value = var.location }
    identityId = { value = local.identity_id }

    properties = {
      value = {
        azCliVersion      = var.azure_cli_version
        timeout           = "PT30M"
        retentionInterval = "P1D"
        cleanupPreference = var.cleanup

        # Hashed, as the token may be empty or any text.
        forceUpdateTag = sha256(var.run_token)

        # A checkout with Windows line endings would break bash.
        scriptContent = replace(file("${path.module}/import-image.sh"), "\r", "")

        environmentVariables = [
          for name, value in merge(local.script_environment, { SOURCE_IMAGE = each.value[0], TARGET_IMAGE = each.key }) :
          { name = name, value = value }
        ]
      }
    }
  })

  # Longer than the script's own limit, so that Azure's error arrives and the resource is not orphaned.
  timeouts {
    create = "45m"
    update = "45m"
  }

  depends_on = [time_sleep.role]

  lifecycle {
    precondition {
      condition     = !contains(local.duplicate_targets, each.key)
      error_message = "Several images would become ${each.key}: ${join(", ", each.value)}. Give each a target of its own."
    }
  }
}
