//! A unit's turn in `backend create`, and the same step before a run that asks for it.

use heeler_units::{RemoteState, Unit};

use super::{Job, RunHost};
use crate::{Outcome, Report, Session};

/// Evaluates no more of the unit than names its store, as its dependencies may have no outputs yet.
pub(crate) fn create_store(session: &Session<'_>, report: &mut Report) -> Outcome {
    let host = RunHost::new(session, &report.unit);
    let unit = Unit::load(session.context(&host), &report.unit)?;
    unit.validate()?;
    let state = unit.remote_state()?.as_ref().map(RemoteState::new).transpose()?;
    let has_store = match state {
        Some(state) => session.create_store(&state, &unit.role()?, &unit.env_vars_for("init")?)?,
        None => false,
    };
    if !has_store {
        report.summary = Some("it names no S3 or GCS store for heeler to create".to_owned());
    }
    Ok(())
}

impl Job<'_> {
    pub(super) fn create_store_if_asked(&self) -> Outcome {
        let is_asked = self.session.options.bootstraps_backend;
        let Some(state) = self.config.remote_state.as_ref().filter(|_| is_asked) else {
            return Ok(());
        };
        self.session.create_store(state, &self.config.role, &self.env_vars("init")).map(drop)
    }
}
