//! The workflow for GitHub Actions.

mod sign_in;

use serde_json::{Map, Value, json};

use super::cloud::Access;
use super::pipeline::{Pipeline, SCRATCH, Wave, verdict};
use super::{Approval, Settings};
use sign_in::sign_in;

/// The most jobs that one matrix may have.
pub(super) const MAX_SHARDS: usize = 256;

/// A fork's pull request must run none of its code with this repository's credentials.
const IS_OWN_PULL_REQUEST: &str = "github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name == github.repository";

/// Anyone who can read the repository can download its artifacts, and a plan holds secrets.
const PLAN_KEY: &str = "${{ secrets.HEELER_PLAN_KEY }}";

/// Without reviewers, which a private repository has only on GitHub Enterprise, an environment holds no job.
const REQUIRE_REVIEWERS: &str = r#"reviewers=$(gh api "repos/$GITHUB_REPOSITORY/environments/$ENVIRONMENT" \
  --jq '[.protection_rules[]? | select(.type == "required_reviewers") | .reviewers[]] | length')
if ! [ "$reviewers" -gt 0 ]; then
  echo '::error::Nothing was applied, as the environment has no required reviewers. Add some, or write this workflow again with --approval manual or --approval none.'
  exit 1
fi
"#;

pub(super) fn next_steps(pipeline: &Pipeline<'_>) -> Vec<String> {
    let Settings { branch, environment, approval, .. } = pipeline.settings;
    let asking = match approval {
        Approval::Reviewers => {
            "Give it required reviewers too: without them, nothing is applied. If your plan has none for private repositories, write this again with `--approval manual`."
        }
        Approval::Manual => "A merge is only planned. To apply, run the workflow by hand.",
        Approval::None => "Every merge is applied unasked.",
    };
    vec![
        format!(
            "Let only the branch `{branch}` deploy to the environment `{environment}`. {asking}"
        ),
        "Set the secret HEELER_PLAN_KEY to a long random text. It encrypts plans between jobs."
            .to_owned(),
    ]
}

pub(super) fn workflow(pipeline: &Pipeline<'_>) -> Value {
    let mut jobs = Map::new();
    let mut add = |name: &str, job: Value| _ = jobs.insert(name.to_owned(), job);
    let check = json!({ "name": "Check", "run": pipeline.heeler("check --format github") });
    let head = json!({ "if": "github.event_name != 'schedule'" });
    add("check", job(pipeline, head, false, vec![check]));

    // In a container the checkout belongs to another user, which git does not trust unasked.
    let trust = pipeline
        .settings
        .image
        .as_ref()
        .map_or("", |_| "git config --global --add safe.directory \"$GITHUB_WORKSPACE\"\n");
    let base = json!({ "BASE": "${{ github.event.pull_request.base.sha }}" });
    let plan =
        json!({ "name": "Plan", "env": base, "run": format!("{trust}{}\n", pipeline.preview()) });
    add(
        "preview",
        sharded(
            pipeline,
            json!({ "needs": ["check"], "if": IS_OWN_PULL_REQUEST }),
            "preview",
            pipeline.shards,
            Access::Plan,
            vec![plan],
        ),
    );
    let comment = json!({
        "name": "Comment",
        "env": { "GH_TOKEN": "${{ github.token }}", "GH_REPO": "${{ github.repository }}", "NUMBER": "${{ github.event.pull_request.number }}" },
        "run": format!("gh pr comment \"$NUMBER\" --edit-last --create-if-none --body-file {SCRATCH}/summary.md"),
    });
    let mut preview = summary(pipeline, "preview", Some(comment), false);
    preview["permissions"] = json!({ "contents": "read", "pull-requests": "write" });
    add("preview-summary", preview);

    let mut earlier = vec!["check".to_owned()];
    for wave in &pipeline.waves {
        let (plan, apply) = (format!("plan-{}", wave.number), format!("apply-{}", wave.number));
        add(&plan, plan_wave(pipeline, wave, &plan, &earlier));
        add(&format!("{plan}-summary"), summary(pipeline, &plan, None, false));
        add(&apply, apply_wave(pipeline, wave, &plan, &apply));
        add(&format!("{apply}-summary"), summary(pipeline, &apply, None, false));
        earlier = vec![format!("{plan}-summary"), apply];
    }

    let drift = json!({ "name": "Find drift", "run": pipeline.survey("drift") });
    add(
        "drift",
        sharded(
            pipeline,
            json!({ "if": "github.event_name == 'schedule'" }),
            "drift",
            pipeline.shards,
            Access::Plan,
            vec![drift],
        ),
    );
    add("drift-summary", summary(pipeline, "drift", None, true));
    let branches = json!({ "branches": [pipeline.settings.branch] });
    let schedule = json!([{ "cron": pipeline.settings.schedule }]);
    let mut events = json!({ "pull_request": branches, "merge_group": branches, "push": branches, "schedule": schedule });
    if pipeline.settings.approval == Approval::Manual {
        events["workflow_dispatch"] = json!({});
    }
    json!({
        "name": "heeler",
        "on": events,
        "permissions": { "contents": "read" },
        "concurrency": {
            "group": "heeler-${{ github.workflow_ref }}-${{ github.event_name }}",
            "cancel-in-progress": "${{ github.event_name == 'pull_request' }}",
        },
        "defaults": { "run": { "shell": "bash" } },
        "jobs": jobs,
    })
}

/// It checks out and sets up heeler, then takes `steps`.
fn job(pipeline: &Pipeline<'_>, mut job: Value, needs_history: bool, steps: Vec<Value>) -> Value {
    job["runs-on"] = json!("ubuntu-latest");
    if let Some(image) = &pipeline.settings.image {
        job["container"] = json!(image);
    }
    let with = json!({ "fetch-depth": i32::from(!needs_history), "persist-credentials": false });
    let checkout = json!({ "uses": "actions/checkout@v4", "with": with });
    let setup = json!({ "name": "Set up heeler", "run": pipeline.setup() });
    job["steps"] = [checkout, setup].into_iter().chain(steps).collect();
    job
}

fn upload(name: String, path: String) -> Value {
    let with = json!({ "name": name, "path": path, "include-hidden-files": true, "overwrite": true, "retention-days": 7 });
    json!({ "uses": "actions/upload-artifact@v4", "if": "${{ !cancelled() }}", "with": with })
}

/// A job on `shards` runners that signs in, takes `steps`, and hands its report on.
fn sharded(
    pipeline: &Pipeline<'_>,
    mut head: Value,
    name: &str,
    shards: usize,
    access: Access,
    steps: Vec<Value>,
) -> Value {
    head["permissions"] = json!({ "contents": "read", "id-token": "write" });
    head["strategy"] =
        json!({ "fail-fast": false, "matrix": { "shard": (1..=shards).collect::<Vec<_>>() } });
    head["env"]["SHARD"] = json!("${{ matrix.shard }}");
    head["env"]["SHARDS"] = json!(shards);
    let sign_in = sign_in(&mut head, pipeline.clouds, access);
    let report =
        upload(format!("report-{name}-${{{{ matrix.shard }}}}"), format!("{SCRATCH}/reports"));
    job(
        pipeline,
        head,
        matches!(name, "preview" | "drift"),
        sign_in.into_iter().chain(steps).chain([report]).collect(),
    )
}

/// Merges the reports of the job `of`. It fails if a unit did, or with `fails_on_findings` if anything is left to do.
fn summary(
    pipeline: &Pipeline<'_>,
    of: &str,
    publish: Option<Value>,
    fails_on_findings: bool,
) -> Value {
    let head = json!({
        "needs": [of],
        "if": format!("${{{{ !cancelled() && needs.{of}.result != 'skipped' }}}}"),
        "outputs": { "status": "${{ steps.merge.outputs.status }}" },
    });
    let with = json!({ "pattern": format!("report-{of}-*"), "path": format!("{SCRATCH}/reports"), "merge-multiple": true });
    let merge = format!(
        "{}cat {SCRATCH}/summary.md >> \"$GITHUB_STEP_SUMMARY\"\necho \"status=$status\" >> \"$GITHUB_OUTPUT\"\n",
        pipeline.merge()
    );
    let verdict = verdict("STATUS", fails_on_findings);
    let steps = vec![
        json!({ "uses": "actions/download-artifact@v4", "with": with }),
        json!({ "name": "Merge the reports", "id": "merge", "run": merge }),
    ];
    let verdict = json!({ "name": "Conclude", "env": { "STATUS": "${{ steps.merge.outputs.status }}" }, "run": verdict });
    job(pipeline, head, false, steps.into_iter().chain(publish).chain([verdict]).collect())
}

fn gpg(action: &str) -> String {
    format!(
        "gpg --batch --quiet --pinentry-mode loopback --passphrase-fd 3 {action} 3<<<\"${{PLAN_KEY:?set the secret HEELER_PLAN_KEY}}\""
    )
}

fn encrypt_plan() -> Value {
    let seal = gpg(&format!("--yes --symmetric --cipher-algo AES256 --output {SCRATCH}/plan.gpg"));
    let run = format!("tar -cz -C {SCRATCH} plan | {seal}\n");
    json!({ "name": "Encrypt the plan", "env": { "PLAN_KEY": PLAN_KEY }, "run": run })
}

fn is_started_by_hand(pipeline: &Pipeline<'_>) -> String {
    let branch = &pipeline.settings.branch;
    format!("github.event_name == 'workflow_dispatch' && github.ref == 'refs/heads/{branch}'")
}

fn plan_wave(pipeline: &Pipeline<'_>, wave: &Wave, name: &str, earlier: &[String]) -> Value {
    // A wave with nothing to do skips its apply, which must not skip the waves after it.
    let condition = match earlier {
        [summary, apply] => format!(
            "${{{{ !cancelled() && needs.{summary}.result == 'success' && (needs.{apply}.result == 'success' || needs.{summary}.outputs.status == '0') }}}}"
        ),
        _ if pipeline.settings.approval == Approval::Manual => {
            format!("github.event_name == 'push' || ({})", is_started_by_hand(pipeline))
        }
        _ => "github.event_name == 'push'".to_owned(),
    };
    let steps = vec![
        json!({ "name": "Plan", "run": pipeline.plan() }),
        encrypt_plan(),
        upload(format!("{name}-${{{{ matrix.shard }}}}"), format!("{SCRATCH}/plan.gpg")),
    ];
    sharded(
        pipeline,
        json!({ "needs": earlier, "if": condition, "env": { "WAVE": wave.flag } }),
        name,
        wave.shards,
        Access::Plan,
        steps,
    )
}

fn apply_wave(pipeline: &Pipeline<'_>, wave: &Wave, plan: &str, name: &str) -> Value {
    let Settings { environment, approval, .. } = pipeline.settings;
    let asked =
        (*approval == Approval::Manual).then(|| format!(" && {}", is_started_by_hand(pipeline)));
    let head = json!({
        "needs": [format!("{plan}-summary")],
        "if": format!("${{{{ !cancelled() && needs.{plan}-summary.result == 'success' && needs.{plan}-summary.outputs.status == '2'{} }}}}", asked.unwrap_or_default()),
        "environment": environment,
    });
    let artifact = format!("{plan}-${{{{ matrix.shard }}}}");
    let open =
        format!("{} | tar -xz -C {SCRATCH}\n", gpg(&format!("--decrypt {SCRATCH}/plan.gpg")));
    // The folder now says which units are done, and holds any state that a backend did not take.
    let mut keep = [encrypt_plan(), upload(artifact.clone(), format!("{SCRATCH}/plan.gpg"))];
    keep[0]["id"] = json!("keep");
    keep[0]["if"] = json!(
        "${{ always() && (steps.apply.outcome == 'failure' || steps.apply.outcome == 'cancelled') }}"
    );
    keep[1]["if"] = json!("${{ always() && steps.keep.outcome == 'success' }}");
    let steps = [
        json!({ "uses": "actions/download-artifact@v4", "with": { "name": artifact, "path": SCRATCH } }),
        json!({ "name": "Decrypt the plan", "env": { "PLAN_KEY": PLAN_KEY }, "run": open }),
        // With `exec`, the signal that cancels a job reaches heeler.
        json!({ "name": "Apply", "id": "apply", "run": format!("exec {}", pipeline.apply()) }),
    ];
    let steps = steps.into_iter().chain(keep).collect();
    let mut job = sharded(pipeline, head, name, wave.shards, Access::Apply, steps);
    if let (Approval::Reviewers, Some(steps)) = (approval, job["steps"].as_array_mut()) {
        let in_path = environment.replace(' ', "%20").replace('/', "%2F");
        let env = json!({ "GH_TOKEN": "${{ github.token }}", "ENVIRONMENT": in_path });
        // After the set-up, which may be what installs `gh`.
        steps.insert(
            2,
            json!({ "name": "Require reviewers", "env": env, "run": REQUIRE_REVIEWERS }),
        );
        job["permissions"]["actions"] = json!("read");
    }
    job
}
