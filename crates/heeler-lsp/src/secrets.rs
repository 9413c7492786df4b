//! What a hover hides besides marked values.
//!
//! A mark follows a value only forwards, and only within one plan. So a secret is recognised by its
//! text: before it becomes sensitive, in the other units that read it, and in generated code.

use std::collections::HashSet;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use heeler_eval::Probe;
use heeler_value::{Marks, Value};

/// A shorter secret is in too many texts by chance, so only an equal text is hidden.
const MIN_EMBEDDED: usize = 4;

type Text = Arc<str>;

/// What some plans have shown of their secrets.
#[derive(Default)]
pub(crate) struct Clues {
    secrets: HashSet<Text>,
    calls: HashSet<Call>,
}

/// The texts that a function was given, and the new ones in its result.
#[derive(PartialEq, Eq, Hash)]
struct Call {
    given: Vec<Text>,
    made: Vec<Text>,
}

pub(crate) struct Secrets {
    texts: HashSet<Text>,
    /// Finds them in other texts. If they are too many for that, every text counts as one.
    finder: Option<AhoCorasick>,
}

fn text_of(value: &Value) -> Option<Text> {
    value.as_shared_str().cloned().or_else(|| Some(value.as_number()?.to_string().into()))
}

fn for_each_part(value: &Value, visit: &mut impl FnMut(&Value)) {
    visit(value);
    value.children().for_each(|child| for_each_part(child, visit));
}

impl Call {
    fn of(arguments: &[Value], result: &Value) -> Option<Self> {
        let (mut given, mut made) = (HashSet::new(), Vec::new());
        for_each_part(result, &mut |part| made.extend(part.as_shared_str().cloned()));
        for argument in arguments.iter().filter(|_| !made.is_empty()) {
            for_each_part(argument, &mut |part| {
                given.extend(text_of(part));
                given.extend(part.entries().iter().map(|(key, _)| Arc::clone(key)));
            });
        }
        made.retain(|text| !given.contains(text));
        (!made.is_empty()).then(|| {
            let mut given: Vec<Text> = given.into_iter().collect();
            given.sort_unstable();
            Self { given, made }
        })
    }
}

impl Clues {
    /// Tokens and passwords come this way.
    pub(crate) fn from_environment() -> Self {
        let variables =
            std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"TF_VAR_"));
        let mut secrets = HashSet::new();
        for text in variables.filter_map(|(_, text)| text.into_string().ok()) {
            // A variable of a collection's type reads its text as HCL.
            let parsed = heeler_syntax::parse_expression(heeler_fs::FileId::DETACHED, &text).ok();
            let value = parsed.and_then(|expr| heeler_module::constant(&expr).ok());
            value.iter().for_each(|own| for_each_part(own, &mut |it| secrets.extend(text_of(it))));
            secrets.insert(text.into());
        }
        Self { secrets, ..Self::default() }
    }

    pub(crate) fn of(probe: &Probe) -> Self {
        let mut secrets = HashSet::new();
        for secret in &probe.secrets {
            for_each_part(secret, &mut |part| secrets.extend(text_of(part)));
        }
        let calls = probe.calls.iter().filter_map(|(given, result)| Call::of(given, result));
        Self { secrets, calls: calls.collect() }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.secrets.extend(other.secrets);
        self.calls.extend(other.calls);
    }

    /// With all that functions have made of them.
    pub(crate) fn into_secrets(self) -> Secrets {
        let mut secrets = Secrets::new(self.secrets);
        loop {
            let made = self.calls.iter().flat_map(|call| secrets.made_in(call));
            let new: Vec<Text> = made.cloned().collect();
            if new.is_empty() {
                return secrets;
            }
            secrets = Secrets::new(secrets.texts.into_iter().chain(new).collect());
        }
    }
}

impl Secrets {
    fn new(mut texts: HashSet<Text>) -> Self {
        texts.remove("");
        let long = texts.iter().filter(|text| text.len() >= MIN_EMBEDDED);
        Self { finder: AhoCorasick::new(long.map(|text| text.as_bytes())).ok(), texts }
    }

    fn are_in(&self, text: &str) -> bool {
        self.texts.contains(text) || self.finder.as_ref().is_none_or(|own| own.is_match(text))
    }

    /// The new secrets in a result. What stands beside a secret, as in one YAML file, is not one.
    fn made_in<'c>(&self, call: &'c Call) -> Vec<&'c Text> {
        if !call.given.iter().any(|text| self.are_in(text)) {
            return Vec::new();
        }
        let open: Vec<&str> = call.given.iter().flat_map(|text| self.around(text)).collect();
        let is_open = |text: &str| text.is_empty() || open.iter().any(|own| own.contains(text));
        call.made.iter().filter(|text| !self.are_in(text) && !is_open(text)).collect()
    }

    /// The parts of `text` between its secrets.
    fn around<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let Some(finder) = self.finder.as_ref().filter(|_| !self.texts.contains(text)) else {
            return Vec::new();
        };
        let mut found: Vec<_> = finder.find_overlapping_iter(text).map(|own| own.range()).collect();
        found.sort_by_key(|range| range.start);
        let (mut parts, mut start) = (Vec::new(), 0);
        for range in found {
            parts.extend(text.get(start..range.start));
            start = start.max(range.end);
        }
        parts.push(&text[start..]);
        parts
    }

    /// `value` with each part that is or holds a secret marked as sensitive.
    pub(crate) fn mark(&self, value: &Value) -> Value {
        let is_hidden = !value.marks().is_empty()
            || text_of(value).is_some_and(|text| self.are_in(&text))
            || value.entries().iter().any(|(key, _)| self.are_in(key));
        match is_hidden {
            true => value.clone().marked(Marks::SENSITIVE),
            false if value.children().len() == 0 => value.clone(),
            false => value.map_children(|child| self.mark(child)),
        }
    }
}
