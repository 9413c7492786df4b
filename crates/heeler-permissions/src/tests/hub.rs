//! The hub's own blocks, and what happens to them without each of their grants.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use heeler_fs::{Disk, Files};
use heeler_repo::Cloud;
use regex::Regex;

use super::with_tree;
use crate::pattern::matches;
use crate::tables::{BuiltIn, TYPES, is_write};
use crate::{Assessment, Doubt, Grants, Identity, Requirement};

type Texts = Vec<(PathBuf, String)>;

/// Grants that sound as if they created or deleted something, but that the rule must not ask for.
const NOT_NEEDED: &[(&str, &str)] = &[
    // Only a change of tags or of a resource that exists needs these.
    ("aws/*", "*:DeleteTags"),
    ("aws/*", "iam:PutRolePermissionsBoundary"),
    ("aws/account", "account:PutAccountName"),
    ("aws/consul-cluster", "autoscaling:CreateOrUpdateTags"),
    ("aws/consul-cluster", "ec2:CreateLaunchTemplateVersion"),
    ("aws/helix-core", "ec2:AssociateIamInstanceProfile"),
    // Only the first such resource in an account does.
    ("aws/*", "iam:CreateServiceLinkedRole"),
    // Only if a refresh has seen the address on the gateway.
    ("aws/vpc", "ec2:DisassociateAddress"),
    // They are for what a tenant attaches to the block's roles, and not for the block.
    ("aws/consul-cluster", "iam:??tachRolePolicy"),
    ("aws/ecs-service", "iam:??tachRolePolicy"),
    ("aws/helix-core", "iam:??tachRolePolicy"),
    // An alias is above the role's scope, and belongs to whoever makes it.
    ("azure/subscription", "Microsoft.Subscription/aliases/*"),
];

fn kit() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../kit")
}

fn texts_below(folder: &Path) -> Texts {
    let read =
        |path: &PathBuf| Some((path.strip_prefix(folder).ok()?.into(), Disk.read_text(path).ok()?));
    Disk.files_below(folder, usize::MAX).unwrap().iter().filter_map(read).collect()
}

/// Each block's id and files.
fn blocks(cloud: Cloud) -> Vec<(String, Texts)> {
    let folders = std::fs::read_dir(kit().join(cloud.name()).join("buildingblocks")).unwrap();
    let block = |folder: std::fs::DirEntry| {
        (format!("{}/{}", cloud.name(), folder.file_name().display()), texts_below(&folder.path()))
    };
    folders.map(Result::unwrap).map(block).collect()
}

/// The permissions that the rule `missing-permission` names.
fn lacking(assessment: &Assessment, identity: Identity) -> Vec<&'static str> {
    let all = assessment.requirements(identity).into_iter();
    all.filter(Requirement::is_lacking).map(|own| own.permission).collect()
}

/// Whether a grant, which is a pattern or a role, has a permission or one that does as well.
fn gives(cloud: Cloud, grant: &str, permission: &str) -> bool {
    let role = BuiltIn::find(cloud, grant);
    let parts = role.iter().flat_map(BuiltIn::statements).flat_map(|(given, _)| given);
    parts.chain([grant.into()]).any(|own| permission.split('|').any(|it| matches(&own, it)))
}

/// Takes each grant that `writing` matches from its backplane, together with any other that has the same
/// permission, as the rule does not tell scopes apart. A harmless action or role stands in their place.
fn remove_each_grant(cloud: Cloud, writing: &str, [action, role]: [&str; 2]) {
    let (writing, mut wrong) = (Regex::new(writing).unwrap(), Vec::new());
    let (mut alone, mut together, mut spared) = (0, 0, 0);
    for (id, files) in blocks(cloud) {
        let mut assessment = with_tree(&files, "buildingblock", Assessment::of);
        assert_eq!(assessment.doubts(), Vec::<&Doubt>::new(), "{id}");
        wrong
            .extend(assessment.needs.unchecked.keys().map(|it| format!("{id}: {it} is unchecked")));
        for identity in [Identity::Plan, Identity::Apply] {
            let all = lacking(&assessment, identity).into_iter();
            wrong.extend(all.map(|own| format!("{id}: {identity:?} lacks {own}")));
        }
        let needed = assessment.requirements(Identity::Apply).into_iter();
        let needed = needed.filter(|own| own.occasion.is_certain() && is_write(own.permission));
        let needed: Vec<&str> = needed.map(|own| own.permission).collect();
        let named = assessment.rights(Identity::Apply).unwrap().named();
        let named: Vec<String> = named.into_iter().map(Into::into).collect();
        assert!(named.iter().any(|own| writing.is_match(own)), "{id}");
        for grant in named.iter().filter(|own| writing.is_match(own)) {
            let own: Vec<_> = needed.iter().filter(|it| gives(cloud, grant, it)).collect();
            if own.is_empty() {
                let is_it = |(block, it): &(&str, &str)| matches(block, &id) && matches(it, grant);
                wrong.extend(
                    (!NOT_NEEDED.iter().any(is_it)).then(|| format!("{id}: {grant} is not needed")),
                );
                spared += 1;
                continue;
            }
            let gone: Vec<_> =
                named.iter().filter(|other| own.iter().any(|it| gives(cloud, other, it))).collect();
            let mut files = files.clone();
            for gone in &gone {
                let harmless = BuiltIn::find(cloud, gone).map_or(action, |_| role);
                for (_, text) in &mut files {
                    *text = text.replace(&format!("\"{gone}\""), &format!("\"{harmless}\""));
                }
            }
            assessment.grants = Some(with_tree(&files, "backplane", Grants::of));
            let lacking = lacking(&assessment, Identity::Apply);
            let unnamed = own.iter().filter(|it| !lacking.contains(it));
            wrong.extend(unnamed.map(|it| format!("{id}: {it} is not missed without {gone:?}")));
            *(if gone.len() == 1 { &mut alone } else { &mut together }) += 1;
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    println!(
        "{cloud:?}: {alone} were missed alone, {together} with another, and {spared} are not needed"
    );
}

#[test]
fn each_aws_action_that_creates_or_deletes_is_missed() {
    let verbs = "AddRole|Allocate|Associate|Attach|Authorize|Close|Create|Delete|Deregister|Detach|Disassociate|ModifyBudget|Put|Register|Release|RemoveAccount|RemoveRole|Revoke|Run|Terminate";
    remove_each_grant(Cloud::Aws, &format!(":({verbs})"), ["sts:TagSession", "ReadOnlyAccess"]);
}

#[test]
fn each_azure_action_that_creates_or_deletes_is_missed() {
    let writing = r"(/\*|/write|/delete|Administrator|Contributor|Owner)$";
    remove_each_grant(Cloud::Azure, writing, ["Microsoft.Support/services/read", "AcrPull"]);
}

#[test]
fn each_google_role_that_creates_or_deletes_is_missed() {
    let writing =
        r"(?i)(admin|creator|editor|manager|billing\.user|\.create|\.delete|\.setIamPolicy)$";
    remove_each_grant(Cloud::Gcp, writing, ["cloudtrace.traces.get", "roles/cloudtrace.user"]);
}

/// tests/hub/test_aws_permissions.py shows that a block called each action whose line gives no reason.
#[test]
fn the_table_has_each_action_that_was_recorded_on_moto() {
    let action = Regex::new(r#""(\w+:[\w*]+)""#).unwrap();
    let (mut wrong, mut recorded) = (Vec::new(), 0);
    for (id, files) in blocks(Cloud::Aws) {
        let (_, code) =
            files.iter().find(|(it, _)| it.ends_with("backplane/permissions.tf")).unwrap();
        let explained = code.lines().filter_map(|line| line.split_once("# ")).map(|(own, _)| own);
        let explained = explained.flat_map(|line| action.captures_iter(line));
        let explained: BTreeSet<_> = explained.map(|own| own[1].to_owned()).collect();
        let assessment = with_tree(&files, "buildingblock", Assessment::of);
        let named = assessment.rights(Identity::Apply).unwrap().named().into_iter();
        for grant in
            named.filter(|it| code.contains(&format!("\"{it}\"")) && !explained.contains(*it))
        {
            let is_known =
                assessment.needs.all.iter().any(|it| gives(Cloud::Aws, grant, it.permission));
            wrong.extend((!is_known).then(|| format!("{id}: {grant}")));
            recorded += 1;
        }
    }
    assert!(wrong.is_empty() && recorded > 0, "the table lacks:\n{}", wrong.join("\n"));
    println!("{recorded} grants were recorded");
}

#[test]
fn the_table_has_each_type_of_the_hub() {
    let header = r#"(?m)^(?:resource|(data)) "((?:aws|azurerm|google)_\w+)""#;
    let (header, texts) = (Regex::new(header).unwrap(), texts_below(&kit()));
    let code = texts.iter().filter(|(path, _)| path.extension().is_some_and(|own| own == "tf"));
    let mut kinds: BTreeSet<String> = (code.flat_map(|(_, text)| header.captures_iter(text)))
        .map(|own| format!("{}{}", own.get(1).map_or("", |_| "data."), &own[2]))
        .collect();
    assert!(kinds.contains("data.aws_region"));
    kinds.retain(|kind| TYPES.get(&**kind).is_none_or(|facts| facts.is_partial));
    assert_eq!(kinds, BTreeSet::new());
}
