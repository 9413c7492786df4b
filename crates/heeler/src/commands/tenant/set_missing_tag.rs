//! `heeler tenant set-missing-tag`

use clap::builder::NonEmptyStringValueParser;
use heeler_inventory::{CloudTenant, Link, Owner, Standing, Survey, TagsInCode, tags_in_code};
use heeler_repo::{Repository, no_such};

use crate::args::inventory::SurveyArgs;
use crate::args::writing::report_problems;
use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::ui;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The tag's key
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    key: String,

    #[command(flatten)]
    survey: SurveyArgs,

    /// Set this value on each tenant, without asking
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    value: Option<String>,

    /// Only the accounts, subscriptions or projects with these ids
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    only: Vec<String>,

    /// Show which tenants would get the tag, but set none
    #[arg(long)]
    dry_run: bool,

    /// Read no state, and so also tag the tenants that a unit manages
    #[arg(long)]
    skip_state_check: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let Args { key, .. } = args;
    if args.value.is_none() && !args.dry_run && !ui::can_ask() {
        return Err(Error::new(
            "there is nobody to ask for the tag's values",
            "pass `--value`, or run it in a terminal",
        ));
    }
    let survey = args.survey.take(!args.skip_state_check, context)?;
    let mut exit = report_problems(&survey.problems, context);
    let lacking = args.lacking(&survey)?;
    ui::to_stdout(format_args!("`{key}` is missing from {}.", ui::count(lacking.len(), "tenant")));
    let repository = context.repository()?;
    for (tenant, number) in lacking.iter().zip(1..) {
        let label = tenant.label();
        match &tenant.link {
            Some(Link { owner: Some(owner), .. }) => {
                point_to_code(tenant, owner, key, &repository, context)
            }
            Some(Link { standing: Standing::Unknown, reason: Some(doubt), .. }) => {
                let help = "to set it all the same, pass `--skip-state-check` with `--only`";
                context.report(&Error::new(format!("{label} is left as it is: {doubt}"), help).0.0);
                exit = Exit::Failure;
            }
            _ if args.dry_run => ui::to_stdout(format_args!("would set `{key}` on {label}")),
            _ => {
                let question = format!(
                    "({number}/{}) `{key}` for {label}, or nothing to skip it:",
                    lacking.len()
                );
                match args.set(tenant, &question, &survey, context) {
                    Some(true) => {}
                    Some(false) => exit = Exit::Failure,
                    None => return Ok(Exit::Failure),
                }
            }
        }
    }
    Ok(exit)
}

impl Args {
    /// Nobody can tag a closed tenant.
    fn lacking<'a>(&self, survey: &'a Survey) -> Result<Vec<&'a CloudTenant>> {
        let ids = || survey.tenants.iter().map(|tenant| &tenant.id);
        if let Some(id) = self.only.iter().find(|id| !ids().any(|own| own.eq_ignore_ascii_case(id)))
        {
            return Err(no_such("cloud tenant", id, ids()).into());
        }
        let is_meant = |tenant: &&CloudTenant| {
            (self.only.is_empty() || self.only.iter().any(|id| id.eq_ignore_ascii_case(&tenant.id)))
                && tenant.closure.is_none()
                && tenant.has_tag(&self.key) == Some(false)
        };
        Ok(survey.tenants.iter().filter(is_meant).collect())
    }

    /// Whether the tag is set or was skipped. `None` once there are no more answers.
    fn set(
        &self,
        tenant: &CloudTenant,
        question: &str,
        survey: &Survey,
        context: &Context,
    ) -> Option<bool> {
        loop {
            let value = self.value.clone().or_else(|| ui::choose(question, &[]))?;
            if value.is_empty() {
                return Some(true);
            }
            let Err(error) = survey.set_tag(tenant, &self.key, &value) else {
                ui::to_stdout(format_args!(
                    "set `{}` to `{value}` on {}",
                    self.key,
                    tenant.label()
                ));
                return Some(true);
            };
            context.report([&error]);
            if self.value.is_some() {
                return (!heeler_process::is_interrupted()).then_some(false);
            }
        }
    }
}

fn point_to_code(
    tenant: &CloudTenant,
    owner: &Owner,
    key: &str,
    repository: &Repository<'_>,
    context: &Context,
) {
    let code = tags_in_code(repository, owner);
    let place = match context.line_of(code.as_ref().and_then(|code| code.span)) {
        Some((file, line)) => format!("{file}:{line}"),
        None => format!("`{}` of {}", owner.address, context.name(&owner.unit)),
    };
    ui::to_stdout(format_args!(
        "{} is managed, so the next apply would undo a tag. Set it in {place}",
        tenant.label()
    ));
    // Any other key would need quoting, for the shell or for `tenant set`.
    let is_plain = key.chars().all(|own| own.is_ascii_alphanumeric() || matches!(own, '-' | '_'));
    if let Some(TagsInCode { tenant, block, .. }) = code.filter(|code| code.takes_tags && is_plain)
    {
        let (name, platform) = (&tenant.name, &tenant.platform);
        ui::to_stdout(format_args!(
            "  heeler tenant set {name} {block} tags.{key}=VALUE -f {} -p {}",
            platform.foundation, platform.id
        ));
    }
}
