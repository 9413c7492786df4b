//! What can be made out in files that may not parse, and how the last check found them tied together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_fs::{SourceFile, Span};
use heeler_module::CodeFile;
use heeler_project::Wiring;
use heeler_syntax::ast::{Block, Body, Expr, ExprKind};
use heeler_syntax::{json, parse_body};
use heeler_units::{Edge, config_in};
use path_clean::clean;

use crate::model::Model;

/// A cursor just behind a word is still on it.
pub(crate) fn touches(span: Span, offset: usize) -> bool {
    (span.start as usize..=span.end as usize).contains(&offset)
}

pub(crate) fn body_of(file: &SourceFile) -> Body {
    match json::is_json(file) {
        true => json::parse_file(file, json::terraform_blocks).body,
        false => parse_body(file.id, &file.text).body,
    }
}

/// The keys that are written out in an object, or in those that `merge` is given.
pub(crate) fn keys_of(expr: &Expr) -> Vec<(&str, Span)> {
    match &expr.kind {
        ExprKind::Call(call) if call.name.as_str() == "merge" => {
            call.arguments.iter().flat_map(keys_of).collect()
        }
        _ => expr
            .entries()
            .iter()
            .filter_map(|(key, _)| Some((key.as_literal_string()?, key.span)))
            .collect(),
    }
}

/// The files of one module.
#[derive(Default)]
pub(crate) struct Code(Vec<Arc<CodeFile>>);

impl Code {
    pub(crate) fn blocks_of<'c>(&'c self, kind: &'c str) -> impl Iterator<Item = &'c Block> {
        let blocks = self.0.iter().flat_map(|file| file.legible_blocks());
        blocks.filter(move |block| block.kind.as_str() == kind)
    }

    pub(crate) fn block<'c>(&'c self, kind: &'c str, labels: &[&str]) -> Option<&'c Block> {
        self.blocks_of(kind)
            .find(|block| block.labels.iter().map(|it| it.as_str()).eq(labels.iter().copied()))
    }

    /// Where the name of a declaration stands. A local is of the kind `locals`.
    pub(crate) fn name(&self, kind: &str, labels: &[&str]) -> Option<Span> {
        match (kind, labels) {
            ("locals", [name]) => {
                self.blocks_of(kind).find_map(|block| Some(block.body.attribute(name)?.name.span))
            }
            _ => Some(self.block(kind, labels)?.labels.last()?.span),
        }
    }

    pub(crate) fn start(&self) -> Option<Span> {
        let mut files = self.0.iter().filter_map(|file| file.source.as_ref());
        let main = files.clone().find(|file| file.path.ends_with("main.tf"));
        Some(Span::new(main.or_else(|| files.next())?.id, 0..0))
    }
}

pub(crate) struct Ties<'m> {
    pub model: &'m Model<'m>,
    /// By the unit's folder, and by the folder that a stack copies it from.
    units: HashMap<PathBuf, &'m Wiring>,
    /// For each file of configuration, the units that it belongs to or that include it.
    readers: HashMap<PathBuf, Vec<&'m Wiring>>,
}

impl<'m> Ties<'m> {
    pub(crate) fn of(model: &'m Model<'m>) -> Self {
        let mut ties = Self { model, units: HashMap::new(), readers: HashMap::new() };
        for unit in model.wiring.iter().map(Arc::as_ref).filter(|own| own.is_unit) {
            for folder in [unit.directory.clone(), ties.real(&unit.directory)] {
                ties.units.entry(folder).or_insert(unit);
            }
            for file in ties.files_of(unit) {
                ties.readers.entry(file).or_default().push(unit);
            }
        }
        ties
    }

    pub(crate) fn real(&self, path: &Path) -> PathBuf {
        let files = self.model.project.files();
        files.real_path(&files.locate(path))
    }

    pub(crate) fn unit(&self, folder: &Path) -> Option<&'m Wiring> {
        self.units.get(folder).copied()
    }

    pub(crate) fn readers(&self, file: &Path) -> &[&'m Wiring] {
        self.readers.get(file).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn config(&self, unit: &Path) -> Option<PathBuf> {
        config_in(self.model.project.workspace, unit).map(|file| self.real(&file))
    }

    /// Its own file, then those that it includes.
    pub(crate) fn files_of(&self, unit: &Wiring) -> Vec<PathBuf> {
        let included = unit.includes.iter().map(|(_, file)| self.real(file));
        self.config(&unit.directory).into_iter().chain(included).collect()
    }

    /// That of a module or, for a unit, its own files and those of its source.
    pub(crate) fn code(&self, folder: &Path) -> Code {
        let mut folders = vec![self.real(folder)];
        folders.extend(self.unit(folder).and_then(|unit| self.source_of(unit)));
        folders.dedup();
        let modules = folders.iter().filter_map(|folder| self.model.project.library.module(folder));
        Code(modules.flat_map(|module| module.files.clone()).collect())
    }

    /// A unit that has never been evaluated still shows a path that is written out.
    pub(crate) fn source_of(&self, unit: &Wiring) -> Option<PathBuf> {
        let written = || {
            let body = self.own_body(unit)?;
            let source =
                body.blocks_of("terraform").find_map(|block| block.body.value("source"))?;
            Some(clean(unit.directory.join(source.as_literal_string()?)))
        };
        unit.source.clone().or_else(written).map(|folder| self.real(&folder))
    }

    /// The folder of the unit that this `dependency` block names.
    pub(crate) fn dependency(&self, unit: &Wiring, label: &str) -> Option<PathBuf> {
        let written = || {
            let body = self.own_body(unit)?;
            let block = body.blocks_of("dependency").find(|block| block.label() == label)?;
            let path = block.body.value("config_path")?;
            Some(Edge::to(&unit.directory, path.as_literal_string()?, path.span).directory)
        };
        let known = unit.dependencies.iter().find(|(own, _)| **own == *label);
        known.map(|(_, folder)| folder.clone()).or_else(written)
    }

    /// The folder of the module that `call` names, in the module in `folder`.
    pub(crate) fn called(&self, folder: &Path, call: &Block) -> Option<PathBuf> {
        let source = call.body.value("source")?.as_literal_string()?;
        let local = Some(clean(folder.join(source))).filter(|_| source.starts_with('.'));
        let followed = || {
            self.model.wiring.iter().find_map(|plan| {
                let is_it = |(caller, name): &(usize, String)| {
                    name == call.label()
                        && (plan.modules[*caller].directory == folder
                            || *caller == 0 && plan.directory == folder)
                };
                let module =
                    plan.modules.iter().find(|own| own.caller.as_ref().is_some_and(is_it))?;
                Some(module.directory.clone())
            })
        };
        local.filter(|folder| self.model.project.files().is_folder(folder)).or_else(followed)
    }

    pub(crate) fn load(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.model.sources().load(path).ok()
    }

    fn own_body(&self, unit: &Wiring) -> Option<Body> {
        Some(body_of(&*self.load(&self.config(&unit.directory)?)?))
    }
}
