//! Workflow commands, which GitHub Actions shows beside the lines of a pull request.

use heeler_check::Finding;
use heeler_syntax::Severity;

use super::Place;
use crate::context::Context;

pub(super) fn annotation(finding: &Finding, context: &Context) -> String {
    let diagnostic = &finding.diagnostic;
    let level =
        if diagnostic.severity == Severity::Note { "notice" } else { diagnostic.severity.name() };
    let mut properties = format!("title={}", finding.rule.id);
    if let Some(Place { file, start, end }) = Place::in_repository(diagnostic.span, context) {
        let file = escape(&file).replace(':', "%3A").replace(',', "%2C");
        properties += &format!(",file={file},line={},endLine={}", start.0, end.0);
        // Columns are taken only within one line.
        if start.0 == end.0 {
            properties += &format!(",col={},endColumn={}", start.1, end.1);
        }
    }
    let mut text = diagnostic.message.clone();
    for label in &diagnostic.labels {
        let place = context.line_of(label.span);
        text.extend(place.map(|(file, line)| format!("\n{file}:{line}: {}", label.text)));
    }
    text.extend(diagnostic.help.as_ref().map(|help| format!("\nhelp: {help}")));
    format!("::{level} {properties}::{}", escape(&text))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
