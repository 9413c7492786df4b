//! The effects that a unit's configuration can have, behind a trait.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use heeler_eval::Phase;
use heeler_fs::Files;
use heeler_syntax::Span;
use heeler_value::{Type, Value};

use crate::{Evaluated, Role};

/// What the user asked for, as far as configuration can see it.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// The engine's command and its arguments.
    pub arguments: Vec<String>,
    /// The command that the user gave. It differs while a dependency's outputs are read.
    pub original_command: String,
    pub features: BTreeMap<String, String>,
    /// Where heeler was started.
    pub directory: PathBuf,
    pub overrides: crate::Overrides,
}

impl Invocation {
    pub fn command(&self) -> &str {
        self.arguments.first().map_or("", String::as_str)
    }
}

/// A `run_cmd` call.
#[derive(Debug)]
pub struct CommandRequest<'a> {
    pub directory: &'a Path,
    /// Never empty.
    pub words: &'a [&'a str],
    pub is_quiet: bool,
    pub cache: CommandCache,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandCache {
    PerDirectory,
    Global,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AwsIdentity {
    AccountId,
    AccountAlias,
    Arn,
    UserId,
}

/// The provided methods have no effect and answer "opaque".
pub trait UnitHost {
    fn phase(&self) -> Phase;

    /// What `file()` and its kin see, if that is not all of the workspace's files.
    fn files(&self) -> Option<&dyn Files> {
        None
    }

    /// `None` if the variable is not set.
    fn environment(&self, name: &str, _span: Span) -> Option<Value> {
        std::env::var_os(name).map(|value| value.to_string_lossy().as_ref().into())
    }

    /// Whether `get_env` without a default is opaque, not an error, for a variable that is not set.
    fn forgives_unset_variables(&self) -> bool {
        false
    }

    /// Whether evaluation goes on past what would stop a run: a feature that heeler refuses, or a
    /// file that it cannot read. Such a value is opaque, and [`Unit::take_refusals`] lists the first.
    ///
    /// [`Unit::take_refusals`]: crate::Unit::take_refusals
    fn goes_past_obstacles(&self) -> bool {
        false
    }

    /// Whether the result will be applied later, so that no mock may stand in for an output to come.
    ///
    /// Mocks that belong to the configuration still count, as they would for `apply`.
    fn is_for_later_apply(&self) -> bool {
        false
    }

    /// Whether a unit whose outputs are not known will turn out to have none.
    fn stays_without_outputs(&self, _directory: &Path) -> bool {
        false
    }

    fn run_command(&self, _request: &CommandRequest<'_>, span: Span) -> Result<Value, String> {
        Ok(Value::opaque(Type::String, "it comes from `run_cmd`, which was not run", Some(span)))
    }

    fn aws_identity(&self, _: AwsIdentity, _: &Role, span: Span) -> Result<Value, String> {
        Ok(Value::opaque(Type::String, "it needs AWS credentials", Some(span)))
    }

    /// The clear text of a file that sops has encrypted.
    fn decrypt(&self, _path: &Path, span: Span) -> Result<Value, String> {
        Ok(Value::opaque(Type::String, "it comes from sops, which was not run", Some(span)))
    }

    /// The outputs of the unit in `directory`, as an object. It is empty before the first apply.
    fn outputs(&self, _directory: &Path, span: Span) -> Evaluated<Value> {
        Ok(Value::opaque(Type::Dynamic, "it is an output of another unit", Some(span)))
    }
}

/// A host that runs nothing, for commands that only read.
#[derive(Default)]
pub struct Inert {
    pub forgives_unset_variables: bool,
}

impl UnitHost for Inert {
    fn phase(&self) -> Phase {
        Phase::Preview
    }

    fn forgives_unset_variables(&self) -> bool {
        self.forgives_unset_variables
    }
}
