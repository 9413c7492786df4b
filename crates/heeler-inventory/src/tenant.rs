//! A tenant as its cloud knows it.

use heeler_repo::{Cloud, Platform};
use serde::Serialize;

use crate::Answer;
use crate::link::Link;

/// An AWS account, an Azure subscription or a Google project.
#[derive(Clone, Debug)]
pub struct CloudTenant {
    pub platform: Platform,
    pub cloud: Cloud,
    pub id: String,
    /// Google's other name for a project.
    pub(crate) number: Option<String>,
    pub name: String,
    /// From the top down.
    pub ancestors: Vec<Ancestor>,
    /// An error says why they cannot be read.
    pub tags: Answer<Vec<(String, String)>>,
    /// The cloud's word for its state, if it is closed or on its way there.
    pub closure: Option<String>,
    /// `None` until the survey is joined with the repository.
    pub link: Option<Link>,
}

/// A root, an organizational unit, a management group, an organization or a folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Ancestor {
    #[serde(rename = "type")]
    pub kind: String,
    pub id: String,
    pub name: String,
}

impl Ancestor {
    pub(crate) fn new(kind: &str, id: &str, name: &str) -> Self {
        Self { kind: kind.to_owned(), id: id.to_owned(), name: name.to_owned() }
    }
}

impl CloudTenant {
    pub(crate) fn new(platform: &Platform, cloud: Cloud, id: &str, name: &str) -> Self {
        Self {
            platform: platform.clone(),
            cloud,
            id: id.to_owned(),
            number: None,
            name: name.to_owned(),
            ancestors: Vec::new(),
            tags: Ok(Vec::new()),
            closure: None,
            link: None,
        }
    }

    /// As in `Shop (111122223333) on aws`.
    pub fn label(&self) -> String {
        let name = self.name.replace(char::is_control, " ");
        format!("{name} ({}) on {}", self.id, self.platform.id)
    }

    /// `None` if its tags cannot be read. To Azure, `Owner` and `owner` are one key.
    pub fn has_tag(&self, key: &str) -> Option<bool> {
        let is_it = |own: &str| {
            own == key || (self.cloud == Cloud::Azure && own.to_lowercase() == key.to_lowercase())
        };
        Some(self.tags.as_ref().ok()?.iter().any(|(own, _)| is_it(own)))
    }
}
