//! The validations and preconditions of a module, as the order form tests them.

use std::collections::{BTreeSet, HashMap, HashSet};

use heeler_module::{Declared, Module, Repetition, Variable};
use heeler_repo::{Repository, as_written, hides_default};
use heeler_syntax::ast::{Block, Expr, ExprKind};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::constants::Constants;
use super::constraint::Constraint;
use super::derivation::Derivation;

#[derive(Serialize)]
pub(super) struct Check {
    /// The input whose validation it is. A precondition has none.
    pub input: Option<String>,
    /// For a check of the providers, whether they are those for a tenant's own account.
    is_inside: Option<bool>,
    pub constraint: Constraint,
    is_whole: bool,
    /// Texts, and the parts that depend on the order.
    message: Vec<Json>,
    /// The inputs that it depends on.
    inputs: BTreeSet<String>,
    /// Whether it also reads a resource or the like, through which any input may count.
    reads_more: bool,
    fails_by_default: bool,
}

struct Reader<'a> {
    module: &'a Module,
    is_inside: Option<bool>,
    names: HashMap<&'a str, &'a str>,
    constants: Constants<'a>,
    defaults: Constants<'a>,
}

/// Each of `variables` comes with the name by which it is set.
pub(super) fn checks_of(
    repository: &Repository<'_>,
    module: &Module,
    variables: &[(&str, &Variable)],
    is_inside: Option<bool>,
) -> Vec<Check> {
    let reader = Reader {
        module,
        is_inside,
        names: variables.iter().map(|(name, variable)| (variable.name(), *name)).collect(),
        constants: Constants::new(module, false),
        defaults: Constants::new(module, true),
    };
    let mut checks = Vec::new();
    for (name, variable) in variables {
        for rule in variable.block().body.blocks_of("validation") {
            let check =
                reader.check(rule).map(|own| Check { input: Some((*name).to_owned()), ..own });
            // A secret's validation may spell the secret out.
            checks.extend(check.map(|own| match hides_default(variable) {
                true => Check { constraint: Constraint::Underived, is_whole: false, ..own },
                false => own,
            }));
        }
    }
    for resource in as_written(&module.resources).into_iter().filter(|own| !own.is_scoped) {
        let is_single = matches!(Repetition::of(&resource.block().body), Repetition::Single);
        for check in resource.all_conditions().filter_map(|rule| reader.check(rule)) {
            checks.push(if is_single { check } else { check.of_some_instances() });
        }
    }
    let outputs = as_written(&module.outputs).into_iter();
    let rules = outputs.flat_map(|output| output.block().body.blocks_of("precondition"));
    checks.extend(rules.filter_map(|rule| reader.check(rule)));
    checks.extend(reader.calls(repository));
    checks
}

/// The texts of `format` with `values` between them. `None` if it has a verb other than `%s`.
fn with_values(format: &str, values: Vec<Json>) -> Option<Vec<Json>> {
    let texts: Vec<_> = format.split("%s").collect();
    let is_plain = texts.len() == values.len() + 1 && texts.iter().all(|own| !own.contains('%'));
    let rest = values.into_iter().zip(&texts[1..]).flat_map(|(value, text)| [value, json!(text)]);
    is_plain.then(|| std::iter::once(json!(texts[0])).chain(rest).collect())
}

impl Check {
    /// The resource may have no instance, and then its conditions do not count.
    fn of_some_instances(self) -> Self {
        let constraint = Constraint::Any { parts: vec![self.constraint, Constraint::Underived] };
        Self { constraint, is_whole: false, fails_by_default: false, reads_more: true, ..self }
    }
}

impl Reader<'_> {
    fn derivation(&self) -> Derivation<'_> {
        Derivation::new(self.module, &self.constants, &self.names)
    }

    fn check(&self, rule: &Block) -> Option<Check> {
        let condition = rule.body.value("condition")?;
        // What a resource is like once it exists is no matter for an order.
        if condition.references().iter().any(|own| own.root == "self") {
            return None;
        }
        let constraint = self.derivation().constraint(condition, false);
        let (inputs, reads_more) = self.inputs_behind(condition);
        Some(Check {
            input: None,
            is_inside: self.is_inside,
            is_whole: constraint.is_whole(),
            constraint,
            message: rule
                .body
                .value("error_message")
                .map(|own| self.message(own))
                .unwrap_or_default(),
            inputs,
            reads_more,
            fails_by_default: self.defaults.value_of(condition).and_then(|own| own.as_bool())
                == Some(false),
        })
    }

    /// One check for the conditions in the modules that this one calls, if they have any.
    fn calls(&self, repository: &Repository<'_>) -> Option<Check> {
        let has_conditions = |call: &heeler_module::Call| {
            let source = call.source().filter(|source| source.starts_with('.'));
            let folder = source.map(|own| repository.local_path(&self.module.directory.join(own)));
            let Some(Ok(module)) = folder.map(|folder| repository.module(&folder)) else {
                return true;
            };
            let declared = module.variables.iter().map(Declared::block);
            let mut declared = declared.chain(module.outputs.iter().map(Declared::block));
            declared.any(|block| !block.body.blocks.is_empty())
                || module.resources.iter().any(|own| own.all_conditions().next().is_some())
                || !module.calls.is_empty()
        };
        self.module.calls.iter().any(has_conditions).then(|| Check {
            input: None,
            is_inside: self.is_inside,
            constraint: Constraint::Underived,
            is_whole: false,
            message: vec![json!("A module that the block calls refuses one of its values.")],
            inputs: BTreeSet::new(),
            reads_more: true,
            fails_by_default: false,
        })
    }

    fn message(&self, message: &Expr) -> Vec<Json> {
        let text = |constants: &Constants<'_>, expr: &Expr| {
            let value =
                heeler_value::convert(&constants.value_of(expr)?, &heeler_value::Type::String);
            Some(value.ok()?.as_str()?.to_owned())
        };
        let part = |expr: &Expr| match text(&self.constants, expr) {
            Some(text) => json!(text),
            None => json!({
                "subject": self.derivation().subject(expr),
                "by_default": text(&self.defaults, expr),
                "inputs": self.inputs_behind(expr).0,
            }),
        };
        match &message.kind {
            ExprKind::Template(parts) => parts.iter().map(part).collect(),
            ExprKind::Call(call) if call.name.as_str() == "format" && !call.expands_last => {
                let filled = call.arguments.split_first().and_then(|(format, values)| {
                    with_values(&text(&self.constants, format)?, values.iter().map(part).collect())
                });
                filled.unwrap_or_else(|| vec![part(message)])
            }
            _ => vec![part(message)],
        }
    }

    /// The inputs that `expr` reads, directly or through locals, and whether it reads anything else.
    fn inputs_behind(&self, expr: &Expr) -> (BTreeSet<String>, bool) {
        let (mut inputs, mut reads_more) = (BTreeSet::new(), false);
        let (mut pending, mut seen) = (vec![expr], HashSet::new());
        while let Some(expr) = pending.pop() {
            for reference in expr.references() {
                match (reference.root, reference.name(0)) {
                    ("var", Some(name)) => {
                        inputs.extend(self.names.get(name).map(|own| (*own).to_owned()))
                    }
                    ("local", Some(name)) => {
                        let local = self.module.local(name).filter(|index| seen.insert(*index));
                        pending.extend(
                            local.map(|index| &self.module.locals[index].attribute().value),
                        );
                    }
                    _ => reads_more = true,
                }
            }
        }
        (inputs, reads_more)
    }
}
