locals {
  folder = "folders/${trimprefix(var.folder_id, "folders/")}"

  # Network Admin cannot write firewall rules.
  roles = [
    "roles/compute.networkAdmin",
    "roles/compute.securityAdmin",
  ]

  grants = {
    for pair in setproduct(local.roles, var.principal_ids) :
    "${pair[0]} ${pair[1]}" => { role = pair[0], member = pair[1] }
  }

  plan_roles = [
    "roles/compute.viewer",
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
    expression = local.always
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
