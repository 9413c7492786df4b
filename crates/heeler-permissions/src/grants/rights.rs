//! What an identity may do, in the same terms for every cloud.

use std::collections::BTreeSet;

use heeler_module::{Declared, Tree};
use heeler_repo::Cloud;
use heeler_simulate::PlannedInstance;
use heeler_syntax::Span;
use heeler_value::{HOLE, Value};

use crate::deployment::{has_id, members, mentions};
use crate::pattern::matches;
use crate::samples::{PLAN_PRINCIPALS, element_of, has_sample};
use crate::tables::{BuiltIn, OBJECT_WRITES, WRITES};

/// These only lead to another identity, whose rights the backplane does not show.
const PASSAGES: [&str; 3] =
    ["sts:*", "roles/iam.serviceAccountTokenCreator", "roles/iam.workloadIdentityUser"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Granted,
    Missing,
    /// By the policy at this place.
    Denied(Span),
    /// Some grant cannot be read.
    Unknown,
}

/// Something that heeler cannot read.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    /// `None` for all of them.
    cloud: Option<Cloud>,
    pub span: Option<Span>,
    pub reason: String,
    /// Whether it is only that the backplane grants nothing on that cloud.
    is_absence: bool,
}

#[derive(Default)]
pub struct Rights {
    holders: Vec<Holder>,
    pub doubts: Vec<Doubt>,
}

pub(super) struct Grant {
    pub audience: Audience,
    /// The principal's id, or several.
    pub to: Value,
    pub holder: Holder,
}

/// Whom a grant is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    Apply,
    Plan,
    Both,
    /// Either, or both.
    Unknown,
    /// Neither: a service's role, or a boundary.
    Workload,
}

/// A permission that creates or deletes something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Write {
    pub permission: &'static str,
    /// The place of its grant.
    pub span: Span,
    /// Whether all that the grant lets anyone write is objects in a bucket.
    pub is_of_objects: bool,
}

/// One role or user, or one assignment. What it denies takes nothing from another.
#[derive(Clone, PartialEq)]
pub(super) struct Holder {
    cloud: Cloud,
    pub allowed: Vec<Statement>,
    denied: Vec<Statement>,
    /// Whether a statement that cannot be read may take back what it is allowed.
    may_deny: bool,
    /// The permissions, roles and policies as the code names them.
    named: BTreeSet<String>,
    withheld: BTreeSet<String>,
    doubts: Vec<Doubt>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Statement {
    pub patterns: Vec<String>,
    exceptions: Vec<String>,
    pub span: Span,
    /// What is known of the ARNs that a statement of AWS is for.
    pub resources: Vec<String>,
    /// Whether it has a condition on more than the region.
    pub is_narrowed: bool,
    /// False in a role or policy of the cloud's own.
    pub is_custom: bool,
}

impl Doubt {
    pub(crate) fn new(cloud: Option<Cloud>, span: Span, reason: String) -> Self {
        Self { cloud, span: Some(span), reason, is_absence: false }
    }

    pub(crate) fn about_unread(tree: &Tree) -> impl Iterator<Item = Self> {
        tree.sites.iter().flat_map(|site| {
            let calls = site.module.calls.iter().zip(&site.children);
            let unread = calls.filter(|(_, child)| child.is_none()).map(|(call, _)| {
                Self::new(None, call.span(), format!("the module `{}` was not read", call.name()))
            });
            let reason = "some file of a module was not read".to_owned();
            let partial = Self { cloud: None, span: None, reason, is_absence: false };
            unread.chain((!site.module.is_whole).then_some(partial))
        })
    }

    pub(crate) fn concerns(&self, cloud: Cloud) -> bool {
        self.cloud.is_none_or(|own| own == cloud)
    }
}

impl Grant {
    /// Without a principal, it is a role that whoever deploys the backplane may assign.
    pub(super) fn new(to: Option<&Value>, holder: Holder) -> Self {
        let to = to.cloned().unwrap_or_else(Value::null);
        Self { audience: Audience::of(&to), to, holder }
    }
}

impl Audience {
    /// Of a grant to `principals`, which are one or a collection.
    fn of(principals: &Value) -> Self {
        let all = members(principals).unwrap_or_else(|| vec![principals]);
        let planner = element_of(PLAN_PRINCIPALS);
        match all.iter().filter(|own| mentions(own, &planner)).count() {
            // The code may have made anything of the planners.
            0 if !principals.is_settled() => Self::Unknown,
            0 => Self::Apply,
            planners if planners == all.len() => Self::Plan,
            _ => Self::Both,
        }
    }
}

impl Statement {
    fn new(source: &PlannedInstance, patterns: Vec<String>, exceptions: Vec<String>) -> Self {
        let (span, resources) = (source.resource().span(), Vec::new());
        Self { patterns, exceptions, span, resources, is_narrowed: false, is_custom: true }
    }

    pub(super) fn covers(&self, permission: &str) -> bool {
        let has = |patterns: &[String]| patterns.iter().any(|own| matches(own, permission));
        has(&self.patterns) && !has(&self.exceptions)
    }
}

/// A text that is known, and owes nothing to a sample or a made-up id.
pub(super) fn written(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| is_written(text) && value.marks().is_empty())
}

pub(super) fn is_written(text: &str) -> bool {
    !has_sample(text) && !has_id(text) && !text.contains(HOLE)
}

/// The texts of some lists that can be read, and whether those are all.
fn texts<'v>(lists: impl IntoIterator<Item = &'v Value>) -> (Vec<String>, bool) {
    let items = |list: &'v Value| match list.as_mapping() {
        None if list.marks().is_empty() => members(list).unwrap_or_else(|| vec![list]),
        _ => vec![list],
    };
    let all: Vec<_> = lists.into_iter().flat_map(items).map(written).collect();
    (all.iter().flatten().map(|own| (*own).to_owned()).collect(), !all.contains(&None))
}

impl Holder {
    pub(super) fn new(cloud: Cloud) -> Self {
        let (allowed, denied, named, withheld, doubts) = Default::default();
        Self { cloud, allowed, denied, may_deny: false, named, withheld, doubts }
    }

    /// An exception that cannot be read is taken to leave nothing out.
    pub(super) fn allow<'v>(
        &mut self,
        source: &PlannedInstance,
        patterns: impl IntoIterator<Item = &'v Value>,
        exceptions: impl IntoIterator<Item = &'v Value>,
    ) -> &mut Statement {
        let ((patterns, is_whole), (exceptions, _)) = (texts(patterns), texts(exceptions));
        if !is_whole {
            self.doubt(source, "some of the permissions");
        }
        self.named.extend(patterns.iter().cloned());
        self.withheld.extend(exceptions.iter().cloned());
        self.allowed.push_mut(Statement::new(source, patterns, exceptions))
    }

    /// `is_total` unless it is only for some resources, or under a condition.
    pub(super) fn deny(
        &mut self,
        source: &PlannedInstance,
        patterns: &Value,
        exceptions: Option<&Value>,
        is_total: bool,
    ) {
        let ((patterns, has_all_patterns), (spared, is_whole)) =
            (texts([patterns]), texts(exceptions));
        self.withheld.extend(patterns.iter().filter(|_| exceptions.is_none()).cloned());
        if is_total && is_whole && source.doubt.is_none() {
            self.denied.push(Statement::new(source, patterns, spared));
        }
        if is_total && !(is_whole && has_all_patterns) {
            self.doubt_denial(source);
        }
    }

    pub(super) fn doubt_denial(&mut self, source: &PlannedInstance) {
        self.may_deny = true;
        self.doubt(source, "all that is denied");
    }

    /// A role or policy of the cloud's own, by its name or id.
    pub(super) fn allow_built_in(&mut self, source: &PlannedInstance, key: Option<&str>) {
        let noun = if self.cloud == Cloud::Aws { "policy" } else { "role" };
        let Some(key) = key.filter(|key| is_written(key)) else {
            return self.doubt(source, &format!("the {noun}"));
        };
        let Some(found) = BuiltIn::find(self.cloud, key) else {
            self.named.insert(key.to_owned());
            return self.doubt(source, &format!("the permissions of the {noun} `{key:.80}`"));
        };
        self.named.insert(found.name.to_owned());
        let statement = |(patterns, exceptions)| Statement {
            is_custom: false,
            ..Statement::new(source, patterns, exceptions)
        };
        self.allowed.extend(found.statements().map(statement));
    }

    pub(super) fn doubt(&mut self, source: &PlannedInstance, what: &str) {
        let resource = source.resource();
        let reason = format!("heeler does not know {what} in `{resource}`");
        self.doubts.push(Doubt::new(Some(self.cloud), resource.span(), reason));
    }

    fn denial(&self, permission: &str) -> Option<Span> {
        self.denied.iter().find(|own| own.covers(permission)).map(|own| own.span)
    }

    fn allows(&self, permission: &str) -> bool {
        let is_denied = self.may_deny || self.denial(permission).is_some();
        !is_denied && self.allowed.iter().any(|own| own.covers(permission))
    }

    /// The gravest of its writes. A plan may lock its state, so that is none.
    pub(super) fn write(&self) -> Option<Write> {
        let is_for_locks = |own: &Statement| {
            !own.resources.is_empty() && own.resources.iter().all(|arn| arn.ends_with("lock"))
        };
        WRITES.iter().filter(|(cloud, _)| *cloud == self.cloud).find_map(
            |write @ (_, permission)| {
                let statement =
                    self.allowed.iter().find(|it| it.covers(permission) && !is_for_locks(it))?;
                let is_of_objects = OBJECT_WRITES.contains(write);
                (!self.withholds(permission)).then_some(Write {
                    permission,
                    span: statement.span,
                    is_of_objects,
                })
            },
        )
    }

    /// Whether it denies the permission for anything at all.
    pub(super) fn withholds(&self, permission: &str) -> bool {
        self.denial(permission).is_some()
            || self.withheld.iter().any(|own| matches(own, permission))
    }

    fn grants_anything(&self) -> bool {
        self.named.iter().any(|name| !PASSAGES.iter().any(|own| matches(own, name)))
    }
}

impl Rights {
    pub(super) fn has(&self, holder: &Holder) -> bool {
        self.holders.contains(holder)
    }

    pub(super) fn add(&mut self, holder: Holder) {
        if !self.has(&holder) {
            self.add_doubts(&holder.doubts);
            self.holders.push(holder);
        }
    }

    fn add_doubts(&mut self, doubts: &[Doubt]) {
        for doubt in doubts {
            if !self.doubts.contains(doubt) {
                self.doubts.push(doubt.clone());
            }
        }
    }

    /// A backplane that grants nothing on a cloud leaves that to someone else. `span` stands for it.
    pub(super) fn completed(mut self, doubts: &[Doubt], span: Option<Span>) -> Self {
        self.add_doubts(doubts);
        for cloud in [Cloud::Aws, Cloud::Azure, Cloud::Gcp] {
            let is_explained = self.doubts.iter().any(|own| own.concerns(cloud));
            if !is_explained && !self.holders_on(cloud).any(Holder::grants_anything) {
                let reason = format!("the backplane itself grants nothing on {}", cloud.name());
                self.doubts.push(Doubt { cloud: Some(cloud), span, reason, is_absence: true });
            }
        }
        self
    }

    fn holders_on(&self, cloud: Cloud) -> impl Iterator<Item = &Holder> {
        self.holders.iter().filter(move |own| own.cloud == cloud)
    }

    /// Of several permissions with `|` between, any one will do.
    pub fn verdict(&self, cloud: Cloud, permission: &str) -> Verdict {
        let pairs = || {
            self.holders_on(cloud)
                .flat_map(|holder| permission.split('|').map(move |it| (holder, it)))
        };
        if pairs().any(|(holder, permission)| holder.allows(permission)) {
            Verdict::Granted
        } else if self.doubts.iter().any(|own| own.concerns(cloud)) {
            Verdict::Unknown
        } else {
            let denial = pairs().find_map(|(holder, permission)| holder.denial(permission));
            denial.map_or(Verdict::Missing, Verdict::Denied)
        }
    }

    /// The place of its largest grant on a cloud.
    pub fn place(&self, cloud: Cloud) -> Option<Span> {
        let statements = self.holders_on(cloud).flat_map(|own| &own.allowed);
        statements.min_by_key(|own| std::cmp::Reverse(own.patterns.len())).map(|own| own.span)
    }

    /// The permissions, roles and policies as the code names them.
    pub fn named(&self) -> BTreeSet<&str> {
        self.holders.iter().flat_map(|own| &own.named).map(String::as_str).collect()
    }

    /// Denied anywhere, or left out of a wildcard.
    pub fn withheld(&self) -> BTreeSet<&str> {
        self.holders.iter().flat_map(|own| &own.withheld).map(String::as_str).collect()
    }

    /// Whether the backplane may grant more than is named.
    pub fn is_partial(&self) -> bool {
        self.doubts.iter().any(|own| !own.is_absence)
    }
}
