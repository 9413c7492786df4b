include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  gcp = include.platform.locals.platform.gcp
}

terraform {
  source = "${get_repo_root()}//kit/gcp/buildingblocks/network/buildingblock"
}

dependency "backplane" {
  config_path = "../backplane"

  mock_outputs = {
    config_tf = "provider \"google\" {}\n"
    region    = "europe-west1"
  }
  mock_outputs_allowed_terraform_commands = ["validate"]
}

generate "config" {
  path      = "config.tf"
  if_exists = "overwrite_terragrunt"
  contents  = dependency.backplane.outputs.config_tf
}

# heeler never deploys a test unit. This tells Terragrunt the same.
exclude {
  if      = true
  actions = ["plan", "apply", "destroy"]
}

inputs = {
  # The backplane reaches only projects in its folder, so a live test needs one of those.
  project_id    = try(local.gcp.testProject, local.gcp.project)
  region        = dependency.backplane.outputs.region
  name          = "test"
  address_space = "10.255.1.0/24"
}
