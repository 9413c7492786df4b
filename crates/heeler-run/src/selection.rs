//! Which units a run takes. All that can stop a whole run is found here, before any unit starts.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use heeler_fs::Disk;
use heeler_process::Lock;
use heeler_repo::keep_tenants;
use heeler_syntax::Diagnostic;
use heeler_units::{
    CONFIG_FILE, Component, Edge, Evaluated, Filter, Filters, Graph, Inert, Unit, VALUES_FILE,
    config_in, expand_stacks, find_units,
};

use crate::job::RunHost;
use crate::names::lock_of;
use crate::queue::reachable;
use crate::workdir::copy_template;
use crate::{
    Changed, Failure, Foundations, Options, Outcome, Queue, Session, Status, changes_since, files,
    resolve_ranges,
};

pub struct Selection {
    pub units: Vec<PathBuf>,
    /// Units that the user named. `exclude` and `prevent_destroy` do not quietly leave these out.
    pub addressed: HashSet<PathBuf>,
}

/// What a unit says about whether it and its dependencies take part.
#[derive(Default)]
struct Reservations {
    is_excluded: bool,
    excludes_dependencies: bool,
    is_protected: bool,
}

/// Those of `units` that are affected. `None` if there are no units at all, not even deleted ones.
pub(crate) fn affected(mut units: Vec<PathBuf>, changed: Option<&Changed>) -> Option<Vec<PathBuf>> {
    let is_any = !units.is_empty() || changed.is_some_and(|changed| !changed.deleted.is_empty());
    units.retain(|unit| changed.is_none_or(|changed| changed.units.contains_key(unit)));
    is_any.then_some(units)
}

impl Session<'_> {
    /// The unit in the working directory.
    pub fn select_here(&self) -> Outcome<Selection> {
        let here = &self.options.directory;
        if self.options.overrides.config.is_none() && config_in(self.workspace, here).is_none() {
            return Err(Failure::new(
                format!("this folder has no {CONFIG_FILE}"),
                "change to a unit, or pass `--all` to run those below it",
            ));
        }
        Ok(Selection { units: vec![here.clone()], addressed: [here.clone()].into() })
    }

    /// The units below the working directory that pass `filters`, and that changes `since` a ref affect.
    pub fn select_below(
        &self,
        filters: Vec<Filter>,
        tenants: &[String],
        since: Option<&str>,
    ) -> Outcome<(Selection, Option<Changed>)> {
        let filters = self.filters(&self.options.directory, filters)?;
        let units = self.discover_with(&filters, tenants)?;
        if units.is_empty() && (self.options.accepts_no_units || filters.has_range()) {
            self.warn_of(Diagnostic::unplaced("there is no unit to run"));
            return Ok((Selection { units, addressed: HashSet::new() }, None));
        }
        // Only now are the units there that no preview of their stack can tell.
        let changed = self.changes(since, &self.options.directory, None)?;
        let units = affected(units, changed.as_ref()).ok_or_else(|| {
            Failure::new(
                "there is no unit to run below this folder",
                format!("a unit is a folder with a {CONFIG_FILE} that no filter leaves out"),
            )
        })?;
        Ok((Selection { units, addressed: HashSet::new() }, changed))
    }

    /// [`changes_since`], if there is a ref to compare with.
    pub(crate) fn changes(
        &self,
        since: Option<&str>,
        root: &Path,
        found: Option<&[PathBuf]>,
    ) -> Outcome<Option<Changed>> {
        let Some(reference) = since else { return Ok(None) };
        let Options { features, directory, .. } = &self.options;
        let changed = changes_since(reference, root, found, features, directory)?;
        changed.warning.iter().for_each(|warning| self.console.warn(warning));
        Ok(Some(changed))
    }

    /// Generates the stacks below the working directory, then finds the units there that pass `filters`.
    ///
    /// If there are `tenants`, only their units count.
    pub(crate) fn discover(
        &self,
        filters: Vec<Filter>,
        tenants: &[String],
    ) -> Outcome<Vec<PathBuf>> {
        self.discover_with(&self.filters(&self.options.directory, filters)?, tenants)
    }

    fn discover_with(&self, filters: &Filters, tenants: &[String]) -> Outcome<Vec<PathBuf>> {
        let root = &self.options.directory;
        if !self.options.skips_stacks {
            self.generate_stacks(root, filters)?;
        }
        let mut units = find_units(&Disk, root)?;
        match filters.check_against(&units) {
            Err(unmatched) if self.options.accepts_no_units => self.warn_of(unmatched),
            checked => checked?,
        }
        let chosen = self.filtered(filters, units.clone())?;
        let named = keep_tenants(&Disk, root, tenants, &mut units)?;
        // A name that is meant for dev must not reach prod too.
        let foundations = Foundations::around(root, self.workspace);
        let holders = named.iter().filter_map(|folder| foundations.holding(folder));
        let ids: BTreeSet<&str> = holders.map(|foundation| foundation.id.as_str()).collect();
        if ids.len() > 1 {
            return Err(Failure::new(
                format!(
                    "`--tenant` matches tenants of several foundations: {}",
                    Vec::from_iter(ids).join(", ")
                ),
                "run this in the folder of one of them",
            ));
        }
        units.retain(|unit| chosen.binary_search(unit).is_ok());
        Ok(if tenants.is_empty() { chosen } else { units })
    }

    /// The units below the working directory that pass `filters`, without generating stacks.
    pub fn units_on_disk(&self, filters: Vec<Filter>) -> Outcome<Vec<PathBuf>> {
        let root = &self.options.directory;
        self.filtered(&self.filters(root, filters)?, find_units(&Disk, root)?)
    }

    /// `given` and those in the files of `root`, ready to be applied.
    pub(crate) fn filters(&self, root: &Path, given: Vec<Filter>) -> Outcome<Filters> {
        let mut filters =
            Filters::load_from(self.workspace, root, &self.options.filter_files, given)?;
        resolve_ranges(filters.all_mut(), root)?;
        Ok(filters)
    }

    /// What `filters` make of `units`, sorted. A destroy takes no unit on a guess.
    pub(crate) fn filtered(
        &self,
        filters: &Filters,
        mut units: Vec<PathBuf>,
    ) -> Outcome<Vec<PathBuf>> {
        let host = RunHost::before_run(self, &self.options.directory);
        let doubts = filters.choose_units(self.context(&host), &mut units)?;
        doubts.all().for_each(|doubt| self.console.warn(doubt));
        if self.options.command.destroys() && !doubts.guesses.0.is_empty() {
            return Err(Failure::new(
                "nothing was destroyed, as heeler cannot tell which units the filters take",
                "name the units by their paths",
            ));
        }
        for unit in filters.deleted_units(self.workspace) {
            let warning =
                Diagnostic::unplaced(format!("the unit `{}` was deleted", self.name(&unit)));
            self.warn_of(warning.with_help("to remove its resources, restore it and destroy it"));
        }
        units.sort();
        Ok(units)
    }

    pub(crate) fn generate_stacks(&self, root: &Path, filters: &Filters) -> Outcome {
        let host = RunHost::new(self, root);
        let generate = |component: &Component| Ok(self.generate(component).map(|()| true)?);
        Ok(expand_stacks(self.context(&host), root, filters, generate).map(drop)?)
    }

    fn generate(&self, component: &Component) -> Outcome {
        let template = self.fetch(&component.source)?.join(&component.source.subdirectory);
        if !template.is_dir() || component.destination.starts_with(&template) {
            return Err(Diagnostic::error(
                component.source.span,
                "the source must be a folder that does not hold this stack",
            )
            .into());
        }
        Lock::require_free(&lock_of(&component.destination), &self.name(&component.destination))?;
        let values = component.values_file();
        copy_template(&template, &component.destination, values.is_some().then_some(VALUES_FILE))?;
        let mode = if component.has_secrets() { files::PRIVATE } else { files::PUBLIC };
        values.map_or(Ok(()), |text| {
            files::write(&component.destination.join(VALUES_FILE), text, mode)
        })
    }

    pub fn queue(&self, selection: Selection) -> Outcome<Queue> {
        let mut reservations = Vec::new();
        let graph = Graph::build(
            self.workspace,
            &self.options.directory,
            selection.units,
            |directory, is_selected| {
                let mut own = Reservations::default();
                let edges = self.inspect(
                    directory,
                    is_selected.then(|| selection.addressed.contains(directory)),
                    &mut own,
                );
                reservations.push(own);
                edges
            },
        );
        // A refusal is the cause of any error that it led to.
        self.workspace.unsupported().into_result()?;
        self.workspace.outdated().iter().for_each(|warning| self.console.warn(warning));
        let mut queue = Queue { addressed: selection.addressed, ..Queue::of(graph?) };
        let mut protected = Vec::new();
        for (node, own) in reservations.iter().enumerate() {
            let dependencies = queue.graph.dependencies(node).filter(|_| own.excludes_dependencies);
            for excluded in
                own.is_excluded.then_some(node).into_iter().chain(dependencies).collect::<Vec<_>>()
            {
                queue.withhold(excluded, Status::Excluded);
            }
            protected.extend(own.is_protected.then_some(node));
        }
        for node in reachable(protected, |node| queue.graph.dependencies(node)) {
            queue.withhold(node, Status::Protected);
        }
        queue.units().try_for_each(|unit| Lock::require_free(&lock_of(unit), &self.name(unit)))?;
        Ok(queue)
    }

    /// Evaluates what Terragrunt does before a run. `is_addressed` is `None` for a mere dependency.
    fn inspect(
        &self,
        directory: &Path,
        is_addressed: Option<bool>,
        reservations: &mut Reservations,
    ) -> Evaluated<Vec<Edge>> {
        let inert = Inert { forgives_unset_variables: true };
        let preview = Unit::load(self.context(&inert), directory)?;
        preview.read_all_files();
        let host = RunHost::before_run(self, directory);
        let unit = Unit::load(self.context(&host), directory)?;
        let Some(is_addressed) = is_addressed else {
            return preview.edges().or_else(|_| unit.edges());
        };
        preview.require_supported()?;
        // These blocks may read outputs, which are not there yet. Then the unit decides when it starts.
        let exclusion =
            unit.exclusion().ok().flatten().filter(|exclusion| {
                !is_addressed && exclusion.applies_to(self.options.command.name())
            });
        if let Some(exclusion) = exclusion {
            *reservations = Reservations {
                is_excluded: true,
                excludes_dependencies: exclusion.covers_dependencies,
                is_protected: false,
            };
            return Ok(unit.edges().unwrap_or_default());
        }
        unit.evaluate_locals()?;
        reservations.is_protected = !is_addressed
            && self.options.command.destroys()
            && unit.prevents_destroy().unwrap_or(true);
        let is_engine_chosen = unit.names_engine();
        if let Some(missing) = self.engine(None).err().filter(|_| !is_engine_chosen) {
            return Err(missing.diagnostics());
        }
        unit.edges()
    }
}
