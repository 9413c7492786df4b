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
    defaults = { arn = "arn:aws-us-gov:iam::111122223333:role/helix-core-deployer" }
  }

  mock_resource "aws_iam_policy" {
    defaults = { arn = "arn:aws-us-gov:iam::111122223333:policy/boundary" }
  }
}

variables {
  principal_ids = ["arn:aws-us-gov:iam::111122223333:role/automation", "arn:aws-us-gov:iam::444455556666:user/ada"]
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name                 = "Helix-Server-deployer"
    principal_ids        = ["*"]
    extra_server_actions = ["*"]
    readable_secret_arns = []
    existing_role_arns   = { all = "arn:aws:iam::111122223333:role/*" }
  }

  expect_failures = [var.name, var.principal_ids, var.extra_server_actions, var.readable_secret_arns, var.existing_role_arns]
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

  assert {
    condition     = alltrue([for arn in jsondecode(aws_iam_policy.boundary.policy).Statement[1].Resource : strcontains(arn, ":us-gov-west-1:111122223333:")])
    error_message = "By default the boundary should allow only the secrets of this account and region."
  }
}

run "the_principals_can_assume_a_narrow_role" {
  variables {
    extra_server_actions = ["s3:PutObject"]
    readable_secret_arns = ["arn:aws-us-gov:secretsmanager:us-gov-west-1:111122223333:secret:team/*"]
    existing_role_arns   = { shared = "arn:aws-us-gov:iam::111122223333:role/shared" }
  }

  assert {
    condition     = toset(one(jsondecode(aws_iam_role.deploy[0].assume_role_policy).Statement).Principal.AWS) == toset(var.principal_ids)
    error_message = "The role should trust exactly the principals."
  }

  assert {
    condition     = strcontains(output.config_tf, "role_arn = \"${output.deploy_role_arn}\"") && strcontains(output.config_tf, "\"us-gov-west-1\"")
    error_message = "config_tf should assume the role in the backplane's region."
  }

  assert {
    condition = length(setsubtract(
      ["ec2:AllocateAddress", "ec2:AttachVolume", "ec2:CreateSecurityGroup", "ec2:CreateSnapshot", "ec2:CreateVolume", "ec2:RunInstances", "elasticloadbalancing:CreateTargetGroup", "iam:CreateInstanceProfile", "iam:CreateRole"],
      flatten(jsondecode(aws_iam_role_policy.deploy[0].policy).Statement[*].Action),
    )) == 0
    error_message = "The role should be able to make everything in the block."
  }

  assert {
    condition = [for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : [s.Resource, s.Condition] if contains(s.Action, "iam:PassRole")] == [[
      ["arn:aws-us-gov:iam::111122223333:role/helix-server-*", "arn:aws-us-gov:iam::111122223333:role/shared"],
      { StringEquals = { "iam:PassedToService" = "ec2.amazonaws.com" } },
    ]]
    error_message = "Only the block's roles and the listed ones should be passed, and only to EC2."
  }

  assert {
    condition = alltrue([
      for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : alltrue([for arn in s.Resource : endswith(arn, "/helix-server-*")])
      if startswith(s.Action[0], "iam:") && !contains(["PassRoles"], s.Sid)
    ])
    error_message = "The role should manage only prefixed roles and profiles."
  }

  assert {
    condition = alltrue([
      for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : s.Condition.StringEquals["iam:PermissionsBoundary"] == output.permissions_boundary_arn
      if length(setintersection(s.Action, ["iam:CreateRole", "iam:PutRolePolicy", "iam:AttachRolePolicy"])) > 0
    ])
    error_message = "The role should grant rights only within the boundary."
  }

  assert {
    condition     = contains(jsondecode(aws_iam_policy.boundary.policy).Statement[0].Action, "s3:PutObject") && tolist(jsondecode(aws_iam_policy.boundary.policy).Statement[1].Resource) == tolist(var.readable_secret_arns)
    error_message = "The boundary should allow the extra actions and only the listed secrets."
  }

  assert {
    condition = [
      for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : s.Condition.StringEquals
      if length(setintersection(s.Action, ["ec2:DeleteSecurityGroup", "ec2:DeleteVolume", "ec2:DetachVolume", "ec2:TerminateInstances"])) > 0
    ] == [{ "aws:ResourceTag/building-block" = "helix-core" }]
    error_message = "The role should change and delete only what the block made."
  }

  assert {
    condition     = length(aws_iam_role_policy.deploy[0].policy) <= 10240
    error_message = "The policy should fit IAM's limit for a role's inline policies."
  }

  assert {
    condition     = [for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : [s.Action, s.Resource] if s.Effect == "Deny"] == [[["ec2:CreateVolume", "ec2:RunInstances"], ["arn:aws-us-gov:ec2:*::snapshot/*"]]]
    error_message = "The role should make no disk from a snapshot."
  }

  assert {
    condition     = length(output.session_policy) <= 2048 && contains(jsondecode(output.session_policy).Statement[0].Action, "ec2:*") && !contains(jsondecode(output.session_policy).Statement[0].Action, "iam:*") && !strcontains(output.session_policy, "organizations:")
    error_message = "A session in a tenant's account should get the block's services and no others, within the limit of STS."
  }
}

run "planners_get_a_role_that_only_reads" {
  variables {
    plan_principal_ids = ["arn:aws-us-gov:iam::111122223333:role/plan"]
  }

  override_resource {
    target = aws_iam_role.plan
    values = { arn = "arn:aws-us-gov:iam::111122223333:role/helix-core-deployer-plan" }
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
}
