mock_provider "aws" {
  mock_data "aws_caller_identity" {
    defaults = { account_id = "111122223333", arn = "arn:aws:sts::111122223333:assumed-role/admin/ada" }
  }

  mock_data "aws_iam_session_context" {
    defaults = { issuer_arn = "arn:aws:iam::111122223333:role/admin" }
  }

  mock_data "aws_partition" {
    defaults = { partition = "aws" }
  }

  mock_data "aws_region" {
    defaults = { region = "eu-west-1" }
  }

  mock_resource "aws_s3_bucket" {
    defaults = { arn = "arn:aws:s3:::state" }
  }

  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::111122223333:role/prod-aws-automation" }
  }

  mock_resource "aws_iam_openid_connect_provider" {
    defaults = { arn = "arn:aws:iam::111122223333:oidc-provider/ci.example.com" }
  }
}

mock_provider "local" {}

variables {
  name        = "prod-aws"
  config_file = abspath("../platform/tfstates-config.yml")
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name             = "Prod"
    principal_ids    = ["*"]
    oidc             = { url = "https://ci.example.com", subjects = ["repo:example*"] }
    kms_key_arn      = "alias/state"
    old_version_days = 0
  }

  expect_failures = [var.name, var.principal_ids, var.oidc, var.kms_key_arn, var.old_version_days]
}

run "a_pull_request_may_not_apply" {
  command = plan

  variables {
    oidc = { url = "https://ci.example.com", subjects = ["repo:example/foundation:*"], plan_subjects = ["repo:example/foundation:pull_request"] }
  }

  expect_failures = [var.oidc]
}

run "with_nobody_to_trust_the_role_is_closed" {
  command = plan

  variables {
    trust_operator = false
    require_tls    = false
  }

  assert {
    condition     = jsondecode(aws_iam_role.automation.assume_role_policy).Statement[*].Effect == ["Deny"] && length(output.principal_ids) == 1
    error_message = "Nobody should be trusted."
  }

  assert {
    condition     = aws_iam_role.plan.assume_role_policy == aws_iam_role.automation.assume_role_policy
    error_message = "The plan role should be closed too."
  }

  assert {
    condition     = length(aws_s3_bucket_policy.state) == 0
    error_message = "There should be no empty bucket policy."
  }
}

run "an_existing_oidc_provider_is_used" {
  command = plan

  variables {
    trust_operator = false
    oidc = {
      url               = "https://ci.example.com"
      subjects          = ["repo:example/foundation:*"]
      existing_provider = { arn = "arn:aws:iam::111122223333:oidc-provider/existing" }
    }
  }

  assert {
    condition     = length(aws_iam_openid_connect_provider.pipeline) == 0 && one(jsondecode(aws_iam_role.automation.assume_role_policy).Statement).Principal.Federated == var.oidc.existing_provider.arn
    error_message = "The role should trust the given provider, and none should be made."
  }
}

run "state_is_versioned_encrypted_and_private" {
  assert {
    condition     = aws_s3_bucket_versioning.state.versioning_configuration[0].status == "Enabled" && length(aws_s3_bucket_lifecycle_configuration.state) == 0 && !aws_s3_bucket.state.force_destroy
    error_message = "Every version of a state should be kept."
  }

  assert {
    condition     = one(aws_s3_bucket_server_side_encryption_configuration.state.rule).apply_server_side_encryption_by_default[0].sse_algorithm == "AES256"
    error_message = "State should be encrypted."
  }

  assert {
    condition     = alltrue([for key in ["block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"] : aws_s3_bucket_public_access_block.state[key]])
    error_message = "The bucket should be private."
  }

  assert {
    condition     = [for s in jsondecode(aws_s3_bucket_policy.state[0].policy).Statement : [s.Effect, s.Condition.Bool]] == [["Deny", { "aws:SecureTransport" = "false" }]]
    error_message = "The bucket should refuse plain HTTP."
  }

  assert {
    condition     = local_file.config.filename == "../platform/tfstates-config.yml"
    error_message = "The file's path should not depend on the checkout."
  }

  assert {
    condition     = jsonencode(yamldecode(local_file.config.content)) == jsonencode({ bucket = "prod-aws-tfstate-111122223333", region = "eu-west-1", kms_key_arn = null })
    error_message = "The file should name the bucket and its region."
  }

  assert {
    condition     = join(" ", output.principal_ids) == "${output.principal_id} arn:aws:iam::111122223333:role/admin"
    error_message = "Backplanes should trust the automation role and the operator's role."
  }

  assert {
    condition = { for s in jsondecode(aws_iam_role_policy.automation.policy).Statement : s.Sid => [s.Effect, s.Resource] } == {
      UseState           = ["Allow", ["arn:aws:s3:::state", "arn:aws:s3:::state/*"]]
      AssumeDeployRoles  = ["Allow", ["arn:aws:iam::*:role/prod-aws-*"]]
      HideBootstrapState = ["Deny", ["arn:aws:s3:::state/bootstrap.tfstate*"]]
      SparePlatformState = ["Deny", [for key in ["bootstrap", "organization", "buildingblocks/*/backplane"] : "arn:aws:s3:::state/${key}.tfstate*"]]
    }
    error_message = "The role should reach only this platform's roles, and change no state of the platform itself."
  }

  assert {
    condition = [for s in jsondecode(aws_iam_role_policy.plan.policy).Statement : [s.Effect, s.Action, s.Resource]] == [
      ["Allow", ["s3:ListBucket", "s3:GetObject"], ["arn:aws:s3:::state", "arn:aws:s3:::state/*"]],
      ["Allow", ["sts:AssumeRole"], ["arn:aws:iam::*:role/prod-aws-*-plan"]],
      ["Deny", ["s3:GetObject*"], ["arn:aws:s3:::state/bootstrap.tfstate*"]],
    ]
    error_message = "The plan role should only read state and assume plan roles."
  }
}

run "automation_can_be_given_the_backplanes" {
  command = plan

  variables {
    automation_deploys_backplanes = true
  }

  assert {
    condition     = [for s in jsondecode(aws_iam_role_policy.automation.policy).Statement : [s.Sid, s.Resource] if s.Effect == "Deny"] == [["SparePlatformState", ["arn:aws:s3:::state/bootstrap.tfstate*"]]]
    error_message = "Only writing the bootstrap's state should stay denied."
  }
}

run "a_second_person_adds_the_team_and_a_pipeline" {
  override_data {
    target = data.aws_iam_session_context.current
    values = { issuer_arn = "arn:aws:iam::111122223333:user/second" }
  }

  variables {
    principal_ids          = ["arn:aws:iam::111122223333:role/team"]
    oidc                   = { url = "https://ci.example.com", subjects = ["repo:example@1/foundation@2:environment:production"], plan_subjects = ["repo:example@1/foundation@2:pull_request"] }
    automation_policy_arns = { audit = "arn:aws:iam::aws:policy/SecurityAudit" }
    kms_key_arn            = "arn:aws:kms:eu-west-1:111122223333:key/1234"
    old_version_days       = 90
  }

  assert {
    condition     = jsondecode(aws_iam_role.automation.assume_role_policy).Statement[0].Principal.AWS == ["arn:aws:iam::111122223333:role/admin", "arn:aws:iam::111122223333:role/team"]
    error_message = "The role should trust the team and the first operator, not the second."
  }

  assert {
    condition = jsondecode(aws_iam_role.automation.assume_role_policy).Statement[1].Condition == {
      StringEquals = { "ci.example.com:aud" = "sts.amazonaws.com" }
      StringLike   = { "ci.example.com:sub" = ["repo:example@1/foundation@2:environment:production"] }
    }
    error_message = "Tokens should be limited by audience and subject."
  }

  assert {
    condition = jsondecode(aws_iam_role.plan.assume_role_policy).Statement[1].Condition == {
      StringEquals = { "ci.example.com:aud" = "sts.amazonaws.com" }
      StringLike   = { "ci.example.com:sub" = ["repo:example@1/foundation@2:pull_request"] }
    }
    error_message = "The plan role should have subjects of its own."
  }

  assert {
    condition     = jsondecode(aws_s3_bucket_policy.state[0].policy).Statement[1].Principal.AWS == ["arn:aws:iam::111122223333:role/team"]
    error_message = "The team should reach the state."
  }

  assert {
    condition = alltrue([
      one(aws_s3_bucket_server_side_encryption_configuration.state.rule).apply_server_side_encryption_by_default[0].kms_master_key_id == var.kms_key_arn,
      yamldecode(local_file.config.content).kms_key_arn == var.kms_key_arn,
      strcontains(aws_iam_role_policy.automation.policy, var.kms_key_arn),
    ])
    error_message = "The bucket, the backend and the role should all use the key."
  }

  assert {
    condition     = aws_s3_bucket_lifecycle_configuration.state[0].rule[0].noncurrent_version_expiration[0].noncurrent_days == 90 && length(aws_iam_role_policy_attachment.automation) == 1
    error_message = "Old versions should expire, and the extra policy should be attached."
  }
}
