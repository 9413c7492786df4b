//! Which units a command means: those below the working directory, or a part of a foundation.

use heeler_repo::{Foundation, Scope};
use heeler_run::{Changed, Foundations, Queue, Session};

use super::scope::ScopeArgs;
use super::selection::FilterArgs;
use crate::context::Context;
use crate::error::Result;

#[derive(clap::Args)]
#[command(mut_arg("foundation", |argument| argument.help("Take what `foundation deploy` would [default: all units below this folder]")))]
pub(crate) struct FoundationArgs {
    #[command(flatten)]
    pub scope: ScopeArgs,

    /// Only the bootstrap of each platform
    #[arg(long, conflicts_with_all = ["module", "tenants"])]
    pub bootstrap: bool,
}

impl FoundationArgs {
    /// `None` if no flag names a foundation or a part of one.
    pub(crate) fn resolve(
        &self,
        can_ask: bool,
        context: &Context,
    ) -> Result<Option<(Foundation, Scope)>> {
        let mut scope = self.scope.clone();
        // Without foundations, a tenant's name picks from the units below this folder.
        let names_tenants = !scope.named.tenants.is_empty()
            && context.repository().is_ok_and(|own| !own.foundations().is_empty());
        if !self.bootstrap
            && !names_tenants
            && [&scope.foundation, &scope.platform, &scope.module].iter().all(|flag| flag.is_none())
        {
            return Ok(None);
        }
        let around = || {
            Some(
                Foundations::around(&context.directory, &context.workspace)
                    .holding(&context.directory)?
                    .id
                    .clone(),
            )
        };
        scope.foundation = scope.foundation.or_else(around);
        scope.resolve(self.bootstrap, can_ask, context).map(Some)
    }
}

#[derive(clap::Args)]
pub(crate) struct TargetArgs {
    #[command(flatten)]
    foundation: FoundationArgs,

    /// Leave out the platform team's units: bootstraps, backplanes and kit modules
    #[arg(long, conflicts_with = "bootstrap")]
    tenants_only: bool,

    #[command(flatten)]
    filters: FilterArgs,
}

impl TargetArgs {
    /// With `since`, only the units that the changes since that git ref can affect.
    pub(crate) fn queue(
        self,
        session: &Session<'_>,
        since: Option<&str>,
        can_ask: bool,
        context: &Context,
    ) -> Result<(Queue, Option<Changed>)> {
        let filters = self.filters.into_filters();
        let is_for_tenants = self.tenants_only;
        Ok(match self.foundation.resolve(can_ask, context)? {
            Some((foundation, scope)) => session.queue_scope(
                &foundation,
                &Scope { is_for_tenants, ..scope },
                filters,
                since,
            )?,
            None => {
                let tenants = self.foundation.scope.named.tenants;
                let scope = Scope { tenants, is_for_tenants, ..Scope::default() };
                session.queue_below(filters, &scope, since)?
            }
        })
    }
}
