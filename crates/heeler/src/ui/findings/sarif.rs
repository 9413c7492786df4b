//! SARIF 2.1.0, as code scanning services read it.

use heeler_check::{Finding, Outcome, RULES, Rule, fingerprints};
use heeler_syntax::Span;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Place, repository_root};
use crate::context::Context;

const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn document(outcome: &Outcome, context: &Context) -> Value {
    let rule = |rule: &&Rule| {
        json!({
            "id": rule.id,
            "shortDescription": {"text": rule.summary()},
            "fullDescription": {"text": rule.description()},
            "help": {"text": rule.explanation, "markdown": rule.explanation},
            "defaultConfiguration": {"level": rule.severity.name()},
            "properties": {"tags": [rule.group]},
        })
    };
    let fingerprints =
        fingerprints(&outcome.findings, repository_root(context), &context.workspace.sources);
    let results = outcome.findings.iter().zip(fingerprints);
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "heeler", "version": env!("CARGO_PKG_VERSION"), "rules": RULES.iter().map(rule).collect::<Vec<_>>()}},
            "columnKind": "unicodeCodePoints",
            "results": results.map(|(finding, print)| result(finding, &print, context)).collect::<Vec<_>>(),
        }],
    })
}

fn result(finding: &Finding, fingerprint: &str, context: &Context) -> Value {
    let diagnostic = &finding.diagnostic;
    let related = finding.related().enumerate().filter_map(|(id, label)| {
        Some(json!({"id": id, "message": message(&label.text), "physicalLocation": location(Some(label.span), context)?}))
    });
    let help = diagnostic.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    json!({
        "ruleId": finding.rule.id,
        "level": diagnostic.severity.name(),
        "message": message(&format!("{}{help}", diagnostic.message)),
        "locations": location(diagnostic.span, context).map(|place| json!({"physicalLocation": place})).into_iter().collect::<Vec<_>>(),
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "relatedLocations": related.collect::<Vec<_>>(),
    })
}

/// In SARIF's text, `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "\\](")})
}

fn location(span: Option<Span>, context: &Context) -> Option<Value> {
    let Place { file, start, end } = Place::in_repository(span, context)?;
    Some(json!({
        "artifactLocation": {"uri": utf8_percent_encode(&file, ESCAPED_IN_PATH).to_string()},
        "region": {"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1},
    }))
}
