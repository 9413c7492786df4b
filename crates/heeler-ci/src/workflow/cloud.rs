//! The clouds that jobs sign in to, and the CI variables that say as whom.

use heeler_repo::Cloud;
use serde_json::json;

/// What a job may do in the cloud.
#[derive(Clone, Copy)]
pub(super) enum Access {
    Plan,
    Apply,
}

impl Access {
    /// The name of the CI variable that holds the identity for this.
    pub(super) fn variable(self, cloud: Cloud) -> String {
        let access = match self {
            Self::Plan => "PLAN",
            Self::Apply => "APPLY",
        };
        match cloud {
            Cloud::Aws => format!("HEELER_AWS_{access}_ROLE"),
            Cloud::Azure => format!("HEELER_AZURE_{access}_CLIENT_ID"),
            Cloud::Gcp => format!("HEELER_GCP_{access}_ACCOUNT"),
            // It has no identity to sign in as.
            Cloud::Local => String::new(),
        }
    }
}

/// From the kind of a platform or of a backend.
pub(super) fn cloud_of(kind: &str) -> Option<Cloud> {
    match kind {
        "aws" | "s3" => Some(Cloud::Aws),
        "azure" | "azurerm" => Some(Cloud::Azure),
        "gcp" | "gcs" => Some(Cloud::Gcp),
        _ => None,
    }
}

/// Each with what to set it to.
pub(super) fn variables(cloud: Cloud) -> Vec<(String, &'static str)> {
    let (identities, shared): ([&str; 2], &[(&str, &str)]) = match cloud {
        Cloud::Aws => (
            ["the bootstrap's output `plan_principal_id`", "its output `principal_id`"],
            &[("HEELER_AWS_REGION", "`aws.region` of the platform")],
        ),
        Cloud::Azure => (
            ["the bootstrap's output `plan_client_id`", "its output `client_id`"],
            &[
                ("HEELER_AZURE_TENANT_ID", "`azure.aadTenantId` of the platform"),
                ("HEELER_AZURE_SUBSCRIPTION_ID", "`azure.subscriptionId` of the platform"),
            ],
        ),
        Cloud::Gcp => (
            [
                "the bootstrap's output `plan_service_account_email`",
                "its output `service_account_email`",
            ],
            &[("HEELER_GCP_PROVIDER", "its output `workload_identity_provider`")],
        ),
        Cloud::Local => return Vec::new(),
    };
    let own = [Access::Plan, Access::Apply].map(|access| access.variable(cloud));
    let shared = shared.iter().map(|(name, value)| ((*name).to_owned(), *value));
    own.into_iter().zip(identities).chain(shared).collect()
}

/// The `aud` that the cloud wants in a token, as a shell or GitLab expands it.
pub(super) fn audience(cloud: Cloud) -> &'static str {
    match cloud {
        Cloud::Aws => "sts.amazonaws.com",
        Cloud::Azure => "api://AzureADTokenExchange",
        Cloud::Gcp => "https://iam.googleapis.com/$HEELER_GCP_PROVIDER",
        Cloud::Local => "",
    }
}

/// Shell lines that write Google's credentials for the token in the file `$token`, outside the checkout.
pub(super) fn google_credentials(access: Access) -> String {
    let identity = access.variable(Cloud::Gcp);
    let credentials = json!({
        "type": "external_account",
        "audience": "//iam.googleapis.com/$HEELER_GCP_PROVIDER",
        "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
        "token_url": "https://sts.googleapis.com/v1/token",
        "credential_source": { "file": "$token" },
        "service_account_impersonation_url": format!("https://iamcredentials.googleapis.com/v1/projects/-/serviceAccounts/${{{identity}}}:generateAccessToken"),
    });
    format!(
        "GOOGLE_APPLICATION_CREDENTIALS=$(mktemp)\n\
         cat > \"$GOOGLE_APPLICATION_CREDENTIALS\" <<END\n{credentials:#}\nEND\n"
    )
}
