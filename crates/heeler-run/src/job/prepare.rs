//! Filling the working directory with code, and with the state that belongs there.

use std::path::{Path, PathBuf};

use heeler_process::Environment;
use heeler_syntax::Diagnostic;
use heeler_units::{Config, Generate};
use path_clean::clean;

use super::Job;
use super::arguments::NULLS_FILE;
use crate::footprint::{CodeCache, Feed, Footprint, Places};
use crate::names::DATA_DIRECTORY;
use crate::setup::Setup;
use crate::state::{
    Backup, Home, Layout, Recovery, Relation, SavedBackend, Slot, Snapshot, Storage,
};
use crate::workdir::{Listing, Workdir};
use crate::{Outcome, files};

pub(super) fn slot_of(unit: &Path, config: &Config) -> Slot {
    const NAME: &str = "TF_DATA_DIR";
    let of_unit =
        config.extra_arguments.iter().find_map(|extra| extra.environment.get(NAME).cloned());
    let chosen = of_unit.or_else(|| std::env::var(NAME).ok()).filter(|path| !path.is_empty());
    Slot::new(
        unit,
        config.cache_directory.clone(),
        clean(chosen.as_deref().unwrap_or(DATA_DIRECTORY)),
    )
}

impl Job<'_> {
    pub(super) fn prepare(&mut self) -> Outcome {
        self.session.require_not_half_moved(self.unit())?;
        Backup::undo(self.unit())?;
        let unit = self.unit().to_owned();
        self.with_hooks("terragrunt-read-config", &unit, &Environment::new(), |_| Ok(()))?;
        self.fill_workdir()?;
        self.warn_of_skipped_var_files();
        Ok(())
    }

    pub(super) fn fill_workdir(&mut self) -> Outcome {
        self.slot = slot_of(self.unit(), &self.config);
        self.title = self.session.owners.establish(self.unit(), &self.slot, self.order()?)?;
        let is_apart = self.is_apart_from_other_config()?;
        self.copy_code()?;
        let declared =
            if let Storage::Local(layout) = self.storage()? { Some(layout) } else { None };
        let module = &match self.config.source.is_given {
            // A state there is that of whoever works on the module.
            true => self.unit().to_owned(),
            false => self.package.join(&self.config.source.subdirectory),
        };
        let keeps_to_cache = is_apart || self.session.options.overrides.cache.is_some();
        let Self { session, workdir, slot, title, .. } = self;
        let (console, base) = (session.console, &session.options.directory);
        Recovery { console, base, workdir, slot, declared, module, keeps_to_cache }.run(title)
    }

    /// Where the engine keeps providers, modules and its note of the backend.
    pub(super) fn data_directory(&self) -> PathBuf {
        clean(self.workdir.path.join(&self.slot.data_directory))
    }

    /// A test for paths that copying and generating must leave alone.
    pub(super) fn state_guard(&self) -> Outcome<impl Fn(&Path) -> bool + use<>> {
        let noted = SavedBackend::read(&self.data_directory())?.and_then(|saved| saved.layout());
        let recorded = self.title.record.homes.iter().filter_map(Home::layout);
        let mut layouts: Vec<Layout> =
            [Layout::implicit()].into_iter().chain(noted).chain(recorded).collect();
        layouts.dedup();
        let directory = self.workdir.path.clone();
        Ok(move |path: &Path| {
            let may_be_state = layouts.len() > 1
                || path.as_os_str().as_encoded_bytes().windows(7).any(|part| part == b"tfstate");
            may_be_state && layouts.iter().any(|layout| layout.owns(&directory, path))
        })
    }

    /// What the unit's code can read, once its source has been fetched.
    pub(super) fn footprint(&self) -> Footprint {
        let Workdir { unit, checkout, path, .. } = &self.workdir;
        let places = Places::new(unit, Some(&self.package), checkout, path);
        let feed = Feed::of_config(&self.config, self.inputs.as_ref());
        Footprint::of(&places, &feed, &CodeCache::default())
    }

    pub(super) fn list_sources(&self) -> Outcome<Listing> {
        self.workdir.list_sources(&self.package, &self.config, || self.footprint())
    }

    fn copy_code(&mut self) -> Outcome {
        self.session.console.activity(self.unit(), "preparing");
        self.package = self.session.fetch(&self.config.source)?;
        let (listing, is_state) = (self.list_sources()?, self.state_guard()?);
        let update = |job: &mut Self| {
            // A hook may have added files to the unit.
            let listing = job.list_sources()?;
            job.workdir.update(&listing, &job.config, &is_state)
        };
        if self.has_hook_for("init-from-module") && self.workdir.is_behind(&listing, &is_state) {
            self.with_hooks(
                "init-from-module",
                &self.workdir.unit.clone(),
                &Environment::new(),
                update,
            )?;
            update(self)?;
        } else {
            self.workdir.update(&listing, &self.config, &is_state)?;
        }
        files::remove(&self.workdir.path.join(NULLS_FILE))?;
        self.setup = Setup::scan(&self.workdir.path);
        self.check_code()
    }

    /// Adds a file to those that the unit generates, unless it declares something a second time.
    pub(super) fn inject(&mut self, block: &Generate) -> Outcome {
        let declared = Setup::declarations_in(&block.contents);
        if declared.is_empty() || !declared.is_disjoint(&self.setup.declarations) {
            return Ok(());
        }
        self.workdir.generate(block, &self.state_guard()?)?;
        self.setup = Setup::scan(&self.workdir.path);
        Ok(())
    }

    fn check_code(&self) -> Outcome {
        if !self.setup.has_code {
            let error = Diagnostic::error(
                self.config.source.span,
                format!("`{}` has no Terraform files", self.name()),
            );
            return Err(error
                .with_help("set `source` in a `terraform` block, or add a `.tf` file to the unit")
                .into());
        }
        let declared = self.setup.backend.as_ref().map(|backend| &backend.kind);
        match self.config.remote_state.as_ref().filter(|state| state.file.is_none() && declared != Some(&state.backend)) {
            Some(state) => Err(Diagnostic::error(state.span, format!("the module declares no `{}` backend for these settings", state.backend))
                .with_help("add `generate = { path = \"backend.tf\", if_exists = \"overwrite\" }` to this block")
                .into()),
            None => Ok(()),
        }
    }

    /// The state files in use, each as configured and as on disk.
    fn local_states(&self) -> Outcome<Vec<(PathBuf, PathBuf)>> {
        let Some(layout) = self.title.record.current().and_then(Home::layout) else {
            return Ok(Vec::new());
        };
        let states = layout.states(&self.workdir.path)?.into_iter();
        Ok(states.map(|(_, path)| (path.clone(), clean(self.workdir.path.join(path)))).collect())
    }

    /// A state beside `terragrunt.hcl` is kept current, as Terragrunt copies it over the cached one.
    pub(super) fn keep_state_beside_unit(&self) -> Outcome {
        for (configured, cached) in self.local_states()? {
            let beside = self.unit().join(&configured);
            if configured.is_relative() && !configured.starts_with("..") && beside.is_file() {
                let Some(new) = Snapshot::read(&cached)? else { continue };
                if Snapshot::read(&beside)?
                    .is_none_or(|old| old.relation_to(&new) == Relation::Behind)
                {
                    files::write_durably(&beside, &new.bytes)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn warn_of_cached_state(&self) -> Outcome {
        let is_only_cached = |(configured, cached): &(PathBuf, PathBuf)| {
            cached.starts_with(&self.workdir.cache)
                && (configured.is_absolute() || !self.unit().join(configured).is_file())
                && Snapshot::is_held_at(cached)
        };
        if self.local_states()?.iter().any(is_only_cached) {
            let message = format!(
                "the state of `{}` lives only in its cache, `{}`",
                self.name(),
                self.session.name(&self.workdir.cache)
            );
            self.warn(message, "deleting that folder loses it; give the unit a backend, and heeler will move the state there");
        }
        Ok(())
    }
}
