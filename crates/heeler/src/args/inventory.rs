//! What the commands that ask the clouds for their tenants share.

use clap::ValueEnum;
use clap_complete::ArgValueCandidates;
use heeler_inventory::{Report, Survey};
use heeler_syntax::{Diagnostic, Diagnostics, Trouble};

use super::candidates;
use super::driver::{watch_interrupts, with_session};
use super::scope::ScopeArgs;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ui;

#[derive(clap::Args)]
pub(crate) struct SurveyArgs {
    /// The foundation [default: the only one, else the one set with `heeler config set-foundation`]
    #[arg(add = ArgValueCandidates::new(candidates::foundations))]
    foundation: Option<String>,

    /// Only this platform
    #[arg(long, short, add = ArgValueCandidates::new(candidates::platforms))]
    platform: Option<String>,

    /// For collie's scripts. heeler keeps no cache, so every run asks the cloud
    #[arg(long)]
    refresh: bool,
}

impl SurveyArgs {
    /// With `is_joined`, each tenant has its link. Fails unless some platform has answered.
    pub(crate) fn take(&self, is_joined: bool, context: &Context) -> Result<Survey> {
        let (foundation, named) = (self.foundation.clone(), Default::default());
        let scope = ScopeArgs { foundation, platform: None, module: None, named };
        let (foundation, _) = scope.resolve(false, ui::can_ask(), context)?;
        let platforms = foundation.platforms_in_scope(self.platform.as_deref())?;
        let repository = context.repository()?;
        let mut survey = Survey::take(&repository, &platforms);
        for platform in &survey.skipped {
            ui::to_stderr(format_args!(
                "skipping `{}`, which is not on AWS, Azure or Google Cloud",
                platform.id
            ));
        }
        if !survey.has_answer() && survey.problems.0.is_empty() {
            return Err(Error::new(
                "there is no platform to ask for its tenants",
                "a platform's README needs `aws`, `azure` or `gcp` in its front matter; `heeler tenant units` shows the tenants in the repository",
            ));
        } else if !survey.has_answer() {
            // The exit code is the same however many platforms fail.
            let flaw = |error: Diagnostic| Diagnostic { trouble: Trouble::Flaw, ..error };
            return Err(Error(Diagnostics(survey.problems.0.into_iter().map(flaw).collect())));
        }
        if is_joined {
            watch_interrupts()?;
            ui::to_stderr("reading the units' states");
            with_session(context, false, |session| {
                survey.join(&repository, session, &context.directory)
            });
            if heeler_process::is_interrupted() {
                return Err(heeler_run::Failure::Interrupted.into());
            }
        }
        Ok(survey)
    }
}

#[derive(clap::Args)]
pub(crate) struct ReportArgs {
    /// How to print the result
    #[arg(long, short, visible_alias = "format", value_enum, default_value_t)]
    output: Output,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Output {
    #[default]
    #[value(alias = "text")]
    Table,
    Csv,
    Json,
    Yaml,
}

impl ReportArgs {
    pub(crate) fn print(&self, report: Report) {
        match self.output {
            Output::Table => ui::to_stdout(ui::table_of(report.table.header, report.table.rows)),
            Output::Csv => ui::data_to_stdout(report.csv.to_csv()),
            Output::Json => ui::json_to_stdout(&report.document),
            Output::Yaml => ui::data_to_stdout(report.to_yaml()),
        }
    }
}
