locals {
  # Hashed, as a bucket's name must not contain "google" and a platform's name well might.
  bucket_name = coalesce(var.state_bucket_name, "${var.project_id}-tfstate-${substr(sha1(var.name), 0, 8)}")

  uses_own_key  = var.kms_key_name != null
  writes_config = var.config_path != null
}

# A service account's calls count against its own project, so what tenants call is enabled here too.
resource "google_project_service" "this" {
  for_each = toset([
    "cloudbilling.googleapis.com",
    "cloudresourcemanager.googleapis.com",
    "iam.googleapis.com",
    "iamcredentials.googleapis.com",
    "serviceusage.googleapis.com",
    "storage.googleapis.com",
    "sts.googleapis.com",
  ])

  project            = var.project_id
  service            = each.key
  disable_on_destroy = false
}

resource "google_storage_bucket" "state" {
  project                     = var.project_id
  name                        = local.bucket_name
  location                    = upper(var.location)
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = false

  versioning {
    enabled = true
  }

  # Both must hold, so a state that rarely changes keeps its history.
  lifecycle_rule {
    condition {
      days_since_noncurrent_time = 90
      num_newer_versions         = 20
    }

    action {
      type = "Delete"
    }
  }

  dynamic "encryption" {
    for_each = local.uses_own_key ? [var.kms_key_name] : []

    content {
      default_kms_key_name = encryption.value
    }
  }

  depends_on = [google_project_service.this]
}

# This file switches every unit to the bucket, so it comes after the right to use it.
resource "local_file" "config" {
  count = local.writes_config ? 1 : 0

  filename        = var.config_path
  file_permission = "0644"
  content         = "# Written by the bootstrap and read by platform.hcl. Commit it.\n${yamlencode({ bucket = google_storage_bucket.state.name })}"

  depends_on = [
    google_storage_bucket_iam_member.state_lister,
    google_storage_bucket_iam_member.state_reader,
    google_storage_bucket_iam_member.state_writer,
    google_storage_bucket_iam_member.team,
  ]

  lifecycle {
    precondition {
      condition     = fileexists("${dirname(var.config_path)}/platform.hcl")
      error_message = "There is no platform.hcl beside ${abspath(var.config_path)}. Correct config_path, which depends on where the working directory is."
    }
  }
}
