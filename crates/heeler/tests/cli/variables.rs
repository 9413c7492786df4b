//! Terragrunt's environment variables.

use crate::sandbox::{Ran, Sandbox};

fn with(sandbox: &Sandbox, variables: &str, directory: &str, arguments: &str) -> Ran {
    let variables = variables.split(' ').map(|pair| pair.split_once('=').unwrap());
    let mut command = sandbox.command("heeler", directory);
    command.envs(variables).args(arguments.split(' ')).output().unwrap().into()
}

fn three_units() -> Sandbox {
    let sandbox = Sandbox::new();
    ["a", "b", "c"].iter().for_each(|unit| sandbox.unit(unit, ""));
    sandbox
}

#[test]
fn an_old_name_is_obeyed_like_the_new_one() {
    let sandbox = three_units();
    for (variables, expected) in [
        ("TERRAGRUNT_EXCLUDE_DIR=a,b", "c"),
        ("TERRAGRUNT_INCLUDE_DIR=b TG_QUEUE_INCLUDE_DIR=", "b"),
        ("TERRAGRUNT_WORKING_DIR=a", "."),
        ("TERRAGRUNT_WORKING_DIR=gone TG_WORKING_DIR=a", "."),
    ] {
        assert_eq!(with(&sandbox, variables, ".", "graph").succeeds().stdout.trim(), expected);
    }
    with(&sandbox, "TERRAGRUNT_TFPATH=other-engine", "a", "run -- version")
        .exits(1)
        .says("cannot find the engine `other-engine`");
    with(&sandbox, "TERRAGRUNT_EXCLUDE_DIR=a TG_QUEUE_EXCLUDE_DIR=b", ".", "graph")
        .exits(2)
        .says("are both set");
}

#[test]
fn a_command_refuses_what_would_change_its_work() {
    let sandbox = three_units();
    for (variable, directory, command) in [
        ("TG_FILTER=a", ".", "foundation deploy"),
        ("TG_QUEUE_EXCLUDE_DIR=a", ".", "foundation test"),
        ("TERRAGRUNT_INCLUDE_DIR=a", ".", "apply plan"),
        ("TG_FILTER=a", ".", "clean"),
        ("TG_FILTER=a", ".", "foundation docs --deployed"),
        ("TG_FEATURE=a=1", ".", "tenant remove a local/b --purge"),
        ("TERRAGRUNT_AUTH_PROVIDER_CMD=sign-in", "a", "eval 1"),
        ("TG_SOURCE=../m", ".", "tenant move a d"),
        ("TG_DOWNLOAD_DIR=../cache", ".", "tenant delete a"),
        ("TG_IAM_ASSUME_ROLE=arn", ".", "tenant show a --outputs"),
        ("TG_NO_FILTERS_FILE=true", ".", "graph"),
        ("TG_FILTER_AFFECTED=1", ".", "plan"),
        ("TG_FAIL_FAST=true", ".", "run --all -- plan"),
        ("TG_EXPERIMENT=cas,symlinks", ".", "drift"),
        ("TERRAGRUNT_AUTO_APPROVE=false", ".", "run --all --non-interactive -- apply"),
    ] {
        let name = variable.split('=').next().unwrap();
        let ran = with(&sandbox, variable, directory, command);
        assert_ne!(ran.says(&format!("does not support `{name}`")).code, Some(0));
    }
    assert!(sandbox.find(".", ".terragrunt-cache").is_empty());
}

#[test]
fn a_variable_that_changes_nothing_stops_nothing() {
    let sandbox = three_units();
    let harmless = "TG_BUCKET_PREFIX=x TG_SOURCE_BRANCH=x TG_CONFIG_BUCKET=x TG_INCLUDE_TAGS=x \
                    TG_GRAPH=false TERRAGRUNT_AUTO_INIT=true TG_EXPERIMENT=stacks TG_SOURCE_UPDATE=1";
    with(&sandbox, harmless, "a", "run -- version").succeeds();
    with(&sandbox, "TG_IAM_ASSUME_ROLE=arn", ".", "graph").succeeds();
    with(&sandbox, "TG_FILTER=b", "a", "eval 1").succeeds();
}

#[test]
fn a_list_of_folders_in_the_environment_does_not_widen_a_run_in_one_unit() {
    let mut sandbox = Sandbox::new();
    ["app", "app/inner"].iter().for_each(|unit| sandbox.unit(unit, ""));
    sandbox.set("TERRAGRUNT_EXCLUDE_DIR", "other");
    let statuses = sandbox.heeler("app", "run --format json -- version").succeeds().statuses();
    assert_eq!(statuses, [". succeeded"]);
}
