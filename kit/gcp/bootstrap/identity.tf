locals {
  federates     = var.oidc != null
  subjects      = local.federates ? var.oidc.subjects : toset([])
  plan_subjects = local.federates ? var.oidc.plan_subjects : toset([])
}

resource "google_service_account" "automation" {
  project      = var.project_id
  account_id   = "${var.name}-deployer"
  display_name = "Deploys the tenants of ${var.name}"

  depends_on = [google_project_service.this]
}

resource "google_service_account_iam_member" "team" {
  for_each = var.principal_ids

  service_account_id = google_service_account.automation.name
  role               = "roles/iam.serviceAccountTokenCreator"
  member             = each.key
}

resource "google_service_account" "plan" {
  project      = var.project_id
  account_id   = "${var.name}-planner"
  display_name = "Plans the tenants of ${var.name}"

  depends_on = [google_project_service.this]
}

resource "google_service_account_iam_member" "team_plan" {
  for_each = var.principal_ids

  service_account_id = google_service_account.plan.name
  role               = "roles/iam.serviceAccountTokenCreator"
  member             = each.key
}

resource "google_iam_workload_identity_pool" "ci" {
  count = local.federates ? 1 : 0

  project = var.project_id

  # The name comes last, as ids that start with "gcp-" are reserved.
  workload_identity_pool_id = "ci-${var.name}"

  depends_on = [google_project_service.this]
}

resource "google_iam_workload_identity_pool_provider" "ci" {
  count = local.federates ? 1 : 0

  project                            = var.project_id
  workload_identity_pool_id          = google_iam_workload_identity_pool.ci[0].workload_identity_pool_id
  workload_identity_pool_provider_id = "oidc"
  attribute_mapping                  = { "google.subject" = "assertion.sub" }

  # A public issuer signs tokens for all its customers, so the pool admits only ours.
  attribute_condition = "assertion.sub in ${jsonencode(setunion(local.subjects, local.plan_subjects))}"

  oidc {
    issuer_uri        = var.oidc.issuer_uri
    allowed_audiences = var.oidc.audiences
  }
}

resource "google_service_account_iam_member" "ci" {
  for_each = local.subjects

  service_account_id = google_service_account.automation.name
  role               = "roles/iam.workloadIdentityUser"
  member             = "principal://iam.googleapis.com/${google_iam_workload_identity_pool.ci[0].name}/subject/${each.key}"
}

resource "google_service_account_iam_member" "ci_plan" {
  for_each = local.plan_subjects

  service_account_id = google_service_account.plan.name
  role               = "roles/iam.workloadIdentityUser"
  member             = "principal://iam.googleapis.com/${google_iam_workload_identity_pool.ci[0].name}/subject/${each.key}"
}

check "apply_identity" {
  assert {
    condition     = var.confine_automation
    error_message = "The apply identity can rewrite the state of the bootstrap and the backplanes. Follow \"Upgrading to two identities\" in the bootstrap's README."
  }

  assert {
    condition     = !anytrue([for subject in local.subjects : can(regex("^repo:[^:]+:(pull_request$|ref:)", subject))])
    error_message = "A GitHub job that nobody approved can sign in as the apply identity. Trust only the subject that ends in :environment:NAME, which `heeler pipeline` prints."
  }
}
