//! What a simulation found, and what it could not tell.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use heeler_syntax::{Diagnostic, Severity, Span, Topic};
use heeler_value::Lack;

/// The kinds of failure. Each is a rule of `check`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fault {
    Syntax,
    /// No failure: some of the code is not what will run.
    Incomplete,
    Declaration,
    /// Something is declared twice.
    Duplicate,
    Reference,
    Cycle,
    ModuleCall,
    Input,
    Expression,
    Condition,
    SensitiveOutput,
    Repetition,
    UnknownCount,
    UnknownForEach,
    UnknownEnabled,
    /// The next are what a provider refuses.
    UnknownType,
    UnknownArgument,
    UnknownAttribute,
    MissingArgument,
    InvalidArgument,
    ProviderRefusal,
    UnknownProviderSetting,
    /// The next are what a cloud refuses.
    DuplicateObject,
    EarlyRead,
    MissingDependency,
    DisabledApi,
    WrongId,
    ApiLimit,
    Policy,
    /// The apply succeeds, but every later plan shows a change.
    Drift,
    Constraint,
    /// The rest are faults of a unit, around the module that it runs.
    Unit,
    /// heeler would not run it, though some release of Terragrunt does.
    Unsupported,
    UnitInput,
    MissingInput,
    UnmatchedInput,
    MissingOutput,
    GeneratedCode,
    /// Generated code collides with a file or a declaration.
    Collision,
}

impl Fault {
    /// Whether it is a provider or a cloud that objects, and not the engine.
    pub fn is_refusal(self) -> bool {
        (Self::UnknownType..=Self::Constraint).contains(&self)
    }
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub fault: Fault,
    /// A warning if the plan fails only where an undecided module has an instance.
    pub diagnostic: Diagnostic,
    /// Whether the lines that it points at may hold a sensitive value.
    pub hides_source: bool,
}

/// Something that went unchecked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gap {
    pub span: Option<Span>,
    pub reason: String,
    pub lack: Lack,
}

impl Gap {
    pub fn new(span: Option<Span>, reason: impl Into<String>) -> Self {
        Self { span, reason: reason.into(), lack: Lack::Other }
    }
}

/// Whether heeler could tell the instances of a block. Of several answers, the greatest counts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decision {
    /// It is undecided, but so is whether its module has an instance at all.
    Moot(Lack, String),
    Decided,
    Undecided(Lack, String),
}

/// Why no provider has judged a resource. Of several reasons, the greatest counts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unjudged {
    /// It fits its schema, and nobody has asked about its values.
    NotAsked,
    /// Nothing is known of its type, or its provider could not be asked.
    Unchecked(Arc<str>),
}

impl Decision {
    pub fn record(self, span: Span, all: &mut BTreeMap<Span, Self>) {
        if all.get(&span).is_none_or(|known| *known < self) {
            all.insert(span, self);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub problems: Vec<Problem>,
    pub gaps: Vec<Gap>,
    /// Each `count`, `for_each` and `enabled` that was reached.
    pub repetitions: BTreeMap<Span, Decision>,
    /// The resources and data sources whose arguments no provider has judged, each by its header.
    pub unjudged: BTreeMap<Span, Unjudged>,
    reported: HashSet<(Fault, Option<Span>, Severity)>,
    skipped: HashSet<Option<Span>>,
}

impl Report {
    pub fn add(&mut self, fault: Fault, diagnostic: Diagnostic) {
        self.add_problem(Problem { fault, diagnostic, hides_source: false });
    }

    /// Keeps the first problem of each kind at each place, however many instances have it.
    pub fn add_problem(&mut self, problem: Problem) {
        let Diagnostic { topic, span, severity, .. } = problem.diagnostic;
        if topic == Topic::Undecided {
            self.skip(span, problem.diagnostic.message);
        } else if self.reported.insert((problem.fault, span, severity)) || span.is_none() {
            self.problems.push(problem);
        }
    }

    pub fn skip(&mut self, span: Option<Span>, reason: impl Into<String>) {
        self.skip_for(Lack::Other, span, reason);
    }

    pub fn skip_for(&mut self, lack: Lack, span: Option<Span>, reason: impl Into<String>) {
        if self.skipped.insert(span) || span.is_none() {
            self.gaps.push(Gap { span, reason: reason.into(), lack });
        }
    }

    /// Adds all of `other`, also where this has something at the same place.
    pub fn append(&mut self, other: Self) {
        self.problems.extend(other.problems);
        self.gaps.extend(other.gaps);
        for (span, decision) in other.repetitions {
            decision.record(span, &mut self.repetitions);
        }
        other.unjudged.into_iter().for_each(|(span, why)| self.leave_unjudged(span, why));
    }

    pub fn leave_unjudged(&mut self, header: Span, why: Unjudged) {
        if self.unjudged.get(&header).is_none_or(|known| *known < why) {
            self.unjudged.insert(header, why);
        }
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        let all = self.problems.iter().map(|problem| &problem.diagnostic);
        all.filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Adds what `other` has at places where this has nothing of the kind.
    pub fn absorb(&mut self, other: &Self) {
        other.problems.iter().for_each(|problem| self.add_problem(problem.clone()));
        other.gaps.iter().for_each(|gap| self.skip_for(gap.lack, gap.span, &gap.reason));
        other.unjudged.iter().for_each(|(span, why)| self.leave_unjudged(*span, why.clone()));
    }
}
