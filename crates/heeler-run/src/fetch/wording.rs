//! What to call a source, and why it could not be fetched, without the credentials in either.

use std::sync::LazyLock;

use heeler_units::Location;
use regex::Regex;

use crate::Failure;

const LONGEST_CAUSE: usize = 400;

type Replacement = (Regex, &'static str);

fn compile(replacements: &[(&str, &'static str)]) -> Vec<Replacement> {
    replacements.iter().filter_map(|(old, new)| Some((Regex::new(old).ok()?, *new))).collect()
}

fn replace(text: &str, replacements: &[Replacement]) -> String {
    replacements
        .iter()
        .fold(text.to_owned(), |text, (old, new)| old.replace_all(&text, *new).into())
}

/// Takes the password, the token and the query out of each URL in `text`.
pub(super) fn without_secrets(text: &str) -> String {
    static SECRETS: LazyLock<Vec<Replacement>> = LazyLock::new(|| {
        compile(&[
            (r"://[^/\s:]*:\S*@", "://"),
            (r"(?i)(https?://)[^/\s]*@", "$1"),
            (r#"\?[^\s"']+"#, ""),
        ])
    });
    replace(text, &SECRETS)
}

/// A stranger's text must not move the cursor, or start a line that a CI system obeys.
fn on_one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn address(location: &Location) -> String {
    match location {
        Location::Local(path) => path.display().to_string(),
        Location::Git { url: address, .. } | Location::Engine { address, .. } => {
            without_secrets(address)
        }
    }
}

/// As in `acme/network/aws ~> 1.2`.
pub(super) fn title(location: &Location) -> String {
    on_one_line(&match location {
        Location::Git { reference: Some(name), .. } => format!("{} at {name}", address(location)),
        Location::Engine { version: Some(version), .. } => {
            format!("{} {version}", address(location))
        }
        _ => address(location),
    })
}

/// Stands for a copy in paths, as in `github.com/acme/network@v1`.
pub(super) fn label(location: &Location, version: Option<&str>) -> String {
    let address = address(location);
    let bare = address.split_once("://").map_or(&*address, |(_, rest)| rest);
    let bare = bare.trim_start_matches("git@").trim_end_matches(".git");
    on_one_line(&version.map_or_else(|| bare.to_owned(), |version| format!("{bare}@{version}")))
}

/// With its scheme, as a firewall may let only one through.
pub(super) fn server(address: &str) -> String {
    let address = on_one_line(&without_secrets(address));
    match address.split_once("://") {
        Some((scheme, rest)) => format!("{scheme}://{}", rest.split('/').next().unwrap_or(rest)),
        None if address.split('/').count() == 3 && !address.contains('.') => {
            "the default registry".to_owned()
        }
        None => address.split(['/', ':']).next().unwrap_or_default().to_owned(),
    }
}

/// On one line, and without what the engine says of heeler's scratch folder.
pub(super) fn cause(failure: &Failure) -> String {
    static SCRATCH: LazyLock<Vec<Replacement>> = LazyLock::new(|| {
        compile(&[
            (r"^.*Cloning into '[^']*'\.\.\. (.*?)( \.)?$", "$1"),
            (r#" \(("source" from |from )?main\.tf:\d+\)"#, ""),
            (r#"^Module "source""#, "The module"),
            (r#"module "source""#, "the module"),
        ])
    });
    let said = match failure {
        Failure::Exited { stderr, .. } if !stderr.trim().is_empty() => {
            // The engine gives a title, an indented excerpt, and then what matters.
            let error = stderr.split_once("\nError: ").map(|(_, error)| error);
            let is_prose = |part: &&str| !part.starts_with(' ') && !part.trim().is_empty();
            let mut parts = error.unwrap_or(stderr).split("\n\n").filter(is_prose);
            let first = parts.next().unwrap_or(stderr);
            error.and_then(|_| parts.next()).unwrap_or(first).to_owned()
        }
        _ => failure.diagnostics().summary(),
    };
    let line = replace(&on_one_line(&said), &SCRATCH);
    line[..line.floor_char_boundary(LONGEST_CAUSE)].trim_end_matches('.').to_owned()
}

/// Whether no connection came about to the server that `location` itself names.
pub(super) fn is_out_of_reach(location: &Location, failure: &Failure) -> bool {
    const OF_GIT: [&str; 3] = ["Could not resolve", "Failed to connect", "ssh: connect to host"];
    let said = on_one_line(&failure.text());
    match location {
        Location::Git { .. } => OF_GIT.iter().any(|sign| said.contains(sign)),
        _ => said.contains("accessing remote module registry") && said.contains("dial tcp"),
    }
}

#[cfg(test)]
mod tests {
    use heeler_syntax::Diagnostic;

    use super::*;

    #[test]
    fn no_part_of_a_url_that_may_be_secret_is_kept() {
        for (text, expected) in [
            ("https://me:p@ss/word@host/r.git", "https://host/r.git"),
            ("for 'HTTPS://token@host': no", "for 'HTTPS://host': no"),
            (
                "from \"s3::https://host/m.zip?key=k&secret=s\": 403",
                "from \"s3::https://host/m.zip\": 403",
            ),
            ("ssh://me:word@host/r", "ssh://host/r"),
            ("ssh://git@host:22/r is it there? no", "ssh://git@host:22/r is it there? no"),
        ] {
            assert_eq!(without_secrets(text), expected);
        }
    }

    #[test]
    fn a_cause_is_one_line_about_the_source() {
        const EXCERPT: &str = "  on main.tf line 1:\n   1: module \"source\" {";
        for (stderr, expected) in [
            (
                format!(
                    "\nError: Failed to download module\n\n{EXCERPT}\n\nCould not download module \"source\" \
                     (main.tf:1) source code from\n\"x\": git exited with 128: Cloning into \
                     '.terraform/modules/source'...\nfatal: Authentication failed\n.\n"
                ),
                "fatal: Authentication failed",
            ),
            (
                format!(
                    "\nError: Module not found\n\n{EXCERPT}\n\nModule a/b/c (\"source\" from main.tf:1) \
                     cannot be found.\n\nPlease report it.\n"
                ),
                "Module a/b/c cannot be found",
            ),
            (
                "Permission denied.\r\nfatal: no\x07 access.\n\nPlease make sure.\n".to_owned(),
                "Permission denied. fatal: no access",
            ),
        ] {
            let error = Box::new(Diagnostic::unplaced("failed"));
            let failure = Failure::Exited {
                error,
                stdout: String::new(),
                stderr,
                is_shown: false,
                code: None,
            };
            assert_eq!(cause(&failure), expected);
        }
    }
}
