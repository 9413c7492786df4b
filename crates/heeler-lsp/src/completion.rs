//! Completing a unit's inputs, and its dependencies' outputs.

use std::collections::BTreeMap;
use std::ops::Range;

use heeler_fs::{FileId, SourceFile};
use heeler_module::constant;
use heeler_syntax::ast::{Block, Expr};
use heeler_syntax::parse_body;
use lsp_types::{CompletionItem, CompletionItemKind, CompletionTextEdit, Documentation, TextEdit};

use crate::lines::Lines;
use crate::navigation::word_at;
use crate::outline::{Ties, body_of, keys_of};

/// Takes the place of the word that is being typed.
const HERE: &str = "__here__";

enum Wanted {
    Input,
    Dependency,
    /// The one attribute of a dependency.
    Outputs,
    OutputOf(String),
}

/// What belongs at the cursor.
struct Gap {
    wanted: Wanted,
    /// The other keys of its object.
    taken: Vec<String>,
    /// What follows the name.
    ending: &'static str,
}

pub(crate) fn at(ties: &Ties<'_>, file: &SourceFile, offset: usize) -> Vec<CompletionItem> {
    let word = word_at(&file.text, offset);
    let Some(gap) = step_at(&file.text, word.start).or_else(|| key_at(&file.text, word.clone()))
    else {
        return Vec::new();
    };
    let mut items: BTreeMap<String, CompletionItem> = BTreeMap::new();
    let mut offer = |item: CompletionItem| _ = items.entry(item.label.clone()).or_insert(item);
    let named = |label: &str| CompletionItem { label: label.to_owned(), ..Default::default() };
    for unit in ties.readers(&file.path) {
        match &gap.wanted {
            Wanted::Input => ties
                .code(&unit.directory)
                .blocks_of("variable")
                .for_each(|own| offer(describe(ties, own))),
            Wanted::Outputs => offer(named("outputs")),
            Wanted::Dependency => {
                unit.dependencies.iter().for_each(|(label, _)| offer(named(label)));
                body_of(file).blocks_of("dependency").for_each(|block| offer(named(block.label())));
            }
            Wanted::OutputOf(label) => {
                let code = ties
                    .dependency(unit, label)
                    .map(|folder| ties.code(&folder))
                    .unwrap_or_default();
                code.blocks_of("output").for_each(|own| offer(describe(ties, own)));
            }
        }
    }
    let range = Lines::of(&file.text).range(word);
    let finish = |item: CompletionItem| CompletionItem {
        kind: Some(CompletionItemKind::FIELD),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(
            range,
            format!("{}{}", item.label, gap.ending),
        ))),
        ..item
    };
    items.into_values().filter(|item| !gap.taken.contains(&item.label)).map(finish).collect()
}

/// A variable or an output. It shows no default, which may be a secret.
fn describe(ties: &Ties<'_>, block: &Block) -> CompletionItem {
    let is_required = block.kind.as_str() == "variable" && block.body.value("default").is_none();
    let ty = block.body.value("type").and_then(|ty| {
        Some(ties.model.sources().get(ty.span.file)?.slice(ty.span).lines().next()?.to_owned())
    });
    let details: Vec<String> =
        ty.into_iter().chain(is_required.then(|| "required".to_owned())).collect();
    let description = block.body.value("description").and_then(|text| constant(text).ok());
    CompletionItem {
        label: block.label().to_owned(),
        detail: Some(details.join(", ")).filter(|detail| !detail.is_empty()),
        documentation: description
            .and_then(|text| Some(Documentation::String(text.as_str()?.trim().to_owned()))),
        sort_text: Some(format!("{}{}", u8::from(!is_required), block.label())),
        ..Default::default()
    }
}

/// A step of a reference to a dependency, which starts at `start`.
fn step_at(text: &str, mut start: usize) -> Option<Gap> {
    let mut names = Vec::new();
    while text[..start].ends_with('.') && names.len() < 4 {
        let word = word_at(text, start - 1);
        start = word.start;
        names.insert(0, &text[word]);
    }
    let wanted = match names[..] {
        ["dependency"] => Wanted::Dependency,
        ["dependency", _] => Wanted::Outputs,
        ["dependency", label, "outputs"] => Wanted::OutputOf(label.to_owned()),
        _ => return None,
    };
    Some(Gap { wanted, taken: Vec::new(), ending: "" })
}

/// A key of `inputs` or of `mock_outputs`. The parser tells, once a whole entry stands there.
fn key_at(text: &str, word: Range<usize>) -> Option<Gap> {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let has_value = after.trim_start_matches([' ', '\t']).starts_with(['=', ':']);
    let (ending, value) = if has_value { ("", "") } else { (" = ", " = 0") };
    let gap_in = |object: Option<&Expr>, wanted: Wanted| {
        let taken: Vec<String> =
            keys_of(object?).into_iter().map(|(key, _)| key.to_owned()).collect();
        taken.iter().any(|key| key == HERE).then_some(Gap { wanted, taken, ending })
    };
    // The object may not be closed yet, or have an error further on.
    [after, "\n}\n"].into_iter().filter(|rest| !has_value || *rest == after).find_map(|rest| {
        let body = parse_body(FileId::DETACHED, &format!("{before}{HERE}{value}{rest}")).body;
        let mocks = |block: &Block| {
            gap_in(block.body.value("mock_outputs"), Wanted::OutputOf(block.label().to_owned()))
        };
        gap_in(body.value("inputs"), Wanted::Input)
            .or_else(|| body.blocks_of("dependency").find_map(mocks))
    })
}
