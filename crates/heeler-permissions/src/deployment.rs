//! A plan in which an id tells which instance it is of: by its origin in a first plan, and by its
//! made-up text in a module that is simulated as deployed.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use heeler_module::{Mode, Tree};
use heeler_project::{Moment, Project};
use heeler_simulate::{Address, Arguments, Identity, Plan, PlannedInstance};
use heeler_value::{HOLE, Value};

use crate::samples::sets_of_inputs;

const INSTANCE: &str = "heeler-instance(";

/// The attributes by which a grant refers to a policy, a role or a principal.
const HANDLES: [&str; 12] = [
    "arn",
    "email",
    "id",
    "json",
    "member",
    "minified_json",
    "name",
    "object_id",
    "policy_data",
    "principal_id",
    "role_definition_id",
    "role_definition_resource_id",
];

pub(crate) struct Deployment<'p> {
    pub plan: &'p Plan,
    /// By both their addresses and their made-up ids.
    positions: HashMap<String, usize>,
}

pub(crate) fn id_of(address: &Address) -> String {
    let mut hasher = DefaultHasher::new();
    address.to_string().hash(&mut hasher);
    format!("{INSTANCE}{:x})", hasher.finish())
}

fn identify(_: &Path, address: &Address, _: &Arguments) -> Identity {
    let id = Value::from(id_of(address));
    HANDLES.iter().map(|name| (*name, id.clone())).collect()
}

/// Whether a text has a part that only the cloud knows.
pub(crate) fn has_id(text: &str) -> bool {
    text.contains(INSTANCE)
}

/// What is known of a text.
pub(crate) fn outline_of(value: &Value) -> Option<&str> {
    value.as_str().or(value.outline().map(|outline| &*outline.text))
}

/// Whether `part` is in some text of `value`.
pub(crate) fn mentions(value: &Value, part: &str) -> bool {
    outline_of(value).is_some_and(|text| text.contains(part))
        || members(value).into_iter().flatten().any(|own| mentions(own, part))
}

/// The elements of a collection. `None` for anything else, and if they cannot be listed.
pub(crate) fn members(value: &Value) -> Option<Vec<&Value>> {
    match value.members() {
        Some(members) => Some(members.all.iter().map(|member| &member.value).collect()),
        None if value.as_sequence().is_some() || value.as_mapping().is_some() => {
            Some(value.children().collect())
        }
        None => None,
    }
}

/// The module as deployed with each set of inputs, the defaults first.
pub(crate) fn plans(project: &Project<'_>, tree: &Arc<Tree>) -> impl Iterator<Item = Plan> {
    let simulate = |inputs| project.simulate_tree(tree, Some(&inputs), Moment::Deployed(identify));
    sets_of_inputs(tree.root()).into_iter().map(simulate).filter_map(|root| root.plan)
}

impl<'p> Deployment<'p> {
    pub(crate) fn of(plan: &'p Plan) -> Self {
        let keys = |(own, at): (&PlannedInstance, usize)| {
            [(id_of(own.address()), at), (own.name().to_string(), at)]
        };
        Self { plan, positions: plan.instances.iter().zip(0..).flat_map(keys).collect() }
    }

    pub(crate) fn resources(&self) -> impl Iterator<Item = &'p PlannedInstance> + use<'p> {
        self.plan.instances.iter().filter(|own| own.resource().mode == Mode::Managed)
    }

    /// The instance whose id `value` is, or ends in.
    pub(crate) fn instance(&self, value: &Value) -> Option<&'p PlannedInstance> {
        let text = outline_of(value)?;
        let key = match text.rfind(INSTANCE) {
            Some(start) => &text[start..],
            None if text.ends_with(HOLE) => {
                value.outline()?.holes.last()?.origin.as_ref()?.instance.as_deref()?
            }
            None => return None,
        };
        Some(&self.plan.instances[*self.positions.get(key)?])
    }

    /// Whether an argument of any resource has the id of `instance` in it.
    pub(crate) fn is_referred_to(&self, instance: &PlannedInstance) -> bool {
        fn has(arguments: &Arguments, id: &str) -> bool {
            arguments.attributes.iter().any(|(_, value, _)| mentions(value, id))
                || arguments.blocks.iter().any(|(_, nested, _)| has(nested, id))
        }
        let id = id_of(instance.address());
        self.plan.instances.iter().any(|own| has(own.arguments(), &id))
    }
}
