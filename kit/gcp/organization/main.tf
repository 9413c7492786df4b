locals {
  folder = "folders/${trimprefix(var.folder_id, "folders/")}"
}

resource "google_project_service" "this" {
  for_each = toset(["logging.googleapis.com", "orgpolicy.googleapis.com"])

  project            = var.project_id
  service            = each.key
  disable_on_destroy = false
}

resource "google_folder" "this" {
  for_each = var.folders

  parent       = local.folder
  display_name = each.key
}

resource "google_org_policy_policy" "guardrail" {
  for_each = var.constraints

  parent = local.folder
  name   = "${local.folder}/policies/${each.key}"

  spec {
    rules {
      enforce = "TRUE"
    }
  }

  depends_on = [google_project_service.this]
}

resource "google_org_policy_policy" "locations" {
  count = length(var.allowed_locations) > 0 ? 1 : 0

  parent = local.folder
  name   = "${local.folder}/policies/gcp.resourceLocations"

  spec {
    rules {
      values {
        allowed_values = [for location in var.allowed_locations : "in:${location}-locations"]
      }
    }
  }

  depends_on = [google_project_service.this]
}
