//! `heeler render`

use heeler_run::{EngineCommand, Options, Session};
use heeler_units::{RENDER_COMMAND, Rendering};
use heeler_value::Secrets;

use crate::args::driver::watch_interrupts;
use crate::args::role::RoleArgs;
use crate::args::selection::FeatureArgs;
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::ui::{self, Format, RunConsole};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Text is HCL; json has the fields that Terragrunt gives
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// The same as `--format json`
    #[arg(long, conflicts_with = "format")]
    json: bool,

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
    let options = Options {
        command: EngineCommand::named(RENDER_COMMAND),
        features: args.features.to_map(),
        directory: context.directory.clone(),
        engine: args.tf_path.filter(|name| !name.is_empty()),
        role: args.role.to_role(),
        ..Options::default()
    };
    watch_interrupts()?;
    let console = RunConsole::beside_report(context, true);
    let session = Session::new(&context.workspace, &console, options);
    session.select_here()?;
    let secrets = if args.show_sensitive { Secrets::Show } else { Secrets::Hide };
    let is_json = args.json || args.format == Format::Json;
    ui::unmasked_to_stdout(text(&session.render(&context.directory)?, is_json, secrets)?);
    Ok(Exit::Success)
}

pub(crate) fn text(rendering: &Rendering, is_json: bool, secrets: Secrets) -> Result<String> {
    Ok(if is_json { rendering.to_json(secrets)? } else { rendering.to_hcl(secrets) })
}
