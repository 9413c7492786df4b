//! What a repository's scripts and pipelines suggest that they do before the engine starts.
//!
//! A hint only ever casts doubt on a finding. Each list is made when a finding first needs it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use heeler_fs::{Files, Kind, Sources};
use heeler_module::Memo;
use regex::Regex;

/// Of scripts to read.
const MAX_SCRIPTS: usize = 2_000;

const UNREAD_FOLDERS: [&str; 6] =
    [".git", ".terraform", ".terragrunt-cache", ".venv", "node_modules", "vendor"];
const SCRIPT_ENDINGS: [&str; 8] = ["bash", "cmd", "env", "groovy", "mk", "ps1", "sh", "zsh"];
const SCRIPT_NAMES: [&str; 8] =
    [".env", "atlantis", "dockerfile", "jenkinsfile", "justfile", "makefile", "mise", "taskfile"];
/// A file in a general language counts only if its path has one of these words.
const AUTOMATION: [&str; 16] = [
    "actions",
    "bin",
    "build",
    "buildkite",
    "buildspec",
    "ci",
    "circleci",
    "cloudbuild",
    "deploy",
    "hack",
    "pipeline",
    "pipelines",
    "script",
    "scripts",
    "tools",
    "workflows",
];

pub(crate) struct Hints<'a> {
    sources: &'a Sources,
    repositories: Vec<PathBuf>,
    scripts: Memo<(), Arc<Scripts>>,
    units: Memo<(), Arc<UnitTexts>>,
}

#[derive(Default)]
struct Scripts {
    /// Each word, each part of a path, and each two parts in a row.
    words: HashSet<String>,
    copies_code: bool,
}

/// What the units that have been read so far put into their working directories.
#[derive(Default)]
struct UnitTexts {
    /// As in [`Scripts::words`], of the lines that read a file.
    read: HashSet<String>,
    /// The last name of each declaration.
    declared: HashSet<String>,
}

impl<'a> Hints<'a> {
    pub(crate) fn new(sources: &'a Sources, repositories: Vec<PathBuf>) -> Self {
        Self { sources, repositories, scripts: Memo::default(), units: Memo::default() }
    }

    pub(crate) fn script_mentions(&self, word: &str) -> bool {
        self.scripts().words.contains(word)
    }

    pub(crate) fn script_sets(&self, variable: &str) -> bool {
        self.script_mentions(&format!("TF_VAR_{variable}"))
    }

    /// Whether some script gives the engine values whose names heeler cannot see.
    pub(crate) fn script_passes_values(&self) -> bool {
        ["-var", "-var-file", "--var-file", "TF_VAR_"].iter().any(|word| self.script_mentions(word))
    }

    pub(crate) fn script_copies_code(&self) -> bool {
        self.scripts().copies_code
    }

    /// Whether a script may make or download the file or folder at `path`.
    pub(crate) fn script_makes(&self, path: &Path) -> bool {
        let name = path.file_name().and_then(|name| name.to_str());
        // A plain word is in too many scripts by chance.
        let is_telling = |name: &&str| name.contains(['.', '-', '_']) || *name == "vendor";
        name.filter(is_telling).is_some_and(|name| self.script_mentions(name))
    }

    /// Whether a unit reads the file at `path` as text. Ask only once the units have been simulated.
    pub(crate) fn unit_reads(&self, path: &Path) -> bool {
        let mut parts = path.iter().rev().filter_map(|part| part.to_str());
        let (Some(name), Some(folder)) = (parts.next(), parts.next()) else { return false };
        let is_common = matches!(name, "main.tf" | "outputs.tf" | "variables.tf" | "versions.tf");
        let read = &self.units().read;
        read.contains(&format!("{folder}/{name}")) || !is_common && read.contains(name)
    }

    /// Whether a unit generates a declaration of this name. Ask only once they have been simulated.
    pub(crate) fn unit_declares(&self, name: &str) -> bool {
        self.units().declared.contains(name)
    }

    fn scripts(&self) -> Arc<Scripts> {
        self.scripts.get_or_compute((), || {
            let (files, mut scripts) = (&self.sources.files, Scripts::default());
            let paths = self.repositories.iter().flat_map(|root| scripts_in(files, root));
            for text in paths.filter_map(|path| files.read_text(&path).ok()) {
                scripts.words.extend(words(&text));
                scripts.copies_code |= text.lines().any(copies_code);
            }
            Arc::new(scripts)
        })
    }

    fn units(&self) -> Arc<UnitTexts> {
        static DECLARATION: LazyLock<Option<Regex>> = LazyLock::new(|| {
            Regex::new(r#"(?:variable|module|(?:resource|data)\s+\S+)\s+\\?"([\w-]+)\\?""#).ok()
        });
        self.units.get_or_compute((), || {
            let mut texts = UnitTexts::default();
            for file in self.sources.all() {
                // Generated code has no folder.
                let is_generated = file.path.is_relative();
                if !is_generated && file.path.extension() != Some("hcl".as_ref()) {
                    continue;
                }
                let declared = DECLARATION.iter().flat_map(|it| it.captures_iter(&file.text));
                texts.declared.extend(declared.map(|found| found[1].to_owned()));
                for line in file.text.lines() {
                    let local = line.split_once('=').filter(|_| is_generated);
                    texts.declared.extend(local.map(|(name, _)| name.trim().to_owned()));
                    texts
                        .read
                        .extend(line.contains("file(").then(|| words(line)).into_iter().flatten());
                }
            }
            Arc::new(texts)
        })
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let is_in_word = |next: char| next.is_alphanumeric() || "._-/*".contains(next);
    text.split(move |next| !is_in_word(next)).flat_map(|path| {
        let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        let pairs: Vec<String> = parts.windows(2).map(|pair| pair.join("/")).collect();
        parts.into_iter().map(str::to_owned).chain(pairs)
    })
}

fn copies_code(line: &str) -> bool {
    const COPIERS: [&str; 6] = ["Copy-Item", "cp", "curl", "ln", "mv", "rsync"];
    let names_code = |text| words(text).any(|word| word.ends_with(".tf"));
    let is_copy = || words(line).any(|word| COPIERS.contains(&&*word)) && names_code(line);
    let target = || line.rsplit_once('>').and_then(|(_, rest)| rest.split_whitespace().next());
    line.contains(".tf") && (is_copy() || target().is_some_and(names_code))
}

fn scripts_in(files: &dyn Files, root: &Path) -> Vec<PathBuf> {
    let (mut found, mut pending) =
        (Vec::new(), std::collections::VecDeque::from([root.to_owned()]));
    while let Some(folder) = pending.pop_front().filter(|_| found.len() < MAX_SCRIPTS) {
        let mut entries = files.list(&folder).unwrap_or_default();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        for entry in entries {
            let path = folder.join(&entry.name);
            match entry.kind {
                Kind::Folder if !UNREAD_FOLDERS.iter().any(|name| entry.name == *name) => {
                    pending.push_back(path);
                }
                Kind::File if is_script(files, &path, root) => found.push(path),
                _ => {}
            }
        }
    }
    found
}

fn is_script(files: &dyn Files, path: &Path, root: &Path) -> bool {
    let inside = path.strip_prefix(root).unwrap_or(path).to_string_lossy().to_lowercase();
    let name = inside.rsplit('/').next().unwrap_or_default();
    let is_automation =
        || inside.split(['/', '.', '-', '_']).any(|word| AUTOMATION.contains(&word));
    match name.rsplit_once('.').map(|(_, ending)| ending) {
        Some("hcl" | "json" | "md" | "tf" | "tfvars") => false,
        _ if SCRIPT_NAMES.iter().any(|start| name.starts_with(start)) => true,
        Some("js" | "py" | "rb" | "yaml" | "yml") => is_automation(),
        Some(ending) => SCRIPT_ENDINGS.contains(&ending),
        None => files.metadata(path).is_ok_and(|found| found.is_executable),
    }
}
