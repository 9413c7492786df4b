//! `aws`, signed in and pointed as the `s3` backend with the same settings will be.

use heeler_process::{AwsCredentials, CloudCli, CloudError, variable_in};
use heeler_units::Role;
use serde_json::{Value as Json, json};

use super::settings::Settings;
use crate::role::{as_profile, assume};
use crate::{Failure, Outcome};

pub(super) struct Client {
    cli: CloudCli,
    pub region: String,
}

impl Client {
    pub(super) fn new(mut cli: CloudCli, settings: Settings<'_>) -> Outcome<Self> {
        let inherited = |name| variable_in(&cli.environment, name).filter(|text| !text.is_empty());
        let region = settings.required("region").or_else(|missing| {
            inherited("AWS_REGION").or_else(|| inherited("AWS_DEFAULT_REGION")).ok_or(missing)
        })?;
        let endpoint = |service, old_name| {
            let given = settings.nested("endpoints").and_then(|all| all.text(service));
            let url = given.or_else(|| settings.text(old_name))?;
            Some(if url.contains("://") { url } else { format!("https://{url}") })
        };
        let first = |name| settings.texts(name).into_iter().next();
        let keys_file = first("shared_credentials_files");
        let variables = [
            ("AWS_REGION", Some(region.clone())),
            ("AWS_DEFAULT_REGION", Some(region.clone())),
            ("AWS_ENDPOINT_URL_S3", endpoint("s3", "endpoint")),
            ("AWS_ENDPOINT_URL_DYNAMODB", endpoint("dynamodb", "dynamodb_endpoint")),
            ("AWS_ENDPOINT_URL_STS", endpoint("sts", "sts_endpoint")),
            ("AWS_CA_BUNDLE", settings.text("custom_ca_bundle")),
            ("AWS_CONFIG_FILE", first("shared_config_files")),
            ("AWS_SHARED_CREDENTIALS_FILE", keys_file.or(settings.text("shared_credentials_file"))),
            (
                "AWS_REQUEST_CHECKSUM_CALCULATION",
                settings.is_on("disable_aws_client_checksums").then(|| "when_required".to_owned()),
            ),
        ];
        let environment = &mut cli.environment;
        environment.extend(variables.into_iter().filter_map(|(name, it)| Some((name.into(), it?))));
        if let Some(profile) = settings.text("profile") {
            // Its keys outrank those of the unit's role too.
            environment.retain(|name, _| !name.contains("_KEY") && !name.ends_with("_TOKEN"));
            environment.extend(as_profile(&profile));
        }
        if let Some(access_key_id) = settings.text("access_key") {
            let secret_access_key = settings.required("secret_key")?;
            let session_token = settings.text("token").unwrap_or_default();
            let keys = AwsCredentials { access_key_id, secret_access_key, session_token };
            environment.extend(keys.variables());
        }
        let roles =
            [settings.nested("assume_role_with_web_identity"), settings.nested("assume_role")];
        let older_form = roles[1].is_none().then_some(settings);
        for role in roles.into_iter().chain([older_form]).flatten() {
            cli = signed_in_as(cli, role)?;
        }
        let client = Self { cli, region };
        client.require_allowed_account(settings).map(|()| client)
    }

    pub(super) fn account(&self) -> Outcome<String> {
        let caller = self.call("sts get-caller-identity", json!({}))?;
        let account = caller["Account"].as_str().map(str::to_owned);
        account.ok_or_else(|| Failure::new("`aws sts get-caller-identity` names no account", ""))
    }

    /// The backend would refuse such an account, but only once the bucket had been made in it.
    fn require_allowed_account(&self, settings: Settings<'_>) -> Outcome {
        let [allowed, forbidden] =
            ["allowed_account_ids", "forbidden_account_ids"].map(|name| settings.texts(name));
        if allowed.is_empty() && forbidden.is_empty() {
            return Ok(());
        }
        let account = self.account()?;
        if forbidden.contains(&account) || !(allowed.is_empty() || allowed.contains(&account)) {
            return Err(Failure::new(
                format!("`aws` is signed in to the account {account}, which the backend rules out"),
                "sign in to the account that is to hold the state",
            ));
        }
        Ok(())
    }

    /// Whether S3 is reached without TLS, as an emulator is.
    pub(super) fn is_plain_http(&self) -> bool {
        let set = |name| variable_in(&self.cli.environment, name).filter(|url| !url.is_empty());
        let endpoint = set("AWS_ENDPOINT_URL_S3").or_else(|| set("AWS_ENDPOINT_URL"));
        endpoint.is_some_and(|url| url.starts_with("http://"))
    }

    pub(super) fn partition(&self) -> &'static str {
        let others = [("cn-", "aws-cn"), ("us-gov-", "aws-us-gov"), ("eusc-", "aws-eusc")];
        let other = others.iter().find(|(start, _)| self.region.starts_with(start));
        other.map_or("aws", |(_, partition)| partition)
    }

    /// Runs a `command` such as `s3api create-bucket`.
    pub(super) fn call(&self, command: &str, input: Json) -> Outcome<Json> {
        Ok(self.call_unless(&[], command, input)?.unwrap_or_default())
    }

    /// `None` if AWS answers with one of `codes`. Any other refusal tells nothing, and is an error.
    pub(super) fn call_unless(
        &self,
        codes: &[&str],
        command: &str,
        input: Json,
    ) -> Outcome<Option<Json>> {
        let subject = input["Bucket"].as_str().or(input["TableName"].as_str());
        let goal = subject.map_or("find the account".into(), |name| format!("set up `{name}`"));
        let input = input.to_string();
        let arguments: Vec<&str> = command.split(' ').chain(["--cli-input-json", &input]).collect();
        match self.cli.call(&arguments) {
            Ok(reply) => Ok(Some(reply)),
            Err(CloudError::Refused(it)) if it.code().is_some_and(|it| codes.contains(&it)) => {
                Ok(None)
            }
            Err(error) => Err(Failure::of_cloud(&goal, error)),
        }
    }
}

pub(super) fn tag_list(tags: Vec<(String, String)>) -> Vec<Json> {
    tags.into_iter().map(|(key, value)| json!({ "Key": key, "Value": value })).collect()
}

/// As the role that the backend assumes by these `settings`, if they name one.
fn signed_in_as(cli: CloudCli, settings: Settings<'_>) -> Outcome<CloudCli> {
    let Some(arn) = settings.text("role_arn") else { return Ok(cli) };
    let token = settings.text("web_identity_token").or(settings.text("web_identity_token_file"));
    let role = Role {
        arn,
        session_name: settings.text("session_name").unwrap_or_default(),
        web_identity_token: token.unwrap_or_default(),
        ..Role::default()
    };
    let tags = Some(tag_list(settings.pairs("tags"))).filter(|tags| !tags.is_empty());
    let more = [
        settings.text("external_id").map(|id| format!("--external-id={id}")),
        settings.text("source_identity").map(|name| format!("--source-identity={name}")),
        tags.map(|tags| format!("--tags={}", Json::from(tags))),
    ];
    let keys = assume(&cli, &role, &more.into_iter().flatten().collect::<Vec<_>>())?;
    Ok(cli.with_variables(keys.variables()))
}
