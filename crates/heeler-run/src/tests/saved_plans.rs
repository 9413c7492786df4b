//! A plan waits for what it cannot know, and is applied only while all that it was made from holds.

use insta::assert_snapshot;

use super::Repo;
use crate::{Partition, PlanFolder, PlanRequest, Summary};

fn lines(summary: &Summary) -> String {
    let line = |unit: &crate::UnitSummary| {
        let details = unit.details.as_ref().map(|details| format!(": {details}"));
        format!("{} {:?}{}", unit.path, unit.status, details.unwrap_or_default())
    };
    summary.units.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn plan(repo: &Repo, directory: &str) -> String {
    repo.session(repo.options(directory, "plan"), |session| {
        let (queue, _) = session.queue_below(Vec::new(), &Default::default(), None)?;
        let folder = PlanFolder::create(&repo.path("../plan"), &repo.root)?;
        let summary =
            session.plan(&queue, PlanRequest { folder: Some(&folder), ..Default::default() });
        folder.finish(&session.options, summary.clone()).map(|()| lines(&summary))
    })
}

fn apply(repo: &Repo, canaries: usize) -> String {
    let mut options = repo.options(".", "apply");
    // Another test may have forked while the plan's lock was open, and not have started its child yet.
    let (folder, plan) =
        std::iter::repeat_with(|| PlanFolder::open(&repo.path("../plan"), &mut options))
            .find(|opened| !opened.as_ref().is_err_and(|it| it.headline().contains("is at work")))
            .unwrap()
            .unwrap();
    repo.session(options, |session| {
        let (mut queue, with_work) =
            (session.queue_saved(&folder, &plan)?, folder.units_with_work(&plan));
        queue.put_canaries_first(canaries, &session.options, |unit| with_work.contains(unit))?;
        Ok(lines(&session.apply(&queue, &folder, &plan, Partition::default())))
    })
}

fn state(repo: &Repo, unit: &str) -> String {
    repo.read(&format!(".state/{unit}.tfstate"))
}

#[track_caller]
fn assert_refused(repo: &Repo, unit: &str, reason: &str) {
    let (before, lines) = (state(repo, unit), apply(repo, 0));
    let is_refusal =
        |line: &str| line.starts_with(&format!("{unit} Refused")) && line.contains(reason);
    assert!(lines.lines().any(is_refusal), "no {reason:?} in\n{lines}");
    assert_eq!(state(repo, unit), before);
}

#[test]
fn changed_code_inputs_and_settings_are_refused() {
    let repo = Repo::fleet(&["a"]);
    repo.write("modules/thing/calls.tf", "module \"part\" { source = \"../part\" }\n");
    repo.write(
        "modules/part/main.tf",
        "output \"text\" { value = file(\"${path.module}/../../data/text\") }\n",
    );
    repo.write("data/text", "one");
    plan(&repo, ".");
    let hook = "thing\"\nbefore_hook \"x\" {\ncommands = [\"apply\"]\nexecute = [\"true\"]\n}";
    let config = repo.read("base/terragrunt.hcl");
    for (path, text, reason) in [
        (
            "modules/thing/main.tf",
            repo.read("modules/thing/main.tf") + "# more\n",
            "its code has changed since the plan: `main.tf`",
        ),
        ("modules/part/added.tf", "# new\n".to_owned(), "`../part/added.tf`"),
        ("data/text", "two".to_owned(), "`../../data/text`"),
        ("base/terraform.tfvars", "label = \"other\"\n".to_owned(), "`terraform.tfvars`"),
        (
            "root.hcl",
            repo.read("root.hcl").replace(".tfstate", ".other"),
            "`backend.tf (generated)`",
        ),
        ("base/terragrunt.hcl", config.replace("first", "other"), "its input `label` has changed"),
        ("base/terragrunt.hcl", config.replace("thing\"", hook), "its hooks"),
        (
            "base/terragrunt.hcl",
            config.clone() + "exclude {\nif = true\nactions = [\"all\"]\n}\n",
            "`exclude`",
        ),
    ] {
        let before = std::fs::read_to_string(repo.path(path));
        repo.write(path, &text);
        assert_refused(&repo, "base", reason);
        before.map_or_else(
            |_| std::fs::remove_file(repo.path(path)).unwrap(),
            |text| repo.write(path, &text),
        );
    }
    assert_eq!(state(&repo, "tenants/a"), "");

    // What the plan was not made from may change.
    repo.write("modules/unused/main.tf", "");
    repo.write("base/notes.txt", "");
    repo.write("base/terragrunt.hcl", &format!("# A comment.\n{config}"));
    assert_eq!(apply(&repo, 0), "base Applied\ntenants/a Applied");
    assert!(state(&repo, "tenants/a").contains("first"));
}

#[test]
fn outputs_other_than_those_planned_are_refused() {
    let repo = Repo::fleet(&["a"]);
    repo.succeeds("base", "apply");
    assert_eq!(plan(&repo, "tenants"), "a Changes");
    repo.edit("base/terragrunt.hcl", "first", "second");
    repo.succeeds("base", "apply");
    assert_refused(&repo, "tenants/a", "the output `label` of its dependency `base` differs");
    repo.succeeds("base", "destroy");
    assert_refused(&repo, "tenants/a", "does not have the outputs that were planned");
}

#[test]
fn a_failed_canary_keeps_the_change_from_the_other_tenants() {
    let repo = Repo::fleet(&["a", "b", "c", "d"]);
    repo.succeeds(".", "apply");
    for tenant in ["b", "c", "d"] {
        let inputs = "inputs = { label = \"new\", fragile = \"${get_repo_root()}/broken\" }";
        repo.member(&format!("tenants/{tenant}"), inputs);
    }
    repo.write("broken", "");
    plan(&repo, ".");
    // The first tenant has no change, so it would prove nothing.
    assert_snapshot!(apply(&repo, 1), @r"
    base Unchanged
    tenants/a Skipped: tenants/b did not succeed
    tenants/b Failed: `engine.sh apply` failed with exit status 1: it broke
    tenants/c Skipped: tenants/b did not succeed
    tenants/d Skipped: tenants/b did not succeed
    ");
    assert!(!state(&repo, "tenants/c").contains("new"));
    std::fs::remove_file(repo.path("broken")).unwrap();
    assert!(apply(&repo, 1).ends_with("tenants/b Applied\ntenants/c Applied\ntenants/d Applied"));
}

#[test]
fn only_what_a_new_dependency_may_make_is_waited_for() {
    for (label, verdict) in [
        ("file(\"../note\")", "Waiting: until then, `file`: there is no file"),
        ("templatefile(\"../page\", {})", "Waiting: until then, `templatefile`"),
        ("run_cmd(\"false\")", "Waiting: until then, `run_cmd`"),
        ("run_cmd(\"--terragrunt-quiet\")", "Failed: `run_cmd`: no program"),
        ("tonumber(\"there is no file\")", "Failed: `tonumber`"),
    ] {
        let repo = Repo::fleet(&[]);
        repo.write("page", "${file(\"../note\")}");
        let after_base = "dependencies { paths = [\"../base\"] }";
        repo.member("later", &format!("{after_base}\ninputs = {{ label = {label} }}"));
        let lines = plan(&repo, ".");
        assert!(lines.starts_with(&format!("base Changes\nlater {verdict}")), "{lines}");
    }
}

#[test]
fn a_unit_is_told_that_no_mock_stands_in_for_the_outputs_that_it_skips() {
    let repo = Repo::fleet(&["a"]);
    let skips = "{\nconfig_path = \"../../base\"\nskip_outputs = true\n}";
    repo.edit("tenants/a/terragrunt.hcl", "{ config_path = \"../../base\" }", skips);
    assert!(plan(&repo, ".").ends_with("Failed: this object has no attribute `outputs`"));
    assert!(repo.warnings().contains("no mock stands in"));
}

#[test]
fn a_state_that_the_backend_did_not_take_travels_with_the_plan() {
    let repo = Repo::fleet(&[]);
    let state = r#"{"version":4,"lineage":"a","serial":1,"resources":[{"mode":"managed","type":"a","name":"b","instances":[{}]}]}"#;
    repo.write("base/errored", state);
    let hook = "thing\"\nbefore_hook \"x\" {\ncommands = [\"apply\"]\nexecute = [\"sh\", \"-c\", \"cp errored errored.tfstate; false\"]\n}";
    repo.edit("base/terragrunt.hcl", "thing\"", hook);
    plan(&repo, ".");
    assert!(apply(&repo, 0).starts_with("base Failed"));
    assert!(repo.warnings().contains("a copy is in `../plan/units/"));
    std::fs::remove_dir_all(repo.path("base/.terragrunt-cache")).unwrap();
    assert_refused(&repo, "base", "could not save its state, which is in `../plan/units/");
}
