locals {
  identities = {
    apply = google_service_account.automation.member
    plan  = google_service_account.plan.member
  }

  # A unit's state and its lock are objects below the unit's path.
  path_is = {
    for access, folders in { writable = var.writable_folders, readable = setunion(var.writable_folders, var.readable_folders) } :
    access => join(" || ", [for folder in folders : "resource.name.startsWith(\"projects/_/buckets/${local.bucket_name}/objects/${folder}/\")"])
  }
}

# The backend lists objects to find workspaces, and no condition on names applies to a listing.
resource "google_storage_bucket_iam_member" "state_lister" {
  for_each = local.identities

  bucket = google_storage_bucket.state.name
  role   = "roles/storage.legacyBucketReader"
  member = each.value
}

resource "google_storage_bucket_iam_member" "state_reader" {
  for_each = local.identities

  bucket = google_storage_bucket.state.name
  role   = "roles/storage.objectViewer"
  member = each.value

  condition {
    title      = "readable-state"
    expression = local.path_is.readable
  }
}

resource "google_storage_bucket_iam_member" "state_writer" {
  bucket = google_storage_bucket.state.name
  role   = "roles/storage.objectUser"
  member = google_service_account.automation.member

  condition {
    title      = "writable-state"
    expression = local.path_is.writable
  }
}

resource "google_storage_bucket_iam_member" "automation" {
  count = var.confine_automation ? 0 : 1

  bucket = google_storage_bucket.state.name
  role   = "roles/storage.objectAdmin"
  member = google_service_account.automation.member
}

moved {
  from = google_storage_bucket_iam_member.automation
  to   = google_storage_bucket_iam_member.automation[0]
}

resource "google_storage_bucket_iam_member" "team" {
  for_each = var.principal_ids

  bucket = google_storage_bucket.state.name
  role   = "roles/storage.objectAdmin"
  member = each.key
}
