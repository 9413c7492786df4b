//! Commands on stacks alone: generating them, reading their outputs, and removing what they made.

use std::fs;
use std::path::{Path, PathBuf};

use heeler_syntax::Diagnostic;
use heeler_units::{
    CACHE_DIRECTORY, Component, Filter, GENERATED_DIRECTORY, Kind, Unit, config_in, expand_stacks,
};
use heeler_value::Value;
use walkdir::WalkDir;

use crate::failure::Doing;
use crate::files::{self, name_of};
use crate::job::RunHost;
use crate::names::{DATA_DIRECTORY, OWN_DIRECTORY};
use crate::state::{Record, Snapshot};
use crate::{Cleaning, Failure, Outcome, Session, clean};

impl Session<'_> {
    pub fn generate_stacks_here(&self, filters: Vec<Filter>) -> Outcome {
        let root = &self.options.directory;
        self.generate_stacks(root, &self.filters(root, filters)?)
    }

    /// The outputs of each unit of the stacks below the working directory, nested by their names.
    pub fn stack_outputs(&self, filters: Vec<Filter>) -> Outcome<Value> {
        let root = &self.options.directory;
        let (host, filters) = (RunHost::new(self, root), self.filters(root, filters)?);
        let (mut stacks, mut units) = (Vec::new(), Vec::new());
        expand_stacks(self.context(&host), root, &filters, |component: &Component| {
            let Component { kind, name, destination, span, .. } = component;
            if !destination.is_dir() {
                let error = Diagnostic::error(*span, "this has not been generated");
                return Err(error.with_help("run `stack generate` first").into());
            }
            let list = if *kind == Kind::Stack { &mut stacks } else { &mut units };
            list.push((destination.clone(), name.clone()));
            Ok(true)
        })?;
        let mut all = Value::empty_object();
        for (unit, name) in
            units.iter().filter(|(unit, _)| config_in(self.workspace, unit).is_some())
        {
            let host = RunHost::new(self, unit);
            let exclusion = Unit::load(self.context(&host), unit)?.exclusion()?;
            if exclusion.is_some_and(|exclusion| exclusion.applies_to("output")) {
                continue;
            }
            let above = stacks.iter().filter(|(stack, _)| unit.starts_with(stack));
            let names: Vec<&str> = above.map(|(_, name)| name.as_str()).chain([&**name]).collect();
            all = inserted(&all, &names, self.deployed_outputs(unit)?).ok_or_else(|| {
                Failure::new(
                    format!("two stacks have a unit called `{}`", names.join(".")),
                    "run this in the folder of one stack",
                )
            })?;
        }
        Ok(all)
    }
}

/// `None` if `object` already has something at `path`.
fn inserted(object: &Value, path: &[&str], value: Value) -> Option<Value> {
    let (name, rest) = path.split_first()?;
    let inner = match object.get(name) {
        None if rest.is_empty() => value,
        present => inserted(present.unwrap_or(&Value::empty_object()), rest, value)?,
    };
    Some(Value::object(object.entries().iter().cloned().chain([((*name).into(), inner)])))
}

/// Removes each folder that stacks have generated below `root`, unless it holds state.
pub fn clean_stacks(root: &Path) -> Outcome<Vec<(PathBuf, Cleaning)>> {
    let (mut results, mut walk) = (Vec::new(), WalkDir::new(root).sort_by_file_name().into_iter());
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(std::io::Error::other).doing("search", root)?;
        let name = name_of(entry.path());
        if entry.file_type().is_dir()
            && matches!(name, ".git" | DATA_DIRECTORY | CACHE_DIRECTORY | GENERATED_DIRECTORY)
        {
            walk.skip_current_dir();
            if name == GENERATED_DIRECTORY {
                let cleaning = clean_generated(entry.path()).unwrap_or_else(Cleaning::Failed);
                results.push((entry.into_path(), cleaning));
            }
        }
    }
    Ok(results)
}

fn clean_generated(folder: &Path) -> Outcome<Cleaning> {
    let is_kept = |(_, cleaning): &(PathBuf, Cleaning)| !matches!(cleaning, Cleaning::Removed);
    let states = states_outside_caches(folder)?;
    if !states.is_empty() {
        return Ok(Cleaning::HoldsState(states));
    }
    for is_dry_run in [true, false] {
        if let Some((_, reason)) = clean(folder, is_dry_run)?.into_iter().find(is_kept) {
            return Ok(reason);
        }
    }
    remove_all_but_records(folder).map(|_| Cleaning::Removed)
}

fn states_outside_caches(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let (mut states, mut walk) = (Vec::new(), WalkDir::new(folder).into_iter());
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(std::io::Error::other).doing("search", folder)?;
        let (path, name) = (entry.path(), name_of(entry.path()));
        if !entry.file_type().is_dir() {
            // A local backend may give its file any name.
            let is_state = Snapshot::read(path).is_ok_and(|it| it.is_some_and(|it| !it.is_empty()));
            let is_broken = name.ends_with(".tfstate") && Snapshot::is_held_at(path);
            states.extend(
                ((is_state && !name.ends_with(".backup")) || is_broken).then(|| path.into()),
            );
        } else if matches!(name, DATA_DIRECTORY | CACHE_DIRECTORY | OWN_DIRECTORY) {
            walk.skip_current_dir();
        }
    }
    Ok(states)
}

/// A deployed unit's record guards its state once the stack is generated again, and backups always stay.
///
/// Returns whether `folder` is gone.
fn remove_all_but_records(folder: &Path) -> Outcome<bool> {
    let is_wanted = Record::read(folder)?.is_some_and(|record| record.has_deployed())
        || folder.join(OWN_DIRECTORY).join("backups").exists();
    let mut is_empty = true;
    for path in files::list(folder) {
        if name_of(&path) == OWN_DIRECTORY && is_wanted {
            is_empty = false;
        } else if path.is_dir() && !path.is_symlink() {
            is_empty &= remove_all_but_records(&path)?;
        } else {
            files::remove(&path)?;
        }
    }
    if is_empty { fs::remove_dir(folder).doing("remove", folder).map(|()| true) } else { Ok(false) }
}
