//! What a building block needs of a cloud, and what its backplane grants.
//!
//! Both halves are simulated as deployed, with several sets of inputs. [`Needs`] are those of any
//! of them, by the facts in `tables/`, and so are [`Grants`].
//!
//! Internal to heeler: this interface may change in any release.

mod assessment;
mod deployment;
mod grants;
mod needs;
mod pattern;
mod samples;
mod tables;
mod templates;
#[cfg(test)]
mod tests;

pub use assessment::{Assessment, Identity, Requirement};
pub use grants::{Doubt, Excess, Grants, OpenTrust, Rights, Verdict, Write, excesses, open_trusts};
pub use needs::{Need, Needs, Occasion};
pub use samples::PLAN_PRINCIPALS;
pub use tables::Operation;
