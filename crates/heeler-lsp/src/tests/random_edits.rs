//! After each of many random edits, the server shows just what a fresh check finds.
//!
//! `SEEDS=FIRST..END` plays other histories than the usual ones.

use std::collections::BTreeSet;

use fastrand::Rng;
use heeler_fs::{Disk, Files};

use super::editor::Editor;
use super::*;
use crate::findings::Shown;

const STEPS: usize = 40;

const NETWORK: &str = r#"variable "range" { default = "10.0.0.0/16" }
variable "bucket" { default = "logs" }
variable "spare" { default = 1 }
resource "aws_vpc" "main" { cidr_block = var.range }
resource "aws_subnet" "a" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.1.0.0/24"
}
resource "aws_s3_bucket" "logs" { bucket = var.bucket }
output "id" { value = aws_vpc.main.id }
"#;

const ROOT: &str = r#"terraform {
  backend "s3" {}
}
variable "range" {}
module "net" {
  source = "../../modules/net"
  range  = var.range
}
"#;

const LOGS_BLOCK: &str = r#"variable "name" { type = string }
resource "azurerm_resource_group" "logs" {
  name     = var.name
  location = "westeurope"
}
"#;

const LOGS_BACKPLANE: &str = r#"variable "principal_ids" { type = set(string) }
resource "azurerm_role_assignment" "deployer" {
  for_each             = var.principal_ids
  scope                = "/providers/Microsoft.Management/managementGroups/tenants"
  role_definition_name = "Contributor"
  principal_id         = each.key
}
"#;

/// Its dependency names a file, which makes a unit of that folder.
const APP_UNIT: &str = r#"iam_role = "arn:aws:iam::123456789012:role/app"
dependency "old" {
  config_path = "../old/blue.hcl"
}
inputs = {
  name = dependency.old.outputs.name
  key  = yamldecode(sops_decrypt_file("sealed.yaml")).key
}
"#;

/// Each is the end of a file's name, a text in such files, and what may take its place.
const REWRITES: &[(&str, &str, &str)] = &[
    (".hcl", "${path_relative_to_include()}", "one"),
    (".hcl", "../../backplane", "../shop"),
    (".hcl", "../../backplane", "../../gone"),
    (".hcl", "amount = 100", "amount = \"much\""),
    (".hcl", "amount =", "amonut ="),
    (".hcl", "10.2.0.0", "10.1.0.0"),
    (".hcl", "\"logs-2\"", "\"logs-1\""),
    (".hcl", "inputs = {", "# var.spare\ninputs = {"),
    (".hcl", "inputs = {", "# heeler:ignore unmatched-input old\ninputs = {\n  old = 1"),
    (
        ".hcl",
        "inputs = {",
        "generate \"more\" {\n  path = \"more.tf\"\n  if_exists = \"skip\"\n  contents = \"variable \\\"late\\\" {}\"\n}\ninputs = {",
    ),
    (".hcl", "path   = \"one\"", "path   = \"two\""),
    (".hcl", "old/blue.hcl", "old/green.hcl"),
    (".hcl", "old/blue.hcl", "old"),
    (".hcl", "sealed.yaml", "gone.yaml"),
    (".hcl", "iam_role =", "iam_assume_role_duration = 0.5\niam_role ="),
    (".hcl", "name = \"logs\"", "name = \"Not_A_Bucket\""),
    (".tf", "\"Contributor\"", "\"Reader\""),
    (".tf", "output \"role\"", "output \"rule\""),
    (".tf", "budget_role =", "other_role ="),
    (".tf", "type        = number", "type        = bool"),
    (".tf", "  input =", "  count = length(var.role)\n  input ="),
    (".tf", "local.budget_role", "timestamp()"),
    (".tf", "var.range", "var.late"),
    (".tf", "cidr_block =", "cidr_blocks ="),
    (".tf", "../../modules/net", "../../modules/next"),
    (".tf", "variable ", "provider \"aws\" { region = \"eu-west-1\" }\nvariable "),
    (".tf", "variable ", "# heeler:ignore nothing-known why\nvariable "),
    (".tf", "variable ", "# heeler:ignore design,blocks why\nvariable "),
    (".tf", "variable ", "version https://git-lfs.github.com/spec/v1\n"),
    (".tf", "\n", "\r\n"),
    (".tfvars", "10.", "300."),
    (".txt", "north", "\"${broken"),
];

/// What may appear in any folder.
const NEW_FILES: &[(&str, &str)] = &[
    ("extra.tf", "variable \"amount\" {}\n"),
    ("late.tf", "variable \"late\" {}\noutput \"role\" { value = 1 }\n"),
    ("README.md", "---\nname: a\nsummary: b\n---\n"),
    ("terraform.tfvars", "range = 5\n"),
    ("qa.tfvars", "range = \"10.9.0.0/33\"\n"),
    ("deploy.sh", "export TF_VAR_amount=1\ntofu plan -var a=1\ncp ../x.tf .\n"),
    ("terragrunt.hcl", "inputs = {}\n"),
    ("inner/main.tf", "output \"a\" { value = var.late }\n"),
    ("tests/a.tftest.hcl", "run \"a\" {}\n"),
];

const SETTINGS: [&str; 4] = [
    "[tenants]\nrequired-blocks = [\"local/budget\"]\n",
    "[check.stages.one]\nvars = { bucket = \"A_\" }\n[check.stages.two]\n",
    "[check]\nexclude = [\"live/net-2\"]\n",
    "[check\n",
];

fn mixed_repository(has_stack: bool) -> Vec<(String, String)> {
    let unit = |number| {
        format!(
            "terraform {{\n  source = \"../../modules/net\"\n}}\ninputs = {{\n  range  = \"10.{number}.0.0/16\"\n  bucket = \"logs-{number}\"\n}}\n"
        )
    };
    let mut own = vec![
        ("heeler.toml", "[network.pools]\nall = \"10.0.0.0/8\"\n".to_owned()),
        ("modules/net/main.tf", NETWORK.to_owned()),
        (
            "modules/lone/main.tf",
            "variable \"unused\" {}\noutput \"a\" { value = var.late }\n".to_owned(),
        ),
        ("kit/azure/buildingblocks/logs/buildingblock/main.tf", LOGS_BLOCK.to_owned()),
        ("kit/azure/buildingblocks/logs/backplane/main.tf", LOGS_BACKPLANE.to_owned()),
        ("live/app/terragrunt.hcl", APP_UNIT.to_owned()),
        ("live/app/sealed.yaml", String::new()),
        (
            "live/app/main.tf",
            "variable \"name\" {}\nvariable \"key\" {}\nresource \"aws_s3_bucket\" \"a\" { bucket = var.name }\n".to_owned(),
        ),
        ("live/old/blue.hcl", "inputs = { name = \"logs\" }\n".to_owned()),
        ("live/old/green.hcl", "inputs = { name = \"logs-1\" }\n".to_owned()),
        (
            "live/old/main.tf",
            "variable \"name\" {}\noutput \"name\" { value = var.name }\n".to_owned(),
        ),
        ("live/net-1/terragrunt.hcl", unit(1)),
        ("live/net-2/terragrunt.hcl", unit(2)),
        ("roots/web/main.tf", ROOT.to_owned()),
        ("roots/web/dev.tfvars", "range = \"10.1.0.0/16\"\n".to_owned()),
        ("roots/web/prod.tfvars", "range = \"10.3.0.0/16\"\n".to_owned()),
        (
            "foundations/dev/platforms/local/README.md",
            "---\nname: local\ntype: local\n---\n".to_owned(),
        ),
    ];
    if has_stack {
        let stack = "unit \"a\" {\n  source = \"../template\"\n  path   = \"one\"\n  values = { amount = 100 }\n}\n";
        own.push(("stacks/a/terragrunt.stack.hcl", stack.to_owned()));
        own.push((
            "stacks/template/terragrunt.hcl",
            "inputs = {\n  amount = values.amount\n}\n".to_owned(),
        ));
        own.push((
            "stacks/template/main.tf",
            "variable \"amount\" {\n  type        = number\n}\n".to_owned(),
        ));
    }
    foundation()
        .into_iter()
        .chain(own.into_iter().map(|(name, text)| (name.to_owned(), text)))
        .collect()
}

/// A file's name and its next text. Without a text, it goes.
fn draw(
    rng: &mut Rng,
    editor: &Editor,
    start: &[(String, String)],
    touched: &[String],
) -> (String, Option<String>) {
    let name = start[rng.usize(..start.len())].0.clone();
    let text = editor.text(&name);
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    match rng.usize(..20) {
        0..7 if !touched.is_empty() => {
            let name = touched[rng.usize(..touched.len())].clone();
            let first = start.iter().find(|(own, _)| *own == name).map(|(_, text)| text.clone());
            (name, first)
        }
        7 | 8 if !lines.is_empty() => {
            lines.remove(rng.usize(..lines.len()));
            (name, Some(lines.concat()))
        }
        9 => (name, Some(text[..text.floor_char_boundary(rng.usize(..=text.len()))].to_owned())),
        10 | 11 => {
            let (new, text) = NEW_FILES[rng.usize(..NEW_FILES.len())];
            (format!("{}{new}", name.trim_end_matches(|next| next != '/')), Some(text.to_owned()))
        }
        12 if rng.bool() => (name, None),
        12 => ("heeler.toml".to_owned(), Some(SETTINGS[rng.usize(..SETTINGS.len())].to_owned())),
        _ => {
            let (ending, old, new) = REWRITES[rng.usize(..REWRITES.len())];
            let names = start.iter().map(|(name, _)| name);
            let fitting: Vec<_> = names
                .filter(|name| name.ends_with(ending) && editor.text(name).contains(old))
                .collect();
            let name = rng.choice(fitting).cloned().unwrap_or(name);
            let text = editor.text(&name).replacen(old, new, 1);
            (name, Some(text))
        }
    }
}

fn rules_in(shown: &Shown) -> impl Iterator<Item = String> {
    let code =
        |own: &lsp_types::Diagnostic| serde_json::json!(own.code).as_str().map(str::to_owned);
    shown.values().flatten().filter_map(code)
}

/// Returns the rules that had findings.
fn play(seed: u64, start: &[(String, String)], steps: usize) -> BTreeSet<String> {
    let (mut rng, mut editor) = (Rng::with_seed(seed), Editor::with(start));
    let (mut touched, mut rules) = (Vec::<String>::new(), BTreeSet::new());
    for step in 0..steps {
        let mut is_on_disk = false;
        // An edit may well arrive while the one before is being checked.
        for _ in 0..rng.usize(1..3) {
            let (name, text) = draw(&mut rng, &editor, start, &touched);
            let is_restored =
                start.iter().any(|(own, first)| *own == name && Some(first) == text.as_ref());
            touched.retain(|own| *own != name);
            touched.extend((!is_restored).then(|| name.clone()));
            match text {
                Some(text) if rng.usize(..4) > 0 => editor.type_in(&name, &text),
                text => {
                    is_on_disk = true;
                    match text {
                        Some(text) => editor.save(&name, &text),
                        None => _ = std::fs::remove_file(editor.root.join(&name)),
                    }
                    editor.close(&name);
                }
            }
            if rng.usize(..4) == 0 {
                let method = rng
                    .choice(["hover", "definition", "references", "completion", "codeAction"])
                    .unwrap();
                let offset = rng.usize(..=editor.text(&name).len());
                editor.ask_at_offset(method, &name, offset);
            }
        }
        let fresh = if is_on_disk { editor.catches_up() } else { Ok(editor.fresh_findings()) };
        let fresh = fresh.unwrap_or_else(|differences| {
            panic!("seed {seed}, step {step}, {touched:?}\n{differences}")
        });
        assert!(
            *editor.findings() == fresh,
            "seed {seed}, step {step}, {touched:?}\n{}",
            editor.differences(&fresh)
        );
        rules.extend(rules_in(&fresh));
    }
    rules
}

fn seeds(usual: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(chosen) = std::env::var("SEEDS") else { return usual };
    let (first, end) = chosen.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn in_a_repository_of_every_kind_of_root() {
    for seed in seeds(0..6) {
        assert!(play(seed, &mixed_repository(seed % 3 == 0), STEPS).len() > 3);
    }
}

/// Chance need not come upon the findings that join several roots, so this makes sure of them.
#[test]
fn after_each_rewrite_alone_and_after_taking_it_back() {
    let start = mixed_repository(false);
    let mut editor = Editor::with(&start);
    let (first, mut caused) = (editor.fresh_findings(), BTreeSet::new());
    for (ending, old, new) in REWRITES {
        let fits = |(name, text): &&(String, String)| name.ends_with(ending) && text.contains(old);
        let Some((name, _)) = start.iter().find(fits) else { continue };
        editor.replace(name, old, new);
        let fresh = editor.fresh_findings();
        assert!(*editor.findings() == fresh, "{new}\n{}", editor.differences(&fresh));
        caused.extend(rules_in(&fresh));
        editor.close(name);
        assert!(*editor.findings() == first, "{old}\n{}", editor.differences(&first));
    }
    rules_in(&first).for_each(|rule| _ = caused.remove(&rule));
    for rule in [
        "cidr-overlap",
        "duplicate-object",
        "shared-state-key",
        "missing-dependency-output",
        "missing-permission",
    ] {
        assert!(caused.contains(rule), "no rewrite caused `{rule}`: {caused:?}");
    }
}

#[test]
fn in_the_example_foundation() {
    let example = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../example"));
    let mut paths = Disk.files_below(example, usize::MAX).unwrap();
    paths.sort();
    let read = |path: &std::path::PathBuf| {
        Some((heeler_units::relative(path, example), Disk.read_text(path).ok()?))
    };
    let start: Vec<_> = paths.iter().filter_map(read).collect();
    assert!(seeds(0..1).flat_map(|seed| play(seed, &start, STEPS)).count() > 3);
}
