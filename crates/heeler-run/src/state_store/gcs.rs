//! The bucket of a `gcs` backend. Google encrypts every bucket, and the backend locks by itself.

use std::path::Path;

use heeler_process::{CloudCli, CloudError, variable_in};
use serde_json::Value as Json;

use super::Mandate;
use super::settings::Settings;
use crate::{Failure, Outcome, files};

pub(super) fn create(mandate: &Mandate<'_>, cli: CloudCli) -> Outcome {
    let settings = mandate.settings;
    if settings.is_on("skip_bucket_creation") {
        return Ok(());
    }
    let name = settings.required("bucket")?;
    let (what, url) = (format!("the GCS bucket `{name}`"), format!("gs://{name}"));
    let scratch = files::scratch_directory(&std::env::temp_dir())?;
    let cli = signed_in(cli, settings, scratch.path())?;
    let call = |verb, flags: &[String]| {
        let start = ["storage", "buckets", verb, &url].into_iter();
        cli.call::<Json>(&start.chain(flags.iter().map(String::as_str)).collect::<Vec<_>>())
    };
    let failure = |error| Failure::of_cloud(&format!("set up `{name}`"), error);
    let labels = settings.pairs("gcs_bucket_labels");
    let lacking = |bucket: &Json| {
        let is_versioned = bucket["versioning"]["enabled"] == true;
        let versioning = (!is_versioned && !settings.is_on("skip_bucket_versioning"))
            .then(|| ("versioning", "--versioning".to_owned()));
        let pairs: Vec<String> = labels.iter().map(|(key, text)| format!("{key}={text}")).collect();
        let labels = (!pairs.is_empty() && bucket["labels"].is_null())
            .then(|| ("labels", format!("--update-labels={}", pairs.join(","))));
        versioning.into_iter().chain(labels).unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let give = |flags: &[String]| match flags {
        [] => Ok(()),
        flags => call("update", flags).map(drop).map_err(failure),
    };
    match call("describe", &["--raw".to_owned()]) {
        Ok(bucket) => {
            let (titles, flags) = lacking(&bucket);
            mandate.update(&what, &titles, || give(&flags))
        }
        Err(CloudError::Refused(refusal)) if is_absence(&refusal.message) => {
            mandate.create(&what, || {
                let is_uniform = settings.flag("enable_bucket_policy_only") != Some(false);
                let flags = [
                    format!("--project={}", settings.required("project")?),
                    format!("--location={}", settings.required("location")?),
                    "--public-access-prevention".to_owned(),
                    format!("--{}uniform-bucket-level-access", if is_uniform { "" } else { "no-" }),
                ];
                call("create", &flags).map_err(failure)?;
                give(&lacking(&Json::Null).1)
            })
        }
        Err(error) => Err(failure(error)),
    }
}

fn is_absence(message: &str) -> bool {
    ["not found: 404", "HTTPError 404"].iter().any(|words| message.contains(words))
}

/// With the credentials that the backend will use, if they are not the user's own.
fn signed_in(mut cli: CloudCli, settings: Settings<'_>, scratch: &Path) -> Outcome<CloudCli> {
    let given = |setting, variables: &[&str]| {
        let set = |name: &&str| variable_in(&cli.environment, name).filter(|it| !it.is_empty());
        settings.text(setting).or_else(|| variables.iter().find_map(set))
    };
    let token = given("access_token", &["GOOGLE_OAUTH_ACCESS_TOKEN"]);
    let key_variables =
        ["GOOGLE_BACKEND_CREDENTIALS", "GOOGLE_CREDENTIALS", "GOOGLE_APPLICATION_CREDENTIALS"];
    let mut key = given("credentials", &key_variables).filter(|_| token.is_none());
    if let Some(contents) = key.as_mut().filter(|key| key.trim_start().starts_with('{')) {
        let file = scratch.join("key.json");
        files::write(&file, &contents, files::PRIVATE)?;
        *contents = file.to_string_lossy().into_owned();
    }
    let account_variables =
        ["GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT", "GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"];
    let accounts = given("impersonate_service_account", &account_variables).map(|last| {
        [settings.texts("impersonate_service_account_delegates"), vec![last]].concat().join(",")
    });
    let endpoint_variables =
        ["GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT", "GOOGLE_STORAGE_CUSTOM_ENDPOINT"];
    let endpoint = given("storage_custom_endpoint", &endpoint_variables);
    let variables = [
        ("CLOUDSDK_AUTH_ACCESS_TOKEN", token),
        ("CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE", key),
        ("CLOUDSDK_AUTH_IMPERSONATE_SERVICE_ACCOUNT", accounts),
        ("CLOUDSDK_API_ENDPOINT_OVERRIDES_STORAGE", endpoint),
    ];
    cli.environment.extend(variables.into_iter().filter_map(|(name, it)| Some((name.into(), it?))));
    Ok(cli)
}
