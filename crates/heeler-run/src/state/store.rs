//! Reading and writing a backend through the engine. No answer is never taken for "no state".

use std::path::{Path, PathBuf};

use heeler_process::{Environment, Finished, Lock, Process};
use serde_json::json;
use tempfile::TempDir;

use super::skeleton::{Kept, skeleton};
use super::{DEFAULT_WORKSPACE, Place, SavedBackend, Snapshot, States};
use crate::engine::{Engine, json_in, words};
use crate::failure::{Doing, Ending};
use crate::files::{self, name_of};
use crate::footprint::is_code;
use crate::names::DATA_DIRECTORY;
use crate::setup::Setup;
use crate::{Failure, Outcome};

pub(super) const SCRATCH_PREFIX: &str = ".heeler-backend-";

/// At the same depth as a working directory, so that a relative path finds the same file.
pub(crate) fn scratch_beside(directory: &Path) -> Outcome<TempDir> {
    let parent = directory.parent().unwrap_or(directory);
    // As long as a hash, or a search for units would take the cache around it for the user's folder.
    let random = heeler_units::path_hash("").len() - SCRATCH_PREFIX.len();
    let scratch =
        tempfile::Builder::new().prefix(SCRATCH_PREFIX).rand_bytes(random).tempdir_in(parent);
    scratch.doing("create a folder in", parent)
}

/// What it takes to reach the backends of one root module.
pub(crate) struct Access<'a> {
    pub engine: &'a Engine,
    pub setup: &'a Setup,
    /// Where the module's code is.
    pub directory: &'a Path,
    pub environment: Environment,
    /// The `-var` and `-var-file` flags that its backend or its encryption may need.
    pub variables: Vec<String>,
    pub lock: Option<&'a Lock>,
}

pub(crate) struct Store<'a> {
    access: &'a Access<'a>,
    /// Holds a module with nothing but a backend. `None` for the unit's own working directory.
    scratch: Option<TempDir>,
}

impl<'a> Access<'a> {
    /// The backend that the working directory has been initialised with.
    pub(crate) fn initialized(&'a self) -> Store<'a> {
        Store { access: self, scratch: None }
    }

    /// The backend that the module declares, given these values of `-backend-config`.
    ///
    /// Asking the engine elsewhere leaves the working directory as it is, whatever the answer.
    pub(crate) fn declared(&'a self, settings: &[&str]) -> Outcome<(Store<'a>, SavedBackend)> {
        let store = self.prepare(true)?;
        let backend = store.connect(settings)?;
        Ok((store, backend))
    }

    pub(crate) fn at(&'a self, place: &Place) -> Outcome<Store<'a>> {
        let (kind, settings) = match place {
            Place::Files(layout) => ("local", layout.settings()),
            Place::Remote(backend) => (backend.kind(), backend.settings()?),
        };
        let store = self.prepare(false)?;
        let block = json!({ "terraform": { "backend": { kind: {} } } });
        for (name, contents) in
            [(".heeler-settings.json", settings), ("heeler-backend.tf.json", block)]
        {
            files::write(&store.directory().join(name), contents.to_string(), files::PRIVATE)?;
        }
        store.connect(&[".heeler-settings.json"])?;
        Ok(store)
    }

    /// Each workspace of `place` that has a state, even an empty one.
    pub(crate) fn read(&'a self, place: &Place) -> Outcome<States> {
        match place {
            Place::Files(layout) if !self.setup.encrypts(&self.environment) => layout.read(),
            Place::Files(layout) if layout.held()?.is_empty() => Ok(States::new()),
            _ => self.at(place)?.states(),
        }
    }

    /// Beside the module, with links to its files.
    fn prepare(&'a self, has_backend: bool) -> Outcome<Store<'a>> {
        let scratch = scratch_beside(self.directory)?;
        for path in files::list(self.directory) {
            let (name, link) = (name_of(&path), scratch.path().join(name_of(&path)));
            let is_the_engines = name.contains(".tfstate") || name.starts_with(DATA_DIRECTORY);
            if !is_code(name) && !is_the_engines && !name.is_empty() && name != "tests" {
                std::os::unix::fs::symlink(&path, &link).doing("create", &link)?;
            }
        }
        let variables =
            self.setup.needs_variables_early(&self.environment) && self.engine.is_opentofu();
        for (name, code) in skeleton(self.directory, Kept { backend: has_backend, variables })? {
            files::write(&scratch.path().join(name), code, files::PRIVATE)?;
        }
        files::create_private_directory(&scratch.path().join(DATA_DIRECTORY))?;
        Ok(Store { access: self, scratch: Some(scratch) })
    }
}

impl Store<'_> {
    fn directory(&self) -> &Path {
        self.scratch.as_ref().map_or(self.access.directory, TempDir::path)
    }

    fn connect(&self, settings: &[&str]) -> Outcome<SavedBackend> {
        // With no providers to be found, `init` fails once it has the backend, instead of downloading them.
        let mut flags = words(["-no-color", "-input=false", "-plugin-dir=.terraform"]);
        flags.extend(settings.iter().map(|text| format!("-backend-config={text}")));
        let finished = self.run("init", &flags, None)?;
        let saved = SavedBackend::read(&self.directory().join(DATA_DIRECTORY))?;
        saved.ok_or_else(|| finished.into_failure("connecting to the backend", false))
    }

    fn workspaces(&self) -> Outcome<Vec<String>> {
        let listed = self.run("workspace list", &[], None)?;
        if !listed.status.success() && listed.stderr.contains("workspaces not supported") {
            return Ok(vec![DEFAULT_WORKSPACE.to_owned()]);
        }
        let text = listed.require_success("listing workspaces", false)?.stdout;
        let text = anstream::adapter::strip_str(&text).to_string();
        // Warnings are sentences, and a name has no space.
        let names =
            text.lines().filter_map(|line| line.strip_prefix("* ").or(line.strip_prefix("  ")));
        let names = names.map(str::trim_end).filter(|name| !name.is_empty() && !name.contains(' '));
        let names: Vec<String> = names.map(str::to_owned).collect();
        if names.is_empty() { Err(no_answer("workspace list")) } else { Ok(names) }
    }

    /// Each workspace that has a state, even an empty one.
    pub(crate) fn states(&self) -> Outcome<States> {
        let (mut states, names) = (States::new(), self.workspaces()?);
        for name in &names {
            // The `cloud` and `remote` backends take no name for their only workspace.
            let chosen =
                Some(name.as_str()).filter(|_| names.len() > 1 || !self.access.setup.is_hosted());
            states.extend(self.pull(chosen)?.map(|state| (name.clone(), state)));
        }
        Ok(states)
    }

    /// The state of `workspace`, or of the selected one. Some backends create a workspace that is read.
    pub(crate) fn pull(&self, workspace: Option<&str>) -> Outcome<Option<Snapshot>> {
        let pulled = self.run("state pull", &[], workspace)?;
        let text = pulled.require_success("reading the state", false)?.stdout;
        // A wrapper around the engine, or one of its warnings, may print around the document.
        if let Some(document) = json_in(&text) {
            return Snapshot::parse(document.into(), "the backend");
        }
        // The engine prints nothing for a state that is not there, and so does one that cannot print.
        let listed = self.run("state list", &[], workspace)?;
        let said = anstream::adapter::strip_str(&listed.stderr).to_string();
        match said.contains("No state file was found") && text.trim().is_empty() {
            true => Ok(None),
            false => Err(no_answer("state pull")),
        }
    }

    /// Unless it `overwrites`, the engine refuses to replace another state or a newer version.
    pub(crate) fn push(&self, workspace: &str, state: &[u8], overwrites: bool) -> Outcome {
        let scratch = files::scratch_directory(&self.directory().join(DATA_DIRECTORY))?;
        let path: PathBuf = scratch.path().join("pushed.json");
        files::write(&path, state, files::PRIVATE)?;
        let flags = [format!("-force={overwrites}"), path.to_string_lossy().into_owned()];
        let pushed = self.run("state push", &flags, Some(workspace))?;
        pushed.require_success("writing the state", false).map(drop)
    }

    /// The empty state has a lineage of its own, so that it never passes for a later version of the old one.
    pub(crate) fn empty(&self, workspace: &str) -> Outcome {
        let nothing = json!({
            "version": 4, "terraform_version": "1.0.0", "serial": 1, "lineage": uuid::Uuid::new_v4().to_string(),
            "outputs": {}, "resources": [],
        });
        self.push(workspace, nothing.to_string().as_bytes(), true)
    }

    fn run(&self, command: &str, flags: &[String], workspace: Option<&str>) -> Outcome<Finished> {
        let Access { engine, variables, lock, .. } = self.access;
        let mut environment = self.access.environment.clone();
        if self.scratch.is_some() {
            let own = [("TF_DATA_DIR", DATA_DIRECTORY), ("TF_WORKSPACE", DEFAULT_WORKSPACE)];
            environment.extend(own.map(|(name, value)| (name.to_owned(), value.to_owned())));
        }
        environment.extend(workspace.map(|name| ("TF_WORKSPACE".to_owned(), name.to_owned())));
        let name = command.split(' ').map(str::to_owned);
        let arguments: Vec<String> = name.chain(variables.iter().chain(flags).cloned()).collect();
        let call = engine.call(&arguments, self.directory(), &environment);
        Ok(Process { lock: *lock, ..call }.run(&mut |_, _| {})?)
    }
}

fn no_answer(command: &str) -> Failure {
    Failure::new(
        format!("the engine gave no answer to `{command}`, so heeler cannot tell what is deployed"),
        "check that no disk is full, and that no wrapper around the engine hides its output",
    )
}
