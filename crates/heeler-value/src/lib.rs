//! The values of HCL and their types. A value is known, unknown until apply, or opaque.
//!
//! Internal to heeler: this interface may change in any release.

mod choice;
mod compare;
mod convert;
mod marks;
mod members;
mod names;
mod number;
mod outline;
mod pattern;
mod render;
mod rivals;
mod set_order;
mod symbol;
mod types;
mod unify;
mod unknown;
mod value;

pub use convert::{ConversionError, convert};
pub use marks::Marks;
pub use members::{Member, Members};
pub use names::names_a_secret;
pub use number::{Decimal, Number, NumberError};
pub use outline::{HOLE, Hole, Origin, Outline};
pub use pattern::Position;
pub use render::{JsonError, Secrets, quote_hcl, quote_json};
pub use rivals::repeats;
pub use symbol::Symbol;
pub use types::{ObjectType, Type};
pub use unify::unify;
pub use unknown::{Cause, Facts, Hop, HopKind, Lack, Loss, Opacity, Unknown};
pub use value::{
    Entry, Kind, MAX_VALUE_DEPTH, MAX_VALUE_SIZE, Mapping, Sequence, Shape, UNLISTED, Value,
};
