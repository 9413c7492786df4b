//! Cloud tenants beside the units whose states have them.

use serde_json::{Value, json};

use super::azure::{ENTITIES, SHOP, WIKI, az, cost_call, cost_page, entities};
use super::gcp::{QUERY, gcloud, project};
use super::stand_in::{StandIn, calls_with};
use super::{PLATFORMS, lines, platform};
use crate::sandbox::Sandbox;

const LIST: &str = "tenant list --units -o json";
const STATUS: &str = "platformTenantName status";

/// A unit whose local state has these resources, each as its type and its attributes.
pub(super) fn deployed(sandbox: &Sandbox, unit: &str, resources: &[(&str, Value)]) {
    let path = sandbox.path(&format!("{unit}/own.tfstate"));
    sandbox.unit(unit, "");
    let backend = format!(
        "terraform {{\n  backend \"local\" {{\n    path = \"{}\"\n  }}\n}}\n",
        path.display()
    );
    sandbox.write(&format!("{unit}/backend.tf"), &backend);
    let resource = |(kind, attributes): &(&str, Value)| json!({ "mode": "managed", "type": kind, "name": "this", "instances": [{ "attributes": attributes }] });
    let resources: Value = resources.iter().map(resource).collect();
    // The stand-in for the engine takes a state apart by its lines.
    let state = format!(
        "{{\"version\":4,\"lineage\":\"{unit}\",\"serial\":\n1\n,\"outputs\":\n{{}}\n,\"resources\":{resources}}}\n"
    );
    std::fs::write(path, state).unwrap();
}

fn subscription(id: &str, name: &str) -> (&'static str, Value) {
    (
        "azurerm_subscription",
        json!({ "subscription_id": id.to_uppercase(), "subscription_name": name }),
    )
}

fn with_shop() -> Sandbox {
    let mut sandbox = Sandbox::new().without_engine();
    az(&sandbox).install(&mut sandbox);
    deployed(&sandbox, &format!("{PLATFORMS}/azure/tenants/shop"), &[subscription(SHOP, "shop")]);
    sandbox
}

#[test]
fn a_platform_that_fails_has_no_tenant_that_is_gone_and_doubts_no_other() {
    let mut sandbox = with_shop();
    gcloud(&sandbox).fails("projects list", "ERROR: no account").install(&mut sandbox);
    let shop = ("google_project", json!({ "project_id": "shop-1" }));
    deployed(&sandbox, &format!("{PLATFORMS}/gcp/tenants/shop"), &[shop]);
    sandbox.write(&format!("{PLATFORMS}/gcp/tenants/broken/terragrunt.hcl"), "{");
    let ran = sandbox.heeler(".", LIST).exits(1).never_says("gone");
    assert_eq!(
        lines(&ran, "status units"),
        [format!("managed|[\"{PLATFORMS}/azure/tenants/shop\"]"), "unmanaged|[]".into()]
    );
}

#[test]
fn a_unit_that_cannot_tell_its_tenant_leaves_none_unmanaged_and_none_tagged() {
    let sandbox = with_shop();
    let unit = format!("{PLATFORMS}/azure/tenants/wiki");
    let in_doubt = |code: i32, cause: &str| {
        let ran = sandbox.heeler(".", LIST).exits(code).says(cause);
        assert_eq!(lines(&ran, STATUS), ["shop|managed", "wiki|unknown"]);
        sandbox
            .heeler(".", "tenant set-missing-tag owner --value x")
            .exits(1)
            .says("is left as it is");
    };
    deployed(&sandbox, &unit, &[]);
    in_doubt(0, "cannot tell which cloud tenant");
    sandbox.write(&format!("{unit}/own.tfstate"), "{ cut short");
    in_doubt(1, "cannot read the state of");
    std::fs::remove_dir_all(sandbox.path(&unit)).unwrap();

    // Outside the tenants, it takes code that can make a subscription.
    let other = format!("{PLATFORMS}/azure/logging");
    deployed(&sandbox, &other, &[]);
    assert_eq!(lines(&sandbox.heeler(".", LIST).succeeds(), STATUS)[1], "wiki|unmanaged");
    sandbox.write(&format!("{other}/more.tf"), "resource \"azurerm_subscription\" \"logs\" {}\n");
    in_doubt(0, "its state is empty");
    assert_eq!(calls_with(&sandbox, "az", "patch"), [""; 0]);
    sandbox
        .heeler(".", "tenant set-missing-tag owner --dry-run --skip-state-check")
        .succeeds()
        .says("would set");

    sandbox.write(".gitmodules", &format!("[submodule \"more\"]\n\tpath = {unit}\n"));
    sandbox.heeler(".", LIST).exits(1).says("is not checked out").never_says("\"unmanaged\"");
}

#[test]
fn another_foundation_in_the_same_entra_tenant_counts() {
    let sandbox = with_shop();
    let (readme, unit) = (
        sandbox.read(format!("{PLATFORMS}/azure/README.md")),
        "foundations/dev/platforms/az/tenants/wiki",
    );
    sandbox.write("foundations/dev/platforms/az/README.md", &readme);
    deployed(&sandbox, unit, &[subscription(WIKI, "wiki")]);
    let tree = sandbox.heeler(".", "tenant tree prod --units").succeeds();
    tree.says(&format!("wiki {WIKI} (managed: {unit})"));
    let ran = sandbox.heeler(".", "tenant set-missing-tag owner prod --value x").succeeds();
    ran.says(&format!("Set it in `azurerm_subscription.this` of {unit}"));
    assert_eq!(calls_with(&sandbox, "az", "patch"), [""; 0]);
}

#[test]
fn a_tenant_that_the_sign_in_may_not_see_is_not_gone() {
    let mut sandbox = with_shop();
    deployed(&sandbox, &format!("{PLATFORMS}/azure/tenants/old"), &[subscription("0", "old")]);
    let ran = sandbox
        .heeler(".", LIST)
        .succeeds()
        .says("tenants/old` manages old (0) on azure, which is gone");
    assert_eq!(lines(&ran, STATUS)[2], "old|gone");
    az(&sandbox).replies(ENTITIES, entities("noaccess")).install(&mut sandbox);
    assert_eq!(lines(&sandbox.heeler(".", LIST).succeeds(), STATUS)[2], "old|unknown");

    platform(&sandbox, "azure", "type: none");
    let mut deleted = project("deleted", "1", ("organization", "7"));
    deleted["lifecycleState"] = "DELETE_REQUESTED".into();
    gcloud(&sandbox)
        .replies("projects describe deleted", deleted)
        .replies("projects describe foreign", project("foreign", "8", ("organization", "99")))
        .fails("projects describe hidden", "ERROR: does not have permission to access projects instance [hidden] (or it may not exist)")
        .install(&mut sandbox);
    for id in ["deleted", "foreign", "hidden"] {
        let own = ("google_project", json!({ "project_id": id }));
        deployed(&sandbox, &format!("{PLATFORMS}/gcp/tenants/{id}"), &[own]);
    }
    let ran = sandbox.heeler(".", LIST).succeeds();
    assert_eq!(lines(&ran, STATUS)[2..], ["deleted|gone", "foreign|unknown", "hidden|unknown"]);
}

#[test]
fn cost_stands_beside_the_deployed_budget() {
    let mut sandbox = Sandbox::new().without_engine();
    let page = cost_page(json!([[250, 20240101, "EUR"]]), None);
    az(&sandbox).replies(&cost_call("*", "*"), page).install(&mut sandbox);
    gcloud(&sandbox).install(&mut sandbox);
    let rows = json!([{ "project_id": "wiki-1", "invoice_month": "202401", "cost": "10.0", "currency": "EUR" }]);
    StandIn::new("bq").replies(&format!("{QUERY} *"), rows).install(&mut sandbox);
    let id = format!("/subscriptions/{SHOP}/providers/Microsoft.Consumption/budgets/monthly");
    let budget = json!({ "id": id, "amount": 200, "time_grain": "Monthly" });
    let resources =
        [subscription(SHOP, "shop"), ("azurerm_consumption_budget_subscription", budget)];
    deployed(&sandbox, &format!("{PLATFORMS}/azure/tenants/shop"), &resources);
    let budget = json!({
        "amount": [{ "specified_amount": [{ "units": "40", "currency_code": "EUR" }] }],
        "budget_filter": [{ "projects": ["projects/42"], "calendar_period": "MONTH" }],
    });
    deployed(
        &sandbox,
        &format!("{PLATFORMS}/gcp/tenants/wiki"),
        &[("google_billing_budget", budget)],
    );

    let cost = |flags: &str| {
        sandbox
            .heeler(".", &format!("tenant cost --units --from 2024-01-01 --to 2024-01-31 {flags}"))
            .succeeds()
    };
    assert_eq!(
        lines(
            &cost("-o json"),
            "relatedTenant/status totalUsageCost budget budgetCurrency budgetUsedPercent"
        ),
        ["managed|250|200|EUR|125.0", "unmanaged|250|||", "unmanaged|0|||", "used|10|40|EUR|25.0"]
    );
    cost("").says("125.0% (over)");
    cost("-o csv")
        .says("currency,budget,budgetCurrency,budgetUsedPercent,status,units,blocks,Owner,owner\n");
}

const ENCRYPTED: &str = r#"terraform {
  encryption {
    key_provider "pbkdf2" "own" {
      passphrase = "long enough for a test"
      iterations = 200000
    }
    method "aes_gcm" "own" { keys = key_provider.pbkdf2.own }
    state { method = method.aes_gcm.own }
  }
}
resource "terraform_data" "group" {}
"#;

#[test]
fn an_encrypted_state_and_a_unit_that_still_waits_are_read_too() {
    let mut sandbox = Sandbox::new();
    az(&sandbox).install(&mut sandbox);
    let unit = format!("{PLATFORMS}/azure/logging");
    sandbox.write(&format!("{unit}/main.tf"), ENCRYPTED);
    sandbox.write(&format!("{unit}/terragrunt.hcl"), "");
    let import =
        format!("run -- import terraform_data.group /subscriptions/{WIKI}/resourceGroups/logs");
    sandbox.heeler(&unit, &import).succeeds();
    sandbox.unit(&format!("{PLATFORMS}/azure/first"), "");
    let waits = "dependency \"first\" { config_path = \"../first\" }\n\
        generate \"a\" {\npath = \"a.txt\"\nif_exists = \"overwrite\"\ncontents = dependency.first.outputs.id\n}\n";
    sandbox.unit(&format!("{PLATFORMS}/azure/second"), waits);
    let ran = sandbox.heeler(".", LIST).succeeds();
    assert_eq!(lines(&ran, STATUS), ["shop|unmanaged", "wiki|used"]);
}
