//! `sops_decrypt_file`, with the real sops and an age key.

use crate::moto::with_bucket;
use crate::sandbox::{APPLY, NO_CHANGES, Sandbox};

const SECRETS: &str = "database:\n    password: correct-horse\ntoken: battery-staple\n";

const UNIT: &str = r#"
locals { secrets = yamldecode(sops_decrypt_file("../secrets.yaml")) }
inputs = merge(local.secrets, { label = local.secrets.database.password, plain = "in-the-open" })
terraform {
  before_hook "show" {
    commands = ["apply"]
    execute  = ["sh", "-c", "echo ${local.secrets.token} $TF_VAR_plain"]
  }
}
"#;

/// Encrypts each of `files` in place, for a new key.
fn encrypt(sandbox: &mut Sandbox, files: &[(&str, &str)]) {
    let key = sandbox.outside("key.txt").display().to_string();
    sandbox.run("age-keygen", ".", &format!("-o {key}")).succeeds();
    sandbox.set("SOPS_AGE_KEY_FILE", &key);
    let recipient = sandbox.run("age-keygen", ".", &format!("-y {key}")).succeeds().stdout;
    for (name, text) in files {
        sandbox.write(name, text);
        sandbox
            .run("sops", ".", &format!("--encrypt --in-place --age {recipient} {name}"))
            .succeeds();
    }
}

#[test]
fn each_format_decrypts_as_in_terragrunt() {
    let mut sandbox = Sandbox::new();
    let files = [
        ("a.yaml", SECRETS),
        ("a.json", r#"{"list": [1, "two"]}"#),
        ("a.env", "A=b c\n"),
        ("a.ini", "[a]\nb = c\n"),
        ("a.pem", "any text\r\n\n"),
    ];
    encrypt(&mut sandbox, &files);
    sandbox.write(".sops.yaml", "stores:\n  yaml:\n    indent: 2\n");
    let all = "{ for name in fileset(\".\", \"a.*\") : name => sops_decrypt_file(name) }";
    sandbox.write("terragrunt.hcl", &format!("inputs = {all}\n"));
    let theirs = sandbox.terragrunt(".", "render --json").succeeds().json();
    assert_eq!(theirs["inputs"].as_object().unwrap().len(), files.len());
    sandbox.heeler(".", "eval --format json inputs").exits(1).says("sensitive");
    let ours = sandbox.heeler(".", "eval --format json --show-sensitive inputs").succeeds().json();
    assert_eq!(ours, theirs["inputs"]);
    assert_eq!(sandbox.heeler(".", "terragrunt render --json").succeeds().json(), theirs);
    for own in ["render", "render --json"] {
        sandbox.heeler(".", own).succeeds().says("(sensitive value)").never_says("correct-horse");
    }
}

#[test]
fn secrets_reach_the_engine_and_nothing_that_heeler_prints() {
    let mut sandbox = Sandbox::new();
    encrypt(&mut sandbox, &[("secrets.yaml", SECRETS)]);
    ["app", "other"].iter().for_each(|unit| sandbox.unit(unit, UNIT));
    sandbox.commit();
    sandbox.spy_on("sops");
    for looking in [
        "check",
        "graph",
        "graph --changed HEAD",
        "terragrunt hcl validate",
        "terragrunt find --dag",
    ] {
        sandbox.heeler(".", looking).never_says("error").never_says("unsupported");
    }
    assert_eq!(sandbox.calls("sops"), [""; 0]);

    for own in ["render", "render --json"] {
        let ran = sandbox.heeler("app", own).succeeds().says("in-the-open");
        ran.never_says("correct-horse").never_says("battery-staple");
    }
    sandbox.calls("sops");

    let plan = "plan --details --out plan --json-out-dir json --report report.json";
    sandbox.heeler(".", plan).succeeds().says("(sensitive value)").never_says("correct-horse");
    assert_eq!(sandbox.calls("sops").len(), 1);
    let found =
        sandbox.run("grep", ".", "-r -l -e correct-horse -e battery-staple json report.json");
    assert_eq!((found.code, &*found.stdout), (Some(1), ""));
    sandbox.heeler(".", "apply plan").succeeds().never_says("correct-horse");
    sandbox.heeler("app", APPLY).succeeds().says("(sensitive value) in-the-open");
    assert_eq!(sandbox.output("app", "label"), "correct-horse");

    sandbox.commit();
    sandbox.write("secrets.yaml", &(sandbox.read("secrets.yaml") + "\n"));
    sandbox.heeler(".", "graph --changed HEAD").succeeds().says("app");
    sandbox.set("SOPS_AGE_KEY_FILE", "/dev/null");
    sandbox
        .heeler("app", APPLY)
        .exits(1)
        .says("terragrunt.hcl:2")
        .says("decrypting `../secrets.yaml`");
}

#[test]
fn a_backends_secret_is_not_recorded_and_its_state_can_still_be_moved() {
    let (mut sandbox, moto) = with_bucket();
    encrypt(&mut sandbox, &[("app/secrets.yaml", SECRETS)]);
    let backend = r#"remote_state {
      backend  = "s3"
      generate = { path = "backend.tf", if_exists = "overwrite" }
      config = {
        bucket = "state", key = "first", region = "us-east-1", use_path_style = true
        access_key = "test", secret_key = yamldecode(sops_decrypt_file("secrets.yaml")).token
      }
    }"#;
    sandbox.unit("app", backend);
    sandbox.heeler("app", APPLY).succeeds();
    let record = sandbox.read("app/.heeler/state.json");
    assert!(record.contains("first") && !record.contains("battery-staple"), "{record}");

    std::fs::remove_dir_all(sandbox.path("app/.terragrunt-cache")).unwrap();
    sandbox.edit("app/terragrunt.hcl", "first", "second");
    sandbox.heeler("app", NO_CHANGES).exits(1).says("key = first");
    sandbox.heeler("app", "run -- init -migrate-state").succeeds();
    sandbox.heeler("app", NO_CHANGES).succeeds();
    assert_eq!(moto.keys(), "first second");
    sandbox.run("grep", ".", "-r battery-staple app/.heeler").exits(1);
}
