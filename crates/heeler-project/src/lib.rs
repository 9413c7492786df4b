//! One model of a repository: its roots and units, and the simulated plan of each.
//!
//! [`Project::discover`] finds them, and [`Project::simulate`] gives a [`RootPlan`] for each. The
//! rules, the network model and the site all read those. Nothing here runs a program.
//!
//! Internal to heeler: this interface may change in any release.

mod discovery;
mod doubts;
mod fence;
mod generated;
mod hints;
mod pattern;
mod plan;
mod prefetch;
mod project;
mod reader;
mod remote;
mod roots;
mod simulation;
mod stage;
mod stage_files;
#[cfg(test)]
mod tests;
pub mod toml_file;
mod units;

pub use discovery::{EXPECTATIONS_FILE, Folder, Found, SAMPLE_FOLDERS, absent_submodules};
pub use fence::{Fence, is_ignored_by_git};
pub use pattern::Patterns;
pub use plan::{Moment, RootKind, RootPlan, Simulated, StateKey, UnitFacts};
pub use prefetch::Downloader;
pub use project::{Project, Request, Run, in_parallel, under_ledger};
pub use reader::{Keeping, Reader, Revisiting, Trail, Turn, WiredModule, Wiring};
pub use remote::{Downloads, SourceMap};
pub use stage::{Stage, StageSettings, data_result};
