//! `heeler tenant cost`

use heeler_inventory::{Day, Period, cost_report};

use crate::args::inventory::{ReportArgs, SurveyArgs};
use crate::args::writing::report_problems;
use crate::context::Context;
use crate::error::{Error, Exit, Result};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    survey: SurveyArgs,

    /// The first day, in UTC
    #[arg(long, value_name = "YYYY-MM-DD")]
    from: Day,

    /// The last day, which is included
    #[arg(long, value_name = "YYYY-MM-DD")]
    to: Day,

    #[command(flatten)]
    report: ReportArgs,

    /// Add each tenant's budget, units and blocks. This runs the engine, and needs access to the state
    #[arg(long)]
    units: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let period = Period::new(args.from, args.to)
        .map_err(|cause| Error::new(cause, "change `--from` or `--to`"))?;
    let survey = args.survey.take(args.units, context)?;
    let mut problems = survey.problems.clone();
    let costs = survey.costs(period, &mut problems);
    let exit = report_problems(&problems, context);
    if exit == Exit::Success || !costs.is_empty() {
        args.report.print(cost_report(&costs, args.units));
    }
    Ok(exit)
}
