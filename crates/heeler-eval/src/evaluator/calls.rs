//! Function calls, and the three kinds that evaluate expressions themselves.

use heeler_syntax::ast::{Call, Expr};
use heeler_syntax::{Diagnostic, FileId, Span, Topic, is_identifier, parse_template};
use heeler_value::{Cause, HopKind, Loss, Type, Value};

use super::{Evaluator, placeholder};
use crate::Probe;
use crate::functions::{self, Problem};

/// How deeply templates may render templates.
const MAX_TEMPLATE_DEPTH: usize = 1024;

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Value {
        let name = call.name.as_str();
        let name = name.strip_prefix("core::").unwrap_or(name);
        match (name, call.arguments.as_slice()) {
            ("try", [_, ..]) if !call.expands_last => {
                return self.first_success(&call.arguments, span);
            }
            ("can", [expr]) if !call.expands_last => return self.succeeds(expr, span),
            _ => {}
        }
        let errors_before = self.errors.len();
        let mut arguments: Vec<Value> = call.arguments.iter().map(|a| self.value(a)).collect();
        if self.errors.len() > errors_before || self.fatal.is_some() {
            return placeholder(Type::Dynamic);
        }
        if let Some(last) = arguments.pop_if(|_| call.expands_last) {
            match last.cause() {
                Some(cause) => {
                    self.may_fail(Some(cause));
                    if let Some(merged) = functions::merge_all(name, &arguments, &last) {
                        return merged;
                    }
                    let is_settled = arguments.iter().all(Value::is_settled);
                    return Value::unknown(
                        Type::Dynamic,
                        cause.clone().settled_only_if(is_settled),
                    );
                }
                None if let Some(cause) = last.members().and(last.opacity()) => {
                    self.may_fail(Some(cause));
                    let unseen =
                        || Value::unknown(Type::Dynamic, cause.clone().settled_only_if(false));
                    return functions::merge_all(name, &arguments, &last).unwrap_or_else(unseen);
                }
                None if last.as_sequence().is_none() => {
                    return self.fail(Diagnostic::error(span, "`...` needs a list, set or tuple"));
                }
                None => arguments
                    .extend(last.items().iter().map(|item| item.clone().marked(last.marks()))),
            }
        }
        if let Some(result) = self.scope.call(name, &arguments, span) {
            self.may_fail(result.as_ref().ok().and_then(Value::cause));
            return result.unwrap_or_else(|failure| self.fail(failure));
        }
        let Some(function) = functions::find(name) else {
            let error = Diagnostic::error(call.name.span, format!("there is no function `{name}`"));
            let known = functions::function_names().chain(self.scope.function_names());
            return self.fail(error.suggesting(name, known));
        };
        self.charge(function.cost(&arguments), span);
        let has_secrets = arguments.iter().any(|argument| !argument.deep_marks().is_empty());
        let watched = self.is_watched.then(|| arguments.clone());
        match function.call(arguments, self, span) {
            Ok(value) => {
                watched.into_iter().for_each(|arguments| Probe::note_call(arguments, &value));
                self.charge(function.cost(std::slice::from_ref(&value)), span);
                value
            }
            Err(Problem::Limit(limit) | Problem::Unseen(limit)) => {
                self.refuse(span, format!("`{name}`: {limit}"))
            }
            Err(Problem::Invalid { argument, mut cause, quotes_input, topic }) => {
                if has_secrets && quotes_input {
                    cause = "it failed on a sensitive value".to_owned();
                }
                let at = argument.and_then(|index| call.arguments.get(index));
                self.fail(
                    Diagnostic::error(at.map_or(span, |a| a.span), format!("`{name}`: {cause}"))
                        .about(topic),
                )
            }
        }
    }

    fn first_success(&mut self, candidates: &[Expr], span: Span) -> Value {
        let mut error = Diagnostic::error(span, "`try`: every argument failed");
        for (position, candidate) in candidates.iter().enumerate() {
            let (value, errors, risk) = self.venture(candidate);
            match risk {
                _ if !errors.is_empty() => {}
                Some(risk) => {
                    self.may_fail(Some(&risk));
                    let cause = Cause::all(value.causes()).filter(Cause::is_opaque).unwrap_or(risk);
                    let is_settled = cause.is_settled()
                        && value.is_settled()
                        && self.are_settled(&candidates[position + 1..]);
                    return Value::unknown(Type::Dynamic, cause.settled_only_if(is_settled));
                }
                None if value.is_settled() => return value,
                None => return unless_unknown(value, candidate, Type::Dynamic, "try", span),
            }
            error = error.with_label(candidate.span, errors[0].message.clone());
        }
        self.fail(error)
    }

    /// Whether the engine knows the value of each of these that succeeds.
    fn are_settled(&mut self, candidates: &[Expr]) -> bool {
        // The engine may never come to a candidate that runs into one of heeler's limits.
        let earlier = self.fatal.take();
        let are_settled = candidates.iter().all(|candidate| {
            let (value, errors, _) = self.venture(candidate);
            value.is_settled() || !errors.is_empty()
        });
        std::mem::replace(&mut self.fatal, earlier).is_none() && are_settled
    }

    fn succeeds(&mut self, expr: &Expr, span: Span) -> Value {
        match self.venture(expr) {
            (_, errors, _) if !errors.is_empty() => false.into(),
            (value, _, Some(risk)) => {
                let cause = Cause::all(value.causes()).filter(Cause::is_opaque).unwrap_or(risk);
                Value::unknown(Type::Bool, cause.settled_only_if(value.is_settled()))
            }
            (value, ..) if value.is_settled() => true.into(),
            (value, ..) => unless_unknown(value, expr, Type::Bool, "can", span),
        }
    }

    /// Renders `text` with only `variables` in sight. `origin` names it in errors.
    pub(crate) fn render(
        &mut self,
        text: &str,
        variables: &Value,
        origin: &str,
        span: Span,
    ) -> Result<Value, Problem> {
        if variables.as_mapping().is_none() {
            return Err(Problem::at(1, "expected a map of variables"));
        }
        if let Some((name, _)) = variables.entries().iter().find(|(name, _)| !is_identifier(name)) {
            return Err(Problem::quoting(1, format!("`{name}` is not a valid variable name")));
        }
        if self.open_templates >= MAX_TEMPLATE_DEPTH {
            return Err(Problem::Limit(format!(
                "templates nest deeper than the limit of {MAX_TEMPLATE_DEPTH}"
            )));
        }
        let located = |error: &Diagnostic| {
            let offset = error.span.map_or(0, |span| span.start as usize);
            let line = text[..text.floor_char_boundary(offset)].matches('\n').count() + 1;
            let cause = format!("{origin}:{line}: {:.400}", error.message);
            match error.topic {
                Topic::MissingFile => Problem::missing_file(cause),
                _ => Problem::quoting(0, cause),
            }
        };
        self.charge(text.len() / 16, span);
        let template = parse_template(FileId::DETACHED, text).map_err(|error| located(&error))?;
        if let Some(missing) =
            template.references().iter().find(|r| variables.get(r.root).is_none())
        {
            let problem = format!("the variable `{}` was not given", missing.root);
            return Err(located(&Diagnostic::error(missing.span, problem)));
        }
        let outer_bindings = std::mem::replace(&mut self.bindings, variables.entries().to_vec());
        let outer_read = self.outermost_read;
        self.open_templates += 1;
        let (value, errors) = self.attempt(&template);
        self.open_templates -= 1;
        (self.bindings, self.outermost_read) = (outer_bindings, outer_read);
        for error in self.fatal.iter_mut().flat_map(|fatal| &mut fatal.0) {
            let own = error.span.filter(|span| span.file != FileId::DETACHED);
            *error = error.clone().flaw_at(own.unwrap_or(span));
        }
        errors.first().map_or(Ok(value), |error| Err(located(error)))
    }
}

/// A value with an unknown part might still fail once that is known.
fn unless_unknown(value: Value, expr: &Expr, ty: Type, function: &str, span: Span) -> Value {
    // An opaque part might fail at once, and then the engine would take another way.
    // A reference that has led to a known collection is past that.
    let has_succeeded = value.is_known() && expr.as_reference().is_some();
    let cause = if has_succeeded { Cause::any(value.causes()) } else { Cause::all(value.causes()) };
    match (value.cause(), cause) {
        (_, None) => value,
        (Some(_), Some(cause)) => Value::unknown(ty, cause),
        (None, Some(cause)) => {
            Value::unknown(ty, cause.via(HopKind::Loss(Loss::Call), function, span))
        }
    }
}
