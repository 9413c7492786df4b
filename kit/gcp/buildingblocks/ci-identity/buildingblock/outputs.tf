output "ci_identity_id" {
  description = "The address of the service account."
  value       = google_service_account.this.email
}

output "ci_identity_provider" {
  description = "The full name of the identity provider at which the pipeline exchanges its token."
  value       = google_iam_workload_identity_pool_provider.this.name
}
