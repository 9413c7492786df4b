//! A module: the declarations of one folder's files, with overrides applied.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use heeler_fs::Trace;
use heeler_syntax::ast::{Block, Expr, ExprKind};
use heeler_syntax::{Diagnostic, Span, Topic};

use crate::declarations::{
    Call, Declared, Local, Mode, Output, Resource, Variable, provider_declared,
};
use crate::links::Links;
use crate::{CodeFile, Fault, Report, RequiredProvider, overrides};

/// Each list of declarations is sorted by name.
#[derive(Debug, Default)]
pub struct Module {
    pub directory: PathBuf,
    pub files: Vec<Arc<CodeFile>>,
    pub variables: Vec<Variable>,
    pub locals: Vec<Local>,
    pub outputs: Vec<Output>,
    pub resources: Vec<Resource>,
    pub calls: Vec<Call>,
    /// `terraform`, `provider`, `check`, `import` and the like.
    other_blocks: Vec<Arc<Block>>,
    /// False if a file is broken or unseen. Then a name that is missing proves nothing.
    pub is_whole: bool,
    /// What is wrong with the declarations themselves.
    pub report: Report,
    /// What its library read for it.
    pub(crate) trace: Trace,
    links: OnceLock<Links>,
    pub(crate) required_providers: OnceLock<Vec<RequiredProvider>>,
}

pub(crate) fn position_of<T: Declared>(sorted: &[T], name: &str) -> Option<usize> {
    sorted.binary_search_by(|declared| declared.name().cmp(name)).ok()
}

fn duplicate(what: &str, first: Span, second: Span) -> Diagnostic {
    Diagnostic::error(second, format!("{what} is declared twice"))
        .with_label(first, "the other one is here")
}

impl Module {
    pub fn assemble(directory: &Path, files: Vec<Arc<CodeFile>>) -> Self {
        let is_whole = files.iter().all(|file| file.is_whole);
        let mut module =
            Self { directory: directory.to_owned(), files, is_whole, ..Self::default() };
        let files = &module.files;
        for error in files.iter().filter_map(|file| file.error.clone()) {
            module.report.add(Fault::Syntax, error);
        }
        // Old code has forms that no longer parse, and is still worth a review.
        let is_old = !is_whole && module.admits_old_release() == Some(true);
        let blocks_in = |is_override| {
            files.iter().filter(move |file| file.is_override == is_override).flat_map(move |file| {
                file.blocks.iter().chain(file.salvaged.iter().filter(move |_| is_old))
            })
        };
        let mut blocks: Vec<Arc<Block>> = blocks_in(false).cloned().collect();
        for over in blocks_in(true) {
            if let Some(error) = overrides::apply(&mut blocks, over).err().filter(|_| is_whole) {
                module.report.add(Fault::Declaration, error);
            }
        }

        blocks.into_iter().for_each(|block| module.declare(block, false));
        module.sort();
        module.refuse_repeated_settings();
        module
    }

    /// For a kept result that is computed from this module, and does not itself ask a library for it.
    pub fn note_use(&self) {
        self.trace.note();
        self.files.iter().flat_map(|file| &file.source).for_each(|source| source.trace.note());
    }

    pub fn is_json(&self, span: Span) -> bool {
        self.files.iter().any(|file| {
            file.is_json && file.source.as_ref().is_some_and(|source| source.id == span.file)
        })
    }

    fn refuse(&mut self, span: Span, message: impl Into<String>) {
        self.report.add(Fault::Declaration, Diagnostic::error(span, message));
    }

    fn declare(&mut self, block: Arc<Block>, is_scoped: bool) {
        let (kind, header) = (block.kind.as_str(), block.header());
        let labels = match kind {
            "locals" | "terraform" => 0,
            "variable" | "output" | "module" | "provider" | "check" => 1,
            "resource" | "data" | "ephemeral" => 2,
            // A newer engine may know it.
            _ => block.labels.len(),
        };
        let required = match kind {
            "output" => Some("value"),
            "module" => Some("source"),
            _ => None,
        };
        if block.labels.len() != labels {
            self.is_whole = false;
            let wanted = ["no label", "one label", "two labels"][labels];
            return self.refuse(header, format!("a `{kind}` block takes {wanted}"));
        }
        if let Some(name) = required.filter(|name| block.body.attribute(name).is_none()) {
            self.refuse(header, format!("this block needs a `{name}`"));
        }
        if let (Some(_), Some(each)) =
            (block.body.attribute("count"), block.body.attribute("for_each"))
            && kind != "locals"
        {
            self.refuse(each.name.span, "a block can have `count` or `for_each`, but not both");
        }
        let resource = |mode| Resource { block: Arc::clone(&block), mode, is_scoped };
        match kind {
            "resource" => self.resources.push(resource(Mode::Managed)),
            "data" => self.resources.push(resource(Mode::Data)),
            "ephemeral" => self.resources.push(resource(Mode::Ephemeral)),
            "output" => self.outputs.push(Output(block)),
            "module" => self.calls.push(Call(block)),
            "variable" => {
                let is_json =
                    block.body.attributes.iter().any(|argument| self.is_json(argument.name.span));
                self.variables.push(Variable::new(block, is_json, &mut self.report));
            }
            "locals" => {
                let positions = 0..block.body.attributes.len();
                self.locals.extend(
                    positions.map(|position| Local { block: Arc::clone(&block), position }),
                );
            }
            _ => {
                let scoped = block.body.blocks_of("data").filter(|_| kind == "check");
                scoped.for_each(|data| self.declare(Arc::new(data.clone()), true));
                self.other_blocks.push(block);
            }
        }
    }

    fn sort(&mut self) {
        fn by_name<T: Declared>(list: &mut Vec<T>, noun: &str, report: &mut Report) {
            list.sort_by(|a, b| a.name().cmp(b.name()));
            list.dedup_by(|second, first| {
                let is_same = first.name() == second.name();
                if is_same {
                    let what = format!("the {noun} `{}`", first.name());
                    report.add(Fault::Duplicate, duplicate(&what, first.span(), second.span()));
                }
                is_same
            });
        }
        by_name(&mut self.variables, "variable", &mut self.report);
        by_name(&mut self.locals, "local", &mut self.report);
        by_name(&mut self.outputs, "output", &mut self.report);
        by_name(&mut self.calls, "module", &mut self.report);
        self.resources.sort_by(|a, b| a.identity().cmp(&b.identity()));
        self.resources.dedup_by(|second, first| {
            let is_same = first.identity() == second.identity();
            if is_same {
                self.report.add(
                    Fault::Duplicate,
                    duplicate(&format!("`{first}`"), first.span(), second.span()),
                );
            }
            is_same
        });
    }

    fn refuse_repeated_settings(&mut self) {
        const BACKEND: &str = "the backend";
        let providers = self.blocks_of("provider").filter_map(|provider| {
            Some((format!("the provider `{}`", provider_declared(provider)?), provider.header()))
        });
        let backends = self.backends().map(|backend| (BACKEND.to_owned(), backend.header()));
        let is_overridden = self.files.iter().any(|file| file.is_override);
        let required = self.settings("required_providers").filter(|_| !is_overridden);
        let required = required.map(|block| ("`required_providers`".to_owned(), block.header()));
        let (mut seen, mut errors) = (HashMap::new(), Vec::new());
        for (what, span) in providers.chain(backends).chain(required) {
            let topic = if what == BACKEND { Topic::SecondBackend } else { Topic::General };
            errors.extend(
                seen.insert(what.clone(), span)
                    .map(|first| duplicate(&what, first, span).about(topic)),
            );
        }
        errors.into_iter().for_each(|error| self.report.add(Fault::Duplicate, error));
    }

    /// Top-level blocks that declare nothing with a value, such as `provider`.
    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.other_blocks
            .iter()
            .map(|block| &**block)
            .filter(move |block| block.kind.as_str() == kind)
    }

    /// The blocks of one kind inside `terraform` blocks.
    pub fn settings<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks_of("terraform").flat_map(move |terraform| terraform.body.blocks_of(kind))
    }

    pub fn backends(&self) -> impl Iterator<Item = &Block> {
        self.settings("backend").chain(self.settings("cloud"))
    }

    /// Whether it configures a provider or a backend, as only a root should.
    pub fn has_root_settings(&self) -> bool {
        self.blocks_of("provider").chain(self.backends()).next().is_some()
    }

    /// A setting of the provider called `name` in `required_providers`, such as its `source`.
    pub fn provider_requirement(&self, name: &str, setting: &str) -> Option<&Expr> {
        let entry = self.settings("required_providers").find_map(|block| block.body.value(name))?;
        if !matches!(entry.kind, ExprKind::Object(_)) {
            return (setting == "version").then_some(entry);
        }
        let found =
            entry.entries().iter().find(|(key, _)| key.as_literal_string() == Some(setting));
        found.map(|(_, value)| value)
    }

    /// The aliases that a caller must pass, as in `azurerm.hub`.
    pub fn configuration_aliases(&self) -> Vec<String> {
        let names = self.settings("required_providers").flat_map(|block| &block.body.attributes);
        let lists = names.filter_map(|name| {
            self.provider_requirement(name.name.as_str(), "configuration_aliases")
        });
        lists
            .flat_map(Expr::references)
            .filter_map(|alias| Some(format!("{}.{}", alias.root, alias.name(0)?)))
            .collect()
    }

    pub fn variable(&self, name: &str) -> Option<usize> {
        position_of(&self.variables, name)
    }

    pub fn local(&self, name: &str) -> Option<usize> {
        position_of(&self.locals, name)
    }

    pub fn output(&self, name: &str) -> Option<usize> {
        position_of(&self.outputs, name)
    }

    pub fn call(&self, name: &str) -> Option<usize> {
        position_of(&self.calls, name)
    }

    pub fn resource(&self, mode: Mode, kind: &str, name: &str) -> Option<usize> {
        self.resources
            .binary_search_by(|resource| resource.identity().cmp(&(mode, kind, name)))
            .ok()
    }

    /// What each declaration refers to.
    pub fn links(&self) -> &Links {
        self.links.get_or_init(|| Links::of(self))
    }
}
