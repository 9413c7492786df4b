//! Who depends on whom in the whole repository, whatever a filter leaves out of a run.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use heeler_fs::{Disk, Files};
use heeler_repo::is_kit_template;
use heeler_syntax::Diagnostic;
use heeler_units::{
    Context, Filters, Inert, Invocation, Overrides, Unit, UnitHost, Workspace, config_in,
    mount_stacks, relative,
};

use crate::state::Record;
use crate::survey::Survey;
use crate::{Failure, Outcome};

pub(crate) struct Dependants {
    /// With the stacks mounted in it, which a run must not see.
    pub workspace: Workspace,
    /// By the real path of the unit that they depend on.
    by_dependency: HashMap<PathBuf, BTreeSet<PathBuf>>,
    /// The units that could depend on anything, each with the cause.
    pub unreadable: Vec<(PathBuf, String)>,
    /// Why there may be more units than these.
    pub gaps: Vec<String>,
    /// The folders that this checkout has deployed with a file that `--config` named.
    pub deployed_otherwise: HashSet<PathBuf>,
}

impl Dependants {
    /// `running` gives the host for a folder of which only a command can tell.
    pub(crate) fn find<H: UnitHost>(
        invocation: &Invocation,
        running: impl Fn(&Path) -> H,
    ) -> Outcome<Self> {
        let (here, workspace) = (&invocation.directory, Workspace::default());
        let config = config_in(&workspace, here).or(invocation.overrides.config.clone());
        let (real, above) = (Disk.real_path(here), config.and(here.parent()));
        // A link from outside may lead into the repository.
        let root = Disk.repository_of(here).or(Disk.repository_of(&real)).or(above).unwrap_or(here);
        let gap = |problem: &Diagnostic| {
            let file = problem.span.and_then(|span| workspace.sources.get(span.file));
            let name = file.map_or_else(|| "a stack".to_owned(), |file| relative(&file.path, here));
            format!("the units of {name} cannot be told: {}", problem.message)
        };
        let inert = Inert { forgives_unset_variables: true };
        let context = Context { workspace: &workspace, host: &inert, invocation };
        let Survey { units, linked, own_folders } = Survey::of(root)?;
        let (mut units, mut gaps) = ([units, linked].concat(), Vec::new());
        let mount = |host: &dyn UnitHost| {
            mount_stacks(Context { host, ..context }, root, &Filters::none(root))
        };
        match mount(&inert).or_else(|_| mount(&running(root))) {
            Ok((generated, left_out)) => {
                units.extend(generated);
                gaps.extend(left_out.0.iter().map(gap));
            }
            Err(errors) => gaps.extend(errors.0.iter().map(gap)),
        }
        let (mut by_dependency, mut unreadable) = (HashMap::<_, BTreeSet<_>>::new(), Vec::new());
        let units: BTreeSet<PathBuf> = units.into_iter().collect();
        for unit in &units {
            let edges =
                |host: &dyn UnitHost| Unit::load(Context { host, ..context }, unit)?.edges();
            let found = edges(&inert).or_else(|errors| match errors.is_undecided() {
                true => edges(&running(unit)),
                false => Err(errors),
            });
            match found {
                Ok(edges) => edges.iter().for_each(|edge| {
                    by_dependency
                        .entry(Disk.real_path(&edge.directory))
                        .or_default()
                        .insert(unit.clone());
                }),
                // A template makes sense only in the place that it is copied to.
                Err(_)
                    if unit.strip_prefix(root).is_ok_and(is_kit_template)
                        || workspace.is_template(unit) => {}
                Err(errors) => unreadable.push((unit.clone(), Failure::from(errors).headline())),
            }
        }
        let mut deployed_otherwise = HashSet::new();
        for (folder, config) in own_folders.iter().flat_map(|folder| deployed_configs(folder)) {
            let overrides = Overrides { config: Some(config), ..Overrides::default() };
            let invocation =
                &Invocation { directory: folder.clone(), overrides, ..invocation.clone() };
            let host = &running(&folder);
            match Unit::load(Context { host, invocation, ..context }, &folder)
                .and_then(|it| it.edges())
            {
                Ok(edges) => edges.iter().for_each(|edge| {
                    let target = Disk.real_path(&edge.directory);
                    by_dependency.entry(target).or_default().insert(folder.clone());
                }),
                Err(errors) => unreadable.push((folder.clone(), Failure::from(errors).headline())),
            }
            deployed_otherwise.insert(folder);
        }
        Ok(Self { workspace, by_dependency, unreadable, gaps, deployed_otherwise })
    }

    /// Each unit that names one of `targets` as a dependency and is not one itself, with that one.
    pub(crate) fn of(&self, targets: &HashSet<&Path>) -> Vec<(PathBuf, PathBuf)> {
        let real: HashSet<_> = targets.iter().map(|unit| Disk.real_path(unit)).collect();
        let mut pairs = Vec::new();
        for target in targets {
            let dependants = self.by_dependency.get(&Disk.real_path(target)).into_iter().flatten();
            let others = dependants.filter(|unit| !real.contains(&Disk.real_path(unit)));
            pairs.extend(others.map(|unit| (unit.clone(), target.to_path_buf())));
        }
        pairs.sort();
        pairs
    }
}

/// `folder` with each file, other than its own, under which its record says that it is deployed.
fn deployed_configs(folder: &Path) -> Vec<(PathBuf, PathBuf)> {
    let homes = Record::read(folder).into_iter().flatten().flat_map(|record| record.homes);
    let names = homes.filter(|home| !home.deployed.is_empty()).filter_map(|home| home.config);
    let files = names.map(|name| path_clean::clean(folder.join(name))).filter(|it| it.is_file());
    files.map(|file| (folder.to_owned(), file)).collect()
}
