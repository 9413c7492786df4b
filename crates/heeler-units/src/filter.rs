//! The filters of one command: `--filter`, the queue flags and the filter files.

use std::path::{Path, PathBuf};

use heeler_syntax::{Diagnostic, Span};

use crate::query::{Filter, Kind, Test};
use crate::{CONFIG_FILES, Evaluated, Workspace, config_in, relative};

pub const FILTER_FILES: [&str; 2] = [".terragrunt-filters", ".terragrunt-excludes"];

/// The files to read in the place of [`FILTER_FILES`].
#[derive(Clone, Debug, Default)]
pub struct FilterFiles {
    pub filters: Option<PathBuf>,
    pub excludes: Option<PathBuf>,
    pub ignores_filters: bool,
}

#[derive(Debug)]
pub struct Filters {
    pub(crate) root: PathBuf,
    pub(crate) filters: Vec<Filter>,
}

impl Filters {
    /// Filters that leave nothing out, whatever the files in `root` say.
    pub fn none(root: &Path) -> Self {
        Self { root: root.to_owned(), filters: Vec::new() }
    }

    /// `given`, and the filters in the files that Terragrunt reads from `root`.
    pub fn load(workspace: &Workspace, root: &Path, given: Vec<Filter>) -> Evaluated<Self> {
        Self::load_from(workspace, root, &FilterFiles::default(), given)
    }

    /// A file that was named must exist, as all units would be taken without it.
    pub fn load_from(
        workspace: &Workspace,
        root: &Path,
        files: &FilterFiles,
        mut given: Vec<Filter>,
    ) -> Evaluated<Self> {
        let kinds = [
            (&files.filters, Filter::parse as fn(&str) -> _),
            (&files.excludes, Filter::excluding_path),
        ];
        let kinds = FILTER_FILES.into_iter().zip(kinds).skip(files.ignores_filters.into());
        for (usual, (named, parse)) in kinds {
            let name = named.as_deref().unwrap_or(Path::new(usual));
            let path = root.join(name);
            if named.is_none() && !workspace.files().exists(&path) {
                continue;
            }
            let file = workspace.sources.load(&path).map_err(|error| {
                Diagnostic::unplaced(format!("cannot read `{}`: {error}", name.display()))
            })?;
            let mut start = 0;
            for line in file.text.split_inclusive('\n') {
                let span = Span::new(file.id, start..start + line.trim_end().len());
                start += line.len();
                if !line.trim().is_empty() && !line.trim().starts_with('#') {
                    given.push(parse(line.trim()).map_err(|cause| Diagnostic::error(span, cause))?);
                }
            }
        }
        Ok(Self { root: root.to_owned(), filters: given })
    }

    pub fn all_mut(&mut self) -> &mut [Filter] {
        &mut self.filters
    }

    pub fn has_range(&self) -> bool {
        self.filters.iter().flat_map(|filter| &filter.tests).any(|test| test.range().is_some())
    }

    /// The units below the root that a git range deletes.
    pub fn deleted_units(&self, workspace: &Workspace) -> Vec<PathBuf> {
        let including = self.filters.iter().filter(|filter| !filter.excludes);
        let ranges = including.flat_map(|filter| &filter.tests).filter_map(Test::range);
        let files = ranges.flat_map(|range| range.files.iter().flatten());
        let configs = files.filter(|file| CONFIG_FILES.iter().any(|name| file.ends_with(name)));
        let mut units: Vec<PathBuf> = configs.filter_map(|it| Some(it.parent()?.into())).collect();
        units.retain(|unit| unit.starts_with(&self.root) && config_in(workspace, unit).is_none());
        units.sort();
        units.dedup();
        units
    }

    /// Whether the folder's path alone shows that it is left out.
    pub fn excludes(&self, directory: &Path, kind: Kind) -> bool {
        self.any_on_sight(true, directory, kind) == Some(true)
    }

    /// `None` if it takes [`Self::choose`] to tell.
    pub fn selects_on_sight(&self, directory: &Path, kind: Kind) -> Option<bool> {
        let takes_all = self.filters.iter().all(|filter| filter.excludes);
        let included =
            takes_all.then_some(true).or_else(|| self.any_on_sight(false, directory, kind));
        match (included, self.any_on_sight(true, directory, kind)) {
            (Some(false), _) | (_, Some(true)) => Some(false),
            (included, excluded) => included.and(excluded).map(|_| true),
        }
    }

    fn any_on_sight(&self, excludes: bool, directory: &Path, kind: Kind) -> Option<bool> {
        let mut answer = Some(false);
        for filter in self.filters.iter().filter(|filter| filter.excludes == excludes) {
            match filter.on_sight(directory, kind, &self.root) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => answer = None,
            }
        }
        answer
    }

    /// Fails for an including filter that matches none of `units`, as that is most likely a typing error.
    pub fn check_against(&self, units: &[PathBuf]) -> Evaluated<()> {
        let matches_none = |filter: &&Filter| {
            let misses = |unit: &PathBuf| match &filter.tests[..] {
                [Test::Around { target, .. }, ..] => {
                    target.on_sight(unit, Kind::Unit, &self.root) == Some(false)
                }
                _ => filter.on_sight(unit, Kind::Unit, &self.root) == Some(false),
            };
            !filter.excludes && units.iter().all(misses)
        };
        let Some(Filter { text, .. }) = self.filters.iter().find(matches_none) else {
            return Ok(());
        };
        let paths: Vec<String> = units.iter().map(|unit| relative(unit, &self.root)).collect();
        let error = Diagnostic::unplaced(format!("no unit matches `{text}`"));
        Err(error
            .suggesting(text.trim_start_matches("./"), paths.iter().map(String::as_str))
            .into())
    }
}
