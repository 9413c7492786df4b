//! What the user chooses about a workflow.

use std::num::{NonZeroU16, NonZeroUsize};

use heeler_syntax::Diagnostic;

use super::Origin;

#[derive(Clone, Copy)]
pub enum System {
    Github,
    Gitlab,
}

/// Who decides that a merge is applied.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Approval {
    /// Someone approves each wave's plan.
    #[default]
    Reviewers,
    /// Someone starts the run. GitLab needs no such way, as every plan there has manual jobs.
    Manual,
    None,
}

/// The flags of `heeler pipeline`, under their own names.
#[derive(Default)]
pub struct Settings {
    /// Where heeler runs, from the repository's root.
    pub directory: String,
    pub foundation: Option<String>,
    pub platform: Option<String>,
    pub module: Option<String>,
    pub tenants: Vec<String>,
    pub bootstrap: bool,
    pub tenants_only: bool,
    pub approval: Approval,
    pub repository: Option<String>,
    pub origin: Option<Origin>,
    pub shards: Option<NonZeroU16>,
    pub install: Option<String>,
    pub image: Option<String>,
    pub branch: String,
    pub environment: String,
    pub schedule: String,
    pub details: bool,
    pub canary: Option<NonZeroUsize>,
    pub max_failures: Option<NonZeroUsize>,
}

impl Settings {
    /// Quoting keeps a text from the shell and from YAML, but not from the systems' own substitutions.
    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        let is_odd = |letter: char| {
            letter.is_control()
                || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
        };
        let words = [&self.foundation, &self.platform, &self.module]
            .into_iter()
            .flatten()
            .chain(&self.tenants)
            .map(String::as_str)
            .chain([self.directory.as_str()]);
        let names = [&self.branch, &self.environment].into_iter();
        let names = names.chain(&self.image).chain(&self.repository);
        let is_name = |text: &str| {
            !text.is_empty()
                && text.chars().all(|letter| letter.is_alphanumeric() || " _-./:@".contains(letter))
        };
        let mut unfit = words
            .filter(|text| text.contains(is_odd) || text.contains("${{") || text.contains("$[["))
            .chain(names.map(String::as_str).filter(|text| !is_name(text)));
        if let Some(text) = unfit.next().or(self.install.as_deref().filter(|text| {
            text.trim().is_empty() || text.contains(|letter| letter != '\n' && is_odd(letter))
        })) {
            return Err(Diagnostic::unplaced(format!(
                "{text:?} cannot be written into a workflow as plain text"
            ))
            .with_help("use letters, digits, `-`, `_`, `.` and `/`"));
        }
        let is_field = |field: &&str| {
            field.chars().all(|letter| letter.is_ascii_alphanumeric() || "*/,-".contains(letter))
        };
        if self.schedule.split(' ').count() != 5
            || !self.schedule.split(' ').all(|field| !field.is_empty() && is_field(&field))
        {
            return Err(Diagnostic::unplaced("`--schedule` is not a cron expression")
                .with_help("give five fields, as in `17 5 * * 1-5`"));
        }
        Ok(())
    }
}
