resource "google_logging_project_bucket_config" "audit" {
  project        = var.project_id
  location       = var.location
  bucket_id      = "${var.name}-audit"
  description    = "The audit logs of every project in ${local.folder}."
  retention_days = var.audit_retention_days

  depends_on = [google_project_service.this]
}

resource "google_logging_folder_sink" "audit" {
  name             = "${var.name}-audit"
  folder           = local.folder
  include_children = true
  filter           = "logName:\"/logs/cloudaudit.googleapis.com\""
  destination      = "logging.googleapis.com/${google_logging_project_bucket_config.audit.id}"
}

resource "google_project_iam_member" "sink" {
  project = var.project_id
  role    = "roles/logging.bucketWriter"
  member  = google_logging_folder_sink.audit.writer_identity

  condition {
    title      = "${var.name}-audit"
    expression = "resource.name.endsWith(\"locations/${var.location}/buckets/${var.name}-audit\")"
  }
}
