//! Who has which role in a tenant.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Principal {
    User,
    Group,
    TechnicalUser,
    Domain,
    /// One that has been deleted.
    Orphan,
    /// Such as everybody, a device or a federated identity.
    Other,
}

/// Where in the hierarchy a role is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Origin {
    Organization,
    Ancestor,
    Tenant,
}

/// With collie's names for its fields.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Assignment {
    pub principal_id: String,
    /// Empty if the cloud did not name it.
    pub principal_name: String,
    pub principal_type: Principal,
    pub role_id: String,
    pub role_name: String,
    pub assignment_id: String,
    pub assignment_source: Origin,
}

impl Assignment {
    pub fn is_for(&self, principal: &str) -> bool {
        [&self.principal_name, &self.principal_id]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(principal))
    }
}
