//! `heeler backend create`

use clap::builder::FalseyValueParser;
use heeler_run::{Options, Session};
use heeler_units::Filter;

use crate::args::driver::{EngineSettings, exit_for, watch_interrupts};
use crate::args::selection::FilterArgs;
use crate::context::Context;
use crate::error::Result;
use crate::ui::{self, Layout, RunConsole};

#[derive(clap::Args)]
#[command(mut_arg("create_backend", |flag| flag.hide(true)))]
pub(crate) struct Args {
    /// Create the stores of every unit below this folder
    #[arg(long, short, env = "TG_ALL", value_parser = FalseyValueParser::new())]
    all: bool,

    #[command(flatten)]
    filters: FilterArgs,

    #[command(flatten)]
    settings: EngineSettings,
}

pub(crate) fn run(args: Args, context: &Context) -> Result {
    let is_many = args.all || args.filters.ask_for_many(context);
    let filters = is_many.then(|| args.filters.into_filters());
    // The store is the one that `init` would connect to.
    let mut options = args.settings.options(vec!["init".to_owned()], context)?;
    options.bootstraps_backend = true;
    create(options, filters, !args.settings.non_interactive, context)
}

/// Takes this unit, or with `filters` the units below.
pub(crate) fn create(
    options: Options,
    filters: Option<Vec<Filter>>,
    may_ask: bool,
    context: &Context,
) -> Result {
    let is_many = filters.is_some();
    let mut console = RunConsole::new(context);
    console.may_ask = may_ask;
    let session = Session::new(&context.workspace, &console, options);
    let selection = match filters {
        Some(filters) => session.select_below(filters, &[], None)?.0,
        None => session.select_here()?,
    };
    let queue = session.queue(selection)?;
    console.begin(if is_many { Layout::Collected } else { Layout::Bare }, queue.selected());
    watch_interrupts()?;
    let reports = session.create_stores(&queue);
    ui::to_stderr(ui::summary_table(&reports, context));
    Ok(exit_for(&reports))
}
