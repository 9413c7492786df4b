//! A first plan from an empty state. Each value is computed once, when something asks for it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use heeler_eval::{Host, Probe, steps_taken};
use heeler_module::{Declared, Fault, Memo, Problem, Report, Tree, Variable};
use heeler_provider::{LOCK_FILE, Providers, Selection};
use heeler_syntax::{Diagnostic, Span, ast::Expr};
use heeler_value::{Cause, Value};

use crate::deferral::AllAwaited;
use crate::expansion::Expansion;
use crate::frame::Frame;
use crate::{
    Address, Arguments, Identity, Inputs, Plan, PlannedInstance, PlannedProvider, UnreadCall,
};

/// In one root, counting those of modules.
const MAX_INSTANCES: usize = 100_000;
/// In one root. One expression has a lower limit of its own.
pub(crate) const MAX_STEPS: usize = 100_000_000;

/// What the simulations of one command share.
pub struct Simulator<'a> {
    providers: &'a Providers,
    /// By the folder of a module, then those of its children.
    validations: Memo<Vec<PathBuf>, Arc<Report>>,
}

pub struct Setup<'a> {
    pub tree: &'a Arc<Tree>,
    /// `None` for a module that nothing calls. Its variables and its root's folder are then opaque.
    pub inputs: Option<&'a Inputs>,
    pub host: Host<'a>,
    /// Set to simulate the root as it is once deployed, which checks nothing but shows more.
    pub deployment: Option<Deployment<'a>>,
}

/// Tells what an instance is like once it is made. Its other computed attributes are opaque.
pub type Deployment<'a> = &'a dyn Fn(&Address, &Arguments) -> Identity;

pub(crate) struct Simulation<'a> {
    /// Empty in the first pass, which needs no schema.
    pub selection: Selection,
    pub setup: &'a Setup<'a>,
    /// In the engine's first pass, which visits each block once and knows no variable or resource.
    pub is_validating: bool,
    pub report: RefCell<Report>,
    pub root: Rc<Frame>,
    pub instances_left: Cell<usize>,
    first_step: usize,
    /// Expressions that ran into a limit, and would only do so again.
    pub abandoned: RefCell<HashSet<Span>>,
    pub unread: RefCell<Vec<UnreadCall>>,
    pub configured: RefCell<Vec<PlannedProvider>>,
    pub undecided: RefCell<BTreeSet<(usize, usize)>>,
    pub caches: Caches,
}

pub(crate) type Frames = Rc<[Rc<Frame>]>;

#[derive(Default)]
pub(crate) struct Caches {
    pub frames: RefCell<HashMap<usize, Frames>>,
    /// By site and position, the instances of a module in which a resource may have an instance.
    pub makers: RefCell<HashMap<(usize, usize), Frames>>,
    /// By site and position, the last large value that a variable was given, and what it made of it.
    pub converted: RefCell<HashMap<(usize, usize), (Value, Value)>>,
    pub awaited: RefCell<HashMap<(usize, usize), AllAwaited>>,
}

impl<'a> Simulator<'a> {
    pub fn new(providers: &'a Providers) -> Self {
        Self { providers, validations: Memo::default() }
    }

    pub fn simulate(&self, setup: &Setup<'_>) -> Plan {
        let tree = setup.tree;
        let mut report = tree.report.clone();
        let mut seen = HashSet::new();
        for site in
            (0..tree.sites.len()).filter(|site| seen.insert(Arc::as_ptr(&tree.sites[*site].module)))
        {
            match setup.deployment {
                Some(_) => report.absorb(&tree.sites[site].module.report),
                None => report.absorb(&self.validation(tree, site)),
            }
        }
        if setup.deployment.is_none() {
            tree.find_cycles(&mut report);
        }
        let lock_file = || setup.host.files.read_text(&tree.sites[0].path.join(LOCK_FILE)).ok();
        let selection = self.providers.select(tree, lock_file);
        let simulation = Simulation::new(selection, setup, 0, false, report);
        let mut instances = Vec::new();
        simulation.visit(&simulation.root, None, &mut instances);
        let outputs = tree.root().outputs.iter().enumerate();
        let outputs =
            Value::object(outputs.map(|(index, output)| {
                (output.name(), simulation.output(&simulation.root, index))
            }));
        let given = |variable: &Variable| setup.inputs?.place_of(variable.name());
        Plan {
            is_root: setup.inputs.is_some(),
            given_at: tree.root().variables.iter().map(given).collect(),
            undecided: simulation.undecided.take(),
            selection: simulation.selection.clone(),
            tree: Arc::clone(tree),
            report: simulation.report.take(),
            outputs,
            instances,
            providers: simulation.configured.take(),
            unread: simulation.unread.take(),
        }
    }

    /// What `expr` gives in the root module, outside any instance.
    pub fn evaluate(&self, setup: &Setup<'_>, expr: &Expr) -> Value {
        let simulation = Simulation::new(Selection::default(), setup, 0, false, Report::default());
        simulation.place(&simulation.root).evaluate(expr)
    }

    /// What is wrong with the module at `site` whatever it is given.
    fn validation(&self, tree: &Arc<Tree>, site: usize) -> Arc<Report> {
        let sites = &tree.sites;
        let validate = || {
            let module = &sites[site].module;
            let mut report = module.report.clone();
            report.absorb(&module.links().report);
            let setup = Setup { tree, inputs: None, host: Host::BLIND, deployment: None };
            let simulation = Simulation::new(Selection::default(), &setup, site, true, report);
            Probe::paused(|| simulation.visit(&simulation.root, None, &mut Vec::new()));
            Arc::new(simulation.report.take())
        };
        // A unit's root has files of its own, which no other shares.
        if site == 0 {
            return validate();
        }
        let involved = [&site].into_iter().chain(sites[site].children.iter().flatten());
        let involved = involved.map(|site| &sites[*site].module);
        let folders = involved.clone().map(|module| module.directory.clone()).collect();
        self.validations.get_or_compute(folders, || {
            involved.for_each(|module| module.note_use());
            validate()
        })
    }
}

impl<'a> Simulation<'a> {
    fn new(
        selection: Selection,
        setup: &'a Setup<'a>,
        site: usize,
        is_validating: bool,
        report: Report,
    ) -> Self {
        Self {
            selection,
            setup,
            undecided: RefCell::default(),
            configured: RefCell::default(),
            is_validating,
            report: RefCell::new(report),
            root: Rc::new(Frame::new(site, &setup.tree.sites[site].module, None)),
            instances_left: Cell::new(MAX_INSTANCES),
            first_step: steps_taken(),
            abandoned: RefCell::default(),
            unread: RefCell::default(),
            caches: Caches::default(),
        }
    }

    /// Evaluates all that the engine would, used or not. `twin` is why this instance of a module may
    /// be the same as an earlier one.
    fn visit(&self, frame: &Rc<Frame>, twin: Option<&Cause>, instances: &mut Vec<PlannedInstance>) {
        let module = &frame.module;
        let is_entered = !self.is_validating || frame.caller.is_none();
        // Where the module may have no instance, only the number of its own instances is reported on.
        let is_deployed = self.setup.deployment.is_some();
        let is_checked = frame.assumption.is_none() && !is_deployed;
        if is_checked {
            (0..module.variables.len()).for_each(|index| _ = self.variable(frame, index));
        }
        if !is_entered {
            return;
        }
        if is_checked {
            (0..module.locals.len()).for_each(|index| _ = self.local(frame, index));
            (0..module.outputs.len()).for_each(|index| _ = self.output(frame, index));
            module
                .blocks_of("provider")
                .for_each(|provider| self.configure_provider(frame, provider));
        }
        for index in (0..module.resources.len()).filter(|index| !module.resources[*index].is_scoped)
        {
            let expansion = self.resource_expansion(frame, index);
            let is_made = || self.resource_instances(frame, index).iter().all(Option::is_some);
            let is_known = matches!(expansion, Expansion::Known(_));
            if !(is_checked && is_known && is_made()) {
                self.undecided.borrow_mut().insert((frame.site, index));
            }
            if is_checked || is_deployed {
                let assumed =
                    expansion.cause().or(frame.assumption.as_ref().map(|(_, cause)| cause));
                for (position, planned) in self.resource_instances(frame, index).iter().enumerate()
                {
                    let Some(planned) = planned.clone() else { continue };
                    let doubt = assumed.or(twin).or(expansion.twin_at(position)).cloned();
                    if doubt.is_none() || is_deployed {
                        instances.push(PlannedInstance { site: frame.site, planned, doubt });
                    } else {
                        self.undecided.borrow_mut().insert((frame.site, index));
                    }
                }
            }
        }
        for index in 0..module.calls.len() {
            for child in self.children(frame, index) {
                let own = child.caller.as_ref().and_then(|caller| caller.instance.twin.as_ref());
                self.visit(child, twin.or(own), instances);
            }
        }
    }

    pub(crate) fn fail(&self, frame: &Frame, fault: Fault, diagnostic: Diagnostic) {
        self.fail_hiding(frame, fault, diagnostic, false);
    }

    pub(crate) fn fail_hiding(
        &self,
        frame: &Frame,
        fault: Fault,
        mut diagnostic: Diagnostic,
        hides_source: bool,
    ) {
        if let Some((assumption, _)) = frame.assumption {
            if !matches!(fault, Fault::UnknownCount | Fault::UnknownForEach | Fault::UnknownEnabled)
            {
                return;
            }
            diagnostic = diagnostic.into_warning().with_label(
                assumption,
                "it fails if this gives an instance, which heeler cannot tell",
            );
        }
        self.report.borrow_mut().add_problem(Problem { fault, diagnostic, hides_source });
    }

    /// The first pass leaves much open that the second settles, so only the second counts its gaps.
    pub(crate) fn skip(&self, span: Option<Span>, reason: impl Into<String>) {
        if !self.is_validating {
            self.report.borrow_mut().skip(span, reason);
        }
    }

    /// Counts `number` more instances, unless that would pass the limit.
    pub(crate) fn admit(&self, number: usize, span: Span) -> Result<(), Cause> {
        let Some(rest) = self.instances_left.get().checked_sub(number) else {
            let reason =
                format!("the root would have more than the limit of {MAX_INSTANCES} instances");
            self.skip(Some(span), &reason);
            return Err(Cause::opaque(reason, Some(span)));
        };
        self.instances_left.set(rest);
        Ok(())
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        steps_taken() - self.first_step > MAX_STEPS
    }
}
