//! One version of a state, and how two versions relate.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::{Address, Failure, Outcome, files};

/// The state of each workspace, by its name.
pub(crate) type States = BTreeMap<String, Snapshot>;

pub(crate) struct Snapshot {
    pub bytes: Vec<u8>,
    header: Header,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Header {
    /// Every state has one of the two, and no other JSON does.
    version: Option<u64>,
    encryption_version: Option<String>,
    lineage: String,
    serial: u64,
    resources: Vec<Value>,
    outputs: serde_json::Map<String, Value>,
    /// In place of the two above, when OpenTofu encrypts the state.
    encrypted_data: Option<String>,
    /// In place of them before Terraform 0.12.
    modules: Vec<Value>,
}

/// An object that a state manages.
pub struct Tracked {
    /// Empty in the root module.
    pub module: String,
    pub address: Address,
    /// The type of its resource.
    pub kind: String,
    pub attributes: Value,
}

/// What one snapshot is to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    /// It holds all that the other does: nothing is lost by keeping it.
    Covers,
    Behind,
    Conflicts,
}

impl Snapshot {
    /// `None` for no text at all, which is how the engine leaves a file that it has moved on from.
    pub(crate) fn parse(bytes: Vec<u8>, origin: &str) -> Outcome<Option<Self>> {
        if bytes.trim_ascii().is_empty() {
            return Ok(None);
        }
        let unreadable = |cause: String| {
            let message = format!("the state in `{origin}` cannot be read: {cause}");
            Failure::new(message, "repair it, or move it away if another copy is the right one")
        };
        let header: Header = serde_json::from_slice(&bytes)
            .map_err(|error| unreadable(format!("it is not valid at line {}", error.line())))?;
        if header.version.is_none() && header.encryption_version.is_none() {
            return Err(unreadable("it has no `version`".to_owned()));
        }
        Ok(Some(Self { bytes, header }))
    }

    pub(crate) fn read(path: &Path) -> Outcome<Option<Self>> {
        Self::parse(files::read(path)?.unwrap_or_default(), &path.to_string_lossy())
    }

    /// Whether the file at `path` tracks anything. One that cannot be read might.
    pub(crate) fn is_held_at(path: &Path) -> bool {
        Self::read(path)
            .map_or(true, |snapshot| snapshot.is_some_and(|snapshot| !snapshot.is_empty()))
    }

    pub(crate) fn is_empty(&self) -> bool {
        let Header { resources, outputs, encrypted_data, modules, .. } = &self.header;
        resources.is_empty() && outputs.is_empty() && encrypted_data.is_none() && modules.is_empty()
    }

    pub(crate) fn describe(&self) -> String {
        let Header { lineage, serial, resources, .. } = &self.header;
        format!("lineage {lineage:.8}, serial {serial}, resources: {}", resources.len())
    }

    /// Differs between any two versions of a state.
    pub(crate) fn identity(&self) -> String {
        let Header { lineage, serial, resources, outputs, encrypted_data, .. } = &self.header;
        files::digest([
            serde_json::json!([lineage, serial, resources, outputs, encrypted_data]).to_string()
        ])
    }

    pub(crate) fn is_encrypted(&self) -> bool {
        self.header.encrypted_data.is_some()
    }

    /// Each object that the state manages.
    pub(crate) fn tracked(&self) -> Vec<Tracked> {
        let mut tracked = Vec::new();
        for resource in self.header.resources.iter().filter(|resource| resource["mode"] != "data") {
            let instances = resource["instances"].as_array().into_iter().flatten();
            tracked.extend(instances.map(|instance| Tracked {
                module: resource["module"].as_str().unwrap_or_default().to_owned(),
                address: Address::in_state(resource, instance),
                kind: resource["type"].as_str().unwrap_or_default().to_owned(),
                attributes: instance["attributes"].clone(),
            }));
        }
        tracked
    }

    pub(crate) fn addresses(&self) -> Vec<Address> {
        self.tracked().into_iter().map(|object| object.address).collect()
    }

    /// Whether both track the same things, and at least one.
    pub(crate) fn has_contents_of(&self, other: &Self) -> bool {
        !self.is_empty()
            && !other.is_empty()
            && self.relation_to(other) == Relation::Covers
            && other.relation_to(self) == Relation::Covers
    }

    pub(crate) fn serial(&self) -> u64 {
        self.header.serial
    }

    pub(crate) fn lineage(&self) -> &str {
        &self.header.lineage
    }

    pub(crate) fn relation_to(&self, other: &Self) -> Relation {
        let (ours, theirs) = (&self.header, &other.header);
        let is_related = ours.lineage == theirs.lineage;
        // A move between backends may start a new lineage, so equal contents count as one state.
        let is_alike = ours.resources == theirs.resources
            && ours.outputs == theirs.outputs
            && ours.encrypted_data == theirs.encrypted_data
            && ours.modules == theirs.modules;
        match is_related.then(|| ours.serial.cmp(&theirs.serial)) {
            _ if is_alike => Relation::Covers,
            Some(Ordering::Less) => Relation::Behind,
            Some(Ordering::Greater) => Relation::Covers,
            _ if other.is_empty() => Relation::Covers,
            _ if self.is_empty() => Relation::Behind,
            _ => Relation::Conflicts,
        }
    }
}
