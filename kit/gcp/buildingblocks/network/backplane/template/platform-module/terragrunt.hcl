include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  gcp = include.platform.locals.platform.gcp
}

terraform {
  source = "${get_repo_root()}//kit/gcp/buildingblocks/network/backplane"
}

dependency "bootstrap" {
  config_path = "../../../bootstrap"

  mock_outputs                            = { principal_id = "serviceAccount:mock@mock-project.iam.gserviceaccount.com" }
  mock_outputs_allowed_terraform_commands = ["validate"]
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite_terragrunt"
  contents  = "provider \"google\" {}\n"
}

inputs = {
  name               = "${include.platform.locals.prefix}-network"
  principal_ids      = concat([dependency.bootstrap.outputs.principal_id], try(include.platform.locals.platform.principals, []))
  plan_principal_ids = try([dependency.bootstrap.outputs.plan_principal_id], [])
  folder_id          = local.gcp.folder
  region             = local.gcp.region
}
