//! `heeler clean`

use std::path::PathBuf;

use heeler_run::{Cleaning, clean};
use heeler_syntax::{Diagnostic, Diagnostics};
use serde_json::json;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::ui::{self, Format};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only list what would be removed
    #[arg(long)]
    dry_run: bool,

    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result {
    let (mut removed, mut kept) = (Vec::new(), Vec::new());
    for (cache, cleaning) in clean(&context.directory, args.dry_run)? {
        let name = context.name(&cache);
        if matches!(cleaning, Cleaning::Removed) {
            removed.push(name);
            continue;
        }
        let problems = reason_to_keep(&name, cleaning, context);
        context.report(&problems.0);
        kept.push(json!({ "path": name, "reason": problems.summary() }));
    }
    let verb = if args.dry_run { "would remove" } else { "removed" };
    match args.format {
        Format::Json => ui::json_to_stdout(&json!({ "removed": removed, "kept": kept })),
        Format::Text if removed.is_empty() && kept.is_empty() => {
            ui::to_stderr("there is no cache below this folder")
        }
        Format::Text => removed.iter().for_each(|name| ui::to_stdout(format!("{verb} {name}"))),
    }
    Ok(if kept.is_empty() { Exit::Success } else { Exit::Failure })
}

pub(crate) fn reason_to_keep(name: &str, cleaning: Cleaning, context: &Context) -> Diagnostics {
    let holds = |what: &str, files: Vec<PathBuf>, help: &str| {
        let files: Vec<String> = files.iter().map(|file| context.name(file)).collect();
        let message = format!("`{name}` holds {what}, so it is kept\n{}", files.join("\n"));
        Diagnostic::unplaced(message).with_help(help).into()
    };
    match cleaning {
        Cleaning::Removed => Diagnostics::default(),
        Cleaning::Failed(failure) => failure.diagnostics(),
        Cleaning::HoldsCode(files) => {
            holds("generated code", files, "move that code into the unit's folder, or delete it")
        }
        Cleaning::HoldsState(files) => {
            holds("state", files, "give the unit a backend and run it once, or destroy it")
        }
    }
}
