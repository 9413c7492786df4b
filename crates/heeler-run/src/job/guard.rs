//! Keeps a destroy from pulling a unit out from under those that are deployed on it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use heeler_process::is_interrupted;
use heeler_syntax::Diagnostic;
use heeler_units::{Workspace, config_in};

use super::RunHost;
use crate::dependants::Dependants;
use crate::{Failure, Outcome, Queue, Session};

/// Finding out whether a unit is deployed starts the engine, so the search ends with this many.
const MAX_NAMED: usize = 20;

impl Session<'_> {
    fn dependants(&self) -> Outcome<&Dependants> {
        let running = |unit: &Path| RunHost::before_run(self, unit);
        let find = || Dependants::find(&self.invocation, running);
        self.dependants.get_or_init(find).as_ref().map_err(Clone::clone)
    }

    /// Each unit of the repository that names one of `targets` as a dependency and is not one itself, with that one.
    ///
    /// Warns of the units whose dependencies cannot be read.
    pub fn dependants_of(&self, targets: &HashSet<&Path>) -> Outcome<Vec<(PathBuf, PathBuf)>> {
        let all = self.dependants()?;
        let unreadable = all.unreadable.iter().map(|(unit, cause)| {
            format!("cannot tell what `{}` depends on: {cause}", self.name(unit))
        });
        for doubt in unreadable.chain(all.gaps.iter().cloned()) {
            self.warn_of(Diagnostic::unplaced(doubt));
        }
        Ok(all.of(targets))
    }

    /// Fails if a unit that stays deployed depends on one that `queue` would destroy.
    ///
    /// Each unit asks again in its turn, when it is known what really has been destroyed before it.
    pub fn guard_destroy(&self, queue: &Queue) -> Outcome {
        let command = &self.options.command;
        if !command.applies()
            || !command.destroys()
            || command.is_targeted()
            || self.options.is_forced
        {
            return Ok(());
        }
        self.require_no_deployed_dependants(&queue.units().collect(), "nothing was destroyed")
    }

    pub(crate) fn require_unneeded(&self, unit: &Path) -> Outcome {
        let outcome = format!("`{}` was not destroyed", self.name(unit));
        self.require_no_deployed_dependants(&[unit].into(), &outcome)
    }

    fn require_no_deployed_dependants(&self, targets: &HashSet<&Path>, outcome: &str) -> Outcome {
        let all = self.dependants()?;
        let known = all.of(targets).into_iter().map(|(unit, target)| {
            let line = format!("{} depends on {}", self.name(&unit), self.name(&target));
            (unit, Some(target), line)
        });
        let possible = all.unreadable.iter().filter(|(unit, _)| !targets.contains(&**unit)).map(
            |(unit, cause)| {
                (
                    unit.clone(),
                    None,
                    format!("{} may, as its dependencies cannot be read: {cause}", self.name(unit)),
                )
            },
        );
        let suspects: Vec<_> = known.chain(possible).collect();
        let (mut lines, mut rest) = (all.gaps.clone(), suspects.iter());
        while lines.len() < MAX_NAMED
            && let Some((dependant, target, line)) = rest.next()
        {
            match self.rests_on(dependant, target.as_deref(), &all.workspace) {
                _ if is_interrupted() => return Err(Failure::Interrupted),
                _ if all.deployed_otherwise.contains(dependant) => lines.push(line.clone()),
                Ok(false) => {}
                Err(failure) if target.is_some() => {
                    lines
                        .push(format!("{line} (its state cannot be read: {})", failure.headline()));
                }
                _ => lines.push(line.clone()),
            }
        }
        if lines.is_empty() || targets.is_empty() {
            return Ok(());
        }
        lines.extend(
            (rest.len() > 0).then(|| format!("and {} more, if they are deployed", rest.len())),
        );
        Err(Failure::new(
            format!(
                "{outcome}, as deployed units depend on what would be:\n  {}",
                lines.join("\n  ")
            ),
            "destroy those first, mend what cannot be read, or pass `--force` to leave them without it",
        ))
    }

    /// Whether `dependant` has a state that may rest on the workspace which `target` would lose.
    fn rests_on(
        &self,
        dependant: &Path,
        target: Option<&Path>,
        mounted: &Workspace,
    ) -> Outcome<bool> {
        let deployment = match self.deployment(dependant) {
            Ok(deployment) => deployment,
            Err(failure) => {
                let is_generated = config_in(self.workspace, dependant).is_some();
                if is_generated && !failure.is_missing_output() {
                    return Err(failure);
                }
                return match self.stored_states(dependant, mounted) {
                    Ok(states) => Ok(!states.is_empty()),
                    // None of its dependencies has a state, the target included, so nothing can be lost.
                    Err(_) if is_generated && self.is_as_new_as_its_dependencies(dependant)? => {
                        Ok(false)
                    }
                    Err(failure) => Err(failure),
                };
            }
        };
        let Some(target) = target.filter(|_| !deployment.workspaces.is_empty()) else {
            return Ok(!deployment.workspaces.is_empty());
        };
        if deployment.workspaces.contains(&deployment.selected) {
            return Ok(true);
        }
        // Where both have a workspace of one name, those two belong together.
        let own = self.deployment(target)?;
        Ok(deployment
            .workspaces
            .iter()
            .any(|name| *name == own.selected || !own.workspaces.contains(name)))
    }
}
