//! The tenants of several platforms, and further questions about them.

use std::collections::HashSet;
use std::path::Path;

use heeler_repo::{Platform, Repository};
use heeler_run::Session;
use heeler_syntax::{Diagnostic, Diagnostics};

use crate::Answer;
use crate::access::{Assignment, Origin};
use crate::clouds::{self, Api, Settings};
use crate::cost::{Cost, Period};
use crate::join::Holdings;
use crate::parallel::map_at_once;
use crate::tenant::CloudTenant;

#[derive(Default)]
pub struct Survey {
    /// Those that have answered.
    platforms: Vec<(Settings, Box<dyn Api>)>,
    /// The platforms that are on none of the three clouds.
    pub skipped: Vec<Platform>,
    pub tenants: Vec<CloudTenant>,
    /// After a join, those that a unit manages and that were not listed.
    pub unlisted: Vec<CloudTenant>,
    pub problems: Diagnostics,
}

fn cannot(what: &str, whose: &str, cause: &str) -> Diagnostic {
    Diagnostic::unplaced(format!("cannot read the {what} of {whose}: {cause}"))
}

fn title(platform: &Platform) -> String {
    format!("the platform `{}`", platform.id)
}

impl Survey {
    pub fn take(repository: &Repository<'_>, platforms: &[Platform]) -> Self {
        let (mut survey, mut asked) = (Self::default(), Vec::new());
        for platform in platforms {
            match Settings::read(repository, platform) {
                Ok(Some(settings)) => asked.push(settings),
                Ok(None) => survey.skipped.push(platform.clone()),
                Err(errors) => survey.problems.absorb(errors),
            }
        }
        let answers = map_at_once(asked.len(), &asked, clouds::open);
        for (settings, answer) in asked.into_iter().zip(answers) {
            match answer {
                Ok((api, tenants)) => {
                    survey.platforms.push((settings, api));
                    survey.tenants.extend(tenants);
                }
                Err(cause) => {
                    survey.problems.absorb(cannot("tenants", &title(&settings.platform), &cause));
                }
            }
        }
        for tenant in &survey.tenants {
            if let Err(cause) = &tenant.tags {
                survey.problems.absorb(cannot("tags", &tenant.label(), cause));
            }
        }
        survey
    }

    /// Without one, an empty list of tenants says nothing.
    pub fn has_answer(&self) -> bool {
        !self.platforms.is_empty()
    }

    /// Reads the units' states, and gives each tenant its link. Paths are named from `here`.
    pub fn join(&mut self, repository: &Repository<'_>, session: &Session<'_>, here: &Path) {
        for (settings, api) in &self.platforms {
            let holdings = Holdings::read(repository, session, settings, here, &mut self.problems);
            let own = self.tenants.iter_mut().filter(|own| own.platform == settings.platform);
            self.unlisted.extend(holdings.link(own, |id| api.prove_gone(id)));
        }
        // A foundation's own units are read for each of its platforms.
        let mut seen = HashSet::new();
        self.problems.0.retain(|problem| seen.insert(problem.clone()));
    }

    /// Leaves out each tenant for which there is no answer, and adds why to `problems`.
    fn ask_each<T: Send + Sync>(
        &self,
        what: &str,
        is_asked: impl Fn(&CloudTenant) -> bool,
        ask: impl Fn(&dyn Api, &[&CloudTenant]) -> Answer<Vec<Answer<T>>> + Sync,
        problems: &mut Diagnostics,
    ) -> Vec<(&CloudTenant, T)> {
        let group = |(settings, _): &(Settings, _)| -> Vec<&CloudTenant> {
            let is_meant = |own: &&CloudTenant| own.platform == settings.platform && is_asked(own);
            self.tenants.iter().filter(is_meant).collect()
        };
        let groups: Vec<_> = self.platforms.iter().map(|own| (own, group(own))).collect();
        let answers = map_at_once(groups.len(), &groups, |((_, api), own)| ask(&**api, own));
        let mut all = Vec::new();
        for (((settings, _), tenants), answers) in groups.into_iter().zip(answers) {
            let failed =
                |cause: String| problems.absorb(cannot(what, &title(&settings.platform), &cause));
            let answers = answers.map_err(failed).unwrap_or_default();
            for (tenant, answer) in tenants.into_iter().zip(answers) {
                match answer {
                    Ok(answer) => all.push((tenant, answer)),
                    Err(cause) => problems.absorb(cannot(what, &tenant.label(), &cause)),
                }
            }
        }
        all
    }

    pub fn costs(
        &self,
        period: Period,
        problems: &mut Diagnostics,
    ) -> Vec<(&CloudTenant, Vec<Cost>)> {
        for (settings, api) in &self.platforms {
            let billed = api.billed_period(period);
            if billed != period {
                let (whose, Period { from, to }) = (title(&settings.platform), billed);
                let message = format!(
                    "{whose} has costs only for whole months, so its rows run from {from} to {to}"
                );
                problems.absorb(Diagnostic::unplaced(message).into_warning());
            }
        }
        let ask = |api: &dyn Api, tenants: &[&CloudTenant]| {
            let period = api.billed_period(period);
            let each = api.charges(tenants, period)?.into_iter();
            Ok(each.map(|charges| Ok(Cost::by_month(&charges?, period))).collect())
        };
        self.ask_each("costs", |_| true, ask, problems)
    }

    /// With `principal`, only of the tenants in which that one has a role. Nobody can enter a closed tenant.
    pub fn assignments(
        &self,
        wants_ancestors: bool,
        principal: Option<&str>,
        problems: &mut Diagnostics,
    ) -> Vec<(&CloudTenant, Vec<Assignment>)> {
        let ask =
            |api: &dyn Api, tenants: &[&CloudTenant]| api.assignments(tenants, wants_ancestors);
        let mut all = self.ask_each("roles", |tenant| tenant.closure.is_none(), ask, problems);
        all.retain_mut(|(tenant, own)| {
            own.retain(|own| wants_ancestors || own.assignment_source == Origin::Tenant);
            let Some(principal) = principal else { return true };
            let is_there = own.iter().any(|own| own.is_for(principal));
            if !is_there && own.iter().any(|own| own.principal_name.is_empty()) {
                let message = format!(
                    "{} has principals without a name, and `{principal}` may be one",
                    tenant.label()
                );
                let help =
                    "filter by its object id, or sign in with the right to read the directory";
                problems.absorb(Diagnostic::unplaced(message).with_help(help).into_warning());
            }
            is_there
        });
        all
    }

    /// Keeps the tenant's other tags.
    pub fn set_tag(&self, tenant: &CloudTenant, key: &str, value: &str) -> Result<(), Diagnostic> {
        let mut own = self.platforms.iter().filter(|(own, _)| own.platform == tenant.platform);
        own.try_for_each(|(_, api)| api.set_tag(&tenant.id, key, value)).map_err(|cause| {
            Diagnostic::unplaced(format!("cannot set `{key}` on {}: {cause}", tenant.label()))
        })
    }
}
