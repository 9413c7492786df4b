use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use heeler_fs::Answers;
use heeler_module::Module;
use heeler_project::{Found, Project, SAMPLE_FOLDERS};
use heeler_syntax::Span;

use super::{Estates, Uses};

/// What rules may ask about the rest of the repository.
///
/// A kept review rests on the answers that it got, so each must come through [`Self::ask`].
pub(crate) struct Surroundings<'a> {
    pub project: &'a Project<'a>,
    /// The folders of the modules that some other one calls.
    called: &'a HashSet<PathBuf>,
    /// The places of the errors that were found before.
    errors: HashSet<Span>,
    is_deployed: bool,
    pub estates: Estates<'a>,
    modules: Vec<&'a Path>,
    callers: OnceLock<HashMap<PathBuf, Vec<&'a Path>>>,
    injected_variables: OnceLock<HashSet<String>>,
    answers: Arc<Answers<Question, Answer>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Question {
    IsCalled(PathBuf),
    HasErrorAt(Span),
    IsDeployed,
    CallersOf(PathBuf),
    IsReadByInjectedCode(String),
}

#[derive(Clone, PartialEq)]
enum Answer {
    Flag(bool),
    Folders(Vec<PathBuf>),
}

impl<'a> Surroundings<'a> {
    pub(crate) fn new(
        project: &'a Project<'a>,
        found: &'a Found,
        called: &'a HashSet<PathBuf>,
        errors: HashSet<Span>,
    ) -> Self {
        let modules = found.modules.iter().map(|folder| &*folder.path).collect();
        let (estates, callers, injected_variables) = Default::default();
        let has_backend = |path: &&PathBuf| {
            project.library.module(path).is_some_and(|module| module.backends().next().is_some())
        };
        let roots = found.modules.iter().map(|folder| &folder.path).filter(has_backend);
        let is_deployed =
            found.units.iter().chain(roots).any(|path| !project.lies_under(path, &SAMPLE_FOLDERS));
        let answers =
            project.slot("surroundings", Path::new(""), ()).recall(|_| true, Answers::default);
        let own = Self {
            project,
            called,
            errors,
            is_deployed,
            estates,
            modules,
            callers,
            injected_variables,
            answers,
        };
        own.answers.revise(|question, earlier| own.answer(question) == *earlier);
        own
    }

    /// Forgets the questions that no review asks any more.
    pub(crate) fn finish(&self) {
        self.answers.sweep();
    }

    /// Whether some other module calls the one in `directory`.
    pub(crate) fn is_called(&self, directory: &Path) -> bool {
        self.ask(Question::IsCalled(directory.to_owned())) == Answer::Flag(true)
    }

    /// Whether an error was found at `span` before the reviews.
    pub(crate) fn has_error_at(&self, span: Span) -> bool {
        self.ask(Question::HasErrorAt(span)) == Answer::Flag(true)
    }

    /// Whether the repository has a unit, or a root with a backend, that is no example.
    pub(crate) fn is_deployed(&self) -> bool {
        self.ask(Question::IsDeployed) == Answer::Flag(true)
    }

    /// The folders of the modules that call the one in `directory`.
    pub(crate) fn callers_of(&self, directory: &Path) -> Vec<PathBuf> {
        match self.ask(Question::CallersOf(directory.to_owned())) {
            Answer::Folders(callers) => callers,
            Answer::Flag(_) => Vec::new(),
        }
    }

    /// Whether the text of some `generate` block or `config_tf` reads the variable.
    pub(crate) fn is_read_by_injected_code(&self, name: &str) -> bool {
        self.ask(Question::IsReadByInjectedCode(name.to_owned())) == Answer::Flag(true)
    }

    fn ask(&self, question: Question) -> Answer {
        self.answers.ask(&question, || self.answer(&question))
    }

    fn answer(&self, question: &Question) -> Answer {
        match question {
            Question::IsCalled(directory) => Answer::Flag(self.called.contains(directory)),
            Question::HasErrorAt(span) => Answer::Flag(self.errors.contains(span)),
            Question::IsDeployed => Answer::Flag(self.is_deployed),
            Question::CallersOf(directory) => {
                Answer::Folders(self.find_callers(directory).iter().map(PathBuf::from).collect())
            }
            Question::IsReadByInjectedCode(name) => Answer::Flag(self.injected().contains(name)),
        }
    }

    fn find_callers(&self, directory: &Path) -> &[&'a Path] {
        let index = || {
            let mut callers: HashMap<PathBuf, Vec<&Path>> = HashMap::new();
            for caller in &self.modules {
                let Some(tree) = self.project.tree(caller) else { continue };
                for child in tree.sites[0].children.iter().flatten() {
                    let called = tree.sites[*child].module.directory.clone();
                    callers.entry(called).or_default().push(caller);
                }
            }
            callers
        };
        self.callers.get_or_init(index).get(directory).map_or(&[], Vec::as_slice)
    }

    fn injected(&self) -> &HashSet<String> {
        let gather = || {
            let files = self.project.workspace.sources.all();
            let injecting = files
                .iter()
                .filter(|file| file.path.extension().is_some_and(|extension| extension == "hcl"));
            let mut names: HashSet<String> =
                injecting.flat_map(|file| variables_in(&file.text)).collect();
            let backplanes =
                self.modules.iter().filter_map(|path| self.project.library.module(path));
            backplanes.for_each(|module| names.extend(variables_in_config(&module)));
            names
        };
        self.injected_variables.get_or_init(gather)
    }
}

/// The names after `var.` in text that becomes code elsewhere.
fn variables_in(text: &str) -> impl Iterator<Item = String> {
    let is_in_name = |next: &char| next.is_alphanumeric() || matches!(next, '_' | '-');
    text.split("var.").skip(1).map(move |rest| rest.chars().take_while(is_in_name).collect())
}

pub(crate) fn variables_in_config(module: &Module) -> Vec<String> {
    Uses::of_config(module).texts().flat_map(variables_in).collect()
}

pub(crate) fn has_readme(project: &Project<'_>, folder: &Path) -> bool {
    let names = project.files().file_names(folder).unwrap_or_default();
    names.iter().any(|name| name.eq_ignore_ascii_case("README.md"))
}
