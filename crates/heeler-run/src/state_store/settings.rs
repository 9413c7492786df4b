//! The `config` of a `remote_state`, read as leniently as Terragrunt does.

use heeler_value::{Type, Value, convert};

use crate::{Failure, Outcome};

#[derive(Clone, Copy)]
pub(super) struct Settings<'a>(pub &'a Value);

fn text_of(value: &Value) -> Option<String> {
    convert(value, &Type::String).ok()?.as_str().map(str::to_owned)
}

impl<'a> Settings<'a> {
    /// `None` if it is not set, or is empty.
    pub(super) fn text(self, name: &str) -> Option<String> {
        text_of(self.0.get(name)?).filter(|text| !text.is_empty())
    }

    pub(super) fn required(self, name: &str) -> Outcome<String> {
        self.text(name).ok_or_else(|| {
            Failure::new(
                format!("cannot create the backend without `{name}`"),
                "add it to the `config` of `remote_state`",
            )
        })
    }

    pub(super) fn flag(self, name: &str) -> Option<bool> {
        Some(matches!(&*self.text(name)?.to_ascii_lowercase(), "1" | "t" | "true"))
    }

    pub(super) fn is_on(self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    pub(super) fn texts(self, name: &str) -> Vec<String> {
        self.0.get(name).into_iter().flat_map(Value::items).filter_map(text_of).collect()
    }

    pub(super) fn pairs(self, name: &str) -> Vec<(String, String)> {
        let entries = self.0.get(name).into_iter().flat_map(Value::entries);
        entries.filter_map(|(key, value)| Some((key.to_string(), text_of(value)?))).collect()
    }

    pub(super) fn nested(self, name: &str) -> Option<Self> {
        self.0.get(name).filter(|value| !value.entries().is_empty()).map(Self)
    }
}
