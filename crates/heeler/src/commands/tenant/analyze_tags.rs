//! `heeler tenant analyze-tags`

use clap::builder::BoolishValueParser;
use heeler_inventory::{CloudTenant, Coverage, coverage};
use serde_json::{Value, json};

use crate::args::inventory::SurveyArgs;
use crate::args::writing::report_problems;
use crate::context::Context;
use crate::error::Result;
use crate::ui::{self, BOLD, Format};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    survey: SurveyArgs,

    /// Only these keys [default: each that some tenant has]
    #[arg(long, value_name = "KEY", value_delimiter = ',')]
    tags: Vec<String>,

    /// Name the tenants that lack each tag
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    details: Option<bool>,

    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let survey = args.survey.take(false, context)?;
    let total = survey.tenants.iter().filter(|tenant| tenant.tags.is_ok()).count();
    let all = if total == 0 { Vec::new() } else { coverage(&survey.tenants, &args.tags) };
    let mut lines = vec![format!("Read the tags of {}.", ui::count(total, "tenant"))];
    for Coverage { key, percentage, lacking } in &all {
        lines.push(format!(
            "{BOLD}{}{BOLD:#}: {percentage:.1}%",
            key.replace(char::is_control, " ")
        ));
        let named = lacking.iter().filter(|_| args.details == Some(true));
        lines.extend(named.map(|tenant| format!("  missing from {}", tenant.label())));
    }
    let tenant = |own: &&CloudTenant| json!({ "platformId": own.platform.id, "platformTenantName": own.name, "platformTenantId": own.id });
    let tag = |own: &Coverage<'_>| {
        let missing: Value = own.lacking.iter().map(tenant).collect();
        json!({ "tagName": own.key, "percentage": own.percentage, "missingTenants": missing })
    };
    args.format
        .print(lines, &json!({ "tenants": total, "tags": all.iter().map(tag).collect::<Value>() }));
    Ok(report_problems(&survey.problems, context))
}
