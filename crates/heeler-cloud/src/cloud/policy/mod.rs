//! IAM policy documents that AWS refuses as malformed.

mod document;
mod grammar;

pub use document::read_policy;
pub(crate) use document::{decode, policy_in};
use grammar::{Use, flaw_in};
use heeler_module::Fault;
use heeler_syntax::{Diagnostic, Severity};
use heeler_value::{HOLE, Value};

use crate::findings::{shown, warning};
use crate::run::{Argument, Id, Run, for_each_argument};
use crate::tables::Within;

/// Each argument that holds a policy, with its use and its most characters apart from white space.
const ARGUMENTS: [(&str, &str, Use, Option<usize>); 21] = [
    ("aws_cloudwatch_log_resource_policy", "policy_document", Use::Resource, Some(5120)),
    ("aws_ecr_repository_policy", "policy", Use::Resource, None),
    ("aws_efs_file_system_policy", "policy", Use::Resource, Some(20_000)),
    ("aws_iam_group_policy", "policy", Use::Identity, Some(5120)),
    ("aws_iam_policy", "policy", Use::Managed, Some(6144)),
    ("aws_iam_role", "assume_role_policy", Use::Trust, Some(8192)),
    ("aws_iam_role", "inline_policy.policy", Use::Identity, Some(10_240)),
    ("aws_iam_role_policy", "policy", Use::Identity, Some(10_240)),
    ("aws_iam_user_policy", "policy", Use::Identity, Some(2048)),
    ("aws_kms_key", "policy", Use::Key, Some(32_768)),
    ("aws_kms_key_policy", "policy", Use::Key, Some(32_768)),
    ("aws_organizations_policy", "content", Use::Organization, None),
    ("aws_s3_bucket", "policy", Use::Bucket, Some(20_480)),
    ("aws_s3_bucket_policy", "policy", Use::Bucket, Some(20_480)),
    ("aws_secretsmanager_secret", "policy", Use::Resource, Some(20_480)),
    ("aws_secretsmanager_secret_policy", "policy", Use::Resource, Some(20_480)),
    ("aws_sns_topic", "policy", Use::Topic, None),
    ("aws_sns_topic_policy", "policy", Use::Topic, None),
    ("aws_sqs_queue", "policy", Use::Resource, None),
    ("aws_sqs_queue_policy", "policy", Use::Resource, None),
    ("aws_ssoadmin_permission_set_inline_policy", "inline_policy", Use::Identity, Some(10_240)),
];

pub(crate) fn check_policies(run: &Run<'_>) {
    for id in run.created() {
        let kind = run.kind(id);
        let is_of_other_type = kind == "aws_organizations_policy"
            && run
                .arguments(id)
                .get("type")
                .is_some_and(|ty| ty.as_str() != Some("SERVICE_CONTROL_POLICY"));
        for (_, path, purpose, most) in
            ARGUMENTS.iter().filter(|(own, ..)| *own == kind && !is_of_other_type)
        {
            for_each_argument(run.arguments(id), &mut |argument| {
                if argument.path == *path && argument.value.as_str() != Some("") {
                    check_policy(run, id, argument, *purpose, *most);
                }
            });
        }
    }
}

fn check_policy(run: &Run<'_>, id: Id, argument: &Argument<'_>, purpose: Use, most: Option<usize>) {
    let (value, span) = (argument.value, argument.span);
    // What is wrong with a secret is not told.
    let Some(policy) = policy_in(run, value).filter(|_| value.marks().is_empty()) else { return };
    let written = run.source_of(value).map(|source| run.header(source));
    let refuse = |fault, found: Diagnostic| {
        run.refuse(
            id,
            fault,
            written
                .into_iter()
                .fold(found, |found, at| found.with_label(at, "the document is made here")),
        );
    };
    let policy = match policy {
        Ok(policy) => policy,
        Err(cause) => {
            return refuse(
                Fault::Policy,
                Diagnostic::error(span, format!("this policy is not JSON: {cause}")),
            );
        }
    };
    if let Some((flaw, is_certain)) = flaw_in(run, id, &policy, purpose) {
        let severity = if is_certain { Severity::Error } else { Severity::Warning };
        let error = Diagnostic::error(span, format!("AWS refuses this policy: {flaw}"));
        return refuse(Fault::Policy, Diagnostic { severity, ..error });
    }
    if let Some(most) = most.filter(|most| least_size(&policy) > *most) {
        let message = format!(
            "this policy has more than {most} characters, which is the most that AWS takes"
        );
        return refuse(
            Fault::Policy,
            warning(span, message).with_help("split it, or use wildcards"),
        );
    }
    let statements = policy.get("Statement").map_or(&[][..], Value::items);
    let principals =
        statements.iter().filter_map(|statement| statement.get("Principal")?.get("AWS"));
    for arn in principals.flat_map(Value::items).filter(|arn| arn.marks().is_empty()) {
        let is_spelt_out =
            arn.as_str().is_some() || arn.outline().is_some_and(|it| !it.text.ends_with(HOLE));
        let text = run.sketch(arn).unwrap_or_default();
        let is_wanted = |kind: &str| {
            kind.strip_prefix("aws_iam_").is_some_and(|noun| text.contains(&format!(":{noun}/")))
        };
        let message = match run
            .target(id, arn, &is_wanted)
            .filter(|it| is_spelt_out && run.instance(*it).is_created())
        {
            Some(other) if !run.may_wait_for(id, other) && !run.may_wait_for(other, id) => {
                format!(
                    "the principal {} must exist, but nothing makes this wait for `{}`",
                    shown(arn),
                    run.instance(other).name()
                )
            }
            _ if purpose == Use::Trust && is_own_role(run, id, arn) => {
                format!("the principal {} is this very role, which does not exist yet", shown(arn))
            }
            _ => continue,
        };
        return refuse(Fault::MissingDependency, warning(span, message));
    }
}

/// Only an ARN that is made from the account of the role's own provider is certain to mean it.
fn is_own_role(run: &Run<'_>, id: Id, arn: &Value) -> bool {
    let Some((outline, name)) = arn.outline().zip(run.name_of(id)) else { return false };
    let account = outline.holes.last().and_then(|hole| hole.origin.as_deref());
    let caller = account.filter(|origin| origin.attribute == "data.aws_caller_identity.account_id");
    let caller = caller.and_then(|origin| run.at_address(origin.instance.as_deref()?));
    let place = |id| run.place(id, Within::Account);
    outline.text.ends_with(&format!(":{HOLE}:role/{name}"))
        && caller.is_some_and(|it| place(it) == place(id))
}

/// A lower bound for the length of `value` as JSON without white space.
fn least_size(value: &Value) -> usize {
    let text = value.as_str().or(value.outline().map(|outline| &*outline.text));
    let keys: usize = value.entries().iter().map(|(key, _)| key.len() + 3).sum();
    let own =
        text.map_or(0, |text| text.chars().filter(|letter| !letter.is_whitespace()).count() + 2);
    let count = value.children().len();
    // A list of one may have been written without its brackets.
    own + keys
        + if count > 1 { count + 1 } else { 0 }
        + value.children().map(least_size).sum::<usize>()
}
