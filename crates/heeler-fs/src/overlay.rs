//! Files as they would be after changes that are made only in memory.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::ops::{Bound, Deref};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use parking_lot::RwLock;
use path_clean::clean;

use crate::files::{Entry, Files, Kind, Metadata, Unseen, cannot_tell, is_unseen};

/// `B` points at the files beneath. Paths are absolute.
pub struct Overlay<B> {
    below: Option<B>,
    changes: RwLock<Changes>,
}

#[derive(Default)]
struct Changes {
    /// Each with the number of the change, as its stamp.
    files: BTreeMap<PathBuf, (Content, i64)>,
    mounts: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// Folders of whose contents nothing is known, each with the reason.
    withheld: Vec<(PathBuf, &'static str)>,
}

/// Of all overlays, so that no two files have one stamp.
static CHANGES: AtomicI64 = AtomicI64::new(1);

#[derive(Clone)]
enum Content {
    Bytes(Arc<[u8]>),
    /// With the reason.
    Withheld(&'static str),
    Removed,
}

impl Overlay<Box<dyn Files>> {
    /// These files, and no others.
    pub fn in_memory<P: AsRef<Path>, C: AsRef<[u8]>>(
        files: impl IntoIterator<Item = (P, C)>,
    ) -> Self {
        let overlay = Self { below: None, changes: RwLock::default() };
        files.into_iter().for_each(|(path, bytes)| overlay.write(path.as_ref(), bytes.as_ref()));
        overlay
    }

    /// The files without any of this overlay's changes.
    pub fn beneath(&self) -> &dyn Files {
        self.below.as_deref().unwrap_or(&Unseen)
    }
}

impl<B: Deref<Target: Files>> Overlay<B> {
    pub fn over(below: B) -> Self {
        Self { below: Some(below), changes: RwLock::default() }
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) {
        self.set(path, Content::Bytes(bytes.into()));
    }

    /// Adds a file whose text is not known.
    pub fn withhold(&self, path: &Path, reason: &'static str) {
        self.set(path, Content::Withheld(reason));
    }

    /// Makes all in `folder` unknown, whether it is there or not.
    pub fn withhold_folder(&self, folder: &Path, reason: &'static str) {
        self.changes.write().withheld.push((folder.to_owned(), reason));
    }

    pub fn remove(&self, path: &Path) {
        self.set(path, Content::Removed);
    }

    /// Takes back the change to `path`.
    pub fn restore(&self, path: &Path) {
        self.changes.write().files.remove(&clean(path));
    }

    /// Shows at `place` what these folders beneath hold, strongest first. Its parent does not list it.
    pub fn mount(&self, place: &Path, folders: Vec<PathBuf>) {
        self.changes.write().mounts.insert(place.to_owned(), folders);
    }

    fn set(&self, path: &Path, content: Content) {
        let stamp = CHANGES.fetch_add(1, Ordering::Relaxed);
        self.changes.write().files.insert(clean(path), (content, stamp));
    }

    fn refuse_withheld(&self, path: &Path) -> io::Result<()> {
        let withheld = &self.changes.read().withheld;
        let found = withheld.iter().find(|(folder, _)| path.starts_with(folder));
        found.map_or(Ok(()), |(_, reason)| cannot_tell(reason))
    }

    fn content(&self, path: &Path) -> Option<(Content, i64)> {
        let changes = self.changes.read();
        if changes.files.is_empty() { None } else { changes.files.get(&clean(path)).cloned() }
    }

    /// Whether a file was added somewhere below `folder`.
    fn implies(&self, folder: &Path) -> bool {
        self.changes.read().inside(folder).any(|(_, content)| !matches!(content, Content::Removed))
    }

    /// The paths beneath that make up `path`, strongest first.
    pub fn layers(&self, path: &Path) -> Vec<PathBuf> {
        let mounts = &self.changes.read().mounts;
        let mounted = path.ancestors().take_while(|_| !mounts.is_empty()).find_map(|place| {
            let (folders, inside) = (mounts.get(place)?, path.strip_prefix(place).ok()?);
            Some(folders.iter().map(|folder| folder.iter().chain(inside).collect()).collect())
        });
        mounted.unwrap_or_else(|| vec![path.to_owned()])
    }

    /// Asks the files beneath about the strongest layer of `path` that exists.
    fn ask<T>(
        &self,
        path: &Path,
        ask: impl Fn(&B::Target, &Path) -> io::Result<T>,
    ) -> io::Result<T> {
        self.refuse_withheld(path)?;
        let below = self.below.as_deref().ok_or(ErrorKind::NotFound)?;
        if self.changes.read().mounts.is_empty() {
            return ask(below, path);
        }
        let mut layers = self.layers(path);
        let weakest = layers.pop().unwrap_or_default();
        ask(below, &layers.into_iter().find(|layer| below.exists(layer)).unwrap_or(weakest))
    }
}

impl Changes {
    /// The changed files at any depth below `folder`, by their paths from there.
    fn inside(&self, folder: &Path) -> impl Iterator<Item = (&Path, &Content)> {
        let folder = if self.files.is_empty() { PathBuf::new() } else { clean(folder) };
        let after = self.files.range::<Path, _>((Bound::Excluded(&*folder), Bound::Unbounded));
        after.map_while(move |(path, (content, _))| {
            Some((path.strip_prefix(&folder).ok()?, content))
        })
    }
}

impl<B: Deref<Target: Files> + Send + Sync> Files for Overlay<B> {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        match self.content(path) {
            Some((Content::Removed, _)) => Err(ErrorKind::NotFound.into()),
            Some((_, stamp)) => {
                Ok(Metadata { kind: Kind::File, is_executable: false, stamp: [stamp; 4] })
            }
            None if self.implies(path) => {
                Ok(Metadata { kind: Kind::Folder, is_executable: false, stamp: [0; 4] })
            }
            None => self.ask(path, |below, path| below.metadata(path)),
        }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.content(path) {
            Some((Content::Bytes(bytes), _)) => Ok(bytes.to_vec()),
            Some((Content::Withheld(reason), _)) => cannot_tell(reason),
            Some((Content::Removed, _)) => Err(ErrorKind::NotFound.into()),
            None => self.ask(path, |below, path| below.read(path)),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.refuse_withheld(folder)?;
        let mut listed = Err(ErrorKind::NotFound.into());
        for (below, layer) in self.below.iter().cycle().zip(self.layers(folder)) {
            listed = match (listed, below.list(&layer)) {
                (_, Err(error)) if is_unseen(&error) => return Err(error),
                (Err(_), weaker) => weaker,
                (Ok(stronger), weaker) => Ok(merged(weaker.unwrap_or_default(), stronger)),
            };
        }
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for (path, content) in self.changes.read().inside(folder) {
            let mut parts = path.iter().map(ToOwned::to_owned);
            match (parts.next(), parts.next(), content) {
                (Some(name), None, Content::Removed) => removed.push(name),
                (None, ..) | (_, _, Content::Removed) => {}
                (Some(name), None, _) => added.push(Entry { name, kind: Kind::File }),
                (Some(name), Some(_), _) => added.push(Entry { name, kind: Kind::Folder }),
            }
        }
        let mut listed =
            if added.is_empty() { listed? } else { merged(listed.unwrap_or_default(), added) };
        listed.retain(|entry| !removed.contains(&entry.name));
        Ok(listed)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.ask(path, |below, path| below.canonical(path)).or_else(|error| {
            let is_added = self.content(path).is_some() || self.implies(path);
            let real = || self.ask(path, |below, path| Ok(below.real_path(path)));
            if is_added { real().or_else(|_| Ok(clean(path))) } else { Err(error) }
        })
    }

    fn locate(&self, path: &Path) -> PathBuf {
        self.ask(path, |below, path| Ok(below.locate(path))).unwrap_or_else(|_| path.to_owned())
    }
}

fn merged(weaker: Vec<Entry>, stronger: Vec<Entry>) -> Vec<Entry> {
    let by_name: BTreeMap<_, _> =
        weaker.into_iter().chain(stronger).map(|entry| (entry.name, entry.kind)).collect();
    by_name.into_iter().map(|(name, kind)| Entry { name, kind }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn beneath() -> impl Files {
        Overlay::in_memory([
            ("/repo/.git/HEAD", ""),
            ("/repo/module/main.tf", "module"),
            ("/repo/module/both.tf", "module"),
            ("/repo/unit/both.tf", "unit"),
        ])
    }

    fn all(files: &dyn Files, folder: &str) -> Vec<String> {
        let mut paths = files.files_below(folder.as_ref(), usize::MAX).unwrap();
        paths.sort();
        let text = |path| files.read_text(path).unwrap_or_else(|error| error.to_string());
        paths.iter().map(|path| format!("{}: {}", path.display(), text(path))).collect()
    }

    #[test]
    fn changes_hide_what_is_beneath_and_leave_it_alone() {
        let below = beneath();
        let draft = Overlay::over(&below);
        draft.write("/repo/module/main.tf".as_ref(), b"changed");
        draft.write("/repo/module/new/deep.tf".as_ref(), b"new");
        draft.write("/repo/module-two/other.tf".as_ref(), b"other");
        draft.remove("/repo/module/both.tf".as_ref());
        assert_eq!(
            all(&draft, "/repo/module"),
            ["/repo/module/main.tf: changed", "/repo/module/new/deep.tf: new"]
        );
        assert!(draft.is_folder("/repo/unit/../module/new".as_ref()));
        assert!(!draft.exists("/repo/module/both.tf".as_ref()));
        assert_eq!(all(&below, "/repo/module").len(), 2);
    }

    #[test]
    fn a_mount_shows_the_strongest_folder_that_has_the_file() {
        let below = beneath();
        let copy = Overlay::over(&below);
        copy.mount("/cache".as_ref(), vec!["/repo/unit".into(), "/repo/module".into()]);
        copy.withhold("/cache/generated.tf".as_ref(), "it is generated");
        assert_eq!(
            all(&copy, "/cache"),
            [
                "/cache/both.tf: unit",
                "/cache/generated.tf: it is generated",
                "/cache/main.tf: module"
            ]
        );
        assert!(is_unseen(&copy.read("/cache/generated.tf".as_ref()).unwrap_err()));
        assert_eq!(copy.locate("/cache/main.tf".as_ref()), Path::new("/repo/module/main.tf"));
        assert_eq!(copy.locate("/cache/absent".as_ref()), Path::new("/repo/module/absent"));
    }

    #[test]
    fn a_rewritten_file_has_another_stamp() {
        let files = Overlay::in_memory([("/a", "one")]);
        let before = files.metadata("/a".as_ref()).unwrap().stamp;
        files.write("/a".as_ref(), b"two");
        assert_ne!(files.metadata("/a".as_ref()).unwrap().stamp, before);
    }

    #[test]
    fn a_repository_ends_at_the_closest_git_entry() {
        let files = beneath();
        assert_eq!(files.repository_of("/repo/unit/absent".as_ref()), Some("/repo".as_ref()));
        assert_eq!(files.repository_of("/elsewhere".as_ref()), None);
        assert_eq!(
            files.up_to_repository("/repo/unit".as_ref()),
            ["/repo/unit", "/repo"].map(Path::new)
        );
    }
}
