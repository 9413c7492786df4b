//! The things that a module declares. Each keeps its block, and reads its arguments from there.

use std::fmt;
use std::sync::Arc;

use heeler_syntax::ast::{Attribute, Block, Body, Expr};
use heeler_syntax::{Diagnostic, Span, Topic};
use heeler_value::{Cause, Lack, Marks, Type, Value, convert};

use crate::constraint::constant;
use crate::file::is_unseen;
use crate::{Constraint, Fault, Report};

pub trait Declared {
    fn block(&self) -> &Block;

    fn name(&self) -> &str {
        self.block().labels.last().map_or("", |label| label.as_str())
    }

    fn span(&self) -> Span {
        self.block().header()
    }

    fn argument(&self, name: &str) -> Option<&Expr> {
        self.block().body.value(name)
    }

    /// An argument that is a constant bool.
    fn flag(&self, name: &str) -> Option<bool> {
        convert(&constant(self.argument(name)?).ok()?, &Type::Bool).ok()?.as_bool()
    }

    fn description(&self) -> Option<String> {
        Some(constant(self.argument("description")?).ok()?.as_str()?.trim().to_owned())
    }

    /// What `sensitive` and `ephemeral` add to a variable or an output.
    fn declared_marks(&self) -> Marks {
        let mark = |name, mark| if self.flag(name) == Some(true) { mark } else { Marks::NONE };
        mark("sensitive", Marks::SENSITIVE) | mark("ephemeral", Marks::EPHEMERAL)
    }
}

#[derive(Debug)]
pub struct Variable {
    block: Arc<Block>,
    pub constraint: Constraint,
    pub default: Option<Value>,
    pub is_nullable: bool,
    pub marks: Marks,
}

#[derive(Debug)]
pub struct Local {
    pub(crate) block: Arc<Block>,
    pub(crate) position: usize,
}

#[derive(Debug)]
pub struct Output(pub(crate) Arc<Block>);

#[derive(Debug)]
pub struct Call(pub(crate) Arc<Block>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

#[derive(Debug)]
pub struct Resource {
    pub(crate) block: Arc<Block>,
    pub mode: Mode,
    /// It is inside a `check` block, so its failures are only warnings.
    pub is_scoped: bool,
}

/// How a block says how many instances it has.
#[derive(Clone, Copy, Debug)]
pub enum Repetition<'a> {
    Single,
    Count(&'a Expr),
    ForEach(&'a Expr),
    Enabled(&'a Expr),
}

impl<'a> Repetition<'a> {
    pub fn of(body: &'a Body) -> Self {
        let enabled = || body.blocks_of("lifecycle").find_map(|block| block.body.value("enabled"));
        (body.value("count").map(Self::Count))
            .or_else(|| body.value("for_each").map(Self::ForEach))
            .or_else(|| enabled().map(Self::Enabled))
            .unwrap_or(Self::Single)
    }

    pub fn expr(self) -> Option<&'a Expr> {
        match self {
            Self::Single => None,
            Self::Count(expr) | Self::ForEach(expr) | Self::Enabled(expr) => Some(expr),
        }
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Single => "",
            Self::Count(_) => "count",
            Self::ForEach(_) => "for_each",
            Self::Enabled(_) => "enabled",
        }
    }
}

impl Variable {
    /// What cannot be read counts as `any` or opaque, and is added to `report`.
    pub(crate) fn new(block: Arc<Block>, is_json: bool, report: &mut Report) -> Self {
        let mut variable = Self {
            block,
            constraint: Constraint::ANY,
            default: None,
            is_nullable: true,
            marks: Marks::NONE,
        };
        variable.is_nullable = variable.flag("nullable") != Some(false);
        variable.marks = variable.declared_marks();
        if let Some(ty) = variable.argument("type").filter(|ty| !is_unseen(ty)) {
            variable.constraint = Constraint::of_variable(ty, is_json).unwrap_or_else(|error| {
                report.add(Fault::Declaration, error);
                Constraint::ANY
            });
        }
        variable.default = variable.argument("default").map(|expr| {
            let default = variable.constraint.default_from(expr).and_then(|default| {
                let is_fit = variable.is_nullable || !default.is_null();
                is_fit.then_some(default).ok_or_else(|| {
                    Diagnostic::error(expr.span, "this default is null, but `nullable` is false")
                })
            });
            default.unwrap_or_else(|error| {
                // In JSON a default is not a template, though the parser took it for one.
                let is_misread = is_json && !expr.references().is_empty();
                let is_secret = !variable.marks.is_empty();
                let error = if is_secret { error.flaw_at(variable.span()) } else { error };
                let error = if is_misread { error.about(Topic::Undecided) } else { error };
                if !is_unseen(expr) {
                    report.add(Fault::Declaration, error);
                }
                variable.opaque(Lack::Other, "its default could not be read")
            })
        });
        variable
    }

    pub fn opaque(&self, lack: Lack, reason: impl Into<String>) -> Value {
        let cause = Cause::lacking(lack, reason, Some(self.span()));
        Value::unknown(self.constraint.ty.without_optional(), cause).marked(self.marks)
    }

    /// Whether text from the command line or the environment is a string, rather than HCL.
    pub fn takes_text_literally(&self) -> bool {
        self.constraint.ty.is_primitive() || self.argument("type").is_none()
    }
}

impl Local {
    pub fn attribute(&self) -> &Attribute {
        &self.block.body.attributes[self.position]
    }
}

/// The provider configuration that `expr` names, as in `aws` or `aws.west`.
pub(crate) fn provider_named(expr: &Expr) -> Option<String> {
    expr.as_literal_string().map(str::to_owned).or_else(|| {
        let name = expr.as_reference()?;
        Some(name.name(0).map_or(name.root.to_owned(), |alias| format!("{}.{alias}", name.root)))
    })
}

/// The name of the configuration that a `provider` block makes. `None` if its alias is no constant.
pub fn provider_declared(block: &Block) -> Option<String> {
    match block.body.attribute("alias") {
        Some(alias) => Some(format!("{}.{}", block.label(), alias.value.as_literal_string()?)),
        None => Some(block.label().to_owned()),
    }
}

impl Call {
    pub(crate) const META_ARGUMENTS: [&str; 6] =
        ["source", "version", "count", "for_each", "depends_on", "providers"];

    /// `None` if it is not a constant.
    pub fn source(&self) -> Option<&str> {
        self.argument("source")?.as_literal_string()
    }

    /// Each provider of the child that the call sets, as in `azurerm.hub`, with the caller's for it.
    pub fn passed_providers(&self) -> Vec<(String, Option<String>)> {
        let passed = self.argument("providers").into_iter().flat_map(Expr::entries);
        passed.filter_map(|(key, own)| Some((provider_named(key)?, provider_named(own)))).collect()
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Attribute> {
        self.0.body.attributes_except(&Self::META_ARGUMENTS)
    }
}

impl Resource {
    pub const META_ARGUMENTS: [&str; 4] = ["count", "for_each", "depends_on", "provider"];
    pub const META_BLOCKS: [&str; 3] = ["lifecycle", "provisioner", "connection"];

    pub fn kind(&self) -> &str {
        self.block.label()
    }

    /// The provider that the type's name implies.
    pub fn family(&self) -> &str {
        self.kind().split('_').next().unwrap_or_default()
    }

    /// False for the providers that reach no service.
    pub fn needs_credentials(&self) -> bool {
        !["local", "null", "random", "terraform", "time", "tls"].contains(&self.family())
    }

    pub(crate) fn identity(&self) -> (Mode, &str, &str) {
        (self.mode, self.kind(), self.name())
    }

    pub fn all_conditions(&self) -> impl Iterator<Item = &Block> {
        self.conditions("precondition").chain(self.conditions("postcondition"))
    }

    /// The `precondition` or `postcondition` blocks.
    pub fn conditions<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.block
            .body
            .blocks_of("lifecycle")
            .flat_map(move |lifecycle| lifecycle.body.blocks_of(kind))
    }
}

impl Mode {
    /// What stands before the type in an address.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Managed => "",
            Self::Data => "data.",
            Self::Ephemeral => "ephemeral.",
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}.{}", self.mode.prefix(), self.kind(), self.name())
    }
}

impl Declared for Variable {
    fn block(&self) -> &Block {
        &self.block
    }
}

impl Declared for Output {
    fn block(&self) -> &Block {
        &self.0
    }
}

impl Declared for Call {
    fn block(&self) -> &Block {
        &self.0
    }
}

impl Declared for Resource {
    fn block(&self) -> &Block {
        &self.block
    }
}

impl Declared for Local {
    fn block(&self) -> &Block {
        &self.block
    }

    fn name(&self) -> &str {
        self.attribute().name.as_str()
    }

    fn span(&self) -> Span {
        self.attribute().name.span
    }
}
