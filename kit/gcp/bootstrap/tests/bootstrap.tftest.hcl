mock_provider "google" {
  mock_resource "google_service_account" {
    defaults = {
      email  = "prod-google-deployer@seed-project.iam.gserviceaccount.com"
      member = "serviceAccount:prod-google-deployer@seed-project.iam.gserviceaccount.com"
      name   = "projects/seed-project/serviceAccounts/prod-google-deployer@seed-project.iam.gserviceaccount.com"
    }
  }

  mock_resource "google_iam_workload_identity_pool" {
    defaults = { name = "projects/42/locations/global/workloadIdentityPools/ci-prod-google" }
  }
}

override_resource {
  target = google_service_account.plan
  values = {
    email  = "prod-google-planner@seed-project.iam.gserviceaccount.com"
    member = "serviceAccount:prod-google-planner@seed-project.iam.gserviceaccount.com"
    name   = "projects/seed-project/serviceAccounts/prod-google-planner@seed-project.iam.gserviceaccount.com"
  }
}

mock_provider "local" {}

variables {
  name               = "prod-google"
  project_id         = "seed-project"
  location           = "europe-west1"
  confine_automation = true
}

run "the_store_is_private_and_versioned" {
  assert {
    condition = alltrue([
      google_storage_bucket.state.project == "seed-project",
      google_storage_bucket.state.location == "EUROPE-WEST1",
      google_storage_bucket.state.versioning[0].enabled,
      google_storage_bucket.state.uniform_bucket_level_access,
      google_storage_bucket.state.public_access_prevention == "enforced",
      !google_storage_bucket.state.force_destroy,
    ])
    error_message = "The bucket should be private and versioned, and outlive a destroy while it holds state."
  }

  assert {
    condition     = one(google_storage_bucket.state.lifecycle_rule[0].condition).days_since_noncurrent_time == 90 && one(google_storage_bucket.state.lifecycle_rule[0].condition).num_newer_versions == 20
    error_message = "Only versions that are both old and long superseded should expire."
  }

  assert {
    condition     = can(regex("^seed-project-tfstate-[0-9a-f]{8}$", output.state_bucket))
    error_message = "The bucket's name should be valid even if the platform is called google."
  }

  assert {
    condition = alltrue([
      output.principal_id == "serviceAccount:${output.service_account_email}",
      google_service_account.automation.account_id == "prod-google-deployer",
      output.plan_principal_id == "serviceAccount:${output.plan_service_account_email}",
      google_service_account.plan.account_id == "prod-google-planner",
    ])
    error_message = "There should be one identity to apply and one to plan."
  }

  assert {
    condition = alltrue([
      for key, member in { apply = output.principal_id, plan = output.plan_principal_id } : [
        google_storage_bucket_iam_member.state_lister[key].member,
        google_storage_bucket_iam_member.state_lister[key].role,
        google_storage_bucket_iam_member.state_reader[key].member,
        google_storage_bucket_iam_member.state_reader[key].role,
        replace(google_storage_bucket_iam_member.state_reader[key].condition[0].expression, "projects/_/buckets/${output.state_bucket}/objects", ""),
        ] == [
        member, "roles/storage.legacyBucketReader",
        member, "roles/storage.objectViewer", "resource.name.startsWith(\"/buildingblocks/\") || resource.name.startsWith(\"/tenants/\")",
      ]
    ])
    error_message = "Both should read the state of tenants and backplanes, and not that of the bootstrap."
  }

  assert {
    condition = alltrue([
      length(google_storage_bucket_iam_member.automation) == 0,
      google_storage_bucket_iam_member.state_writer.member == output.principal_id,
      google_storage_bucket_iam_member.state_writer.role == "roles/storage.objectUser",
      google_storage_bucket_iam_member.state_writer.condition[0].expression == "resource.name.startsWith(\"projects/_/buckets/${output.state_bucket}/objects/tenants/\")",
    ])
    error_message = "Only the apply identity should write, and only the state of tenants."
  }

  assert {
    condition = alltrue([
      length(google_storage_bucket_iam_member.team) == 0,
      length(google_service_account_iam_member.team) == 0,
      length(google_service_account_iam_member.ci) == 0,
      length(google_service_account_iam_member.ci_plan) == 0,
      length(google_iam_workload_identity_pool.ci) == 0,
      output.workload_identity_provider == null,
    ])
    error_message = "Nobody else should get access by default."
  }

  assert {
    condition     = length(local_file.config) == 0
    error_message = "No file should be written without a path."
  }
}

run "the_team_and_ci_get_access" {
  variables {
    principal_ids = ["group:platform@example.com"]
    oidc          = { issuer_uri = "https://ci.example.com", subjects = ["repo:acme/foundation:environment:production"], plan_subjects = ["repo:acme/foundation:pull_request"] }
  }

  assert {
    condition = alltrue([
      google_storage_bucket_iam_member.team["group:platform@example.com"].role == "roles/storage.objectAdmin",
      google_service_account_iam_member.team["group:platform@example.com"].role == "roles/iam.serviceAccountTokenCreator",
    ])
    error_message = "The team should be able to use the state and to act as the apply identity."
  }

  assert {
    condition = alltrue([
      google_iam_workload_identity_pool_provider.ci[0].oidc[0].issuer_uri == "https://ci.example.com",
      google_iam_workload_identity_pool_provider.ci[0].attribute_mapping["google.subject"] == "assertion.sub",
      google_iam_workload_identity_pool_provider.ci[0].attribute_condition == "assertion.sub in [\"repo:acme/foundation:environment:production\",\"repo:acme/foundation:pull_request\"]",
      output.workload_identity_provider == google_iam_workload_identity_pool_provider.ci[0].name,
    ])
    error_message = "The pool should admit only the given subjects of the issuer."
  }

  assert {
    condition = [for grant in google_service_account_iam_member.ci : [grant.role, grant.member]] == [[
      "roles/iam.workloadIdentityUser",
      "principal://iam.googleapis.com/projects/42/locations/global/workloadIdentityPools/ci-prod-google/subject/repo:acme/foundation:environment:production",
    ]]
    error_message = "Only the approved job should act as the apply identity."
  }

  assert {
    condition = [for grant in google_service_account_iam_member.ci_plan : [basename(grant.service_account_id), basename(grant.member)]] == [
      [output.plan_service_account_email, "foundation:pull_request"],
    ]
    error_message = "A pull request should act as the plan identity."
  }
}

run "a_unit_of_the_first_release_keeps_its_grant_and_is_warned" {
  command = plan

  variables {
    confine_automation = false
  }

  expect_failures = [check.apply_identity]

  assert {
    condition     = google_storage_bucket_iam_member.automation[0].role == "roles/storage.objectAdmin" && length(google_storage_bucket_iam_member.automation[0].condition) == 0
    error_message = "A condition would replace the grant."
  }
}

run "a_pull_request_that_could_apply_is_warned_of" {
  command = plan

  variables {
    oidc = { issuer_uri = "https://ci.example.com", subjects = ["repo:acme/foundation:pull_request"] }
  }

  expect_failures = [check.apply_identity]
}

run "the_config_names_the_bucket_and_nothing_of_this_checkout" {
  command = plan

  variables {
    config_path       = "template/platform/tfstates-config.yml"
    state_bucket_name = "acme-state"
    kms_key_name      = "projects/keys/locations/europe-west1/keyRings/state/cryptoKeys/state"
  }

  assert {
    condition     = yamldecode(local_file.config[0].content) == { bucket = "acme-state" } && local_file.config[0].filename == var.config_path
    error_message = "The file should hold only the name of the bucket, at the path as it was given."
  }

  assert {
    condition     = google_storage_bucket.state.encryption[0].default_kms_key_name == var.kms_key_name
    error_message = "The given key should encrypt the state."
  }
}

run "a_config_that_no_platform_would_read_is_refused" {
  command = plan

  variables {
    config_path = "tests/tfstates-config.yml"
  }

  expect_failures = [local_file.config]
}

run "no_subject_is_refused" {
  command = plan

  variables {
    oidc = { issuer_uri = "https://ci.example.com", subjects = [] }
  }

  expect_failures = [var.oidc]
}

run "a_wildcard_subject_is_refused" {
  command = plan

  variables {
    oidc = { issuer_uri = "https://ci.example.com", subjects = ["main"], plan_subjects = ["repo:acme/*"] }
  }

  expect_failures = [var.oidc]
}

run "other_bad_input_is_refused" {
  command = plan

  variables {
    name              = "a-name-that-is-too-long"
    project_id        = "Seed"
    location          = "europe-west1-b"
    state_bucket_name = "gs://state"
    kms_key_name      = "state"
    writable_folders  = ["bootstrap"]
    readable_folders  = ["tenants/*"]
    principal_ids     = ["allUsers"]
    oidc              = { issuer_uri = "http://ci.example.com", subjects = ["main"] }
  }

  expect_failures = [
    var.name,
    var.project_id,
    var.location,
    var.state_bucket_name,
    var.kms_key_name,
    var.writable_folders,
    var.readable_folders,
    var.principal_ids,
    var.oidc,
  ]
}
