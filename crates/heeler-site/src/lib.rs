//! The static site of a foundation.
//!
//! Internal to heeler: this interface may change in any release.

mod address;
mod catalog;
mod compliance;
mod estate;
mod folding;
mod foundation;
mod markdown;
mod network;
mod order;
mod output;
mod pages;
mod permissions;
mod picture;
mod pools;
mod preview;
mod shown_files;
mod subject;
mod tenants;
#[cfg(test)]
mod tests;
mod topology;

use std::collections::BTreeMap;

use heeler_syntax::{Diagnostic, Diagnostics};

pub use output::require_own_folder;
pub use preview::Preview;
pub use subject::Subject;

use crate::estate::Estate;
use crate::network::{Owners, ranges_by_tenant};
use crate::pages::Pages;

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// The files of one flat folder, by name.
pub struct Site {
    files: BTreeMap<String, String>,
}

impl Site {
    /// Runs nothing. What cannot be read is left out, and added to `problems`.
    pub fn build(subject: &Subject<'_>, problems: &mut Diagnostics) -> Result<Self> {
        let estate = Estate::read(subject, problems);
        let mut pages = Pages::new(&estate.title(), estate.is_incomplete)?;
        catalog::write(&estate, &mut pages)?;
        foundation::write(&estate, &mut pages)?;
        let owners = Owners::new(&estate);
        tenants::write(&estate, ranges_by_tenant(&owners), &mut pages)?;
        network::write(&owners, &mut pages)?;
        compliance::write(&estate, &mut pages)?;
        Ok(Self { files: pages.finish() })
    }

    pub fn page_count(&self) -> usize {
        self.files.keys().filter(|name| name.ends_with(".html")).count()
    }
}
