//! `fmt`, `render`, the engine's verbs, and the arguments that Terragrunt dropped.

use crate::sandbox::{APPLY, APPLY_ALL, Sandbox};

#[test]
fn the_engines_verbs_need_no_run() {
    let sandbox = Sandbox::new();
    sandbox.unit("a", "inputs = { label = \"shop\" }");
    sandbox.heeler(".", "validate --all").succeeds();
    sandbox.heeler("a", "import terraform_data.thing old").succeeds();
    sandbox.heeler(".", "import --all terraform_data.thing old").exits(1).says("in one unit");
    assert_eq!(sandbox.heeler("a", "state list").succeeds().stdout, "terraform_data.thing\n");
    assert_eq!(sandbox.heeler(".", "output --working-dir a -raw id").succeeds().stdout, "old");
    assert_eq!(sandbox.heeler("a", "terragrunt output id --raw").succeeds().stdout, "old");
    assert_eq!(
        sandbox.heeler(".", "--working-dir a terragrunt run -- output -raw id").succeeds().stdout,
        "old"
    );
    sandbox.heeler("a", "destroy").exits(1).says("nobody to ask");
    sandbox.heeler("a", "destroy --auto-approve").succeeds().says("1 destroyed");
}

#[test]
fn fmt_keeps_line_endings_and_leaves_broken_and_generated_files() {
    let sandbox = Sandbox::with(&[
        ("a/terragrunt.hcl", "\u{feff}a=1\r\nlong =  2\r\n"),
        ("b/root.hcl", "a = {"),
        ("a/.terragrunt-cache/copy.hcl", "a=1"),
    ]);
    sandbox.heeler(".", "fmt --check --diff a").exits(1).says("+long = 2");
    sandbox.heeler(".", "fmt").exits(1).says("b/root.hcl:1");
    assert_eq!(sandbox.read("a/terragrunt.hcl"), "\u{feff}a    = 1\r\nlong = 2\r\n");
    assert_eq!(
        sandbox.read("b/root.hcl") + &sandbox.read("a/.terragrunt-cache/copy.hcl"),
        "a = {a=1"
    );
    sandbox.heeler(".", "fmt --check a").succeeds();
    sandbox.heeler(".", "fmt absent.hcl").exits(2).says("cannot read `absent.hcl`");
}

#[test]
fn render_hides_secrets_and_gives_hcl_that_renders_alike() {
    let sandbox = Sandbox::new();
    let config = "locals { text = \"$${a} \\\"b\\\"\" }\nfeature \"on\" { default = true }\n\
                  inputs = { key = sensitive(\"hunter2\"), label = local.text }\n";
    sandbox.unit("a", config);
    sandbox.heeler("a", "render").succeeds().never_says("hunter2");
    let shown = sandbox.heeler("a", "render --json --show-sensitive").succeeds().json();
    assert_eq!(shown["inputs"]["key"], "hunter2");
    sandbox.unit("b", &sandbox.heeler("a", "render --show-sensitive").succeeds().stdout);
    assert_eq!(sandbox.heeler("b", "render --format json").succeeds().json(), shown);
    sandbox.heeler(".", "render").exits(2).says("has no terragrunt.hcl");
}

#[test]
fn inputs_that_wholly_wait_for_a_dependency_still_render_as_an_object() {
    let sandbox = Sandbox::new();
    sandbox.unit("a", "");
    sandbox.unit("b", "dependency \"a\" { config_path = \"../a\" }\ninputs = dependency.a.outputs");
    let rendered = sandbox.heeler("b", "render --json").succeeds().says("has no outputs").json();
    assert_eq!(rendered["inputs"], serde_json::json!({}));
}

#[test]
fn skip_and_retryable_errors_work_with_one_warning() {
    let sandbox = Sandbox::with(&[("all.hcl", "skip = true"), ("terragrunt.hcl", "skip = true")]);
    sandbox.unit("skipped", "skip = true");
    sandbox.unit(
        "flaky",
        r#"include { path = "../terragrunt.hcl" }
           retryable_errors         = [".*is busy.*"]
           retry_sleep_interval_sec = 0
           terraform {
             before_hook "once" {
               commands = ["apply"]
               execute  = ["sh", "-c", "! rm tried 2>&- || exit 0; touch tried; echo is busy >&2; exit 1"]
             }
           }"#,
    );
    let ran = sandbox.heeler(
        ".",
        &format!("{} --format json -- apply", APPLY_ALL.trim_end_matches(" -- apply")),
    );
    let mut statuses = ran.statuses();
    statuses.sort();
    assert_eq!(statuses, [". excluded", "flaky succeeded", "skipped excluded"]);
    assert_eq!(ran.says("attempt 1 of 3").stderr.matches("Terragrunt 1.0 dropped").count(), 1);
    sandbox.heeler("flaky", "terragrunt apply -auto-approve --no-auto-retry").exits(1);
    sandbox.unit("heir", "include { path = \"../all.hcl\" }");
    sandbox.heeler("heir", APPLY).exits(1).says("whether a unit inherits `skip`");
}
