//! `heeler apply`

use std::path::PathBuf;

use heeler_run::{PlanFolder, Session, apply_arguments};
use path_clean::clean;

use crate::args::driver::{EngineSettings, RolloutArgs};
use crate::args::output::{self, OutputArgs};
use crate::args::selection::PartitionArgs;
use crate::context::Context;
use crate::error::Result;
use crate::ui;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder that `heeler plan --out` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Move local state to a first backend without asking, as after a bootstrap
    #[arg(long)]
    auto_approve: bool,

    /// Skip a unit whose state has changed, if a new plan of it is empty, as in a retried CI job
    #[arg(long)]
    skip_applied: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    partition: PartitionArgs,

    #[command(flatten)]
    engine: EngineSettings,

    /// Flags for the engine's `apply`, as in `-- -lock-timeout=5m`
    #[arg(value_name = "FLAGS", last = true)]
    flags: Vec<String>,

    #[command(flatten)]
    rollout: RolloutArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result {
    let mut options = args.engine.options(apply_arguments(args.flags)?, context)?;
    let path = clean(context.directory.join(&args.folder));
    let (folder, plan) = PlanFolder::open(&path, &mut options)?;
    (options.is_approved, options.skips_applied) = (args.auto_approve, args.skip_applied);
    let console = ui::RunConsole::beside_report(context, !args.engine.non_interactive);
    let mut session = Session::new(&context.workspace, &console, options);
    let mut queue = session.queue_saved(&folder, &plan)?;
    let partition = args.partition.partition();
    queue.partition(partition, false);
    let with_work = folder.units_with_work(&plan);
    args.rollout.arrange(&mut session, &mut queue, |unit| with_work.contains(unit), context)?;
    output::begin(&console, &queue)?;
    args.output.conclude(&session.apply(&queue, &folder, &plan, partition), context)
}
