//! The body of a resource, evaluated for one instance, with its `dynamic` blocks unrolled.

use std::sync::Arc;

use heeler_eval::Probe;
use heeler_module::{Fault, iterator_name};
use heeler_provider::{Member, Schema};
use heeler_syntax::ast::{Block, Body};
use heeler_syntax::{Diagnostic, Severity, Span};
use heeler_value::{Cause, Type, Value, convert};

use crate::scope::{Place, failed};

#[derive(Debug, Default)]
pub struct Arguments {
    /// Converted to the provider's types, where heeler has them.
    pub attributes: Vec<(Arc<str>, Value, Span)>,
    pub blocks: Vec<(Arc<str>, Arguments, Span)>,
    /// The types of which a `dynamic` block gives an unknown number.
    pub uncounted: Vec<(Arc<str>, Cause)>,
}

impl Arguments {
    /// `None` if it is not set, or set to null.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.attributes
            .iter()
            .find(|(own, value, _)| **own == *name && !value.is_null())
            .map(|(_, value, _)| value)
    }

    /// Where the argument, or the first block, of this name is given.
    pub fn place_of(&self, name: &str) -> Option<Span> {
        let attributes = self.attributes.iter().map(|(own, _, span)| (own, span));
        let mut all = attributes.chain(self.blocks.iter().map(|(own, _, span)| (own, span)));
        all.find(|(own, _)| ***own == *name).map(|(_, span)| *span)
    }

    /// Why the number of blocks of this type is not known.
    pub fn doubt_about(&self, kind: &str) -> Option<&Cause> {
        self.uncounted.iter().find(|(own, _)| **own == *kind).map(|(_, cause)| cause)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Self> {
        self.blocks
            .iter()
            .filter(move |(own, ..)| **own == *kind)
            .map(|(_, arguments, _)| arguments)
    }

    /// Whether the engine is certain to know all of them during plan.
    pub(crate) fn are_settled(&self) -> bool {
        self.attributes.iter().all(|(_, value, _)| value.is_settled())
            && self.uncounted.iter().all(|(_, cause)| cause.is_settled())
            && self.blocks.iter().all(|(_, nested, _)| nested.are_settled())
    }

    /// Why some part is unknown until apply, and where that part is.
    pub(crate) fn first_unknown(&self) -> Option<(Cause, Span)> {
        let own = self.attributes.iter().find(|(_, value, _)| value.awaits_apply());
        let uncounted = || {
            self.uncounted.iter().find_map(|(_, cause)| match cause {
                Cause::UntilApply { trail, .. } => Some((cause.clone(), trail.span)),
                Cause::Opaque(_) => None,
            })
        };
        own.and_then(|(_, value, span)| Some((Cause::any(value.causes())?, *span)))
            .or_else(uncounted)
            .or_else(|| self.blocks.iter().find_map(|(_, nested, _)| nested.first_unknown()))
    }
}

/// A schema, and how grave it is that an argument does not have its type.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expected<'s> {
    pub schema: Option<&'s Schema>,
    pub severity: Option<Severity>,
}

impl Expected<'_> {
    fn inside(self, kind: &str) -> Self {
        let nested = self.schema.and_then(|schema| match schema.get(kind)? {
            Member::Block(nested) => Some(&*nested.schema),
            Member::Attribute(_) => None,
        });
        Self { schema: nested, ..self }
    }
}

fn holds_objects(ty: &Type) -> bool {
    matches!(ty, Type::Object(_)) || ty.parts().any(holds_objects)
}

impl Place<'_> {
    pub(crate) fn arguments(
        &self,
        body: &Body,
        expected: Expected<'_>,
        other_arguments: &[&str],
        other_blocks: &[&str],
    ) -> Arguments {
        let mut arguments = Arguments::default();
        for attribute in body.attributes_except(other_arguments) {
            let (name, span) = (attribute.name.as_str(), attribute.value.span);
            let mut value = self.evaluate(&attribute.value);
            Probe::note_argument(name, &value);
            if let Some(Member::Attribute(described)) =
                expected.schema.and_then(|schema| schema.get(name))
            {
                if described.is_sensitive || described.is_write_only {
                    Probe::note_secret(&value);
                }
                value = convert(&value, &described.ty).unwrap_or_else(|error| {
                    let error =
                        Diagnostic::error(span, format!("invalid value for `{name}`: {error}"));
                    match expected.severity {
                        Some(Severity::Error) if !holds_objects(&described.ty) => {
                            self.fail(Fault::Expression, error);
                        }
                        // An earlier release may have fewer attributes in its objects.
                        Some(severity)
                            if severity == Severity::Error || !holds_objects(&described.ty) =>
                        {
                            self.fail(Fault::InvalidArgument, Diagnostic { severity, ..error });
                        }
                        _ => {}
                    }
                    if holds_objects(&described.ty) { value.clone() } else { failed() }
                });
            }
            arguments.attributes.push((Arc::clone(&attribute.name.text), value, span));
        }
        for block in body.blocks.iter().filter(|block| !other_blocks.contains(&block.kind.as_str()))
        {
            match (block.kind.as_str(), block.labels.first()) {
                ("dynamic", Some(kind)) => {
                    self.unroll(block, &kind.text, expected.inside(kind.as_str()), &mut arguments)
                }
                (kind, _) => {
                    let nested = self.arguments(&block.body, expected.inside(kind), &[], &[]);
                    arguments.blocks.push((Arc::clone(&block.kind.text), nested, block.header()));
                }
            }
        }
        arguments
    }

    fn unroll(
        &self,
        dynamic: &Block,
        kind: &Arc<str>,
        expected: Expected<'_>,
        into: &mut Arguments,
    ) {
        let (Some(each), Some(content)) =
            (dynamic.body.attribute("for_each"), dynamic.body.blocks_of("content").next())
        else {
            let error = Diagnostic::error(
                dynamic.header(),
                "a `dynamic` block needs `for_each` and a `content` block",
            );
            return self.fail(Fault::Declaration, error);
        };
        let mut collection = self.evaluate(&each.value).unfolded();
        if collection.is_null() || collection.ty().is_primitive() {
            let found = if collection.is_null() {
                "null".to_owned()
            } else {
                format!("a {}", collection.ty())
            };
            let error = Diagnostic::error(
                each.value.span,
                format!("a `dynamic` block needs a collection, but this is {found}"),
            );
            self.fail(Fault::Repetition, error.with_help("for no blocks, give `[]`"));
            collection = failed();
        }

        // A nested block is far less work than a resource, so ten count as one instance.
        let count = collection.members().map_or(collection.children().len(), |own| own.all.len());
        if let Err(cause) = self.simulation.admit(count.div_ceil(10), each.value.span) {
            collection = Value::unknown(Type::Dynamic, cause);
        }
        let is_unordered = collection.members().is_some();
        if let Some(cause) = collection.cause().filter(|_| !is_unordered) {
            // The engine does not look at the content then.
            return into.uncounted.push((Arc::clone(kind), cause.clone().settled_only_if(false)));
        }
        let ordered = (!is_unordered).then(|| collection.keyed_children()).into_iter().flatten();
        let unordered = collection.keyed_members().into_iter().flatten();
        for (key, element) in ordered.chain(unordered.map(|(key, own)| (key, &own.value))) {
            let parts = [("key", key), ("value", element.clone())];
            let iterator =
                Value::object(parts.map(|(name, part)| (name, part.marked(collection.marks()))));
            let bindings = [self.bindings, &[(iterator_name(dynamic), iterator)]].concat();
            let place = Place { bindings: &bindings, ..*self };
            let nested = place.arguments(&content.body, expected, &[], &[]);
            into.blocks.push((Arc::clone(kind), nested, dynamic.header()));
        }
        // Each of the blocks exists, but neither their order is known nor whether two are one.
        if let Some(cause) = collection.opacity().filter(|_| is_unordered && count > 1) {
            into.uncounted.push((Arc::clone(kind), cause.clone()));
        }
    }
}
