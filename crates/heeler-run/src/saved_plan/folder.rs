//! The folder of a saved plan. `docs/plans.md` describes its files.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, Permissions, TryLockError};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use heeler_fs::{Disk, Files};
use heeler_units::relative;
use path_clean::clean;
use serde::{Deserialize, Serialize};

use super::{Fingerprint, Portable};
use crate::engine::Step;
use crate::failure::Doing;
use crate::names::{MANIFEST_FILE, is_saved_plan};
use crate::{Address, Failure, Options, Outcome, Summary, Verdict, files};

pub(crate) const FOLDER_VERSION: u32 = 2;
const UNITS_DIRECTORY: &str = "units";

pub(crate) const PLAN_FILE: &str = "plan.tfplan";
const TEXT_FILE: &str = "plan.txt";
pub(crate) const PINS_FILE: &str = "providers.lock.hcl";
const UNIT_FILE: &str = "unit.json";
const PROGRESS_FILE: &str = "progress.json";

/// A plain one is a zip archive.
pub(crate) fn is_encrypted_plan(bytes: &[u8]) -> bool {
    !bytes.starts_with(b"PK")
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    /// `None` until the plan is complete.
    plan: Option<SavedPlan>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedPlan {
    /// Where `heeler plan` ran, from the root. The paths of the summary start there.
    directory: PathBuf,
    /// Those of the engine's `plan`, starting with that word.
    pub(crate) arguments: Vec<String>,
    features: BTreeMap<String, String>,
    pub summary: Summary,
}

/// What must still hold for one unit's plan to be applied.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedUnit {
    pub version: u32,
    pub fingerprint: Fingerprint,
    /// `None` if it tracked nothing.
    pub state: Option<String>,
    /// A digest of each known output of each dependency, by the path from the root.
    pub dependencies: BTreeMap<String, BTreeMap<String, String>>,
    /// A digest of the engine's plan file. Version 1 kept none for a plan without changes.
    pub plan: Option<String>,
    /// The one folder from which the engine's plan file may be applied, if it holds paths or a backend of that folder.
    pub bound_to: Option<PathBuf>,
    /// Whether the user named this very unit, so that `exclude` does not leave it out.
    pub is_addressed: bool,
    /// The paths of the checkout that it was made in.
    #[serde(default)]
    pub paths: Portable,
    /// Only in version 1: the planned values, which are now read from the engine's file when needed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<Step>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Stage {
    Started,
    Applied,
}

#[derive(Serialize, Deserialize)]
struct Progress {
    version: u32,
    stage: Stage,
}

pub struct PlanFolder {
    path: PathBuf,
    /// The repository, or without one the working directory. Units are named from here.
    pub(crate) root: PathBuf,
    /// Held so that no other run writes or applies the folder.
    _lock: Option<File>,
    has_encrypted_plan: AtomicBool,
}

impl PlanFolder {
    /// Withdraws any plan at `path`, so that it is not applied in the place of one that fails.
    pub fn withdraw(path: &Path, directory: &Path) -> Outcome<Option<Self>> {
        Self::require_usable(path, directory)?;
        is_saved_plan(path).then(|| Self::create(path, directory)).transpose()
    }

    /// For reading only. `directory` is where heeler was started.
    pub fn at(path: &Path, directory: &Path) -> Self {
        let root = Disk.repository_of(directory).unwrap_or(directory).to_owned();
        Self {
            path: path.to_owned(),
            root,
            _lock: None,
            has_encrypted_plan: AtomicBool::new(false),
        }
    }

    /// Fails unless `path` is free, or an earlier plan.
    fn require_usable(path: &Path, directory: &Path) -> Outcome {
        let is_ours = |entry: &PathBuf| {
            files::name_of(entry) == ".lock" || files::name_of(entry).starts_with(".tmp")
        };
        if path.is_file() || !(is_saved_plan(path) || files::list(path).iter().all(is_ours)) {
            return Err(Failure::new(
                format!(
                    "`{}` is there already, and is not a saved plan",
                    relative(path, directory)
                ),
                "give `--out` a new or empty folder",
            ));
        }
        files::read_record::<serde::de::IgnoredAny>(&path.join(MANIFEST_FILE), FOLDER_VERSION)
            .map(drop)
    }

    /// Starts a plan, in the place of any earlier one.
    pub fn create(path: &Path, directory: &Path) -> Outcome<Self> {
        Self::require_usable(path, directory)?;
        files::create_private_directory(path)?;
        let folder = Self::at(path, directory).locked()?;
        folder.write_manifest(None)?;
        files::write(&path.join(".gitignore"), "*\n", files::PRIVATE)?;
        let units = path.join(UNITS_DIRECTORY);
        files::unless_absent(fs::remove_dir_all(&units)).doing("remove", &units)?;
        Ok(folder)
    }

    /// Takes a plan to apply it, and gives `options` the settings that it was made with.
    pub fn open(path: &Path, options: &mut Options) -> Outcome<(Self, SavedPlan)> {
        let folder = Self::at(path, &options.directory);
        // Locking changes the folder, so it must be known to be a plan first.
        folder.read()?;
        let folder = folder.locked()?;
        let plan = folder.read()?;
        if options.features.iter().any(|(name, value)| plan.features.get(name) != Some(value)) {
            return Err(Failure::new(
                "the plan was made with other features",
                "leave `--feature` out: the plan keeps its own",
            ));
        }
        (options.features, options.bootstraps_backend) = (plan.features.clone(), false);
        Ok((folder, plan))
    }

    /// Takes the folder for this run, and makes it private again after any journey as an archive.
    fn locked(self) -> Outcome<Self> {
        fs::set_permissions(&self.path, Permissions::from_mode(0o700))
            .doing("restrict", &self.path)?;
        let path = self.path.join(".lock");
        let file = File::create(&path).doing("create", &path)?;
        file.set_permissions(Permissions::from_mode(files::PRIVATE)).doing("restrict", &path)?;
        match file.try_lock() {
            Ok(()) => Ok(Self { _lock: Some(file), ..self }),
            Err(TryLockError::WouldBlock) => Err(Failure::new(
                format!("another run is at work in `{}`", self.path.display()),
                "wait for it to end",
            )),
            Err(TryLockError::Error(error)) => Err(error).doing("lock", &path),
        }
    }

    pub fn finish(&self, options: &Options, mut summary: Summary) -> Outcome {
        summary.units.iter_mut().for_each(|unit| unit.changes.text = None);
        if self.has_encrypted_plan.load(Ordering::Relaxed) {
            if options
                .command
                .flags()
                .iter()
                .any(|flag| flag.name == "var" && !flag.origin.is_variable())
            {
                return Err(Failure::new(
                    "the plan was not saved: it is encrypted, and `-var` would be kept beside it in plain text",
                    "give the value in a `TF_VAR_` variable, or in a file for `-var-file`",
                ));
            }
            let changes = summary.units.iter_mut().flat_map(|unit| &mut unit.changes.resources);
            changes.for_each(|change| change.address.drop_keys());
            let left =
                summary.deleted.iter_mut().flat_map(|unit| unit.resources.iter_mut().flatten());
            left.for_each(Address::drop_keys);
        }
        let (arguments, features) = (options.command.typed_words(), options.features.clone());
        let plan = SavedPlan {
            directory: self.name_of(&options.directory).into(),
            arguments,
            features,
            summary,
        };
        self.write_manifest(Some(plan))
    }

    fn write_manifest(&self, plan: Option<SavedPlan>) -> Outcome {
        let manifest = Manifest { version: FOLDER_VERSION, plan };
        files::write_record(&self.path.join(MANIFEST_FILE), &manifest)
    }

    pub fn read(&self) -> Outcome<SavedPlan> {
        let (name, again) = (self.path.display(), "make one with `heeler plan --out DIR`");
        let manifest: Option<Manifest> =
            files::read_record(&self.path.join(MANIFEST_FILE), FOLDER_VERSION)?;
        let manifest = manifest
            .ok_or_else(|| Failure::new(format!("there is no saved plan in `{name}`"), again))?;
        let plan = manifest.plan.ok_or_else(|| {
            Failure::new(format!("the plan in `{name}` was never finished"), again)
        })?;
        let is_inside = |path: &str| self.unit_at(&plan, path).starts_with(&self.root);
        if plan.arguments.first().is_none_or(|command| command != "plan")
            || !plan.summary.units.iter().all(|unit| is_inside(&unit.path))
        {
            return Err(Failure::new(format!("the plan in `{name}` is damaged"), again));
        }
        Ok(plan)
    }

    /// The folder in this checkout of the unit that the summary of `plan` calls `path`.
    pub(crate) fn unit_at(&self, plan: &SavedPlan, path: &str) -> PathBuf {
        clean(self.root.join(&plan.directory).join(path))
    }

    /// The summary of `plan`, with the engine's text for each unit.
    pub fn summary_with_text(&self, plan: &SavedPlan) -> Summary {
        let mut summary = plan.summary.clone();
        for unit in &mut summary.units {
            unit.changes.text =
                fs::read_to_string(self.file(&self.unit_at(plan, &unit.path), TEXT_FILE)).ok();
        }
        summary
    }

    /// The units of this checkout that `plan` has a verdict on.
    pub(crate) fn planned_units(&self, plan: &SavedPlan) -> Vec<PathBuf> {
        let planned = plan.summary.units.iter().filter(|unit| unit.status.has_plan());
        planned.map(|unit| self.unit_at(plan, &unit.path)).collect()
    }

    /// The units with changes that have not been applied.
    pub fn units_with_work(&self, plan: &SavedPlan) -> HashSet<PathBuf> {
        let changing = plan.summary.units.iter().filter(|unit| unit.status == Verdict::Changes);
        let units = changing.map(|unit| self.unit_at(plan, &unit.path));
        units.filter(|unit| !matches!(self.stage(unit), Ok(Some(Stage::Applied)))).collect()
    }

    pub(crate) fn name_of(&self, path: &Path) -> String {
        relative(path, &self.root)
    }

    pub(crate) fn file(&self, unit: &Path, name: &str) -> PathBuf {
        self.path.join(UNITS_DIRECTORY).join(files::digest([self.name_of(unit)])).join(name)
    }

    pub(crate) fn keep(&self, unit: &Path, name: &str, bytes: &[u8]) -> Outcome {
        let path = self.file(unit, name);
        files::create_private_directory(path.parent().unwrap_or(&path))?;
        files::write(&path, bytes, files::PRIVATE)
    }

    /// Keeps the engine's `file`, and its `text` unless the file is encrypted. Returns its digest.
    pub(crate) fn keep_plan(
        &self,
        unit: &Path,
        file: &Path,
        text: Option<&str>,
    ) -> Outcome<String> {
        let bytes = fs::read(file).doing("read", file)?;
        let is_encrypted = is_encrypted_plan(&bytes);
        self.has_encrypted_plan.fetch_or(is_encrypted, Ordering::Relaxed);
        self.keep(unit, PLAN_FILE, &bytes)?;
        text.filter(|_| !is_encrypted)
            .map(|text| self.keep(unit, TEXT_FILE, text.as_bytes()))
            .transpose()?;
        Ok(files::digest([bytes]))
    }

    pub(crate) fn save_unit(&self, unit: &Path, saved: &SavedUnit) -> Outcome {
        self.keep(unit, UNIT_FILE, serde_json::json!(saved).to_string().as_bytes())
    }

    /// Fails if any of the unit's files is not as it was written.
    pub(crate) fn load_unit(&self, unit: &Path) -> Outcome<SavedUnit> {
        let saved: Option<SavedUnit> =
            files::read_record(&self.file(unit, UNIT_FILE), FOLDER_VERSION)?;
        let present = files::read(&self.file(unit, PLAN_FILE))?.map(|bytes| files::digest([bytes]));
        saved.filter(|saved| saved.plan == present).ok_or_else(|| {
            Failure::new("its saved plan is damaged or incomplete", "make a new plan")
        })
    }

    pub(crate) fn stage(&self, unit: &Path) -> Outcome<Option<Stage>> {
        let progress: Option<Progress> =
            files::read_record(&self.file(unit, PROGRESS_FILE), FOLDER_VERSION)?;
        Ok(progress.map(|progress| progress.stage))
    }

    pub(crate) fn record(&self, unit: &Path, stage: Stage) -> Outcome {
        files::write_record(
            &self.file(unit, PROGRESS_FILE),
            &Progress { version: FOLDER_VERSION, stage },
        )
    }
}
