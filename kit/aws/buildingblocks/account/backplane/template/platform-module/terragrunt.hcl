include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  aws = include.platform.locals.platform.aws
}

terraform {
  source = "${get_repo_root()}//kit/aws/buildingblocks/account/backplane"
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
      region              = ${jsonencode(regex("^[a-z0-9-]+$", try(local.aws.identityCenterRegion, local.aws.region)))}
      allowed_account_ids = [${jsonencode(regex("^[0-9]{12}$", local.aws.accountId))}]
    }
  EOT
}

inputs = {
  name          = "${include.platform.locals.prefix}-account"
  principal_ids = concat(dependency.bootstrap.outputs.principal_ids, try(include.platform.locals.platform.principals, []))

  # An older bootstrap has no plan identity.
  plan_principal_ids = try(dependency.bootstrap.outputs.plan_principal_ids, [])

  permission_set_prefix = include.platform.locals.prefix
  access_role_name      = local.aws.accountAccessRole
  allow_close           = try(local.aws.allowAccountClosure, false)
  tenant_parent_ids     = try(local.aws.tenantParentIds, [])
  extra_plan_actions    = try(local.aws.extraPlanActions, [])

  # The workload account holds the roles of other backplanes.
  protected_account_ids = concat(try(local.aws.protectedAccountIds, []), try([local.aws.workloadAccountId], []))
}
