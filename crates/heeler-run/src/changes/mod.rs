//! The units that a change can affect. Finding them runs nothing but git.

mod deleted;
mod filters;
mod finder;
mod findings;
mod git;
mod stacks;
mod touched;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use heeler_fs::{Disk, Files, Still};
use heeler_syntax::Diagnostic;
use heeler_units::{
    CONFIG_FILE, Context, Inert, Invocation, Reads, STACK_FILE, Workspace, config_in, find_stacks,
    find_units,
};

use filters::ChangedFilters;
use finder::Finder;
pub use findings::keep_affected;
use stacks::{declared_units, earlier_units, is_generated, units_below};
use touched::Touched;

use crate::files::name_of;
use crate::footprint::{Breadth, Feed, Footprint, Places};
use crate::{Failure, Outcome};

/// All paths are absolute.
pub struct Changed {
    /// Changed, added and deleted, whether committed or not.
    pub files: Vec<PathBuf>,
    /// The units that may be affected, each with the reason.
    pub units: BTreeMap<PathBuf, String>,
    /// The units that are no longer there.
    pub deleted: Vec<PathBuf>,
    /// Set if further units may have been deleted.
    pub warning: Option<Diagnostic>,
    repository: PathBuf,
    commit: String,
    touched: Touched,
}

/// What has changed since `reference`, and the units in and below `root` that it can affect.
///
/// Reasons name paths as seen from `directory`. A caller that has `found` the units
/// that it cares about saves a search.
pub fn changes_since(
    reference: &str,
    root: &Path,
    found: Option<&[PathBuf]>,
    features: &BTreeMap<String, String>,
    directory: &Path,
) -> Outcome<Changed> {
    let invocation = &Invocation {
        arguments: vec!["plan".to_owned()],
        original_command: "plan".to_owned(),
        features: features.clone(),
        directory: directory.to_owned(),
        ..Invocation::default()
    };
    let repository = Disk.repository_of(root).ok_or_else(|| {
        Failure::new(
            "`--changed` needs a git repository, and this folder is in none",
            "leave the flag out to take all units",
        )
    })?;
    let commit = git::base_commit(repository, reference)?;
    let files = git::changed_files(repository, &commit)?;
    let mut changed = Changed {
        files: files.iter().cloned().collect(),
        units: BTreeMap::new(),
        deleted: Vec::new(),
        warning: None,
        repository: repository.to_owned(),
        commit,
        touched: Touched::default(),
    };
    if files.is_empty() {
        return Ok(changed);
    }
    // Stacks are mounted in it, which a run must not see.
    let workspace = Workspace::new(Still::over(Disk));
    let context = Context {
        workspace: &workspace,
        host: &Inert { forgives_unset_variables: true },
        invocation,
    };
    let index = git::Index::read(repository)?;
    changed.touched = Touched::new(repository, &index, &files, directory);
    let has_stacks = changed.has_changed_stack_file() || index.may_have(STACK_FILE);
    let stacks = if has_stacks { find_stacks(&Disk, root)? } else { Vec::new() };
    // A run expands the stacks that cannot be expanded here, or tells what is wrong with them.
    let (present, unexpanded) = match (has_stacks.then(|| units_below(context, root)), found) {
        (Some(Ok(units)), _) => (units, [].as_slice()),
        (_, Some(found)) => (found.to_vec(), stacks.as_slice()),
        (_, None) => (find_units(&Disk, root)?, stacks.as_slice()),
    };
    changed.find_deleted(context, root, &present, &stacks)?;
    let filters = ChangedFilters::among(&files, repository, &changed.commit)?;
    changed.units = Finder::new(context, &changed, &filters, unexpanded).affected(root, present);
    Ok(changed)
}

impl Changed {
    /// Why the module in `directory` may be affected, whatever it is given.
    pub fn reason_for_module(&self, directory: &Path) -> Option<String> {
        if self.files.is_empty() {
            return None;
        }
        let places = Places::new(directory, None, directory, directory);
        let footprint = Footprint::of(&places, &Feed::default(), &self.touched.code);
        self.touched.reason_in(&footprint, &places).or(match footprint.breadth {
            Breadth::Everything(doubt) => Some(format!("in doubt: {doubt}")),
            Breadth::Exact | Breadth::Shared => None,
        })
    }

    /// Whether a file at or below `path` has changed.
    pub fn touches(&self, path: &Path) -> bool {
        self.touched.change_at(path).is_some()
    }

    fn has_changed_stack_file(&self) -> bool {
        self.files.iter().any(|file| name_of(file) == STACK_FILE)
    }

    fn find_deleted(
        &mut self,
        context: Context<'_>,
        root: &Path,
        present: &[PathBuf],
        stacks: &[PathBuf],
    ) -> Outcome {
        let is_config = |file: &&PathBuf| name_of(file).trim_end_matches(".json") == CONFIG_FILE;
        let configs = self.files.iter().filter(is_config).filter_map(|file| file.parent());
        let mut deleted: BTreeSet<PathBuf> = configs.map(Path::to_owned).collect();
        // A stack may take its units' paths from another file.
        let reads_a_change = |stack: &PathBuf| {
            let paths = Reads::of_stack(context, stack).paths;
            paths.iter().any(|path| self.touches(&context.workspace.files().locate(path)))
        };
        if self.has_changed_stack_file() || stacks.iter().any(reads_a_change) {
            let earlier = earlier_units(&self.repository, &self.commit, root, context)?;
            match (earlier, declared_units(context, root)) {
                (Some(earlier), Ok(now)) => deleted
                    .extend(earlier.into_iter().filter(|unit| now.binary_search(unit).is_err())),
                _ => {
                    let warning = Diagnostic::unplaced(
                        "cannot tell whether a stack has lost a unit: only a run can expand it, or it has an error",
                    );
                    let help = "look at the stack's changes; a unit that is taken out leaves its resources behind";
                    self.warning = Some(warning.with_help(help).into_warning());
                }
            }
        }
        deleted.retain(|unit| {
            unit.starts_with(root)
                && present.binary_search(unit).is_err()
                && (is_generated(unit) || config_in(context.workspace, unit).is_none())
        });
        self.deleted = deleted.into_iter().collect();
        Ok(())
    }
}
