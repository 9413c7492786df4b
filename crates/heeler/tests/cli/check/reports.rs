//! The formats, and the last line.

use serde_json::json;

use super::UNKNOWN_COUNT;
use crate::sandbox::Sandbox;

#[test]
fn sarif_names_the_rule_and_the_place() {
    let sandbox = Sandbox::with(&[("my roots/main.tf", UNKNOWN_COUNT)]);
    let run = &sandbox.heeler(".", "check --format sarif").exits(1).json()["runs"][0];
    let result = &run["results"][0];
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("unknown-count"), &json!("error")));
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "my%20roots/main.tf");
    assert_eq!(
        place["region"],
        json!({"startLine": 4, "startColumn": 11, "endLine": 4, "endColumn": 53})
    );
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 1);
    assert!(
        run["tool"]["driver"]["rules"]
            .as_array()
            .unwrap()
            .iter()
            .any(|rule| rule["id"] == "unknown-count")
    );
}

#[test]
fn ci_systems_get_paths_from_the_root_and_fingerprints_that_outlive_an_edit() {
    let sandbox = Sandbox::with(&[("roots/a/main.tf", UNKNOWN_COUNT)]);
    sandbox.heeler("roots", "check --format github").exits(1).says("file=roots/a/main.tf,");
    let result = |folder| {
        let run = &sandbox.heeler(folder, "check --format sarif").exits(1).json()["runs"][0];
        let mut rules = run["tool"]["driver"]["rules"].as_array().unwrap().iter();
        assert!(rules.all(|rule| rule["fullDescription"]["text"].as_str().unwrap().len() > 10));
        run["results"][0].clone()
    };
    let first = result("roots/a");
    assert_eq!(
        first["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "roots/a/main.tf"
    );
    sandbox.write("roots/a/main.tf", &format!("\n\n{UNKNOWN_COUNT}"));
    let fingerprint = &result(".")["partialFingerprints"];
    assert!(fingerprint.is_object() && *fingerprint == first["partialFingerprints"]);
}

#[test]
fn a_message_cannot_become_a_workflow_command() {
    let module = "variable \"x\" {\n  default = 1\n  validation {\n    condition     = var.x > 1\n    error_message = \"100%\\n::stop-commands::x\"\n  }\n}\n";
    let sandbox = Sandbox::with(&[("a,b/main.tf", module), ("a,b/terraform.tfvars", "")]);
    let ran = sandbox.heeler(".", "check --select first-plan --format github").exits(1);
    let lines: Vec<&str> = ran.stdout.lines().collect();
    assert_eq!(lines.len(), 2, "{lines:?}");
    assert!(
        lines[0].starts_with("::error title=invalid-input,file=a%2Cb/main.tf,line=1,"),
        "{lines:?}"
    );
    assert!(lines[0].contains("100%25%0A::stop-commands::x"), "{lines:?}");
}

#[test]
fn the_last_line_says_what_was_and_was_not_checked() {
    let sandbox = Sandbox::with(&[(
        "main.tf",
        &format!(
            "{UNKNOWN_COUNT}variable \"n\" {{}}\nresource \"terraform_data\" \"third\" {{ count = var.n }}\n"
        ),
    )]);
    let ran = sandbox.heeler(".", "check --select first-plan").exits(1);
    assert_eq!(
        ran.stdout.lines().last().unwrap(),
        "Checked 1 root, 1 module: 1 error. Decided 1 of 2 `count` and `for_each`, or 50% (see `--verbose`). To decide the most, give the variables' values with `--var-file` or `--var`."
    );
    sandbox
        .heeler(".", "check --verbose")
        .says("main.tf:7: `count` is undecided: `var.n` has no value");
}

#[test]
fn marks_that_are_far_apart_keep_their_lines_and_the_error_comes_first() {
    let (born, used) = UNKNOWN_COUNT.split_once('\n').unwrap();
    let filler = "# é, and nothing else on this line\r\n".repeat(2000);
    let sandbox = Sandbox::with(&[("main.tf", &format!("\n{born}\n{filler}{used}"))]);
    let ran = sandbox
        .heeler(".", "check")
        .exits(1)
        .says("--> main.tf:2005:11")
        .says("2005 |   count = terraform_data.first.output")
        .says("2 | resource \"terraform_data\" \"first\"")
        .never_says("nothing else");
    assert!(ran.stdout.find("2005 |") < ran.stdout.find("2 | resource"), "{}", ran.stdout);
}

#[test]
fn notes_are_only_counted_unless_asked_for() {
    let sandbox = Sandbox::with(&[("main.tf", "variable \"spare\" {}\n")]);
    sandbox.heeler(".", "check").succeeds().says("1 note (see `--notes`)").never_says("spare");
    sandbox.heeler(".", "check --notes").succeeds().says("note[unused-input]");
    sandbox.heeler(".", "check --select unused-input").succeeds().says("spare");
    sandbox.heeler(".", "check --fail-on note").exits(1).says("spare");
}

#[test]
fn units_that_were_passed_over_are_never_without_findings() {
    let remote = "terraform { source = \"git::https://example.invalid/a.git\" }";
    let sandbox = Sandbox::with(&[("remote/terragrunt.hcl", remote)]);
    let check = || sandbox.heeler(".", "check").succeeds().never_says("no findings");
    check().says("Checked nothing. Not checked: 1 unit that").says("`--fetch`");
    sandbox.unit("local", "");
    check().says("Checked 1 of 2 units");
}
