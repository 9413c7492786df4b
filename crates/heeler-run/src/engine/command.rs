//! A command of the engine, parsed once, as Go's `flag` package and the engine parse it.

use heeler_process::{Environment, variable_in};

use crate::{Failure, Outcome};

/// The engine puts this variable's words, and those of `TF_CLI_ARGS_<command>`, before all others.
pub(crate) const ARGUMENTS_VARIABLE: &str = "TF_CLI_ARGS";

const WITH_SUBCOMMANDS: &[&str] = &["state", "workspace", "env", "providers", "metadata"];

/// Written without `=`, these take the next word. Any other flag is a switch.
const WITH_VALUES: &[&str] = &[
    "backend-config",
    "backup",
    "backup-out",
    "cloud-run",
    "config",
    "deprecation",
    "exclude",
    "exclude-file",
    "filter",
    "from-module",
    "fs-mirror",
    "generate-config-out",
    "id",
    "invoke",
    "json-into",
    "junit-xml",
    "lock-timeout",
    "lockfile",
    "module",
    "module-depth",
    "net-mirror",
    "out",
    "parallelism",
    "plan",
    "platform",
    "plugin-dir",
    "replace",
    "state",
    "state-out",
    "target",
    "target-file",
    "test-directory",
    "type",
    "var",
    "var-file",
];

/// The commands in which a flag of that list is a switch after all.
const SWITCHES: &[(&str, &str)] = &[("show", "state"), ("show", "config"), ("console", "plan")];

/// Where a word came from, in the order in which the engine reads them. The last one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    /// `TF_CLI_ARGS_<command>`
    CommandVariable,
    /// `TF_CLI_ARGS`
    SharedVariable,
    /// `extra_arguments` and `remote_state`
    Unit,
    Typed,
    Heeler,
}

impl Origin {
    pub(crate) fn is_variable(self) -> bool {
        self < Self::Unit
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Flag {
    pub name: String,
    pub value: Option<String>,
    pub origin: Origin,
    /// As it was spelt.
    pub words: Vec<String>,
}

impl Flag {
    pub(crate) fn sets_variables(&self) -> bool {
        matches!(&*self.name, "var" | "var-file")
    }

    /// Whether it has a say in what a plan holds.
    pub(crate) fn shapes_plan(&self) -> bool {
        self.sets_variables()
            || matches!(&*self.name, "target" | "target-file" | "exclude" | "exclude-file")
            || matches!(&*self.name, "destroy" | "refresh" | "refresh-only" | "replace")
    }

    /// The flag as one word, with one dash.
    pub(crate) fn word(&self) -> String {
        match &self.value {
            Some(value) => format!("-{}={value}", self.name),
            None => format!("-{}", self.name),
        }
    }

    fn is_on(&self) -> bool {
        WITH_VALUES.contains(&&*self.name)
            || !matches!(self.value.as_deref(), Some("0" | "f" | "F" | "false" | "False" | "FALSE"))
    }
}

/// What a command needs of the unit's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StateUse {
    /// It works whatever the state holds. The commands that repair a state are among these.
    None,
    Reads,
    /// It writes the state, or plans what will.
    Changes,
}

#[derive(Clone, Debug, Default)]
pub struct EngineCommand {
    /// The command, and its subcommand if it has one.
    head: Vec<String>,
    flags: Vec<Flag>,
    /// All from the first word that is no flag, with the `--` that may stand before it.
    rest: Vec<(Origin, String)>,
    /// Whether a flag that came from a variable has been taken out.
    overrides_variables: bool,
}

impl EngineCommand {
    /// The command that the user typed, with what heeler's own environment adds to it.
    pub fn typed(words: &[String]) -> Outcome<Self> {
        Self::parse(words)?.in_environment(&Environment::new())
    }

    /// `words` with each flag before the first operand, where the engine looks for it.
    pub fn flags_first(words: &[String]) -> Outcome<Vec<String>> {
        let (mut command, mut operands) = (Self::parse(words)?, Vec::new());
        while command.rest.first().is_some_and(|(_, word)| word != "--") {
            let rest: Vec<String> = command.rest.drain(..).map(|(_, word)| word).collect();
            operands.push((Origin::Typed, rest[0].clone()));
            command = command.with(Origin::Typed, &rest[1..])?;
        }
        let at = usize::from(!command.rest.is_empty());
        command.rest.splice(at..at, operands);
        Ok(command.typed_words())
    }

    /// A command without flags.
    pub fn named(name: &str) -> Self {
        Self { head: name.split(' ').map(str::to_owned).collect(), ..Self::default() }
    }

    pub(crate) fn parse(words: &[String]) -> Outcome<Self> {
        let length = match words {
            [first, ..] if first.starts_with('-') => {
                return Err(Failure::new(
                    format!("expected the engine's command, found `{first}`"),
                    "give the command first, as in `-- plan -out=x`",
                ));
            }
            [first, second, ..] if WITH_SUBCOMMANDS.contains(&&**first) => {
                1 + usize::from(!second.starts_with('-'))
            }
            _ => words.len().min(1),
        };
        let (head, tail) = words.split_at(length);
        Self { head: head.to_vec(), ..Self::default() }.with(Origin::Typed, tail)
    }

    /// Adds `words`, after any others of the same origin.
    pub(crate) fn with(mut self, origin: Origin, words: &[impl AsRef<str>]) -> Outcome<Self> {
        let mut words = words.iter().map(AsRef::as_ref).peekable();
        while let Some(word) = words.next_if(|word| word.starts_with('-') && !is_end_of_flags(word))
        {
            let bare = word.strip_prefix("--").unwrap_or(&word[1..]);
            let (name, mut value) =
                bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value)));
            let mut spelt = vec![word.to_owned()];
            if value.is_none()
                && WITH_VALUES.contains(&name)
                && !SWITCHES.contains(&(self.name(), name))
            {
                value = Some(words.next().ok_or_else(|| {
                    Failure::new(
                        format!("`-{name}` needs a value"),
                        format!("write `-{name}=VALUE`"),
                    )
                })?);
                spelt.extend(value.map(str::to_owned));
            }
            let (name, value) = (name.to_owned(), value.map(str::to_owned));
            self.flags.push(Flag { name, value, origin, words: spelt });
        }
        self.rest.extend(words.map(|word| (origin, word.to_owned())));
        self.flags.sort_by_key(|flag| flag.origin);
        self.rest.sort_by_key(|(origin, _)| *origin);
        Ok(self)
    }

    /// With the words of `TF_CLI_ARGS*` as a child would see them, given `environment`.
    pub(crate) fn in_environment(mut self, environment: &Environment) -> Outcome<Self> {
        self.flags.retain(|flag| !flag.origin.is_variable());
        self.rest.retain(|(origin, _)| !origin.is_variable());
        for (origin, name) in [
            (Origin::CommandVariable, self.own_variable()),
            (Origin::SharedVariable, ARGUMENTS_VARIABLE.to_owned()),
        ] {
            let text = variable_in(environment, &name).unwrap_or_default();
            let words = shlex::split(&text).ok_or_else(|| {
                Failure::new(format!("`{name}` has a quote that is not closed"), "close it")
            })?;
            self = self.with(origin, &words)?;
        }
        Ok(self)
    }

    /// With `-auto-approve` if the engine would ask. A typed `-auto-approve=false` still wins.
    pub fn approve(&mut self) {
        if self.needs_approval() {
            let (name, origin) = ("auto-approve".to_owned(), Origin::Typed);
            let first = self.flags.partition_point(|flag| flag.origin < origin);
            let words = vec![format!("-{name}")];
            self.flags.insert(first, Flag { name, value: None, origin, words });
        }
    }

    pub(crate) fn without(mut self, is_unwanted: impl Fn(&Flag) -> bool) -> Self {
        let removed = self.flags.extract_if(.., |flag| is_unwanted(flag));
        self.overrides_variables |= removed.filter(|flag| flag.origin.is_variable()).count() > 0;
        self
    }

    /// With `operand` in the place of any that it had.
    pub(crate) fn on(mut self, operand: String) -> Self {
        self.overrides_variables |= self.rest.iter().any(|(origin, _)| origin.is_variable());
        Self { rest: vec![(Origin::Heeler, operand)], ..self }
    }

    pub fn name(&self) -> &str {
        self.head.first().map_or("", String::as_str)
    }

    pub(crate) fn subcommand(&self) -> &str {
        self.head.get(1).map_or("", String::as_str)
    }

    pub(crate) fn flags(&self) -> &[Flag] {
        &self.flags
    }

    /// Whether the flag is given, and its last mention does not switch it off.
    pub fn is_on(&self, name: &str) -> bool {
        self.last(name).is_some_and(Flag::is_on)
    }

    pub(crate) fn is_off(&self, name: &str) -> bool {
        self.last(name).is_some_and(|flag| !flag.is_on())
    }

    /// Like [`Self::is_on`], for a flag on the command line itself.
    pub(crate) fn is_typed(&self, name: &str) -> bool {
        self.last(name).is_some_and(|flag| flag.is_on() && flag.origin == Origin::Typed)
    }

    fn last(&self, name: &str) -> Option<&Flag> {
        self.flags.iter().rfind(|flag| flag.name == name)
    }

    pub(crate) fn values<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s str> {
        self.flags
            .iter()
            .filter(move |flag| flag.name == name)
            .filter_map(|flag| flag.value.as_deref())
    }

    /// The first word that is no flag.
    pub(crate) fn operand(&self) -> Option<&str> {
        self.rest.iter().map(|(_, word)| word.as_str()).find(|word| *word != "--")
    }

    /// The first word on the command line itself that is no flag.
    pub(super) fn typed_operand(&self) -> Option<&str> {
        self.rest.iter().find(|(origin, _)| *origin == Origin::Typed).map(|(_, word)| word.as_str())
    }

    /// Each `-var` and `-var-file`, as one word.
    pub fn variables(&self) -> Vec<String> {
        self.flags.iter().filter(|flag| flag.sets_variables()).map(Flag::word).collect()
    }

    pub(crate) fn applies(&self) -> bool {
        let is_help = |flag: &Flag| matches!(&*flag.name, "h" | "help") && flag.value.is_none();
        matches!(self.name(), "apply" | "destroy") && !self.flags.iter().any(is_help)
    }

    pub fn plan_file(&self) -> Option<&str> {
        self.operand().filter(|_| self.applies())
    }

    /// Whether its words ask for a destroy, or for the plan of one. A plan file may be one too.
    pub fn destroys(&self) -> bool {
        self.name() == "destroy" || self.is_on("destroy")
    }

    pub(crate) fn is_targeted(&self) -> bool {
        self.last("target").or(self.last("target-file")).is_some()
    }

    /// Whether it leaves a part of the configuration alone.
    pub fn is_partial(&self) -> bool {
        self.is_targeted()
            || self.last("exclude").or(self.last("exclude-file")).is_some()
            || self.is_on("refresh-only")
    }

    /// Whether the engine would show a plan and wait for a yes.
    pub fn needs_approval(&self) -> bool {
        self.applies() && !self.is_on("auto-approve") && self.plan_file().is_none()
    }

    /// Whether its standard output is data that the user asked for, which must arrive unchanged.
    pub fn prints_data(&self) -> bool {
        match (self.name(), self.subcommand()) {
            ("output" | "console" | "graph" | "metadata", _) => true,
            ("state", "pull" | "list")
            | ("providers", "schema")
            | ("workspace", "list" | "show") => true,
            (name, _) => self.is_on("show-sensitive") || (name == "show" && self.is_on("json")),
        }
    }

    pub(crate) fn state_use(&self) -> StateUse {
        match (self.name(), self.subcommand()) {
            ("output" | "show" | "console", _) | ("state", "list" | "pull" | "show") => {
                StateUse::Reads
            }
            ("plan" | "apply" | "destroy" | "refresh" | "import" | "taint" | "untaint", _) => {
                StateUse::Changes
            }
            ("state", subcommand) if subcommand != "push" => StateUse::Changes,
            _ => StateUse::None,
        }
    }

    pub(crate) fn writes_state(&self) -> bool {
        (self.state_use() == StateUse::Changes && self.name() != "plan")
            || self.subcommand() == "push"
    }

    pub fn typed_words(&self) -> Vec<String> {
        self.typed_words_and(&[])
    }

    /// With the `implied` flags, which come last before the operands.
    pub(crate) fn typed_words_and(&self, implied: &[&str]) -> Vec<String> {
        let flags = self.flags.iter().filter(|flag| flag.origin == Origin::Typed);
        // `approve` has added its flag as a typed one, which would then show twice.
        let flags = flags.filter(|flag| !implied.contains(&&*flag.word()));
        let operands = self.rest.iter().filter(|(origin, _)| *origin == Origin::Typed);
        let words = self.head.iter().chain(flags.flat_map(|flag| &flag.words)).map(String::as_str);
        let words = words.chain(implied.iter().copied()).chain(operands.map(|(_, word)| &**word));
        words.map(str::to_owned).collect()
    }

    /// What the engine is started with. The words of variables stay there, out of `ps`.
    pub(crate) fn arguments(&self) -> Vec<String> {
        self.head.iter().cloned().chain(self.words_from(|origin| !origin.is_variable())).collect()
    }

    /// `environment`, changed so that its variables hold no flag that was taken out.
    pub(crate) fn environment(&self, environment: &Environment) -> Environment {
        let mut environment = environment.clone();
        if self.overrides_variables {
            let words = self.words_from(Origin::is_variable);
            // Only a NUL cannot be quoted, and no variable holds one.
            let text = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
            environment.insert(self.own_variable(), text);
            environment.insert(ARGUMENTS_VARIABLE.to_owned(), String::new());
        }
        environment
    }

    fn words_from(&self, is_wanted: impl Fn(Origin) -> bool) -> Vec<String> {
        let flags = self.flags.iter().filter(|flag| is_wanted(flag.origin));
        let rest = self.rest.iter().filter(|(origin, _)| is_wanted(*origin));
        flags.flat_map(|flag| &flag.words).chain(rest.map(|(_, word)| word)).cloned().collect()
    }

    fn own_variable(&self) -> String {
        format!("{ARGUMENTS_VARIABLE}_{}", self.head.join("_").replace('-', "_"))
    }
}

fn is_end_of_flags(word: &str) -> bool {
    matches!(word, "-" | "--")
}

pub(crate) fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(line: &str, variables: &[(&str, &str)]) -> EngineCommand {
        let blank = [("TF_CLI_ARGS", ""), ("TF_CLI_ARGS_apply", "")];
        let pairs = blank.iter().chain(variables);
        let environment = pairs.map(|(name, text)| ((*name).into(), (*text).into())).collect();
        let words = shlex::split(line).unwrap();
        EngineCommand::parse(&words).unwrap().in_environment(&environment).unwrap()
    }

    #[test]
    fn a_destroy_is_known_in_every_spelling() {
        for (line, destroys) in [
            ("destroy", true),
            ("destroy -destroy=false", true),
            ("apply -destroy", true),
            ("apply --destroy", true),
            ("apply -destroy=1", true),
            ("apply -destroy=t", true),
            ("apply --destroy=TRUE", true),
            ("apply -parallelism 4 -destroy", true),
            ("apply -destroy=0 -destroy", true),
            ("apply -destroy -destroy=F", false),
            ("apply -var -destroy", false),
            ("apply -- -destroy", false),
            ("apply -var=destroy=true", false),
        ] {
            assert_eq!(command(line, &[]).destroys(), destroys, "{line}");
        }
    }

    #[test]
    fn a_plan_file_is_the_first_word_that_no_flag_takes() {
        for (line, file) in [
            ("apply -parallelism 4", None),
            ("apply --lock-timeout 5m -var-file x", None),
            ("apply -auto-approve saved", Some("saved")),
            ("apply -lock saved", Some("saved")),
            ("apply -- -saved", Some("-saved")),
            ("apply -help saved", None),
            ("show saved", None),
        ] {
            let parsed = command(line, &[]);
            assert_eq!(parsed.plan_file(), file, "{line}");
            assert_eq!(parsed.typed_words(), shlex::split(line).unwrap());
        }
        assert!(command("apply -parallelism 4", &[]).needs_approval());
    }

    #[test]
    fn the_command_line_outranks_the_unit_and_the_unit_the_variables() {
        let (on, off) = ("-destroy", "-destroy=false");
        assert!(command("apply", &[("TF_CLI_ARGS_apply", "'-destroy'")]).destroys());
        assert!(!command("plan", &[("TF_CLI_ARGS_apply", on)]).destroys());
        assert!(command("apply", &[("TF_CLI_ARGS_apply", off), ("TF_CLI_ARGS", on)]).destroys());
        let from_unit = |line| {
            command(line, &[("TF_CLI_ARGS", off)]).with(Origin::Unit, &[on]).unwrap().destroys()
        };
        assert!(from_unit("apply") && !from_unit("apply -destroy=false"));
        assert!(command("state rm a.b", &[("TF_CLI_ARGS_state_rm", "-dry-run")]).is_on("dry-run"));
    }

    #[test]
    fn a_flag_that_is_taken_out_leaves_its_variable() {
        let variables =
            [("TF_CLI_ARGS", "-lock=false"), ("TF_CLI_ARGS_apply", "-var 'a=b c' -json")];
        let parsed = command("apply saved", &variables);
        assert!(parsed.environment(&Environment::new()).is_empty());
        let edited = parsed.without(|flag| flag.name == "json");
        let environment = edited.environment(&Environment::new());
        assert_eq!(edited.arguments(), ["apply", "saved"]);
        assert_eq!(environment["TF_CLI_ARGS"], "");
        assert_eq!(
            shlex::split(&environment["TF_CLI_ARGS_apply"]).unwrap(),
            ["-var", "a=b c", "-lock=false"]
        );
    }

    #[test]
    fn approval_yields_to_a_typed_no() {
        for (line, asks) in [("apply", false), ("apply -auto-approve=0", true)] {
            let mut parsed = command(line, &[("TF_CLI_ARGS", "-auto-approve=false")]);
            parsed.approve();
            assert_eq!(parsed.needs_approval(), asks, "{line}");
        }
    }

    #[test]
    fn words_that_the_engine_would_misread_are_refused() {
        for line in ["-chdir=x plan", "plan -var"] {
            assert!(EngineCommand::parse(&shlex::split(line).unwrap()).is_err(), "{line}");
        }
        let unclosed = Environment::from([("TF_CLI_ARGS".into(), "-var 'a".into())]);
        assert!(EngineCommand::named("plan").in_environment(&unclosed).is_err());
    }
}
