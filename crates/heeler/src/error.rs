//! How a command ends.

use std::process::ExitCode;

use heeler_syntax::{Diagnostic, Diagnostics, Trouble};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Success,
    /// A flaw in the user's files, or a failed unit.
    Failure,
    CouldNotRun,
    /// `-detailed-exitcode` found changes.
    Changes,
    /// What a child process ended with.
    Child(u8),
    Interrupted,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Success => 0,
            Exit::Failure => 1,
            Exit::CouldNotRun | Exit::Changes => 2,
            Exit::Child(code) => code,
            Exit::Interrupted => 130,
        })
    }
}

/// Why a command stopped.
#[derive(Debug)]
pub(crate) struct Error(pub Diagnostics);

pub(crate) type Result<T = Exit> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::unplaced(message).with_help(help).into()
    }

    pub(crate) fn exit(&self) -> Exit {
        if self.0.0.iter().any(|error| error.trouble == Trouble::Flaw) {
            Exit::Failure
        } else {
            Exit::CouldNotRun
        }
    }
}

impl<T: Into<Diagnostics>> From<T> for Error {
    fn from(errors: T) -> Self {
        Self(errors.into())
    }
}

#[cfg(test)]
mod tests {
    use heeler_syntax::{FileId, Span};

    use super::*;

    #[test]
    fn the_kind_of_trouble_decides_the_exit_code_and_the_place_does_not() {
        let flaw = Diagnostic::error(Span::new(FileId::DETACHED, 0..1), "wrong");
        let errors = [
            Diagnostic { span: None, ..flaw.clone() },
            flaw.clone(),
            flaw.into_obstacle(),
            Diagnostic::unplaced("missing"),
        ];
        let exits = errors.map(|error| Error::from(error).exit());
        assert_eq!(exits, [Exit::Failure, Exit::Failure, Exit::CouldNotRun, Exit::CouldNotRun]);
    }
}
