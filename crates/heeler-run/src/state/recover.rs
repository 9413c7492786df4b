//! Finds local state that a unit left elsewhere, and brings it to the working directory.
//!
//! The working directory's name hashes the unit's path and its source, so a moved repository or a
//! new source starts an empty one. State may also lie beside `terragrunt.hcl`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use heeler_units::{CACHE_DIRECTORY, relative};
use path_clean::clean;

use super::owner::Title;
use super::{
    Backup, Home, Layout, Record, Relation, SavedBackend, Slot, Snapshot, working_directories,
};
use crate::files::{self, name_of};
use crate::workdir::Workdir;
use crate::{Console, Failure, Outcome};

pub(crate) struct Recovery<'a> {
    pub console: &'a dyn Console,
    /// Paths in messages are relative to it.
    pub base: &'a Path,
    pub workdir: &'a Workdir,
    pub slot: &'a Slot,
    /// The files of the backend that the code declares, if heeler can work them out.
    pub declared: Option<Layout>,
    /// The source's own folder, whose state counts only if the unit has never had another.
    pub module: &'a Path,
    /// Whether state in another cache stays there. A flag may name a cache that outlasts no run.
    pub keeps_to_cache: bool,
}

impl Recovery<'_> {
    /// Brings along the state that is the unit's own, with its backend and its workspace.
    pub(crate) fn run(&self, Title { record, stores }: &mut Title) -> Outcome {
        let Workdir { unit, path: current, cache, .. } = self.workdir;
        // Two `download_dir`s, or two links to one folder, may be two deployments.
        let goes_on = record.current().is_some_and(|home| {
            let is_near = home.slot.cache == *cache
                || (home.slot.cache == unit.join(CACHE_DIRECTORY) && !self.keeps_to_cache);
            is_near && !home.is_for_alias_of(unit)
        });
        let previous = record.current().filter(|_| goes_on).cloned();
        let mut earlier = Vec::new();
        for store in stores.iter().cloned().chain(previous.as_ref().map(Home::store)) {
            earlier.extend(working_directories(&store)?);
        }
        earlier.retain(|directory| directory != current);
        earlier.retain(|directory| directory.starts_with(cache) || !self.keeps_to_cache);
        let is_near = |home: &Home| previous.as_ref().is_some_and(|it| it.workdir == home.workdir);
        let near = record.homes.iter().filter(|home| is_near(home));
        let mut layouts = vec![Layout::implicit()];
        for layout in near.filter_map(Home::layout).chain(self.declared.clone()) {
            layouts.extend((!layouts.contains(&layout)).then_some(layout));
        }
        let is_new =
            record.homes.iter().all(|home| home.deployed.is_empty() && home.files.is_some());
        for layout in &layouts {
            let has_seed = is_new && self.declared.as_ref() == Some(layout);
            self.settle(layout, &earlier, if has_seed { self.module } else { unit }, record)?;
        }
        self.bring_settings(record, goes_on)?;
        for home in record.homes.iter_mut().filter(|home| is_near(home)) {
            self.follow_files(home);
        }
        if record.homes.is_empty() { Ok(()) } else { record.save(unit) }
    }

    /// With the note of the last backend in place, the engine notices a change too, under any tool.
    fn bring_settings(&self, record: &mut Record, goes_on: bool) -> Outcome {
        let Some(home) = record.current_mut() else { return Ok(()) };
        let (from, to) =
            (home.data_directory(), clean(self.workdir.path.join(&self.slot.data_directory)));
        home.note_workspace()?;
        if home.slot.data_directory != self.slot.data_directory {
            return Ok(());
        }
        // Another `download_dir` may be for another stage, with a workspace of its own.
        if !goes_on {
            return if to.exists() { Ok(()) } else { home.select_workspace_in(&to) };
        }
        let recorded = || home.backend.clone().filter(|backend| !backend.is_sealed());
        let noted = SavedBackend::read(&from)?.or_else(recorded);
        SavedBackend::install(noted.as_ref(), &to)?;
        home.select_workspace_in(&to)?;
        // Left in place, it would pass for current again if the unit ever returned there.
        if from == to { Ok(()) } else { SavedBackend::install(None, &from) }
    }

    /// Points `home` at the working directory, and at the files that have been brought there.
    fn follow_files(&self, home: &mut Home) {
        let moved = home.layout().map(|layout| layout.resolved(&self.workdir.path));
        if let (Some(files), Some(mut moved), Some(mut given)) =
            (home.files.clone().as_mut(), moved, home.layout())
        {
            let paths = files.paths_mut().into_iter().zip(moved.paths_mut()).zip(given.paths_mut());
            for ((path, moved), given) in paths {
                if given.is_relative() && path.starts_with(&home.slot.cache) {
                    std::mem::swap(path, moved);
                }
            }
            home.files = Some(files.clone());
        }
        (home.workdir, home.slot.cache) = (self.workdir.path.clone(), self.workdir.cache.clone());
    }

    /// Leaves the newest state of each workspace of `layout` in the working directory.
    fn settle(
        &self,
        layout: &Layout,
        earlier: &[PathBuf],
        seed: &Path,
        record: &Record,
    ) -> Outcome {
        let Workdir { unit, path: current, cache, .. } = self.workdir;
        let mut paths = BTreeSet::new();
        for place in earlier.iter().map(PathBuf::as_path).chain([unit.as_path(), seed]) {
            paths.extend(layout.states(place)?.into_iter().map(|(_, path)| path));
        }
        // A backend may name the very file that lies beside the unit.
        let in_use =
            self.declared.iter().chain(record.current().and_then(|home| home.files.as_ref()));
        let is_in_use = |file: &PathBuf| in_use.clone().any(|layout| layout.owns(current, file));
        for path in paths.iter().filter(|path| path.is_relative()) {
            let target = clean(current.join(path));
            let is_cached = |file: &PathBuf| {
                *file != target
                    && (file.starts_with(unit.join(CACHE_DIRECTORY)) || file.starts_with(cache))
            };
            let left_behind: BTreeSet<PathBuf> =
                earlier.iter().map(|at| clean(at.join(path))).filter(is_cached).collect();
            let is_below = !path.starts_with("..");
            let beside = is_below.then(|| unit.join(path)).filter(|file| !is_in_use(file));
            let mut others: Vec<PathBuf> =
                left_behind.iter().cloned().chain(beside).filter(|file| file.is_file()).collect();
            if others.is_empty()
                && !target.exists()
                && is_below
                && seed != unit
                && seed.join(path).is_file()
            {
                others.push(seed.join(path));
            }
            if !others.is_empty() {
                self.choose(&target, &others, &left_behind)?;
            }
        }
        Ok(())
    }

    fn choose(
        &self,
        target: &Path,
        others: &[PathBuf],
        left_behind: &BTreeSet<PathBuf>,
    ) -> Outcome {
        let mut candidates = Vec::new();
        for path in others.iter().map(PathBuf::as_path).chain([target]) {
            candidates.extend(Snapshot::read(path)?.map(|snapshot| (path, snapshot)));
        }
        let Some((origin, winner)) = self.newest(&candidates)? else { return Ok(()) };
        let backup = Backup::new(&self.workdir.unit);
        for (path, snapshot) in candidates
            .iter()
            .filter(|(_, snapshot)| snapshot.bytes != winner.bytes && !snapshot.is_empty())
        {
            if *path == target || left_behind.contains(*path) {
                backup.keep(name_of(path), &snapshot.bytes)?;
            }
        }
        if files::read(target)?.as_ref() != Some(&winner.bytes) {
            files::write_durably(target, &winner.bytes)?;
            self.console
                .note(&format!("carrying on with the state from {}", relative(origin, self.base)));
        }
        // With one copy in the cache, no tool can go on from an old one.
        for path in left_behind {
            let (from, to) =
                (path.with_added_extension("backup"), target.with_added_extension("backup"));
            let version_before = files::read(&from)?.filter(|_| path == origin);
            version_before.map(|bytes| files::write_durably(&to, &bytes)).transpose()?;
            files::remove(&from).and_then(|()| files::remove(path))?;
        }
        Ok(())
    }

    fn newest<'c>(
        &self,
        candidates: &'c [(&'c Path, Snapshot)],
    ) -> Outcome<Option<&'c (&'c Path, Snapshot)>> {
        let is_outdated = |old: &Snapshot| {
            candidates
                .iter()
                .any(|(_, new)| new.lineage() == old.lineage() && new.serial() > old.serial())
        };
        let heads: Vec<_> =
            candidates.iter().filter(|(_, snapshot)| !is_outdated(snapshot)).collect();
        let Some(best) = heads.iter().copied().max_by_key(|(_, snapshot)| !snapshot.is_empty())
        else {
            return Ok(None);
        };
        match heads.iter().find(|(_, other)| best.1.relation_to(other) != Relation::Covers) {
            None => Ok(Some(best)),
            Some(rival) => {
                let [a, b] = [best, rival].map(|(path, snapshot)| {
                    format!("  {} ({})", relative(path, self.base), snapshot.describe())
                });
                let message = format!(
                    "`{}` has two states, and neither follows from the other:\n{a}\n{b}",
                    relative(&self.workdir.unit, self.base)
                );
                Err(Failure::new(
                    message,
                    "move the one that is out of date elsewhere, then run again; heeler has changed neither",
                ))
            }
        }
    }
}
