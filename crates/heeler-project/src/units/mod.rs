//! Simulating units in dependency order, each with the outputs that its dependencies' source promises.

mod code;
mod examine;
mod host;
mod inputs;
mod sources;
mod state;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use examine::{Examined, Setting};
use heeler_fs::Ledger;
use heeler_module::{Fault, Report};
use heeler_repo::is_test_unit;
use heeler_syntax::{Diagnostics, Topic};
use heeler_units::{
    CONFIG_FILE, Context, Edge, Filters, Graph, Invocation, Kind, Unit, mount_stacks,
};
use host::{Doubts, Outputs, Preview};
use rayon::prelude::*;

use crate::reader::Given;
use crate::{Moment, Project, Reader, RootKind, RootPlan, Simulated, Stage, Turn};

/// How many units are simulated before their results are merged.
const BATCH: usize = 256;

/// Of units whose parsed files stay in memory. Those of the others are parsed anew when needed.
const MAX_KEPT_UNITS: usize = 2_000;

fn add_errors(errors: Diagnostics, report: &mut Report) {
    // Of a file that does not parse, the first error says enough.
    let count = if errors.0.first().is_some_and(|error| error.topic == Topic::Syntax) {
        1
    } else {
        errors.0.len()
    };
    for error in errors.0.into_iter().take(count) {
        let is_missing = error.topic == Topic::MissingOutput;
        report.add(if is_missing { Fault::MissingOutput } else { Fault::Unit }, error);
    }
}

impl Project<'_> {
    fn invocation(&self, unit: &Path) -> Invocation {
        let inside = self.boundaries.iter().find_map(|root| unit.strip_prefix(root).ok());
        let is_test =
            inside.is_some_and(|inside| inside.starts_with("foundations") && is_test_unit(inside));
        let command = self
            .request
            .run
            .as_ref()
            .map_or(if is_test { "test" } else { "apply" }, |run| &run.command);
        Invocation {
            overrides: Default::default(),
            arguments: vec![command.to_owned()],
            original_command: command.to_owned(),
            features: self.request.features.clone(),
            directory: self.request.directory.clone(),
        }
    }

    /// Those of `units` that a run from `root` would take, and those that its stacks would generate.
    pub(crate) fn runnable_units(
        &self,
        root: &Path,
        mut units: Vec<PathBuf>,
        has_stacks: bool,
        report: &mut Report,
    ) -> Vec<PathBuf> {
        let (outputs, invocation) = (Outputs::new(), self.invocation(root));
        let host = Preview::new(self, self.common_stage(root), &outputs, Doubts::default());
        let context = Context { workspace: self.workspace, host: &host, invocation: &invocation };
        let mut select = || {
            let filters = Filters::load(self.workspace, root, Vec::new())?;
            units.retain(|unit| !filters.excludes(unit, Kind::Unit));
            if has_stacks { mount_stacks(context, root, &filters) } else { Ok(Default::default()) }
        };
        let (generated, warnings) = select().unwrap_or_else(|errors| {
            add_errors(errors, report);
            Default::default()
        });
        warnings.0.into_iter().for_each(|warning| report.skip(warning.span, warning.message));
        // What a stack copies makes sense only in the place that it is copied to.
        let templates: HashSet<PathBuf> =
            generated.iter().map(|unit| path_clean::clean(self.files().locate(unit))).collect();
        units.retain(|unit| !templates.contains(unit));
        [units, generated].concat()
    }

    /// Once for each stage that has any of `units`, and once for those that are in none.
    pub(crate) fn simulate_staged_units<T: Send>(
        &self,
        units: &[PathBuf],
        moment: Moment,
        reader: &impl Reader<T>,
    ) -> Simulated<T> {
        let (stages, mut all) = (self.stages_at(moment), Simulated::default());
        for stage in stages.iter().map(Some).chain([None]) {
            let is_in = |unit: &&PathBuf| match stage {
                Some(stage) => self.has_stage(unit, stage),
                None => !stages.iter().any(|stage| self.has_stage(unit, stage)),
            };
            let own: Vec<PathBuf> = units.iter().filter(is_in).cloned().collect();
            let has_files = |stage: &&Stage| !own.is_empty() && !stage.files.is_empty();
            all.stages.extend(stage.filter(has_files).and_then(|stage| stage.name.clone()));
            self.simulate_units(own, stage, moment, reader, &mut all);
        }
        all
    }

    fn simulate_units<T: Send>(
        &self,
        units: Vec<PathBuf>,
        stage: Option<&Stage>,
        moment: Moment,
        reader: &impl Reader<T>,
        all: &mut Simulated<T>,
    ) {
        let stage_of = |unit: &Path| {
            stage.filter(|stage| self.has_stage(unit, stage)).unwrap_or(self.common_stage(unit))
        };
        let links = units.par_iter().enumerate().map(|(index, unit)| {
            let links = self.links(unit, stage_of(unit));
            if index >= MAX_KEPT_UNITS {
                self.forget_unit(unit);
            }
            (unit.clone(), links)
        });
        let (mut edges, mut included) = (HashMap::new(), HashSet::new());
        for (unit, (own, includes)) in links.collect::<Vec<_>>() {
            edges.insert(unit, own);
            included.extend(includes);
        }
        let (graph, errors) =
            Graph::explore(self.workspace, &self.request.directory, units, |unit, _| {
                let own = edges.remove(unit).unwrap_or_else(|| self.links(unit, stage_of(unit)).0);
                Ok(if included.contains(unit) { Vec::new() } else { own })
            });
        add_errors(errors, &mut all.report);
        let (dependants, mut outputs) = (graph.dependants(), Outputs::new());
        let group = stage.and_then(|stage| stage.name.as_deref());
        for level in graph.levels() {
            let read = |index: &usize| {
                let (node, index) = (&graph.nodes[*index], *index);
                let (directory, stage) = (&node.directory, stage_of(&node.directory));
                let standing = [
                    index < graph.requested,
                    !node.dependencies.is_empty(),
                    included.contains(directory),
                ];
                let fits = |given: &Given| {
                    let Given::Unit { standing: earlier, asked, .. } = given else { return false };
                    *earlier == standing
                        && asked.iter().all(|(unit, earlier)| match (outputs.get(unit), earlier) {
                            (Some(now), Some(earlier)) => now.is_same(earlier),
                            (now, earlier) => now.is_none() && earlier.is_none(),
                        })
                };
                let simulate = || {
                    let simulated = self.simulate_unit(
                        Setting { directory, stage, moment },
                        standing,
                        &outputs,
                    );
                    if index >= MAX_KEPT_UNITS && !included.contains(directory) {
                        self.forget_unit(directory);
                    }
                    simulated
                };
                let variant = ("unit", [group, stage.name.as_deref()]);
                reader.read(Turn {
                    project: self,
                    directory,
                    variant,
                    fits: &fits,
                    simulate: &simulate,
                })
            };
            let mut promised = Vec::new();
            // What each unit yields is merged as it comes, as most of it is the same for all.
            for batch in level.chunks(BATCH) {
                let each = batch.par_iter().map(read).collect::<Vec<_>>();
                for (index, (result, trail)) in batch.iter().zip(each) {
                    all.add(result, &trail);
                    let directory = &graph.nodes[*index].directory;
                    if let Given::Unit { outputs: Some(own), .. } = &trail.given
                        && !dependants[*index].is_empty()
                        && self
                            .request
                            .run
                            .as_ref()
                            .is_none_or(|run| run.applied.contains(directory))
                    {
                        promised.push((directory.clone(), own.clone()));
                    }
                }
            }
            outputs.extend(promised);
        }
    }

    fn simulate_unit(
        &self,
        setting: Setting<'_>,
        standing: [bool; 3],
        outputs: &Outputs,
    ) -> (RootPlan, Given) {
        let ([is_requested, has_dependencies, is_included], asked) = (standing, RefCell::default());
        let mut examined = self.examine(setting, has_dependencies, outputs, &asked);
        // What others include need not make sense alone.
        let is_sound = examined.plan.is_some() && examined.report.errors().next().is_none();
        if is_included && !is_sound {
            examined = Examined::default();
            examined.facts.is_only_included = true;
        }
        let Examined { facts, report, plan, claims, outputs: own, .. } = examined;
        let root = RootPlan {
            directory: setting.directory.to_owned(),
            kind: RootKind::Unit(facts),
            stage: setting.stage.name.clone(),
            is_requested,
            plan,
            report,
            claims,
        };
        let asked = asked.into_inner().into_iter().map(|unit| {
            let value = outputs.get(&unit).cloned();
            (unit, value)
        });
        (root, Given::Unit { standing, asked: asked.collect(), outputs: own })
    }

    /// A run asks the workspace what all its units use, and a later round may need any, so those keep them.
    fn forget_unit(&self, directory: &Path) {
        if self.request.run.is_none() && !Ledger::is_entered() {
            self.workspace.forget_unit(directory);
        }
    }

    /// A unit's edges, and the other units whose files it includes. An error comes up again later.
    fn links(&self, directory: &Path, stage: &Stage) -> (Vec<Edge>, Vec<PathBuf>) {
        let slot = self.slot("links", directory, &stage.name);
        Arc::unwrap_or_clone(slot.recall(|_| true, || self.read_links(directory, stage)))
    }

    fn read_links(&self, directory: &Path, stage: &Stage) -> (Vec<Edge>, Vec<PathBuf>) {
        let (outputs, invocation) = (Outputs::new(), self.invocation(directory));
        let host = &Preview::new(self, stage, &outputs, Doubts::default());
        let context = Context { workspace: self.workspace, host, invocation: &invocation };
        let Ok(unit) = Unit::load(context, directory) else { return Default::default() };
        let is_of_unit = |file: &&Path| self.request.run.is_none() && file.ends_with(CONFIG_FILE);
        let included = unit.included_files().filter(is_of_unit).filter_map(Path::parent);
        (unit.edges().unwrap_or_default(), included.map(Path::to_owned).collect())
    }
}
