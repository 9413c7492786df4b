//! Findings in the protocol's terms.

use std::collections::BTreeMap;
use std::path::PathBuf;

use heeler_check::{Finding, SETTINGS_FILE};
use heeler_syntax::{Diagnostic, Label, Severity};
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString};

use crate::documents::Documents;
use crate::model::Model;

/// Of the names in one list.
const MAX_NAMED: usize = 3;

/// By the real path of each file.
pub(crate) type Shown = BTreeMap<PathBuf, Vec<lsp_types::Diagnostic>>;

/// As in `a, b, c and 5 more`.
pub(crate) fn some_of(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(MAX_NAMED);
    let named = names.take(MAX_NAMED).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}

pub(crate) fn all(model: &Model<'_>, documents: &Documents) -> Shown {
    let mut shown = Shown::new();
    let mut add = |(path, own)| shown.entry(path).or_default().push(own);
    match &model.findings {
        Ok(findings) => {
            findings.iter().for_each(|finding| add(of_finding(finding, model, documents)))
        }
        Err(obstacle) => add(of_diagnostic(obstacle, model, documents)),
    }
    shown
}

pub(crate) fn of_finding(
    finding: &Finding,
    model: &Model<'_>,
    documents: &Documents,
) -> (PathBuf, lsp_types::Diagnostic) {
    let (path, mut shown) = of_diagnostic(&finding.diagnostic, model, documents);
    shown.code = Some(NumberOrString::String(finding.rule.id.to_owned()));
    if finding.roots.iter().any(|root| Some(&**root) != path.parent()) {
        let roots = finding.roots.iter().map(|root| format!("`{}`", model.project.name(root)));
        shown.message += &format!("\nfound in {}", some_of(roots));
    }
    if !finding.stages.is_empty() {
        let stages = finding.stages.iter().map(|stage| format!("`{stage}`"));
        shown.message += &format!("\nstage: {}", some_of(stages));
    }
    (path, shown)
}

/// What belongs to no line is shown at the start of the settings.
fn of_diagnostic(
    diagnostic: &Diagnostic,
    model: &Model<'_>,
    documents: &Documents,
) -> (PathBuf, lsp_types::Diagnostic) {
    let locate = |span| documents.locate(model.sources(), span);
    let (path, range) = match diagnostic.span.and_then(locate) {
        Some((path, location)) => (path, location.range),
        None => (model.settings.folder.join(SETTINGS_FILE), Default::default()),
    };
    let related = |label: &Label| {
        Some(DiagnosticRelatedInformation {
            location: locate(label.span)?.1,
            message: label.text.clone(),
        })
    };
    let help = diagnostic.help.iter().map(|help| format!("\nhelp: {help}"));
    let shown = lsp_types::Diagnostic {
        range,
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::HINT,
        }),
        source: Some("heeler".to_owned()),
        message: std::iter::once(diagnostic.message.clone()).chain(help).collect(),
        related_information: Some(diagnostic.labels.iter().filter_map(related).collect()),
        ..Default::default()
    };
    (path, shown)
}
