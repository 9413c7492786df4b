//! No answer shows a secret, and the server runs nothing.

use super::editor::Editor;

/// In the findings, or in a hover at any word of `files`.
fn assert_nothing_shows(editor: &mut Editor, files: &[(&str, &str)], secrets: &[&str]) {
    let mut said = format!("{:?}", editor.findings());
    for (name, text) in files {
        for (offset, _) in text.match_indices([' ', '.', '(', '{']) {
            said += &editor.ask_at_offset("hover", name, offset + 1).to_string();
        }
    }
    for secret in secrets {
        let around = |at: usize| &said[at.saturating_sub(200)..at + secret.len()];
        assert_eq!(said.find(secret).map(around), None);
    }
}

#[test]
fn no_answer_anywhere_shows_a_sensitive_value() {
    const UNIT: &str = r#"locals {
  stored = yamldecode(file("stored.yaml"))
}
inputs = {
  password = local.stored.password
  pin      = local.stored.pin
  keys     = local.stored.keys
  plain    = local.stored.plain
  refused  = local.stored.refused
}
"#;
    const CODE: &str = r#"variable "password" { sensitive = true }
variable "plain" {}
variable "pin" {
  type      = number
  sensitive = true
}
variable "refused" {
  type      = number
  sensitive = true
}
variable "keys" {
  type      = map(string)
  ephemeral = true
}
locals {
  stored  = yamldecode(file("stored.yaml"))
  url     = "https://${var.plain}:${var.password}@db"
  loud    = [for name, key in var.keys : "${upper(key)}-${var.plain}"]
  wrapped = sensitive(local.stored.wrapped)
  mixed   = { open = var.plain, closed = var.pin + 0 }
}
module "inner" {
  source = "./inner"
  token  = local.stored.token
}
resource "aws_db_instance" "main" {
  password = local.stored.database
}
output "exported" {
  value     = local.stored.exported
  sensitive = true
}
"#;
    const INNER: &str = "variable \"token\" { sensitive = true }\nlocals { a = base64decode(base64encode(var.token)) }\n";
    let stored = "password: hunter-a\npin: 90210\nkeys: {a: hunter-b}\nplain: visible\nwrapped: hunter-c\ntoken: hunter-d\ndatabase: hunter-e\nexported: hunter-f\nrefused: hunter-g\n";
    let files = [
        ("terragrunt.hcl", UNIT),
        ("main.tf", CODE),
        ("inner/main.tf", INNER),
        ("stored.yaml", stored),
    ];
    let mut editor = Editor::with(&files);
    assert_nothing_shows(&mut editor, &files[..3], &["hunter", "HUNTER", "90210"]);
    assert_eq!(
        editor.hover("main.tf", "mi|xed"),
        "# .\n{\n  closed = (sensitive value)\n  open = \"visible\"\n}"
    );
}

#[test]
fn a_secret_of_one_unit_is_hidden_in_those_that_share_its_file_or_depend_on_it() {
    const DATABASE: &str = r#"variable "password" { sensitive = true }
variable "key" { sensitive = true }
output "config_tf" {
  sensitive = true
  value     = "locals {\n key = \"${var.key}\"\n host = \"visible\"\n}\n"
}
"#;
    const DATABASE_UNIT: &str = r#"include "root" {
  path   = "../root.hcl"
  expose = true
}
inputs = { password = include.root.locals.password, key = file("key") }
"#;
    const APP_UNIT: &str = r#"include "root" { path = "../root.hcl" }
dependency "db" { config_path = "../db" }
generate "db" {
  path      = "db.tf"
  if_exists = "overwrite"
  contents  = dependency.db.outputs.config_tf
}
"#;
    const APP: &str = r#"locals {
  loud  = lower(base64encode(upper("a${local.key}")))
  parts = split("-", local.key)
  url   = [local.host, local.key]
}
"#;
    let files = [
        ("root.hcl", "locals {\n  password = file(\"${get_repo_root()}/password\")\n}\n"),
        ("app/terragrunt.hcl", APP_UNIT),
        ("app/main.tf", APP),
        ("db/terragrunt.hcl", DATABASE_UNIT),
        ("db/main.tf", DATABASE),
        ("db/key", "hunter-b"),
        ("password", "hunter-a"),
    ];
    let mut editor = Editor::with(&files);
    assert_nothing_shows(&mut editor, &files[..5], &["hunter", "HUNTER"]);
    assert_eq!(editor.hover("root.hcl", "pass|word ="), "# app, db\n(sensitive value)");
    assert_eq!(editor.hover("app/main.tf", "lo|ud"), "# app\n(sensitive value)");
    assert_eq!(
        editor.hover("app/main.tf", "u|rl"),
        "# app\n[\n  \"visible\",\n  (sensitive value),\n]"
    );
}

#[test]
fn credentials_are_hidden_and_nothing_is_decrypted_or_assumed() {
    const UNIT: &str = r#"locals {
  stored  = yamldecode(sops_decrypt_file("sealed.yaml"))
  account = get_aws_account_id()
  keys    = yamldecode(file("keys.yaml"))
}
iam_role               = "arn:aws:iam::123456789012:role/deployer"
iam_web_identity_token = local.keys.role
remote_state {
  backend    = "s3"
  config     = { bucket = local.keys.bucket, key = "a", secret_key = local.keys.backend }
  encryption = { key_provider = "pbkdf2", passphrase = local.keys.state }
}
inputs = { stored = local.stored.value, keys = { provider = local.keys.provider } }
"#;
    const CODE: &str = r#"variable "stored" {}
variable "keys" { type = map(string) }
provider "aws" {
  secret_key = var.keys.provider
}
"#;
    let keys =
        "role: hunter-a\nbackend: hunter-b\nstate: hunter-c\nprovider: hunter-d\nbucket: visible\n";
    // The value stands for the clear text, which only running sops could give.
    let files = [
        ("terragrunt.hcl", UNIT),
        ("main.tf", CODE),
        ("keys.yaml", keys),
        ("sealed.yaml", "value: hunter-e\n"),
    ];
    let mut editor = Editor::with(&files);
    assert_nothing_shows(&mut editor, &files[..2], &["hunter"]);
    for (cursor, shown) in [
        ("sto|red  =", "(sensitive value)"),
        ("acc|ount =", "(not known: it needs AWS credentials)"),
        ("buck|et =", "\"visible\""),
    ] {
        assert_eq!(editor.hover("terragrunt.hcl", cursor), format!("# .\n{shown}"));
    }
}
