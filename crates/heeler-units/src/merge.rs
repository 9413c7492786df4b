//! Laying a unit's blocks over those of a file that it includes.

use std::collections::HashMap;

use heeler_syntax::Diagnostic;
use heeler_value::{Cause, Type, Value};

use crate::record::Field;
use crate::{Evaluated, Record};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    None,
    Shallow,
    Deep,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lists {
    Append,
    Replace,
}

/// Blocks of one kind. A child's block takes the place of the parent's with the same label.
pub(crate) fn merge_blocks(
    mut parents: Vec<Record>,
    children: Vec<Record>,
    strategy: Strategy,
) -> Evaluated<Vec<Record>> {
    let key = |record: &Record| (record.schema.kind, record.label.clone());
    let positions: HashMap<_, _> =
        parents.iter().enumerate().map(|(index, parent)| (key(parent), index)).collect();
    for child in children {
        match positions.get(&key(&child)) {
            Some(&index) => parents[index] = merge_block(&parents[index], child, strategy)?,
            None => parents.push(child),
        }
    }
    Ok(parents)
}

fn merge_block(parent: &Record, child: Record, strategy: Strategy) -> Evaluated<Record> {
    let is_deep = strategy == Strategy::Deep;
    match parent.schema.kind {
        "generate" if !is_deep => Err(Diagnostic::error(
            child.span,
            format!("`generate \"{}\"` is also in an included file", child.label),
        )
        .with_label(parent.span, "the other is here")
        .with_help("rename one, or include the file with `merge_strategy = \"deep\"`")
        .into()),
        "a unit" | "terraform" | "dependencies" => merge_fields(parent, child, strategy),
        "dependency" | "errors" | "retry" | "ignore" if is_deep => {
            merge_fields(parent, child, strategy)
        }
        _ => Ok(child),
    }
}

fn merge_fields(parent: &Record, child: Record, strategy: Strategy) -> Evaluated<Record> {
    let mut fields: Vec<Field> =
        parent.fields.iter().filter(|field| child.get(field.name).is_none()).cloned().collect();
    let is_unit = parent.schema.kind == "a unit";
    for field in child.fields {
        let (inherited, own) = (parent.get(field.name), &field.value);
        let value = match (field.name, inherited, strategy) {
            ("include_in_copy" | "exclude_from_copy", Some(inherited), Strategy::Shallow) => {
                inherited.clone()
            }
            ("include_in_copy" | "exclude_from_copy", None, Strategy::Shallow) => continue,
            (_, Some(inherited), _) if is_unit && own.as_str() == Some("") => inherited.clone(),
            ("inputs", Some(inherited), Strategy::Shallow) => overlay(inherited, own),
            ("paths", Some(inherited), _) | (_, Some(inherited), Strategy::Deep) => merge_deeply(
                inherited,
                own,
                Lists::Append,
            )
            .map_err(|path| {
                Diagnostic::error(
                    field.span,
                    format!(
                        "cannot append the list at `{}{path}` to what the included file has there",
                        field.name
                    ),
                )
            })?,
            _ => field.value,
        };
        fields.push(Field { value, ..field });
    }
    Ok(Record {
        fields,
        blocks: merge_blocks(parent.blocks.clone(), child.blocks, strategy)?,
        ..child
    })
}

fn unknown_merge(under: &Value, over: &Value) -> Option<Value> {
    Cause::any(under.cause().into_iter().chain(over.cause()))
        .map(|cause| Value::unknown(Type::Dynamic, cause))
}

/// The top-level keys of both, with those of `over` winning.
pub(crate) fn overlay(under: &Value, over: &Value) -> Value {
    let entries = under.entries().iter().chain(over.entries()).cloned();
    unknown_merge(under, over)
        .unwrap_or_else(|| Value::object(entries))
        .marked(under.marks() | over.marks())
}

/// Merges maps at every depth. The error is the path of a list that met something else.
pub(crate) fn merge_deeply(under: &Value, over: &Value, lists: Lists) -> Result<Value, String> {
    if over.ty().is_primitive() || over.is_null() || under.is_null() {
        return Ok(over.clone());
    }
    if let Some(unknown) = unknown_merge(under, over) {
        return Ok(unknown);
    }
    let merged = match (under.as_sequence(), over.as_sequence()) {
        (Some(first), Some(second)) if lists == Lists::Append => {
            Value::tuple(first.items.iter().chain(&second.items).cloned())
        }
        (None, Some(_)) if lists == Lists::Append => return Err(String::new()),
        _ if under.as_mapping().is_some() && over.as_mapping().is_some() => {
            let mut entries = under.entries().to_vec();
            for (key, value) in over.entries() {
                let merged = under.get(key).map_or_else(
                    || Ok(value.clone()),
                    |inherited| merge_deeply(inherited, value, lists),
                );
                entries.push((key.clone(), merged.map_err(|path| format!(".{key}{path}"))?));
            }
            Value::object(entries)
        }
        _ => return Ok(over.clone()),
    };
    Ok(merged.marked(under.marks() | over.marks()))
}

/// A value as it is after a trip through JSON, which is how Terragrunt passes it between files.
pub fn plain(value: &Value) -> Value {
    if !value.has_declared_types() {
        return value.clone();
    }
    let plain_value = if let Some((members, cause)) = value.members().zip(value.opacity()) {
        let all =
            members.all.iter().map(|member| member.with_value(plain(&member.value))).collect();
        match members.has_keys() {
            true => Value::keyed(None, all),
            false => Value::unordered(Type::Dynamic, all, None, cause),
        }
    } else if value.as_sequence().is_some() {
        Value::tuple(value.items().iter().map(plain))
    } else if value.as_mapping().is_some() {
        Value::object(value.entries().iter().map(|(key, value)| (key.clone(), plain(value))))
    } else {
        Value::null()
    };
    plain_value.marked(value.marks())
}
