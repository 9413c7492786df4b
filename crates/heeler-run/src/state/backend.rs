//! Where a backend keeps state, as far as heeler needs to know.

use std::path::{Path, PathBuf};

use path_clean::clean;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::sealing::is_seal;
use super::{Snapshot, States};
use crate::failure::Doing;
use crate::git::without_credentials;
use crate::setup::{Setup, is_hosted};
use crate::{Failure, Outcome, files};

const STATE_FILE: &str = "terraform.tfstate";

pub(crate) const DEFAULT_WORKSPACE: &str = "default";

/// The settings that say where a state is, for the backends whose other settings never do.
const ADDRESSES: &[(&str, &[&str])] = &[
    ("s3", &["bucket", "key", "workspace_key_prefix", "endpoint", "endpoints"]),
    ("gcs", &["bucket", "prefix", "storage_custom_endpoint"]),
    ("azurerm", &["storage_account_name", "container_name", "key", "environment"]),
    ("http", &["address"]),
];

/// Parts of the names of settings that only say how to sign in or to lock.
const NOT_IN_ADDRESSES: &[&str] =
    &["token", "password", "secret_key", "secret_id", "access_", "lock"];

/// The settings that messages show, as none of them holds a secret.
pub(super) const SHOWN: &[&str] = &[
    "organization",
    "storage_account_name",
    "container_name",
    "bucket",
    "prefix",
    "key",
    "path",
    "schema_name",
    "namespace",
    "secret_suffix",
    "address",
];

/// Where the code says that state goes.
#[derive(PartialEq, Eq)]
pub(crate) enum Storage {
    Local(Layout),
    /// Local, at a path that only the engine can work out.
    LocalSomewhere,
    Remote,
}

impl Storage {
    /// Where state goes, given these values of `-backend-config`.
    pub(crate) fn of(setup: &Setup, overrides: &[&str]) -> Self {
        let Some(backend) = &setup.backend else { return Self::Local(Layout::implicit()) };
        if backend.kind != "local" {
            return Self::Remote;
        }
        let setting = |name: &str| {
            let given =
                overrides.iter().rev().find_map(|text| text.strip_prefix(name)?.strip_prefix('='));
            given.map(|text| Some(text.to_owned())).or_else(|| backend.setting(name))
        };
        let names_file = overrides.iter().any(|text| !text.contains('='));
        match (setting("path"), setting("workspace_dir")) {
            (Some(None), _) | (_, Some(None)) => Self::LocalSomewhere,
            _ if names_file => Self::LocalSomewhere,
            (path, workspaces) => {
                Self::Local(Layout::new(path.flatten().as_deref(), workspaces.flatten().as_deref()))
            }
        }
    }
}

/// The files of a local backend. Relative paths start in the working directory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub path: PathBuf,
    workspaces: PathBuf,
}

impl Layout {
    pub(crate) fn new(path: Option<&str>, workspace_dir: Option<&str>) -> Self {
        let or = |given: Option<&str>, default| {
            clean(given.filter(|given| !given.is_empty()).unwrap_or(default))
        };
        Self { path: or(path, STATE_FILE), workspaces: or(workspace_dir, "terraform.tfstate.d") }
    }

    /// That of a module with no backend.
    pub(crate) fn implicit() -> Self {
        Self::new(None, None)
    }

    /// With absolute paths, for an engine that runs in `directory`.
    pub(crate) fn resolved(&self, directory: &Path) -> Self {
        Self {
            path: clean(directory.join(&self.path)),
            workspaces: clean(directory.join(&self.workspaces)),
        }
    }

    pub(crate) fn paths_mut(&mut self) -> [&mut PathBuf; 2] {
        [&mut self.path, &mut self.workspaces]
    }

    /// As the settings of a local backend.
    pub(super) fn settings(&self) -> Value {
        json!({ "path": self.path.to_string_lossy(), "workspace_dir": self.workspaces.to_string_lossy() })
    }

    pub(crate) fn file(&self, workspace: &str) -> PathBuf {
        match workspace {
            DEFAULT_WORKSPACE => self.path.clone(),
            name => self.workspaces.join(name).join(STATE_FILE),
        }
    }

    /// Each workspace that may have a state as seen from `directory`, with its path as configured.
    pub(crate) fn states(&self, directory: &Path) -> Outcome<Vec<(String, PathBuf)>> {
        let (folder, mut names) =
            (directory.join(&self.workspaces), vec![DEFAULT_WORKSPACE.to_owned()]);
        for entry in
            files::unless_absent(folder.read_dir()).doing("read", &folder)?.into_iter().flatten()
        {
            names.push(entry.doing("read", &folder)?.file_name().to_string_lossy().into_owned());
        }
        names[1..].sort();
        Ok(names.iter().map(|name| (name.clone(), self.file(name))).collect())
    }

    /// The workspaces of a resolved layout whose files track something, or cannot be read.
    pub(crate) fn held(&self) -> Outcome<Vec<(String, PathBuf)>> {
        let mut states = self.states(Path::new("/"))?;
        states.retain(|(_, path)| Snapshot::is_held_at(path));
        Ok(states)
    }

    /// The states of a resolved layout, even the empty ones.
    pub(crate) fn read(&self) -> Outcome<States> {
        let mut states = States::new();
        for (workspace, path) in self.states(Path::new("/"))? {
            states.extend(Snapshot::read(&path)?.map(|state| (workspace, state)));
        }
        Ok(states)
    }

    /// Whether `path` is one of this layout's files, backups included.
    pub(crate) fn owns(&self, directory: &Path, path: &Path) -> bool {
        let state = clean(directory.join(&self.path));
        let is_beside = path.parent() == state.parent()
            && files::name_of(path).strip_suffix(".backup") == Some(files::name_of(&state));
        let workspaces = clean(directory.join(&self.workspaces));
        let is_in_workspace = path.starts_with(&workspaces)
            && (files::name_of(path).starts_with(STATE_FILE) || self == &Self::implicit());
        path == state || is_beside || is_in_workspace
    }
}

/// The engine's own note of the backend that `init` last set up.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SavedBackend(Value);

impl SavedBackend {
    pub(crate) fn path_in(data_directory: &Path) -> PathBuf {
        data_directory.join(STATE_FILE)
    }

    /// `None` before `init`, and for a module with no backend.
    pub(crate) fn read(data_directory: &Path) -> Outcome<Option<Self>> {
        let bytes = files::read(&Self::path_in(data_directory))?.unwrap_or_default();
        let note = Self(serde_json::from_slice(&bytes).unwrap_or_default());
        Ok((!note.kind().is_empty()).then_some(note))
    }

    /// Makes the engine take `backend` for the one that it has set up, so that it moves nothing itself.
    pub(crate) fn install(backend: Option<&Self>, data_directory: &Path) -> Outcome {
        let path = Self::path_in(data_directory);
        match backend {
            _ if Self::read(data_directory)?.as_ref() == backend => Ok(()),
            Some(backend) => files::write_record(&path, backend),
            None => files::remove(&path),
        }
    }

    pub(crate) fn kind(&self) -> &str {
        self.0["backend"]["type"].as_str().unwrap_or_default()
    }

    /// Whether a service holds the state, and may run the engine too.
    pub(crate) fn is_hosted(&self) -> bool {
        is_hosted(self.kind())
    }

    pub(super) fn config(&self) -> &Value {
        &self.0["backend"]["config"]
    }

    pub(super) fn settings_mut(&mut self) -> impl Iterator<Item = (&String, &mut Value)> {
        self.0.pointer_mut("/backend/config").and_then(Value::as_object_mut).into_iter().flatten()
    }

    /// Those that are set. Of those that are sealed, it can do without any that only signs in.
    pub(super) fn settings(&self) -> Outcome<Value> {
        let mut settings = self.config().as_object().cloned().unwrap_or_default();
        let mut lost = settings.iter().filter(|(name, it)| is_seal(it) && self.locates(name));
        if let Some((name, _)) = lost.next() {
            return Err(Failure::new(
                format!(
                    "cannot reach {}: its `{name}` is a secret that heeler does not keep",
                    self.describe()
                ),
                "give that setting its earlier value, run `init`, and then change it again",
            ));
        }
        settings.retain(|_, value| !value.is_null() && !is_seal(value));
        Ok(Value::Object(settings))
    }

    fn locates(&self, setting: &str) -> bool {
        match ADDRESSES.iter().find(|(kind, _)| *kind == self.kind()) {
            Some((_, names)) => names.contains(&setting),
            None => !NOT_IN_ADDRESSES.iter().any(|part| setting.contains(part)),
        }
    }

    /// Whether `setting` only names a file, a bucket or the like. A URL may hold a password.
    pub(super) fn is_public(&self, setting: &str) -> bool {
        let is_listed = ADDRESSES.iter().any(|(kind, _)| *kind == self.kind());
        let is_name = SHOWN.contains(&setting) || (is_listed && self.locates(setting));
        self.kind() == "local" || (is_name && setting != "address")
    }

    /// Equal for two backends that keep their states in the same place.
    pub(super) fn address(&self) -> Value {
        let mut parts = std::collections::BTreeMap::new();
        for (name, value) in self.config().as_object().into_iter().flatten() {
            // Both spellings name one server, and the other endpoints hold no state.
            let (name, value) =
                if name == "endpoints" { ("endpoint", &value["s3"]) } else { (&**name, value) };
            parts.extend(
                (self.locates(name) && !value.is_null() && value != "").then_some((name, value)),
            );
        }
        json!([self.kind(), parts])
    }

    pub(super) fn describe(&self) -> String {
        let shown = |name: &&str| {
            let text = self.config()[name].as_str().filter(|text| !text.is_empty())?;
            Some(format!("{name} = {}", without_credentials(text)))
        };
        let settings: Vec<String> = SHOWN.iter().filter_map(shown).collect();
        let settings =
            if settings.is_empty() { String::new() } else { format!(" ({})", settings.join(", ")) };
        format!("the `{}` backend{settings}", self.kind())
    }

    pub(crate) fn layout(&self) -> Option<Layout> {
        let text = |name: &str| self.config()[name].as_str();
        (self.kind() == "local").then(|| Layout::new(text("path"), text("workspace_dir")))
    }

    /// The setting to add, if this backend as configured takes no lock and says nothing of it.
    pub(crate) fn missing_lock_setting(&self) -> Option<&'static str> {
        let has = |name: &str| self.config()[name].as_str().is_some_and(|text| !text.is_empty());
        match self.kind() {
            "s3" if self.config()["use_lockfile"] != true && !has("dynamodb_table") => {
                Some("use_lockfile = true")
            }
            "http" if !has("lock_address") => Some("lock_address"),
            "oss" if !has("tablestore_table") => Some("tablestore_table"),
            "consul" if self.config()["lock"] == false => Some("lock = true"),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn backend(kind: &str, config: Value) -> SavedBackend {
        SavedBackend(json!({ "backend": { "type": kind, "config": config } }))
    }

    #[test]
    fn only_the_settings_that_locate_a_state_make_another_place() {
        for (kind, one, other, is_same) in [
            (
                "s3",
                json!({ "key": "a", "profile": "x" }),
                json!({ "key": "a", "use_lockfile": true }),
                true,
            ),
            ("s3", json!({ "key": "a" }), json!({ "key": "b" }), false),
            (
                "s3",
                json!({ "endpoint": "x" }),
                json!({ "endpoint": null, "endpoints": { "s3": "x", "sts": "y" } }),
                true,
            ),
            (
                "s3",
                json!({ "endpoints": { "s3": "x" } }),
                json!({ "endpoints": { "s3": "y" } }),
                false,
            ),
            (
                "azurerm",
                json!({ "key": "a", "sas_token": "1" }),
                json!({ "key": "a", "sas_token": "2" }),
                true,
            ),
            ("consul", json!({ "path": "a", "access_token": "1" }), json!({ "path": "a" }), true),
            ("kubernetes", json!({ "secret_suffix": "a" }), json!({ "secret_suffix": "b" }), false),
        ] {
            let (one, other) = (backend(kind, one), backend(kind, other));
            assert_eq!(one.address() == other.address(), is_same, "{}", one.0);
        }
    }

    #[test]
    fn a_description_holds_no_credentials() {
        let config = json!({ "address": "https://me:pw@state.test/a?token=t", "password": "pw" });
        assert_eq!(
            backend("http", config).describe(),
            "the `http` backend (address = https://state.test/a)"
        );
    }
}
