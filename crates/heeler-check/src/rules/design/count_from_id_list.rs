use std::collections::HashSet;

use heeler_module::{Declared, Variable};
use heeler_syntax::Severity;
use heeler_syntax::ast::{Expr, ExprKind};
use heeler_value::Type;

use crate::review::{Advice, Review, Role, Rule, Subject};

pub(crate) const RULE: Rule = Rule {
    id: "count-from-id-list",
    group: "design",
    severity: Severity::Warning,
    explanation: EXPLANATION,
    review: Review::terraform(Role::REUSABLE, review),
};

const EXPLANATION: &str = r#"A module makes instances from a set of security group ids.

It works until a caller passes a group that is made in the same run, whose id is unknown. Take a map
with fixed keys instead. In Terraform 0.11 even the length of such a list was unknown, so there
`length` is reported too, and a separate count input is the cure.

## Bad

```hcl
# rules/main.tf
variable "security_group_id" {
  type = string
}

variable "client_security_group_ids" {
  type = list(string)
}

resource "aws_vpc_security_group_ingress_rule" "client" {
  for_each                     = toset(var.client_security_group_ids)
  security_group_id            = var.security_group_id
  referenced_security_group_id = each.value
  ip_protocol                  = "-1"
}
```

## Good

```hcl
# rules/main.tf
variable "security_group_id" {
  type = string
}

variable "client_security_group_ids" {
  type = map(string)
}

resource "aws_vpc_security_group_ingress_rule" "client" {
  for_each                     = var.client_security_group_ids
  security_group_id            = var.security_group_id
  referenced_security_group_id = each.value
  ip_protocol                  = "-1"
}
```
"#;

fn is_id_list(variable: &Variable) -> bool {
    let is_named_so = variable.name().ends_with("security_group_ids")
        || variable.name().ends_with("security_groups");
    is_named_so
        && !variable.constraint.ty.is_mapping()
        && !variable.constraint.ty.element().is_some_and(Type::is_mapping)
}

/// The list whose members, as a set, give the instances. A mere test of whether the set is empty does not.
fn set_in<'s>(subject: &'s Subject<'_>, repetition: &'s Expr) -> Option<&'s Variable> {
    let (mut pending, mut seen) = (vec![(repetition, false)], HashSet::new());
    while let Some((expr, is_set)) = pending.pop() {
        let expr = subject.resolved(expr);
        match &expr.kind {
            _ if !seen.insert((expr.span, is_set)) => {}
            ExprKind::Conditional(choice) => {
                pending.extend([(&choice.if_true, is_set), (&choice.if_false, is_set)])
            }
            ExprKind::Call(call)
                if call.name.as_str() != "range" && !call.name.as_str().starts_with("key") =>
            {
                let makes_set = call.name.as_str() == "toset"
                    || call.name.as_str().starts_with("set") && call.name.as_str() != "setproduct";
                pending
                    .extend(call.arguments.iter().map(|argument| (argument, is_set || makes_set)));
            }
            _ => {
                let variable =
                    subject.as_variable(expr).map(|index| &subject.module.variables[index]);
                if let Some(list) = variable.filter(|list| {
                    is_id_list(list) && (is_set || matches!(list.constraint.ty, Type::Set(_)))
                }) {
                    return Some(list);
                }
            }
        }
    }
    None
}

fn old_length_in<'s>(subject: &'s Subject<'_>, repetition: &'s Expr) -> Option<&'s Variable> {
    let is_old = matches!(repetition.kind, ExprKind::Interpolation(_))
        && subject.module.admits_old_release() != Some(false);
    let lengths = is_old.then(|| subject.uses([repetition]).function_calls(&["length"]))?;
    let counted = subject.uses(lengths.into_iter().flat_map(|length| &length.arguments));
    counted.variables.into_iter().find(|variable| is_id_list(variable))
}

fn review(subject: &Subject<'_>, advice: &mut Advice) {
    if !subject.module.variables.iter().any(is_id_list) {
        return;
    }
    for repetition in subject.repetitions().filter(|own| !subject.around.has_error_at(own.span)) {
        let (list, help) = if let Some(list) = set_in(subject, repetition) {
            (list, "take a map with fixed keys, whose values may be unknown")
        } else if let Some(list) = old_length_in(subject, repetition) {
            (list, "take the number of ids as an input of its own")
        } else {
            continue;
        };
        let message = format!(
            "these instances come from `{}`, so a group made in the same run cannot be passed",
            list.name()
        );
        advice.add(repetition.span, message, help);
    }
}
