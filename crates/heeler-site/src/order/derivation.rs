//! From a condition in HCL to a constraint that means exactly the same, where there is one.

use std::collections::{HashMap, HashSet};

use heeler_module::Module;
use heeler_syntax::ast::{
    BinaryOperator as Op, Expr, ExprKind, For, Step as Traversal, StepKind, UnaryOperator,
};
use serde_json::Value as Json;

use super::constants::Constants;
use super::constraint::{Constraint, Root, Step, Subject, Test, plain};
use super::pattern::Pattern;

/// Locals that refer to each other may double at each step.
const MOST_LOCALS: usize = 100;

/// A longer run of whole numbers is a range, and not a list to choose from.
const LONGEST_RUN: usize = 12;

pub(super) struct Derivation<'a> {
    module: &'a Module,
    constants: &'a Constants<'a>,
    /// The name by which each variable is set.
    names: &'a HashMap<&'a str, &'a str>,
    /// The `for` expressions around. A splat has no names.
    loops: Vec<Option<&'a For>>,
    locals_followed: usize,
}

impl<'a> Derivation<'a> {
    pub(super) fn new(
        module: &'a Module,
        constants: &'a Constants<'a>,
        names: &'a HashMap<&'a str, &'a str>,
    ) -> Self {
        Self { module, constants, names, loops: Vec::new(), locals_followed: 0 }
    }

    /// `is_guarded` is set where an error would count as false.
    pub(super) fn constraint(&mut self, expr: &'a Expr, is_guarded: bool) -> Constraint {
        self.derive(expr, is_guarded).unwrap_or(Constraint::Underived)
    }

    fn derive(&mut self, expr: &'a Expr, is_guarded: bool) -> Option<Constraint> {
        if let Some(value) = self.constant(expr) {
            return Some(Constraint::fixed(value.as_bool()?));
        }
        let expr = self.bare(expr);
        Some(match &expr.kind {
            ExprKind::Unary(UnaryOperator::Not, inner) => !self.constraint(inner, false),
            ExprKind::Binary(first, rest) => match &rest[..] {
                [(operator @ (Op::And | Op::Or), _), ..] => {
                    let operands = [&**first].into_iter().chain(rest.iter().map(|(_, own)| own));
                    let parts = operands.map(|own| self.constraint(own, is_guarded)).collect();
                    if *operator == Op::And {
                        Constraint::All { parts }
                    } else {
                        Constraint::Any { parts }
                    }
                }
                [(operator, second)] => self.comparison(first, *operator, second, is_guarded)?,
                _ => return None,
            },
            ExprKind::Conditional(choice) => {
                let condition = self.constraint(&choice.condition, false);
                let [yes, no] =
                    [&choice.if_true, &choice.if_false].map(|own| self.constraint(own, is_guarded));
                either(condition, yes, no)
            }
            _ => match self.as_call(expr) {
                Some((name, arguments)) => self.predicate(name, arguments, is_guarded)?,
                None => self.subject(expr)?.must(Test::True, is_guarded),
            },
        })
    }

    fn predicate(
        &mut self,
        name: &str,
        arguments: &'a [Expr],
        is_guarded: bool,
    ) -> Option<Constraint> {
        Some(match (name, arguments) {
            ("can", [attempt]) => match self.as_call(attempt)? {
                ("regex", [pattern, text]) => self.matching(pattern, text, true)?,
                ("cidrnetmask", [range]) => self.subject(range)?.must(network(true, false), true),
                ("cidrhost", [range, host]) if self.constant(host)? == 0 => {
                    self.subject(range)?.must(network(false, false), true)
                }
                _ => self.respelt_range(attempt)?.must(network(false, false), true),
            },
            ("try", [attempt, fallback]) if self.constant(fallback)? == false => {
                self.constraint(attempt, true)
            }
            ("alltrue", [list]) => self.every(list, false, true, is_guarded)?,
            ("anytrue", [list]) => !self.every(list, false, false, false)?,
            ("contains", [list, item]) => self.membership(list, item, is_guarded)?,
            ("startswith" | "endswith" | "strcontains", [text, part]) => {
                let part = Pattern::literal(self.constant(part)?.as_str()?);
                let parts = match name {
                    "startswith" => vec![Pattern::Start, part],
                    "endswith" => vec![part, Pattern::End],
                    _ => vec![part],
                };
                let pattern = Pattern::Sequence { parts };
                self.subject(text)?.must(Test::Matches { pattern }, is_guarded)
            }
            _ => return None,
        })
    }

    fn matching(&mut self, pattern: &Expr, text: &'a Expr, is_guarded: bool) -> Option<Constraint> {
        let pattern = Pattern::parse(self.constant(pattern)?.as_str()?)?;
        Some(self.subject(text)?.must(Test::Matches { pattern }, is_guarded))
    }

    /// That each item of `list` is `wanted`.
    fn every(
        &mut self,
        list: &'a Expr,
        is_flattened: bool,
        wanted: bool,
        is_guarded: bool,
    ) -> Option<Constraint> {
        let list = self.bare(list);
        if let Some(("flatten", [inner])) = self.as_call(list) {
            return self.every(inner, true, wanted, is_guarded);
        }
        let item = |own: &mut Self, expr: &'a Expr| {
            let nested = is_flattened.then(|| own.every(expr, true, wanted, is_guarded)).flatten();
            nested.unwrap_or_else(|| match wanted {
                true => own.constraint(expr, is_guarded),
                false => !own.constraint(expr, false),
            })
        };
        match &list.kind {
            ExprKind::Tuple(items) => {
                Some(Constraint::All { parts: items.iter().map(|own| item(self, own)).collect() })
            }
            ExprKind::For(each) => self.for_each(each, is_guarded, |own| item(own, &each.value)),
            _ => None,
        }
    }

    /// That `demand` holds for each item that the loop keeps.
    fn for_each(
        &mut self,
        each: &'a For,
        is_guarded: bool,
        demand: impl FnOnce(&mut Self) -> Constraint,
    ) -> Option<Constraint> {
        let collection = self.subject(&each.collection).filter(|_| each.key.is_none())?;
        self.loops.push(Some(each));
        let mut item = demand(self);
        if let Some(filter) = &each.condition {
            item = Constraint::Any { parts: vec![!self.constraint(filter, false), item] };
        }
        self.loops.pop();
        Some(collection.must(Test::Every { item: Box::new(item) }, is_guarded))
    }

    fn membership(
        &mut self,
        list: &'a Expr,
        item: &'a Expr,
        is_guarded: bool,
    ) -> Option<Constraint> {
        let (list, item) = (self.subject(list)?, self.subject(item)?);
        let Some(values) = list.as_constant() else {
            let is_it = Subject::from(Root::Item(self.loops.len()))
                .must(Test::Equal { to: item.clone() }, false);
            // A loop in the item would be counted from the wrong depth.
            let has_loop = item.steps.iter().any(|step| matches!(step, Step::Each { .. }));
            return (!has_loop).then(|| !list.must(Test::Every { item: Box::new(!is_it) }, false));
        };
        let values = values.as_array()?.clone();
        let numbers: Vec<i64> =
            values.iter().map(Json::as_i64).collect::<Option<_>>().unwrap_or_default();
        let test = match numbers[..] {
            [first, .., last]
                if numbers.len() > LONGEST_RUN && numbers.iter().copied().eq(first..=last) =>
            {
                let parts = vec![
                    item.clone().must(Test::Whole, is_guarded),
                    below(Subject::constant(first), item.clone(), false, is_guarded),
                    below(item, Subject::constant(last), false, is_guarded),
                ];
                return Some(Constraint::All { parts });
            }
            _ if values.iter().any(|own| own.is_array() || own.is_object() || own.is_null()) => {
                return None;
            }
            _ => Test::OneOf { values },
        };
        Some(item.must(test, is_guarded))
    }

    fn comparison(
        &mut self,
        left: &'a Expr,
        operator: Op,
        right: &'a Expr,
        is_guarded: bool,
    ) -> Option<Constraint> {
        match operator {
            Op::Equal => self.equality(left, right, is_guarded),
            Op::NotEqual => Some(!self.equality(left, right, false)?),
            Op::Less => self.order(left, right, true, is_guarded),
            Op::LessOrEqual => self.order(left, right, false, is_guarded),
            Op::Greater => self.order(right, left, true, is_guarded),
            Op::GreaterOrEqual => self.order(right, left, false, is_guarded),
            _ => None,
        }
    }

    fn order(
        &mut self,
        low: &'a Expr,
        high: &'a Expr,
        is_strict: bool,
        is_guarded: bool,
    ) -> Option<Constraint> {
        let asks_for_any = self.constant(low).is_some_and(|own| own == u8::from(!is_strict));
        if let Some(emptiness) = asks_for_any.then(|| self.emptiness(high)).flatten() {
            return Some(!emptiness);
        }
        Some(below(self.subject(low)?, self.subject(high)?, is_strict, is_guarded))
    }

    fn equality(
        &mut self,
        left: &'a Expr,
        right: &'a Expr,
        is_guarded: bool,
    ) -> Option<Constraint> {
        let idiom = self.idiom(left, right, is_guarded);
        idiom.or_else(|| self.idiom(right, left, is_guarded)).or_else(|| {
            let (left, right) = (self.subject(left)?, self.subject(right)?);
            let (subject, to) =
                if left.as_constant().is_some() { (right, left) } else { (left, right) };
            Some(subject.must(Test::Equal { to }, is_guarded))
        })
    }

    /// The equations by which a condition asks for a whole number, an exact range and the like.
    fn idiom(
        &mut self,
        computed: &'a Expr,
        other: &'a Expr,
        is_guarded: bool,
    ) -> Option<Constraint> {
        let (computed, other) = (self.bare(computed), self.subject(other)?);
        if let ExprKind::Binary(number, rest) = &computed.kind
            && let [(Op::Modulo, divisor)] = &rest[..]
        {
            let divisor = self.constant(divisor)?.as_i64().filter(|own| *own > 0)?;
            let test = match (divisor, other.as_constant()?.as_i64()?) {
                (1, 0) => Test::Whole,
                (_, remainder) => Test::Remainder { divisor, remainder },
            };
            return Some(self.subject(number)?.must(test, is_guarded));
        }
        match self.as_call(computed)? {
            ("length", _) if *other.as_constant()? == 0 => self.emptiness(computed),
            ("floor" | "ceil", [number]) if self.subject(number)? == other => {
                Some(other.must(Test::Whole, is_guarded))
            }
            ("try", [attempt, fallback]) if self.constant(fallback)?.is_null() => {
                let range = self.respelt_range(attempt).filter(|own| *own == other)?;
                let is_null =
                    other.must(Test::Equal { to: Subject::constant(Json::Null) }, is_guarded);
                Some(Constraint::Any {
                    parts: vec![is_null, range.must(network(false, true), true)],
                })
            }
            _ if self.respelt_range(computed)? == other => {
                Some(other.must(network(false, true), is_guarded))
            }
            _ => None,
        }
    }

    /// That `length`, of the matches of a pattern or of the items that a loop keeps, is zero.
    fn emptiness(&mut self, length: &'a Expr) -> Option<Constraint> {
        let ("length", [list]) = self.as_call(length)? else { return None };
        let list = self.bare(list);
        match (&list.kind, self.as_call(list)) {
            (_, Some(("regexall", [pattern, text]))) => Some(!self.matching(pattern, text, false)?),
            (ExprKind::For(each), _) => self.for_each(each, false, |_| Constraint::fixed(false)),
            _ => None,
        }
    }

    /// The range in `cidrsubnet(range, 0, 0)`.
    fn respelt_range(&mut self, expr: &'a Expr) -> Option<Subject> {
        let ("cidrsubnet", [range, bits, number]) = self.as_call(expr)? else { return None };
        (self.constant(bits)? == 0 && self.constant(number)? == 0).then(|| self.subject(range))?
    }

    pub(super) fn subject(&mut self, expr: &'a Expr) -> Option<Subject> {
        if let Some(value) = self.constant(expr) {
            return Some(Subject::constant(value));
        }
        let expr = self.bare(expr);
        match &expr.kind {
            ExprKind::Variable(name) => self.bound(name),
            ExprKind::Traversal(base, steps) => {
                let root = expr.as_reference().filter(|own| self.bound(own.root).is_none());
                let Some(reference) = root else {
                    let base = self.subject(base)?;
                    return self.follow(base, steps);
                };
                let base = match (reference.root, reference.name(0)?) {
                    ("var", name) => Root::Input((*self.names.get(name)?).to_owned()).into(),
                    ("local", name) => {
                        let definition = self.local(name)?;
                        self.subject(definition)?
                    }
                    _ => return None,
                };
                self.follow(base, &steps[1..])
            }
            ExprKind::For(each) if each.key.is_none() => {
                let collection = self.subject(&each.collection)?;
                self.loops.push(Some(each));
                let item = self.subject(&each.value);
                let filter = each.condition.as_ref().map(|own| self.constraint(own, false));
                self.loops.pop();
                let filter = Box::new(filter.unwrap_or_else(|| Constraint::fixed(true)));
                filter.is_whole().then_some(collection.then(Step::Each { item: item?, filter }))
            }
            _ => {
                let (name, arguments) = self.as_call(expr)?;
                self.view(name, arguments)
            }
        }
    }

    fn view(&mut self, function: &str, arguments: &'a [Expr]) -> Option<Subject> {
        let (viewed, step) = match (function, arguments) {
            ("keys", [map]) => (map, Step::Keys),
            ("values", [map]) => (map, Step::Values),
            ("length", [any]) => (any, Step::Length),
            ("distinct", [list]) => (list, Step::Distinct),
            ("compact", [list]) => (list, Step::Compact),
            ("trimspace", [text]) => (text, Step::Trim),
            ("lower", [text]) => (text, Step::Lower),
            ("upper", [text]) => (text, Step::Upper),
            ("tonumber", [text]) => (text, Step::Number),
            ("split", [separator, text]) => {
                let separator = self.constant(separator)?.as_str()?.to_owned();
                (text, (!separator.is_empty()).then_some(Step::Split { separator })?)
            }
            ("join", [separator, list]) => {
                (list, Step::Join { separator: self.constant(separator)?.as_str()?.to_owned() })
            }
            ("try", [attempt, fallback]) => {
                (attempt, Step::Otherwise { value: self.constant(fallback) })
            }
            _ => return None,
        };
        Some(self.subject(viewed)?.then(step))
    }

    fn follow(&mut self, base: Subject, steps: &'a [Traversal]) -> Option<Subject> {
        steps.iter().try_fold(base, |subject, step| match &step.kind {
            StepKind::Attribute(name) => Some(subject.at(name)),
            StepKind::Index(key) => Some(subject.then(Step::At { key: self.subject(key)? })),
            // A splat makes a list of anything else, so only what is certainly one will do.
            StepKind::Splat(inner) if subject.steps.last() == Some(&Step::Values) => {
                let item = Root::Item(self.loops.len()).into();
                self.loops.push(None);
                let item = self.follow(item, inner);
                self.loops.pop();
                let filter = Box::new(Constraint::fixed(true));
                Some(subject.then(Step::Each { item: item?, filter }))
            }
            StepKind::Splat(_) => None,
        })
    }

    fn bound(&self, name: &str) -> Option<Subject> {
        self.loops.iter().enumerate().rev().find_map(|(depth, each)| match (*each)? {
            each if &*each.value_name == name => Some(Root::Item(depth).into()),
            each if each.key_name.as_deref() == Some(name) => Some(Root::Key(depth).into()),
            _ => None,
        })
    }

    fn constant(&self, expr: &Expr) -> Option<Json> {
        let is_free = expr.references().iter().all(|own| self.bound(own.root).is_none());
        plain(&is_free.then(|| self.constants.value_of(expr))??)
    }

    fn local(&mut self, name: &str) -> Option<&'a Expr> {
        self.locals_followed += 1;
        let index = self.module.local(name).filter(|_| self.locals_followed <= MOST_LOCALS)?;
        (!is_circular(self.module, index)).then(|| &self.module.locals[index].attribute().value)
    }

    /// Without parentheses, and with a local's definition in its place.
    fn bare(&mut self, mut expr: &'a Expr) -> &'a Expr {
        loop {
            let inner = match (&expr.kind, expr.as_reference()) {
                (ExprKind::Parenthesized(inner) | ExprKind::Interpolation(inner), _) => {
                    Some(&**inner)
                }
                (_, Some(own))
                    if own.root == "local"
                        && own.steps.len() == 1
                        && self.bound(own.root).is_none() =>
                {
                    own.name(0).and_then(|name| self.local(name))
                }
                _ => None,
            };
            let Some(inner) = inner else { return expr };
            expr = inner;
        }
    }

    fn as_call(&mut self, expr: &'a Expr) -> Option<(&'a str, &'a [Expr])> {
        match &self.bare(expr).kind {
            ExprKind::Call(call) if !call.expands_last => {
                Some((call.name.as_str(), &call.arguments))
            }
            _ => None,
        }
    }
}

/// Whether the local at `start` leads back to itself.
fn is_circular(module: &Module, start: usize) -> bool {
    let (mut pending, mut seen) = (vec![start], HashSet::new());
    while let Some(index) = pending.pop() {
        let references = module.locals[index].attribute().value.references();
        let locals = references.iter().filter(|own| own.root == "local");
        let locals = locals.filter_map(|own| module.local(own.name(0)?));
        pending.extend(locals.filter(|own| seen.insert(*own)));
    }
    seen.contains(&start)
}

fn network(is_only_v4: bool, is_exact: bool) -> Test {
    Test::Network { is_only_v4, is_exact }
}

fn below(low: Subject, bound: Subject, is_strict: bool, is_guarded: bool) -> Constraint {
    low.must(Test::Below { bound, is_strict }, is_guarded)
}

fn either(condition: Constraint, yes: Constraint, no: Constraint) -> Constraint {
    let holds = Constraint::fixed(true);
    let parts = if yes == holds {
        vec![condition, no]
    } else if no == holds {
        vec![!condition, yes]
    } else {
        let both = |one, other| Constraint::All { parts: vec![one, other] };
        vec![both(condition.clone(), yes), both(!condition, no)]
    };
    Constraint::Any { parts }
}
