include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  gcp = include.platform.locals.platform.gcp
}

terraform {
  source = "${get_repo_root()}//kit/gcp/bootstrap"
}

# The bucket holds this unit's own state too.
prevent_destroy = include.platform.locals.has_store

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite_terragrunt"
  contents  = "provider \"google\" {}\n"
}

inputs = {
  name              = include.platform.locals.prefix
  project_id        = local.gcp.project
  location          = try(local.gcp.stateLocation, local.gcp.region)
  state_bucket_name = try(local.gcp.stateBucket, null)
  kms_key_name      = try(local.gcp.stateKey, null)
  principal_ids     = try(include.platform.locals.platform.principals, [])

  confine_automation = true
  writable_folders   = try(local.gcp.stateWritableFolders, ["tenants"])
  readable_folders   = try(local.gcp.stateReadableFolders, ["buildingblocks"])

  oidc = try(local.gcp.oidc, null) == null ? null : {
    issuer_uri    = local.gcp.oidc.issuer
    subjects      = local.gcp.oidc.subjects
    plan_subjects = try(local.gcp.oidc.planSubjects, [])
    audiences     = try(local.gcp.oidc.audiences, [])
  }

  # From .terragrunt-cache/HASH/HASH/kit/gcp/bootstrap. An absolute path would differ between checkouts.
  config_path = "../../../../../../../tfstates-config.yml"
}
