//! Plans over many units, and the guards around them.

mod changed;
mod copies;
mod faults;
mod guards;
mod moving;
mod pipeline;
mod planning;
mod read_only;
mod rollout;
mod stale;
mod summaries;

use serde_json::Value;

use crate::sandbox::{Dice, Ran, Sandbox};

const PLAN: &str = "plan --out plan --format json";
const APPLY_PLAN: &str = "apply plan --format json";

/// Keeps each unit's state outside its cache, at a path that names the checkout and the unit.
const ROOT: &str = r#"
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config = {
    path          = "${get_repo_root()}/.state/${path_relative_to_include()}.tfstate"
    workspace_dir = "${get_repo_root()}/.state/${path_relative_to_include()}.d"
  }
}
"#;

const INCLUDE: &str = "include { path = find_in_parent_folders(\"root.hcl\") }\n";

/// Its `label` is known during a plan, and its `id` only once it is applied.
const MODULE: &str = r#"
variable "label" { default = "none" }
resource "terraform_data" "thing" { input = var.label }
output "id" { value = terraform_data.thing.id }
output "label" { value = var.label }
"#;

/// `base`, and tenants that each take its `output` for their label.
fn fleet(tenants: &[&str], output: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    add_fleet(&sandbox, tenants, output);
    sandbox
}

fn add_fleet(sandbox: &Sandbox, tenants: &[&str], output: &str) {
    sandbox.write("root.hcl", ROOT);
    sandbox.write(".gitignore", ".state/\n.terragrunt-cache/\n");
    sandbox.write("modules/thing/main.tf", MODULE);
    unit(sandbox, "base", "inputs = { label = \"first\" }");
    for name in tenants {
        let dependency = "dependency \"base\" {\nconfig_path = \"../../base\"\nmock_outputs = { id = \"mock\", label = \"mock\" }\n}";
        unit(
            sandbox,
            &format!("tenants/{name}"),
            &format!("{dependency}\ninputs = {{ label = dependency.base.outputs.{output} }}"),
        );
    }
}

fn unit(sandbox: &Sandbox, path: &str, config: &str) {
    let source = "terraform { source = \"${get_repo_root()}//modules/thing\" }";
    sandbox.write(&format!("{path}/terragrunt.hcl"), &format!("{INCLUDE}{source}\n{config}\n"));
}

fn deploy(sandbox: &Sandbox) {
    sandbox.heeler(".", crate::sandbox::APPLY_ALL).succeeds();
}

/// What a summary says of the unit at `path`.
#[track_caller]
fn entry(ran: &Ran, path: &str) -> Value {
    let summary = ran.json();
    let found = summary["units"].as_array().unwrap().iter().find(|unit| unit["path"] == path);
    found.unwrap_or_else(|| panic!("no {path} in {summary:#}")).clone()
}

/// Null if the unit has none.
fn state(sandbox: &Sandbox, unit: &str) -> Value {
    serde_json::from_str(&sandbox.read(format!(".state/{unit}.tfstate"))).unwrap_or_default()
}

fn stored(sandbox: &Sandbox, unit: &str, output: &str) -> Value {
    state(sandbox, unit)["outputs"][output]["value"].clone()
}
