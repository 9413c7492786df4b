//! `heeler run`, and the engine's commands that heeler has under their own names.

use clap::builder::FalseyValueParser;
use heeler_run::{Options, Partition, Queue, Report, Session};
use heeler_units::Filter;

use crate::args::driver::{EngineArgs, Manner, RolloutArgs, exit_for};
use crate::args::selection::{ChangedArgs, FilterArgs, PartitionArgs, warn_of_deleted};
use crate::args::tenants::TenantArgs;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ui;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    flags: Flags,

    #[command(flatten)]
    changes: ChangedArgs,

    #[command(flatten)]
    partition: PartitionArgs,

    /// The engine's command and its arguments, as in `-- plan -lock=false`
    #[arg(value_name = "ARGS", required = true, trailing_var_arg = true)]
    arguments: Vec<String>,

    #[command(flatten)]
    rollout: RolloutArgs,
}

/// For `heeler output` and its kin.
#[derive(clap::Args)]
pub(crate) struct VerbArgs {
    #[command(flatten)]
    flags: Flags,

    /// The engine's arguments, after any flags of heeler's
    #[arg(value_name = "ARGS", trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

#[derive(clap::Args)]
struct Flags {
    /// Run in every unit below this folder, in dependency order
    #[arg(long, short, env = "TG_ALL", value_parser = FalseyValueParser::new())]
    all: bool,

    /// Apply, destroy and move local state to a first backend without asking
    #[arg(long)]
    auto_approve: bool,

    /// With --all, show each unit's plan and ask, instead of asking once
    #[arg(long, env = "TG_NO_AUTO_APPROVE", value_parser = FalseyValueParser::new(), conflicts_with = "auto_approve")]
    no_auto_approve: bool,

    /// Destroy a unit even if deployed units depend on it
    #[arg(long)]
    force: bool,

    /// Fail where a unit needs `init`, instead of running it
    #[arg(long, env = "TG_NO_AUTO_INIT", value_parser = FalseyValueParser::new())]
    no_auto_init: bool,

    #[command(flatten)]
    filters: FilterArgs,

    #[command(flatten)]
    named: TenantArgs,

    /// Accepted because including is always strict.
    #[arg(long, hide = true)]
    queue_strict_include: bool,

    #[command(flatten)]
    engine: EngineArgs,
}

/// The ways of choosing units that Terragrunt lacks.
#[derive(Default)]
pub(crate) struct Narrowing {
    tenants: Vec<String>,
    changes: ChangedArgs,
    partition: Partition,
    rollout: RolloutArgs,
}

/// One command of the engine in one unit or many, whichever command line has asked for it.
pub(crate) struct Run {
    pub options: Options,
    pub filters: Vec<Filter>,
    pub is_many: bool,
    pub shows_each_plan: bool,
    pub manner: Manner,
    pub narrowing: Narrowing,
}

pub(crate) fn run(args: Args, context: &Context) -> Result {
    let Args { flags, changes, partition, arguments, rollout } = args;
    let narrowing =
        Narrowing { tenants: Vec::new(), changes, partition: partition.partition(), rollout };
    Ok(exit_for(&flags.into_run(arguments, narrowing, context)?.carry_out(context)?))
}

pub(crate) fn run_verb(verb: &str, args: VerbArgs, context: &Context) -> Result {
    let arguments = [vec![verb.to_owned()], args.arguments].concat();
    let run = args.flags.into_run(arguments, Narrowing::default(), context)?;
    if verb == "import" && run.is_many {
        return Err(Error::new(
            "one object cannot be imported into many units",
            "run this in one unit",
        ));
    }
    Ok(exit_for(&run.carry_out(context)?))
}

impl Flags {
    fn into_run(
        self,
        arguments: Vec<String>,
        narrowing: Narrowing,
        context: &Context,
    ) -> Result<Run> {
        let narrowing = Narrowing { tenants: self.named.tenants, ..narrowing };
        let is_many = self.all
            || self.filters.ask_for_many(context)
            || !narrowing.tenants.is_empty()
            || narrowing.changes.changed.is_some()
            || narrowing.partition != Partition::default();
        let options = self.engine.options(arguments, self.auto_approve, context)?;
        Ok(Run {
            options: Options { is_forced: self.force, skips_init: self.no_auto_init, ..options },
            filters: self.filters.into_filters(),
            is_many,
            shows_each_plan: self.no_auto_approve,
            manner: self.engine.manner(),
            narrowing,
        })
    }
}

impl Run {
    pub(crate) fn carry_out(self, context: &Context) -> Result<Vec<Report>> {
        let Self { mut options, filters, is_many, shows_each_plan, manner, narrowing } = self;
        let Narrowing { tenants, changes, partition, rollout } = narrowing;
        // As in Terragrunt, one yes covers all units.
        let approves_all = is_many && options.command.needs_approval() && !shows_each_plan;
        options.implied_flags = implied_flags(&options, is_many, approves_all);
        if approves_all {
            options.command.approve();
            options.is_approved = manner.non_interactive;
        }
        // Terragrunt's users count on its question, even with `-auto-approve`.
        let is_grave = matches!(options.command.name(), "apply" | "destroy" | "state");
        let asks_once = approves_all || (is_many && manner.is_as_terragrunt && is_grave);
        let console = manner.console(&options, context);
        let mut session = Session::new(&context.workspace, &console, options);
        let (selection, changed) = match is_many {
            true => session.select_below(filters, &tenants, changes.changed.as_deref())?,
            false => (session.select_here()?, None),
        };
        if let Some(changed) = &changed {
            changes.explain(changed, selection.units.iter().map(AsRef::as_ref), context);
            warn_of_deleted(changed, Some(&session), context)?;
        }
        let mut queue = session.queue(selection)?;
        queue.partition(partition, session.options.command.destroys());
        if rollout.is_given() {
            rollout.arrange(&mut session, &mut queue, |_| true, context)?;
        }
        session.guard_destroy(&queue)?;
        if asks_once && !manner.non_interactive && queue.selected() > 0 {
            require_yes(&session.options, &queue, &manner, context)?;
        }
        manner.drive(&mut session, &queue, &console, !is_many, context)
    }
}

/// In the order in which Terragrunt adds them.
fn implied_flags(options: &Options, is_many: bool, approves_all: bool) -> Vec<&'static str> {
    let may_ask =
        matches!(options.command.name(), "apply" | "import" | "init" | "plan" | "refresh");
    let typed = options.command.typed_words();
    let flags = [
        ("-no-color", !options.uses_colour),
        ("-auto-approve", approves_all),
        ("-input=false", is_many && may_ask),
    ];
    let is_typed = |flag: &str| typed.iter().any(|word| word == flag);
    flags.into_iter().filter(|(flag, is_due)| *is_due && !is_typed(flag)).map(|own| own.0).collect()
}

fn require_yes(options: &Options, queue: &Queue, manner: &Manner, context: &Context) -> Result<()> {
    let (name, units) = (options.command.name(), ui::count(queue.units().count(), "unit"));
    let is_blind = options.command.is_on("auto-approve");
    let question = format!(
        "Run `{name}` in {units}{}?",
        if is_blind { " without seeing the plans" } else { "" }
    );
    if !ui::can_ask() && !manner.is_as_terragrunt {
        return Err(Error::new(
            "there is no terminal to ask for approval on",
            "pass `--non-interactive` or `--auto-approve`",
        ));
    }
    queue.units().for_each(|unit| ui::to_stderr(format!("  {}", context.name(unit))));
    if !ui::confirm(&question) {
        return Err(Error::new(
            "nothing was run",
            "`--no-auto-approve` shows each plan before it asks, and `--non-interactive` answers yes",
        ));
    }
    Ok(())
}
