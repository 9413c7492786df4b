//! A plan tells of the state that a deleted unit has left, and of no other.

use std::fs;

use super::Repo;
use crate::PlanRequest;

const LEFT: &str = "tenants/shop: terraform_data.thing";

/// The state of each unit is named after its path alone, or else after nothing that shows in its path.
fn deployed(is_named_by_path: bool) -> Repo {
    let repo = Repo::fleet(&["blog", "shop"]);
    repo.write(".gitignore", ".state/\n.terragrunt-cache/\n");
    if !is_named_by_path {
        repo.edit("root.hcl", "path_relative_to_include()", "md5(path_relative_to_include())");
    }
    repo.succeeds(".", "apply");
    repo
}

fn unowned(repo: &Repo, directory: &str) -> String {
    repo.session(repo.options(directory, "plan"), |session| {
        let summary = session.plan(
            &session.queue_below(Vec::new(), &Default::default(), None)?.0,
            PlanRequest::default(),
        );
        let line = |unit: &crate::DeletedUnit| {
            let resources = unit.resources.iter().flatten().map(ToString::to_string);
            format!("{}: {}", unit.path, resources.chain(unit.details.clone()).collect::<String>())
        };
        Ok(summary.deleted.iter().map(line).collect::<Vec<_>>().join("\n"))
    })
}

#[test]
fn a_local_state_is_found_beside_those_of_the_other_units() {
    let repo = deployed(true);
    assert_eq!(unowned(&repo, "."), "");
    fs::remove_dir_all(repo.path("tenants/shop")).unwrap();
    assert_eq!(unowned(&repo, "."), LEFT);
    assert_eq!(unowned(&repo, "tenants"), "shop: terraform_data.thing");
    assert_eq!(unowned(&repo, "base"), "");
}

#[test]
fn any_state_is_found_through_git() {
    let repo = deployed(false);
    repo.commit();
    fs::remove_dir_all(repo.path("tenants/shop")).unwrap();
    assert_eq!(unowned(&repo, "."), LEFT);
    repo.commit();
    repo.write("README.md", "A later commit.\n");
    repo.commit();
    assert_eq!(unowned(&repo, "."), LEFT);
    assert_eq!(repo.warnings(), "");
}

#[test]
fn any_state_is_found_through_the_record_that_a_checkout_leaves() {
    let repo = deployed(false);
    fs::remove_file(repo.path("tenants/shop/terragrunt.hcl")).unwrap();
    assert_eq!(unowned(&repo, "."), LEFT);
}

#[test]
fn a_unit_that_was_destroyed_first_leaves_nothing() {
    let repo = deployed(true);
    repo.commit();
    repo.succeeds("tenants/shop", "destroy");
    fs::remove_dir_all(repo.path("tenants/shop")).unwrap();
    assert_eq!((unowned(&repo, "."), repo.warnings()), Default::default());
}

#[test]
fn a_unit_that_keeps_its_state_under_a_new_name_still_owns_it() {
    let repo = deployed(true);
    repo.commit();
    fs::remove_dir_all(repo.path("tenants/shop")).unwrap();
    // It lies outside the plan, and has no record, as in a fresh clone.
    repo.unit("elsewhere", &super::ROOT.replace("${path_relative_to_include()}", "tenants/shop"));
    assert_eq!(unowned(&repo, "tenants"), "");
}

#[test]
fn a_deleted_unit_that_cannot_be_read_is_a_doubt() {
    let repo = deployed(false);
    repo.write("tenants/shop/terragrunt.hcl", "inputs = {");
    repo.commit();
    fs::remove_dir_all(repo.path("tenants/shop")).unwrap();
    assert_eq!(unowned(&repo, "."), "");
    assert!(repo.warnings().contains("has left state behind:\n  tenants/shop: "));
}
