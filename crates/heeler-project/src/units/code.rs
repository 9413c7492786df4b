//! The root module that a unit would run, put together in memory: its source, its own files, and what it generates.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use heeler_fs::{Files, Overlay};
use heeler_module::{CodeFile, Fault, Module, Report, code_files};
use heeler_syntax::Diagnostic;
use heeler_units::{Evaluated, IfDisabled, IfExists, Location, Record, SIGNATURE, Source, Unit};
use path_clean::clean;

use crate::Project;
use crate::generated::{Generated, Origins};

/// Where the parts of a unit's working copy really are.
pub(super) struct Copy {
    /// The root of the copy, and what is copied there.
    checkout: PathBuf,
    pub package: PathBuf,
    /// Where the engine runs, and the two folders that fill it.
    pub directory: PathBuf,
    pub module: PathBuf,
    unit: PathBuf,
    pub has_hooks: bool,
}

pub(super) enum Origin {
    Disk(PathBuf),
    Generated(Generated),
}

pub(super) struct Code {
    pub module: Arc<Module>,
    /// The files of the working directory, by name.
    pub files: BTreeMap<String, Origin>,
    /// The generated files as `file()` would read them.
    texts: Vec<(PathBuf, Option<String>)>,
    pub origins: Origins,
    /// Whether it generates a file whose name is not known.
    pub has_unnamed_file: bool,
}

impl Copy {
    /// `below`, with this copy in its place.
    pub(super) fn over<'f>(&self, below: &'f dyn Files) -> Overlay<&'f dyn Files> {
        let (copy, data) = (Overlay::over(below), self.directory.join(".terraform"));
        copy.mount(&self.checkout, vec![self.package.clone()]);
        copy.mount(&self.directory, self.folders());
        copy.mount(&data, vec![data.clone()]);
        copy
    }

    /// For a unit without a source.
    pub(super) fn stay_in_place(&mut self) {
        (self.checkout, self.directory) = (self.unit.clone(), self.unit.clone());
    }

    /// The folders that fill the one where the engine runs, strongest first.
    pub(super) fn folders(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.unit.clone(), self.module.clone()];
        folders.dedup();
        folders
    }
}

impl Code {
    /// What `file()` and its kin find where the engine runs.
    pub(super) fn over<'f>(&self, copy: &Copy, below: &'f dyn Files) -> impl Files + use<'f> {
        let files = copy.over(below);
        // Of two blocks for one path, the first counts.
        for (path, text) in self.texts.iter().rev() {
            match text {
                Some(text) => files.write(path, text.as_bytes()),
                None => files.withhold(path, "it depends on a generated file"),
            }
        }
        files
    }
}

/// Whether a hook runs before the plan, and so may write code, values or other files.
pub(super) fn has_early_hooks(terraform: Option<&Record>) -> bool {
    const EARLY: [&str; 3] = ["init", "init-from-module", "terragrunt-read-config"];
    let runs_at = |kind, is_early: fn(&str) -> bool| {
        let mut hooks = terraform
            .iter()
            .flat_map(|terraform| terraform.blocks_of(kind))
            .filter(|hook| hook.flag("if") != Ok(Some(false)));
        hooks.any(|hook| {
            hook.texts("commands")
                .map_or(true, |commands| commands.iter().any(|command| is_early(command)))
        })
    };
    runs_at("before_hook", |command| {
        EARLY.contains(&command) || matches!(command, "plan" | "apply")
    }) || runs_at("after_hook", |command| EARLY.contains(&command))
}

impl Project<'_> {
    /// False for a `terragrunt.hcl` that has neither a source nor Terraform files beside it.
    pub(super) fn has_code(&self, unit: &Unit<'_>) -> bool {
        let has_source = unit.terraform_source().map_or(true, |terraform| {
            terraform.is_some_and(|terraform| terraform.get("source").is_some())
        });
        has_source || unit.has_includes() || {
            let names = self.files().file_names(unit.directory()).unwrap_or_default();
            !code_files(names.iter().map(String::as_str)).is_empty()
        }
    }

    /// The inner error says why a remote source is not to be had.
    pub(super) fn locate_source(
        &self,
        unit: &Unit<'_>,
        source: &Source,
    ) -> Evaluated<Result<Copy, String>> {
        let cache = unit.cache_directory()?;
        let (checkout, directory) = (
            source.checkout(&cache, unit.directory()),
            source.working_directory(&cache, unit.directory()),
        );
        let inside = |package: PathBuf| (clean(package.join(&source.subdirectory)), package);
        let (module, package) = match (&source.location, self.request.source_map.find(source)) {
            (Location::Local(path), _) => inside(path.clone()),
            (_, Some((module, package))) => (module.clone(), package.unwrap_or(module)),
            _ => match (self.downloads)(source) {
                Ok(package) => inside(package),
                Err(reason) => return Ok(Err(reason)),
            },
        };
        let module = clean(self.files().locate(&module));
        let is_local = matches!(source.location, Location::Local(_));
        if let Some(reason) = is_local.then(|| self.why_absent(&module)).flatten() {
            return Ok(Err(reason));
        }
        if !self.files().is_folder(&module) {
            if !is_local {
                return Ok(Err("the copy on this machine has no such folder".to_owned()));
            }
            let message = format!("there is no folder `{}`", self.name(&module));
            return Err(Diagnostic::error(source.span, message).into());
        }
        let unit = clean(self.files().locate(unit.directory()));
        Ok(Ok(Copy { checkout, package, directory, module, unit, has_hooks: false }))
    }

    /// `None` if the unit changes code where heeler cannot follow.
    pub(super) fn assemble(
        &self,
        copy: &Copy,
        generated: Vec<Generated>,
        is_test: bool,
        report: &mut Report,
    ) -> Option<Code> {
        let mut files = BTreeMap::new();
        for folder in copy.folders().iter().rev() {
            let names = self.files().file_names(folder).unwrap_or_default().into_iter();
            files.extend(names.map(|name| (name.clone(), Origin::Disk(folder.join(name)))));
        }
        let (mut texts, mut has_unnamed_file) = (Vec::new(), false);
        for block in generated {
            let Some(path) = block.path.as_ref().map(|path| clean(copy.directory.join(path)))
            else {
                has_unnamed_file = true;
                continue;
            };
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if block.disabled.is_none() {
                texts.push((path.clone(), block.shown_text().map(str::to_owned)));
            }
            if path.parent() == Some(&copy.directory) {
                place(self.files(), &mut files, name, block, report);
            } else if path.starts_with(&copy.checkout) && !code_files([&*name]).is_empty() {
                report.skip(
                    Some(block.span),
                    "the unit was not planned, as it generates code into one of its modules",
                );
                return None;
            }
        }
        let mut origins = Origins::default();
        let names = code_files(files.keys().map(String::as_str));
        let mut parsed: Vec<Arc<CodeFile>> = Vec::with_capacity(names.len() + 1);
        for name in names {
            parsed.push(match &files[name] {
                // Only this unit has it, so it is not kept.
                Origin::Disk(path) if path.starts_with(&copy.unit) => self.library.read(path),
                Origin::Disk(path) => self.library.file(path),
                Origin::Generated(block) => {
                    Arc::new(origins.parse(&self.workspace.sources, name, block, report))
                }
            });
        }
        for folder in copy.folders() {
            let names: Vec<String> = files
                .iter()
                .filter(
                    |(_, origin)| matches!(origin, Origin::Disk(path) if path.starts_with(&folder)),
                )
                .map(|(name, _)| name.clone())
                .collect();
            parsed.extend(self.library.code_to_come(&folder, &names, &parsed));
        }
        // A test is given its backplane's `config_tf`.
        parsed.extend(
            (has_unnamed_file || copy.has_hooks || is_test).then(|| Arc::new(CodeFile::unseen())),
        );
        Some(Code {
            module: Arc::new(Module::assemble(&copy.module, parsed)),
            files,
            texts,
            origins,
            has_unnamed_file,
        })
    }
}

/// Does to `files` what the `generate` block would do to the working directory.
fn place(
    repository: &dyn Files,
    files: &mut BTreeMap<String, Origin>,
    name: String,
    block: Generated,
    report: &mut Report,
) {
    let is_signed = |present: &Origin| match present {
        Origin::Disk(path) => repository.read_text(path).is_ok_and(|text| {
            text.lines().next().is_some_and(|line| line.trim_end().ends_with(SIGNATURE))
        }),
        Origin::Generated(_) => true,
    };
    match (files.get(&name), block.disabled, block.if_exists) {
        (_, Some(IfDisabled::Remove | IfDisabled::RemoveSigned), _) => _ = files.remove(&name),
        (_, Some(IfDisabled::Skip), _) | (Some(_), _, IfExists::Skip) => {}
        (Some(present), _, policy @ (IfExists::Fail | IfExists::OverwriteSigned))
            if policy == IfExists::Fail || !is_signed(present) =>
        {
            let error = Diagnostic::error(
                block.header,
                format!("`{name}` already exists, and `if_exists` does not allow replacing it"),
            );
            report.add(
                Fault::Collision,
                error.with_help("choose another `path`, or set `if_exists = \"overwrite\"`"),
            );
        }
        _ => _ = files.insert(name, Origin::Generated(block)),
    }
}
