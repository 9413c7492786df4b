//! Running git.

use std::path::Path;
use std::process::Command;

use heeler_process::run_attached;

use crate::failure::Ending;
use crate::{Failure, Outcome};

/// Inside a git hook these would point at the user's own repository.
pub(crate) const REPOSITORY_VARIABLES: [&str; 4] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

pub(crate) fn git(directory: &Path, arguments: &[&str]) -> Outcome<String> {
    git_with_index(directory, arguments, None)
}

/// With an `index`, git leaves the repository's own alone.
pub(crate) fn git_with_index(
    directory: &Path,
    arguments: &[&str],
    index: Option<&Path>,
) -> Outcome<String> {
    let (mut command, title) = (Command::new("git"), format!("`git {}`", arguments[0]));
    command.current_dir(directory).args(["-c", "protocol.ext.allow=never"]).args(arguments);
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command.env("LC_ALL", "C").envs(index.map(|path| ("GIT_INDEX_FILE", path)));
    let finished = run_attached(&mut command, &title)?.require_success(&title, false)?;
    Ok(finished.stdout.trim_end().to_owned())
}

pub fn init_repository(directory: &Path) -> Outcome {
    git(directory, &["init", "--quiet"]).map(drop)
}

/// The address of the remote `origin`, if there is one.
pub fn origin_of(repository: &Path) -> Option<String> {
    git(repository, &["remote", "get-url", "origin"]).ok().map(|url| without_credentials(&url))
}

pub fn tags_of(repository: &Path) -> Outcome<Vec<String>> {
    let listed = git(repository, &["for-each-ref", "--format=%(refname:strip=2)", "refs/tags"])?;
    Ok(listed.lines().map(str::to_owned).collect())
}

pub(crate) fn commit_named(repository: &Path, reference: &str) -> Outcome<Option<String>> {
    let name = format!("{reference}^{{commit}}");
    match git(repository, &["rev-parse", "--verify", "--quiet", "--end-of-options", &name]) {
        Ok(commit) => Ok(Some(commit)),
        Err(Failure::Exited { stderr, .. }) if !stderr.contains("fatal") => Ok(None),
        Err(failure) => Err(failure),
    }
}

pub(crate) fn without_credentials(url: &str) -> String {
    let bare = url.split('?').next().unwrap_or(url);
    match bare.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.split_once('@')?.1)))
    {
        Some((scheme, rest)) if scheme.contains("http") => format!("{scheme}://{rest}"),
        _ => bare.to_owned(),
    }
}
