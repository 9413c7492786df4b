//! `# heeler:ignore RULE reason` comments.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use heeler_fs::Sources;
use heeler_syntax::{Diagnostic, FileId, SourceFile, Span, comments};

use crate::outline::Outline;
use crate::rules::INVALID_IGNORE;
use crate::{Finding, Outcome, Selector};

const MARKER: &str = "heeler:ignore";

struct Ignore {
    selectors: Vec<Selector>,
    covers: Range<usize>,
}

/// Drops the findings that a comment covers, and reports the comments in `repositories` that are malformed.
pub(crate) fn apply(sources: &Sources, repositories: &[PathBuf], outcome: &mut Outcome) {
    let mut ignores: HashMap<FileId, Vec<Ignore>> = HashMap::new();
    // Generated files have no folder.
    for file in
        sources.all().iter().filter(|file| file.path.is_absolute() && file.text.contains(MARKER))
    {
        let outline = Outline::kept(file);
        for comment in comments(&file.text) {
            match read(file, &outline, comment) {
                Ok(ignore) => ignores.entry(file.id).or_default().extend(ignore),
                Err(error) if repositories.iter().any(|root| file.path.starts_with(root)) => {
                    outcome.add(INVALID_IGNORE, error, &[])
                }
                Err(_) => {}
            }
        }
    }
    outcome.findings.retain(|finding| {
        let is_covered = |span: Span| {
            let mut own = ignores.get(&span.file).into_iter().flatten();
            own.any(|ignore| {
                ignore.covers.contains(&(span.start as usize))
                    && ignore.selectors.iter().any(|selector| selector.covers(finding.rule))
            })
        };
        // A finding in somebody else's module can be ignored where that is called.
        let labels = finding.diagnostic.labels.iter().map(|label| label.span);
        !finding.diagnostic.span.into_iter().chain(labels).any(is_covered)
    });
}

impl Finding {
    /// The comment that ignores it, without a reason, and the offset of the line that it goes above.
    ///
    /// `None` if `file`, which it points into, cannot have such a comment.
    pub fn ignore_comment(&self, file: &SourceFile) -> Option<(usize, String)> {
        let is_hcl = ["hcl", "tf", "tfvars", "tofu"]
            .iter()
            .any(|it| file.path.extension() == Some(it.as_ref()));
        let offset =
            self.diagnostic.span.filter(|_| is_hcl && self.rule.id != INVALID_IGNORE.id)?.start
                as usize;
        // Within an argument, the line above may be part of a text.
        let (_, line) = file.line_at(Outline::kept(file).start_around(offset).unwrap_or(offset));
        let code = &file.text[line.clone()];
        let indent = &code[..code.len() - code.trim_start_matches([' ', '\t']).len()];
        Some((line.start, format!("{indent}# {MARKER} {}", self.rule.id)))
    }
}

fn read(
    file: &SourceFile,
    outline: &Outline,
    comment: Range<usize>,
) -> Result<Option<Ignore>, Diagnostic> {
    let text = file.text[comment.clone()]
        .trim_start_matches(['#', '/', '*'])
        .trim_end_matches("*/")
        .trim();
    let Some(request) = text
        .strip_prefix(MARKER)
        .filter(|rest| !rest.starts_with(|next: char| !next.is_whitespace()))
    else {
        return Ok(None);
    };
    let invalid = |problem: String| {
        Diagnostic::error(
            Span::new(file.id, comment.clone()),
            format!("this comment ignores nothing: {problem}"),
        )
        .with_help("write `# heeler:ignore RULE reason`")
    };
    let mut words = request.split_whitespace();
    let mut names = words.next().ok_or_else(|| invalid("it names no rule".to_owned()))?.to_owned();
    while let Some(more) = names.ends_with(',').then(|| words.next()).flatten() {
        names += more;
    }
    let selectors = names.split(',').map(str::parse).collect::<Result<_, _>>().map_err(invalid)?;
    words.next().ok_or_else(|| invalid("it gives no reason".to_owned()))?;
    let line = target_line(&file.text, comment);
    let end = outline.starting_in(&line).map_or(line.end, |item| item.end.max(line.end));
    // A finding about a whole file points at its very start.
    let start = if outline.starting_in(&(0..line.start)).is_none() { 0 } else { line.start };
    Ok(Some(Ignore { selectors, covers: start..end.max(1) }))
}

/// The comment's own line if code stands before it there, else the next line with code.
fn target_line(text: &str, comment: Range<usize>) -> Range<usize> {
    let start = text[..comment.start].rfind('\n').map_or(0, |newline| newline + 1);
    if !text[start..comment.start].trim().is_empty() {
        return start..comment.start;
    }
    let mut offset = comment.end;
    for line in text[comment.end..].split_inclusive('\n') {
        let code = line.trim();
        if !(code.is_empty() || code.starts_with('#') || code.starts_with("//")) {
            return offset..offset + line.len();
        }
        offset += line.len();
    }
    offset..offset
}
