//! The `errors` block: which failures to ignore, and which to try again.

use std::sync::Arc;
use std::time::Duration;

use heeler_eval::compile_pattern;

use heeler_value::Value;
use regex::Regex;

use crate::{Evaluated, Record};

/// Regular expressions, of which the first to match decides. One that starts with `!` says no.
#[derive(Debug)]
pub struct Patterns(Vec<(bool, Arc<Regex>)>);

impl Patterns {
    pub(super) fn new(record: &Record, name: &str) -> Evaluated<Self> {
        Self::of(&record.texts(name)?, record, name)
    }

    /// An error is placed at the argument `name`.
    pub(super) fn of(texts: &[String], record: &Record, name: &str) -> Evaluated<Self> {
        let compile = |text: &String| {
            let pattern = text.strip_prefix('!').unwrap_or(text);
            let regex = compile_pattern(pattern)
                .map_err(|error| record.error_at(name, error.to_string()))?;
            Ok((pattern.len() == text.len(), regex))
        };
        texts.iter().map(compile).collect::<Evaluated<_>>().map(Self)
    }

    pub fn matches(&self, text: &str) -> bool {
        self.0.iter().find(|(_, regex)| regex.is_match(text)).is_some_and(|(says_yes, _)| *says_yes)
    }
}

#[derive(Debug)]
pub struct ErrorRule {
    pub name: String,
    pub patterns: Patterns,
    pub remedy: Remedy,
}

#[derive(Debug)]
pub enum Remedy {
    /// `signals` is JSON.
    Ignore { message: String, signals: Option<String> },
    /// `attempts` counts the first one.
    Retry { attempts: usize, pause: Duration },
}

/// Rules that ignore come first, as they win.
pub(super) fn rules(errors: &Record) -> Evaluated<Vec<ErrorRule>> {
    let mut rules = Vec::new();
    for record in errors.blocks_of("ignore") {
        let signals = record.known("signals")?.filter(|signals| !signals.entries().is_empty());
        let remedy = Remedy::Ignore {
            message: record.text("message")?.unwrap_or_default().to_owned(),
            signals: signals.and_then(|signals| signals.to_json().ok()),
        };
        rules.push(rule(record, "ignorable_errors", remedy)?);
    }
    for record in errors.blocks_of("retry") {
        let pause = Duration::from_secs(at_least(record, "sleep_interval_sec", 0)? as u64);
        let remedy = Remedy::Retry { attempts: at_least(record, "max_attempts", 1)?, pause };
        rules.push(rule(record, "retryable_errors", remedy)?);
    }
    Ok(rules)
}

fn rule(record: &Record, patterns: &str, remedy: Remedy) -> Evaluated<ErrorRule> {
    let patterns = Patterns::new(record, patterns)?;
    Ok(ErrorRule { name: record.label.to_string(), patterns, remedy })
}

pub(super) fn at_least(record: &Record, name: &str, least: usize) -> Evaluated<usize> {
    let number =
        record.known(name)?.and_then(Value::as_number).and_then(|number| number.to_usize());
    let invalid =
        || record.error_at(name, format!("`{name}` must be a whole number of at least {least}"));
    Ok(number.filter(|number| *number >= least).ok_or_else(invalid)?)
}
