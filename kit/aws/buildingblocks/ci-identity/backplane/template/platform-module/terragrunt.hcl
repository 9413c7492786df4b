include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  aws = include.platform.locals.platform.aws

  # Identities are in the platform's own account, unless a member account is named.
  account_id = regex("^[0-9]{12}$", try(local.aws.workloadAccountId, local.aws.accountId))
  partition  = startswith(local.aws.region, "cn-") ? "aws-cn" : startswith(local.aws.region, "us-gov-") ? "aws-us-gov" : "aws"
  access_role_arns = local.account_id == local.aws.accountId ? [] : [
    "arn:${local.partition}:iam::${local.account_id}:role/${regex("^[\\w+=,.@/-]+$", local.aws.accountAccessRole)}"
  ]
}

terraform {
  source = "${get_repo_root()}//kit/aws/buildingblocks/ci-identity/backplane"
}

dependency "bootstrap" {
  config_path = "../../../bootstrap"

  mock_outputs                            = { principal_ids = [] }
  mock_outputs_allowed_terraform_commands = ["validate"]
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    provider "aws" {
      region              = ${jsonencode(regex("^[a-z0-9-]+$", local.aws.region))}
      allowed_account_ids = [${jsonencode(local.account_id)}]
    %{for arn in local.access_role_arns}
      assume_role {
        role_arn = ${jsonencode(arn)}
      }
    %{endfor}}
  EOT
}

inputs = {
  name          = "${include.platform.locals.prefix}-ci-identity"
  principal_ids = concat(dependency.bootstrap.outputs.principal_ids, try(include.platform.locals.platform.principals, []))

  # An older bootstrap has no plan identity.
  plan_principal_ids = try(dependency.bootstrap.outputs.plan_principal_ids, [])

  tenant_policy_names = try(local.aws.ciIdentityPolicies, ["PowerUserAccess", "ReadOnlyAccess"])
  protected_issuers   = try([local.aws.oidc.url], [])
}
