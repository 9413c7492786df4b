//! `heeler lsp`

use heeler_lsp::{Ending, Machine, serve_stdio};
use heeler_run::{cached_download, provider_cache};

use crate::context::Context;
use crate::error::{Exit, Result};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Talk on standard input and output, as it always does. Some editors pass this
    #[arg(long)]
    stdio: bool,
}

pub(crate) fn run(_: &Args, context: &Context) -> Result {
    let machine = Machine { downloads: &cached_download, provider_cache: Some(provider_cache()) };
    Ok(match serve_stdio(&context.directory, &machine)? {
        Ending::Orderly => Exit::Success,
        Ending::Abrupt => Exit::Failure,
    })
}
