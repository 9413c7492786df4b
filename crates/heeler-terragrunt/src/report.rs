//! The file of `--report-file`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use heeler_run::{EngineCommand, Report, Status};
use heeler_syntax::Diagnostic;
use heeler_units::{Evaluated, relative};
use serde_json::Value;

use crate::Line;

const COLUMNS: [&str; 9] =
    ["Name", "Started", "Ended", "Result", "Reason", "Cause", "Ref", "Cmd", "Args"];

pub struct ReportFile {
    pub path: PathBuf,
    is_json: bool,
    command: String,
    root: PathBuf,
}

impl ReportFile {
    /// `None` if none is asked for.
    pub fn of(line: &Line, command: &EngineCommand, root: &Path) -> Evaluated<Option<Self>> {
        let Some(path) = line.path("report-file", root).filter(|_| line.is_for_many()) else {
            return Ok(None);
        };
        let is_json = match line.text("report-format") {
            Some(format @ ("csv" | "json")) => format == "json",
            Some(_) => {
                return Err(Diagnostic::unplaced("`--report-format` must be csv or json").into());
            }
            None => path.extension().is_some_and(|extension| extension == "json"),
        };
        Ok(Some(Self { path, is_json, command: command.name().to_owned(), root: root.to_owned() }))
    }

    /// The cells under [`COLUMNS`], but for the last.
    fn row(&self, report: &Report) -> [String; 8] {
        let name = |unit: &Path| relative(unit, &self.root);
        let (result, reason, cause) = match &report.status {
            Status::Succeeded | Status::HasChanges => ("succeeded", "", String::new()),
            Status::Failed(_) | Status::Interrupted => ("failed", "run error", String::new()),
            Status::Skipped(cause) => ("early exit", "ancestor error", name(cause)),
            Status::Excluded => ("excluded", "exclude block", String::new()),
            Status::Protected => ("excluded", "", String::new()),
            _ => ("early exit", "", String::new()),
        };
        let started = report.started.unwrap_or_else(SystemTime::now);
        let [started, ended] = [started, started + report.duration.unwrap_or_default()]
            .map(|time| jiff::Timestamp::try_from(time).unwrap_or_default().to_string());
        let command = self.command.clone();
        [
            name(&report.unit),
            started,
            ended,
            result.into(),
            reason.into(),
            cause,
            String::new(),
            command,
        ]
    }

    /// It leaves out the command's arguments, which may hold secrets.
    pub fn text(&self, reports: &[Report]) -> Vec<u8> {
        let rows = reports.iter().map(|report| self.row(report));
        if self.is_json {
            let object = |row| -> Value {
                let cells = COLUMNS.into_iter().zip::<[String; 8]>(row);
                cells.filter(|(_, cell)| !cell.is_empty()).collect()
            };
            return format!("{:#}\n", Value::from_iter(rows.map(object))).into_bytes();
        }
        // Writing to memory cannot fail.
        let mut writer = csv::Writer::from_writer(Vec::new());
        _ = writer.write_record(COLUMNS);
        for row in rows {
            let as_text = |cell: String| match cell.starts_with(['=', '+', '-', '@']) {
                true => format!("./{cell}"),
                false => cell,
            };
            _ = writer.write_record(row.into_iter().map(as_text).chain([String::new()]));
        }
        writer.into_inner().unwrap_or_default()
    }
}
