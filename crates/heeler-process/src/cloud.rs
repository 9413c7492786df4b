//! Calls a cloud through its own program, so that the user's sign-in applies.

use std::fmt;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::{Environment, Error, Finished, Secrets, is_interrupted, pause, run_attached};

/// With each wait twice the last, these outlast a quota that is counted by the minute.
const RETRIES: u32 = 7;
const LONGEST_WAIT: Duration = Duration::from_secs(120);

const AWS_THROTTLES: [&str; 6] = [
    "Throttling",
    "ThrottlingException",
    "TooManyRequestsException",
    "LimitExceededException",
    "RequestLimitExceeded",
    "SlowDown",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloudProgram {
    Aws,
    Az,
    Gcloud,
    Bq,
}

impl CloudProgram {
    pub fn name(self) -> &'static str {
        match self {
            Self::Aws => "aws",
            Self::Az => "az",
            Self::Gcloud => "gcloud",
            Self::Bq => "bq",
        }
    }

    /// Overrides what the user may have set up for their own eyes.
    fn command(self, arguments: &[&str], environment: &Environment) -> Command {
        let mut command = Command::new(self.name());
        command.envs(environment);
        match self {
            Self::Aws => command.args(arguments).args(["--output", "json"]).envs([
                ("AWS_PAGER", ""),
                ("AWS_CLI_AUTO_PROMPT", "off"),
                ("AWS_CLI_ERROR_FORMAT", "enhanced"),
            ]),
            Self::Az => command.args(arguments).args(["--output", "json", "--only-show-errors"]),
            Self::Gcloud => command.args(arguments).args(["--format", "json"]),
            Self::Bq => command.args(["--format=json", "--quiet", "--headless"]).args(arguments),
        };
        command
    }
}

/// A call that the program or the cloud turned down.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub program: CloudProgram,
    /// As in `aws sts assume-role`.
    pub title: String,
    pub exit_code: Option<i32>,
    /// What the program said, on one line.
    pub message: String,
}

impl Refusal {
    /// The code that AWS or Azure gave, such as `AccessDenied` or `404`.
    pub fn code(&self) -> Option<&str> {
        let opening = match self.program {
            CloudProgram::Aws => "An error occurred (",
            CloudProgram::Az => "ERROR: (",
            CloudProgram::Gcloud | CloudProgram::Bq => return None,
        };
        Some(self.message.split_once(opening)?.1.split_once(')')?.0)
    }

    pub fn is_throttled(&self) -> bool {
        let says = |texts: &[&str]| texts.iter().any(|text| self.message.contains(text));
        let code = self.code().unwrap_or_default();
        match self.program {
            CloudProgram::Aws => AWS_THROTTLES.contains(&code),
            // `az rest` gives the status in words.
            CloudProgram::Az => {
                matches!(code, "429" | "TooManyRequests")
                    || code.ends_with("Throttled")
                    || says(&["Too Many Requests"])
            }
            CloudProgram::Gcloud => says(&[
                "Too Many Requests",
                "RESOURCE_EXHAUSTED",
                "Quota exceeded for quota metric",
            ]),
            CloudProgram::Bq => says(&["Exceeded rate limits"]),
        }
    }

    /// As in "Please retry after 60 seconds".
    fn wait_asked_for(&self) -> Option<Duration> {
        let (before, _) = self.message.split_once(" seconds")?;
        Some(Duration::from_secs(before.rsplit(' ').next()?.trim_matches('\'').parse().ok()?))
    }
}

#[derive(Debug)]
pub enum CloudError {
    NotInstalled(CloudProgram),
    Process(Error),
    Refused(Refusal),
    /// The call, and what is wrong with its reply.
    Unreadable(String, String),
}

impl fmt::Display for CloudError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotInstalled(program) => write!(f, "`{}` is not on PATH", program.name()),
            Self::Process(Error::Interrupted) => f.write_str("interrupted"),
            Self::Process(Error::Cannot(action, cause)) => write!(f, "cannot {action}: {cause}"),
            Self::Process(Error::Busy(name, _)) => write!(f, "`{name}` is busy"),
            Self::Refused(refusal) => write!(f, "`{}` failed: {}", refusal.title, refusal.message),
            Self::Unreadable(title, why) => write!(f, "cannot read the reply of `{title}`: {why}"),
        }
    }
}

/// The temporary credentials of an assumed role.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct AwsCredentials {
    pub access_key_id: String,
    pub secret_access_key: String,
    pub session_token: String,
}

impl AwsCredentials {
    /// The variables that give them to a child, over any that it inherits.
    pub fn variables(&self) -> Environment {
        let pairs = [
            ("AWS_ACCESS_KEY_ID", self.access_key_id.as_str()),
            ("AWS_SECRET_ACCESS_KEY", &self.secret_access_key),
            ("AWS_SESSION_TOKEN", &self.session_token),
            // The token's old name, which `aws` reads first.
            ("AWS_SECURITY_TOKEN", &self.session_token),
            ("AWS_CREDENTIAL_EXPIRATION", ""),
        ];
        pairs.map(|(name, text)| (name.to_owned(), text.to_owned())).into()
    }
}

/// One of the programs, with where and as whom it runs.
#[derive(Clone)]
pub struct CloudCli {
    pub program: CloudProgram,
    pub directory: PathBuf,
    /// Laid over heeler's own.
    pub environment: Environment,
    /// Before the first retry of a throttled call.
    pub first_wait: Duration,
}

impl CloudCli {
    pub fn new(program: CloudProgram, directory: &Path, environment: Environment) -> Self {
        let (directory, first_wait) = (directory.to_owned(), Duration::from_secs(1));
        Self { program, directory, environment, first_wait }
    }

    /// Reads the reply as JSON, and an empty one as `null`. A throttled call is made again.
    pub fn call<T: DeserializeOwned>(&self, arguments: &[&str]) -> Result<T, CloudError> {
        let words = arguments.iter().take_while(|word| !word.starts_with('-'));
        let title = words.fold(self.program.name().to_owned(), |title, word| title + " " + word);
        let mut waits = (0..RETRIES).map(|retry| self.first_wait * 2_u32.pow(retry));
        loop {
            let Finished { status, stdout, stderr } = self.run(arguments, &title)?;
            if status.success() {
                let reply = if stdout.trim().is_empty() { "null" } else { &stdout };
                return serde_json::from_str(reply)
                    .map_err(|error| CloudError::Unreadable(title, error.to_string()));
            }
            // `bq` prints its errors as its result, and wraps their lines.
            let said = if self.program == CloudProgram::Bq { stdout + &stderr } else { stderr };
            let mut message = said.split_whitespace().collect::<Vec<_>>().join(" ");
            if message.is_empty() {
                message = status.to_string();
            }
            let (program, title, exit_code) = (self.program, title.clone(), status.code());
            let refusal = Refusal { program, title, exit_code, message };
            let Some(wait) = waits.next().filter(|_| refusal.is_throttled()) else {
                return Err(CloudError::Refused(refusal));
            };
            let wait = wait.max(refusal.wait_asked_for().unwrap_or_default());
            pause(wait.min(LONGEST_WAIT)).map_err(CloudError::Process)?;
        }
    }

    /// Attached, as `aws` may ask for the code of a second factor.
    fn run(&self, arguments: &[&str], title: &str) -> Result<Finished, CloudError> {
        let mut command = self.program.command(arguments, &self.environment);
        match run_attached(command.current_dir(&self.directory), &format!("`{title}`")) {
            _ if is_interrupted() => Err(CloudError::Process(Error::Interrupted)),
            Err(Error::Cannot(_, cause))
                if cause.kind() == ErrorKind::NotFound && self.directory.is_dir() =>
            {
                Err(CloudError::NotInstalled(self.program))
            }
            finished => finished.map_err(CloudError::Process),
        }
    }

    /// Makes a call such as `sts assume-role`. From then on, its secrets are masked.
    pub fn aws_credentials(&self, arguments: &[&str]) -> Result<AwsCredentials, CloudError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Reply {
            credentials: AwsCredentials,
        }
        let Reply { credentials } = self.call(arguments)?;
        let mut secrets = Secrets::default();
        let texts = json!([credentials.secret_access_key, credentials.session_token]);
        secrets.add_masked(&texts, &Json::Bool(true));
        secrets.remember();
        Ok(credentials)
    }

    pub fn with_variables(&self, variables: Environment) -> Self {
        let mut other = self.clone();
        other.environment.extend(variables);
        other
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// `body` runs after each call is logged in the file `calls`.
    fn stand_in(program: CloudProgram, body: &str) -> (tempfile::TempDir, CloudCli) {
        let folder = tempfile::tempdir().unwrap();
        let script = format!("#!/bin/sh\necho \"$*\" >>calls\n{body}\n");
        // A file that this process had open for writing could be busy in another test's child.
        let write = ["-c", "printf %s \"$1\" >\"$0\" && chmod +x \"$0\"", program.name(), &script];
        assert!(Command::new("sh").args(write).current_dir(&folder).status().unwrap().success());
        let path = [("PATH".to_owned(), folder.path().display().to_string())];
        let cli = CloudCli::new(program, folder.path(), path.into());
        (folder, CloudCli { first_wait: Duration::ZERO, ..cli })
    }

    fn calls(cli: &CloudCli) -> Vec<String> {
        fs::read_to_string(cli.directory.join("calls")).unwrap().lines().map(Into::into).collect()
    }

    #[test]
    fn a_throttled_call_is_made_again_and_always_asks_for_json() {
        use CloudProgram::*;
        let cases = [
            (Aws, "An error occurred (TooManyRequestsException) when calling the", ">&2"),
            (Az, "ERROR: (429) Too many requests. Please retry after 0 seconds.", ">&2"),
            (Az, "ERROR: Too Many Requests({\"error\":{\"code\":\"429\"}})", ">&2"),
            (Az, "ERROR: (SubscriptionRequestsThrottled) Number of read requests", ">&2"),
            (Gcloud, "ERROR: (gcloud.projects.list) RESOURCE_EXHAUSTED: Quota exceeded", ">&2"),
            (Gcloud, "ERROR: (gcloud.projects.list) Too Many Requests: Quota exceeded", ">&2"),
            (Bq, "BigQuery error in query operation: Exceeded rate\nlimits: too many", ""),
        ];
        for (program, message, stream) in cases {
            let body = format!(
                "[ -e seen ] && echo 7 && exit\n: >seen\necho '{message}' {stream}; exit 1"
            );
            let (_folder, cli) = stand_in(program, &body);
            assert_eq!(cli.call::<u8>(&["list"]).unwrap(), 7, "{message}");
            assert_eq!(calls(&cli).iter().filter(|call| call.contains("json")).count(), 2);
        }
    }

    #[test]
    fn only_throttling_is_retried_and_not_for_ever() {
        for (code, count) in [("AccessDenied", 1), ("Throttling", 8)] {
            let body = format!("echo 'An error occurred ({code}) when calling' >&2; exit 254");
            let (_folder, cli) = stand_in(CloudProgram::Aws, &body);
            let Err(CloudError::Refused(refusal)) = cli.call::<()>(&["sts", "x", "--y"]) else {
                panic!("{code} is a refusal");
            };
            assert_eq!((refusal.code(), &*refusal.title), (Some(code), "aws sts x"));
            assert_eq!(calls(&cli).len(), count);
        }
    }

    #[test]
    fn the_wait_that_the_cloud_names_is_read() {
        let message = "ERROR: (429) Too many requests. Please retry after 60 seconds.".to_owned();
        let refusal =
            Refusal { program: CloudProgram::Az, title: String::new(), exit_code: None, message };
        assert_eq!(refusal.wait_asked_for(), Some(Duration::from_secs(60)));
    }

    #[test]
    fn a_missing_program_and_a_reply_that_is_no_json_are_named() {
        let (_folder, cli) = stand_in(CloudProgram::Az, "echo Name Id");
        let error = cli.call::<Json>(&["tag", "list"]).unwrap_err().to_string();
        assert!(error.starts_with("cannot read the reply of `az tag list`"), "{error}");
        let other = CloudCli { program: CloudProgram::Gcloud, ..cli };
        assert_eq!(other.call::<()>(&[]).unwrap_err().to_string(), "`gcloud` is not on PATH");
    }
}
