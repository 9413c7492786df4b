//! Which block or argument a place in a file belongs to.

use std::ops::Range;
use std::sync::Arc;

use heeler_fs::Slot;
use heeler_syntax::ast::Body;
use heeler_syntax::{SourceFile, json};

/// Every block and argument of a file with its name, outer ones first.
pub(crate) struct Outline(Vec<(Range<usize>, String)>);

impl Outline {
    fn of(file: &SourceFile) -> Self {
        let parsed = json::parse_file(file, json::terraform_blocks);
        let mut outline = Self(Vec::new());
        outline.add(&parsed.body, "");
        outline.0.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
        outline
    }

    pub(crate) fn kept(file: &SourceFile) -> Arc<Self> {
        Slot::new("outline", &file.path, file.id).recall(|_| true, || Self::of(file))
    }

    fn add(&mut self, body: &Body, outer: &str) {
        self.0.extend(
            body.attributes.iter().map(|argument| {
                (argument.span().range(), format!("{outer}{}", argument.name.text))
            }),
        );
        for block in &body.blocks {
            let words: Vec<&str> =
                [&block.kind].into_iter().chain(&block.labels).map(|word| word.as_str()).collect();
            let name = format!("{outer}{}", words.join("."));
            self.add(&block.body, &format!("{name}."));
            self.0.push((block.span.range(), name));
        }
    }

    /// The outermost block or argument that starts within `line`.
    pub(crate) fn starting_in(&self, line: &Range<usize>) -> Option<Range<usize>> {
        let (range, _) =
            self.0.get(self.0.partition_point(|(range, _)| range.start < line.start))?;
        line.contains(&range.start).then(|| range.clone())
    }

    /// The name of the innermost one around `offset`, as in `resource.aws_eip.nat.count`.
    pub(crate) fn name_at(&self, offset: usize) -> &str {
        self.around(offset).map_or("", |(_, name)| name)
    }

    /// Where the innermost one around `offset` starts.
    pub(crate) fn start_around(&self, offset: usize) -> Option<usize> {
        self.around(offset).map(|(range, _)| range.start)
    }

    fn around(&self, offset: usize) -> Option<&(Range<usize>, String)> {
        let started = &self.0[..self.0.partition_point(|(range, _)| range.start <= offset)];
        started.iter().rfind(|(range, _)| range.contains(&offset))
    }
}
