//! `block permissions`, and the rule that rests on it.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn entry<'a>(report: &'a Value, identity: &str, permission: &str) -> &'a Value {
    let mut all = report[identity].as_array().unwrap().iter();
    all.find(|own| own["permission"] == permission).unwrap_or(&Value::Null)
}

#[test]
fn a_block_of_the_hub_is_listed_without_being_imported() {
    let sandbox = Sandbox::new();
    let text = sandbox.heeler(".", "block permissions aws/budget-alert").succeeds().stdout;
    let (plan, apply) = text.split_once("To apply and destroy").unwrap();
    assert!(
        plan.contains("budgets:ViewBudget") && !plan.contains("budgets:ModifyBudget"),
        "{text}"
    );
    let words = apply.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words.contains("budgets:TagResource with `tags` granted aws_budgets_budget.this"),
        "{text}"
    );
    assert!(!sandbox.path("kit").exists());

    sandbox.heeler(".", "block permissions aws/budget-alrt").exits(2).says("aws/budget-alert");
}

#[test]
fn a_grant_that_is_taken_from_a_new_block_is_named_on_each_cloud() {
    for (cloud, file, [old, new], permission) in [
        ("aws", "permissions.tf", ["\"logs:DeleteLogGroup\", ", ""], "logs:DeleteLogGroup"),
        (
            "azure",
            "main.tf",
            ["\"Microsoft.Insights/actionGroups/write\",", ""],
            "Microsoft.Insights/actionGroups/write",
        ),
        ("gcp", "main.tf", ["pubsub.editor", "pubsub.viewer"], "pubsub.topics.create"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.heeler(".", "init").succeeds();
        sandbox.heeler(".", &format!("block new {cloud}/feed")).succeeds();
        let verdict = || {
            let listing = format!("block permissions {cloud}/feed --format json");
            entry(&sandbox.heeler(".", &listing).succeeds().json(), "apply", permission)["backplane"].clone()
        };
        sandbox.heeler(".", "check --fail-on note").succeeds().says("no findings");
        assert_eq!(verdict(), "granted");

        sandbox.edit(&format!("kit/{cloud}/buildingblocks/feed/backplane/{file}"), old, new);
        let checked = sandbox.heeler(".", "check --fail-on warning").exits(1);
        checked.says("warning[missing-permission]").says(&format!("`{permission}`"));
        assert_eq!(verdict(), "missing");
    }
}

#[test]
fn what_heeler_does_not_know_is_listed_and_counted() {
    let block = "resource \"aws_vpc\" \"a\" {}\nresource \"azuread_group\" \"a\" {}\n";
    let backplane = "module \"role\" { source = \"acme/role/aws\" }\n";
    let sandbox = Sandbox::with(&[
        ("kit/aws/buildingblocks/odd/buildingblock/main.tf", block),
        ("kit/aws/buildingblocks/odd/backplane/main.tf", backplane),
    ]);
    let report = sandbox.heeler(".", "block permissions aws/odd --format json").succeeds().json();
    assert_eq!(
        *entry(&report, "apply", "ec2:CreateVpc"),
        json!({
            "permission": "ec2:CreateVpc",
            "alternatives": [],
            "when": "always",
            "backplane": "unknown",
            "neededBy": [{ "resource": "aws_vpc.a", "operation": "create", "condition": null }],
        })
    );
    assert_eq!(report["uncheckedTypes"], json!(["azuread_group"]));
    assert_eq!(
        report["doubts"],
        json!(["kit/aws/buildingblocks/odd/backplane/main.tf:1: the module `role` was not read"])
    );
    let checked = sandbox.heeler(".", "check --select missing-permission --verbose").succeeds();
    checked.says("no findings").says("the permissions that `azuread_group` needs");
}
