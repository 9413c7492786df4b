//! The permissions that the resources and data sources of a block need.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use heeler_cloud::usual_name;
use heeler_module::{Declared, Mode, Resource, Tree};
use heeler_project::Project;
use heeler_repo::Cloud;
use heeler_simulate::{Arguments, PlannedInstance};
use heeler_syntax::Span;
use heeler_value::Value;
use serde::Serialize;

use crate::deployment::{Deployment, members, plans};
use crate::grants::{Doubt, Rights};
use crate::samples::NO_INSTANCE;
use crate::tables::{Condition, Operation, Row, TYPES, cloud_of, rows_in_template};
use crate::templates::{is_template, resources_of};

/// When a permission is needed, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Occasion {
    /// By every resource of its type.
    Always,
    /// For an argument that is set without any optional input.
    Argument,
    /// For an argument that only an optional input sets.
    OptionalInput,
    /// In a Google project that the block makes, whose maker is its Owner at first.
    WithoutOwnership,
    /// By the provider as it starts. Azure gives this to whoever has any role in the subscription.
    WithoutAnyRole,
    /// For some changes of a resource that exists.
    Change,
    /// It depends on the account, or on something else that the code does not show.
    Sometimes,
}

#[derive(Clone, Debug)]
pub struct Need {
    pub cloud: Cloud,
    /// Of several with `|` between, any one will do.
    pub permission: &'static str,
    pub operation: Operation,
    pub occasion: Occasion,
    /// As in `if tags`.
    pub condition: Option<&'static str>,
    /// Its address without keys, or the provider's name.
    pub resource: String,
    /// In the block's own code.
    pub span: Span,
    /// Whether the Owner of a project that the block makes has it.
    pub(crate) is_owned: bool,
}

#[derive(Default)]
pub struct Needs {
    /// In the order of the code.
    pub all: Vec<Need>,
    /// The types of which nothing is known, each with its first place.
    pub unchecked: BTreeMap<String, Span>,
    /// Those of which only the main permissions are known.
    pub partly_checked: BTreeMap<String, Span>,
    /// The code that was not read.
    pub doubts: Vec<Doubt>,
    /// What the block grants to whoever applies it.
    pub(crate) taken: Rights,
}

impl Occasion {
    /// Whether the code shows that the block can come to need it.
    pub fn is_certain(self) -> bool {
        self < Self::Change
    }
}

impl Need {
    /// The argument that it is for, as in "with `tags`".
    pub fn reason(&self) -> Option<String> {
        let (word, test) = self.condition?.split_once(' ')?;
        let word = if word == "if" { "with" } else { "without" };
        Some(format!("{word} `{}`", test.replace('=', " = ")))
    }
}

impl Needs {
    pub fn of(project: &Project<'_>, block: &Arc<Tree>) -> Self {
        let mut needs = Self { doubts: Doubt::about_unread(block).collect(), ..Self::default() };
        let mut found: BTreeMap<_, Need> = BTreeMap::new();
        let mut deployed = HashSet::new();
        for (number, plan) in plans(project, block).enumerate() {
            deployed.extend(plan.instances.iter().map(PlannedInstance::block));
            let deployment = Deployment::of(&plan);
            needs.taken.add_own_roles(&deployment);
            for instance in &deployment.plan.instances {
                for need in needs.of_instance(&deployment, instance, number == 0) {
                    let key = (instance.block(), need.operation, need.permission);
                    if found.get(&key).is_none_or(|known| need.occasion < known.occasion) {
                        found.insert(key, need);
                    }
                }
            }
        }
        for (site, module) in block.sites.iter().map(|site| &site.module).enumerate() {
            for (at, resource) in module.resources.iter().enumerate() {
                if resource.needs_credentials() && !deployed.contains(&(site, at)) {
                    let reason = format!("`{resource}` {NO_INSTANCE}");
                    needs.doubts.push(Doubt::new(None, place_of(block, site, resource), reason));
                }
            }
        }
        Self { all: found.into_values().collect(), ..needs }
    }

    /// `is_default` if no optional input is given.
    fn of_instance(
        &mut self,
        deployment: &Deployment<'_>,
        instance: &PlannedInstance,
        is_default: bool,
    ) -> Vec<Need> {
        let (tree, resource) = (&deployment.plan.tree, instance.resource());
        let (site, _) = instance.block();
        let kind = format!("{}{}", resource.mode.prefix(), usual_name(resource.kind()));
        let span = place_of(tree, site, resource);
        let Some((cloud, facts)) = cloud_of(resource.family()).zip(TYPES.get(&*kind)) else {
            if resource.needs_credentials() {
                self.unchecked.entry(kind).or_insert(span);
            }
            return Vec::new();
        };
        if facts.is_partial {
            self.partly_checked.entry(kind).or_insert(span);
        }
        let modules = tree.sites[site].key.split_terminator('.');
        let address: String = modules.map(|name| format!("module.{name}.")).collect();
        let (address, provider) =
            (format!("{address}{resource}"), format!("provider.{}", resource.family()));
        let is_owned = is_in_own_project(deployment, instance);
        let mut needs = Vec::new();
        let mut add = |row: &Row, name: &str, occasion, condition| {
            needs.extend(row.permissions.split(' ').map(|permission| Need {
                cloud,
                permission,
                operation: row.operation,
                occasion,
                condition,
                resource: name.to_owned(),
                span,
                is_owned,
            }));
        };
        for row in &facts.rows {
            if let Some(occasion) = occasion_of(row, instance, is_default) {
                add(row, &address, occasion, row.condition.map(|condition| condition.text));
            }
        }
        if is_template(resource.kind()) {
            let (resources, is_whole) = resources_of(instance);
            let reason =
                format!("heeler does not know all that the template of `{resource}` makes");
            let doubt = Doubt::new(Some(cloud), span, reason);
            if !is_whole && !self.doubts.contains(&doubt) {
                self.doubts.push(doubt);
            }
            for own in resources {
                let Some(rows) = rows_in_template(&own.kind) else {
                    self.unchecked.entry(own.kind).or_insert(span);
                    continue;
                };
                for row in rows {
                    let is_sure = !row.is_uncertain && !own.is_optional;
                    let occasion = if is_sure { Occasion::Always } else { Occasion::Sometimes };
                    add(&row, &address, occasion, None);
                }
            }
        }
        // The only condition that a provider's row can have is on its version.
        let choice = deployment.plan.selection.of(instance.module(), resource);
        for row in TYPES.get(&*provider).into_iter().flat_map(|facts| &facts.rows) {
            let versions = row.condition.and_then(|condition| condition.value);
            let is_sure = versions.is_none_or(|it| choice.is_some_and(|own| own.is_within(it)));
            let occasion = if is_sure { Occasion::WithoutAnyRole } else { Occasion::Sometimes };
            add(row, &provider, occasion, None);
        }
        needs
    }
}

/// Its header or, in a module from elsewhere, the call that leads there.
fn place_of(tree: &Tree, site: usize, resource: &Resource) -> Span {
    let is_own =
        |site: usize| tree.sites[site].module.directory.starts_with(&tree.root().directory);
    let calls = tree.lineage(site).take_while(|site| !is_own(*site));
    match calls.filter_map(|site| tree.sites[site].caller).last() {
        Some((caller, call)) => tree.sites[caller].module.calls[call].span(),
        None => resource.span(),
    }
}

fn is_in_own_project(deployment: &Deployment<'_>, instance: &PlannedInstance) -> bool {
    let Some(project) = instance.arguments().get("project") else { return false };
    let mut made = deployment.resources().filter(|own| own.resource().kind() == "google_project");
    made.any(|own| {
        let is_it = |name| own.attribute(name).fingerprint() == project.fingerprint();
        project.fingerprint().is_some() && ["project_id", "id", "number"].into_iter().any(is_it)
    })
}

/// `None` if this instance does not need the row's permissions.
fn occasion_of(row: &Row, instance: &PlannedInstance, is_default: bool) -> Option<Occasion> {
    let applies = row.condition.map(|condition| holds(condition, instance.arguments()));
    Some(match (row.operation, applies) {
        (_, Some(Some(false))) => return None,
        (Operation::Update, _) => Occasion::Change,
        (Operation::Delete, _) if is_kept(instance) => Occasion::Sometimes,
        _ if row.is_uncertain => Occasion::Sometimes,
        (_, None) => Occasion::Always,
        (_, Some(None)) => Occasion::Sometimes,
        _ if is_default => Occasion::Argument,
        _ => Occasion::OptionalInput,
    })
}

/// Whether its code may keep it from ever being deleted.
fn is_kept(instance: &PlannedInstance) -> bool {
    let (resource, arguments) = (instance.resource(), instance.arguments());
    let mut lifecycles = resource.block().body.blocks_of("lifecycle");
    let is_on =
        |value| heeler_module::constant(value).ok().and_then(|it| it.as_bool()) != Some(false);
    let policy = arguments.get("deletion_policy");
    resource.mode == Mode::Managed
        && (lifecycles.any(|block| block.body.value("prevent_destroy").is_some_and(is_on))
            || arguments.get("skip_destroy").is_some_and(|own| own.as_bool() != Some(false))
            || policy.is_some_and(|own| own.as_str() != Some("DELETE")))
}

/// `None` if that cannot be told.
fn holds(condition: Condition, arguments: &Arguments) -> Option<bool> {
    is_set(arguments, condition.path, condition.value).map(|is_set| is_set != condition.is_negated)
}

fn is_set(arguments: &Arguments, path: &str, wanted: Option<&str>) -> Option<bool> {
    let (name, rest) = path.split_once('.').map_or((path, None), |(a, b)| (a, Some(b)));
    let inside = |nested| rest.map_or(Some(true), |rest| is_set(nested, rest, wanted));
    let own = arguments.get(name).map(|value| match (rest, wanted) {
        (Some(_), _) => None,
        (None, Some(wanted)) => Some(value.as_str()?.eq_ignore_ascii_case(wanted)),
        (None, None) => is_filled(value),
    });
    let uncounted = arguments.doubt_about(name).map(|_| None);
    let answers: Vec<_> =
        arguments.blocks_of(name).map(inside).chain(own).chain(uncounted).collect();
    match answers.contains(&Some(true)) {
        true => Some(true),
        false => (!answers.contains(&None)).then_some(false),
    }
}

fn is_filled(value: &Value) -> Option<bool> {
    match (members(value), value.as_bool()) {
        (Some(all), _) => Some(!all.is_empty()),
        (_, Some(flag)) => Some(flag),
        _ if value.is_known() => Some(value.as_str() != Some("")),
        _ => value.facts().is_filled.then_some(true),
    }
}
