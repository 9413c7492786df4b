//! What the user has asked of one run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use heeler_units::{FilterFiles, Overrides, Role};

use crate::EngineCommand;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub command: EngineCommand,
    /// What Terragrunt would add to the command. Only a unit's configuration sees these.
    pub implied_flags: Vec<&'static str>,
    pub features: BTreeMap<String, String>,
    /// Where heeler was started. Paths in messages are relative to it.
    pub directory: PathBuf,
    pub engine: Option<String>,
    /// Whether the engine may ask on the terminal. Units then run one at a time.
    pub is_interactive: bool,
    /// Whether the user has said yes to the whole run beforehand, and is asked nothing more.
    pub is_approved: bool,
    /// Whether a unit is destroyed even if deployed units depend on it.
    pub is_forced: bool,
    /// Whether the store of each unit's `remote_state` is created, if it is not there.
    pub bootstraps_backend: bool,
    /// Whether a missing store is an error even then.
    pub requires_backend: bool,
    /// Whether a store that exists is left as it is even then.
    pub keeps_backend_settings: bool,
    /// What is set here outranks each unit's own `iam_role` and its companions.
    pub role: Role,
    pub uses_colour: bool,
    pub parallelism: Option<usize>,
    pub runs_dependants_of_failures: bool,
    /// Once this many units have failed, no further one starts.
    pub max_failures: Option<usize>,
    /// Whether a saved plan counts as applied when its state has changed and nothing is left to do.
    pub skips_applied: bool,
    pub testing: Option<Testing>,
    pub overrides: Overrides,
    pub filter_files: FilterFiles,
    /// Whether a filter may match nothing, and a folder hold no unit.
    pub accepts_no_units: bool,
    /// Whether stacks are taken as they were last generated.
    pub skips_stacks: bool,
    pub skips_init: bool,
    pub skips_retries: bool,
    /// A folder with a place for each unit's plan, which `plan` writes and `apply` and `show` read.
    pub plan_files: Option<PathBuf>,
    /// The same for each plan as JSON.
    pub plan_documents: Option<PathBuf>,
    /// What runs in the place of the engine.
    pub program: Option<Program>,
}

/// Set for `foundation test`.
#[derive(Clone, Copy, Debug)]
pub struct Testing {
    pub verifies_backend: bool,
    pub live: Option<Live>,
}

/// Set for `foundation test --live`.
#[derive(Clone, Copy, Debug)]
pub struct Live {
    pub creates_accounts: bool,
    /// Whether to do nothing but destroy what an earlier test has left.
    pub only_cleans_up: bool,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub name: String,
    pub arguments: Vec<String>,
    /// Whether it runs where the engine does, and not in the unit's folder.
    pub is_in_workdir: bool,
}
