//! What names mean inside a module.

use std::path::Path;
use std::rc::Rc;

use heeler_eval::{Failure, Host, Memory, Resolved, Scope, evaluate};
use heeler_module::{Declared, Fault, Repetition, Target, names_types};
use heeler_syntax::ast::{Block, Expr, Step, StepKind};
use heeler_syntax::{Diagnostic, Reference, Span, Topic};
use heeler_value::{Cause, Lack, Symbol, Type, Value};

use crate::Key;
use crate::expansion::Instance;
use crate::frame::Frame;
use crate::simulation::{MAX_STEPS, Simulation};

/// Where an expression is evaluated.
#[derive(Clone, Copy)]
pub(crate) struct Place<'p> {
    pub simulation: &'p Simulation<'p>,
    pub frame: &'p Rc<Frame>,
    pub instance: Option<&'p Instance>,
    /// `self`, and the iterators of `dynamic` blocks, innermost last.
    pub bindings: &'p [(&'p str, Value)],
    /// The variable whose validation this is, as it has no final value yet.
    pub own_variable: Option<(usize, &'p Value)>,
}

/// Stands for something that has failed, so that what depends on it reports nothing more.
pub(crate) fn failed() -> Value {
    Value::unknown(
        Type::Dynamic,
        Cause::lacking(Lack::Mending, "it depends on something that has an error", None),
    )
}

impl Simulation<'_> {
    pub(crate) fn place<'p>(&'p self, frame: &'p Rc<Frame>) -> Place<'p> {
        Place { simulation: self, frame, instance: None, bindings: &[], own_variable: None }
    }
}

impl Place<'_> {
    /// `None` after an error, which it reports.
    pub(crate) fn try_evaluate(&self, expr: &Expr) -> Option<Value> {
        let simulation = self.simulation;
        let beyond_limit = || {
            Some(Value::opaque(
                Type::Dynamic,
                "it ran into one of heeler's limits",
                Some(expr.span),
            ))
        };
        if simulation.is_exhausted() {
            let start = simulation
                .root
                .module
                .files
                .iter()
                .find_map(|file| Some(Span::new(file.source.as_ref()?.id, 0..0)));
            simulation
                .skip(start, format!("this root takes more than the limit of {MAX_STEPS} steps"));
            return beyond_limit();
        }
        if simulation.abandoned.borrow().contains(&expr.span) {
            return beyond_limit();
        }
        let errors = match evaluate(expr, self) {
            Ok(value) => return Some(value),
            Err(_) if names_types(expr) => vec![
                Diagnostic::error(expr.span, "heeler cannot evaluate `convert`")
                    .about(Topic::Undecided),
            ],
            Err(errors) => errors.0,
        };
        if let Some(error) = errors.iter().find(|error| error.topic == Topic::Undecided) {
            simulation.abandoned.borrow_mut().insert(expr.span);
            simulation.skip(error.span, &error.message);
            return Some(Value::opaque(Type::Dynamic, &error.message, error.span));
        }
        errors.into_iter().for_each(|error| self.fail(Fault::Expression, error));
        None
    }

    pub(crate) fn evaluate(&self, expr: &Expr) -> Value {
        self.try_evaluate(expr).unwrap_or_else(failed)
    }

    /// Reports a problem, saying which instance of a module has it.
    pub(crate) fn fail(&self, fault: Fault, mut error: Diagnostic) {
        if let Some(caller) = self.frame.caller.as_ref().filter(|_| !self.simulation.is_validating)
        {
            error.message += &format!("\nin `{}`", caller.address);
        }
        self.simulation.fail(self.frame, fault, error);
    }

    fn builtin(&self, reference: &Reference<'_>) -> Result<Value, Failure> {
        let Simulation { setup, .. } = self.simulation;
        let sites = &setup.tree.sites;

        let unseen = |ty, reason: &str| Value::opaque(ty, reason, Some(reference.span));
        let own_folder = &sites[self.frame.site].path;
        Ok(match (reference.root, reference.name(0), self.instance) {
            ("count", Some("index"), Some(instance)) | ("each", Some("key"), Some(instance)) => {
                instance.key_value()
            }
            ("each", Some("value"), Some(instance)) => instance.value.clone(),
            ("count" | "each", Some(name), Some(_)) => {
                return Err(Diagnostic::error(
                    reference.span,
                    format!("`{}` has no `{name}`", reference.root),
                )
                .into());
            }
            ("path", ..) if self.simulation.is_validating => {
                unseen(Type::String, "it depends on the root")
            }
            ("path", Some("module"), _) if setup.inputs.is_none() => own_folder.as_path().into(),
            ("path", ..) if setup.inputs.is_none() => {
                unseen(Type::String, "no root calls this module")
            }
            ("path", Some("module"), _) => {
                let relative = pathdiff::diff_paths(own_folder, &sites[0].path)
                    .filter(|path| path != Path::new(""));
                relative.as_deref().unwrap_or(Path::new(".")).into()
            }
            ("path", Some("root"), _) => ".".into(),
            ("path", Some("cwd"), _) => sites[0].path.as_path().into(),
            ("terraform" | "tofu", Some("workspace"), _) => {
                let named = setup.inputs.and_then(|inputs| inputs.workspace.clone());
                let reason = "it depends on the workspace";
                let cause = || Cause::lacking(Lack::Workspace, reason, Some(reference.span));
                let symbol =
                    || Some(Symbol::of_result("workspace", [])?.named("terraform.workspace"));
                let opaque = || {
                    let cause = cause().settled().settled_only_if(!self.simulation.is_validating);
                    Value::unknown(Type::String, cause).filled().standing_for(symbol)
                };
                named.map_or_else(opaque, Value::from)
            }
            ("terraform" | "tofu", Some("applying"), _) if !self.simulation.is_validating => {
                false.into()
            }
            _ => unseen(Type::Dynamic, "it comes from text that heeler cannot see"),
        })
    }
}

/// The one attribute that `steps` take from the instances of a block, if there is only one.
fn sole_attribute<'s>(steps: &'s [Step], repetition: Repetition<'_>) -> Option<&'s str> {
    let is_collection = matches!(repetition, Repetition::Count(_) | Repetition::ForEach(_));
    match (steps.first().map(|step| &step.kind), repetition) {
        (Some(StepKind::Splat(_)), Repetition::ForEach(_)) => None,
        (Some(StepKind::Splat(inner)), _) => inner.first()?.name(),
        _ => steps.get(usize::from(is_collection))?.name(),
    }
}

impl Scope for Place<'_> {
    fn resolve(&self, reference: &Reference<'_>) -> Result<Resolved, Failure> {
        if let Some((_, bound)) =
            self.bindings.iter().rev().find(|(name, _)| *name == reference.root)
        {
            return Ok(Resolved { value: bound.clone(), steps: 0 });
        }
        let (simulation, frame) = (self.simulation, self.frame);
        if let Some(error) = frame.module.links().latent.get(&reference.span) {
            self.fail(Fault::Reference, error.clone());
            return Ok(Resolved { value: failed(), steps: 0 });
        }
        let (target, steps) = match frame.module.target_of(reference) {
            Ok(Some(found)) => found,
            Ok(None) => {
                return Ok(Resolved {
                    value: self.builtin(reference)?,
                    steps: reference.steps.len().min(1),
                });
            }
            // The module's links have reported it.
            Err(_) => {
                let value = Value::opaque(
                    Type::Dynamic,
                    "heeler cannot see its declaration",
                    Some(reference.span),
                );
                return Ok(Resolved { value, steps: 0 });
            }
        };
        let attribute =
            |block: &Block| sole_attribute(&reference.steps[steps..], Repetition::of(&block.body));
        let value = match (target, self.own_variable) {
            (Target::Variable(index), Some((own, value))) if index == own => value.clone(),
            (Target::Variable(index), _) if simulation.is_validating => {
                frame.module.variables[index].opaque(Lack::Other, "it is a variable")
            }
            (Target::Variable(index), _) => simulation.variable(frame, index),
            (Target::Local(index), _) => simulation.local(frame, index),
            (Target::Resource(index), _) => simulation.resource_value(
                frame,
                index,
                attribute(frame.module.resources[index].block()),
            ),
            (Target::Call(index, _), _) => simulation.call_value(
                frame,
                index,
                attribute(frame.module.calls[index].block()),
                reference.span,
            )?,
        };
        Ok(Resolved { value, steps })
    }

    fn is_repeated(&self) -> bool {
        !self.bindings.is_empty() || self.instance.is_some_and(|own| own.key != Key::None)
    }

    fn varies(&self, root: &str) -> bool {
        matches!(root, "count" | "each") || self.bindings.iter().any(|(name, _)| *name == root)
    }

    fn memory(&self) -> Option<&Memory> {
        Some(&self.frame.memory)
    }

    fn directory(&self) -> &Path {
        &self.simulation.setup.tree.sites[0].path
    }

    fn host(&self) -> Host<'_> {
        self.simulation.setup.host
    }

    fn call(&self, name: &str, _: &[Value], span: Span) -> Option<Result<Value, Failure>> {
        name.starts_with("provider::").then(|| {
            Ok(Value::opaque(Type::Dynamic, "it comes from a provider's function", Some(span)))
        })
    }
}
