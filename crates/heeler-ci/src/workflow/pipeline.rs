//! The waves, runners and shell commands of a workflow, whichever system runs it.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use heeler_repo::Cloud;

use super::settings::Settings;

/// About how many units one runner gets, unless `--shards` says otherwise.
const UNITS_PER_SHARD: usize = 50;

/// Each wave costs an approval. Any deeper units go into the last, and are ordered on its runners.
const MAX_WAVES: usize = 10;

/// Where jobs keep plans and reports, from the root of the checkout. No unit's copy takes a hidden folder.
pub(super) const SCRATCH: &str = ".heeler";

pub(super) struct Wave {
    pub number: usize,
    /// What `--wave` gets.
    pub flag: String,
    pub shards: usize,
}

/// Its commands name no unit, so they hold as units come and go.
pub(super) struct Pipeline<'a> {
    pub settings: &'a Settings,
    pub waves: Vec<Wave>,
    /// For work over all units at once.
    pub shards: usize,
    pub clouds: &'a BTreeSet<Cloud>,
}

impl<'a> Pipeline<'a> {
    pub(super) fn new(
        settings: &'a Settings,
        sizes: &[usize],
        clouds: &'a BTreeSet<Cloud>,
        most_shards: usize,
    ) -> Self {
        let wanted = settings.shards.map(|shards| usize::from(shards.get()));
        let shards_for = |units: usize| {
            wanted.unwrap_or(units.div_ceil(UNITS_PER_SHARD)).min(units).clamp(1, most_shards)
        };
        let last = sizes.len().min(MAX_WAVES);
        let wave = |number: usize| {
            let (end, rest) = if number == last { (sizes.len(), "+") } else { (number, "") };
            let shards = shards_for(sizes[number - 1..end].iter().sum());
            Wave { number, flag: format!("{number}{rest}"), shards }
        };
        Self {
            settings,
            waves: (1..=last).map(wave).collect(),
            shards: shards_for(sizes.iter().sum()),
            clouds,
        }
    }
}

/// The commands read the variables `SHARD`, `SHARDS`, `WAVE` and `BASE`, and start at the root.
impl Pipeline<'_> {
    pub(super) fn heeler(&self, command: &str) -> String {
        let directory = (self.settings.directory != ".")
            .then(|| format!(" --working-dir={}", quoted(&self.settings.directory)));
        format!("heeler{} {command}", directory.unwrap_or_default())
    }

    /// A command over this runner's part of the selected units.
    pub(super) fn survey(&self, command: &str) -> String {
        let (settings, mut words) = (self.settings, vec![command.to_owned()]);
        words.extend(settings.foundation.iter().map(|id| quoted(id)));
        words.extend(settings.platform.iter().map(|id| format!("--platform={}", quoted(id))));
        words.extend(settings.module.iter().map(|path| format!("--module={}", quoted(path))));
        words.extend(settings.tenants.iter().map(|name| format!("--tenant={}", quoted(name))));
        words.extend(settings.bootstrap.then(|| "--bootstrap".to_owned()));
        words.extend(settings.tenants_only.then(|| "--tenants-only".to_owned()));
        words.extend(settings.details.then(|| "--details".to_owned()));
        self.heeler(&format!("{} --shard \"$SHARD/$SHARDS\" {}", words.join(" "), report_flag()))
    }

    pub(super) fn preview(&self) -> String {
        self.survey("plan") + " --changed \"$BASE\" --why -- -lock=false"
    }

    pub(super) fn plan(&self) -> String {
        self.survey("plan")
            + &format!(" --wave \"$WAVE\" --out \"$PWD/{SCRATCH}/plan\" -- -lock=false")
    }

    pub(super) fn apply(&self) -> String {
        let flag = |name: &str, value: Option<NonZeroUsize>| {
            value.map(|value| format!(" --{name} {value}")).unwrap_or_default()
        };
        let rollout = flag("canary", self.settings.canary)
            + &flag("max-failures", self.settings.max_failures);
        self.heeler(&format!(
            "apply \"$PWD/{SCRATCH}/plan\" {} --skip-applied{rollout} -- -lock-timeout=5m",
            report_flag()
        ))
    }

    /// Merges the shards' reports into `summary.md`, and leaves heeler's detailed exit code in `status`.
    pub(super) fn merge(&self) -> String {
        let details = if self.settings.details { " --details" } else { "" };
        format!(
            "mkdir -p {SCRATCH}\nstatus=0\nheeler report {SCRATCH}/reports/*.json{details} --format markdown --detailed-exitcode > {SCRATCH}/summary.md || status=$?\n\
             if [ ! -s {SCRATCH}/summary.md ]; then\n  echo 'No summary could be made. The logs of the jobs tell why.' > {SCRATCH}/summary.md\n  status=1\nfi\n"
        )
    }

    pub(super) fn setup(&self) -> String {
        self.settings.install.as_ref().map_or_else(
            || "if ! command -v heeler; then\n  echo 'heeler is not on PATH: write this workflow again with --install or --image' >&2\n  exit 1\nfi\n".to_owned(),
            |command| format!("{}\n", command.trim()),
        )
    }
}

/// Fails if a unit did, or with `fails_on_findings` if anything is left to do.
pub(super) fn verdict(status: &str, fails_on_findings: bool) -> String {
    let is = |code: u8| format!("test \"${status}\" = {code}");
    if fails_on_findings { is(0) } else { format!("{} || {}", is(0), is(2)) }
}

fn report_flag() -> String {
    format!("--report \"$PWD/{SCRATCH}/reports/$SHARD.json\"")
}

/// Only a NUL cannot be quoted, and the settings hold none.
fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
