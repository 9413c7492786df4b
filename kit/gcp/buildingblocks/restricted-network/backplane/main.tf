locals {
  roles = [
    "roles/compute.networkAdmin",
    "roles/compute.securityAdmin",
    "roles/dns.admin",
  ]

  grants = {
    for pair in setproduct(local.roles, var.principal_ids) :
    "${pair[0]} ${pair[1]}" => { role = pair[0], member = pair[1] }
  }

  grants_on_folder = var.folder_id != null

  # Network Viewer cannot read a firewall policy.
  plan_roles = [
    "roles/compute.viewer",
    "roles/dns.reader",
  ]

  plan_grants = {
    for pair in setproduct(local.plan_roles, var.plan_principal_ids) :
    "${pair[0]} ${pair[1]}" => { role = pair[0], member = pair[1] }
  }
}

resource "google_project_service" "this" {
  for_each = toset(["compute.googleapis.com", "dns.googleapis.com"])

  project            = var.project_id
  service            = each.key
  disable_on_destroy = false
}

resource "google_project_iam_member" "deployer" {
  for_each = local.grants

  project = var.project_id
  role    = each.value.role
  member  = each.value.member
}

resource "google_folder_iam_member" "deployer" {
  for_each = local.grants_on_folder ? local.grants : {}

  folder = "folders/${trimprefix(var.folder_id, "folders/")}"
  role   = each.value.role
  member = each.value.member
}

resource "google_project_iam_member" "planner" {
  for_each = local.plan_grants

  project = var.project_id
  role    = each.value.role
  member  = each.value.member
}

resource "google_folder_iam_member" "planner" {
  for_each = local.grants_on_folder ? local.plan_grants : {}

  folder = "folders/${trimprefix(var.folder_id, "folders/")}"
  role   = each.value.role
  member = each.value.member
}
