locals {
  folder = "folders/${trimprefix(var.folder_id, "folders/")}"

  folder_roles = [
    "roles/resourcemanager.projectCreator",
    "roles/resourcemanager.projectIamAdmin",
    "roles/serviceusage.serviceUsageAdmin",
  ]

  folder_grants = {
    for pair in setproduct(local.folder_roles, var.principal_ids) :
    "${pair[0]} ${pair[1]}" => { role = pair[0], member = pair[1] }
  }

  plan_roles = [
    "roles/browser",
    "roles/serviceusage.serviceUsageViewer",
  ]

  plan_grants = {
    for pair in setproduct(local.plan_roles, var.plan_principal_ids) :
    "${pair[0]} ${pair[1]}" => { role = pair[0], member = pair[1] }
  }
}

resource "google_folder_iam_member" "deployer" {
  for_each = local.folder_grants

  folder = local.folder
  role   = each.value.role
  member = each.value.member
}

resource "google_billing_account_iam_member" "deployer" {
  for_each = var.principal_ids

  billing_account_id = var.billing_account
  role               = "roles/billing.user"
  member             = each.key
}

resource "google_folder_iam_member" "planner" {
  for_each = local.plan_grants

  folder = local.folder
  role   = each.value.role
  member = each.value.member
}
