//! Terragrunt's command line and environment variables, and the formats that its scripts parse.
//!
//! Internal to heeler: this interface may change in any release.

mod commands;
mod flags;
mod line;
mod listing;
mod outputs;
mod reference;
mod report;
mod table;
#[cfg(test)]
mod tests;
mod translate;
mod variables;

pub use commands::Command;
pub use flags::Decides;
pub use line::Line;
pub use listing::{chosen_folders, list};
pub use outputs::stack_outputs_text;
pub use reference::{help, reference};
pub use report::ReportFile;
pub use variables::{Obeyed, Variables};
