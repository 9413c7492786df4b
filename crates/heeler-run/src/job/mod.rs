//! One unit's turn: evaluate it, prepare its working directory, and run the engine there.
//!
//! Evaluating a unit reads its dependencies' outputs, and guarding it reads its dependants' states.
//! Each of those is a turn too, so the hosts and the guards are in this folder.

mod apply;
mod arguments;
mod aws;
mod backend;
mod configs;
mod deployed;
mod destroy;
mod drift;
mod fingerprint;
mod forecast;
mod guard;
mod hooks;
mod host;
mod init;
mod inputs;
mod live;
mod migrate;
mod moving;
mod outputs;
mod own_state;
mod plan;
mod plan_files;
mod prepare;
mod program;
mod retiring;
mod state_store;
mod stored;
mod testing;
mod unwritten;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_process::{Environment, Finished, Lock, Process, Secrets, Stream, Terminal};
use heeler_syntax::Diagnostic;
use heeler_units::{Config, Context, Evaluated, Record, Unit};

pub(crate) use apply::apply;
pub(crate) use drift::drift;
pub(crate) use forecast::Forecasts;
pub(crate) use host::RunHost;
pub(crate) use moving::{arrive, depart};
pub use plan::PlanRequest;
pub(crate) use plan::{Turn, plan};
pub(crate) use retiring::{
    Holdings, holdings, rehearse_destroy, require_removable, retire, withheld,
};
pub(crate) use state_store::create_store;

use crate::engine::Engine;
use crate::failure::Ending;
use crate::names::lock_of;
use crate::setup::Setup;
use crate::state::{Journal, Slot, Title};
use crate::workdir::Workdir;
use crate::{EngineCommand, Failure, Outcome, Report, Session, Status};

struct Job<'a> {
    session: &'a Session<'a>,
    config: Config,
    /// `None` while reading outputs, if nothing can need them.
    inputs: Option<Record>,
    engine: Arc<Engine>,
    workdir: Workdir,
    /// What stands before the `//` of the source, on this machine.
    package: PathBuf,
    setup: Setup,
    lock: Lock,
    slot: Slot,
    /// What the unit owns, once it is prepared.
    title: Title,
    /// The command that this turn is for, whose variables and environment heeler's own calls get too.
    own_command: EngineCommand,
    /// The `plan` whose variables count as the unit's.
    plan_command: EngineCommand,
    /// The journal of the `tenant move` that has brought the unit here.
    arrival: Option<Journal>,
    prevents_destroy: Evaluated<bool>,
    /// Whether heeler has made the plan file itself, and knows that it is no destroy.
    trusts_plan_file: bool,
    is_freshly_initialized: bool,
    /// Whether the apply that has just ended is what changed the backend.
    has_bootstrapped: bool,
    /// Whether this only serves another unit, so that nothing is shown.
    is_quiet: bool,
    /// Whether a summary takes the place of what the engine prints.
    is_summarized: bool,
    /// Whether the engine is undoing a live test, which an interrupt must not keep it from.
    is_cleaning_up: bool,
    /// The titles of the engine's warnings in its last plan.
    warnings: BTreeSet<String>,
}

/// Runs the session's command in the unit of `report`, and fills that in.
pub(crate) fn run(session: &Session<'_>, report: &mut Report) -> Outcome {
    let (directory, options) = (report.unit.clone(), &session.options);
    let host = RunHost::new(session, &directory);
    let live = options.testing.and_then(|testing| testing.live);
    // A live test applies, so it must not get the mocks that a unit allows for `test`.
    let own_command =
        if live.is_some() { EngineCommand::named("apply") } else { options.command.clone() };
    let invocation = &session.invocation_of(&own_command);
    let unit = Unit::load(Context { invocation, ..session.context(&host) }, &directory)?;
    unit.validate()?;
    if unit.exclusion()?.is_some_and(|exclusion| exclusion.prevents(options.command.name())) {
        report.status = Status::Excluded;
        return Ok(());
    }
    if options.command.destroys() && unit.prevents_destroy()? {
        return Err(destroy::protected(&session.name(&directory)));
    }
    unit.evaluate_locals()?;
    unit.resolve_dependencies()?;
    let (config, inputs) = (unit.config()?, unit.inputs()?);
    unit.take_warnings().0.iter().for_each(|warning| session.console.warn(warning));
    let backplane =
        options.testing.map(|_| testing::backplane_configuration(&unit)).transpose()?.flatten();
    let mut job = Job::start(session, &directory, config, Some(inputs), false)?;
    job.prevents_destroy = unit.prevents_destroy();
    let command = job.merged(&options.command)?;
    job.guard_arguments(&command)?;
    job.prepare()?;
    if let Some(block) = &backplane {
        job.inject(block)?;
    }
    let result = match (live, &options.program) {
        (Some(live), _) => {
            job.own_command = own_command;
            job.test_live(live, backplane.as_ref().map(|block| &*block.contents), report)
        }
        (None, Some(program)) => job.run_program(program),
        (None, None) => job.execute(report),
    };
    session.forget_state(&directory);
    let kept = job.keep_state_beside_unit();
    result.and(kept)?;
    if command.name() == "apply" && !command.destroys() {
        job.follow_bootstrap(|| Unit::load(session.context(&host), &directory)?.config())?;
        job.warn_of_cached_state()?;
    }
    Ok(())
}

impl<'a> Job<'a> {
    fn start(
        session: &'a Session<'a>,
        unit: &Path,
        config: Config,
        inputs: Option<Record>,
        is_quiet: bool,
    ) -> Outcome<Self> {
        let engine = session.engine(config.engine.as_ref())?;
        if let Some((constraint, span)) = &config.engine_constraint {
            engine.require_version(constraint, *span)?;
        }
        let lock = Lock::acquire(
            &lock_of(unit),
            &session.name(unit),
            session.options.command.name(),
            is_quiet,
        )?;
        let workdir = Workdir::locate(unit, &config)?;
        let given = inputs.iter().filter_map(|inputs| inputs.get("inputs"));
        let settings = config.remote_state.iter().flat_map(|state| &state.settings);
        given
            .chain(settings.map(|(_, value)| value))
            .for_each(|value| Secrets::marked_in(value).remember());
        Ok(Self {
            session,
            slot: prepare::slot_of(unit, &config),
            title: Title { record: crate::state::Record::new(unit), stores: Vec::new() },
            own_command: match is_quiet {
                true => EngineCommand::named("output"),
                false => session.options.command.clone(),
            },
            plan_command: EngineCommand::named("plan"),
            arrival: None,
            prevents_destroy: Ok(false),
            trusts_plan_file: false,
            is_freshly_initialized: false,
            has_bootstrapped: false,
            config,
            inputs,
            engine,
            workdir,
            package: PathBuf::new(),
            setup: Setup::default(),
            lock,
            is_quiet,
            is_summarized: false,
            is_cleaning_up: false,
            warnings: BTreeSet::new(),
        })
    }

    fn unit(&self) -> &Path {
        &self.workdir.unit
    }

    fn name(&self) -> String {
        self.session.name(self.unit())
    }

    /// Runs the user's command, with all that surrounds it.
    fn execute(&mut self, report: &mut Report) -> Outcome {
        let options = &self.session.options;
        let finished = self.with_error_rules(|job| match options.command.name() {
            "init" => job.init(Some(&options.command)),
            "version" | "fmt" => job.command(&job.merged(&options.command)?),
            _ => {
                job.init_if_allowed()?;
                let command = job.merged(&job.with_plan_file(&options.command)?)?;
                job.require_own_state(&command)?;
                job.warn_of_remote_run(&command)?;
                let finished = job.command(&command)?;
                job.export_plan(&command).map(|()| finished)
            }
        });
        let stdout = match &finished {
            Ok(Some(finished)) => finished.stdout.as_str(),
            Err(Failure::Exited { stdout, .. }) => stdout,
            _ => "",
        };
        let stdout = anstream::adapter::strip_str(stdout).to_string();
        report.summary = testing::summary_line(options.command.name(), &stdout);
        report.tests =
            if options.command.name() == "test" { testing::test_runs(&stdout) } else { Vec::new() };
        if finished?.is_some_and(|finished| !finished.status.success()) {
            report.status = Status::HasChanges;
        }
        options.testing.map_or(Ok(()), |testing| self.finish_testing(testing, report))
    }

    /// Runs a command that has been [merged](Self::merged), between its hooks.
    fn command(&mut self, command: &EngineCommand) -> Outcome<Finished> {
        let environment = self.environment(command.name())?;
        let _nulls = self.write_null_inputs()?;
        self.with_hooks(command.name(), &self.workdir.path.clone(), &environment, |job| {
            let mut environment = environment.clone();
            // OpenTofu would take an input that a flag or a file outranked for a change of value.
            if let Some(plan) = job.guard_plan_file(command)? {
                environment.retain(|name, text| {
                    name.strip_prefix("TF_VAR_").is_none_or(|name| plan.agrees_with(name, text))
                });
            }
            let is_shown = !job.is_quiet && !job.is_summarized;
            let finished = job.engine(command, &environment, is_shown)?;
            job.record_outcome(command, finished.status.success())?;
            if (command.name(), command.subcommand()) == ("providers", "lock") {
                job.copy_lock_file_back()?;
            }
            if command.is_on("detailed-exitcode") && finished.status.code() == Some(2) {
                return Ok(finished);
            }
            finished.require_success(&job.title(command.name()), is_shown)
        })
    }

    fn title(&self, command: &str) -> String {
        format!("`{} {command}`", self.engine.name())
    }

    fn process<'p>(
        &'p self,
        program: &'p Path,
        arguments: &'p [String],
        environment: &'p Environment,
        is_shown: bool,
    ) -> Process<'p> {
        // Values of `-var` and `-backend-config` may be secrets. So may a word that has a `=` in it.
        let shown =
            arguments.iter().map(|argument| heeler_process::mask_text(argument)).map(|argument| {
                argument.split_once('=').map_or(argument.clone(), |(flag, _)| format!("{flag}=..."))
            });
        let line: Vec<String> = [program.display().to_string()].into_iter().chain(shown).collect();
        self.session.console.command(self.unit(), &line.join(" "));
        let remind = move |elapsed, line: &str| {
            self.session.keep_role(&self.config.role);
            self.session.console.still_at_work(self.unit(), elapsed, line, is_shown);
        };
        Process {
            program,
            lock: Some(&self.lock),
            is_cleanup: self.is_cleaning_up,
            reminder: Some(Box::new(remind)),
            ..self.engine.call(arguments, &self.workdir.path, environment)
        }
    }

    fn terminal(&self) -> Terminal {
        if self.session.options.is_interactive && !self.is_quiet {
            Terminal::Input
        } else {
            Terminal::None
        }
    }

    fn show(&self, stream: Stream, bytes: &[u8]) {
        if !self.is_quiet {
            self.session.console.output(self.unit(), stream, bytes);
        }
    }

    /// Runs the engine with all of `command`. Output that is not shown is seen only if it fails.
    fn engine(
        &self,
        command: &EngineCommand,
        environment: &Environment,
        is_shown: bool,
    ) -> Outcome<Finished> {
        self.session.console.activity(self.unit(), command.name());
        let terminal = match self.terminal() {
            Terminal::Input if command.name() == "console" => Terminal::Whole,
            terminal if is_shown => terminal,
            _ => Terminal::None,
        };
        let (arguments, mut environment) = (command.arguments(), command.environment(environment));
        self.session.act_as(&self.config.role, &mut environment)?;
        let process = Process {
            terminal,
            withheld: None,
            stdout: if command.prints_data() { Stream::Data } else { Stream::Stdout },
            ..self.process(&self.engine.path, &arguments, &environment, is_shown)
        };
        Ok(process.run(&mut |stream, bytes| {
            if is_shown {
                self.show(stream, bytes);
            }
        })?)
    }

    /// Fails for a backend whose service runs the engine, or keeps the state, in its own way.
    fn refuse_hosted(&self, what: &str, help: &str) -> Outcome {
        match self.setup.backend.as_ref().filter(|_| self.setup.is_hosted()) {
            Some(backend) => Err(Failure::new(
                format!(
                    "{what} does not support the `{}` backend of `{}`",
                    backend.kind,
                    self.name()
                ),
                help,
            )),
            None => Ok(()),
        }
    }

    fn warn(&self, message: String, help: &str) {
        self.session.warn_of(Diagnostic::unplaced(message).with_help(help));
    }
}
