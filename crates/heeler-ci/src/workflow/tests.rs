use std::num::NonZero;

use insta::assert_snapshot;

use super::*;

const CLOUDS: [Cloud; 3] = [Cloud::Aws, Cloud::Azure, Cloud::Gcp];

fn plain() -> Settings {
    Settings {
        directory: ".".to_owned(),
        branch: "main".to_owned(),
        environment: "production".to_owned(),
        schedule: "17 5 * * *".to_owned(),
        ..Settings::default()
    }
}

fn with_every_flag() -> Settings {
    Settings {
        directory: "it's $(here) #: \"é\" *".to_owned(),
        foundation: Some("prod".to_owned()),
        platform: Some("az".to_owned()),
        module: Some("tenants/a b".to_owned()),
        bootstrap: true,
        install: Some("./install\nheeler --version".to_owned()),
        image: Some("example/tools:1".to_owned()),
        environment: "no".to_owned(),
        details: true,
        origin: Origin::parse("git@git.example.com:acme/platform.git"),
        canary: NonZero::new(2),
        max_failures: NonZero::new(3),
        ..plain()
    }
}

/// For GitHub, and for GitLab.
fn documents(settings: &Settings, sizes: &[usize]) -> [Value; 2] {
    let clouds = CLOUDS.into();
    [
        github::workflow(&Pipeline::new(settings, sizes, &clouds, github::MAX_SHARDS)),
        gitlab::workflow(&Pipeline::new(settings, sizes, &clouds, gitlab::MAX_SHARDS)),
    ]
}

fn written(system: System, settings: &Settings, sizes: &[usize], clouds: &[Cloud]) -> String {
    let workflow =
        Workflow::new(system, settings, sizes, &clouds.iter().copied().collect()).unwrap();
    format!("{}\n{}\n\n{}", workflow.path, workflow.next_steps.join("\n"), workflow.text)
}

fn refusal(system: System, settings: &Settings) -> String {
    Workflow::new(system, settings, &[1], &BTreeSet::new()).err().unwrap().message.clone()
}

#[test]
fn github_with_no_flag() {
    assert_snapshot!(written(System::Github, &plain(), &[1], &[]));
}

#[test]
fn github_with_every_flag() {
    assert_snapshot!(written(System::Github, &with_every_flag(), &[1, 51], &CLOUDS));
}

#[test]
fn gitlab_with_no_flag() {
    assert_snapshot!(written(System::Gitlab, &plain(), &[1], &[]));
}

#[test]
fn gitlab_with_every_flag() {
    assert_snapshot!(written(System::Gitlab, &with_every_flag(), &[1, 51], &CLOUDS));
}

#[test]
fn only_the_check_runs_for_a_fork_and_only_an_apply_waits_for_approval() {
    let [github, gitlab] = documents(&plain(), &[1, 1]);
    for (name, job) in github["jobs"].as_object().unwrap() {
        let (condition, needs) =
            (job["if"].as_str().unwrap(), job["needs"][0].as_str().unwrap_or_default());
        let is_guarded = [
            "== github.repository",
            "== 'push'",
            "== 'schedule'",
            &format!("needs.{needs}.result"),
        ]
        .iter()
        .any(|guard| condition.contains(guard));
        assert_eq!(is_guarded, name != "check", "{name}");
        assert_eq!(
            job["environment"] == "production",
            matches!(name.as_str(), "apply-1" | "apply-2"),
            "{name}"
        );
    }
    assert!(
        github["jobs"]["check"]["permissions"].is_null() && gitlab["check"]["id_tokens"].is_null()
    );
    assert!(
        gitlab[".preview"]["rules"][0]["if"]
            .as_str()
            .unwrap()
            .contains("SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID")
    );
    assert_eq!(
        (&gitlab["apply-2-1"]["needs"][0]["job"], &gitlab["approve-2"]["rules"][0]["when"]),
        (&json!("approve-2"), &json!("manual"))
    );
}

#[test]
fn a_large_and_deep_fleet_stays_within_each_systems_limits() {
    let with_shards = |shards| Settings { shards: NonZero::new(shards), ..plain() };
    assert_eq!(refusal(System::Github, &with_shards(257)), "this system takes at most 256 shards");
    assert_eq!(refusal(System::Gitlab, &with_shards(51)), "this system takes at most 50 shards");
    let sizes = [vec![288], vec![1; 13]].concat();
    let github = Workflow::new(System::Github, &with_shards(256), &sizes, &BTreeSet::new());
    assert_eq!(github.unwrap().shards_per_wave, [256, 1, 1, 1, 1, 1, 1, 1, 1, 5]);
    let [_, gitlab] = documents(&with_shards(50), &sizes);
    let jobs = gitlab.as_object().unwrap().values();
    assert_eq!(jobs.filter_map(|job| Some(job["needs"].as_array()?.len())).max(), Some(50));
    assert_eq!(gitlab["plan-10-1"]["variables"]["WAVE"], "10+");
}

#[test]
fn text_that_a_system_would_substitute_is_refused() {
    let refusals = [
        Settings { directory: "${{ secrets.KEY }}".to_owned(), ..plain() },
        Settings { module: Some("$[[ inputs.key ]]".to_owned()), ..plain() },
        Settings { platform: Some("a\0b".to_owned()), ..plain() },
        Settings { branch: "a\"||\"b".to_owned(), ..plain() },
        Settings { install: Some(" ".to_owned()), ..plain() },
        Settings { schedule: "daily".to_owned(), ..plain() },
    ]
    .map(|settings| refusal(System::Github, &settings));
    assert_snapshot!(refusals.join("\n"), @r#"
    "${{ secrets.KEY }}" cannot be written into a workflow as plain text
    "$[[ inputs.key ]]" cannot be written into a workflow as plain text
    "a\0b" cannot be written into a workflow as plain text
    "a\"||\"b" cannot be written into a workflow as plain text
    " " cannot be written into a workflow as plain text
    `--schedule` is not a cron expression
    "#);
}

#[test]
fn a_merge_is_applied_unasked_only_by_name() {
    let with = |approval| documents(&Settings { approval, ..plain() }, &[1]);
    let checks_reviewers = |github: &Value| {
        let mut steps = github["jobs"]["apply-1"]["steps"].as_array().unwrap().iter();
        steps.position(|step| step["name"] == "Require reviewers")
    };
    let waits_for_hand = |github: &Value| {
        github["jobs"]["apply-1"]["if"].as_str().unwrap().contains("'workflow_dispatch'")
    };
    let found = [Approval::Reviewers, Approval::Manual, Approval::None].map(with).map(
        |[github, gitlab]| {
            assert!(gitlab[".apply"]["environment"].is_null());
            (
                checks_reviewers(&github),
                waits_for_hand(&github),
                gitlab["approve-1"]["rules"][0]["when"] == "manual",
            )
        },
    );
    assert_eq!(found, [(Some(2), false, true), (None, true, true), (None, false, false)]);
}

#[test]
fn subjects_name_the_repository_as_its_tokens_do() {
    let subjects = |system, origin: &str, repository: Option<&str>, cloud| {
        let settings = Settings {
            origin: Origin::parse(origin),
            repository: repository.map(str::to_owned),
            environment: "prod:eu".to_owned(),
            ..plain()
        };
        let Trust { issuer, plan_subjects, apply_subjects, caveats } =
            Trust::new(system, &settings, &[cloud].into());
        let [plan, apply] = [plan_subjects, apply_subjects].map(|all| all.join(" "));
        format!("{issuer}, {} to check\n  {plan}\n  {apply}", caveats.len())
    };
    let all = [
        subjects(System::Github, "https://github.com/acme/platform.git", None, Cloud::Aws),
        subjects(System::Github, "git@github.com:a/b", Some("repo:acme@1/platform@2"), Cloud::Gcp),
        subjects(System::Github, "/srv/git/platform.git", None, Cloud::Aws),
        subjects(System::Gitlab, "ssh://git@git.example.com:22/a/b/c.git/", None, Cloud::Aws),
        subjects(System::Gitlab, "https://git.example.com:8443/a/b", None, Cloud::Azure),
    ];
    assert_snapshot!(all.join("\n"));
}
