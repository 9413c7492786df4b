//! One walk that finds the folders with code, units and stacks.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use heeler_fs::{Files, Kind, Slot, is_unseen};
use heeler_module::{Report, code_files};
use heeler_repo::is_kit_template;
use heeler_simulate::automatic_files;
use heeler_units::{CONFIG_FILE, STACK_FILE};

use path_clean::clean;

use crate::Project;
use crate::stage_files::{FoundStage, is_for_plans};

pub const EXPECTATIONS_FILE: &str = "expectations.toml";

/// What is in these shows or tests a module, and its values are made up.
pub const SAMPLE_FOLDERS: [&str; 7] =
    ["e2e", "example", "examples", "sample", "samples", "test", "tests"];

/// What is in these is completed by other tools, or is broken on purpose.
const FRAGMENT_FOLDERS: [&str; 12] = [
    "_template",
    "_templates",
    "boilerplate",
    "fixtures",
    "mixins",
    "partials",
    "skeleton",
    "snippets",
    "template",
    "templates",
    "test-fixtures",
    "testdata",
];

/// Nobody runs what is in these any more.
const RETIRED_FOLDERS: [&str; 6] =
    ["_archive", "archived", "attic", "decommissioned", "deprecated", "retired"];

/// Hidden folders that are searched all the same, for files of values.
const VALUE_FOLDERS: [&str; 5] = [".env", ".environments", ".envs", ".tfvars", ".vars"];

const IN_SUBMODULE: &str = "it is a git submodule that is not checked out";

#[derive(Clone, Default)]
pub struct Found {
    /// Folders with Terraform files that are not units.
    pub modules: Vec<Folder>,
    pub units: Vec<PathBuf>,
    /// The folders of units that have Terraform files of their own.
    pub unit_modules: Vec<PathBuf>,
    pub bicep_files: Vec<PathBuf>,
    /// Folders with a file of expectations.
    pub expecting: Vec<PathBuf>,
    /// What is wrong with stacks and filters, and which folders were passed over.
    pub report: Report,
}

#[derive(Clone, PartialEq)]
pub struct Folder {
    pub path: PathBuf,
    /// It was named on the command line.
    pub(crate) is_named: bool,
    /// Another folder has a link to one of its files of code.
    pub(crate) is_linked_to: bool,
    /// Several other folders with code have the same parent.
    pub(crate) is_one_of_many: bool,
    /// The names of its files.
    pub(crate) names: Vec<String>,
    /// The files of values in and below it that the engine does not load by itself.
    pub(crate) value_files: Vec<PathBuf>,
    /// Those that are in no folder with code of its own.
    pub(crate) loose_files: Arc<[PathBuf]>,
    pub(crate) stages: OnceLock<Vec<FoundStage>>,
    pub(crate) is_root: OnceLock<bool>,
}

/// What the walk sees that belongs to no one folder until it is over.
#[derive(Default)]
struct Strays {
    value_files: Vec<PathBuf>,
    /// The folders of the files that links to code lead to.
    linked: HashSet<PathBuf>,
}

impl Project<'_> {
    /// What is in and below the requested folders.
    pub fn discover(&self) -> Found {
        Arc::unwrap_or_clone(self.discovery().recall(|_| true, || self.walk()))
    }

    /// Whether a ledger has what [`Self::discover`] would find now.
    pub fn is_discovered(&self) -> bool {
        self.discovery().kept(|_: &Found| true).is_some()
    }

    fn discovery(&self) -> Slot {
        self.slot("discovery", Path::new(""), ())
    }

    fn walk(&self) -> Found {
        let (mut found, mut strays) = (Found::default(), Strays::default());
        for path in &self.paths {
            let before = found.units.len();
            let has_stacks = found.search(path, self, &mut strays);
            let own = found.units.split_off(before);
            found.units.extend(self.runnable_units(path, own, has_stacks, &mut found.report));
        }
        found.sort();
        found.place(strays, self);
        found
    }

    /// Makes all in a submodule that is not checked out unknown, rather than absent.
    pub(crate) fn withhold_submodules(&self) {
        let sources = &self.workspace.sources;
        for root in &self.boundaries {
            for folder in absent_submodules(self.files(), root) {
                sources.files.withhold_folder(&folder, IN_SUBMODULE);
                if self.paths.iter().any(|path| folder.starts_with(path)) {
                    sources.set_aside(&folder, IN_SUBMODULE);
                }
            }
        }
    }
}

/// The folders of the submodules of the repository `root` that are not checked out.
pub fn absent_submodules(files: &dyn Files, root: &Path) -> Vec<PathBuf> {
    let text = files.read_text(&root.join(".gitmodules")).unwrap_or_default();
    let settings = text.lines().filter_map(|line| line.split_once('='));
    let paths = settings.filter(|(key, _)| key.trim() == "path");
    let is_absent = |folder: &PathBuf| match files.list(folder) {
        Ok(entries) => entries.is_empty(),
        Err(error) => error.kind() == std::io::ErrorKind::NotFound,
    };
    let folders = paths.map(|(_, path)| clean(root.join(path.trim().trim_matches('"'))));
    folders.filter(|folder| folder.starts_with(root) && is_absent(folder)).collect()
}

impl Found {
    /// Adds what is in and below `start`, and tells whether that has a stack. Links are not followed.
    fn search(&mut self, start: &Path, project: &Project<'_>, strays: &mut Strays) -> bool {
        let request = project.request;
        let (mut pending, mut has_stacks) = (vec![start.to_owned()], false);
        while let Some(path) = pending.pop() {
            let entries = project.files().list(&path).unwrap_or_else(|error| {
                if !is_unseen(&error) {
                    let reason = format!("cannot read `{}`: {error}", project.name(&path));
                    self.report.skip(None, reason);
                }
                Vec::new()
            });
            let mut names = Vec::new();
            for entry in entries {
                let Ok(name) = entry.name.into_string() else { continue };
                if entry.kind == Kind::Link && !code_files([&*name]).is_empty() {
                    let target = project.files().real_path(&path.join(&name));
                    strays.linked.extend(target.parent().map(Path::to_owned));
                }
                if entry.kind != Kind::Folder {
                    names.push(name);
                } else if VALUE_FOLDERS.contains(&&*name) {
                    let below =
                        project.files().files_below(&path.join(name), 2).unwrap_or_default();
                    let is_wanted = |file: &PathBuf| {
                        file.file_name().and_then(|it| it.to_str()).is_some_and(is_for_plans)
                    };
                    strays.value_files.extend(below.into_iter().filter(is_wanted));
                } else if !name.starts_with('.') && name != "node_modules" {
                    let folder = path.join(name);
                    pending.extend(
                        (!request.excluded.cover(&request.base, &folder)).then_some(folder),
                    );
                }
            }
            let has = |wanted: &str| names.iter().any(|name| name == wanted);
            let (is_unit, has_code) = (
                has(CONFIG_FILE) || has("terragrunt.hcl.json"),
                !code_files(names.iter().map(String::as_str)).is_empty(),
            );
            let below_start = path.strip_prefix(start).unwrap_or(&path);
            if below_start.iter().filter_map(|part| part.to_str()).any(is_never_run) {
                // What `kit apply` copies is checked in the unit that it becomes.
                let inside = path.strip_prefix(&request.base).unwrap_or(&path);
                if (is_unit || has_code) && !is_kit_template(inside) {
                    self.report.skip(
                        None,
                        format!(
                            "`{}` is taken for a template, test data or retired code; name it to check it",
                            project.name(&path)
                        ),
                    );
                }
                continue;
            }
            has_stacks |= has(STACK_FILE);
            self.expecting.extend(has(EXPECTATIONS_FILE).then(|| path.clone()));
            self.bicep_files.extend(
                names.iter().filter(|name| name.ends_with(".bicep")).map(|name| path.join(name)),
            );
            let automatic = automatic_files(names.iter().map(String::as_str));
            let is_passed = |name: &&String| {
                is_for_plans(name) && !(has_code && automatic.contains(&name.as_str()))
            };
            let passed = names.iter().filter(|name| !is_unit && is_passed(name));
            strays.value_files.extend(passed.map(|name| path.join(name)));
            if is_unit {
                self.unit_modules.extend(has_code.then(|| path.clone()));
                self.units.push(path);
            } else if has_code {
                let (value_files, loose_files, stages, is_root) = Default::default();
                let (is_named, is_linked_to) = (path == start, false);
                self.modules.push(Folder {
                    path,
                    is_named,
                    is_linked_to,
                    is_one_of_many: false,
                    names,
                    value_files,
                    loose_files,
                    stages,
                    is_root,
                });
            }
        }
        has_stacks
    }

    fn sort(&mut self) {
        for paths in
            [&mut self.units, &mut self.expecting, &mut self.unit_modules, &mut self.bicep_files]
        {
            paths.sort();
            paths.dedup();
        }
        self.modules.sort_by(|a, b| (&a.path, b.is_named).cmp(&(&b.path, a.is_named)));
        self.modules.dedup_by(|a, b| a.path == b.path);
    }

    /// Gives each file of values to the closest folder with code, unless that is above a test's folder.
    fn place(&mut self, Strays { mut value_files, linked }: Strays, project: &Project<'_>) {
        for folder in self.modules.iter_mut().filter(|_| !linked.is_empty()) {
            folder.is_linked_to = linked.contains(&project.files().real_path(&folder.path));
        }
        let mut children: HashMap<Option<PathBuf>, usize> = HashMap::new();
        let parent = |folder: &Folder| folder.path.parent().map(Path::to_owned);
        self.modules.iter().for_each(|folder| *children.entry(parent(folder)).or_default() += 1);
        self.modules
            .iter_mut()
            .for_each(|folder| folder.is_one_of_many = children[&parent(folder)] > 2);
        value_files.sort();
        value_files.dedup();
        let positions: BTreeMap<PathBuf, usize> =
            self.modules.iter().map(|folder| folder.path.clone()).zip(0..).collect();
        let mut loose = Vec::new();
        for file in value_files {
            let owner = file.ancestors().skip(1).find_map(|above| positions.get(above));
            let Some(owner) = owner.map(|index| &mut self.modules[*index]) else {
                loose.extend((!project.lies_under(&file, &["examples", "tests"])).then_some(file));
                continue;
            };
            let mut inside = file.strip_prefix(&owner.path).unwrap_or(&file).iter();
            if inside.next().is_some_and(|first| SAMPLE_FOLDERS.iter().any(|name| first == *name)) {
                continue;
            }
            loose.extend(owner.is_linked_to.then(|| file.clone()));
            owner.value_files.push(file);
        }
        let loose: Arc<[PathBuf]> = loose.into();
        self.modules.iter_mut().for_each(|folder| folder.loose_files = Arc::clone(&loose));
    }
}

fn is_never_run(folder: &str) -> bool {
    // A `launch-template` is a real module.
    const COPIED: [&str; 8] =
        ["account", "app", "env", "environment", "project", "service", "stack", "tenant"];
    let subject = folder.strip_suffix("template").and_then(|it| it.strip_suffix(['-', '_']));
    subject.is_some_and(|subject| COPIED.contains(&subject))
        || FRAGMENT_FOLDERS.contains(&folder)
        || RETIRED_FOLDERS.contains(&folder)
        || folder.contains("{{")
        || folder.contains("{%")
}
