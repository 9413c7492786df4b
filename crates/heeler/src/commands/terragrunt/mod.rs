//! `heeler terragrunt`, and heeler under that name.

mod hcl;
mod running;
mod units;

use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::path::Path;

use anstream::ColorChoice;
use heeler_syntax::Diagnostic;
use heeler_terragrunt::{Command, Line, Variables};
use heeler_units::TERRAGRUNT_VERSION;

use crate::context::{Context, working_directory};
use crate::error::{Exit, Result};
use crate::ui;

const NAME: &str = "terragrunt";

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Args {
    /// What you would give to Terragrunt. `heeler terragrunt --help` lists it
    #[arg(value_name = "ARGS", trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

impl Args {
    /// Those of this process, if it stands in for Terragrunt. None of them is heeler's own flag.
    pub(crate) fn of_process() -> Option<Self> {
        let mut words = std::env::args_os().peekable();
        let is_named = words.next().is_some_and(|program| Path::new(&program).ends_with(NAME));
        (is_named || words.next_if(|word| word == NAME).is_some())
            .then(|| Self { words: words.collect() })
    }
}

/// As in Terragrunt, any failure of its own is 1.
pub(crate) fn run(args: Args, outer: &Context) -> Exit {
    let mut context = ManuallyDrop::new(Context::new(outer.is_verbose));
    let result = parse(args).and_then(|line| {
        if line.is_on("no-color") {
            ColorChoice::Never.write_global();
        }
        let given = (!outer.directory.as_os_str().is_empty()).then_some(&*outer.directory);
        context.directory = working_directory(line.text("working-dir").map(Path::new).or(given))?;
        context.report(&line.warning());
        dispatch(&line, &context)
    });
    match result {
        Ok(Exit::CouldNotRun) => Exit::Failure,
        Ok(exit) => exit,
        Err(error) => {
            context.report(&error.0.0);
            Exit::Failure
        }
    }
}

fn parse(args: Args) -> Result<Line> {
    let words =
        args.words.into_iter().map(OsString::into_string).collect::<std::result::Result<_, _>>();
    let words =
        words.map_err(|word| Diagnostic::unplaced(format!("`{}` is not UTF-8", word.display())))?;
    Ok(Line::parse(words, &Variables::of_process())?)
}

fn dispatch(line: &Line, context: &Context) -> Result {
    let print = |text: String| {
        ui::data_to_stdout(text);
        Ok(Exit::Success)
    };
    match line.command {
        _ if line.is_on("version") => print(format!("{NAME} version v{TERRAGRUNT_VERSION}\n")),
        command if line.is_on("help") => print(heeler_terragrunt::help(command)),
        Command::Help => print(heeler_terragrunt::help(Command::Help)),
        Command::Bootstrap => running::bootstrap(line, context),
        Command::Run | Command::StackRun | Command::Exec => running::run(line, context),
        Command::Find | Command::List | Command::Graph => {
            let (text, warnings) =
                heeler_terragrunt::list(line, &context.workspace, &context.directory)?;
            context.report(&warnings.0);
            print(text)
        }
        Command::Format => hcl::format(line, context),
        Command::Validate => hcl::validate(line, context),
        Command::Render => units::render(line, context),
        Command::Info => units::info(line, context),
        Command::StackGenerate => units::generate_stacks(line, context),
        Command::StackOutput => units::stack_outputs(line, context),
        Command::StackClean => units::clean_stacks(context),
    }
}
