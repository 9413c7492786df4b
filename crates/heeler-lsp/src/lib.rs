//! The language server. It runs `check` under a [ledger](heeler_fs::Ledger) on the editor's texts,
//! and answers from the same model. Nothing here runs a program.
//!
//! Internal to heeler: this interface may change in any release.

mod actions;
mod completion;
mod documents;
mod files;
mod findings;
mod hover;
mod inbox;
mod lines;
mod links;
mod model;
mod navigation;
mod outline;
mod secrets;
mod server;
#[cfg(test)]
mod tests;

pub use model::Machine;
pub use server::{Ending, serve_stdio};
