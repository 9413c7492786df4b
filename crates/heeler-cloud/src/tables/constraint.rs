//! The rows of `tables/constraints/`: what a cloud refuses, each as a condition in HCL.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use heeler_eval::compile_pattern;
use heeler_module::{Fault, Memo};
use heeler_syntax::ast::{Block, Expr, ExprKind};
use heeler_syntax::{FileId, parse_body};
use regex::Regex;

#[derive(Default)]
pub(crate) struct Constraints {
    pub all: Vec<Constraint>,
    /// Why some rows could not be read. A test keeps this empty.
    pub errors: Vec<String>,
    by_type: HashMap<String, Vec<usize>>,
    by_argument: Memo<String, Arc<[usize]>>,
}

pub(crate) struct Constraint {
    /// Its path in `tables/`.
    #[cfg_attr(not(test), expect(dead_code))]
    pub file: Arc<str>,
    pub block: Block,
    pub fault: Fault,
    pub subject: Subject,
}

pub(crate) enum Subject {
    /// Each instance of some types, or each block at this path in it.
    Blocks(String),
    /// Each value of each argument whose `TYPE.PATH` matches.
    Arguments(OnceLock<[Option<Arc<Regex>>; 2]>),
}

/// The text of a string, or the texts in a list.
fn texts(expr: &Expr) -> Vec<&str> {
    match &expr.kind {
        ExprKind::Tuple(items) => items.iter().filter_map(Expr::as_literal_string).collect(),
        _ => expr.as_literal_string().into_iter().collect(),
    }
}

impl Constraint {
    pub(crate) fn expr(&self, name: &str) -> Option<&Expr> {
        self.block.body.value(name)
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.expr(name)?.as_literal_string()
    }

    pub(crate) fn texts(&self, name: &str) -> Vec<&str> {
        self.expr(name).map(texts).unwrap_or_default()
    }

    fn read(file: &Arc<str>, block: Block) -> Option<Self> {
        let mut own = Self {
            file: Arc::clone(file),
            block,
            fault: Fault::Constraint,
            subject: Subject::Arguments(OnceLock::new()),
        };
        own.fault = match own.text("rule") {
            None => Fault::Constraint,
            Some("duplicate-object") => Fault::DuplicateObject,
            Some("missing-dependency") => Fault::MissingDependency,
            Some("read-before-created") => Fault::EarlyRead,
            Some("wrong-kind-of-id") => Fault::WrongId,
            Some("invalid-policy") => Fault::Policy,
            Some("perpetual-drift") => Fault::Drift,
            Some(_) => return None,
        };
        if own.text("arguments").is_none() {
            own.expr("types")?;
            own.subject = Subject::Blocks(own.text("within").unwrap_or_default().to_owned());
        }
        own.expr("refused").and(own.expr("message"))?;
        Some(own)
    }

    fn is_about(&self, argument: &str) -> bool {
        let Subject::Arguments(patterns) = &self.subject else { return false };
        let compile = |name| compile_pattern(&format!("^(?:{})$", self.text(name)?)).ok();
        let [wanted, excepted] = patterns.get_or_init(|| ["arguments", "except"].map(compile));
        let matches =
            |pattern: &Option<Arc<Regex>>| pattern.as_ref().is_some_and(|it| it.is_match(argument));
        matches(wanted) && !matches(excepted)
    }
}

impl Constraints {
    pub(super) fn read<'f>(files: impl Iterator<Item = (&'f str, &'f str)>) -> Self {
        let mut own = Self::default();
        for (name, text) in files {
            let (parsed, file) = (parse_body(FileId::DETACHED, text), name.into());
            let line = |at: u32| {
                text.as_bytes()[..at as usize].iter().filter(|byte| **byte == b'\n').count() + 1
            };
            for error in parsed.errors.0 {
                own.errors.push(format!(
                    "{name}:{}: {}",
                    error.span.map_or(0, |at| line(at.start)),
                    error.message
                ));
            }
            for block in parsed.body.blocks {
                let start = block.span.start;
                let Some(constraint) = Constraint::read(&file, block) else {
                    own.errors.push(format!("{name}:{}: a field is missing or wrong", line(start)));
                    continue;
                };
                for kind in constraint.texts("types") {
                    own.by_type.entry(kind.to_owned()).or_default().push(own.all.len());
                }
                own.all.push(constraint);
            }
        }
        own
    }

    /// `kind` starts with `data.` for a data source.
    pub(crate) fn of_type(&self, kind: &str) -> impl Iterator<Item = &Constraint> {
        self.by_type.get(kind).into_iter().flatten().map(|position| &self.all[*position])
    }

    /// `argument` is a type and a path, as in `aws_instance.root_block_device.kms_key_id`.
    pub(crate) fn of_argument(&self, argument: String) -> impl Iterator<Item = &Constraint> {
        let find = || (0..self.all.len()).filter(|at| self.all[*at].is_about(&argument)).collect();
        let found = self
            .by_argument
            .get(&argument)
            .unwrap_or_else(|| self.by_argument.get_or_compute(argument.clone(), find));
        (0..found.len()).map(move |at| &self.all[found[at]])
    }
}
