//! Which units of a repository's foundations a deployment takes, and in what order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use heeler_fs::Disk;
use heeler_repo::{Foundation, Repository, Role, Scope, Target, keep_tenants};
use heeler_syntax::Diagnostics;
use heeler_units::{CONFIG_FILE, Filter, Workspace, find_units};

use crate::selection::affected;
use crate::{Changed, Failure, Outcome, Queue, Selection, Session};

/// The foundations of one repository. A folder that is in no repository has none.
pub struct Foundations(Vec<Foundation>);

impl Foundations {
    pub fn around(directory: &Path, workspace: &Workspace) -> Self {
        let repository = Repository::containing(directory, workspace);
        Self(repository.map(|it| it.foundations()).unwrap_or_default())
    }

    pub fn holding(&self, path: &Path) -> Option<&Foundation> {
        self.0.iter().find(|foundation| path.starts_with(&foundation.directory))
    }

    pub fn role_of(&self, unit: &Path) -> Option<Role> {
        Some(self.holding(unit)?.role_of(unit))
    }

    pub fn drop_tests(&self, units: &mut Vec<PathBuf>) {
        units.retain(|unit| self.role_of(unit) != Some(Role::Test));
    }

    /// Puts each foundation's own units before those of its platforms, as `foundation deploy` does.
    pub fn order(&self, queue: &mut Queue) {
        for foundation in &self.0 {
            let role_of = |unit: &Path| {
                unit.starts_with(&foundation.directory).then(|| foundation.role_of(unit))
            };
            let own = queue.units().filter(|unit| role_of(unit) == Some(Role::Foundation));
            let first: HashSet<PathBuf> = own.map(Path::to_owned).collect();
            // A bootstrap makes the backend that the others need.
            queue.put_first(&first, |unit| role_of(unit).is_some_and(|it| it != Role::Bootstrap));
        }
    }
}

pub fn nothing_to_deploy() -> Failure {
    Failure::new(
        "there is no unit to deploy below this folder",
        format!(
            "a unit is a folder with a {CONFIG_FILE} that is no test, and that no filter leaves out"
        ),
    )
}

impl Session<'_> {
    /// The units of `foundation`, with its stacks generated and the repository's filter files obeyed.
    pub fn units_of(&self, foundation: &Foundation, scope: &Scope) -> Outcome<Vec<PathBuf>> {
        let repository = Repository::containing(&self.options.directory, self.workspace)?;
        let filters = self.filters(&repository.root, Vec::new())?;
        let platforms = foundation.platforms_in_scope(scope.platform.as_deref())?;
        let root =
            if scope.platform.is_some() { &platforms[0].directory } else { &foundation.directory };
        self.generate_stacks(root, &filters)?;
        let mut units = find_units(&Disk, root)?;
        keep_tenants(&Disk, root, &scope.tenants, &mut units)?;
        let chosen = self.filtered(&filters, units.clone())?;
        units.retain(|unit| chosen.binary_search(unit).is_ok());
        Ok(units)
    }

    /// Checks the front matter that the units of `targets` read, then queues them.
    pub fn queue_targets(&self, foundation: &Foundation, targets: &[Target]) -> Outcome<Queue> {
        let sources = &self.workspace.sources;
        let is_used = |folder: &Path| targets.iter().any(|it| it.directory.starts_with(folder));
        let platforms = foundation.platforms();
        let errors = platforms
            .iter()
            .filter(|platform| is_used(&platform.directory))
            .filter_map(|platform| platform.details(sources).err())
            .chain(foundation.name(sources).err());
        Diagnostics(errors.collect()).into_result()?;
        let directories = |test: fn(&Target) -> bool| {
            targets.iter().filter(move |target| test(target)).map(|target| target.directory.clone())
        };
        let mut queue = self.queue(Selection {
            units: directories(|_| true).collect(),
            addressed: directories(|target| target.is_addressed).collect(),
        })?;
        queue.put_first(&directories(|target| target.role == Role::Foundation).collect(), |_| true);
        Ok(queue)
    }

    /// What `foundation deploy` would take, less what `filters` or the changes `since` a ref leave out.
    pub fn queue_scope(
        &self,
        foundation: &Foundation,
        scope: &Scope,
        filters: Vec<Filter>,
        since: Option<&str>,
    ) -> Outcome<(Queue, Option<Changed>)> {
        let units = self.units_of(foundation, scope)?;
        let is_whole = filters.is_empty() && scope.tenants.is_empty() && since.is_none();
        let mut changed = self.changes(since, &foundation.directory, Some(&units))?;
        let filters = self.filters(&self.options.directory, filters)?;
        filters.check_against(&units)?;
        let mut targets = foundation.deploy_targets(scope, &units)?;
        let chosen = self.filtered(&filters, units.clone())?;
        targets.retain(|it| {
            chosen.binary_search(&it.directory).is_ok() && scope.admits(Some(it.role))
        });
        if let Some(changed) = &mut changed {
            targets.retain(|target| changed.units.contains_key(&target.directory));
            let deleted = foundation.deploy_targets(scope, &changed.deleted).unwrap_or_default();
            changed.deleted = deleted.into_iter().map(|target| target.directory).collect();
        }
        let mut queue = self.queue_targets(foundation, &targets)?;
        queue.whole_folder = foundation.folder_of(scope).filter(|_| is_whole);
        Ok((queue, changed))
    }

    /// Like [`Self::queue_scope`], for all units below the working directory that are no tests.
    pub fn queue_below(
        &self,
        filters: Vec<Filter>,
        scope: &Scope,
        since: Option<&str>,
    ) -> Outcome<(Queue, Option<Changed>)> {
        let (here, tenants) = (&self.options.directory, &scope.tenants);
        let whole_folder =
            (filters.is_empty() && tenants.is_empty() && since.is_none()).then(|| here.clone());
        let (mut units, foundations) =
            (self.discover(filters, tenants)?, Foundations::around(here, self.workspace));
        let mut changed = self.changes(since, here, Some(&units))?;
        foundations.drop_tests(&mut units);
        changed.iter_mut().for_each(|changed| foundations.drop_tests(&mut changed.deleted));
        let mut units = affected(units, changed.as_ref()).ok_or_else(nothing_to_deploy)?;
        units.retain(|unit| scope.admits(foundations.role_of(unit)));
        let addressed = units.iter().filter(|unit| *unit == here).cloned().collect();
        let mut queue = Queue { whole_folder, ..self.queue(Selection { units, addressed })? };
        foundations.order(&mut queue);
        Ok((queue, changed))
    }
}
