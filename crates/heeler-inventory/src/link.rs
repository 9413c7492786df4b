//! What the repository has to do with a cloud tenant.

use std::path::PathBuf;

use crate::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// A unit's state has the account, subscription or project itself.
    Managed,
    /// None has, but some have resources in it.
    Used,
    Unmanaged,
    /// It is closed, and no state has it.
    Closed,
    /// A unit's state has it, but it is closed or no longer the platform's.
    Gone,
    Unknown,
}

impl Standing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Managed => "managed",
            Self::Used => "used",
            Self::Unmanaged => "unmanaged",
            Self::Closed => "closed",
            Self::Gone => "gone",
            Self::Unknown => "unknown",
        }
    }
}

/// The resource that is a cloud tenant.
#[derive(Clone, Debug)]
pub struct Owner {
    pub unit: PathBuf,
    pub address: String,
    /// As in `module.account`. Empty in the root module.
    pub(crate) module: String,
}

/// What a tenant may cost in a month.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    pub amount: f64,
    /// `None` for the one that the tenant is billed in.
    pub currency: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub standing: Standing,
    /// Why it is gone or unknown.
    pub reason: Option<String>,
    pub owner: Option<Owner>,
    /// Those that manage it, or else those that use it, from the working directory.
    pub units: Vec<String>,
    /// Those of the repository's tenants that it stands for. An error if their code cannot be read.
    pub blocks: Answer<Vec<String>>,
    /// The lowest that is deployed. An error if there may be one in a state that was not read.
    pub budget: Answer<Option<Budget>>,
}
