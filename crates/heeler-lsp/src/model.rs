//! The workspace as `check` sees it, kept up to date round by round.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_check::{Baseline, Checker, Finding, Policy, Settings, StageChoice};
use heeler_fs::{Files, Sources, Trace, Traced};
use heeler_project::{Downloads, Project, Request, Wiring};
use heeler_provider::Cache;
use heeler_syntax::Diagnostic;
use heeler_units::Workspace;

/// What earlier commands have left on this machine.
pub struct Machine<'a> {
    pub downloads: Downloads<'a>,
    pub provider_cache: Option<Cache>,
}

pub(crate) struct Model<'a> {
    pub project: &'a Project<'a>,
    pub settings: &'a Settings,
    /// What the settings and the project rest on.
    groundwork: [Trace; 2],
    /// Why the settings cannot be used. The defaults then serve all but the findings.
    bad_settings: Option<Diagnostic>,
    has_begun: bool,
    /// Those of the first round.
    adoptions: HashMap<PathBuf, bool>,
    /// Or why `check` would stop.
    pub findings: Result<Vec<Finding>, Diagnostic>,
    pub wiring: Vec<Arc<Wiring>>,
}

/// A change has reached what a model cannot take back, so a new one is needed.
pub(crate) struct Outgrown;

fn configure(root: &Path, sources: &Sources) -> Result<(Settings, Request), Diagnostic> {
    let settings = Settings::find(root, sources)?;
    let mut request = settings.request(root);
    settings.add_stages(StageChoice::default(), &mut request, &sources.files)?;
    Ok((settings, request))
}

impl<'a> Model<'a> {
    /// Calls `work` with a model of `root` that has not been checked yet.
    pub(crate) fn with<T>(
        files: impl Files + 'static,
        root: &Path,
        machine: &Machine<'_>,
        work: impl FnOnce(&mut Model<'_>) -> T,
    ) -> T {
        let workspace = Workspace::new(files);
        let configured = Traced::of(|| configure(root, &workspace.sources));
        let bad_settings = configured.value.as_ref().err().cloned();
        let (settings, mut request) = configured.value.unwrap_or_else(|_| {
            let mut settings = Settings::default();
            settings.folder = root.to_owned();
            let request = settings.request(root);
            (settings, request)
        });
        request.providers.cache = machine.provider_cache.clone();
        let project = Traced::of(|| {
            Project::new(&workspace, &request, machine.downloads, &[root.to_owned()])
        });
        work(&mut Model {
            project: &project.value,
            settings: &settings,
            groundwork: [configured.trace, project.trace],
            bad_settings,
            has_begun: false,
            adoptions: HashMap::new(),
            findings: Ok(Vec::new()),
            wiring: Vec::new(),
        })
    }

    pub(crate) fn sources(&self) -> &'a Sources {
        &self.project.workspace.sources
    }

    /// Call this once in each round.
    pub(crate) fn check(&mut self) -> Result<(), Outgrown> {
        if !self.groundwork.iter().all(Trace::holds) {
            return Err(Outgrown);
        }
        self.groundwork.iter().for_each(Trace::note);
        let workspace = self.project.workspace;
        let is_discovered = self.project.is_discovered();
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        if !is_discovered {
            self.project.discover();
            // The ledger does not trace what a stack mounts.
            if !is_first && workspace.has_mounts() {
                return Err(Outgrown);
            }
        }
        let checked = Checker::new(self.project, self.settings, &Policy::default()).check();
        // Nor who has asked whether a folder is a unit, which a dependency on a file can make it.
        if is_first {
            self.adoptions = workspace.adoptions();
        } else if self.adoptions != workspace.adoptions() {
            return Err(Outgrown);
        }
        let findings = checked.and_then(|outcome| {
            let mut outcome = outcome.unwrap_or_default();
            self.rewire(std::mem::take(&mut outcome.wiring));
            if let Some(path) = self.settings.baseline() {
                Baseline::load(&path, self.sources())?.subtract(&mut outcome.findings);
            }
            Ok(outcome.findings)
        });
        self.findings = self.bad_settings.clone().map_or(findings, Err);
        Ok(())
    }

    /// A unit that is being typed in seldom evaluates, so it keeps the ties that it last had.
    fn rewire(&mut self, mut wiring: Vec<Arc<Wiring>>) {
        let mut broken: HashMap<PathBuf, &mut Arc<Wiring>> = HashMap::new();
        let without_plan = wiring.iter_mut().filter(|own| own.is_unit && own.modules.is_empty());
        broken.extend(without_plan.map(|own| (own.directory.clone(), own)));
        for earlier in &self.wiring {
            let Some(own) = broken.get_mut(&earlier.directory) else { continue };
            let own = Arc::make_mut(own);
            own.source = own.source.take().or_else(|| earlier.source.clone());
            for (own, earlier) in [
                (&mut own.includes, &earlier.includes),
                (&mut own.dependencies, &earlier.dependencies),
            ] {
                if own.is_empty() {
                    own.clone_from(earlier);
                }
            }
        }
        self.wiring = wiring;
    }
}
