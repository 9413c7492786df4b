//! Definitions and references.

use std::collections::BTreeSet;
use std::path::PathBuf;

use heeler_fs::{SourceFile, Span};

use crate::links::links_in;
use crate::outline::{Ties, touches};

/// There are several where a file that units share means something else to each.
pub(crate) fn definitions(ties: &Ties<'_>, file: &SourceFile, offset: usize) -> Vec<Span> {
    let mut links = links_in(ties, file);
    links.retain(|(from, _)| touches(*from, offset));
    let narrowest = links.iter().map(|(from, _)| from.range().len()).min();
    let meant = links.into_iter().filter(|(from, _)| Some(from.range().len()) == narrowest);
    meant.map(|(_, to)| to).collect()
}

pub(crate) fn references(
    ties: &Ties<'_>,
    file: &SourceFile,
    offset: usize,
    with_declaration: bool,
) -> Vec<Span> {
    let (sources, defined) = (ties.model.sources(), definitions(ties, file, offset));
    // Only a file that has the name can mention it. The start of a file has none.
    let name = match defined.first() {
        Some(to) => sources.get(to.file).map(|file| file.slice(*to).trim_matches('"').to_owned()),
        None => {
            Some(file.text[word_at(&file.text, offset)].to_owned()).filter(|word| !word.is_empty())
        }
    };
    let Some(name) = name else { return Vec::new() };
    let is_meant = |to: &Span| {
        defined.contains(to) || to.file == file.id && to.start < to.end && touches(*to, offset)
    };
    let candidates =
        sources.all().into_iter().filter(|own| own.path.is_absolute() && own.text.contains(&name));
    let paths: BTreeSet<PathBuf> = candidates.map(|own| ties.real(&own.path)).collect();
    let (mut declarations, mut mentions) = (BTreeSet::new(), Vec::new());
    for file in paths.iter().filter_map(|path| ties.load(path)) {
        for (from, to) in links_in(ties, &file).into_iter().filter(|(_, to)| is_meant(to)) {
            declarations.extend(with_declaration.then_some(to));
            mentions.push(from);
        }
    }
    mentions.dedup();
    declarations.into_iter().chain(mentions).collect()
}

/// The name that `offset` touches, which may be empty.
pub(crate) fn word_at(text: &str, offset: usize) -> std::ops::Range<usize> {
    let is_in_name = |next: char| next.is_alphanumeric() || matches!(next, '_' | '-');
    let (before, after) = text.split_at(offset);
    before.trim_end_matches(is_in_name).len()
        ..text.len() - after.trim_start_matches(is_in_name).len()
}
