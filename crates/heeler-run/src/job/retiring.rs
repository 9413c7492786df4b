//! One unit's part in a `tenant delete`: accounting for all of its state, before its destroy and after.

use std::path::{Path, PathBuf};

use heeler_eval::Phase;
use heeler_syntax::Span;
use heeler_units::{Evaluated, Unit, UnitHost};
use heeler_value::{Type, Value};

use super::destroy::protected;
use super::{Job, RunHost};
use crate::engine::{ARGUMENTS_VARIABLE, Origin, StateUse};
use crate::state::{ConfiguredBackend, Home, Layout, Place, Snapshot};
use crate::{Action, Address, EngineCommand, Failure, Outcome, Report, Session, Status};

/// All that a unit has deployed. No other workspace, and no other place that it has had, tracks anything.
#[derive(Default)]
pub(crate) struct Holdings {
    /// That of its selected workspace, unless it is empty.
    pub state: Option<Snapshot>,
    /// With absolute paths. `None` for a remote backend.
    pub files: Option<Layout>,
    pub cache: Option<PathBuf>,
    /// Whether its `backend` block reads variables, as OpenTofu allows.
    has_variable_backend: bool,
}

impl Holdings {
    pub(crate) fn has_state_file(&self, path: &Path) -> bool {
        self.files.as_ref().is_some_and(|layout| layout.owns(Path::new("/"), path))
    }
}

/// Knows nothing that could be otherwise in another shell or another pipeline.
struct AnyStage<'a>(RunHost<'a>);

impl UnitHost for AnyStage<'_> {
    fn phase(&self) -> Phase {
        Phase::Preview
    }

    fn environment(&self, name: &str, span: Span) -> Option<Value> {
        Some(Value::opaque(Type::String, format!("`{name}` may have any value"), Some(span)))
    }

    fn decrypt(&self, path: &Path, span: Span) -> Result<Value, String> {
        self.0.decrypt(path, span)
    }

    /// A backend that is named after an output is the same wherever that output is.
    fn outputs(&self, directory: &Path, span: Span) -> Evaluated<Value> {
        let real = self.0.outputs(directory, span).ok().filter(|own| !own.entries().is_empty());
        Ok(real.unwrap_or_else(|| Value::opaque(Type::Dynamic, "it is not deployed", Some(span))))
    }
}

pub(crate) fn withheld(name: &str) -> Failure {
    Failure::new(
        format!("an `exclude` block keeps `{name}` from being destroyed"),
        "take `destroy` out of its actions if the unit really is to be destroyed",
    )
}

/// Fails if the unit's configuration protects it, or lets it have states that this run cannot see.
pub(crate) fn require_removable(
    session: &Session<'_>,
    directory: &Path,
    holdings: &Holdings,
    is_only_stage: bool,
) -> Outcome {
    let host = RunHost::new(session, directory);
    if Unit::load(session.context(&host), directory)?.prevents_destroy()? {
        return Err(protected(&session.name(directory)));
    }
    if is_only_stage
        || (!holdings.has_variable_backend && has_one_stage(session, directory).unwrap_or(false))
    {
        return Ok(());
    }
    Err(Failure::new(
        format!(
            "the backend of `{}` may depend on the environment, so heeler cannot tell whether another stage is deployed",
            session.name(directory)
        ),
        "destroy each other stage with `heeler run --all -- destroy`, then pass `--only-stage`",
    ))
}

fn has_one_stage(session: &Session<'_>, directory: &Path) -> Evaluated<bool> {
    let host = AnyStage(RunHost::new(session, directory));
    let unit = Unit::load(session.context(&host), directory)?;
    let terraform = unit.terraform()?;
    let mut extras = terraform.iter().flat_map(|block| block.blocks_of("extra_arguments"));
    let varies = |extra: &heeler_units::Record| {
        let is_for_init =
            extra.texts("commands").map_or(true, |all| all.iter().any(|own| own == "init"));
        is_for_init && extra.get("arguments").is_some_and(|words| !words.is_wholly_known())
    };
    let is_given =
        |name: String| std::env::var(name).is_ok_and(|words| words.contains("backend-config"));
    Ok(ConfiguredBackend::of(&unit)?.is_known()
        && !extras.any(varies)
        && !["", "_init"].iter().any(|ending| is_given(format!("{ARGUMENTS_VARIABLE}{ending}")))
        && session.options.features.is_empty())
}

pub(crate) fn holdings(session: &Session<'_>, directory: &Path) -> Outcome<Holdings> {
    let mut job = match Job::open(session, directory, None) {
        Err(failure) if failure.is_missing_output() => {
            return require_undeployed(session, directory, &failure).map(|()| Holdings::default());
        }
        other => other?,
    };
    job.refuse_hosted(
        "`tenant delete`",
        "run `heeler run --all -- destroy`, then delete the folder yourself",
    )?;
    let (mut states, selected) = (job.all_states()?, job.workspace()?);
    let state = states.remove(&selected);
    if let Some(other) = states.keys().next() {
        return Err(Failure::new(
            format!("`{}` is also deployed in the workspace `{other}`", job.name()),
            format!(
                "destroy that first, with `TF_WORKSPACE={other} heeler run --all -- destroy` in the tenant"
            ),
        ));
    }
    job.own_state(StateUse::Changes)?;
    job.require_other_homes_empty()?;
    let files = job.title.record.current().and_then(|home| home.files.clone());
    let backend = job.setup.state_settings.get("backend");
    let has_variable_backend = job.setup.needs_variables_early(&Default::default())
        && backend.is_some_and(|code| code.contains("var.") || code.contains("local."));
    Ok(Holdings { state, files, cache: Some(job.workdir.cache.clone()), has_variable_backend })
}

/// A unit that cannot be run yet passes only if its backend is seen to hold nothing.
fn require_undeployed(session: &Session<'_>, directory: &Path, failure: &Failure) -> Outcome {
    let cause = match session.stored_states(directory, session.workspace) {
        Ok(states) if states.is_empty() => return Ok(()),
        Ok(_) => "it is deployed".to_owned(),
        Err(other) => format!("heeler cannot tell whether it is deployed ({})", other.headline()),
    };
    Err(Failure::new(
        format!(
            "`{}` cannot be destroyed, as {cause}, and {}",
            session.name(directory),
            failure.headline()
        ),
        "deploy its dependencies first; if it has never been deployed, delete the folder yourself",
    ))
}

/// Plans the destroy, so that what the engine would refuse stops all units. Returns what it only forgets.
pub(crate) fn rehearse_destroy(session: &Session<'_>, directory: &Path) -> Outcome<Vec<Address>> {
    let host = RunHost::new(session, directory);
    let unit = Unit::load(session.context(&host), directory)?;
    unit.validate()?;
    if unit.exclusion()?.is_some_and(|exclusion| exclusion.prevents("destroy")) {
        return Err(withheld(&session.name(directory)));
    }
    unit.evaluate_locals()?;
    unit.resolve_dependencies()?;
    let job = Job::start(session, directory, unit.config()?, Some(unit.inputs()?), false)?;
    let mut job = Job { is_summarized: true, ..job };
    if job.merged(&session.options.command)?.is_targeted() {
        return Err(Failure::new(
            format!("the destroy of `{}` is limited to some of its resources", job.name()),
            "take `-target` and `-exclude` out of `extra_arguments` and `TF_CLI_ARGS`",
        ));
    }
    job.prepare()?;
    let command = EngineCommand::named("plan").with(Origin::Typed, &["-destroy"])?;
    let document = job.plan_from_state(&command, |_| true)?.1.and_then(|fresh| fresh.document);
    document.iter().for_each(|document| document.secrets().remember());
    let steps = document.into_iter().flat_map(|document| document.resource_changes);
    Ok(steps
        .filter(|step| step.action() == Some(Action::Forget))
        .map(|step| step.address)
        .collect())
}

/// Destroys the unit of `report`, if its state is still the one that was `shown`.
///
/// The state is read back at once, while the unit's dependencies still have their outputs.
pub(crate) fn retire(
    session: &Session<'_>,
    shown: Option<&Snapshot>,
    report: &mut Report,
) -> Outcome {
    let (directory, name) = (report.unit.clone(), session.name(&report.unit));
    let again = "run the same command again";
    if holdings(session, &directory)?.state.as_ref().map(Snapshot::identity)
        != shown.map(Snapshot::identity)
    {
        return Err(Failure::new(
            format!("the state of `{name}` has changed since it was listed"),
            again,
        ));
    }
    if shown.is_none() {
        report.status = Status::NotDeployed;
        return Ok(());
    }
    super::run(session, report)?;
    match holdings(session, &directory)?.state {
        Some(left) => Err(Failure::new(
            format!("after its destroy, the state of `{name}` is not empty ({})", left.describe()),
            format!("see what is left with `heeler run -- state list` in the unit, then {again}"),
        )),
        None => Ok(()),
    }
}

impl Job<'_> {
    /// The places of its other stages, and those that it has left with `-reconfigure`.
    fn require_other_homes_empty(&self) -> Outcome {
        let record = &self.title.record;
        let (current, access) = (record.current().map(Home::place), self.access()?);
        for home in &record.homes {
            let place = home.place();
            let is_known_empty = matches!(place, Place::Remote(_)) && home.deployed.is_empty();
            if is_known_empty || current.as_ref().is_some_and(|own| own.is_same(&place)) {
                continue;
            }
            let workspace = match access.read(&place) {
                Ok(states) => {
                    states.into_iter().find(|(_, state)| !state.is_empty()).map(|own| own.0)
                }
                Err(_) => {
                    Some(home.deployed.keys().next().cloned().unwrap_or_else(|| "default".into()))
                }
            };
            if let Some(workspace) = workspace {
                return Err(Failure::new(
                    format!(
                        "`{}` has also been deployed with its state in {}",
                        self.name(),
                        self.describe(&place, &workspace)
                    ),
                    "if that is another stage, switch to it and destroy it first; if another unit has taken that state over, delete this one's `.heeler/state.json`",
                ));
            }
        }
        Ok(())
    }
}
