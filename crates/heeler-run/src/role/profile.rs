//! An AWS profile for a role, in a copy of the user's own configuration.

use std::path::{Path, PathBuf};

use heeler_process::{Environment, variable_in};

use crate::{Outcome, files};

/// These outrank a profile that a variable selects.
const STRONGER_VARIABLES: [&str; 9] = [
    "AWS_ACCESS_KEY",
    "AWS_ACCESS_KEY_ID",
    "AWS_CREDENTIAL_EXPIRATION",
    "AWS_ROLE_ARN",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SECRET_KEY",
    "AWS_SECURITY_TOKEN",
    "AWS_SESSION_TOKEN",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
];

/// How the names start of a profile's settings that say who signs in.
const IDENTITY_SETTINGS: [&str; 10] = [
    "aws_",
    "credential_",
    "duration_seconds",
    "external_id",
    "login_",
    "mfa_",
    "role_",
    "source_profile",
    "sso_",
    "web_identity_",
];

/// The variables that make the profile `name` count, whatever keys a child would inherit.
pub(crate) fn as_profile(name: &str) -> Environment {
    let inherited = STRONGER_VARIABLES.into_iter().filter(|name| std::env::var_os(name).is_some());
    let selected = [("AWS_PROFILE", name), ("AWS_DEFAULT_PROFILE", name)];
    let all = inherited.map(|name| (name, "")).chain(selected);
    all.map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
}

/// Makes `environment` select a profile that takes its keys from `keys_file`.
///
/// The user's own profiles stay, for providers that name one. As in Terragrunt, keys in the unit's
/// `env_vars` outrank the role, and a profile there does not.
pub(super) fn select(keys_file: &Path, environment: &mut Environment) -> Outcome {
    let variable = |name| variable_in(environment, name).filter(|text| !text.is_empty());
    let read = |name, usual: &str| {
        let usual = || dirs::home_dir().unwrap_or_default().join(".aws").join(usual);
        let bytes = files::read(&variable(name).map_or_else(usual, PathBuf::from))?;
        Outcome::Ok(String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned())
    };
    let config = read("AWS_CONFIG_FILE", "config")?;
    let credentials = read("AWS_SHARED_CREDENTIALS_FILE", "credentials")?;
    let current = variable("AWS_PROFILE").or_else(|| variable("AWS_DEFAULT_PROFILE"));
    let settings = settings_to_keep(&config, &credentials, current.as_deref().unwrap_or("default"));
    let path = keys_file.to_string_lossy();
    let name = format!("heeler-{:.12}", files::digest([&*path, &config, &settings]));
    let quoted = shlex::try_quote(&path).unwrap_or_default();
    let text = format!("{config}\n[profile {name}]\n{settings}credential_process = cat {quoted}\n");
    let copy = keys_file.with_file_name(&name);
    files::write(&copy, text, files::PRIVATE)?;
    for (variable, text) in as_profile(&name) {
        if variable.ends_with("_PROFILE") || !environment.contains_key(&variable) {
            environment.insert(variable, text);
        }
    }
    environment.insert("AWS_CONFIG_FILE".to_owned(), copy.to_string_lossy().into_owned());
    // Engines before 1.6 read that file only if they are told to.
    environment.insert("AWS_SDK_LOAD_CONFIG".to_owned(), "1".to_owned());
    Ok(())
}

/// The region, the endpoints and whatever else of the profile `name` holds under a role too.
fn settings_to_keep(config: &str, credentials: &str, name: &str) -> String {
    let is_kept = |line: &&str| {
        let line = line.trim_start().to_ascii_lowercase();
        !IDENTITY_SETTINGS.iter().any(|start| line.starts_with(start))
    };
    let is_region = |line: &&str| line.split('=').next().map(str::trim) == Some("region");
    let mut lines: Vec<&str> = section(config, name).filter(is_kept).collect();
    if !lines.iter().any(is_region) {
        lines.extend(section(credentials, name).find(is_region).map(str::trim));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn section<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = &'t str> {
    let mut is_inside = false;
    text.trim_start_matches('\u{feff}').lines().filter(move |line| {
        let header = line.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let Some((header, _)) = header else { return is_inside };
        let header = header.trim();
        let own = header.strip_prefix("profile ").unwrap_or(header);
        is_inside = own.trim().trim_matches(['"', '\'']) == name;
        false
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::Repo;

    const CONFIG: &str = "[default]\r\noutput = text\r\n[ profile  work ] # mine\r\n\
        sso_session = company\r\nRole_Arn=x\r\nregion = eu-west-1\r\ns3 =\r\n  addressing_style = path\r\n\
        [sso-session company]\r\nsso_region = us-east-1\r\n";

    #[test]
    fn a_role_keeps_all_of_the_users_profile_but_its_identity() {
        let credentials =
            "[default]\naws_access_key_id = a\nregion=us-west-2\n[work]\nregion = x\n";
        for (name, expected) in [
            ("work", "region = eu-west-1\ns3 =\n  addressing_style = path\n"),
            ("default", "output = text\nregion=us-west-2\n"),
            ("company", ""),
        ] {
            assert_eq!(settings_to_keep(CONFIG, credentials, name), expected);
        }
    }

    #[test]
    fn keys_of_the_unit_outrank_the_role_and_its_profile_does_not() {
        let repo = Repo::with(&[("config", CONFIG)]);
        let (config, none) = (repo.path("config"), repo.path("none"));
        let given = [
            ("AWS_CONFIG_FILE", config.to_str().unwrap()),
            ("AWS_SHARED_CREDENTIALS_FILE", none.to_str().unwrap()),
            ("AWS_PROFILE", "work"),
            ("AWS_ACCESS_KEY_ID", "own"),
        ];
        let mut environment = given.map(|(name, text)| (name.into(), text.into())).into();
        select(&repo.path("keys"), &mut environment).unwrap();
        let copy = std::fs::read_to_string(&environment["AWS_CONFIG_FILE"]).unwrap();
        let own: Vec<_> = section(&copy, &environment["AWS_PROFILE"]).collect();
        let process = format!("credential_process = cat '{}'", repo.path("keys").display());
        assert_eq!((own[0], own[3]), ("region = eu-west-1", &*process));
        assert!(copy.starts_with(CONFIG) && environment["AWS_ACCESS_KEY_ID"] == "own");
    }
}
