//! Where a unit's configuration puts its state, as far as that can be told without an engine.

use std::path::Path;

use heeler_units::{Context, Evaluated, Record, Unit};
use heeler_value::{Secrets, Value};

use super::backend::SHOWN;
use crate::setup::Setup;

/// The settings that tell one unit's state from another's in the same store.
const KEYS: [&str; 5] = ["key", "prefix", "path", "address", "secret_suffix"];

pub(crate) struct ConfiguredBackend {
    /// The settings of its `remote_state` that locate a state.
    settings: Value,
    /// The text of each generated file that declares a backend.
    files: Vec<Value>,
}

impl ConfiguredBackend {
    pub(crate) fn of(unit: &Unit<'_>) -> Evaluated<Self> {
        let block = unit.remote_state()?;
        let part = |name| block.as_ref().and_then(|block| block.get(name)).cloned();
        let settings = match part("config") {
            Some(config) if !config.is_known() => config,
            config => {
                let setting =
                    |name: &&'static str| Some((*name, config.as_ref()?.get(name)?.clone()));
                let kind = part("backend").map(|kind| ("backend", kind));
                Value::object(SHOWN.iter().filter_map(setting).chain(kind))
            }
        };
        let files = unit.generate_blocks()?.iter().filter_map(backend_in).collect();
        Ok(Self { settings, files })
    }

    pub(crate) fn is_known(&self) -> bool {
        self.settings.is_wholly_known() && self.files.iter().all(Value::is_known)
    }

    /// Equal for two units that use one state. `None` if it does not single a state out.
    pub(crate) fn signature_of(context: Context<'_>, unit: &Path) -> Option<String> {
        Self::of(&Unit::load(context, unit).ok()?).ok()?.signature()
    }

    fn signature(&self) -> Option<String> {
        if !self.is_known() {
            return None;
        }
        let is_local = self.settings.get("backend").and_then(Value::as_str) == Some("local");
        let mut keys = KEYS.iter().filter_map(|name| self.settings.get(name)?.as_str());
        if keys.any(|key| !is_local || key.starts_with('/')) {
            return Some(self.settings.to_hcl(Secrets::Show));
        }
        let text = self.files.first()?.as_str()?;
        let is_set = |name: &&str| text.contains(name) && !text.contains("\"local\"");
        (KEYS.iter().any(is_set) || text.contains("\"/")).then(|| text.to_owned())
    }
}

fn backend_in(block: &Record) -> Option<Value> {
    let contents = block.get("contents")?;
    let has_backend = match contents.as_str() {
        Some(text) => Setup::declarations_in(text).contains("backend"),
        None => {
            block.label.contains("backend")
                || contents.facts().prefix.is_some_and(|start| start.contains("backend \""))
        }
    };
    has_backend.then(|| contents.clone())
}
