//! Running the rules that judge a module's design, whatever it is given.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_project::Found;
use heeler_syntax::{Severity, Topic};
use path_clean::clean;
use rayon::prelude::*;

use crate::review::{Subject, Surroundings, Template, advise};
use crate::rules::MULTIPLE_BACKENDS;
use crate::{Checker, Finding, Outcome};

impl Checker<'_> {
    /// `called` are the folders of the modules that some other one calls.
    pub(crate) fn review(&self, found: &Found, called: &HashSet<PathBuf>, outcome: &mut Outcome) {
        if self.runs(MULTIPLE_BACKENDS) {
            let repeated = outcome
                .findings
                .iter_mut()
                .filter(|finding| finding.diagnostic.topic == Topic::SecondBackend);
            for finding in repeated {
                finding.rule = MULTIPLE_BACKENDS;
                finding.diagnostic.help =
                    Some("a root has one backend, and in a tenant it is the tenant's".to_owned());
            }
        }
        outcome.bicep_files += found.bicep_files.len();
        if self.rules.iter().all(|rule| rule.review.as_ref().is_none_or(|own| own.plan.is_some())) {
            return;
        }
        let errors = outcome
            .findings
            .iter()
            .filter(|finding| finding.diagnostic.severity == Severity::Error);
        let errors = errors.filter_map(|finding| finding.diagnostic.span).collect();
        let surroundings = Surroundings::new(self.project, found, called, errors);
        let folders = found
            .modules
            .iter()
            // A pinned copy is not there to be improved.
            .filter(|folder| !heeler_repo::is_pinned(&folder.path))
            .map(|folder| (&folder.path, false))
            .chain(found.unit_modules.iter().map(|path| (path, true)));
        let review = |(path, is_unit): (&PathBuf, bool)| {
            let Some(subject) = Subject::new(&surroundings, path, is_unit) else {
                return Vec::new();
            };
            if is_unit && !called.contains(path) {
                self.project.library.forget(&subject.module);
            }
            advise(&self.rules, &subject, |own| {
                own.terraform.filter(|_| own.roles.contains(&subject.role))
            })
        };
        let recall = |(path, is_unit): (&PathBuf, bool)| {
            let slot = self.project.slot("review", path, is_unit);
            Arc::unwrap_or_clone(slot.recall(|_| true, || review((path, is_unit))))
        };
        let findings: Vec<Finding> =
            folders.collect::<Vec<_>>().into_par_iter().flat_map_iter(recall).collect();
        surroundings.finish();
        for finding in findings {
            match finding.diagnostic.topic {
                Topic::Undecided => outcome.add(finding.rule, finding.diagnostic, &[]),
                _ => outcome.findings.push(finding),
            }
        }
        self.review_bicep(&found.bicep_files, outcome);
    }

    fn review_bicep(&self, paths: &[PathBuf], outcome: &mut Outcome) {
        let read = |path: &PathBuf| {
            self.project
                .workspace
                .sources
                .load(path)
                .map(heeler_bicep::File::parse)
                .map_err(|error| format!("cannot read `{}`: {error}", self.project.name(path)))
        };
        let mut files = Vec::new();
        for file in paths.par_iter().map(read).collect::<Vec<_>>() {
            file.map_or_else(|reason| outcome.report.skip(None, reason), |file| files.push(file));
        }
        let mut callers: HashMap<PathBuf, Vec<_>> = HashMap::new();
        for file in &files {
            let folder = file.source.path.parent().unwrap_or(Path::new(""));
            file.of_kind(heeler_bicep::Kind::Module).for_each(|module| {
                callers.entry(clean(folder.join(&module.target))).or_default().push((file, module))
            });
        }
        for file in files
            .iter()
            .filter(|file| !self.project.lies_under(&file.source.path, &["test", "tests"]))
        {
            file.unread.into_iter().for_each(|span| {
                outcome
                    .report
                    .skip(Some(span), "heeler's grammar for Bicep cannot read this declaration")
            });
            let template = Template {
                file,
                callers: callers.get(&file.source.path).map_or(&[], Vec::as_slice),
                project: self.project,
            };
            outcome.findings.extend(advise(&self.rules, &template, |review| review.bicep));
        }
    }
}
