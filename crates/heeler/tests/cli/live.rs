//! `heeler foundation test --live`

use rustix::process::{Pid, Signal};

use crate::sandbox::{Sandbox, wait_until};

const UNIT: &str = "foundations/prod/platforms/here/test";
const LIVE: &str = "foundation test --live";

/// Its one resource is a file beside the repository, so a test can see what is really left.
const BLOCK: &str = r#"
variable "outside" {}
resource "terraform_data" "file" {
  input = var.outside
  provisioner "local-exec" { command = "touch ${self.input}/made" }
  provisioner "local-exec" {
    when    = destroy
    command = "test ! -e ${self.input}/stuck && rm ${self.input}/made"
  }
}
"#;

fn with_block(more: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("foundations/prod/platforms/here/README.md", "")]);
    sandbox.write(&format!("{UNIT}/main.tf"), &format!("{BLOCK}{more}"));
    let outside = sandbox.outside(".").display().to_string();
    sandbox.write(
        &format!("{UNIT}/terragrunt.hcl"),
        &format!("inputs = {{ outside = {outside:?} }}\n"),
    );
    sandbox
}

#[test]
fn the_examples_blocks_are_applied_planned_again_and_destroyed() {
    let sandbox = Sandbox::example();
    sandbox.heeler(".", "foundation deploy --bootstrap --auto-approve").succeeds();
    sandbox
        .heeler(".", "foundation deploy -p local --module buildingblocks --auto-approve")
        .succeeds();
    let tested = sandbox.heeler(".", &format!("{LIVE} --junit junit.xml")).succeeds();
    tested.says("3 units: 3 succeeded").says("applied, unchanged and destroyed");
    assert!(sandbox.read("junit.xml").contains(r#"tests="9" "#));
}

#[test]
fn a_failed_apply_and_a_plan_that_never_settles_fail_and_are_cleaned_up() {
    let fails = "resource \"terraform_data\" \"late\" {\ninput = terraform_data.file.id\nprovisioner \"local-exec\" { command = \"false\" }\n}\n";
    let drifts = "resource \"terraform_data\" \"clock\" { input = timestamp() }\n";
    for (more, complaint) in [(fails, "apply` failed"), (drifts, "terraform_data.clock (input")] {
        let sandbox = with_block(more);
        sandbox.heeler(".", LIVE).exits(1).says(complaint).never_says("could not remove");
        assert!(!sandbox.outside("made").exists());
    }
}

#[test]
fn what_is_left_is_named_and_no_later_test_destroys_it_unasked() {
    let sandbox = with_block("");
    sandbox.write("../stuck", "");
    let removal = "foundation test prod -p here --module test --live --clean-up";
    sandbox
        .heeler(".", LIVE)
        .exits(1)
        .says("could not remove")
        .says("terraform_data.file")
        .says(removal);
    std::fs::remove_file(sandbox.outside("stuck")).unwrap();
    sandbox.heeler(".", LIVE).exits(1).says("is deployed already");
    assert!(sandbox.outside("made").exists());
    sandbox.heeler(".", removal).succeeds();
    sandbox.heeler(".", LIVE).succeeds();
    assert!(!sandbox.outside("made").exists());
}

#[test]
fn nothing_is_applied_that_may_not_be_destroyed() {
    let imports = "import {\nto = terraform_data.theirs\nid = \"x\"\n}\nresource \"terraform_data\" \"theirs\" {}\n";
    let sandbox = with_block(imports);
    sandbox.heeler(".", LIVE).exits(1).says("does not create `terraform_data.theirs`");
    sandbox.edit(&format!("{UNIT}/terragrunt.hcl"), "inputs", "prevent_destroy = true\ninputs");
    sandbox.heeler(".", LIVE).exits(1).says("prevent_destroy");
    assert!(!sandbox.outside("made").exists());
}

#[test]
fn an_account_is_created_only_when_asked_for() {
    let mut sandbox = with_block("");
    let engine = crate::sandbox::project_root().join("crates/heeler-run/src/tests/engine.sh");
    let as_account = r#"s/"address"/"type":"google_project",&/"#;
    let script = format!(
        "case $1 in show) '{0}' \"$@\" | sed '{as_account}';; *) exec '{0}' \"$@\";; esac",
        engine.display()
    );
    sandbox.stand_in("tofu", &script);
    sandbox.heeler(".", LIVE).exits(1).says("it creates a `google_project`");
    assert!(!sandbox.calls("tofu").contains(&"test apply".to_owned()));
    sandbox.heeler(".", &format!("{LIVE} --create-accounts")).succeeds();
}

#[test]
fn an_interrupted_test_still_cleans_up() {
    let waits = "resource \"terraform_data\" \"slow\" {\ninput = terraform_data.file.id\nprovisioner \"local-exec\" { command = \"touch ${var.outside}/waiting; exec sleep 600\" }\n}\n";
    let sandbox = with_block(waits);
    let child = sandbox.command("heeler", ".").args(LIVE.split(' ')).spawn().unwrap();
    wait_until("the apply is under way", || sandbox.outside("waiting").exists());
    rustix::process::kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(!child.wait_with_output().unwrap().status.success());
    assert!(!sandbox.outside("made").exists());
}
