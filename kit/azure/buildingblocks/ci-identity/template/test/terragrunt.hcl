include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

terraform {
  source = "${get_repo_root()}//kit/azure/buildingblocks/ci-identity/buildingblock"
}

dependency "backplane" {
  config_path = "../backplane"

  mock_outputs_allowed_terraform_commands = ["validate"]
  mock_outputs = {
    resource_group_name = "mock"

    config_tf = <<-EOT
      provider "azurerm" {
        features {}
      }
    EOT
  }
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
  subscription_id     = include.platform.locals.platform.azure.subscriptionId
  resource_group_name = dependency.backplane.outputs.resource_group_name
  location            = include.platform.locals.platform.azure.location
  subjects            = ["test"]
  issuer              = "https://issuer.example.com"
}
