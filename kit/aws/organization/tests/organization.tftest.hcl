mock_provider "aws" {
  mock_data "aws_partition" {
    defaults = { partition = "aws" }
  }

  mock_data "aws_region" {
    defaults = { region = "eu-west-1" }
  }

  mock_data "aws_organizations_organization" {
    defaults = {
      id                            = "o-abcdefghij"
      master_account_id             = "111122223333"
      roots                         = [{ id = "r-abcd", arn = "", name = "Root", policy_types = [] }]
      enabled_policy_types          = ["SERVICE_CONTROL_POLICY"]
      aws_service_access_principals = ["cloudtrail.amazonaws.com"]
    }
  }

  mock_resource "aws_organizations_organizational_unit" {
    defaults = { id = "ou-abcd-abcdefgh" }
  }

  mock_resource "aws_s3_bucket" {
    defaults = { id = "prod-audit", arn = "arn:aws:s3:::prod-audit" }
  }
}

variables {
  name = "prod"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name               = "Prod"
    units              = [" "]
    allowed_regions    = ["Ireland"]
    log_retention_days = 7
  }

  expect_failures = [var.name, var.units, var.allowed_regions, var.log_retention_days]
}

run "an_organization_that_is_not_ready_is_refused_before_anything_is_made" {
  command = plan

  override_data {
    target = data.aws_organizations_organization.this
    values = {
      id                            = "o-abcdefghij"
      master_account_id             = "111122223333"
      roots                         = [{ id = "r-abcd", arn = "", name = "Root", policy_types = [] }]
      enabled_policy_types          = []
      aws_service_access_principals = []
    }
  }

  expect_failures = [aws_organizations_policy.guardrails, aws_cloudtrail.audit_log]
}

run "the_guardrails_spare_the_root_and_by_default_every_region" {
  assert {
    condition     = aws_organizations_policy_attachment.guardrails.target_id == "ou-abcd-abcdefgh" && keys(output.unit_ids) == ["sandbox", "workloads"]
    error_message = "The guardrails should be on the top unit, above the two default units."
  }

  assert {
    condition     = !strcontains(aws_organizations_policy.guardrails.content, "RequestedRegion")
    error_message = "No region should be closed unasked."
  }

  assert {
    condition     = jsondecode(aws_s3_bucket_policy.audit_log.policy).Statement[1].Resource == ["arn:aws:s3:::prod-audit/AWSLogs/111122223333/*", "arn:aws:s3:::prod-audit/AWSLogs/o-abcdefghij/*"]
    error_message = "The trail should be able to write the logs of every account."
  }
}

run "other_regions_are_closed_but_global_services_stay" {
  variables {
    allowed_regions = ["eu-west-1"]
  }

  assert {
    condition = anytrue([
      for statement in jsondecode(aws_organizations_policy.guardrails.content).Statement :
      try(contains(statement.NotAction, "iam:*") && statement.Condition.StringNotEquals["aws:RequestedRegion"] == ["eu-west-1"], false)
    ])
    error_message = "Only eu-west-1 and the global services should be open."
  }
}
