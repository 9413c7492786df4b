//! heeler's model of each attribute against real plans. Neither a known nor an unknown may be wrong.

use heeler_project::{Moment, Project, Request};
use heeler_simulate::Inputs;
use heeler_units::Workspace;
use heeler_value::{UNLISTED, Value};
use serde_json::Value as Json;

use crate::moto::{python, with_moto};
use crate::sandbox::{Sandbox, project_root};

/// Makes an organization with all that the hub's modules ask of one, and prints the id of its root.
const ORGANIZATION: &str = "
import boto3
api = boto3.client('organizations')
api.create_organization(FeatureSet='ALL')
root = api.list_roots()['Roots'][0]['Id']
api.enable_policy_type(RootId=root, PolicyType='SERVICE_CONTROL_POLICY')
api.enable_aws_service_access(ServicePrincipal='cloudtrail.amazonaws.com')
print(root)
";

/// What differs between heeler's value and the real one, which is unknown where `unknown` is true.
fn compare(
    name: &str,
    ours: &Value,
    real: &Json,
    unknown: &Json,
    wrong: &mut Vec<String>,
) -> usize {
    let agrees = match (ours.cause(), ours.to_json()) {
        (Some(cause), _) if cause.is_opaque() => return 0,
        (Some(_), _) => *unknown == true,
        _ if *unknown == true => false,
        // The engine's order of a set is not heeler's to predict.
        (_, Err(_)) if ours.is_set() => {
            real.as_array().is_some_and(|items| items.len() == ours.items().len())
        }
        (_, Err(_)) => {
            let items = ours
                .items()
                .iter()
                .enumerate()
                .map(|(at, own)| (at.to_string(), own, &real[at], &unknown[at]));
            let entries = ours.entries().iter().filter(|(key, _)| &**key != UNLISTED);
            let entries =
                entries.map(|(key, own)| (key.to_string(), own, &real[&**key], &unknown[&**key]));
            return items
                .chain(entries)
                .map(|(key, own, real, unknown)| {
                    compare(&format!("{name}.{key}"), own, real, unknown, wrong)
                })
                .sum();
        }
        (_, Ok(json)) => serde_json::from_str::<Json>(&json).unwrap() == *real,
    };
    wrong.extend(
        (!agrees).then(|| {
            format!("{name}: {:?}, really {real} (unknown: {unknown})", ours.to_json().ok())
        }),
    );
    1
}

/// Plans the sandbox's root, and returns how many values agree.
fn compare_with_a_real_plan(sandbox: &Sandbox) -> usize {
    sandbox.run("tofu", ".", "init").succeeds();
    sandbox.run("tofu", ".", "plan -out=plan").succeeds();
    let real = sandbox.run("tofu", ".", "show -json plan").succeeds().json();

    let (workspace, request) = (Workspace::default(), Request::default());
    let project = Project::new(
        &workspace,
        &request,
        &|_| Err(String::new()),
        std::slice::from_ref(&sandbox.root),
    );
    let tree = project.tree(&sandbox.root).unwrap();
    let plan =
        project.simulate_tree(&tree, Some(&Inputs::default()), Moment::FirstPlan).plan.unwrap();

    let (mut wrong, mut compared) = (Vec::new(), 0);
    let changes = real["resource_changes"].as_array().unwrap();
    for instance in plan.instances.iter().filter(|own| !own.is_read_during_plan()) {
        let change = changes.iter().find(|change| change["address"] == **instance.name());
        let Some(change) = change.map(|change| &change["change"]) else {
            assert!(!instance.is_created(), "`{}` is not in the real plan", instance.name());
            continue;
        };
        for name in instance.schema().unwrap().names() {
            let (ours, path) =
                (instance.attribute(name).deeply_unmarked(), format!("{}.{name}", instance.name()));
            compared += compare(
                &path,
                &ours,
                &change["after"][&**name],
                &change["after_unknown"][&**name],
                &mut wrong,
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    compared
}

#[test]
fn every_attribute_agrees_with_a_real_plan() {
    let (sandbox, _moto) = with_moto();
    sandbox.write("main.tf", include_str!("provider_facts.tf"));
    assert!(compare_with_a_real_plan(&sandbox) > 250);
}

#[test]
fn every_value_of_the_hubs_aws_modules_agrees_with_a_real_plan() {
    let ((sandbox, _moto), code) = (with_moto(), include_str!("aws_hub.tf"));
    sandbox.run("cp", ".", &format!("-r {} .", project_root().join("kit").display())).succeeds();
    sandbox.write("main.tf", &code.replace("r-a1b2", &python(&sandbox, ORGANIZATION)));
    for group in ["buildingblocks", "examples"] {
        for entry in sandbox.path(&format!("kit/aws/{group}")).read_dir().unwrap().flatten() {
            let source = format!("./kit/aws/{group}/{}", entry.file_name().display());
            assert!(code.contains(&source) || entry.path().is_file(), "{source} is not called");
        }
    }
    let compared = compare_with_a_real_plan(&sandbox);
    assert!(compared > 1500, "only {compared} values were compared");
}

#[test]
fn every_type_with_a_fact_is_in_that_plan() {
    let facts = std::fs::read_to_string(project_root().join("crates/heeler-provider/src/facts.rs"))
        .unwrap();
    let kinds: Vec<&str> = facts
        .lines()
        .filter_map(|line| line.trim().strip_prefix("(\"")?.split('"').next())
        .collect();
    assert!(kinds.len() > 30);
    for kind in kinds.iter().filter(|kind| !kind.ends_with('*') && !kind.starts_with("google_")) {
        assert!(
            include_str!("provider_facts.tf").contains(&format!("resource \"{kind}\"")),
            "{kind}"
        );
    }
}
