mock_provider "google" {}

variables {
  principal_ids      = ["serviceAccount:deployer@seed-project.iam.gserviceaccount.com"]
  plan_principal_ids = ["serviceAccount:planner@seed-project.iam.gserviceaccount.com"]
  folder_id          = "123"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    principal_ids      = ["allUsers"]
    plan_principal_ids = ["allUsers"]
    folder_id          = "tenants"
    allowed_roles      = ["projects/shop/roles/custom"]
  }

  expect_failures = [var.principal_ids, var.plan_principal_ids, var.folder_id, var.allowed_roles]
}

run "owner_is_refused" {
  command = plan

  variables {
    allowed_roles = ["roles/viewer", "roles/owner"]
  }

  expect_failures = [var.allowed_roles]
}

run "a_role_that_grants_roles_is_refused" {
  command = plan

  variables {
    allowed_roles = ["roles/resourcemanager.projectIamAdmin"]
  }

  expect_failures = [var.allowed_roles]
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

run "a_deployer_grants_only_the_allowed_roles_and_a_planner_reads" {
  variables {
    allowed_roles = ["roles/viewer", "roles/run.developer"]
  }

  assert {
    condition = [for grant in google_folder_iam_member.deployer : "${grant.folder} ${grant.role} ${grant.member}"] == [
      "folders/123 roles/iam.serviceAccountAdmin serviceAccount:deployer@seed-project.iam.gserviceaccount.com",
      "folders/123 roles/iam.workloadIdentityPoolAdmin serviceAccount:deployer@seed-project.iam.gserviceaccount.com",
      "folders/123 roles/resourcemanager.projectIamAdmin serviceAccount:deployer@seed-project.iam.gserviceaccount.com",
    ]
    error_message = "The deployer should get exactly the three roles."
  }

  assert {
    condition = [for grant in google_folder_iam_member.deployer : trimprefix(grant.condition[0].expression, "api.getAttribute('iam.googleapis.com/modifiedGrantsByRole', []).")] == [
      "hasOnly([\"roles/iam.workloadIdentityUser\"])",
      "hasOnly([])",
      "hasOnly([\"roles/run.developer\",\"roles/viewer\"])",
    ]
    error_message = "Each role should be limited in what it can grant."
  }

  assert {
    condition = [for grant in google_folder_iam_member.planner : "${grant.folder} ${grant.role} ${grant.member}"] == [
      "folders/123 roles/browser serviceAccount:planner@seed-project.iam.gserviceaccount.com",
      "folders/123 roles/iam.serviceAccountViewer serviceAccount:planner@seed-project.iam.gserviceaccount.com",
      "folders/123 roles/iam.workloadIdentityPoolViewer serviceAccount:planner@seed-project.iam.gserviceaccount.com",
    ]
    error_message = "The planner should only read."
  }
}
