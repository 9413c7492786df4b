//! What a site is about: units, their networks, and what their states say of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use heeler_net::{Expectation, Expectations, Model, Pool, Verified};
use heeler_project::{Project, in_parallel};
use heeler_repo::{BlockId, Foundation, Repository, Role};
use heeler_syntax::{Diagnostic, Diagnostics, Span};
use heeler_units::find_units;
use heeler_value::Value;

use crate::permissions::permissions_of;

const OUTPUT: &str = "documentation_md";

pub struct Subject<'a> {
    pub(crate) repository: &'a Repository<'a>,
    pub(crate) foundations: &'a [Foundation],
    /// Those of `foundations`.
    pub(crate) units: Vec<PathBuf>,
    pub(crate) networks: Model,
    pub(crate) pools: &'a [Pool],
    pub(crate) expectations: Vec<Verified>,
    pub(crate) permissions: BTreeMap<BlockId, serde_json::Value>,
    pub(crate) has_unread_expectations: bool,
    /// Each unit's `documentation_md`.
    pub(crate) documentation: BTreeMap<PathBuf, String>,
}

impl<'a> Subject<'a> {
    /// `project` is the whole repository, as a range is taken wherever in it its owner is.
    pub fn read(
        repository: &'a Repository<'a>,
        foundations: &'a [Foundation],
        project: &Project<'_>,
        pools: &'a [Pool],
        expected: &[(Span, Expectation)],
        problems: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let mut units = Vec::new();
        for foundation in foundations {
            // A stack that cannot be read costs only its own units.
            units.extend(repository.units_in(&foundation.directory, problems).or_else(
                |errors| {
                    problems.absorb(errors);
                    find_units(project.files(), &foundation.directory)
                },
            )?);
        }
        let (networks, found) = (Model::survey(project)?, project.discover());
        let Expectations { verified, errors, .. } =
            in_parallel(|| Expectations::verify(project, &found, expected))?;
        let has_unread_expectations = !errors.is_empty();
        problems.0.extend(errors);
        let documentation = BTreeMap::new();
        Ok(Self {
            repository,
            foundations,
            units,
            networks,
            pools,
            expectations: verified,
            permissions: in_parallel(|| permissions_of(repository, project))?,
            has_unread_expectations,
            documentation,
        })
    }

    /// The units that may have a state.
    pub fn deployable_units(&self) -> Vec<PathBuf> {
        let is_deployable = |unit: &&PathBuf| {
            let mut all = self.foundations.iter();
            all.any(|own| unit.starts_with(&own.directory) && own.role_of(unit) != Role::Test)
        };
        self.units.iter().filter(is_deployable).cloned().collect()
    }

    /// Takes the documentation from each unit's outputs. `name` gives a unit as the user knows it.
    pub fn add_outputs(
        &mut self,
        outputs: Vec<(PathBuf, Result<Value, Diagnostics>)>,
        name: impl Fn(&Path) -> String,
        problems: &mut Diagnostics,
    ) {
        for (unit, outputs) in outputs {
            let name = name(&unit);
            let name_unit = |error: Diagnostic| Diagnostic {
                message: format!("cannot read the outputs of `{name}`: {}", error.message),
                ..error
            };
            let outputs =
                outputs.map_err(|errors| problems.0.extend(errors.0.into_iter().map(name_unit)));
            let Ok(outputs) = outputs else { continue };
            let Some(output) = outputs.get(OUTPUT).filter(|output| !output.is_null()) else {
                continue;
            };
            let flaw = match output.as_str() {
                _ if !output.deep_marks().is_empty() => "is sensitive",
                None => "is not a string",
                Some(text) => {
                    self.documentation.insert(unit, text.to_owned());
                    continue;
                }
            };
            let message = format!("`{OUTPUT}` of `{name}` {flaw}, so the site leaves it out");
            problems.absorb(Diagnostic::unplaced(message).into_warning());
        }
        if self.documentation.is_empty() {
            let message = format!("no unit's state has a `{OUTPUT}` output to show");
            let help = "give a module a string output of that name, and deploy it";
            problems.absorb(Diagnostic::unplaced(message).with_help(help).into_warning());
        }
    }
}
