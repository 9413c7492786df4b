//! The controls that fit a variable's type.

use heeler_module::{Constraint as TypeConstraint, Variable};
use heeler_repo::hides_default;
use heeler_value::{Type, Value};
use serde_json::{Value as Json, json};

use super::constraint::{Constraint, Root, Subject, plain};

/// What `order-fields.js` builds for the input `name`. `constraints` are those of its validations.
pub(super) fn shape_of(name: &str, variable: &Variable, constraints: &[&Constraint]) -> Json {
    let (ty, subject) = (&variable.constraint.ty, Root::Input(name.to_owned()).into());
    let shows_defaults = !hides_default(variable);
    let mut shape = if variable.takes_text_literally() && *ty == Type::Dynamic {
        json!({ "control": "text", "choices": choices(&subject, constraints, &Type::String) })
    } else if has_fields(ty) {
        Shaper { shows_defaults }.shape(&variable.constraint, &subject, constraints, 0)
    } else {
        json!({ "control": "code", "takes_text": *ty == Type::Dynamic })
    };
    add_default(&mut shape, variable.default.as_ref().filter(|_| shows_defaults));
    shape
}

fn has_fields(ty: &Type) -> bool {
    !matches!(ty, Type::Dynamic | Type::Tuple(_)) && ty.parts().all(has_fields)
}

/// A default that the page cannot hold exactly is left out, and so counts as unknown.
fn add_default(shape: &mut Json, default: Option<&Value>) {
    if let Some(default) = default.and_then(plain) {
        shape["default"] = default;
    }
}

fn choices(subject: &Subject, constraints: &[&Constraint], ty: &Type) -> Option<Vec<Json>> {
    let fits =
        |value: &Json| if *ty == Type::Number { value.is_number() } else { value.is_string() };
    let lists = constraints.iter().filter_map(|own| own.choices_for(subject));
    lists.into_iter().find(|values| !values.is_empty() && values.iter().all(fits))
}

struct Shaper {
    shows_defaults: bool,
}

impl Shaper {
    /// `depth` is the number of collections around.
    fn shape(
        &self,
        of: &TypeConstraint,
        subject: &Subject,
        constraints: &[&Constraint],
        depth: usize,
    ) -> Json {
        if let Some(element) = of.element() {
            let inner: Vec<_> =
                constraints.iter().flat_map(|own| own.on_items_of(subject)).collect();
            return json!({
                "control": if of.ty.is_mapping() { "map" } else { "list" },
                "is_set": matches!(of.ty, Type::Set(_)),
                "item": self.shape(&element, &Root::Item(depth).into(), &inner, depth + 1),
            });
        }
        match &of.ty {
            Type::Object(object) => {
                let mut attributes = of.attributes();
                attributes.sort_by_key(|(name, ..)| object.optional.contains(*name));
                let attribute = |(name, inner, default): (&str, TypeConstraint, Option<Value>)| {
                    let mut shape =
                        self.shape(&inner, &subject.clone().at(name), constraints, depth);
                    let is_optional = object.optional.contains(name);
                    if is_optional && self.shows_defaults {
                        add_default(&mut shape, Some(&default.unwrap_or_else(Value::null)));
                    }
                    json!({ "name": name, "is_required": !is_optional, "shape": shape })
                };
                let attributes: Vec<_> = attributes.into_iter().map(attribute).collect();
                json!({ "control": "object", "attributes": attributes })
            }
            Type::Bool => json!({ "control": "bool", "choices": [true, false] }),
            Type::Number => {
                json!({ "control": "number", "choices": choices(subject, constraints, &of.ty) })
            }
            ty => json!({ "control": "text", "choices": choices(subject, constraints, ty) }),
        }
    }
}
