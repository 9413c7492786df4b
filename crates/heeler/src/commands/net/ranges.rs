//! `heeler net ranges`

use heeler_net::{Claim, Doubt, Model, Origin, Pool, Range};
use serde_json::{Value, json};

use super::{shown_place, survey_repository, with_place};
use crate::args::simulation::{SimulationArgs, settings};
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::ui::{self, BOLD, DIM, Format};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How to print the ranges
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    simulation: SimulationArgs,
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let settings = settings(&context.directory, context)?;
    let model = survey_repository(&settings, &args.simulation, context)?;
    let (claims, pools) = (model.claims(), &settings.pools);
    let known: Vec<(Range, &Claim)> =
        claims.iter().filter_map(|claim| Some((claim.range.clone().ok()?, claim))).collect();
    let texts = |ranges: &[Range]| ranges.iter().map(Range::to_string).collect::<Vec<_>>();
    if args.format == Format::Json {
        let claim = |(range, claim): &(Range, &Claim)| {
            let pool = pools.iter().find(|pool| pool.holds(*range)).map(|pool| &pool.name);
            let entry = json!({"range": range.to_string(), "kind": claim.kind, "cloud": claim.cloud.name(), "owner": claim.origin.name(&context.directory), "pool": pool});
            with_place(entry, Some(&claim.origin), context)
        };
        let pool = |pool: &Pool| {
            let usage = pool.usage(&claims);
            json!({"name": pool.name, "ranges": texts(&pool.ranges), "share_used": usage.share_used, "free": texts(&usage.free)})
        };
        let (ranges, pools): (Vec<_>, Vec<_>) =
            (known.iter().map(claim).collect(), pools.iter().map(pool).collect());
        ui::json_to_stdout(
            &json!({"ranges": ranges, "pools": pools, "unread": unread_as_json(&model, &claims, context)}),
        );
        return Ok(Exit::Success);
    }
    let width = known.iter().map(|(range, _)| range.to_string().len()).max().unwrap_or(0);
    let line = |(range, claim): &(Range, &Claim)| {
        format!(
            "{range:width$}  {DIM}{:5} {:9}{DIM:#}  {}",
            claim.cloud.name(),
            claim.kind,
            claim.origin.name(&context.directory)
        )
    };
    ui::to_stdout(if known.is_empty() {
        "No range was found.".to_owned()
    } else {
        known.iter().map(line).collect::<Vec<_>>().join("\n")
    });
    for pool in pools {
        let usage = pool.usage(&claims);
        let first = usage
            .free
            .first()
            .map_or_else(|| "none is free".to_owned(), |free| format!("the first gap is {free}"));
        ui::to_stdout(format_args!(
            "\nPool {BOLD}{}{BOLD:#} ({}): {:.1}% used; {first}",
            pool.name,
            texts(&pool.ranges).join(", "),
            usage.share_used * 100.0
        ));
    }
    warn_of_unread(&model, &claims, context);
    Ok(Exit::Success)
}

pub(super) fn unread_as_json(model: &Model, claims: &[Claim], context: &Context) -> Value {
    let entry = |(origin, doubt): (&Origin, &Doubt)| {
        with_place(
            json!({"owner": origin.name(&context.directory), "reason": *doubt.reason, "help": doubt.remedy}),
            Some(origin),
            context,
        )
    };
    model.unread_ranges(claims).map(entry).collect()
}

pub(super) fn warn_of_unread(model: &Model, claims: &[Claim], context: &Context) {
    const SHOWN: usize = 5;
    let all: Vec<_> = model.unread_ranges(claims).collect();
    if all.is_empty() {
        return;
    }
    let shown = if context.is_verbose { all.len() } else { SHOWN };
    let mut message = format!(
        "heeler could not read {}, which may hold more of the address space",
        ui::count(all.len(), "place")
    );
    for (origin, doubt) in all.iter().take(shown) {
        message += &format!(
            "\n{} ({}): {}; {}",
            origin.name(&context.directory),
            shown_place(origin, context),
            doubt.reason,
            doubt.remedy
        );
    }
    message.extend((all.len() > shown).then_some("\n`--verbose` lists the rest"));
    context.report([&heeler_syntax::Diagnostic::unplaced(message).into_warning()]);
}
