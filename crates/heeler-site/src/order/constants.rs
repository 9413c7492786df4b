//! Evaluates the parts of a condition that no order can change.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::Path;

use heeler_eval::{Failure, Host, Resolved, Scope, evaluate};
use heeler_module::Module;
use heeler_repo::hides_default;
use heeler_syntax::ast::Expr;
use heeler_syntax::{Diagnostic, Reference};
use heeler_value::Value;

const DEEPEST_LOCAL: usize = 32;

/// A module's locals, and its variables' defaults if those are wanted.
pub(super) struct Constants<'a> {
    module: &'a Module,
    has_defaults: bool,
    locals: RefCell<HashMap<usize, Option<Value>>>,
    depth: Cell<usize>,
}

impl<'a> Constants<'a> {
    pub(super) fn new(module: &'a Module, has_defaults: bool) -> Self {
        Self { module, has_defaults, locals: RefCell::default(), depth: Cell::new(0) }
    }

    /// `None` unless it is wholly known, and holds no secret.
    pub(super) fn value_of(&self, expr: &Expr) -> Option<Value> {
        let value = evaluate(expr, self).ok()?;
        (value.is_wholly_known() && value.deep_marks().is_empty()).then_some(value)
    }

    fn local(&self, name: &str) -> Option<Value> {
        let index = self.module.local(name).filter(|_| self.depth.get() < DEEPEST_LOCAL)?;
        if let Some(known) = self.locals.borrow().get(&index) {
            return known.clone();
        }
        self.locals.borrow_mut().insert(index, None);
        self.depth.set(self.depth.get() + 1);
        let value = self.value_of(&self.module.locals[index].attribute().value);
        self.depth.set(self.depth.get() - 1);
        self.locals.borrow_mut().insert(index, value.clone());
        value
    }

    fn default(&self, name: &str) -> Option<Value> {
        let variable = &self.module.variables[self.module.variable(name)?];
        variable.default.clone().filter(|_| self.has_defaults && !hides_default(variable))
    }
}

impl Scope for Constants<'_> {
    fn resolve(&self, reference: &Reference<'_>) -> Result<Resolved, Failure> {
        let value = match (reference.root, reference.name(0)) {
            ("local", Some(name)) => self.local(name),
            ("var", Some(name)) => self.default(name),
            _ => None,
        };
        let open = || Failure::Fatal(Diagnostic::error(reference.span, "not a constant").into());
        Ok(Resolved { value: value.ok_or_else(open)?, steps: 1 })
    }

    fn directory(&self) -> &Path {
        &self.module.directory
    }

    fn host(&self) -> Host<'_> {
        Host::BLIND
    }
}
