//! One run of heeler: its settings, and the answers that its units share.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use heeler_module::Memo;
use heeler_process::Secrets;
use heeler_syntax::Diagnostics;
use heeler_units::{
    AwsIdentity, Context, Evaluated, Invocation, Location, Role, UnitHost, Workspace, relative,
};
use heeler_value::Value;
use parking_lot::Mutex;

use crate::dependants::Dependants;
use crate::engine::{Engine, Providers};
use crate::role::AssumedRole;
use crate::state::Owners;
use crate::{Console, EngineCommand, Options, Outcome};

/// What a unit's backend holds.
#[derive(Clone)]
pub(crate) struct Deployment {
    /// The workspace that a run would use.
    pub selected: String,
    /// Those that track something.
    pub workspaces: BTreeSet<String>,
}

pub struct Session<'a> {
    pub options: Options,
    /// The command of `options`, as configuration sees it.
    pub(crate) invocation: Invocation,
    pub(crate) workspace: &'a Workspace,
    pub(crate) console: &'a dyn Console,
    pub(crate) providers: Providers,
    pub(crate) downloads: Memo<Location, Outcome<PathBuf>>,
    pub(crate) outputs: Memo<PathBuf, Evaluated<Value>>,
    pub(crate) commands: Memo<(Option<PathBuf>, Vec<String>), Result<String, String>>,
    pub(crate) aws: Memo<(AwsIdentity, Role), Outcome<String>>,
    pub(crate) roles: Memo<Role, Outcome<Arc<AssumedRole>>>,
    /// By the path and the digest of the encrypted file.
    pub(crate) decrypted: Memo<(PathBuf, String), Outcome<String>>,
    pub(crate) decrypted_secrets: Mutex<Secrets>,
    /// The state stores that have been made sure of, by a digest of their settings.
    pub(crate) stores: Memo<(String, Role), Outcome>,
    /// Two sets of settings may name one bucket.
    pub(crate) store_lock: Mutex<()>,
    pub(crate) owners: Owners,
    pub(crate) deployments: Memo<PathBuf, Outcome<Deployment>>,
    pub(crate) dependants: OnceLock<Outcome<Dependants>>,
    /// Whether this is the run that moves units, which alone may work in a half-moved one.
    pub(crate) is_moving: bool,
    engines: Memo<Option<String>, Outcome<Arc<Engine>>>,
}

impl<'a> Session<'a> {
    pub fn new(workspace: &'a Workspace, console: &'a dyn Console, options: Options) -> Self {
        let (downloads, outputs, commands, aws, engines, deployments) = Default::default();
        let (roles, decrypted, decrypted_secrets, stores, store_lock) = Default::default();
        Self {
            invocation: Invocation {
                arguments: options.command.typed_words_and(&options.implied_flags),
                original_command: options.command.name().to_owned(),
                features: options.features.clone(),
                directory: options.directory.clone(),
                overrides: options.overrides.clone(),
            },
            owners: Owners::new(options.directory.clone()),
            deployments,
            dependants: OnceLock::new(),
            options,
            workspace,
            console,
            providers: Providers::new(),
            downloads,
            outputs,
            commands,
            aws,
            roles,
            decrypted,
            decrypted_secrets,
            stores,
            store_lock,
            is_moving: false,
            engines,
        }
    }

    /// For the user's `command`, or one that heeler runs on the way to it.
    pub(crate) fn invocation_of(&self, command: &EngineCommand) -> Invocation {
        let is_the_users = command.name() == self.options.command.name();
        let implied = if is_the_users { &*self.options.implied_flags } else { &[] };
        Invocation { arguments: command.typed_words_and(implied), ..self.invocation.clone() }
    }

    pub(crate) fn context<'c>(&'c self, host: &'c dyn UnitHost) -> Context<'c> {
        Context { workspace: self.workspace, host, invocation: &self.invocation }
    }

    pub(crate) fn warn_of(&self, problems: impl Into<Diagnostics>) {
        problems
            .into()
            .0
            .into_iter()
            .for_each(|problem| self.console.warn(&problem.into_warning()));
    }

    /// The engine for a unit whose `terraform_binary` is `configured`.
    pub(crate) fn engine(&self, configured: Option<&String>) -> Outcome<Arc<Engine>> {
        let chosen = self.options.engine.as_ref().or(configured).cloned();
        self.engines.get_or_compute(chosen.clone(), || {
            Engine::find(chosen.as_deref(), &self.options.directory).map(Arc::new)
        })
    }

    /// Drops what was read of the state of `unit`, as a command may have changed it.
    pub(crate) fn forget_state(&self, unit: &Path) {
        self.outputs.forget(&unit.to_owned());
        self.deployments.forget(&unit.to_owned());
    }

    /// A path as messages show it.
    pub(crate) fn name(&self, path: &Path) -> String {
        relative(path, &self.options.directory)
    }
}
