//! Which of Terragrunt's environment variables the flags of a command read.

use clap::{Arg, ArgAction, ArgMatches, Command};
use heeler_terragrunt::Decides::{self, Code, Engine, Order, Units};
use heeler_terragrunt::{Obeyed, Variables};
use heeler_units::config_in;

use crate::context::Context;
use crate::error::Result;

/// Makes each flag read the old name of its variable, if only that one is set.
pub(crate) fn with_old_names(command: Command) -> Command {
    let variables = Variables::of_process();
    if variables.is_empty() {
        return command;
    }
    let respell =
        |flag: Arg| match flag.get_env().and_then(|it| variables.spelling_of(it.to_str()?)) {
            Some(name) => flag.env(&*name.leak()),
            None => flag,
        };
    command.mut_args(respell).mut_subcommands(with_old_names)
}

/// The command that was given, as far as variables go.
pub(crate) struct Invoked {
    /// As typed, such as `foundation deploy`.
    name: String,
    obeyed: Vec<Obeyed>,
    /// Whether a flag such as `--deployed` makes it start the engine.
    reads_state: bool,
}

impl Invoked {
    pub(crate) fn new(mut command: &Command, mut matches: &ArgMatches) -> Self {
        let (mut words, mut obeyed) = (Vec::new(), Vec::new());
        loop {
            obeyed.extend(command.get_arguments().filter_map(|flag| {
                let is_list = matches!(flag.get_action(), ArgAction::Append);
                Some((flag.get_env()?.to_str()?.to_owned(), is_list))
            }));
            let Some((word, given)) = matches.subcommand() else { break };
            let Some(inner) = command.find_subcommand(word) else { break };
            words.push(word);
            (command, matches) = (inner, given);
        }
        let is_on = |flag| matches!(matches.try_get_one(flag), Ok(Some(true)));
        let checks_state = is_on("purge") || words == ["tenant", "set-missing-tag"];
        let reads_state = ["deployed", "units", "outputs"].into_iter().any(is_on)
            || (checks_state && !is_on("skip_state_check"));
        // Such a command has no flag for the engine, and reads the variable itself.
        obeyed.extend(reads_state.then(|| ("TG_TF_PATH".to_owned(), false)));
        Self { name: words.join(" "), obeyed, reads_state }
    }

    fn work(&self, context: &Context) -> &'static [Decides] {
        match &*self.name {
            "run" | "plan" | "apply" | "drift" | "foundation deploy" | "foundation test" => {
                &[Units, Order, Code, Engine]
            }
            "output" | "state" | "import" | "validate" | "destroy" => &[Units, Order, Code, Engine],
            "backend create" => &[Units, Code, Engine],
            "foundation docs" if self.reads_state => &[Units, Code, Engine],
            "graph" | "clean" => &[Units, Code],
            "tenant move" | "tenant delete" | "render" => &[Code, Engine],
            "tenant remove"
            | "tenant show"
            | "tenant list"
            | "tenant tree"
            | "tenant cost"
            | "tenant set-missing-tag"
                if self.reads_state =>
            {
                &[Code, Engine]
            }
            "eval" if config_in(&context.workspace, &context.directory).is_some() => {
                &[Code, Engine]
            }
            _ => &[],
        }
    }

    /// Fails for a variable that would change the command's work, and that it does not obey.
    pub(crate) fn check_variables(&self, context: &Context) -> Result<()> {
        let warn = |warning| context.report([&warning]);
        Ok(Variables::of_process().check(&self.name, self.work(context), &self.obeyed, warn)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_each_variable_that_a_flag_reads() {
        let mut pending = vec![crate::cli::definition()];
        while let Some(command) = pending.pop() {
            for name in command.get_arguments().filter_map(Arg::get_env) {
                let name = name.to_str().unwrap();
                let variables = Variables::new([(name.to_owned(), "set".to_owned())]);
                assert_eq!(variables.spelling_of(name).as_deref(), Some(name));
            }
            pending.extend(command.get_subcommands().cloned());
        }
    }
}
