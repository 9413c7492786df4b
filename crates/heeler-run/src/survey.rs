//! Finding every unit, for guards that must miss none.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use heeler_fs::{Disk, Files};
use heeler_units::{CACHE_DIRECTORY, find_units};
use walkdir::WalkDir;

use crate::Outcome;
use crate::failure::Doing;
use crate::files::{self, name_of};
use crate::names::{DATA_DIRECTORY, OWN_DIRECTORY};

pub(crate) struct Survey {
    /// Those that a run finds, sorted.
    pub units: Vec<PathBuf>,
    /// Those behind a link to a folder, which a run does not follow, by their paths through it.
    pub linked: Vec<PathBuf>,
    /// The folders in which heeler keeps files of its own, whether they are units or not.
    pub own_folders: Vec<PathBuf>,
}

impl Survey {
    pub(crate) fn of(root: &Path) -> Outcome<Self> {
        let mut survey =
            Self { units: find_units(&Disk, root)?, linked: Vec::new(), own_folders: Vec::new() };
        let (mut pending, mut followed) = (vec![root.to_owned()], HashSet::new());
        while let Some(folder) = pending.pop() {
            let mut walk = WalkDir::new(&folder).min_depth(1).into_iter();
            while let Some(entry) = walk.next() {
                let entry = files::unless_absent(entry.map_err(std::io::Error::from));
                let Some(entry) = entry.doing("search", &folder)? else { continue };
                let (path, name) = (entry.path(), name_of(entry.path()));
                let holder = path.parent().unwrap_or(root);
                if matches!(name, ".git" | DATA_DIRECTORY | OWN_DIRECTORY | CACHE_DIRECTORY) {
                    if entry.file_type().is_dir() {
                        walk.skip_current_dir();
                    }
                    survey.own_folders.extend(
                        (name == OWN_DIRECTORY && folder == root).then(|| holder.to_owned()),
                    );
                } else if entry.path_is_symlink()
                    && path.is_dir()
                    // A link to a folder above itself would give names without end.
                    && !Disk.real_path(holder).starts_with(Disk.real_path(path))
                    && followed.insert(Disk.real_path(holder).join(name))
                {
                    survey.linked.extend(find_units(&Disk, path)?);
                    pending.push(path.to_owned());
                }
            }
        }
        Ok(survey)
    }
}
