//! What heeler has recorded of a unit's state. It lies outside the cache, so that it outlives it.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use heeler_fs::{Disk, Files};
use heeler_units::{CACHE_DIRECTORY, path_hash, relative};
use path_clean::clean;
use serde::{Deserialize, Serialize};

use super::{DEFAULT_WORKSPACE, Layout, Place, SavedBackend, backup};
use crate::names::{DATA_DIRECTORY, OWN_DIRECTORY};
use crate::{Outcome, files};

const RECORD_FILE: &str = "state.json";
const RECORD_VERSION: u32 = 1;

/// That of a record with sealed settings. Earlier releases can go on reading any other.
const SEALED_VERSION: u32 = 2;

/// In place of a lineage: a state has gone there, and a move may give it a new one.
pub(crate) const ANY_LINEAGE: &str = "*";

/// In the engine's data directory.
const WORKSPACE_FILE: &str = "environment";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    version: u32,
    /// The same in every copy of the folder, until heeler tells the copy from the original.
    pub(super) id: String,
    /// The unit and its repository, when this was written.
    pub(super) folder: PathBuf,
    root: Option<PathBuf>,
    /// Its path in that repository, with links resolved.
    pub(super) name: String,
    stamp: Option<Stamp>,
    /// The one in use comes first.
    pub homes: Vec<Home>,
}

/// Names one folder on disk. A rename keeps it, and no way of copying does.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Stamp {
    inode: u64,
    /// An inode's number is used again once its folder is deleted.
    born: Option<(u64, u32)>,
}

/// What gives a unit a working directory, and so a backend, of its own. A unit may have several.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Slot {
    /// The unit's path in its repository, as it was spelt.
    pub name: String,
    pub cache: PathBuf,
    /// As seen from the working directory.
    pub data_directory: PathBuf,
}

/// One place in which the unit keeps state, or has kept it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Home {
    pub slot: Slot,
    pub workdir: PathBuf,
    pub backend: Option<SavedBackend>,
    /// The settings of the backend that hold secrets, and so are not written down.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    sealed: BTreeSet<String>,
    /// With absolute paths. `None` for a remote backend.
    pub files: Option<Layout>,
    /// A digest of all that the backend was worked out from.
    pub settings: String,
    pub workspace: Option<String>,
    /// The lineage of each workspace that tracked something when heeler last looked.
    pub deployed: BTreeMap<String, String>,
    /// The workspaces that it has deployed and then seen empty. Another checkout may deploy them again.
    #[serde(default)]
    pub emptied: BTreeSet<String>,
    /// Whether the unit has gone on elsewhere, and left this state where it is.
    pub is_left: bool,
    pub copied: Option<Copied>,
    /// The file that `--config` named, as seen from the unit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
}

/// A move that has begun to write.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Copied {
    /// The [`Place::key`] of each destination that lacked its state, and so is not the same place.
    pub keys: BTreeSet<String>,
}

/// What has become of the state at a unit's earlier place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    /// It is at the present place, and nowhere else.
    Moved,
    /// Another tool has copied it, and it is at both places.
    Twin,
    Left,
}

impl Stamp {
    fn of(unit: &Path) -> Option<Self> {
        let folder = unit.join(OWN_DIRECTORY).metadata().ok()?;
        let born = folder.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Some(Self {
            inode: folder.ino(),
            born: born.map(|age| (age.as_secs(), age.subsec_nanos())),
        })
    }
}

/// The path of `unit` in its repository, or its whole path if it is in none.
pub(super) fn name_in_repository(unit: &Path) -> String {
    Disk.repository_of(unit).map_or_else(|| unit.display().to_string(), |root| relative(unit, root))
}

pub(super) fn real_name(unit: &Path) -> String {
    name_in_repository(&Disk.real_path(unit))
}

/// The workspace that `workspace select` last chose, if it ever did.
pub(crate) fn selected_workspace(data_directory: &Path) -> Outcome<Option<String>> {
    let text = files::read(&data_directory.join(WORKSPACE_FILE))?.unwrap_or_default();
    Ok(Some(String::from_utf8_lossy(&text).trim().to_owned()).filter(|name| !name.is_empty()))
}

impl Slot {
    pub(crate) fn new(unit: &Path, cache: PathBuf, data_directory: PathBuf) -> Self {
        Self { name: name_in_repository(unit), cache, data_directory }
    }

    /// That of a unit which sets neither `download_dir` nor `TF_DATA_DIR`.
    pub(crate) fn usual(unit: &Path) -> Self {
        Self::new(unit, unit.join(CACHE_DIRECTORY), DATA_DIRECTORY.into())
    }

    pub(super) fn store_of(&self, unit: &Path) -> PathBuf {
        self.cache.join(path_hash(&unit.to_string_lossy()))
    }
}

impl Home {
    pub(crate) fn new(slot: Slot, workdir: PathBuf, backend: Option<SavedBackend>) -> Self {
        let files = match Place::new(backend.as_ref(), &workdir) {
            Place::Files(layout) => Some(layout),
            Place::Remote(_) => None,
        };
        let (settings, workspace, deployed, emptied, is_left, copied) = Default::default();
        Self {
            slot,
            workdir,
            backend,
            sealed: BTreeSet::new(),
            files,
            settings,
            workspace,
            deployed,
            emptied,
            is_left,
            copied,
            config: None,
        }
    }

    pub(crate) fn place(&self) -> Place {
        match &self.files {
            Some(layout) => Place::Files(layout.clone()),
            None => Place::new(self.backend.as_ref(), &self.workdir),
        }
    }

    /// Whether the unit still points here, and has at some time deployed `workspace` here.
    pub(super) fn is_in_use_for(&self, workspace: &str) -> bool {
        !self.is_left && (self.deployed.contains_key(workspace) || self.emptied.contains(workspace))
    }

    /// Its local states that track something, or cannot be read.
    pub(crate) fn held(&self) -> Outcome<Vec<(String, PathBuf)>> {
        self.files.as_ref().map_or(Ok(Vec::new()), Layout::held)
    }

    /// With its paths as they were configured. `None` for a remote backend.
    pub(crate) fn layout(&self) -> Option<Layout> {
        self.backend.as_ref().map_or(Some(Layout::implicit()), SavedBackend::layout)
    }

    pub(crate) fn data_directory(&self) -> PathBuf {
        clean(self.workdir.join(&self.slot.data_directory))
    }

    /// The folder of the cache that holds its working directory.
    pub(super) fn store(&self) -> PathBuf {
        let inside = self.workdir.strip_prefix(&self.slot.cache).ok();
        let name = inside.and_then(|inside| inside.iter().next());
        name.map_or_else(|| self.workdir.clone(), |name| self.slot.cache.join(name))
    }

    /// Takes note of a `workspace select`, whichever tool ran it.
    pub(crate) fn note_workspace(&mut self) -> Outcome {
        self.workspace = selected_workspace(&self.data_directory())?.or(self.workspace.take());
        Ok(())
    }

    /// Makes the engine go on in its workspace, when it runs with `data_directory`.
    pub(crate) fn select_workspace_in(&self, data_directory: &Path) -> Outcome {
        let name = self.workspace.as_deref().unwrap_or(DEFAULT_WORKSPACE);
        if selected_workspace(data_directory)?.as_deref().unwrap_or(DEFAULT_WORKSPACE) == name {
            return Ok(());
        }
        files::write_durably(&data_directory.join(WORKSPACE_FILE), name.as_bytes())
    }

    /// Whether it was made for another path that still leads to `unit`, through a link.
    pub(crate) fn is_for_alias_of(&self, unit: &Path) -> bool {
        let root = Disk.repository_of(unit).unwrap_or(Path::new("/"));
        self.slot.name != name_in_repository(unit)
            && Disk.real_path(&root.join(&self.slot.name)) == Disk.real_path(unit)
    }

    /// Whether it was made before `unit` got its present name.
    pub(crate) fn is_for_former_name_of(&self, unit: &Path) -> bool {
        self.slot.name != name_in_repository(unit) && !self.is_for_alias_of(unit)
    }
}

impl Record {
    pub(crate) fn new(unit: &Path) -> Self {
        Self {
            version: RECORD_VERSION,
            id: uuid::Uuid::new_v4().to_string(),
            folder: unit.to_owned(),
            root: Disk.repository_of(unit).map(Path::to_owned),
            name: real_name(unit),
            stamp: None,
            homes: Vec::new(),
        }
    }

    pub(crate) fn path(unit: &Path) -> PathBuf {
        unit.join(OWN_DIRECTORY).join(RECORD_FILE)
    }

    /// The paths of its homes are those of today. All else is as it was written.
    pub(crate) fn read(unit: &Path) -> Outcome<Option<Self>> {
        let record: Option<Self> = files::read_record(&Self::path(unit), SEALED_VERSION)?;
        let Some(mut record) = record.map(|record| record.seen_from(unit)) else { return Ok(None) };
        for home in record.homes.iter_mut().filter(|home| !home.sealed.is_empty()) {
            let noted = SavedBackend::read(&home.data_directory())?;
            home.backend.iter_mut().zip(&noted).for_each(|(own, noted)| own.unseal(noted));
        }
        Ok(Some(record))
    }

    /// Takes from `backend` each of its secrets that the record has only a digest of.
    pub(crate) fn unseal(&mut self, backend: &SavedBackend) {
        self.homes
            .iter_mut()
            .flat_map(|home| &mut home.backend)
            .for_each(|own| own.unseal(backend));
    }

    /// Also makes this folder the one that the record was written for.
    pub(crate) fn save(&mut self, unit: &Path) -> Outcome {
        backup::create_own_directory(unit)?;
        let (id, homes) = (std::mem::take(&mut self.id), std::mem::take(&mut self.homes));
        *self = Self { id, homes, stamp: Stamp::of(unit), ..Self::new(unit) };
        let mut written = self.clone();
        for (home, copy) in self.homes.iter_mut().zip(&mut written.homes) {
            copy.backend.iter_mut().for_each(|backend| backend.seal(&mut copy.sealed));
            home.sealed.clone_from(&copy.sealed);
            if !copy.sealed.is_empty() {
                written.version = SEALED_VERSION;
            }
        }
        files::write_record(&Self::path(unit), &written)
    }

    /// Whether `unit` is the very folder that this was written for, under whatever name.
    pub(super) fn was_written_in(&self, unit: &Path) -> bool {
        self.stamp.is_some() && self.stamp == Stamp::of(unit)
    }

    pub(crate) fn has_deployed(&self) -> bool {
        self.homes.iter().any(|home| !home.deployed.is_empty())
    }

    pub(crate) fn current(&self) -> Option<&Home> {
        self.homes.first().filter(|home| !home.is_left)
    }

    pub(crate) fn current_mut(&mut self) -> Option<&mut Home> {
        self.homes.first_mut().filter(|home| !home.is_left)
    }

    /// Puts first the home that a run in `slot` goes on from: its own, or else the closest.
    pub(super) fn select(&mut self, slot: &Slot) {
        let distance = |index: &usize| {
            let Home { slot: other, is_left, .. } = &self.homes[*index];
            let has_other_data = other.data_directory != slot.data_directory;
            (*is_left, other.cache != slot.cache, has_other_data, other.name != slot.name)
        };
        if let Some(closest) = (0..self.homes.len()).min_by_key(distance) {
            self.homes[..=closest].rotate_right(1);
        }
    }

    /// Makes `home` the current one. With `is_renaming`, the unit gives up its former names.
    pub(crate) fn arrive(&mut self, unit: &Path, mut home: Home, fate: Fate, is_renaming: bool) {
        let (to, previous) = (home.place(), self.current().is_some().then(|| self.homes.remove(0)));
        for known in self.homes.extract_if(.., |known| known.is_left && known.place().is_same(&to))
        {
            home.deployed = known.deployed.into_iter().chain(home.deployed).collect();
            home.emptied.extend(known.emptied);
        }
        if let Some(mut previous) = previous {
            let is_in_other_slot =
                previous.slot != home.slot && !previous.is_for_former_name_of(unit);
            let is_same_place = previous.place().is_same(&to);
            for (workspace, lineage) in previous.deployed.iter().filter(|_| fate != Fate::Left) {
                let has_stayed = previous.place().key(workspace) == to.key(workspace);
                let lineage = if has_stayed { lineage } else { ANY_LINEAGE };
                home.deployed.entry(workspace.clone()).or_insert_with(|| lineage.to_owned());
            }
            home.emptied.extend(previous.emptied.iter().filter(|_| fate != Fate::Left).cloned());
            (previous.is_left, previous.copied) = (fate == Fate::Twin || !is_in_other_slot, None);
            if fate != Fate::Moved || (is_in_other_slot && is_same_place) {
                self.homes.insert(0, previous);
            }
        }
        for former in
            self.homes.iter_mut().filter(|it| is_renaming && it.is_for_former_name_of(unit))
        {
            (former.slot.name, former.is_left) = (home.slot.name.clone(), true);
        }
        self.homes.insert(0, home);
    }

    fn seen_from(mut self, unit: &Path) -> Self {
        if self.folder == unit {
            return self;
        }
        let moved =
            |path: &Path, from: &Path, to: &Path| Some(to.join(path.strip_prefix(from).ok()?));
        let roots = self.root.as_deref().zip(Disk.repository_of(unit));
        let in_repository = |path: &Path| roots.and_then(|(from, to)| moved(path, from, to));
        // A folder above the unit may be the one that was renamed.
        let before = in_repository(&self.folder).unwrap_or_else(|| self.folder.clone());
        let renamed = before.ancestors().zip(unit.ancestors());
        let renamed = renamed.into_iter().find(|(from, to)| from.file_name() != to.file_name());
        let renamed = renamed.filter(|(from, _)| !from.exists());
        let today = |path: &mut PathBuf| {
            let elsewhere = || {
                let path = in_repository(path).unwrap_or_else(|| path.clone());
                renamed.and_then(|(from, to)| moved(&path, from, to)).unwrap_or(path)
            };
            *path = clean(moved(path, &self.folder, unit).unwrap_or_else(elsewhere));
        };
        for home in &mut self.homes {
            let files = home.files.iter_mut().flat_map(Layout::paths_mut);
            [&mut home.workdir, &mut home.slot.cache].into_iter().chain(files).for_each(today);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_follow_the_folder_that_was_renamed() {
        let scratch = tempfile::tempdir().unwrap();
        let at = |path: &str| scratch.path().join(path);
        std::fs::create_dir_all(at("new/.git")).unwrap();
        std::fs::create_dir_all(at("new/kept")).unwrap();
        for (before, after, state, expected) in [
            ("old/t/a", "new/t/a", "old/.state/a", "new/.state/a"),
            ("old/t/a", "new/t/b", "old/t/a/own", "new/t/b/own"),
            ("old/t/a", "new/t/b", "old/t/shared", "new/t/shared"),
            ("old/t/a", "new/u/a", "old/t/shared", "new/u/shared"),
            ("old/kept/a", "new/u/a", "old/kept/shared", "new/kept/shared"),
            ("old/t/a", "new/t/a", "outside/a", "outside/a"),
        ] {
            let mut home = Home::new(Slot::usual(&at(before)), at(before), None);
            home.files = Some(Layout::new(at(state).to_str(), None));
            let record =
                Record { root: Some(at("old")), homes: vec![home], ..Record::new(&at(before)) };
            let place = record.seen_from(&at(after)).homes[0].place();
            assert_eq!(place.file(DEFAULT_WORKSPACE), Some(at(expected)), "{before} {after}");
        }
    }
}
