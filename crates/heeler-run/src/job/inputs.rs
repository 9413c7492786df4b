//! Comparing the names that a unit gives values to with its module's variables.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use heeler_eval::constant_attributes;
use heeler_module::{Declared, Library};
use heeler_units::Unit;
use heeler_value::Value;

use super::{Job, RunHost};
use crate::engine::Origin;
use crate::failure::Doing;
use crate::files::{self, name_of};
use crate::{EngineCommand, Outcome, Session};

impl Session<'_> {
    /// The required variables that get no value, and the inputs that no variable takes.
    pub fn unmatched_inputs(&self, directory: &Path) -> Outcome<(Vec<String>, Vec<String>)> {
        let evaluate = |host: RunHost<'_>| {
            let unit = Unit::load(self.context(&host), directory)?;
            let inputs = unit.inputs()?;
            // Only the names matter, so values may stay unknown.
            if inputs.get("inputs").is_some_and(|all| !all.is_known()) {
                inputs.known("inputs")?;
            }
            Outcome::Ok((unit.config()?, inputs))
        };
        let (config, inputs) = evaluate(RunHost::before_run(self, directory))
            .or_else(|_| evaluate(RunHost::new(self, directory)))?;
        let mut job = Job::start(self, directory, config, None, true)?;
        job.prepare()?;
        let mut given = job.other_inputs()?;
        given.extend(
            inputs
                .get("inputs")
                .into_iter()
                .flat_map(Value::entries)
                .map(|(name, _)| name.to_string()),
        );
        let module = Library::new(&self.workspace.sources).module(&job.workdir.path);
        let mut missing = Vec::new();
        for variable in module.iter().flat_map(|module| module.variables.iter()) {
            if !given.remove(variable.name()) && variable.default.is_none() {
                missing.push(variable.name().to_owned());
            }
        }
        Ok((missing, given.into_iter().collect()))
    }
}

impl Job<'_> {
    /// The names that the environment, `extra_arguments` and variable files set, for any command.
    fn other_inputs(&self) -> Outcome<BTreeSet<String>> {
        let extras = &self.config.extra_arguments;
        let inherited = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let variables =
            inherited.chain(extras.iter().flat_map(|it| it.environment.keys().cloned()));
        let mut names: BTreeSet<String> =
            variables.filter_map(|name| Some(name.strip_prefix("TF_VAR_")?.to_owned())).collect();
        let mut paths = files::list(&self.workdir.path);
        paths.retain(|path| {
            let name = name_of(path).trim_end_matches(".json");
            name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
        });
        let locate = |path: &str| -> PathBuf { self.workdir.path.join(path) };
        for extra in extras {
            let command = EngineCommand::named("plan").with(Origin::Unit, &extra.arguments)?;
            names.extend(
                command.values("var").filter_map(|it| Some(it.split_once('=')?.0.to_owned())),
            );
            paths.extend(command.values("var-file").map(locate));
            paths.extend(extra.required_var_files.iter().map(|path| locate(path)));
            paths.extend(
                extra.optional_var_files.iter().map(|it| locate(it)).filter(|it| it.is_file()),
            );
        }
        for path in paths {
            let file = self.session.workspace.sources.load(&path).doing("read", &path)?;
            names.extend(constant_attributes(&file)?.iter().map(|(name, _)| name.text.to_string()));
        }
        Ok(names)
    }
}
