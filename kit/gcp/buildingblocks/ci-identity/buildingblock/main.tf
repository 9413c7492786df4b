resource "google_service_account" "this" {
  project      = var.project_id
  account_id   = var.identity_name
  display_name = "The pipeline of ${var.project_id}"
}

resource "google_iam_workload_identity_pool" "this" {
  project                   = var.project_id
  workload_identity_pool_id = var.identity_name
}

resource "google_iam_workload_identity_pool_provider" "this" {
  project                            = var.project_id
  workload_identity_pool_id          = google_iam_workload_identity_pool.this.workload_identity_pool_id
  workload_identity_pool_provider_id = "oidc"
  attribute_mapping                  = { "google.subject" = "assertion.sub" }

  # A public issuer signs tokens for all its customers, so the pool admits only ours.
  attribute_condition = "assertion.sub in ${jsonencode(var.subjects)}"

  oidc {
    issuer_uri        = var.issuer
    allowed_audiences = compact([var.audience])
  }
}

resource "google_service_account_iam_member" "subject" {
  for_each = var.subjects

  service_account_id = google_service_account.this.name
  role               = "roles/iam.workloadIdentityUser"
  member             = "principal://iam.googleapis.com/${google_iam_workload_identity_pool.this.name}/subject/${each.key}"
}

resource "google_project_iam_member" "this" {
  for_each = var.roles

  project = var.project_id
  role    = each.value
  member  = google_service_account.this.member
}
