//! `heeler.lock`, and beside it each import as it came: the common ancestor of a later merge.

use std::collections::BTreeMap;

use heeler_syntax::{Diagnostics, SourceFile};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::{Result, refusal};
use crate::front_matter::FrontMatter;
use crate::hub::HubAddress;
use crate::paths::{file_name, is_within};
use crate::repository::Repository;

pub const LOCK_FILE: &str = "heeler.lock";
const ORIGINALS: &str = ".heeler-originals";
pub const LOCK_VERSION: u64 = 1;

pub fn is_record(path: &str) -> bool {
    path == LOCK_FILE || is_within(path, ORIGINALS)
}

#[derive(Default, Serialize, Deserialize)]
pub struct Lock {
    version: u64,
    /// By the path of the folder or file.
    pub imports: BTreeMap<String, Import>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Import {
    pub hub: HubAddress,
    pub version: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Originals {
    pub version: u64,
    pub files: BTreeMap<String, Original>,
}

#[derive(Serialize, Deserialize)]
pub struct Original {
    pub sha256: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub executable: bool,
    /// A binary file has none, as it cannot be merged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Original {
    /// A README's claims name the repository's own controls, so adding one is no edit of the module.
    fn is_kept_in(&self, path: &str, bytes: &[u8]) -> bool {
        let unclaimed =
            |text: String| FrontMatter::without(&SourceFile::detached(path, text), "compliance");
        let texts = || self.text.clone().zip(clean_text(bytes));
        digest(bytes) == self.sha256
            || file_name(path) == "README.md"
                && texts().is_some_and(|(old, new)| unclaimed(old) == unclaimed(new))
    }
}

/// The text with no byte order mark and no CRLF. `None` for a binary file.
pub fn clean_text(bytes: &[u8]) -> Option<String> {
    let text = std::str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))?;
    Some(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

/// The same however a text was saved.
pub fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(clean_text(bytes).as_ref().map_or(bytes, String::as_bytes)))
}

fn damaged(path: &str, cause: impl std::fmt::Display) -> Diagnostics {
    refusal(format!("`{path}` is damaged: {cause}"), "mend it, or restore it from git")
}

pub(crate) fn load<T: DeserializeOwned + Default>(
    repository: &Repository<'_>,
    path: &str,
) -> Result<T> {
    let Some(text) = repository.text(path)? else { return Ok(T::default()) };
    let document: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| damaged(path, error))?;
    if document["version"].as_u64().is_some_and(|version| version > LOCK_VERSION) {
        return Err(refusal(format!("a newer heeler wrote `{path}`"), "upgrade heeler"));
    }
    serde_json::from_value(document).map_err(|error| damaged(path, error))
}

pub fn originals_file(import: &str) -> String {
    format!("{ORIGINALS}/{import}.json")
}

fn is_on_a_shelf(path: &str) -> bool {
    (path.starts_with("kit/") || path.starts_with("compliance/"))
        && path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

impl Originals {
    /// With none on record, every difference counts as an edit.
    pub fn load(repository: &Repository<'_>, import: &str) -> Result<Self> {
        let path = originals_file(import);
        let originals: Self = load(repository, &path)?;
        match originals.files.keys().find(|file| !is_within(file, import) || !is_on_a_shelf(file)) {
            Some(stray) => Err(damaged(&path, format!("`{stray}` is not part of the import"))),
            None => Ok(originals),
        }
    }
}

impl Lock {
    pub fn load(repository: &Repository<'_>) -> Result<Self> {
        let lock: Self = load(repository, LOCK_FILE)?;
        match lock.imports.keys().find(|path| !is_on_a_shelf(path)) {
            Some(stray) => {
                Err(damaged(LOCK_FILE, format!("`{stray}` is not in `kit/` or `compliance/`")))
            }
            None => Ok(Self { version: LOCK_VERSION, ..lock }),
        }
    }

    /// The import that `path` is part of, with its own path.
    pub fn holding(&self, path: &str) -> Option<(&String, &Import)> {
        self.imports.iter().find(|(imported, _)| is_within(path, imported))
    }

    /// Whether a file below `path` is no longer as it was imported.
    pub fn is_edited(&self, repository: &Repository<'_>, path: &str) -> Result<bool> {
        let Some((imported, _)) = self.holding(path) else { return Ok(false) };
        let mut originals = Originals::load(repository, imported)?.files;
        originals.retain(|file, _| is_within(file, path));
        for (file, original) in &originals {
            if !repository.bytes(file)?.is_some_and(|bytes| original.is_kept_in(file, &bytes)) {
                return Ok(true);
            }
        }
        let is_added_code = |file: &String| file.ends_with(".tf") && !originals.contains_key(file);
        Ok(repository.files(path).iter().any(is_added_code))
    }
}
