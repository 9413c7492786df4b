//! `for` expressions.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use heeler_syntax::ast::For;
use heeler_syntax::{Diagnostic, Span};
use heeler_value::{Cause, HopKind, Loss, Marks, Member, Members, Type, Value, repeats};

use super::{Evaluator, placeholder, quoted_unless_sensitive};

/// What a loop has produced so far.
#[derive(Default)]
struct Results {
    items: Vec<Value>,
    groups: BTreeMap<Arc<str>, Vec<Value>>,
    /// In place of those two where the order of the elements is opaque, and for each opaque key.
    members: Vec<Member>,
    size: usize,
    marks: Marks,
    /// Why the shape of the result is unknown.
    causes: Vec<Cause>,
}

impl Evaluator<'_> {
    pub(super) fn for_loop(&mut self, each: &For, span: Span) -> Value {
        let collection = self.value(&each.collection);
        self.may_fail(collection.cause().filter(|_| collection.members().is_none()));
        let collection = collection.unfolded();
        let ty = collection.ty();
        if collection.is_null() || ty.is_primitive() {
            let found = if collection.is_null() { "null".to_owned() } else { format!("a {ty}") };
            let problem = format!("`for` needs a collection, but this is {found}");
            return self.fail(Diagnostic::error(each.collection.span, problem));
        }
        let members = collection.members();
        if let Some(cause) = collection.cause().filter(|_| members.is_none()) {
            let cause = cause.clone().settled_only_if(false);
            return Value::unknown(Type::Dynamic, cause).marked(collection.marks());
        }
        let errors_before = self.errors.len();
        if let Some(condition) = each
            .condition
            .as_ref()
            .filter(|_| collection.children().len() == 0 && members.is_none())
        {
            // The engine checks the condition even when there is nothing to filter.
            let stand_in = placeholder(Type::Dynamic);
            self.binding(each, stand_in.clone(), stand_in, |evaluator| {
                evaluator.required(condition, &Type::Bool, "condition");
            });
        }
        let mut results = Results { marks: collection.marks(), ..Results::default() };
        let ordered = members.is_none().then(|| collection.keyed_children()).into_iter().flatten();
        let unordered = collection.keyed_members().into_iter().flatten();
        let elements = (ordered.map(|(key, element)| (key, element, None)))
            .chain(unordered.map(|(key, member)| (key, &member.value, Some(member.may_repeat))));
        let outer_marks = self.loop_marks;
        self.loop_marks |= collection.marks();
        for (key, element, may_repeat) in elements {
            self.binding(each, key, element.clone(), |evaluator| {
                evaluator.iterate(each, may_repeat, &mut results)
            });
            if !self.fits(results.size, span) || self.fatal.is_some() {
                break;
            }
            // Every further element would likely repeat the error.
            self.errors.truncate(errors_before + 8);
        }
        self.loop_marks = outer_marks;
        let Results { items, groups, members: made, marks, causes, .. } = results;
        let result = match Cause::any(&causes) {
            Some(cause) => {
                self.may_fail(Some(&cause));
                Value::unknown(Type::Dynamic, cause.settled_only_if(false))
            }
            None if !made.is_empty() => self.assemble(each, &collection, groups, made),
            None if each.key.is_none() => Value::tuple(items),
            None => Value::object(groups.into_iter().map(|(key, mut group)| {
                (key, if each.groups { Value::tuple(group) } else { group.swap_remove(0) })
            })),
        };
        result.marked(marks)
    }

    /// The result of a loop that made some members, beside the `known` entries.
    fn assemble(
        &mut self,
        each: &For,
        collection: &Value,
        known: BTreeMap<Arc<str>, Vec<Value>>,
        made: Vec<Member>,
    ) -> Value {
        let opaque_key = made.iter().find_map(|member| member.key.as_ref()?.cause());
        let Some(cause) = opaque_key.or(collection.opacity()).cloned() else {
            return placeholder(Type::Dynamic);
        };
        let source = collection.members().map(Arc::as_ref);
        if each.key.is_none() {
            let is_whole = |source: &&Members| source.all.len() == made.len();
            let order = source.filter(is_whole).map(|source| source.order.clone());
            return Value::unordered(Type::Dynamic, made, order, &cause);
        }
        let known = known.into_iter().flat_map(|(key, group)| {
            group.into_iter().map(move |value| Member::entry(key.clone().into(), value))
        });
        let all: Vec<Member> = known.chain(made).collect();
        if each.groups {
            return grouped(all, source.is_none(), &cause);
        }
        // Equal keys are an error unless they come from one element.
        let likeness = repeats(all.iter().flat_map(|member| &member.key));
        let may_collide = likeness.iter().any(|own| *own != Some(false));
        self.may_fail(Some(&cause).filter(|_| may_collide));
        let kept = all.into_iter().zip(likeness).filter_map(|(member, may_be_equal)| {
            Some(Member { may_repeat: may_be_equal? && member.may_repeat, ..member })
        });
        Value::keyed(None, kept.collect())
    }

    fn binding(&mut self, each: &For, key: Value, element: Value, run: impl FnOnce(&mut Self)) {
        let outer = self.bindings.len();
        self.bindings.extend(each.key_name.clone().map(|name| (name, key)));
        self.bindings.push((Arc::clone(&each.value_name), element));
        run(self);
        self.bindings.truncate(outer);
    }

    /// `may_repeat` is `None` where the order of the elements is known.
    fn iterate(&mut self, each: &For, may_repeat: Option<bool>, results: &mut Results) {
        if let Some(condition) = &each.condition {
            let included = self.required(condition, &Type::Bool, "condition");
            results.marks |= included.marks();
            if let Some(cause) = included.cause() {
                results.causes.push(cause.via(
                    HopKind::Loss(Loss::Filter),
                    "the `if` of a `for`",
                    condition.span,
                ));
            }
            if included.as_bool() != Some(true) {
                return;
            }
        }
        let Some(key_expr) = &each.key else {
            let value = self.value(&each.value);
            results.size += value.size();
            return match may_repeat {
                Some(may_repeat) => results.members.push(Member::item(value, may_repeat)),
                None => results.items.push(value),
            };
        };
        let key = self.required(key_expr, &Type::String, "key");
        results.marks |= key.marks();
        // Two elements that are certain to differ must not give one known key.
        let is_plain = key.is_known() && may_repeat.is_none_or(|repeats| !repeats && !each.groups);
        if key.is_settled() && !is_plain {
            let value = self.value(&each.value);
            results.size += key.size() + value.size();
            let may_repeat = may_repeat.unwrap_or(false);
            return results.members.push(Member { may_repeat, ..Member::entry(key, value) });
        }
        let Some(name) = key.as_shared_str() else {
            let cause = key.cause().map(|cause| {
                cause.via(HopKind::Loss(Loss::Key), "the key of a `for`", key_expr.span)
            });
            return results.causes.extend(cause);
        };
        let value = self.value(&each.value);
        results.size += key.size() + value.size();
        let group = results.groups.entry(Arc::clone(name)).or_default();
        group.push(value);
        if group.len() > 1 && !each.groups {
            let shown = quoted_unless_sensitive(name, results.marks);
            let error =
                Diagnostic::error(key_expr.span, format!("two elements give the key {shown}"));
            self.fail(error.with_help("to collect them in a list, put `...` after the value"));
        }
    }
}

/// The result of a loop that collects the values of each key.
fn grouped(all: Vec<Member>, is_in_order: bool, cause: &Cause) -> Value {
    let is_settled = all.iter().all(|member| member.value.is_settled());
    let (mut groups, mut positions) = (Vec::<(Value, Vec<Member>)>::new(), HashMap::new());
    for Member { key, value, may_repeat } in all {
        let Some(key) = key else { continue };
        let position = *positions.entry(key.fingerprint()).or_insert(groups.len());
        if position == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[position].1.push(Member::item(value, may_repeat));
    }
    let likeness = repeats(groups.iter().map(|(key, _)| key));
    let are_apart = likeness.iter().all(|own| *own == Some(false));
    let members = groups.into_iter().zip(likeness).map(|((key, group), may_repeat)| {
        let value = match (are_apart, is_in_order) {
            (false, _) => Value::unknown(Type::Dynamic, cause.clone().settled_only_if(is_settled)),
            (_, true) => Value::tuple(group.into_iter().map(|member| member.value)),
            _ => Value::unordered(Type::Dynamic, group, None, cause),
        };
        Member { may_repeat: may_repeat != Some(false), ..Member::entry(key, value) }
    });
    Value::keyed(None, members.collect())
}
