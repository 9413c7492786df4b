//! What reaches the engine from a unit: inputs, environment and extra arguments.

use std::path::PathBuf;

use heeler_process::{Environment, variable_in};
use heeler_syntax::Diagnostic;
use heeler_units::ExtraArguments;
use heeler_value::{Entry, Value};

use super::Job;
use crate::engine::{Flag, Origin};
use crate::{EngineCommand, Outcome, files};

/// A variable cannot be set to null through the environment.
pub(super) const NULLS_FILE: &str = ".terragrunt-null-vars.auto.tfvars.json";

/// The most that Linux allows for one variable, with its name.
const MAX_VARIABLE_BYTES: usize = 128 << 10;

const COLOURFUL: &[&str] = &[
    "apply", "destroy", "import", "init", "output", "plan", "refresh", "show", "test", "validate",
];

/// Removes a file when the command that needed it has ended.
pub(super) struct Passing(PathBuf);

impl Drop for Passing {
    fn drop(&mut self) {
        _ = files::remove(&self.0);
    }
}

impl Job<'_> {
    pub(super) fn input_entries(&self) -> Outcome<&[Entry]> {
        let inputs = self.inputs.as_ref().map(|record| record.known("inputs")).transpose()?;
        Ok(inputs.flatten().map_or(&[], Value::entries))
    }

    pub(super) fn extras_for<'s>(
        &'s self,
        command: &'s str,
    ) -> impl Iterator<Item = &'s ExtraArguments> {
        self.config
            .extra_arguments
            .iter()
            .filter(move |extra| extra.commands.iter().any(|listed| listed == command))
    }

    /// Weakest first: inputs, the caller's variables, `env_vars`.
    pub(super) fn environment(&self, command: &str) -> Outcome<Environment> {
        let mut environment = Environment::new();
        for (name, value) in self.input_entries()?.iter().filter(|(_, value)| !value.is_null()) {
            let variable = format!("TF_VAR_{name}");
            let text = as_variable(&variable, value).map_err(|cause| {
                let error = Diagnostic::unplaced(format!(
                    "the input `{name}` cannot be passed to the engine: {cause}"
                ));
                error.flaw_at(self.inputs.as_ref().map(|record| record.span_of("inputs")))
            })?;
            if std::env::var_os(&variable).is_none() {
                environment.insert(variable, text);
            }
        }
        if !self.session.options.is_interactive {
            environment.insert("TF_INPUT".to_owned(), "0".to_owned());
        }
        environment.extend(self.env_vars(command));
        Ok(environment)
    }

    pub(super) fn env_vars(&self, command: &str) -> Environment {
        // The `init` before a command also gets that command's variables, as in Terragrunt.
        let inherited = self.extras_for(self.own_command.name()).filter(|_| command == "init");
        inherited
            .chain(self.extras_for(command))
            .flat_map(|extra| extra.environment.clone())
            .collect()
    }

    /// For heeler's own calls, which must reach the state that the unit's commands do.
    pub(super) fn state_environment(&self) -> Outcome<Environment> {
        let mut environment = self.environment("plan")?;
        // Reading outputs says nothing of where a plan would look.
        let own = if self.is_quiet { "plan" } else { self.own_command.name() };
        environment
            .extend(["state", "init", own].iter().flat_map(|command| self.env_vars(command)));
        self.session.act_as(&self.config.role, &mut environment)?;
        Ok(environment)
    }

    /// The unit's `-var` and `-var-file` flags, if its backend, encryption or sources read variables.
    pub(super) fn early_variables(&self) -> Outcome<Vec<String>> {
        if !self.setup.needs_variables_early(&self.env_vars("init")) {
            return Ok(Vec::new());
        }
        let mut variables = Vec::new();
        for command in [&self.plan_command, &EngineCommand::named("init"), &self.own_command] {
            // A hook may write a file only before the command that names it.
            let is_absent = |flag: &Flag| {
                flag.name == "var-file"
                    && !flag.value.iter().any(|path| self.workdir.path.join(path).is_file())
            };
            let more = self.merged_flags(command)?.without(is_absent).variables();
            variables.retain(|variable| !more.contains(variable));
            variables.extend(more);
        }
        Ok(variables)
    }

    /// Those of [`Self::early_variables`] that commands such as `show` and `state pull` take.
    pub(super) fn state_variables(&self) -> Outcome<Vec<String>> {
        let variables = self.early_variables()?;
        Ok(if !variables.is_empty() && self.engine.is_opentofu() { variables } else { Vec::new() })
    }

    pub(super) fn write_null_inputs(&self) -> Outcome<Passing> {
        let file = Passing(self.workdir.path.join(NULLS_FILE));
        let nulls = Value::object(
            self.input_entries()?.iter().filter(|(_, value)| value.is_null()).cloned(),
        );
        if !nulls.entries().is_empty() {
            files::write(&file.0, nulls.to_json().unwrap_or_default(), files::PRIVATE)?;
        }
        Ok(file)
    }

    /// `given` as the engine will see it, with `TF_CLI_ARGS*` and the unit's extra arguments.
    pub(super) fn merged(&self, given: &EngineCommand) -> Outcome<EngineCommand> {
        let mut command = self.merged_flags(given)?;
        // A plan file has its variables, but for ephemeral ones and those that it takes to read it.
        let needs_variables = || {
            (!self.setup.ephemeral_variables.is_empty()
                || self.setup.needs_variables_early(&self.env_vars("apply")))
                && self.engine.takes_variables_with_plan()
        };
        if command.plan_file().is_some() && !command.variables().is_empty() && !needs_variables() {
            command = command.without(|flag| flag.sets_variables() && flag.origin != Origin::Typed);
        }
        // In the cache, the generated code would be live and yet in nobody's repository.
        if let Some(path) =
            command.values("generate-config-out").last().map(|path| self.unit().join(path))
        {
            command = command
                .with(Origin::Heeler, &[format!("-generate-config-out={}", path.display())])?;
        }
        Ok(command)
    }

    fn merged_flags(&self, given: &EngineCommand) -> Outcome<EngineCommand> {
        let name = given.name();
        let mut command = given.clone().in_environment(&self.env_vars(name))?;
        if !self.session.options.uses_colour && COLOURFUL.contains(&name) {
            command = command.with(Origin::Unit, &["-no-color"])?;
        }
        for state in self.config.remote_state.iter().filter(|_| name == "init") {
            command = command.with(Origin::Unit, &state.init_arguments())?;
        }
        self.extras_for(name).try_fold(command, |command, extra| self.add_extra(command, extra))
    }

    fn add_extra(&self, command: EngineCommand, extra: &ExtraArguments) -> Outcome<EngineCommand> {
        let optional = extra.optional_var_files.iter().filter(|path| self.takes_optional(path));
        let files =
            extra.required_var_files.iter().chain(optional).map(|path| format!("-var-file={path}"));
        command.with(Origin::Unit, &extra.arguments)?.with(Origin::Unit, &files.collect::<Vec<_>>())
    }

    /// Terragrunt looks for an optional file from where it was started, though the engine does not.
    fn takes_optional(&self, path: &str) -> bool {
        self.workdir.path.join(path).is_file() && self.session.options.directory.join(path).exists()
    }

    pub(super) fn warn_of_skipped_var_files(&self) {
        let optional =
            self.extras_for(self.own_command.name()).flat_map(|it| &it.optional_var_files);
        for path in optional.filter(|path| self.workdir.path.join(path).is_file()) {
            if !self.takes_optional(path) {
                self.warn(
                    format!("`{}` goes without its optional file `{path}`", self.name()),
                    "as in Terragrunt, a relative path counts only where heeler is started; \
                     to always use the file, start its path with `${get_terragrunt_dir()}/`",
                );
            }
        }
    }

    /// Gives the plan whatever only the unit's `apply` would be told, as no saved plan can take it later.
    ///
    /// Returns a flag that only its `plan` gets, if there is one.
    pub(super) fn plan_as_apply_would(&mut self) -> Outcome<Option<String>> {
        let deciding = |name: &str| {
            let command =
                self.extras_for(name).try_fold(EngineCommand::named(name), |command, extra| {
                    self.add_extra(command, extra)
                })?;
            let flags = command
                .flags()
                .iter()
                .filter(|flag| flag.shapes_plan())
                .map(Flag::word)
                .collect::<Vec<_>>();
            Outcome::Ok((flags, command.plan_file().is_some()))
        };
        let ((planned, _), (applied, has_plan_file)) = (deciding("plan")?, deciding("apply")?);
        if has_plan_file {
            return Ok(None);
        }
        let mut environment = self.env_vars("apply");
        environment.retain(|name, _| {
            name.starts_with("TF_VAR_") && !self.env_vars("plan").contains_key(name)
        });
        let only_planned = planned.iter().find(|flag| !applied.contains(flag));
        let only_planned =
            only_planned.map(|flag| flag.split('=').next().unwrap_or(flag).to_owned());
        let is_covered = applied.iter().all(|flag| planned.contains(flag));
        self.config.extra_arguments.push(ExtraArguments {
            commands: vec!["plan".to_owned()],
            arguments: if is_covered { Vec::new() } else { applied },
            required_var_files: Vec::new(),
            optional_var_files: Vec::new(),
            environment,
        });
        Ok(only_planned)
    }

    /// Whether a service would run the engine, and not this machine.
    pub(super) fn may_run_remotely(&self) -> bool {
        self.setup.is_hosted()
            && variable_in(&self.env_vars("init"), "TF_FORCE_LOCAL_BACKEND")
                .is_none_or(|value| value.is_empty())
    }

    /// The `remote` backend sends no variables of the environment along, and that is how inputs travel.
    pub(super) fn warn_of_remote_run(&self, command: &EngineCommand) -> Outcome {
        let is_remote = self.setup.backend.as_ref().is_some_and(|backend| backend.kind == "remote");
        let plans = command.name() == "plan" || command.applies();
        if is_remote && plans && self.may_run_remotely() && !self.input_entries()?.is_empty() {
            self.warn(
                format!("the inputs of `{}` do not reach a run on the server of its `remote` backend", self.name()),
                "generate a `.auto.tfvars.json` file for them; if the workspace runs locally, set `TF_FORCE_LOCAL_BACKEND=1`",
            );
        }
        Ok(())
    }
}

/// A string as it is, and anything else as JSON, which the engine reads as HCL.
pub(super) fn as_variable(name: &str, value: &Value) -> Result<String, String> {
    let text = match value.as_str() {
        Some(text) => text.to_owned(),
        None => escape_interpolation(value).to_json().map_err(|error| error.to_string())?,
    };
    if text.contains('\0') || name.contains(['\0', '=']) {
        return Err("an environment variable cannot hold a NUL, nor its name a `=`".to_owned());
    }
    if cfg!(target_os = "linux") && name.len() + text.len() + 2 > MAX_VARIABLE_BYTES {
        return Err("it is larger than the 128 KiB that an environment variable can hold; generate a `.auto.tfvars.json` file for it".to_owned());
    }
    Ok(text)
}

/// Terragrunt's escaping, which leaves `$${` alone. Any other would change a plan.
fn escape_interpolation(value: &Value) -> Value {
    match value.as_str() {
        Some(text) if text.contains("${") => text.replace("$${", "${").replace("${", "$${").into(),
        _ => value.map_children(escape_interpolation),
    }
}
