//! The accounts, subscriptions and projects that the clouds have, joined with the repository.
//!
//! A [`Survey`] asks each platform through its own program. Whatever fails is one of its problems,
//! and leaves the other answers as they are.
//!
//! Internal to heeler: this interface may change in any release.

mod access;
mod clouds;
mod cost;
mod join;
mod link;
mod parallel;
mod report;
mod sheet;
mod survey;
mod tags;
mod tenant;

pub use access::{Assignment, Origin, Principal};
pub use cost::{Cost, Day, Period};
pub use join::{TagsInCode, tags_in_code};
pub use link::{Budget, Link, Owner, Standing};
pub use report::{Report, access_report, cost_report, hierarchy_document, tenant_report};
pub use sheet::Sheet;
pub use survey::Survey;
pub use tags::{Coverage, coverage};
pub use tenant::{Ancestor, CloudTenant};

/// What a cloud or a state has said, or why it has not.
type Answer<T> = Result<T, String>;
