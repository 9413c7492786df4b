mock_provider "google" {
  mock_resource "google_logging_project_bucket_config" {
    defaults = { id = "projects/seed-project/locations/europe-west1/buckets/prod-audit" }
  }

  mock_resource "google_logging_folder_sink" {
    defaults = { writer_identity = "serviceAccount:service-folder-123@gcp-sa-logging.iam.gserviceaccount.com" }
  }
}

variables {
  name       = "prod"
  folder_id  = "123"
  project_id = "seed-project"
  location   = "europe-west1"
}

run "bad_input_is_refused" {
  command = plan

  variables {
    folder_id            = "tenants"
    location             = "europe-west1-b"
    folders              = ["a/b"]
    constraints          = ["constraints/sql.restrictPublicIp"]
    allowed_locations    = ["in:eu-locations"]
    audit_retention_days = 1
  }

  expect_failures = [var.folder_id, var.location, var.folders, var.constraints, var.allowed_locations, var.audit_retention_days]
}

run "folders_guardrails_and_a_log_for_every_project" {
  assert {
    condition     = [for folder in google_folder.this : "${folder.parent}/${folder.display_name}"] == ["folders/123/non-production", "folders/123/production"]
    error_message = "The folders should be where the backplanes' roles reach."
  }

  assert {
    condition = length(google_org_policy_policy.locations) == 0 && alltrue([
      for name in ["iam.disableServiceAccountKeyCreation", "storage.publicAccessPrevention", "compute.skipDefaultNetworkCreation"] :
      google_org_policy_policy.guardrail[name].name == "folders/123/policies/${name}" && google_org_policy_policy.guardrail[name].spec[0].rules[0].enforce == "TRUE"
    ])
    error_message = "The guardrails should hold in the tenants' folder, and no location should be barred."
  }

  assert {
    condition = alltrue([
      google_logging_folder_sink.audit.include_children,
      google_logging_folder_sink.audit.destination == "logging.googleapis.com/${output.audit_bucket_id}",
      google_logging_project_bucket_config.audit.retention_days == 365,
    ])
    error_message = "Every project's audit log should be kept for a year in one bucket."
  }

  assert {
    condition = alltrue([
      google_project_iam_member.sink.member == google_logging_folder_sink.audit.writer_identity,
      google_project_iam_member.sink.condition[0].expression == "resource.name.endsWith(\"locations/europe-west1/buckets/prod-audit\")",
    ])
    error_message = "The sink should write to that bucket alone."
  }
}

run "locations_can_be_limited" {
  command = plan

  variables {
    allowed_locations = ["eu", "us-east1"]
  }

  assert {
    condition     = join(" ", google_org_policy_policy.locations[0].spec[0].rules[0].values[0].allowed_values) == "in:eu-locations in:us-east1-locations"
    error_message = "Each place should become one of Google's value groups."
  }
}
