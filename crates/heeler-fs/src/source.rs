//! The text of files, and positions in it.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::RwLock;

use crate::disk::Disk;
use crate::files::{Files, cannot_tell, text_of};
use crate::ledger::{Ledger, Trace};
use crate::overlay::Overlay;
use crate::sealed;

/// Names one file of a [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

impl FileId {
    /// For text that is in no file, such as the argument of `jsondecode`.
    pub const DETACHED: Self = Self(u32::MAX);
}

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        let clamp = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { file, start: clamp(range.start), end: clamp(range.end) }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    pub fn covers(self, inner: Self) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug)]
pub struct SourceFile {
    pub id: FileId,
    pub path: PathBuf,
    /// Without a byte order mark.
    pub text: String,
    /// Under a ledger, the text is kept for as long as some result rests on this.
    pub trace: Trace,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    /// Text that no span of a report points into.
    pub fn detached(path: impl Into<PathBuf>, text: String) -> Self {
        let (trace, line_starts) = Default::default();
        Self { id: FileId::DETACHED, path: path.into(), text, trace, line_starts }
    }

    /// The number of the line that holds a byte, and its bytes with the line break.
    pub fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(newline, _)| newline + 1);
            std::iter::once(0).chain(after_breaks).collect()
        });
        let line = starts.partition_point(|start| *start <= offset);
        (line, starts[line - 1]..starts.get(line).copied().unwrap_or(self.text.len()))
    }

    /// The line and column of a byte, both counted from 1.
    pub fn line_column(&self, offset: u32) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset as usize);
        let (line, bytes) = self.line_at(offset);
        (line, self.text[bytes.start..offset].chars().count() + 1)
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }
}

/// A span in lines and columns, which count from 1.
pub struct Position {
    pub file: Arc<SourceFile>,
    pub start: (usize, usize),
    pub end: (usize, usize),
}

/// The files of one command, and every text that a span can point into.
pub struct Sources {
    pub files: Overlay<Box<dyn Files>>,
    table: RwLock<Table>,
}

#[derive(Default)]
struct Table {
    texts: BTreeMap<FileId, Arc<SourceFile>>,
    next_id: u32,
    loaded: HashMap<PathBuf, FileId>,
    /// Under a ledger, so that rounds which add one text again do not each keep a copy.
    added: HashMap<PathBuf, FileId>,
    unreadable: BTreeMap<PathBuf, (Span, String)>,
}

impl Default for Sources {
    fn default() -> Self {
        Self::new(Disk)
    }
}

fn without_mark(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    text
}

impl Table {
    fn get(&self, id: FileId) -> Option<&Arc<SourceFile>> {
        self.texts.get(&id)
    }

    fn add(&mut self, path: PathBuf, text: String) -> Arc<SourceFile> {
        let (id, trace) = (FileId(self.next_id), Trace::fact());
        self.next_id = self.next_id.saturating_add(1);
        trace.note();
        let file = Arc::new(SourceFile { id, trace, ..SourceFile::detached(path, text) });
        self.texts.insert(id, Arc::clone(&file));
        file
    }

    /// The file that `latest` has for `path`, if its text is the same. Else a new one takes its place.
    fn share(
        &mut self,
        latest: fn(&mut Self) -> &mut HashMap<PathBuf, FileId>,
        path: PathBuf,
        text: String,
    ) -> Arc<SourceFile> {
        let known = latest(self).get(&path).copied().and_then(|id| self.get(id));
        if let Some(known) = known.filter(|known| known.text == text) {
            known.trace.note();
            return Arc::clone(known);
        }
        let file = self.add(path.clone(), text);
        latest(self).insert(path, file.id);
        file
    }

    fn is_in_use(&self, id: FileId) -> bool {
        self.get(id).is_some_and(|file| file.trace.is_in_use())
    }
}

impl Sources {
    pub fn new(files: impl Files + 'static) -> Self {
        Self { files: Overlay::over(Box::new(files)), table: RwLock::default() }
    }

    /// For text that no file holds, such as generated code.
    pub fn add(&self, path: impl Into<PathBuf>, text: String) -> Arc<SourceFile> {
        let (mut table, path, text) = (self.table.write(), path.into(), without_mark(text));
        match Ledger::is_entered() && path.is_absolute() {
            true => table.share(|table| &mut table.added, path, text),
            false => table.add(path, text),
        }
    }

    pub fn load(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        self.load_from(&self.files, path)
    }

    /// The file is named after its real place. Read again unchanged, it is the same file.
    pub fn load_from(&self, files: &dyn Files, path: &Path) -> io::Result<Arc<SourceFile>> {
        let (bytes, path) = (files.read(path)?, files.locate(path));
        self.refuse_stand_in(&path, &bytes)?;
        if let Some(reason) = sealed::ciphertext(&bytes) {
            self.set_aside(&path, reason);
            return cannot_tell(reason);
        }
        let text = without_mark(text_of(bytes)?);
        Ok(self.table.write().share(|table| &mut table.loaded, path, text))
    }

    /// Fails if `bytes` are not what a full checkout has at `path`.
    pub fn refuse_stand_in(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let Some(reason) = sealed::stand_in(bytes) else { return Ok(()) };
        self.set_aside(path, reason);
        cannot_tell(reason)
    }

    /// Takes note that the real text of `path` is not to be had. Gives a place that stands for it.
    pub fn set_aside(&self, path: &Path, reason: &str) -> Span {
        let mut table = self.table.write();
        let span = match table.unreadable.get(path) {
            Some((span, _)) => {
                let is_told = table.is_in_use(span.file);
                table.get(span.file).iter().for_each(|file| file.trace.note());
                if is_told {
                    return *span;
                }
                *span
            }
            None => Span::new(table.add(path.to_owned(), String::new()).id, 0..0),
        };
        table.unreadable.insert(path.to_owned(), (span, reason.to_owned()));
        span
    }

    /// Each file that was [set aside](Self::set_aside), with the reason.
    pub fn unreadable(&self) -> Vec<(Span, String)> {
        Trace::note_round();
        let table = self.table.read();
        table.unreadable.values().filter(|(span, _)| table.is_in_use(span.file)).cloned().collect()
    }

    /// Under a ledger, those that this round has used so far, as if it had read each anew.
    pub fn all(&self) -> Vec<Arc<SourceFile>> {
        Trace::note_round();
        self.table.read().texts.values().filter(|file| file.trace.is_in_use()).cloned().collect()
    }

    /// Frees the texts that this round of a ledger has not used.
    pub fn sweep(&self) {
        let Table { texts, loaded, added, unreadable, .. } = &mut *self.table.write();
        for (id, file) in texts.extract_if(.., |_, file| !file.trace.survives()) {
            for latest in [&mut *loaded, &mut *added] {
                if latest.get(&file.path) == Some(&id) {
                    latest.remove(&file.path);
                }
            }
        }
        unreadable.retain(|_, (span, _)| texts.contains_key(&span.file));
    }

    pub fn get(&self, id: FileId) -> Option<Arc<SourceFile>> {
        self.table.read().get(id).cloned()
    }

    pub fn position(&self, span: Option<Span>) -> Option<Position> {
        let span = span?;
        let file = self.get(span.file)?;
        Some(Position {
            start: file.line_column(span.start),
            end: file.line_column(span.end),
            file,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_again_adds_a_file_only_if_it_has_changed() {
        let sources = Sources::new(Overlay::in_memory([("/a.tf", "\u{feff}old")]));
        let path = Path::new("/a.tf");
        let first = sources.load(path).unwrap();
        assert_eq!((&*first.text, sources.load(path).unwrap().id), ("old", first.id));
        sources.files.write(path, b"new");
        assert_eq!(sources.load(path).unwrap().text, "new");
        assert_eq!(sources.get(first.id).unwrap().text, "old");
    }
}
