//! Identities that can write, and that a pipeline gets for code which nobody has reviewed.

use heeler_cloud::read_policy;
use heeler_module::Declared;
use heeler_simulate::{Arguments, Plan, PlannedInstance};
use heeler_syntax::Span;
use heeler_value::{HOLE, Value};

use super::aws::each;
use super::grants_in;
use super::rights::Write;
use crate::deployment::{Deployment, outline_of};

/// The claims that say nothing of which job a token is for.
const GENERAL_CLAIMS: [&str; 2] = [":aud", ":iss"];

pub struct OpenTrust {
    pub span: Span,
    pub subject: String,
    /// As in "a pull request".
    pub admitted: &'static str,
    /// The address of the role, identity or service account.
    pub identity: String,
    pub write: Write,
}

/// The subjects that one resource trusts, each with whether it may have wildcards.
type Subjects = Vec<(Value, bool)>;

/// In a first plan. Only the grants in the same root count.
pub fn open_trusts(plan: &Plan) -> Vec<OpenTrust> {
    let is_trust = |own: &&PlannedInstance| trust_argument(own.resource().kind()).is_some();
    let trusts: Vec<_> = plan.instances.iter().filter(is_trust).collect();
    if trusts.is_empty() {
        return Vec::new();
    }
    let deployment = Deployment::of(plan);
    let grants = std::cell::LazyCell::new(|| grants_in(&deployment));
    let open = |trust: &PlannedInstance| {
        let argument = trust_argument(trust.resource().kind())?;
        let (identity, subjects) = trusted_by(&deployment, trust, argument)?;
        let (subject, admitted) = subjects.iter().find_map(|(subject, is_pattern)| {
            let text = outline_of(subject).filter(|_| subject.marks().is_empty())?;
            let text = text.split_once("/subject/").map_or(text, |(_, subject)| subject);
            Some((text.replace(HOLE, "..."), admits(text, *is_pattern)?))
        })?;
        let own = grants
            .iter()
            .filter(|it| each(Some(&it.to)).iter().any(|to| is(&deployment, to, identity)));
        let write =
            own.filter_map(|grant| grant.holder.write()).min_by_key(|own| own.is_of_objects)?;
        let span = trust.arguments().place_of(argument).unwrap_or(trust.resource().span());
        Some(OpenTrust { span, subject, admitted, identity: identity.name().to_string(), write })
    };
    trusts.into_iter().filter_map(open).collect()
}

fn trust_argument(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "aws_iam_role" => "assume_role_policy",
        "azuread_application_federated_identity_credential"
        | "azurerm_federated_identity_credential" => "subject",
        "google_service_account_iam_binding" => "members",
        "google_service_account_iam_member" => "member",
        _ => return None,
    })
}

fn trusted_by<'p>(
    deployment: &Deployment<'p>,
    trust: &'p PlannedInstance,
    argument: &str,
) -> Option<(&'p PlannedInstance, Subjects)> {
    let (arguments, value) = (trust.arguments(), trust.arguments().get(argument)?);
    if trust.resource().family() == "aws" {
        let source = deployment.instance(value).filter(|_| value.origin().is_some());
        let subjects = source.map_or_else(|| in_policy(value), |own| in_document(own.arguments()));
        return Some((trust, subjects?));
    }
    let names = ["application_id", "parent_id", "service_account_id", "user_assigned_identity_id"];
    let identity = names.iter().find_map(|name| deployment.instance(arguments.get(name)?))?;
    Some((identity, each(Some(value)).into_iter().map(|own| (own.clone(), false)).collect()))
}

/// Whether `principal` is the id of `identity`, or of the service principal of that application.
fn is(deployment: &Deployment<'_>, principal: &Value, identity: &PlannedInstance) -> bool {
    let found = deployment.instance(principal);
    let application = found.and_then(|own| deployment.instance(own.arguments().get("client_id")?));
    found.into_iter().chain(application).any(|own| std::ptr::eq(own, identity))
}

/// `None` if a statement denies, which may take back what another allows.
fn in_policy(text: &Value) -> Option<Subjects> {
    let policy = read_policy(text, &|_| None)?.ok().filter(|_| text.marks().is_empty())?;
    let mut subjects = Subjects::new();
    for statement in each(policy.get("Statement")) {
        statement.get("Effect")?.as_str().filter(|effect| *effect == "Allow")?;
        let tests = statement.get("Condition").map_or(&[][..], Value::entries);
        if tests.iter().all(|(_, claims)| claims.is_known()) {
            let conditions = tests.iter().flat_map(|(test, claims)| {
                claims.entries().iter().map(move |(claim, values)| (&**test, &**claim, values))
            });
            subjects.extend(in_conditions(conditions));
        }
    }
    Some(subjects)
}

fn in_document(document: &Arguments) -> Option<Subjects> {
    let mut subjects = Subjects::new();
    for statement in document.blocks_of("statement") {
        statement.get("effect").is_none_or(|own| own.as_str() == Some("Allow")).then_some(())?;
        let conditions = statement.blocks_of("condition").map(|own| {
            Some((
                own.get("test")?.as_str()?,
                outline_of(own.get("variable")?)?,
                own.get("values")?,
            ))
        });
        let conditions: Option<Vec<_>> = conditions.collect();
        let known = conditions.filter(|_| statement.doubt_about("condition").is_none());
        subjects.extend(in_conditions(known.into_iter().flatten()));
    }
    Some(subjects)
}

/// Of one statement. A second condition on the job may narrow the first, so there is then none.
fn in_conditions<'v>(conditions: impl Iterator<Item = (&'v str, &'v str, &'v Value)>) -> Subjects {
    let narrowing: Vec<_> = conditions
        .filter(|(_, claim, _)| !GENERAL_CLAIMS.iter().any(|it| claim.ends_with(it)))
        .collect();
    match narrowing[..] {
        [(test, claim, values)] if claim.ends_with(":sub") && !test.contains("Not") => {
            let subject = |own: &Value| (own.clone().marked(values.marks()), test.contains("Like"));
            each(Some(values)).into_iter().map(subject).collect()
        }
        _ => Subjects::new(),
    }
}

/// For the subjects of GitHub and GitLab.
fn admits(subject: &str, is_pattern: bool) -> Option<&'static str> {
    let parts: Vec<&str> = subject.split(':').collect();
    match parts[..] {
        ["repo", _, "pull_request"] => Some("a pull request"),
        _ if !is_pattern => None,
        ["repo", _, "*"] => Some("a pull request"),
        ["repo", name] if name.ends_with("/*") => Some("a pull request"),
        ["repo", _, "ref", "*" | "refs/*" | "refs/heads/*"]
        | ["project_path", _, "*"]
        | ["project_path", _, "ref_type", "*"]
        | ["project_path", _, "ref_type", "*" | "branch", "ref", "*"] => Some("any branch"),
        _ => None,
    }
}
