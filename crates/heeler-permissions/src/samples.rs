//! The sets of inputs with which a module is tried.
//!
//! With every input opaque, one `var.x ? [a] : []` would hide a whole policy. With the defaults
//! alone, all that an input switches on would be missed.

use heeler_module::{Declared, Module, Variable};
use heeler_simulate::{Given, Inputs};
use heeler_value::{Symbol, Type, Value};

/// The backplane's input for the identities that may only plan.
pub const PLAN_PRINCIPALS: &str = "plan_principal_ids";

/// A module with more inputs than this is not tried with each of them alone.
pub(crate) const MAX_INPUTS: usize = 128;

pub(crate) const NO_INSTANCE: &str = "has no instance with the inputs that heeler tried";

const SAMPLE: &str = "heeler-sample";

/// What each element of a variable's collection is. It is in lower case, so that `lower` keeps it.
pub(crate) fn element_of(variable: &str) -> String {
    format!("{SAMPLE}({})", variable.to_lowercase())
}

/// Whether a text has a part that stands for whatever an input is.
pub(crate) fn has_sample(text: &str) -> bool {
    text.contains(SAMPLE)
}

/// The defaults come first. Then each input is given alone, and then all are.
pub(crate) fn sets_of_inputs(module: &Module) -> Vec<Inputs> {
    let give = |inputs: &mut Inputs, variable: &Variable, flags| {
        let value = sample(variable.name(), &variable.constraint.ty, flags, false);
        inputs.set(variable.name(), Given::Value(value), None);
    };
    // A backplane without a principal grants nothing.
    let is_basic = |own: &Variable| own.default.is_none() || own.name().ends_with("principal_ids");
    let mut base = Inputs::default();
    module.variables.iter().filter(|own| is_basic(own)).for_each(|own| give(&mut base, own, true));
    let mut sets = vec![base.clone()];
    for variable in module.variables.iter().take(MAX_INPUTS) {
        for flags in [true, false] {
            let is_new = match &variable.default {
                _ if flags && is_basic(variable) => false,
                Some(default) if default.as_bool() == Some(flags) => false,
                _ => flags || has_flag(&variable.constraint.ty),
            };
            if is_new {
                give(sets.push_mut(base.clone()), variable, flags);
            }
        }
    }
    for flags in [true, false] {
        let all = sets.push_mut(Inputs::default());
        module.variables.iter().for_each(|own| give(all, own, flags));
    }
    sets
}

fn has_flag(ty: &Type) -> bool {
    *ty == Type::Bool || ty.parts().any(has_flag)
}

/// A collection has one element. A lone text stays opaque, as the code may compare it with anything.
fn sample(variable: &str, ty: &Type, flags: bool, is_element: bool) -> Value {
    let element = |ty| sample(variable, ty, flags, true);
    match ty {
        Type::Bool => flags.into(),
        Type::String if is_element => element_of(variable).into(),
        Type::List(ty) | Type::Set(ty) => Value::tuple([element(ty)]),
        Type::Map(ty) => Value::object([(element_of(variable), element(ty))]),
        Type::Tuple(types) => Value::tuple(types.iter().map(element)),
        Type::Object(object) => Value::object(
            object
                .attributes
                .iter()
                .map(|(name, ty)| (name.clone(), sample(variable, ty, flags, false))),
        ),
        Type::String | Type::Number | Type::Dynamic => {
            let opaque = Value::opaque(ty.clone(), format!("it comes from `var.{variable}`"), None);
            opaque.settled().never_null().filled().standing_for(|| Some(Symbol::fresh()))
        }
    }
}
