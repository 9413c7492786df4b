mock_provider "aws" {
  mock_resource "aws_iam_openid_connect_provider" {
    defaults = { arn = "arn:aws:iam::111122223333:oidc-provider/new" }
  }
}

variables {
  identity_name = "pipeline"
  issuer        = "https://token.actions.githubusercontent.com"
  subjects      = ["repo:acme/shop:environment:production"]
}

run "bad_input_is_refused" {
  command = plan

  variables {
    identity_name = "no spaces"
    issuer        = "token.actions.githubusercontent.com"
    subjects      = ["repo:acme/*"]
    roles         = { all = "AdministratorAccess" }
  }

  expect_failures = [var.identity_name, var.issuer, var.subjects, var.roles]
}

run "only_the_exact_subjects_sign_in_and_they_get_nothing_unasked" {
  assert {
    condition = one(jsondecode(aws_iam_role.this.assume_role_policy).Statement).Condition == {
      StringEquals = {
        "token.actions.githubusercontent.com:aud" = "sts.amazonaws.com"
        "token.actions.githubusercontent.com:sub" = ["repo:acme/shop:environment:production"]
      }
    }
    error_message = "The role should trust exactly the audience and the subjects."
  }

  assert {
    condition     = length(aws_iam_role_policy_attachment.this) == 0
    error_message = "The role should have no policy by default."
  }
}

run "an_existing_provider_is_used" {
  command = plan

  variables {
    existing_provider = { arn = "arn:aws:iam::111122223333:oidc-provider/old" }
  }

  assert {
    condition     = length(aws_iam_openid_connect_provider.this) == 0 && strcontains(aws_iam_role.this.assume_role_policy, "oidc-provider/old")
    error_message = "The role should trust the given provider, and no second one be made."
  }
}
