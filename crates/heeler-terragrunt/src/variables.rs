//! What heeler's own commands make of Terragrunt's environment variables.
//!
//! A command obeys those that its flags name. Any other that would change its work stops it.

use std::collections::BTreeMap;

use heeler_syntax::Diagnostic;

use crate::flags::{Decides, Flag, is_false};
use crate::table::FLAGS;

/// How the names start that tune Terragrunt's own messages, or that a hook is given.
const QUIET_STARTS: [&str; 4] = ["TG_CTX_", "TG_LOG_", "TG_NO_TIP", "TERRAGRUNT_LOG_"];

fn flag_of(variable: &str) -> Option<&'static Flag> {
    let has = |flag: &&Flag| flag.spellings(None).any(|spelling| spelling == variable);
    FLAGS.iter().find(|flag| has(flag) || flag.opposite == Some(variable))
}

/// Those that are set, and not empty.
pub struct Variables(BTreeMap<String, String>);

/// The variable that a flag reads, and whether it holds a list.
pub type Obeyed = (String, bool);

impl Variables {
    pub fn of_process() -> Self {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        Self::new(std::env::vars_os().map(|(name, value)| (text(name), text(value))))
    }

    pub fn new(all: impl IntoIterator<Item = (String, String)>) -> Self {
        let is_ours = |name: &str| {
            name.starts_with("TG_") || name.starts_with("TERRAGRUNT_") || name == "TF_INPUT"
        };
        Self(all.into_iter().filter(|(name, value)| is_ours(name) && !value.is_empty()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// The strongest name under which the variable called `name` is set.
    pub fn spelling_of(&self, name: &str) -> Option<String> {
        flag_of(name)?.spellings(None).find(|spelling| self.0.contains_key(spelling))
    }

    /// Fails for a variable that would change the `work` of `command`, and that it does not obey.
    pub fn check(
        &self,
        command: &str,
        work: &[Decides],
        obeyed: &[Obeyed],
        mut warn: impl FnMut(Diagnostic),
    ) -> Result<(), Diagnostic> {
        for (name, value) in self.0.iter().filter(|_| !work.is_empty()) {
            let Some((flag, decides)) = flag_of(name).and_then(|it| Some((it, it.decides?))) else {
                if !QUIET_STARTS.iter().any(|start| name.starts_with(start)) {
                    let message = format!("heeler takes no setting from `{name}`");
                    warn(Diagnostic::unplaced(message).into_warning());
                }
                continue;
            };
            let is_opposite = flag.opposite == Some(name);
            let has_effect = if is_opposite { is_false(value) } else { (flag.has_effect)(value) };
            // No flag of heeler's reads an opposite, so it counts even where the variable would not.
            let is_concerned = work.contains(&decides)
                || (is_opposite && !flag.instead.is_empty() && work.contains(&Decides::Order));
            if !is_concerned || !has_effect {
                continue;
            }
            let read = obeyed.iter().find(|(read, _)| {
                flag.spellings(None).any(|spelling| spelling == *read) && self.0.contains_key(read)
            });
            match read {
                // Terragrunt joins two lists, whereas of two single values the newer name wins.
                Some((read, true)) if self.0[read] != *value => {
                    let message = format!("`{read}` and `{name}` are both set, and differ");
                    return Err(Diagnostic::unplaced(message).with_help(format!(
                        "put both lists in `{read}`, with a comma between them"
                    )));
                }
                Some(_) => {}
                None => {
                    let and = if flag.instead.is_empty() { "" } else { ", and " };
                    let message = format!("`heeler {command}` does not support `{name}`");
                    return Err(Diagnostic::unplaced(message)
                        .with_help(format!("unset it for this command{and}{}", flag.instead)));
                }
            }
        }
        Ok(())
    }
}
