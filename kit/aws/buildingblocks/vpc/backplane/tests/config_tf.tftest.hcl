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
    defaults = { arn = "arn:aws-us-gov:iam::111122223333:role/vpc-deployer" }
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
    name               = "VPC-Flow-Logs-deployer"
    principal_ids      = ["*"]
    plan_principal_ids = ["*"]
  }

  expect_failures = [var.name, var.principal_ids, var.plan_principal_ids]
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

run "the_principals_can_assume_a_narrow_role" {
  assert {
    condition     = toset(one(jsondecode(aws_iam_role.deploy[0].assume_role_policy).Statement).Principal.AWS) == toset(var.principal_ids)
    error_message = "The role should trust exactly the principals."
  }

  assert {
    condition = alltrue([
      for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : s.Condition.StringEquals["iam:PermissionsBoundary"] == output.permissions_boundary_arn
      if length(setintersection(s.Action, ["iam:CreateRole", "iam:PutRolePolicy"])) > 0
    ])
    error_message = "The role should grant rights only within the boundary."
  }

  assert {
    condition = [
      for s in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : s.Condition.StringEquals
      if length(setintersection(s.Action, ["ec2:CreateRoute", "ec2:DeleteSubnet", "ec2:DeleteVpc"])) > 0
    ] == [{ "aws:ResourceTag/building-block" = "vpc" }]
    error_message = "The role should change and delete only what the block made."
  }

  assert {
    condition     = length(output.session_policy) <= 2048
    error_message = "The session policy should be within the limit of STS."
  }
}

run "planners_get_a_role_that_only_reads" {
  variables {
    plan_principal_ids = ["arn:aws-us-gov:iam::111122223333:role/plan"]
  }

  override_resource {
    target = aws_iam_role.plan
    values = { arn = "arn:aws-us-gov:iam::111122223333:role/vpc-deployer-plan" }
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
