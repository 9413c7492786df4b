//! The formats of `stack output`.

use heeler_syntax::Diagnostic;
use heeler_units::Evaluated;
use heeler_value::{Secrets, Value};

/// `outputs`, or with an `index` such as `app.name` only that one, in its place.
pub fn stack_outputs_text(outputs: &Value, index: Option<&str>, format: &str) -> Evaluated<String> {
    let names: Vec<&str> = index.iter().flat_map(|index| index.split('.')).collect();
    let Some(chosen) = names.iter().try_fold(outputs, |value, name| value.get(name)) else {
        return Ok(String::new());
    };
    let nested = names.iter().rfold(chosen.clone(), |inner, name| Value::object([(*name, inner)]));
    let json = |value: &Value| value.to_json().map_err(|it| Diagnostic::unplaced(it.to_string()));
    match format {
        _ if nested.entries().is_empty() => Ok(String::new()),
        "json" => Ok(json(&nested)? + "\n"),
        "raw" => {
            let mut value = &nested;
            while let [(_, only)] = value.entries() {
                value = only;
            }
            if value.is_null() || !value.ty().is_primitive() {
                let error = Diagnostic::unplaced("`--raw` prints one text, number or bool");
                return Err(error
                    .with_help("name one, as in `UNIT.OUTPUT`, or use `--json`")
                    .into());
            }
            Ok(value.as_str().map_or_else(|| json(value), |text| Ok(text.to_owned()))?)
        }
        _ => {
            let line = |(name, value): &heeler_value::Entry| {
                format!("{name} = {}\n", value.to_hcl(Secrets::Show))
            };
            Ok(heeler_syntax::format(&nested.entries().iter().map(line).collect::<String>()))
        }
    }
}
