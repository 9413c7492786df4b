//! A regular expression as a tree of code points.
//!
//! JavaScript's own differ from the engine's in their syntax, their classes and their case folding,
//! and a pattern that is harmless in the engine can hang a browser. So the page gets this instead.

use heeler_eval::compile_pattern;
use regex_syntax::hir::{Class, Hir, HirKind, Look};
use serde::Serialize;

#[derive(Clone, PartialEq, Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(super) enum Pattern {
    /// One character. The first and the last code point of each range take turns.
    Class {
        bounds: Vec<u32>,
    },
    Sequence {
        parts: Vec<Self>,
    },
    Choice {
        parts: Vec<Self>,
    },
    Repeat {
        part: Box<Self>,
        min: u32,
        max: Option<u32>,
    },
    Start,
    End,
    LineStart,
    LineEnd,
    WordEdge,
}

impl Pattern {
    /// `None` for one that `regex` refuses, or that the page cannot match exactly.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let regex = compile_pattern(text).ok()?;
        let named = regex.capture_names().flatten().count();
        if named != 0 && named != regex.captures_len() - 1 {
            return None;
        }
        Self::of(&regex_syntax::parse(regex.as_str()).ok()?)
    }

    pub(super) fn literal(text: &str) -> Self {
        let class = |own: char| Self::Class { bounds: vec![own.into(); 2] };
        Self::Sequence { parts: text.chars().map(class).collect() }
    }

    fn of(hir: &Hir) -> Option<Self> {
        let all = |parts: &[Hir]| parts.iter().map(Self::of).collect::<Option<Vec<_>>>();
        Some(match hir.kind() {
            HirKind::Empty => Self::literal(""),
            HirKind::Literal(bytes) => Self::literal(std::str::from_utf8(&bytes.0).ok()?),
            HirKind::Class(Class::Unicode(class)) => {
                let bounds = class.iter().flat_map(|range| [range.start(), range.end()]);
                Self::Class { bounds: bounds.map(u32::from).collect() }
            }
            HirKind::Look(Look::Start) => Self::Start,
            HirKind::Look(Look::End) => Self::End,
            HirKind::Look(Look::StartLF) => Self::LineStart,
            HirKind::Look(Look::EndLF) => Self::LineEnd,
            HirKind::Look(Look::WordAscii) => Self::WordEdge,
            HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => return None,
            HirKind::Repetition(own) => {
                Self::Repeat { part: Box::new(Self::of(&own.sub)?), min: own.min, max: own.max }
            }
            HirKind::Capture(group) => Self::of(&group.sub)?,
            HirKind::Concat(parts) => Self::Sequence { parts: all(parts)? },
            HirKind::Alternation(parts) => Self::Choice { parts: all(parts)? },
        })
    }
}
