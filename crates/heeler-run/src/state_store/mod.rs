//! Creating the bucket and the lock table that a `remote_state` names, when the user asks for it.

mod gcs;
mod s3;
mod s3_client;
mod settings;
#[cfg(test)]
mod tests;

use heeler_process::{CloudCli, CloudProgram, Environment};
use heeler_syntax::{Diagnostic, Diagnostics};
use heeler_units::{RemoteState, Role};
use heeler_value::{Secrets, Value};
use settings::Settings;

use crate::{Failure, Outcome, Session, files};

/// What a backend's own module may do, and how it tells the user.
struct Mandate<'a> {
    session: &'a Session<'a>,
    settings: Settings<'a>,
}

impl Mandate<'_> {
    /// Runs `create`, unless the user has said that `what` must be there already.
    fn create(&self, what: &str, create: impl FnOnce() -> Outcome) -> Outcome {
        if self.session.options.requires_backend {
            return Err(Failure::new(
                format!("{what} does not exist"),
                "`--backend-require-bootstrap` rules out creating it",
            ));
        }
        create()?;
        self.session.console.note(&format!("created {what}"));
        Ok(())
    }

    /// Runs `update`, which gives `what` the things that it `lacks`, unless the user declines.
    fn update(&self, what: &str, lacks: &[&str], update: impl FnOnce() -> Outcome) -> Outcome {
        if lacks.is_empty() {
            return Ok(());
        }
        let (Session { options, console, .. }, lacks) = (self.session, lacks.join(", "));
        let is_declined = self.is_hands_off()
            || (!options.is_approved
                && console.confirm(&format!("Give {what} {lacks}?")) == Some(false));
        if is_declined {
            self.session.warn_of(Diagnostic::unplaced(format!("{what} lacks {lacks}")));
            return Ok(());
        }
        update()?;
        console.note(&format!("gave {what} {lacks}"));
        Ok(())
    }

    /// Whether a bucket that exists is to stay as it is.
    fn is_hands_off(&self) -> bool {
        self.session.options.keeps_backend_settings || self.settings.is_on("disable_bucket_update")
    }
}

impl Session<'_> {
    /// Makes sure of the store of `state`, as a unit with this `role` and these `env_vars`.
    ///
    /// Returns false for a backend that has none which heeler can create.
    pub(crate) fn create_store(
        &self,
        state: &RemoteState,
        role: &Role,
        env_vars: &Environment,
    ) -> Outcome<bool> {
        let (program, settings) = match (&*state.backend, &state.store_settings) {
            ("s3", Some(settings)) => (CloudProgram::Aws, settings),
            ("gcs", Some(settings)) => (CloudProgram::Gcloud, settings),
            _ => return Ok(false),
        };
        // Units that differ only in where their state lies in the store share one look at it.
        let shared =
            settings.entries().iter().filter(|(key, _)| !matches!(&**key, "key" | "prefix"));
        let shared = Value::object(shared.cloned()).to_hcl(Secrets::Show);
        let variables = env_vars.iter().flat_map(|(name, text)| [name, text]);
        let parts = [&state.backend, &shared].into_iter().chain(variables);
        let key = (files::digest(parts), role.clone());
        let created = self.stores.get_or_compute(key, || {
            let _one_at_a_time = self.store_lock.lock();
            let mut environment = match program {
                CloudProgram::Aws => self.role_keys(role)?,
                _ => Environment::new(),
            };
            environment.extend(env_vars.clone());
            self.create_with(CloudCli::new(program, &self.options.directory, environment), settings)
        });
        created.map(|()| true).map_err(|failure| match failure {
            Failure::Problem(problems) => {
                Diagnostics(problems.0.into_iter().map(|it| it.flaw_at(state.span)).collect())
                    .into()
            }
            other => other,
        })
    }

    fn create_with(&self, cli: CloudCli, settings: &Value) -> Outcome {
        let mandate = Mandate { session: self, settings: Settings(settings) };
        match cli.program {
            CloudProgram::Aws => s3::create(&mandate, cli),
            _ => gcs::create(&mandate, cli),
        }
    }
}
