//! Plays the scripts in `scripts/` under Terragrunt and under heeler, each in a repository of its own.
//!
//! A line is `EXIT_CODE HOW FOLDER: SCRIPT`. `HOW` compares standard output as `text`, as sorted
//! `lines`, as `json` values in any order, or not at all (`-`). Every state is compared after each line.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

const MODULE: &str = r#"variable "label" { type = string }
variable "upstream" { default = "none" }
resource "terraform_data" "thing" { input = "${var.label} on ${var.upstream}" }
output "label" { value = var.label }
output "parts" { value = [var.label, var.upstream] }
"#;

const ROOT: &str = r#"remote_state {
  backend  = "local"
  config   = { path = "${get_repo_root()}/states/${path_relative_to_include()}/terraform.tfstate" }
  generate = { path = "backend.tf", if_exists = "overwrite" }
}
"#;

const STACK: &str = r#"unit "front" {
  source = "${get_repo_root()}/catalog/thing"
  path   = "front"
  values = { label = "shop-front" }
}
unit "back" {
  source = "${get_repo_root()}/catalog/thing"
  path   = "services/back"
  values = { label = "shop-back" }
}
"#;

fn unit(label: &str, upstream: Option<&str>) -> String {
    let start = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n\
                 terraform { source = \"${get_repo_root()}/modules//thing\" }\n";
    match upstream {
        None => format!("{start}inputs = {{ label = {label} }}\n"),
        Some(path) => format!(
            "{start}dependency \"up\" {{\n  config_path  = \"{path}\"\n  mock_outputs = {{ label = \"mock\" }}\n}}\n\
             inputs = {{ label = {label}, upstream = dependency.up.outputs.label }}\n"
        ),
    }
}

/// `live/app` depends on `live/db`, that on `live/net`, and the branch changes what `live/app` reads.
fn repository() -> Sandbox {
    let app = "feature \"size\" { default = \"small\" }\nlocals { env = read_terragrunt_config(\"../env.hcl\").locals }\n";
    let mut sandbox = Sandbox::with(&[
        (".gitignore", ".terragrunt-*/\nstates/\n"),
        ("root.hcl", ROOT),
        ("modules/thing/main.tf", MODULE),
        ("fork/thing/main.tf", &MODULE.replace(" on ", " forked from ")),
        ("live/env.hcl", "locals { stage = \"dev\" }\n"),
        ("live/net/terragrunt.hcl", &unit("\"net\"", None)),
        ("live/db/terragrunt.hcl", &unit("\"db\"", Some("../net"))),
        (
            "live/app/terragrunt.hcl",
            &(unit("\"${local.env.stage}-${feature.size.value}\"", Some("../db")) + app),
        ),
        ("live/other.tfvars", "upstream = \"a file\"\n"),
        ("catalog/thing/terragrunt.hcl", &unit("values.label", None)),
        ("shop/terragrunt.stack.hcl", STACK),
        ("lone/main.tf", MODULE),
        ("lone/terragrunt.hcl", "inputs = { label = \"lone\" }\n"),
    ]);
    sandbox.set("TG_NO_COLOR", "true");
    sandbox.run("git", ".", "checkout --quiet -b main").succeeds();
    sandbox.commit();
    sandbox.run("git", ".", "checkout --quiet -b topic").succeeds();
    sandbox.edit("live/env.hcl", "dev", "test");
    sandbox.commit();
    sandbox
}

/// What each state tracks, by its path without the cache's hashes.
fn states(sandbox: &Sandbox) -> BTreeMap<String, Value> {
    let mut states = BTreeMap::new();
    for path in sandbox.find(".", "terraform.tfstate") {
        let parts = path.strip_prefix(&sandbox.root).unwrap().iter().map(|it| it.to_str().unwrap());
        let name = parts.filter(|part| part.len() != 27).collect::<Vec<_>>().join("/");
        let state: Value = serde_json::from_str(&sandbox.read(&path)).unwrap_or_default();
        let resources = state["resources"].as_array().into_iter().flatten().map(|resource| {
            let instance = &resource["instances"][0];
            json!([resource["name"], instance["status"], instance["attributes"]["input"]])
        });
        if !name.contains(".heeler") && !state.is_null() {
            states.insert(name, json!([Value::from_iter(resources), state["outputs"]]));
        }
    }
    states
}

fn parsed(ran: &Ran, how: &str, sandbox: &Sandbox) -> Vec<String> {
    let text = ran.stdout.replace(sandbox.root.to_str().unwrap(), "ROOT");
    let mut parts: Vec<String> = match how {
        "-" => return Vec::new(),
        "text" => vec![text],
        "lines" => text.lines().map(str::to_owned).collect(),
        "json" => {
            let values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
            let canonical = |mut value: Value| {
                value.sort_all_objects();
                value.to_string()
            };
            values
                .map(|value| value.map_or_else(|error| format!("{error}: {text}"), canonical))
                .collect()
        }
        _ => panic!("no way to compare called {how}"),
    };
    parts.retain(|part| !part.is_empty());
    parts.sort();
    parts
}

fn lines(script: &str) -> impl Iterator<Item = &str> {
    script.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn play(script: &str) {
    let (theirs, ours) = (repository(), repository().switched_to_heeler());
    theirs.shell(".", "terragrunt --help").never_says("heeler");
    ours.shell(".", "terragrunt --help").says("heeler");
    let mut faults = Vec::new();
    for line in lines(script) {
        let (head, command) = line.split_once(": ").unwrap();
        let [code, how, folder] = head.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        // Terragrunt no longer takes former spellings, so it gets what they are said to mean.
        let (our_command, their_command) =
            command.split_once(" <=> ").unwrap_or((command, command));
        let [expected, actual] =
            [(&theirs, their_command), (&ours, our_command)].map(|(sandbox, command)| {
                let ran = sandbox.shell(folder, command);
                ((ran.code, parsed(&ran, how, sandbox), states(sandbox)), ran.stderr)
            });
        let is_telling =
            expected.0.0 == code.parse().ok() && (how == "-" || !expected.0.1.is_empty());
        if !is_telling || expected.0 != actual.0 {
            faults.push(format!(
                "{line}\nTerragrunt: {:?}\n{}\nheeler: {:?}\n{}",
                expected.0, expected.1, actual.0, actual.1
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

const SCRIPTS: [&str; 4] = [
    include_str!("scripts/one_unit.txt"),
    include_str!("scripts/many_units.txt"),
    include_str!("scripts/reading.txt"),
    include_str!("scripts/stacks_and_sources.txt"),
];

#[test]
fn one_unit() {
    play(SCRIPTS[0]);
}

#[test]
fn many_units() {
    play(SCRIPTS[1]);
}

#[test]
fn reading() {
    play(SCRIPTS[2]);
}

#[test]
fn stacks_and_sources() {
    play(SCRIPTS[3]);
}
