//! `init`, run only when something that it acts on has changed.

use heeler_process::{Environment, Finished, variable_in};

use super::Job;
use crate::engine::Origin;
use crate::failure::Ending;
use crate::names::LOCK_FILE;
use crate::setup::Setup;
use crate::state::{DEFAULT_WORKSPACE, Order, SavedBackend, selected_workspace};
use crate::{EngineCommand, Failure, Outcome, files};
use heeler_fs::{Disk, Files};

/// The flags of `init` that say what becomes of the state. heeler acts on them itself.
const ORDERS: [&str; 3] = ["migrate-state", "force-copy", "reconfigure"];

/// Those of `TF_CLI_ARGS` that mean something to an `init` of heeler's.
const SHARED_FLAGS: &[&str] = &[
    "backend",
    "backend-config",
    "get",
    "lock",
    "lock-timeout",
    "lockfile",
    "plugin-dir",
    "reconfigure",
    "upgrade",
    "var",
    "var-file",
];

impl Job<'_> {
    pub(super) fn ensure_init(&mut self) -> Outcome {
        if self.is_initialized()? {
            self.create_store_if_asked()
        } else {
            self.init(None).map(drop)
        }
    }

    fn is_initialized(&self) -> Outcome<bool> {
        Ok(self.workdir.ledger.initialized == Some(self.fingerprint()?) && self.is_at_home()?)
    }

    /// Without its `init`, heeler cannot tell where the state is. Only `validate` does not ask.
    pub(super) fn init_if_allowed(&mut self) -> Outcome {
        if !self.session.options.skips_init {
            return self.ensure_init();
        }
        if self.own_command.name() == "validate" || self.is_initialized()? {
            return Ok(());
        }
        Err(Failure::new(
            format!("`{}` needs `init`, which `--no-auto-init` rules out", self.name()),
            "run `init` first, or leave that flag out",
        ))
    }

    /// The `init` that heeler runs by itself.
    pub(super) fn quiet_init(&self) -> Outcome<EngineCommand> {
        let command = self.merged(&EngineCommand::named("init"))?.without(|flag| {
            flag.origin == Origin::SharedVariable && !SHARED_FLAGS.contains(&&*flag.name)
        });
        command
            .with(Origin::Heeler, &["-input=false"])?
            .with(Origin::Heeler, &self.early_variables()?)
    }

    /// What the user has said is to become of the state. A flag that every `init` gets moves none.
    pub(super) fn order(&self) -> Outcome<Order> {
        let is_users = self.own_command.name() == "init";
        let init = if is_users { self.merged(&self.own_command)? } else { self.quiet_init()? };
        if init.is_typed("reconfigure")
            && (init.is_typed("migrate-state") || init.is_typed("force-copy"))
        {
            return Err(Failure::new(
                "`-reconfigure` leaves the state where it is, and `-migrate-state` moves it",
                "give one of the two",
            ));
        }
        Ok(if init.is_typed("reconfigure") {
            Order::Reconfigure
        } else if self.arrival.is_some()
            || (is_users && (init.is_on("migrate-state") || init.is_on("force-copy")))
        {
            Order::Migrate
        } else if init.is_on("reconfigure") {
            Order::AlwaysReconfigure
        } else {
            Order::None
        })
    }

    /// Runs the `init` that the user gave, or else a quiet one.
    pub(super) fn init(&mut self, given: Option<&EngineCommand>) -> Outcome<Finished> {
        let environment = self.environment("init")?;
        let _nulls = self.write_null_inputs()?;
        self.workdir.ledger.initialized = None;
        self.workdir.save()?;
        let mut has_backend = true;
        let finished =
            self.with_hooks("init", &self.workdir.path.clone(), &environment, |job| {
                // A before-hook may have written code.
                job.setup = Setup::scan(&job.workdir.path);
                let command = given.map_or_else(|| job.quiet_init(), |given| job.merged(given))?;
                has_backend = !command.is_off("backend");
                let finished = match has_backend {
                    true => job.init_with_backend(command, given.is_some(), &environment),
                    false => job.run_init(&command, given.is_some(), &environment),
                };
                job.copy_lock_file_back()?;
                finished
            })?;
        if given.is_none() || has_backend {
            self.workdir.ledger.initialized = Some(self.fingerprint()?);
            self.workdir.save()?;
        }
        Ok(finished)
    }

    fn init_with_backend(
        &mut self,
        command: EngineCommand,
        is_shown: bool,
        environment: &Environment,
    ) -> Outcome<Finished> {
        let order = self.order()?;
        self.create_store_if_asked()?;
        let before = self.title.record.current().map(|home| home.place());
        let is_connected = self.connect(&command, order)?;
        let is_for_engine = |name: &str| {
            // Only the engine can move state to or from a hosted backend.
            !is_connected && (name == "reconfigure" || (self.involves_host() && is_shown))
        };
        let plain = command
            .clone()
            .without(|flag| ORDERS.contains(&&*flag.name) && !is_for_engine(&flag.name));
        let finished = self.run_init(&plain, is_shown, environment)?;
        let backend = SavedBackend::read(&self.data_directory())?;
        if backend.is_none() && self.setup.backend.is_some() && before.is_some() {
            return Err(Failure::new(
                format!(
                    "the engine has not noted the backend of `{}`, so heeler cannot tell where its state is",
                    self.name()
                ),
                "check that no disk is full, and that no wrapper around the engine changes `TF_DATA_DIR`",
            ));
        }
        self.follow(backend, &command, order)?;
        self.is_freshly_initialized = true;
        if order == Order::Reconfigure {
            self.accept_state(before.as_ref())?;
        }
        Ok(finished)
    }

    pub(super) fn run_init(
        &self,
        command: &EngineCommand,
        is_shown: bool,
        environment: &Environment,
    ) -> Outcome<Finished> {
        self.session.console.activity(self.unit(), "init");
        let (mut environment, data) = (environment.clone(), self.data_directory());
        // In a workspace that the backend does not have yet, `init` fails or quietly selects another.
        let selected = selected_workspace(&data)?.filter(|_| !self.setup.is_hosted());
        if selected.is_some()
            && !self.setup.needs_variables_early(&environment)
            && variable_in(&environment, "TF_WORKSPACE").is_none_or(|name| name.is_empty())
        {
            environment.insert("TF_WORKSPACE".to_owned(), DEFAULT_WORKSPACE.to_owned());
        }
        let needs = &self.setup.provider_needs;
        let finished =
            self.session.providers.install(needs, &self.workdir.path, |mut with_cache| {
                with_cache.extend(environment);
                self.engine(command, &with_cache, is_shown)?
                    .require_success(&self.title("init"), is_shown)
            });
        if let (Some(_), Some(home)) = (selected, self.title.record.current()) {
            home.select_workspace_in(&data)?;
        }
        finished
    }

    pub(super) fn copy_lock_file_back(&self) -> Outcome {
        let pinned = files::read(&self.workdir.path.join(LOCK_FILE))?
            .filter(|_| self.config.copies_lock_file);
        pinned.map_or(Ok(()), |bytes| {
            files::write(&self.unit().join(LOCK_FILE), bytes, files::PUBLIC)
        })
    }

    /// A digest of all that the engine works the backend out from.
    pub(super) fn backend_settings(&self) -> Outcome<String> {
        let (init, environment) = (self.quiet_init()?, self.environment("init")?);
        let mut parts: Vec<String> =
            self.setup.state_settings.get("backend").into_iter().cloned().collect();
        parts.extend(self.backend_overrides(&init));
        if self.setup.needs_variables_early(&environment) {
            let inherited = std::env::vars_os().map(|(name, value)| {
                (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned())
            });
            let variables: Environment = inherited.chain(environment).collect();
            let variables = variables.into_iter().filter(|(name, _)| name.starts_with("TF_VAR_"));
            parts.extend(variables.flat_map(|(name, value)| [name, value]));
            let files = init.values("var-file").map(|path| self.text_of(path));
            parts.extend(
                init.variables().into_iter().chain(files).chain(self.setup.early_sources()),
            );
        }
        Ok(files::digest(parts))
    }

    /// Each value of `-backend-config`, and the text of each file that one names.
    pub(super) fn backend_overrides(&self, init: &EngineCommand) -> Vec<String> {
        init.values("backend-config")
            .flat_map(|value| [value.to_owned(), self.text_of(value)])
            .collect()
    }

    /// Empty if there is no such file, which the engine reports.
    fn text_of(&self, path: &str) -> String {
        Disk.read_text(&self.workdir.path.join(path)).unwrap_or_default()
    }

    /// A digest of what `init` reads, and of what it leaves behind.
    fn fingerprint(&self) -> Outcome<String> {
        let data = self.data_directory();
        let mut parts = vec![self.engine.path.display().to_string(), self.backend_settings()?];
        parts.extend(self.setup.provider_needs.iter().chain(&self.setup.other_needs).cloned());
        let init = self.quiet_init()?.without(|flag| flag.name == "no-color");
        parts.extend(init.flags().iter().map(crate::engine::Flag::word));
        for note in [
            self.workdir.path.join(LOCK_FILE),
            SavedBackend::path_in(&data),
            data.join("modules/modules.json"),
        ] {
            parts.push(files::digest(files::read(&note)?));
        }
        // Providers are links into a cache, which may have been emptied.
        let installed = walkdir::WalkDir::new(data.join("providers"))
            .min_depth(5)
            .max_depth(5)
            .into_iter()
            .flatten();
        parts.push(installed.filter(|platform| platform.path().exists()).count().to_string());
        Ok(files::digest(parts))
    }
}
