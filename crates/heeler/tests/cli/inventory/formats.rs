//! Several platforms at once, and collie's formats.

use serde_json::json;

use super::aws::aws;
use super::azure::{ENTITIES, SHOP, az, az_with, cost_call, cost_page};
use super::gcp::gcloud;
use super::{lines, platform};
use crate::sandbox::Sandbox;

#[test]
fn a_platform_that_fails_or_is_custom_leaves_the_others() {
    let mut sandbox = Sandbox::new();
    aws(&sandbox).install(&mut sandbox);
    az(&sandbox)
        .fails(ENTITIES, "ERROR: Please run 'az login' to setup account.")
        .install(&mut sandbox);
    gcloud(&sandbox).install(&mut sandbox);
    platform(&sandbox, "metal", "type: metal");
    platform(&sandbox, "dummy", "aws:\n  accountId: xxx");
    platform(&sandbox, "broken", "aws: [");
    let ran = sandbox.heeler(".", "tenant list -o json").exits(1);
    assert_eq!(
        lines(&ran, "platformType platformTenantName"),
        ["AWS|management", "AWS|shop", "GCP|shop", "GCP|wiki"]
    );
    ran.says("the platform `azure`: `az account management-group entities list` failed: ERROR: Please run 'az login'")
        .says("skipping `metal`")
        .says("has no id in `aws.accountId`")
        .says("broken/README.md");
    sandbox.heeler(".", "tenant list -p gcp").succeeds();
    assert_eq!(sandbox.heeler(".", "tenant list -p azure -o json").exits(1).stdout, "");
    sandbox.heeler(".", "tenant list -p metal").exits(2).says("no platform to ask");
    sandbox.heeler(".", "tenant list -p gpc").exits(2).says("did you mean `gcp`");
}

#[test]
fn a_tag_stays_text_in_every_format() {
    let mut sandbox = Sandbox::new();
    let tags = json!({ "=key": "=HYPERLINK(\"x\",\"y\")", "code": "0012", "on": "no", "z": "a\nb\u{1b}[2J" });
    az_with(&sandbox, tags).install(&mut sandbox);
    let list = |format: &str| sandbox.heeler(".", &format!("tenant list {format}")).succeeds();
    list("-o csv")
        .says(",'=key,code,on,z\n")
        .says(",\"'=HYPERLINK(\"\"x\"\",\"\"y\"\")\",0012,no,\"a\nb");
    list("").says("z: a b [2J").never_says("\u{1b}");
    let document = list("--format json").json();
    let shop = json!({ "platformTenantId": SHOP, "platformTenantName": "shop", "platformId": "azure", "platformType": "Azure", "tags": document[0]["tags"] });
    assert_eq!(document[0], shop);
    assert_eq!(document[0]["tags"][1], json!({ "tagName": "code", "tagValues": ["0012"] }));
    sandbox.write("list.yaml", &list("-o yaml").stdout);
    assert_eq!(sandbox.eval(".", "yamldecode(file(\"list.yaml\"))").succeeds().json(), document);
}

#[test]
fn tags_are_ranked_by_the_share_of_tenants_that_have_them() {
    let mut sandbox = Sandbox::new();
    aws(&sandbox).install(&mut sandbox);
    az_with(&sandbox, json!({ "Stage": "prod", "owner": "shop" })).install(&mut sandbox);
    gcloud(&sandbox).install(&mut sandbox);
    let analyze =
        |flags: &str| sandbox.heeler(".", &format!("tenant analyze-tags {flags}")).succeeds();
    assert_eq!(analyze("").stdout, "Read the tags of 6 tenants.\nowner: 33.3%\nStage: 16.7%\n");
    assert_eq!(
        analyze("-p gcp --tags Owner,owner --details").stdout,
        "Read the tags of 2 tenants.
owner: 50.0%
  missing from wiki (wiki-1) on gcp
Owner: 0.0%
  missing from shop (shop-1) on gcp
  missing from wiki (wiki-1) on gcp
"
    );
    assert_eq!(
        analyze("-p gcp --format json").json()["tags"][0]["missingTenants"][0]["platformTenantId"],
        "wiki-1"
    );
}

#[test]
fn nothing_of_an_earlier_run_comes_back() {
    let mut sandbox = Sandbox::new();
    for amount in [1, 2] {
        let page = cost_page(json!([[amount, 20240101, "EUR"]]), None);
        az(&sandbox).replies(&cost_call("*", "*"), page).install(&mut sandbox);
        let ran =
            sandbox.heeler(".", "tenant cost --from 2024-01-01 --to 2024-01-31 -o json").succeeds();
        assert_eq!(lines(&ran, "totalUsageCost"), [amount.to_string(), amount.to_string()]);
    }
    gcloud(&sandbox).install(&mut sandbox);
    assert_eq!(
        lines(&sandbox.heeler(".", "tenant list -p gcp --refresh -o json"), "platformId").len(),
        2
    );
    gcloud(&sandbox).replies("projects list", json!([])).install(&mut sandbox);
    assert_eq!(sandbox.heeler(".", "tenant list -p gcp -o json").succeeds().json(), json!([]));
}

#[test]
fn a_period_that_makes_no_sense_is_refused_before_any_call() {
    let sandbox = Sandbox::new();
    sandbox.heeler(".", "tenant cost --from 2024-01-01 --to 2024-02-30").exits(2).says("--to");
    sandbox.heeler(".", "tenant cost --from 2024-02-01 --to 2024-01-01").exits(2).says("is after");
}
