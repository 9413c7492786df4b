//! Finding tenants that lack a block which `heeler.toml` requires.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use heeler_project::Found;
use heeler_project::toml_file::Parsed;
use heeler_repo::{BlockId, Cloud, Lock, Repository, Result, Tenant, known_source, tenant_of};
use heeler_syntax::Diagnostic;
use serde::Deserialize;

use crate::rules::REQUIRED_BLOCK;
use crate::{Checker, Outcome};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct TenantsSection {
    required_blocks: Vec<Parsed<Required>>,
}

struct Required(BlockId);

impl std::str::FromStr for Required {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let id = BlockId::parse(text.trim());
        id.map(Self).map_err(|_| {
            format!("`{text:.80}` is not the id of a block, such as `aws/budget-alert`")
        })
    }
}

impl Checker<'_> {
    pub(crate) fn check_required_blocks(&self, found: &Found, outcome: &mut Outcome) {
        let required = &self.settings.tenants.required_blocks;
        if required.is_empty() || !self.runs(REQUIRED_BLOCK) {
            return;
        }
        let repository = Repository::around(&self.settings.folder, self.project.workspace);
        let mut tenants: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for unit in &found.units {
            let tenant = tenant_of(self.project.files(), unit, &repository.root);
            let is_whole =
                |folder: &Path| self.project.paths.iter().any(|own| folder.starts_with(own));
            if let Some(tenant) = tenant.filter(|(folder, _)| is_whole(folder)) {
                tenants.entry(tenant).or_default().push(repository.inside(unit));
            }
        }
        let kind_of = |platform| (repository.kind_of(&platform).ok().flatten(), platform);
        let platforms: Vec<_> = repository.platforms().into_iter().map(kind_of).collect();
        // A block of a type that no platform has may be on any.
        let is_for_all = |block: &BlockId| {
            Cloud::named(&block.platform).is_none()
                && platforms.iter().all(|(kind, _)| kind.as_ref() != Some(&block.platform))
        };
        for ((folder, name), units) in tenants {
            let platform = platforms.iter().find(|(_, own)| folder.starts_with(&own.directory));
            let Some((kind, platform)) = platform else { continue };
            let tenant = Tenant { platform: platform.clone(), name };
            let blocks = required.iter().map(|required| &required.value.0);
            let blocks =
                blocks.filter(|own| kind.as_ref() == Some(&own.platform) || is_for_all(own));
            let blocks: BTreeSet<&BlockId> = blocks.collect();
            let judge = || match kind {
                Some(_) => lacking(&repository, &tenant, units.clone(), blocks.clone())
                    .map_err(|cause| cause.summary()),
                None => Err("the type of its platform is not known".to_owned()),
            };
            let names: Vec<String> = blocks.iter().map(ToString::to_string).collect();
            let slot = self.project.slot("required blocks", folder, (kind, &units, names));
            match Arc::unwrap_or_clone(slot.recall(|_| true, judge)) {
                Ok(errors) => {
                    errors
                        .into_iter()
                        .for_each(|own| outcome.add(REQUIRED_BLOCK, own, &[folder.to_owned()]));
                }
                Err(cause) => outcome.report.skip(
                    None,
                    format!(
                        "cannot tell whether `{}` has the required blocks: {cause}",
                        tenant.label()
                    ),
                ),
            }
        }
    }
}

/// `units` are those that `check` has found, with those of stacks and without those that it leaves out.
fn lacking(
    repository: &Repository<'_>,
    tenant: &Tenant,
    mut units: Vec<String>,
    mut blocks: BTreeSet<&BlockId>,
) -> Result<Vec<Diagnostic>> {
    let start = repository.read_unit(&units[0], |unit| Ok(unit.start()))?;
    units.extend(tenant.units(repository)?);
    units.sort();
    units.dedup();
    for used in tenant.uses_among(repository, &Lock::default(), &units)? {
        blocks.remove(&used.block);
    }
    for unit in units.iter().filter(|_| !blocks.is_empty()) {
        if repository.read_unit(unit, known_source)?.is_none() {
            return Err(Diagnostic::unplaced(format!(
                "only a run can tell the source of `{unit}`"
            ))
            .into());
        }
    }
    let Tenant { platform, name } = tenant;
    let error = |block: &BlockId| {
        Diagnostic::error(start, format!("the tenant `{name}` lacks the required block `{block}`"))
            .with_help(format!(
                "run `heeler tenant add {name} {block} -f {} -p {}`",
                platform.foundation, platform.id
            ))
    };
    Ok(blocks.into_iter().map(error).collect())
}
