//! One root's first run: its instances, which of them a value stands for, and what waits for what.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use heeler_module::{Declared, Mode, Report};
use heeler_simulate::{Arguments, Plan, PlannedInstance, PlannedProvider};
use heeler_syntax::Span;
use heeler_value::{HOLE, Value};

use crate::Judge;
use crate::identity::Scopes;

/// A position among the plan's instances.
pub(crate) type Id = usize;
type BlockId = (usize, usize);

/// More objects of one name than this are taken to be in as many places, which a name cannot tell apart.
const MAX_NAMESAKES: usize = 64;

pub(crate) struct Run<'r> {
    pub judge: &'r Judge<'r>,
    pub plan: &'r Plan,
    /// Whether all the code that will run has been read, callers included.
    pub is_whole: bool,
    pub report: RefCell<Report>,
    /// The places that have a finding.
    pub blamed: RefCell<HashSet<Span>>,
    pub scopes: Scopes,
    by_kind: OnceCell<HashMap<String, Vec<Id>>>,
    by_address: OnceCell<HashMap<Arc<str>, Id>>,
    /// The resources, by the names of their objects in lower case.
    by_name: OnceCell<HashMap<String, Vec<Id>>>,
    before: RefCell<HashMap<BlockId, Rc<HashSet<BlockId>>>>,
}

/// One argument that is set, at any depth of an instance.
pub(crate) struct Argument<'a> {
    /// The blocks around it and its own name, with dots between.
    pub path: &'a str,
    pub name: &'a str,
    pub value: &'a Value,
    pub span: Span,
}

pub(crate) fn for_each_argument(arguments: &Arguments, visit: &mut dyn FnMut(&Argument<'_>)) {
    fn walk(arguments: &Arguments, path: &mut String, visit: &mut dyn FnMut(&Argument<'_>)) {
        let outer = path.len();
        for (name, value, span) in
            arguments.attributes.iter().filter(|(_, value, _)| !value.is_null())
        {
            path.push_str(name);
            visit(&Argument { path, name, value, span: *span });
            path.truncate(outer);
        }
        for (name, nested, _) in &arguments.blocks {
            path.extend([name, "."]);
            walk(nested, path, visit);
            path.truncate(outer);
        }
    }
    walk(arguments, &mut String::new(), visit);
}

impl Argument<'_> {
    /// Each element if it is a list or a set, and else itself. Providers take `""` for unset.
    pub(crate) fn members(&self) -> impl Iterator<Item = Value> {
        let all = match self.value.as_sequence() {
            Some(_) => self.value.items(),
            None => std::slice::from_ref(self.value),
        };
        let set = all.iter().filter(|member| !member.is_null() && member.as_str() != Some(""));
        set.map(|member| member.clone().marked(self.value.marks()))
    }
}

/// The blocks that a path such as `rule.filter` leads to, each with its header. An empty path leads to `top`.
pub(crate) fn blocks_at<'a>(top: (&'a Arguments, Span), path: &str) -> Vec<(&'a Arguments, Span)> {
    path.split_terminator('.').fold(vec![top], |outer, kind| {
        let inner = outer.into_iter().flat_map(|(arguments, _)| &arguments.blocks);
        inner.filter(|(own, ..)| **own == *kind).map(|(_, nested, span)| (nested, *span)).collect()
    })
}

/// `aws_alb` is another name for `aws_lb`.
pub fn usual_name(kind: &str) -> &str {
    const LOAD_BALANCING: [&str; 6] = [
        "aws_lb",
        "aws_lb_listener",
        "aws_lb_listener_certificate",
        "aws_lb_listener_rule",
        "aws_lb_target_group",
        "aws_lb_target_group_attachment",
    ];
    let Some(rest) = kind.strip_prefix("aws_alb") else { return kind };
    LOAD_BALANCING.into_iter().find(|usual| usual["aws_lb".len()..] == *rest).unwrap_or(kind)
}

impl<'r> Run<'r> {
    pub(crate) fn new(judge: &'r Judge<'r>, plan: &'r Plan) -> Self {
        let (report, blamed, scopes, by_kind, by_address, by_name, before) = Default::default();
        let is_whole = plan.is_root && plan.tree.is_whole();
        Self { judge, plan, is_whole, report, blamed, scopes, by_kind, by_address, by_name, before }
    }

    pub(crate) fn into_report(self) -> Report {
        self.report.into_inner()
    }

    pub(crate) fn instance(&self, id: Id) -> &'r PlannedInstance {
        &self.plan.instances[id]
    }

    pub(crate) fn arguments(&self, id: Id) -> &'r Arguments {
        self.instance(id).arguments()
    }

    pub(crate) fn kind(&self, id: Id) -> &'r str {
        usual_name(self.instance(id).resource().kind())
    }

    pub(crate) fn header(&self, id: Id) -> Span {
        self.instance(id).resource().span()
    }

    pub(crate) fn is_data(&self, id: Id) -> bool {
        self.instance(id).resource().mode == Mode::Data
    }

    /// Whether the release of its provider meets these version constraints.
    pub(crate) fn is_of_release(&self, id: Id, versions: &str) -> bool {
        let instance = self.instance(id);
        let choice = self.plan.selection.of(instance.module(), instance.resource());
        choice.is_some_and(|choice| choice.is_within(versions))
    }

    /// The resources that the run creates, and the data sources.
    pub(crate) fn active(&self) -> impl Iterator<Item = Id> {
        let is_active = |id: &Id| self.instance(*id).is_created() || self.is_data(*id);
        (0..self.plan.instances.len()).filter(is_active).filter(|id| !self.is_in_another_cloud(*id))
    }

    /// Whether its provider is pointed at a service that only speaks the protocol, and has rules of its own.
    fn is_in_another_cloud(&self, id: Id) -> bool {
        const OWN_HOSTS: [&str; 5] =
            ["amazonaws.com", ".aws", "localhost", "127.0.0.1", "localstack"];
        let endpoints = |provider: &'r PlannedProvider| {
            provider.arguments.blocks_of("endpoints").flat_map(|block| &block.attributes)
        };
        let is_foreign = |(_, url, _): &(_, Value, _)| {
            url.as_str().is_some_and(|url| {
                !url.is_empty() && !OWN_HOSTS.iter().any(|host| url.contains(host))
            })
        };
        self.plan.providers.iter().flat_map(endpoints).any(is_foreign)
            && self
                .plan
                .provider_of(self.instance(id))
                .into_iter()
                .flat_map(endpoints)
                .any(is_foreign)
    }

    pub(crate) fn created(&self) -> impl Iterator<Item = Id> {
        self.active().filter(|id| !self.is_data(*id))
    }

    /// The resources of this type that certainly exist after the run.
    pub(crate) fn resources(&self, kind: &str) -> &[Id] {
        let index = self.by_kind.get_or_init(|| {
            let mut index: HashMap<_, Vec<Id>> = HashMap::new();
            let is_managed = |id: &Id| self.instance(*id).resource().mode == Mode::Managed;
            for id in (0..self.plan.instances.len()).filter(is_managed) {
                index.entry(self.kind(id).to_owned()).or_default().push(id);
            }
            index
        });
        index.get(kind).map_or(&[], Vec::as_slice)
    }

    /// Whether [`Self::resources`] are all that the root has of this type.
    pub(crate) fn knows_all(&self, kind: &str) -> bool {
        let sites = &self.plan.tree.sites;
        let mut undecided =
            self.plan.undecided.iter().map(|(site, at)| &sites[*site].module.resources[*at]);
        self.is_whole && !undecided.any(|resource| usual_name(resource.kind()) == kind)
    }

    pub(crate) fn at_address(&self, address: &str) -> Option<Id> {
        let index = self.by_address.get_or_init(|| {
            let all = self.plan.instances.iter().enumerate();
            all.map(|(id, instance)| (Arc::clone(instance.name()), id)).collect()
        });
        index.get(address).copied()
    }

    /// The instance of which `value` is an attribute.
    pub(crate) fn source_of(&self, value: &Value) -> Option<Id> {
        self.at_address(value.origin()?.instance.as_deref()?)
    }

    /// False only if the engine may start on `id` before `other` is done.
    pub(crate) fn may_wait_for(&self, id: Id, other: Id) -> bool {
        self.blocks_before(id).contains(&self.instance(other).block())
    }

    /// The resource blocks that `id` may wait for, its own included.
    pub(crate) fn blocks_before(&self, id: Id) -> Rc<HashSet<BlockId>> {
        let block = self.instance(id).block();
        let find = || Rc::new(self.plan.tree.resources_maybe_before(block));
        Rc::clone(self.before.borrow_mut().entry(block).or_insert_with(find))
    }

    /// The resources whose name is all of `text`, or the end of it as in an id or an ARN.
    pub(crate) fn named_by(&self, text: &str) -> Vec<Id> {
        let index = self.by_name.get_or_init(|| {
            let mut index: HashMap<_, Vec<Id>> = HashMap::new();
            for id in (0..self.plan.instances.len()).filter(|id| !self.is_data(*id)) {
                if let Some(name) = self.name_of(id).filter(|name| !name.is_empty()) {
                    index.entry(name.to_lowercase()).or_default().push(id);
                }
            }
            index
        });
        let text = text.to_lowercase();
        let is_path = text.starts_with("arn:")
            || text.matches('/').nth(2).is_some()
            || text.contains("networks/");
        let tails =
            text.match_indices(['/', ':']).filter(|_| is_path).map(|(at, _)| &text[at + 1..]);
        let found = [&*text].into_iter().chain(tails).filter_map(|name| index.get(name));
        found.filter(|all| all.len() <= MAX_NAMESAKES).flatten().copied().collect()
    }

    /// The one resource that `value`, an argument of `from`, stands for. `is_wanted` judges its type.
    pub(crate) fn target(
        &self,
        from: Id,
        value: &Value,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Option<Id> {
        if let Some(origin) = value.origin() {
            let source = self.source_of(value).filter(|id| !self.is_data(*id))?;
            // Another attribute, such as `vpc_id`, stands for some other object.
            let is_own = origin.attribute.rsplit('.').next().is_some_and(|name| {
                let noun = name.trim_end_matches("_id").trim_end_matches("_arn");
                matches!(name, "id" | "arn" | "name" | "self_link" | "url" | "identifier" | "email")
                    || name.ends_with("arn")
                    || name.ends_with("domain_name")
                    || self.kind(source).contains(noun)
            });
            return (is_own && is_wanted(self.kind(source))).then_some(source);
        }
        let text = value.as_str().or(value.outline().map(|outline| &*outline.text))?;
        let mut found = self.named_by(text);
        found.retain(|id| *id != from && is_wanted(self.kind(*id)));
        let near: Vec<Id> =
            found.iter().copied().filter(|id| self.may_be_meant(from, *id, text)).collect();
        match (&near[..], &found[..]) {
            ([only], _) => Some(*only),
            ([], [only]) if !text.contains(HOLE) && self.may_wait_for(from, *only) => Some(*only),
            _ => None,
        }
    }
}
