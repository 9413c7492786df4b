//! `heeler foundation test`

use std::path::PathBuf;

use heeler_run::{Live, Session, Status, Testing};

use crate::args::driver::{EngineArgs, exit_for};
use crate::args::scope::ScopeArgs;
use crate::args::selection::{ChangedArgs, warn_of_deleted};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ui;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    scope: ScopeArgs,

    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Also prove that each unit's backend can be locked, written and read
    #[arg(long)]
    verify_backend: bool,

    /// Apply each block in the cloud, plan it again and destroy it, in place of its test files
    #[arg(long, conflicts_with_all = ["arguments", "verify_backend"])]
    live: bool,

    /// Also test the blocks that create an account, a subscription or a project
    #[arg(long, requires = "live")]
    create_accounts: bool,

    /// Only destroy what an earlier live test has left
    #[arg(long, requires = "live")]
    clean_up: bool,

    #[command(flatten)]
    changes: ChangedArgs,

    #[command(flatten)]
    engine: EngineArgs,

    /// The engine's command and its arguments
    #[arg(value_name = "ARGS", last = true, default_value = "test")]
    arguments: Vec<String>,
}

pub(crate) fn run(args: Args, context: &Context) -> Result {
    let (foundation, scope) = args.scope.resolve(false, args.engine.settings.can_ask(), context)?;
    let mut options = args.engine.options(args.arguments, false, context)?;
    let live = args
        .live
        .then_some(Live { creates_accounts: args.create_accounts, only_cleans_up: args.clean_up });
    options.testing = Some(Testing { verifies_backend: args.verify_backend, live });
    let console = args.engine.manner().console(&options, context);
    let mut session = Session::new(&context.workspace, &console, options);
    let units = session.units_of(&foundation, &scope)?;
    let mut targets = foundation.test_targets(&scope, &units)?;
    if let Some(changed) =
        args.changes.find(&foundation.directory, &session.options.features, context)?
    {
        targets.retain(|target| changed.units.contains_key(&target.directory));
        args.changes.explain(&changed, targets.iter().map(|target| &*target.directory), context);
        warn_of_deleted(&changed, None, context)?;
    }
    let queue = session.queue_targets(&foundation, &targets)?;
    let reports = args.engine.manner().drive(&mut session, &queue, &console, false, context)?;
    if let Some(path) = args.junit {
        ui::write_junit(&context.directory.join(path), &reports, context)?;
    }
    if args.changes.changed.is_none()
        && reports.iter().all(|report| matches!(report.status, Status::Excluded))
    {
        let help = match reports.iter().any(|report| report.summary.is_some()) {
            true => "pass `--create-accounts` to test such a block",
            false => "name one with `--module` to run it anyway",
        };
        return Err(Error::new("no test ran: every test unit is excluded", help));
    }
    Ok(exit_for(&reports))
}
