mock_provider "google" {
  mock_resource "google_service_account" {
    defaults = {
      email  = "ci-pipeline@shop-prod.iam.gserviceaccount.com"
      member = "serviceAccount:ci-pipeline@shop-prod.iam.gserviceaccount.com"
      name   = "projects/shop-prod/serviceAccounts/ci-pipeline@shop-prod.iam.gserviceaccount.com"
    }
  }

  mock_resource "google_iam_workload_identity_pool" {
    defaults = { name = "projects/42/locations/global/workloadIdentityPools/ci-pipeline" }
  }
}

variables {
  project_id = "shop-prod"
  subjects   = ["repo:acme/shop:environment:production"]
  issuer     = "https://issuer.example.com"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    project_id    = "Shop"
    identity_name = "gcp-pipeline"
    issuer        = "http://issuer.example.com"
    subjects      = ["repo:acme/shop:*"]
    audience      = ""
    roles         = { deploy = "run.developer" }
  }

  expect_failures = [var.project_id, var.identity_name, var.issuer, var.subjects, var.audience, var.roles]
}

run "no_subject_is_refused" {
  command = plan

  variables {
    subjects = []
  }

  expect_failures = [var.subjects]
}

run "a_role_that_the_backplane_does_not_allow_is_refused" {
  command = plan

  variables {
    roles         = { admin = "roles/owner" }
    allowed_roles = ["roles/viewer"]
  }

  expect_failures = [var.roles]
}

run "the_identity_trusts_the_subject_and_has_no_role" {
  assert {
    condition = alltrue([
      google_iam_workload_identity_pool_provider.this.oidc[0].issuer_uri == "https://issuer.example.com",
      google_iam_workload_identity_pool_provider.this.attribute_condition == "assertion.sub in [\"repo:acme/shop:environment:production\"]",
      length(google_iam_workload_identity_pool_provider.this.oidc[0].allowed_audiences) == 0,
    ])
    error_message = "The pool should admit only the given subject of the issuer."
  }

  assert {
    condition = [for grant in google_service_account_iam_member.subject : [basename(grant.service_account_id), grant.role, grant.member]] == [[
      output.ci_identity_id,
      "roles/iam.workloadIdentityUser",
      "principal://iam.googleapis.com/projects/42/locations/global/workloadIdentityPools/ci-pipeline/subject/repo:acme/shop:environment:production",
    ]]
    error_message = "The subject should be able to act as the service account."
  }

  assert {
    condition     = length(google_project_iam_member.this) == 0
    error_message = "The identity should have no right by default."
  }
}

run "each_role_is_granted_on_the_tenants_project" {
  variables {
    roles         = { deploy = "roles/run.developer" }
    allowed_roles = ["roles/run.developer"]
    audience      = "shop"
  }

  assert {
    condition = [for grant in google_project_iam_member.this : [grant.project, grant.role, grant.member]] == [
      ["shop-prod", "roles/run.developer", "serviceAccount:${output.ci_identity_id}"],
    ]
    error_message = "The identity should get the role on its own project."
  }

  assert {
    condition     = one(google_iam_workload_identity_pool_provider.this.oidc[0].allowed_audiences) == "shop"
    error_message = "The given audience should be required."
  }
}
