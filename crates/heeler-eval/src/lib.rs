//! Evaluates HCL expressions as OpenTofu 1.11 does, with its function library.
//!
//! Evaluation is pure: names come from a [`Scope`], and files and time from its [`Host`].
//!
//! Internal to heeler: this interface may change in any release.

mod data;
mod evaluator;
mod functions;
mod pattern;
mod probe;
mod scope;

pub use data::{constant_attributes, decode_json};
pub use evaluator::{STACK_BYTES, evaluate, steps_taken};
pub use functions::{decode_yaml, function_names, is_pure_function};
pub use pattern::{PatternError, compile_pattern};
pub use probe::Probe;
pub use scope::{Failure, Host, Memory, Phase, Resolved, Scope, Standalone};
