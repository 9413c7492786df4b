//! Type constraints, with the defaults of their `optional()` attributes.

use std::path::Path;
use std::sync::Arc;

use heeler_eval::{Host, Standalone, evaluate};
use heeler_syntax::ast::{Expr, ExprKind};
use heeler_syntax::{Diagnostic, parse_expression_in};
use heeler_value::{ConversionError, ObjectType, Symbol, Type, Value, convert};

#[derive(Clone, Debug)]
pub struct Constraint {
    pub ty: Type,
    defaults: Defaults,
}

#[derive(Clone, Debug)]
enum Defaults {
    None,
    Elements(Box<Self>),
    Positions(Vec<Self>),
    /// Each attribute that has a default, or has one somewhere inside.
    Attributes(Vec<(Arc<str>, Option<Value>, Self)>),
}

/// The value of an expression that may not refer to anything.
pub fn constant(expr: &Expr) -> Result<Value, Diagnostic> {
    if let Some(reference) = expr.references().first() {
        return Err(Diagnostic::error(
            reference.span,
            "this must be a constant, so it cannot refer to anything",
        ));
    }
    let scope = Standalone { directory: Path::new(""), host: Host::BLIND };
    evaluate(expr, &scope).map_err(|mut errors| errors.0.swap_remove(0))
}

impl Constraint {
    pub const ANY: Self = Self { ty: Type::Dynamic, defaults: Defaults::None };

    /// Reads the `type` of a variable. In a JSON file that is a string.
    pub fn of_variable(expr: &Expr, is_json: bool) -> Result<Self, Diagnostic> {
        match &expr.kind {
            ExprKind::String(text) if is_json => {
                Self::of_variable(&parse_expression_in(expr.span, text)?, false)
            }
            ExprKind::String(_) => {
                Err(Diagnostic::error(expr.span, "a type is written without quotes"))
            }
            ExprKind::Variable(name) if &**name == "list" => {
                Ok(Self::plain(Type::list(Type::Dynamic)))
            }
            ExprKind::Variable(name) if &**name == "map" => {
                Ok(Self::plain(Type::map(Type::Dynamic)))
            }
            _ => Self::parse(expr),
        }
    }

    fn plain(ty: Type) -> Self {
        Self { ty, defaults: Defaults::None }
    }

    fn parse(expr: &Expr) -> Result<Self, Diagnostic> {
        let invalid = || {
            Diagnostic::error(expr.span, "this is not a type")
                .with_help("write `string`, `number`, `bool`, `any`, `list(T)`, `set(T)`, `map(T)`, `tuple([...])` or `object({...})`")
        };
        let call = match &expr.kind {
            ExprKind::Parenthesized(inner) => return Self::parse(inner),
            ExprKind::Variable(name) => {
                return Ok(Self::plain(match &**name {
                    "string" => Type::String,
                    "number" => Type::Number,
                    "bool" => Type::Bool,
                    "any" => Type::Dynamic,
                    _ => return Err(invalid()),
                }));
            }
            ExprKind::Call(call) => call,
            _ => return Err(invalid()),
        };
        let [argument] = &call.arguments[..] else { return Err(invalid()) };
        let collection: fn(Type) -> Type = match (call.name.as_str(), &argument.kind) {
            ("list", _) => Type::list,
            ("set", _) => Type::set,
            ("map", _) => Type::map,
            ("object", ExprKind::Object(attributes)) => return Self::object(attributes),
            ("tuple", ExprKind::Tuple(items)) => {
                let parts = items.iter().map(Self::parse).collect::<Result<Vec<_>, _>>()?;
                let (types, defaults): (Vec<_>, _) =
                    parts.into_iter().map(|part| (part.ty, part.defaults)).unzip();
                return Ok(Self {
                    ty: Type::tuple(types),
                    defaults: Defaults::Positions(defaults),
                });
            }
            _ => return Err(invalid()),
        };
        let Self { ty, defaults } = Self::parse(argument)?;
        let defaults = match defaults {
            Defaults::None => Defaults::None,
            inner => Defaults::Elements(Box::new(inner)),
        };
        Ok(Self { ty: collection(ty), defaults })
    }

    fn object(attributes: &[(Expr, Expr)]) -> Result<Self, Diagnostic> {
        let mut object = ObjectType::default();
        let mut defaults = Vec::new();
        for (key, value) in attributes {
            let ExprKind::String(name) = &key.kind else {
                return Err(Diagnostic::error(
                    key.span,
                    "the name of an attribute is expected here",
                ));
            };
            let (ty, default) = match &value.kind {
                ExprKind::Call(call)
                    if call.name.as_str() == "optional"
                        && matches!(call.arguments.len(), 1 | 2) =>
                {
                    object.optional.insert(Arc::clone(name));
                    (&call.arguments[0], call.arguments.get(1))
                }
                _ => (value, None),
            };
            let inner = Self::parse(ty)?;
            let default = default.map(|default| inner.default_from(default)).transpose()?;
            if default.is_some() || !matches!(inner.defaults, Defaults::None) {
                defaults.push((Arc::clone(name), default, inner.defaults));
            }
            object.attributes.insert(Arc::clone(name), inner.ty);
        }
        let defaults =
            if defaults.is_empty() { Defaults::None } else { Defaults::Attributes(defaults) };
        Ok(Self { ty: Type::Object(Arc::new(object)), defaults })
    }

    pub(crate) fn default_from(&self, expr: &Expr) -> Result<Value, Diagnostic> {
        self.accept(&constant(expr)?).map_err(|error| {
            Diagnostic::error(expr.span, format!("this default does not fit the type: {error}"))
        })
    }

    /// That of each element of a list, a set or a map.
    pub fn element(&self) -> Option<Self> {
        let defaults = match &self.defaults {
            Defaults::Elements(inner) => (**inner).clone(),
            _ => Defaults::None,
        };
        Some(Self { ty: self.ty.element()?.clone(), defaults })
    }

    /// Each attribute of an object, with its default.
    pub fn attributes(&self) -> Vec<(&str, Self, Option<Value>)> {
        let Type::Object(object) = &self.ty else { return Vec::new() };
        let listed = if let Defaults::Attributes(all) = &self.defaults { &all[..] } else { &[] };
        let attributes = object.attributes.iter().map(|(name, ty)| {
            let (default, defaults) = match listed.iter().find(|(own, ..)| own == name) {
                Some((_, default, inner)) => (default.clone(), inner.clone()),
                None => (None, Defaults::None),
            };
            (&**name, Self { ty: ty.clone(), defaults }, default)
        });
        attributes.collect()
    }

    /// `value` with the defaults filled in, converted to the type.
    pub fn accept(&self, value: &Value) -> Result<Value, ConversionError> {
        convert(&self.defaults.apply(value), &self.ty)
    }
}

impl Defaults {
    fn apply(&self, value: &Value) -> Value {
        let filled = match self {
            Self::Elements(inner) if value.as_sequence().is_some() => {
                let items = Value::tuple(value.items().iter().map(|item| inner.apply(item)));
                // A tuple would settle a length that the set leaves open.
                let as_set = value
                    .has_uncertain_length()
                    .then(|| convert(&items, &Type::set(Type::Dynamic)).ok());
                as_set.flatten().unwrap_or(items)
            }
            Self::Elements(inner) if value.as_mapping().is_some() => Value::object(
                value.entries().iter().map(|(key, item)| (Arc::clone(key), inner.apply(item))),
            ),
            Self::Positions(inner)
                if value.items().len() == inner.len() && value.as_sequence().is_some() =>
            {
                Value::tuple(value.items().iter().zip(inner).map(|(item, inner)| inner.apply(item)))
            }
            Self::Attributes(attributes) if value.as_mapping().is_some() => {
                let unlisted = value.unlisted_attribute();
                let filled = attributes.iter().filter_map(|(name, default, inner)| {
                    let given = value.get(name).or(unlisted.as_ref());
                    let filled = match (given.filter(|given| !given.is_null()), default) {
                        (Some(given), Some(default)) if !default.is_null() => {
                            inner.apply(given).never_null()
                        }
                        (Some(given), _) => inner.apply(given),
                        (None, default) => default.clone()?,
                    };
                    Some((Arc::clone(name), filled))
                });
                Value::object(value.entries().iter().cloned().chain(filled))
            }
            Self::Elements(inner) if value.members().is_some() => {
                value.map_children(|item| inner.apply(item))
            }
            Self::None => return value.clone(),
            // With defaults filled in, it is no longer the value that it was.
            _ => return value.without_members().standing_for(|| Some(Symbol::fresh())),
        };
        filled.marked(value.marks())
    }
}
