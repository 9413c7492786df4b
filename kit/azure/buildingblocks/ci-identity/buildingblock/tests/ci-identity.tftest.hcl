mock_provider "azurerm" {
  mock_resource "azurerm_user_assigned_identity" {
    defaults = {
      id           = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/ci/providers/Microsoft.ManagedIdentity/userAssignedIdentities/shop"
      principal_id = "aaaaaaaa-0000-0000-0000-000000000001"
    }
  }
}

variables {
  subscription_id     = "22222222-2222-2222-2222-222222222222"
  resource_group_name = "ci"
  location            = "westeurope"
  subjects            = ["repo:acme/shop:environment:production"]
  issuer              = "https://issuer.example.com"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    subscription_id = "shop"
    identity_name   = "a b"
    issuer          = "http://issuer.example.com"
    subjects        = ["repo:acme/shop:*"]
    audience        = ""
    roles           = { one = "Reader", same = "Reader" }
  }

  expect_failures = [var.subscription_id, var.identity_name, var.issuer, var.subjects, var.audience, var.roles]
}

run "no_subject_is_refused" {
  command = plan

  variables {
    subjects = []
  }

  expect_failures = [var.subjects]
}

run "a_role_that_the_backplane_does_not_allow_is_refused" {
  command = plan

  variables {
    roles         = { admin = "Owner" }
    allowed_roles = ["Reader"]
  }

  expect_failures = [var.roles]
}

run "the_identity_trusts_the_subject_and_has_no_role" {
  assert {
    condition     = azurerm_user_assigned_identity.this.name == "ci-22222222-2222-2222-2222-222222222222" && length(azurerm_role_assignment.this) == 0
    error_message = "The identity should be named after its tenant, and have no right by default."
  }

  assert {
    condition = [for trust in azurerm_federated_identity_credential.this : [trust.user_assigned_identity_id, trust.issuer, trust.subject, one(trust.audience)]] == [
      [output.ci_identity_id, "https://issuer.example.com", "repo:acme/shop:environment:production", "api://AzureADTokenExchange"],
    ]
    error_message = "Only the given subject should sign in."
  }
}

run "each_role_is_assigned_on_the_tenants_subscription" {
  variables {
    roles         = { deploy = "Contributor" }
    allowed_roles = ["Contributor", "Reader"]
  }

  assert {
    condition = [for grant in azurerm_role_assignment.this : [grant.scope, grant.role_definition_name, grant.principal_id, grant.principal_type]] == [
      ["/subscriptions/22222222-2222-2222-2222-222222222222", "Contributor", output.ci_principal_id, "ServicePrincipal"],
    ]
    error_message = "The assignment should be one that the backplane's condition admits."
  }
}
