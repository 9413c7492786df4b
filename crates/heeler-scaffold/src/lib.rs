//! The hub, and writing a repository's files.
//!
//! Each operation changes a [`Draft`], and nothing reaches the disk until that is committed.
//! A path in a `String` is relative to the repository's root.
//!
//! Internal to heeler: this interface may change in any release.

mod block;
mod catalog;
mod code;
mod draft;
mod example;
mod file;
mod hcl;
mod hub;
mod init;
mod markdown;
mod names;
mod objections;
mod platform;
mod providers;
mod skeleton;
mod tables;
mod tenant;
#[cfg(test)]
mod tests;
mod unit;
mod values;
mod versions;

pub use block::enable_block;
pub use catalog::{list_blocks, reveal_block, show_block};
pub use draft::{Change, Draft};
pub use example::write_example;
pub use hub::{Conflict, Fetch, Hub, Shelf, Updated, Versions, import, update};
pub use init::refuse_where_the_engine_is_meant;
pub use names::{NAME_RULES, NameRules};
pub use platform::{Setting, new_platform, settings_of};
pub use skeleton::{init, new_block, new_control, new_foundation, new_kit_module};
pub use tables::refresh_tables;
pub use tenant::{
    Addition, Dialect, Doomed, FreeRanges, Fulfilment, Imported, Leftovers, Mend, Outlook,
    Relocation, Revision, Spreadsheet, Standing, Supply, Wire, Wishes, add_block, new_tenant,
    order_block, purge_block, remove_block, set_inputs,
};
pub use unit::{apply_kit_module, apply_to_foundation};
pub use values::Assignment;
pub use versions::{promote, upgrade};
