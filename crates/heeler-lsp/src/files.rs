//! The disk with the editor's texts over it. Each answer is a fact of the ledger until it changes.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_fs::{Answers, Disk, Entry, Files, Kind, Metadata, Overlay};
use parking_lot::Mutex;

/// Past this many changed paths, it is faster to ask everything again than to compare with each.
const MAX_COMPARED: usize = 16;

type Outcome<T> = Result<T, (ErrorKind, Arc<str>)>;
type Listing = Arc<[(OsString, Kind)]>;

/// The answers to one kind of question, each with the real place that it is about.
type Table<T> = Answers<OsString, (Arc<Path>, Outcome<T>)>;

#[derive(Clone)]
pub(crate) struct LiveFiles(Arc<Shared>);

struct Shared {
    /// By their real paths.
    texts: Overlay<&'static Disk>,
    /// Is told of each folder before anything in it is read.
    watch: Box<dyn Fn(&Path) + Send + Sync>,
    /// Each with its links resolved.
    folders: Mutex<HashMap<OsString, Arc<Path>>>,
    metadata: Table<Metadata>,
    contents: Table<Arc<[u8]>>,
    listings: Table<Listing>,
    canonical: Table<PathBuf>,
}

fn stored<T>(result: io::Result<T>) -> Outcome<T> {
    result.map_err(|error| (error.kind(), error.to_string().into()))
}

/// Whether one of the paths is the other, or lies in it.
fn are_in_line(a: &Path, b: &Path) -> bool {
    let (a, b) = (a.as_os_str().as_encoded_bytes(), b.as_os_str().as_encoded_bytes());
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    long.starts_with(short) && long.get(short.len()).is_none_or(|next| *next == b'/')
}

impl LiveFiles {
    pub(crate) fn new(watch: impl Fn(&Path) + Send + Sync + 'static) -> Self {
        let (folders, metadata, contents, listings, canonical) = Default::default();
        let (texts, watch) = (Overlay::over(&Disk), Box::new(watch));
        Self(Arc::new(Shared { texts, watch, folders, metadata, contents, listings, canonical }))
    }

    /// Shows `text` at the real `path`, or without one what the disk has there.
    pub(crate) fn set_text(&self, path: &Path, text: Option<&str>) {
        let own = &*self.0;
        let existed = own.texts.exists(path);
        match text {
            Some(text) => own.texts.write(path, text.as_bytes()),
            None => own.texts.restore(path),
        }
        if existed && own.texts.exists(path) {
            let is_touched = |_: &Path, place: &Path| place.as_os_str() == path.as_os_str();
            revise(&own.contents, &is_touched, |path| own.read(path), PartialEq::eq);
        } else {
            self.look_again(Some(&[path.to_owned()]));
        }
    }

    /// Takes in changes to these real paths, or to any. Tells whether an answer has changed.
    pub(crate) fn look_again(&self, changed: Option<&[PathBuf]>) -> bool {
        let (own, changed) = (&*self.0, changed.filter(|paths| paths.len() <= MAX_COMPARED));
        let is_touched = |path: &Path, place: &Path| {
            let is_near =
                |changed: &PathBuf| are_in_line(changed, place) || are_in_line(changed, path);
            changed.is_none_or(|paths| paths.iter().any(is_near))
        };
        own.folders.lock().retain(|path, place| !is_touched(Path::new(path), place));
        // A stamp stays as it was first seen. What has read the file rests on its contents.
        let is_alike =
            |a: &Metadata, b: &Metadata| (a.kind, a.is_executable) == (b.kind, b.is_executable);
        revise(&own.metadata, &is_touched, |path| own.metadata(path), is_alike)
            | revise(&own.contents, &is_touched, |path| own.read(path), PartialEq::eq)
            | revise(&own.listings, &is_touched, |path| own.list(path), PartialEq::eq)
            | revise(&own.canonical, &is_touched, |path| own.canonical(path), PartialEq::eq)
    }

    /// Forgets what this round has not asked.
    pub(crate) fn sweep(&self) {
        self.0.metadata.sweep();
        self.0.contents.sweep();
        self.0.listings.sweep();
        self.0.canonical.sweep();
    }
}

fn ask<T: Clone>(
    table: &Table<T>,
    path: &Path,
    find: impl FnOnce(&Path) -> (Arc<Path>, Outcome<T>),
) -> io::Result<T> {
    let (_, outcome) = table.ask(path.as_os_str(), || find(path));
    outcome.map_err(|(kind, text)| io::Error::new(kind, &*text))
}

fn revise<T: Clone>(
    table: &Table<T>,
    is_touched: &dyn Fn(&Path, &Path) -> bool,
    find: impl Fn(&Path) -> (Arc<Path>, Outcome<T>),
    is_alike: impl Fn(&T, &T) -> bool,
) -> bool {
    table.revise(|path, (place, earlier)| {
        !is_touched(Path::new(path), place) || {
            let (new_place, now) = find(Path::new(path));
            new_place == *place
                && match (earlier, &now) {
                    (Ok(earlier), Ok(now)) => is_alike(earlier, now),
                    (earlier, now) => earlier.as_ref().err() == now.as_ref().err(),
                }
        }
    })
}

impl Shared {
    /// Where `folder` really is. The nearest folder on the way that exists is watched from now on.
    fn real_folder(&self, folder: &Path) -> Arc<Path> {
        if let Some(real) = self.folders.lock().get(folder.as_os_str()) {
            return Arc::clone(real);
        }
        let real = self.place(folder);
        if real.is_dir() {
            (self.watch)(&real);
        }
        self.folders.lock().insert(folder.into(), Arc::clone(&real));
        real
    }

    /// `path` with its links resolved, as far as it exists.
    fn place(&self, path: &Path) -> Arc<Path> {
        let (Some(parent), Some(name)) = (path.parent(), path.components().next_back()) else {
            return path.into();
        };
        let place = self.real_folder(parent).join(name);
        let is_indirect = path.file_name().is_none() || place.is_symlink();
        match is_indirect.then(|| place.canonicalize().ok()).flatten() {
            Some(real) => {
                real.parent().map(|folder| self.real_folder(folder));
                real.into()
            }
            None => place.into(),
        }
    }

    fn metadata(&self, path: &Path) -> (Arc<Path>, Outcome<Metadata>) {
        let place = self.place(path);
        let found = stored(self.texts.metadata(&place));
        (place, found)
    }

    fn read(&self, path: &Path) -> (Arc<Path>, Outcome<Arc<[u8]>>) {
        let place = self.place(path);
        let bytes = stored(self.texts.read(&place).map(Arc::from));
        (place, bytes)
    }

    fn list(&self, folder: &Path) -> (Arc<Path>, Outcome<Listing>) {
        let place = self.real_folder(folder);
        let listing = stored(self.texts.list(&place)).map(|mut entries| {
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            entries.into_iter().map(|entry| (entry.name, entry.kind)).collect()
        });
        (place, listing)
    }

    fn canonical(&self, path: &Path) -> (Arc<Path>, Outcome<PathBuf>) {
        let (place, found) = self.metadata(path);
        let real = found.map(|_| place.to_path_buf());
        (place, real)
    }
}

impl Files for LiveFiles {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        ask(&self.0.metadata, path, |path| self.0.metadata(path))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        ask(&self.0.contents, path, |path| self.0.read(path)).map(|bytes| bytes.to_vec())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let listing = ask(&self.0.listings, folder, |folder| self.0.list(folder))?;
        Ok(listing.iter().map(|(name, kind)| Entry { name: name.clone(), kind: *kind }).collect())
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        ask(&self.0.canonical, path, |path| self.0.canonical(path))
    }
}
