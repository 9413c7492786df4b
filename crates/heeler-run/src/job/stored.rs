//! The state of a unit that cannot be run: one that is deleted, not generated, or short of an output.

use std::path::Path;

use heeler_eval::Phase;
use heeler_process::Environment;
use heeler_syntax::Span;
use heeler_units::{
    AwsIdentity, CommandRequest, Context, Evaluated, Inert, Location, Role, Unit, UnitHost,
    Workspace,
};
use heeler_value::Value;

use super::RunHost;
use super::arguments::as_variable;
use crate::engine::Origin;
use crate::files::{self, name_of};
use crate::footprint::is_code;
use crate::setup::Setup;
use crate::state::{Access, Place, Record, Snapshot, Storage, working_directories};
use crate::{EngineCommand, Failure, Outcome, Session};

/// Reads outputs for real, as a backend may be named after one, but does without those that are gone.
struct Lenient<'a> {
    real: RunHost<'a>,
    earlier: &'a Workspace,
}

impl UnitHost for Lenient<'_> {
    fn phase(&self) -> Phase {
        Phase::Run
    }

    fn is_for_later_apply(&self) -> bool {
        true
    }

    fn run_command(&self, request: &CommandRequest<'_>, span: Span) -> Result<Value, String> {
        let earlier = self.earlier.files().locate(request.directory);
        let directory = if request.directory.is_dir() { request.directory } else { &earlier };
        self.real.run_command(&CommandRequest { directory, ..*request }, span)
    }

    fn aws_identity(&self, part: AwsIdentity, role: &Role, span: Span) -> Result<Value, String> {
        self.real.aws_identity(part, role, span)
    }

    fn decrypt(&self, path: &Path, span: Span) -> Result<Value, String> {
        self.real.decrypt(path, span)
    }

    fn outputs(&self, directory: &Path, span: Span) -> Evaluated<Value> {
        let real =
            self.real.outputs(directory, span).ok().filter(|outputs| !outputs.entries().is_empty());
        real.map_or_else(|| Inert::default().outputs(directory, span), Ok)
    }
}

impl Session<'_> {
    /// Each workspace that tracks something, read with no more of the unit than names its backend.
    ///
    /// `earlier` shows the unit's files, which need not be on disk at `directory`.
    pub(crate) fn stored_states(
        &self,
        directory: &Path,
        earlier: &Workspace,
    ) -> Outcome<Vec<(String, Snapshot)>> {
        let host = Lenient { real: RunHost::new(self, directory), earlier };
        let unit = Unit::load(Context { workspace: earlier, ..self.context(&host) }, directory)?;
        let (source, cache) = (unit.source()?, unit.cache_directory()?);
        let scratch = files::scratch_directory(&std::env::temp_dir())?;
        let code = scratch.path().join("code");
        files::create_private_directory(&code)?;
        let package = match &source.location {
            Location::Local(path) => earlier.files().locate(path),
            _ => self.fetch(&source)?,
        };
        for folder in [package.join(&source.subdirectory), earlier.files().locate(directory)] {
            // A backend's settings and its variables may come from any file beside the code.
            let is_wanted = |file: &&std::path::PathBuf| {
                let name = name_of(file);
                file.is_file()
                    && (is_code(name)
                        || [".tfvars", ".tfbackend", ".hcl", ".conf"]
                            .iter()
                            .any(|kind| name.contains(kind)))
            };
            for file in files::list(&folder).iter().filter(is_wanted) {
                files::write(
                    &code.join(name_of(file)),
                    files::read(file)?.unwrap_or_default(),
                    files::PRIVATE,
                )?;
            }
        }
        let remote_state =
            unit.remote_state()?.as_ref().map(heeler_units::RemoteState::new).transpose()?;
        let (generated, unknown): (Vec<_>, Vec<_>) = unit
            .generate_blocks()?
            .iter()
            .map(heeler_units::Generate::new)
            .partition(Result::is_ok);
        for file in
            generated.iter().flatten().chain(remote_state.iter().flat_map(|state| &state.file))
        {
            if file.disabled.is_none() && is_code(name_of(&file.path)) {
                files::write(&code.join(name_of(&file.path)), &file.contents, files::PRIVATE)?;
            }
        }
        let setup = Setup::scan(&code);
        if let (None, Some(Err(errors))) = (&setup.backend, unknown.into_iter().next()) {
            return Err(errors.into());
        }
        let arguments: Vec<String> =
            remote_state.iter().flat_map(|state| state.init_arguments()).collect();
        let mut init = EngineCommand::named("init").with(Origin::Unit, &arguments)?;
        let (mut environment, mut variables) = (Environment::new(), Vec::new());
        for extra in
            unit.terraform()?.iter().flat_map(|terraform| terraform.blocks_of("extra_arguments"))
        {
            let commands = extra.texts("commands")?;
            let is_for = |name: &str| commands.iter().any(|command| command == name);
            if is_for("init") {
                init = init.with(Origin::Unit, &extra.texts("arguments")?)?;
            }
            if is_for("init") || is_for("plan") {
                let given = extra.known("env_vars")?.map_or([].as_slice(), Value::entries).iter();
                environment.extend(given.filter_map(|(name, value)| {
                    Some((name.to_string(), value.as_str()?.to_owned()))
                }));
            }
            if (is_for("init") || is_for("plan")) && setup.needs_variables_early(&environment) {
                variables.extend(
                    EngineCommand::named("plan")
                        .with(Origin::Unit, &extra.texts("arguments")?)?
                        .variables(),
                );
                let paths =
                    [extra.texts("required_var_files")?, extra.texts("optional_var_files")?]
                        .concat();
                let paths = paths
                    .iter()
                    .map(|path| earlier.files().locate(&code.join(path)))
                    .filter(|path| path.is_file());
                variables.extend(paths.map(|path| format!("-var-file={}", path.display())));
            }
        }
        if setup.needs_variables_early(&environment) {
            // An input that is not known is left out, and the engine says so if it needs that one.
            let inputs = unit.inputs()?;
            for (name, value) in inputs.get("inputs").iter().flat_map(|inputs| inputs.entries()) {
                let name = format!("TF_VAR_{name}");
                let text =
                    as_variable(&name, value).ok().filter(|_| std::env::var_os(&name).is_none());
                text.into_iter()
                    .for_each(|text| _ = environment.entry(name.clone()).or_insert(text));
            }
        }
        let init = init.in_environment(&environment)?;
        let in_unit = |value: &str| match value.contains('=') || code.join(value).is_file() {
            true => value.to_owned(),
            false => earlier.files().locate(&directory.join(value)).to_string_lossy().into_owned(),
        };
        let overrides: Vec<String> = init.values("backend-config").map(in_unit).collect();
        let overrides: Vec<&str> = overrides.iter().map(String::as_str).collect();
        let engine = self.engine(None)?;
        self.act_as(&unit.role()?, &mut environment)?;
        let access = Access {
            engine: &engine,
            setup: &setup,
            directory: &code,
            environment,
            variables,
            lock: None,
        };
        let (mut states, mut is_in_folder) = (Vec::new(), false);
        let layout = match Storage::of(&setup, &overrides) {
            Storage::Local(layout) => Some(layout),
            _ => {
                let (store, backend) = access.declared(&overrides)?;
                states.extend(
                    backend
                        .layout()
                        .is_none()
                        .then(|| store.states())
                        .transpose()?
                        .into_iter()
                        .flatten(),
                );
                backend.layout()
            }
        };
        if let Some(layout) = layout {
            let mut folders = working_directories(&cache)?;
            folders.extend([
                source.working_directory(&cache, directory),
                directory.to_owned(),
                earlier.files().locate(directory),
            ]);
            let mut layouts: Vec<_> =
                folders.iter().map(|folder| layout.resolved(folder)).collect();
            layouts.dedup();
            for layout in layouts {
                states.extend(access.read(&Place::Files(layout))?);
            }
            is_in_folder = layout.path.is_relative();
        }
        let is_deleted =
            earlier.files().locate(directory) != directory && !earlier.is_generated(directory);
        if states.is_empty() && is_in_folder && is_deleted {
            return Err(Failure::new(
                "it kept its state in its own folder, where none is left",
                "",
            ));
        }
        if states.iter().any(|(_, state)| state.is_encrypted()) {
            return Err(Failure::new("its state is encrypted", ""));
        }
        states.retain(|(_, state)| !state.is_empty());
        if states.is_empty()
            && !is_deleted
            && Record::read(directory)?.is_some_and(|record| record.has_deployed())
        {
            return Err(Failure::new(
                "it has been deployed with another backend than it names now",
                "",
            ));
        }
        // Reading them makes their secrets known, which an address may hold.
        if !states.is_empty() {
            _ = unit.resolve_dependencies();
        }
        Ok(states)
    }
}
