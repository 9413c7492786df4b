//! Grants that reach much further than they seem to.

use std::sync::Arc;

use heeler_module::Tree;
use heeler_project::Project;
use heeler_simulate::PlannedInstance;
use heeler_syntax::Span;

use super::rights::{Holder, Statement};
use super::{aws, azure};
use crate::deployment::{Deployment, outline_of, plans};

/// Each action that reads a secret, with the ends of the ARNs that stand for all of them.
const SECRETS: [(&str, &[&str]); 2] = [
    ("secretsmanager:GetSecretValue", &[":secret:*", ":*:*"]),
    ("ssm:GetParameters", &[":parameter/*", ":parameter*", ":*:*"]),
];
/// Each makes a disk from a snapshot, whose data its maker can then read.
const RESTORES: [&str; 2] = ["ec2:CreateVolume", "ec2:RunInstances"];
const DELETE_GROUP: &str = "Microsoft.Resources/subscriptions/resourceGroups/delete";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    /// By this action.
    ReadsEverySecret(&'static str),
    RestoresAnySnapshot(&'static str),
    DeletesAnyGroup,
}

/// Those that a module grants without any optional input, each with its place.
pub fn excesses(project: &Project<'_>, tree: &Arc<Tree>) -> Vec<(Excess, Span)> {
    let mut resources = tree.resources();
    let may_grant =
        resources.any(|own| own.kind().starts_with("aws_iam_") || azure::is_grant(own.kind()));
    let Some(plan) = may_grant.then(|| plans(project, tree).next()).flatten() else {
        return Vec::new();
    };
    let deployment = Deployment::of(&plan);
    let grants = aws::grants(&deployment).into_iter();
    let data =
        grants.flat_map(|own| [secrets_in(&own.holder), snapshots_in(&own.holder)]).flatten();
    let wide = azure::assignments(&deployment).filter(|own| !is_within_group(&deployment, own));
    data.chain(wide.filter_map(|own| groups_in(&azure::role_of(&deployment, own)))).collect()
}

/// The statement that allows an action on `*`, or on ARNs with one of these ends.
fn unlimited<'h>(holder: &'h Holder, action: &str, ends: &[&str]) -> Option<&'h Statement> {
    let is_all = |arn: &String| arn == "*" || ends.iter().any(|end| arn.ends_with(end));
    let mut open = holder.allowed.iter().filter(|own| !own.is_narrowed && own.covers(action));
    open.find(|own| own.resources.iter().any(is_all)).filter(|_| !holder.withholds(action))
}

fn secrets_in(holder: &Holder) -> Option<(Excess, Span)> {
    SECRETS.iter().find_map(|(action, ends)| {
        Some((Excess::ReadsEverySecret(action), unlimited(holder, action, ends)?.span))
    })
}

/// A grant of all of EC2 hides nothing from whoever writes it.
fn snapshots_in(holder: &Holder) -> Option<(Excess, Span)> {
    RESTORES.iter().find_map(|action| {
        let statement = unlimited(holder, action, &[":snapshot/*", ":*:*"])?;
        let is_hidden = !statement.covers("ec2:ModifySnapshotAttribute");
        is_hidden.then_some((Excess::RestoresAnySnapshot(action), statement.span))
    })
}

/// A role that does nothing else, or that does everything, hides nothing from whoever assigns it.
fn groups_in(holder: &Holder) -> Option<(Excess, Span)> {
    let is_about_groups = |pattern: &String| pattern.to_lowercase().contains("/resourcegroups/");
    let statement = holder.allowed.iter().find(|own| own.is_custom && own.covers(DELETE_GROUP))?;
    let is_hidden = !statement.patterns.iter().all(is_about_groups)
        && !statement.patterns.contains(&"*".into());
    is_hidden.then_some((Excess::DeletesAnyGroup, statement.span))
}

fn is_within_group(deployment: &Deployment<'_>, assignment: &PlannedInstance) -> bool {
    let Some(scope) = assignment.arguments().get("scope") else { return true };
    match deployment.instance(scope).map(|own| own.resource().kind()) {
        Some(kind) => !["azurerm_management_group", "azurerm_subscription"].contains(&kind),
        None => {
            outline_of(scope).is_some_and(|text| text.to_lowercase().contains("/resourcegroups/"))
        }
    }
}
