//! State that no unit owns any more, as after a folder was deleted by hand. The search changes nothing.

mod history;
mod neighbours;

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use heeler_fs::{Disk, Files};
use heeler_syntax::Diagnostic;
use heeler_units::{Context, Inert, Workspace, config_in};

use crate::setup::Setup;
use crate::state::{Access, ConfiguredBackend, Place, Record, Snapshot};
use crate::survey::Survey;
use crate::{Address, DeletedUnit, Failure, Outcome, Queue, Session, Summary, files};

#[derive(Default)]
pub(crate) struct Unowned {
    pub units: Vec<DeletedUnit>,
    /// Why there may be more.
    pub doubts: Vec<String>,
}

/// The states that each folder had when it was a unit.
type Traces = BTreeMap<PathBuf, Outcome<Vec<Snapshot>>>;

/// What the units of today lay claim to.
#[derive(Default)]
struct Claims {
    lineages: HashSet<String>,
    /// A fresh clone has no records, so the configuration counts too.
    signatures: HashSet<String>,
}

impl Session<'_> {
    /// Adds to `summary` the deleted units among those of `queue` whose states still track something.
    pub(crate) fn add_unowned(&self, summary: &mut Summary, queue: &Queue) {
        let is_due = summary.partition.is_first() && !heeler_process::is_interrupted();
        let Some(folder) = queue.whole_folder.as_ref().filter(|_| is_due) else { return };
        let Unowned { units, mut doubts } = self.unowned_in(folder).unwrap_or_else(|failure| {
            Unowned { doubts: vec![failure.headline()], ..Unowned::default() }
        });
        summary.deleted = units;
        // A pipeline plans in shallow clones, and leaves the search to its scheduled job.
        let is_search = summary.kind == crate::SummaryKind::Drift;
        doubts.extend((is_search && history::is_shallow(folder)).then(|| {
            "this clone is shallow, so it does not know which units earlier commits deleted".into()
        }));
        if !doubts.is_empty() {
            let message = "cannot tell whether a deleted unit has left state behind";
            self.warn_of(Diagnostic::unplaced(format!("{message}:\n  {}", doubts.join("\n  "))));
        }
    }

    pub(crate) fn unowned_in(&self, folder: &Path) -> Outcome<Unowned> {
        let root = Disk.repository_of(folder).unwrap_or(folder);
        let (mut traces, mut records, mut doubts) = (Traces::new(), Vec::new(), Vec::new());
        for holder in Survey::of(folder)?.own_folders {
            let Some(record) = Record::read(&holder)? else { continue };
            if config_in(self.workspace, &holder).is_some() {
                records.push((holder, record));
            } else if record.has_deployed() {
                traces.insert(holder, self.recorded_states(&record));
            }
        }
        let claims = OnceCell::new();
        let claims = || claims.get_or_init(|| self.claims(root)).as_ref().map_err(Clone::clone);
        for (unit, file) in neighbours::abandoned_files(root, folder, &records, self.workspace) {
            let name = file.to_string_lossy();
            if Snapshot::is_held_at(&file)
                && !claims()?.signatures.iter().any(|own| own.contains(&*name))
            {
                add(&mut traces, unit, Snapshot::read(&file).map(Vec::from_iter));
            }
        }
        let mut deletions = history::deletions(root, folder, self.workspace, &mut doubts)?;
        deletions.retain(|deletion| !traces.contains_key(&deletion.unit));
        if !deletions.is_empty() {
            let signatures = &claims()?.signatures;
            for (unit, states) in self.read_deleted(root, deletions, signatures)? {
                match states {
                    Ok(states) => add(&mut traces, unit, Ok(states)),
                    Err(failure) => {
                        doubts.push(format!("{}: {}", self.name(&unit), failure.headline()))
                    }
                }
            }
        }
        let mut units = Vec::new();
        for (unit, mut states) in traces {
            if let Ok(states) = &mut states {
                states.retain(|state| !state.is_empty());
                if !states.is_empty() {
                    let claims = claims()?;
                    states.retain(|state| !claims.lineages.contains(state.lineage()));
                }
            }
            let left = self.deleted_unit(&unit, states);
            units.extend(Some(left).filter(|left| left.resources.as_deref() != Some(&[])));
        }
        Ok(Unowned { units, doubts })
    }

    /// What `states` track, as a summary tells it.
    pub(crate) fn deleted_unit(&self, unit: &Path, states: Outcome<Vec<Snapshot>>) -> DeletedUnit {
        let resources = states.and_then(|states| {
            if states.iter().any(Snapshot::is_encrypted) {
                return Err(Failure::new("its state is encrypted", ""));
            }
            let mut addresses: Vec<Address> = states.iter().flat_map(Snapshot::addresses).collect();
            addresses.sort();
            addresses.dedup();
            // A key may be a dependency's secret.
            Ok(addresses.iter().map(Address::masked).collect())
        });
        let details = resources.as_ref().err().map(Failure::headline);
        DeletedUnit { path: self.name(unit), resources: resources.ok(), details }
    }

    /// The states in each place that `record` has deployed to.
    fn recorded_states(&self, record: &Record) -> Outcome<Vec<Snapshot>> {
        let scratch = files::scratch_directory(&std::env::temp_dir())?;
        let (engine, code) = (self.engine(None)?, scratch.path().join("code"));
        files::create_private_directory(&code)?;
        let (mut environment, variables) = Default::default();
        self.act_as(&Default::default(), &mut environment)?;
        let setup = &Setup::default();
        let access =
            Access { engine: &engine, setup, directory: &code, environment, variables, lock: None };
        let mut states = Vec::new();
        for home in record.homes.iter().filter(|home| !home.deployed.is_empty()) {
            let place: Place = home.place();
            states.extend(access.read(&place)?.into_values());
        }
        Ok(states)
    }

    fn claims(&self, root: &Path) -> Outcome<Claims> {
        let (Survey { units, linked, .. }, mut claims) = (Survey::of(root)?, Claims::default());
        for unit in units.iter().chain(&linked) {
            let homes = Record::read(unit)?.into_iter().flat_map(|record| record.homes);
            claims.lineages.extend(homes.flat_map(|home| home.deployed.into_values()));
            claims.signatures.extend(self.signature(unit, self.workspace));
        }
        Ok(claims)
    }

    /// Equal for two units whose configurations name the same state.
    pub(crate) fn signature(&self, unit: &Path, workspace: &Workspace) -> Option<String> {
        let host = &Inert { forgives_unset_variables: true };
        ConfiguredBackend::signature_of(Context { workspace, ..self.context(host) }, unit)
    }
}

fn add(traces: &mut Traces, unit: PathBuf, states: Outcome<Vec<Snapshot>>) {
    match (traces.entry(unit).or_insert_with(|| Ok(Vec::new())), states) {
        (Ok(known), Ok(more)) => known.extend(more),
        (known, Err(failure)) => *known = Err(failure),
        (Err(_), Ok(_)) => {}
    }
}
