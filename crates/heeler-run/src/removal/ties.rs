//! What ties a folder to the rest of the repository, so that it cannot go by itself.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use heeler_check::{Checker, Policy, Settings, StageChoice};
use heeler_eval::Phase;
use heeler_fs::{Disk, Files};
use heeler_project::{Project, Request, Stage};
use heeler_syntax::{Diagnostic, Span};
use heeler_units::{Inert, UnitHost};
use heeler_value::Value;

use crate::state::ConfiguredBackend;
use crate::survey::Survey;
use crate::{Failure, Outcome, Session, cached_download};

const BY_HAND: &str =
    "destroy its units with `heeler run --all -- destroy`, then delete the folder yourself";

/// Runs nothing, and has a stage's variables over those of this process.
struct InStage<'a>(&'a Stage);

impl UnitHost for InStage<'_> {
    fn phase(&self) -> Phase {
        Phase::Preview
    }

    fn environment(&self, name: &str, span: Span) -> Option<Value> {
        let given = self.0.environment.get(name).map(|text| text.as_str().into());
        given.or_else(|| Inert::default().environment(name, span))
    }

    fn forgives_unset_variables(&self) -> bool {
        true
    }
}

impl Session<'_> {
    /// A unit that is reached through a link has another path, and so may have another state.
    pub(super) fn require_no_links(&self, root: &Path, folder: &Path, all: &Survey) -> Outcome {
        let real = Disk.real_path(folder);
        let inside = folder.strip_prefix(root).unwrap_or(folder);
        let is_linked = |unit: &&PathBuf| {
            let is_in_it = |path: &Path| Disk.real_path(path).starts_with(&real);
            let has_file_there =
                || heeler_units::config_in(self.workspace, unit).is_some_and(|own| is_in_it(&own));
            !unit.starts_with(folder) && (is_in_it(unit) || has_file_there())
        };
        let behind = all.linked.iter().find(|unit| unit.starts_with(folder));
        let message = if real != Disk.real_path(root).join(inside) {
            format!("`{}` is reached through a symbolic link", self.name(folder))
        } else if let Some(unit) = behind {
            format!("`{}` is a unit behind a symbolic link", self.name(unit))
        } else if let Some(unit) = all.linked.iter().chain(&all.units).find(is_linked) {
            format!(
                "the unit `{}` is a symbolic link into `{}`",
                self.name(unit),
                self.name(folder)
            )
        } else {
            return Ok(());
        };
        Err(Failure::new(format!("{message}, so heeler cannot account for its state"), BY_HAND))
    }

    /// Even a dependant that is not deployed could no longer be run.
    pub(super) fn require_no_dependants(&self, units: &[PathBuf]) -> Outcome {
        let pairs = self.dependants_of(&units.iter().map(PathBuf::as_path).collect())?;
        let line = |(unit, target): &(PathBuf, PathBuf)| {
            format!("\n  {} depends on {}", self.name(unit), self.name(target))
        };
        if pairs.is_empty() {
            return Ok(());
        }
        Err(Failure::new(
            format!(
                "units outside the tenant depend on it:{}",
                pairs.iter().map(line).collect::<String>()
            ),
            "take those dependencies out and deploy, or delete those units first",
        ))
    }

    /// In a fresh clone, no record tells that another unit has the same state.
    pub(super) fn require_no_shared_state(
        &self,
        root: &Path,
        folder: &Path,
        all: &Survey,
    ) -> Outcome {
        let units = [&all.units[..], &all.linked].concat();
        let (mut sharers, mut found) = (BTreeMap::<String, Vec<PathBuf>>::new(), Vec::new());
        // As this run finds them, and as the repository's stages would.
        for settings in [Settings::default(), Settings::find(folder, &self.workspace.sources)?] {
            let request = self.request_of(&settings, root)?;
            for stage in request.stages.iter().chain([&request.common]) {
                let host = InStage(stage);
                for unit in &units {
                    if let Some(own) = ConfiguredBackend::signature_of(self.context(&host), unit) {
                        sharers.entry(own).or_default().push(unit.clone());
                    }
                }
            }
            // `check` also sees a backend in a module's own code, but only if it can simulate the unit.
            found.extend(self.checked_sharers(&request, root, &units)?);
        }
        for sharers in sharers.values().chain(&found) {
            let (own, others): (Vec<_>, Vec<_>) =
                sharers.iter().partition(|unit| unit.starts_with(folder));
            if let Some((own, other)) = own.first().zip(others.first()) {
                return Err(Failure::new(
                    format!(
                        "`{}` keeps its state in the same place as `{}`",
                        self.name(own),
                        self.name(other)
                    ),
                    "a destroy would take that unit's resources; give one of them a backend key of its own",
                ));
            }
        }
        Ok(())
    }

    /// With every stage of `settings`, and no unit excluded.
    fn request_of(&self, settings: &Settings, root: &Path) -> Outcome<Request> {
        let own = settings.request(&self.options.directory);
        let mut request = Request {
            base: root.join(&own.base),
            excluded: Default::default(),
            features: self.options.features.clone(),
            ..own
        };
        settings.add_stages(StageChoice::default(), &mut request, self.workspace.files())?;
        Ok(request)
    }

    /// Each group of `units` that `check` finds to have one state.
    fn checked_sharers(
        &self,
        request: &Request,
        root: &Path,
        units: &[PathBuf],
    ) -> Outcome<Vec<Vec<PathBuf>>> {
        let project = Project::new(self.workspace, request, &cached_download, &[root.to_owned()]);
        let rule = "shared-state-key".parse().map_err(Diagnostic::unplaced)?;
        let policy = Policy { select: vec![rule], ignore: Vec::new() };
        // What the settings tell `check` to keep quiet about still counts here.
        let checked =
            Checker::new(&project, &Settings::default(), &policy).check_units(units.to_vec())?;
        Ok(checked.findings.into_iter().map(|finding| finding.roots).collect())
    }

    /// A unit that was deleted from the folder by hand is no longer destroyed with it.
    pub(super) fn require_nothing_unowned(&self, folder: &Path) -> Outcome {
        let unowned = self.unowned_in(folder)?;
        let left = unowned.units.iter().map(|unit| match &unit.details {
            Some(cause) => format!("{}: {cause}", unit.path),
            None => format!("{}: its state still tracks something", unit.path),
        });
        let lines: Vec<String> = left.chain(unowned.doubts).collect();
        if lines.is_empty() {
            return Ok(());
        }
        Err(Failure::new(
            format!(
                "a unit that was deleted from the tenant may still be deployed:\n  {}",
                lines.join("\n  ")
            ),
            "restore that unit from git, so that it is destroyed with the others",
        ))
    }
}
