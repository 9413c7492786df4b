//! What a unit's configuration sees of the world during a simulation.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use heeler_eval::Phase;
use heeler_fs::Files;
use heeler_syntax::Span;
use heeler_units::{Evaluated, Inert, UnitHost};
use heeler_value::{Cause, Lack, Type, Value};

use crate::{Fence, Project, Stage};

/// Those of each unit, as its dependants see them.
pub(super) type Outputs = HashMap<PathBuf, Value>;

/// What may be different when the unit really runs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Doubts {
    /// An environment variable that is not set may be then, so its default proves nothing.
    pub defaults: bool,
    /// A file that is missing may be made by a dependency.
    pub files: bool,
    /// A unit without a source may be run in its own folder, by an older Terragrunt.
    pub cache: bool,
}

pub(super) struct Preview<'a> {
    files: Fence<'a>,
    stage: &'a Stage,
    outputs: &'a Outputs,
    doubts: Doubts,
    is_before_run: bool,
    pub missed_a_variable: Cell<bool>,
    /// The units whose outputs it was asked for.
    pub asked: RefCell<Vec<PathBuf>>,
}

impl<'a> Preview<'a> {
    pub(super) fn new(
        project: &'a Project<'_>,
        stage: &'a Stage,
        outputs: &'a Outputs,
        doubts: Doubts,
    ) -> Self {
        let mut files = project.fence();
        files.doubts_absence = doubts.files;
        let is_before_run = project.request.run.is_some();
        let (missed_a_variable, asked) = Default::default();
        Self { files, stage, outputs, doubts, is_before_run, missed_a_variable, asked }
    }
}

impl UnitHost for Preview<'_> {
    fn phase(&self) -> Phase {
        Phase::Preview
    }

    fn files(&self) -> Option<&dyn Files> {
        Some(&self.files)
    }

    fn environment(&self, name: &str, span: Span) -> Option<Value> {
        if let Some(given) = self.stage.environment.get(name) {
            return Some(given.as_str().into());
        }
        // Tokens and passwords come this way, so no message may quote it.
        let set = Inert::default()
            .environment(name, span)
            .map(|value| value.marked(heeler_value::Marks::SENSITIVE));
        self.missed_a_variable.set(self.missed_a_variable.get() || set.is_none());
        let unset = || {
            let reason = format!("the environment variable `{name}` is not set");
            Value::unknown(
                Type::String,
                Cause::lacking(Lack::EnvironmentVariable, reason, Some(span)),
            )
        };
        set.or_else(|| self.doubts.defaults.then(unset))
    }

    fn forgives_unset_variables(&self) -> bool {
        true
    }

    fn goes_past_obstacles(&self) -> bool {
        !self.is_before_run
    }

    fn outputs(&self, directory: &Path, span: Span) -> Evaluated<Value> {
        self.asked.borrow_mut().push(directory.to_owned());
        self.outputs
            .get(directory)
            .cloned()
            .map_or_else(|| Inert::default().outputs(directory, span), Ok)
    }
}
