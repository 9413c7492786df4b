//! A unit's merged and evaluated configuration, in the shapes that `terragrunt render` gives.

use heeler_syntax::Diagnostic;
use heeler_value::{Marks, Secrets, Value, quote_hcl};

use crate::record::EVERYTHING;
use crate::sections::Of;
use crate::{Evaluated, Record, Unit, plain, schema};

/// The command that a unit's configuration sees while it is rendered.
pub const RENDER_COMMAND: &str = "render";

/// The arguments that Terragrunt gives as an empty text when they are not set.
const TEXTS: [&str; 7] = [
    "download_dir",
    "iam_assume_role_session_name",
    "iam_role",
    "iam_web_identity_token",
    "terraform_binary",
    "terraform_version_constraint",
    "terragrunt_version_constraint",
];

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

fn or_null(value: Option<&Value>) -> Value {
    value.cloned().unwrap_or_else(Value::null)
}

fn block_value(block: &Record) -> Value {
    let (no, empty) = (|| Value::from(false), || Value::from(""));
    let (dropped, defaults): (&[&str], Vec<(&str, Value)>) = match block.schema.kind {
        "dependency" => {
            let (null, skip) = (Value::null, or_null(block.get("skip_outputs")));
            (&["skip_outputs"], vec![("inputs", null()), ("outputs", null()), ("skip", skip)])
        }
        "generate" => (
            &["name"],
            vec![
                ("comment_prefix", "# ".into()),
                ("disable", no()),
                ("disable_signature", no()),
                ("hcl_fmt", Value::null()),
                ("if_disabled", "skip".into()),
            ],
        ),
        "remote_state" => {
            (&[], vec![("disable_init", no()), ("disable_dependency_optimization", no())])
        }
        "exclude" => (&[], vec![("exclude_dependencies", no()), ("no_run", no())]),
        "ignore" => (&[], vec![("message", empty()), ("signals", Value::empty_object())]),
        "errors" => {
            let list = |kind| {
                let rules: Vec<Value> = block.blocks_of(kind).map(block_value).collect();
                (!rules.is_empty()).then(|| Value::tuple(rules))
            };
            let retry = ("retry", or_null(list("retry").as_ref()));
            return Value::object(
                [retry].into_iter().chain(list("ignore").map(|it| ("ignore", it))),
            );
        }
        _ => (&[], Vec::new()),
    };
    let value = block.to_value();
    let kept = value.entries().iter().filter(|(name, _)| !dropped.contains(&&**name));
    let unset = defaults.into_iter().filter(|(name, _)| block.get(name).is_none());
    Value::object(kept.map(|(name, value)| (&**name, value.clone())).chain(unset))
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
    pub fn to_json(&self, secrets: Secrets) -> Evaluated<String> {
        let argument = |name| self.arguments.get(name).cloned();
        let of_kind = |kind| self.blocks.iter().filter(move |block| block.schema.kind == kind);
        let single = |kind| of_kind(kind).next_back().map(block_value);
        let mut entries = TEXTS.map(|name| (name, argument(name).unwrap_or("".into()))).to_vec();
        let inputs = argument("inputs")
            .map(|inputs| if inputs.is_known() { inputs } else { Value::empty_object() });
        entries.push(("inputs", or_null(inputs.as_ref())));
        let duration = "iam_assume_role_duration";
        entries.push((duration, or_null(self.arguments.get(duration))));
        entries.extend(argument("prevent_destroy").map(|value| ("prevent_destroy", value)));
        entries.push(("locals", or_null(Some(&self.locals).filter(|it| !it.entries().is_empty()))));
        entries.push(("dependencies", or_null(single("dependencies").as_ref())));
        for kind in ["dependency", "feature", "generate"] {
            let blocks = of_kind(kind).map(|block| (block.label.clone(), block_value(block)));
            entries.push((kind, Value::object(blocks)));
        }
        for kind in ["errors", "exclude", "remote_state", "terraform"] {
            entries.extend(single(kind).map(|value| (kind, value)));
        }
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
