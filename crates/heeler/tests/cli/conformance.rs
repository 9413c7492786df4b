//! Answers recorded from OpenTofu and Terragrunt. `conformance/README.md` tells how to add one.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::sandbox::{APPLY_ALL, Ran, Sandbox, project_root};

#[test]
fn eval_prints_json_or_fails() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.eval(".", "{ a = max(1, 2) }").succeeds().stdout, "{\"a\":2}\n");
    for bad in ["max(", "max()", "true ? 1 : var.x", "sensitive(1)", "1 / 0"] {
        assert!(sandbox.eval(".", bad).exits(1).stderr.starts_with("error: "), "{bad}");
    }
}

#[test]
fn every_function_of_the_engine_exists() {
    let listed = Sandbox::new().run("tofu", ".", "metadata functions -json").succeeds().json();
    let mut theirs: Vec<&str> =
        listed["function_signatures"].as_object().unwrap().keys().map(String::as_str).collect();
    assert!(theirs.len() > 100);
    theirs.retain(|name| {
        !heeler_eval::function_names().any(|ours| ours == name.trim_start_matches("core::"))
    });
    assert_eq!(theirs, [""; 0]);
}

/// Each case of a suite, with its recorded answer.
pub(crate) fn cases(suite: &str) -> Vec<(PathBuf, Value)> {
    let folders = project_root().join("conformance").join(suite).join("cases").read_dir().unwrap();
    let case = |folder: PathBuf| {
        (
            folder.clone(),
            serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap(),
        )
    };
    let cases: Vec<_> = folders.map(|entry| case(entry.unwrap().path())).collect();
    assert!(!cases.is_empty());
    cases
}

pub(crate) fn sandbox_for(case: &Path) -> Sandbox {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .command("cp", ".")
            .arg("-R")
            .arg(case.join("."))
            .arg(".")
            .status()
            .unwrap()
            .success()
    );
    std::fs::remove_file(sandbox.path("expected.json")).unwrap();
    sandbox
}

#[test]
fn units() {
    units_run_as_recorded(Sandbox::heeler);
}

#[test]
fn units_under_the_name_terragrunt() {
    units_run_as_recorded(|sandbox, folder, arguments| {
        sandbox.run("terragrunt", folder, arguments)
    });
}

fn units_run_as_recorded(run: impl Fn(&Sandbox, &str, &str) -> Ran) {
    let mut wrong = Vec::new();
    for (case, expected) in cases("units") {
        let mut sandbox = sandbox_for(&case).switched_to_heeler();
        let variables: serde_json::Map<String, Value> =
            serde_json::from_str(&sandbox.read("env.json")).unwrap_or_default();
        variables.iter().for_each(|(name, value)| sandbox.set(name, value.as_str().unwrap()));
        let applied = run(&sandbox, ".", APPLY_ALL);
        let mut outputs = serde_json::Map::new();
        for config in sandbox
            .find(".", "terragrunt.hcl")
            .iter()
            .filter(|path| !path.to_str().unwrap().contains(".terragrunt-cache"))
        {
            let unit =
                config.parent().unwrap().strip_prefix(&sandbox.root).unwrap().to_str().unwrap();
            let read = run(&sandbox, unit, "run --non-interactive -- output -json");
            let listed = if read.code == Some(0) {
                serde_json::from_str(&read.stdout).unwrap_or_default()
            } else {
                serde_json::Map::new()
            };
            let values: serde_json::Map<_, _> =
                listed.into_iter().map(|(name, output)| (name, output["value"].clone())).collect();
            outputs.extend((!values.is_empty()).then(|| (unit.to_owned(), values.into())));
        }
        // A panic exits 101, which is no orderly failure.
        let succeeds = applied.code.filter(|code| *code < 100).map(|code| code == 0);
        let actual = json!([succeeds, outputs]);
        if actual != json!([expected["succeeds"], expected["outputs"]]) {
            wrong.push(format!(
                "{}\n  expected {expected}\n  got {actual}\n{}",
                case.display(),
                applied.stderr
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn random_configurations_plan_as_predicted() {
    let script = project_root().join("conformance/first-plan/differential.py");
    let mut python = Sandbox::new();
    python.set("PYTHONDONTWRITEBYTECODE", "1");
    let ran = python
        .command("python3", ".")
        .arg(script)
        .args([env!("CARGO_BIN_EXE_heeler"), "--count", "100"])
        .output();
    Ran::from(ran.unwrap()).succeeds().says("with 0 false errors");
}
