//! The YAML between the first two `---` lines of a Markdown file.
//!
//! Every scalar is read as text, so an unquoted account id keeps its leading zeros.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use heeler_fs::Sources;
use heeler_syntax::yaml::{self, Node, NodeKind};
use heeler_syntax::{Diagnostic, SourceFile, Span};

use crate::error::Result;

/// A mapping in front matter. A file without any reads as an empty one.
#[derive(Default)]
pub struct FrontMatter(Vec<(Rc<Node>, Rc<Node>)>);

impl FrontMatter {
    pub fn read(sources: &Sources, path: &Path) -> Result<Self, Diagnostic> {
        let file = match sources.load(path) {
            Ok(file) => file,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) => {
                return Err(Diagnostic::unplaced(format!(
                    "cannot read `{}`: {error}",
                    path.display()
                )));
            }
        };
        Self::parse(&file)
    }

    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        let Some(range) = fenced(file)? else { return Ok(Self::default()) };
        yaml::parse(file.id, &file.text, range)?
            .map_or_else(|| Ok(Self::default()), |node| Self::of(&node, "the front matter"))
    }

    /// What follows the front matter of `file`.
    pub fn body(file: &SourceFile) -> &str {
        let Ok(Some(range)) = fenced(file) else { return &file.text };
        file.text[range.end..].split_once('\n').map_or("", |(_, body)| body)
    }

    /// The heading that the text of `file` starts with.
    pub fn title(file: &SourceFile) -> Option<&str> {
        let title = Self::body(file).trim_start().lines().next()?.strip_prefix("# ")?;
        Some(title.trim()).filter(|title| !title.is_empty())
    }

    /// `file` without the entry `key` of its front matter, if that starts a line.
    pub(crate) fn without(file: &SourceFile, key: &str) -> String {
        let Ok(Some(range)) = fenced(file) else { return file.text.to_string() };
        let mut is_inside = false;
        let kept = file.text[range.clone()].split_inclusive('\n').filter(|line| {
            if !line.starts_with([' ', '-', '\n', '#']) {
                is_inside = line.split_once(':').is_some_and(|(name, _)| name == key);
            }
            !is_inside
        });
        [&file.text[..range.start], &kept.collect::<String>(), &file.text[range.end..]].concat()
    }

    fn of(node: &Node, what: &str) -> Result<Self, Diagnostic> {
        match &node.kind {
            NodeKind::Mapping(pairs) => Ok(Self(pairs.clone())),
            _ if is_null(node) => Ok(Self::default()),
            _ => Err(Diagnostic::error(
                node.span,
                format!("{what} must consist of `key: value` lines"),
            )),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(name, _)| scalar(name) == Some(key))
    }

    fn node(&self, key: &str) -> Option<&Node> {
        let found = self.0.iter().rev().find(|(name, _)| scalar(name) == Some(key));
        found.map(|(_, value)| &**value).filter(|value| !is_null(value))
    }

    pub fn placed_text(&self, key: &str) -> Result<Option<(String, Span)>, Diagnostic> {
        let text = |node: &Node| match scalar(node) {
            Some(text) => Ok((text.trim().to_owned(), node.span)),
            None => Err(Diagnostic::error(node.span, format!("`{key}` must be text"))),
        };
        self.node(key).map(text).transpose()
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, Diagnostic> {
        Ok(self.placed_text(key)?.map(|(text, _)| text))
    }

    /// A list of texts, or one alone.
    pub fn texts(&self, key: &str) -> Result<Vec<String>, Diagnostic> {
        let text = |node: &Node| {
            let error = || Diagnostic::error(node.span, format!("`{key}` must be a list of texts"));
            scalar(node).map(|text| text.trim().to_owned()).ok_or_else(error)
        };
        match self.node(key) {
            Some(Node { kind: NodeKind::Sequence(items), .. }) => {
                items.iter().map(|item| text(item)).collect()
            }
            alone => alone.map(text).into_iter().collect(),
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = (&str, Span)> {
        self.0.iter().filter_map(|(name, _)| Some((scalar(name)?, name.span)))
    }

    pub fn section(&self, key: &str) -> Result<Self, Diagnostic> {
        self.node(key)
            .map_or_else(|| Ok(Self::default()), |node| Self::of(node, &format!("`{key}`")))
    }

    pub fn sections(&self, key: &str) -> Result<Vec<Self>, Diagnostic> {
        let Some(node) = self.node(key) else { return Ok(Vec::new()) };
        match &node.kind {
            NodeKind::Sequence(items) => {
                items.iter().map(|item| Self::of(item, &format!("each item of `{key}`"))).collect()
            }
            _ => Err(Diagnostic::error(node.span, format!("`{key}` must be a list"))),
        }
    }
}

fn scalar(node: &Node) -> Option<&str> {
    match &node.kind {
        NodeKind::Scalar { text, .. } => Some(text),
        _ => None,
    }
}

fn is_null(node: &Node) -> bool {
    matches!(&node.kind, NodeKind::Scalar { text, quoted: false } if matches!(text.as_str(), "" | "~" | "null"))
}

/// Where the YAML is, if the first line that is not blank opens it.
fn fenced(file: &SourceFile) -> Result<Option<Range<usize>>, Diagnostic> {
    let mut end = 0;
    let mut lines = file.text.split_inclusive('\n').map(|line| {
        end += line.len();
        (line.trim_end(), end - line.len()..end)
    });
    let Some((first, opening)) = lines.find(|(line, _)| !line.is_empty()) else { return Ok(None) };
    let start = Span::new(file.id, opening.start..opening.start + 3);
    if first.trim_start_matches('\r').starts_with("---\r") {
        return Err(Diagnostic::error(start, "these lines end in a carriage return alone")
            .with_help("save the file with LF or CRLF line endings"));
    }
    if first != "---" {
        return Ok(None);
    }
    match lines.find(|(line, _)| *line == "---") {
        Some((_, closing)) => Ok(Some(opening.end..closing.start)),
        None => Err(Diagnostic::error(start, "this front matter is never closed")
            .with_help("end it with a line that holds only `---`")),
    }
}
