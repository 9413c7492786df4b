//! Finding units that would overwrite each other's state.

use std::path::PathBuf;
use std::sync::Arc;

use heeler_project::{Project, RootPlan, StateKey};
use heeler_syntax::{Diagnostic, Span};

use crate::Outcome;
use crate::rules::SHARED_STATE_KEY;

/// A unit, and where it keeps its state.
pub(crate) struct Keeper {
    /// Units of different stages may be the same one, or get the rest of their key from the stage.
    key: (Option<Arc<str>>, StateKey),
    unit: PathBuf,
    start: Span,
}

impl Keeper {
    pub(crate) fn of(root: &RootPlan) -> Option<Self> {
        let unit = root.unit()?;
        Some(Self {
            key: (root.stage.clone(), unit.state.clone()?),
            unit: root.directory.clone(),
            start: unit.inputs.as_ref()?.1,
        })
    }
}

pub(crate) fn report(mut keys: Vec<Arc<Keeper>>, project: &Project<'_>, outcome: &mut Outcome) {
    keys.sort_by(|a, b| (&a.key, &a.unit).cmp(&(&b.key, &b.unit)));
    keys.dedup_by(|a, b| (&a.key, &a.unit) == (&b.key, &b.unit));
    for sharers in keys.chunk_by(|a, b| a.key == b.key) {
        let [first, second, rest @ ..] = sharers else { continue };
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        let message = format!(
            "`{}`, `{}`{more} keep their state at the same place in the `{}` backend, so each would destroy what the other made",
            project.name(&first.unit),
            project.name(&second.unit),
            first.key.1.backend
        );
        let error =
            Diagnostic::error(second.start, message).with_label(first.start, "the other unit");
        let help = "make the key from `path_relative_to_include()`; if both are deployed, split the state first";
        let units: Vec<PathBuf> = sharers.iter().map(|sharer| sharer.unit.clone()).collect();
        outcome.add(SHARED_STATE_KEY, error.with_help(help), &units);
    }
}
