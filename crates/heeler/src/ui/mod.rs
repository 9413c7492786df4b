//! Everything that is printed. Results go to standard output, all else to standard error.

mod comparison;
mod diagnostic;
pub(crate) mod findings;
pub(crate) mod gate;
mod junit;
mod output;
mod progress;
mod prompt;
mod summary;
mod table;
mod tree;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use clap::ValueEnum;
use heeler_ci::summary::Palette;
use serde_json::Value;

pub(crate) use comparison::Comparison;
pub(crate) use diagnostic::render;
pub(crate) use junit::write_junit;
pub(crate) use output::{
    check_write, data_to_stderr, data_to_stdout, failed_write, json_to_stdout, to_stderr,
    to_stdout, unmasked_to_stdout,
};
pub(crate) use progress::{Layout, RunConsole};
pub(crate) use prompt::{can_ask, choose, confirm};
pub(crate) use summary::{reports_as_json, summary_table};
pub(crate) use table::{table, table_of};
pub(crate) use tree::Tree;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const NOTABLE: Style = AnsiColor::Yellow.on_default();
pub(crate) const PALETTE: Palette = Palette { good: GOOD, notable: NOTABLE, bad: BAD };

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

impl Format {
    pub(crate) fn print(self, lines: impl IntoIterator<Item: Display>, document: &Value) {
        match self {
            Self::Text => lines.into_iter().for_each(to_stdout),
            Self::Json => json_to_stdout(document),
        }
    }
}

pub(crate) fn stdout_has_colour() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

/// `1 unit`, `2 units`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(crate) fn version_text(version: Option<&str>, is_edited: bool) -> String {
    format!("{}{}", version.unwrap_or("not from a hub"), if is_edited { " (edited)" } else { "" })
}
