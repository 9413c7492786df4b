//! `heeler eval`

use heeler_eval::{Host, Phase, Standalone};
use heeler_run::{EngineCommand, Options, Session};
use heeler_syntax::ast::Expr;
use heeler_syntax::{Diagnostic, parse_expression};
use heeler_units::config_in;
use heeler_value::{Marks, Secrets, Value};

use crate::args::driver::watch_interrupts;
use crate::args::role::RoleArgs;
use crate::args::selection::FeatureArgs;
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::ui::{self, Format, RunConsole};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// In a unit it can use `local`, `inputs`, `include`, `dependency` and Terragrunt's functions
    #[arg(value_name = "EXPR")]
    expression: String,

    /// Text is HCL; json is what `jsonencode` gives
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Print sensitive values too
    #[arg(long)]
    show_sensitive: bool,

    /// The engine that reads a dependency's outputs [default: tofu, else terraform]
    #[arg(long, value_name = "PROGRAM", env = "TG_TF_PATH")]
    tf_path: Option<String>,

    #[command(flatten)]
    features: FeatureArgs,

    #[command(flatten)]
    role: RoleArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Result {
    // A heredoc's marker needs a line break after it.
    let file = context.workspace.sources.add("<expression>", format!("{}\n", args.expression));
    let expr = parse_expression(file.id, &file.text)?;
    let value = match config_in(&context.workspace, &context.directory) {
        Some(_) => in_unit(&expr, &args, context)?,
        None => {
            let host = Host { phase: Phase::Run, files: context.workspace.files() };
            Standalone { directory: &context.directory, host }.evaluate(&expr)?
        }
    };
    let text = match (args.format, args.show_sensitive) {
        (Format::Text, true) => value.to_hcl(Secrets::Show),
        (Format::Text, false) => value.to_hcl(Secrets::Hide),
        (Format::Json, false) if value.deep_marks().contains(Marks::SENSITIVE) => {
            return Err(Diagnostic::error(expr.span, "this value is sensitive")
                .with_help("pass `--show-sensitive` to print it")
                .into());
        }
        (Format::Json, _) => {
            value.to_json().map_err(|error| Diagnostic::error(expr.span, error.to_string()))?
        }
    };
    ui::unmasked_to_stdout(text + "\n");
    Ok(Exit::Success)
}

fn in_unit(expr: &Expr, args: &Args, context: &Context) -> Result<Value> {
    let options = Options {
        command: EngineCommand::named("console"),
        features: args.features.to_map(),
        directory: context.directory.clone(),
        engine: args.tf_path.clone(),
        role: args.role.to_role(),
        ..Options::default()
    };
    watch_interrupts()?;
    Ok(Session::new(&context.workspace, &RunConsole::new(context), options)
        .evaluate(&context.directory, expr)?)
}
