use heeler_project::Moment;
use heeler_simulate::Inputs;

use super::with_tree;
use crate::open_trusts;

/// What is admitted, and the permission that it gets.
fn found(code: &str) -> Option<(&'static str, &'static str)> {
    with_tree(&[("root/main.tf", code)], "root", |project, tree| {
        let root = project.simulate_tree(tree, Some(&Inputs::default()), Moment::FirstPlan);
        open_trusts(&root.plan.unwrap()).first().map(|own| (own.admitted, own.write.permission))
    })
}

const AWS: &str = r#"variable "repository" { type = string }
data "aws_iam_policy_document" "trust" {
  statement {
    condition {
      test     = "StringEquals"
      variable = "token.actions.githubusercontent.com:aud"
      values   = ["sts.amazonaws.com"]
    }
    condition {
      test     = "StringLike"
      variable = "token.actions.githubusercontent.com:sub"
      values   = ["repo:${var.repository}:*"]
    }
  }
}
resource "aws_iam_role" "ci" {
  name_prefix        = "ci"
  assume_role_policy = data.aws_iam_policy_document.trust.json
}
resource "aws_iam_role_policy" "ci" {
  role   = aws_iam_role.ci.id
  policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "s3:PutObject", Resource = "arn:aws:s3:::state/*" }] })
}"#;

#[test]
fn the_subjects_of_an_aws_role() {
    for (old, new, expected) in [
        ("", "", Some("a pull request")),
        (":*\"]", ":pull_request\"]", Some("a pull request")),
        (":*\"]", ":ref:refs/heads/*\"]", Some("any branch")),
        ("repo:${var.repository}:*", "project_path:a/b:ref_type:branch:ref:*", Some("any branch")),
        (":*\"]", ":ref:refs/heads/main\"]", None),
        (":*\"]", ":environment:production\"]", None),
        (":*\"]", "\"]", None),
        ("StringLike", "StringEquals", None),
        ("StringLike", "StringNotLike", None),
        (".com:aud", ".com:job_workflow_ref", None),
        ("s3:PutObject", "s3:Get*", None),
        ("state/*", "state/*.tflock", None),
        ("aws_iam_role.ci.id", "\"another\"", None),
    ] {
        assert_eq!(found(&AWS.replace(old, new)).map(|(admitted, _)| admitted), expected, "{new}");
    }
}

#[test]
fn the_credentials_of_an_azure_identity() {
    let code = r#"resource "azurerm_user_assigned_identity" "ci" {}
        resource "azurerm_user_assigned_identity" "other" {}
        resource "azurerm_federated_identity_credential" "ci" {
          user_assigned_identity_id = azurerm_user_assigned_identity.ci.id
          subject                   = "repo:acme/cloud:pull_request"
        }
        resource "azurerm_role_assignment" "ci" {
          role_definition_name = "Owner"
          principal_id         = azurerm_user_assigned_identity.ci.principal_id
        }"#;
    assert_eq!(
        found(code),
        Some(("a pull request", "Microsoft.Authorization/roleAssignments/write"))
    );
    assert_eq!(found(&code.replace("Owner", "Reader")), None);
    assert_eq!(found(&code.replace("ci.principal_id", "other.principal_id")), None);
}

#[test]
fn the_members_of_a_google_service_account() {
    let code = r#"resource "google_service_account" "ci" { account_id = "pipeline" }
        resource "google_iam_workload_identity_pool" "ci" {}
        resource "google_service_account_iam_member" "ci" {
          service_account_id = google_service_account.ci.name
          role               = "roles/iam.workloadIdentityUser"
          member             = "principal://iam.googleapis.com/${google_iam_workload_identity_pool.ci.name}/subject/repo:acme/cloud:pull_request"
        }
        resource "google_project_iam_member" "ci" {
          role   = "roles/dns.admin"
          member = "serviceAccount:${google_service_account.ci.email}"
        }"#;
    assert_eq!(found(code), Some(("a pull request", "dns.changes.create")));
    assert_eq!(found(&code.replace("dns.admin", "dns.reader")), None);
    assert_eq!(found(&code.replace("pull_request", "environment:production")), None);
}
