//! Terragrunt's language of filters.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use path_clean::clean;

use crate::relative;

const MAX_NESTING: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Unit,
    Stack,
}

/// Two commits, as in `[main...HEAD]`.
#[derive(Clone, Debug)]
pub struct GitRange {
    /// `None` for the default branch.
    pub from: Option<String>,
    pub to: String,
    /// The files that differ, once someone who may run git has asked.
    pub files: Option<Vec<PathBuf>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Test {
    RelativePath(GlobMatcher),
    AbsolutePath(GlobMatcher),
    Name(GlobMatcher),
    Is(Kind),
    IsOutside(bool),
    Reading(GlobMatcher),
    Source(GlobMatcher),
    Changed(GitRange),
    Not(Box<Test>),
    /// `dependants` and `dependencies` are how many edges are followed each way.
    Around {
        target: Box<Test>,
        keeps_target: bool,
        dependants: usize,
        dependencies: usize,
    },
}

/// Tests of which each works on what the one before has taken.
#[derive(Clone, Debug)]
pub struct Filter {
    pub(crate) text: String,
    pub(crate) excludes: bool,
    pub(crate) tests: Vec<Test>,
}

type Parsed<T> = Result<T, String>;

fn glob(pattern: &str, stops_at_slash: bool) -> Parsed<GlobMatcher> {
    let glob = GlobBuilder::new(pattern).literal_separator(stops_at_slash).build();
    Ok(glob
        .map_err(|error| format!("`{pattern}` is not a valid pattern: {}", error.kind()))?
        .compile_matcher())
}

/// In an address, `**` also stands for a part of a name, as in `**github.com/acme/**`.
fn address_glob(pattern: &str) -> Parsed<GlobMatcher> {
    glob(&pattern.replace("**", "*"), !pattern.contains("**"))
}

impl Test {
    fn path(pattern: &str) -> Parsed<Self> {
        let matcher = glob(&clean(pattern).to_string_lossy(), true)?;
        Ok(if pattern.starts_with('/') {
            Self::AbsolutePath(matcher)
        } else {
            Self::RelativePath(matcher)
        })
    }

    fn parse(term: &str, depth: usize) -> Parsed<Self> {
        if depth > MAX_NESTING {
            return Err(format!("a filter can have at most {MAX_NESTING} operators in a row"));
        }
        let term = term.trim();
        if let Some(rest) = term.strip_prefix('!') {
            return Ok(Self::Not(Box::new(Self::parse(rest, depth + 1)?)));
        }
        let is_digit = |character: char| character.is_ascii_digit();
        let steps = |digits: &str| digits.parse().ok().filter(|n| *n > 0).unwrap_or(usize::MAX);
        let (dependants, rest) = match term.split_once("...") {
            Some((digits, rest)) if digits.chars().all(is_digit) => (steps(digits), rest),
            _ => (0, term),
        };
        let (rest, dependencies) = match rest.rsplit_once("...") {
            Some((rest, digits)) if digits.chars().all(is_digit) => (rest, steps(digits)),
            _ => (rest, 0),
        };
        let bare = rest.strip_prefix('^').unwrap_or(rest);
        if bare == term {
            return Self::simple(term);
        }
        let target = Box::new(Self::parse(bare, depth + 1)?);
        Ok(Self::Around { target, keeps_target: bare == rest, dependants, dependencies })
    }

    fn simple(term: &str) -> Parsed<Self> {
        let within = |open, close| term.strip_prefix(open)?.strip_suffix(close);
        if let Some(path) = within('{', '}') {
            return Self::path(path);
        }
        if let Some(range) = within('[', ']') {
            let (from, to) = range.split_once("...").unwrap_or((range, "HEAD"));
            let [from, to] = [from, to].map(|name| name.trim().to_owned());
            if from.is_empty() || to.is_empty() {
                return Err(format!("`{term}` lacks a git ref; write it as `[main...HEAD]`"));
            }
            return Ok(Self::Changed(GitRange { from: Some(from), to, files: None }));
        }
        Ok(match term.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("name", pattern)) => Self::Name(glob(pattern, true)?),
            Some(("type", "unit")) => Self::Is(Kind::Unit),
            Some(("type", "stack")) => Self::Is(Kind::Stack),
            Some(("external", word @ ("true" | "false"))) => Self::IsOutside(word == "true"),
            Some(("reading", pattern)) => {
                Self::Reading(glob(&clean(pattern).to_string_lossy(), true)?)
            }
            Some(("source", pattern)) => Self::Source(address_glob(pattern)?),
            Some(_) => {
                return Err(format!(
                    "`{term}` is no filter; the attributes are `name`, `reading`, `source`, `type=unit|stack` and `external=true|false`"
                ));
            }
            None if term.is_empty() => return Err("a filter lacks its path or name".to_owned()),
            None if term.starts_with('[') || term.contains("...") => {
                return Err(format!(
                    "`{term}` is no filter; write `[main...HEAD]`, `...NAME` or `NAME...`"
                ));
            }
            None if term.contains('/') || term == "." => Self::path(term)?,
            None => Self::Name(glob(term, true)?),
        })
    }

    /// `None` if the folder's path does not decide it.
    pub(crate) fn on_sight(&self, directory: &Path, kind: Kind, root: &Path) -> Option<bool> {
        Some(match self {
            Self::RelativePath(matcher) => matcher.is_match(relative(directory, root)),
            Self::AbsolutePath(matcher) => matcher.is_match(directory),
            Self::Name(matcher) => directory.file_name().is_some_and(|name| matcher.is_match(name)),
            Self::Is(wanted) => *wanted == kind,
            Self::IsOutside(wanted) => *wanted != directory.starts_with(root),
            Self::Not(test) => !test.on_sight(directory, kind, root)?,
            _ => return None,
        })
    }

    pub(crate) fn range(&self) -> Option<&GitRange> {
        match self {
            Self::Changed(range) => Some(range),
            Self::Not(inner) | Self::Around { target: inner, .. } => inner.range(),
            _ => None,
        }
    }

    fn range_mut(&mut self) -> Option<&mut GitRange> {
        match self {
            Self::Changed(range) => Some(range),
            Self::Not(inner) | Self::Around { target: inner, .. } => inner.range_mut(),
            _ => None,
        }
    }
}

impl Filter {
    fn of(text: &str, tests: Vec<Test>) -> Self {
        Self { text: text.to_owned(), excludes: false, tests }
    }

    pub fn including_path(pattern: &str) -> Parsed<Self> {
        Ok(Self::of(pattern, vec![Test::path(pattern)?]))
    }

    pub fn excluding_path(pattern: &str) -> Parsed<Self> {
        Ok(Self { excludes: true, ..Self::including_path(pattern)? })
    }

    pub fn parse(text: &str) -> Parsed<Self> {
        let bare = text.trim_start().trim_start_matches('!');
        let tests = bare.split('|').map(|term| Test::parse(term, 0)).collect::<Parsed<_>>()?;
        let excludes = (text.trim_start().len() - bare.len()) % 2 == 1;
        Ok(Self { excludes, ..Self::of(text, tests) })
    }

    /// Splits at commas, but not at those in a glob's `{a,b}`.
    pub fn each(text: &str, parse: fn(&str) -> Parsed<Self>) -> Parsed<Vec<Self>> {
        let mut open_braces = 0;
        let parts = text.split(|character| {
            open_braces += i32::from(character == '{') - i32::from(character == '}');
            character == ',' && open_braces == 0
        });
        parts.map(str::trim).filter(|part| !part.is_empty()).map(parse).collect()
    }

    /// The units that differ from the default branch.
    pub fn affected() -> Self {
        let range = GitRange { from: None, to: "HEAD".to_owned(), files: None };
        Self::of("[main...HEAD]", vec![Test::Changed(range)])
    }

    /// The unit in the working directory, and those below `top` that depend on it.
    pub fn dependants_below(top: &Path) -> Parsed<Self> {
        let top = globset::escape(top.to_string_lossy().trim_end_matches('/'));
        let below = Test::AbsolutePath(glob(&format!("{{{top},{top}/**}}"), true)?);
        Ok(Self::of("...{.}", vec![Test::parse("...{.}", 0)?, below]))
    }

    pub fn is_excluding(&self) -> bool {
        self.excludes
    }

    /// Makes an including filter also take all that its units depend on.
    pub fn add_dependencies(&mut self) {
        if !self.excludes {
            let target = Box::new(Test::IsOutside(false));
            let dependencies = usize::MAX;
            self.tests.push(Test::Around {
                target,
                keeps_target: true,
                dependants: 0,
                dependencies,
            });
        }
    }

    pub fn ranges_mut(&mut self) -> impl Iterator<Item = &mut GitRange> {
        self.tests.iter_mut().filter_map(Test::range_mut)
    }

    /// `None` if the folder's path does not decide it.
    pub(crate) fn on_sight(&self, directory: &Path, kind: Kind, root: &Path) -> Option<bool> {
        let mut holds = true;
        for test in &self.tests {
            match test.on_sight(directory, kind, root) {
                Some(own) => holds &= own,
                None if holds || matches!(test, Test::Around { .. }) => return None,
                None => {}
            }
        }
        Some(holds)
    }
}
