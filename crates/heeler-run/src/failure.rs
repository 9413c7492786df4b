//! Why a unit, or a step of it, did not succeed.

use std::io;
use std::path::Path;

use heeler_process::{CloudError, Error, Finished, Holder, is_interrupted, mask_text};
use heeler_syntax::{Diagnostic, Diagnostics, Topic};

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub enum Failure {
    /// Something that heeler found wrong, and has not shown yet.
    Problem(Diagnostics),
    /// A child process failed. `is_shown` tells whether the user saw what it printed.
    Exited {
        error: Box<Diagnostic>,
        stdout: String,
        stderr: String,
        is_shown: bool,
        /// `None` if a signal ended it.
        code: Option<i32>,
    },
    Interrupted,
}

impl Failure {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::unplaced(message).with_help(help).into()
    }

    /// For a call to a cloud that was made in order to reach `goal`.
    pub(crate) fn of_cloud(goal: &str, error: CloudError) -> Self {
        match error {
            CloudError::Process(error) => error.into(),
            other => Diagnostic::unplaced(format!("cannot {goal}: {other}")).into(),
        }
    }

    /// Whether a unit cannot be evaluated until a dependency has outputs.
    pub(crate) fn is_missing_output(&self) -> bool {
        matches!(self, Self::Problem(problems) if problems.0.iter().any(|it| it.topic == Topic::MissingOutput))
    }

    /// What to tell the user, including output that they have not seen.
    pub fn diagnostics(&self) -> Diagnostics {
        match self {
            Self::Problem(problems) => problems.clone(),
            Self::Exited { error, is_shown: true, .. } => (**error).clone().into(),
            Self::Exited { error, stderr, .. } => {
                let said = anstream::adapter::strip_str(stderr.trim());
                Diagnostic { message: format!("{}\n{said}", error.message), ..(**error).clone() }
                    .into()
            }
            Self::Interrupted => Diagnostic::unplaced("interrupted").into(),
        }
    }

    /// One line for a summary: the title of the engine's first error, or else heeler's own words.
    pub fn headline(&self) -> String {
        let text = mask_text(&self.text());
        let title = text
            .lines()
            .find_map(|line| line.trim_start_matches(['│', ' ']).strip_prefix("Error: "));
        match (self, title) {
            (Self::Exited { error, .. }, Some(title)) => format!("{}: {title}", error.message),
            (Self::Exited { error, .. }, None) => error.message.clone(),
            _ => text.lines().next().unwrap_or_default().to_owned(),
        }
    }

    /// The text that the patterns of `errors` and `error_hook` are matched against.
    pub(crate) fn text(&self) -> String {
        match self {
            Self::Exited { error, stderr, .. } => {
                format!("{}\n{}", anstream::adapter::strip_str(stderr), error.message)
            }
            _ => self.diagnostics().summary(),
        }
    }
}

impl From<Diagnostics> for Failure {
    fn from(problems: Diagnostics) -> Self {
        Self::Problem(problems)
    }
}

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Self::Problem(problem.into())
    }
}

impl From<Failure> for Diagnostics {
    fn from(failure: Failure) -> Self {
        failure.diagnostics()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self::Interrupted,
            Error::Cannot(action, cause) => {
                Diagnostic::unplaced(format!("cannot {action}: {cause}")).into()
            }
            Error::Busy(name, holder) => {
                let Holder { process, user, host, since, command, .. } = *holder;
                Self::new(
                    format!(
                        "`{name}` is busy: {user}@{host} has been running `{command}` there since {since} (process {process})"
                    ),
                    "wait for it to end; if that process is gone, the engine that it started is still finishing",
                )
            }
        }
    }
}

/// Adds to an error of the file system what was being done, and to which file.
pub(crate) trait Doing<T> {
    fn doing(self, verb: &str, path: &Path) -> Outcome<T>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, verb: &str, path: &Path) -> Outcome<T> {
        self.map_err(|error| {
            Diagnostic::unplaced(format!("cannot {verb} `{}`: {error}", path.display())).into()
        })
    }
}

/// How a child ended. `what` names it in the error, and `is_shown` if the user saw what it printed.
pub(crate) trait Ending: Sized {
    fn into_failure(self, what: &str, is_shown: bool) -> Failure;

    fn require_success(self, what: &str, is_shown: bool) -> Outcome<Self>;
}

impl Ending for Finished {
    fn into_failure(self, what: &str, is_shown: bool) -> Failure {
        if is_interrupted() {
            return Failure::Interrupted;
        }
        let how = self
            .status
            .code()
            .map_or_else(|| self.status.to_string(), |code| format!("exit status {code}"));
        let error = Box::new(Diagnostic::unplaced(format!("{what} failed with {how}")));
        let Self { stdout, stderr, status } = self;
        Failure::Exited { error, stdout, stderr, is_shown, code: status.code() }
    }

    fn require_success(self, what: &str, is_shown: bool) -> Outcome<Self> {
        if self.status.success() { Ok(self) } else { Err(self.into_failure(what, is_shown)) }
    }
}
