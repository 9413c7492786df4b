//! `heeler manual`: the command reference and the man page, from the definitions that `--help` uses.

mod man;
mod markdown;

use heeler_syntax::Diagnostic;

use crate::error::{Exit, Result};
use crate::ui;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(value_enum)]
    form: Form,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Man,
    Markdown,
    /// What becomes of each of Terragrunt's commands, flags and variables
    Terragrunt,
}

pub(crate) fn run(args: &Args, root: clap::Command) -> Result {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    let text = match args.form {
        Form::Man => man::page(&root).map_err(|error| Diagnostic::unplaced(error.to_string()))?,
        Form::Terragrunt => heeler_terragrunt::reference(),
        Form::Markdown => markdown::reference(&root),
    };
    ui::data_to_stdout(text);
    Ok(Exit::Success)
}

/// The visible commands below `parent` that do something, in the order of `--help`.
fn leaves(parent: &clap::Command) -> Vec<&clap::Command> {
    let visible = parent.get_subcommands().filter(|command| !command.is_hide_set());
    visible.flat_map(|own| if own.has_subcommands() { leaves(own) } else { vec![own] }).collect()
}

/// As in `heeler kit docs`.
fn full_name(command: &clap::Command) -> &str {
    command.get_bin_name().unwrap_or(command.get_name())
}

/// Whether every command takes it, so that it is listed only once.
fn is_shared(argument: &clap::Arg) -> bool {
    argument.is_global_set() || argument.get_id() == "help"
}
