//! What the names in one file stand for, wherever that is declared.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use heeler_fs::{SourceFile, Span};
use heeler_module::code_files;
use heeler_project::Wiring;
use heeler_repo::{CONFIG_TF, Half};
use heeler_syntax::Reference;
use heeler_syntax::ast::{Body, Step, StepKind};

use crate::outline::{Code, Ties, body_of, keys_of};

/// Each from a mention to the name in a declaration, or to the start of a file.
pub(crate) type Links = BTreeSet<(Span, Span)>;

pub(crate) fn links_in(ties: &Ties<'_>, file: &SourceFile) -> Links {
    let (name, folder) = (
        file.path.file_name().unwrap_or_default().to_string_lossy(),
        file.path.parent().unwrap_or(&file.path),
    );
    let (body, mut linker) = (body_of(file), Linker { ties, links: Links::new() });
    if !code_files([&*name]).is_empty() {
        linker.module_file(&body, folder);
    } else if name.contains(".tfvars") {
        let code = ties.code(folder);
        for argument in &body.attributes {
            linker.add(argument.name.span, code.name("variable", &[argument.name.as_str()]));
        }
    } else {
        for reference in references_in(&body).iter().filter(|own| own.root == "local") {
            linker.add(reference.span, reference.name(0).and_then(|name| local_in(&body, name)));
        }
        ties.readers(&file.path).iter().for_each(|unit| linker.unit_file(&body, unit));
    }
    linker.links
}

struct Linker<'t> {
    ties: &'t Ties<'t>,
    links: Links,
}

fn references_in(body: &Body) -> Vec<Reference<'_>> {
    let mut references = Vec::new();
    body.for_each_value(&mut |value| references.extend(value.references()));
    references
}

fn local_in(body: &Body, name: &str) -> Option<Span> {
    body.blocks_of("locals").find_map(|block| Some(block.body.attribute(name)?.name.span))
}

/// The step that names an output, after any that choose an instance.
fn output_step(steps: &[Step]) -> Option<&Step> {
    steps.iter().find_map(|step| match &step.kind {
        StepKind::Attribute(_) => Some(step),
        StepKind::Index(_) => None,
        StepKind::Splat(inner) => output_step(inner),
    })
}

/// Where a declaration's name stands in text that will become code. That text need not parse.
fn declared_in_text(file: &SourceFile, text: Span, kind: &str, labels: &[&str]) -> Option<Span> {
    let (name, mut start) = (*labels.last()?, text.start as usize);
    for line in file.slice(text).split_inclusive('\n') {
        let words = line
            .split(|next: char| next.is_whitespace() || "\"\\".contains(next))
            .filter(|word| !word.is_empty());
        let wanted = if kind == "locals" { vec![name, "="] } else { [&[kind], labels].concat() };
        if words.take(wanted.len()).eq(wanted) {
            let at = start
                + if kind == "locals" {
                    line.find(name)?
                } else {
                    line.split('{').next()?.rfind(name)?
                };
            return Some(Span::new(file.id, at..at + name.len()));
        }
        start += line.len();
    }
    None
}

impl Linker<'_> {
    fn add(&mut self, from: Span, to: Option<Span>) {
        self.links.extend(to.map(|to| (from, to)));
    }

    fn add_output(&mut self, step: Option<&Step>, code: &Code) {
        if let Some((step, name)) = step.and_then(|step| Some((step, step.name()?))) {
            self.add(step.span, code.name("output", &[name]));
        }
    }

    fn start_of(&self, path: &Path) -> Option<Span> {
        Some(Span::new(self.ties.load(&self.ties.real(path))?.id, 0..0))
    }

    fn module_file(&mut self, body: &Body, folder: &Path) {
        let (ties, code) = (self.ties, self.ties.code(folder));
        let injected = LazyCell::new(|| injected_into(ties, folder));
        for reference in references_in(body) {
            let (kind, labels) = match (reference.root, reference.name(0), reference.name(1)) {
                ("var", Some(name), _) => ("variable", vec![name]),
                ("local", Some(name), _) => ("locals", vec![name]),
                ("module", Some(name), _) => ("module", vec![name]),
                (kind @ ("data" | "ephemeral"), Some(of), Some(name)) => (kind, vec![of, name]),
                ("count" | "each" | "path" | "self" | "terraform" | "tofu", ..) | (_, None, _) => {
                    continue;
                }
                (of, Some(name), _) => ("resource", vec![of, name]),
            };
            let in_text = |text: &Span| {
                declared_in_text(&*ties.model.sources().get(text.file)?, *text, kind, &labels)
            };
            self.add(
                reference.span,
                code.name(kind, &labels).or_else(|| injected.iter().find_map(in_text)),
            );
            let call = code.block(kind, &labels).filter(|_| kind == "module");
            if let Some(called) = call.and_then(|call| ties.called(folder, call)) {
                self.add_output(output_step(&reference.steps[1..]), &ties.code(&called));
            }
        }
        for call in body.blocks_of("module") {
            let Some(called) = ties.called(folder, call).map(|called| ties.code(&called)) else {
                continue;
            };
            for argument in &call.body.attributes {
                match argument.name.as_str() {
                    "source" => self.add(argument.value.span, called.start()),
                    name => self.add(argument.name.span, called.name("variable", &[name])),
                }
            }
        }
    }

    /// `body` is that of the unit's own file, or of one that it includes.
    fn unit_file(&mut self, body: &Body, unit: &Wiring) {
        let ties = self.ties;
        let included = |label: &str| {
            unit.includes.iter().find(|(own, _)| **own == *label).map(|(_, file)| file)
        };
        for reference in references_in(body) {
            match (reference.root, reference.name(0)) {
                ("dependency", Some(label)) => {
                    let block_in = |body: &Body| {
                        Some(
                            body.blocks_of("dependency")
                                .find(|own| own.label() == label)?
                                .labels
                                .first()?
                                .span,
                        )
                    };
                    let elsewhere = || {
                        ties.files_of(unit)
                            .iter()
                            .find_map(|file| block_in(&body_of(&*ties.load(file)?)))
                    };
                    self.add(reference.span, block_in(body).or_else(elsewhere));
                    if let Some(folder) = ties.dependency(unit, label) {
                        self.add_output(reference.steps.get(2), &ties.code(&folder));
                    }
                }
                ("include", Some(label)) => {
                    // An include without a label takes no step.
                    let found =
                        included(label).map(|file| (file, 1)).or_else(|| Some((included("")?, 0)));
                    let Some((file, taken)) = found else { continue };
                    let Some(file) = ties.load(&ties.real(file)) else { continue };
                    let inside = body_of(&file);
                    let declared = match (reference.name(taken), reference.name(taken + 1)) {
                        (Some("locals"), Some(name)) => local_in(&inside, name),
                        (Some("inputs"), Some(name)) => {
                            let mut keys = inside.value("inputs").into_iter().flat_map(keys_of);
                            keys.rfind(|(key, _)| *key == name).map(|(_, span)| span)
                        }
                        _ => None,
                    };
                    self.add(reference.span, declared.or(Some(Span::new(file.id, 0..0))));
                }
                _ => {}
            }
        }
        if let Some(inputs) = body.value("inputs") {
            let code = ties.code(&unit.directory);
            keys_of(inputs)
                .into_iter()
                .for_each(|(name, span)| self.add(span, code.name("variable", &[name])));
        }
        for block in &body.blocks {
            let (argument, target) = match block.kind.as_str() {
                "include" => ("path", included(block.label()).and_then(|file| self.start_of(file))),
                "terraform" => {
                    ("source", ties.source_of(unit).and_then(|folder| ties.code(&folder).start()))
                }
                "dependency" => {
                    let Some(folder) = ties.dependency(unit, block.label()) else { continue };
                    let code = LazyCell::new(|| ties.code(&folder));
                    for (name, span) in
                        block.body.value("mock_outputs").into_iter().flat_map(keys_of)
                    {
                        self.add(span, code.name("output", &[name]));
                    }
                    ("config_path", ties.config(&folder).and_then(|file| self.start_of(&file)))
                }
                _ => continue,
            };
            block.body.value(argument).into_iter().for_each(|value| self.add(value.span, target));
        }
    }
}

/// The texts that become code in `folder`: those of `generate` blocks, and each backplane's `config_tf`.
fn injected_into(ties: &Ties<'_>, folder: &Path) -> Vec<Span> {
    let (mut texts, unit) = (Vec::new(), ties.unit(folder));
    for file in unit.iter().flat_map(|unit| ties.files_of(unit)).filter_map(|file| ties.load(&file))
    {
        let body = body_of(&file);
        texts.extend(
            body.blocks_of("generate").filter_map(|block| Some(block.body.value("contents")?.span)),
        );
    }
    let dependencies =
        unit.iter().flat_map(|unit| &unit.dependencies).map(|(_, folder)| folder.clone());
    let own = (Half::of(folder) == Some(Half::Module)).then(|| Half::Backplane.beside(folder));
    for backplane in dependencies.chain(own).map(|folder| ties.code(&folder)) {
        texts.extend(
            backplane
                .block("output", &[CONFIG_TF])
                .and_then(|output| Some(output.body.value("value")?.span)),
        );
    }
    texts
}
