//! Reading a unit's outputs for the units that depend on it.

use std::path::Path;

use heeler_process::Secrets;
use heeler_units::{Config, Context, Evaluated, Unit};
use heeler_value::Value;

use super::{Job, RunHost};
use crate::engine::{Origin, decode_outputs};
use crate::state::{Journal, States};
use crate::{EngineCommand, Failure, Outcome, Session};

pub(super) fn read_outputs(host: &RunHost<'_>, directory: &Path) -> Evaluated<Value> {
    let (session, key) = (host.session, directory.to_owned());
    if let Some(known) = session.outputs.get(&key) {
        return known;
    }
    let command = EngineCommand::named("output").with(Origin::Typed, &["-json"])?;
    let invocation = &session.invocation_of(&command);
    let unit = Unit::load(Context { invocation, ..session.context(host) }, directory)?;
    let config = unit.config()?;
    let read = || -> Outcome<Value> {
        let mut job = Job::prepared(session, &unit, config, None)?;
        let printed = job.with_error_rules(|job| {
            if !job.init_unless_unwritten()? {
                return Ok("{}".to_owned());
            }
            let merged = job.merged(&command)?.without(|flag| flag.origin.is_variable());
            let merged = merged.with(Origin::Heeler, &job.state_variables()?)?;
            job.require_own_state(&merged)?;
            job.command(&merged).map(|finished| finished.stdout)
        })?;
        let outputs = decode_outputs(&printed.unwrap_or_default())?;
        Secrets::marked_in(&outputs).remember();
        Ok(outputs)
    };
    session.outputs.get_or_compute(key, || Ok(read()?))
}

/// The unit's selected workspace, and each one that tracks something.
pub(super) fn read_states(session: &Session<'_>, directory: &Path) -> Outcome<(String, States)> {
    let job = Job::open(session, directory, None)?;
    Ok((job.workspace()?, job.all_states()?))
}

impl<'a> Job<'a> {
    /// Evaluates, prepares and initialises a unit, to work on its state alone.
    pub(super) fn open(
        session: &'a Session<'a>,
        directory: &Path,
        arrival: Option<Journal>,
    ) -> Outcome<Self> {
        let host = RunHost::new(session, directory);
        let invocation = &session.invocation_of(&EngineCommand::named("state pull"));
        let unit = Unit::load(Context { invocation, ..session.context(&host) }, directory)?;
        let mut job = Self::prepared(session, &unit, unit.config()?, arrival)?;
        job.with_error_rules(Self::ensure_init)?.ok_or_else(|| {
            Failure::new(
                "an `ignore` rule hid an error, so the state cannot be read",
                "mend the error",
            )
        })?;
        Ok(job)
    }

    fn prepared(
        session: &'a Session<'a>,
        unit: &Unit<'_>,
        config: Config,
        arrival: Option<Journal>,
    ) -> Outcome<Self> {
        let mut job = Self { arrival, ..Self::start(session, unit.place(), config, None, true)? };
        job.prepare()?;
        // Inputs would pull in the outputs of every unit further up, so they wait until needed.
        if job.setup.needs_variables_early(&job.env_vars("init"))
            || ["init", "output"].iter().any(|command| job.has_hook_for(command))
        {
            job.inputs = Some(unit.inputs()?);
        }
        Ok(job)
    }
}
