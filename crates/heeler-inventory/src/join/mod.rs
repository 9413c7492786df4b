//! Ties cloud tenants to units, going by the units' states.

mod code;
mod holdings;
mod objects;
mod reading;
#[cfg(test)]
mod tests;

pub use code::{TagsInCode, tags_in_code};
pub(crate) use holdings::Holdings;
