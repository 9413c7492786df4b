mock_provider "google" {}

variables {
  principal_ids = ["group:platform@example.com", "serviceAccount:deployer@seed-project.iam.gserviceaccount.com"]
  project_id    = "seed-project"
  region        = "europe-west1"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name          = "-"
    principal_ids = ["domain:example.com"]
    project_id    = "Seed"
    folder_id     = "tenants"
    region        = "europe-west1-b"
  }

  expect_failures = [
    var.name,
    var.principal_ids,
    var.project_id,
    var.folder_id,
    var.region,
  ]
}

run "no_principals_get_no_grants" {
  command = plan

  variables {
    principal_ids = []
    folder_id     = "123"
  }

  assert {
    condition     = length(google_project_iam_member.deployer) + length(google_folder_iam_member.deployer) == 0
    error_message = "An empty set should grant nothing."
  }
}

run "a_folder_gets_the_same_roles" {
  command = plan

  variables {
    folder_id = "123"
  }

  assert {
    condition = toset([for grant in google_folder_iam_member.deployer : [grant.role, grant.member]]) == toset([
      for pair in setproduct(["roles/compute.networkAdmin", "roles/compute.securityAdmin", "roles/dns.admin"], var.principal_ids) : [pair[0], pair[1]]
    ])
    error_message = "Each principal should get exactly the three roles on the folder."
  }

  assert {
    condition     = alltrue([for grant in google_folder_iam_member.deployer : grant.folder == "folders/123"])
    error_message = "The grants should be on the given folder."
  }
}

run "principals_may_manage_networks_in_the_project" {
  assert {
    condition     = toset([for api in google_project_service.this : api.service if api.project == "seed-project" && !api.disable_on_destroy]) == toset(["compute.googleapis.com", "dns.googleapis.com"])
    error_message = "The APIs should be enabled in the project, and stay so after a destroy."
  }

  assert {
    condition = toset([for grant in google_project_iam_member.deployer : [grant.role, grant.member]]) == toset([
      for pair in setproduct(["roles/compute.networkAdmin", "roles/compute.securityAdmin", "roles/dns.admin"], var.principal_ids) : [pair[0], pair[1]]
    ])
    error_message = "Each principal should get exactly the three roles."
  }

  assert {
    condition     = alltrue([for grant in google_project_iam_member.deployer : grant.project == "seed-project"]) && length(google_folder_iam_member.deployer) == 0
    error_message = "By default, the grants should reach the one project."
  }

  assert {
    condition     = output.network_project_id == "seed-project" && output.region == "europe-west1"
    error_message = "The outputs should name the given project and region."
  }

  assert {
    condition     = strcontains(output.config_tf, "request_reason") && strcontains(output.config_tf, jsonencode(var.name))
    error_message = "config_tf should give the name as the reason for requests."
  }
}

run "a_planner_only_reads" {
  variables {
    principal_ids      = []
    plan_principal_ids = ["serviceAccount:planner@seed-project.iam.gserviceaccount.com"]
    folder_id          = "123"
  }

  assert {
    condition = alltrue([
      [for grant in google_project_iam_member.planner : grant.role] == ["roles/compute.viewer", "roles/dns.reader"],
      alltrue([for grant in google_project_iam_member.planner : grant.member == one(var.plan_principal_ids) && grant.project == "seed-project"]),
      length(google_project_iam_member.deployer) == 0,
    ])
    error_message = "The planner should get the roles that read, and no other."
  }

  assert {
    condition = alltrue([
      [for grant in google_folder_iam_member.planner : grant.role] == ["roles/compute.viewer", "roles/dns.reader"],
      alltrue([for grant in google_folder_iam_member.planner : grant.member == one(var.plan_principal_ids) && grant.folder == "folders/123"]),
      length(google_folder_iam_member.deployer) == 0,
    ])
    error_message = "The planner should get the roles that read, and no other."
  }
}
