//! Questions about one unit, whose answers may need its state or its dependencies'.

use std::path::{Path, PathBuf};

use heeler_syntax::ast::Expr;
use heeler_units::{Evaluated, Rendering, Unit};
use heeler_value::Value;

use super::outputs::{read_outputs, read_states};
use super::{Job, RunHost};
use crate::session::Deployment;
use crate::state::{Record, Snapshot, States};
use crate::{Outcome, Session, Tracked};

impl Session<'_> {
    /// Evaluates `expr` in `unit`, running what that takes.
    pub fn evaluate(&self, unit: &Path, expr: &Expr) -> Evaluated<Value> {
        Unit::load(self.context(&RunHost::new(self, unit)), unit)?.evaluate(expr)
    }

    /// The unit's whole configuration, running what that takes.
    pub fn render(&self, directory: &Path) -> Evaluated<Rendering> {
        let host = RunHost::new(self, directory);
        let unit = Unit::load(self.context(&host), directory)?;
        let rendering = unit.rendering();
        self.warn_of(unit.take_warnings());
        rendering
    }

    /// Where the unit's cache is, where the engine runs, and which engine that is.
    pub fn locate(&self, directory: &Path) -> Outcome<(PathBuf, PathBuf, String)> {
        let host = RunHost::new(self, directory);
        let config = Unit::load(self.context(&host), directory)?.config()?;
        let workdir = config.source.working_directory(&config.cache_directory, directory);
        let engine = self.engine(config.engine.as_ref())?.name().to_string();
        Ok((config.cache_directory, workdir, self.options.engine.clone().unwrap_or(engine)))
    }

    /// As whom the unit reaches AWS. Empty if it assumes no role.
    pub fn role_arn(&self, directory: &Path) -> Evaluated<String> {
        let host = RunHost::new(self, directory);
        Ok(self.options.role.over(&Unit::load(self.context(&host), directory)?.role()?).arn)
    }

    /// The unit's outputs as an object, which is empty before its first deploy.
    pub fn deployed_outputs(&self, unit: &Path) -> Evaluated<Value> {
        read_outputs(&RunHost::new(self, unit), unit).or_else(|errors| {
            if self.lacks_state(unit) { Ok(Value::empty_object()) } else { Err(errors) }
        })
    }

    /// What the unit manages, in all of its workspaces. Finding out may initialise it.
    pub fn tracked_by(&self, unit: &Path) -> Outcome<Vec<Tracked>> {
        let job = Job::open(self, unit, None)?;
        let mut states = job.all_states()?;
        // A local state is read from its file, which only the engine can decrypt.
        if states.values().any(Snapshot::is_encrypted) {
            states = job.access()?.initialized().states()?;
        }
        Ok(states.values().flat_map(|state| state.tracked()).collect())
    }

    /// As [`Self::tracked_by`], but also for a unit whose dependencies have no outputs yet.
    pub fn managed_by(&self, unit: &Path) -> Outcome<Vec<Tracked>> {
        match self.tracked_by(unit) {
            Err(failure) if failure.is_missing_output() => {
                let states = self.stored_states(unit, self.workspace)?;
                Ok(states.iter().flat_map(|(_, state)| state.tracked()).collect())
            }
            other => other,
        }
    }

    /// Finding out may initialise the unit.
    pub(crate) fn deployment(&self, unit: &Path) -> Outcome<Deployment> {
        let key = unit.to_owned();
        // Not within the memo: this may wait for a unit whose own turn is asking the same.
        let found = self.deployments.get(&key).unwrap_or_else(|| {
            let (selected, states): (String, States) = read_states(self, unit)?;
            Ok(Deployment { selected, workspaces: states.into_keys().collect() })
        });
        if found.is_ok() { self.deployments.get_or_compute(key, || found) } else { found }
    }

    /// Whether the unit's selected workspace is new, as far as a plan needs to know.
    ///
    /// Where its backend cannot be reached yet, this is an inference. No guard may rest on it.
    pub fn lacks_state(&self, unit: &Path) -> bool {
        match self.deployment(unit) {
            Ok(deployment) => !deployment.workspaces.contains(&deployment.selected),
            Err(failure) if failure.is_missing_output() => {
                self.is_as_new_as_its_dependencies(unit).unwrap_or(false)
            }
            Err(_) => false,
        }
    }

    /// With one dependency that is deployed, the unit may be too, and have gained the others since.
    pub(crate) fn is_as_new_as_its_dependencies(&self, unit: &Path) -> Outcome<bool> {
        let was_deployed = Record::read(unit)?.is_some_and(|record| record.has_deployed());
        let edges = Unit::load(self.context(&RunHost::new(self, unit)), unit)?.edges()?;
        Ok(!was_deployed && edges.iter().all(|edge| self.lacks_state(&edge.directory)))
    }
}
