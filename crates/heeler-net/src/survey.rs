//! Building the model from the roots of a project, each simulated as deployed.

use std::sync::Arc;

use heeler_project::{
    Found, Keeping, Moment, Project, Reader, RootKind, RootPlan, SAMPLE_FOLDERS, Simulated,
    in_parallel,
};
use heeler_syntax::Diagnostic;
use heeler_units::config_in;

use crate::identity::identify;
use crate::unread::unread_code;
use crate::{Item, Model, Root};

/// The moment at which a root shows its networks.
pub const DEPLOYED: Moment = Moment::Deployed(identify);

impl Model {
    /// The networks of the project's roots and units, and of the units that those depend on.
    pub fn survey(project: &Project<'_>) -> Result<Self, Diagnostic> {
        let simulated = in_parallel(|| all_items(project))?;
        project.require_variables(&simulated)?;
        Ok(Self::without_samples(simulated))
    }

    /// The networks of all in `found`, even of examples and of modules that nothing calls.
    pub fn survey_found(project: &Project<'_>, found: &Found) -> Self {
        let reader = reader("some networks", project);
        Self::build(&flattened(project.simulate_with_lone_modules(found, DEPLOYED, &reader)))
    }

    /// The networks of one root that was simulated as [`DEPLOYED`].
    pub fn of_root(project: &Project<'_>, root: &RootPlan) -> Self {
        Self::build(&items_of(project, root))
    }

    /// Examples count only where there is nothing else. A test unit takes a real range while it runs.
    pub(crate) fn without_samples(simulated: Simulated<Vec<Item>>) -> Self {
        let mut items = flattened(simulated);
        let is_real = |item: &Item| item.origin.root.is_unit || !item.origin.root.is_sample;
        if items.iter().any(is_real) {
            items.retain(is_real);
        }
        Self::build(&items)
    }
}

pub(crate) fn all_items(project: &Project<'_>) -> Simulated<Vec<Item>> {
    project.simulate_for(&project.discover(), DEPLOYED, &reader("all networks", project))
}

fn reader(name: &'static str, project: &Project<'_>) -> impl Reader<Vec<Item>> {
    let digest = move |root: RootPlan| items_of(project, &root);
    Keeping { name, digest, take: <Vec<Item>>::clone }
}

pub(crate) fn flattened(simulated: Simulated<Vec<Item>>) -> Vec<Item> {
    simulated.results.into_iter().flatten().collect()
}

fn items_of(project: &Project<'_>, simulated: &RootPlan) -> Vec<Item> {
    let (directory, sources) = (&simulated.directory, &project.workspace.sources);
    let dependencies = simulated.unit().into_iter().flat_map(|unit| &unit.dependencies);
    let dependencies = dependencies.filter_map(|block| block.get("config_path")?.as_str());
    let root = Arc::new(Root {
        dependencies: dependencies.map(|path| path_clean::clean(directory.join(path))).collect(),
        path: directory.clone(),
        is_unit: config_in(project.workspace, directory).is_some(),
        is_sample: matches!(simulated.kind, RootKind::LoneModule)
            || project.lies_under(directory, &SAMPLE_FOLDERS)
            || project.lies_under(directory, &["kit"]),
    });
    let mut items = unread_code(simulated, &root, sources);
    items.extend(simulated.plan.iter().flat_map(|plan| Item::gather(plan, &root, sources)));
    items
}
