//! What a workflow needs to know of the units that it deploys.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use heeler_repo::{Cloud, Foundation, Half, Repository, Role, Scope, keep_tenants};
use heeler_run::{Foundations, Outcome, Queue, nothing_to_deploy};
use heeler_syntax::Diagnostic;
use heeler_units::{Context, Graph, Inert, Invocation, Unit, Workspace, preview_units};

use super::cloud::cloud_of;

pub struct Fleet {
    /// The number of units in each wave.
    pub wave_sizes: Vec<usize>,
    /// Those of the units' platforms and backends.
    pub clouds: BTreeSet<Cloud>,
    pub has_bootstraps: bool,
    /// Whether the platform team's units are left out.
    pub is_for_tenants: bool,
}

impl Fleet {
    /// The `chosen` part of a foundation, or else all units below `directory`. Runs nothing.
    ///
    /// If there are `tenants`, only their units count. So it is for all tenants if the fleet is made of
    /// building blocks, as the pipeline's identities may not deploy more, unless it `takes_platform_units`.
    pub fn survey(
        workspace: &Workspace,
        directory: &Path,
        chosen: Option<&(Foundation, Scope)>,
        tenants: &[String],
        takes_platform_units: bool,
        warn: impl FnOnce(&[Diagnostic]),
    ) -> Outcome<Self> {
        let invocation = Invocation { directory: directory.to_owned(), ..Invocation::default() };
        let host = &Inert { forgives_unset_variables: true };
        let context = Context { workspace, host, invocation: &invocation };
        let root = chosen.map_or(directory, |(foundation, _)| &foundation.directory);
        let mut units = preview_units(context, root, Vec::new(), warn)?;
        keep_tenants(workspace.files(), root, tenants, &mut units)?;
        let foundations = Foundations::around(directory, workspace);
        foundations.drop_tests(&mut units);
        if let Some((foundation, scope)) = chosen {
            let targets = foundation.deploy_targets(scope, &units)?;
            units = targets.into_iter().map(|target| target.directory).collect();
        }
        if units.is_empty() {
            return Err(nothing_to_deploy());
        }
        let has_role = |unit: &Path, role| foundations.role_of(unit) == Some(role);
        let has_blocks = |unit: &PathBuf| {
            has_role(unit, Role::Tenant)
                || (has_role(unit, Role::Platform) && unit.ends_with(Half::Backplane.folder()))
        };
        let is_for_tenants =
            !takes_platform_units && tenants.is_empty() && units.iter().any(has_blocks);
        let clouds = clouds_of(&units, &Repository::containing(directory, workspace)?, context);
        let scope = Scope { is_for_tenants, ..Scope::default() };
        units.retain(|unit| scope.admits(foundations.role_of(unit)));
        let has_bootstraps = units.iter().any(|unit| has_role(unit, Role::Bootstrap));
        let mut queue = Queue::of(Graph::preview(context, directory, units)?);
        foundations.order(&mut queue);
        // The first tenant may be yet to come.
        let wave_sizes = Some(queue.wave_sizes()).filter(|it| !it.is_empty()).unwrap_or(vec![0]);
        Ok(Self { wave_sizes, clouds, has_bootstraps, is_for_tenants })
    }
}

fn clouds_of(
    units: &[PathBuf],
    repository: &Repository<'_>,
    context: Context<'_>,
) -> BTreeSet<Cloud> {
    let of_platforms = repository
        .platforms()
        .into_iter()
        .filter(|platform| units.iter().any(|unit| unit.starts_with(&platform.directory)))
        .filter_map(|platform| cloud_of(&platform.details(&context.workspace.sources).ok()?.kind?));
    let of_backends = units.iter().filter_map(|unit| {
        cloud_of(Unit::load(context, unit).ok()?.remote_state().ok()??.text("backend").ok()??)
    });
    of_platforms.chain(of_backends).collect()
}
