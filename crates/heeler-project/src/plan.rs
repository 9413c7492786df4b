//! What the simulation of a root or a unit yields. It is plain data, which may be kept.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_cloud::Claim;
use heeler_module::Report;
use heeler_simulate::{Address, Arguments, Identity, Plan};
use heeler_syntax::Span;
use heeler_units::Record;
use heeler_value::Value;

use crate::{Trail, Wiring};

/// When in its life a root is simulated.
#[derive(Clone, Copy)]
pub enum Moment {
    /// From an empty state, to learn whether that plan fails.
    FirstPlan,
    /// Once all is made, which checks nothing of its code but shows more of its values.
    ///
    /// The function tells what an instance in the root at some path is then like.
    Deployed(fn(&Path, &Address, &Arguments) -> Identity),
}

pub struct RootPlan {
    /// That of the root or unit.
    pub directory: PathBuf,
    pub kind: RootKind,
    /// A root or unit is simulated once for each of its stages.
    pub stage: Option<Arc<str>>,
    /// False for a unit that is simulated only because another one depends on it.
    pub is_requested: bool,
    /// `None` if its code could not be reached. The report then says why.
    pub plan: Option<Plan>,
    /// What would fail, and what heeler could not tell. For a first plan, it takes in the plan's own.
    pub report: Report,
    /// The objects that its first apply creates, and that another root could claim too.
    pub claims: Vec<Claim>,
}

pub enum RootKind {
    Root,
    /// A module that no root calls, simulated with any inputs.
    LoneModule,
    Unit(UnitFacts),
}

/// What a unit's configuration says, as far as it could be evaluated.
#[derive(Default)]
pub struct UnitFacts {
    /// True for a file that is only there to be included.
    pub is_only_included: bool,
    /// False for a test, and for a unit that is excluded from `apply`.
    pub is_applied: bool,
    /// The folder of the module that it runs.
    pub source: Option<PathBuf>,
    /// The label and the file of each `include` block.
    pub includes: Vec<(Arc<str>, PathBuf)>,
    /// Its `dependency` blocks.
    pub dependencies: Vec<Record>,
    /// Its `inputs` as an object, with the start of its file.
    pub inputs: Option<(Value, Span)>,
    pub state: Option<StateKey>,
}

/// Where a unit keeps its state. Units whose keys are equal would overwrite each other's.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct StateKey {
    pub backend: &'static str,
    pub(crate) settings: Vec<String>,
}

/// What a reader took from each of several plans, and what those have in common.
pub struct Simulated<T> {
    pub results: Vec<T>,
    /// That of each plan. Only under a ledger, as no command that ends needs it.
    pub wiring: Vec<Arc<Wiring>>,
    /// What belongs to no one root, such as a cycle of units.
    pub report: Report,
    /// The folders of all modules in the requested plans, roots included.
    pub modules: HashSet<PathBuf>,
    /// Those of them that another one calls.
    pub called: HashSet<PathBuf>,
    /// The folders that units take their code from.
    pub(crate) sources: HashSet<PathBuf>,
    /// Those of the `--var` names that some root declares.
    pub(crate) variables: HashSet<String>,
    /// The stages that gave some root or unit anything of their own.
    pub(crate) stages: HashSet<Arc<str>>,
    /// The positions of the `--data` results that some module reads.
    pub(crate) data_results: HashSet<usize>,
}

impl RootPlan {
    pub(crate) fn new(directory: &Path, kind: RootKind) -> Self {
        let (directory, report) = (directory.to_owned(), Report::default());
        Self {
            directory,
            kind,
            stage: None,
            is_requested: true,
            plan: None,
            report,
            claims: Vec::new(),
        }
    }

    pub fn unit(&self) -> Option<&UnitFacts> {
        match &self.kind {
            RootKind::Unit(facts) => Some(facts),
            RootKind::Root | RootKind::LoneModule => None,
        }
    }
}

impl<T> Default for Simulated<T> {
    fn default() -> Self {
        let (results, wiring, report, modules, called, sources, variables, stages, data_results) =
            Default::default();
        Self { results, wiring, report, modules, called, sources, variables, stages, data_results }
    }
}

impl<T> Simulated<T> {
    pub(crate) fn add(&mut self, result: T, trail: &Trail) {
        let wiring = &trail.wiring;
        self.sources.extend(wiring.source.clone());
        for module in wiring.modules.iter().filter(|_| wiring.is_requested) {
            // Most plans call the same modules.
            if module.caller.is_none() || !self.called.contains(&module.directory) {
                self.modules.insert(module.directory.clone());
                self.called.extend(module.caller.is_some().then(|| module.directory.clone()));
            }
        }
        self.variables.extend(trail.variables.iter().cloned());
        self.data_results.extend(&trail.data_results);
        self.wiring.extend(heeler_fs::Ledger::is_entered().then(|| Arc::clone(wiring)));
        self.results.push(result);
    }
}
