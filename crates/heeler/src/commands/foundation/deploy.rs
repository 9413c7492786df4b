//! `heeler foundation deploy`

use heeler_run::Session;

use crate::args::driver::{EngineArgs, RolloutArgs, exit_for};
use crate::args::scope::ScopeArgs;
use crate::context::Context;
use crate::error::Result;
use crate::ui::gate::pass_gate;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    scope: ScopeArgs,

    /// Only the bootstrap of each platform, which is otherwise left out
    #[arg(long, conflicts_with_all = ["module", "tenants"])]
    bootstrap: bool,

    /// Apply, destroy and move local state to a first backend without asking
    #[arg(long)]
    auto_approve: bool,

    /// Deploy without running `heeler check` first
    #[arg(long)]
    no_check: bool,

    /// Destroy a unit even if deployed units depend on it
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    engine: EngineArgs,

    /// The engine's command and its arguments
    #[arg(value_name = "ARGS", last = true, default_value = "apply")]
    arguments: Vec<String>,

    #[command(flatten)]
    rollout: RolloutArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result {
    let (foundation, scope) =
        args.scope.resolve(args.bootstrap, args.engine.settings.can_ask(), context)?;
    let mut options = args.engine.options(args.arguments, args.auto_approve, context)?;
    options.is_forced = args.force;
    let console = args.engine.manner().console(&options, context);
    let mut session = Session::new(&context.workspace, &console, options);
    let targets = foundation.deploy_targets(&scope, &session.units_of(&foundation, &scope)?)?;
    let mut queue = session.queue_targets(&foundation, &targets)?;
    args.rollout.arrange(&mut session, &mut queue, |_| true, context)?;
    session.guard_destroy(&queue)?;
    if !args.no_check {
        pass_gate(&session.gate(&queue)?, context)?;
    }
    Ok(exit_for(&args.engine.manner().drive(&mut session, &queue, &console, false, context)?))
}
