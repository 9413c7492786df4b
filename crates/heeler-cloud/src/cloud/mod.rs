//! What a cloud refuses.

mod apis;
mod constraints;
mod limits;
mod mentions;
mod objects;
mod policy;

pub use apis::api_needed_by;
pub(crate) use apis::check_apis;
pub(crate) use constraints::check_constraints;
#[cfg(test)]
pub(crate) use constraints::outcomes;
pub(crate) use limits::check_limits;
pub(crate) use mentions::check_mentions;
pub(crate) use objects::{check_duplicates, check_lookups};
pub(crate) use policy::check_policies;
pub use policy::read_policy;
