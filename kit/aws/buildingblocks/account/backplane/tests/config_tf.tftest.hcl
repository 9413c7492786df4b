mock_provider "aws" {
  mock_data "aws_caller_identity" {
    defaults = { account_id = "111122223333" }
  }

  mock_data "aws_partition" {
    defaults = { partition = "aws-us-gov" }
  }

  mock_data "aws_region" {
    defaults = { region = "us-gov-west-1" }
  }

  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws-us-gov:iam::111122223333:role/account-deployer" }
  }

  mock_data "aws_ssoadmin_instances" {
    defaults = { arns = ["arn:aws-us-gov:sso:::instance/ssoins-1111111111111111"] }
  }

  mock_resource "aws_ssoadmin_permission_set" {
    defaults = { arn = "arn:aws-us-gov:sso:::permissionSet/ssoins-1111111111111111/ps-1111111111111111" }
  }
}

variables {
  principal_ids = ["arn:aws-us-gov:iam::111122223333:role/automation", "arn:aws-us-gov:iam::444455556666:user/ada"]
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name                  = "no spaces"
    principal_ids         = ["*"]
    permission_set_prefix = "twenty-six-characters-long"
    managed_policies      = { user = "arn:aws:iam::aws:policy/PowerUserAccess" }
    session_hours         = 13
    plan_principal_ids    = ["*"]
    tenant_parent_ids     = ["Tenants"]
    protected_account_ids = ["audit"]
    extra_plan_actions    = ["rds:*"]
  }

  expect_failures = [
    var.name, var.principal_ids, var.permission_set_prefix, var.managed_policies, var.session_hours,
    var.plan_principal_ids, var.tenant_parent_ids, var.protected_account_ids, var.extra_plan_actions,
  ]
}

run "no_principals_means_no_role" {
  command = plan

  variables {
    principal_ids = []
  }

  assert {
    condition     = length(aws_iam_role.deploy) == 0 && length(aws_iam_role_policy.deploy) == 0 && output.deploy_role_arn == null
    error_message = "Nothing should be granted."
  }

  assert {
    condition     = !strcontains(output.config_tf, "assume_role")
    error_message = "config_tf should assume no role."
  }
}

run "given_permission_sets_replace_its_own" {
  command = plan

  variables {
    existing_permission_sets = {
      admin  = "arn:aws-us-gov:sso:::permissionSet/ssoins-1/ps-1"
      user   = "arn:aws-us-gov:sso:::permissionSet/ssoins-1/ps-2"
      reader = "arn:aws-us-gov:sso:::permissionSet/ssoins-1/ps-3"
    }
  }

  assert {
    condition     = length(aws_ssoadmin_permission_set.role) == 0 && length(aws_ssoadmin_managed_policy_attachment.role) == 0 && output.identity_center.permission_set_arns == var.existing_permission_sets
    error_message = "The given sets should be passed on, and none made or changed."
  }

  assert {
    condition = [for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : [s.Resource, s.Condition] if contains(s.Action, "sts:AssumeRole")] == [[
      ["arn:aws-us-gov:iam::*:role/OrganizationAccountAccessRole"],
      { StringEquals = { "aws:ResourceOrgID" = "$${aws:PrincipalOrgID}" }, StringNotEquals = { "aws:ResourceAccount" = ["111122223333"] } },
    ]]
    error_message = "The role should enter only the organization's member accounts, through their access role."
  }
}

run "the_role_can_be_kept_to_tenants" {
  command = plan

  variables {
    tenant_parent_ids        = ["ou-ab12-cdef3456"]
    protected_account_ids    = ["999988887777"]
    existing_permission_sets = { for role in ["admin", "user", "reader"] : role => "arn:aws-us-gov:sso:::permissionSet/ssoins-1/ps-${role}" }
  }

  assert {
    condition = [
      for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement :
      [s.Condition["ForAnyValue:StringLike"]["aws:ResourceOrgPaths"], s.Condition.StringNotEquals["aws:ResourceAccount"]] if contains(s.Action, "sts:AssumeRole")
    ] == [[["*/ou-ab12-cdef3456/"], ["111122223333", "999988887777"]]]
    error_message = "The role should enter only unprotected accounts in the tenants' unit."
  }

  assert {
    condition = length(setsubtract(
      ["sso:CreateAccountAssignment", "organizations:MoveAccount", "organizations:CloseAccount"],
      flatten([for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : s.Action if s.Effect == "Deny" && anytrue([for arn in s.Resource : endswith(arn, "/999988887777")])]),
    )) == 0
    error_message = "The role should have no other way to a protected account."
  }
}

run "closing_can_be_allowed" {
  variables {
    allow_close = true
  }

  assert {
    condition     = one([for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : s.Action if s.Sid == "CloseAccounts"]) == ["organizations:CloseAccount", "organizations:RemoveAccountFromOrganization"]
    error_message = "The role should be able to close and remove accounts."
  }
}

run "the_principals_can_assume_a_narrow_role" {
  assert {
    condition     = toset(one(jsondecode(aws_iam_role.deploy[0].assume_role_policy).Statement).Principal.AWS) == toset(var.principal_ids)
    error_message = "The role should trust exactly the principals."
  }

  assert {
    condition     = strcontains(output.config_tf, "role_arn = \"${output.deploy_role_arn}\"") && strcontains(output.config_tf, "\"us-gov-west-1\"")
    error_message = "config_tf should assume the role in the backplane's region."
  }

  assert {
    condition = { for role, attachment in aws_ssoadmin_managed_policy_attachment.role : aws_ssoadmin_permission_set.role[role].name => attachment.managed_policy_arn } == {
      tenant-admin  = "arn:aws-us-gov:iam::aws:policy/AdministratorAccess"
      tenant-user   = "arn:aws-us-gov:iam::aws:policy/PowerUserAccess"
      tenant-reader = "arn:aws-us-gov:iam::aws:policy/ReadOnlyAccess"
    }
    error_message = "Each of the three permission sets should have its policy."
  }

  assert {
    condition     = endswith(output.identity_center.instance_arn, "ssoins-1111111111111111") && keys(output.identity_center.permission_set_arns) == ["admin", "reader", "user"]
    error_message = "identity_center should have the form that the block takes."
  }

  assert {
    condition = length(setsubtract(
      ["organizations:CreateAccount", "organizations:DescribeAccount", "organizations:MoveAccount", "organizations:TagResource", "organizations:ListAccounts", "sso:CreateAccountAssignment", "sso:DeleteAccountAssignment"],
      flatten([for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : s.Action if s.Effect == "Allow"]),
    )) == 0
    error_message = "The role should manage accounts and their assignments."
  }

  assert {
    condition     = !can(regex("CloseAccount|RemoveAccount|\\*", join(" ", flatten([for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : s.Action if s.Effect == "Allow"]))))
    error_message = "By default the role should not close or remove accounts, by name or by wildcard."
  }

  assert {
    condition     = one([for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : s.Resource if s.Effect == "Deny" && contains(s.Action, "sso:CreateAccountAssignment")]) == ["arn:aws-us-gov:sso:::account/111122223333"]
    error_message = "The role should not hand out access to the management account."
  }
}

run "planners_get_a_role_that_only_reads" {
  variables {
    plan_principal_ids = ["arn:aws-us-gov:iam::111122223333:role/plan"]
  }

  override_resource {
    target = aws_iam_role.plan
    values = { arn = "arn:aws-us-gov:iam::111122223333:role/account-deployer-plan" }
  }

  assert {
    condition     = toset(one(jsondecode(aws_iam_role.plan[0].assume_role_policy).Statement).Principal.AWS) == setunion(var.principal_ids, var.plan_principal_ids)
    error_message = "The plan role should trust those who plan and those who apply."
  }

  assert {
    condition     = !strcontains(aws_iam_role.deploy[0].assume_role_policy, "role/plan")
    error_message = "The deploy role should not trust those who only plan."
  }

  assert {
    condition     = strcontains(output.config_tf, "role_arn = terraform.applying ? \"${output.deploy_role_arn}\" : \"${output.deploy_role_arn}-plan\"")
    error_message = "config_tf should assume the deploy role only while it applies."
  }

  assert {
    condition     = [for s in jsondecode(aws_iam_role_policy.plan[0].policy).Statement : s.Resource if contains(s.Action, "sts:AssumeRole")] == [["arn:aws-us-gov:iam::*:role/${output.plan_access.role_name}"]]
    error_message = "The plan role should enter an account only through its read-only role."
  }

  assert {
    condition = [
      for role in [jsondecode(aws_cloudformation_stack_set.plan_role[0].template_body).Resources.PlanRole.Properties] :
      [role.RoleName, one(role.AssumeRolePolicyDocument.Statement).Principal.AWS]
    ] == [[output.plan_access.role_name, [output.plan_entry_role_arn]]]
    error_message = "That role should trust the plan role alone."
  }
}
