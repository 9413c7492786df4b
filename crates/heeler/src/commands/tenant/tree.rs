//! `heeler tenant tree`

use heeler_inventory::{CloudTenant, hierarchy_document};

use crate::args::inventory::SurveyArgs;
use crate::args::writing::report_problems;
use crate::context::Context;
use crate::error::Result;
use crate::ui::{DIM, Format, Tree};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    survey: SurveyArgs,

    /// Add each tenant's units, and the tenants that are gone. This runs the engine, and needs access to the state
    #[arg(long)]
    units: bool,

    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let survey = args.survey.take(args.units, context)?;
    let tenants: Vec<_> = survey.tenants.iter().chain(&survey.unlisted).collect();
    let mut all = Tree::leaf("");
    for tenant in &tenants {
        let ancestors = tenant.ancestors.iter().map(|own| label(&own.name, &own.id));
        let path = [tenant.platform.id.clone()].into_iter().chain(ancestors);
        path.fold(&mut all, |parent, own| parent.child(&own)).children.push(leaf(tenant));
    }
    args.format.print(&all.children, &hierarchy_document(&tenants));
    Ok(report_problems(&survey.problems, context))
}

fn label(name: &str, id: &str) -> String {
    format!("{} {DIM}{id}{DIM:#}", name.replace(char::is_control, " "))
}

fn leaf(tenant: &CloudTenant) -> Tree {
    let own = label(&tenant.name, &tenant.id);
    Tree::leaf(match &tenant.link {
        None => own,
        Some(link) if link.owner.is_none() => format!("{own} ({})", link.standing.name()),
        Some(link) => format!("{own} ({}: {})", link.standing.name(), link.units.join(", ")),
    })
}
