//! Evaluating one unit, and simulating the root module that it would run.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::host::{Doubts, Outputs, Preview};
use heeler_cloud::Claim;
use heeler_eval::Probe;
use heeler_module::{Fault, Report, Tree};
use heeler_repo::CONFIG_TF;
use heeler_simulate::Plan;
use heeler_syntax::{Diagnostic, Severity, Topic};
use heeler_units::{Context, Evaluated, Location, Source, Unit};
use heeler_value::{Cause, HOLE, Lack, Type, UNLISTED, Value};

use crate::doubts::OtherValues;
use crate::generated::{self, check_config_tf};
use crate::remote::Finder;
use crate::{Moment, Project, Stage, StateKey, UnitFacts};

use super::{add_errors, code};

/// What has been learnt of one unit. An error ends the learning, and leaves the rest as it is.
#[derive(Default)]
pub(super) struct Examined {
    pub facts: UnitFacts,
    pub report: Report,
    pub plan: Option<Plan>,
    pub claims: Vec<Claim>,
    /// As its dependants will see them.
    pub outputs: Option<Value>,
    pub has_no_source: bool,
}

/// One unit in one stage.
#[derive(Clone, Copy)]
pub(super) struct Setting<'s> {
    pub directory: &'s Path,
    pub stage: &'s Stage,
    pub moment: Moment,
}

impl Project<'_> {
    /// Adds to `asked` each unit whose outputs it reads.
    pub(super) fn examine(
        &self,
        setting: Setting<'_>,
        has_dependencies: bool,
        outputs: &Outputs,
        asked: &RefCell<Vec<PathBuf>>,
    ) -> Examined {
        let attempt = |doubts| {
            let host = Preview::new(self, setting.stage, outputs, doubts);
            let invocation = self.invocation(setting.directory);
            let context =
                Context { workspace: self.workspace, host: &host, invocation: &invocation };
            let mut examined = Examined::default();
            if let Err(errors) = Unit::load(context, setting.directory).and_then(|unit| {
                let result = self.examine_loaded(
                    &unit,
                    invocation.command(),
                    doubts,
                    setting,
                    &mut examined,
                );
                for refusal in unit.take_refusals().0 {
                    examined.report.add(Fault::Unsupported, refusal.about(Topic::General));
                }
                result
            }) {
                add_errors(errors, &mut examined.report);
            }
            if host.missed_a_variable.get() && examined.plan.is_none() {
                let unexplained =
                    examined.report.gaps.iter_mut().filter(|gap| gap.lack == Lack::Other);
                unexplained.for_each(|gap| gap.lack = Lack::EnvironmentVariable);
            }
            asked.borrow_mut().extend(host.asked.take());
            (examined, host.missed_a_variable.get())
        };
        let failures = |examined: &Examined| {
            let problems =
                examined.report.problems.iter().filter(|it| it.fault != Fault::Unsupported);
            problems.filter(|it| it.diagnostic.severity == Severity::Error).count()
        };
        let (mut examined, missed_a_variable) = attempt(Doubts::default());
        // An error counts only if it does not rest on what a pipeline or a dependency may change.
        let doubts = Doubts { defaults: missed_a_variable, files: has_dependencies, cache: false };
        if failures(&examined) > 0 && doubts != Doubts::default() {
            examined = Probe::paused(|| attempt(doubts)).0;
        }
        if failures(&examined) > 0 && examined.has_no_source && self.request.run.is_none() {
            let (mut in_place, _) = Probe::paused(|| attempt(Doubts { cache: true, ..doubts }));
            let start = in_place.facts.inputs.as_ref().map(|(_, start)| *start);
            if let Some(start) = start.filter(|_| failures(&in_place) < failures(&examined)) {
                let message =
                    "the unit needs files outside its folder, and runs in a cache without them";
                let help = "Terragrunt before 1.0 ran it in place; give it a `source` such as `../..//live/app`, whose first part holds those files";
                in_place
                    .report
                    .add(Fault::Unsupported, Diagnostic::error(start, message).with_help(help));
                return in_place;
            }
        }
        examined
    }

    /// Where a choice that heeler cannot see leads to a folder of the repository or elsewhere, the folder.
    pub(super) fn likely_source(&self, unit: &Unit<'_>) -> Evaluated<Source> {
        unit.source().or_else(|errors| {
            let is_open = errors.is_undecided() && self.request.run.is_none();
            let span = errors.0.first().and_then(|error| error.span).unwrap_or(unit.start());
            let texts = if is_open { unit.possible_sources() } else { Vec::new() };
            let whole = texts.iter().filter(|text| !text.contains(HOLE));
            let mut sources = whole.filter_map(|text| Source::parse(text, unit.directory(), span).ok());
            let is_here = |source: &Source| matches!(&source.location, Location::Local(path) if self.files().is_folder(&path.join(&source.subdirectory)));
            sources.find(is_here).ok_or(errors)
        })
    }

    fn examine_loaded(
        &self,
        unit: &Unit<'_>,
        command: &str,
        doubts: Doubts,
        Setting { stage, moment, .. }: Setting<'_>,
        examined: &mut Examined,
    ) -> Evaluated<()> {
        let Examined { facts, report, has_no_source, .. } = examined;
        facts.includes = unit.includes();
        unit.validate()?;
        if !self.has_code(unit) {
            facts.is_only_included = true;
            unit.take_refusals();
            return Ok(());
        }
        if self.request.run.is_some() {
            unit.require_supported()?;
        }
        let source = self.likely_source(unit);
        let copy =
            source.as_ref().ok().map(|source| self.locate_source(unit, source)).transpose()?;
        facts.source = copy.as_ref().and_then(|copy| Some(copy.as_ref().ok()?.module.clone()));
        unit.evaluate_locals()?;
        facts.is_applied = command != "test"
            && unit.exclusion().ok().flatten().is_none_or(|exclusion| !exclusion.prevents("apply"));
        facts.dependencies = unit.dependency_blocks()?.to_vec();
        unit.resolve_dependencies()?;
        let (given, terraform) = (unit.inputs()?, unit.terraform()?);
        let inputs = given.get("inputs").cloned().unwrap_or_else(Value::empty_object);
        facts.inputs = Some((inputs, unit.start()));
        *has_no_source = terraform.as_ref().is_none_or(|own| own.get("source").is_none());
        if self.request.run.is_none() {
            unit.examine_settings(terraform.as_ref())?;
        }
        let generated = generated::blocks(unit)?;
        let source = source?;
        let mut copy = match copy.transpose() {
            Ok(Some(copy)) => copy,
            other => {
                let reason =
                    format!("the unit's source was not read: {}", other.err().unwrap_or_default());
                let is_local = matches!(source.location, Location::Local(_));
                report.skip_for(
                    if is_local { Lack::Checkout } else { Lack::Module },
                    Some(source.span),
                    reason,
                );
                return Ok(());
            }
        };
        if doubts.cache {
            copy.stay_in_place();
        }
        copy.has_hooks = code::has_early_hooks(terraform.as_ref());
        let Some(code) = self.assemble(&copy, generated, command == "test", report) else {
            return Ok(());
        };
        let inputs = self.unit_inputs(
            unit,
            stage,
            &given,
            terraform.as_ref(),
            &copy,
            &code,
            command,
            report,
        );
        let in_place = copy.over(self.files());
        let finder = Finder::new(self, &copy.directory);
        let finder = Finder { copy: Some(&in_place), has_hooks: copy.has_hooks, ..finder };
        let tree =
            Arc::new(Tree::build(&self.library, code.module.clone(), &copy.directory, &finder));
        let mut fence = self.fence_for(&tree);
        fence.allowed.push(&copy.package);
        fence.doubts_absence = copy.has_hooks || doubts.files;
        if !copy.has_hooks {
            fence.settled = tree.sites.iter().map(|site| &*site.module.directory).collect();
        }
        let files = code.over(&copy, &fence);
        let (mut plan, claims) = self.plan(
            unit.directory(),
            &tree,
            Some((&inputs.values, OtherValues::FromEnvironment)),
            &files,
            moment,
        );
        let mut has_sound_config = true;
        if let Moment::FirstPlan = moment {
            if command != "test" {
                facts.state = StateKey::of(unit, terraform.as_ref(), &code, &copy.directory);
            }
            has_sound_config =
                check_config_tf(&self.workspace.sources, &code.module, &plan.outputs, report);
            for problem in &mut plan.report.problems {
                let is_given =
                    problem.diagnostic.span.is_some_and(|span| inputs.places.contains(&span));
                if problem.fault == Fault::Input && is_given {
                    problem.fault = Fault::UnitInput;
                }
            }
            report.append(code.origins.relocate(std::mem::take(&mut plan.report)));
        }
        examined.outputs = Some(as_deployed(&plan.outputs, code.module.is_whole, has_sound_config));
        examined.claims =
            claims.into_iter().map(|claim| code.origins.relocate_claim(claim)).collect();
        examined.plan = Some(plan);
        Ok(())
    }
}

/// A unit's outputs once it has been applied: what was unknown is then known, though not to heeler.
fn as_deployed(outputs: &Value, is_whole: bool, has_sound_config: bool) -> Value {
    fn settle(value: &Value, cause: &Cause) -> Value {
        match value.as_unknown() {
            _ if value.is_wholly_known() => value.clone(),
            Some(unknown) if value.members().is_none() => {
                let cause = if unknown.cause.is_opaque() { &unknown.cause } else { cause };
                Value::refined(unknown.ty.clone(), cause.clone(), unknown.facts.clone())
                    .outlined(|| value.outline()?.seen_from_elsewhere().finish())
                    .marked(value.marks())
            }
            _ => value.map_children(|child| settle(child, cause)),
        }
    }
    let cause = Cause::opaque("it is in the state of a dependency", None);
    let unseen = || Value::unknown(Type::Dynamic, cause.clone());
    // State holds no null output, and a broken `config_tf` has been reported where it is made.
    let entries = outputs.entries().iter().map(|(name, value)| {
        let is_withheld = value.is_null() || (&**name == CONFIG_TF && !has_sound_config);
        (name.clone(), if is_withheld { unseen() } else { settle(value, &cause) })
    });
    Value::object(entries.chain((!is_whole).then(|| (UNLISTED.into(), unseen()))))
}
