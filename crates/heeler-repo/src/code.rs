//! The modules and units of a repository, read without running anything.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_module::{CodeFile, Declared, Library, Module, Offline, Tree, Variable, code_files};
use heeler_syntax::ast::Body;
use heeler_syntax::{Diagnostic, Diagnostics, SourceFile, Span, parse_body};
use heeler_units::{Context, Inert, Invocation, Location, Source, Unit, preview_units};
use heeler_value::Marks;

use crate::error::Result;
use crate::paths::{file_name, parent};
use crate::repository::Repository;

impl Repository<'_> {
    /// The code files directly in `directory`.
    pub fn code_files(&self, directory: &str) -> Vec<String> {
        let files = self.files(directory);
        let own = files.iter().filter(|path| parent(path) == directory).map(|path| file_name(path));
        code_files(own).iter().map(|name| format!("{directory}/{name}")).collect()
    }

    pub fn module(&self, directory: &str) -> Result<Arc<Module>> {
        self.module_of(directory, &self.code_files(directory))
    }

    pub fn module_of(&self, directory: &str, paths: &[String]) -> Result<Arc<Module>> {
        let read = |path: &String| Ok(self.text(path)?.unwrap_or_default());
        let texts: Vec<String> = paths.iter().map(read).collect::<Result<_>>()?;
        let key = (directory.to_owned(), paths.to_vec());
        if let Some((_, module)) = self.modules.get(&key).filter(|(read, _)| **read == texts) {
            return Ok(module);
        }
        let parse = |(path, text): (&String, &String)| {
            let source = self.workspace.sources.add(self.absolute(path), text.clone());
            let file = CodeFile::parse(source);
            file.error.clone().map_or(Ok(Arc::new(file)), |error| Err(error.into()))
        };
        let files = paths.iter().zip(&texts).map(parse).collect::<Result<_>>()?;
        let module = Arc::new(Module::assemble(&self.absolute(directory), files));
        self.modules.forget(&key);
        self.modules.get_or_compute(key, || {
            module.note_use();
            (Arc::new(texts), Arc::clone(&module))
        });
        Ok(module)
    }

    /// An HCL file as it is written. A missing one reads as empty.
    pub fn body_of(&self, path: &str) -> Result<(Arc<SourceFile>, Body)> {
        let source = self.source(path)?;
        let body = parse_body(source.id, &source.text).into_result()?;
        Ok((source, body))
    }

    /// `module` with all that it calls. Its relative sources start at `base`.
    pub fn tree(&self, module: &Arc<Module>, base: &Path) -> Arc<Tree> {
        let library = Library::over(&self.workspace.sources, &self.layer);
        Arc::new(Tree::build(&library, Arc::clone(module), base, &Offline))
    }

    /// Calls `work` with a way to evaluate units, as they are in the workspace.
    pub fn evaluating<T>(&self, work: impl FnOnce(Context<'_>) -> T) -> T {
        let invocation = Invocation { directory: self.root.clone(), ..Invocation::default() };
        let host = &Inert { forgives_unset_variables: true };
        work(Context { workspace: self.workspace, host, invocation: &invocation })
    }

    pub fn read_unit<T>(&self, unit: &str, read: impl FnOnce(&Unit<'_>) -> Result<T>) -> Result<T> {
        let directory = path_clean::clean(self.absolute(unit));
        self.evaluating(|context| read(&Unit::load(context, &directory)?))
    }

    /// The units in `folder`, with those that its stacks would generate. Adds warnings to `problems`.
    pub fn units_in(&self, folder: &Path, problems: &mut Diagnostics) -> Result<Vec<PathBuf>> {
        let warn = |warnings: &[Diagnostic]| problems.0.extend_from_slice(warnings);
        self.evaluating(|context| preview_units(context, folder, Vec::new(), warn))
    }

    pub fn code_at(&self, span: Span) -> String {
        let file = self.workspace.sources.get(span.file);
        file.map(|file| file.slice(span).replace("\r\n", "\n")).unwrap_or_default()
    }

    /// The variable's type as it is written.
    pub fn type_of(&self, variable: &Variable) -> Option<String> {
        let ty = variable.argument("type")?;
        Some(ty.as_literal_string().map_or_else(|| self.code_at(ty.span), str::to_owned))
    }

    /// `path` from the root. `get_repo_root()` resolves links, which the root need not.
    pub fn local_path(&self, path: &Path) -> String {
        let (real_root, path) =
            (self.workspace.files().real_path(&self.root), path_clean::clean(path));
        path.strip_prefix(real_root)
            .map_or_else(|_| self.inside(&path), |inside| inside.to_string_lossy().into_owned())
    }

    /// The folder that `source` names, if it is on this machine.
    pub fn folder_of(&self, source: &Source) -> Option<String> {
        let Location::Local(root) = &source.location else { return None };
        Some(self.local_path(&root.join(&source.subdirectory)))
    }
}

/// `None` if only a run can tell.
pub fn known_source(unit: &Unit<'_>) -> Result<Option<Source>> {
    let block = unit.terraform_source()?;
    let is_open = block
        .as_ref()
        .and_then(|block| block.get("source"))
        .is_some_and(|source| !source.is_known());
    (!is_open).then(|| unit.source()).transpose()
}

pub fn is_sensitive(declared: &impl Declared) -> bool {
    declared.declared_marks().contains(Marks::SENSITIVE)
}

/// Also if it is ephemeral, or if its `sensitive` cannot be read.
pub fn hides_default(variable: &Variable) -> bool {
    let may_be_set = |name| variable.argument(name).is_some() && variable.flag(name) != Some(false);
    may_be_set("sensitive") || may_be_set("ephemeral")
}

/// In the order of their files, which is the order that the author chose.
pub fn as_written<T: Declared>(declared: &[T]) -> Vec<&T> {
    let mut all: Vec<&T> = declared.iter().collect();
    all.sort_by_key(|own| own.span());
    all
}

pub fn output_named<'a>(module: &'a Module, name: &str) -> Option<&'a heeler_module::Output> {
    module.outputs.get(module.output(name)?)
}
