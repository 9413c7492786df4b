//! A configuration as a value, as `read_terragrunt_config` and an exposed include give it.

use std::sync::Arc;

use heeler_value::Value;

use crate::merge::plain;
use crate::record::EVERYTHING;
use crate::sections::Of;
use crate::{Evaluated, Record, Unit, schema};

pub(crate) const EXPOSED: &[&str] = &[
    "dependencies",
    "dependency",
    "download_dir",
    "errors",
    "exclude",
    "feature",
    "generate",
    "iam_assume_role_duration",
    "iam_assume_role_session_name",
    "iam_role",
    "iam_web_identity_token",
    "inputs",
    "locals",
    "prevent_destroy",
    "remote_state",
    "terraform",
    "terraform_binary",
    "terraform_version_constraint",
    "terragrunt_version_constraint",
];

/// What stands for the part `name` of a configuration that does not set it. `None` if it is left out.
pub(crate) fn unset_part(name: &str) -> Option<Value> {
    match name {
        "dependencies" | "iam_assume_role_duration" | "inputs" | "locals" => Some(Value::null()),
        "errors" | "exclude" | "prevent_destroy" | "remote_state" | "terraform" => None,
        _ => EXPOSED.contains(&name).then(|| "".into()),
    }
}

/// What stands for the argument `name` of a block that does not set it.
fn unset_argument(kind: &str, name: &str) -> Value {
    match (kind, name) {
        ("generate", "comment_prefix") => "# ".into(),
        ("generate", "if_disabled") => "skip".into(),
        ("generate", "disable" | "disable_signature")
        | ("remote_state", "disable_init" | "disable_dependency_optimization")
        | ("exclude", "exclude_dependencies" | "no_run") => false.into(),
        ("ignore", "message") => "".into(),
        ("ignore", "signals") => Value::empty_object(),
        _ => Value::null(),
    }
}

impl Record {
    /// The block with the attributes that Terragrunt gives it, which are not quite its arguments.
    pub(crate) fn to_value(&self) -> Value {
        let kind = self.schema.kind;
        let argument = |(name, _)| {
            let value = self.get(name).cloned().unwrap_or_else(|| unset_argument(kind, name));
            (if name == "skip_outputs" { "skip" } else { name }, value)
        };
        let mut entries: Vec<(&str, Value)> = self.schema.attributes().map(argument).collect();
        match kind {
            "generate" => entries.push(("hcl_fmt", Value::null())),
            _ if self.schema.is_labelled => entries.push(("name", Arc::clone(&self.label).into())),
            _ => {}
        }
        if kind == "dependency" {
            entries.extend([("inputs", Value::null()), ("outputs", Value::null())]);
        }
        for nested in self.schema.blocks {
            let blocks: Vec<&Self> = self.blocks_of(nested.kind).collect();
            entries.extend(match (nested.kind, blocks.is_empty()) {
                ("ignore", true) => None,
                ("retry", true) => Some((nested.kind, Value::null())),
                ("ignore" | "retry", false) => {
                    Some((nested.kind, Value::tuple(blocks.into_iter().map(Self::to_value))))
                }
                _ => Some((nested.kind, Self::by_label(blocks))),
            });
        }
        Value::object(entries)
    }

    pub(crate) fn by_label<'a>(records: impl IntoIterator<Item = &'a Self>) -> Value {
        Value::object(
            records.into_iter().map(|record| (Arc::clone(&record.label), record.to_value())),
        )
    }
}

impl Unit<'_> {
    /// Everything in [`EXPOSED`], as an object.
    pub(crate) fn exposed(&self, of: Of<'_>) -> Evaluated<Value> {
        let mut entries = Vec::new();
        for name in EXPOSED {
            entries.extend(self.exposed_part(of, name)?.map(|value| (*name, value)));
        }
        Ok(Value::object(entries))
    }

    pub(crate) fn exposed_part(&self, of: Of<'_>, name: &str) -> Evaluated<Option<Value>> {
        let layer = if let Of::File(layer) = of { layer } else { &self.own };
        let set = self.guarded(name.to_owned(), layer.start(), || {
            Ok(match (name, schema::UNIT_FILE.block(name)) {
                _ if !EXPOSED.contains(&name) => None,
                ("locals", _) => {
                    Some(plain(&self.locals(layer)?)).filter(|all| !all.entries().is_empty())
                }
                ("dependency", _) => Some(self.exposed_dependencies(of)?),
                (_, Some(schema)) if schema.is_labelled => {
                    Some(Record::by_label(&self.section(of, schema, EVERYTHING)?))
                }
                (_, Some(schema)) => {
                    self.section(of, schema, EVERYTHING)?.last().map(Record::to_value)
                }
                (_, None) => self.arguments(of, &|wanted| wanted == name)?.get(name).map(plain),
            })
        })?;
        Ok(set.or_else(|| unset_part(name)))
    }

    fn exposed_dependencies(&self, of: Of<'_>) -> Evaluated<Value> {
        let records = self.section(of, &schema::DEPENDENCY, EVERYTHING)?;
        let entries = records.iter().map(|record| {
            let outputs = self.outputs_of(record, None)?.map(|outputs| ("outputs".into(), outputs));
            let block = record.to_value();
            let entries = block.entries().iter().cloned().chain(outputs);
            Ok((Arc::clone(&record.label), Value::object(entries)))
        });
        Ok(Value::object(entries.collect::<Evaluated<Vec<_>>>()?))
    }
}
