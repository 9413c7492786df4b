//! State: where it is, whose it is, and which copy is the one to keep.

mod backend;
mod backup;
mod caches;
mod configured;
mod journal;
mod owner;
mod place;
mod record;
mod recover;
mod sealing;
mod skeleton;
mod snapshot;
mod store;

pub(crate) use backend::{DEFAULT_WORKSPACE, Layout, SavedBackend, Storage};
pub(crate) use backup::Backup;
pub(crate) use caches::{has_other_backend, states_in, working_directories};
pub(crate) use configured::ConfiguredBackend;
pub use journal::Rewrite;
pub(crate) use journal::{Carried, Journal};
pub(crate) use owner::{Claim, Order, Owners, Title};
pub(crate) use place::Place;
pub(crate) use record::{ANY_LINEAGE, Copied, Fate, Home, Record, Slot, selected_workspace};
pub(crate) use recover::Recovery;
pub use snapshot::Tracked;
pub(crate) use snapshot::{Relation, Snapshot, States};
pub(crate) use store::{Access, scratch_beside};
