//! No flag of Terragrunt's gets round the guards on state and destroys.

use crate::sandbox::{Ran, Sandbox, THING};

const SOURCED: &str = "terraform { source = \"../modules//thing\" }\n";

/// `a` is deployed, and keeps its state in its cache. Returns its resource's id too.
fn deployed() -> (Sandbox, String) {
    let sandbox = Sandbox::with(&[
        ("modules/thing/main.tf", THING),
        ("fork/thing/main.tf", THING),
        ("a/terragrunt.hcl", SOURCED),
    ])
    .switched_to_heeler();
    let id = sandbox.apply("a", "");
    (sandbox, id)
}

impl Sandbox {
    #[track_caller]
    fn apply(&self, unit: &str, flags: &str) -> String {
        self.terragrunt(unit, &format!("apply -auto-approve {flags}")).succeeds();
        self.id(unit, flags).succeeds().stdout
    }

    fn id(&self, unit: &str, flags: &str) -> Ran {
        self.terragrunt(unit, &format!("output -raw id {flags}"))
    }
}

#[test]
fn another_source_takes_the_state_along_and_gives_it_back() {
    let (sandbox, id) = deployed();
    assert_eq!(sandbox.apply("a", "--source ../fork//thing"), id);
    assert_eq!(sandbox.apply("a", "--source-map ../modules=../fork --source-update"), id);
    sandbox.terragrunt("a", "plan --source ../absent").exits(1);
    assert_eq!(sandbox.id("a", "").stdout, id);
    assert_eq!(sandbox.find("a", "terraform.tfstate").len(), 1);

    // The state of whoever tried the fork out is no unit's.
    let state = sandbox.read(&sandbox.find("a", "terraform.tfstate")[0]);
    sandbox
        .write("fork/thing/terraform.tfstate", &state.replace("\"lineage\":\"", "\"lineage\":\"0"));
    sandbox.write("b/terragrunt.hcl", SOURCED);
    assert_ne!(sandbox.apply("b", "--source ../fork/thing"), id);
}

#[test]
fn a_download_dir_moves_state_only_when_asked() {
    let (sandbox, id) = deployed();
    let away = "--download-dir ../away";
    sandbox
        .terragrunt("a", &format!("apply -auto-approve {away}"))
        .exits(1)
        .says("its state has not moved");
    sandbox.terragrunt("a", &format!("apply --all --non-interactive {away}")).exits(1);
    std::fs::remove_dir_all(sandbox.path("away")).unwrap();
    assert_eq!(sandbox.id("a", "").stdout, id);

    sandbox.terragrunt("a", &format!("init -migrate-state {away}")).succeeds();
    assert_eq!(sandbox.id("a", away).stdout, id);
    sandbox.terragrunt("a", "apply -auto-approve").exits(1);
    std::fs::remove_dir_all(sandbox.path("away")).unwrap();
    sandbox.terragrunt("a", &format!("apply -auto-approve {away}")).exits(1);
    sandbox.terragrunt("a", "apply -auto-approve").exits(1);
}

#[test]
fn a_download_dir_leaves_the_state_that_terragrunt_made() {
    let sandbox = Sandbox::with(&[("modules/thing/main.tf", THING), ("a/terragrunt.hcl", SOURCED)]);
    let id = sandbox.apply("a", "");
    let sandbox = sandbox.switched_to_heeler();
    sandbox.write("a/other.hcl", SOURCED);
    sandbox.terragrunt("a", "apply -auto-approve --download-dir ../away").exits(1);
    sandbox.terragrunt("a", "apply -auto-approve --config other.hcl").exits(1);
    assert_eq!(sandbox.id("a", "").stdout, id);
}

#[test]
fn two_configs_of_one_folder_never_share_a_local_state() {
    let (sandbox, id) = deployed();
    let backend = "remote_state {\nbackend = \"local\"\nconfig = { path = \"${get_repo_root()}/kept\" }\n\
                   generate = { path = \"backend.tf\", if_exists = \"overwrite\" }\n}\n";
    for other in [SOURCED.replace("modules", "fork"), format!("{SOURCED}{backend}")] {
        sandbox.write("a/prod.hcl", &other);
        for command in ["apply -auto-approve", "destroy -auto-approve", "init -reconfigure"] {
            let ran = sandbox.terragrunt("a", &format!("{command} --config prod.hcl"));
            ran.exits(1).says("counts as the state of `terragrunt.hcl`");
        }
    }
    sandbox.write("a/prod.hcl", SOURCED);
    let prod = "--config prod.hcl --download-dir ../prod";
    sandbox.terragrunt("a", &format!("init -reconfigure {prod}")).succeeds();
    let prod_id = sandbox.apply("a", prod);
    assert_ne!(prod_id, id);
    sandbox.id("a", "--download-dir ../prod").exits(1).says("the state of `prod.hcl`");
    assert_eq!(sandbox.id("a", "--config terragrunt.hcl").stdout, id);
    assert_eq!(sandbox.id("a", prod).stdout, prod_id);

    sandbox.write("a/renamed.hcl", SOURCED);
    sandbox.terragrunt("a", "init -migrate-state --config renamed.hcl").succeeds();
    assert_eq!(sandbox.id("a", "--config renamed.hcl").stdout, id);
}

#[test]
fn no_spelling_destroys_what_a_deployed_unit_needs() {
    let (sandbox, id) = deployed();
    sandbox.write("b/only.hcl", &format!("{SOURCED}dependencies {{ paths = [\"../a\"] }}\n"));
    sandbox.apply("b", "--config only.hcl");
    sandbox.terragrunt("a", "plan --all --out-dir ../plans -destroy").succeeds();
    for (folder, command) in [
        ("a", "destroy -auto-approve --no-destroy-dependencies-check"),
        ("a", "apply --destroy --auto-approve --source ../fork//thing"),
        ("a", "apply --all --non-interactive --out-dir ../plans"),
        (".", "run-all destroy --terragrunt-non-interactive --terragrunt-ignore-dependency-order"),
        (".", "stack run --non-interactive --filter ...a -- destroy"),
    ] {
        sandbox.terragrunt(folder, command).exits(1).says("deployed units depend on");
    }
    sandbox.heeler("a", "destroy -auto-approve").exits(1).says("deployed units depend on");
    sandbox
        .terragrunt("b", "destroy -auto-approve --config ../a/terragrunt.hcl")
        .exits(1)
        .says("another unit");
    sandbox
        .terragrunt("a", "exec --in-download-dir -- tofu destroy -auto-approve")
        .exits(1)
        .says("use `run -- destroy`");
    assert_eq!(sandbox.id("a", "").stdout, id);
    sandbox.terragrunt("b", "destroy -auto-approve --config only.hcl").succeeds();
    sandbox.terragrunt("a", "destroy --all --non-interactive --out-dir ../plans").succeeds();
    assert_eq!(sandbox.terragrunt("a", "state list").succeeds().stdout, "");
}

#[test]
fn a_destroy_takes_no_unit_on_a_guess_and_no_commit_but_the_one_on_disk() {
    let sandbox = Sandbox::new().without_engine().switched_to_heeler();
    sandbox.unit("a", "dependency \"b\" { config_path = \"../b\" }\ninputs = read_terragrunt_config(dependency.b.outputs.file).locals");
    sandbox.unit("b", "");
    sandbox.commit();
    sandbox
        .terragrunt(".", "destroy --non-interactive --filter reading=x.hcl")
        .exits(1)
        .says("nothing was destroyed");
    sandbox.write("b/more.tf", "");
    sandbox.commit();
    sandbox.terragrunt(".", "plan --filter [HEAD...HEAD~1]").exits(1).says("is not checked out");
    sandbox
        .terragrunt(".", "destroy --all --non-interactive --filters-file absent")
        .exits(1)
        .says("cannot read");
}

#[test]
fn stack_clean_keeps_state_and_records() {
    let stack = "unit \"a\" {\nsource = \"../template\"\npath = \"a\"\n}\n";
    let sandbox = Sandbox::with(&[("live/terragrunt.stack.hcl", stack)]).switched_to_heeler();
    sandbox.unit("template", "");
    sandbox.terragrunt("live", "stack generate").succeeds();
    sandbox.terragrunt("live", "stack clean").succeeds();
    assert!(!sandbox.path("live/.terragrunt-stack").exists());

    let backend = |path: &str| {
        let block = format!(
            "terraform {{\nbackend \"local\" {{ path = \"{}\" }}\n}}\n",
            sandbox.path(path).display()
        );
        sandbox.write("template/backend.tf", &block);
        sandbox.terragrunt("live", "stack run -- init -migrate-state").succeeds();
    };
    sandbox.terragrunt("live", "stack run apply --non-interactive").succeeds();
    let id = sandbox.terragrunt("live", "stack output --raw a.id").succeeds().stdout;
    sandbox.terragrunt("live", "stack clean").exits(1).says("holds state");
    backend("live/.terragrunt-stack/kept");
    sandbox.terragrunt("live", "stack clean").exits(1).says("holds state");
    backend("kept");
    assert!(sandbox.read("kept").contains(&id));
    sandbox.terragrunt("live", "stack clean").succeeds();
    assert!(sandbox.find("live", "terragrunt.hcl").is_empty());
    std::fs::remove_file(sandbox.path("kept")).unwrap();
    sandbox.terragrunt("live", "stack run apply --non-interactive").exits(1);
}

#[test]
fn commands_that_only_look_run_nothing() {
    let sandbox = Sandbox::new().switched_to_heeler();
    sandbox.unit(
        "a",
        "locals { up = run_cmd(\"touch\", \"ran\") }\ndependencies { paths = [local.up] }",
    );
    for command in ["find", "list", "hcl validate", "hcl fmt --file a/terragrunt.hcl"] {
        sandbox.terragrunt(".", command).succeeds();
    }
    sandbox.terragrunt(".", "find --dag").exits(1).says("was not run");
    assert!(sandbox.find(".", "ran").is_empty());
}
