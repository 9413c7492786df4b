//! What a backplane grants, with any of its inputs.
//!
//! Only the names of permissions count. A grant for some resources, or under a condition, counts as
//! a grant, and a `Deny` counts only if it has neither limit. So a missing permission is missing everywhere.

mod aws;
mod azure;
mod google;
mod reach;
mod rights;
mod trust;

use std::collections::HashSet;
use std::sync::Arc;

use heeler_module::{Declared, Mode, Resource, Tree};
use heeler_project::Project;
use heeler_repo::{CONFIG_TF, Cloud};
use heeler_syntax::Span;
use heeler_value::Value;

use crate::deployment::{Deployment, plans};
use crate::samples::{MAX_INPUTS, NO_INSTANCE, PLAN_PRINCIPALS};
pub use reach::{Excess, excesses};
use rights::{Audience, Grant, Holder};
pub use rights::{Doubt, Rights, Verdict, Write};
pub use trust::{OpenTrust, open_trusts};

/// Types that can grant in a way that heeler does not read.
const UNREAD: [(Cloud, &str); 9] = [
    (Cloud::Aws, "aws_iam_group_membership"),
    (Cloud::Aws, "aws_iam_user_group_membership"),
    (Cloud::Aws, "awscc_iam_"),
    (Cloud::Azure, "azapi_resource"),
    (Cloud::Azure, "azuread_group_member"),
    (Cloud::Azure, "azurerm_lighthouse_assignment"),
    (Cloud::Azure, "_template_deployment"),
    (Cloud::Gcp, "google_cloud_identity_group_membership"),
    (Cloud::Gcp, "google_privileged_access_manager_entitlement"),
];

pub struct Grants {
    pub apply: Rights,
    /// `None` if the backplane has no input for the identities that only plan.
    pub plan: Option<Rights>,
    /// One for each grant that lets those write.
    pub plan_writes: Vec<Write>,
    /// Whether the backplane also says where the provider signs in, which may be outside its roles' scope.
    pub(crate) sets_up_provider: bool,
}

impl Grants {
    /// The evaluator needs the stack of [`heeler_project::in_parallel`].
    pub fn of(project: &Project<'_>, backplane: &Arc<Tree>) -> Self {
        let (mut apply, mut plan) = (Rights::default(), Rights::default());
        let (mut deployed, mut plan_writes) = (HashSet::new(), Vec::new());
        for simulated in plans(project, backplane) {
            deployed.extend(simulated.instances.iter().map(|own| own.block()));
            for Grant { audience, holder, .. } in grants_in(&Deployment::of(&simulated)) {
                if matches!(audience, Audience::Plan | Audience::Both) && !plan.has(&holder) {
                    plan_writes.extend(holder.write().filter(|own| !plan_writes.contains(own)));
                }
                if !matches!(audience, Audience::Apply | Audience::Workload) {
                    plan.add(holder.clone());
                }
                if !matches!(audience, Audience::Plan | Audience::Workload) {
                    apply.add(holder);
                }
            }
        }
        let mut doubts: Vec<Doubt> = Doubt::about_unread(backplane).collect();
        for (site, module) in backplane.sites.iter().map(|site| &site.module).enumerate() {
            let resources = module.resources.iter().enumerate();
            doubts.extend(
                resources.filter_map(|(at, own)| doubt_about(own, deployed.contains(&(site, at)))),
            );
        }
        let root = backplane.root();
        doubts.extend(root.variables.get(MAX_INPUTS).map(|variable| {
            Doubt::new(
                None,
                variable.span(),
                format!("the backplane has more than {MAX_INPUTS} inputs"),
            )
        }));
        let first = root.files.iter().find_map(|file| file.source.as_ref());
        let start = first.map(|file| Span::new(file.id, 0..0));
        let has_planners = root.variable(PLAN_PRINCIPALS).map(|at| root.variables[at].span());
        Self {
            plan: has_planners.map(|span| plan.completed(&doubts, Some(span))),
            apply: apply.completed(&doubts, start),
            plan_writes,
            sets_up_provider: root.output(CONFIG_TF).is_some(),
        }
    }
}

impl Rights {
    /// Adds the roles that a block assigns to whoever applies it.
    pub(crate) fn add_own_roles(&mut self, block: &Deployment<'_>) {
        azure::own_roles(block).for_each(|holder| self.add(holder));
    }
}

fn grants_in(deployment: &Deployment<'_>) -> Vec<Grant> {
    let readers = [aws::grants, azure::grants, google::grants, stand_ins];
    readers.iter().flat_map(|read| read(deployment)).collect()
}

fn doubt_about(resource: &Resource, is_deployed: bool) -> Option<Doubt> {
    let kind = Some(resource.kind()).filter(|_| resource.mode == Mode::Managed)?;
    let granting = [
        (Cloud::Aws, aws::is_grant(kind)),
        (Cloud::Azure, azure::is_grant(kind)),
        (Cloud::Gcp, google::is_grant(kind)),
    ];
    let (cloud, reason) = if resource.block().body.blocks_of("provisioner").next().is_some() {
        (None, "runs a command, which may grant more")
    } else if let Some((cloud, _)) = UNREAD.iter().find(|(_, part)| kind.contains(part)) {
        (Some(*cloud), "may grant more than heeler can read")
    } else {
        let (cloud, _) = granting.into_iter().find(|(_, is_grant)| *is_grant && !is_deployed)?;
        (Some(cloud), NO_INSTANCE)
    };
    Some(Doubt::new(cloud, resource.span(), format!("`{resource}` {reason}")))
}

/// The platform that needs no cloud has a `terraform_data` with `actions` in place of a role.
fn stand_ins(deployment: &Deployment<'_>) -> Vec<Grant> {
    let all = deployment.resources().filter(|own| own.resource().kind() == "terraform_data");
    all.filter_map(|own| {
        let actions = own.arguments().get("input")?.get("actions")?;
        let mut holder = Holder::new(Cloud::Local);
        holder.allow(own, [actions], []);
        Some(Grant { audience: Audience::Apply, to: Value::null(), holder })
    })
    .collect()
}
