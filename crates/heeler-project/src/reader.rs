//! What becomes of each plan of a simulation: it is read once, or kept for the next round.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_fs::{Slot, Trace, Traced};
use heeler_module::Declared;
use heeler_units::{Edge, Workspace};
use heeler_value::Value;

use crate::{Folder, Project, RootKind, RootPlan};

/// One root or unit in one stage, which has not been simulated yet.
pub struct Turn<'t> {
    pub(crate) project: &'t Project<'t>,
    pub(crate) directory: &'t Path,
    /// Tells apart the ways in which one folder is simulated.
    pub(crate) variant: (&'static str, [Option<&'t str>; 2]),
    /// Whether an earlier simulation was given the same.
    pub(crate) fits: &'t dyn Fn(&Given) -> bool,
    pub(crate) simulate: &'t dyn Fn() -> (RootPlan, Given),
}

/// What a simulation used besides files, and what it gives to later ones.
pub(crate) enum Given {
    Unit {
        /// Whether it is requested, has dependencies, and is included by another.
        standing: [bool; 3],
        /// The outputs that it asked for.
        asked: Vec<(PathBuf, Option<Value>)>,
        outputs: Option<Value>,
    },
    Folder(Folder),
}

/// Where the code of a root or unit comes from, and what it is tied to.
#[derive(Clone, Default)]
pub struct Wiring {
    pub directory: PathBuf,
    pub stage: Option<Arc<str>>,
    pub is_unit: bool,
    pub is_requested: bool,
    /// The folder of the module that a unit runs.
    pub source: Option<PathBuf>,
    /// The label and the file of each `include` block.
    pub includes: Vec<(Arc<str>, PathBuf)>,
    /// The label and the folder of each `dependency` block.
    pub dependencies: Vec<(Arc<str>, PathBuf)>,
    /// Those of its plan, the root first. There are none if its code could not be reached.
    pub modules: Vec<WiredModule>,
}

#[derive(Clone)]
pub struct WiredModule {
    pub directory: PathBuf,
    /// The caller's position among the modules, and the name of the call.
    pub caller: Option<(usize, String)>,
}

/// What the project itself needs of each plan.
pub struct Trail {
    pub(crate) wiring: Arc<Wiring>,
    pub(crate) given: Given,
    /// Those of the `--var` names that its root declares.
    pub(crate) variables: Vec<String>,
    /// The positions of the `--data` results that its modules read.
    pub(crate) data_results: Vec<usize>,
}

pub trait Reader<T>: Sync {
    /// This runs on the thread that simulates, so that only what it keeps takes memory.
    fn read(&self, turn: Turn<'_>) -> (T, Arc<Trail>);
}

/// Under a [ledger](heeler_fs::Ledger), keeps the digest of each plan for as long as it holds.
pub struct Keeping<D, F> {
    /// Stands for `digest`, and for the moment of the simulation.
    pub name: &'static str,
    /// It must have no effect, as it does not run in every round.
    pub digest: D,
    pub take: F,
}

/// Goes through what a [`Keeping`] of this name has kept.
///
/// `visit` gets the wiring of each plan, what the plan rests on, and a way to simulate it again.
pub struct Revisiting<F> {
    pub name: &'static str,
    pub visit: F,
}

struct Kept {
    trail: Arc<Trail>,
    digest: Box<dyn Any + Send + Sync>,
}

impl Wiring {
    fn of(root: &RootPlan, workspace: &Workspace) -> Self {
        let sites = root.plan.as_ref().map_or([].as_slice(), |plan| &plan.tree.sites);
        let call =
            |(site, call): (usize, usize)| (site, sites[site].module.calls[call].name().to_owned());
        let modules = sites.iter().map(|site| WiredModule {
            directory: site.module.directory.clone(),
            caller: site.caller.map(call),
        });
        let unit = root.unit();
        let dependencies = unit.iter().flat_map(|unit| &unit.dependencies).filter_map(|block| {
            let path = block.get("config_path")?.as_str()?;
            let named = Edge::to(&root.directory, path, block.span).directory;
            let is_its_config =
                |folder: &&Path| workspace.adopted_config(folder).as_ref() == Some(&named);
            let folder = named.parent().filter(is_its_config).unwrap_or(&named);
            Some((Arc::clone(&block.label), folder.to_owned()))
        });
        Self {
            directory: root.directory.clone(),
            stage: root.stage.clone(),
            is_unit: unit.is_some(),
            is_requested: root.is_requested,
            source: unit.and_then(|unit| unit.source.clone()),
            includes: unit.map(|unit| unit.includes.clone()).unwrap_or_default(),
            dependencies: dependencies.collect(),
            modules: modules.collect(),
        }
    }
}

impl Turn<'_> {
    fn slot(&self, name: &'static str) -> Slot {
        self.project.slot(name, self.directory, self.variant)
    }

    fn run(&self) -> (RootPlan, Arc<Trail>) {
        let ((root, given), request) = ((self.simulate)(), self.project.request);
        let (mut variables, mut data_results) = (Vec::new(), Vec::new());
        if let Some(tree) = root.plan.as_ref().filter(|_| root.is_requested).map(|plan| &plan.tree)
        {
            let results = request.data_results.iter().enumerate();
            let results =
                results.filter(|(_, result)| tree.resources().any(|own| result.is_of(own)));
            data_results.extend(results.map(|(index, _)| index));
            let is_root = !matches!(root.kind, RootKind::LoneModule);
            let is_declared = |name: &&String| is_root && tree.root().variable(name).is_some();
            variables.extend(request.variable_names.iter().filter(is_declared).cloned());
        }
        let wiring = Arc::new(Wiring::of(&root, self.project.workspace));
        let trail = Trail { wiring, given, variables, data_results };
        (root, Arc::new(trail))
    }
}

impl<T, F: Fn(RootPlan) -> T + Sync> Reader<T> for F {
    fn read(&self, turn: Turn<'_>) -> (T, Arc<Trail>) {
        let (root, trail) = turn.run();
        (self(root), trail)
    }
}

impl<S, T, D, F> Reader<T> for Keeping<D, F>
where
    S: Send + Sync + 'static,
    D: Fn(RootPlan) -> S + Sync,
    F: Fn(&S) -> T + Sync,
{
    fn read(&self, turn: Turn<'_>) -> (T, Arc<Trail>) {
        let fits = |kept: &Kept| kept.digest.is::<S>() && (turn.fits)(&kept.trail.given);
        let kept = turn.slot(self.name).recall(fits, || {
            let (root, trail) = turn.run();
            Kept { trail, digest: Box::new((self.digest)(root)) }
        });
        let digest = kept.digest.downcast_ref().expect("`fits` has checked its type");
        ((self.take)(digest), Arc::clone(&kept.trail))
    }
}

impl<T, F: Fn(&Wiring, &Trace, &dyn Fn()) -> T + Sync> Reader<T> for Revisiting<F> {
    fn read(&self, turn: Turn<'_>) -> (T, Arc<Trail>) {
        let Traced { value: trail, trace } = Traced::of(|| {
            let kept = turn.slot(self.name).kept(|kept: &Kept| (turn.fits)(&kept.trail.given));
            kept.map_or_else(|| turn.run().1, |kept| Arc::clone(&kept.trail))
        });
        ((self.visit)(&trail.wiring, &trace, &|| drop((turn.simulate)())), trail)
    }
}
