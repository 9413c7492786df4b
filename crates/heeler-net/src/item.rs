//! The resources of a root that bear on its networks, kept after its simulation has ended.

use std::collections::HashSet;
use std::sync::Arc;

use heeler_simulate::Identity;
use heeler_value::Value;

use crate::body::Body;
use crate::marks::{Unread, unread_in};
use crate::{Doubt, Origin};

/// Its body is what the module is given.
pub(crate) const UNREAD_MODULE: &str = "module";
/// Its body is the inputs of a unit whose code was not read, or not wholly.
pub(crate) const UNREAD_UNIT: &str = "unit";
pub(crate) const BROKEN_CODE: &str = "error";
/// A resource of a type that has no mark.
pub(crate) const UNMARKED_TYPE: &str = "resource";
pub(crate) const LOCAL_NETWORK: &str = "terraform_data";

/// Starts a part of an id that the source does not give.
pub(crate) const UNSTATED: &str = "unstated-";

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub(crate) kind: String,
    pub(crate) origin: Arc<Origin>,
    pub(crate) body: Body,
    pub(crate) identity: Identity,
    /// Why it may not exist. For code that was not read, why that is.
    pub(crate) absence: Option<Doubt>,
    /// An argument that the model does not read, or else a false precondition.
    pub(crate) unread: Option<Unread>,
    /// Whether its provider is `azurerm` before 4.0, whose defaults differ.
    pub(crate) has_old_defaults: bool,
    /// Its block, as a site and a position.
    pub(crate) block: (usize, usize),
    /// The blocks that its unknown arguments may take an id from.
    pub(crate) behind: Arc<HashSet<(usize, usize)>>,
}

impl Item {
    /// Stands for code that was not read, and so may hold anything.
    pub(crate) fn unread(kind: &str, origin: Arc<Origin>, body: Value, doubt: Doubt) -> Self {
        Self {
            kind: kind.to_owned(),
            origin,
            body: Body(body),
            identity: Arc::new([]),
            absence: Some(doubt),
            unread: None,
            has_old_defaults: false,
            block: (0, usize::MAX),
            behind: Arc::default(),
        }
    }

    pub(crate) fn id(&self, name: &str) -> Option<&str> {
        self.identity.iter().find(|(own, _)| *own == name)?.1.as_str()
    }

    /// Why it may not do what the model takes it to do.
    pub(crate) fn doubt(&self) -> Option<Doubt> {
        self.absence.clone().or_else(|| self.unread_doubt())
    }

    pub(crate) fn unread_doubt(&self) -> Option<Doubt> {
        self.unread.as_ref().map(|unread| unread.doubt.clone())
    }

    /// What the model does not read of one nested block that is marked as apart.
    pub(crate) fn unread_in(&self, kind: &str, block: &Body) -> Option<Unread> {
        unread_in(&format!("{}.{kind}", self.kind), block, &self.origin.address)
    }

    pub(crate) fn not_modelled(&self) -> Doubt {
        let is_unread = [UNREAD_MODULE, UNREAD_UNIT, BROKEN_CODE].contains(&&*self.kind);
        if let Some(doubt) = self.absence.clone().filter(|_| is_unread) {
            return doubt;
        }
        let address = &self.origin.address;
        Doubt::beyond_model(format!(
            "`{address}` affects traffic, and heeler does not model its type"
        ))
    }
}
