//! Handing a run's roles to the programs that it starts.

use std::sync::Arc;

use heeler_process::Environment;
use heeler_units::Role;

use super::{AssumedRole, profile};
use crate::{Failure, Outcome, Session};

impl Session<'_> {
    /// The role that the flags and `configured` name, if they name one. Nothing is asked of AWS yet.
    pub(crate) fn role(&self, configured: &Role) -> Outcome<Option<Arc<AssumedRole>>> {
        let role = self.options.role.over(configured);
        let open = || AssumedRole::new(role.clone(), &self.options.directory).map(Arc::new);
        (!role.arn.is_empty()).then(|| self.roles.get_or_compute(role.clone(), open)).transpose()
    }

    /// The variables that make a short-lived child act as the role. Empty if there is none.
    pub(crate) fn role_keys(&self, configured: &Role) -> Outcome<Environment> {
        let Some(role) = self.role(configured)? else { return Ok(Environment::new()) };
        Ok(role.keys(|failure| self.warn_unless_interrupted(failure))?.variables())
    }

    /// Makes an engine with `environment` act as the role, however long it runs.
    pub(crate) fn act_as(&self, configured: &Role, environment: &mut Environment) -> Outcome {
        let Some(role) = self.role(configured)? else { return Ok(()) };
        role.keys(|failure| self.warn_unless_interrupted(failure))?;
        profile::select(&role.keys_file(), environment)
    }

    /// To be called now and then while an engine runs.
    pub(crate) fn keep_role(&self, configured: &Role) {
        if let Err(failure) = self.role_keys(configured) {
            self.warn_unless_interrupted(failure);
        }
    }

    fn warn_unless_interrupted(&self, failure: Failure) {
        if !matches!(failure, Failure::Interrupted) {
            self.warn_of(failure);
        }
    }
}
