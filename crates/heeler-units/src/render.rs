//! A unit's merged and evaluated configuration, in the shapes that `terragrunt render` gives.

use heeler_syntax::Diagnostic;
use heeler_value::{Marks, Secrets, Value, quote_hcl};

use crate::exposure::{EXPOSED, unset_part};
use crate::record::EVERYTHING;
use crate::sections::Of;
use crate::{Evaluated, Record, Unit, plain, schema};

/// The command that a unit's configuration sees while it is rendered.
pub const RENDER_COMMAND: &str = "render";

pub struct Rendering {
    locals: Value,
    arguments: Record,
    blocks: Vec<Record>,
}

impl Unit<'_> {
    pub fn rendering(&self) -> Evaluated<Rendering> {
        self.validate()?;
        self.evaluate_locals()?;
        for edge in self.edges()? {
            self.require_target(&edge)?;
        }
        let mut blocks = Vec::new();
        for schema in schema::UNIT_FILE.blocks {
            if !matches!(schema.kind, "locals" | "include") {
                blocks.extend(self.section(Of::MergedUnit, schema, EVERYTHING)?);
            }
        }
        let mut arguments = self.arguments(Of::MergedUnit, EVERYTHING)?;
        for field in &mut arguments.fields {
            if field.name == "iam_web_identity_token" {
                field.value = field.value.clone().marked(Marks::SENSITIVE);
            }
        }
        Ok(Rendering { locals: self.locals(&self.own)?, arguments, blocks })
    }
}

/// As in Terragrunt, what comes from a dependency without outputs is an empty text.
fn shown(value: &Value, secrets: Secrets) -> Value {
    if matches!(secrets, Secrets::Hide) && value.marks().contains(Marks::SENSITIVE) {
        "(sensitive value)".into()
    } else if value.is_known() {
        value.map_children(|child| shown(child, secrets)).unmarked()
    } else {
        "".into()
    }
}

fn assignments<'a>(
    entries: impl Iterator<Item = (&'a str, &'a Value)>,
    secrets: Secrets,
) -> String {
    let line = |(name, value)| {
        format!("{name} = {}\n", shown(&plain(value), secrets).to_hcl(Secrets::Show))
    };
    entries.map(line).collect()
}

fn body_text(record: &Record, secrets: Secrets) -> String {
    assignments(record.fields.iter().map(|field| (field.name, &field.value)), secrets)
}

fn block_text(block: &Record, secrets: Secrets) -> String {
    let label = if block.schema.is_labelled { quote_hcl(&block.label) } else { String::new() };
    let nested: String = block.blocks.iter().map(|inner| block_text(inner, secrets)).collect();
    format!("{} {label} {{\n{}{nested}}}\n", block.schema.kind, body_text(block, secrets))
}

impl Rendering {
    /// `None` if it is not set.
    fn part(&self, name: &str) -> Option<Value> {
        let mut blocks = self.blocks.iter().filter(|block| block.schema.kind == name);
        match (name, schema::UNIT_FILE.block(name), self.arguments.get(name)) {
            ("locals", ..) => Some(self.locals.clone()).filter(|all| !all.entries().is_empty()),
            ("inputs", _, Some(inputs)) if !inputs.is_known() => Some(Value::empty_object()),
            (_, Some(schema), _) if schema.is_labelled => Some(Record::by_label(blocks)),
            (_, Some(_), _) => blocks.next_back().map(Record::to_value),
            (_, None, argument) => argument.cloned(),
        }
    }

    pub fn to_json(&self, secrets: Secrets) -> Evaluated<String> {
        let entry =
            |name: &&'static str| Some((*name, self.part(name).or_else(|| unset_part(name))?));
        let entries = EXPOSED.iter().filter_map(entry);
        let text = shown(&plain(&Value::object(entries)), secrets).to_json();
        Ok(text.map_err(|error| Diagnostic::error(self.arguments.span, error.to_string()))? + "\n")
    }

    pub fn to_hcl(&self, secrets: Secrets) -> String {
        let locals = self.locals.entries().iter().map(|(name, value)| (&**name, value));
        let mut text = assignments(locals, secrets);
        if !text.is_empty() {
            text = format!("locals {{\n{text}}}\n");
        }
        text.extend(self.blocks.iter().map(|block| block_text(block, secrets)));
        heeler_syntax::format(&(text + &body_text(&self.arguments, secrets)))
    }
}
