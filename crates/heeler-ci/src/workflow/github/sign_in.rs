//! Signing a job in to the clouds, for as long as it runs.
//!
//! The usual actions take one session that ends after an hour, or write a file into the checkout.

use std::collections::BTreeSet;

use heeler_repo::Cloud;
use serde_json::{Value, json};

use crate::workflow::cloud::{Access, audience, google_credentials};

/// A token is good for five minutes, and each SDK reads its file again when it renews its session.
const KEEP_TOKEN: &str = r#"fetch_token() {
  curl --fail --silent --show-error --retry 3 --get --data-urlencode "audience=$1" \
    --header "Authorization: bearer $ACTIONS_ID_TOKEN_REQUEST_TOKEN" "$ACTIONS_ID_TOKEN_REQUEST_URL" |
    sed -n 's/.*"value" *: *"\([^"]*\)".*/\1/p' | tr -d '\n' > "$2.new" && test -s "$2.new" && mv "$2.new" "$2"
}
keep_token() {
  token=$(mktemp -d)/token
  fetch_token "$1" "$token"
  (while sleep 120; do fetch_token "$1" "$token" || true; done) < /dev/null > /dev/null 2>&1 &
}
"#;

fn variable(name: &str) -> Value {
    json!(format!("${{{{ vars.{name} }}}}"))
}

/// Sets the variables of `job`, and gives the step that it needs, if any.
pub(super) fn sign_in(job: &mut Value, clouds: &BTreeSet<Cloud>, access: Access) -> Option<Value> {
    let (environment, mut script) = (&mut job["env"], String::new());
    let publish =
        |name: &str, value: &str| format!("echo \"{name}=${value}\" >> \"$GITHUB_ENV\"\n");
    for cloud in clouds {
        let identity = access.variable(*cloud);
        let keep = format!("keep_token \"{}\"\n", audience(*cloud));
        match cloud {
            Cloud::Aws => {
                environment["AWS_REGION"] = variable("HEELER_AWS_REGION");
                environment[&identity] = variable(&identity);
                script += &(keep + &publish("AWS_WEB_IDENTITY_TOKEN_FILE", "token"));
                script += &publish("AWS_ROLE_ARN", &format!("{{{identity}:?}}"));
            }
            // The providers and the backend ask GitHub for each token themselves.
            Cloud::Azure => {
                environment["ARM_USE_OIDC"] = json!("true");
                environment["ARM_CLIENT_ID"] = variable(&identity);
                environment["ARM_TENANT_ID"] = variable("HEELER_AZURE_TENANT_ID");
                environment["ARM_SUBSCRIPTION_ID"] = variable("HEELER_AZURE_SUBSCRIPTION_ID");
            }
            Cloud::Gcp => {
                const FILE: &str = "GOOGLE_APPLICATION_CREDENTIALS";
                environment["HEELER_GCP_PROVIDER"] = variable("HEELER_GCP_PROVIDER");
                environment[&identity] = variable(&identity);
                script += &(keep + &google_credentials(access) + &publish(FILE, FILE));
            }
            Cloud::Local => {}
        }
    }
    (!script.is_empty())
        .then(|| json!({ "name": "Sign in", "run": format!("{KEEP_TOKEN}{script}") }))
}
