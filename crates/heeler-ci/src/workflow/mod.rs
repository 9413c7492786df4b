//! A workflow that checks, plans, applies wave by wave, and looks for drift.

mod cloud;
mod fleet;
mod github;
mod gitlab;
mod pipeline;
mod settings;
#[cfg(test)]
mod tests;
mod trust;

use std::collections::BTreeSet;

use heeler_repo::Cloud;
use heeler_syntax::Diagnostic;
use serde_json::{Value, json};

pub use fleet::Fleet;
use pipeline::Pipeline;
pub use settings::{Approval, Settings, System};
pub use trust::{Origin, Trust};

const HEADER: &str = "\
# Written by `heeler pipeline`. It names no unit, so it holds as tenants come and go.
# Write it again when the units need more waves or more runners.
";

pub struct Workflow {
    /// Where the system looks for it, from the repository's root.
    pub path: &'static str,
    pub text: String,
    pub shards_per_wave: Vec<usize>,
    /// The CI variables that the user must set.
    pub variables: Vec<String>,
    /// `None` if no job signs in to a cloud.
    pub trust: Option<Trust>,
    pub next_steps: Vec<String>,
}

impl Workflow {
    /// `sizes` has the number of units in each wave.
    pub fn new(
        system: System,
        settings: &Settings,
        sizes: &[usize],
        clouds: &BTreeSet<Cloud>,
    ) -> Result<Self, Diagnostic> {
        settings.check()?;
        let (path, most_shards) = match system {
            System::Github => (".github/workflows/heeler.yml", github::MAX_SHARDS),
            System::Gitlab => (".gitlab-ci.yml", gitlab::MAX_SHARDS),
        };
        if settings.shards.is_some_and(|wanted| usize::from(wanted.get()) > most_shards) {
            return Err(Diagnostic::unplaced(format!(
                "this system takes at most {most_shards} shards"
            ))
            .with_help("give a lower `--shards`"));
        }
        let pipeline = Pipeline::new(settings, sizes, clouds, most_shards);
        let (document, mut next_steps) = match system {
            System::Github => (github::workflow(&pipeline), github::next_steps(&pipeline)),
            System::Gitlab => (gitlab::workflow(&pipeline), gitlab::next_steps(&pipeline)),
        };
        let variables: Vec<_> = clouds.iter().flat_map(|cloud| cloud::variables(*cloud)).collect();
        let trust = (!variables.is_empty()).then(|| Trust::new(system, settings, clouds));
        if let Some(trust) = &trust {
            next_steps.extend(trust.caveats.iter().cloned());
            let keys = clouds.iter().filter_map(|cloud| trust.front_matter(*cloud));
            let keys = keys.map(|keys| to_yaml(&keys)).collect::<Result<String, _>>()?;
            next_steps.push(format!(
                "Let each cloud trust these tokens. For the hub's bootstrap, add its keys to the front matter of the platform's README, and deploy it:\n{}",
                keys.trim_end()
            ));
            let lines = variables.iter().map(|(name, value)| format!("\n{name}: {value}"));
            next_steps.push(format!("Set these CI variables:{}", lines.collect::<String>()));
        } else {
            next_steps.push("No cloud was found to sign in to. If the units need one, write this again with `--cloud`.".to_owned());
        }
        next_steps.extend((settings.install.is_none() && settings.image.is_none()).then(|| "Unless the runners have heeler and the engine, write this again with `--install` or `--image`.".to_owned()));
        let shards_per_wave = pipeline.waves.iter().map(|wave| wave.shards).collect();
        let variables = variables.into_iter().map(|(name, _)| name).collect();
        let text = with_header(&document)?;
        Ok(Self { path, text, shards_per_wave, variables, trust, next_steps })
    }
}

/// With an empty line before each top-level key.
fn with_header(document: &Value) -> Result<String, Diagnostic> {
    let mut entries = document.as_object().into_iter().flatten();
    entries.try_fold(HEADER.to_owned(), |text, (key, value)| {
        Ok(text + "\n" + &to_yaml(&json!({ key: value }))?)
    })
}

fn to_yaml(document: &Value) -> Result<String, Diagnostic> {
    let options =
        serde_saphyr::ser_options! { compact_list_indent: false, folded_wrap_chars: usize::MAX };
    serde_saphyr::to_string_with_options(document, options)
        .map_err(|error| Diagnostic::unplaced(format!("cannot write the workflow: {error}")))
}
