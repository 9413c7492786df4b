//! What heeler knows of one of Terragrunt's flags, and of the variables that stand for it.

use crate::Command;

/// The part of a command's work that a variable has a say in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decides {
    /// Which units of many are taken.
    Units,
    /// When one of many units starts, and whether it does after a failure.
    Order,
    /// Which files make up a unit, and where they are copied to.
    Code,
    /// How the engine is run, and as whom.
    Engine,
    /// It concerns only Terragrunt's own output, or asks for what heeler does anyway.
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    Nothing,
    Text,
    /// It may be repeated, and a variable has commas between the values.
    List,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Works,
    /// It has no meaning here.
    Accepted,
    Refused,
}

pub(crate) struct Flag {
    pub name: &'static str,
    pub alias: Option<&'static str>,
    pub takes: Takes,
    pub commands: &'static [&'static [Command]],
    pub fate: Fate,
    /// What it does, why it need do nothing, or what to do in its place.
    pub note: &'static str,
    /// What followed `--terragrunt-`, and in capitals `TERRAGRUNT_`.
    pub old_names: &'static [&'static str],
    /// A variable that turns it on by being false.
    pub opposite: Option<&'static str>,
    pub has_variable: bool,
    /// The commands in which its variable has the command's name in it, as in `TG_LIST_DAG`.
    pub prefixed_in: &'static [Command],
    /// Whether a value departs from the default.
    pub has_effect: fn(&str) -> bool,
    /// For heeler's own commands, which stop at the variable if they do not obey it. `None` if
    /// they only warn.
    pub decides: Option<Decides>,
    /// What to do with those, in place of setting it.
    pub instead: &'static str,
}

pub(crate) fn is_false(value: &str) -> bool {
    matches!(&*value.to_ascii_lowercase(), "0" | "f" | "false")
}

pub(crate) const fn text(name: &'static str, commands: &'static [&'static [Command]]) -> Flag {
    Flag {
        name,
        alias: None,
        takes: Takes::Text,
        commands,
        fate: Fate::Refused,
        note: "",
        old_names: &[],
        opposite: None,
        has_variable: true,
        prefixed_in: &[],
        has_effect: |value| !value.is_empty(),
        decides: None,
        instead: "",
    }
}

pub(crate) const fn list(name: &'static str, commands: &'static [&'static [Command]]) -> Flag {
    Flag { takes: Takes::List, ..text(name, commands) }
}

pub(crate) const fn switch(name: &'static str, commands: &'static [&'static [Command]]) -> Flag {
    Flag { takes: Takes::Nothing, has_effect: |value| !is_false(value), ..text(name, commands) }
}

impl Flag {
    pub(crate) const fn works(self, note: &'static str) -> Self {
        Self { fate: Fate::Works, note, ..self }
    }

    pub(crate) const fn accepted(self, note: &'static str) -> Self {
        Self { fate: Fate::Accepted, note, decides: Some(Decides::Nothing), ..self }
    }

    pub(crate) const fn refused(self, note: &'static str) -> Self {
        Self { fate: Fate::Refused, note, instead: note, ..self }
    }

    pub(crate) const fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub(crate) const fn formerly(self, old_names: &'static [&'static str]) -> Self {
        Self { old_names, ..self }
    }

    pub(crate) const fn opposite(self, variable: &'static str) -> Self {
        Self { opposite: Some(variable), ..self }
    }

    pub(crate) const fn without_variable(self) -> Self {
        Self { has_variable: false, ..self }
    }

    pub(crate) const fn prefixed_in(self, prefixed_in: &'static [Command]) -> Self {
        Self { prefixed_in, ..self }
    }

    pub(crate) const fn only_if(self, has_effect: fn(&str) -> bool) -> Self {
        Self { has_effect, ..self }
    }

    pub(crate) const fn decides(self, decides: Decides) -> Self {
        Self { decides: Some(decides), ..self }
    }

    pub(crate) const fn instead(self, instead: &'static str) -> Self {
        Self { instead, ..self }
    }

    pub(crate) fn is_for(&self, command: Command) -> bool {
        self.commands.iter().any(|group| group.contains(&command))
    }

    /// Its present variable. `command` is `None` for heeler's own commands.
    pub(crate) fn variable(&self, command: Option<Command>) -> Option<String> {
        let prefix = match command.filter(|command| self.prefixed_in.contains(command)) {
            Some(Command::Bootstrap) => "tg-".to_owned(),
            Some(command) => format!("{}-", command.name()),
            None => String::new(),
        };
        self.has_variable.then(|| capitals(&format!("tg-{prefix}{}", self.name)))
    }

    pub(crate) fn old_variables(&self) -> impl Iterator<Item = String> {
        self.old_names.iter().map(|name| capitals(&format!("terragrunt-{name}")))
    }

    /// Terragrunt's `backend bootstrap` reads only `TG_TG_*`, and so may make another store than its
    /// runs will use.
    pub(crate) fn present_variables(
        &self,
        command: Option<Command>,
    ) -> impl Iterator<Item = String> {
        let usual = self.variable(None).filter(|usual| {
            command == Some(Command::Bootstrap) && self.variable(command).as_ref() != Some(usual)
        });
        self.variable(command).into_iter().chain(usual)
    }

    /// The strongest first.
    pub(crate) fn spellings(&self, command: Option<Command>) -> impl Iterator<Item = String> {
        self.present_variables(command).chain(self.old_variables())
    }
}

fn capitals(name: &str) -> String {
    name.to_uppercase().replace('-', "_")
}
