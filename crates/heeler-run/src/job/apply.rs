//! Applying one unit's saved plan, if all that it was made from still holds.

use std::path::Path;

use heeler_process::Secrets;
use heeler_units::{Context, Unit};

use super::Job;
use super::forecast::{Evaluation, PlanHost};
use super::own_state::UNSAVED_FILE;
use super::plan::{is_excluded, output_digests, portable_steps};
use super::testing::summary_line;
use crate::engine::{Origin, StateUse};
use crate::names::LOCK_FILE;
use crate::saved_plan::{PINS_FILE, PLAN_FILE, Portable, SavedUnit, Stage, unreviewed};
use crate::state::{Relation, Snapshot};
use crate::{
    EngineCommand, Failure, Outcome, PlanFolder, Report, SavedPlan, Session, Status, files,
};

struct Saved<'a> {
    folder: &'a PlanFolder,
    unit: SavedUnit,
    /// The engine's `plan`.
    command: EngineCommand,
}

fn refused(reason: impl Into<String>) -> Status {
    Status::Refused(Failure::new(
        reason,
        "make a new plan with `heeler plan --out DIR`, and review that",
    ))
}

pub(crate) fn apply(
    session: &Session<'_>,
    folder: &PlanFolder,
    plan: &SavedPlan,
    has_changes: bool,
    report: &mut Report,
) -> Outcome {
    let directory = report.unit.clone();
    report.status = match folder.stage(&directory)? {
        Some(Stage::Applied) if has_changes => Status::AlreadyApplied,
        Some(Stage::Applied) => Status::Unchanged,
        _ => {
            let (unit, command) =
                (folder.load_unit(&directory)?, EngineCommand::typed(&plan.arguments)?);
            let saved = Saved { folder, unit, command };
            match check_and_apply(session, &directory, &saved, &mut report.summary)? {
                Status::Succeeded | Status::AlreadyApplied if !has_changes => {
                    report.summary = None;
                    Status::Unchanged
                }
                status => status,
            }
        }
    };
    Ok(())
}

fn check_and_apply(
    session: &Session<'_>,
    directory: &Path,
    saved: &Saved<'_>,
    summary: &mut Option<String>,
) -> Outcome<Status> {
    let host = PlanHost::new(session, directory, None);
    // The configuration may depend on the command, so it is compared as the plan saw it.
    let invocation = &session.invocation_of(&saved.command);
    let unit = Unit::load(Context { invocation, ..session.context(&host) }, directory)?;
    if is_excluded(&unit, saved.unit.is_addressed)? {
        return Ok(refused("an `exclude` block covers it now"));
    }
    let (config, inputs) = match host.evaluate(&unit)? {
        Evaluation::Ready(config, inputs) => (config, inputs),
        Evaluation::Waiting(units) => {
            let names: Vec<String> = units.iter().map(|unit| session.name(unit)).collect();
            return Ok(refused(format!(
                "its dependency `{}` does not have the outputs that were planned",
                names.join("`, `")
            )));
        }
    };
    let mut job = Job::start(session, directory, *config, Some(inputs), false)?;
    job.plan_command = saved.command.clone();
    job.prevents_destroy = unit.prevents_destroy();
    // Version 1 did not keep a destroy out of a plan.
    job.trusts_plan_file = saved.unit.version > 1;
    let portable = Portable::new(&job.workdir.checkout, &saved.folder.root);
    for (dependency, outputs) in host.consulted.borrow().iter() {
        let real = output_digests(outputs, &portable);
        let mut planned =
            saved.unit.dependencies.get(&saved.folder.name_of(dependency)).into_iter().flatten();
        if let Some((name, _)) = planned.find(|(name, digest)| real.get(*name) != Some(digest)) {
            return Ok(refused(format!(
                "the output `{name}` of its dependency `{}` differs from the one planned",
                session.name(dependency)
            )));
        }
    }
    job.prepare()?;
    job.plan_as_apply_would()?;
    if let Some(difference) =
        job.take_fingerprint(&saved.command, &portable)?.difference_from(&saved.unit.fingerprint)
    {
        return Ok(refused(difference));
    }
    if saved.unit.version == 1 && !job.env_vars("apply").is_empty() {
        let message = format!(
            "this plan is too old to tell whether the `env_vars` of `{}` have changed",
            job.name()
        );
        job.warn(message, "plans that are made from now on can");
    }
    // A checkout without a lock file must install the providers that the plan was made with.
    if let (false, Some(pins)) =
        (directory.join(LOCK_FILE).exists(), files::read(&saved.folder.file(directory, PINS_FILE))?)
    {
        files::write(&job.workdir.path.join(LOCK_FILE), pins, files::PUBLIC)?;
    }
    let evaluate = || Unit::load(session.context(&host), directory)?.config();
    let for_apply = evaluate()?;
    job.config
        .extra_arguments
        .iter_mut()
        .for_each(|extra| extra.commands.retain(|command| command != "apply"));
    job.config.extra_arguments.extend(for_apply.extra_arguments.into_iter().filter_map(|extra| {
        extra
            .commands
            .contains(&"apply".to_owned())
            .then(|| heeler_units::ExtraArguments { commands: vec!["apply".to_owned()], ..extra })
    }));
    (job.config.before_hooks, job.config.after_hooks) =
        (for_apply.before_hooks, for_apply.after_hooks);
    (job.config.error_hooks, job.config.error_rules) =
        (for_apply.error_hooks, for_apply.error_rules);
    let secrets = host.secrets();
    let result = job.with_error_rules(|job| job.apply_saved(saved, &portable, &secrets, summary));
    let kept = job.keep_state_beside_unit();
    session.forget_state(directory);
    let status = result?.unwrap_or(Status::Succeeded);
    kept?;
    if matches!(status, Status::Succeeded) {
        job.follow_bootstrap(evaluate)?;
        job.warn_of_cached_state()?;
    }
    Ok(status)
}

impl Job<'_> {
    fn apply_saved(
        &mut self,
        saved: &Saved<'_>,
        portable: &Portable,
        secrets: &Secrets,
        summary: &mut Option<String>,
    ) -> Outcome<Status> {
        let (folder, unit) = (saved.folder, self.unit().to_owned());
        self.ensure_init()?;
        let state = self.current_state()?;
        let tracking = state.as_ref().filter(|state| !state.is_empty());
        let is_untouched = tracking.map(Snapshot::identity) == saved.unit.state;
        let was_started = folder.stage(&unit)?.is_some();
        if !is_untouched && !was_started {
            let is_done = self.session.options.skips_applied
                && self.require_owned(state.as_ref(), StateUse::Changes).is_ok()
                && self.make_plan(&saved.command).is_ok_and(|fresh| fresh.document.is_none());
            return match is_done {
                true => folder.record(&unit, Stage::Applied).map(|()| Status::AlreadyApplied),
                false => Ok(refused("its state has changed since the plan")),
            };
        }
        // The engine leaves this when the backend did not take the state, so the backend lacks what it made.
        let is_behind = |unsaved: Snapshot| {
            tracking.is_none_or(|state| state.relation_to(&unsaved) != Relation::Covers)
        };
        for unsaved in [self.workdir.path.join(UNSAVED_FILE), folder.file(&unit, UNSAVED_FILE)] {
            if was_started && Snapshot::read(&unsaved)?.is_some_and(is_behind) {
                let name = self.session.name(&unsaved);
                return Ok(Status::Refused(Failure::new(
                    format!("the last apply could not save its state, which is in `{name}`"),
                    format!(
                        "run `heeler run -- state push {}` in the unit, then apply again",
                        unsaved.display()
                    ),
                )));
            }
        }
        self.require_owned(state.as_ref(), StateUse::Changes)?;
        if saved.unit.plan.is_none() {
            return Ok(Status::Unchanged);
        }
        // The engine's file would write to the checkout that it was made in.
        let is_elsewhere = saved.unit.bound_to.as_ref().is_some_and(|planned| *planned != unit);
        // An apply that failed may have left a state that tracks nothing, and yet is a newer one.
        if !was_started && !is_elsewhere {
            return self.apply_file(&folder.file(&unit, PLAN_FILE), saved, summary);
        }
        let reviewed = match &saved.unit.steps {
            Some(steps) => steps.clone(),
            None => portable_steps(
                Some(&self.read_plan(&folder.file(&unit, PLAN_FILE))?),
                &saved.unit.paths,
            ),
        };
        let fresh = self.make_plan(&saved.command)?;
        let steps = portable_steps(fresh.document.as_ref(), portable);
        let circumstance =
            if was_started { "to finish the apply that was cut short" } else { "in this checkout" };
        if let Some(address) = unreviewed(&steps, &reviewed) {
            let address = address.hiding(secrets);
            return Ok(refused(format!(
                "{circumstance}, `{address}` needs a change that the plan does not have"
            )));
        }
        if !was_started && steps.len() != reviewed.len() {
            return Ok(refused("in this checkout, a part of the plan is not needed"));
        }
        let status = self.apply_file(&fresh.file, saved, summary)?;
        Ok(if was_started && fresh.document.is_none() { Status::AlreadyApplied } else { status })
    }

    fn apply_file(
        &mut self,
        file: &Path,
        saved: &Saved<'_>,
        summary: &mut Option<String>,
    ) -> Outcome<Status> {
        let command = self.apply_of(file, &saved.command, &self.session.options.command)?;
        saved.folder.record(self.unit(), Stage::Started)?;
        let finished = self.command(&command).inspect_err(|_| self.keep_unsaved(saved.folder))?;
        *summary =
            summary_line("apply", &anstream::adapter::strip_str(&finished.stdout).to_string());
        saved.folder.record(self.unit(), Stage::Applied).map(|()| Status::Succeeded)
    }

    /// The `given` apply, for the `file` that `plan` wrote.
    pub(super) fn apply_of(
        &self,
        file: &Path,
        plan: &EngineCommand,
        given: &EngineCommand,
    ) -> Outcome<EngineCommand> {
        // The plan's variables, and no others: the engine compares them with those in the file.
        let mut variables = self.merged(plan)?.variables();
        if !variables.is_empty() && !self.engine.takes_variables_with_plan() {
            variables.clear();
        }
        let command = self.merged(given)?.without(|flag| flag.shapes_plan() || flag.name == "json");
        let command =
            command.with(Origin::Heeler, &variables)?.with(Origin::Heeler, &["-input=false"])?;
        Ok(command.on(file.to_string_lossy().into_owned()))
    }

    /// The plan's folder outlives a CI runner, and the working directory does not.
    fn keep_unsaved(&self, folder: &PlanFolder) {
        let keep = || {
            let Some(state) = files::read(&self.workdir.path.join(UNSAVED_FILE))? else {
                return Ok(());
            };
            folder.keep(self.unit(), UNSAVED_FILE, &state)?;
            let copy = self.session.name(&folder.file(self.unit(), UNSAVED_FILE));
            self.warn(
                format!("the backend did not take the state of `{}`; a copy is in `{copy}`", self.name()),
                "push it with `heeler run -- state push FILE` in the unit before anything else is applied there",
            );
            Ok(())
        };
        keep().unwrap_or_else(|failure: Failure| self.session.warn_of(failure.diagnostics()));
    }
}
