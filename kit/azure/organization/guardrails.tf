locals {
  built_in = "/providers/Microsoft.Authorization/policyDefinitions"

  storage_guardrails = {
    no-public-blobs = {
      definition = "4fa4b6c0-31ca-4c0d-b10d-24b96f62a751"
      parameters = jsonencode({ effect = { value = "Deny" } })
      message    = "A storage account must not allow anonymous access."
    }
    https-only-storage = {
      definition = "404c3081-a854-4457-ae30-26a93ef643f9"
      parameters = jsonencode({ effect = { value = "Deny" } })
      message    = "A storage account must accept only HTTPS."
    }
  }

  location_guardrails = {
    for name, definition in { resource-locations = "e56962a6-4747-49cd-b67b-bf8b01975c4c", group-locations = "e765b5de-1225-4ba3-bd56-1ac6695af988" } :
    name => {
      definition = definition
      parameters = jsonencode({ listOfAllowedLocations = { value = var.allowed_locations } })
      message    = "Use one of these regions: ${join(", ", var.allowed_locations)}."
    } if length(var.allowed_locations) > 0
  }
}

resource "azurerm_management_group_policy_assignment" "guardrail" {
  for_each = merge(local.storage_guardrails, local.location_guardrails)

  name                 = each.key
  management_group_id  = var.scope
  policy_definition_id = "${local.built_in}/${each.value.definition}"
  parameters           = each.value.parameters
  enforce              = var.enforce

  non_compliance_message {
    content = each.value.message
  }
}
