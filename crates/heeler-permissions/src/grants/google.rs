//! IAM members and bindings, with custom and predefined roles.

use heeler_repo::Cloud;
use heeler_simulate::{Arguments, PlannedInstance};
use heeler_value::Value;

use super::rights::{Audience, Grant, Holder, written};
use crate::deployment::{Deployment, outline_of};

pub(super) fn is_grant(kind: &str) -> bool {
    let ends = ["_iam_member", "_iam_binding", "_iam_policy"];
    kind.starts_with("google_") && ends.iter().any(|end| kind.ends_with(end))
}

fn custom_roles<'p>(deployment: &Deployment<'p>) -> impl Iterator<Item = &'p PlannedInstance> {
    deployment.resources().filter(|own| own.resource().kind().ends_with("_iam_custom_role"))
}

pub(super) fn grants(deployment: &Deployment<'_>) -> Vec<Grant> {
    let (mut grants, mut bound) = (Vec::new(), Vec::new());
    for grant in deployment.resources().filter(|own| is_grant(own.resource().kind())) {
        let Some(bindings) = bindings_of(deployment, grant) else {
            let mut holder = Holder::new(Cloud::Gcp);
            holder.doubt(grant, "the policy");
            grants.push(Grant { audience: Audience::Unknown, to: Value::null(), holder });
            continue;
        };
        for binding in bindings {
            let (role, mut holder) = (binding.get("role"), Holder::new(Cloud::Gcp));
            match role.and_then(|role| custom_role(deployment, role)) {
                Some(custom) => {
                    holder.allow(custom, custom.arguments().get("permissions"), []);
                    bound.push(custom.name());
                }
                None => holder.allow_built_in(grant, role.and_then(written)),
            }
            let members = binding.get("member").or(binding.get("members"));
            grants.push(Grant::new(members, holder));
        }
    }
    // Whoever deploys the backplane may bind a role that it only defines.
    for custom in custom_roles(deployment).filter(|own| !bound.contains(&own.name())) {
        let mut holder = Holder::new(Cloud::Gcp);
        holder.allow(custom, custom.arguments().get("permissions"), []);
        grants.push(Grant::new(None, holder));
    }
    grants
}

/// `None` for a whole policy that cannot be read.
fn bindings_of<'d>(
    deployment: &Deployment<'d>,
    grant: &'d PlannedInstance,
) -> Option<Vec<&'d Arguments>> {
    let Some(policy) = grant.arguments().get("policy_data") else {
        return Some(vec![grant.arguments()]);
    };
    let source =
        deployment.instance(policy).filter(|it| it.resource().kind() == "google_iam_policy");
    let arguments = source?.arguments();
    arguments.doubt_about("binding").is_none().then(|| arguments.blocks_of("binding").collect())
}

fn custom_role<'d>(deployment: &Deployment<'d>, role: &Value) -> Option<&'d PlannedInstance> {
    let found = deployment.instance(role);
    let name = outline_of(role).and_then(|text| text.rsplit_once("/roles/")).map(|(_, name)| name);
    custom_roles(deployment).find(|own| {
        found.is_some_and(|found| std::ptr::eq(found, *own))
            || name.is_some() && own.arguments().get("role_id").and_then(written) == name
    })
}
