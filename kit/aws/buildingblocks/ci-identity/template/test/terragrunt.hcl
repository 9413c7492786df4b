include "platform" {
  path = find_in_parent_folders("platform.hcl")
}

terraform {
  source = "${get_repo_root()}//kit/aws/buildingblocks/ci-identity/buildingblock"
}

dependency "backplane" {
  config_path = "../backplane"

  mock_outputs                            = { config_tf = "" }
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
  identity_name = "test"

  # An account holds one provider for each issuer, so this is not that of the platform's own pipeline.
  issuer   = "https://agent.buildkite.com"
  subjects = ["nobody"]
}
