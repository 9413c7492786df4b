//! `heeler backend`

pub(crate) mod create;

use crate::context::Context;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Create the S3 or GCS store of this unit's `remote_state`: private, versioned and encrypted
    Create(Box<create::Args>),
}

pub(crate) fn run(command: Command, context: &Context) -> Result {
    match command {
        Command::Create(args) => create::run(*args, context),
    }
}
