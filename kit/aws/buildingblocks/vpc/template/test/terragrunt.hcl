include "platform" {
  path = find_in_parent_folders("platform.hcl")
}

terraform {
  source = "${get_repo_root()}//kit/aws/buildingblocks/vpc/buildingblock"
}

dependency "backplane" {
  config_path = "../backplane"

  mock_outputs                            = { config_tf = "", permissions_boundary_arn = null }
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
  address_space            = "10.255.1.0/24"
  permissions_boundary_arn = dependency.backplane.outputs.permissions_boundary_arn
}
