include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  aws         = include.platform.locals.platform.aws
  s3_endpoint = get_env("AWS_ENDPOINT_URL_S3", get_env("AWS_ENDPOINT_URL", ""))
}

terraform {
  source = "${get_repo_root()}//kit/aws/bootstrap"
}

# A destroy would take the store from under its own state.
prevent_destroy = include.platform.locals.has_store

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    provider "aws" {
      region              = ${jsonencode(regex("^[a-z0-9-]+$", local.aws.region))}
      allowed_account_ids = [${jsonencode(regex("^[0-9]{12}$", local.aws.accountId))}]
    }
  EOT
}

inputs = {
  name          = include.platform.locals.prefix
  config_file   = include.platform.locals.store_file
  principal_ids = try(include.platform.locals.platform.principals, [])

  trust_operator         = try(local.aws.trustOperator, true)
  automation_policy_arns = try(local.aws.automationPolicies, {})
  kms_key_arn            = try(local.aws.stateKeyArn, null)
  old_version_days       = try(local.aws.stateHistoryDays, null)

  automation_deploys_backplanes = try(local.aws.automationDeploysBackplanes, false)

  oidc = try(local.aws.oidc, null) == null ? null : {
    url               = local.aws.oidc.url
    subjects          = local.aws.oidc.subjects
    plan_subjects     = try(local.aws.oidc.planSubjects, [])
    audience          = try(local.aws.oidc.audience, null)
    existing_provider = try({ arn = local.aws.oidc.providerArn }, null)
  }

  # An emulator is reached over plain HTTP, which the bucket would refuse.
  require_tls = !startswith(local.s3_endpoint, "http://")
}
