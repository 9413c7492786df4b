//! What all units of one run share: each file is parsed once, however many include it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use heeler_fs::{Files, Sources, Trace, Traced, is_unseen};
use heeler_syntax::ast::{Attribute, Body};
use heeler_syntax::{Diagnostic, Diagnostics, SourceFile, Span, Topic, json};
use heeler_value::Value;
use parking_lot::Mutex;

use crate::shared::SharedLocal;
use crate::{CONFIG_FILE, CONFIG_FILES, Evaluated, schema};

#[derive(Debug)]
pub(crate) struct ConfigFile {
    pub source: Arc<SourceFile>,
    pub body: Body,
    local_positions: HashMap<Arc<str>, usize>,
    refusals: OnceLock<Vec<Diagnostic>>,
    shared_locals: OnceLock<Vec<Option<SharedLocal>>>,
}

impl ConfigFile {
    pub(crate) fn locals(&self) -> &[Attribute] {
        self.body.blocks_of("locals").next().map_or(&[], |block| &block.body.attributes)
    }

    /// Each use of something that heeler does not support.
    pub(crate) fn refusals(&self) -> &[Diagnostic] {
        self.refusals.get_or_init(|| schema::unsupported(&self.body))
    }

    /// `None` if the local at `index` may depend on the unit, or is cheap.
    pub(crate) fn shared_local(&self, index: usize) -> Option<&SharedLocal> {
        let of =
            |local: &Attribute| SharedLocal::of(&local.value, |name| self.local_position(name));
        self.shared_locals.get_or_init(|| self.locals().iter().map(of).collect())[index].as_ref()
    }

    pub(crate) fn local_position(&self, name: &str) -> Option<usize> {
        self.local_positions.get(name).copied()
    }
}

struct Parsed {
    /// Hooks and applies may rewrite a file during a run.
    stamp: [i64; 4],
    file: Traced<Evaluated<Arc<ConfigFile>>>,
}

/// A folder that a stack file would generate, seen without writing it.
struct Mount {
    source: PathBuf,
    values: Option<Value>,
}

#[derive(Default)]
pub struct Workspace {
    pub sources: Sources,
    parsed: Mutex<HashMap<PathBuf, Parsed>>,
    repository_roots: Mutex<HashMap<PathBuf, Traced<Option<Arc<Path>>>>>,
    mounts: Mutex<HashMap<PathBuf, Mount>>,
    /// For each folder that has no usual configuration, the file that a dependency names.
    adopted: Mutex<HashMap<PathBuf, Traced<PathBuf>>>,
}

impl Workspace {
    pub fn new(files: impl Files + 'static) -> Self {
        Self { sources: Sources::new(files), ..Self::default() }
    }

    /// A workspace that sees the files of `source` as if they were in `directory`.
    pub fn showing(source: PathBuf, directory: PathBuf) -> Self {
        let workspace = Self::default();
        workspace.mount(directory, source, None);
        workspace
    }

    /// With the folders that stacks would generate, once those are mounted.
    pub fn files(&self) -> &dyn Files {
        &self.sources.files
    }

    /// Parses the file at `path`. `wanted_at` is the place that named it.
    pub(crate) fn load(&self, path: &Path, wanted_at: Option<Span>) -> Evaluated<Arc<ConfigFile>> {
        let path = self.files().locate(path);
        let unreadable = |error| unreadable(&path, &error, wanted_at);
        let stamp = self.files().metadata(&path).map_err(unreadable)?.stamp;
        if let Some(parsed) = self.parsed.lock().get(&path).filter(|parsed| parsed.stamp == stamp)
            && let Some(file) = parsed.file.current()
        {
            return file.clone();
        }
        let Traced { value, trace } = Traced::of(|| self.sources.load(&path).map(parse));
        trace.note();
        let file = value.map_err(unreadable)?;
        self.parsed
            .lock()
            .insert(path, Parsed { stamp, file: Traced { value: file.clone(), trace } });
        file
    }

    /// Makes `file` the configuration of its folder. False if that has another.
    pub(crate) fn adopt(&self, file: &Path) -> bool {
        let folder = file.parent().unwrap_or(file);
        if CONFIG_FILES.iter().any(|name| self.files().is_file(&folder.join(name))) {
            return false;
        }
        let mut all = self.adopted.lock();
        let new = || Traced { value: file.to_owned(), trace: Trace::fact() };
        let adopted = all.entry(folder.to_owned()).or_insert_with(new);
        (adopted.value == file).then(|| adopted.trace.note()).is_some()
    }

    /// The file that configures `directory` because a dependency names it.
    pub fn adopted_config(&self, directory: &Path) -> Option<PathBuf> {
        self.adopted.lock().get(directory).map(|file| file.value.clone())
    }

    /// Each such file, and whether a dependency has named it in this round of a ledger.
    pub fn adoptions(&self) -> HashMap<PathBuf, bool> {
        let all = self.adopted.lock();
        all.values().map(|file| (file.value.clone(), file.trace.is_in_use())).collect()
    }

    /// Frees the parsed file of a unit that will hardly be read again.
    pub fn forget_unit(&self, directory: &Path) {
        let parsed = self.parsed.lock().remove(&directory.join(CONFIG_FILE));
        drop(parsed);
    }

    /// Each use, in any file read so far, of something that heeler does not support.
    pub fn unsupported(&self) -> Diagnostics {
        let files = self.parsed.lock();
        let parsed = files.values().filter_map(|parsed| parsed.file.value.as_ref().ok());
        let mut found: Vec<Diagnostic> = parsed.flat_map(|file| file.refusals().to_vec()).collect();
        found.sort_by_key(|diagnostic| diagnostic.span);
        Diagnostics(found)
    }

    /// A warning of the first use, in any file read so far, of an argument that Terragrunt dropped.
    pub fn outdated(&self) -> Option<Diagnostic> {
        let files = self.parsed.lock();
        let parsed = files.values().filter_map(|parsed| parsed.file.value.as_ref().ok());
        parsed.flat_map(|file| schema::outdated(&file.body)).min_by_key(|warning| warning.span)
    }

    /// The root of the repository that holds `directory`, with links resolved as git resolves them.
    pub fn repository_root(&self, directory: &Path) -> Option<Arc<Path>> {
        if let Some(root) = self.repository_roots.lock().get(directory).and_then(Traced::current) {
            return root.clone();
        }
        let files = self.sources.files.beneath();
        let found = Traced::of(|| {
            // Most folders share their parent's answer, which spares resolving the whole path again.
            let is_plain = !directory.is_symlink() && !files.is_repository(directory);
            match directory.parent().filter(|_| is_plain) {
                Some(parent) => self.repository_root(parent),
                None => files.repository_of(&files.real_path(directory)).map(Arc::from),
            }
        });
        let root = found.used().clone();
        self.repository_roots.lock().insert(directory.to_owned(), found);
        root
    }

    /// Whether any stack's folders are mounted.
    pub fn has_mounts(&self) -> bool {
        !self.mounts.lock().is_empty()
    }

    pub(crate) fn mount(&self, directory: PathBuf, source: PathBuf, values: Option<Value>) {
        self.sources.files.mount(&directory, vec![source.clone()]);
        self.mounts.lock().insert(directory, Mount { source, values });
    }

    /// The values that a stack gives to the folder that it generates at `directory`.
    pub(crate) fn values_for(&self, directory: &Path) -> Option<Value> {
        self.mounts.lock().get(directory)?.values.clone()
    }

    /// Whether a stack generates `directory`.
    pub fn is_generated(&self, directory: &Path) -> bool {
        self.mounts.lock().contains_key(directory)
    }

    /// Whether a stack generates units from `directory`, which is then no unit in its own place.
    pub fn is_template(&self, directory: &Path) -> bool {
        self.mounts
            .lock()
            .iter()
            .any(|(place, mount)| mount.source == directory && place != directory)
    }
}

/// `wanted_at` is the place that named the file.
pub(crate) fn unreadable(
    path: &Path,
    error: &std::io::Error,
    wanted_at: Option<Span>,
) -> Diagnostic {
    let topic = if is_unseen(error) { Topic::Undecided } else { Topic::General };
    let message = format!("cannot read `{}`: {error}", path.display());
    Diagnostic::unplaced(message).flaw_at(wanted_at).about(topic)
}

fn parse(source: Arc<SourceFile>) -> Evaluated<Arc<ConfigFile>> {
    let mut body = json::parse_file(&source, schema::json_blocks).into_result()?;
    if json::is_json(&source) {
        body = schema::with_include_labels(body);
    }
    if let [first, second, ..] = body.blocks_of("locals").collect::<Vec<_>>()[..] {
        let error = Diagnostic::error(second.header(), "a file can have only one `locals` block");
        return Err(error.with_label(first.header(), "the first is here").into());
    }
    let (local_positions, refusals, shared_locals) = Default::default();
    let mut file = ConfigFile { source, body, local_positions, refusals, shared_locals };
    file.local_positions =
        file.locals().iter().enumerate().map(|(i, local)| (local.name.text.clone(), i)).collect();
    Ok(Arc::new(file))
}

/// `path` as seen from `base`, with `.` for the same folder.
pub fn relative(path: &Path, base: &Path) -> String {
    match pathdiff::diff_paths(path, base) {
        Some(path) if path.as_os_str().is_empty() => ".".to_owned(),
        found => found.as_deref().unwrap_or(path).to_string_lossy().into_owned(),
    }
}
