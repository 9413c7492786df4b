//! The result of a check, for people and for programs.

mod github;
mod json;
mod last_line;
mod sarif;

use std::path::Path;

use heeler_check::{Finding, Outcome};
use heeler_fs::Position;
use heeler_syntax::{Severity, Span};
use heeler_units::relative;

use super::diagnostic::{Excerpts, render_with};
use super::{DIM, json_to_stdout, to_stdout};
use crate::context::Context;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub(crate) struct Shown<'a> {
    pub outcome: &'a Outcome,
    /// How many findings the baseline took out.
    pub accepted: usize,
    /// How many `--changed` took out.
    pub unaffected: usize,
    /// Whether notes are printed for people. Programs always get them.
    pub has_notes: bool,
}

/// A span as reports give it. Lines and columns count from 1.
struct Place {
    file: String,
    start: (usize, usize),
    end: (usize, usize),
}

impl Place {
    fn of(span: Option<Span>, context: &Context) -> Option<Self> {
        let Position { file, start, end } = context.workspace.sources.position(span)?;
        Some(Self { file: context.name(&file.path), start, end })
    }

    /// With the path from the repository's root, which is how a CI system finds a file.
    fn in_repository(span: Option<Span>, context: &Context) -> Option<Self> {
        let Position { file, start, end } = context.workspace.sources.position(span)?;
        Some(Self { file: relative(&file.path, repository_root(context)), start, end })
    }
}

fn repository_root(context: &Context) -> &Path {
    context.workspace.files().repository_of(&context.directory).unwrap_or(&context.directory)
}

pub(crate) fn print(shown: &Shown<'_>, format: Format, context: &Context) {
    let wanted = shown
        .outcome
        .findings
        .iter()
        .filter(|finding| shown.has_notes || finding.diagnostic.severity > Severity::Note);
    match format {
        Format::Json => return json_to_stdout(&json::document(shown, context)),
        Format::Sarif => return json_to_stdout(&sarif::document(shown.outcome, context)),
        Format::Text => wanted.for_each(|finding| to_stdout(render(finding, context))),
        Format::Github => {
            wanted.for_each(|finding| to_stdout(github::annotation(finding, context)))
        }
    }
    if context.is_verbose {
        for gap in shown.outcome.gaps() {
            let place = context.line_of(gap.span).map(|(file, line)| format!("{file}:{line}: "));
            to_stdout(
                format_args!("{DIM}unchecked:{DIM:#} {}{}", place.unwrap_or_default(), gap.reason)
                    .to_string()
                    .replace(['\n', '\r'], " "),
            );
        }
    }
    to_stdout(last_line::of(shown, context));
}

pub(crate) fn render(finding: &Finding, context: &Context) -> String {
    let mut diagnostic = finding.diagnostic.clone();
    let file = context.workspace.sources.position(diagnostic.span).map(|place| place.file);
    let is_own = |root: &std::path::PathBuf| {
        file.as_ref().is_some_and(|file| file.path.parent() == Some(root))
    };
    if !finding.roots.iter().all(is_own) {
        let names = finding.roots.iter().map(|root| context.name(root));
        diagnostic.message += &format!("\nfound in {}", first_few(names));
    }
    let others = finding.other_places.iter().filter_map(|span| context.line_of(*span));
    let others: Vec<String> = others.map(|(file, line)| format!("{file}:{line}")).collect();
    if !others.is_empty() {
        diagnostic.message += &format!("\nalso at {}", first_few(others.iter()));
    }
    if !finding.stages.is_empty() {
        let noun = if finding.stages.len() == 1 { "stage" } else { "stages" };
        diagnostic.message += &format!("\nin the {noun} {}", first_few(finding.stages.iter()));
    }
    let excerpts = if finding.hides_source { Excerpts::Hidden } else { Excerpts::Shown };
    render_with(&diagnostic, Some(finding.rule.id), excerpts, context)
}

fn first_few(names: impl ExactSizeIterator<Item = impl std::fmt::Display>) -> String {
    const NAMED: usize = 3;
    let rest = names.len().saturating_sub(NAMED);
    let names: Vec<String> = names.take(NAMED).map(|name| format!("`{name}`")).collect();
    let more = if rest > 0 { format!(" and {rest} more") } else { String::new() };
    names.join(", ") + &more
}
