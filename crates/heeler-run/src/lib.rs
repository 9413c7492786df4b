//! Runs units: working directories, state, scheduling and saved plans.
//!
//! Internal to heeler: this interface may change in any release.

mod address;
mod changes;
mod clean;
mod console;
mod dependants;
mod deploy;
mod engine;
mod every_unit;
mod failure;
mod fetch;
mod files;
mod footprint;
mod gate;
mod git;
mod inquiry;
mod job;
mod names;
mod operations;
mod options;
mod plan_json;
mod queue;
mod ranges;
mod relocate;
mod removal;
mod report;
mod revision;
mod role;
mod saved_plan;
mod selection;
mod session;
mod setup;
mod sops;
mod stacks;
mod state;
mod state_store;
mod summary;
mod survey;
#[cfg(test)]
mod tests;
mod unowned;
mod workdir;

pub use address::Address;
pub use changes::{Changed, changes_since, keep_affected};
pub use clean::{Cleaning, clean};
pub use console::{Console, Tally};
pub use deploy::{Foundations, nothing_to_deploy};
pub use engine::{
    EngineCommand, apply_arguments, drift_arguments, plan_arguments, program_version,
};
pub use failure::{Failure, Outcome};
pub use fetch::{Fetcher, cached_download, readable_name};
pub use gate::Gate;
pub use git::{init_repository, origin_of, tags_of};
pub use inquiry::provider_cache;
pub use job::PlanRequest;
pub use options::{Live, Options, Program, Testing};
pub use plan_json::{JsonFolder, export_simulated_plans};
pub use queue::{Partition, Queue, Shard, Wave};
pub use ranges::resolve_ranges;
pub use relocate::{MovedUnit, is_being_moved};
pub use removal::{DoomedUnit, Removal};
pub use report::{Action, Changes, Report, ResourceChange, Status, TestRun, TestVerdict};
pub use revision::Revision;
pub use saved_plan::{PlanFolder, SavedPlan};
pub use selection::Selection;
pub use session::Session;
pub use stacks::clean_stacks;
pub use state::{Rewrite, Tracked};
pub use summary::{DeletedUnit, Summary, SummaryKind, UnitSummary, Verdict};
