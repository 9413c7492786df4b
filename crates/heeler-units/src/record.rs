//! An evaluated block: its arguments converted to their types, each with its place.

use std::sync::Arc;

use heeler_eval::{Probe, Scope, evaluate};
use heeler_syntax::ast::{Block, Body};
use heeler_syntax::{Diagnostic, Diagnostics, Span, Topic};
use heeler_value::{Cause, Entry, Value, convert};

use crate::Evaluated;
use crate::schema::{Holds, Schema};

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: &'static str,
    pub value: Value,
    pub span: Span,
}

/// An argument that is null counts as not set. Values may be opaque under an inert host.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) schema: &'static Schema,
    pub label: Arc<str>,
    pub span: Span,
    pub(crate) fields: Vec<Field>,
    pub(crate) blocks: Vec<Record>,
}

/// Which arguments and nested blocks to evaluate. What is left out cannot fail or cause effects.
pub(crate) type Wanted<'a> = &'a dyn Fn(&str) -> bool;

pub(crate) const EVERYTHING: Wanted<'static> = &|_| true;

impl Record {
    pub(crate) fn empty(schema: &'static Schema, span: Span) -> Self {
        Self { schema, label: "".into(), span, fields: Vec::new(), blocks: Vec::new() }
    }

    pub(crate) fn of_block(
        schema: &'static Schema,
        block: &Block,
        scope: &dyn Scope,
        wanted: Wanted<'_>,
    ) -> Evaluated<Self> {
        let record = Self::of_body(schema, &block.body, block.header(), scope, wanted)?;
        Ok(Self { label: block.label().into(), ..record })
    }

    pub(crate) fn of_body(
        schema: &'static Schema,
        body: &Body,
        span: Span,
        scope: &dyn Scope,
        wanted: Wanted<'_>,
    ) -> Evaluated<Self> {
        let mut record = Self::empty(schema, span);
        for (name, holds) in schema.attributes().filter(|(name, _)| wanted(name)) {
            if let Some(expr) = body.value(name) {
                record.set(name, holds, &evaluate(expr, scope)?, expr.span)?;
            }
        }
        for block in body.blocks.iter().filter(|block| wanted(block.kind.as_str())) {
            if let Some(nested) = schema.block(block.kind.as_str()) {
                record.blocks.push(Self::of_block(nested, block, scope, EVERYTHING)?);
            }
        }
        Ok(record)
    }

    /// For a block that is written as a value, as in `remote_state = local.shared`.
    pub(crate) fn of_value(
        schema: &'static Schema,
        label: &str,
        value: &Value,
        span: Span,
    ) -> Evaluated<Self> {
        let mut record = Self { label: label.into(), ..Self::empty(schema, span) };
        for (name, holds) in schema.attributes() {
            let unknown = || Some(Value::unknown(holds.ty(), value.cause()?.clone()));
            if let Some(given) = value.get(name).cloned().or_else(unknown) {
                record.set(name, holds, &given, span)?;
            }
        }
        Ok(record)
    }

    fn set(
        &mut self,
        name: &'static str,
        holds: Holds,
        value: &Value,
        span: Span,
    ) -> Result<(), Diagnostic> {
        // A mock is made up.
        if name != "mock_outputs" {
            Probe::note_argument(name, value);
        }
        let invalid =
            |problem: String| Diagnostic::error(span, format!("invalid `{name}`: {problem}"));
        let value = convert(value, &holds.ty()).map_err(|error| invalid(error.to_string()))?;
        if value.is_null() {
            return Ok(());
        }
        if holds == Holds::Mapping && value.is_known() && value.as_mapping().is_none() {
            return Err(invalid(format!("expected a map, found {}", value.ty())));
        }
        if matches!(holds, Holds::Texts | Holds::TextMap) && value.children().any(Value::is_null) {
            return Err(invalid("no element may be null".to_owned()));
        }
        self.fields.push(Field { name, value, span });
        Ok(())
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.field(name).map(|field| &field.value)
    }

    /// The same block with `value` in place of an argument's own, if that is set.
    pub fn with_stand_in(&self, name: &str, value: Value) -> Self {
        let mut copy = self.clone();
        copy.fields
            .iter_mut()
            .filter(|field| field.name == name)
            .for_each(|field| field.value = value.clone());
        copy
    }

    pub(crate) fn has_secrets(&self) -> bool {
        self.fields.iter().any(|field| !field.value.deep_marks().is_empty())
    }

    /// The place of an argument, or else of the block.
    pub fn span_of(&self, name: &str) -> Span {
        self.field(name).map_or(self.span, |field| field.span)
    }

    pub(crate) fn error_at(&self, name: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span_of(name), message)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Self> {
        self.blocks.iter().filter(move |block| block.schema.kind == kind)
    }

    /// An argument that must be wholly known if it is set.
    pub fn known(&self, name: &str) -> Evaluated<Option<&Value>> {
        let Some(field) = self.field(name) else { return Ok(None) };
        let Some(cause) = field.value.causes().first().copied() else {
            return Ok(Some(&field.value));
        };
        let mut error =
            Diagnostic::error(field.span, format!("the value of `{name}` is not known here"))
                .about(Topic::Undecided);
        if let Cause::Opaque(opacity) = cause {
            error = error.with_label(opacity.span.unwrap_or(field.span), opacity.reason.clone());
        }
        Err(error.into())
    }

    pub fn text(&self, name: &str) -> Evaluated<Option<&str>> {
        Ok(self.known(name)?.and_then(Value::as_str))
    }

    pub fn required_text(&self, name: &str) -> Evaluated<&str> {
        let missing = || {
            Diagnostic::error(
                self.span,
                format!("`{}` needs a value for `{name}`", self.schema.kind),
            )
        };
        self.text(name)?.ok_or_else(|| Diagnostics::from(missing()))
    }

    pub fn flag(&self, name: &str) -> Evaluated<Option<bool>> {
        Ok(self.known(name)?.and_then(Value::as_bool))
    }

    /// A flag that is off unless it is set.
    pub fn is_on(&self, name: &str) -> Evaluated<bool> {
        Ok(self.flag(name)? == Some(true))
    }

    pub fn texts(&self, name: &str) -> Evaluated<Vec<String>> {
        let items = self.known(name)?.map_or([].as_slice(), Value::items);
        Ok(items.iter().filter_map(Value::as_str).map(str::to_owned).collect())
    }

    pub(crate) fn entries(&self, name: &str) -> Evaluated<&[Entry]> {
        Ok(self.known(name)?.map_or(&[], Value::entries))
    }

    /// What the argument stands for among `choices`.
    pub(crate) fn choice<T: Copy>(
        &self,
        name: &str,
        choices: &[(&str, T)],
    ) -> Evaluated<Option<T>> {
        self.text(name)?.map(|text| choose(name, text, choices, self.span_of(name))).transpose()
    }
}

pub(crate) fn choose<T: Copy>(
    name: &str,
    text: &str,
    choices: &[(&str, T)],
    span: Span,
) -> Evaluated<T> {
    let found = choices.iter().find(|(choice, _)| *choice == text).map(|(_, meaning)| *meaning);
    found.ok_or_else(|| {
        let names: Vec<String> = choices.iter().map(|(choice, _)| format!("`{choice}`")).collect();
        Diagnostic::error(span, format!("`{name}` must be one of {}", names.join(", "))).into()
    })
}
