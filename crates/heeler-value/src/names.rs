//! What a name alone tells of a value.

/// The last words in the name of what may well be a secret.
const SECRET_ENDINGS: [&str; 11] = [
    "token",
    "password",
    "passwd",
    "passphrase",
    "secret",
    "credentials",
    "pat",
    "private_key",
    "secret_key",
    "access_key",
    "api_key",
];

pub fn names_a_secret(name: &str) -> bool {
    let name = format!("_{}", name.to_lowercase().replace('-', "_"));
    SECRET_ENDINGS.iter().any(|own| name.strip_suffix(own).is_some_and(|rest| rest.ends_with('_')))
}
