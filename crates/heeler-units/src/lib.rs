//! `terragrunt.hcl` files as Terragrunt 1.0.6 reads them, and the graph of units.
//!
//! Internal to heeler: this interface may change in any release.

mod choice;
mod config;
mod dependency;
mod discovery;
mod exposure;
mod filter;
mod formatting;
mod functions;
mod graph;
mod host;
mod merge;
mod overrides;
mod query;
mod reads;
mod record;
mod render;
mod role;
mod schema;
mod scope;
mod sections;
mod shared;
mod sketch;
mod source;
mod stack;
mod unit;
mod validation;
mod workspace;

pub use choice::{Doubts, Folders};
pub use config::TERRAGRUNT_VERSION;
pub use config::{
    Config, ErrorRule, Exclusion, ExtraArguments, Generate, Hook, IfDisabled, IfExists, Patterns,
    Remedy, RemoteState, SIGNATURE,
};
pub use dependency::Edge;
pub use discovery::{
    CACHE_DIRECTORY, CONFIG_FILE, CONFIG_FILES, STACK_FILE, config_in, find_stacks, find_units,
};
pub use filter::{FILTER_FILES, FilterFiles, Filters};
pub use formatting::{find_hcl_files, formatted};
pub use graph::{Graph, Node};
pub use host::{AwsIdentity, CommandCache, CommandRequest, Inert, Invocation, UnitHost};
pub use merge::plain;
pub use overrides::{Overrides, assignments};
pub use query::{Filter, GitRange, Kind};
pub use reads::Reads;
pub use record::Record;
pub use render::{RENDER_COMMAND, Rendering};
pub use role::Role;
pub use source::{Location, Source, path_hash, registry_host};
pub use stack::{
    Component, GENERATED_DIRECTORY, VALUES_FILE, expand_stacks, mount_stacks, preview_units,
};
pub use unit::{Context, Unit};
pub use validation::flaws_of;
pub use workspace::{Workspace, relative};

/// A value, or what is wrong with the user's files.
pub type Evaluated<T> = Result<T, heeler_syntax::Diagnostics>;
