locals {
  project_roles = [
    "roles/monitoring.notificationChannelEditor",
    "roles/serviceusage.serviceUsageConsumer",
  ]

  project_grants = {
    for pair in setproduct(local.project_roles, var.principal_ids) :
    "${pair[0]} ${pair[1]}" => { role = pair[0], member = pair[1] }
  }

  # Consumer changes nothing. It lets a request count against the project's quota.
  plan_roles = [
    "roles/monitoring.notificationChannelViewer",
    "roles/serviceusage.serviceUsageConsumer",
  ]

  plan_grants = {
    for pair in setproduct(local.plan_roles, var.plan_principal_ids) :
    "${pair[0]} ${pair[1]}" => { role = pair[0], member = pair[1] }
  }
}

resource "google_project_service" "this" {
  for_each = toset(["billingbudgets.googleapis.com", "monitoring.googleapis.com"])

  project            = var.notification_project_id
  service            = each.key
  disable_on_destroy = false
}

resource "google_project_iam_member" "deployer" {
  for_each = local.project_grants

  project = var.notification_project_id
  role    = each.value.role
  member  = each.value.member
}

resource "google_billing_account_iam_member" "deployer" {
  for_each = var.principal_ids

  billing_account_id = var.billing_account
  role               = "roles/billing.costsManager"
  member             = each.key
}

resource "google_project_iam_member" "planner" {
  # Google keeps one grant for both, so a deployer's must not be made twice.
  for_each = { for key, grant in local.plan_grants : key => grant if !contains(keys(local.project_grants), key) }

  project = var.notification_project_id
  role    = each.value.role
  member  = each.value.member
}

resource "google_billing_account_iam_member" "planner" {
  for_each = var.plan_principal_ids

  billing_account_id = var.billing_account
  role               = "roles/billing.viewer"
  member             = each.key
}
