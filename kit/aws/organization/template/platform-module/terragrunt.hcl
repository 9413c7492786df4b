include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  aws = include.platform.locals.platform.aws
}

terraform {
  source = "${get_repo_root()}//kit/aws/organization"
}

# It makes the store for this unit's state.
dependencies {
  paths = ["../bootstrap"]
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
  name               = include.platform.locals.prefix
  units              = try(local.aws.units, ["sandbox", "workloads"])
  allowed_regions    = try(local.aws.allowedRegions, [])
  log_retention_days = try(local.aws.auditLogDays, 400)
}
