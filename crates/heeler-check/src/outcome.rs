//! What a check yields.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use heeler_fs::{Files, Sources};
use heeler_module::{Decision, Gap, Report, Unjudged};
use heeler_project::Wiring;
use heeler_syntax::{Diagnostic, Severity, Span, Topic};
use heeler_value::Lack;

use crate::rules::{INCOMPLETE_CODE, NETWORK_EXPECTATION};
use crate::{Finding, Rule};

/// How many of some `count`, `for_each` and `enabled` heeler could tell the instances of.
#[derive(Clone, Copy, Default)]
pub struct Share {
    pub decided: usize,
    pub all: usize,
}

impl Share {
    pub(crate) fn of(repetitions: &BTreeMap<Span, Decision>) -> Self {
        let decided = repetitions.values().filter(|own| **own == Decision::Decided).count();
        Self { decided, all: repetitions.len() }
    }
}

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    /// What went unchecked, and each `count`, `for_each` and `enabled`. Its problems are the findings.
    pub report: Report,
    /// The blocks whose instances heeler could not tell.
    pub undecided: Vec<Gap>,
    /// The resources and data sources of whose type nothing is known, or whose provider failed.
    pub unchecked_resources: Vec<Gap>,
    pub roots: usize,
    pub units: usize,
    /// Those of the units that have no simulated plan, in at least one of their stages.
    pub unevaluated_units: usize,
    /// The names of the stages that some root or unit has.
    pub stages: Vec<String>,
    /// Leaves out what only modules that nothing calls have.
    pub share_in_roots: Share,
    /// Roots included.
    pub modules: usize,
    pub bicep_files: usize,
    /// That of each first plan, if the check ran under a ledger.
    pub wiring: Vec<Arc<Wiring>>,
}

impl Outcome {
    /// No graver than its rule. `roots` are those in which it was found.
    pub(crate) fn add(&mut self, rule: &'static Rule, diagnostic: Diagnostic, roots: &[PathBuf]) {
        if diagnostic.topic == Topic::Undecided {
            return self.report.skip(diagnostic.span, diagnostic.message);
        }
        self.findings.push(capped(rule, diagnostic, roots));
    }

    pub(crate) fn add_report(&mut self, mut report: Report, roots: &[PathBuf]) {
        for problem in report.problems.drain(..) {
            let mut finding = capped(Rule::for_fault(problem.fault), problem.diagnostic, roots);
            finding.hides_source = problem.hides_source;
            self.findings.push(finding);
        }
        self.report.append(report);
    }

    /// One note for each file whose real text heeler did not have.
    pub(crate) fn add_unreadable(&mut self, sources: &Sources) {
        for (span, reason) in sources.unreadable() {
            let reason = format!("this was not read: {reason}");
            self.add(INCOMPLETE_CODE, Diagnostic::error(span, &reason), &[]);
            self.report.skip_for(Lack::Checkout, Some(span), reason);
        }
    }

    pub fn share(&self) -> Share {
        Share::of(&self.report.repetitions)
    }

    /// What is missing in the most places that heeler could not decide, if the user can supply it.
    pub fn greatest_lack(&self) -> Option<Lack> {
        let mut counts: BTreeMap<Lack, usize> = BTreeMap::new();
        let gaps = self.report.gaps.iter().chain(&self.undecided);
        gaps.filter(|gap| gap.lack != Lack::Other)
            .for_each(|gap| *counts.entry(gap.lack).or_default() += 1);
        counts.into_iter().max_by_key(|(_, count)| *count).map(|(lack, _)| lack)
    }

    /// Whether there was nothing to check.
    pub fn is_empty(&self) -> bool {
        self.modules + self.units + self.bicep_files == 0
            && self.findings.is_empty()
            && self.report.gaps.is_empty()
    }

    /// Each place that went unchecked, with the reason.
    pub fn gaps(&self) -> impl Iterator<Item = &Gap> {
        self.report.gaps.iter().chain(&self.undecided).chain(&self.unchecked_resources)
    }

    /// How many resources and data sources fit their schema, but have not been shown to their provider.
    pub fn unasked_resources(&self) -> usize {
        self.report.unjudged.len() - self.unchecked_resources.len()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.diagnostic.severity == severity).count()
    }

    /// Sorts by place, and makes one finding of those that a rule has at one place.
    pub(crate) fn settle(&mut self, sources: &Sources) {
        let place = |span: Option<Span>| Some((sources.get(span?.file)?.path.clone(), span?.start));
        // Several folders may have a link to one file.
        let real_place =
            |span| place(span).map(|(path, start)| (sources.files.real_path(&path), start));
        let identity = |finding: &Finding| {
            // One call can fail to forward several inputs, and one expectation can have several ports.
            let message = (finding.diagnostic.span.is_none()
                || finding.rule.review.is_some()
                || finding.rule.id == NETWORK_EXPECTATION.id)
                .then(|| finding.diagnostic.message.clone());
            (real_place(finding.diagnostic.span), finding.rule.id, message)
        };
        let mut sorted: Vec<_> = self.findings.drain(..).map(|own| (identity(&own), own)).collect();
        sorted.sort_by(|(a, first), (b, second)| {
            (a, second.diagnostic.severity).cmp(&(b, first.diagnostic.severity))
        });
        sorted.dedup_by(|(b, later), (a, first)| {
            if a == b && later.diagnostic.severity == first.diagnostic.severity {
                first.take_whereabouts(later);
            }
            a == b
        });
        self.findings = sorted.into_iter().map(|(_, finding)| finding).collect();
        self.findings.iter_mut().for_each(Finding::tidy);
        self.report.gaps.sort_by_cached_key(|gap| (place(gap.span), gap.reason.clone()));
        self.report.gaps.dedup_by(|a, b| a.reason == b.reason && place(a.span) == place(b.span));
        let undecided =
            self.report.repetitions.iter().filter_map(|(span, decision)| match decision {
                Decision::Decided => None,
                Decision::Moot(lack, reason) | Decision::Undecided(lack, reason) => {
                    Some(Gap { lack: *lack, ..Gap::new(Some(*span), reason) })
                }
            });
        self.undecided = undecided.collect();
        // Spans sort by the order in which threads happened to read the files.
        self.undecided.sort_by_cached_key(|gap| (place(gap.span), gap.reason.clone()));
        let unchecked = self.report.unjudged.iter().filter_map(|(span, why)| match why {
            Unjudged::NotAsked => None,
            Unjudged::Unchecked(reason) => Some(Gap::new(Some(*span), &**reason)),
        });
        self.unchecked_resources = unchecked.collect();
        self.unchecked_resources.sort_by_cached_key(|gap| place(gap.span));
    }
}

fn capped(rule: &'static Rule, diagnostic: Diagnostic, roots: &[PathBuf]) -> Finding {
    let severity = diagnostic.severity.min(rule.severity);
    let mut finding = Finding::new(rule, Diagnostic { severity, ..diagnostic });
    finding.roots = roots.to_vec();
    finding
}
