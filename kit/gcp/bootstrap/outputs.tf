output "principal_id" {
  description = "The apply identity, in the form that backplanes take in `principal_ids`."
  value       = google_service_account.automation.member
}

output "service_account_email" {
  description = "The address of the apply identity, for impersonating it."
  value       = google_service_account.automation.email
}

output "plan_principal_id" {
  description = "The plan identity, in the form that backplanes take in `plan_principal_ids`."
  value       = google_service_account.plan.member
}

output "plan_service_account_email" {
  description = "The address of the plan identity, for impersonating it."
  value       = google_service_account.plan.email
}

output "workload_identity_provider" {
  description = "The full name of the identity provider at which CI exchanges its token. Null without `oidc`."
  value       = one(google_iam_workload_identity_pool_provider.ci[*].name)
}

output "state_bucket" {
  description = "The name of the bucket that holds the state."
  value       = google_storage_bucket.state.name
}
