mock_provider "google" {}

variables {
  principal_ids           = ["group:platform@example.com", "serviceAccount:deployer@seed-project.iam.gserviceaccount.com"]
  billing_account         = "012345-6789AB-CDEF01"
  notification_project_id = "seed-project"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    name                    = ""
    principal_ids           = ["platform@example.com"]
    billing_account         = "main"
    notification_project_id = "$${var.project}"
  }

  expect_failures = [
    var.name,
    var.principal_ids,
    var.billing_account,
    var.notification_project_id,
  ]
}

run "no_principals_get_no_grants" {
  command = plan

  variables {
    principal_ids = []
  }

  assert {
    condition     = length(google_project_iam_member.deployer) + length(google_billing_account_iam_member.deployer) == 0
    error_message = "An empty set should grant nothing."
  }
}

run "principals_may_manage_budgets_and_channels" {
  assert {
    condition     = toset([for api in google_project_service.this : api.service if api.project == "seed-project" && !api.disable_on_destroy]) == toset(["billingbudgets.googleapis.com", "monitoring.googleapis.com"])
    error_message = "The APIs should be enabled in the project, and stay so after a destroy."
  }

  assert {
    condition = toset([for grant in google_project_iam_member.deployer : [grant.role, grant.member]]) == toset([
      for pair in setproduct(["roles/monitoring.notificationChannelEditor", "roles/serviceusage.serviceUsageConsumer"], var.principal_ids) : [pair[0], pair[1]]
    ])
    error_message = "Each principal should get exactly the two project roles."
  }

  assert {
    condition = toset([for grant in google_billing_account_iam_member.deployer : [grant.role, grant.member]]) == toset([
      for pair in setproduct(["roles/billing.costsManager"], var.principal_ids) : [pair[0], pair[1]]
    ])
    error_message = "Each principal should manage the costs of the billing account."
  }

  assert {
    condition = alltrue([
      alltrue([for grant in google_project_iam_member.deployer : grant.project == "seed-project"]),
      alltrue([for grant in google_billing_account_iam_member.deployer : grant.billing_account_id == var.billing_account]),
      output.notification_project_id == "seed-project",
      output.billing_account == var.billing_account,
    ])
    error_message = "The grants and the outputs should name the given project and account."
  }

  assert {
    condition     = can(regex("billing_project += \"seed-project\"\\s+user_project_override += true", output.config_tf))
    error_message = "config_tf should make the notification project the quota project."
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
      [for grant in google_project_iam_member.planner : grant.role] == ["roles/monitoring.notificationChannelViewer", "roles/serviceusage.serviceUsageConsumer"],
      alltrue([for grant in google_project_iam_member.planner : grant.member == one(var.plan_principal_ids) && grant.project == "seed-project"]),
      length(google_project_iam_member.deployer) == 0,
    ])
    error_message = "The planner should get the roles that read, and no other."
  }

  assert {
    condition = alltrue([
      [for grant in google_billing_account_iam_member.planner : grant.role] == ["roles/billing.viewer"],
      alltrue([for grant in google_billing_account_iam_member.planner : grant.member == one(var.plan_principal_ids) && grant.billing_account_id == var.billing_account]),
      length(google_billing_account_iam_member.deployer) == 0,
    ])
    error_message = "The planner should get the roles that read, and no other."
  }
}
