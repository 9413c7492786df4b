//! What every cloud is asked, and what a platform's front matter says about asking it.

use std::collections::HashSet;

use heeler_process::{CloudCli, CloudProgram, Environment};
use heeler_repo::{Cloud, Platform, Repository, refusal};
use serde::de::DeserializeOwned;

use crate::Answer;
use crate::access::Assignment;
use crate::cost::{Charge, Period};
use crate::tenant::CloudTenant;

/// One answer for each tenant, unless there is none for the whole platform.
pub(crate) type Each<T> = Answer<Vec<Answer<Vec<T>>>>;

pub(crate) trait Api: Send + Sync {
    /// The days that the cloud can give costs for, when asked for `period`.
    fn billed_period(&self, period: Period) -> Period {
        period
    }

    fn charges(&self, tenants: &[&CloudTenant], period: Period) -> Each<Charge>;

    /// It may give those of ancestors without being asked.
    fn assignments(&self, tenants: &[&CloudTenant], wants_ancestors: bool) -> Each<Assignment>;

    /// Keeps the tenant's other tags.
    fn set_tag(&self, id: &str, key: &str, value: &str) -> Answer<()>;

    /// For a tenant that was not listed: the proof that it is gone, or why there is none.
    fn prove_gone(&self, id: &str) -> Answer<String>;
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub platform: Platform,
    pub cloud: Cloud,
    pub cli: CloudCli,
    /// The id of the management account, the Entra tenant or the organization.
    pub account: String,
    pub access_role: Option<String>,
    /// The project, the dataset and the name of Google's view of the billing export.
    pub billing_view: [Option<String>; 3],
}

impl Settings {
    /// `None` for a platform that is on none of the three clouds.
    pub(crate) fn read(
        repository: &Repository<'_>,
        platform: &Platform,
    ) -> heeler_repo::Result<Option<Self>> {
        let (cloud, program) = match repository.kind_of(platform)?.as_deref().and_then(Cloud::named)
        {
            Some(Cloud::Aws) => (Cloud::Aws, CloudProgram::Aws),
            Some(Cloud::Azure) => (Cloud::Azure, CloudProgram::Az),
            Some(Cloud::Gcp) => (Cloud::Gcp, CloudProgram::Gcloud),
            Some(Cloud::Local) | None => return Ok(None),
        };
        let front_matter = repository.front_matter(&platform.readme())?;
        let (own, key) = (front_matter.section(cloud.name())?, cloud.account_key().unwrap_or(""));
        let is_id = |id: &String| id.chars().all(|own| own.is_ascii_hexdigit() || own == '-');
        let account = own.text(key)?.filter(|id| !id.is_empty() && is_id(id)).ok_or_else(|| {
            refusal(
                format!("`{}` has no id in `{}.{key}`", platform.readme(), cloud.name()),
                "write the id there, or give a platform that is not on this cloud a `type`",
            )
        })?;
        let variables = front_matter.section("cli")?.section(program.name())?;
        let mut environment = Environment::new();
        for (name, _) in variables.keys() {
            environment.extend(variables.text(name)?.map(|text| (name.to_owned(), text)));
        }
        let export = own.section("billingExport")?;
        Ok(Some(Self {
            platform: platform.clone(),
            cloud,
            cli: CloudCli::new(program, &platform.directory, environment),
            account,
            access_role: own.text("accountAccessRole")?,
            billing_view: [export.text("project")?, export.text("dataset")?, export.text("view")?],
        }))
    }

    pub(super) fn tenant(&self, id: &str, name: &str) -> CloudTenant {
        CloudTenant::new(&self.platform, self.cloud, id, name)
    }
}

pub(super) fn ask<T: DeserializeOwned>(cli: &CloudCli, arguments: &[&str]) -> Answer<T> {
    cli.call(arguments).map_err(|error| error.to_string())
}

/// For the few calls whose pages the program does not follow by itself.
///
/// `page` gets the token of the page that is wanted, and gives its items with the next token.
pub(super) fn all_pages<T>(
    page: impl Fn(Option<&str>) -> Answer<(Vec<T>, Option<String>)>,
) -> Answer<Vec<T>> {
    let (mut all, mut seen, mut token) = (Vec::new(), HashSet::new(), None::<String>);
    loop {
        let (items, next) = page(token.as_deref())?;
        all.extend(items);
        let Some(next) = next.filter(|next| !next.is_empty()) else { return Ok(all) };
        if !seen.insert(next.clone()) {
            return Err("the pages of the reply lead in a circle".to_owned());
        }
        token = Some(next);
    }
}

pub(super) fn amount_in(text: &str) -> Answer<f64> {
    let amount = text.parse::<f64>().ok().filter(|amount| amount.is_finite());
    amount.ok_or_else(|| format!("the reply has `{text}` in place of an amount"))
}

/// In one of the forms of ISO 8601, such as `20240131` or `2024-01-31T00:00:00`.
pub(super) fn day_in(text: &str) -> Answer<crate::cost::Day> {
    text.parse().map_err(|_| format!("the reply has `{text}` in place of a date"))
}
