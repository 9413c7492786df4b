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
    defaults = { arn = "arn:aws-us-gov:iam::111122223333:role/ci-identity-deployer" }
  }
}

variables {
  principal_ids = ["arn:aws-us-gov:iam::111122223333:role/automation", "arn:aws-us-gov:iam::444455556666:user/ada"]
}

run "only_a_tenants_identity_can_write_and_the_pipelines_provider_is_safe" {
  variables {
    protected_issuers = ["https://token.actions.githubusercontent.com"]
  }

  assert {
    condition     = !strcontains(aws_iam_role_policy.deploy[0].policy, "PowerUserAccess") && strcontains(output.session_policy, "aws:policy/PowerUserAccess")
    error_message = "PowerUserAccess should be allowed in a tenant's account only."
  }

  assert {
    condition = [
      for statement in jsondecode(aws_iam_role_policy.deploy[0].policy).Statement : one(statement.Resource) if statement.Effect == "Deny"
    ] == ["arn:aws-us-gov:iam::*:oidc-provider/token.actions.githubusercontent.com"]
    error_message = "The provider of the platform's pipeline should be protected."
  }

  assert {
    condition     = length(output.session_policy) <= 2048
    error_message = "A session's policy takes at most 2,048 characters."
  }
}
