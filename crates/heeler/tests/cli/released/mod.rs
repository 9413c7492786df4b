//! What the first release left on disk still works. `scripts/record_release.py` recorded it.

mod aws;
mod tenants;

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use heeler_units::path_hash;
use serde_json::Value;

use crate::moto::with_bucket;
use crate::sandbox::{APPLY, APPLY_ALL, MIGRATE, NO_CHANGES, RECONFIGURE, Sandbox};

/// Writes the files of `scene` as that release would have in this sandbox.
fn restore(sandbox: &Sandbox, scene: &str) {
    let root = sandbox.root.to_str().unwrap();
    let real = |text: &str| {
        text.replace("<root>", root)
            .replace("<source>", &path_hash(&format!("file://{root}/module")))
            .replace("<store-a>", &path_hash(&format!("{root}/tenants/a")))
            .replace("<store-b>", &path_hash(&format!("{root}/tenants/b")))
    };
    let scenes: Value = serde_json::from_str(include_str!("c827965.json")).unwrap();
    for (name, contents) in scenes[scene].as_object().unwrap() {
        let path = sandbox.path(&real(name));
        let bytes = contents.as_str().map_or_else(
            || hex::decode(contents["hex"].as_str().unwrap()).unwrap(),
            |text| real(text).into(),
        );
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        // It gave each copy the time of its origin.
        if name.ends_with("main.tf") {
            File::open(path)
                .unwrap()
                .set_modified(SystemTime::now() - Duration::from_secs(60))
                .unwrap();
        }
    }
}

fn scene(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    restore(&sandbox, name);
    sandbox
}

#[test]
fn a_cache_goes_on_in_its_workspace_wherever_its_unit_has_moved() {
    for change in ["", "repository", "unit"] {
        let mut sandbox = scene("cached_state");
        let unit = if change == "unit" { "tenants/b" } else { "tenants/a" };
        match change {
            "repository" => sandbox.move_repository("moved"),
            "unit" => _ = sandbox.run("mv", "tenants", "a b").succeeds(),
            _ => {}
        }
        sandbox.heeler(unit, "run -- workspace show").succeeds().says("dev");
        for arguments in [NO_CHANGES, "run -- workspace select default", NO_CHANGES] {
            sandbox.heeler(unit, arguments).succeeds();
        }
    }
}

#[test]
fn a_cache_is_never_given_to_a_copy() {
    for flag in ["-R", "-a"] {
        let mut sandbox = scene("cached_state");
        sandbox.move_repository("moved");
        for copy in ["b", "c"] {
            sandbox.run("cp", "tenants", &format!("{flag} a {copy}")).succeeds();
        }
        sandbox.heeler("tenants/b", APPLY).exits(1).says("is the state of `../a`");
        sandbox.heeler("tenants/b", RECONFIGURE).succeeds();
        sandbox.heeler("tenants/b", APPLY).succeeds().says("1 added");
        sandbox.heeler("tenants/a", NO_CHANGES).succeeds();
        fs::remove_dir_all(sandbox.path("tenants/a")).unwrap();
        sandbox.heeler("tenants/c", APPLY).exits(1).says("cannot tell whether");
        sandbox.heeler("tenants/c", MIGRATE).succeeds();
        sandbox.heeler("tenants/c", NO_CHANGES).succeeds();
    }
}

#[test]
fn a_copy_gains_nothing_by_taking_the_name_that_a_cache_was_made_for() {
    for (name, complaint) in
        [("cached_state", "is the state of `../b`"), ("local_backend", "belongs to `../b`")]
    {
        let sandbox = scene(name);
        sandbox.run("mv", "tenants", "a b").succeeds();
        sandbox.run("cp", "tenants", "-a b a").succeeds();
        sandbox.heeler("tenants/a", APPLY).exits(1).says(complaint);
    }
}

#[test]
fn a_backend_that_only_a_cache_knows_of_is_kept_for_its_unit() {
    let sandbox = scene("local_backend");
    sandbox.run("mv", "tenants", "a b").succeeds();
    sandbox.write("tenants/a/terragrunt.hcl", &sandbox.read("tenants/b/terragrunt.hcl"));
    sandbox.heeler("tenants/a", APPLY).exits(1).says("belongs to `../b`");
    sandbox.heeler(".", "clean").succeeds();
    sandbox.heeler(".", APPLY_ALL).exits(1).says("belongs to `tenants/b`").says("has not moved");
    sandbox.heeler("tenants/b", MIGRATE).succeeds();
    sandbox.heeler("tenants/b", NO_CHANGES).succeeds();

    let copied = scene("local_backend");
    copied.run("cp", "tenants", "-R a b").succeeds();
    copied.heeler("tenants/b", APPLY).succeeds().says("1 added");
    copied.heeler("tenants/a", NO_CHANGES).succeeds();
}

#[test]
fn a_killed_migration_is_finished() {
    let sandbox = scene("killed_migration");
    assert!(sandbox.path("tenants/a/.heeler/migration.json").exists());
    sandbox.heeler("tenants/a", APPLY).succeeds().says("0 added");
    assert!(sandbox.read("state/a.tfstate").contains("thing"));
}

#[test]
fn a_killed_move_is_finished_and_empties_the_old_place() {
    let sandbox = scene("killed_move");
    sandbox.heeler("tenants/b", APPLY).exits(1).says("is unfinished");
    sandbox.heeler(".", "tenant move a b").succeeds().says("1 resource");
    sandbox.heeler("tenants/b", NO_CHANGES).succeeds();
    assert!(!sandbox.path("state/a.tfstate").exists());

    for keys in [&["a"][..], &["a", "b"]] {
        let (sandbox, moto) = with_bucket();
        restore(&sandbox, "killed_move_in_s3");
        let state = sandbox.read(&sandbox.find("tenants/b", "default.moved.tfstate")[0]);
        keys.iter().for_each(|key| _ = moto.request(&format!("PUT /state/{key}"), &state));
        sandbox.heeler(".", "tenant move a b").succeeds().says("1 resource");
        sandbox.heeler("tenants/b", NO_CHANGES).succeeds();
        assert!(!moto.request("GET /state/a", "").contains("thing"));
    }
}

#[test]
fn a_saved_plan_is_shown_applied_and_carried_on() {
    for was_started in [false, true] {
        let sandbox = scene("saved_plan");
        sandbox.heeler(".", "report plan --details").succeeds().says("planned");
        if was_started {
            let progress = sandbox.find("plan", "plan.tfplan")[0].with_file_name("progress.json");
            fs::write(progress, r#"{"version":1,"stage":"started"}"#).unwrap();
        }
        let mut statuses = sandbox.heeler(".", "apply plan --format json").succeeds().statuses();
        statuses.sort();
        assert_eq!(statuses, ["tenants/a applied", "tenants/b unchanged"]);
        sandbox.heeler("tenants/a", NO_CHANGES).succeeds();
    }
}

#[test]
fn a_saved_plan_that_destroys_meets_the_guards() {
    scene("saved_destroy").heeler(".", "apply plan").exits(1).says("prevent_destroy");
}
