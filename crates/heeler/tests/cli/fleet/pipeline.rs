//! The workflows that `heeler pipeline` writes: checked by each system's own rules, and run.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Child;

use serde_json::{Value, json};

use super::moving::S3_ROOT;
use super::{add_fleet, deploy, fleet, unit};
use crate::moto::with_bucket;
use crate::sandbox::{Ran, Sandbox, wait_until};

const GITHUB: &str = ".github/workflows/heeler.yml";
const GITLAB: &str = ".gitlab-ci.yml";

/// As a parser other than heeler's own reads it.
fn parse(sandbox: &Sandbox, path: &str) -> Value {
    let script = "import json, sys, yaml; json.dump(yaml.safe_load(open(sys.argv[1])), sys.stdout)";
    Ran::from(sandbox.command("python3", ".").args(["-c", script, path]).output().unwrap())
        .succeeds()
        .json()
}

fn validate(sandbox: &Sandbox) {
    // SC2016 remarks on a `$` in single quotes, which is how an odd name stays text.
    sandbox.run("actionlint", ".", &format!("-ignore SC2016 {GITHUB}")).succeeds();
    sandbox
        .run("check-jsonschema", ".", &format!("--builtin-schema vendor.gitlab-ci {GITLAB}"))
        .succeeds();
}

#[test]
fn both_workflows_are_valid_and_keep_odd_names_as_text() {
    let (mut sandbox, folder) = (Sandbox::new(), "it's $(touch pwned) #: \"é\" *");
    sandbox.unit(&format!("{folder}/a"), "");
    sandbox.unit(&format!("{folder}/b"), "dependencies { paths = [\"../a\"] }\n");
    for system in ["github", "gitlab"] {
        let flags = "--cloud aws,azure,gcp --image example/tools:1 --canary 2 --max-failures 3 --details --install ./install";
        sandbox.heeler(folder, &format!("pipeline {system} {flags}")).succeeds().says("2 waves");
    }
    validate(&sandbox);
    sandbox.stand_in("heeler", "printf '%s\\n' \"$1\"");
    let (github, gitlab) = (parse(&sandbox, GITHUB), parse(&sandbox, GITLAB));
    for script in [&github["jobs"]["check"]["steps"][2]["run"], &gitlab["check"]["script"][0]] {
        let ran = Ran::from(
            sandbox.command("bash", ".").args(["-c", script.as_str().unwrap()]).output().unwrap(),
        );
        assert_eq!(ran.stdout, format!("--working-dir={folder}\n"));
    }
    assert!(!sandbox.path("pwned").exists());
}

#[test]
fn the_workflows_of_a_large_and_deep_fleet_are_valid() {
    let sandbox = fleet(&[], "");
    (0..300).for_each(|number| unit(&sandbox, &format!("tenants/{number}"), ""));
    (1..14).for_each(|number| {
        unit(
            &sandbox,
            &format!("tenants/{number}"),
            &format!("dependencies {{ paths = [\"../{}\"] }}", number - 1),
        )
    });
    let written =
        sandbox.heeler(".", "pipeline github --shards 256 --format json").succeeds().json();
    assert_eq!(written["shards_per_wave"], json!([256, 1, 1, 1, 1, 1, 1, 1, 1, 5]));
    sandbox.heeler(".", "pipeline gitlab --shards 50").succeeds();
    validate(&sandbox);
}

#[test]
fn bad_input_writes_nothing() {
    let sandbox = fleet(&[], "");
    sandbox.write(GITLAB, "theirs");
    for (arguments, complaint) in [
        ("gitlab", "is there already"),
        ("github --schedule daily", "not a cron expression"),
        ("github --working-dir modules", "there is no unit"),
        ("jenkins", "invalid value"),
    ] {
        sandbox.heeler(".", &format!("pipeline {arguments}")).exits(2).says(complaint);
    }
    assert_eq!(
        (sandbox.read(GITLAB), sandbox.path(".github").exists()),
        ("theirs".to_owned(), false)
    );
    let printed = sandbox.heeler(".", "pipeline gitlab --out -").succeeds().stdout;
    sandbox.heeler(".", "pipeline gitlab --force").succeeds();
    assert_eq!(sandbox.read(GITLAB), printed);
}

/// Starts the scripts of one job in a new clone, in which the files of `artifacts` have been put.
fn start_job(
    sandbox: &Sandbox,
    clone: &str,
    artifacts: &[String],
    variables: &Value,
    scripts: &[&Value],
) -> Child {
    sandbox.run("git", ".", &format!("clone --quiet . ../{clone}")).succeeds();
    for earlier in artifacts {
        sandbox.run("cp", "..", &format!("-R {earlier}/.heeler {clone}/")).succeeds();
    }
    let script: Vec<&str> = scripts.iter().map(|script| script.as_str().unwrap()).collect();
    let variables = variables
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| (name, value.as_str().unwrap()));
    let path = format!(
        "{}:{}",
        Path::new(env!("CARGO_BIN_EXE_heeler")).parent().unwrap().display(),
        sandbox.run("printenv", ".", "PATH").stdout.trim_end()
    );
    let mut shell = sandbox.command("bash", &format!("../{clone}"));
    shell
        .env("PATH", path)
        .envs(variables)
        .args(["-eo", "pipefail", "-c", &script.join("\n")])
        .spawn()
        .unwrap()
}

fn finish(job: Child) -> Ran {
    Ran::from(job.wait_with_output().unwrap()).succeeds()
}

#[test]
fn three_runners_reach_the_outputs_of_a_single_run() {
    let (mut sandbox, moto) = with_bucket();
    add_fleet(&sandbox, &["a", "b", "c", "d"], "made");
    // Like an id, this is unknown until it is applied, but it is the same in both runs.
    sandbox.write(
        "modules/thing/made.tf",
        "output \"made\" { value = \"${terraform_data.thing.output}+\" }\n",
    );
    unit(
        &sandbox,
        "tenants/a/part",
        "dependency \"tenant\" { config_path = \"..\" }\ninputs = { label = dependency.tenant.outputs.made }",
    );
    sandbox.write("root.hcl", S3_ROOT);
    sandbox.heeler(".", "pipeline gitlab --shards 3").succeeds().says("HEELER_AWS_APPLY_ROLE");
    sandbox.commit();
    let pipeline = parse(&sandbox, GITLAB);
    let start = |name: &String| {
        let job = &pipeline[name];
        let needs =
            job["needs"].as_array().unwrap().iter().filter(|need| need["artifacts"] != false);
        let artifacts: Vec<String> =
            needs.map(|need| need.as_str().or(need["job"].as_str()).unwrap().to_owned()).collect();
        let script = job["extends"]
            .as_str()
            .map_or(&job["script"], |template| &pipeline[template]["script"]);
        // The runners have moto's keys, and do not sign in.
        let lines = script
            .as_array()
            .unwrap()
            .iter()
            .filter(|line| !line.as_str().unwrap().contains("ID_TOKEN"));
        start_job(&sandbox, name, &artifacts, &job["variables"], &lines.collect::<Vec<_>>())
    };
    let mut summaries = String::new();
    for step in (1..=3)
        .flat_map(|wave| ["plan", "apply"].map(|step| format!("{step}-{wave}")))
        .chain(["drift".to_owned()])
    {
        let shards: Vec<String> = (1..=3)
            .map(|shard| format!("{step}-{shard}"))
            .filter(|name| pipeline.get(name).is_some())
            .collect();
        assert_eq!(shards.len(), if step.ends_with('2') || step == "drift" { 3 } else { 1 });
        shards.iter().map(start).collect::<Vec<_>>().into_iter().for_each(|job| _ = finish(job));
        summaries += &finish(start(&format!("{step}-summary"))).stdout;
    }
    assert!(
        summaries.contains("## Apply, wave 2: 4 added")
            && summaries.contains("## Drift: none\n\n6 units: 6 unchanged"),
        "{summaries}"
    );

    sandbox.set("STATE_PREFIX", "single");
    deploy(&sandbox);
    let made = |key: &str| {
        let state: Value =
            serde_json::from_str(&moto.request(&format!("GET /state/{key}"), "")).unwrap();
        (key.to_owned(), state["outputs"]["made"]["value"].as_str().unwrap().to_owned())
    };
    let outputs: BTreeMap<String, String> = moto.keys().split(' ').map(made).collect();
    let under = |prefix: &str| {
        outputs
            .iter()
            .filter_map(|(key, made)| Some((key.strip_prefix(prefix)?, made)))
            .collect::<BTreeMap<_, _>>()
    };
    assert_eq!((under("live/"), under("live/").len()), (under("single/"), 6));
    assert_eq!(outputs["live/tenants/a/part.tfstate"], "first+++");
}

/// The scripts of a job in which nothing fails.
fn scripts_of<'w>(workflow: &'w Value, job: &str) -> Vec<&'w Value> {
    let steps = workflow["jobs"][job]["steps"].as_array().unwrap().iter();
    steps.filter(|step| step["if"].is_null()).filter_map(|it| it.get("run")).collect()
}

#[test]
fn githubs_steps_preview_a_change_and_hand_an_encrypted_plan_to_an_approved_apply() {
    let mut sandbox = fleet(&[], "");
    sandbox.edit("root.hcl", "${get_repo_root()}", sandbox.root.to_str().unwrap());
    sandbox.heeler(".", "pipeline github").succeeds();
    sandbox.commit();
    sandbox.edit("base/terragrunt.hcl", "first", "second");
    sandbox.commit();
    let workflow = parse(&sandbox, GITHUB);
    sandbox.run("mkdir", "..", "-m 700 keys").succeeds();
    sandbox.stand_in("gh", "test -n \"$REVIEWERS\" && echo \"$REVIEWERS\"");
    let start = |name: &str, clone: &str, artifacts: &[String], reviewers: &str| {
        let variables = json!({ "SHARD": "1", "SHARDS": "1", "WAVE": "1+", "BASE": "HEAD~1", "PLAN_KEY": "a key", "GNUPGHOME": sandbox.outside("keys"), "REVIEWERS": reviewers });
        let job = start_job(&sandbox, clone, artifacts, &variables, &scripts_of(&workflow, name));
        Ran::from(job.wait_with_output().unwrap())
    };
    start("preview", "preview", &[], "").succeeds().says("its folder has a change");
    start("plan-1", "plan", &[], "").succeeds();
    sandbox.run("rm", "..", "-r plan/.heeler/plan plan/.heeler/reports").succeeds();
    let plan = ["plan".to_owned()];
    start("apply-1", "no-answer", &plan, "").exits(1);
    start("apply-1", "no-gate", &plan, "0").exits(1).says("no required reviewers");
    assert!(!sandbox.path(".state/base.tfstate").exists());
    start("apply-1", "apply", &plan, "2").succeeds().says("1 applied");
    start("apply-1", "retry", &plan, "2").succeeds().says("already applied");
    sandbox.heeler(".", "plan --detailed-exitcode").succeeds();
    sandbox.heeler("base", "run -- taint terraform_data.thing").succeeds();
    start("apply-1", "late", &plan, "2").exits(1).says("its state has changed");
}

#[test]
fn a_job_on_github_renews_its_tokens_and_keeps_them_out_of_the_checkout() {
    let mut sandbox = fleet(&[], "");
    sandbox.heeler(".", "pipeline github --cloud aws,gcp").succeeds();
    let workflow = parse(&sandbox, GITHUB);
    sandbox.commit();
    // One pause passes at once, and the next ends the renewals.
    sandbox.stand_in("sleep", "mkdir \"$TMPDIR/slept-$PPID\"");
    let reply = r#"for word; do case $word in audience=*) echo "{\"count\":1,\"value\":\"$word\"}"; echo >> "$TMPDIR/asked";; esac; done"#;
    sandbox.stand_in("curl", reply);
    sandbox.run("mkdir", "..", "temporary").succeeds();
    let variables = json!({ "TMPDIR": sandbox.outside("temporary"), "GITHUB_ENV": sandbox.outside("env"), "HEELER_AWS_PLAN_ROLE": "planner", "HEELER_GCP_PROVIDER": "pool", "HEELER_GCP_PLAN_ACCOUNT": "plan@example" });
    finish(start_job(&sandbox, "job", &[], &variables, &scripts_of(&workflow, "drift")[1..2]));
    wait_until("both tokens are renewed", || sandbox.read("../temporary/asked").len() == 4);

    let published = sandbox.read("../env");
    let published: BTreeMap<_, _> = published.lines().filter_map(|it| it.split_once('=')).collect();
    assert_eq!(published["AWS_ROLE_ARN"], "planner");
    assert_eq!(
        sandbox.read(published["AWS_WEB_IDENTITY_TOKEN_FILE"]),
        "audience=sts.amazonaws.com"
    );
    let google: Value =
        serde_json::from_str(&sandbox.read(published["GOOGLE_APPLICATION_CREDENTIALS"])).unwrap();
    let token = sandbox.read(google["credential_source"]["file"].as_str().unwrap());
    assert_eq!(token, "audience=https://iam.googleapis.com/pool");
    assert_eq!(sandbox.run("git", "../job", "status --porcelain").stdout, "");
}

#[test]
fn the_workflow_of_a_foundation_takes_its_tenants_and_says_whom_to_trust() {
    let sandbox = Sandbox::example().without_engine();
    sandbox.run("git", ".", "remote add origin git@github.com:acme/platform.git").succeeds();
    let written = sandbox.heeler(".", "pipeline github --cloud aws").succeeds();
    written.says("planSubjects:").says("repo:acme/platform:environment:production");
    assert!(sandbox.read(GITHUB).contains("heeler plan --tenants-only "));
    let planned = sandbox.heeler(".", "plan --tenants-only --format json").statuses();
    assert!(!planned.is_empty() && planned.iter().all(|unit| unit.contains("/tenants/")));
    let whole = sandbox.heeler(".", "pipeline github --platform-units --out -").succeeds();
    whole.never_says("--tenants-only");
}
