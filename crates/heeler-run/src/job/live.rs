//! `foundation test --live`: apply a test unit, plan it again, and destroy it.

use heeler_process::{Secrets, is_interrupted};
use heeler_repo::Cloud;
use heeler_syntax::{Diagnostic, Diagnostics};

use super::Job;
use super::own_state::UNSAVED_FILE;
use super::plan::Fresh;
use crate::engine::{Document, Origin, StateUse, Step};
use crate::files::name_of;
use crate::state::Snapshot;
use crate::{Action, EngineCommand, Failure, Live, Outcome, Report, Status, TestRun, TestVerdict};

/// Stands in the place of a test file's name.
const SUITE: &str = "live";

/// The settings by which a provider acts as another identity than the one that is signed in.
const OWN_IDENTITIES: [&str; 3] = ["assume_role", "impersonate_service_account", "client_id"];

fn steps(plan: &Fresh) -> impl Iterator<Item = &Step> {
    let all = plan.document.iter().flat_map(|document: &Document| &document.resource_changes);
    all.filter(|step| step.action().is_some())
}

fn verdict_of<T>(outcome: &Outcome<T>) -> TestVerdict {
    if outcome.is_ok() { TestVerdict::Passed } else { TestVerdict::Failed }
}

impl Job<'_> {
    /// `providers` is the backplane's `config_tf`.
    pub(super) fn test_live(
        &mut self,
        live: Live,
        providers: Option<&str>,
        report: &mut Report,
    ) -> Outcome {
        self.guard_arguments(&EngineCommand::named("destroy"))?;
        self.ensure_init()?;
        match self.own_state(StateUse::Changes)? {
            Some(_) if live.only_cleans_up => return self.clean_up(),
            None if live.only_cleans_up => return Ok(()),
            Some(state) => {
                return Err(Failure::new(
                    format!("`{}` is deployed already, with {}", self.name(), state.describe()),
                    format!("a live test would destroy that; {}", self.how_to_remove()),
                ));
            }
            None => {}
        }
        let plan = self.first_live_plan()?;
        let account = steps(&plan).find(|step| {
            Cloud::ALL.iter().any(|cloud| cloud.account_resource() == Some(&step.kind))
        });
        if let Some(step) = account.filter(|_| !live.creates_accounts) {
            report.status = Status::Excluded;
            report.summary = Some(format!(
                "it creates a `{}`, which no destroy removes at once; `--create-accounts` allows that",
                step.kind
            ));
            return Ok(());
        }
        if !self.setup.provider_needs.is_empty()
            && !providers.is_some_and(|code| OWN_IDENTITIES.iter().any(|it| code.contains(it)))
        {
            self.session.console.note(&format!(
                "{} runs as whoever is signed in; that tests its backplane only if you have no other rights",
                self.name()
            ));
        }

        let (planning, applying) = (EngineCommand::named("plan"), EngineCommand::named("apply"));
        let apply = self.apply_of(&plan.file, &planning, &applying)?;
        self.trusts_plan_file = true;
        let applied = self.command(&apply).map(drop);
        let settled = applied.is_ok().then(|| self.require_settled());
        let removed = self.clean_up();

        let verdicts = [
            ("apply", verdict_of(&applied)),
            ("plan again", settled.as_ref().map_or(TestVerdict::Skipped, verdict_of)),
            ("destroy", verdict_of(&removed)),
        ];
        let run = |(name, verdict): (&str, _)| TestRun {
            file: SUITE.to_owned(),
            name: name.to_owned(),
            verdict,
        };
        report.tests = verdicts.map(run).into();
        match (applied.and(settled.unwrap_or(Ok(()))), removed) {
            // What is left behind costs money, so it comes first.
            (Err(failure), Err(left)) => {
                Err(Diagnostics([left.diagnostics().0, failure.diagnostics().0].concat()).into())
            }
            (tested, removed) => tested.and(removed),
        }?;
        let count = steps(&plan).count();
        let noun = if count == 1 { "resource" } else { "resources" };
        report.summary = Some(format!("{count} {noun} applied, unchanged and destroyed"));
        Ok(())
    }

    /// The test ends with a destroy, so it starts only if that would remove nothing but what it makes.
    fn first_live_plan(&mut self) -> Outcome<Fresh> {
        let plan = self.make_plan(&EngineCommand::named("plan"))?;
        let secrets = plan.document.as_ref().map(Document::secrets).unwrap_or_default();
        let adopted = steps(&plan)
            .find(|step| step.action() != Some(Action::Create) || !step.change.importing.is_null())
            .map(|step| step.address.hiding(&secrets));
        match adopted {
            Some(address) => Err(Failure::new(
                format!(
                    "`{}` does not create `{address}`, and a live test would destroy it",
                    self.name()
                ),
                "give the test unit inputs with which the block imports nothing",
            )),
            None => Ok(plan),
        }
    }

    fn require_settled(&mut self) -> Outcome {
        let Some(document) = self.make_plan(&EngineCommand::named("plan"))?.document else {
            return Ok(());
        };
        let secrets: Secrets = document.secrets();
        let changes = document.changes(name_of(self.unit()), &secrets);
        if changes.is_empty() {
            return Ok(());
        }
        let resources = changes.resources.iter().map(|change| match &change.attributes[..] {
            [] => change.address.to_string(),
            attributes => format!("{} ({})", change.address, attributes.join(", ")),
        });
        let outputs = changes.outputs.iter().map(|name| format!("output.{name}"));
        Err(Failure::new(
            format!(
                "a second plan of `{}` still has changes:\n  {}",
                self.name(),
                resources.chain(outputs).collect::<Vec<_>>().join("\n  ")
            ),
            "every tenant would show this as drift; write each value as the provider reads it back",
        ))
    }

    /// Runs after a failure and after an interrupt too.
    fn clean_up(&mut self) -> Outcome {
        let destroy =
            self.merged(&EngineCommand::named("destroy"))?.without(|it| it.name == "json");
        let destroy = destroy.with(Origin::Heeler, &["-auto-approve", "-input=false"])?;
        self.is_cleaning_up = true;
        let destroyed = self.with_error_rules(|job| job.command(&destroy));
        self.is_cleaning_up = false;
        let unsaved = self.workdir.path.join(UNSAVED_FILE);
        let left = match Snapshot::read(&unsaved)?.filter(|state| !state.is_empty()) {
            Some(state) => Ok(Some(state)),
            // After an interrupt no engine starts to read a remote state.
            None if is_interrupted() && matches!(destroyed, Ok(Some(_))) => Ok(None),
            None => self.current_state(),
        };
        let message = match left.map(|state| state.filter(|state| !state.is_empty())) {
            Ok(None) => return destroyed.map(drop),
            Ok(Some(state)) => {
                let addresses = state.addresses().into_iter().map(|it| it.masked().to_string());
                let lines = addresses.collect::<Vec<_>>().join("\n  ");
                format!("`{}` could not remove these:\n  {lines}", self.name())
            }
            Err(failure) => {
                format!(
                    "cannot tell what `{}` has left behind: {}",
                    self.name(),
                    failure.headline()
                )
            }
        };
        let left = Diagnostic::unplaced(message).with_help(self.how_to_remove());
        let causes = destroyed.err().into_iter().flat_map(|failure| failure.diagnostics().0);
        Err(Diagnostics(std::iter::once(left).chain(causes).collect()).into())
    }

    fn how_to_remove(&self) -> String {
        let foundations = crate::Foundations::around(self.unit(), self.session.workspace);
        let flags = foundations.holding(self.unit()).and_then(|it| it.flags_for(self.unit()));
        format!(
            "remove it with `heeler foundation test {} --live --clean-up`",
            flags.unwrap_or_default()
        )
    }
}
