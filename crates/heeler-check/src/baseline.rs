//! The findings that a repository has accepted for now, so that only new ones fail.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_fs::Sources;
use heeler_syntax::{Diagnostic, FileId};
use heeler_units::relative;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Finding;
use crate::outline::Outline;

const VERSION: u32 = 1;

/// Names a finding in a way that outlives edits elsewhere in its file, and changes of wording.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    /// From the baseline's folder.
    file: String,
    /// The block or argument around it.
    at: String,
    rule: String,
    /// A digest of the code that it points at, without white space.
    code: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    key: Key,
    count: usize,
}

#[derive(Serialize, Deserialize)]
struct Document {
    version: u32,
    findings: Vec<Entry>,
}

pub struct Baseline<'a> {
    folder: PathBuf,
    sources: &'a Sources,
    accepted: BTreeMap<Key, usize>,
    outlines: HashMap<FileId, Arc<Outline>>,
}

impl<'a> Baseline<'a> {
    /// An empty one that will be kept at `path`.
    pub fn new(path: &Path, sources: &'a Sources) -> Self {
        Self {
            folder: path.parent().unwrap_or(path).to_owned(),
            sources,
            accepted: BTreeMap::new(),
            outlines: HashMap::new(),
        }
    }

    pub fn load(path: &Path, sources: &'a Sources) -> Result<Self, Diagnostic> {
        let unusable = |cause: String| {
            Diagnostic::unplaced(format!("cannot use the baseline `{}`: {cause}", path.display()))
        };
        let file = sources.load(path).map_err(|error| {
            unusable(error.to_string()).with_help("`--update-baseline` writes one")
        })?;
        let json: serde_json::Value =
            serde_json::from_str(&file.text).map_err(|error| unusable(error.to_string()))?;
        if json["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(unusable("a newer heeler wrote it".to_owned()).with_help("upgrade heeler"));
        }
        let document: Document =
            serde_json::from_value(json).map_err(|error| unusable(error.to_string()))?;
        let accepted =
            document.findings.into_iter().map(|entry| (entry.key, entry.count)).collect();
        Ok(Self { accepted, ..Self::new(path, sources) })
    }

    fn key(&mut self, finding: &Finding) -> Key {
        let rule = finding.rule.id.to_owned();
        let Some((span, file)) =
            finding.diagnostic.span.and_then(|span| Some((span, self.sources.get(span.file)?)))
        else {
            return Key { file: String::new(), at: String::new(), rule, code: String::new() };
        };
        let outline = self.outlines.entry(file.id).or_insert_with(|| Outline::kept(&file));
        let code: String =
            file.slice(span).split_whitespace().filter(|_| !finding.hides_source).collect();
        let code = hex::encode(&Sha256::digest(code)[..8]);
        Key {
            file: relative(&file.path, &self.folder),
            at: outline.name_at(span.start as usize).to_owned(),
            rule,
            code,
        }
    }

    /// Replaces what it has for the files that `was_checked` and the rules that `was_run`.
    pub fn update(&mut self, findings: &[Finding], was_checked: impl Fn(&Path, &str) -> bool) {
        self.accepted.retain(|key, _| {
            !was_checked(&path_clean::clean(self.folder.join(&key.file)), &key.rule)
        });
        let mut current = BTreeMap::new();
        findings.iter().for_each(|finding| *current.entry(self.key(finding)).or_default() += 1);
        self.accepted.extend(current);
    }

    /// Takes the accepted findings out of `findings`, and returns how many they were.
    pub fn subtract(mut self, findings: &mut Vec<Finding>) -> usize {
        let before = findings.len();
        findings.retain(|finding| {
            let key = self.key(finding);
            self.accepted.get_mut(&key).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        });
        before - findings.len()
    }

    pub fn to_json(&self) -> String {
        let findings = self
            .accepted
            .iter()
            .map(|(key, count)| Entry { key: key.clone(), count: *count })
            .collect();
        serde_json::to_string_pretty(&Document { version: VERSION, findings }).unwrap_or_default()
            + "\n"
    }
}

/// For each finding, a name that lasts as long as its entry in a baseline kept in `folder` would.
pub fn fingerprints(findings: &[Finding], folder: &Path, sources: &Sources) -> Vec<String> {
    let mut baseline = Baseline { folder: folder.to_owned(), ..Baseline::new(folder, sources) };
    let fingerprint = |finding| {
        let key = baseline.key(finding);
        let digest = Sha256::digest(serde_json::json!(key).to_string());
        let count = baseline.accepted.entry(key).or_default();
        *count += 1;
        format!("{}:{count}", hex::encode(&digest[..8]))
    };
    findings.iter().map(fingerprint).collect()
}
