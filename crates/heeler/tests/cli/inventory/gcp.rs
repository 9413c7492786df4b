//! Google Cloud, with stand-ins for `gcloud` and `bq` whose replies follow their references.

use serde_json::{Value, json};

use super::stand_in::{StandIn, calls_with};
use super::{PLATFORMS, lines, platform};
use crate::sandbox::Sandbox;

const FRONT_MATTER: &str = "gcp:
  organization: 7
  billingExport: { project: billing, dataset: export, view: monthly }
cli:
  gcloud:
    CLOUDSDK_ACTIVE_CONFIG_NAME: prod";

pub(super) const QUERY: &str = "--project_id=billing query --nouse_legacy_sql --max_rows=2147483647 \
    SELECT project_id, invoice_month, cost, currency FROM `billing.export.monthly` WHERE invoice_month BETWEEN";

pub(super) fn project(id: &str, number: &str, parent: (&str, &str)) -> Value {
    json!({
        "projectId": id, "projectNumber": number, "name": id.trim_end_matches("-1"), "lifecycleState": "ACTIVE",
        "parent": { "type": parent.0, "id": parent.1 },
    })
}

/// The shop two folders down, the wiki at the top, and two projects outside the organization.
pub(super) fn gcloud(sandbox: &Sandbox) -> StandIn {
    platform(sandbox, "gcp", FRONT_MATTER);
    let folder = |id: &str, name: &str, parent: &str| json!([{ "name": format!("folders/{id}"), "displayName": name, "parent": parent }]);
    let mut shop = project("shop-1", "41", ("folder", "2"));
    shop["labels"] = json!({ "owner": "shop-team" });
    let projects = json!([
        { "projectId": "personal", "projectNumber": "9", "lifecycleState": "ACTIVE" },
        project("foreign", "8", ("organization", "99")),
        shop,
        project("wiki-1", "42", ("organization", "7")),
    ]);
    StandIn::new("gcloud")
        .replies(
            "resource-manager folders list --organization=7",
            folder("1", "Retail", "organizations/7"),
        )
        .replies("resource-manager folders list --folder=1", folder("2", "Web", "folders/1"))
        .replies("resource-manager folders list --folder=2", json!([]))
        .replies("projects list", projects)
}

#[test]
fn only_the_organizations_projects_are_listed_and_one_without_a_parent_stops_nothing() {
    let mut sandbox = Sandbox::new();
    let throttled = "ERROR: (gcloud.projects.list) RESOURCE_EXHAUSTED: Quota exceeded for quota metric 'Read requests'";
    gcloud(&sandbox).fails_once("projects list", throttled).install(&mut sandbox);
    assert_eq!(
        sandbox.heeler(".", "tenant tree prod -p gcp").succeeds().stdout,
        "gcp
└── organization 7
    ├── Retail folders/1
    │   └── Web folders/2
    │       └── shop shop-1
    └── wiki wiki-1
"
    );
}

#[test]
fn the_program_runs_in_the_platforms_folder_with_its_variables_and_its_error_is_quoted() {
    let mut sandbox = Sandbox::new();
    platform(&sandbox, "gcp", FRONT_MATTER);
    sandbox.set("CLOUDSDK_ACTIVE_CONFIG_NAME", "other");
    sandbox.stand_in(
        "gcloud",
        "echo \"ERROR: API not enabled for $CLOUDSDK_ACTIVE_CONFIG_NAME in $(pwd)\" >&2; exit 1",
    );
    let folder = sandbox.path(&format!("{PLATFORMS}/gcp"));
    let said = format!("ERROR: API not enabled for prod in {}", folder.display());
    sandbox.heeler(".", "tenant list").exits(1).says(&said).never_says("log");
}

#[test]
fn costs_have_more_than_a_hundred_rows_and_part_of_a_month_is_not_passed_off_as_such() {
    let mut sandbox = Sandbox::new();
    gcloud(&sandbox).install(&mut sandbox);
    let row = |id: Value, month: &str, cost: &str| json!({ "project_id": id, "invoice_month": month, "cost": cost, "currency": "EUR" });
    let mut rows: Vec<_> =
        (0..150).map(|number| row(json!(format!("p{number}")), "202401", "1.0")).collect();
    rows.extend([row(Value::Null, "202401", "9.0"), row(json!("shop-1"), "202402", "1.5E2")]);
    StandIn::new("bq")
        .replies(&format!("{QUERY} '202401' AND '202402'"), rows.into())
        .install(&mut sandbox);
    let ran =
        sandbox.heeler(".", "tenant cost --from 2024-01-10 --to 2024-02-10 -o json").succeeds();
    assert_eq!(
        lines(&ran, "totalUsageCost from to")[..2],
        [
            "0|2024-01-01T00:00:00.000Z|2024-01-31T23:59:59.999Z",
            "150|2024-02-01T00:00:00.000Z|2024-02-29T23:59:59.999Z"
        ]
    );
    ran.says("has costs only for whole months");

    platform(&sandbox, "gcp", "gcp:\n  organization: 7");
    sandbox
        .heeler(".", "tenant cost --from 2024-01-01 --to 2024-01-31")
        .exits(1)
        .says("no `gcp.billingExport`");
}

#[test]
fn every_kind_of_member_is_listed_and_a_deleted_one_keeps_its_name() {
    let mut sandbox = Sandbox::new();
    let policy = |members: &[&str]| json!({ "bindings": [{ "role": "roles/viewer", "members": members }], "etag": "BwX=" });
    let own = policy(&[
        "allUsers",
        "deleted:user:old@example.com?uid=1",
        "serviceAccount:ci@example.com",
    ]);
    let chain = json!([
        { "type": "project", "id": "wiki-1", "policy": { "etag": "ACAB" } },
        { "type": "folder", "id": "1", "policy": policy(&["group:web@example.com"]) },
        { "type": "organization", "id": "7", "policy": policy(&["domain:example.com"]) },
    ]);
    gcloud(&sandbox)
        .replies("projects get-iam-policy shop-1", own)
        .replies("projects get-iam-policy wiki-1", json!({ "etag": "ACAB" }))
        .replies("projects get-ancestors-iam-policy wiki-1", chain)
        .fails(
            "projects get-ancestors-iam-policy shop-1",
            "ERROR: User is not permitted to access IAM policy",
        )
        .install(&mut sandbox);
    let places = "principalName principalType assignmentSource assignmentId";
    assert_eq!(
        lines(&sandbox.heeler(".", "tenant iam -o json").succeeds(), places),
        [
            "allUsers|Other|Tenant|shop-1",
            "old@example.com|Orphan|Tenant|shop-1",
            "ci@example.com|TechnicalUser|Tenant|shop-1"
        ]
    );
    let ran = sandbox
        .heeler(".", "tenant iam -o json --include-ancestors")
        .exits(1)
        .says("not permitted");
    assert_eq!(
        lines(&ran, places),
        ["web@example.com|Group|Ancestor|1", "example.com|Domain|Organization|7"]
    );
}

#[test]
fn one_label_is_added_and_a_value_cannot_carry_a_second() {
    let mut sandbox = Sandbox::new();
    let updated = project("wiki-1", "42", ("organization", "7"));
    gcloud(&sandbox)
        .replies("alpha projects update wiki-1 --update-labels=owner=docs", updated)
        .install(&mut sandbox);
    sandbox
        .heeler_typing(".", "tenant set-missing-tag owner", "docs,stage=prod\ndocs\n")
        .succeeds()
        .says("a label has only")
        .says("set `owner` to `docs` on wiki");
    assert_eq!(calls_with(&sandbox, "gcloud", "update").len(), 1);
}
