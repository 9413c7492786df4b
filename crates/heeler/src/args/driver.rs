//! What the commands that drive the engine share: their flags, approval, and the closing table.

use std::num::NonZeroUsize;
use std::path::Path;

use clap::builder::FalseyValueParser;
use heeler_run::{EngineCommand, Options, Queue, Report, Session, Status};
use heeler_syntax::Diagnostic;

use super::role::RoleArgs;
use super::selection::FeatureArgs;
use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::ui::{self, Format, Layout, RunConsole};

/// For commands that pass a command of the user's on to the engine.
#[derive(clap::Args)]
pub(crate) struct EngineArgs {
    #[command(flatten)]
    pub settings: EngineSettings,

    /// Run a unit even if one that it depends on has failed
    #[arg(long, env = "TG_QUEUE_IGNORE_ERRORS", value_parser = FalseyValueParser::new())]
    queue_ignore_errors: bool,

    /// With json, print each unit's result and send the engine's output to standard error
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Args)]
pub(crate) struct EngineSettings {
    /// Never ask a question
    #[arg(long, env = "TG_NON_INTERACTIVE", value_parser = FalseyValueParser::new())]
    pub non_interactive: bool,

    /// How many units run at once [default: twice the cores, from 4 to 16]
    #[arg(long, value_name = "N", env = "TG_PARALLELISM")]
    parallelism: Option<NonZeroUsize>,

    /// The engine to run [default: tofu, else terraform]
    #[arg(long, value_name = "PROGRAM", env = "TG_TF_PATH")]
    tf_path: Option<String>,

    #[command(flatten)]
    features: FeatureArgs,

    /// Ignore the `retry` rules of units
    #[arg(long, env = "TG_NO_AUTO_RETRY", value_parser = FalseyValueParser::new())]
    no_auto_retry: bool,

    /// First create the S3 or GCS store of each unit's `remote_state`, if it is missing
    #[arg(long, alias = "backend-bootstrap", env = "TG_BACKEND_BOOTSTRAP", value_parser = FalseyValueParser::new())]
    create_backend: bool,

    /// Leave the settings of a store that exists as they are
    #[arg(long, env = "TG_DISABLE_BUCKET_UPDATE", value_parser = FalseyValueParser::new())]
    disable_bucket_update: bool,

    #[arg(long, hide = true, env = "TG_BACKEND_REQUIRE_BOOTSTRAP", value_parser = FalseyValueParser::new())]
    backend_require_bootstrap: bool,

    #[command(flatten)]
    role: RoleArgs,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Rolling out")]
pub(crate) struct RolloutArgs {
    /// Take this many tenants first, and the others only if all of those succeed
    #[arg(long, value_name = "N")]
    pub canary: Option<NonZeroUsize>,

    /// Start no further unit once this many have failed
    #[arg(long, value_name = "N")]
    pub max_failures: Option<NonZeroUsize>,
}

impl RolloutArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.canary.is_some() || self.max_failures.is_some()
    }

    /// Only a tenant for which `has_work` holds makes a canary.
    pub(crate) fn arrange(
        &self,
        session: &mut Session<'_>,
        queue: &mut Queue,
        has_work: impl Fn(&Path) -> bool,
        context: &Context,
    ) -> Result<()> {
        session.options.max_failures = self.max_failures.map(NonZeroUsize::get);
        let Some(count) = self.canary else { return Ok(()) };
        let canaries = queue.put_canaries_first(count.get(), &session.options, has_work)?;
        let canaries: Vec<String> = canaries.iter().map(|unit| context.name(unit)).collect();
        if !canaries.is_empty() {
            ui::to_stderr(format_args!("canaries: {}", canaries.join(", ")));
        }
        Ok(())
    }
}

impl EngineSettings {
    pub(crate) fn options(&self, arguments: Vec<String>, context: &Context) -> Result<Options> {
        let command = EngineCommand::typed(&arguments)?;
        Ok(Options {
            is_approved: command.is_on("auto-approve"),
            command,
            features: self.features.to_map(),
            directory: context.directory.clone(),
            engine: self.tf_path.clone().filter(|name| !name.is_empty()),
            bootstraps_backend: self.create_backend,
            requires_backend: self.backend_require_bootstrap,
            keeps_backend_settings: self.disable_bucket_update,
            role: self.role.to_role(),
            skips_retries: self.no_auto_retry,
            uses_colour: ui::stdout_has_colour(),
            parallelism: self.parallelism.map(NonZeroUsize::get),
            ..Options::default()
        })
    }

    pub(crate) fn can_ask(&self) -> bool {
        !self.non_interactive && ui::can_ask()
    }
}

impl EngineArgs {
    /// Options for running `arguments`. With `approves`, the engine does not ask before it applies.
    pub(crate) fn options(
        &self,
        arguments: Vec<String>,
        approves: bool,
        context: &Context,
    ) -> Result<Options> {
        let mut options = self.settings.options(arguments, context)?;
        if approves {
            options.is_approved = true;
            options.command.approve();
        }
        Ok(Options { runs_dependants_of_failures: self.queue_ignore_errors, ..options })
    }

    pub(crate) fn manner(&self) -> Manner {
        let non_interactive = self.settings.non_interactive;
        Manner { non_interactive, format: self.format, is_as_terragrunt: false }
    }
}

/// How a run deals with the person or the script that has started it.
pub(crate) struct Manner {
    pub non_interactive: bool,
    pub format: Format,
    /// Whether answers may come from a pipe, and standard output is the engine's alone.
    pub is_as_terragrunt: bool,
}

impl Manner {
    pub(crate) fn console<'c>(&self, options: &Options, context: &'c Context) -> RunConsole<'c> {
        let mut console = RunConsole::new(context);
        console.reserves_stdout = self.format == Format::Json;
        console.is_machine_readable =
            ["json", "raw"].iter().any(|flag| options.command.is_on(flag))
                || options.command.name() == "state"
                || self.is_as_terragrunt;
        console.may_ask = !self.non_interactive;
        console
    }

    /// Runs `queue`. `is_bare` is for a command that by its nature has one unit.
    pub(crate) fn drive(
        &self,
        session: &mut Session<'_>,
        queue: &Queue,
        console: &RunConsole<'_>,
        is_bare: bool,
        context: &Context,
    ) -> Result<Vec<Report>> {
        let (asks, is_alone) =
            (session.options.command.needs_approval(), queue.units().count() <= 1);
        if asks && !self.is_as_terragrunt && (self.non_interactive || !ui::can_ask()) {
            let message = format!(
                "`{}` shows each plan and asks, but there is nobody to ask",
                session.options.command.name()
            );
            return Err(Error::new(message, "pass `--auto-approve`, or run it in a terminal"));
        }
        session.options.is_interactive =
            asks || (is_alone && !self.non_interactive && (is_bare || ui::can_ask()));
        let layout = match (is_bare, asks || is_alone || session.options.parallelism == Some(1)) {
            (true, _) => Layout::Bare,
            (_, true) => Layout::Sequential,
            _ => Layout::Collected,
        };
        console.begin(layout, queue.selected());
        watch_interrupts()?;
        let reports = session.run(queue);
        if self.format == Format::Json {
            ui::json_to_stdout(&ui::reports_as_json(&reports, context));
        } else if !is_bare && !reports.is_empty() {
            ui::to_stderr(ui::summary_table(&reports, context));
        }
        Ok(reports)
    }
}

pub(crate) fn watch_interrupts() -> Result<()> {
    let announce =
        || ui::to_stderr("\ninterrupted: waiting for each engine to stop and save its state");
    Ok(heeler_process::watch_interrupts(announce)
        .map_err(|error| Diagnostic::unplaced(format!("cannot handle interrupts: {error}")))?)
}

pub(crate) fn exit_for(reports: &[Report]) -> Exit {
    let any = |test: fn(&Status) -> bool| reports.iter().any(|report| test(&report.status));
    if any(|status| matches!(status, Status::Failed(_) | Status::Skipped(_))) {
        Exit::Failure
    } else if any(|status| matches!(status, Status::HasChanges)) {
        Exit::Changes
    } else {
        Exit::Success
    }
}

/// For a command that only fetches code or reads state, and has no flags for the engine.
pub(crate) fn with_session<T>(
    context: &Context,
    may_ask: bool,
    work: impl FnOnce(&Session<'_>) -> T,
) -> T {
    let console = RunConsole::beside_report(context, may_ask);
    let engine = std::env::var("TG_TF_PATH").ok().filter(|name| !name.is_empty());
    let options = Options { directory: context.directory.clone(), engine, ..Options::default() };
    work(&Session::new(&context.workspace, &console, options))
}
