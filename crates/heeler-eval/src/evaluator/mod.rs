//! Walks an expression.
//!
//! A failing part yields a placeholder and evaluation goes on, because the engine does the same:
//! the type of a failed branch still shapes a conditional's result.

mod calls;
mod conditional;
mod loops;
mod memory;
mod operators;
mod traversal;

use std::cell::Cell;
use std::sync::{Arc, LazyLock};

use heeler_syntax::ast::{Expr, ExprKind};
use heeler_syntax::{Diagnostic, Diagnostics, Span, Topic};
use heeler_value::{
    Cause, Facts, HopKind, Kind, Lack, Loss, MAX_VALUE_DEPTH, MAX_VALUE_SIZE, Marks, Member,
    Number, Outline, Type, Value, convert,
};

use crate::{Failure, Memory, Probe, Scope};

/// How much work one expression may take. A step is one operation, or 16 elements handled.
const MAX_STEPS: usize = 20_000_000;

/// How deeply expressions may nest, counted through the references between them.
const MAX_DEPTH: usize = 5_000;

/// The stack that a thread needs to reach [`MAX_DEPTH`]. Only the part in use takes memory.
pub const STACK_BYTES: usize = 256 << 20;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static STEPS: Cell<usize> = const { Cell::new(0) };
}

/// The work of all evaluations on this thread so far, for callers that limit many together.
pub fn steps_taken() -> usize {
    STEPS.get()
}

pub fn evaluate(expr: &Expr, scope: &dyn Scope) -> Result<Value, Diagnostics> {
    let mut evaluator = Evaluator {
        scope,
        bindings: Vec::new(),
        outermost_read: usize::MAX,
        memory: scope.memory(),
        is_repeated: scope.is_repeated(),
        is_watched: Probe::is_watching(),
        loop_marks: Marks::NONE,
        open_templates: 0,
        errors: Vec::new(),
        fatal: None,
        risk: None,
        steps: 0,
    };
    let value = evaluator.value(expr);
    STEPS.set(STEPS.get().saturating_add(evaluator.steps));
    if let Some(fatal) = evaluator.fatal {
        return Err(fatal);
    }
    // A loop repeats its errors, and the first of each says it all.
    let mut places = std::collections::HashSet::new();
    evaluator.errors.retain(|error| places.insert(error.span));
    Diagnostics(evaluator.errors).into_result().map(|()| value)
}

pub(crate) struct Evaluator<'a> {
    pub(crate) scope: &'a dyn Scope,
    /// The names that enclosing loops and templates bind, innermost last.
    bindings: Vec<(Arc<str>, Value)>,
    /// The first of `bindings` that has been read, from 1. What varies by instance counts as 0.
    outermost_read: usize,
    memory: Option<&'a Memory>,
    is_repeated: bool,
    is_watched: bool,
    /// Those of the collections of enclosing loops, whose elements do not carry them.
    loop_marks: Marks,
    open_templates: usize,
    errors: Vec<Diagnostic>,
    fatal: Option<Diagnostics>,
    /// An opaque value on which something may have failed. A result holds only if nothing did.
    risk: Option<Cause>,
    steps: usize,
}

/// Stands for the result of something that failed.
fn placeholder(ty: Type) -> Value {
    static FAILED: LazyLock<Cause> =
        LazyLock::new(|| Cause::lacking(Lack::Mending, "it has an error", None));
    Value::unknown(ty, FAILED.clone())
}

/// A placeholder is opaque, as the engine may keep part of what failed. Of a call it keeps
/// nothing, so where the errors are discarded it goes on with a plain unknown.
fn is_failed_call(expr: &Expr, errors: &[Diagnostic]) -> bool {
    match &expr.kind {
        ExprKind::Parenthesized(inner) => is_failed_call(inner, errors),
        kind => matches!(kind, ExprKind::Call(_)) && !errors.is_empty(),
    }
}

impl Evaluator<'_> {
    fn value(&mut self, expr: &Expr) -> Value {
        self.charge(1, expr.span);
        if DEPTH.get() >= MAX_DEPTH {
            self.refuse(
                expr.span,
                format!("references nest deeper than the limit of {MAX_DEPTH} levels"),
            );
        }
        if self.fatal.is_some() {
            return placeholder(Type::Dynamic);
        }
        DEPTH.set(DEPTH.get() + 1);
        let value = self.recall_or_dispatch(expr);
        DEPTH.set(DEPTH.get() - 1);
        if value.depth() > MAX_VALUE_DEPTH {
            return self.refuse(
                expr.span,
                format!("this value nests deeper than the limit of {MAX_VALUE_DEPTH} levels"),
            );
        }
        if self.is_watched {
            Probe::note(expr.span, &value, self.loop_marks);
        }
        if self.fits(value.size(), expr.span) { value } else { placeholder(Type::Dynamic) }
    }

    fn dispatch(&mut self, expr: &Expr) -> Value {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Null => Value::null(),
            ExprKind::Bool(flag) => (*flag).into(),
            ExprKind::String(text) => Arc::clone(text).into(),
            ExprKind::Number(digits) => match Number::parse(digits) {
                Ok(number) => number.into(),
                Err(error) => self.refuse(span, error.to_string()),
            },
            ExprKind::Parenthesized(inner) | ExprKind::Interpolation(inner) => self.value(inner),
            ExprKind::Template(parts) => {
                let parts: Vec<_> =
                    parts.iter().map(|part| (self.value(part), part.span)).collect();
                self.join(&parts, span)
            }
            ExprKind::TemplateFor(each) => {
                let results = self.for_loop(each, span);
                let parts: Vec<_> =
                    results.items().iter().map(|part| (part.clone(), span)).collect();
                let joined =
                    if results.is_known() { self.join(&parts, span) } else { results.clone() };
                match joined.cause() {
                    Some(cause) => Value::unknown(Type::String, cause.clone()),
                    None => joined,
                }
                .marked(results.deep_marks())
            }
            ExprKind::Variable(name) => self.reference(name, &[], span),
            ExprKind::Traversal(base, steps) => match &base.kind {
                ExprKind::Variable(name) => self.reference(name, steps, span),
                _ => {
                    let base = self.value(base);
                    self.take_steps(base, steps)
                }
            },
            ExprKind::Tuple(items) => Value::tuple(items.iter().map(|item| self.value(item))),
            ExprKind::Object(items) => self.object(items, span),
            ExprKind::Call(call) => self.call(call, span),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExprKind::Binary(first, rest) => self.binary(first, rest),
            ExprKind::Conditional(choice) => self.conditional(choice),
            ExprKind::For(each) => self.for_loop(each, span),
        }
    }

    /// Evaluates `expr`, handing over its errors instead of reporting them.
    fn attempt(&mut self, expr: &Expr) -> (Value, Vec<Diagnostic>) {
        let before = self.errors.len();
        let value = self.value(expr);
        (value, self.errors.split_off(before))
    }

    /// Like [`Self::attempt`], and hands over the risk too.
    fn venture(&mut self, expr: &Expr) -> (Value, Vec<Diagnostic>, Option<Cause>) {
        let outer = self.risk.take();
        let (value, errors) = self.attempt(expr);
        (value, errors, std::mem::replace(&mut self.risk, outer))
    }

    /// Notes that an operation may fail on a value with this cause, if that is opaque.
    pub(crate) fn may_fail(&mut self, cause: Option<&Cause>) {
        let Some(cause) = cause.filter(|cause| cause.is_opaque()) else { return };
        if self.risk.as_ref().is_none_or(|risk| cause.is_settled() && !risk.is_settled()) {
            self.risk = Some(cause.clone());
        }
    }

    fn fail(&mut self, failure: impl Into<Failure>) -> Value {
        match failure.into() {
            Failure::Catchable(error) => self.errors.push(error),
            Failure::Fatal(errors) => _ = self.fatal.get_or_insert(errors),
        }
        placeholder(Type::Dynamic)
    }

    fn refuse(&mut self, span: Span, limit: String) -> Value {
        self.fail(Failure::Fatal(Diagnostic::error(span, limit).about(Topic::Undecided).into()))
    }

    fn charge(&mut self, steps: usize, span: Span) {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS && self.fatal.is_none() {
            self.refuse(span, format!("this takes more than the limit of {MAX_STEPS} steps"));
        }
    }

    /// Whether a value of `size` is within the limit. If not, evaluation ends.
    fn fits(&mut self, size: usize, span: Span) -> bool {
        if size > MAX_VALUE_SIZE {
            self.refuse(span, format!("this is larger than the limit of {MAX_VALUE_SIZE} values"));
        }
        size <= MAX_VALUE_SIZE
    }

    /// `value` as a `ty` that is not null. `role` names it in the error.
    fn require(&mut self, value: &Value, ty: &Type, role: &str, span: Span) -> Option<Value> {
        if let Some(unknown) = value.as_unknown().filter(|it| !it.facts.not_null || it.ty != *ty) {
            self.may_fail(Some(&unknown.cause));
        }
        let problem = match convert(value, ty) {
            Ok(converted) if !converted.is_null() => return Some(converted),
            Ok(_) => format!("{role} must not be null"),
            Err(error) => format!("invalid {role}: {error}"),
        };
        self.fail(Diagnostic::error(span, problem));
        None
    }

    fn join(&mut self, parts: &[(Value, Span)], span: Span) -> Value {
        let size =
            parts.iter().map(|(part, _)| part.as_str().map_or(0, str::len)).sum::<usize>() / 16;
        self.charge(size / 16, span);
        if !self.fits(size, span) {
            return placeholder(Type::String);
        }
        let (mut text, mut marks, mut causes) = (String::new(), Marks::NONE, Vec::new());
        for (part, span) in parts {
            marks |= part.marks();
            if let Some(cause) = part.cause() {
                self.may_fail(Some(cause).filter(|_| !part.is_filled()));
                causes.push(cause);
            } else if let Some(part) =
                self.require(part, &Type::String, "interpolated value", *span)
            {
                text.extend(part.as_str().filter(|_| causes.is_empty()));
            }
        }
        // The known prefix ends at the first unknown, so later opaque parts cannot add to it.
        let certain =
            causes.iter().position(|cause| !cause.is_opaque()).map_or(causes.len(), |i| i + 1);
        match Cause::any(causes.into_iter().take(certain)) {
            Some(cause) => {
                let is_filled = parts.iter().any(|(part, _)| part.is_filled());
                let facts =
                    Facts { outline: outline(parts), is_filled, ..Facts::starting_with(&text) };
                Value::refined(Type::String, cause, facts)
            }
            None => text.into(),
        }
        .marked(marks)
    }

    fn object(&mut self, items: &[(Expr, Expr)], span: Span) -> Value {
        let mut entries = Vec::with_capacity(items.len());
        // From the first key that is not known on.
        let (mut marks, mut rest) = (Marks::NONE, Vec::new());
        for (key, value) in items {
            let (key, value) = (self.object_key(key), self.value(value));
            marks |= key.marks();
            match key.kind() {
                Kind::String(key) if rest.is_empty() => entries.push((Arc::clone(key), value)),
                _ => rest.push(Member::entry(key, value)),
            }
        }
        match Cause::any(rest.iter().filter_map(|member| member.key.as_ref()?.cause())) {
            Some(cause) if cause.is_settled() => {
                let known = Value::object(entries).listed();
                let layers = known.into_iter().chain(rest.into_iter().map(|member| vec![member]));
                Value::layered(None, layers.collect())
            }
            Some(cause) => Value::unknown(
                Type::Dynamic,
                cause.via(HopKind::Loss(Loss::Key), "an object key", span),
            ),
            None => Value::object(entries),
        }
        .marked(marks)
    }

    fn object_key(&mut self, key: &Expr) -> Value {
        if key.as_reference().is_some_and(|key| key.steps.iter().all(|step| step.name().is_some()))
        {
            let error = Diagnostic::error(key.span, "this key could be a name or a reference");
            return self
                .fail(error.with_help("put a name in quotes, or a reference in parentheses"));
        }
        self.required(key, &Type::String, "key")
    }

    /// Evaluates `expr` to a `ty` that is not null.
    fn required(&mut self, expr: &Expr, ty: &Type, role: &str) -> Value {
        let value = self.value(expr);
        self.require(&value, ty, role, expr.span).unwrap_or_else(|| placeholder(ty.clone()))
    }
}

/// The known text of a template.
fn outline(parts: &[(Value, Span)]) -> Option<Arc<Outline>> {
    let is_document = |part: &Value| {
        part.as_str().map_or_else(
            || part.document().is_some(),
            |text| text.contains(['\n', '{']) || text.matches('/').nth(1).is_some(),
        )
    };
    let is_document = parts.iter().any(|(part, _)| is_document(part));
    let mut outline = Outline { is_document, ..Outline::default() };
    parts.iter().for_each(|(part, _)| outline.push(part, str::to_owned));
    outline.finish()
}

/// Text for a message, unless it is a secret.
pub(crate) fn quoted_unless_sensitive(text: &str, marks: Marks) -> String {
    if marks.is_empty() { format!("`{text:.80}`") } else { "(sensitive value)".to_owned() }
}
