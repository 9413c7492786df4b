//! The files that are open in the editor, and the names that it has for all others.

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use heeler_fs::{Disk, Files, Sources, Span};
use lsp_types::{Location, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::lines::Lines;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(crate) struct Documents {
    /// The workspace's folder, with its links resolved.
    pub root: PathBuf,
    /// The same folder as the editor spells it.
    shown_root: PathBuf,
    /// By their real paths, each with its version.
    pub open: HashMap<PathBuf, (Uri, i32)>,
}

/// `None` for what is no file on this machine, such as an unnamed buffer.
pub(crate) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.as_str().strip_prefix("file:")?;
    let path =
        rest.strip_prefix("//").map_or(rest, |it| it.strip_prefix("localhost").unwrap_or(it));
    let path = PathBuf::from(OsString::from_vec(percent_decode_str(path).collect()));
    path.is_absolute().then(|| path_clean::clean(path))
}

pub(crate) fn real_path_of(uri: &Uri) -> Option<PathBuf> {
    Some(Disk.real_path(&path_of(uri)?))
}

pub(crate) fn uri_of(path: &Path) -> Option<Uri> {
    format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED)).parse().ok()
}

impl Documents {
    pub(crate) fn new(shown_root: PathBuf) -> Self {
        Self { root: Disk.real_path(&shown_root), shown_root, open: HashMap::new() }
    }

    pub(crate) fn uri(&self, real: &Path) -> Option<Uri> {
        match (self.open.get(real), real.strip_prefix(&self.root)) {
            (Some((uri, _)), _) => Some(uri.clone()),
            (None, Ok(inside)) => uri_of(&self.shown_root.join(inside)),
            (None, Err(_)) => uri_of(real),
        }
    }

    pub(crate) fn version(&self, real: &Path) -> Option<i32> {
        self.open.get(real).map(|(_, version)| *version)
    }

    /// With the real path of its file. `None` in generated code, which no file holds.
    pub(crate) fn locate(&self, sources: &Sources, span: Span) -> Option<(PathBuf, Location)> {
        let file = sources.get(span.file).filter(|file| file.path.is_absolute())?;
        let real = sources.files.real_path(&file.path);
        let range = Lines::of(&file.text[..file.text.floor_char_boundary(span.end as usize)])
            .range(span.range());
        let location = Location::new(self.uri(&real)?, range);
        Some((real, location))
    }
}
