mock_provider "aws" {
  mock_data "aws_partition" {
    defaults = { partition = "aws-cn" }
  }

  mock_resource "aws_organizations_account" {
    defaults = { id = "444455556666" }
  }
}

variables {
  account_name = "Web shop"
  email        = "aws+shop@example.com"
  parent_id    = "ou-ab12-cdef3456"
  tags         = { owner = "shop-team", cost-center = "4711", environment = "prod", note = "extra" }

  admins  = { leads = "aaaaaaaa-0000-4000-8000-000000000001" }
  users   = { backend = "aaaaaaaa-0000-4000-8000-000000000002", frontend = "aaaaaaaa-0000-4000-8000-000000000003" }
  readers = { leads = "1234567890-aaaaaaaa-0000-4000-8000-000000000004" }

  identity_center = {
    instance_arn = "arn:aws-cn:sso:::instance/ssoins-1111111111111111"
    permission_set_arns = {
      admin  = "arn:aws-cn:sso:::permissionSet/ssoins-1111111111111111/ps-admin"
      user   = "arn:aws-cn:sso:::permissionSet/ssoins-1111111111111111/ps-user"
      reader = "arn:aws-cn:sso:::permissionSet/ssoins-1111111111111111/ps-reader"
    }
  }
}

run "bad_input_is_refused" {
  command = plan

  variables {
    account_name     = " "
    email            = "shop@example"
    parent_id        = "Workloads"
    access_role_name = "two words"
    admins           = {}
    users            = { backend = "Backend developers" }
    readers          = { first = "aaaaaaaa-0000-4000-8000-000000000004", second = "aaaaaaaa-0000-4000-8000-000000000004" }
    tags             = { owner = "shop-team", environment = "prod" }
  }

  expect_failures = [var.account_name, var.email, var.parent_id, var.access_role_name, var.admins, var.users, var.readers, var.tags]
}

run "a_blank_tag_is_refused" {
  command = plan

  variables {
    tags = { owner = " ", cost-center = "4711", environment = "prod" }
  }

  expect_failures = [var.tags]
}

run "the_account_is_placed_tagged_and_staffed" {
  assert {
    condition     = aws_organizations_account.this.parent_id == "ou-ab12-cdef3456" && aws_organizations_account.this.tags == tomap(var.tags)
    error_message = "The account should have the given parent and tags."
  }

  assert {
    condition     = aws_organizations_account.this.close_on_deletion == false
    error_message = "Closing should be off by default."
  }

  assert {
    condition = { for key, grant in aws_ssoadmin_account_assignment.this : key => [basename(grant.permission_set_arn), grant.principal_id] } == {
      "admin/leads"   = ["ps-admin", var.admins.leads]
      "user/backend"  = ["ps-user", var.users.backend]
      "user/frontend" = ["ps-user", var.users.frontend]
      "reader/leads"  = ["ps-reader", var.readers.leads]
    }
    error_message = "Each entry should give one assignment of its role."
  }

  assert {
    condition     = alltrue([for grant in aws_ssoadmin_account_assignment.this : grant.target_id == output.account_id && grant.principal_type == "GROUP"])
    error_message = "Each assignment should give a group access to this account."
  }

  assert {
    condition     = output.access_role_arn == "arn:aws-cn:iam::444455556666:role/OrganizationAccountAccessRole"
    error_message = "The access role should be in the provider's partition."
  }
}

run "removing_one_entry_leaves_the_others" {
  command = plan

  variables {
    users     = { frontend = "aaaaaaaa-0000-4000-8000-000000000003" }
    parent_id = "r-ab12"
  }

  assert {
    condition     = keys(aws_ssoadmin_account_assignment.this) == ["admin/leads", "reader/leads", "user/frontend"]
    error_message = "The other assignments should keep their addresses."
  }
}

run "a_parent_that_holds_no_tenants_is_refused" {
  command = plan

  variables {
    tenant_parent_ids = ["ou-ab12-00000000"]
  }

  expect_failures = [var.parent_id]
}

run "the_account_gets_a_role_for_plans" {
  variables {
    plan_access = { enabled = true, stack_set_name = "plan-role", role_name = "reader" }
  }

  assert {
    condition     = aws_cloudformation_stack_set_instance.plan_role[0].account_id == output.account_id && output.plan_role_name == "reader"
    error_message = "The stack set should reach this account."
  }
}
