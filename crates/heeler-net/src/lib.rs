//! One network model for AWS, Azure and Google Cloud, and the questions that it answers.
//!
//! Each root is simulated as if deployed, with made-up ids. Its resources become
//! items, and one module for each cloud turns those into the same few concepts.
//!
//! Internal to heeler: this interface may change in any release.

mod address;
mod allocation;
mod assemble;
mod aws;
mod azure;
mod body;
mod builder;
mod cluster;
mod doubt;
mod ends;
mod expectations;
mod filter;
mod findings;
mod flaw;
mod gather;
mod gcp;
mod hosts;
mod identity;
mod item;
mod local;
mod marks;
mod matching;
mod model;
mod origin;
mod overlap;
mod packet;
mod path;
mod places;
mod planning;
mod reach;
mod rule;
mod service;
mod survey;
mod tally;
#[cfg(test)]
mod tests;
mod unread;
mod way;

use item::Item;

pub use address::Range;
pub use doubt::Doubt;
pub use ends::End;
pub use expectations::{Expectation, Expectations, Verified};
pub use flaw::{Flaw, Kind};
pub use gather::is_about_networks;
pub use model::Model;
pub use origin::{Origin, Root};
pub use overlap::Overlap;
pub use planning::{Claim, Pool, Usage};
pub use service::Service;
pub use survey::DEPLOYED;
pub use tally::{Answer, Step, Verdict};
