//! The rules of `heeler check`. They read a project's modules and simulated plans, and give findings.
//!
//! Internal to heeler: this interface may change in any release.

mod baseline;
mod causes;
mod checker;
mod compatibility;
mod fix;
mod ignores;
mod network;
mod outcome;
mod outline;
mod required_blocks;
mod review;
mod reviewing;
mod rules;
mod settings;
mod shared_objects;
mod shared_state;
#[cfg(test)]
mod tests;
mod version;

pub use baseline::{Baseline, fingerprints};
pub use checker::Checker;
pub use compatibility::{Assessment, Caller, Change, ChangeKind, VersionStep, callers, compare};
pub use fix::{Rewrite, rewrites};
pub use outcome::{Outcome, Share};
pub use review::{Finding, Rule};
pub use rules::{RULES, Selector};
pub use settings::{Level, Policy, SETTINGS_FILE, Settings, StageChoice};
pub use version::{Bump, Numbered};
