//! `render`, `info print`, and the commands on stacks that run no command of the user's.

use std::path::{Path, PathBuf};

use heeler_fs::Mode;
use heeler_run::{Cleaning, Session};
use heeler_syntax::Diagnostic;
use heeler_terragrunt::{Line, stack_outputs_text};
use heeler_units::{CONFIG_FILE, config_in};
use heeler_value::Secrets;
use serde_json::json;

use crate::args::driver::watch_interrupts;
use crate::commands::{clean, render};
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::ui::{self, RunConsole};

pub(super) fn with_session(
    line: &Line,
    context: &Context,
    work: impl FnOnce(&Session<'_>) -> Result,
) -> Result {
    let options = line.options(&context.directory)?;
    let console = RunConsole::beside_report(context, !line.is_on("non-interactive"));
    watch_interrupts()?;
    work(&Session::new(&context.workspace, &console, options))
}

/// A unit that fails does not stop the others, unless `--fail-fast` says so.
pub(super) fn in_each(
    units: &[PathBuf],
    line: &Line,
    context: &Context,
    work: impl Fn(&Path) -> Result<()>,
) -> Exit {
    let mut exit = Exit::Success;
    for error in units.iter().filter_map(|unit| work(unit).err()) {
        context.report(&error.0.0);
        exit = Exit::Failure;
        if line.is_on("fail-fast") || heeler_process::is_interrupted() {
            break;
        }
    }
    exit
}

fn selected(session: &Session<'_>, line: &Line, context: &Context) -> Result<Vec<PathBuf>> {
    Ok(match line.is_for_many() {
        true => session.units_on_disk(line.filters(&context.directory)?)?,
        false => session.select_here()?.units,
    })
}

fn config_of(unit: &Path, session: &Session<'_>, context: &Context) -> PathBuf {
    let given = session.options.overrides.config.clone();
    given.or_else(|| config_in(&context.workspace, unit)).unwrap_or_else(|| unit.join(CONFIG_FILE))
}

pub(super) fn render(line: &Line, context: &Context) -> Result {
    let format = line.format(&["hcl", "json"])?;
    let name =
        line.text("out").map_or_else(|| format!("terragrunt.rendered.{format}"), str::to_owned);
    with_session(line, context, |session| {
        Ok(in_each(&selected(session, line, context)?, line, context, |unit| {
            let text = render::text(&session.render(unit)?, format == "json", Secrets::Show)?;
            if !line.is_on("write") {
                ui::unmasked_to_stdout(text);
                return Ok(());
            }
            let path = config_of(unit, session, context).with_file_name("").join(&name);
            let written = std::fs::create_dir_all(path.parent().unwrap_or(unit))
                .and_then(|()| heeler_fs::replace(&path, text.as_bytes(), Mode::Exactly(0o600)));
            let cannot = |error| format!("cannot write `{}`: {error}", context.name(&path));
            Ok(written.map_err(|error| Diagnostic::unplaced(cannot(error)))?)
        }))
    })
}

pub(super) fn info(line: &Line, context: &Context) -> Result {
    with_session(line, context, |session| {
        Ok(in_each(&selected(session, line, context)?, line, context, |unit| {
            let (cache, workdir, engine) = session.locate(unit)?;
            ui::json_to_stdout(&json!({
                "config_path": config_of(unit, session, context).to_string_lossy(),
                "download_dir": cache.to_string_lossy(),
                "iam_role": session.role_arn(unit)?,
                "terraform_binary": engine,
                "terraform_command": "print",
                "working_dir": workdir.to_string_lossy(),
            }));
            Ok(())
        }))
    })
}

pub(super) fn generate_stacks(line: &Line, context: &Context) -> Result {
    with_session(line, context, |session| {
        if !session.options.skips_stacks {
            session.generate_stacks_here(line.filters(&context.directory)?)?;
        }
        Ok(Exit::Success)
    })
}

pub(super) fn stack_outputs(line: &Line, context: &Context) -> Result {
    let (format, index) = (line.format(&["hcl", "json", "raw"])?, line.operands.first());
    with_session(line, context, |session| {
        let outputs = session.stack_outputs(line.filters(&context.directory)?)?;
        ui::unmasked_to_stdout(stack_outputs_text(&outputs, index.map(String::as_str), format)?);
        Ok(Exit::Success)
    })
}

pub(super) fn clean_stacks(context: &Context) -> Result {
    let mut exit = Exit::Success;
    for (folder, cleaning) in heeler_run::clean_stacks(&context.directory)? {
        let name = context.name(&folder);
        if matches!(cleaning, Cleaning::Removed) {
            ui::to_stderr(format_args!("cleaned {name}"));
        } else {
            context.report(&clean::reason_to_keep(&name, cleaning, context).0);
            exit = Exit::Failure;
        }
    }
    Ok(exit)
}
