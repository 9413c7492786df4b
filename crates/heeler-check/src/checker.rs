//! One run of `check`: each root's first plan, then the networks, then each module's design.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use heeler_module::{Decision, Gap, Report};
use heeler_net::is_about_networks;
use heeler_project::{
    Found, Keeping, Moment, Project, Reader, RootKind, RootPlan, Simulated, in_parallel,
};
use heeler_syntax::{Diagnostic, Span};
use parking_lot::Mutex;

use crate::review::advise;
use crate::shared_objects::{self, Claimant};
use crate::shared_state::{self, Keeper};
use crate::{Finding, Outcome, Policy, RULES, Rule, Settings, Share, ignores};

pub struct Checker<'a> {
    pub(crate) project: &'a Project<'a>,
    pub(crate) settings: &'a Settings,
    policy: &'a Policy,
    /// Those that run.
    pub(crate) rules: Vec<&'static Rule>,
}

/// What is kept of the roots' plans. Most of it is the same for many roots, so it is merged at once.
#[derive(Default)]
struct Gathered {
    outcome: Outcome,
    keepers: Vec<Arc<Keeper>>,
    claimants: Vec<Arc<Claimant>>,
    /// The folders of the roots that have anything to do with networks.
    networked: HashSet<PathBuf>,
    roots: HashSet<PathBuf>,
    /// Whether each has a plan in all its stages.
    units: HashMap<PathBuf, bool>,
    stages: BTreeSet<Arc<str>>,
    repetitions_in_roots: BTreeMap<Span, Decision>,
    gaps: HashSet<Gap>,
}

/// The findings of one plan, which keep their order.
type Checked = Vec<Finding>;

/// All that a check takes from one plan.
struct Digest {
    directory: PathBuf,
    stage: Option<Arc<str>>,
    /// `None` for a unit that is simulated only because another depends on it.
    standing: Option<Standing>,
    keeper: Option<Arc<Keeper>>,
    claimant: Option<Arc<Claimant>>,
    is_networked: bool,
    findings: Checked,
    report: Report,
}

enum Standing {
    Root,
    Unit { has_plan: bool },
    IncludedFile,
    LoneModule,
}

impl Gathered {
    fn add(&mut self, digest: &Digest) {
        let Digest { directory, report, .. } = digest;
        // A unit outside the checked folders can still share its state with one inside.
        self.keepers.extend(digest.keeper.clone());
        self.claimants.extend(digest.claimant.clone());
        let Some(standing) = &digest.standing else { return };
        self.networked.extend(digest.is_networked.then(|| directory.clone()));
        match standing {
            Standing::Root => _ = self.roots.insert(directory.clone()),
            Standing::Unit { has_plan } => {
                *self.units.entry(directory.clone()).or_insert(true) &= has_plan;
            }
            Standing::IncludedFile | Standing::LoneModule => {}
        }
        for (span, decision) in &report.repetitions {
            if !matches!(standing, Standing::LoneModule) {
                decision.clone().record(*span, &mut self.repetitions_in_roots);
            }
            decision.clone().record(*span, &mut self.outcome.report.repetitions);
        }
        for (span, why) in &report.unjudged {
            self.outcome.report.leave_unjudged(*span, why.clone());
        }
        self.stages.extend(digest.stage.clone());
        self.gaps.extend(report.gaps.iter().cloned());
    }
}

impl<'a> Checker<'a> {
    /// The name under which a ledger keeps what a check takes from each first plan.
    pub const FIRST_PLANS: &'static str = "first plans";

    pub fn new(project: &'a Project<'a>, settings: &'a Settings, policy: &'a Policy) -> Self {
        let rules = RULES.iter().copied().filter(|rule| settings.runs(rule, policy)).collect();
        Self { project, settings, policy, rules }
    }

    pub(crate) fn runs(&self, rule: &Rule) -> bool {
        self.settings.runs(rule, self.policy)
    }

    /// Checks all that is in and below the project's paths. `None` if there is nothing to check.
    pub fn check(&self) -> Result<Option<Outcome>, Diagnostic> {
        let mut found = self.project.discover();
        let outcome = in_parallel(|| {
            let gathered = Mutex::default();
            let mut simulated = self.project.simulate_with_lone_modules(
                &found,
                Moment::FirstPlan,
                &self.reader(&gathered),
            );
            self.project.require_variables(&simulated)?;
            let report = std::mem::take(&mut found.report);
            let (mut outcome, networked) =
                self.gather(gathered.into_inner(), report, &mut simulated);
            for project in self.project.by_stage() {
                let before = outcome.findings.len();
                self.check_networks(&project, &found, &networked, &mut outcome);
                outcome.findings[before..]
                    .iter_mut()
                    .for_each(|own| own.stages.extend(project.stage_name()));
            }
            self.check_required_blocks(&found, &mut outcome);
            self.review(&found, &simulated.called, &mut outcome);
            Ok(outcome)
        })??;
        let is_empty = outcome.is_empty() && self.project.workspace.sources.unreadable().is_empty();
        Ok((!is_empty).then(|| self.finish(outcome)))
    }

    /// Checks only the first plans of these units.
    pub fn check_units(&self, units: Vec<PathBuf>) -> Result<Outcome, Diagnostic> {
        let (found, gathered) = (Found { units, ..Found::default() }, Mutex::default());
        let mut simulated = in_parallel(|| {
            self.project.simulate_for(&found, Moment::FirstPlan, &self.reader(&gathered))
        })?;
        Ok(self.finish(self.gather(gathered.into_inner(), Report::default(), &mut simulated).0))
    }

    fn reader(&self, gathered: &Mutex<Gathered>) -> impl Reader<Checked> {
        let take = move |digest: &Digest| {
            gathered.lock().add(digest);
            digest.findings.clone()
        };
        Keeping { name: Self::FIRST_PLANS, digest: move |root: RootPlan| self.digest(root), take }
    }

    fn digest(&self, mut root: RootPlan) -> Digest {
        let (keeper, claimant) = (Keeper::of(&root), Claimant::of(&mut root, self.project));
        let mut own = Outcome::default();
        if root.is_requested {
            own.findings = advise(&self.rules, &root, |review| review.plan);
            own.findings.iter_mut().for_each(|finding| finding.roots.push(root.directory.clone()));
            own.add_report(std::mem::take(&mut root.report), std::slice::from_ref(&root.directory));
            own.findings.iter_mut().for_each(|finding| finding.stages.extend(root.stage.clone()));
        }
        let modules = root.plan.iter().flat_map(|plan| &plan.tree.sites).map(|site| &site.module);
        let is_networked = modules.flat_map(|module| &module.resources).any(is_about_networks);
        let standing = match &root.kind {
            RootKind::Root => Standing::Root,
            RootKind::Unit(unit) if unit.is_only_included => Standing::IncludedFile,
            RootKind::Unit(_) => Standing::Unit { has_plan: root.plan.is_some() },
            RootKind::LoneModule => Standing::LoneModule,
        };
        Digest {
            directory: root.directory,
            stage: root.stage,
            standing: root.is_requested.then_some(standing),
            keeper: keeper.map(Arc::new),
            claimant: claimant.map(Arc::new),
            is_networked,
            findings: own.findings,
            report: own.report,
        }
    }

    /// Also returns the roots that have anything to do with networks.
    fn gather(
        &self,
        all: Gathered,
        mut report: Report,
        simulated: &mut Simulated<Checked>,
    ) -> (Outcome, HashSet<PathBuf>) {
        let mut outcome = Outcome {
            roots: all.roots.len(),
            units: all.units.len(),
            unevaluated_units: all.units.values().filter(|has_plan| !**has_plan).count(),
            stages: all.stages.iter().map(ToString::to_string).collect(),
            share_in_roots: Share::of(&all.repetitions_in_roots),
            modules: simulated.modules.len(),
            wiring: std::mem::take(&mut simulated.wiring),
            ..all.outcome
        };
        outcome.report.gaps.extend(all.gaps);
        report.append(std::mem::take(&mut simulated.report));
        outcome.add_report(report, &[]);
        outcome.findings.extend(simulated.results.drain(..).flatten());
        shared_state::report(all.keepers, self.project, &mut outcome);
        shared_objects::report(all.claimants, self.project, &mut outcome);
        (outcome, all.networked)
    }

    fn finish(&self, mut outcome: Outcome) -> Outcome {
        let sources = &self.project.workspace.sources;
        outcome.add_unreadable(sources);
        ignores::apply(sources, &self.project.boundaries, &mut outcome);
        if !self.rules.iter().any(|rule| rule.group == "provider") {
            outcome.report.unjudged.clear();
        }
        outcome.settle(sources);
        self.settings.apply(self.policy, sources, &mut outcome);
        outcome
    }
}
