use super::with_tree;
use crate::{Assessment, Identity, Occasion, Verdict};

fn assess(block: &str, backplane: &str) -> Assessment {
    let files = [("a/buildingblock/main.tf", block), ("a/backplane/main.tf", backplane)];
    with_tree(&files, "a/buildingblock", Assessment::of)
}

fn occasion(block: &str, identity: Identity, permission: &str) -> Option<Occasion> {
    let assessment = assess(block, "");
    let all = assessment.requirements(identity);
    all.iter().find(|own| own.permission == permission).map(|own| own.occasion)
}

#[test]
fn a_permission_for_an_argument_is_needed_only_where_that_is_set() {
    let tagged = |rest: &str, tags: &str| {
        let block = format!("{rest}\nresource \"aws_vpc\" \"a\" {{ tags = {tags} }}");
        occasion(&block, Identity::Apply, "ec2:CreateTags")
    };
    let optional = "variable \"tags\" {\n type = map(string)\n default = {}\n}";
    assert_eq!(tagged("", "null"), None);
    assert_eq!(tagged("", "{}"), None);
    assert_eq!(tagged("", "{ a = \"b\" }"), Some(Occasion::Argument));
    assert_eq!(tagged(optional, "var.tags"), Some(Occasion::OptionalInput));
    assert_eq!(
        tagged("data \"aws_vpc\" \"b\" {}", "data.aws_vpc.b.tags"),
        Some(Occasion::Sometimes)
    );
}

#[test]
fn a_resource_counts_if_any_input_gives_it_an_instance() {
    let counted = |count: &str| {
        let block = format!(
            "variable \"on\" {{\n type = bool\n default = false\n}}\nresource \"aws_vpc\" \"a\" {{ count = {count} }}"
        );
        occasion(&block, Identity::Apply, "ec2:CreateVpc")
    };
    assert_eq!(counted("var.on ? 1 : 0"), Some(Occasion::Always));
    assert_eq!(counted("0"), None);
}

#[test]
fn a_plan_only_reads_and_what_is_kept_need_not_be_deleted() {
    let block = "resource \"aws_vpc\" \"a\" {\n lifecycle { prevent_destroy = true }\n}";
    assert_eq!(occasion(block, Identity::Plan, "ec2:DescribeVpcs"), Some(Occasion::Always));
    assert_eq!(occasion(block, Identity::Plan, "ec2:CreateVpc"), None);
    assert_eq!(occasion(block, Identity::Apply, "ec2:DeleteVpc"), Some(Occasion::Sometimes));
    assert_eq!(occasion(block, Identity::Apply, "ec2:DeleteTags"), Some(Occasion::Change));
}

#[test]
fn listing_the_resource_providers_counts_for_azurerm_4_where_the_backplane_sets_it_up() {
    let listing = |version: &str, backplane| {
        let block = format!(
            "terraform {{\n required_providers {{\n azurerm = {{ source = \"hashicorp/azurerm\", version = \"{version}\" }}\n }}\n}}
            resource \"azurerm_resource_group\" \"a\" {{}}"
        );
        let assessment = assess(&block, backplane);
        let all = assessment.requirements(Identity::Plan);
        all.iter().find(|own| own.permission.ends_with("providers/read")).unwrap().occasion
    };
    let config = "output \"config_tf\" { value = \"\" }";
    assert_eq!(listing("~> 4.0", config), Occasion::WithoutAnyRole);
    assert_eq!(listing("~> 5.0", config), Occasion::Sometimes);
    assert_eq!(listing("~> 4.0", ""), Occasion::Sometimes);
}

#[test]
fn a_deployment_needs_what_its_template_makes() {
    let block = |template: &str| {
        format!(
            "variable \"a\" {{ type = string }}
            resource \"azurerm_resource_group_template_deployment\" \"a\" {{ template_content = {template} }}"
        )
    };
    let with = |rest: &str| {
        block(&format!(
            "jsonencode({{ resources = [{{ type = \"microsoft.keyvault/vaults\", name = var.a, {rest} }}] }})"
        ))
    };
    let vaults = |rest| occasion(&with(rest), Identity::Apply, "Microsoft.KeyVault/vaults/write");
    assert_eq!(vaults(""), Some(Occasion::Always));
    assert_eq!(vaults("condition = \"[parameters('on')]\""), Some(Occasion::Sometimes));
    assert_eq!(vaults("existing = true"), None);

    let doubts = |block: String| assess(&block, "").needs.doubts.len();
    assert_eq!([with(""), with("resources = []"), block("var.a")].map(doubts), [0, 1, 1]);
    let strange = assess(&with("").replace("microsoft.keyvault", "Acme"), "").needs;
    assert_eq!(Vec::from_iter(strange.unchecked.keys()), ["Acme/vaults"]);
}

#[test]
fn the_maker_of_a_project_owns_it_but_a_planner_does_not() {
    let block = r#"variable "id" { type = string }
        resource "google_project" "a" { project_id = var.id }
        resource "google_compute_network" "a" { project = google_project.a.project_id }"#;
    let reading = |identity| occasion(block, identity, "compute.networks.get");
    assert_eq!(reading(Identity::Apply), Some(Occasion::WithoutOwnership));
    assert_eq!(reading(Identity::Plan), Some(Occasion::Always));
}

#[test]
fn a_role_that_the_block_gives_its_own_deployer_counts() {
    let block = r#"data "azurerm_client_config" "a" {}
        resource "azurerm_role_assignment" "a" {
          role_definition_name = "Network Contributor"
          principal_id         = data.azurerm_client_config.a.object_id
        }
        resource "azurerm_virtual_network" "a" {}
        resource "azurerm_managed_disk" "a" {}"#;
    let backplane = r#"resource "azurerm_role_assignment" "a" { role_definition_name = "User Access Administrator" }"#;
    let assessment = assess(block, backplane);
    let all = assessment.requirements(Identity::Apply);
    let missing = all.iter().filter(|own| own.verdict == Some(Verdict::Missing));
    assert_eq!(
        missing.map(|own| own.permission).collect::<Vec<_>>(),
        ["Microsoft.Compute/disks/delete", "Microsoft.Compute/disks/write"]
    );
}

#[test]
fn what_is_not_known_is_listed() {
    let block = r#"resource "aws_sqs_queue" "a" {}
        resource "azuread_group" "a" {}
        resource "random_id" "a" {}
        data "aws_caller_identity" "a" {}
        resource "aws_vpc" "a" { count = 0 }
        module "b" { source = "acme/b/aws" }"#;
    let needs = assess(block, "").needs;
    assert_eq!(Vec::from_iter(needs.unchecked.keys()), ["azuread_group"]);
    assert_eq!(Vec::from_iter(needs.partly_checked.keys()), ["aws_sqs_queue"]);
    assert_eq!(
        Vec::from_iter(needs.doubts.iter().map(|own| &*own.reason)),
        [
            "the module `b` was not read",
            "`aws_vpc.a` has no instance with the inputs that heeler tried"
        ]
    );
}
