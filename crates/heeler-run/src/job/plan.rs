//! One unit's part in a plan over many.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use heeler_process::{Process, Secrets, Stream};
use heeler_syntax::{Diagnostic, Topic};
use heeler_units::{Evaluated, Unit};
use heeler_value::Value;
use tempfile::TempDir;

use super::Job;
use super::forecast::{Evaluation, Forecast, Forecasts, PlanHost, unknown_output};
use crate::engine::{Document, Origin, StateUse, Step, words};
use crate::failure::Ending;
use crate::files::{self, name_of};
use crate::names::LOCK_FILE;
use crate::saved_plan::{
    FOLDER_VERSION, PINS_FILE, PLAN_FILE, Portable, SavedUnit, is_encrypted_plan,
};
use crate::state::Storage;
use crate::{
    EngineCommand, Failure, JsonFolder, Outcome, Partition, PlanFolder, Report, Session, Status,
};

#[derive(Clone, Copy, Default)]
pub struct PlanRequest<'a> {
    pub folder: Option<&'a PlanFolder>,
    /// Where each unit's plan goes as JSON.
    pub json_folder: Option<&'a JsonFolder>,
    /// Whether the summary is to have the engine's own text.
    pub wants_text: bool,
    /// Which part of the whole the queue is.
    pub partition: Partition,
}

/// One unit's place in a plan.
pub(crate) struct Turn<'a> {
    pub request: PlanRequest<'a>,
    pub forecasts: &'a Forecasts,
    /// The units that it comes right after.
    pub dependencies: Vec<&'a Path>,
    pub is_addressed: bool,
    /// Whether another runner answers for it.
    pub is_borrowed: bool,
}

/// A plan that the engine has just made.
pub(super) struct Fresh {
    /// `None` if the engine says that it changes nothing.
    pub document: Option<Document>,
    pub file: PathBuf,
    pub text: String,
    /// The scratch folder whose backend the file names, if it is not the unit's. Such a file is never applied.
    pub made_in: Option<PathBuf>,
    _scratch: TempDir,
}

/// What a plan does to resources, with no path of its checkout in it.
pub(super) fn portable_steps(document: Option<&Document>, portable: &Portable) -> Vec<Step> {
    let steps = document.iter().flat_map(|document| &document.resource_changes);
    let steps: Vec<&Step> = steps.filter(|step| step.action().is_some()).collect();
    let text = portable.text(&serde_json::json!(steps).to_string());
    serde_json::from_str(&text).unwrap_or_else(|_| steps.into_iter().cloned().collect())
}

/// A unit that an apply would leave out must not be planned, or its dependants would count on it.
pub(super) fn is_excluded(unit: &Unit<'_>, is_addressed: bool) -> Evaluated<bool> {
    let exclusion = match unit.exclusion() {
        // It reads an output that is not known yet, and the apply asks again.
        Err(errors) if errors.is_undecided() => None,
        other => other?,
    };
    let covers = |command| {
        exclusion.as_ref().is_some_and(|rule| {
            rule.prevents(command) || (!is_addressed && rule.applies_to(command))
        })
    };
    Ok(covers("plan") || covers("apply"))
}

/// A digest of each output that is known.
pub(super) fn output_digests(outputs: &Value, portable: &Portable) -> BTreeMap<String, String> {
    let digest = |(name, value): &heeler_value::Entry| {
        Some((name.to_string(), files::digest([portable.text(&value.to_json().ok()?)])))
    };
    outputs.entries().iter().filter_map(digest).collect()
}

/// Evaluates and prepares a unit. `None` if it goes no further, for the reason now in `report`.
pub(super) fn open<'a>(
    session: &'a Session<'a>,
    host: &PlanHost<'_>,
    turn: &Turn<'_>,
    report: &mut Report,
) -> Outcome<Option<(Job<'a>, Secrets)>> {
    let unit = Unit::load(session.context(host), &report.unit)?;
    if is_excluded(&unit, turn.is_addressed)? {
        report.status = Status::Excluded;
        return Ok(None);
    }
    let (config, inputs) = match host.evaluate(&unit)? {
        Evaluation::Ready(config, inputs) => (config, inputs),
        Evaluation::Waiting(units) => {
            let outside = units.iter().find(|unit| !turn.forecasts.lock().contains_key(*unit));
            report.summary = outside.map(|unit| {
                format!("{} has no outputs, and this run gives it none", session.name(unit))
            });
            report.status = Status::Waiting(units);
            return Ok(None);
        }
    };
    unit.take_warnings().0.iter().for_each(|warning| session.console.warn(warning));
    let mut secrets = host.secrets();
    inputs.get("inputs").into_iter().for_each(|inputs| secrets.add_marked(inputs));
    let mut job = Job {
        is_summarized: true,
        ..Job::start(session, &report.unit, *config, Some(inputs), false)?
    };
    job.prepare()?;
    if job.may_run_remotely() {
        let help = "use `heeler run -- plan` and `heeler run -- apply`; if the workspace runs locally, set `TF_FORCE_LOCAL_BACKEND=1`";
        job.refuse_hosted("a plan over many units", help)?;
    }
    if let Some(flag) = job.plan_as_apply_would()? {
        job.warn(
            format!(
                "`extra_arguments` gives `{flag}` to the `plan` of `{}`, and not to its `apply`",
                job.name()
            ),
            "this plan has it, and `heeler run -- apply` would not; list both in `commands`",
        );
    }
    Ok(Some((job, secrets)))
}

/// Whether the configuration may only lack a file, or a thing to look up, that a dependency will make.
fn may_pass_in_time(error: &Diagnostic) -> bool {
    matches!(error.topic, Topic::MissingFile | Topic::FailedCommand)
}

pub(crate) fn plan(session: &Session<'_>, turn: &Turn<'_>, report: &mut Report) -> Outcome {
    let directory = report.unit.clone();
    let host = PlanHost::new(session, &directory, Some(turn.forecasts));

    let upstream = |test: fn(&Forecast) -> bool| -> Vec<PathBuf> {
        let forecasts = turn.forecasts.lock();
        turn.dependencies
            .iter()
            .filter(|unit| forecasts.get(**unit).is_some_and(test))
            .map(|unit| unit.to_path_buf())
            .collect()
    };
    let (changing, new) = (upstream(|unit| unit.changes_outputs), upstream(|unit| unit.is_new));
    let opened = match open(session, &host, turn, report) {
        Err(Failure::Problem(errors))
            if !new.is_empty() && errors.0.iter().all(may_pass_in_time) =>
        {
            report.summary = Some(format!("until then, {}", Failure::Problem(errors).headline()));
            report.status = Status::Waiting(new);
            return Ok(());
        }
        other => other?,
    };
    let Some((mut job, mut secrets)) = opened else { return Ok(()) };
    if job.setup.reads_remote_state && !changing.is_empty() {
        report.summary = Some("it reads state with `terraform_remote_state`".to_owned());
        report.status = Status::Waiting(changing);
        return Ok(());
    }
    let portable = Portable::new(
        &job.workdir.checkout,
        turn.request.folder.map_or(&directory, |folder| &folder.root),
    );
    let fingerprint = turn
        .request
        .folder
        .map(|_| job.take_fingerprint(&session.options.command, &portable))
        .transpose()?;
    let bound_to = portable.has_met_a_path.get().then(|| directory.clone());
    // Several runners plan a borrowed unit at once.
    let flags: &[&str] = if turn.is_borrowed { &["-lock=false"] } else { &[] };
    let command = session.options.command.clone().with(Origin::Heeler, flags)?;
    let is_local = job.storage()? != Storage::Remote && job.setup.provider_needs.is_empty();
    let (state, fresh) = match job.plan_from_state(&command, |_| true) {
        // Its backend, its credentials or something that it looks up may be what a new dependency makes.
        Err(failure @ Failure::Exited { .. }) if !new.is_empty() && !is_local => {
            report.summary = Some(format!("until then, {}", failure.headline()));
            report.status = Status::Waiting(new);
            return Ok(());
        }
        other => other?,
    };
    let mut saved = fingerprint.map(|fingerprint| SavedUnit {
        version: FOLDER_VERSION,
        fingerprint,
        state: state.clone(),
        dependencies: BTreeMap::new(),
        plan: None,
        bound_to: fresh.as_ref().and_then(|fresh| fresh.made_in.clone()).or(bound_to),
        is_addressed: turn.is_addressed,
        paths: portable.clone(),
        steps: None,
    });
    report.status = Status::Unchanged;
    let document = fresh.as_ref().and_then(|fresh| fresh.document.as_ref());
    document.iter().for_each(|document| secrets.absorb(&document.secrets()));
    if let Some((folder, fresh)) = turn.request.json_folder.zip(fresh.as_ref()) {
        job.export(fresh, folder, &secrets)?;
    }
    report.warnings = job.warnings.iter().map(|title| secrets.hide(title)).collect();
    let changes =
        document.map(|document| (document, document.changes(name_of(&directory), &secrets)));
    let changes = changes.filter(|(_, changes)| !changes.is_empty());
    let text = fresh.as_ref().filter(|_| changes.is_some()).map(|fresh| secrets.hide(&fresh.text));
    // Even a plan that changes nothing is kept: applying it is what encrypts or upgrades the state.
    if let (Some(folder), Some(saved), Some(fresh)) = (turn.request.folder, &mut saved, &fresh) {
        saved.plan = Some(folder.keep_plan(&directory, &fresh.file, text.as_deref())?);
        files::read(&job.workdir.path.join(LOCK_FILE))?
            .map_or(Ok(()), |pins| folder.keep(&directory, PINS_FILE, &pins))?;
    }
    if let Some((document, mut changes)) = changes {
        let outputs = document.planned_outputs(&unknown_output(&directory))?;
        Secrets::marked_in(&outputs).remember();
        let forecast = Forecast {
            outputs: Some(outputs),
            changes_outputs: !changes.outputs.is_empty(),
            is_new: state.is_none(),
            secrets,
        };
        turn.forecasts.lock().insert(directory.clone(), forecast);
        changes.text = text.filter(|_| turn.request.wants_text);
        (report.status, report.changes) = (Status::HasChanges, Some(changes));
    }
    turn.forecasts.lock().entry(directory.clone()).or_default();
    let (Some(folder), Some(mut saved)) = (turn.request.folder, saved) else { return Ok(()) };
    let consulted = host.consulted.borrow();
    saved.dependencies = consulted
        .iter()
        .map(|(unit, outputs)| (folder.name_of(unit), output_digests(outputs, &portable)))
        .collect();
    folder.save_unit(&directory, &saved)
}

impl Job<'_> {
    /// Which state there is, and the plan if that is `worth` making.
    ///
    /// The state is read first, so that a change between the two can only make the plan look stale.
    pub(super) fn plan_from_state(
        &mut self,
        command: &EngineCommand,
        is_worth: fn(&Option<String>) -> bool,
    ) -> Outcome<(Option<String>, Option<Fresh>)> {
        let planned = self.with_error_rules(|job| {
            if !job.init_unless_unwritten()? {
                let fresh = is_worth(&None).then(|| job.plan_without_backend(command));
                return Ok((None, fresh.transpose()?));
            }
            let state = job.own_state(StateUse::Changes)?.map(|state| state.identity());
            let fresh = is_worth(&state).then(|| job.make_plan(command)).transpose()?;
            Ok((state, fresh))
        })?;
        planned.ok_or_else(|| {
            Failure::new(
                "an `ignore` rule hid an error, so there is no plan",
                "mend the error, or exclude the unit",
            )
        })
    }

    pub(super) fn make_plan(&mut self, given: &EngineCommand) -> Outcome<Fresh> {
        let scratch = files::scratch_directory(&self.workdir.cache)?;
        // heeler reads this plan's text, and shows it to others.
        let command =
            self.merged(given)?.without(|flag| matches!(&*flag.name, "json" | "show-sensitive"));
        for (flag, instead) in [
            ("destroy", "destroy units with `heeler run --all -- destroy`"),
            ("refresh-only", "use `heeler drift`"),
        ] {
            if command.is_on(flag) && !command.is_typed(flag) {
                let message = format!(
                    "`TF_CLI_ARGS` or `extra_arguments` gives `-{flag}` to the plan of `{}`",
                    self.name()
                );
                return Err(Failure::new(message, instead));
            }
        }
        // A hook may expect the plan where the unit's own arguments put it.
        let own = command.values("out").last();
        let file =
            own.map_or_else(|| scratch.path().join(PLAN_FILE), |path| self.workdir.path.join(path));
        let flags = [
            "-input=false",
            "-no-color",
            "-detailed-exitcode",
            &format!("-out={}", file.display()),
        ];
        let command = command.with(Origin::Heeler, &flags)?;
        let was_summarized = std::mem::replace(&mut self.is_summarized, true);
        let finished = self.command(&command);
        self.is_summarized = was_summarized;
        let finished = finished?;
        let titles = finished.stdout.lines().filter_map(|line| line.strip_prefix("Warning: "));
        self.warnings = titles.map(str::to_owned).collect();
        if !file.is_file() {
            return Err(Failure::new(
                "the engine wrote no plan",
                "check `--tf-path`, and that no disk is full",
            ));
        }
        let document = (!finished.status.success()).then(|| self.read_plan(&file)).transpose()?;
        Ok(Fresh {
            document,
            file,
            text: changes_in(&finished.stdout).to_owned(),
            made_in: None,
            _scratch: scratch,
        })
    }

    fn export(&self, fresh: &Fresh, folder: &JsonFolder, secrets: &Secrets) -> Outcome {
        if is_encrypted_plan(&files::read(&fresh.file)?.unwrap_or_default()) {
            return Err(Failure::new(
                format!("the plan of `{}` is encrypted, and its JSON would not be", self.name()),
                "leave `--json-out-dir` out, or leave this unit out with `--filter`",
            ));
        }
        // The JSON of a plan without changes has not been needed so far.
        let unchanged =
            fresh.document.is_none().then(|| self.read_plan(&fresh.file)).transpose()?;
        let Some(document) = fresh.document.as_ref().or(unchanged.as_ref()) else { return Ok(()) };
        let mut secrets = secrets.clone();
        secrets.absorb(&document.secrets());
        folder.write(self.unit(), None, document.to_json()?, &secrets)
    }

    pub(super) fn read_plan(&self, file: &Path) -> Outcome<Document> {
        Document::parse(&self.plan_as_json(file)?)
    }

    pub(super) fn plan_as_json(&self, file: &Path) -> Outcome<String> {
        let flags = words(["show", "-json", "-no-color"]);
        let arguments = [flags, self.state_variables()?, words([&file.to_string_lossy()])].concat();
        let environment = self.state_environment()?;
        let process = self.process(&self.engine.path, &arguments, &environment, false);
        let finished = Process { stdout: Stream::Data, ..process }.run(&mut |_, _| {})?;
        Ok(finished.require_success(&self.title("show"), false)?.stdout)
    }
}

/// What `plan` printed, less its progress before and its advice on the plan's file after.
fn changes_in(stdout: &str) -> &str {
    let start = [
        "\nNote: Objects have changed",
        "will perform the following actions:\n",
        "\nChanges to Outputs:",
    ]
    .iter()
    .find_map(|opening| {
        stdout
            .find(opening)
            .map(|at| if opening.starts_with('\n') { at } else { at + opening.len() })
    });
    let text = &stdout[start.unwrap_or(0)..];
    let end = text.rfind("\nSaved the plan to:").unwrap_or(text.len());
    text[..end].trim_end_matches(['─', '\n']).trim_start_matches('\n')
}
