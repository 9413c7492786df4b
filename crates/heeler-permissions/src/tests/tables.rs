use std::collections::BTreeSet;

use heeler_provider::{Member, Schema};
use heeler_repo::Cloud;
use sha2::{Digest, Sha256};

use super::with_tree;
use crate::deployment::plans;
use crate::pattern::matches;
use crate::tables::{
    AWS_POLICIES, AZURE_ROLES, BuiltIn, GENERATED, GOOGLE_ROLES, Row, TYPES, WRITTEN,
};

fn rows(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|line| line.starts_with(' ') && !line.trim_start().starts_with('#'))
}

#[test]
fn every_row_can_be_read() {
    for line in WRITTEN.into_iter().chain([GENERATED]).flat_map(rows) {
        assert!(Row::read(line).is_some(), "{line}");
    }
}

#[test]
fn the_built_in_roles_were_written_for_these_permissions() {
    let lists = WRITTEN.into_iter().flat_map(rows).filter_map(Row::read);
    let names: BTreeSet<&str> = lists.flat_map(|row| row.permissions.split([' ', '|'])).collect();
    let digest = hex::encode(Sha256::digest(Vec::from_iter(names).join(" ")));
    for table in [AWS_POLICIES, AZURE_ROLES, GOOGLE_ROLES] {
        assert!(table.contains(&digest[..16]), "run scripts/permission_tables.py");
    }
}

fn has_path(schema: &Schema, path: &str) -> bool {
    match path.split_once('.') {
        Some((name, rest)) => {
            matches!(schema.get(name), Some(Member::Block(block)) if has_path(&block.schema, rest))
        }
        None => schema.get(path).is_some(),
    }
}

#[test]
fn every_type_and_argument_is_in_its_providers_schema() {
    let is_written = |name: &&&str| {
        !TYPES[**name].is_partial
            && !["provider.", "template."].iter().any(|it| name.starts_with(it))
    };
    let declare = |name: &&str| match name.strip_prefix("data.") {
        Some(kind) => format!("data \"{kind}\" \"a\" {{}}\n"),
        None => format!("resource \"{name}\" \"a\" {{}}\n"),
    };
    let blocks: Vec<String> = TYPES.keys().filter(is_written).map(declare).collect();
    let plan = with_tree(&[("all/main.tf", blocks.concat())], "all", |project, tree| {
        plans(project, tree).next().unwrap()
    });
    assert_eq!(plan.instances.len(), blocks.len());
    for instance in &plan.instances {
        let kind = instance.name().strip_suffix(".a").unwrap();
        let schema = instance.schema().unwrap_or_else(|| panic!("there is no type {kind}"));
        for condition in TYPES[kind].rows.iter().filter_map(|row| row.condition) {
            assert!(has_path(schema, condition.path), "{kind} has no {}", condition.path);
        }
    }
}

#[test]
fn a_built_in_role_is_found_by_its_name_or_its_id() {
    let by_id = BuiltIn::find(Cloud::Azure, "B24988AC-6180-42a0-ab88-20f7382dd24c").unwrap();
    assert_eq!(by_id.name, "Contributor");
    let (given, left_out) = by_id.statements().next().unwrap();
    assert_eq!(given, ["*"]);
    assert!(left_out.contains(&"Microsoft.Authorization/*/Write".to_owned()), "{left_out:?}");
    assert!(BuiltIn::find(Cloud::Gcp, "roles/dns").is_none());
}

#[test]
fn wildcards_match_any_text_in_any_case() {
    for (pattern, is_match) in [
        ("*", true),
        ("EC2:createvpc", true),
        ("ec2:*Vpc", true),
        ("*:C*e*c*", true),
        ("ec2:Create???", true),
        ("ec2:Create??", false),
        ("ec2:Create", false),
        ("ec2:*Vpcs", false),
        ("", false),
    ] {
        assert_eq!(matches(pattern, "ec2:CreateVpc"), is_match, "{pattern}");
    }
}
