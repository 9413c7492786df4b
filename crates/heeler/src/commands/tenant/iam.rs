//! `heeler tenant iam`

use clap::builder::BoolishValueParser;
use heeler_inventory::access_report;

use crate::args::inventory::{ReportArgs, SurveyArgs};
use crate::args::writing::report_problems;
use crate::context::Context;
use crate::error::{Exit, Result};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    survey: SurveyArgs,

    #[command(flatten)]
    report: ReportArgs,

    /// Also show the roles that come from management groups, folders and the organization
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    include_ancestors: Option<bool>,

    /// Only the tenants in which the principal with this name or id has a role
    #[arg(long = "filter.principal", value_name = "NAME")]
    principal: Option<String>,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let survey = args.survey.take(false, context)?;
    let (mut problems, has_ancestors) =
        (survey.problems.clone(), args.include_ancestors == Some(true));
    let all = survey.assignments(has_ancestors, args.principal.as_deref(), &mut problems);
    let exit = report_problems(&problems, context);
    if exit == Exit::Success || !all.is_empty() {
        args.report.print(access_report(&all, has_ancestors));
    }
    Ok(exit)
}
