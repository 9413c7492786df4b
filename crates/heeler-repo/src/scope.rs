//! Which of a foundation's units a command means.

use std::path::{Path, PathBuf};

use heeler_syntax::Diagnostic;
use path_clean::clean;

use crate::error::Result;
use crate::foundation::{Foundation, Role};

/// collie's selection flags.
#[derive(Debug, Default)]
pub struct Scope {
    pub platform: Option<String>,
    pub module: Option<String>,
    pub is_bootstrap: bool,
    /// By name. Whoever finds the units keeps only theirs.
    pub tenants: Vec<String>,
    /// Whether the platform team's own units are left out.
    pub is_for_tenants: bool,
}

impl Scope {
    /// A unit in no foundation has no role.
    pub fn admits(&self, role: Option<Role>) -> bool {
        !self.is_for_tenants || role.is_none_or(|role| role == Role::Tenant)
    }
}

#[derive(Debug)]
pub struct Target {
    pub directory: PathBuf,
    pub role: Role,
    /// Whether the flags name this very unit.
    pub is_addressed: bool,
}

impl Foundation {
    /// The folders that `scope` starts from. `--module` alone means the foundation's own, unless `per_platform`.
    fn roots(&self, scope: &Scope, per_platform: bool) -> Result<Vec<PathBuf>, Diagnostic> {
        let module = if scope.is_bootstrap {
            "bootstrap".into()
        } else {
            clean(scope.module.as_deref().unwrap_or("."))
        };
        if module.is_absolute() || module.starts_with("..") {
            return Err(Diagnostic::unplaced(
                "`--module` must be a path inside the platform or foundation",
            ));
        }
        let parents = match (&scope.platform, per_platform || scope.is_bootstrap) {
            (None, false) => vec![self.directory.clone()],
            _ => self
                .platforms_in_scope(scope.platform.as_deref())?
                .into_iter()
                .map(|platform| platform.directory)
                .collect(),
        };
        Ok(parents.iter().map(|parent| clean(parent.join(&module))).collect())
    }

    /// The one folder that `scope` names. `None` for the bootstraps.
    pub fn folder_of(&self, scope: &Scope) -> Option<PathBuf> {
        self.roots(scope, false).ok()?.pop().filter(|_| !scope.is_bootstrap)
    }

    /// Those of `units` that `foundation deploy` takes.
    pub fn deploy_targets(&self, scope: &Scope, units: &[PathBuf]) -> Result<Vec<Target>> {
        let is_deployed = |target: &Target| match target.role {
            Role::Test => false,
            Role::Bootstrap => target.is_addressed,
            Role::Tenant if !target.directory.starts_with(self.directory.join("platforms")) => {
                scope.module.is_some() || !scope.tenants.is_empty()
            }
            _ => !scope.is_bootstrap,
        };
        let (targets, others): (Vec<_>, Vec<_>) =
            self.targets(scope, units, false)?.into_iter().partition(is_deployed);
        if !targets.is_empty() {
            return Ok(targets);
        }
        let nothing = Diagnostic::unplaced("there is nothing to deploy here");
        Err(match others.iter().map(|other| other.role).min_by_key(|role| *role != Role::Bootstrap)
        {
            Some(Role::Bootstrap) => {
                nothing.with_help("a bootstrap is deployed only with `--bootstrap`")
            }
            Some(Role::Test) => nothing
                .with_help("test units are never deployed; run them with `heeler foundation test`"),
            _ if scope.is_bootstrap => {
                nothing.with_help("no platform in scope has a unit named `bootstrap`")
            }
            _ => self.suggest_module(nothing, scope, units),
        }
        .into())
    }

    /// Those of `units` that `foundation test` takes.
    pub fn test_targets(&self, scope: &Scope, units: &[PathBuf]) -> Result<Vec<Target>> {
        let mut targets = self.targets(scope, units, true)?;
        targets.retain(|target| target.role == Role::Test);
        if targets.is_empty() {
            let nothing = Diagnostic::unplaced("there is no test unit here")
                .with_help("a test unit is named `test`, `e2e` or `*.test`");
            return Err(self.suggest_module(nothing, scope, units).into());
        }
        Ok(targets)
    }

    fn targets(
        &self,
        scope: &Scope,
        units: &[PathBuf],
        per_platform: bool,
    ) -> Result<Vec<Target>, Diagnostic> {
        let roots = self.roots(scope, per_platform)?;
        let names_units = scope.module.is_some() || scope.is_bootstrap;
        let in_scope = units.iter().filter(|unit| roots.iter().any(|root| unit.starts_with(root)));
        let target = |unit: &PathBuf| Target {
            directory: unit.clone(),
            role: self.role_of(unit),
            is_addressed: names_units && roots.contains(unit),
        };
        Ok(in_scope.map(target).collect())
    }

    /// The arguments that name a platform's `unit`, as words for a shell.
    pub fn flags_for(&self, unit: &Path) -> Option<String> {
        let mut platforms = self.platforms().into_iter();
        let platform = platforms.find(|platform| unit.starts_with(&platform.directory))?;
        let module = unit.strip_prefix(&platform.directory).ok()?.to_str()?;
        shlex::try_join([&self.id, "-p", &platform.id, "--module", module]).ok()
    }

    /// What `--module` could be for `units`: each path and its parents, from the platform or the foundation.
    pub fn module_paths(&self, units: &[PathBuf]) -> Vec<String> {
        let inside = units.iter().filter_map(|unit| unit.strip_prefix(&self.directory).ok());
        let own = inside.map(|path| {
            if path.starts_with("platforms") {
                path.iter().skip(2).collect()
            } else {
                path.to_owned()
            }
        });
        let mut paths: Vec<String> = own
            .flat_map(|path: PathBuf| {
                path.ancestors().map(|p| p.to_string_lossy().into_owned()).collect::<Vec<_>>()
            })
            .collect();
        paths.retain(|path| !path.is_empty());
        paths.sort();
        paths.dedup();
        paths
    }

    fn suggest_module(&self, error: Diagnostic, scope: &Scope, units: &[PathBuf]) -> Diagnostic {
        let Some(module) = scope.module.as_deref().map(|module| module.trim_end_matches('/'))
        else {
            return error;
        };
        let paths = self.module_paths(units);
        let error =
            Diagnostic { message: format!("`--module {module}`: {}", error.message), ..error };
        if paths.iter().any(|path| path == module) {
            return error.or_help("for a platform's unit, name the right `--platform`");
        }
        error.suggesting(module, paths.iter().map(String::as_str))
    }
}
