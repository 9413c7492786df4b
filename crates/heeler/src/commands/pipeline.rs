//! `heeler pipeline`

use std::num::NonZeroU16;
use std::path::PathBuf;

use heeler_ci::workflow::{Approval, Fleet, Origin, Settings, System, Workflow};
use heeler_repo::Cloud;
use heeler_syntax::Diagnostic;
use heeler_units::relative;
use path_clean::clean;
use serde_json::json;

use crate::args::driver::RolloutArgs;
use crate::args::targets::FoundationArgs;
use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::ui::{self, Format};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The CI system
    #[arg(value_parser = ["github", "gitlab"])]
    system: String,

    /// Where to write the workflow, or `-` to print it [default: the system's own place]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Replace a workflow that is there
    #[arg(long)]
    force: bool,

    /// The most runners that work side by side [default: one for every 50 units]
    #[arg(long, value_name = "N")]
    shards: Option<NonZeroU16>,

    /// The clouds to sign in to with OIDC [default: those of the platforms and backends]
    #[arg(long, value_parser = ["aws", "azure", "gcp"], value_delimiter = ',')]
    cloud: Vec<String>,

    /// The shell command that puts heeler and the engine on PATH, unless the runner has them
    #[arg(long, value_name = "COMMAND")]
    install: Option<String>,

    /// The container image that jobs run in
    #[arg(long, value_name = "IMAGE")]
    image: Option<String>,

    /// The branch whose merges are applied
    #[arg(long, value_name = "NAME", default_value = "main")]
    branch: String,

    /// The environment whose reviewers approve each apply
    #[arg(long, value_name = "NAME", default_value = "production")]
    environment: String,

    /// Who decides on an apply: reviewers of each plan, whoever starts the run by hand, or nobody
    #[arg(long, value_parser = ["reviewers", "manual", "none"], default_value = "reviewers")]
    approval: String,

    /// The repository as its OIDC tokens name it, such as acme/platform or acme@12/platform@34 [default: from the remote `origin`]
    #[arg(long, value_name = "NAME")]
    repository: Option<String>,

    /// Also deploy backplanes and kit modules, which the hub's pipeline identities may not
    #[arg(long)]
    platform_units: bool,

    /// When GitHub looks for drift. GitLab keeps schedules in the project's settings
    #[arg(long, value_name = "CRON", default_value = "17 5 * * *")]
    schedule: String,

    /// Put the engine's text, with the values that change, into the summaries
    #[arg(long)]
    details: bool,

    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    foundation: FoundationArgs,

    #[command(flatten)]
    rollout: RolloutArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result {
    let root = context.repository()?.root;
    let chosen = args.foundation.resolve(false, context)?;
    let warn = |warnings: &[Diagnostic]| context.report(warnings);
    let mut fleet = Fleet::survey(
        &context.workspace,
        &context.directory,
        chosen.as_ref(),
        &args.foundation.scope.named.tenants,
        args.platform_units || args.foundation.bootstrap || args.foundation.scope.module.is_some(),
        warn,
    )?;
    if fleet.is_for_tenants {
        ui::to_stderr(
            "note: the pipeline deploys tenants only; `--platform-units` adds backplanes and kit modules",
        );
    }
    if chosen.is_none() && fleet.has_bootstraps {
        ui::to_stderr(
            "note: the pipeline also applies bootstraps; name a foundation to leave them out",
        );
    }
    if !args.cloud.is_empty() {
        fleet.clouds = args.cloud.iter().filter_map(|name| Cloud::named(name)).collect();
    }
    let scope = &args.foundation.scope;
    let settings = Settings {
        directory: relative(&context.directory, &root),
        foundation: scope.foundation.clone(),
        platform: scope.platform.clone(),
        module: scope.module.clone(),
        tenants: scope.named.tenants.clone(),
        bootstrap: args.foundation.bootstrap,
        tenants_only: fleet.is_for_tenants,
        approval: match args.approval.as_str() {
            "manual" => Approval::Manual,
            "none" => Approval::None,
            _ => Approval::Reviewers,
        },
        repository: args.repository.clone(),
        origin: heeler_run::origin_of(&root).as_deref().and_then(Origin::parse),
        shards: args.shards,
        install: args.install.clone(),
        image: args.image.clone(),
        branch: args.branch.clone(),
        environment: args.environment.clone(),
        schedule: args.schedule.clone(),
        details: args.details,
        canary: args.rollout.canary,
        max_failures: args.rollout.max_failures,
    };
    let system = if args.system == "github" { System::Github } else { System::Gitlab };
    let workflow = Workflow::new(system, &settings, &fleet.wave_sizes, &fleet.clouds)?;
    let Workflow { path, text, .. } = &workflow;
    if args.out.as_deref() == Some("-".as_ref()) {
        ui::data_to_stdout(text);
        return Ok(Exit::Success);
    }
    let path =
        args.out.as_ref().map_or(root.join(path), |path| clean(context.directory.join(path)));
    if !args.force && path.exists() && std::fs::read(&path).ok().as_deref() != Some(text.as_bytes())
    {
        return Err(Error::new(
            format!("`{}` is there already", context.name(&path)),
            "pass `--force` to replace it, or `--out FILE` to write another",
        ));
    }
    std::fs::create_dir_all(path.parent().unwrap_or(&root)).map_err(|error| {
        Diagnostic::unplaced(format!("cannot write `{}`: {error}", context.name(&path)))
    })?;
    context.write(&path, text)?;
    announce(&workflow, &context.name(&path), args.format);
    Ok(Exit::Success)
}

fn announce(workflow: &Workflow, name: &str, format: Format) {
    let Workflow { shards_per_wave: shards, variables, trust, next_steps: steps, .. } = workflow;
    if format == Format::Json {
        return ui::json_to_stdout(
            &json!({ "path": name, "shards_per_wave": shards, "variables": variables, "trust": trust, "next_steps": steps }),
        );
    }
    let most = shards.iter().copied().max().unwrap_or(1);
    ui::to_stdout(format_args!(
        "wrote {name}: {}, on up to {}",
        ui::count(shards.len(), "wave"),
        ui::count(most, "runner")
    ));
    ui::to_stderr("\nBefore you merge it:");
    for (step, number) in steps.iter().zip(1..) {
        ui::to_stderr(format_args!("  {number}. {}", step.replace('\n', "\n       ")));
    }
}
