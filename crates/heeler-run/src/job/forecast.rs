//! Evaluating a unit against what its dependencies will give, never against a stand-in or a stale value.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use heeler_eval::Phase;
use heeler_process::Secrets;
use heeler_syntax::{Diagnostics, Span, Topic};
use heeler_units::{AwsIdentity, CommandRequest, Config, Evaluated, Record, Role, Unit, UnitHost};
use heeler_value::{Cause, Type, Value};
use parking_lot::Mutex;

use super::RunHost;
use crate::{Failure, Outcome, Session};

/// What a unit will be like once its plan is applied.
#[derive(Clone, Default)]
pub(crate) struct Forecast {
    /// `None` if the plan is empty, so that the real ones hold.
    pub outputs: Option<Value>,
    pub changes_outputs: bool,
    /// Whether it has never been applied.
    pub is_new: bool,
    /// With the earlier values of its outputs, which its dependants' states still hold.
    pub secrets: Secrets,
}

pub(crate) type Forecasts = Mutex<HashMap<PathBuf, Forecast>>;

pub(crate) struct PlanHost<'a> {
    real: RunHost<'a>,
    forecasts: Option<&'a Forecasts>,
    /// The outputs that the unit was given.
    pub consulted: RefCell<BTreeMap<PathBuf, Value>>,
}

pub(crate) enum Evaluation {
    Ready(Box<Config>, Record),
    /// It needs outputs that these units have only once they are applied.
    Waiting(Vec<PathBuf>),
}

/// Stands for an output of `unit`, and leads back to it from whatever is made of it.
pub(crate) fn unknown_output(unit: &Path) -> Value {
    Value::opaque(Type::Dynamic, unit.to_string_lossy(), None)
}

impl<'a> PlanHost<'a> {
    /// Without `forecasts`, outputs are the real ones.
    pub(crate) fn new(
        session: &'a Session<'a>,
        unit: &'a Path,
        forecasts: Option<&'a Forecasts>,
    ) -> Self {
        Self { real: RunHost::new(session, unit), forecasts, consulted: RefCell::default() }
    }

    fn forecast(&self, unit: &Path) -> Option<Forecast> {
        self.forecasts?.lock().get(unit).cloned()
    }

    pub(crate) fn evaluate(&self, unit: &Unit<'_>) -> Outcome<Evaluation> {
        unit.validate()?;
        unit.evaluate_locals()?;
        let attempt = || {
            unit.resolve_dependencies()?;
            Evaluated::Ok((unit.inputs()?, unit.config()?))
        };
        match attempt() {
            Ok((inputs, config)) if inputs.get("inputs").is_none_or(Value::is_wholly_known) => {
                Ok(Evaluation::Ready(Box::new(config), inputs))
            }
            Err(errors) if !errors.is_undecided() => Err(without_mocks(errors).into()),
            other => {
                let awaited = self.awaited(unit);
                if let Some(barren) = awaited.iter().find(|unit| {
                    self.forecast(unit).is_some() && !self.consulted.borrow()[*unit].is_known()
                }) {
                    return Err(Failure::new(
                        format!(
                            "the dependency `{}` has no outputs, and will have none once applied",
                            self.real.session.name(barren)
                        ),
                        "add the outputs that this unit reads to its module",
                    ));
                }
                match other {
                    Err(errors) if awaited.is_empty() => Err(errors.into()),
                    _ => Ok(Evaluation::Waiting(awaited)),
                }
            }
        }
    }

    /// The dependencies whose unknown outputs reach the unit's inputs or its generated files.
    fn awaited(&self, unit: &Unit<'_>) -> Vec<PathBuf> {
        let (inputs, generated, backend) = (
            unit.inputs().ok(),
            unit.generate_blocks().unwrap_or_default(),
            unit.remote_state().ok().flatten(),
        );
        let values = inputs.iter().map(|record| record.get("inputs"));
        let values = values
            .chain(generated.iter().map(|block| block.get("contents")))
            .chain(backend.iter().map(|block| block.get("config")));
        let named: BTreeSet<&Path> = values
            .flatten()
            .flat_map(Value::causes)
            .filter_map(|cause| match cause {
                Cause::Opaque(opacity) => Some(Path::new(&opacity.reason)),
                Cause::UntilApply { .. } => None,
            })
            .collect();
        let consulted = self.consulted.borrow();
        let unsettled = || {
            consulted
                .iter()
                .filter(|(_, outputs)| !outputs.is_wholly_known())
                .map(|(unit, _)| unit.clone())
        };
        let used: Vec<PathBuf> =
            unsettled().filter(|unit| named.contains(unit.as_path())).collect();
        if used.is_empty() { unsettled().collect() } else { used }
    }

    /// All that the unit's dependencies keep secret, and all that sops has decrypted.
    pub(crate) fn secrets(&self) -> Secrets {
        let mut secrets = self.real.session.decrypted_secrets.lock().clone();
        for (unit, outputs) in self.consulted.borrow().iter() {
            secrets.add_marked(outputs);
            self.forecast(unit).iter().for_each(|forecast| secrets.absorb(&forecast.secrets));
        }
        secrets.remember();
        secrets
    }
}

fn without_mocks(mut errors: Diagnostics) -> Diagnostics {
    for error in errors
        .0
        .iter_mut()
        .filter(|error| matches!(error.topic, Topic::MissingOutput | Topic::SkippedOutputs))
    {
        error.help.get_or_insert_with(|| {
            "in a plan that may be applied, no mock stands in for an output; give the dependency this one"
                .to_owned()
        });
    }
    errors
}

impl UnitHost for PlanHost<'_> {
    fn phase(&self) -> Phase {
        Phase::Run
    }

    fn is_for_later_apply(&self) -> bool {
        true
    }

    /// Without forecasts, the plan has settled that, and its inputs are compared.
    fn stays_without_outputs(&self, directory: &Path) -> bool {
        self.forecasts.is_none() || self.forecast(directory).is_some()
    }

    fn run_command(&self, request: &CommandRequest<'_>, span: Span) -> Result<Value, String> {
        self.real.run_command(request, span)
    }

    fn aws_identity(&self, part: AwsIdentity, role: &Role, span: Span) -> Result<Value, String> {
        self.real.aws_identity(part, role, span)
    }

    fn decrypt(&self, path: &Path, span: Span) -> Result<Value, String> {
        self.real.decrypt(path, span)
    }

    fn outputs(&self, directory: &Path, span: Span) -> Evaluated<Value> {
        let planned =
            self.forecasts.and_then(|forecasts| forecasts.lock().get(directory)?.outputs.clone());
        let outputs = match planned.map_or_else(|| self.real.outputs(directory, span), Ok) {
            // Its own dependencies are not deployed, so neither is it.
            Err(errors)
                if errors.0.iter().all(|error| error.topic == Topic::MissingOutput)
                    && self.real.session.lacks_state(directory) =>
            {
                Value::empty_object()
            }
            other => other?,
        };
        let outputs =
            if outputs.entries().is_empty() { unknown_output(directory) } else { outputs };
        self.consulted.borrow_mut().insert(directory.to_owned(), outputs.clone());
        Ok(outputs)
    }
}
