//! The one way to read and write files.
//!
//! Whatever reads a repository takes a [`Files`]: the [`Disk`], or an [`Overlay`] that shows it with
//! changes that are not there, such as a draft, generated files or the folders of a stack.
//!
//! Internal to heeler: this interface may change in any release.

mod answers;
mod disk;
mod files;
mod ledger;
mod overlay;
mod sealed;
mod source;
mod still;
mod write;

pub use answers::Answers;
pub use disk::{Disk, MAX_FILE_BYTES};
pub use files::{Entry, Files, Kind, Metadata, Unseen, cannot_tell, is_unseen};
pub use ledger::{Ledger, Overtaken, Slot, Trace, Traced};
pub use overlay::Overlay;
pub use source::{FileId, Position, SourceFile, Sources, Span};
pub use still::Still;
pub use write::{Mode, Staged, replace, write_file};
