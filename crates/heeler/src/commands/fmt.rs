//! `heeler fmt`

use std::io::Read;
use std::path::{Path, PathBuf};

use heeler_syntax::Diagnostic;
use heeler_units::{find_hcl_files, formatted};
use path_clean::clean;

use crate::context::Context;
use crate::error::{Exit, Result};
use crate::ui;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, or folders to search for `.hcl` files. `-` is standard input [default: this folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    manner: Formatting,
}

#[derive(clap::Args)]
pub(crate) struct Formatting {
    /// Change nothing, and exit 1 if a file needs formatting
    #[arg(long)]
    pub check: bool,

    /// Print what changes
    #[arg(long)]
    pub diff: bool,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result {
    if args.paths == [Path::new("-")] {
        return args.manner.standard_input(context);
    }
    let mut files = Vec::new();
    for path in args
        .paths
        .iter()
        .map(PathBuf::as_path)
        .chain(args.paths.is_empty().then_some(Path::new(".")))
    {
        let path = clean(context.directory.join(path));
        match path.is_dir() {
            true => files.extend(find_hcl_files(context.workspace.files(), &path, &[])?),
            false => files.push(path),
        }
    }
    Ok(args.manner.files(&files, context))
}

impl Formatting {
    pub(crate) fn standard_input(&self, context: &Context) -> Result {
        let mut text = String::new();
        std::io::stdin().read_to_string(&mut text).map_err(|error| {
            Diagnostic::unplaced(format!("cannot read standard input: {error}"))
        })?;
        let new = formatted(&context.workspace, Path::new("<stdin>"), &text)?;
        if self.check {
            return Ok(if new == text { Exit::Success } else { Exit::Failure });
        }
        ui::unmasked_to_stdout(new);
        Ok(Exit::Success)
    }

    /// A file that cannot be formatted is left alone, and does not stop the others.
    pub(crate) fn files(&self, files: &[PathBuf], context: &Context) -> Exit {
        let mut exit = Exit::Success;
        for path in files {
            match self.file(path, context) {
                Ok(is_changed) if is_changed && self.check && exit == Exit::Success => {
                    exit = Exit::Failure
                }
                Ok(_) => {}
                Err(error) => {
                    context.report(&error.0.0);
                    exit = error.exit();
                }
            }
        }
        exit
    }

    fn file(&self, path: &Path, context: &Context) -> Result<bool> {
        let name = context.name(path);
        let old = std::fs::read_to_string(path)
            .map_err(|error| Diagnostic::unplaced(format!("cannot read `{name}`: {error}")))?;
        let new = formatted(&context.workspace, path, &old)?;
        if new == old {
            return Ok(false);
        }
        if self.diff {
            let mut options = diffy::DiffOptions::new();
            options.set_original_filename(format!("old/{name}"));
            options.set_modified_filename(format!("new/{name}"));
            ui::data_to_stdout(options.create_patch(&old, &new).to_string());
        }
        if self.check {
            ui::to_stderr(format_args!("{name} needs formatting"));
        } else {
            context.write(path, new)?;
            ui::to_stderr(format_args!("formatted {name}"));
        }
        Ok(true)
    }
}
