//! What a command line puts in the place of a unit's own file, source and cache.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use heeler_syntax::{Diagnostic, Span};

use crate::{Context, Location, Source};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    /// The absolute path of the file that configures the unit in the working directory.
    pub config: Option<PathBuf>,
    pub source: Option<String>,
    /// Whether `source` holds the modules of many units, and is not itself the module of one.
    pub is_for_many: bool,
    /// By what stands before the `//` of a source, without its query.
    pub source_map: BTreeMap<String, String>,
    /// Absolute.
    pub cache: Option<PathBuf>,
}

/// `a=1,b=2`. A part without `=` goes on with the value before it.
pub fn assignments(text: &str) -> Result<BTreeMap<String, String>, String> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for part in text.split(',').filter(|_| !text.is_empty()) {
        match (part.split_once('='), pairs.last_mut()) {
            (Some((name, value)), _) => pairs.push((name.trim().to_owned(), value.to_owned())),
            (None, Some((_, value))) => value.extend([",", part]),
            (None, None) => return Err("expected NAME=VALUE".to_owned()),
        }
    }
    Ok(pairs.into_iter().collect())
}

/// The parts of a source before and after `//`, without its query.
fn parts(source: &str) -> (&str, Option<&str>) {
    let address = source.split('?').next().unwrap_or(source);
    let after_scheme = address.find("://").map_or(0, |at| at + 3);
    match address[after_scheme..].find("//").map(|at| address.split_at(after_scheme + at)) {
        Some((root, inside)) => (root, Some(inside.trim_start_matches('/'))),
        None => (address, None),
    }
}

/// The module that `written` names, within `package`. One without `//` goes by its last name.
fn within(package: &str, written: &str) -> String {
    let (root, inside) = parts(written);
    let last = root.trim_end_matches('/').rsplit('/').next().unwrap_or(root);
    let module = inside.unwrap_or_else(|| last.split('.').next().unwrap_or(last));
    let (address, query) = package.split_at(package.find('?').unwrap_or(package.len()));
    let joint = if parts(address).1.is_some() { "/" } else { "//" };
    format!("{}{joint}{module}{query}", address.trim_end_matches('/'))
}

impl Context<'_> {
    /// The file that the command line gives to the unit in `directory`.
    pub(crate) fn given_config(&self, directory: &Path) -> Option<PathBuf> {
        self.invocation.overrides.config.clone().filter(|_| directory == self.invocation.directory)
    }

    /// What takes the place of the `source` that the unit in `unit` has `written`.
    pub(crate) fn given_source(
        &self,
        written: Option<&str>,
        unit: &Path,
        span: Span,
    ) -> Result<Option<Source>, Diagnostic> {
        let (overrides, here) = (&self.invocation.overrides, &self.invocation.directory);
        let parse = |text: &str, base| {
            Source::parse(text, base, span).map(|mut source| {
                source.is_given = true;
                Some(source)
            })
        };
        // A unit that is only read, such as a dependency, need not have its module there.
        let is_there = |source: &Source| match &source.location {
            Location::Local(path) => {
                self.workspace.files().is_folder(&path.join(&source.subdirectory))
            }
            _ => true,
        };
        let given = match (overrides.source.as_deref(), written, overrides.is_for_many) {
            (Some(source), _, false) if unit == here => parse(source, here)?,
            (Some(source), Some(written), true) => parse(&within(source, written), unit)?
                .filter(|source| unit.starts_with(here) || is_there(source)),
            (Some(source), Some(written), false) if parts(source).1.is_some() => {
                let query = source.find('?').map_or("", |at| &source[at..]);
                let package = format!("{}{query}", parts(source).0);
                parse(&within(&package, written), here)?.filter(is_there)
            }
            _ => None,
        };
        let mapped = |written| Some(within(overrides.source_map.get(parts(written).0)?, written));
        match (given, written.and_then(mapped)) {
            (None, Some(text)) => parse(&text, unit),
            (given, _) => Ok(given),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::within;

    #[test]
    fn a_module_keeps_its_place_within_another_package() {
        for (package, written, expected) in [
            ("/m", "git::https://example.com/a.git//net/vpc?ref=v1", "/m//net/vpc"),
            ("/m/", "git@example.com:o/vpc.git?ref=v1", "/m//vpc"),
            ("../m", "../../modules/app", "../m//app"),
            ("git::ssh://h/r.git?ref=next", "../a//b", "git::ssh://h/r.git//b?ref=next"),
            ("/repo//modules", "../a//b", "/repo//modules/b"),
        ] {
            assert_eq!(within(package, written), expected);
        }
    }
}
