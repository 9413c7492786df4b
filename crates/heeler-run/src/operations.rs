//! What a run does with its queue: pass on a command, plan, find drift, or apply a saved plan.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use heeler_process::Lock;
use heeler_units::config_in;
use path_clean::clean;

use crate::job::{Forecasts, Turn};
use crate::names::lock_of;
use crate::queue::Share;
use crate::{
    Changed, Failure, Foundations, Outcome, Partition, PlanFolder, PlanRequest, Queue, Report,
    SavedPlan, Selection, Session, Status, Summary, SummaryKind, UnitSummary, Verdict, job,
};

impl Session<'_> {
    /// Returns a report for each selected unit, in the order in which they ended.
    pub fn run(&self, queue: &Queue) -> Vec<Report> {
        queue.schedule(&self.options, self.console, &|_, report| job::run(self, report))
    }

    /// Creates the store of each unit's `remote_state`, and starts no engine but to read outputs.
    pub fn create_stores(&self, queue: &Queue) -> Vec<Report> {
        queue.schedule(&self.options, self.console, &|_, report| job::create_store(self, report))
    }

    /// Plans each unit against the outputs that its dependencies are planned to have.
    pub fn plan(&self, queue: &Queue, request: PlanRequest<'_>) -> Summary {
        self.survey(queue, request, SummaryKind::Plan, job::plan)
    }

    /// Adds the deleted units to a plan's `summary`, and if it `explains`, why each other one was taken.
    pub fn add_changes(&self, summary: &mut Summary, changed: &Changed, explains: bool) -> Outcome {
        for unit in summary.units.iter_mut().filter(|_| explains) {
            unit.why = changed.units.get(&clean(self.options.directory.join(&unit.path))).cloned();
        }
        if summary.partition.is_first() {
            summary.deleted = self.left_behind(changed)?;
        }
        Ok(())
    }

    /// Compares each unit's state with the real world, and changes neither.
    pub fn find_drift(&self, queue: &Queue, request: PlanRequest<'_>) -> Summary {
        self.survey(queue, request, SummaryKind::Drift, job::drift)
    }

    fn survey(
        &self,
        queue: &Queue,
        request: PlanRequest<'_>,
        kind: SummaryKind,
        work: fn(&Session<'_>, &Turn<'_>, &mut Report) -> Outcome,
    ) -> Summary {
        let forecasts = Forecasts::default();
        let is_borrowed = |node: usize| queue.shares[node] == Share::Borrowed;
        let mut reports = queue.schedule(&self.options, self.console, &|node, report| {
            let turn = Turn {
                request: PlanRequest {
                    folder: request.folder.filter(|_| !is_borrowed(node)),
                    json_folder: request.json_folder.filter(|_| !is_borrowed(node)),
                    ..request
                },
                forecasts: &forecasts,
                dependencies: queue
                    .graph
                    .dependencies(node)
                    .map(|dependency| queue.directory(dependency))
                    .collect(),
                is_addressed: queue.addressed.contains(&report.unit),
                is_borrowed: is_borrowed(node),
            };
            work(self, &turn, report)
        });
        let borrowed: HashSet<&Path> = (0..queue.graph.requested)
            .filter(|node| is_borrowed(*node))
            .map(|node| queue.directory(node))
            .collect();
        reports.retain(|report| !borrowed.contains(report.unit.as_path()));
        let units = reports
            .into_iter()
            .map(|report| UnitSummary::new(report, kind, &self.options.directory));
        let mut summary = Summary::new(kind, request.partition, units.collect());
        self.add_unowned(&mut summary, queue);
        summary
    }

    /// Queues the units that have a saved plan, once the engines of a killed apply have ended.
    pub fn queue_saved(&self, folder: &PlanFolder, plan: &SavedPlan) -> Outcome<Queue> {
        let units = folder.planned_units(plan);
        if let Some(gone) = units.iter().find(|unit| config_in(self.workspace, unit).is_none()) {
            return Err(Failure::new(
                format!("the plan has the unit `{}`, which this checkout lacks", self.name(gone)),
                "run this in the repository, and on the commit, that the plan was made for; or make a new plan",
            ));
        }
        for unit in &units {
            Lock::await_orphan(&lock_of(unit), || {
                self.console.note(&format!(
                    "waiting for the engine that an earlier run left at work in {}",
                    self.name(unit)
                ))
            })?;
        }
        let mut queue =
            self.queue(Selection { addressed: units.iter().cloned().collect(), units })?;
        Foundations::around(&self.options.directory, self.workspace).order(&mut queue);
        Ok(queue)
    }

    /// Applies the saved plan of each unit in `queue`. The summary also has the units that got no plan.
    pub fn apply(
        &self,
        queue: &Queue,
        folder: &PlanFolder,
        plan: &SavedPlan,
        partition: Partition,
    ) -> Summary {
        let base = &self.options.directory;
        let renamed = |path: &String| self.name(&folder.unit_at(plan, path));
        let saved: HashMap<PathBuf, &UnitSummary> = plan
            .summary
            .units
            .iter()
            .map(|unit| (folder.unit_at(plan, &unit.path), unit))
            .collect();
        let reports = queue.schedule(&self.options, self.console, &|_, report| {
            let has_changes =
                saved.get(&report.unit).is_some_and(|unit| unit.status == Verdict::Changes);
            job::apply(self, folder, plan, has_changes, report)
        });
        let summarize = |mut report: Report| {
            if matches!(report.status, Status::Succeeded) {
                report.changes = saved.get(&report.unit).map(|unit| unit.changes.clone());
            }
            UnitSummary::new(report, SummaryKind::Apply, base)
        };
        let unplanned = plan
            .summary
            .units
            .iter()
            .filter(|unit| partition.is_first() && !unit.status.has_plan());
        let unplanned = unplanned.map(|unit| UnitSummary {
            path: renamed(&unit.path),
            waiting_for: unit.waiting_for.iter().map(renamed).collect(),
            details: unit.details.as_ref().map(|details| format!("it has no plan: {details}")),
            seconds: None,
            ..unit.clone()
        });
        let partition =
            if partition == Partition::default() { plan.summary.partition } else { partition };
        Summary::new(
            SummaryKind::Apply,
            partition,
            reports.into_iter().map(summarize).chain(unplanned).collect(),
        )
    }
}
