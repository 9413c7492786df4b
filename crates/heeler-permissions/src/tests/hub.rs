//! The hub's own blocks, and what happens to them without each of their grants.

use std::path::{Path, PathBuf};

use heeler_fs::{Disk, Files};
use heeler_repo::Cloud;
use regex::Regex;

use super::with_tree;
use crate::pattern::matches;
use crate::tables::BuiltIn;
use crate::{Assessment, Grants, Identity, Verdict};

/// Grants that sound as if they created or deleted something, but that the rule must not ask for.
const NOT_NEEDED: &[&str] = &[
    // Only a change of tags or of a resource that exists needs these.
    "*:DeleteTags",
    "autoscaling:CreateOrUpdateTags",
    "ec2:AssociateIamInstanceProfile",
    "ec2:CreateLaunchTemplateVersion",
    "iam:PutRolePermissionsBoundary",
    // Only the first such resource in an account does.
    "iam:CreateServiceLinkedRole",
];

fn kit() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../kit")
}

/// Each block's name and files.
fn blocks(cloud: Cloud) -> Vec<(String, Vec<(PathBuf, String)>)> {
    let folders = std::fs::read_dir(kit().join(cloud.name()).join("buildingblocks")).unwrap();
    let block = |folder: PathBuf| {
        let read = |path: &PathBuf| {
            Some((path.strip_prefix(&folder).ok()?.into(), Disk.read_text(path).ok()?))
        };
        let files =
            Disk.files_below(&folder, usize::MAX).unwrap().iter().filter_map(read).collect();
        (folder.file_name().unwrap().to_string_lossy().into_owned(), files)
    };
    folders.map(|entry| block(entry.unwrap().path())).collect()
}

/// The permissions that the rule `missing-permission` names.
fn lacking(assessment: &Assessment, identity: Identity) -> Vec<&'static str> {
    let all = assessment.requirements(identity);
    let lacking = all.iter().filter(|own| own.is_lacking());
    lacking.flat_map(|own| own.permission.split('|')).collect()
}

/// `writing` tells the grants that create or delete by their names. Each is replaced by `harmless` in turn.
fn remove_each_grant(cloud: Cloud, writing: &str, harmless: &str) {
    let (writing, mut wrong, mut removed) = (Regex::new(writing).unwrap(), Vec::new(), 0);
    for (name, files) in blocks(cloud) {
        let mut assessment = with_tree(&files, "buildingblock", Assessment::of);
        assert_eq!(assessment.doubts(), Vec::<&crate::Doubt>::new(), "{name}");
        wrong.extend(
            assessment.needs.unchecked.keys().map(|kind| format!("{name}: {kind} is unchecked")),
        );
        for identity in [Identity::Plan, Identity::Apply] {
            let all = lacking(&assessment, identity).into_iter();
            wrong.extend(all.map(|own| format!("{name}: {identity:?} lacks {own}")));
        }
        let named = assessment.rights(Identity::Apply).unwrap().named();
        let grants: Vec<String> =
            named.into_iter().filter(|it| writing.is_match(it)).map(Into::into).collect();
        assert!(!grants.is_empty(), "{name}");
        for grant in grants.iter().filter(|own| !NOT_NEEDED.iter().any(|it| matches(it, own))) {
            let without = |(path, text): &(PathBuf, String)| {
                (path.clone(), text.replace(&format!("\"{grant}\""), &format!("\"{harmless}\"")))
            };
            let files: Vec<_> = files.iter().map(without).collect();
            assessment.grants = Some(with_tree(&files, "backplane", Grants::of));
            let role = BuiltIn::find(cloud, grant);
            let parts = role.iter().flat_map(BuiltIn::statements).flat_map(|(given, _)| given);
            let parts: Vec<String> = parts.chain([grant.clone()]).collect();
            let is_part = |permission: &&str| parts.iter().any(|own| matches(own, permission));
            let is_named = lacking(&assessment, Identity::Apply).iter().any(is_part);
            // Another grant may have it too, and the rule does not tell scopes apart.
            let all = assessment.requirements(Identity::Apply);
            let mut own = all
                .iter()
                .filter(|it| {
                    it.occasion.is_certain() && it.permission.split('|').any(|it| is_part(&it))
                })
                .peekable();
            let is_still_granted =
                own.peek().is_some() && own.all(|it| it.verdict == Some(Verdict::Granted));
            wrong.extend(
                (!is_named && !is_still_granted).then(|| format!("{name}: {grant} is not missed")),
            );
            if is_still_granted {
                println!("{name}: {grant} is granted twice");
            }
            removed += usize::from(is_named);
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(removed >= 10, "only {removed} grants were missed");
    println!("{removed} grants were missed");
}

#[test]
fn each_aws_action_that_creates_or_deletes_is_missed() {
    let verbs = "Allocate|Associate|Attach|Authorize|Close|Create|Delete|Deregister|Detach|Disassociate|ModifyBudget|Put|Register|Release|Revoke|Run|Terminate";
    remove_each_grant(
        Cloud::Aws,
        &format!(":({verbs}|AddRole|RemoveRole|RemoveAccount)"),
        "sts:TagSession",
    );
}

#[test]
fn each_azure_action_that_creates_or_deletes_is_missed() {
    remove_each_grant(Cloud::Azure, r"/(\*|write|delete)$", "Microsoft.Support/services/read");
}

#[test]
fn each_google_role_that_creates_or_deletes_is_missed() {
    let writing =
        r"(?i)(admin|creator|editor|manager|billing\.user|\.create|\.delete|\.setIamPolicy)$";
    remove_each_grant(Cloud::Gcp, writing, "roles/cloudtrace.user");
}
