output "folder_ids" {
  description = "The id of each folder, by name. A tenant's project takes one as `folder_id`."
  value       = { for name, folder in google_folder.this : name => folder.name }
}

output "audit_bucket_id" {
  description = "The id of the log bucket that holds the audit log."
  value       = google_logging_project_bucket_config.audit.id
}
