//! What became of each unit of a run.

use anstyle::Style;
use comfy_table::{Table, presets};
use heeler_run::{Report, Status};
use serde_json::{Value, json};

use super::{BAD, BOLD, DIM, GOOD, NOTABLE, count};
use crate::context::Context;

/// The word for a status, which is also its value in JSON.
pub(super) fn word(status: &Status) -> (&'static str, Style) {
    match status {
        Status::Succeeded => ("succeeded", GOOD),
        Status::HasChanges => ("changes", NOTABLE),
        Status::Failed(_) => ("failed", BAD),
        Status::Skipped(_) => ("skipped", NOTABLE),
        Status::Excluded => ("excluded", DIM),
        Status::Protected => ("protected", DIM),
        Status::Interrupted => ("interrupted", BAD),
        Status::NotStarted => ("not-started", DIM),
        Status::Unchanged => ("unchanged", DIM),
        Status::Waiting(_) => ("waiting", NOTABLE),
        Status::Refused(_) => ("refused", BAD),
        Status::AlreadyApplied => ("already-applied", DIM),
        Status::Held => ("held", NOTABLE),
        Status::NotDeployed => ("not-deployed", DIM),
    }
}

pub(super) fn detail(report: &Report, context: &Context) -> Option<String> {
    match &report.status {
        Status::Failed(failure) => report.summary.clone().or_else(|| {
            heeler_process::mask_text(&failure.diagnostics().summary())
                .lines()
                .next()
                .map(str::to_owned)
        }),
        Status::Skipped(cause) => Some(format!("{} failed", context.name(cause))),
        Status::Excluded if report.summary.is_none() => Some("by an `exclude` block".to_owned()),
        Status::Protected => Some("by `prevent_destroy`".to_owned()),
        Status::Held => Some("by `--max-failures`".to_owned()),
        _ => report.summary.clone(),
    }
}

pub(crate) fn summary_table(reports: &[Report], context: &Context) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(["Unit", "Result", "Time", "Details"]);
    let mut totals: Vec<(&str, usize)> = Vec::new();
    for report in reports {
        let word = word(&report.status).0;
        let time = report.duration.map(|duration| format!("{:.1}s", duration.as_secs_f64()));
        table.add_row([
            context.name(&report.unit),
            word.to_owned(),
            time.unwrap_or_default(),
            detail(report, context).unwrap_or_default(),
        ]);
        match totals.iter_mut().find(|(counted, _)| *counted == word) {
            Some((_, total)) => *total += 1,
            None => totals.push((word, 1)),
        }
    }
    let styles = [BOLD].into_iter().chain(reports.iter().map(|report| word(&report.status).1));
    let rows: String = table
        .lines()
        .zip(styles)
        .map(|(line, style)| format!("{style}{}{style:#}\n", line.trim_end()))
        .collect();
    let totals: Vec<String> =
        totals.iter().map(|(word, total)| format!("{total} {word}")).collect();
    format!("\n{rows}\n{BOLD}{}: {}{BOLD:#}", count(reports.len(), "unit"), totals.join(", "))
}

pub(crate) fn reports_as_json(reports: &[Report], context: &Context) -> Value {
    let unit = |report: &Report| {
        json!({
            "path": context.name(&report.unit),
            "status": word(&report.status).0,
            "seconds": report.duration.map(|duration| duration.as_secs_f64()),
            "details": detail(report, context),
        })
    };
    json!({ "units": reports.iter().map(unit).collect::<Vec<_>>() })
}
