locals {
  folder = "folders/${trimprefix(var.folder_id, "folders/")}"

  roles = [
    "roles/iam.serviceAccountAdmin",
    "roles/iam.workloadIdentityPoolAdmin",
    "roles/resourcemanager.projectIamAdmin",
  ]

  # What each of those may grant. Without this, a deployer could make itself Owner.
  grantable = {
    "roles/iam.serviceAccountAdmin"         = ["roles/iam.workloadIdentityUser"]
    "roles/iam.workloadIdentityPoolAdmin"   = []
    "roles/resourcemanager.projectIamAdmin" = var.allowed_roles
  }

  grants = {
    for pair in setproduct(local.roles, var.principal_ids) :
    "${pair[0]} ${pair[1]}" => { role = pair[0], member = pair[1] }
  }

  plan_roles = [
    "roles/browser",
    "roles/iam.serviceAccountViewer",
    "roles/iam.workloadIdentityPoolViewer",
  ]

  plan_grants = {
    for pair in setproduct(local.plan_roles, var.plan_principal_ids) :
    "${pair[0]} ${pair[1]}" => { role = pair[0], member = pair[1] }
  }

  # Google keeps one grant for a role, a member and a condition. This one always holds, and its title keeps
  # the grant apart from another backplane's, whose destroy would otherwise revoke both.
  always = "request.time > timestamp(\"2000-01-01T00:00:00Z\")"
}

resource "google_folder_iam_member" "deployer" {
  for_each = local.grants

  folder = local.folder
  role   = each.value.role
  member = each.value.member

  condition {
    title      = var.name
    expression = "api.getAttribute('iam.googleapis.com/modifiedGrantsByRole', []).hasOnly(${jsonencode(local.grantable[each.value.role])})"
  }
}

resource "google_folder_iam_member" "planner" {
  for_each = local.plan_grants

  folder = local.folder
  role   = each.value.role
  member = each.value.member

  condition {
    title      = var.name
    expression = local.always
  }
}
