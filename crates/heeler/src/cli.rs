//! The top-level arguments.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use anstream::ColorChoice;
use clap::builder::FalseyValueParser;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use heeler_syntax::Diagnostic;

use crate::args::FormatArgs;
use crate::args::variables::{Invoked, with_old_names};
use crate::commands::{
    apply, backend, block, check, clean, completions, compliance, config, drift, eval, explain,
    fmt, foundation, graph, info, init, kit, lsp, manual, net, pipeline, plan, platform, render,
    report, run, tenant, terragrunt,
};
use crate::context::{Context, working_directory};
use crate::error::{Exit, Result};
use crate::ui;

/// Deploys and tests cloud foundations made of Terraform building blocks
#[derive(Parser)]
#[command(name = "heeler", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Act as if started in this folder
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        env = "TG_WORKING_DIR",
        help_heading = "Global options"
    )]
    working_dir: Option<PathBuf>,

    /// Print each process that heeler starts, and all that `check` could not check
    #[arg(long, global = true, alias = "debug", help_heading = "Global options")]
    verbose: bool,

    /// Use no colour, as with NO_COLOR
    #[arg(long, global = true, env = "TG_NO_COLOR", value_parser = FalseyValueParser::new(), help_heading = "Global options")]
    no_color: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Predict the first plan of each root and unit, with no init, credentials or network
    Check(check::Args),
    /// Explain a rule of `check`, or list them
    Explain(explain::Args),
    /// Serve an editor with findings, values and definitions, as a language server
    Lsp(lsp::Args),
    /// Ask who can reach what, and which range is free, from the source alone
    #[command(subcommand)]
    Net(net::Command),
    /// Deploy, test and inspect a foundation
    #[command(subcommand)]
    Foundation(foundation::Command),
    /// List, create, enable and compare building blocks
    #[command(subcommand)]
    Block(block::Command),
    /// Create tenants, and give them blocks
    #[command(subcommand)]
    Tenant(tenant::Command),
    /// Plan the units below this folder as one, each against its dependencies' planned outputs
    Plan(plan::Args),
    /// Apply a saved plan, and nothing else
    Apply(apply::Args),
    /// Find changes that were made outside the code
    Drift(drift::Args),
    /// Show a saved plan, or merge the reports of several runners into one
    Report(report::Args),
    /// Write a workflow for GitHub Actions or GitLab CI that checks, plans, applies and finds drift
    Pipeline(pipeline::Args),
    /// Add a platform to a foundation
    #[command(subcommand)]
    Platform(platform::Command),
    /// Create, import, update and apply kit modules
    #[command(subcommand)]
    Kit(kit::Command),
    /// Create, import and trace compliance controls
    #[command(subcommand)]
    Compliance(compliance::Command),
    /// Run the engine in this unit, or in all units below this folder
    Run(run::Args),
    /// Print the outputs of this unit, as `run -- output` does
    Output(run::VerbArgs),
    /// List, show, move or remove what this unit's state tracks, as `run -- state` does
    State(run::VerbArgs),
    /// Add an existing object to this unit's state, as `run -- import` does
    Import(run::VerbArgs),
    /// Have the engine validate this unit's code, as `run -- validate` does
    Validate(run::VerbArgs),
    /// Destroy what this unit manages, as `run -- destroy` does
    Destroy(run::VerbArgs),
    /// Print this unit's configuration, merged with its includes and evaluated
    Render(render::Args),
    /// Format the `.hcl` files below this folder
    Fmt(fmt::Args),
    /// Take Terragrunt's command line, as heeler does when it is started under that name
    Terragrunt(terragrunt::Args),
    /// Create the bucket and the lock table that hold the units' state
    #[command(subcommand)]
    Backend(backend::Command),
    /// Show the units below this folder and what they depend on
    Graph(graph::Args),
    /// Print the value of an expression
    Eval(eval::Args),
    /// Start a repository, empty or with the example foundation
    Init(init::Args),
    /// Remove the caches below this folder, except those that hold state
    Clean(clean::Args),
    /// Read and change the repository's settings
    #[command(subcommand)]
    Config(config::Command),
    /// Show the versions of heeler and of the tools that it uses
    Info(FormatArgs),
    /// Print the script that makes a shell complete heeler's commands
    Completions(completions::Args),
    /// Print the reference of every command
    Manual(manual::Args),
}

pub(crate) fn definition() -> clap::Command {
    Cli::command()
}

fn parse() -> std::result::Result<(Cli, Invoked), clap::Error> {
    let mut command = with_old_names(definition());
    let matches = command.try_get_matches_from_mut(std::env::args_os())?;
    let cli = Cli::from_arg_matches(&matches).map_err(|error| error.format(&mut command))?;
    Ok((cli, Invoked::new(&command, &matches)))
}

pub(crate) fn run() -> Exit {
    if let Some(args) = terragrunt::Args::of_process() {
        let context = Context::new(false);
        return conclude(Ok(terragrunt::run(args, &context)), || true, &context);
    }
    let (cli, invoked) = match parse() {
        Ok(parsed) => parsed,
        Err(error) => {
            let printed = error.print();
            if !error.use_stderr() {
                ui::check_write(printed);
            }
            return match (error.use_stderr(), drives_engine()) {
                (false, _) if ui::failed_write().is_none() => Exit::Success,
                (_, true) => Exit::Failure,
                (_, false) => Exit::CouldNotRun,
            };
        }
    };
    if cli.no_color {
        ColorChoice::Never.write_global();
    }
    // Freeing each parsed file just before the process ends would only take time.
    let mut context = ManuallyDrop::new(Context::new(cli.verbose));
    let result = working_directory(cli.working_dir.as_deref()).and_then(|directory| {
        context.directory = directory;
        invoked.check_variables(&context)?;
        dispatch(cli.command, &context)
    });
    conclude(result, drives_engine, &context)
}

fn conclude(result: Result, drives_engine: fn() -> bool, context: &Context) -> Exit {
    match result.and_then(|exit| require_written().map(|()| exit)) {
        _ if heeler_process::is_interrupted() => Exit::Interrupted,
        Ok(exit) => exit,
        Err(error) => {
            context.report(&error.0.0);
            if drives_engine() { Exit::Failure } else { error.exit() }
        }
    }
}

fn require_written() -> Result<()> {
    let cannot_write =
        |error| Diagnostic::unplaced(format!("cannot write to standard output: {error}"));
    ui::failed_write().map_or(Ok(()), |error| Err(cannot_write(error).into()))
}

/// For such a command every failure is 1, as 2 would mean "there are changes".
fn drives_engine() -> bool {
    let Ok(matches) = definition().ignore_errors(true).try_get_matches() else { return false };
    match matches.subcommand() {
        Some(("foundation", inner)) => matches!(inner.subcommand_name(), Some("deploy" | "test")),
        Some(("output" | "state" | "import" | "validate" | "destroy", _)) => true,
        other => matches!(other, Some(("run" | "plan" | "apply" | "drift" | "backend", _))),
    }
}

fn dispatch(command: Command, context: &Context) -> Result {
    match command {
        Command::Check(args) => check::run(args, context),
        Command::Explain(args) => Ok(explain::run(&args)),
        Command::Lsp(args) => lsp::run(&args, context),
        Command::Foundation(command) => foundation::run(command, context),
        Command::Net(command) => net::run(&command, context),
        Command::Manual(args) => manual::run(&args, definition()),
        Command::Block(command) => block::run(command, context),
        Command::Tenant(command) => tenant::run(command, context),
        Command::Plan(args) => plan::run(args, context),
        Command::Apply(args) => apply::run(args, context),
        Command::Drift(args) => drift::run(args, context),
        Command::Report(args) => Ok(report::run(&args, context)),
        Command::Pipeline(args) => pipeline::run(&args, context),
        Command::Platform(command) => platform::run(command, context),
        Command::Kit(command) => kit::run(command, context),
        Command::Compliance(command) => compliance::run(command, context),
        Command::Run(args) => run::run(args, context),
        Command::Output(args) => run::run_verb("output", args, context),
        Command::State(args) => run::run_verb("state", args, context),
        Command::Import(args) => run::run_verb("import", args, context),
        Command::Validate(args) => run::run_verb("validate", args, context),
        Command::Destroy(args) => run::run_verb("destroy", args, context),
        Command::Render(args) => render::run(args, context),
        Command::Fmt(args) => fmt::run(&args, context),
        Command::Terragrunt(args) => Ok(terragrunt::run(args, context)),
        Command::Backend(command) => backend::run(command, context),
        Command::Graph(args) => graph::run(args, context),
        Command::Eval(args) => eval::run(args, context),
        Command::Init(args) => init::run(&args, context),
        Command::Clean(args) => clean::run(&args, context),
        Command::Config(command) => config::run(command, context),
        Command::Info(args) => Ok(info::run(&args)),
        Command::Completions(args) => completions::run(&args),
    }
}
