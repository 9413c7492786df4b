//! `iam_role` and its companions: as whom a unit reaches AWS.

use heeler_syntax::Span;
use heeler_value::Value;

use crate::sections::Of;
use crate::unit::Layer;
use crate::{Evaluated, Unit};

const DURATION: &str = "iam_assume_role_duration";

/// An empty text, or a duration of zero, is not set. With no `arn` there is no role to assume.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Role {
    pub arn: String,
    pub seconds: u64,
    pub session_name: String,
    /// The token itself, or the path of a file that holds it.
    pub web_identity_token: String,
}

impl std::fmt::Debug for Role {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Role").field("arn", &self.arn).finish_non_exhaustive()
    }
}

impl Role {
    /// With what is not set here taken from `weaker`.
    pub fn over(&self, weaker: &Self) -> Self {
        let or = |own: &str, other: &str| if own.is_empty() { other } else { own }.to_owned();
        Self {
            arn: or(&self.arn, &weaker.arn),
            seconds: if self.seconds == 0 { weaker.seconds } else { self.seconds },
            session_name: or(&self.session_name, &weaker.session_name),
            web_identity_token: or(&self.web_identity_token, &weaker.web_identity_token),
        }
    }
}

impl Unit<'_> {
    pub fn role(&self) -> Evaluated<Role> {
        self.role_of(Of::MergedUnit)
    }

    pub(crate) fn role_of(&self, of: Of<'_>) -> Evaluated<Role> {
        let record = self.arguments(of, &|name| name.starts_with("iam_"))?;
        let text = |name| Evaluated::Ok(record.text(name)?.unwrap_or_default().to_owned());
        let seconds = match record.known(DURATION)?.and_then(Value::as_number) {
            Some(number) => number.to_usize().ok_or_else(|| {
                record.error_at(DURATION, format!("`{DURATION}` must be a whole number of seconds"))
            })?,
            None => 0,
        };
        Ok(Role {
            arn: text("iam_role")?,
            seconds: seconds as u64,
            session_name: text("iam_assume_role_session_name")?,
            web_identity_token: text("iam_web_identity_token")?,
        })
    }

    /// The role that `get_aws_account_id` and its kin ask as, where they stand in `layer`.
    ///
    /// As in Terragrunt, an included file knows only its own. The role may itself be made from
    /// such a call, so it is worked out beforehand, with the caller's identity.
    pub(crate) fn role_for_identity(&self, layer: &Layer, span: Span) -> Evaluated<Role> {
        let names_role = |layer: &Layer| layer.file.body.attribute("iam_role").is_some();
        if self.origin.is_finding_role || !self.layers().any(names_role) {
            return Ok(Role::default());
        }
        let unit = self.reloaded_to_find_role(span)?;
        let included = unit.includes.iter().find(|other| other.path == layer.path);
        unit.role_of(included.map_or(Of::MergedUnit, Of::File))
    }
}
