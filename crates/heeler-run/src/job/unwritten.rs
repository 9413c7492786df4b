//! A new unit whose backend refuses to be read until someone has written to it.
//!
//! `gcs` and `azurerm` lock and write an empty state the first time that one is asked for, whatever
//! `-lock` says. An identity that may only read fails there, and only where it has found no state.

use super::Job;
use super::plan::Fresh;
use crate::failure::Doing;
use crate::names::{LEDGER_FILE, LOCK_FILE};
use crate::state::scratch_beside;
use crate::{EngineCommand, Failure, Outcome, files};

/// What each of the two backends says when it cannot take the lock for that first write.
const FIRST_LOCKS: [&str; 2] = [".tflock\" failed:", "failed to lock azure state:"];

/// Override files apply in the order of their names.
const OVERRIDE_FILE: &str = "zzzz_heeler_override.tf";

fn is_first_write_refused(failure: &Failure) -> bool {
    let Failure::Exited { stderr, .. } = failure else { return false };
    let text = anstream::adapter::strip_str(stderr).to_string().replace('│', " ");
    let words: Vec<&str> = text.split_whitespace().collect();
    let text = words.join(" ");
    let is_forbidden = |word: &&str| word.trim_matches(|it: char| !it.is_ascii_digit()) == "403";
    FIRST_LOCKS.iter().any(|said| text.contains(said)) && words.iter().any(is_forbidden)
}

impl Job<'_> {
    /// [`Self::ensure_init`], or false if the backend has no state and will not take an empty one.
    pub(super) fn init_unless_unwritten(&mut self) -> Outcome<bool> {
        match self.ensure_init() {
            Err(failure)
                if is_first_write_refused(&failure)
                    && !self.title.record.has_deployed()
                    && self.data_directory().starts_with(&self.workdir.path) =>
            {
                Ok(false)
            }
            other => other.map(|()| true),
        }
    }

    /// Plans beside the working directory, with a backend of its own that goes with that folder.
    ///
    /// The working directory never names that backend, so no later apply can leave a state in it.
    pub(super) fn plan_without_backend(&mut self, command: &EngineCommand) -> Outcome<Fresh> {
        let (scratch, data) = (scratch_beside(&self.workdir.path)?, self.data_directory());
        for path in files::list(&self.workdir.path) {
            let (name, link) = (files::name_of(&path), scratch.path().join(files::name_of(&path)));
            if name == LOCK_FILE {
                std::fs::copy(&path, &link).doing("create", &link)?;
            } else if !data.starts_with(&path) && name != LEDGER_FILE && !name.contains(".tfstate")
            {
                std::os::unix::fs::symlink(&path, &link).doing("create", &link)?;
            }
        }
        let backend = "terraform {\n  backend \"local\" {}\n}\n";
        files::write(&scratch.path().join(OVERRIDE_FILE), backend, files::PRIVATE)?;

        let home = std::mem::replace(&mut self.workdir.path, scratch.path().to_owned());
        let planned = self.init_and_plan_here(command);
        self.workdir.path = home;
        if let Some(pins) = files::read(&scratch.path().join(LOCK_FILE))? {
            files::write(&self.workdir.path.join(LOCK_FILE), pins, files::PUBLIC)?;
        }
        let mut fresh = planned?;
        fresh.made_in = Some(scratch.path().to_owned());
        Ok(fresh)
    }

    fn init_and_plan_here(&mut self, command: &EngineCommand) -> Outcome<Fresh> {
        let init = self.quiet_init()?.without(|flag| flag.name == "backend-config");
        self.run_init(&init, false, &self.environment("init")?)?;
        self.make_plan(command)
    }
}

#[cfg(test)]
mod tests {
    use heeler_syntax::Diagnostic;

    use super::*;

    #[test]
    fn only_a_forbidden_first_lock_shows_that_there_is_no_state() {
        for (stderr, shows_it) in [
            (
                "Error loading state: writing \"gs://b/default.tflock\"\n│ failed: googleapi: Error 403: no",
                true,
            ),
            (
                "Error loading state: failed to lock azure state: PUT https://a\nRESPONSE 403: no",
                true,
            ),
            ("failed to lock azure state: executing request: unexpected status 403 (403 no)", true),
            (
                "Error loading state: writing \"gs://b/default.tflock\" failed: Error 404: no bucket",
                false,
            ),
            ("Failed to open state file at gs://b/default.tfstate: Error 403: no", false),
            ("Failed to get existing workspaces: querying Cloud Storage failed: Error 403", false),
        ] {
            let (error, stderr) = (Box::new(Diagnostic::unplaced("")), stderr.to_owned());
            let failure = Failure::Exited {
                code: Some(1),
                error,
                stdout: String::new(),
                stderr,
                is_shown: false,
            };
            assert_eq!(is_first_write_refused(&failure), shows_it, "{failure:?}");
        }
    }
}
