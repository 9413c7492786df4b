//! Between offsets in a text and the protocol's positions, whose columns count UTF-16 units.

use lsp_types::{Position, Range};

pub(crate) struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub(crate) fn of(text: &'t str) -> Self {
        // For the protocol, a carriage return ends a line even when it stands alone.
        let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let ends = breaks.filter(|at| !text[*at..].starts_with("\r\n"));
        Self { text, starts: std::iter::once(0).chain(ends.map(|at| at + 1)).collect() }
    }

    /// Without its line break.
    fn line(&self, index: usize) -> &'t str {
        let end = self.starts.get(index + 1).copied().unwrap_or(self.text.len());
        self.text[self.starts[index]..end].trim_end_matches(['\n', '\r'])
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let index = self.starts.partition_point(|start| *start <= offset) - 1;
        let line = self.line(index);
        let before = &line[..line.floor_char_boundary(offset - self.starts[index])];
        Position::new(index as u32, before.encode_utf16().count() as u32)
    }

    pub(crate) fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// A position past the end of a line or of the text stands for that end.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let index = position.line as usize;
        let Some(start) = self.starts.get(index) else { return self.text.len() };
        let (line, mut units) = (self.line(index), 0);
        let found = line.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > position.character as usize
        });
        start + found.map_or(line.len(), |(at, _)| at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units_and_each_kind_of_line_break_ends_a_line() {
        let text = "a\r\n\u{1f680}é=x\rb\n";
        let lines = Lines::of(text);
        for (letter, line, column) in [('a', 0, 0), ('é', 1, 2), ('x', 1, 4), ('b', 2, 0)] {
            let (offset, position) = (text.find(letter).unwrap(), Position::new(line, column));
            assert_eq!((lines.position(offset), lines.offset(position)), (position, offset));
        }
        assert_eq!(lines.position(2), Position::new(0, 1));
        assert_eq!(lines.position(99), Position::new(3, 0));
        assert_eq!(lines.offset(Position::new(0, 9)), 1);
        assert_eq!(lines.offset(Position::new(1, 1)), 3);
        assert_eq!(lines.offset(Position::new(9, 0)), text.len());
    }
}
