//! Keeps two configuration files of one folder from taking each other's local state.

use std::path::PathBuf;

use heeler_units::{CONFIG_FILE, relative};

use super::Job;
use crate::state::{Layout, Order, states_in};
use crate::{Failure, Outcome};

impl Job<'_> {
    /// The file that `--config` gives to this unit, as seen from it.
    pub(super) fn given_config(&self) -> Option<String> {
        let options = &self.session.options;
        let file = options.overrides.config.as_ref().filter(|_| self.unit() == options.directory);
        file.map(|file| relative(file, self.unit()))
    }

    /// Whether another file has deployed a state that stays in a cache of its own.
    ///
    /// Fails if this run would find that state, and take it for its own.
    pub(super) fn is_apart_from_other_config(&self) -> Outcome<bool> {
        let (home, given) = (self.title.record.current(), self.given_config());
        let earlier = home.and_then(|home| home.config.clone());
        if earlier == given {
            return Ok(false);
        }
        let mut states: Vec<PathBuf> = Vec::new();
        if let Some(home) = home {
            let held = home.held()?.into_iter().map(|(_, path)| path);
            states.extend(held.filter(|path| path.starts_with(&home.slot.cache)));
        }
        for store in &self.title.stores {
            states.extend(states_in(store)?);
        }
        let beside = Layout::implicit().resolved(self.unit()).held()?;
        let is_apart =
            beside.is_empty() && !states.iter().any(|it| it.starts_with(&self.slot.cache));
        states.extend(beside.into_iter().map(|(_, path)| path));
        let state = match (states.first(), self.order()?) {
            (None, _) | (_, Order::Migrate) => return Ok(false),
            (_, Order::Reconfigure) if is_apart => return Ok(true),
            (Some(state), _) => self.session.name(state),
        };
        let [earlier, given] = [&earlier, &given].map(|it| it.as_deref().unwrap_or(CONFIG_FILE));
        Err(Failure::new(
            format!("`{state}` counts as the state of `{earlier}`, and this run has `{given}`"),
            format!(
                "if `{given}` is that deployment, run `init -migrate-state` with it; if not, give it a `--download-dir` of its own and run `init -reconfigure` with both"
            ),
        ))
    }
}
