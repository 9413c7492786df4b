//! The flags that name an AWS role. Each outranks the unit's own setting.

use heeler_units::Role;

#[derive(clap::Args)]
pub(crate) struct RoleArgs {
    /// Reach AWS as this role, whatever a unit's `iam_role` says
    #[arg(long, value_name = "ARN", env = "TG_IAM_ASSUME_ROLE")]
    iam_assume_role: Option<String>,

    /// How long each session of the role lasts [default: 3600]
    #[arg(long, value_name = "SECONDS", env = "TG_IAM_ASSUME_ROLE_DURATION", value_parser = seconds)]
    iam_assume_role_duration: Option<u64>,

    /// The name of the role's sessions
    #[arg(long, value_name = "NAME", env = "TG_IAM_ASSUME_ROLE_SESSION_NAME")]
    iam_assume_role_session_name: Option<String>,

    /// Assume the role with this OIDC token, or with the one in this file
    #[arg(
        long,
        value_name = "TOKEN",
        env = "TG_IAM_ASSUME_ROLE_WEB_IDENTITY_TOKEN",
        hide_env_values = true
    )]
    iam_assume_role_web_identity_token: Option<String>,
}

/// A pipeline often sets a variable to nothing.
fn seconds(text: &str) -> Result<u64, std::num::ParseIntError> {
    if text.is_empty() { Ok(0) } else { text.parse() }
}

impl RoleArgs {
    pub(crate) fn to_role(&self) -> Role {
        Role {
            arn: self.iam_assume_role.clone().unwrap_or_default(),
            seconds: self.iam_assume_role_duration.unwrap_or_default(),
            session_name: self.iam_assume_role_session_name.clone().unwrap_or_default(),
            web_identity_token: self.iam_assume_role_web_identity_token.clone().unwrap_or_default(),
        }
    }
}
