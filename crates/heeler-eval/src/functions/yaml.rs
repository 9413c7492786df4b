//! YAML as the engine reads and writes it: 1.2's numbers with 1.1's booleans and dates.

use std::sync::LazyLock;

use heeler_syntax::yaml::{self, Node, NodeKind};
use heeler_syntax::{Diagnostic, FileId};
use heeler_value::{Kind, Number, Type, Value, convert};
use jiff::civil::DateTime;
use libyaml_safer::{Emitter, Encoding, Event, MappingStyle, ScalarStyle, SequenceStyle};
use regex::Regex;

use super::encoding::from_base64;
use super::signature::{ANY, Call, Function, Outcome, Problem, STRING, function};
use super::time::{Moment, offset_minutes};

pub(super) const FUNCTIONS: &[Function] = &[
    function("yamldecode", &[STRING], ANY, |c| super::recent::decoded("yaml", c, decode))
        .nullable(),
    function("yamlencode", &[ANY.or_null().whole()], STRING, encode).nullable(),
];

/// What `yamldecode` makes of `text`. `None` if that holds no document.
pub fn decode_yaml(text: &str) -> Result<Option<Value>, Diagnostic> {
    yaml::parse(FileId::DETACHED, text, 0..text.len())?.map(|node| value_of(&node)).transpose()
}

fn decode(call: &mut Call<'_, '_>) -> Outcome {
    let text = call.text(0);
    match decode_yaml(text) {
        Ok(value) => value.ok_or_else(|| Problem::at(0, "the text holds no YAML document")),
        Err(error) => {
            let offset = error.span.map_or(0, |span| text.floor_char_boundary(span.start as usize));
            Err(Problem::quoting(
                0,
                format!("line {}: {}", text[..offset].matches('\n').count() + 1, error.message),
            ))
        }
    }
}

fn value_of(node: &Node) -> Result<Value, Diagnostic> {
    let fail = |cause: &str| Diagnostic::error(node.span, cause);
    let tag =
        node.tag.as_deref().map_or("", |tag| tag.strip_prefix("tag:yaml.org,2002:").unwrap_or(tag));
    match (&node.kind, tag) {
        (NodeKind::Scalar { text, quoted }, _) => {
            scalar(text, *quoted, tag).ok_or_else(|| fail("this value or its tag is not supported"))
        }
        (NodeKind::Sequence(items), "" | "seq") => Ok(Value::tuple(
            items.iter().map(|item| value_of(item)).collect::<Result<Vec<_>, _>>()?,
        )),
        (NodeKind::Mapping(pairs), "" | "map") => {
            let mut entries = Vec::with_capacity(pairs.len());
            for (key, value) in pairs {
                let value = value_of(value)?;
                if matches!(&key.kind, NodeKind::Scalar { text, quoted: false } if text == "<<") {
                    entries.extend_from_slice(
                        &value.as_mapping().ok_or_else(|| fail("`<<` needs one mapping"))?.entries,
                    );
                    continue;
                }
                let name = convert(&value_of(key)?, &Type::String)
                    .ok()
                    .and_then(|key| key.as_shared_str().cloned());
                entries.push((
                    name.ok_or_else(|| Diagnostic::error(key.span, "a key must be text"))?,
                    value,
                ));
            }
            Ok(Value::object(entries))
        }
        _ => Err(fail("this tag is not supported")),
    }
}

fn scalar(text: &str, quoted: bool, tag: &str) -> Option<Value> {
    match tag {
        "str" => return Some(text.into()),
        "binary" => return from_base64(text).ok().map(|_| text.into()),
        "" | "bool" | "int" | "float" | "null" | "timestamp" if quoted => return Some(text.into()),
        "" | "bool" | "int" | "float" | "null" | "timestamp" => {}
        _ => return None,
    }
    Some(match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            true.into()
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            false.into()
        }
        "" | "~" | "null" | "Null" | "NULL" => Value::null(),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Number::infinity(false).into(),
        "-.inf" | "-.Inf" | "-.INF" => Number::infinity(true).into(),
        ".nan" | ".NaN" | ".NAN" => return None,
        _ if matches!(tag, "int" | "float") => number(&text.replace('_', ""))?.into(),
        _ if tag == "null" => Value::null(),
        _ => match (number(text), timestamp(text)) {
            (Some(number), _) => number.into(),
            (_, Some(moment)) => moment.to_rfc3339().into(),
            _ => return tag.is_empty().then(|| text.into()),
        },
    })
}

fn number(text: &str) -> Option<Number> {
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        _ => return Number::parse(text).ok().filter(|_| !text.contains(['p', 'P', 'n'])),
    };
    Number::from_big(&u64::from_str_radix(digits, radix).ok()?.into()).ok()
}

fn timestamp(text: &str) -> Option<Moment> {
    static FORM: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?-u)^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt ]) *(\d\d?):(\d\d?):(\d\d?)(?:[.,]\d+)?(Z|[+-]\d\d:\d\d)?)?$").ok()
    });
    if text.as_bytes().get(4) != Some(&b'-') {
        return None;
    }
    let parts = FORM.as_ref()?.captures(text)?;
    let part = |index| parts.get(index).map_or("", |part| part.as_str());
    if matches!(part(4), "T" | "t") == part(8).is_empty() {
        return None;
    }
    let field = |index| part(index).parse().unwrap_or(0);
    let local =
        DateTime::new(part(1).parse().ok()?, field(2), field(3), field(5), field(6), field(7), 0)
            .ok()?;
    Some(Moment { local, offset_minutes: offset_minutes(part(8))? })
}

fn encode(call: &mut Call<'_, '_>) -> Outcome {
    let mut events =
        vec![Event::stream_start(Encoding::Utf8), Event::document_start(None, &[], true)];
    add_events(&call[0], &mut events);
    events.extend([Event::document_end(true), Event::stream_end()]);
    let mut output = Vec::new();
    let mut emitter = Emitter::new();
    emitter.set_unicode(true);
    emitter.set_output_string(&mut output);
    events
        .into_iter()
        .try_for_each(|event| emitter.emit(event))
        .map_err(|error| Problem::new(error.to_string()))?;
    drop(emitter);
    // The engine's older libyaml marks the end of a document in other cases than ours.
    output.truncate(output.strip_suffix(b"\n...\n").map_or(output.len(), |rest| rest.len() + 1));
    if matches!(call[0].kind(), Kind::Null(_) | Kind::Bool(_) | Kind::Number(_)) {
        output.extend(b"...\n");
    }
    let mut text = String::with_capacity(output.len());
    for character in String::from_utf8_lossy(&output).chars() {
        match is_escaped(character) {
            true => text.push_str(&format!("\\U{:08X}", u32::from(character))),
            false => text.push(character),
        }
    }
    Ok(text.into())
}

/// The engine's emitter, unlike ours, takes these for unprintable.
fn is_escaped(character: char) -> bool {
    character > '\u{ffff}'
}

fn add_events(value: &Value, events: &mut Vec<Event>) {
    let scalar = |text: &str, style| Event::scalar(None, None, text, true, true, style);
    let string = |text: &str| {
        scalar(
            text,
            if text.contains('\n') && !text.contains(is_escaped) {
                ScalarStyle::Literal
            } else {
                ScalarStyle::DoubleQuoted
            },
        )
    };
    match value.kind() {
        Kind::String(text) => events.push(string(text)),
        Kind::Sequence(sequence) => {
            events.push(Event::sequence_start(None, None, true, SequenceStyle::Block));
            sequence.items.iter().for_each(|item| add_events(item, events));
            events.push(Event::sequence_end());
        }
        Kind::Mapping(mapping) => {
            events.push(Event::mapping_start(None, None, true, MappingStyle::Block));
            for (key, value) in &mapping.entries {
                events.push(string(key));
                add_events(value, events);
            }
            events.push(Event::mapping_end());
        }
        _ => events.push(scalar(&value.to_hcl(heeler_value::Secrets::Show), ScalarStyle::Plain)),
    }
}
