mock_provider "google" {}

variables {
  principal_ids      = ["serviceAccount:deployer@seed-project.iam.gserviceaccount.com"]
  plan_principal_ids = ["serviceAccount:planner@seed-project.iam.gserviceaccount.com"]
  folder_id          = "123"
  region             = "europe-west1"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    principal_ids      = ["allUsers"]
    plan_principal_ids = ["allUsers"]
    folder_id          = "tenants"
    region             = "europe-west1-b"
  }

  expect_failures = [var.principal_ids, var.plan_principal_ids, var.folder_id, var.region]
}

run "no_principals_get_no_grants" {
  command = plan

  variables {
    principal_ids      = []
    plan_principal_ids = []
  }

  assert {
    condition     = length(google_folder_iam_member.deployer) + length(google_folder_iam_member.planner) == 0
    error_message = "An empty set should grant nothing."
  }
}

run "a_deployer_manages_networks_and_a_planner_reads_them" {
  assert {
    condition = [for grant in google_folder_iam_member.deployer : "${grant.folder} ${grant.role} ${grant.member}"] == [
      "folders/123 roles/compute.networkAdmin serviceAccount:deployer@seed-project.iam.gserviceaccount.com",
      "folders/123 roles/compute.securityAdmin serviceAccount:deployer@seed-project.iam.gserviceaccount.com",
    ]
    error_message = "The deployer should get exactly the two roles."
  }

  assert {
    condition = [for grant in google_folder_iam_member.planner : "${grant.folder} ${grant.role} ${grant.member}"] == [
      "folders/123 roles/compute.viewer serviceAccount:planner@seed-project.iam.gserviceaccount.com",
    ]
    error_message = "The planner should only read."
  }

  assert {
    condition     = alltrue([for grant in merge(google_folder_iam_member.deployer, google_folder_iam_member.planner) : grant.condition[0].title == var.name])
    error_message = "Each grant should be this backplane's own."
  }
}
