//! Variables, locals and outputs, and the conditions that guard them.

use std::rc::Rc;

use heeler_eval::Probe;
use heeler_module::{Declared, Fault, Variable};
use heeler_syntax::ast::Block;
use heeler_syntax::{Diagnostic, Span};
use heeler_value::{ConversionError, HopKind, Lack, Loss, Marks, Type, Value, convert};

use crate::Inputs;
use crate::frame::{Caller, Frame};
use crate::scope::{Place, failed};
use crate::simulation::Simulation;

impl Simulation<'_> {
    pub(crate) fn local(&self, frame: &Rc<Frame>, index: usize) -> Value {
        let compute = || self.place(frame).evaluate(&frame.module.locals[index].attribute().value);
        frame.locals[index].get_or(compute).cloned().unwrap_or_else(failed)
    }

    pub(crate) fn variable(&self, frame: &Rc<Frame>, index: usize) -> Value {
        let variable = &frame.module.variables[index];
        let compute = || {
            let value = self
                .accept(frame, index)
                .unwrap_or_else(|| variable.opaque(Lack::Mending, "it has an error"));
            Probe::note(variable.span(), &value, variable.marks);
            value
        };
        frame.variables[index].get_or(compute).cloned().unwrap_or_else(failed)
    }

    /// What a variable is given and where, or `None` if its default applies.
    fn given(
        &self,
        frame: &Frame,
        variable: &Variable,
    ) -> Option<(Result<Value, Diagnostic>, Span)> {
        let Some(caller) = &frame.caller else {
            let mut alone = Inputs::default();
            alone.unseen = Some((Lack::Caller, "has no value, as no root calls this module"));
            return self.setup.inputs.unwrap_or(&alone).value_for(variable);
        };
        let parent = caller.frame.upgrade()?;
        let argument = parent.module.calls[caller.call]
            .inputs()
            .find(|input| input.name.as_str() == variable.name())?;
        let value = Place { instance: Some(&caller.instance), ..self.place(&parent) }
            .evaluate(&argument.value);
        Some((Ok(value), argument.value.span))
    }

    /// `given` in the variable's type. All instances of a module that get one large value share this.
    fn converted(
        &self,
        frame: &Frame,
        index: usize,
        given: Value,
    ) -> Result<Value, ConversionError> {
        const LARGE: usize = 256;
        let (variable, is_large) = (&frame.module.variables[index], given.size() > LARGE);
        if is_large
            && let Some((earlier, converted)) =
                self.caches.converted.borrow().get(&(frame.site, index))
            && earlier.is_same(&given)
        {
            return Ok(converted.clone());
        }
        let passage = |caller: &Caller| {
            let parent = caller.frame.upgrade()?;
            let (call, name) = (&parent.module.calls[caller.call], variable.name());
            let argument = call.inputs().find(|input| input.name.as_str() == name)?;
            let module = if is_large {
                format!("module.{}", call.name())
            } else {
                caller.address.to_string()
            };
            Some(given.via(
                HopKind::Passage,
                &format!("into `{module}` as `{name}`"),
                argument.span(),
            ))
        };
        let passed = frame.caller.as_ref().filter(|_| given.awaits_apply()).and_then(passage);
        let passed = passed.as_ref().unwrap_or(&given);
        let accepted = variable.constraint.accept(passed)?;
        let converted = match variable.argument("type").filter(|_| accepted.awaits_apply()) {
            Some(ty) => note_new_sets(passed, &accepted, ty.span),
            None => accepted,
        };
        if is_large {
            self.caches
                .converted
                .borrow_mut()
                .insert((frame.site, index), (given, converted.clone()));
        }
        Ok(converted)
    }

    fn accept(&self, frame: &Rc<Frame>, index: usize) -> Option<Value> {
        let variable = &frame.module.variables[index];
        let given = self.given(frame, variable);
        let span = given.as_ref().map_or(variable.span(), |(_, span)| *span);
        let is_secret = !variable.marks.is_empty();
        let refuse = |error: Diagnostic| {
            let error = if span == variable.span() {
                error
            } else {
                error.with_label(variable.span(), "the variable is declared here")
            };
            self.fail_hiding(frame, Fault::Input, error, is_secret);
        };
        let invalid = |problem: &str| {
            let module = frame
                .caller
                .as_ref()
                .map(|caller| format!(" of `{}`", caller.address))
                .unwrap_or_default();
            Diagnostic::error(
                span,
                format!("invalid value for `{}`{module}: {problem}", variable.name()),
            )
        };
        let mut value = match given {
            None => variable.default.clone()?,
            Some((given, _)) => {
                let given = given.map_err(refuse).ok()?.marked(variable.marks);
                // Even a value that is refused is a secret.
                if is_secret {
                    Probe::note_secret(&given);
                }
                if given.deep_marks().contains(Marks::EPHEMERAL)
                    && !variable.marks.contains(Marks::EPHEMERAL)
                {
                    refuse(invalid("it is ephemeral, and the variable is not"));
                    return None;
                }
                let converted = self.converted(frame, index, given);
                converted.map_err(|error| refuse(invalid(&error.to_string()))).ok()?
            }
        };
        if value.is_null() && !variable.is_nullable {
            value = variable.default.clone().or_else(|| {
                refuse(invalid("it is null, but `nullable` is false and there is no default"));
                None
            })?;
        }
        if !variable.is_nullable && value.symbol().is_some() {
            // A default may have taken its place.
            let symbol = value.symbol().filter(|_| variable.default.is_none()).cloned();
            value = value.never_null().standing_for(|| symbol);
        }
        let value = value.marked(variable.marks);
        let place = Place { own_variable: Some((index, &value)), ..self.place(frame) };
        let mut is_valid = true;
        for rule in variable.block().body.blocks_of("validation") {
            if let Some((condition, message)) = place.violation(rule) {
                refuse(invalid(&message).with_label(condition, "this condition is false"));
                is_valid = false;
            }
        }
        is_valid.then_some(value)
    }

    pub(crate) fn output(&self, frame: &Rc<Frame>, index: usize) -> Value {
        frame.outputs[index]
            .get_or(|| self.compute_output(frame, index).unwrap_or_else(failed))
            .cloned()
            .unwrap_or_else(failed)
    }

    fn compute_output(&self, frame: &Rc<Frame>, index: usize) -> Option<Value> {
        let (output, place) = (&frame.module.outputs[index], self.place(frame));
        if !place.upholds(output.block().body.blocks_of("precondition")) {
            return None;
        }
        let value = place.try_evaluate(output.argument("value")?)?;
        let (declared, held) = (output.declared_marks(), value.deep_marks());
        Probe::note(output.span(), &value.clone().marked(declared), declared);
        let is_root = frame.caller.is_none() && self.setup.inputs.is_some();
        let lacks = |mark| held.contains(mark) && !declared.contains(mark);
        let undeclared = [
            (Marks::SENSITIVE, "sensitive", is_root),
            (Marks::EPHEMERAL, "ephemeral", !self.is_validating),
        ];
        for (_, word, _) in undeclared.iter().filter(|(mark, _, applies)| *applies && lacks(*mark))
        {
            let error = Diagnostic::error(
                output.span(),
                format!("the output `{}` holds a value that is {word}", output.name()),
            );
            place.fail(
                Fault::SensitiveOutput,
                error.with_help(format!(
                    "add `{word} = true` to the output, or leave that part out"
                )),
            );
        }
        let value = match frame.caller.as_ref().filter(|_| value.awaits_apply()) {
            Some(caller) => value.via(
                HopKind::Passage,
                &format!("out of `{}` as `{}`", caller.address, output.name()),
                output.span(),
            ),
            None => value,
        };
        Some(value.marked(declared))
    }
}

/// Records on each unknown that the type at `span` has made it a member of a set.
fn note_new_sets(given: &Value, converted: &Value, span: Span) -> Value {
    if converted.is_set() && !given.is_set() {
        return converted.via(HopKind::Loss(Loss::SetType), "this set type", span);
    }
    if !converted.awaits_apply() {
        return converted.clone();
    }
    let mut position = 0;
    converted.map_children(|child| {
        let key = converted.entries().get(position).map(|(key, _)| key);
        let before = key.map_or(given.items().get(position), |key| given.get(key));
        position += 1;
        before.map_or_else(|| child.clone(), |before| note_new_sets(before, child, span))
    })
}

impl Place<'_> {
    /// The condition and the message of a rule that is certainly broken.
    fn violation(&self, rule: &Block) -> Option<(Span, String)> {
        // A made-up id need not pass the tests that a real one would.
        if self.simulation.setup.deployment.is_some() {
            return None;
        }
        let condition = rule.body.value("condition")?;
        let result = self.try_evaluate(condition);
        // The engine evaluates the message even where the condition holds.
        let message = rule.body.value("error_message").map(|message| self.evaluate(message));
        let holds = match convert(&result?, &Type::Bool) {
            Ok(result) if !result.is_null() => result.as_bool()?,
            _ => {
                self.fail(
                    Fault::Expression,
                    Diagnostic::error(condition.span, "a condition must be true or false"),
                );
                return None;
            }
        };
        let shown =
            message.as_ref().filter(|message| message.marks().is_empty()).and_then(Value::as_str);
        (!holds)
            .then(|| (condition.span, shown.map_or("a condition is false", str::trim).to_owned()))
    }

    /// Reports each of `rules` that is broken. Returns whether none is.
    pub(crate) fn upholds<'b>(&self, rules: impl Iterator<Item = &'b Block>) -> bool {
        let mut is_upheld = true;
        for rule in rules {
            if let Some((span, message)) = self.violation(rule) {
                self.fail(
                    Fault::Condition,
                    Diagnostic::error(span, format!("a {} fails: {message}", rule.kind.text)),
                );
                is_upheld = false;
            }
        }
        is_upheld
    }
}
