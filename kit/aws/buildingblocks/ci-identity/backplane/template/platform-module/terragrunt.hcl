include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  aws = include.platform.locals.platform.aws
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
      allowed_account_ids = [${jsonencode(regex("^[0-9]{12}$", local.aws.accountId))}]
    }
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
