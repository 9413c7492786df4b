//! Units that a filter file used to leave out, and so have not had the changes made meanwhile.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use heeler_units::{FILTER_FILES, Filters, Kind, STACK_FILE, Workspace};

use super::git;
use crate::Outcome;
use crate::files::name_of;

/// The filter files of one folder, one of which has changed. `None` for those that cannot be read.
pub(super) struct ChangedFilters {
    pub file: PathBuf,
    before: Option<Filters>,
    now: Option<Filters>,
}

impl ChangedFilters {
    pub(super) fn among(
        changed: &BTreeSet<PathBuf>,
        repository: &Path,
        commit: &str,
    ) -> Outcome<Vec<Self>> {
        let read = |file: &PathBuf| {
            let folder = file.parent().unwrap_or(repository);
            let earlier = Workspace::default();
            for path in FILTER_FILES.map(|name| folder.join(name)) {
                earlier
                    .sources
                    .files
                    .write(&path, git::text_at(repository, commit, &path)?.as_bytes());
            }
            let load = |workspace: &Workspace| Filters::load(workspace, folder, Vec::new()).ok();
            let (before, now) = (load(&earlier), load(&Workspace::default()));
            Ok(Self { file: file.clone(), before, now })
        };
        changed.iter().filter(|file| FILTER_FILES.contains(&name_of(file))).map(read).collect()
    }

    pub(super) fn newly_take(&self, unit: &Path) -> bool {
        let takes = |filters: &Filters, in_doubt| {
            filters.selects_on_sight(unit, Kind::Unit).unwrap_or(in_doubt)
                && !is_in_excluded_stack(unit, filters)
        };
        self.file.parent().is_some_and(|folder| unit.starts_with(folder))
            && !self.before.as_ref().is_some_and(|filters| takes(filters, false))
            && self.now.as_ref().is_none_or(|filters| takes(filters, true))
    }
}

pub(super) fn is_in_excluded_stack(unit: &Path, filters: &Filters) -> bool {
    let mut folders = unit.ancestors().skip(1);
    folders.any(|folder| filters.excludes(folder, Kind::Stack) && folder.join(STACK_FILE).is_file())
}
