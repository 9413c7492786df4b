//! What git knows of a change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use heeler_units::relative;
use path_clean::clean;

use crate::git::{commit_named, git};
use crate::names::is_saved_plan;
use crate::{Failure, Outcome};

/// What runs and Google's sign-in action leave behind, which not every repository tells git to ignore.
const LEFT_BY_RUNS: [&str; 5] =
    [".terragrunt-cache", ".terragrunt-stack", ".terraform", ".heeler", "gha-creds-*.json"];

/// How many links in a row are followed.
const MAX_LINKS: usize = 8;

/// The commit at which this branch left `reference`, so that what others have done since is no change.
pub(super) fn base_commit(repository: &Path, reference: &str) -> Outcome<String> {
    let commit = commit_named(repository, reference)?.ok_or_else(|| {
        Failure::new(
            format!("`--changed`: git knows no commit `{reference}`"),
            "give a branch, a tag or a commit; a shallow clone must fetch it first",
        )
    })?;
    // A shallow clone may lack the common ancestor. The plain difference then holds more, not less.
    Ok(git(repository, &["merge-base", &commit, "HEAD"]).unwrap_or(commit))
}

/// What differs between `commit` and the working tree, untracked files included.
pub(super) fn changed_files(repository: &Path, commit: &str) -> Outcome<BTreeSet<PathBuf>> {
    let differences = [
        "diff",
        "--name-only",
        "--no-renames",
        "--no-relative",
        "--no-ext-diff",
        "--ignore-submodules=none",
        "-z",
        commit,
        "--",
    ];
    let excluded = LEFT_BY_RUNS.map(|name| format!("--exclude={name}"));
    let mut untracked = vec!["ls-files", "--others", "--exclude-standard", "-z"];
    untracked.extend(excluded.iter().map(String::as_str));
    let names = git(repository, &differences)? + &git(repository, &untracked)?;
    let paths = names.split_terminator('\0').map(|name| clean(repository.join(name)));
    Ok(paths.filter(|path| !path.ancestors().take(4).any(is_saved_plan)).collect())
}

/// The text of `file` at `commit`. It is empty if there was no such file.
pub(super) fn text_at(repository: &Path, commit: &str, file: &Path) -> Outcome<String> {
    let name = relative(file, repository);
    let listed = git(repository, &["ls-tree", commit, "--", &format!(":(literal){name}")])?;
    if listed.is_empty() {
        return Ok(listed);
    }
    git(repository, &["cat-file", "blob", &format!("{commit}:{name}")])
}

/// What git tracks: a line for each file, with its mode first and its path last.
pub(super) struct Index(String);

impl Index {
    pub(super) fn read(repository: &Path) -> Outcome<Self> {
        git(repository, &["ls-files", "--stage", "-z"]).map(Self)
    }

    /// A submodule may hold any file.
    pub(super) fn may_have(&self, name: &str) -> bool {
        self.0
            .split_terminator('\0')
            .any(|line| line.ends_with(name) || line.starts_with("160000 "))
    }

    /// Each link, after its target.
    pub(super) fn links(&self, repository: &Path) -> Vec<(PathBuf, PathBuf)> {
        let lines = self.0.split_terminator('\0');
        let names =
            lines.filter_map(|line| Some(line.strip_prefix("120000 ")?.split_once('\t')?.1));
        let target_of =
            |link: PathBuf| Some((clean(link.parent()?.join(link.read_link().ok()?)), link));
        names.map(|name| repository.join(name)).filter_map(target_of).collect()
    }
}

/// Every name under which `changed` files can be read through `links`, each with the file's own.
pub(super) fn through_links(
    links: &[(PathBuf, PathBuf)],
    changed: &BTreeSet<PathBuf>,
) -> Vec<(PathBuf, PathBuf)> {
    let mut found: Vec<(PathBuf, PathBuf)> =
        changed.iter().map(|path| (path.clone(), path.clone())).collect();
    let mut start = 0;
    for _ in 0..MAX_LINKS {
        let mut aliases = Vec::new();
        for (name, file) in &found[start..] {
            for (target, link) in links {
                match name.strip_prefix(target) {
                    Ok(inside) => aliases.push((clean(link.join(inside)), file.clone())),
                    Err(_) if target.starts_with(name) => {
                        aliases.push((link.clone(), file.clone()))
                    }
                    Err(_) => {}
                }
            }
        }
        start = found.len();
        found.extend(aliases);
    }
    found
}
