//! Assuming a unit's `iam_role`, and keeping its session alive.
//!
//! Keys in a child's environment cannot be replaced while it runs. So the engine gets a profile
//! whose `credential_process` prints a file, and heeler rewrites that file as the session ages.

mod acting;
mod profile;

use std::path::{Path, PathBuf};

use heeler_process::{AwsCredentials, CloudCli, CloudProgram, Environment, Secrets};
use heeler_units::Role;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use serde_json::json;
use tempfile::TempDir;

pub(crate) use profile::as_profile;

use crate::{Failure, Outcome, files};

const DEFAULT_SECONDS: u64 = 3600;

/// The longest session that AWS grants.
const MAX_SECONDS: u64 = 12 * 3600;

pub(crate) struct AssumedRole {
    role: Role,
    /// The caller, whom the role trusts.
    source: CloudCli,
    folder: TempDir,
    latest: Mutex<Option<Keys>>,
}

struct Keys {
    credentials: AwsCredentials,
    /// By this machine's clock, which need not agree with that of AWS.
    asked_at: Timestamp,
}

/// Calls `sts`, for a session of `role`. `more` are further flags.
pub(crate) fn assume(source: &CloudCli, role: &Role, more: &[String]) -> Outcome<AwsCredentials> {
    // Terragrunt's name, which a trust policy may ask for.
    let default_name = format!("terragrunt-{}", Timestamp::now().as_nanosecond());
    let name = if role.session_name.is_empty() { &default_name } else { &role.session_name };
    let mut flags = vec![
        format!("--role-arn={}", role.arn),
        format!("--role-session-name={name}"),
        format!("--duration-seconds={}", seconds_of(role)),
    ];
    // A file keeps the token out of `ps`. The user's own is read anew each time, as it may rotate.
    let scratch = files::scratch_directory(&std::env::temp_dir())?;
    let (token, mut operation) = (&role.web_identity_token, "assume-role");
    if !token.is_empty() {
        let mut file = source.directory.join(token);
        if !file.is_file() {
            let mut secrets = Secrets::default();
            secrets.add_masked(&token.as_str().into(), &true.into());
            secrets.remember();
            file = scratch.path().join("token");
            files::write(&file, token, files::PRIVATE)?;
        }
        operation = "assume-role-with-web-identity";
        flags.push(format!("--web-identity-token=file://{}", file.display()));
    }
    let flags = flags.iter().chain(more).map(String::as_str);
    let arguments: Vec<&str> = ["sts", operation].into_iter().chain(flags).collect();
    let credentials = source.aws_credentials(&arguments);
    credentials
        .map_err(|error| Failure::of_cloud(&format!("assume the role `{}`", role.arn), error))
}

fn seconds_of(role: &Role) -> u64 {
    if role.seconds == 0 { DEFAULT_SECONDS } else { role.seconds }
}

impl AssumedRole {
    fn new(role: Role, directory: &Path) -> Outcome<Self> {
        Ok(Self {
            role,
            source: CloudCli::new(CloudProgram::Aws, directory, Environment::new()),
            folder: files::scratch_directory(&std::env::temp_dir())?,
            latest: Mutex::default(),
        })
    }

    fn keys_file(&self) -> PathBuf {
        self.folder.path().join("session.json")
    }

    /// The time at which so many `quarters` of a session have passed.
    fn after(&self, keys: &Keys, quarters: i64) -> Timestamp {
        let seconds = seconds_of(&self.role).min(MAX_SECONDS) as i64;
        let span = SignedDuration::from_millis(seconds * 250 * quarters);
        keys.asked_at.checked_add(span).unwrap_or(Timestamp::MAX)
    }

    /// Keys with at least half of their session left. If no new ones can be had, it tells `warn`,
    /// and gives the old ones for as long as they last.
    pub(crate) fn keys(&self, warn: impl FnOnce(Failure)) -> Outcome<AwsCredentials> {
        let mut latest = self.latest.lock();
        let now = Timestamp::now();
        let before = |latest: &Option<Keys>, quarters| {
            let keys = latest.as_ref().filter(|keys| now < self.after(keys, quarters));
            keys.map(|keys| keys.credentials.clone())
        };
        if let Some(young) = before(&latest, 2) {
            return Ok(young);
        }
        let renewed = assume(&self.source, &self.role, &[]).and_then(|credentials| {
            let keys = Keys { credentials, asked_at: now };
            self.publish(&keys)?;
            Ok(latest.insert(keys).credentials.clone())
        });
        renewed.or_else(|failure| {
            let old = before(&latest, 4).ok_or_else(|| failure.clone())?;
            warn(failure);
            Ok(old)
        })
    }

    /// The file claims an earlier end than the real one, so that its readers come back in time.
    fn publish(&self, keys: &Keys) -> Outcome {
        let AwsCredentials { access_key_id, secret_access_key, session_token } = &keys.credentials;
        let document = json!({
            "Version": 1,
            "AccessKeyId": access_key_id,
            "SecretAccessKey": secret_access_key,
            "SessionToken": session_token,
            "Expiration": self.after(keys, 3).strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        });
        files::write(&self.keys_file(), document.to_string(), files::PRIVATE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::Repo;

    /// The keys of its first session are `KEY1`. It refuses while there is a file `down`.
    const STS: &str = r#"
[ -e down ] && { echo 'An error occurred (AccessDenied) when calling' >&2; exit 254; }
for flag; do case $flag in *file://*) cat "${flag#*file://}" >token-sent ;; esac; done
printf '{"Credentials": {"AccessKeyId": "KEY%s", "SecretAccessKey": "secret-part", "SessionToken": "token-part"}}' $(wc -l <calls)
"#;

    fn role_in(repo: &Repo, role: Role) -> AssumedRole {
        let role = Role { arn: "arn:deploy".to_owned(), ..role };
        let source = repo.stand_in(CloudProgram::Aws, STS);
        AssumedRole { source, ..AssumedRole::new(role, &repo.root).unwrap() }
    }

    #[test]
    fn a_session_is_renewed_at_half_time_and_outlives_a_failed_renewal() {
        let repo = Repo::with(&[]);
        let role = role_in(&repo, Role::default());
        let key_after = |minutes| {
            if let Some(keys) = role.latest.lock().as_mut() {
                keys.asked_at -= SignedDuration::from_mins(minutes);
            }
            let mut warned = "";
            match role.keys(|_| warned = " with a warning") {
                Ok(keys) => keys.access_key_id + warned,
                Err(failure) => failure.headline(),
            }
        };
        assert_eq!([key_after(0), key_after(25), key_after(10)], ["KEY1", "KEY1", "KEY2"]);
        assert!(std::fs::read_to_string(role.keys_file()).unwrap().contains("\"KEY2\""));
        repo.write("down", "");
        assert_eq!(key_after(50), "KEY2 with a warning");
        assert!(key_after(11).starts_with("cannot assume the role `arn:deploy`"));
    }

    #[test]
    fn a_token_is_a_file_or_the_text_itself_and_is_on_no_command_line() {
        let repo = Repo::with(&[("token.jwt", "from-the-file")]);
        for (given, sent) in [("token.jwt", "from-the-file"), ("a.b.c-d", "a.b.c-d")] {
            let role = Role { web_identity_token: given.to_owned(), ..Role::default() };
            role_in(&repo, role).keys(drop).unwrap();
            assert_eq!(repo.read("token-sent"), sent);
            let calls = repo.read("calls");
            assert!(calls.contains("assume-role-with-web-identity") && !calls.contains(sent));
        }
    }
}
