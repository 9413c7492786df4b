//! A unit's merged configuration as plain typed data, ready to be run.

mod errors;
mod generate;
mod outdated;
mod remote_state;

use std::collections::BTreeMap;
use std::path::PathBuf;

use heeler_syntax::{Span, satisfies};

pub use errors::{ErrorRule, Patterns, Remedy};
pub use generate::{Generate, IfDisabled, IfExists, SIGNATURE};
pub use remote_state::RemoteState;

use crate::record::EVERYTHING;
use crate::role::Role;
use crate::sections::Of;
use crate::{Evaluated, Record, Source, Unit, schema};

/// The release of Terragrunt whose behaviour heeler matches.
pub const TERRAGRUNT_VERSION: &str = "1.0.6";

/// Everything but the inputs, which reading a unit's outputs seldom needs.
#[derive(Debug)]
pub struct Config {
    pub source: Source,
    pub cache_directory: PathBuf,
    pub include_in_copy: Vec<String>,
    pub exclude_from_copy: Vec<String>,
    pub copies_lock_file: bool,
    pub extra_arguments: Vec<ExtraArguments>,
    pub before_hooks: Vec<Hook>,
    pub after_hooks: Vec<Hook>,
    pub error_hooks: Vec<Hook>,
    /// With the backend file of `remote_state`, if it generates one.
    pub generate: Vec<Generate>,
    pub remote_state: Option<RemoteState>,
    pub role: Role,
    pub error_rules: Vec<ErrorRule>,
    pub engine: Option<String>,
    pub engine_constraint: Option<(String, Span)>,
}

impl Config {
    pub fn hooks(&self) -> impl Iterator<Item = &Hook> {
        self.before_hooks.iter().chain(&self.after_hooks).chain(&self.error_hooks)
    }
}

#[derive(Debug)]
pub struct ExtraArguments {
    pub commands: Vec<String>,
    pub arguments: Vec<String>,
    pub required_var_files: Vec<String>,
    pub optional_var_files: Vec<String>,
    pub environment: BTreeMap<String, String>,
}

#[derive(Debug)]
pub struct Hook {
    pub name: String,
    pub commands: Vec<String>,
    /// Never empty.
    pub execute: Vec<String>,
    pub working_directory: Option<PathBuf>,
    pub runs_on_error: bool,
    pub suppresses_stdout: bool,
    pub on_errors: Patterns,
    pub span: Span,
}

/// An `exclude` block whose condition holds.
#[derive(Debug)]
pub struct Exclusion {
    actions: Vec<String>,
    pub covers_dependencies: bool,
    no_run: Option<bool>,
}

impl Exclusion {
    /// Whether a run over many units leaves this one out.
    pub fn applies_to(&self, command: &str) -> bool {
        let covers = |action: &String| {
            action == "all"
                || action.eq_ignore_ascii_case(command)
                || (action == "all_except_output" && command != "output")
        };
        self.actions.iter().any(covers)
    }

    /// Whether the unit does nothing even when it is addressed directly.
    pub fn prevents(&self, command: &str) -> bool {
        self.no_run.map_or_else(
            || self.actions.iter().any(|action| action == command),
            |no_run| no_run && self.applies_to(command),
        )
    }
}

impl Unit<'_> {
    pub fn exclude_block(&self) -> Evaluated<Option<Record>> {
        self.single(&schema::EXCLUDE, EVERYTHING)
    }

    pub fn exclusion(&self) -> Evaluated<Option<Exclusion>> {
        if self.is_skipped()? {
            let actions = vec!["all".to_owned()];
            return Ok(Some(Exclusion { actions, covers_dependencies: false, no_run: Some(true) }));
        }
        let Some(record) = self.exclude_block()? else { return Ok(None) };
        let exclusion = Exclusion {
            actions: record.texts("actions")?,
            covers_dependencies: record.is_on("exclude_dependencies")?,
            no_run: record.flag("no_run")?,
        };
        Ok(record.is_on("if")?.then_some(exclusion))
    }

    /// Fails for what a run would refuse in the parts of [`Self::config`] that no plan depends on.
    pub fn examine_settings(&self, terraform: Option<&Record>) -> Evaluated<()> {
        let arguments = self.arguments(Of::MergedUnit, &|name| name.starts_with("terra"))?;
        if let Some(errors) =
            check_terragrunt_version(&arguments).err().filter(|it| !it.is_undecided())
        {
            self.origin.refusals.borrow_mut().absorb(errors);
        }
        let blocks = terraform.iter().flat_map(|terraform| &terraform.blocks);
        let hooks = blocks.filter(|block| block.schema.kind.ends_with("_hook"));
        let rules = self.single_or_empty(&schema::ERRORS, EVERYTHING);
        let results = hooks.map(|record| hook(record).map(drop)).chain([
            rules.and_then(|rules| errors::rules(&rules)).map(drop),
            self.exclusion().map(drop),
            self.prevents_destroy().map(drop),
            self.role().map(drop),
        ]);
        results.filter_map(Result::err).find(|errors| !errors.is_undecided()).map_or(Ok(()), Err)
    }

    /// The `env_vars` that `command` gets, without evaluating any hook.
    pub fn env_vars_for(&self, command: &str) -> Evaluated<BTreeMap<String, String>> {
        let terraform =
            self.single_or_empty(&schema::TERRAFORM, &|name| name == "extra_arguments")?;
        let mut variables = BTreeMap::new();
        for record in terraform.blocks_of("extra_arguments") {
            if record.texts("commands")?.iter().any(|listed| listed == command) {
                variables.extend(extra_arguments(record)?.environment);
            }
        }
        Ok(variables)
    }

    pub fn config(&self) -> Evaluated<Config> {
        self.validate()?;
        let arguments = self.arguments(Of::MergedUnit, &|name| name.starts_with("terra"))?;
        check_terragrunt_version(&arguments)?;
        let terraform = self.single_or_empty(&schema::TERRAFORM, EVERYTHING)?;
        let hooks = |kind| -> Evaluated<Vec<Hook>> {
            terraform.blocks_of(kind).filter_map(|record| hook(record).transpose()).collect()
        };
        let remote_state = self.remote_state()?.as_ref().map(RemoteState::new).transpose()?;
        let mut generate =
            self.generate_blocks()?.iter().map(Generate::new).collect::<Evaluated<Vec<_>>>()?;
        generate.extend(remote_state.as_ref().and_then(|state| state.file.clone()));
        let constraint = arguments.text("terraform_version_constraint")?;
        Ok(Config {
            source: self.source()?,
            cache_directory: self.cache_directory()?,
            include_in_copy: terraform.texts("include_in_copy")?,
            exclude_from_copy: terraform.texts("exclude_from_copy")?,
            copies_lock_file: terraform.flag("copy_terraform_lock_file")? != Some(false),
            extra_arguments: terraform
                .blocks_of("extra_arguments")
                .map(extra_arguments)
                .collect::<Evaluated<_>>()?,
            before_hooks: hooks("before_hook")?,
            after_hooks: hooks("after_hook")?,
            error_hooks: hooks("error_hook")?,
            generate,
            remote_state,
            role: self.role()?,
            error_rules: errors::rules(&self.single_or_empty(&schema::ERRORS, EVERYTHING)?)?
                .into_iter()
                .chain(self.outdated_retry()?)
                .collect(),
            engine: arguments
                .text("terraform_binary")?
                .filter(|name| !name.is_empty())
                .map(str::to_owned),
            engine_constraint: constraint
                .map(|text| (text.to_owned(), arguments.span_of("terraform_version_constraint"))),
        })
    }
}

fn check_terragrunt_version(arguments: &Record) -> Evaluated<()> {
    const NAME: &str = "terragrunt_version_constraint";
    let cause =
        match arguments.text(NAME)?.map(|constraint| satisfies(TERRAGRUNT_VERSION, constraint)) {
            Some(Ok(false)) => format!(
                "heeler behaves as Terragrunt {TERRAGRUNT_VERSION}, which this constraint rules out"
            ),
            Some(Err(cause)) => cause,
            _ => return Ok(()),
        };
    Err(arguments.error_at(NAME, cause).into())
}

/// `None` for a hook that is switched off.
fn hook(record: &Record) -> Evaluated<Option<Hook>> {
    if record.flag("if")? == Some(false) {
        return Ok(None);
    }
    let execute = record.texts("execute")?;
    if execute.first().is_none_or(String::is_empty) {
        return Err(record.error_at("execute", "`execute` must start with a program").into());
    }
    Ok(Some(Hook {
        name: record.label.to_string(),
        commands: record.texts("commands")?,
        execute,
        working_directory: record.text("working_dir")?.map(PathBuf::from),
        runs_on_error: record.is_on("run_on_error")?,
        suppresses_stdout: record.is_on("suppress_stdout")?,
        on_errors: Patterns::new(record, "on_errors")?,
        span: record.span,
    }))
}

fn extra_arguments(record: &Record) -> Evaluated<ExtraArguments> {
    let variables = record.entries("env_vars")?.iter();
    Ok(ExtraArguments {
        commands: record.texts("commands")?,
        arguments: record.texts("arguments")?,
        required_var_files: record.texts("required_var_files")?,
        optional_var_files: record.texts("optional_var_files")?,
        environment: variables
            .filter_map(|(name, value)| Some((name.to_string(), value.as_str()?.to_owned())))
            .collect(),
    })
}
