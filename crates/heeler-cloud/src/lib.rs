//! What providers and clouds would refuse in a simulated first plan.
//!
//! `provider` holds a plan against schemas and against what providers have answered. `cloud` holds it
//! against the facts in `tables/`. Both see it through one [`run::Run`].
//!
//! Internal to heeler: this interface may change in any release.

mod cloud;
mod findings;
mod identity;
mod judge;
mod judgement;
mod provider;
mod run;
mod shape;
mod tables;
#[cfg(test)]
mod tests;
mod trace;

pub use cloud::{api_needed_by, read_policy};
pub use identity::{Claim, Reach};
pub use judge::Judge;
pub use judgement::Judgement;
pub use run::usual_name;
