//! Reading a policy from JSON with unknown parts, or from a `aws_iam_policy_document`.

use std::collections::BTreeMap;
use std::sync::Arc;

use heeler_eval::decode_json;
use heeler_simulate::Arguments;
use heeler_value::{HOLE, Outline, Type, Value};

use crate::run::Run;

/// How deeply documents may be merged from documents.
const MAX_DEPTH: usize = 8;

const LISTS: [(&str, &str); 4] = [
    ("Action", "actions"),
    ("NotAction", "not_actions"),
    ("Resource", "resources"),
    ("NotResource", "not_resources"),
];

fn unseen() -> Value {
    Value::opaque(Type::Dynamic, "heeler cannot see this part of the document", None)
}

/// The value of JSON text, in which each string with an unknown part is unknown.
///
/// `None` if too little of the text is known. An error only for text that is wholly known.
pub(crate) fn decode(value: &Value) -> Option<Result<Value, String>> {
    if let Some(text) = value.as_str() {
        return match decode_json(text) {
            Err(errors) if errors.is_undecided() => None,
            result => {
                Some(result.map(|it| it.marked(value.marks())).map_err(|errors| errors.summary()))
            }
        };
    }
    let outline = value.outline()?;
    let mut parts = outline.text.split(HOLE);
    let mut numbered = parts.next()?.to_owned();
    numbered.extend(parts.enumerate().map(|(number, rest)| format!("{HOLE}{number}{HOLE}{rest}")));
    Some(Ok(with_holes(&decode_json(&numbered).ok()?, outline).marked(value.marks())))
}

fn with_holes(value: &Value, whole: &Outline) -> Value {
    let Some(text) = value.as_str().filter(|text| text.contains(HOLE)) else {
        let has_unknown_key = value.entries().iter().any(|(key, _)| key.contains(HOLE));
        return if has_unknown_key {
            unseen()
        } else {
            value.map_children(|child| with_holes(child, whole))
        };
    };
    let mut own = Outline::default();
    for (position, part) in text.split(HOLE).enumerate() {
        if position % 2 == 0 {
            own.push_text(part);
        } else {
            own.text.push(HOLE);
            let hole = part.parse().ok().and_then(|number: usize| whole.holes.get(number));
            own.holes.push(hole.cloned().unwrap_or_default());
        }
    }
    // Without an origin, a hole that is a whole string may stand for a value of any type.
    match own.sole_hole() {
        Some(hole) if hole.origin.is_none() => unseen(),
        _ => {
            Value::opaque(Type::String, "a part of it is not known", None).outlined(|| own.finish())
        }
    }
}

/// The policy in `value`, in which statements, actions, resources and principals are always lists.
pub(crate) fn policy_in(run: &Run<'_>, value: &Value) -> Option<Result<Value, String>> {
    read_policy(value, &|value| {
        let source = run.source_of(value).filter(|id| run.kind(*id) == "aws_iam_policy_document");
        source.map(|id| run.arguments(id))
    })
}

/// Gives the arguments of the `aws_iam_policy_document` that a value is the text of.
type Documents<'d, 'a> = &'d dyn Fn(&Value) -> Option<&'a Arguments>;

/// The policy in `value`, for a reader that has its own way to find the data sources.
pub fn read_policy(value: &Value, documents: Documents<'_, '_>) -> Option<Result<Value, String>> {
    read(documents, value, 0)
}

fn read(
    documents: Documents<'_, '_>,
    value: &Value,
    depth: usize,
) -> Option<Result<Value, String>> {
    match documents(value) {
        Some(source) => (depth < MAX_DEPTH).then(|| Ok(of_data_source(documents, source, depth))),
        None => Some(decode(value)?.map(|policy| with_lists(&policy, ""))),
    }
}

fn with_lists(value: &Value, key: &str) -> Value {
    let is_list = ["Statement", "AWS", "Service", "Federated"].contains(&key)
        || LISTS.iter().any(|(own, _)| *own == key);
    let inner = match value.as_mapping() {
        _ if key == "Condition" => value.clone(),
        Some(_) => Value::object(
            value.entries().iter().map(|(key, own)| (key.clone(), with_lists(own, key))),
        ),
        None => value.map_children(|item| with_lists(item, "")),
    };
    let is_single = inner.as_mapping().is_some() || inner.ty() == Type::String;
    if is_list && is_single && !inner.is_null() { Value::tuple([inner]) } else { inner }
        .marked(value.marks())
}

fn of_data_source(documents: Documents<'_, '_>, arguments: &Arguments, depth: usize) -> Value {
    let mut statements: Vec<Value> = arguments.blocks_of("statement").map(statement).collect();
    statements.extend(
        arguments
            .doubt_about("statement")
            .or(arguments.get("statement").and_then(Value::cause))
            .map(|_| unseen()),
    );
    let is_set = |name| {
        arguments.get(name).is_some_and(|value| {
            value.cause().is_some() || value.children().len() > 0 || value.as_str().is_some()
        })
    };
    let own_ids: Vec<Value> = statements.iter().filter_map(|own| own.get("Sid").cloned()).collect();
    for source in arguments
        .get("source_policy_documents")
        .into_iter()
        .flat_map(|all| all.cause().map(|_| all).into_iter().chain(all.items()))
    {
        let theirs = read(documents, source, depth + 1)
            .and_then(Result::ok)
            .filter(|_| source.marks().is_empty());
        match theirs
            .as_ref()
            .and_then(|policy| policy.get("Statement"))
            .filter(|all| all.is_known())
        {
            // One with an id may be replaced by one of this document.
            Some(all) => statements.extend(all.items().iter().map(|it| {
                if it.get("Sid").is_some() && !own_ids.is_empty() { unseen() } else { it.clone() }
            })),
            None => statements.push(unseen()),
        }
    }
    if ["override_policy_documents", "override_json", "source_json", "statement"]
        .into_iter()
        .any(is_set)
    {
        statements.retain(|own| own.get("Sid").is_none());
        statements.push(unseen());
    }
    let version = arguments.get("version").cloned().unwrap_or_else(|| "2012-10-17".into());
    Value::object([("Version", version), ("Statement", Value::tuple(statements))])
}

/// As the provider writes it, which leaves out what is empty.
fn statement(block: &Arguments) -> Value {
    let given = |name| {
        block.get(name).filter(|value| {
            value.as_str() != Some("")
                && !(value.as_sequence().is_some() && value.items().is_empty())
        })
    };
    let effect = given("effect").cloned().unwrap_or_else(|| "Allow".into());
    let mut entries = vec![("Effect", effect)];
    entries.extend(
        [("Sid", "sid")]
            .into_iter()
            .chain(LISTS)
            .filter_map(|(key, name)| Some((key, given(name)?.clone()))),
    );
    for (key, name) in [("Principal", "principals"), ("NotPrincipal", "not_principals")] {
        entries.extend(principals(block, name).map(|value| (key, value)));
    }
    let tests = block
        .blocks_of("condition")
        .filter_map(|condition| Some((condition.get("test")?.as_shared_str()?.clone(), unseen())));
    let tests: BTreeMap<Arc<str>, Value> = tests.collect();
    let has_condition =
        block.blocks_of("condition").next().is_some() || block.doubt_about("condition").is_some();
    entries.extend(has_condition.then(|| ("Condition", Value::object(tests))));
    Value::object(entries)
}

fn principals(statement: &Arguments, name: &str) -> Option<Value> {
    let mut all: BTreeMap<Arc<str>, Vec<Value>> = BTreeMap::new();
    for block in statement.blocks_of(name) {
        let kind = block.get("type").and_then(Value::as_shared_str);
        let (Some(kind), Some(identifiers)) = (kind, block.get("identifiers")) else {
            return Some(unseen());
        };
        if &**kind == "*" {
            let is_anyone = identifiers.items().iter().all(|own| own.as_str() == Some("*"));
            let is_alone = statement.blocks_of(name).count() == 1 && identifiers.items().len() == 1;
            return Some(if is_anyone && is_alone { "*".into() } else { unseen() });
        }
        let members =
            identifiers.items().iter().map(|item| item.clone().marked(identifiers.marks()));
        all.entry(kind.clone())
            .or_default()
            .extend(members.chain(identifiers.cause().map(|_| unseen())));
    }
    match statement.doubt_about(name) {
        Some(_) => Some(unseen()),
        None => (!all.is_empty())
            .then(|| Value::object(all.into_iter().map(|(kind, ids)| (kind, Value::tuple(ids))))),
    }
}
