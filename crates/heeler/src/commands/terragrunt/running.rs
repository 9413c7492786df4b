//! `run`, its shortcuts, `stack run`, `exec` and `backend bootstrap`.

use heeler_run::{Failure, Options, Report};
use heeler_terragrunt::{Line, ReportFile};

use crate::args::driver::{Manner, exit_for};
use crate::commands::backend::create::create;
use crate::commands::run::Run;
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::ui::{self, Format};

pub(super) fn run(line: &Line, context: &Context) -> Result {
    let options =
        Options { uses_colour: ui::stdout_has_colour(), ..line.options(&context.directory)? };
    let report_file = ReportFile::of(line, &options.command, &context.directory)?;
    let non_interactive = line.is_on("non-interactive");
    let run = Run {
        options,
        filters: line.filters(&context.directory)?,
        is_many: line.is_for_many(),
        shows_each_plan: line.is_on("no-auto-approve"),
        manner: Manner { non_interactive, format: Format::Text, is_as_terragrunt: true },
        narrowing: Default::default(),
    };
    let reports = run.carry_out(context)?;
    if let Some(file) = report_file {
        context.write(&file.path, file.text(&reports))?;
    }
    let is_refusal = |report: &Report| matches!(report.status.failure(), Some(Failure::Problem(_)));
    for name in ["config", "download-dir"].into_iter().filter(|name| line.is_on(name)) {
        if reports.iter().any(is_refusal) {
            ui::to_stderr(format_args!(
                "note: to run an `init` that a message asks for, use `terragrunt init` with the same `--{name}`"
            ));
        }
    }
    Ok(reports.iter().find_map(exit_of_child).unwrap_or_else(|| exit_for(&reports)))
}

pub(super) fn bootstrap(line: &Line, context: &Context) -> Result {
    let filters = line.is_for_many().then(|| line.filters(&context.directory)).transpose()?;
    create(line.options(&context.directory)?, filters, !line.is_on("non-interactive"), context)
}

/// Terragrunt passes on the exit code of the engine, a hook or the program that failed.
fn exit_of_child(report: &Report) -> Option<Exit> {
    let Failure::Exited { code, .. } = report.status.failure()? else { return None };
    u8::try_from((*code)?).ok().map(Exit::Child)
}
