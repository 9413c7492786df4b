mock_provider "azurerm" {
  mock_data "azurerm_client_config" {
    defaults = { subscription_id = "11111111-1111-1111-1111-111111111111" }
  }
}

variables {
  subscription_name       = "Web shop (production)"
  parent_management_group = "landing-zones"
  tags                    = { owner = "web-team", cost-center = "4711", environment = "production" }
  admins                  = { team = "aaaaaaaa-0000-0000-0000-000000000001" }
}

run "the_providers_subscription_is_adopted_by_default" {
  command = plan

  assert {
    condition     = output.subscription_id == "11111111-1111-1111-1111-111111111111" && azurerm_subscription.this.billing_scope_id == null
    error_message = "With no id and no billing scope, the provider's subscription should be adopted."
  }

  assert {
    condition     = output.management_group_id == "/providers/Microsoft.Management/managementGroups/landing-zones"
    error_message = "A bare name should become the group's full id."
  }
}

run "the_platforms_subscription_is_never_adopted" {
  command = plan

  variables {
    platform_subscription_id = "11111111-1111-1111-1111-111111111111"
  }

  expect_failures = [azurerm_subscription.this]
}

run "missing_and_blank_tags_are_refused_by_name" {
  command = plan

  variables {
    tags = { owner = " ", environment = "production" }
  }

  expect_failures = [azurerm_subscription.this]

  assert {
    condition     = join(",", local.missing_tags) == "owner,cost-center"
    error_message = "The message should name the blank tag and the missing one."
  }
}

run "creating_and_adopting_at_once_is_refused" {
  command = plan

  variables {
    subscription_id  = "22222222-2222-2222-2222-222222222222"
    billing_scope_id = "/providers/Microsoft.Billing/billingAccounts/1234567/enrollmentAccounts/7654321"
  }

  expect_failures = [var.billing_scope_id]
}

run "bad_input_is_refused" {
  command = plan

  variables {
    subscription_name       = "a;b"
    parent_management_group = "Landing Zones"
    subscription_id         = "/subscriptions/22222222-2222-2222-2222-222222222222"
    tags                    = { "a/b" = "c" }
    admins                  = {}
    users                   = { ada = "ada@example.com" }
    readers                 = { one = "aaaaaaaa-0000-0000-0000-000000000001", same = "AAAAAAAA-0000-0000-0000-000000000001" }
  }

  expect_failures = [
    var.subscription_name, var.parent_management_group, var.subscription_id, var.tags, var.admins, var.users, var.readers,
  ]
}

run "an_admin_who_is_already_owner_is_not_assigned_again" {
  command = plan

  variables {
    users           = { team = "aaaaaaaa-0000-0000-0000-000000000001" }
    existing_grants = ["admin/team"]
  }

  assert {
    condition     = keys(azurerm_role_assignment.this) == ["user/team"]
    error_message = "Only the listed entry should be left out."
  }
}

run "an_existing_grant_must_name_an_entry" {
  command = plan

  variables {
    existing_grants = ["team"]
  }

  expect_failures = [var.existing_grants]
}

run "other_identities_get_a_role_on_the_alias" {
  command = plan

  variables {
    alias_managers = { team = "dddddddd-0000-0000-0000-000000000001" }
    alias_readers  = { plan = "eeeeeeee-0000-0000-0000-000000000001" }
  }

  assert {
    condition = [for grant in azurerm_role_assignment.alias : "${grant.role_definition_name} ${grant.principal_id} ${grant.scope}"] == [
      "Contributor dddddddd-0000-0000-0000-000000000001 /providers/Microsoft.Subscription/aliases/${azurerm_subscription.this.alias}",
      "Reader eeeeeeee-0000-0000-0000-000000000001 /providers/Microsoft.Subscription/aliases/${azurerm_subscription.this.alias}",
    ]
    error_message = "A deployer should manage the alias, and a planner only read it."
  }
}

run "a_billing_scope_creates_a_subscription" {
  command = plan

  variables {
    billing_scope_id         = "/providers/Microsoft.Billing/billingAccounts/1234567/enrollmentAccounts/7654321"
    platform_subscription_id = "11111111-1111-1111-1111-111111111111"
  }

  override_resource {
    target = azurerm_subscription.this
    values = { subscription_id = "33333333-3333-3333-3333-333333333333" }
  }

  assert {
    condition     = azurerm_subscription.this.billing_scope_id == var.billing_scope_id && local.adopted_subscription_id == null
    error_message = "The subscription should be ordered from the billing scope, with none adopted."
  }

  assert {
    condition     = azurerm_role_assignment.this["admin/team"].scope == "/subscriptions/33333333-3333-3333-3333-333333333333"
    error_message = "Roles should be assigned on the new subscription."
  }
}

run "a_given_subscription_is_named_tagged_placed_and_shared" {
  variables {
    subscription_id         = "22222222-2222-2222-2222-222222222222"
    parent_management_group = "/providers/Microsoft.Management/managementGroups/landing-zones"
    users                   = { first = "bbbbbbbb-0000-0000-0000-000000000001", second = "bbbbbbbb-0000-0000-0000-000000000002" }
    readers                 = { team = "cccccccc-0000-0000-0000-000000000001" }
  }

  assert {
    condition     = azurerm_subscription.this.subscription_name == "Web shop (production)" && azurerm_subscription.this.tags == tomap(var.tags)
    error_message = "The name and the tags should be set as given."
  }

  assert {
    condition     = output.management_group_id == "/providers/Microsoft.Management/managementGroups/landing-zones"
    error_message = "A full id should give the same group as its bare name."
  }

  assert {
    condition = alltrue([
      for scope in concat([output.subscription_resource_id], values(azurerm_role_assignment.this)[*].scope) :
      scope == "/subscriptions/22222222-2222-2222-2222-222222222222"
    ])
    error_message = "Every scope should be the subscription's path, not its alias."
  }

  assert {
    condition = { for key, grant in azurerm_role_assignment.this : key => "${grant.role_definition_name} ${grant.principal_id}" } == {
      "admin/team"  = "Owner aaaaaaaa-0000-0000-0000-000000000001"
      "user/first"  = "Contributor bbbbbbbb-0000-0000-0000-000000000001"
      "user/second" = "Contributor bbbbbbbb-0000-0000-0000-000000000002"
      "reader/team" = "Reader cccccccc-0000-0000-0000-000000000001"
    }
    error_message = "Each entry should give exactly one grant of its role."
  }
}

run "a_rename_and_a_removed_user_leave_the_rest_alone" {
  variables {
    subscription_name = "Shop"
    subscription_id   = "22222222-2222-2222-2222-222222222222"
    users             = { second = "bbbbbbbb-0000-0000-0000-000000000002" }
    readers           = { team = "cccccccc-0000-0000-0000-000000000001" }
  }

  assert {
    condition = { for key, grant in azurerm_role_assignment.this : key => grant.principal_id } == {
      "admin/team"  = "aaaaaaaa-0000-0000-0000-000000000001"
      "user/second" = "bbbbbbbb-0000-0000-0000-000000000002"
      "reader/team" = "cccccccc-0000-0000-0000-000000000001"
    }
    error_message = "The remaining grants should keep their addresses and principals."
  }

  assert {
    condition     = azurerm_subscription.this.alias == uuidv5("url", "${output.management_group_id}/Web shop (production)")
    error_message = "A rename should keep the alias, since a new one replaces the subscription."
  }
}
