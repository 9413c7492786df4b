include "platform" {
  path   = find_in_parent_folders("platform.hcl")
  expose = true
}

locals {
  gcp = include.platform.locals.platform.gcp
}

terraform {
  source = "${get_repo_root()}//kit/gcp/organization"
}

dependencies {
  paths = ["../bootstrap"]
}

# A policy belongs to no project, so the API must be told whose quota to use.
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    provider "google" {
      billing_project       = var.project_id
      user_project_override = true
    }
  EOT
}

inputs = {
  name       = include.platform.locals.prefix
  folder_id  = local.gcp.folder
  project_id = local.gcp.project
  location   = local.gcp.region

  allowed_locations = try(local.gcp.allowedLocations, [])
}
