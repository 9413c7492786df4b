//! Flags that choose units, in Terragrunt's spelling where it has them.

use std::collections::BTreeMap;
use std::path::Path;

use heeler_run::{Changed, Partition, Session, Shard, Wave, changes_since};
use heeler_syntax::Diagnostic;
use heeler_terragrunt::Variables;
use heeler_units::{Filter, assignments, config_in};

use crate::context::Context;
use crate::error::Result;
use crate::ui;

#[derive(clap::Args, Default)]
pub(crate) struct ChangedArgs {
    /// Take only the units that the changes since this git ref can affect, uncommitted ones included
    #[arg(long, value_name = "REF")]
    pub changed: Option<String>,

    /// Tell why `--changed` takes each unit
    #[arg(long, requires = "changed")]
    pub why: bool,
}

impl ChangedArgs {
    /// What has changed for the units in and below `root`. `None` without the flag.
    pub(crate) fn find(
        &self,
        root: &Path,
        features: &BTreeMap<String, String>,
        context: &Context,
    ) -> Result<Option<Changed>> {
        let Some(reference) = &self.changed else { return Ok(None) };
        let changed = changes_since(reference, root, None, features, &context.directory)?;
        context.report(&changed.warning);
        Ok(Some(changed))
    }

    /// Tells on standard error why each of `taken` was, if asked, or that none was.
    pub(crate) fn explain<'p>(
        &self,
        changed: &Changed,
        taken: impl IntoIterator<Item = &'p Path>,
        context: &Context,
    ) {
        let reasons: Vec<_> =
            taken.into_iter().filter_map(|unit| changed.units.get_key_value(unit)).collect();
        if reasons.is_empty() {
            ui::to_stderr("no unit is affected by the changes");
        }
        for (unit, reason) in reasons.into_iter().filter(|_| self.why) {
            ui::to_stderr(format_args!("{}: {reason}", context.name(unit)));
        }
    }
}

/// Warns of each deleted unit. Its state is read only with a `session`.
pub(crate) fn warn_of_deleted(
    changed: &Changed,
    session: Option<&Session<'_>>,
    context: &Context,
) -> Result<()> {
    let warn = |unit: &str, what: String| {
        let warning = Diagnostic::unplaced(format!("the unit `{unit}` was deleted{what}"));
        let help = "deleting a unit destroys nothing; to remove its resources, restore it and destroy it first";
        context.report([&warning.with_help(help).into_warning()]);
    };
    let Some(session) = session else {
        changed.deleted.iter().for_each(|unit| {
            warn(
                &context.name(unit),
                "; `heeler plan --changed` lists what it leaves behind".to_owned(),
            )
        });
        return Ok(());
    };
    for left in session.left_behind(changed)? {
        let lines = left.resources.iter().flatten().map(|address| format!("\n  {address}"));
        match (left.details, lines.collect::<String>()) {
            (Some(cause), _) => {
                warn(&left.path, format!(", and what it leaves behind cannot be told: {cause}"))
            }
            (None, lines) if lines.is_empty() => {}
            (None, lines) => warn(&left.path, format!(", and leaves behind:{lines}")),
        }
    }
    Ok(())
}

#[derive(clap::Args)]
pub(crate) struct PartitionArgs {
    /// Take only this wave: the first depends on nothing, the second on the first. `3+` also takes all later ones
    #[arg(long, value_name = "W")]
    wave: Option<Wave>,

    /// Take only the Ith of N equal parts, for one of N runners
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl PartitionArgs {
    pub(crate) fn partition(&self) -> Partition {
        Partition { wave: self.wave, shard: self.shard }
    }
}

#[derive(clap::Args, Clone, Default)]
pub(crate) struct FilterArgs {
    /// Take only the units whose path matches
    #[arg(long, value_name = "GLOB", env = "TG_QUEUE_INCLUDE_DIR", value_parser = |text: &str| each(text, Filter::including_path))]
    queue_include_dir: Vec<Several>,

    /// Leave out the units whose path matches
    #[arg(long, value_name = "GLOB", env = "TG_QUEUE_EXCLUDE_DIR", value_parser = |text: &str| each(text, Filter::excluding_path))]
    queue_exclude_dir: Vec<Several>,

    /// Take units by `./path`, name, attribute, graph or git range; `!` leaves them out
    #[arg(long, value_name = "QUERY", env = "TG_FILTER", value_parser = |text: &str| each(text, Filter::parse))]
    filter: Vec<Several>,
}

type Parsed<T> = std::result::Result<T, String>;

#[derive(Clone)]
struct Several(Vec<Filter>);

fn each(text: &str, parse: fn(&str) -> Parsed<Filter>) -> Parsed<Several> {
    Filter::each(text, parse).map(Several)
}

impl FilterArgs {
    /// Whether the filters alone make a command take the units below this folder.
    pub(crate) fn ask_for_many(&self, context: &Context) -> bool {
        let lists = [&self.queue_include_dir, &self.queue_exclude_dir, &self.filter];
        let has_any = lists.into_iter().flatten().any(|several| !several.0.is_empty());
        // As in Terragrunt, such a variable does not widen a run in one unit to those inside it.
        has_any
            && !(self.is_ambient() && config_in(&context.workspace, &context.directory).is_some())
    }

    /// Whether all that filters is a list of folders in the environment, which is meant for `--all`.
    fn is_ambient(&self) -> bool {
        let is_ambient = |given: &[Several], name| {
            given.is_empty() || Variables::of_process().spelling_of(name).is_some()
        };
        self.filter.is_empty()
            && is_ambient(&self.queue_include_dir, "TG_QUEUE_INCLUDE_DIR")
            && is_ambient(&self.queue_exclude_dir, "TG_QUEUE_EXCLUDE_DIR")
    }

    pub(crate) fn into_filters(self) -> Vec<Filter> {
        [self.queue_include_dir, self.queue_exclude_dir, self.filter]
            .into_iter()
            .flatten()
            .flat_map(|several| several.0)
            .collect()
    }
}

#[derive(clap::Args, Default)]
pub(crate) struct FeatureArgs {
    /// Override the default of a `feature` block
    #[arg(long, value_name = "NAME=VALUE", env = "TG_FEATURE", value_parser = assignments)]
    feature: Vec<BTreeMap<String, String>>,
}

impl FeatureArgs {
    pub(crate) fn to_map(&self) -> BTreeMap<String, String> {
        self.feature.iter().flat_map(Clone::clone).collect()
    }
}
