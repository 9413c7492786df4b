//! The part of a foundation that a command works on.

use clap_complete::ArgValueCandidates;
use heeler_repo::{Foundation, Repository, Scope, Settings};

use super::candidates;
use super::tenants::TenantArgs;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ui;

#[derive(clap::Args, Clone)]
pub(crate) struct ScopeArgs {
    /// The foundation [default: the only one, else the one set with `heeler config set-foundation`]
    #[arg(add = ArgValueCandidates::new(candidates::foundations))]
    pub foundation: Option<String>,

    /// Only this platform
    #[arg(long, short, add = ArgValueCandidates::new(candidates::platforms))]
    pub platform: Option<String>,

    /// Only the units at and below this path
    #[arg(long, value_name = "PATH", add = ArgValueCandidates::new(candidates::modules))]
    pub module: Option<String>,

    #[command(flatten)]
    pub named: TenantArgs,
}

#[derive(clap::Args)]
pub(crate) struct ListingArgs {
    /// The foundation [default: all]
    #[arg(add = ArgValueCandidates::new(candidates::foundations))]
    pub foundation: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: ui::Format,
}

impl ScopeArgs {
    pub(crate) fn resolve(
        self,
        is_bootstrap: bool,
        can_ask: bool,
        context: &Context,
    ) -> Result<(Foundation, Scope)> {
        let repository = context.repository()?;
        let foundation = match (&self.foundation, &repository.foundations()[..]) {
            (Some(id), _) => repository.foundation(id)?,
            (None, [only]) => only.clone(),
            (None, _) => match Settings::load(&repository)?.foundation() {
                Some(id) => repository.foundation(id)?,
                None => ask_for_foundation(&repository, can_ask)?,
            },
        };
        let Self { platform, module, named, .. } = self;
        let tenants = named.tenants;
        Ok((foundation, Scope { platform, module, is_bootstrap, tenants, is_for_tenants: false }))
    }
}

pub(crate) fn ask_for_foundation(repository: &Repository<'_>, can_ask: bool) -> Result<Foundation> {
    let foundations = repository.foundations();
    let ids: Vec<&str> = foundations.iter().map(|foundation| foundation.id.as_str()).collect();
    if ids.is_empty() {
        return Err(Error::new(
            "this repository has no foundation",
            "a foundation is a folder in `foundations/`",
        ));
    }
    match can_ask.then(|| ui::choose("Which foundation?", &ids)).flatten() {
        Some(id) => Ok(repository.foundation(&id)?),
        None => Err(Error::new(
            "no foundation is named",
            format!("give one as the argument FOUNDATION: {}", ids.join(", ")),
        )),
    }
}
