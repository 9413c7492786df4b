//! Finding a root's stages in files of values that the engine does not load by itself.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_module::{Declared, Module, Report};
use heeler_simulate::Inputs;

use crate::{Folder, Project};

/// A file with one of these words in its name is not for a plan.
const NOT_FOR_PLANS: [&str; 7] =
    ["backend", "dist", "example", "examples", "sample", "template", "tmpl"];
/// One with such a name goes under each stage's own.
const SHARED: [&str; 8] =
    ["all", "base", "common", "default", "defaults", "global", "globals", "shared"];
const STAGES: [&str; 15] = [
    "dev",
    "development",
    "integration",
    "live",
    "preprod",
    "prd",
    "prod",
    "production",
    "qa",
    "sandbox",
    "stage",
    "staging",
    "stg",
    "test",
    "uat",
];
/// These say nothing of the stage.
const FILLERS: [&str; 10] = [
    "config",
    "env",
    "inputs",
    "json",
    "main",
    "terraform",
    "tfvars",
    "values",
    "variables",
    "vars",
];

/// The files that one plan of a root seems to get.
#[derive(Clone, PartialEq)]
pub(crate) struct FoundStage {
    pub name: Arc<str>,
    pub files: Vec<PathBuf>,
    /// False if only the variables that they set tie them to the root.
    pub is_certain: bool,
}

/// A file of values, with the names that it sets. There are none if it cannot be read.
type ValueFile = (PathBuf, Arc<[Arc<str>]>);

pub(crate) fn is_value_file(name: &str) -> bool {
    name.ends_with(".tfvars") || name.ends_with(".tfvars.json")
}

/// Whether `name` is that of a file of values which someone would pass to a plan.
pub(crate) fn is_for_plans(name: &str) -> bool {
    is_value_file(name) && !words(name).any(|word| NOT_FOR_PLANS.contains(&word))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['.', '-', '_'])
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// What a file's name says of its stage. That may be nothing.
fn label(file: &Path, root: &Path) -> String {
    let parts = name_of(file).split('.').filter(|it| !FILLERS.contains(it) && *it != name_of(root));
    let label = parts.collect::<Vec<_>>().join(".");
    let bare = FILLERS.iter().find_map(|word| label.strip_suffix(word)?.strip_suffix(['-', '_']));
    bare.unwrap_or(&label).to_owned()
}

impl Project<'_> {
    pub(crate) fn found_stages<'f>(&self, folder: &'f Folder) -> &'f [FoundStage] {
        folder.stages.get_or_init(|| {
            let Some(module) = self.library.module(&folder.path) else { return Vec::new() };
            let is_declared =
                |name: &&Arc<str>| !module.is_whole || module.variable(name).is_some();
            let fits = |(path, names): &ValueFile| match names.len() {
                0 => self.read_values(path).unseen.is_some(),
                count => names.iter().filter(is_declared).count() * 2 >= count,
            };
            let own: Vec<ValueFile> =
                folder.value_files.iter().map(|path| self.value_file(path)).filter(fits).collect();
            if own.is_empty() && module.has_root_settings() {
                return self.stages_beside(folder, &module);
            }
            let stages = group(&folder.path, own, true);
            let is_stage = |stage: &FoundStage| words(&stage.name).any(|it| STAGES.contains(&it));
            let is_planned_with_files = module.has_root_settings()
                || stages.iter().any(is_stage)
                || !self.missing_values(folder, &module).is_empty();
            if is_planned_with_files { stages } else { Vec::new() }
        })
    }

    /// Each variable that some stage of the root sets.
    pub(crate) fn staged_variables(&self, folder: &Folder) -> Vec<Arc<str>> {
        let files = self.found_stages(folder).iter().flat_map(|stage| &stage.files);
        files.flat_map(|path| self.value_file(path).1.to_vec()).collect()
    }

    fn value_file(&self, path: &Path) -> ValueFile {
        let names = self
            .value_names
            .get_or_compute(path.to_owned(), || self.read_values(path).names().cloned().collect());
        (path.to_owned(), names)
    }

    fn read_values(&self, path: &Path) -> Inputs {
        let mut values = Inputs::default();
        self.load_values(path, &mut values, &mut Report::default());
        values
    }

    /// The variables that have no value unless some file or flag is passed.
    pub(crate) fn missing_values<'m>(&self, folder: &Folder, module: &'m Module) -> Vec<&'m str> {
        let mut given = self.request.environment.clone();
        self.add_automatic_values(folder, &mut given, &mut Report::default());
        let required = module.variables.iter().filter(|variable| variable.default.is_none());
        required.map(Declared::name).filter(|name| !given.has(name)).collect()
    }

    /// For a root that lacks values: the closest files outside its folder that give some of them.
    fn stages_beside(&self, folder: &Folder, module: &Module) -> Vec<FoundStage> {
        if folder.loose_files.is_empty() {
            return Vec::new();
        }
        let (root, missing) = (&folder.path, self.missing_values(folder, module));
        let names_root = |path: &PathBuf| {
            let shared = path.iter().zip(root).take_while(|(a, b)| a == b).count();
            let mut own = path.iter().skip(shared).filter_map(|part| part.to_str());
            own.any(|part| part.split('.').any(|word| word == name_of(root)))
        };
        let closeness = |path: &Path| path.iter().zip(root).take_while(|(a, b)| a == b).count();
        let loose = folder.loose_files.iter();
        let mut files: Vec<ValueFile> =
            loose.clone().filter(|path| names_root(path)).map(|it| self.value_file(it)).collect();
        let is_declared = |name: &Arc<str>| module.variable(name).is_some();
        files.retain(|(_, names)| !names.is_empty() && names.iter().all(is_declared));
        let is_certain = !files.is_empty();
        if !is_certain && !missing.is_empty() {
            files.extend(loose.clone().map(|path| self.value_file(path)).filter(|(_, names)| {
                names.iter().all(is_declared) && names.iter().any(|name| missing.contains(&&**name))
            }));
        }
        let closest = files.iter().map(|(path, _)| closeness(path)).max();
        files.retain(|(path, _)| Some(closeness(path)) == closest);
        let is_under_one = |path: &&PathBuf| {
            SHARED.contains(&&*label(path, root))
                && files.iter().all(|(own, _)| own != *path)
                && files.iter().any(|(own, _)| own.parent() == path.parent())
        };
        let shared: Vec<ValueFile> =
            loose.filter(is_under_one).map(|it| self.value_file(it)).collect();
        group(root, [shared, files].concat(), is_certain)
    }
}

/// Files in one folder are stages side by side if they set the same variables, and else layers of one.
fn group(root: &Path, files: Vec<ValueFile>, is_certain: bool) -> Vec<FoundStage> {
    let mut by_folder: BTreeMap<&Path, Vec<&ValueFile>> = BTreeMap::new();
    files
        .iter()
        .for_each(|file| by_folder.entry(file.0.parent().unwrap_or(root)).or_default().push(file));
    let (mut stages, mut inherited) = (Vec::new(), Vec::<&PathBuf>::new());
    for (folder, files) in &by_folder {
        let mut setters: HashMap<&str, usize> = HashMap::new();
        files
            .iter()
            .flat_map(|(_, names)| &**names)
            .for_each(|name| *setters.entry(name).or_default() += 1);
        let is_layer = |(path, names): &ValueFile| {
            let (label, is_alone) =
                (label(path, root), names.iter().all(|name| setters[&**name] == 1));
            SHARED.contains(&&*label)
                || files.len() > 1 && is_alone && !words(&label).any(|word| STAGES.contains(&word))
        };
        let (layers, own): (Vec<&ValueFile>, Vec<_>) =
            files.iter().partition(|file| is_layer(file));
        inherited.retain(|layer| layer.parent().is_some_and(|above| folder.starts_with(above)));
        inherited.extend(layers.iter().map(|(path, _)| path));
        let mut add = |label: String, own: Option<&PathBuf>| {
            let name = if label.is_empty() { name_of(folder).to_owned() } else { label };
            let files = inherited.iter().copied().chain(own).cloned().collect();
            stages.push((*folder, FoundStage { name: name.into(), files, is_certain }));
        };
        own.iter().for_each(|(path, _)| add(label(path, root), Some(path)));
        let next = by_folder.range(*folder..).nth(1);
        if own.is_empty() && next.is_none_or(|(next, _)| !next.starts_with(folder)) {
            add(String::new(), None);
        }
    }
    let mut namesakes: HashMap<Arc<str>, usize> = HashMap::new();
    stages
        .iter()
        .for_each(|(_, stage)| *namesakes.entry(Arc::clone(&stage.name)).or_default() += 1);
    let told_apart = |(folder, stage): (&Path, FoundStage)| match namesakes[&stage.name] {
        1 => stage,
        _ => FoundStage { name: format!("{}/{}", name_of(folder), stage.name).into(), ..stage },
    };
    stages.into_iter().map(told_apart).collect()
}
