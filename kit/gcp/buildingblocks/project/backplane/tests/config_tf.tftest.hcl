mock_provider "google" {}

variables {
  principal_ids   = ["group:platform@example.com", "serviceAccount:deployer@seed-project.iam.gserviceaccount.com"]
  folder_id       = "123"
  billing_account = "012345-6789AB-CDEF01"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name            = "a \"quoted\" name"
    principal_ids   = ["allUsers"]
    folder_id       = "organizations/123"
    billing_account = "billingAccounts/012345-6789AB-CDEF01"
  }

  expect_failures = [
    var.name,
    var.principal_ids,
    var.folder_id,
    var.billing_account,
  ]
}

run "no_principals_get_no_grants" {
  command = plan

  variables {
    principal_ids = []
    folder_id     = "folders/123"
  }

  assert {
    condition     = length(google_folder_iam_member.deployer) + length(google_billing_account_iam_member.deployer) == 0
    error_message = "An empty set should grant nothing."
  }

  assert {
    condition     = output.folder_id == "folders/123"
    error_message = "Both forms of the folder should give one id."
  }
}

run "principals_may_create_and_bill_projects" {
  assert {
    condition = toset([for grant in google_folder_iam_member.deployer : [grant.role, grant.member]]) == toset([
      for pair in setproduct(["roles/resourcemanager.projectCreator", "roles/resourcemanager.projectIamAdmin", "roles/serviceusage.serviceUsageAdmin"], var.principal_ids) : [pair[0], pair[1]]
    ])
    error_message = "Each principal should get exactly the three folder roles."
  }

  assert {
    condition = toset([for grant in google_billing_account_iam_member.deployer : [grant.role, grant.member]]) == toset([
      for pair in setproduct(["roles/billing.user"], var.principal_ids) : [pair[0], pair[1]]
    ])
    error_message = "Each principal should be a user of the billing account."
  }

  assert {
    condition = alltrue([
      alltrue([for grant in google_folder_iam_member.deployer : grant.folder == "folders/123"]),
      alltrue([for grant in google_billing_account_iam_member.deployer : grant.billing_account_id == var.billing_account]),
      output.folder_id == "folders/123",
      output.billing_account == var.billing_account,
    ])
    error_message = "The grants and the outputs should name the given folder and account."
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
  }

  assert {
    condition = alltrue([
      [for grant in google_folder_iam_member.planner : grant.role] == ["roles/browser", "roles/serviceusage.serviceUsageViewer"],
      alltrue([for grant in google_folder_iam_member.planner : grant.member == one(var.plan_principal_ids) && grant.folder == "folders/123"]),
      length(google_folder_iam_member.deployer) == 0,
    ])
    error_message = "The planner should get the roles that read, and no other."
  }
}
