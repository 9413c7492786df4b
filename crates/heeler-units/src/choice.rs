//! Applying filters to a set of folders, which may take the units' files and their graph.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use heeler_syntax::{Diagnostic, Diagnostics};

use crate::query::{GitRange, Test};
use crate::stack::GENERATED_DIRECTORY;
use crate::{
    Context, Evaluated, Filters, Kind, Reads, STACK_FILE, Unit, config_in, find_units, relative,
};

pub type Folders = BTreeSet<(PathBuf, Kind)>;

/// What filters could not tell. Each is a warning.
#[derive(Default)]
pub struct Doubts {
    /// Units whose dependencies cannot be read, so that the graph may lack edges.
    pub edges: Diagnostics,
    /// Units that count as a match because they may be one.
    pub guesses: Diagnostics,
}

impl Doubts {
    pub fn all(&self) -> impl Iterator<Item = &Diagnostic> {
        self.edges.0.iter().chain(&self.guesses.0)
    }
}

type Neighbours = HashMap<PathBuf, Vec<PathBuf>>;

struct Chooser<'a> {
    context: Context<'a>,
    root: &'a Path,
    found: &'a Folders,
    dependencies: Neighbours,
    dependants: Option<Neighbours>,
    doubts: Doubts,
}

impl Filters {
    /// Those of `found` that pass, and any units elsewhere that a filter reaches through the graph.
    pub fn choose(&self, context: Context<'_>, found: &Folders) -> Evaluated<(Folders, Doubts)> {
        let (dependencies, dependants, doubts) = Default::default();
        let mut chooser =
            Chooser { context, root: &self.root, found, dependencies, dependants, doubts };
        let (excluding, including): (Vec<_>, Vec<_>) =
            self.filters.iter().partition(|filter| filter.excludes);
        let mut chosen = if including.is_empty() { found.clone() } else { Folders::new() };
        for filter in including {
            chosen.extend(chooser.all_of(&filter.tests, found)?);
        }
        let mut unwanted = Folders::new();
        for filter in excluding {
            unwanted.extend(chooser.all_of(&filter.tests, &chosen)?);
        }
        Ok((&chosen - &unwanted, chooser.doubts))
    }

    /// [`Self::choose`] for units alone.
    pub fn choose_units(
        &self,
        context: Context<'_>,
        units: &mut Vec<PathBuf>,
    ) -> Evaluated<Doubts> {
        if self.filters.is_empty() {
            return Ok(Doubts::default());
        }
        let found = units.drain(..).map(|unit| (unit, Kind::Unit)).collect();
        let (chosen, doubts) = self.choose(context, &found)?;
        units.extend(chosen.into_iter().map(|(unit, _)| unit));
        Ok(doubts)
    }
}

impl Chooser<'_> {
    fn all_of(&mut self, tests: &[Test], among: &Folders) -> Evaluated<Folders> {
        let Some((first, rest)) = tests.split_first() else { return Ok(among.clone()) };
        rest.iter().try_fold(self.take(first, among)?, |taken, test| self.take(test, &taken))
    }

    fn take(&mut self, test: &Test, among: &Folders) -> Evaluated<Folders> {
        match test {
            Test::Not(inner) => Ok(among - &self.take(inner, among)?),
            Test::Around { target, keeps_target, dependants, dependencies } => {
                let targets = self.take(target, among)?;
                let mut taken = self.walk(&targets, *dependants, Self::dependants_of)?;
                taken.extend(
                    self.walk(&targets, *dependencies, |own, unit| Ok(own.dependencies_of(unit)))?,
                );
                taken.extend(targets.into_iter().filter(|_| *keeps_target));
                Ok(taken)
            }
            _ => {
                let mut taken = Folders::new();
                for folder in among {
                    if self.passes(test, &folder.0, folder.1)? {
                        taken.insert(folder.clone());
                    }
                }
                Ok(taken)
            }
        }
    }

    fn passes(&mut self, test: &Test, directory: &Path, kind: Kind) -> Evaluated<bool> {
        let root = self.root;
        Ok(match test {
            Test::Reading(matcher) => self.reads(directory, kind, &|file| {
                matcher.is_match(file) || matcher.is_match(relative(file, root))
            }),
            Test::Source(_) if kind == Kind::Stack => false,
            Test::Source(matcher) => {
                let source = Unit::load(self.context, directory).and_then(|unit| {
                    let Some(block) = unit.terraform_source()? else { return Ok(false) };
                    Ok(block.text("source")?.is_some_and(|text| matcher.is_match(text)))
                });
                source.unwrap_or_else(|errors| self.guess(directory, &errors.summary()))
            }
            Test::Changed(range) => self.has_changed(directory, kind, range)?,
            _ => test.on_sight(directory, kind, root) == Some(true),
        })
    }

    fn has_changed(&mut self, directory: &Path, kind: Kind, range: &GitRange) -> Evaluated<bool> {
        let files = range.files.as_ref().ok_or_else(|| {
            Diagnostic::unplaced("this command cannot filter by a git range in a filter file")
                .with_help("pass it with `--filter` to the commands that need it")
        })?;
        let is_changed = |file: &Path| files.iter().any(|changed| changed == file);
        let is_own = |file: &PathBuf| match kind {
            Kind::Unit => file.parent() == Some(directory),
            Kind::Stack => *file == directory.join(STACK_FILE),
        };
        if files.is_empty() || files.iter().any(is_own) {
            return Ok(!files.is_empty());
        }
        let generated = directory.ancestors().filter(|it| it.ends_with(GENERATED_DIRECTORY));
        for stack in generated.filter_map(Path::parent) {
            if is_changed(&stack.join(STACK_FILE)) || self.reads(stack, Kind::Stack, &is_changed) {
                return Ok(self.guess(directory, "the stack that generates it has changed"));
            }
        }
        Ok(self.reads(directory, kind, &is_changed))
    }

    fn reads(&mut self, directory: &Path, kind: Kind, is_wanted: &dyn Fn(&Path) -> bool) -> bool {
        let reads = Reads::tracked(self.context, directory, kind);
        reads.paths.iter().any(|file| is_wanted(file))
            || reads.doubt.is_some_and(|cause| self.guess(directory, &cause))
    }

    fn guess(&mut self, directory: &Path, cause: &str) -> bool {
        let name = relative(directory, self.root);
        let message = format!("`{name}` may match a filter, and counts as a match: {cause}");
        self.doubts.guesses.absorb(Diagnostic::unplaced(message).into_warning());
        true
    }

    fn walk(
        &mut self,
        targets: &Folders,
        steps: usize,
        next: impl Fn(&mut Self, &Path) -> Evaluated<Vec<PathBuf>>,
    ) -> Evaluated<Folders> {
        let units = targets.iter().filter(|(_, kind)| *kind == Kind::Unit);
        let mut front: Vec<PathBuf> = units.map(|(unit, _)| unit.clone()).collect();
        let mut reached = HashSet::new();
        for _ in 0..steps {
            if front.is_empty() {
                break;
            }
            for unit in std::mem::take(&mut front) {
                let neighbours = next(self, &unit)?.into_iter();
                front.extend(neighbours.filter(|other| reached.insert(other.clone())));
            }
        }
        Ok(reached.into_iter().map(|unit| (unit, Kind::Unit)).collect())
    }

    fn dependencies_of(&mut self, unit: &Path) -> Vec<PathBuf> {
        if let Some(known) = self.dependencies.get(unit) {
            return known.clone();
        }
        let edges = Unit::load(self.context, unit).and_then(|unit| unit.edges());
        let edges = edges.unwrap_or_else(|errors| {
            let (name, cause) = (relative(unit, self.root), errors.summary());
            let message = format!("cannot tell what `{name}` depends on: {cause}");
            self.doubts.edges.absorb(Diagnostic::unplaced(message).into_warning());
            Vec::new()
        });
        let mut paths: Vec<PathBuf> = edges.into_iter().map(|edge| edge.directory).collect();
        paths.retain(|path| config_in(self.context.workspace, path).is_some());
        self.dependencies.insert(unit.to_owned(), paths.clone());
        paths
    }

    /// As in Terragrunt, these are looked for in the whole repository.
    fn dependants_of(&mut self, unit: &Path) -> Evaluated<Vec<PathBuf>> {
        if self.dependants.is_none() {
            let workspace = self.context.workspace;
            let top = workspace.files().repository_of(self.root).unwrap_or(self.root);
            let mut all = BTreeSet::from_iter(find_units(workspace.files(), top)?);
            let found = self.found.iter().map(|(folder, _)| folder.clone());
            all.extend(found.filter(|folder| config_in(workspace, folder).is_some()));
            let mut dependants = Neighbours::new();
            for dependant in all {
                for dependency in self.dependencies_of(&dependant) {
                    dependants.entry(dependency).or_default().push(dependant.clone());
                }
            }
            self.dependants = Some(dependants);
        }
        Ok(self.dependants.iter().filter_map(|all| all.get(unit)).flatten().cloned().collect())
    }
}

#[cfg(test)]
mod tests {
    use heeler_fs::Overlay;

    use super::*;
    use crate::{Filter, Inert, Invocation, Workspace};

    const FILES: [(&str, &str); 7] = [
        ("/r/shared.hcl", "locals { a = 1 }"),
        ("/r/base/terragrunt.hcl", ""),
        ("/r/live/net/terragrunt.hcl", "dependencies { paths = [\"../../base\"] }"),
        (
            "/r/live/db/terragrunt.hcl",
            "dependencies { paths = [\"../net\"] }\nterraform { source = \"git::https://example.com/m.git//db\" }",
        ),
        (
            "/r/live/app/terragrunt.hcl",
            "dependency \"db\" { config_path = \"../db\" }\nlocals { a = read_terragrunt_config(\"../../shared.hcl\") }",
        ),
        ("/r/live/lone/terragrunt.hcl", "locals { a = file(\"../../shared.hcl\") }"),
        ("/r/odd/terragrunt.hcl", "locals { a = read_terragrunt_config(run_cmd(\"a\")) }"),
    ];

    fn chosen(root: &str, queries: &str) -> (String, usize) {
        let (workspace, root) = (Workspace::new(Overlay::in_memory(FILES)), Path::new(root));
        let mut given = Filter::each(queries, Filter::parse).unwrap();
        for range in given.iter_mut().flat_map(Filter::ranges_mut) {
            range.files = Some(vec!["/r/live/net/a.tfvars".into(), "/r/shared.hcl".into()]);
        }
        let (host, invocation) = (&Inert::default(), &Invocation::default());
        let mut units = find_units(workspace.files(), root).unwrap();
        let filters = Filters::load(&workspace, root, given).unwrap();
        let context = Context { workspace: &workspace, host, invocation };
        let doubts = filters.choose_units(context, &mut units).unwrap();
        let names: Vec<String> = units.iter().map(|unit| relative(unit, root)).collect();
        (names.join(" "), doubts.guesses.0.len())
    }

    #[test]
    fn filters_by_graph_attribute_and_range() {
        for (queries, expected) in [
            ("db...", "../base db net"),
            ("db...1", "db net"),
            ("...net", "app db net"),
            ("1...^net", "db"),
            ("...^db...", "../base app net"),
            ("{./**}... | external=true", "../base"),
            ("app... | !name=db | external=false", "app net"),
            ("!...db", "lone net"),
            ("!!db", "db"),
            ("./*,!db,!lone", "app net"),
            ("reading=../shared.hcl", "app"),
            ("source=**example.com/**", "db"),
            ("source=*example.com*", ""),
            ("[main...HEAD]", "app net"),
            ("...[main] | !app", "db net"),
            ("type=stack", ""),
        ] {
            assert_eq!(chosen("/r/live", queries), (expected.to_owned(), 0), "{queries}");
        }
    }

    #[test]
    fn a_unit_that_may_read_the_file_is_taken_and_reported() {
        assert_eq!(chosen("/r", "reading=shared.hcl"), ("live/app odd".to_owned(), 1));
    }

    #[test]
    fn a_malformed_filter_is_refused() {
        let deep = format!("a | {}b", "!".repeat(100));
        for text in ["", "a |", "...", "[main", "[...HEAD]", "type=x", "a=b", "a...b", "{[}", &deep]
        {
            assert!(Filter::parse(text).is_err(), "{text}");
        }
    }
}
