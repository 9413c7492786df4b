//! Arguments that Terragrunt 1.0 dropped, as the blocks that took their place.

use std::time::Duration;

use heeler_syntax::Diagnostic;
use heeler_syntax::ast::ExprKind;

use super::errors::{ErrorRule, Patterns, Remedy, at_least};
use crate::functions::PASSING_ERRORS;
use crate::sections::Of;
use crate::{CONFIG_FILE, Evaluated, Unit};

impl Unit<'_> {
    pub(super) fn is_skipped(&self) -> Evaluated<bool> {
        let skip_in = |layer| self.arguments(Of::File(layer), &|name| name == "skip")?.flag("skip");
        if let Some(own) = skip_in(&self.own)? {
            return Ok(own);
        }
        for layer in &self.includes {
            let Some(skip) = layer.file.body.value("skip") else { continue };
            // A root that is a `terragrunt.hcl` says so to be no unit itself.
            let is_for_root =
                layer.path.ends_with(CONFIG_FILE) && skip.kind == ExprKind::Bool(true);
            if !is_for_root && skip_in(layer)? == Some(true) {
                let message = "releases of Terragrunt disagree on whether a unit inherits `skip`";
                return Err(Diagnostic::error(skip.span, message)
                    .with_help("use an `exclude` block, or set `skip` in the unit's own file")
                    .into());
            }
        }
        Ok(false)
    }

    /// With the defaults that those releases had.
    pub(super) fn outdated_retry(&self) -> Evaluated<Option<ErrorRule>> {
        let record = self.arguments(Of::MergedUnit, &|name| name.starts_with("retry"))?;
        if record.fields.is_empty() {
            return Ok(None);
        }
        let number = |name, least, usual| match record.get(name) {
            Some(_) => at_least(&record, name, least),
            None => Ok(usual),
        };
        let texts = match record.get("retryable_errors") {
            Some(_) => record.texts("retryable_errors")?,
            None => PASSING_ERRORS.iter().map(|text| (*text).to_owned()).collect(),
        };
        Ok(Some(ErrorRule {
            name: "retryable_errors".to_owned(),
            patterns: Patterns::of(&texts, &record, "retryable_errors")?,
            remedy: Remedy::Retry {
                attempts: number("retry_max_attempts", 1, 3)?,
                pause: Duration::from_secs(number("retry_sleep_interval_sec", 0, 5)? as u64),
            },
        }))
    }
}
