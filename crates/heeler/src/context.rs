//! What every command gets.

use std::path::{Path, PathBuf};

use heeler_repo::Repository;
use heeler_syntax::{Diagnostic, Span};
use heeler_units::{Workspace, relative};

use crate::error::Result;

pub(crate) struct Context {
    pub workspace: Workspace,
    /// Absolute. Paths in reports are relative to it.
    pub directory: PathBuf,
    pub is_verbose: bool,
}

impl Context {
    /// Its `directory` is still to be set.
    pub(crate) fn new(is_verbose: bool) -> Self {
        Self { workspace: Workspace::default(), directory: PathBuf::new(), is_verbose }
    }

    pub(crate) fn name(&self, path: &Path) -> String {
        relative(path, &self.directory)
    }

    /// The file and the line where `span` starts.
    pub(crate) fn line_of(&self, span: impl Into<Option<Span>>) -> Option<(String, usize)> {
        let place = self.workspace.sources.position(span.into())?;
        Some((self.name(&place.file.path), place.start.0))
    }

    /// Replaces one of the user's files.
    pub(crate) fn write(&self, path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
        let cannot =
            |error| Diagnostic::unplaced(format!("cannot write `{}`: {error}", path.display()));
        Ok(heeler_fs::write_file(path, contents.as_ref()).map_err(cannot)?)
    }

    pub(crate) fn repository(&self) -> Result<Repository<'_>> {
        Ok(Repository::containing(&self.directory, &self.workspace)?)
    }
}

/// Keeps links unresolved, as the shell and Terragrunt do: cache folders are named after this path.
pub(crate) fn working_directory(chosen: Option<&Path>) -> Result<PathBuf> {
    let real = std::env::current_dir().map_err(|error| {
        Diagnostic::unplaced(format!("cannot find the current folder: {error}"))
    })?;
    let is_same =
        |path: &PathBuf| path.is_absolute() && path.canonicalize().is_ok_and(|path| path == real);
    let current = std::env::var_os("PWD").map(path_clean::clean).filter(is_same).unwrap_or(real);
    let directory = path_clean::clean(current.join(chosen.unwrap_or(Path::new("."))));
    if !directory.is_dir() {
        return Err(Diagnostic::unplaced(format!(
            "`--working-dir`: there is no folder `{}`",
            directory.display()
        ))
        .into());
    }
    Ok(directory)
}
