//! A module under review.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use heeler_module::{Call, Declared, Mode, Module, Repetition, Resource, Tree};
use heeler_project::{Project, SAMPLE_FOLDERS, is_ignored_by_git};
use heeler_repo::{BlockId, Half, TENANTS, Terms};
use heeler_syntax::ast::{Block, Expr, ExprKind};
use heeler_syntax::{SourceFile, Span};
use heeler_units::SIGNATURE;

use super::overrides::Override;
use super::{Edit, ReviewedTenant, Surroundings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Block,
    Backplane,
    Root,
    Other,
}

impl Role {
    pub(crate) const ALL: &[Self] = &[Self::Block, Self::Backplane, Self::Root, Self::Other];
    pub(crate) const REUSABLE: &[Self] = &[Self::Block, Self::Backplane, Self::Other];
}

pub(crate) struct Subject<'a> {
    pub project: &'a Project<'a>,
    pub around: &'a Surroundings<'a>,
    pub module: Arc<Module>,
    pub tree: Arc<Tree>,
    pub role: Role,
    pub(super) overrides: OnceCell<Vec<Override>>,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(
        around: &'a Surroundings<'a>,
        directory: &Path,
        is_unit: bool,
    ) -> Option<Self> {
        let project = around.project;
        let tree = project.tree(directory)?;
        let module = Arc::clone(&tree.sites[0].module);
        let is_root = || {
            is_unit
                || module.has_root_settings()
                || project.lies_under(directory, &SAMPLE_FOLDERS)
                || project.lies_under(directory, &[TENANTS])
        };
        // A foundation names a backplane's unit as the kit names its module.
        let role = match Half::of(directory) {
            _ if is_unit && project.lies_under(directory, &["foundations"]) => Role::Root,
            Some(Half::Module) => Role::Block,
            Some(Half::Backplane) => Role::Backplane,
            _ if is_root() => Role::Root,
            _ => Role::Other,
        };
        Some(Self { project, around, module, tree, role, overrides: OnceCell::new() })
    }

    /// The tenant whose own code this is, unless no block of the kit `is_concerned`.
    pub(crate) fn tenant(
        &self,
        is_concerned: impl Fn(&BlockId, &Terms) -> bool,
    ) -> Option<ReviewedTenant<'a>> {
        self.around.estates.tenant_at(self.project.workspace, &self.module.directory, is_concerned)
    }

    pub(crate) fn lies_under(&self, names: &[&str]) -> bool {
        self.project.lies_under(&self.module.directory, names)
    }

    /// Whether it is part of what the repository deploys, rather than for others to call.
    pub(crate) fn is_private(&self) -> bool {
        let has = |name: &str| self.project.files().is_folder(&self.module.directory.join(name));
        self.role == Role::Other
            && self.around.is_deployed()
            && !SAMPLE_FOLDERS.into_iter().any(has)
    }

    /// The managed resources of these types. `aws_alb` is another name for `aws_lb`.
    pub(crate) fn resources<'s>(&'s self, kinds: &'s [&str]) -> impl Iterator<Item = &'s Resource> {
        let is_meant = move |kind: &str| {
            kinds.contains(&kind)
                || kind
                    .strip_prefix("aws_alb")
                    .is_some_and(|rest| kinds.contains(&&*format!("aws_lb{rest}")))
        };
        self.managed().filter(move |resource| is_meant(resource.kind()))
    }

    pub(crate) fn managed(&self) -> impl Iterator<Item = &Resource> {
        self.module.resources.iter().filter(|resource| resource.mode == Mode::Managed)
    }

    pub(crate) fn has(&self, kinds: &[&str]) -> bool {
        self.resources(kinds).next().is_some()
    }

    /// Each call whose module could be read, with that module.
    pub(crate) fn children(&self) -> impl Iterator<Item = (&Call, &Module)> {
        let sites = &self.tree.sites;
        self.module
            .calls
            .iter()
            .zip(&sites[0].children)
            .filter_map(|(call, child)| Some((call, &*sites[(*child)?].module)))
    }

    /// The blocks of its resources and calls.
    pub(crate) fn repeatable(&self) -> impl Iterator<Item = &Block> {
        let resources = self.module.resources.iter().map(Declared::block);
        resources.chain(self.module.calls.iter().map(Declared::block))
    }

    /// Each `count`, `for_each` and `enabled` of those.
    pub(crate) fn repetitions(&self) -> impl Iterator<Item = &Expr> {
        self.repeatable().filter_map(|block| Repetition::of(&block.body).expr())
    }

    /// Calls `visit` on every expression of the module, and on all inside each.
    pub(crate) fn walk<'s>(&'s self, mut visit: impl FnMut(&'s Expr)) {
        for block in self.module.files.iter().flat_map(|file| file.blocks()) {
            block.body.for_each_value(&mut |value| value.walk(&mut visit));
        }
    }

    fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.module.files.iter().filter_map(|file| file.source.as_deref())
    }

    pub(crate) fn file_of(&self, span: Span) -> Option<&SourceFile> {
        self.files().find(|file| file.id == span.file)
    }

    /// The code at `span` without its white space, for telling whether two expressions are the same.
    pub(crate) fn spelling(&self, span: Span) -> String {
        self.file_of(span)
            .map(|file| file.slice(span).split_whitespace().collect())
            .unwrap_or_default()
    }

    /// Where a finding about the whole module points.
    pub(crate) fn start(&self) -> Option<Span> {
        let main = self.files().find(|file| file.path.ends_with("main.tf"));
        Some(Span::new(main.or_else(|| self.files().next())?.id, 0..0))
    }

    pub(crate) fn is_generated(&self, span: Span) -> bool {
        self.file_of(span).is_some_and(|file| {
            file.text.lines().next().is_some_and(|line| line.contains(SIGNATURE))
                || is_ignored_by_git(self.project.files(), &file.path)
        })
    }

    /// The file of `span`, if heeler can edit it.
    pub(crate) fn editable(&self, span: Span) -> Option<&SourceFile> {
        self.file_of(span).filter(|file| {
            file.path.extension().is_some_and(|extension| extension != "json")
                && !self.is_generated(span)
        })
    }

    /// Adds an output for each of a resource's attributes, if those names are free.
    pub(crate) fn export(
        &self,
        resource: &Resource,
        noun: &str,
        attributes: &[&str],
    ) -> Option<Vec<Edit>> {
        let beside = self
            .editable(self.module.outputs.first().map_or(resource.span(), Declared::span))
            .filter(|_| self.module.is_whole)?;
        let path = if self.module.outputs.is_empty() {
            beside.path.with_file_name("outputs").with_extension(beside.path.extension()?)
        } else {
            beside.path.clone()
        };
        let stem = if resource.name().ends_with(noun) {
            resource.name().to_owned()
        } else {
            format!("{}_{noun}", resource.name())
        };
        let stem = stem.trim_start_matches("this_");
        let output = |attribute: &&str| {
            let name = Some(format!("{stem}_{attribute}"))
                .filter(|name| self.module.output(name).is_none())?;
            let value = match Repetition::of(&resource.block().body) {
                _ if self.module.admits_old_release() == Some(true) => return None,
                Repetition::Single => format!("{resource}.{attribute}"),
                Repetition::ForEach(_) => {
                    format!("{{ for key, item in {resource} : key => item.{attribute} }}")
                }
                Repetition::Count(count) if !is_switch(count) => {
                    format!("{resource}[*].{attribute}")
                }
                _ => format!("one({resource}[*].{attribute})"),
            };
            let description = format!(
                "The {} of the {}.",
                attribute.replace("arn", "ARN"),
                noun.replace('_', " ")
            );
            Some(Edit::append(
                path.clone(),
                format!(
                    "output \"{name}\" {{\n  description = \"{description}\"\n  value       = {value}\n}}\n"
                ),
            ))
        };
        attributes.iter().map(output).collect()
    }
}

/// Whether a `count` is zero or one.
fn is_switch(count: &Expr) -> bool {
    match &super::bare(count).kind {
        ExprKind::Conditional(choice) => is_switch(&choice.if_true) && is_switch(&choice.if_false),
        ExprKind::Number(digits) => matches!(&**digits, "0" | "1"),
        _ => false,
    }
}
