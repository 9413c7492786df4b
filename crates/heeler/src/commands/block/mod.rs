//! `heeler block`

mod diff;
mod enable;
mod list;
mod new;
mod permissions;
mod show;

use crate::context::Context;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the blocks of the kit and of a hub
    List(list::Args),
    /// Show a block's inputs, outputs and aliases, and the tenants that use it
    Show(show::Args),
    /// List the permissions that a block needs to plan and to apply, and whether its backplane grants them
    Permissions(permissions::Args),
    /// Start a block: its backplane, its module and their tests
    New(new::Args),
    /// Write a block's backplane unit and test unit, importing it if need be
    Enable(enable::Args),
    /// Compare two versions of a block or module, and say what breaks its callers
    Diff(Box<diff::Args>),
}

pub(crate) fn run(command: Command, context: &Context) -> Result {
    match command {
        Command::List(args) => list::run(&args, context),
        Command::Show(args) => show::run(&args, context),
        Command::Permissions(args) => permissions::run(&args, context),
        Command::New(args) => new::run(args, context),
        Command::Enable(args) => enable::run(args, context),
        Command::Diff(args) => diff::run(&args, context),
    }
}
