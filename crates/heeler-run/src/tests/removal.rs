//! A folder goes only once every state in it is known to be empty, and nothing goes while one is in doubt.

use std::fs;
use std::os::unix::fs::symlink;

use super::Repo;
use crate::{Outcome, Removal, Session};

const SHOP: &str = "tenants/shop";
const PART: &str = "tenants/shop/part";
const ON_SHOP: &str = "dependency \"shop\" { config_path = \"..\" }\n\
    inputs = { label = dependency.shop.outputs.label }";

/// The deployed tenants `blog` and `shop`, which has a second unit.
fn deployed() -> Repo {
    let repo = Repo::fleet(&["blog", "shop"]);
    repo.member(PART, ON_SHOP);
    repo.write(".gitignore", ".state/\n.terragrunt-cache/\n");
    repo.commit();
    repo.succeeds(".", "apply");
    repo
}

fn finish(repo: &Repo, session: &Session<'_>, removal: &Removal) -> Outcome<String> {
    let reports = session.destroy_for_removal(removal);
    let lines: Vec<String> = reports.iter().map(|report| repo.line(report)).collect();
    let verdict = session.finish_removal(removal, &reports).err().map(|own| own.headline());
    Ok(lines.into_iter().chain(verdict).collect::<Vec<_>>().join("\n"))
}

fn delete_with(repo: &Repo, is_only_stage: bool) -> String {
    repo.session(repo.options(".", "destroy -auto-approve"), |session| {
        finish(repo, session, &session.prepare_removal(&repo.path(SHOP), is_only_stage)?)
    })
}

fn delete(repo: &Repo) -> String {
    delete_with(repo, false)
}

#[track_caller]
fn assert_refused(repo: &Repo, complaint: &str) {
    let states = || [SHOP, PART].map(|unit| repo.read(&format!(".state/{unit}.tfstate")));
    let (before, refusal) = (states(), delete(repo));
    assert!(refusal.starts_with("error:") && refusal.contains(complaint), "{refusal}");
    assert!(repo.path(SHOP).exists() && states() == before);
}

fn backups(repo: &Repo) -> Vec<String> {
    let walk = walkdir::WalkDir::new(repo.path(".heeler/backups")).sort_by_file_name();
    let files = walk.into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

#[test]
fn the_units_are_destroyed_in_order_and_nothing_of_them_is_left() {
    let repo = deployed();
    repo.write("tenants/shop/extra.tf", "# Not committed.\n");
    repo.write("tenants/shop/.heeler/backups/1/default.tfstate", "an earlier backup");
    assert_eq!(delete(&repo), "tenants/shop/part Succeeded\ntenants/shop Succeeded");
    assert!(!repo.path(SHOP).exists());
    assert_eq!(
        repo.names(&crate::files::list(&repo.path(".state/tenants"))),
        ".state/tenants/blog.tfstate"
    );
    assert!(repo.is_deployed("base") && repo.is_deployed("tenants/blog"));
    assert_eq!(backups(&repo), ["default.tfstate.deleted", "extra.tf.deleted"]);
}

#[test]
fn a_tenant_that_was_never_deployed_goes_without_a_destroy() {
    let repo = Repo::fleet(&["shop"]);
    repo.member(PART, ON_SHOP);
    assert_eq!(delete(&repo), "tenants/shop/part NotDeployed\ntenants/shop NotDeployed");
    assert_eq!(backups(&repo), ["terragrunt.hcl.deleted"; 2]);
}

#[test]
fn state_in_a_cache_or_beside_the_unit_is_destroyed_like_any_other() {
    let repo = Repo::of_units(&[(SHOP, ""), (PART, "download_dir = \".downloads\"")]);
    repo.succeeds(".", "apply");
    assert!(delete(&repo).lines().all(|line| line.ends_with(" Succeeded")));
    assert!(!repo.path(SHOP).exists());
}

#[test]
fn what_protects_one_unit_stops_them_all() {
    let targeted = "terraform {\nextra_arguments \"x\" {\ncommands = [\"destroy\"]\narguments = [\"-target=a.b\"]\n}\n";
    for (old, new, complaint) in [
        ("inputs", "prevent_destroy = true\ninputs", "`prevent_destroy = true`"),
        (
            "inputs",
            "exclude {\nif = true\nactions = [\"destroy\"]\n}\ninputs",
            "an `exclude` block",
        ),
        ("terraform {\n", targeted, "limited to some of its resources"),
    ] {
        let repo = deployed();
        repo.edit("tenants/shop/terragrunt.hcl", old, new);
        assert_refused(&repo, complaint);
    }
    let repo = deployed();
    repo.edit(
        ".state/tenants/shop.tfstate",
        "[{}]",
        r#"[{"attributes":{"deletion_protection":true}}]"#,
    );
    assert_refused(&repo, "has `deletion_protection = true`");
}

#[test]
fn a_unit_outside_stops_it_by_depending_on_it_or_sharing_its_state() {
    let repo = deployed();
    repo.member("report", "dependencies { paths = [\"../tenants/shop/part\"] }");
    assert_refused(&repo, "report depends on tenants/shop/part");
    let same_state = super::ROOT.replace("${path_relative_to_include()}", SHOP);
    repo.unit("report", &same_state);
    assert_refused(&repo, "keeps its state in the same place as `report`");
    repo.unit("report", "");
    repo.succeeds("report", "apply");
    repo.unit("report", "inputs = {");
    assert_refused(&repo, "report may, as its dependencies cannot be read");
}

#[test]
fn a_submodule_that_is_not_checked_out_stops_it() {
    for folder in ["tenants/shop/more", "teams"] {
        let repo = deployed();
        fs::create_dir(repo.path(folder)).unwrap();
        repo.write(".gitmodules", &format!("[submodule \"more\"]\n\tpath = {folder}\n"));
        assert_refused(&repo, &format!("the submodule `{folder}` is not checked out"));
    }
}

#[test]
fn a_unit_that_has_its_state_in_some_stage_stops_it() {
    let repo = deployed();
    let key = "${get_env(\"HEELER_TEST_STAGE\", \"other\")}/shop";
    repo.unit("report", &super::ROOT.replace("${path_relative_to_include()}", key));
    let stage = "[check.stages.prod]\nenv = { HEELER_TEST_STAGE = \"tenants\" }\n";
    repo.write("heeler.toml", &format!("[check]\nexclude = [\"report\"]\n{stage}"));
    assert_refused(&repo, "keeps its state in the same place as `report`");
}

#[test]
fn another_workspace_stops_it() {
    let repo = deployed();
    for command in ["workspace new trial", "apply", "workspace select default"] {
        repo.succeeds(PART, command);
    }
    assert_refused(&repo, "also deployed in the workspace `trial`");
}

#[test]
fn another_stage_stops_it_whether_it_is_known_or_only_possible() {
    let repo = Repo::fleet(&[]);
    repo.member(SHOP, "");
    repo.succeeds(".", "apply");
    repo.edit("root.hcl", "/.state/", "/.state/${get_env(\"HEELER_TEST_STAGE\", \"\")}");
    assert_refused(&repo, "cannot tell whether another stage is deployed");
    let stage = |from: &str, to: &str| {
        repo.edit("root.hcl", &format!("\"{from}\")"), &format!("\"{to}\")"));
        repo.succeeds(".", "init -reconfigure");
    };
    stage("", "prod/");
    repo.succeeds(".", "apply");
    stage("prod/", "");
    let refusal = delete_with(&repo, true);
    assert!(
        refusal.contains("has also been deployed with its state in `.state/prod/"),
        "{refusal}"
    );
    stage("", "prod/");
    repo.succeeds(".", "destroy");
    stage("prod/", "");
    assert!(delete_with(&repo, true).ends_with("tenants/shop Succeeded"));
}

#[test]
fn a_state_that_is_gone_or_damaged_stops_it() {
    let repo = deployed();
    repo.write(".state/tenants/shop/part.tfstate", "{ damaged");
    assert_refused(&repo, "cannot be read");
    fs::remove_file(repo.path(".state/tenants/shop/part.tfstate")).unwrap();
    assert_refused(&repo, "its state is no longer in");
}

#[test]
fn a_unit_that_was_deleted_from_it_by_hand_stops_it() {
    let repo = deployed();
    fs::remove_dir_all(repo.path(PART)).unwrap();
    assert_refused(&repo, "tenants/shop/part: its state still tracks something");
}

#[test]
fn a_link_to_it_or_from_it_stops_it() {
    for (target, link, complaint) in [
        ("shop", "tenants/alias", "`tenants/alias` is a symbolic link into"),
        ("../blog", "tenants/shop/linked", "is a unit behind a symbolic link"),
    ] {
        let repo = deployed();
        symlink(target, repo.path(link)).unwrap();
        assert_refused(&repo, complaint);
    }
}

#[test]
fn a_file_that_cannot_be_made_again_stops_it() {
    let repo = deployed();
    for (name, text, complaint) in [
        ("key.pem", "x".to_owned(), "cannot be made again:\n  tenants/shop/key.pem"),
        ("old.tfstate", repo.read(".state/base.tfstate"), "none of its units uses"),
        ("vendored/.git/HEAD", "x".to_owned(), "tenants/shop/vendored/.git"),
    ] {
        repo.write(&format!("{SHOP}/{name}"), &text);
        assert_refused(&repo, complaint);
        repo.git(".", "clean --force --force -d --quiet tenants/shop");
    }
    repo.write("tenants/shop/notes.md", "Committed.\n");
    repo.commit();
    repo.write("tenants/shop/notes.md", "Edited.\n");
    assert_refused(&repo, "tenants/shop/notes.md");
    repo.commit();
    assert!(delete(&repo).ends_with("tenants/shop Succeeded"));
}

#[test]
fn a_failed_destroy_keeps_the_folder_and_can_be_run_again() {
    let repo = deployed();
    let hook =
        "terraform {\nbefore_hook \"x\" {\ncommands = [\"destroy\"]\nexecute = [\"false\"]\n}\n";
    repo.edit("tenants/shop/terragrunt.hcl", "terraform {\n", hook);
    let lines = delete(&repo);
    assert!(lines.starts_with("tenants/shop/part Succeeded\ntenants/shop Failed"), "{lines}");
    assert!(lines.ends_with("`tenants/shop` stays, as `tenants/shop` may still be deployed"));
    repo.edit("tenants/shop/terragrunt.hcl", hook, "terraform {\n");
    assert_eq!(delete(&repo), "tenants/shop/part NotDeployed\ntenants/shop Succeeded");
}

#[test]
fn a_destroy_that_only_seems_to_succeed_keeps_the_folder() {
    let repo = deployed();
    let hook =
        "terraform {\nbefore_hook \"x\" {\ncommands = [\"destroy\"]\nexecute = [\"false\"]\n}\n";
    repo.edit("tenants/shop/part/terragrunt.hcl", "terraform {\n", hook);
    let ignore = "errors {\nignore \"all\" {\nignorable_errors = [\".*\"]\n}\n}\ninputs";
    repo.edit("tenants/shop/part/terragrunt.hcl", "inputs", ignore);
    assert!(delete(&repo).contains("the state of `tenants/shop/part` is not empty"));
    assert!(repo.is_deployed(SHOP));
}

#[test]
fn only_what_was_shown_is_destroyed() {
    let repo = deployed();
    let lines = repo.session(repo.options(".", "destroy -auto-approve"), |session| {
        let removal = session.prepare_removal(&repo.path(SHOP), false)?;
        repo.succeeds(PART, "apply");
        finish(&repo, session, &removal)
    });
    assert!(lines.contains("has changed since it was listed"), "{lines}");
    assert!(repo.is_deployed(PART) && repo.is_deployed(SHOP));
}
