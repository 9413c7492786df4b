//! The pipeline for GitLab CI.
//!
//! Each shard is a job of its own, not one of a `parallel`, so that an apply downloads only its own plan.

use heeler_repo::Cloud;
use serde_json::{Value, json};

use super::cloud::{Access, audience, google_credentials};
use super::pipeline::{Pipeline, SCRATCH, verdict};
use super::{Approval, Settings};

/// The most jobs that one job may list in `needs`, as the one that merges the reports does.
pub(super) const MAX_SHARDS: usize = 50;

const IS_MERGE_REQUEST: &str = "$CI_PIPELINE_SOURCE == \"merge_request_event\"";

pub(super) fn next_steps(pipeline: &Pipeline<'_>) -> Vec<String> {
    let Settings { branch, environment, approval, .. } = pipeline.settings;
    vec![
        match approval {
            Approval::None => format!("Protect the branch `{branch}`. Every merge into it is applied unasked."),
            _ => format!("Protect the branch `{branch}` and the environment `{environment}`. Whoever may deploy there approves each apply."),
        },
        "Add a pipeline schedule for that branch, which looks for drift.".to_owned(),
        "To get each plan as a comment, set HEELER_GITLAB_TOKEN to a project token with the scope `api`.".to_owned(),
    ]
}

pub(super) fn workflow(pipeline: &Pipeline<'_>) -> Value {
    let on_branch = |source: &str| {
        format!(
            "$CI_PIPELINE_SOURCE == \"{source}\" && $CI_COMMIT_BRANCH == \"{}\"",
            pipeline.settings.branch
        )
    };
    let (merged, scheduled) = (on_branch("push"), on_branch("schedule"));
    // A fork's merge request must run none of its code with this project's credentials.
    let own_request = format!(
        "{IS_MERGE_REQUEST} && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID"
    );
    let waves = pipeline.waves.iter().map(|wave| format!("wave-{}", wave.number));
    let stages: Vec<String> = ["check", "preview"]
        .map(str::to_owned)
        .into_iter()
        .chain(waves)
        .chain(["drift".to_owned()])
        .collect();
    let mut file = json!({
        "workflow": { "rules": [{ "if": IS_MERGE_REQUEST }, { "if": merged }, { "if": scheduled }] },
        "stages": stages,
        "default": { "before_script": [pipeline.setup()] },
        ".preview": worker(pipeline, &own_request, Access::Plan, pipeline.preview(), &["reports"]),
        ".plan": worker(pipeline, &merged, Access::Plan, pipeline.plan(), &["reports", "plan"]),
        ".apply": worker(pipeline, &merged, Access::Apply, pipeline.apply(), &["reports", "plan/units/*/errored.tfstate"]),
        ".drift": worker(pipeline, &scheduled, Access::Plan, pipeline.survey("drift"), &["reports"]),
        "check": { "stage": "check", "rules": [{ "if": IS_MERGE_REQUEST }, { "if": merged }], "script": [pipeline.heeler("check")] },
    });
    if let Some(image) = &pipeline.settings.image {
        file["default"]["image"] = json!({ "name": image, "entrypoint": [""] });
    }
    file[".preview"]["variables"] =
        json!({ "GIT_DEPTH": "0", "BASE": "$CI_MERGE_REQUEST_DIFF_BASE_SHA" });
    file[".drift"]["variables"] = json!({ "GIT_DEPTH": "0" });
    // Only the approval names the environment: later jobs run as whoever merged, who may have no right to it.
    // A maintainer must be able to fetch a state that the backend did not take.
    file[".apply"]["artifacts"]["access"] = json!("maintainer");
    file[".apply"]["interruptible"] = json!(false);
    let after = |job: &str| json!({ "job": job, "artifacts": false });

    let own = |_| json!({ "needs": [after("check")] });
    let previews = add_shards(&mut file, "preview", "preview", pipeline.shards, own);
    file["preview-summary"] = summary(pipeline, "preview", &own_request, &previews, COMMENT, false);
    let mut earlier = "check".to_owned();
    for wave in &pipeline.waves {
        let [stage, plan, approve, apply] =
            ["wave", "plan", "approve", "apply"].map(|name| format!("{name}-{}", wave.number));
        let own = |_| json!({ "needs": [after(&earlier)], "variables": { "WAVE": wave.flag } });
        let plans = add_shards(&mut file, &plan, &stage, wave.shards, own);
        file[format!("{plan}-summary")] = summary(pipeline, &stage, &merged, &plans, "", false);
        let when =
            if pipeline.settings.approval == Approval::None { "on_success" } else { "manual" };
        file[&approve] = json!({
            "stage": stage,
            "rules": [{ "if": merged, "when": when, "allow_failure": false }],
            "needs": [after(&format!("{plan}-summary"))],
            "environment": { "name": pipeline.settings.environment },
            "variables": { "GIT_STRATEGY": "none" },
            "before_script": [],
            "script": [format!("echo The plan of wave {} is approved.", wave.number)],
        });
        let own = |shard: usize| json!({ "needs": [after(&approve), { "job": plans[shard - 1] }] });
        let applies = add_shards(&mut file, &apply, &stage, wave.shards, own);
        earlier = format!("{apply}-summary");
        file[&earlier] = summary(pipeline, &stage, &merged, &applies, "", false);
    }
    let searches =
        add_shards(&mut file, "drift", "drift", pipeline.shards, |_| json!({ "needs": [] }));
    file["drift-summary"] = summary(pipeline, "drift", &scheduled, &searches, "", true);
    file
}

/// A job's own token may not write comments.
const COMMENT: &str = "if [ -n \"${HEELER_GITLAB_TOKEN:-}\" ]; then
  curl --fail --silent --show-error --output /dev/null --header \"PRIVATE-TOKEN: $HEELER_GITLAB_TOKEN\" \\
    --data-urlencode body@.heeler/summary.md \\
    \"$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes\"
fi
";

/// Adds the jobs `name-1` and so on, each with what `own` gives for its number. Returns their names.
fn add_shards(
    file: &mut Value,
    name: &str,
    stage: &str,
    shards: usize,
    own: impl Fn(usize) -> Value,
) -> Vec<String> {
    // The jobs of `plan-2` extend `.plan`.
    let template = name.split('-').next().unwrap_or(name);
    let add = |shard: usize| {
        let (name, own) = (format!("{name}-{shard}"), own(shard));
        let mut job = json!({ "extends": format!(".{template}"), "stage": stage, "needs": own["needs"], "variables": own["variables"] });
        job["variables"]["SHARD"] = json!(shard.to_string());
        job["variables"]["SHARDS"] = json!(shards.to_string());
        file[&name] = job;
        name
    };
    (1..=shards).map(add).collect()
}

/// What the shards of one kind of job share: signing in, their command, and the folders that they hand on.
fn worker(
    pipeline: &Pipeline<'_>,
    condition: &str,
    access: Access,
    command: String,
    kept: &[&str],
) -> Value {
    let (mut job, mut script) = (json!({ "rules": [{ "if": condition }] }), Vec::new());
    for cloud in pipeline.clouds {
        let identity = access.variable(*cloud);
        let (token, lines) = match cloud {
            Cloud::Aws => (
                "AWS_ID_TOKEN",
                format!(
                    "AWS_WEB_IDENTITY_TOKEN_FILE=$(mktemp)\nprintf %s \"$AWS_ID_TOKEN\" > \"$AWS_WEB_IDENTITY_TOKEN_FILE\"\n\
                     export AWS_WEB_IDENTITY_TOKEN_FILE AWS_ROLE_ARN=\"${identity}\" AWS_REGION=\"$HEELER_AWS_REGION\"\n"
                ),
            ),
            Cloud::Azure => (
                "ARM_OIDC_TOKEN",
                format!(
                    "export ARM_USE_OIDC=true ARM_CLIENT_ID=\"${identity}\"\n\
                     export ARM_TENANT_ID=\"$HEELER_AZURE_TENANT_ID\" ARM_SUBSCRIPTION_ID=\"$HEELER_AZURE_SUBSCRIPTION_ID\"\n"
                ),
            ),
            Cloud::Local => continue,
            Cloud::Gcp => (
                "GCP_ID_TOKEN",
                format!(
                    "token=$(mktemp)\nprintf %s \"$GCP_ID_TOKEN\" > \"$token\"\n{}export GOOGLE_APPLICATION_CREDENTIALS\n",
                    google_credentials(access)
                ),
            ),
        };
        job["id_tokens"][token] = json!({ "aud": audience(*cloud) });
        script.push(lines);
    }
    // A token lasts as long as its job may, and sessions are renewed with it.
    job["timeout"] = json!("6 hours");
    // The report of the plan comes along with it, and must not pass for that of an apply which broke off.
    script.extend(matches!(access, Access::Apply).then(|| format!("rm -rf {SCRATCH}/reports")));
    script.push(command);
    job["script"] = json!(script);
    // A plan holds secrets, so only later jobs may fetch these.
    let paths: Vec<String> = kept.iter().map(|name| format!("{SCRATCH}/{name}")).collect();
    job["artifacts"] =
        json!({ "when": "always", "access": "none", "expire_in": "7 days", "paths": paths });
    job
}

/// Merges the reports of `shards`. It fails if a unit did, or with `fails_on_findings` if anything is left to do.
fn summary(
    pipeline: &Pipeline<'_>,
    stage: &str,
    condition: &str,
    shards: &[String],
    publish: &str,
    fails_on_findings: bool,
) -> Value {
    let verdict = verdict("status", fails_on_findings);
    json!({
        "stage": stage,
        "rules": [{ "if": condition, "when": "always" }],
        "needs": shards,
        "script": [format!("{}cat {SCRATCH}/summary.md\n{publish}{verdict}\n", pipeline.merge())],
        "artifacts": { "when": "always", "paths": [format!("{SCRATCH}/summary.md")] },
    })
}
