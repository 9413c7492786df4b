//! One unit's files, evaluated lazily: a question costs only what its answer depends on.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use heeler_eval::{Probe, constant_attributes, evaluate};
use heeler_syntax::ast::{Block, Expr};
use heeler_syntax::{Diagnostic, Diagnostics, Span};
use heeler_value::Value;
use path_clean::clean;

use crate::dependency::Resolution;
use crate::merge::{Strategy, plain};
use crate::record::EVERYTHING;
use crate::schema::{self, Schema};
use crate::scope::{LayerScope, Stage};
use crate::workspace::{ConfigFile, unreadable};
use crate::{
    CONFIG_FILE, Evaluated, Invocation, Record, UnitHost, VALUES_FILE, Workspace, config_in,
};

/// What evaluation needs from outside.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub workspace: &'a Workspace,
    pub host: &'a dyn UnitHost,
    pub invocation: &'a Invocation,
}

/// One file as one unit sees it. An included file is evaluated afresh for each unit.
pub(crate) struct Layer {
    pub path: PathBuf,
    pub file: Arc<ConfigFile>,
    /// `None` for the unit's own file.
    pub include: Option<Include>,
    locals: Vec<OnceCell<Evaluated<Value>>>,
    plain_locals: Vec<OnceCell<Value>>,
    values: OnceCell<Evaluated<Option<Value>>>,
}

pub(crate) struct Include {
    pub label: Arc<str>,
    pub is_exposed: bool,
    pub strategy: Strategy,
    pub span: Span,
}

/// Shared by a unit and the files that it reads with `read_terragrunt_config`.
#[derive(Default)]
pub(crate) struct Origin {
    pub directory: PathBuf,
    pub configs_read: RefCell<HashMap<PathBuf, Value>>,
    /// What is being evaluated, outermost first, to find cycles.
    in_progress: RefCell<Vec<(PathBuf, String, Span)>>,
    pub warnings: RefCell<Diagnostics>,
    pub refusals: RefCell<Diagnostics>,
    /// Whether this evaluation only serves to find the role that AWS is asked as.
    pub is_finding_role: bool,
}

pub struct Unit<'a> {
    pub(crate) context: Context<'a>,
    pub(crate) directory: PathBuf,
    pub(crate) own: Layer,
    pub(crate) includes: Vec<Layer>,
    pub(crate) origin: Rc<Origin>,
    pub(crate) dependency_blocks: OnceCell<Evaluated<Vec<Record>>>,
    pub(crate) resolutions: RefCell<HashMap<Span, Rc<Resolution>>>,
}

impl Layer {
    fn load(workspace: &Workspace, path: PathBuf, wanted_at: Option<Span>) -> Evaluated<Self> {
        let file = workspace.load(&path, wanted_at)?;
        let count = file.locals().len();
        let (locals, plain_locals) = (vec![OnceCell::new(); count], vec![OnceCell::new(); count]);
        Ok(Self { path, file, include: None, locals, plain_locals, values: OnceCell::new() })
    }

    pub(crate) fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub(crate) fn start(&self) -> Span {
        Span::new(self.file.source.id, 0..0)
    }
}

impl<'a> Unit<'a> {
    /// Reads the unit in `directory` and the files that it includes.
    pub fn load(context: Context<'a>, directory: &Path) -> Evaluated<Self> {
        let path =
            context.given_config(directory).or_else(|| config_in(context.workspace, directory));
        Self::load_file(context, path.unwrap_or_else(|| directory.join(CONFIG_FILE)), None)
    }

    pub(crate) fn load_file(
        context: Context<'a>,
        path: PathBuf,
        reader: Option<(&Self, Span)>,
    ) -> Evaluated<Self> {
        let own = Layer::load(context.workspace, path, reader.map(|(_, span)| span))?;
        let origin = match reader {
            Some((reader, _)) => Rc::clone(&reader.origin),
            None => Rc::new(Origin { directory: own.directory().to_owned(), ..Origin::default() }),
        };
        Self::with_includes(context, own, origin)
    }

    /// The same files, with nothing evaluated yet.
    pub(crate) fn reloaded_to_find_role(&self, span: Span) -> Evaluated<Self> {
        let own = Layer::load(self.context.workspace, self.own.path.clone(), Some(span))?;
        let directory = self.origin.directory.clone();
        let origin = Origin { directory, is_finding_role: true, ..Origin::default() };
        Self::with_includes(self.context, own, Rc::new(origin))
    }

    fn with_includes(context: Context<'a>, own: Layer, origin: Rc<Origin>) -> Evaluated<Self> {
        let directory = own.directory().to_owned();
        let (dependency_blocks, resolutions) = Default::default();
        let mut unit = Self {
            context,
            directory,
            own,
            includes: Vec::new(),
            origin,
            dependency_blocks,
            resolutions,
        };
        let blocks = unit.own.file.body.blocks_of("include");
        unit.includes = blocks.map(|block| unit.load_include(block)).collect::<Evaluated<_>>()?;
        Ok(unit)
    }

    fn load_include(&self, block: &Block) -> Evaluated<Layer> {
        let record = Record::of_block(
            &schema::INCLUDE,
            block,
            &self.scope(&self.own, Stage::Includes),
            EVERYTHING,
        )?;
        let path = clean(self.directory.join(record.required_text("path")?));
        let layer = Layer::load(self.context.workspace, path, Some(record.span_of("path")))?;
        if let Some(nested) = layer.file.body.blocks_of("include").next() {
            return Err(Diagnostic::error(
                nested.header(),
                "an included file cannot include another",
            )
            .with_label(block.header(), "included from here")
            .with_help("include both files in the unit")
            .into());
        }
        let strategies = [
            ("shallow", Strategy::Shallow),
            ("deep", Strategy::Deep),
            ("no_merge", Strategy::None),
        ];
        let include = Include {
            is_exposed: record.is_on("expose")?,
            strategy: record.choice("merge_strategy", &strategies)?.unwrap_or(Strategy::Shallow),
            span: record.span,
            label: record.label,
        };
        Ok(Layer { include: Some(include), ..layer })
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// The folder that it runs from. That is its file's, unless `--config` names one elsewhere.
    pub fn place(&self) -> &Path {
        let invocation = self.context.invocation;
        let is_given = invocation.overrides.config.as_ref() == Some(&self.own.path);
        if is_given { &invocation.directory } else { &self.directory }
    }

    /// The label of each `include` block, with its file.
    pub fn labelled_includes(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.includes.iter().filter_map(|it| Some((&*it.include.as_ref()?.label, &*it.path)))
    }

    /// The start of the unit's own file, for problems that have no better place.
    pub fn start(&self) -> Span {
        self.own.start()
    }

    pub fn has_includes(&self) -> bool {
        !self.includes.is_empty()
    }

    pub fn included_files(&self) -> impl Iterator<Item = &Path> {
        self.includes.iter().map(|layer| &*layer.path)
    }

    /// The label and the file of each `include` block.
    pub fn includes(&self) -> Vec<(Arc<str>, PathBuf)> {
        let labelled =
            |layer: &Layer| Some((layer.include.as_ref()?.label.clone(), layer.path.clone()));
        self.includes.iter().filter_map(labelled).collect()
    }

    pub(crate) fn layers(&self) -> impl Iterator<Item = &Layer> {
        std::iter::once(&self.own).chain(&self.includes)
    }

    pub(crate) fn scope<'u>(&'u self, layer: &'u Layer, stage: Stage) -> LayerScope<'u, 'a> {
        LayerScope { unit: self, layer, stage }
    }

    /// Evaluates an expression that also sees the unit's merged `inputs`.
    pub fn evaluate(&self, expr: &Expr) -> Evaluated<Value> {
        evaluate(expr, &self.scope(&self.own, Stage::Console))
    }

    /// Checks every file for unknown, missing and repeated arguments and blocks.
    pub fn validate(&self) -> Evaluated<()> {
        self.validate_as(&schema::UNIT_FILE)
    }

    pub(crate) fn validate_as(&self, schema: &Schema) -> Evaluated<()> {
        let mut errors = Vec::new();
        self.layers()
            .for_each(|layer| schema.validate(&layer.file.body, layer.start(), &mut errors));
        if self.context.host.goes_past_obstacles() {
            for layer in self.layers() {
                let refusals = layer.file.refusals().to_vec();
                errors.retain(|error| refusals.iter().all(|refusal| refusal.span != error.span));
                self.origin.refusals.borrow_mut().absorb(Diagnostics(refusals));
            }
        }
        Diagnostics(errors).into_result()
    }

    /// What would stop a run, and evaluation has [gone past](UnitHost::goes_past_obstacles).
    pub fn take_refusals(&self) -> Diagnostics {
        self.origin.refusals.take()
    }

    /// Fails if one of the unit's files uses something that heeler does not support.
    pub fn require_supported(&self) -> Evaluated<()> {
        Diagnostics(self.layers().flat_map(|layer| layer.file.refusals().to_vec()).collect())
            .into_result()
    }

    /// Whether the unit chooses its engine itself.
    pub fn names_engine(&self) -> bool {
        self.layers().any(|layer| layer.file.body.attribute("terraform_binary").is_some())
    }

    /// Evaluates the locals of every file, used or not, as Terragrunt does.
    pub fn evaluate_locals(&self) -> Evaluated<()> {
        self.layers().try_for_each(|layer| self.locals(layer).map(drop))
    }

    /// The warnings that evaluation has raised so far.
    pub fn take_warnings(&self) -> Diagnostics {
        self.origin.warnings.take()
    }

    pub(crate) fn locals(&self, layer: &Layer) -> Evaluated<Value> {
        let locals = layer.file.locals().iter().enumerate();
        let entries =
            locals.map(|(index, local)| Ok((local.name.text.clone(), self.local(layer, index)?)));
        Ok(Value::object(entries.collect::<Evaluated<Vec<_>>>()?))
    }

    pub(crate) fn local(&self, layer: &Layer, index: usize) -> Evaluated<Value> {
        if let Some(known) = layer.locals[index].get() {
            return known.clone();
        }
        let local = &layer.file.locals()[index];
        let value = self.guarded(format!("local.{}", local.name.text), local.name.span, || {
            let compute = || evaluate(&local.value, &self.scope(layer, Stage::Locals));
            // Other units seldom read the files in this one's folder.
            let is_shared = layer.directory() != self.origin.directory && !Probe::is_watching();
            match is_shared.then(|| layer.file.shared_local(index)).flatten() {
                Some(shared) => shared.value(|other| self.local(layer, other), compute),
                None => compute(),
            }
        });
        layer.locals[index].get_or_init(|| value).clone()
    }

    /// A local as a file that includes its file sees it.
    pub(crate) fn exposed_local(&self, layer: &Layer, index: usize) -> Evaluated<Value> {
        let value = self.local(layer, index)?;
        Ok(layer.plain_locals[index].get_or_init(|| plain(&value)).clone())
    }

    /// Runs `compute`, unless the thing at `span` is already being computed.
    pub(crate) fn guarded<T>(
        &self,
        name: String,
        span: Span,
        compute: impl FnOnce() -> Evaluated<T>,
    ) -> Evaluated<T> {
        let stack = &self.origin.in_progress;
        let start = stack
            .borrow()
            .iter()
            .position(|(unit, other, at)| *at == span && *other == name && *unit == self.own.path);
        if let Some(start) = start {
            let stack = stack.borrow();
            let ring: Vec<&str> = stack[start..].iter().map(|(_, name, _)| name.as_str()).collect();
            return Err(Diagnostic::error(
                span,
                format!("this depends on itself: {} -> {name}", ring.join(" -> ")),
            )
            .into());
        }
        stack.borrow_mut().push((self.own.path.clone(), name, span));
        let result = compute();
        stack.borrow_mut().pop();
        result
    }

    /// The values that a stack file gave to the folder of `layer`.
    pub(crate) fn values(&self, layer: &Layer) -> Evaluated<Option<Value>> {
        let workspace = self.context.workspace;
        let read = || {
            if let Some(values) = workspace.values_for(layer.directory()) {
                return Ok(Some(values));
            }
            let path = layer.directory().join(VALUES_FILE);
            workspace.files().exists(&path).then(|| self.read_values(&path, None)).transpose()
        };
        layer.values.get_or_init(read).clone()
    }

    /// The object that a file of assignments makes.
    pub(crate) fn read_values(&self, path: &Path, wanted_at: Option<Span>) -> Evaluated<Value> {
        let workspace = self.context.workspace;
        let source =
            workspace.sources.load(path).map_err(|error| unreadable(path, &error, wanted_at))?;
        Ok(Value::object(
            constant_attributes(&source)?.into_iter().map(|(name, value)| (name.text, value)),
        ))
    }
}
