//! What became of one unit in a run.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::{Address, Failure};

#[derive(Clone, Debug, Default)]
pub enum Status {
    Succeeded,
    /// `plan -detailed-exitcode` found changes.
    HasChanges,
    Failed(Failure),
    /// Not started, because this other unit failed.
    Skipped(PathBuf),
    Excluded,
    /// Kept by `prevent_destroy`, its own or a dependant's.
    Protected,
    Interrupted,
    #[default]
    NotStarted,
    /// Its plan is empty, or it has not drifted.
    Unchanged,
    /// It cannot be planned until these units have been applied.
    Waiting(Vec<PathBuf>),
    /// Its saved plan no longer holds.
    Refused(Failure),
    /// An earlier run has applied its saved plan.
    AlreadyApplied,
    /// Not started, because `max_failures` units have failed.
    Held,
    /// It has no state, so it cannot drift.
    NotDeployed,
}

impl Status {
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) | Self::Refused(failure) => Some(failure),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub unit: PathBuf,
    pub status: Status,
    pub started: Option<SystemTime>,
    /// `None` if it never started.
    pub duration: Option<Duration>,
    /// The engine's own count of changes or tests.
    pub summary: Option<String>,
    pub tests: Vec<TestRun>,
    /// What its plan holds.
    pub changes: Option<Changes>,
    /// The titles of the engine's warnings, where its output is not shown.
    pub warnings: Vec<String>,
}

impl Report {
    pub(crate) fn new(unit: PathBuf, status: Status) -> Self {
        Self { unit, status, ..Self::default() }
    }
}

/// One `run` block of a test file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestRun {
    pub file: String,
    pub name: String,
    pub verdict: TestVerdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestVerdict {
    Passed,
    Failed,
    Skipped,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    /// As the engine counts: a replacement is one add and one destroy.
    pub add: usize,
    pub change: usize,
    pub destroy: usize,
    pub resources: Vec<ResourceChange>,
    /// The names of the outputs that change.
    pub outputs: Vec<String>,
    /// The same for two units whose attributes change from and to the same values.
    pub variant: String,
    /// The engine's own text, which has values, and so is there only if asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ResourceChange {
    pub action: Action,
    pub address: Address,
    /// The top-level attributes that differ.
    pub attributes: Vec<String>,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Destroy,
    Replace,
    /// Dropped from the state, and left in the cloud.
    Forget,
    Update,
    Create,
    Import,
    Move,
    /// One of Terraform's actions, which runs a provider's code and is kept in no state.
    Invoke,
}

impl Changes {
    pub(crate) fn is_empty(&self) -> bool {
        self.resources.is_empty() && self.outputs.is_empty()
    }
}
