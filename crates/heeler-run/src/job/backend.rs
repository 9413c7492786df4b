//! Noticing that a unit's backend has changed, before the engine gets to act on it.

use heeler_units::{Config, Evaluated};

use super::Job;
use crate::state::{Access, Backup, Fate, Home, Layout, Order, Place, SavedBackend, Storage};
use crate::workdir::Workdir;
use crate::{EngineCommand, Outcome};

impl Job<'_> {
    pub(super) fn access(&self) -> Outcome<Access<'_>> {
        Ok(Access {
            engine: &self.engine,
            setup: &self.setup,
            directory: &self.workdir.path,
            environment: self.state_environment()?,
            variables: self.state_variables()?,
            lock: Some(&self.lock),
        })
    }

    pub(super) fn storage(&self) -> Outcome<Storage> {
        Ok(Storage::of(
            &self.setup,
            &self.quiet_init()?.values("backend-config").collect::<Vec<_>>(),
        ))
    }

    /// Where the engine keeps the state of a module without a backend.
    pub(super) fn own_place(&self) -> Place {
        Place::new(None, &self.workdir.path)
    }

    /// The states in [`Self::own_place`] that a backend at `place` would never read.
    fn strays(&self, place: &Place) -> Outcome<Vec<(String, std::path::PathBuf)>> {
        let mut states = Layout::implicit().resolved(&self.workdir.path).held()?;
        states.retain(|(workspace, path)| place.file(workspace).as_ref() != Some(path));
        Ok(states)
    }

    /// Whether the record describes this working directory as it is.
    pub(super) fn is_at_home(&self) -> Outcome<bool> {
        let Some(home) = self.title.record.current() else { return Ok(false) };
        let place = Place::new(home.backend.as_ref(), &self.workdir.path);
        Ok(home.slot == self.slot
            && home.config == self.given_config()
            && home.workdir == self.workdir.path
            && home.copied.is_none()
            && home.backend == SavedBackend::read(&self.data_directory())?
            && home.place().is_same(&place)
            && self.strays(&place)?.is_empty())
    }

    pub(super) fn involves_host(&self) -> bool {
        self.setup.is_hosted()
            || self.title.record.current().is_some_and(|home| home.place().is_hosted())
    }

    /// Settles the state with the backend that `init` is about to set up.
    ///
    /// Returns false if only that `init` can tell the backend. The engine then refuses a changed one.
    pub(super) fn connect(&mut self, init: &EngineCommand, order: Order) -> Outcome<bool> {
        let (data, home) = (self.data_directory(), self.title.record.current());
        let present = SavedBackend::read(&data)?;
        let has_own_files = !Layout::implicit().resolved(&self.workdir.path).held()?.is_empty();
        let has_state = match home.map(Home::place) {
            Some(Place::Files(layout)) => !layout.held()?.is_empty(),
            other => other.is_some(),
        };
        let is_typed = init.flags().iter().any(|flag| {
            flag.name == "backend-config" && flag.origin == crate::engine::Origin::Typed
        });
        // The note of a remote backend may hold settings that no file does.
        let may_be_partial = present.as_ref().is_some_and(|backend| backend.layout().is_none());
        let settings = self.backend_settings()?;
        let is_unchanged = present.is_some()
            && !is_typed
            && home.is_some_and(|home| home.backend == present && home.settings == settings)
            && matches!(order, Order::None | Order::AlwaysReconfigure);
        let backend = if self.involves_host() || self.setup.has_errors {
            // Code that does not parse may hide a backend, and the engine is about to say what is wrong.
            return Ok(false);
        } else if self.setup.backend.is_none() {
            None
        } else if is_unchanged {
            present
        } else if !has_state && !has_own_files && !may_be_partial {
            SavedBackend::install(None, &data)?;
            return Ok(true);
        } else {
            let overrides: Vec<&str> = init.values("backend-config").collect();
            match self.access()?.declared(&overrides) {
                Ok((_, backend)) => Some(backend),
                // The engine may still have settings that were typed for an earlier `init`, or ask for them.
                Err(_)
                    if !has_own_files
                        && (present.is_some() || order == Order::Reconfigure)
                        && order != Order::Migrate =>
                {
                    return Ok(false);
                }
                Err(failure) => return Err(failure),
            }
        };
        self.follow(backend.clone(), init, order)?;
        SavedBackend::install(backend.as_ref(), &data).map(|()| true)
    }

    /// Makes `backend` the unit's, and moves the state there if it must and may.
    pub(super) fn follow(
        &mut self,
        backend: Option<SavedBackend>,
        init: &EngineCommand,
        order: Order,
    ) -> Outcome {
        backend.iter().for_each(|backend| self.title.record.unseal(backend));
        let mut home = Home::new(self.slot.clone(), self.workdir.path.clone(), backend);
        (home.settings, home.config) = (self.backend_settings()?, self.given_config());
        home.note_workspace()?;
        let (to, overwrites) = (home.place(), order == Order::Migrate && init.is_on("force-copy"));
        let fate = match self.title.record.current().map(Home::place) {
            None => Fate::Moved,
            Some(from) if from.is_same(&to) => Fate::Moved,
            Some(from) if from.is_hosted() || to.is_hosted() || order == Order::Reconfigure => {
                Fate::Left
            }
            Some(from)
                if order == Order::AlwaysReconfigure && !self.is_first_backend(&from, &to) =>
            {
                Fate::Left
            }
            Some(from) => self.transfer(&from, &mut home, order, overwrites)?,
        };
        let strays = self.strays(&to)?;
        if order == Order::Reconfigure || to.is_hosted() {
            let backup = Backup::new(self.unit());
            for (workspace, path) in &strays {
                self.take_away(&backup, workspace, path, &to)?;
                let kept = self.session.name(&backup.directory);
                self.session.console.note(&format!("the earlier local state is kept in {kept}"));
            }
        } else if !strays.is_empty() {
            self.transfer(&self.own_place(), &mut home, order, overwrites)?;
        }
        self.record_home(home, fate, order)
    }

    fn record_home(&mut self, home: Home, fate: Fate, order: Order) -> Outcome {
        let (unit, to) = (self.unit().to_owned(), home.place());
        let previous = self.title.record.current().cloned();
        let mut homes = self.title.record.homes.iter();
        let is_back = homes.any(|known| known.is_left && known.place().is_same(&to));
        self.title.record.arrive(&unit, home, fate, order == Order::Reconfigure);
        if is_back {
            self.session.owners.forget_taken_states(&unit, &mut self.title.record)?;
        }
        self.title.record.save(&unit)?;
        let Some(previous) = previous.filter(|previous| !previous.place().is_same(&to)) else {
            return Ok(());
        };
        if fate == Fate::Moved && previous.data_directory() != self.data_directory() {
            SavedBackend::install(None, &previous.data_directory())?;
        }
        let known = self.title.record.current().map(|home| &home.deployed);
        let mut unknown = previous
            .deployed
            .keys()
            .filter(|name| known.is_none_or(|known| !known.contains_key(*name)));
        if let Some(workspace) =
            unknown.next().filter(|_| fate == Fate::Left && !self.involves_host())
        {
            self.warn(
                format!(
                    "`{}` goes on with {}, and does not take along its state in {}",
                    self.name(),
                    self.describe(&to, workspace),
                    self.describe(&previous.place(), workspace)
                ),
                "`-reconfigure` asks for that; what the earlier state tracks stays as it is",
            );
        }
        Ok(())
    }

    /// After an apply: a bootstrap has just made the store that its own backend now names.
    pub(super) fn follow_bootstrap(
        &mut self,
        evaluate: impl FnOnce() -> Evaluated<Config>,
    ) -> Outcome {
        let backend_of = |config: &Config| {
            let files = config
                .generate
                .iter()
                .filter(|file| file.contents.contains("backend"))
                .map(|file| file.contents.clone());
            files
                .chain(config.remote_state.iter().flat_map(|state| state.init_arguments()))
                .collect::<Vec<_>>()
        };
        let is_settled = self.storage()? == Storage::Remote || heeler_process::is_interrupted();
        let config = if is_settled { None } else { evaluate().ok() };
        let Some(config) = config.filter(|config| backend_of(config) != backend_of(&self.config))
        else {
            return Ok(());
        };
        self.workdir = Workdir::locate(self.unit(), &config)?;
        (self.config, self.has_bootstrapped) = (config, true);
        match self.fill_workdir().and_then(|()| self.ensure_init()) {
            // The apply itself has succeeded, and the next run will offer the move again.
            Err(failure) if !self.session.options.is_approved => {
                self.session.warn_of(failure.diagnostics());
                Ok(())
            }
            other => other,
        }
    }
}
