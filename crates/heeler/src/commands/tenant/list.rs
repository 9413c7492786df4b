//! `heeler tenant list`

use heeler_inventory::{Standing, tenant_report};

use crate::args::inventory::{ReportArgs, SurveyArgs};
use crate::args::writing::report_problems;
use crate::context::Context;
use crate::error::Result;
use crate::ui;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    survey: SurveyArgs,

    #[command(flatten)]
    report: ReportArgs,

    /// Add each tenant's units and blocks, and the tenants that are gone. This runs the engine, and needs access to the state
    #[arg(long)]
    units: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let survey = args.survey.take(args.units, context)?;
    let tenants: Vec<_> = survey.tenants.iter().chain(&survey.unlisted).collect();
    args.report.print(tenant_report(&tenants, args.units));
    for (tenant, link) in tenants.iter().filter_map(|own| Some((own, own.link.as_ref()?))) {
        let (Some(owner), Some(reason)) = (&link.owner, &link.reason) else { continue };
        let verdict = if link.standing == Standing::Gone { "is gone" } else { "may be gone" };
        let unit = context.name(&owner.unit);
        ui::to_stderr(format_args!(
            "`{unit}` manages {}, which {verdict}: {reason}",
            tenant.label()
        ));
    }
    Ok(report_problems(&survey.problems, context))
}
