//! The `remote_state` block: a backend, written to a file or passed to `init`.

use std::fmt::Write;

use heeler_syntax::{Diagnostic, Span, is_identifier};
use heeler_value::{Entry, Secrets, Value, quote_hcl};

use super::generate::IF_EXISTS;
use crate::record::choose;
use crate::{Evaluated, Generate, Record, SIGNATURE};

#[derive(Debug)]
pub struct RemoteState {
    pub backend: String,
    /// Without the keys that only tell Terragrunt how to make the bucket.
    pub settings: Vec<Entry>,
    /// With them. `None` if `disable_init` rules out creating the store.
    pub store_settings: Option<Value>,
    pub file: Option<Generate>,
    pub span: Span,
}

impl RemoteState {
    pub fn new(record: &Record) -> Evaluated<Self> {
        let backend = record.required_text("backend")?.to_owned();
        let given = record.entries("config")?;
        let renamed = |(key, value): &Entry| match (&*backend, &**key) {
            ("s3", "lock_table") => ("dynamodb_table".into(), value.clone()),
            _ => (key.clone(), value.clone()),
        };
        let settings = Value::object(
            given.iter().filter(|(key, _)| !is_for_bootstrapping(&backend, key)).map(renamed),
        );
        let store_settings =
            (!record.is_on("disable_init")?).then(|| Value::object(given.iter().map(renamed)));
        let settings = settings.entries().to_vec();
        let mut state = Self { backend, settings, store_settings, file: None, span: record.span };
        if let Some(generate) = record.known("generate")? {
            let span = record.span_of("generate");
            let text = |name: &str| {
                generate
                    .get(name)
                    .and_then(Value::as_str)
                    .ok_or_else(|| Diagnostic::error(span, format!("`generate` needs `{name}`")))
            };
            state.file = Some(Generate {
                path: text("path")?.into(),
                if_exists: choose("if_exists", text("if_exists")?, IF_EXISTS, span)?,
                disabled: None,
                contents: state.render(record)?,
                is_sensitive: record.has_secrets() || record.get("encryption").is_some(),
                span: record.span,
            });
        } else if record.get("encryption").is_some_and(|settings| !settings.entries().is_empty()) {
            let error =
                record.error_at("encryption", "`encryption` has no effect without `generate`");
            return Err(error
                .with_help("add `generate`, or the state would be stored unencrypted")
                .into());
        }
        Ok(state)
    }

    /// The arguments that `init` needs when no file is generated.
    pub fn init_arguments(&self) -> Vec<String> {
        let settings =
            self.settings.iter().filter(|(_, value)| self.file.is_none() && !value.is_null());
        let text = |value: &Value| {
            value.as_str().map_or_else(|| value.to_hcl(Secrets::Show), str::to_owned)
        };
        settings.map(|(key, value)| format!("-backend-config={key}={}", text(value))).collect()
    }

    fn render(&self, record: &Record) -> Evaluated<String> {
        let settings = assignments(&self.settings, record.span_of("config"))?;
        let mut text = format!(
            "# {SIGNATURE}\nterraform {{\nbackend {} {{\n{settings}}}\n",
            quote_hcl(&self.backend)
        );
        let (named, settings): (Vec<Entry>, _) = record
            .entries("encryption")?
            .iter()
            .cloned()
            .partition(|(key, _)| &**key == "key_provider");
        if !named.is_empty() || !settings.is_empty() {
            let span = record.span_of("encryption");
            let provider = named
                .first()
                .and_then(|(_, name)| name.as_str())
                .filter(|name| is_identifier(name));
            let provider = provider
                .ok_or_else(|| Diagnostic::error(span, "`encryption` needs a `key_provider`"))?;
            _ = write!(
                text,
                "encryption {{\nkey_provider \"{provider}\" \"default\" {{\n{}}}\n\
                 method \"aes_gcm\" \"default\" {{\nkeys = key_provider.{provider}.default\n}}\n\
                 state {{\nmethod = method.aes_gcm.default\n}}\nplan {{\nmethod = method.aes_gcm.default\n}}\n}}\n",
                assignments(&settings, span)?
            );
        }
        Ok(text + "}\n")
    }
}

fn assignments(settings: &[Entry], span: Span) -> Result<String, Diagnostic> {
    let line = |(key, value): &Entry| match is_identifier(key) {
        true => Ok(format!("{key} = {}\n", value.to_hcl(Secrets::Show))),
        false => {
            Err(Diagnostic::error(span, format!("{} is not the name of a setting", quote_hcl(key))))
        }
    };
    settings.iter().map(line).collect()
}

fn is_for_bootstrapping(backend: &str, key: &str) -> bool {
    match backend {
        "s3" => {
            key.starts_with("skip_bucket_")
                || key.starts_with("bucket_sse_")
                || key.contains("accesslogging")
                || matches!(key, "s3_bucket_tags" | "dynamodb_table_tags" | "disable_bucket_update")
                || matches!(key, "disable_aws_client_checksums" | "enable_lock_table_ssencryption")
        }
        "gcs" => {
            key.starts_with("skip_bucket_")
                || matches!(
                    key,
                    "project" | "location" | "gcs_bucket_labels" | "enable_bucket_policy_only"
                )
        }
        _ => false,
    }
}
