//! Taking back the failures that rest on code or values which may not be what really runs.

use heeler_eval::Probe;
use heeler_fs::Files;
use heeler_module::{Declared, Fault, Module, Problem, Report, Tree, Variable};
use heeler_provider::LOCK_FILE;
use heeler_simulate::{Given, Inputs};
use heeler_syntax::ast::Block;
use heeler_syntax::{Diagnostic, Label, Severity, Span};
use heeler_value::{Lack, Value};
use std::sync::Arc;

use crate::{Folder, Project, is_ignored_by_git};

const CAVEAT: &str = "\nthis holds for the variables' defaults; the values that heeler has not seen may replace them";

/// What is known of the values that a root gets besides those that heeler has.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum OtherValues {
    /// Its folder shows that there are some.
    Likely,
    /// Scripts may pass some.
    #[default]
    Possible,
    /// heeler has the files that scripts pass, so only the environment is left.
    FromEnvironment,
}

impl Project<'_> {
    /// Whatever gives a root its other values may replace a default, and will replace a placeholder.
    pub(crate) fn doubt_defaults(
        &self,
        tree: &Arc<Tree>,
        (inputs, others): (&Inputs, OtherValues),
        files: &dyn Files,
        report: &mut Report,
    ) {
        let defaulted = tree.root().variables.iter();
        let defaulted: Vec<&Variable> =
            defaulted.filter(|own| own.default.is_some() && !inputs.has(own.name())).collect();
        let has_others = || {
            others == OtherValues::Likely
                || lacks_a_value(tree, inputs)
                || others == OtherValues::Possible && self.hints.script_passes_values()
                || defaulted.iter().any(|variable| self.hints.script_sets(variable.name()))
        };
        if inputs.unseen.is_some()
            || defaulted.is_empty()
            || !report.problems.iter().any(is_about_values)
            || !has_others()
        {
            return;
        }
        for (lowered, only_placeholders) in [(Severity::Note, true), (Severity::Warning, false)] {
            let is_higher = |problem: &Problem| {
                is_about_values(problem) && problem.diagnostic.severity > lowered
            };
            let is_doubted = |own: &&&Variable| {
                !only_placeholders || own.default.as_ref().is_some_and(is_placeholder)
            };
            let doubted: Vec<_> = defaulted.iter().filter(is_doubted).collect();
            if doubted.is_empty() || !report.problems.iter().any(is_higher) {
                continue;
            }
            let mut inputs = inputs.clone();
            for variable in doubted {
                let value = variable.opaque(Lack::Variable, "it may get another value");
                inputs.set(variable.name(), Given::Value(value), None);
            }
            let certain = Probe::paused(|| self.judged_plan(tree, Some(&inputs), files));
            let certain = certain.0.report.problems;
            for problem in report.problems.iter_mut().filter(|problem| is_higher(problem)) {
                let mut same =
                    certain.iter().filter(|other| other.diagnostic.span == problem.diagnostic.span);
                if !same.any(|other| {
                    other.diagnostic.severity > lowered && other.fault == problem.fault
                }) {
                    problem.diagnostic.severity = lowered;
                    problem.diagnostic.message += CAVEAT;
                }
            }
        }
        for Problem { fault, diagnostic, .. } in &mut report.problems {
            // A name or a size that is only a default is seldom the one that a cloud gets.
            if fault.is_refusal() && rests_on_a_default(tree, &diagnostic.labels) {
                diagnostic.severity = Severity::Note;
                if !diagnostic.message.ends_with(CAVEAT) {
                    diagnostic.message += CAVEAT;
                }
            }
        }
    }

    /// Lowers the warnings that nobody can act on, as they are about the inside of a remote module.
    pub(crate) fn quiet_remote_code(&self, report: &mut Report) {
        let is_remote = |span: Span| {
            let file = self.workspace.sources.get(span.file).filter(|it| it.path.is_absolute());
            file.is_some_and(|file| !self.boundaries.iter().any(|root| file.path.starts_with(root)))
        };
        for Problem { fault, diagnostic, .. } in &mut report.problems {
            if matches!(fault, Fault::Reference | Fault::MissingDependency)
                && diagnostic.severity == Severity::Warning
                && diagnostic.span.is_some_and(is_remote)
            {
                diagnostic.severity = Severity::Note;
            }
        }
    }

    /// Puts one note in the place of the errors that show only that `folder` is part of a module.
    pub(crate) fn excuse_fragment(&self, folder: &Folder, module: &Module, report: &mut Report) {
        let sources = || module.files.iter().filter_map(|file| file.source.as_deref());
        let text_of = |problem: &Problem| {
            let span = problem.diagnostic.span?;
            Some(sources().find(|source| source.id == span.file)?.slice(span))
        };
        let is_own = |problem: &Problem, faults: &[Fault]| {
            // No other file can give these a meaning.
            let is_bound = |text: &str| {
                ["each.", "count.", "self.", "path."].iter().any(|it| text.starts_with(it))
            };
            faults.contains(&problem.fault) && text_of(problem).is_some_and(|text| !is_bound(text))
        };
        let of_pieces = [Fault::Reference, Fault::Duplicate, Fault::ModuleCall];
        if !report.problems.iter().any(|problem| is_own(problem, &of_pieces)) {
            return;
        }
        let undeclared = report.problems.iter().filter(|problem| problem.fault == Fault::Reference);
        let undeclared: Vec<&str> = undeclared.filter_map(text_of).collect();
        let has_backend = module.backends().next().is_some();
        let is_piece = folder.is_linked_to && !has_backend
            || sources().any(|source| self.hints.unit_reads(&source.path));
        let (reason, faults) = match is_piece {
            true => (Some("other folders take its files in"), &of_pieces[..]),
            false => (self.why_completed(folder, module, &undeclared), &of_pieces[..1]),
        };
        let Some(reason) = reason else { return };
        let excused: Vec<Problem> =
            report.problems.extract_if(.., |problem| is_own(problem, faults)).collect();
        let Some(span) =
            excused.iter().filter_map(|problem| problem.diagnostic.span).min_by_key(|it| it.start)
        else {
            return;
        };
        let message =
            format!("`{}` is not a whole module by itself: {reason}", self.name(&folder.path));
        let note =
            Diagnostic { severity: Severity::Note, ..Diagnostic::error(span, message.clone()) };
        report.add(Fault::Incomplete, note);
        report.skip_for(Lack::Caller, Some(span), message);
    }

    /// Why code that `folder` lacks may declare what it refers to.
    fn why_completed(
        &self,
        folder: &Folder,
        module: &Module,
        undeclared: &[&str],
    ) -> Option<&'static str> {
        let has_backend = module.backends().next().is_some();
        let name_in = |reference: &str| {
            let position = if reference.starts_with("data.") { 2 } else { 1 };
            reference
                .split(['.', '['])
                .nth(position)
                .is_some_and(|name| self.hints.unit_declares(name))
        };
        let is_sample = |name: &String| {
            [".tf.dist", ".tf.example", ".tf.sample"].iter().any(|it| name.ends_with(it))
        };
        let is_shell_variable = |reference: &&str| !reference.contains(char::is_lowercase);
        let is_bare =
            module.resources.is_empty() && module.calls.is_empty() && module.outputs.is_empty()
                || undeclared.iter().any(|it| it.starts_with("var."));
        let reasons: [(&dyn Fn() -> bool, &str); 6] = [
            (
                &|| !folder.is_named && undeclared.iter().any(|it| name_in(it)),
                "units generate what it lacks",
            ),
            (&|| folder.names.iter().any(is_sample), "each user adds a file from a sample"),
            (&|| self.ignores_code(folder), "git ignores some of its code"),
            (
                &|| {
                    undeclared.iter().all(is_shell_variable)
                        && self.hints.script_mentions("envsubst")
                },
                "a script fills it in",
            ),
            (&|| self.hints.script_copies_code(), "a script may add code to it"),
            (
                &|| !folder.is_named && !has_backend && module.variables.is_empty() && is_bare,
                "it declares no variables, and nothing calls it",
            ),
        ];
        reasons.iter().find(|(holds, _)| !undeclared.is_empty() && holds()).map(|(_, why)| *why)
    }

    /// Whether git would ignore a file of code in `folder`, other than an override or a backend.
    fn ignores_code(&self, folder: &Folder) -> bool {
        let files = self.files();
        let lists = files.up_to_repository(&folder.path).into_iter();
        let mut lists = lists.filter_map(|above| files.read_text(&above.join(".gitignore")).ok());
        lists.any(|list| {
            let names = list.lines().filter_map(|line| line.trim().rsplit('/').next());
            let mut names =
                names.filter(|name| name.ends_with(".tf") && !name.starts_with(['#', '!']));
            names.any(|name| {
                !["override", "backend", "provider"].iter().any(|word| name.contains(word))
                    && !folder.names.iter().any(|own| own == name)
                    && is_ignored_by_git(files, &folder.path.join(name))
            })
        })
    }
}

/// The order in which things are made matters little to a root that has made them, and has one state.
pub(crate) fn quiet_deployed_root(folder: &Folder, module: &Module, report: &mut Report) {
    let names_its_state = |backend: &Block| {
        let names = ["key", "prefix"].iter().any(|name| backend.body.attribute(name).is_some());
        names
            || backend.body.blocks_of("workspaces").any(|own| own.body.attribute("name").is_some())
    };
    let has_history = folder.names.iter().any(|name| name == LOCK_FILE)
        || ["import", "moved", "removed"]
            .iter()
            .any(|kind| module.blocks_of(kind).next().is_some());
    if !has_history || !module.backends().any(names_its_state) {
        return;
    }
    for Problem { fault, diagnostic, .. } in &mut report.problems {
        if matches!(fault, Fault::MissingDependency | Fault::EarlyRead | Fault::DisabledApi) {
            diagnostic.severity = Severity::Note;
            diagnostic.message +=
                "\nthis root seems to be deployed, so it matters only if these are made anew";
        }
    }
}

fn is_about_values(problem: &Problem) -> bool {
    let is_of_language = matches!(
        problem.fault,
        Fault::Input | Fault::Expression | Fault::Condition | Fault::Repetition
    );
    (is_of_language || problem.fault.is_refusal()) && problem.diagnostic.severity > Severity::Note
}

/// Whether a default only makes its variable optional.
fn is_placeholder(default: &Value) -> bool {
    let is_collection = default.as_sequence().is_some() || default.as_mapping().is_some();
    default.is_null()
        || default.as_str() == Some("")
        || is_collection && default.children().len() == 0
}

pub(crate) fn lacks_a_value(tree: &Tree, inputs: &Inputs) -> bool {
    let mut required = tree.root().variables.iter().filter(|variable| variable.default.is_none());
    inputs.unseen.is_none() && required.any(|variable| !inputs.has(variable.name()))
}

/// Whether one of the places where a value was given is the default of a variable of the root.
pub(crate) fn rests_on_a_default(tree: &Tree, origins: &[Label]) -> bool {
    let mut defaults =
        tree.root().variables.iter().filter_map(|variable| variable.argument("default"));
    defaults.any(|default| origins.iter().any(|label| label.span == default.span))
}

/// heeler predicts what today's engines do, and code for an old release is not run by those.
pub(crate) fn excuse_old_code(tree: &Tree, report: &mut Report) {
    let legacy: Vec<&Module> =
        if report.problems.is_empty() { Vec::new() } else { tree.legacy_modules().collect() };
    for module in legacy {
        let files: Vec<_> =
            module.files.iter().filter_map(|file| Some(file.source.as_ref()?.id)).collect();
        let is_before_hcl2 =
            [module, tree.root()].iter().find_map(|own| own.admits_old_release()) != Some(false);
        let may_differ = |fault: Fault| {
            let changed = [Fault::Declaration, Fault::Expression, Fault::SensitiveOutput];
            is_before_hcl2 || changed.contains(&fault) || fault.is_refusal()
        };
        report.problems.retain(|problem| {
            !may_differ(problem.fault)
                || problem.diagnostic.span.is_none_or(|span| !files.contains(&span.file))
        });
        let reason = match is_before_hcl2 {
            true => "this module is for Terraform 0.11, so its plan is not predicted",
            false => "this module is for a Terraform before 1.0, so its expressions are not judged",
        };
        report.skip(files.first().map(|file| Span::new(*file, 0..0)), reason);
    }
}
