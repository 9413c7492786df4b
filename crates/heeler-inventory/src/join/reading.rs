//! Finds the units that may hold a platform's tenants, and reads their states.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use heeler_module::Mode;
use heeler_repo::{Lock, Platform, Repository, Role, Tenant, known_source};
use heeler_run::Session;
use heeler_syntax::{Diagnostic, Diagnostics};
use heeler_units::relative;

use super::holdings::{Holdings, UnitState};
use crate::clouds::Settings;
use crate::parallel::map_at_once;

const UNITS_AT_ONCE: usize = 8;

impl Holdings {
    pub(crate) fn read(
        repository: &Repository<'_>,
        session: &Session<'_>,
        settings: &Settings,
        here: &Path,
        problems: &mut Diagnostics,
    ) -> Self {
        let Settings { platform, cloud, account, .. } = settings;
        let (paths, unsearched) = units_for(repository, session, settings, problems);
        let states = map_at_once(UNITS_AT_ONCE, &paths, |unit| {
            session.managed_by(unit).map_err(|failure| failure.headline())
        });
        let (mut units, mut tenants) =
            (Vec::new(), BTreeMap::<String, (Tenant, Vec<String>)>::new());
        for (path, objects) in paths.into_iter().zip(states) {
            let tenant = repository.tenant_around(&path).map(|tenant| {
                let name = relative(&repository.absolute(&tenant.path()), here);
                let (_, own) = tenants.entry(name.clone()).or_insert((tenant, Vec::new()));
                own.push(repository.inside(&path));
                name
            });
            let may_make_tenant = objects.as_ref().is_ok_and(|own| !own.is_empty())
                || may_make(repository, &path, cloud.account_resource().unwrap_or_default())
                    != Some(false);
            let (name, is_own) = (relative(&path, here), path.starts_with(&platform.directory));
            units.push(UnitState { path, name, is_own, tenant, may_make_tenant, objects });
        }
        let mut holdings = Self::new(platform, *cloud, account, units, problems);
        holdings.doubts.extend(unsearched.iter().map(|folder| relative(folder, here)));
        for (name, (tenant, units)) in tenants {
            // The lock gives only versions, which are not shown.
            let blocks = match tenant.uses_among(repository, &Lock::default(), &units) {
                Ok(uses) => Ok(uses.iter().map(|used| used.block.to_string()).collect()),
                Err(errors) => {
                    let cause = errors.summary();
                    problems.absorb(errors);
                    Err(cause)
                }
            };
            holdings.blocks.insert(name, blocks);
        }
        holdings
    }
}

/// The units of each platform with the same organization, and their foundations' own.
///
/// Also gives the folders that could not be searched.
fn units_for(
    repository: &Repository<'_>,
    session: &Session<'_>,
    settings: &Settings,
    problems: &mut Diagnostics,
) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let is_alike = |platform: &Platform| match Settings::read(repository, platform) {
        Ok(Some(own)) => {
            own.cloud == settings.cloud && own.account.eq_ignore_ascii_case(&settings.account)
        }
        Ok(None) => false,
        // Its front matter has a flaw, so it may be.
        Err(_) => repository
            .kind_of(platform)
            .map_or(true, |kind| kind.as_deref() == Some(settings.cloud.name())),
    };
    let (mut units, mut unsearched) = (Vec::new(), Vec::new());
    for foundation in repository.foundations() {
        let (alike, others): (Vec<_>, Vec<_>) =
            foundation.platforms().into_iter().partition(is_alike);
        if alike.is_empty() {
            continue;
        }
        let is_meant = |unit: &PathBuf| {
            foundation.role_of(unit) != Role::Test
                && !others.iter().any(|other| unit.starts_with(&other.directory))
        };
        match session.every_unit_in(&foundation.directory) {
            Ok(found) => units.extend(found.into_iter().filter(is_meant)),
            Err(failure) => {
                let message =
                    format!("cannot tell the units of `{}`: {}", foundation.id, failure.headline());
                problems.absorb(Diagnostic::unplaced(message));
                unsearched.push(foundation.directory.clone());
            }
        }
    }
    (units, unsearched)
}

/// Whether the code of `unit` has a resource of `kind`. `None` if some of it cannot be seen.
fn may_make(repository: &Repository<'_>, unit: &Path, kind: &str) -> Option<bool> {
    let unit = repository.inside(unit);
    let source = repository.folder_of(&repository.read_unit(&unit, known_source).ok()??)?;
    let generated = repository.read_unit(&unit, |unit| unit.generate_blocks()).ok()?;
    let mut texts = generated.iter().filter_map(|own| own.get("contents")?.as_str());
    let mut has_it = texts.any(|text| text.contains(kind));
    let modules = [repository.module(&source).ok()?, repository.module(&unit).ok()?];
    if modules.iter().all(|module| module.files.is_empty()) {
        return None;
    }
    for module in &modules {
        let tree = repository.tree(module, &repository.absolute(&source));
        let mut resources = tree.is_whole().then(|| tree.resources())?;
        has_it |= resources.any(|own| own.mode == Mode::Managed && own.kind() == kind);
    }
    Some(has_it)
}
