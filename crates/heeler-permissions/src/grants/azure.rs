//! Role assignments, with custom and built-in roles.

use heeler_module::Mode;
use heeler_repo::Cloud;
use heeler_simulate::PlannedInstance;

use super::rights::{Grant, Holder, written};
use crate::deployment::{Deployment, outline_of};

const DEFINITION: &str = "azurerm_role_definition";
const ASSIGNMENTS: [&str; 2] = ["azurerm_role_assignment", "azurerm_pim_active_role_assignment"];

pub(super) fn is_grant(kind: &str) -> bool {
    ASSIGNMENTS.contains(&kind)
}

pub(super) fn assignments<'p>(
    deployment: &Deployment<'p>,
) -> impl Iterator<Item = &'p PlannedInstance> {
    deployment.resources().filter(|own| is_grant(own.resource().kind()))
}

fn definitions<'p>(deployment: &Deployment<'p>) -> impl Iterator<Item = &'p PlannedInstance> {
    deployment.resources().filter(|own| own.resource().kind() == DEFINITION)
}

pub(super) fn grants(deployment: &Deployment<'_>) -> Vec<Grant> {
    let mut grants = Vec::new();
    for assignment in assignments(deployment) {
        let principal = assignment.arguments().get("principal_id");
        grants.push(Grant::new(principal, role_of(deployment, assignment)));
    }
    // Whoever deploys the backplane may assign a role that it only defines.
    for definition in definitions(deployment) {
        let is_it = |own| defined(deployment, own).is_some_and(|it| std::ptr::eq(it, definition));
        if !assignments(deployment).any(is_it) {
            grants.push(Grant::new(None, custom(definition)));
        }
    }
    grants
}

/// Those that a block assigns to whoever applies it.
pub(super) fn own_roles(block: &Deployment<'_>) -> impl Iterator<Item = Holder> {
    let is_for_caller = |assignment: &&PlannedInstance| {
        let principal =
            assignment.arguments().get("principal_id").and_then(|own| block.instance(own));
        principal.is_some_and(|own| own.resource().kind().ends_with("_client_config"))
    };
    assignments(block).filter(is_for_caller).map(|assignment| role_of(block, assignment))
}

/// The definition or the data source that an assignment takes its role from.
fn defined<'d>(
    deployment: &Deployment<'d>,
    assignment: &PlannedInstance,
) -> Option<&'d PlannedInstance> {
    let arguments = assignment.arguments();
    let role = arguments.get("role_definition_id").or(arguments.get("role_definition_name"))?;
    let is_named = |own: &&PlannedInstance| {
        let is_it = |name| own.attribute(name).fingerprint() == role.fingerprint();
        role.fingerprint().is_some() && ["name", "role_definition_id"].into_iter().any(is_it)
    };
    let found = deployment.instance(role).filter(|own| own.resource().kind() == DEFINITION);
    found.or_else(|| definitions(deployment).find(is_named))
}

pub(super) fn role_of(deployment: &Deployment<'_>, assignment: &PlannedInstance) -> Holder {
    let (arguments, name) = match defined(deployment, assignment) {
        Some(found) if found.resource().mode == Mode::Managed => return custom(found),
        Some(found) => (found.arguments(), "name"),
        None => (assignment.arguments(), "role_definition_name"),
    };
    let id = arguments.get("role_definition_id").filter(|own| own.marks().is_empty());
    let guid = id.and_then(outline_of).and_then(|id| id.rsplit('/').next());
    let mut holder = Holder::new(Cloud::Azure);
    holder.allow_built_in(assignment, guid.or(arguments.get(name).and_then(written)));
    holder
}

fn custom(definition: &PlannedInstance) -> Holder {
    let (arguments, mut holder) = (definition.arguments(), Holder::new(Cloud::Azure));
    for block in arguments.blocks_of("permissions") {
        holder.allow(definition, block.get("actions"), block.get("not_actions"));
        holder.allow(definition, block.get("data_actions"), block.get("not_data_actions"));
    }
    if arguments.doubt_about("permissions").is_some() || arguments.get("permissions").is_some() {
        holder.doubt(definition, "some of the permissions");
    }
    holder
}
