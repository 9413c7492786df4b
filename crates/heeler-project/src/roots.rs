//! What is simulated, and in which stages: units first, then other roots, then modules that nothing calls.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_eval::Probe;
use heeler_fs::Ledger;
use heeler_module::{Declared, Fault, Module, Problem, Report, Tree};
use heeler_repo::Half;
use heeler_simulate::{Given, Inputs, automatic_files};
use heeler_syntax::Severity;
use heeler_value::Lack;
use path_clean::clean;
use rayon::prelude::*;

use crate::doubts::{OtherValues, quiet_deployed_root};
use crate::reader;
use crate::stage_files::{FoundStage, is_for_plans, is_value_file};
use crate::{
    Folder, Found, Moment, Project, Reader, RootKind, RootPlan, Simulated, Stage, Trail, Turn,
};

/// One way in which a root is planned.
#[derive(Clone, Copy)]
struct Variant<'v> {
    stage: &'v Stage,
    found: Option<&'v FoundStage>,
    /// False if the root may never be planned in this way.
    is_certain: bool,
}

impl Project<'_> {
    /// Simulates the units and the other roots in `found`, and the units that those depend on.
    ///
    /// `read` gets each plan on the thread that made it, so that only what it keeps takes memory.
    /// Call this within [`in_parallel`](crate::in_parallel).
    pub fn simulate<T: Send>(
        &self,
        found: &Found,
        moment: Moment,
        read: &(impl Fn(RootPlan) -> T + Sync),
    ) -> Simulated<T> {
        self.simulate_for(found, moment, read)
    }

    /// Like [`Self::simulate`], for any kind of reader.
    pub fn simulate_for<T: Send>(
        &self,
        found: &Found,
        moment: Moment,
        reader: &impl Reader<T>,
    ) -> Simulated<T> {
        let mut all = self.simulate_staged_units(&found.units, moment, reader);
        let called = self.called_by(&found.modules, &all.called);
        let is_root = |folder: &&Folder| {
            self.is_own(folder, &all.sources)
                && *folder.is_root.get_or_init(|| self.is_root(folder, &called))
        };
        let roots = found.modules.par_iter().filter(is_root);
        let each = roots.flat_map(|folder| {
            self.variants(folder, moment).into_par_iter().map(move |variant| {
                let names = [variant.stage.name.as_deref(), variant.found.map(|own| &*own.name)];
                let kind = if variant.is_certain { "root" } else { "uncertain root" };
                let simulate =
                    || self.simulate_variant(folder, variant, &self.request.variables, moment);
                (folder, variant, self.read_folder(folder, (kind, names), reader, simulate))
            })
        });
        for (folder, variant, (result, trail)) in each.collect::<Vec<_>>() {
            all.add(result, &trail);
            all.stages.extend(self.found_stages(folder).iter().map(|it| Arc::clone(&it.name)));
            all.stages
                .extend(variant.stage.name.clone().filter(|_| !variant.stage.files.is_empty()));
        }
        all
    }

    fn read_folder<T>(
        &self,
        folder: &Folder,
        variant: (&'static str, [Option<&str>; 2]),
        reader: &impl Reader<T>,
        simulate: impl Fn() -> RootPlan,
    ) -> (T, Arc<Trail>) {
        reader.read(Turn {
            project: self,
            directory: &folder.path,
            variant,
            fits: &|given| matches!(given, reader::Given::Folder(own) if own == folder),
            simulate: &|| (simulate(), reader::Given::Folder(folder.clone())),
        })
    }

    /// Those that a simulation goes through. What is deployed is in one stage, or in none.
    pub(crate) fn stages_at(&self, moment: Moment) -> &[Stage] {
        if matches!(moment, Moment::Deployed(_)) && self.stages.len() > 1 {
            &[]
        } else {
            self.stages
        }
    }

    /// Like [`Self::simulate`], and then simulates alone each module that this has not reached.
    pub fn simulate_with_lone_modules<T: Send>(
        &self,
        found: &Found,
        moment: Moment,
        reader: &impl Reader<T>,
    ) -> Simulated<T> {
        let mut all = self.simulate_for(found, moment, reader);
        let Simulated { sources, modules, .. } = &all;
        let unreached = found
            .modules
            .par_iter()
            .filter(|folder| self.is_own(folder, sources) && !modules.contains(&folder.path));
        let trees: Vec<(&Folder, Arc<Tree>)> =
            unreached.filter_map(|folder| Some((folder, self.tree(&folder.path)?))).collect();
        let each = outermost(&trees).into_par_iter().map(|(folder, tree)| {
            self.read_folder(folder, ("module", [None; 2]), reader, || {
                // Built again, as a kept plan must rest on all that went into its tree.
                let traced = Ledger::is_entered().then(|| self.tree(&folder.path)).flatten();
                let tree = traced.as_ref().unwrap_or(tree);
                let mut root = self.simulate_tree(tree, None, moment);
                self.excuse_fragment(folder, tree.root(), &mut root.report);
                root
            })
        });
        each.collect::<Vec<_>>().into_iter().for_each(|(result, trail)| all.add(result, &trail));
        all
    }

    /// A unit's source may lean on files that the unit generates, so it is not simulated by itself.
    fn is_own(&self, folder: &Folder, sources: &HashSet<PathBuf>) -> bool {
        self.paths.contains(&folder.path) || !sources.contains(&folder.path)
    }

    /// The folders that these modules call, and those that `units` do.
    fn called_by(&self, modules: &[Folder], units: &HashSet<PathBuf>) -> HashSet<PathBuf> {
        let modules = modules.par_iter().filter_map(|folder| self.library.module(&folder.path));
        let called = modules.flat_map_iter(|module| {
            let sources = module.calls.iter().filter_map(|call| call.source());
            let local = sources.filter(|source| source.starts_with('.'));
            let folders = local.map(|source| clean(module.directory.join(source)));
            folders.filter(|folder| *folder != module.directory).collect::<Vec<_>>()
        });
        called.chain(units.par_iter().cloned()).collect()
    }

    fn is_root(&self, folder: &Folder, called: &HashSet<PathBuf>) -> bool {
        let Some(module) = self.library.module(&folder.path) else { return folder.is_named };
        let has_values = folder.names.iter().any(|name| is_for_plans(name));
        let is_given_values = folder.is_named && self.request.variables.names().next().is_some();
        if is_given_values || has_values || module.backends().next().is_some() {
            return true;
        }
        !called.contains(&folder.path)
            && (folder.is_named
                || module.has_root_settings()
                || !folder.is_linked_to && !self.found_stages(folder).is_empty())
    }

    /// Whether a folder that is checked as a root only because it was named is meant to be called.
    fn is_for_callers(&self, folder: &Folder, module: &Module) -> bool {
        let has = |name: &str| self.files().is_folder(&folder.path.join(name));
        let mut names = folder.path.iter().rev().filter_map(|part| part.to_str());
        let (name, parent) = (names.next().unwrap_or_default(), names.next());
        let is_shown_in_use = || {
            let readme = self.files().read_text(&folder.path.join("README.md"));
            readme.is_ok_and(|text| text.contains("module \""))
        };
        !module.has_root_settings()
            && !folder.names.iter().any(|name| is_for_plans(name))
            && (["example", "examples", "test", "tests"].into_iter().any(has)
                || name.starts_with("terraform-") && name.matches('-').count() > 1
                || parent == Some("modules")
                || Half::of(&folder.path).is_some()
                || !module.configuration_aliases().is_empty()
                || is_shown_in_use())
    }

    fn variants<'v>(&'v self, folder: &'v Folder, moment: Moment) -> Vec<Variant<'v>> {
        let (found, common) = (self.found_stages(folder), self.common_stage(&folder.path));
        let bare = Variant { stage: common, found: None, is_certain: true };
        let is_told = |stage: &Stage| !stage.files.is_empty() || self.request.has_variable_files;
        let mut variants = Vec::new();
        for stage in self.stages_at(moment).iter().filter(|own| self.has_stage(&folder.path, own)) {
            let own = found.iter().find(|own| Some(&own.name) == stage.name.as_ref());
            let own = own.filter(|_| !is_told(stage));
            if own.is_some() || found.is_empty() || is_told(stage) || self.request.has_chosen_stages
            {
                let is_certain = own.is_none_or(|own| own.is_certain);
                variants.push(Variant { stage, found: own, is_certain });
            }
        }
        let is_open = matches!(moment, Moment::FirstPlan)
            && !self.request.has_chosen_stages
            && !is_told(common)
            && !variants.iter().any(|variant| is_told(variant.stage));
        let is_new =
            |own: &&FoundStage| variants.iter().all(|it| it.stage.name.as_ref() != Some(&own.name));
        let others: Vec<&FoundStage> = found.iter().filter(|own| is_open && is_new(own)).collect();
        // One file beside a root that needs none may be for any purpose.
        let is_optional = others.len() == 1
            && variants.is_empty()
            && self
                .library
                .module(&folder.path)
                .is_some_and(|module| self.missing_values(folder, &module).is_empty());
        variants.extend(others.into_iter().map(|own| Variant {
            found: Some(own),
            is_certain: own.is_certain && !is_optional,
            ..bare
        }));
        variants.extend((is_optional || variants.is_empty()).then_some(bare));
        variants
    }

    pub(crate) fn add_automatic_values(
        &self,
        folder: &Folder,
        inputs: &mut Inputs,
        report: &mut Report,
    ) {
        for name in automatic_files(folder.names.iter().map(String::as_str)) {
            self.load_values(&folder.path.join(name), inputs, report);
        }
    }

    /// A root that is no unit, in its first stage. `variables` are stronger than its own files of values.
    pub fn simulate_root(&self, folder: &Folder, variables: &Inputs, moment: Moment) -> RootPlan {
        self.simulate_variant(folder, self.variants(folder, moment)[0], variables, moment)
    }

    fn simulate_variant(
        &self,
        folder: &Folder,
        Variant { stage, found, is_certain }: Variant<'_>,
        variables: &Inputs,
        moment: Moment,
    ) -> RootPlan {
        let Some(tree) = self.tree(&folder.path) else {
            return RootPlan::new(&folder.path, RootKind::Root);
        };
        let (mut inputs, mut report) =
            (stage.environment_over(&self.request.environment), Report::default());
        self.add_automatic_values(folder, &mut inputs, &mut report);
        let has_files =
            found.is_some() || !stage.files.is_empty() || self.request.has_variable_files;
        for path in found.iter().flat_map(|found| &found.files) {
            self.load_values(path, &mut inputs, &mut report);
        }
        if !has_files
            && (self.found_stages(folder).len() > 1 || matches!(moment, Moment::Deployed(_)))
        {
            let module = tree.root();
            for index in
                self.staged_variables(folder).iter().filter_map(|name| module.variable(name))
            {
                let variable = &module.variables[index];
                let reason = format!(
                    "`var.{}` differs by stage; choose one with `--stage`",
                    variable.name()
                );
                inputs.set(
                    variable.name(),
                    Given::Value(variable.opaque(Lack::Variable, reason)),
                    None,
                );
            }
        }
        self.add_stage_values(stage, &folder.path, &mut inputs, &mut report);
        inputs.overlay(variables);
        let is_for_callers = folder.is_named && self.is_for_callers(folder, tree.root());
        let is_sample = |name: &String| {
            name.contains(".tfvars") && !is_value_file(name)
                || is_value_file(name) && !is_for_plans(name) && !name.contains("backend")
        };
        let is_hosted = tree.root().backends().any(|it| matches!(it.label(), "" | "remote"));
        let others = match has_files {
            _ if is_hosted || is_for_callers => OtherValues::Likely,
            true => OtherValues::FromEnvironment,
            false if folder.names.iter().any(is_sample) => OtherValues::Likely,
            false => OtherValues::Possible,
        };
        let mut root = self.simulate_given(&tree, Some((&inputs, others)), moment);
        root.report
            .problems
            .retain(|problem| !is_for_callers || problem.fault != Fault::SensitiveOutput);
        self.excuse_fragment(folder, tree.root(), &mut root.report);
        quiet_deployed_root(folder, tree.root(), &mut root.report);
        root.report.append(report);
        root.stage = found.map(|found| Arc::clone(&found.name)).or_else(|| stage.name.clone());
        if !is_certain {
            root.claims.clear();
            let validation =
                Probe::paused(|| self.simulate_tree(&tree, None, moment)).report.problems;
            // Of many roots that share their files of values, few have every stage.
            let is_shared = folder.is_one_of_many && found.is_some_and(|own| !own.is_certain);
            let highest = if is_shared { Severity::Note } else { Severity::Warning };
            for Problem { diagnostic, .. } in &mut root.report.problems {
                if !validation.iter().any(|other| other.diagnostic.span == diagnostic.span) {
                    diagnostic.severity = diagnostic.severity.min(highest);
                }
            }
        }
        root
    }
}

/// The fewest of `trees` that hold them all.
fn outermost<'t, 'f>(trees: &'t [(&'f Folder, Arc<Tree>)]) -> Vec<&'t (&'f Folder, Arc<Tree>)> {
    fn called<'t>((_, tree): &'t (&Folder, Arc<Tree>)) -> impl Iterator<Item = &'t Path> {
        tree.sites[1..].iter().map(|site| &*site.module.directory)
    }
    let all_called: HashSet<&Path> = trees.iter().flat_map(called).collect();
    let (mut chosen, others): (Vec<_>, Vec<_>) =
        trees.iter().partition(|(folder, _)| !all_called.contains(&*folder.path));
    // Modules that only call each other have no outermost one.
    let mut covered: HashSet<&Path> = chosen.iter().copied().flat_map(called).collect();
    for other in others {
        if !covered.contains(&*other.0.path) {
            covered.extend(called(other));
            chosen.push(other);
        }
    }
    chosen
}
