//! The files that differ between the two commits of a filter such as `[main...HEAD]`.

use std::path::Path;

use heeler_fs::{Disk, Files};
use heeler_units::Filter;

use crate::git::{commit_named, git};
use crate::{Failure, Outcome};

/// Asks git, in the repository around `directory`, about each range in `filters`.
pub fn resolve_ranges(filters: &mut [Filter], directory: &Path) -> Outcome {
    for range in filters.iter_mut().flat_map(Filter::ranges_mut) {
        let repository = Disk.repository_of(directory).ok_or_else(|| {
            Failure::new(
                "a filter has a git range, and this folder is in no repository",
                "filter by path",
            )
        })?;
        let commit = |name: &str| {
            commit_named(repository, name)?.ok_or_else(|| {
                Failure::new(
                    format!("a filter names `{name}`, and git knows no such commit"),
                    "give a branch, a tag or a commit; a shallow clone must fetch it first",
                )
            })
        };
        let from = commit(&range.from.clone().unwrap_or_else(|| default_branch(repository)))?;
        let to = commit(&range.to)?;
        // Terragrunt would run a temporary checkout, and lose any state in it.
        if to != commit("HEAD")? {
            return Err(Failure::new(
                format!("a filter's range ends at `{}`, which is not checked out", range.to),
                "check that commit out; heeler works on the files that are on disk",
            ));
        }
        let flags = ["--name-only", "--no-renames", "--no-relative", "--no-ext-diff", "-z"];
        let names = git(repository, &[&["diff"], &flags[..], &[&from, &to, "--"]].concat())?;
        range.files = Some(names.split_terminator('\0').map(|it| repository.join(it)).collect());
    }
    Ok(())
}

fn default_branch(repository: &Path) -> String {
    let exists = |name: &String| commit_named(repository, name).is_ok_and(|found| found.is_some());
    match git(repository, &["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]) {
        Ok(remote) => {
            let local = remote.trim_start_matches("origin/").to_owned();
            Some(local).filter(exists).unwrap_or(remote)
        }
        Err(_) => git(repository, &["config", "init.defaultBranch"]).unwrap_or("main".to_owned()),
    }
}
