use heeler_project::{Project, RootPlan};
use heeler_syntax::{Diagnostic, Severity, Span, Topic};

use super::{Finding, Role, Subject};

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    pub group: &'static str,
    pub severity: Severity,
    /// Markdown whose first paragraph is a summary, with examples under `## Bad` and `## Good`.
    pub explanation: &'static str,
    /// `None` if its findings come from the simulation itself, or from the network model.
    pub(crate) review: Option<Review>,
}

/// What a rule looks at.
#[derive(Debug)]
pub(crate) struct Review {
    /// Each module's code, whatever it is given.
    pub terraform: Option<fn(&Subject<'_>, &mut Advice)>,
    /// The modules that `terraform` looks at.
    pub roles: &'static [Role],
    pub bicep: Option<fn(&Template<'_>, &mut Advice)>,
    /// The first plan of each root and unit, with its values.
    pub plan: Option<fn(&RootPlan, &mut Advice)>,
}

/// A Bicep file.
pub(crate) struct Template<'a> {
    pub file: &'a heeler_bicep::File,
    /// Each `module` that deploys it, with the file that it stands in.
    pub callers: &'a [(&'a heeler_bicep::File, &'a heeler_bicep::Declaration)],
    pub project: &'a Project<'a>,
}

/// The findings of one rule.
pub(crate) struct Advice {
    rule: &'static Rule,
    findings: Vec<Finding>,
}

impl Rule {
    pub fn summary(&self) -> String {
        self.explanation.split("\n\n").next().unwrap_or_default().replace('\n', " ")
    }

    /// The explanation up to its examples, on one line.
    pub fn description(&self) -> String {
        let prose = self.explanation.split("\n## ").next().unwrap_or_default();
        prose.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Whether its findings hold only for a plan from an empty state.
    pub fn needs_empty_state(&self) -> bool {
        matches!(self.group, "first-plan" | "provider" | "cloud")
    }
}

impl Review {
    pub(crate) const NOTHING: Self =
        Self { terraform: None, roles: Role::ALL, bicep: None, plan: None };

    pub(crate) const fn terraform(
        roles: &'static [Role],
        review: fn(&Subject<'_>, &mut Advice),
    ) -> Option<Self> {
        Some(Self { terraform: Some(review), roles, ..Self::NOTHING })
    }

    pub(crate) const fn plan(review: fn(&RootPlan, &mut Advice)) -> Option<Self> {
        Some(Self { plan: Some(review), ..Self::NOTHING })
    }
}

impl Advice {
    /// With the rule's own severity.
    pub(crate) fn add(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> &mut Finding {
        let error = Diagnostic::error(span, message).with_help(help);
        let diagnostic = Diagnostic { severity: self.rule.severity, ..error };
        self.findings.push_mut(Finding::new(self.rule, diagnostic))
    }

    /// A place that the rule cannot judge. It is counted, and is no finding.
    pub(crate) fn skip(&mut self, span: Option<Span>, reason: String) {
        let diagnostic = Diagnostic { span, ..Diagnostic::unplaced(reason) };
        self.findings.push(Finding::new(self.rule, diagnostic.about(Topic::Undecided)));
    }
}

/// The findings of those `rules` that look at this kind of subject.
pub(crate) fn advise<S>(
    rules: &[&'static Rule],
    subject: &S,
    part: impl Fn(&Review) -> Option<fn(&S, &mut Advice)>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (rule, review) in
        rules.iter().filter_map(|rule| Some((*rule, part(rule.review.as_ref()?)?)))
    {
        let mut advice = Advice { rule, findings };
        review(subject, &mut advice);
        findings = advice.findings;
    }
    findings
}
