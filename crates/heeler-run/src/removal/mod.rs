//! Destroys the units of a folder, and removes the folder once every state is known to be empty.
//!
//! All that can be foreseen is refused before the first destroy. Cut short anywhere, it can be run again.

mod aftermath;
mod contents;
mod ties;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use heeler_fs::{Disk, Files};
use heeler_process::{Lock, is_interrupted};
use heeler_units::{Filters, find_units, relative};

use crate::failure::Doing;
use crate::job::{self, Holdings};
use crate::names::lock_of;
use crate::state::{Backup, Record, Snapshot};
use crate::survey::Survey;
use crate::{Address, Failure, Outcome, Queue, Report, Selection, Session, Status, files};
use contents::Contents;

/// A folder that has passed every check, and what will go with it.
pub struct Removal {
    root: PathBuf,
    folder: PathBuf,
    queue: Queue,
    holdings: BTreeMap<PathBuf, Holdings>,
    /// In the order in which they are destroyed.
    pub units: Vec<DoomedUnit>,
}

pub struct DoomedUnit {
    pub path: PathBuf,
    pub resources: Vec<Address>,
    /// Each resource of which the cloud keeps something, with what that is.
    pub remnants: Vec<(Address, String)>,
}

impl Removal {
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    fn contents<'a>(&'a self, base: &'a Path) -> Contents<'a> {
        let holdings = self.holdings.values().collect();
        Contents { root: &self.root, folder: &self.folder, base, holdings }
    }
}

impl Session<'_> {
    /// Destroys nothing. The session's command must be `destroy`.
    ///
    /// With `is_only_stage`, the user has said that a backend which varies is deployed only as it is now.
    pub fn prepare_removal(&self, folder: &Path, is_only_stage: bool) -> Outcome<Removal> {
        let root = Disk.repository_of(folder.parent().unwrap_or(folder)).unwrap_or(folder);
        if Disk.real_path(&self.options.directory).starts_with(Disk.real_path(folder)) {
            return Err(Failure::new(
                "the working directory would be deleted too",
                "run this from a folder outside the tenant",
            ));
        }
        // Anywhere in the repository, as a unit in it may depend on the folder or share its state.
        self.require_checked_out(root)?;
        self.require_no_links(root, folder, &Survey::of(root)?)?;
        self.generate_stacks(folder, &Filters::none(folder))?;
        let (all, units) = (Survey::of(root)?, find_units(&Disk, folder)?);
        self.require_no_dependants(&units)?;
        self.require_no_shared_state(root, folder, &all)?;
        let queue = self.queue(Selection { units, addressed: HashSet::new() })?;
        let (mut holdings, mut doomed) = (BTreeMap::new(), Vec::new());
        let order = queue.graph.levels().concat().into_iter().rev();
        for node in order.filter(|node| *node < queue.graph.requested) {
            let unit = queue.directory(node);
            self.console.activity(unit, "reading its state");
            let own = job::holdings(self, unit)?;
            job::require_removable(self, unit, &own, is_only_stage)?;
            if own.state.is_some() && queue.withheld[node].is_some() {
                return Err(job::withheld(&self.name(unit)));
            }
            doomed.push(self.doom(unit, own.state.as_ref())?);
            holdings.insert(unit.to_owned(), own);
        }
        self.guard_destroy(&queue)?;
        self.require_nothing_unowned(folder)?;
        let (root, folder) = (root.to_owned(), folder.to_owned());
        let mut removal = Removal { root, folder, queue, holdings, units: doomed };
        removal.contents(&self.options.directory).worth_keeping(false)?;
        for unit in removal.units.iter_mut().filter(|unit| !unit.resources.is_empty()) {
            let forgotten = job::rehearse_destroy(self, &unit.path)?.into_iter();
            let stays = "It stays as it is, because the code only drops it from the state.";
            unit.remnants.extend(forgotten.map(|address| (address.masked(), stays.to_owned())));
            // Only now are the secrets of its inputs known, which a key may be.
            unit.resources = unit.resources.iter().map(Address::masked).collect();
        }
        Ok(removal)
    }

    fn doom(&self, unit: &Path, state: Option<&Snapshot>) -> Outcome<DoomedUnit> {
        let (mut resources, mut remnants) = (Vec::new(), Vec::new());
        for object in state.into_iter().flat_map(Snapshot::tracked) {
            if let Some(setting) = aftermath::protection_of(&object) {
                return Err(Failure::new(
                    format!(
                        "`{}` in `{}` has `{setting}`, so its destroy would fail",
                        object.address,
                        self.name(unit)
                    ),
                    "change that setting, and deploy the tenant once more",
                ));
            }
            remnants
                .extend(aftermath::remnant_of(&object).map(|text| (object.address.masked(), text)));
            resources.push(object.address);
        }
        Ok(DoomedUnit { path: unit.to_owned(), resources, remnants })
    }

    /// A unit succeeds only if its state has been read back, and is empty.
    pub fn destroy_for_removal(&self, removal: &Removal) -> Vec<Report> {
        removal.queue.schedule(&self.options, self.console, &|_, report| {
            let shown = removal.holdings.get(&report.unit).and_then(|own| own.state.as_ref());
            job::retire(self, shown, report)
        })
    }

    /// Removes the folder. Returns the folder of the backup, if anything had to be kept.
    ///
    /// `reports` are those of [`Self::destroy_for_removal`].
    pub fn finish_removal(
        &self,
        removal: &Removal,
        reports: &[Report],
    ) -> Outcome<Option<PathBuf>> {
        let Removal { root, folder, holdings, .. } = removal;
        if is_interrupted() {
            return Err(Failure::Interrupted);
        }
        let is_empty = |unit: &PathBuf| {
            let status = reports.iter().find(|report| report.unit == *unit).map(|own| &own.status);
            let was_empty = holdings.get(unit).is_some_and(|own| own.state.is_none());
            matches!(status, Some(Status::Succeeded | Status::NotDeployed))
                || (was_empty && matches!(status, Some(Status::Excluded)))
        };
        let stays = |unit: &Path| {
            Failure::new(
                format!(
                    "`{}` stays, as `{}` may still be deployed",
                    self.name(folder),
                    self.name(unit)
                ),
                "mend the cause, then run the same command again",
            )
        };
        let units = find_units(&Disk, folder)?;
        if let Some(unit) = units.iter().chain(holdings.keys()).find(|unit| !is_empty(unit)) {
            return Err(stays(unit));
        }
        let mut kept = removal.contents(&self.options.directory).worth_keeping(true)?;
        let mut locks = Vec::new();
        for unit in &units {
            locks.push(Lock::acquire(&lock_of(unit), &self.name(unit), "tenant delete", false)?);
            // Another run may have deployed it since its turn.
            let record = Record::read(unit)?;
            let home = record.as_ref().and_then(Record::current);
            if home.map_or(Ok(false), |home| home.held().map(|held| !held.is_empty()))?
                || home.is_some_and(|home| !home.deployed.is_empty())
            {
                return Err(stays(unit));
            }
        }
        let emptied = emptied_files(removal)?;
        kept.extend(emptied.iter().filter(|path| Snapshot::is_held_at(path)).cloned());
        let backup = Backup::new(root);
        for path in &kept {
            // Under its own name, a `terragrunt.hcl` would make a unit of the backup.
            let name = format!("{}.deleted", relative(path, root));
            files::read(path)?.map(|bytes| backup.keep(&name, &bytes)).transpose()?;
        }
        fs::remove_dir_all(folder).doing("remove", folder)?;
        emptied.iter().try_for_each(|path| files::remove(path))?;
        for path in emptied.iter().chain([folder]) {
            let above = path.ancestors().skip(1).take_while(|above| *above != root);
            _ = above.filter(|above| above.exists()).try_for_each(fs::remove_dir);
        }
        Ok((!kept.is_empty()).then_some(backup.directory))
    }
}

/// The empty local states that lie elsewhere in the repository, and the engine's backups of them.
fn emptied_files(removal: &Removal) -> Outcome<Vec<PathBuf>> {
    let (root, mut found) = (Disk.real_path(&removal.root), Vec::new());
    for layout in removal.holdings.values().filter_map(|own| own.files.as_ref()) {
        for (_, path) in layout.states(Path::new("/"))? {
            let real = Disk.real_path(&path);
            let Ok(inside) = real.strip_prefix(&root) else { continue };
            let path = removal.root.join(inside);
            if !path.starts_with(&removal.folder) && !Snapshot::is_held_at(&path) {
                found.extend([path.with_added_extension("backup"), path]);
            }
        }
    }
    Ok(found)
}
