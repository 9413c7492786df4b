//! One command line of Terragrunt's, read by the table.

use std::collections::BTreeMap;

use heeler_syntax::Diagnostic;

use crate::commands::{COMMANDS, FORMER_COMMANDS, FORMER_SHORTCUTS, REFUSED_COMMANDS, SHORTCUTS};
use crate::flags::{Fate, Flag, Takes, is_false};
use crate::table::FLAGS;
use crate::{Command, Variables};

type Parsed<T> = Result<T, Diagnostic>;

/// With one dash, these are the engine's flags of the same names.
const ENGINES_TOO: [&str; 3] = ["config", "filter", "parallelism"];

#[derive(Debug)]
pub struct Line {
    pub command: Command,
    /// The engine's command with its arguments, or whatever else the command takes.
    pub operands: Vec<String>,
    values: BTreeMap<&'static str, Vec<String>>,
    /// Each former spelling that was used, with the present one.
    outdated: BTreeMap<String, String>,
}

/// A word that starts with a dash.
struct Dashed<'w> {
    name: &'w str,
    value: Option<&'w str>,
    has_one_dash: bool,
}

impl<'w> Dashed<'w> {
    fn new(word: &'w str) -> Option<Self> {
        let bare =
            word.strip_prefix("--").or(word.strip_prefix('-')).filter(|it| !it.is_empty())?;
        let (name, value) = bare.split_once('=').map_or((bare, None), |(a, b)| (a, Some(b)));
        Some(Self { name, value, has_one_dash: !word.starts_with("--") })
    }

    fn old_name(&self) -> Option<&str> {
        self.name.strip_prefix("terragrunt-")
    }

    fn flag(&self, is_wanted: impl Fn(&Flag) -> bool) -> Option<&'static Flag> {
        let mut flags = FLAGS.iter().filter(|flag| is_wanted(flag) && !flag.commands.is_empty());
        match self.old_name() {
            Some(old) => (flags.clone().find(|flag| flag.old_names.contains(&old)))
                .or_else(|| flags.find(|flag| flag.name == old)),
            None => flags.find(|flag| flag.name == self.name || flag.alias == Some(self.name)),
        }
    }
}

/// The position of the first word from `start` on that is no flag, and no flag's value.
fn next_bare_word(words: &[String], mut start: usize) -> Option<usize> {
    while let Some(dashed) = Dashed::new(words.get(start).filter(|word| *word != "--")?) {
        let takes_value = dashed.flag(|_| true).is_some_and(|flag| flag.takes != Takes::Nothing);
        start += 1 + usize::from(takes_value && dashed.value.is_none());
    }
    Some(start)
}

fn unknown_command(name: &str) -> Diagnostic {
    let known = COMMANDS.iter().flat_map(|(_, names, _)| names.iter().copied());
    Diagnostic::unplaced(format!("there is no command `{name}`"))
        .suggesting(name, known.chain(SHORTCUTS.split(' ')))
        .or_help("`--help` lists the commands, and `run -- COMMAND` passes any other to the engine")
}

impl Line {
    pub fn parse(mut words: Vec<String>, variables: &Variables) -> Parsed<Self> {
        let (operands, values, outdated) = Default::default();
        let mut line = Self { command: Command::Help, operands, values, outdated };
        line.take_command(&mut words)?;
        line.take_flags(&words)?;
        if !line.is_on("help") && !line.is_on("version") {
            line.take_variables(variables)?;
        }
        Ok(line)
    }

    /// Removes the command's name from `words`, but for a shortcut, which is the engine's command too.
    fn take_command(&mut self, words: &mut Vec<String>) -> Parsed<()> {
        let Some(at) = next_bare_word(words, 0) else { return Ok(()) };
        let first = words[at].clone();
        let is_among = |names: &str| names.split(' ').any(|name| name == first);
        if let Some((_, now)) = FORMER_COMMANDS.iter().find(|(old, _)| *old == first) {
            self.outdated.insert(first, (*now).to_owned());
            words.splice(at..=at, now.split(' ').map(str::to_owned));
            return self.take_command(words);
        }
        if is_among(SHORTCUTS) || is_among(FORMER_SHORTCUTS) {
            self.outdated
                .extend((!is_among(SHORTCUTS)).then(|| (first.clone(), format!("run -- {first}"))));
            self.command = Command::Run;
            return Ok(());
        }
        if is_among("help version") {
            words[at] = format!("--{first}");
            return self.take_command(words);
        }
        let second = next_bare_word(words, at + 1);
        let pair = second.map(|second| format!("{first} {}", words[second]));
        let is_named = |name: &str| name == first || Some(name) == pair.as_deref();
        if let Some((name, help)) = REFUSED_COMMANDS.iter().find(|(name, _)| is_named(name)) {
            let message = format!("heeler does not support `terragrunt {name}`");
            return Err(Diagnostic::unplaced(message).with_help(*help));
        }
        match COMMANDS.iter().find(|(_, names, _)| names.iter().any(|name| is_named(name))) {
            Some((command, names, _)) => {
                self.command = *command;
                second.filter(|_| names[0].contains(' ')).map(|second| words.remove(second));
            }
            None if is_among("backend dag hcl info stack") => {
                pair.map_or(Ok(()), |pair| Err(unknown_command(&pair)))?
            }
            None => return Err(unknown_command(&first)),
        }
        words.remove(at);
        Ok(())
    }

    fn take_flags(&mut self, words: &[String]) -> Parsed<()> {
        let (command, mut words) = (self.command, words.iter());
        while let Some(word) = words.next().filter(|word| *word != "--") {
            let Some(dashed) = Dashed::new(word) else {
                self.operands.push(word.clone());
                continue;
            };
            let may_be_engines = command.passes_words_on() && !self.operands.is_empty();
            if may_be_engines && dashed.has_one_dash && ENGINES_TOO.contains(&dashed.name) {
                self.operands.push(word.clone());
                continue;
            }
            // Every command once took every flag.
            let is_harmless =
                |flag: &Flag| flag.fate == Fate::Accepted && dashed.old_name().is_some();
            let Some(flag) =
                dashed.flag(|it| it.is_for(command)).or_else(|| dashed.flag(is_harmless))
            else {
                if !may_be_engines || dashed.old_name().is_some() {
                    return Err(self.unknown_flag(&dashed));
                }
                self.operands.push(word.clone());
                continue;
            };
            let spelt = format!("--{}", dashed.name);
            let value = match (dashed.value, flag.takes) {
                (Some(value), _) => value,
                (None, Takes::Nothing) => "true",
                (None, _) => words
                    .next()
                    .filter(|word| *word != "--")
                    .ok_or_else(|| Diagnostic::unplaced(format!("`{spelt}` needs a value")))?,
            };
            if dashed.old_name().is_some() {
                self.outdated.insert(spelt.clone(), format!("--{}", flag.name));
            }
            self.set(flag, &spelt, value)?;
        }
        self.operands.extend(words.cloned());
        let most = match command {
            Command::Run | Command::StackRun | Command::Exec => usize::MAX,
            Command::StackOutput => 1,
            _ => 0,
        };
        self.operands.get(most).map_or(Ok(()), |extra| {
            let message = format!("`{}` does not take the argument `{extra}`", self.title());
            Err(Diagnostic::unplaced(message).with_help("name a folder with `--working-dir`"))
        })
    }

    /// A flag outranks its variables.
    fn take_variables(&mut self, variables: &Variables) -> Parsed<()> {
        let command = self.command;
        for flag in FLAGS.iter().filter(|flag| flag.is_for(command)) {
            if self.values.contains_key(flag.name) {
                continue;
            }
            let given =
                flag.spellings(Some(command)).filter_map(|it| Some((variables.get(&it)?, it)));
            let opposite = flag.opposite.filter(|name| variables.get(name).is_some_and(is_false));
            let all = given.chain(opposite.map(|name| ("true", name.to_owned())));
            for (value, name) in all.take(if flag.takes == Takes::List { usize::MAX } else { 1 }) {
                if name.starts_with("TERRAGRUNT_") {
                    self.outdated
                        .extend(flag.variable(Some(command)).map(|now| (name.clone(), now)));
                }
                self.set(flag, &name, value)?;
            }
        }
        Ok(())
    }

    fn set(&mut self, flag: &'static Flag, spelt: &str, value: &str) -> Parsed<()> {
        let is_true = matches!(&*value.to_ascii_lowercase(), "1" | "t" | "true");
        if flag.takes == Takes::Nothing
            && flag.fate != Fate::Accepted
            && !is_true
            && !is_false(value)
        {
            return Err(Diagnostic::unplaced(format!("`{spelt}` must be `true` or `false`")));
        }
        let has_effect = (flag.has_effect)(value);
        if flag.fate == Fate::Refused && has_effect {
            let message = format!("heeler does not support `{spelt}`");
            return Err(Diagnostic::unplaced(message).with_help(flag.note));
        }
        // An unset shell variable must not widen a run to every unit.
        if flag.takes == Takes::List && flag.fate == Fate::Works && value.trim().is_empty() {
            return Err(Diagnostic::unplaced(format!("`{spelt}` is empty")));
        }
        let values = self.values.entry(flag.name).or_default();
        if flag.takes != Takes::List {
            values.clear();
        }
        values.extend(has_effect.then(|| value.to_owned()));
        Ok(())
    }

    fn title(&self) -> String {
        format!("terragrunt {}", self.command.name()).trim_end().to_owned()
    }

    fn unknown_flag(&self, dashed: &Dashed<'_>) -> Diagnostic {
        let known = FLAGS.iter().filter(|flag| flag.is_for(self.command)).map(|flag| flag.name);
        Diagnostic::unplaced(format!("`{}` has no flag `--{}`", self.title(), dashed.name))
            .suggesting(dashed.old_name().unwrap_or(dashed.name), known)
            .or_help("`--help` lists its flags")
    }

    pub fn values(&self, name: &str) -> &[String] {
        debug_assert!(
            FLAGS.iter().any(|flag| flag.name == name && flag.fate == Fate::Works),
            "{name}"
        );
        self.values.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn is_on(&self, name: &str) -> bool {
        !self.values(name).is_empty()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.values(name).last().map(String::as_str)
    }

    /// The one of `choices` that a switch of its name or `--format` picks, or else the first.
    pub fn format(&self, choices: &[&'static str]) -> Parsed<&'static str> {
        let switched = choices
            .iter()
            .copied()
            .find(|name| self.values.get(name).is_some_and(|it| !it.is_empty()));
        let wanted = switched.or(self.text("format")).unwrap_or(choices[0]);
        choices.iter().copied().find(|choice| *choice == wanted).ok_or_else(|| {
            Diagnostic::unplaced(format!("`--format` must be one of {}", choices.join(", ")))
        })
    }

    /// One warning for all former spellings.
    pub fn warning(&self) -> Option<Diagnostic> {
        let pairs = self.outdated.iter().map(|(old, now)| format!("`{old}` is now `{now}`"));
        let pairs = pairs.collect::<Vec<_>>().join(", ");
        let message = format!("this has spellings from before Terragrunt 1.0: {pairs}");
        (!self.outdated.is_empty()).then(|| Diagnostic::unplaced(message).into_warning())
    }
}
