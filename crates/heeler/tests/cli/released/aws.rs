//! The AWS foundation that the first release scaffolded, on moto.

use std::collections::BTreeSet;

use heeler_repo::{digest, originals_file};
use serde_json::{Map, Value, json};

use super::restore;
use crate::moto::{ORGANIZATION, python, with_moto};
use crate::sandbox::Sandbox;

const PLATFORM: &str = "foundations/dev/platforms/lab";

/// A line for each action that a role is allowed, and for each principal that it trusts.
const GRANTS: &str = "
from boto3 import client as aws
iam = aws('iam')
listed = lambda value: value if isinstance(value, list) else [value]
for role in iam.list_roles()['Roles']:
    name = role['RoleName']
    for statement in role['AssumeRolePolicyDocument']['Statement']:
        for principal in listed(statement['Principal'].get('AWS', [])):
            print(name, 'trusts', principal)
    for policy in iam.list_role_policies(RoleName=name)['PolicyNames']:
        for statement in iam.get_role_policy(RoleName=name, PolicyName=policy)['PolicyDocument']['Statement']:
            for action in listed(statement['Action']):
                print(name, statement['Effect'], action)
";

/// moto cannot read back a permission set, and that release had no input for existing ones.
const NO_PERMISSION_SETS: &str = r#"
resource "aws_ssoadmin_permission_set" "role" { for_each = {} }
resource "aws_ssoadmin_managed_policy_attachment" "role" { for_each = {} }
locals { permission_set_arns = { SETS } }
"#;

fn grants(sandbox: &Sandbox) -> BTreeSet<String> {
    python(sandbox, GRANTS).lines().map(str::to_owned).collect()
}

/// The record leaves them out, as they only repeat its unedited kit.
fn restore_originals(sandbox: &Sandbox) {
    let lock: Value = serde_json::from_str(&sandbox.read("heeler.lock")).unwrap();
    for import in lock["imports"].as_object().unwrap().keys() {
        let listed = sandbox.run("find", ".", &format!("{import} -type f")).succeeds().stdout;
        let original = |file: &str| {
            let text = sandbox.read(file);
            (file.to_owned(), json!({ "sha256": digest(text.as_bytes()), "text": text }))
        };
        let files: Map<String, Value> = listed.lines().map(original).collect();
        sandbox
            .write(&originals_file(import), &json!({ "version": 1, "files": files }).to_string());
    }
}

#[test]
fn its_foundation_takes_the_new_kit_and_the_plan_identity_without_a_loss() {
    let (sandbox, _moto) = with_moto();
    restore(&sandbox, "aws_tenant");
    restore_originals(&sandbox);
    let edit = |file: &str, old: &str, new: &str| {
        sandbox.edit(&format!("{PLATFORM}/{file}"), old, new);
    };
    edit("README.md", "111122223333", "123456789012");
    edit("README.md", "eu-west-1", "us-east-1");
    let organization = python(&sandbox, ORGANIZATION);
    let (sets, root) = organization.split_once("\n--set parent_id=").unwrap();
    let sets = sets.replace("--set existing_permission_sets.", "").replace('=', "=\"");
    sandbox.write(
        &format!("{PLATFORM}/buildingblocks/account/backplane/moto_override.tf"),
        &NO_PERMISSION_SETS.replace("SETS", &sets.replace(' ', "\",")),
    );
    edit("tenants/shop/main.tf", "r-abcd", root);
    // The clusters' network is made up.
    sandbox.heeler(".", "tenant remove shop consul_cluster").succeeds();
    std::fs::remove_dir_all(sandbox.path(&format!("{PLATFORM}/tenants/shop/apart"))).unwrap();
    let deploy =
        ["foundation deploy --bootstrap --auto-approve", "foundation deploy --auto-approve"];
    for command in deploy {
        sandbox.heeler(".", command).succeeds();
    }
    let before = grants(&sandbox);

    sandbox.heeler(".", "kit update").succeeds();
    let line = "plan_principal_ids = try(dependency.bootstrap.outputs.plan_principal_ids, [])";
    let backplane = "buildingblocks/account/backplane/terragrunt.hcl";
    edit(backplane, "inputs = {", &format!("inputs = {{\n{line}"));
    for command in deploy {
        sandbox.heeler(".", command).succeeds().never_says("Destroying...");
    }
    let after = grants(&sandbox);
    assert!(before.len() > 50 && before.is_subset(&after), "{:?}", before.difference(&after));
    assert!(
        after.contains("dev-lab-account-plan trusts arn:aws:iam::123456789012:role/dev-lab-plan")
    );
}
