//! The OIDC tokens that a workflow's jobs get, and that the clouds must trust.

use std::collections::BTreeSet;

use heeler_repo::Cloud;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Settings, System};

/// Where a repository is kept.
pub struct Origin {
    pub host: String,
    /// As in `acme/platform`.
    pub path: String,
}

impl Origin {
    /// From a URL or an address in the style of `scp`. A local path has none.
    pub fn parse(address: &str) -> Option<Self> {
        let (authority, path, has_web_port) = match address.split_once("://") {
            Some((scheme, rest)) => {
                let (authority, path) = rest.split_once('/')?;
                (authority, path, scheme.starts_with("http"))
            }
            None => address.split_once(':').map(|(authority, path)| (authority, path, false))?,
        };
        let host = authority.rsplit('@').next()?;
        let host = if has_web_port { host } else { host.split(':').next()? };
        let path = path.trim_matches('/');
        let path = path.strip_suffix(".git").unwrap_or(path);
        (!host.is_empty() && !host.contains('/') && path.contains('/'))
            .then(|| Self { host: host.to_owned(), path: path.to_owned() })
    }
}

#[derive(Serialize)]
pub struct Trust {
    pub issuer: String,
    pub plan_subjects: Vec<String>,
    pub apply_subjects: Vec<String>,
    /// What to do or to check before these subjects hold.
    #[serde(skip)]
    pub(super) caveats: Vec<String>,
}

impl Trust {
    pub(super) fn new(system: System, settings: &Settings, clouds: &BTreeSet<Cloud>) -> Self {
        let origin = settings.origin.as_ref();
        let named = settings.repository.as_deref().map(|it| it.strip_prefix("repo:").unwrap_or(it));
        let path = named.or(origin.map(|origin| origin.path.as_str()));
        let mut trust = match system {
            System::Github => Self::on_github(path.unwrap_or("OWNER/REPOSITORY"), settings),
            System::Gitlab => Self::on_gitlab(path.unwrap_or("GROUP/PROJECT"), settings, clouds),
        };
        if path.is_none() {
            let advice = "There is no remote `origin`, so the subjects below have a placeholder. Write this again with `--repository`.";
            trust.caveats = vec![advice.to_owned()];
        }
        trust
    }

    fn on_github(path: &str, settings: &Settings) -> Self {
        let environment = settings.environment.replace(':', "%3A");
        let has_ids = path.contains('@') || settings.repository.is_some();
        let caveat = format!(
            "Run `gh api repos/{path}/actions/oidc/customization/sub --jq .sub_claim_prefix`. If it prints ids, as for any repository made or renamed since July 2026, write this again with that text as `--repository`."
        );
        Self {
            issuer: "https://token.actions.githubusercontent.com".to_owned(),
            plan_subjects: vec![
                format!("repo:{path}:pull_request"),
                format!("repo:{path}:ref:refs/heads/{}", settings.branch),
            ],
            apply_subjects: vec![format!("repo:{path}:environment:{environment}")],
            caveats: (!has_ids).then_some(caveat).into_iter().collect(),
        }
    }

    /// By default a merge request's subject names its branch, and only AWS takes a wildcard for that.
    fn on_gitlab(path: &str, settings: &Settings, clouds: &BTreeSet<Cloud>) -> Self {
        let host = settings.origin.as_ref().map_or("gitlab.com", |origin| &origin.host);
        let subject = |rest: &str| format!("project_path:{path}:{rest}");
        let issuer = format!("https://{host}");
        if clouds.iter().all(|cloud| *cloud == Cloud::Aws) {
            return Self {
                issuer,
                plan_subjects: vec![subject("ref_type:branch:ref:*")],
                apply_subjects: vec![subject(&format!("ref_type:branch:ref:{}", settings.branch))],
                caveats: Vec::new(),
            };
        }
        let caveat = "Through GitLab's projects API, set `ci_id_token_sub_claim_components` to `project_path` and `ref_protected`, because Azure and Google take only exact subjects. Every protected branch and tag may then apply.";
        Self {
            issuer,
            plan_subjects: vec![subject("ref_protected:false"), subject("ref_protected:true")],
            apply_subjects: vec![subject("ref_protected:true")],
            caveats: vec![caveat.to_owned()],
        }
    }

    /// The keys with which the hub's bootstrap for `cloud` trusts these tokens.
    pub(super) fn front_matter(&self, cloud: Cloud) -> Option<Value> {
        let Self { issuer, plan_subjects: plan, apply_subjects: apply, .. } = self;
        let credentials = |name: &str, subjects: &[String]| -> Value {
            let credential = |(subject, number)| {
                (format!("{name}-{number}"), json!({ "issuer": issuer, "subject": subject }))
            };
            Value::Object(subjects.iter().zip(1..).map(credential).collect())
        };
        Some(match cloud {
            Cloud::Aws => {
                json!({ "aws": { "oidc": { "url": issuer, "subjects": apply, "planSubjects": plan } } })
            }
            Cloud::Azure => json!({ "azure": {
                "federatedCredentials": credentials("apply", apply),
                "planFederatedCredentials": credentials("plan", plan),
            } }),
            Cloud::Gcp => {
                json!({ "gcp": { "oidc": { "issuer": issuer, "subjects": apply, "planSubjects": plan } } })
            }
            Cloud::Local => return None,
        })
    }
}
