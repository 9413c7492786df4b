//! Trying the table of constraints on each instance.

mod functions;
mod view;

use heeler_eval::evaluate;
use heeler_module::{Declared, Fault};
use heeler_simulate::Arguments;
use heeler_syntax::{Diagnostics, Span};
use heeler_value::Value;
use view::{View, Views};

use crate::findings::warning;
use crate::run::{Id, Run, blocks_at, for_each_argument};
use crate::tables::{Constraint, Subject};

/// One evaluation of a constraint's condition.
pub(crate) struct Trial<'t> {
    pub constraint: &'t Constraint,
    pub result: Result<Value, Diagnostics>,
    view: View<'t>,
    /// The block that it is about, and the place to report if it names no argument there.
    place: (&'t Arguments, Span),
}

pub(crate) fn check_constraints(run: &Run<'_>) {
    outcomes(run, &mut |trial| {
        if trial.result.as_ref().is_ok_and(|result| result.as_bool() == Some(true)) {
            report(run, trial);
        }
    });
}

pub(crate) fn outcomes(run: &Run<'_>, visit: &mut dyn FnMut(&Trial<'_>)) {
    let views = Views::new(run);
    for id in run.active() {
        let instance = run.instance(id);
        let (resource, arguments) = (instance.resource(), instance.arguments());
        let Some(constraints) = run.judge.tables.constraints(resource.family()) else { continue };
        let kind = [resource.mode.prefix(), run.kind(id)].concat();
        let mut attempt =
            |constraint: &Constraint, bound: Option<Value>, place: (&Arguments, Span)| {
                let view = View { views: &views, id, bound };
                if let Some(condition) = constraint.expr("refused") {
                    visit(&Trial { constraint, result: evaluate(condition, &view), view, place });
                }
            };
        let mut of_type = constraints.of_type(&kind).peekable();
        let is_spelt_as_known = of_type.peek().is_some() && fits_schema(run, id);
        for constraint in of_type.filter(|own| is_spelt_as_known && is_for_release(run, id, own)) {
            let Subject::Blocks(path) = &constraint.subject else { continue };
            for (block, header) in blocks_at((arguments, run.header(id)), path) {
                attempt(
                    constraint,
                    (!path.is_empty()).then(|| views.block(id, path, block)),
                    (block, header),
                );
            }
        }
        for_each_argument(arguments, &mut |argument| {
            let of_argument = constraints.of_argument(format!("{kind}.{}", argument.path));
            for constraint in of_argument.filter(|own| is_for_release(run, id, own)) {
                for value in argument.members() {
                    attempt(constraint, Some(value), (arguments, argument.span));
                }
            }
        });
    }
}

/// Code for another major version may say under another name what a constraint takes for missing.
fn fits_schema(run: &Run<'_>, id: Id) -> bool {
    fn fits(arguments: &Arguments, schema: &heeler_provider::Schema) -> bool {
        arguments
            .attributes
            .iter()
            .all(|(name, value, _)| value.is_null() || schema.get(name).is_some())
            && arguments
                .blocks
                .iter()
                .all(|(name, nested, _)| schema.block(name).is_some_and(|it| fits(nested, &it)))
    }
    run.instance(id).schema().is_some_and(|schema| fits(run.arguments(id), schema))
}

fn is_for_release(run: &Run<'_>, id: Id, constraint: &Constraint) -> bool {
    constraint.text("provider").is_none_or(|versions| run.is_of_release(id, versions))
}

impl Trial<'_> {
    fn text(&self, field: &str) -> Option<String> {
        let value = evaluate(self.constraint.expr(field)?, &self.view).ok()?;
        value.as_str().filter(|_| value.marks().is_empty()).map(str::to_owned)
    }

    /// `None` if it would show a secret, or needs what is not known.
    pub(crate) fn message(&self) -> Option<String> {
        self.text("message")
    }
}

/// Whether its `ignore_changes` names more than tags, and so may be how its author ended the drift.
fn ignores_changes(run: &Run<'_>, id: Id) -> bool {
    let lifecycles = run.instance(id).resource().block().body.blocks_of("lifecycle");
    let mut lists = lifecycles.filter_map(|block| block.body.value("ignore_changes"));
    lists.any(|list| {
        list.references().iter().any(|own| !["labels", "tags", "tags_all"].contains(&own.root))
    })
}

fn report(run: &Run<'_>, trial: &Trial<'_>) {
    let Trial { constraint, view, place: (block, fallback), .. } = trial;
    let top = run.arguments(view.id);
    let place_of = |path: &str| {
        let (blocks, name) = path.rsplit_once('.').unwrap_or(("", path));
        [*block, top].into_iter().find_map(|start| {
            blocks_at((start, *fallback), blocks)
                .into_iter()
                .find_map(|(inner, _)| inner.place_of(name))
        })
    };
    let mut places = constraint.texts("at").into_iter().filter_map(place_of);
    let message = trial
        .message()
        .unwrap_or_else(|| format!("the cloud refuses this ({})", constraint.block.label()));
    let mut found = warning(places.next().unwrap_or(*fallback), message);
    found = places.fold(found, |found, span| found.with_label(span, "together with this"));
    let other =
        constraint.expr("other").and_then(|other| view.views.id_of(&evaluate(other, view).ok()?));
    if constraint.fault == Fault::Drift
        && other.into_iter().chain([view.id]).any(|id| ignores_changes(run, id))
    {
        return;
    }
    if let Some(other) = other.filter(|other| run.header(*other) != run.header(view.id)) {
        found = found
            .with_label(run.header(other), format!("this is `{}`", run.instance(other).name()));
    }
    found.help = trial.text("help");
    run.refuse(view.id, constraint.fault, found);
}
