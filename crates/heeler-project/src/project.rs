//! The repository as one command sees it.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_cloud::Judge;
use heeler_fs::{Files, Ledger, Slot};
use heeler_module::{Declared, Library, Memo, Tree};
use heeler_provider::Providers;
use heeler_simulate::{DataResult, Inputs, Simulator};
use heeler_syntax::Diagnostic;
use heeler_units::{Workspace, relative};

use crate::fence::Fence;
use crate::hints::Hints;
use crate::remote::Finder;
use crate::{Downloads, Patterns, Simulated, SourceMap, Stage};

/// What the command line and `heeler.toml` say about a simulation.
#[derive(Default)]
pub struct Request {
    /// Where heeler was started.
    pub directory: PathBuf,
    /// Where `excluded` and the paths in messages start.
    pub base: PathBuf,
    pub excluded: Patterns,
    /// From `TF_VAR_*`.
    pub environment: Inputs,
    /// From `--var` and `--var-file`.
    pub variables: Inputs,
    /// Those that `--var` sets. Some root must declare each.
    pub variable_names: Vec<String>,
    /// Whether `--var-file` gave any of them, so that heeler looks for no other files of values.
    pub has_variable_files: bool,
    /// What holds for a root or unit that has none of the stages.
    pub common: Stage,
    pub stages: Vec<Stage>,
    /// Whether the command line chose the stages, so that those which heeler finds are left out.
    pub has_chosen_stages: bool,
    /// The stages that only a root's files of values can give a meaning. Some root must have each.
    pub stage_names: Vec<String>,
    /// Those that `--data` sets. Some module must have each.
    pub data_results: Vec<DataResult>,
    pub features: BTreeMap<String, String>,
    pub providers: Providers,
    pub source_map: SourceMap,
    pub run: Option<Run>,
}

/// The run that a simulation comes before.
pub struct Run {
    /// The engine's command.
    pub command: String,
    /// The units that it will apply. The state of any other may differ from its source.
    pub applied: HashSet<PathBuf>,
}

#[derive(Clone)]
pub struct Project<'a> {
    pub workspace: &'a Workspace,
    pub request: &'a Request,
    pub library: Arc<Library<'a>>,
    /// The folders that were asked for.
    pub paths: Vec<PathBuf>,
    /// The repositories that hold them.
    pub boundaries: Vec<PathBuf>,
    /// Those of the request that it is simulated in.
    pub(crate) stages: &'a [Stage],
    pub(crate) hints: Arc<Hints<'a>>,
    /// The variables that each file of values sets.
    pub(crate) value_names: Arc<Memo<PathBuf, Arc<[Arc<str>]>>>,
    pub(crate) downloads: Downloads<'a>,
    pub(crate) simulator: Arc<Simulator<'a>>,
    pub(crate) judge: Arc<Judge<'a>>,
}

impl Request {
    /// Before a run, only the schema of the very release that a root gets can make an error.
    fn judge(&self) -> Arc<Judge<'_>> {
        Arc::new(Judge::new(&self.providers, self.run.is_none()))
    }
}

impl<'a> Project<'a> {
    /// `paths` are absolute folders.
    pub fn new(
        workspace: &'a Workspace,
        request: &'a Request,
        downloads: Downloads<'a>,
        paths: &[PathBuf],
    ) -> Self {
        let mut boundaries = Vec::new();
        for path in paths {
            match workspace.repository_root(path) {
                // Links may give the repository another name than git has for it.
                Some(root) => boundaries.extend(
                    workspace
                        .files()
                        .repository_of(path)
                        .into_iter()
                        .chain([&*root])
                        .map(Path::to_owned),
                ),
                None => boundaries.push(path.clone()),
            }
        }
        boundaries.sort();
        boundaries.dedup();
        let project = Self {
            stages: &request.stages,
            hints: Arc::new(Hints::new(&workspace.sources, boundaries.clone())),
            value_names: Arc::default(),
            workspace,
            request,
            library: Arc::new(Library::new(&workspace.sources)),
            paths: paths.to_vec(),
            boundaries,
            downloads,
            simulator: Arc::new(Simulator::new(&request.providers)),
            judge: request.judge(),
        };
        // A run gets the checkout as it is.
        if request.run.is_none() {
            project.withhold_submodules();
        }
        project
    }

    /// The same project once for each stage, as a model of what is deployed can hold only one.
    pub fn by_stage(&self) -> Vec<Self> {
        let each = self.stages.chunks(1).map(|stages| Self { stages, ..self.clone() });
        each.chain(self.stages.is_empty().then(|| self.clone())).collect()
    }

    /// The name of its stage, if it has just one.
    pub fn stage_name(&self) -> Option<Arc<str>> {
        if let [only] = self.stages { only.name.clone() } else { None }
    }

    /// The same project, without what it has concluded from providers' answers, as there are more now.
    pub fn afresh(&self) -> Self {
        Self { judge: self.request.judge(), ..self.clone() }
    }

    /// The same project, as if only `folder` had been asked for.
    pub fn at(&self, folder: &Path) -> Self {
        Self { paths: vec![folder.to_owned()], ..self.clone() }
    }

    /// Names a result about `subject` that holds for the requested folders and stages.
    pub fn slot(&self, kind: &'static str, subject: &Path, variant: impl Hash) -> Slot {
        // The same slice always holds the same stages.
        let stages = (self.stages.as_ptr().addr(), self.stages.len());
        let paths: Vec<_> = self.paths.iter().map(|path| path.as_os_str()).collect();
        Slot::new(kind, subject, (paths, stages, variant))
    }

    pub fn files(&self) -> &'a dyn Files {
        self.workspace.files()
    }

    /// A path as the repository knows it.
    pub fn name(&self, path: &Path) -> String {
        relative(path, &self.request.base)
    }

    /// Whether a folder on the way from the requested one to `path` has one of these names.
    pub fn lies_under(&self, path: &Path, names: &[&str]) -> bool {
        let inside = self.paths.iter().rev().find_map(|start| path.strip_prefix(start).ok());
        inside
            .is_some_and(|inside| inside.iter().any(|part| names.iter().any(|name| part == *name)))
    }

    /// The files inside the repositories.
    pub fn fence(&self) -> Fence<'_> {
        let allowed = self.boundaries.iter().map(|folder| &**folder).collect();
        let (sources, hints) = (&self.workspace.sources, &*self.hints);
        let hints = self.request.run.is_none().then_some(hints);
        Fence {
            files: self.files(),
            sources,
            hints,
            allowed,
            doubts_absence: false,
            doubts_archives: false,
            settled: Vec::new(),
        }
    }

    /// The files that the code of `tree` may read: also those of its modules outside the repositories.
    pub fn fence_for<'f>(&'f self, tree: &'f Tree) -> Fence<'f> {
        let mut fence = self.fence();
        fence.doubts_archives = tree.root().backends().next().is_some();
        let is_inside = |folder: &Path| self.boundaries.iter().any(|root| folder.starts_with(root));
        let modules = tree.sites.iter().map(|site| &*site.module.directory);
        fence.allowed.extend(modules.filter(|folder| !is_inside(folder)));
        fence
    }

    /// The module in `directory` with all that it calls.
    pub fn tree(&self, directory: &Path) -> Option<Arc<Tree>> {
        let (root, finder) = (self.library.module(directory)?, Finder::new(self, directory));
        Some(Arc::new(Tree::build(&self.library, root, directory, &finder)))
    }

    /// Fails if the command line names a variable, a stage or a data source that no simulated root has.
    pub fn require_variables<T>(&self, simulated: &Simulated<T>) -> Result<(), Diagnostic> {
        let mut stages = self.request.stage_names.iter();
        if let Some(name) = stages.find(|name| !simulated.stages.contains(name.as_str())) {
            let error =
                Diagnostic::unplaced(format!("`--stage`: no root or unit has a stage `{name}`"));
            let help =
                "name a table of `[check.stages]` in `heeler.toml`, or a root's file of values";
            return Err(error
                .suggesting(name, simulated.stages.iter().map(|it| &**it))
                .or_help(help));
        }
        let mut results = self.request.data_results.iter().enumerate();
        if let Some((_, result)) =
            results.find(|(index, _)| !simulated.data_results.contains(index))
        {
            let DataResult { kind, name, .. } = result;
            return Err(Diagnostic::unplaced(format!(
                "`--data`: no module has `data.{kind}.{name}`"
            )));
        }
        let mut names = self.request.variable_names.iter();
        let Some(name) = names.find(|name| !simulated.variables.contains(*name)) else {
            return Ok(());
        };
        let modules: Vec<_> =
            self.paths.iter().filter_map(|path| self.library.module(path)).collect();
        let declared = modules.iter().flat_map(|module| &module.variables).map(Declared::name);
        let error = Diagnostic::unplaced(format!("`--var`: no root has a variable `{name}`"));
        Err(error.suggesting(name, declared))
    }
}

/// Runs `work` on threads whose stacks are deep enough for the evaluator.
pub fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    // The threads that are here already have entered the ledger.
    if Ledger::is_entered() { Ok(work()) } else { on_threads(None, work) }
}

/// Like [`in_parallel`], on threads that have all entered `ledger`.
pub fn under_ledger<T: Send>(
    ledger: &Arc<Ledger>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Diagnostic> {
    on_threads(Some(Arc::clone(ledger)), work)
}

fn on_threads<T: Send>(
    ledger: Option<Arc<Ledger>>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Diagnostic> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(heeler_eval::STACK_BYTES);
    let pool = pool.start_handler(move |_| ledger.iter().for_each(Ledger::enter)).build();
    pool.map(|pool| pool.install(work))
        .map_err(|error| Diagnostic::unplaced(format!("cannot start threads: {error}")))
}
