//! IAM policies, and the roles and users that hold them.

use heeler_cloud::read_policy;
use heeler_repo::Cloud;
use heeler_simulate::PlannedInstance;
use heeler_value::Value;

use super::rights::{Audience, Grant, Holder, written};
use crate::deployment::{Deployment, id_of, members, mentions, outline_of};
use crate::samples::{PLAN_PRINCIPALS, element_of};

const PRINCIPALS: [&str; 3] = ["aws_iam_role", "aws_iam_user", "aws_iam_group"];
const STACKS: [&str; 2] = ["aws_cloudformation_stack", "aws_cloudformation_stack_set"];

/// Each type that gives a principal a policy, with the argument that names the principal.
const ATTACHMENTS: [(&str, &str); 10] = [
    ("aws_iam_group_policy", "group"),
    ("aws_iam_group_policy_attachment", "group"),
    ("aws_iam_group_policy_attachments_exclusive", "group_name"),
    ("aws_iam_policy_attachment", "roles"),
    ("aws_iam_role_policy", "role"),
    ("aws_iam_role_policy_attachment", "role"),
    ("aws_iam_role_policy_attachments_exclusive", "role_name"),
    ("aws_iam_user_policy", "user"),
    ("aws_iam_user_policy_attachment", "user"),
    ("aws_iam_user_policy_attachments_exclusive", "user_name"),
];

/// A role, user or group.
struct Principal {
    /// The fingerprints of the values that stand for it.
    names: Vec<u64>,
    id: Option<String>,
    arn: Value,
    /// False for a policy that only bounds others.
    is_holder: bool,
    /// Who may become it. For one that the backplane does not make, its name.
    trusted: Value,
    holder: Holder,
}

struct Reader<'d> {
    deployment: &'d Deployment<'d>,
    principals: Vec<Principal>,
}

pub(super) fn is_grant(kind: &str) -> bool {
    STACKS.contains(&kind) || ATTACHMENTS.iter().any(|(own, _)| *own == kind)
}

pub(super) fn grants(deployment: &Deployment<'_>) -> Vec<Grant> {
    let mut reader = Reader { deployment, principals: Vec::new() };
    let all = || deployment.resources().map(|own| (own.resource().kind(), own));
    all().filter(|(kind, _)| PRINCIPALS.contains(kind)).for_each(|(_, own)| reader.principal(own));
    for (kind, instance) in all().filter(|(kind, _)| kind.starts_with("aws_")) {
        match ATTACHMENTS.iter().find(|(own, _)| *own == kind) {
            Some((_, argument)) => reader.attachment(instance, instance.arguments().get(argument)),
            None if STACKS.contains(&kind) => reader.stack(instance),
            // Whoever deploys the backplane may attach it. A boundary is named in a role or a condition.
            None if kind == "aws_iam_policy" => {
                let at = reader.add(&[], None, Value::null());
                reader.principals[at].is_holder = !deployment.is_referred_to(instance);
                let policy =
                    instance.arguments().get("policy").and_then(|own| reader.document(own));
                reader.policy(at, instance, policy.as_ref());
            }
            // A bucket's or a key's own policy grants too.
            None if !kind.starts_with("aws_iam_")
                && instance.arguments().get("policy").is_some() =>
            {
                reader.attachment(instance, None);
            }
            None => {}
        }
    }
    reader.into_grants()
}

/// One value, or each of a list.
pub(super) fn each(value: Option<&Value>) -> Vec<&Value> {
    let listed = value.filter(|own| own.as_mapping().is_none()).and_then(members);
    listed.unwrap_or_else(|| value.into_iter().filter(|own| !own.is_null()).collect())
}

fn is_for_services(trust: &Value) -> bool {
    let is_service = |statement: &&Value| {
        let principal = statement.get("Principal").filter(|own| own.entries().len() == 1);
        principal.is_some_and(|own| own.get("Service").is_some())
    };
    let statements = each(trust.get("Statement"));
    !statements.is_empty() && statements.iter().all(is_service)
}

fn is_on_region(condition: &Value) -> bool {
    let is_region = |keys: &Value| matches!(keys.entries(), [(key, _)] if key.eq_ignore_ascii_case("aws:RequestedRegion"));
    matches!(condition.entries(), [(_, keys)] if is_region(keys))
}

impl Reader<'_> {
    fn document(&self, value: &Value) -> Option<Value> {
        let data_source = |value: &Value| {
            let found = self
                .deployment
                .instance(value)
                .filter(|_| value.is_known() || value.origin().is_some())?;
            (found.resource().kind() == "aws_iam_policy_document").then(|| found.arguments())
        };
        read_policy(value, &data_source)?.ok().filter(|_| value.marks().is_empty())
    }

    fn add(&mut self, names: &[Value], id: Option<String>, trusted: Value) -> usize {
        let names = names.iter().filter_map(Value::fingerprint).collect();
        let (arn, holder) = (Value::null(), Holder::new(Cloud::Aws));
        self.principals.push(Principal { names, id, arn, is_holder: true, trusted, holder });
        self.principals.len() - 1
    }

    fn principal(&mut self, instance: &PlannedInstance) {
        let arguments = instance.arguments();
        let trust = arguments.get("assume_role_policy");
        let trusted = trust.map(|own| self.document(own).unwrap_or_else(|| own.clone()));
        let names = ["name", "id"].map(|name| instance.attribute(name));
        let id = Some(id_of(instance.address()));
        let at = self.add(&names, id, trusted.unwrap_or_else(Value::null));
        self.principals[at].arn = instance.attribute("arn");
        for policy in arguments.blocks_of("inline_policy").filter_map(|own| own.get("policy")) {
            self.policy(at, instance, self.document(policy).as_ref());
        }
        if arguments.doubt_about("inline_policy").is_some() {
            self.policy(at, instance, None);
        }
        each(arguments.get("managed_policy_arns"))
            .iter()
            .for_each(|arn| self.managed(at, instance, arn));
    }

    fn attachment(&mut self, instance: &PlannedInstance, names: Option<&Value>) {
        let (arguments, nobody) = (instance.arguments(), Value::null());
        let names = Some(each(names)).filter(|all| !all.is_empty()).unwrap_or(vec![&nobody]);
        for name in names {
            let fingerprint = name.fingerprint().filter(|_| !name.is_null());
            let id = self.deployment.instance(name).map(|own| id_of(own.address()));
            let is_it = |own: &Principal| {
                fingerprint.is_some_and(|it| own.names.contains(&it))
                    || id.is_some() && own.id == id
            };
            let at = self.principals.iter().position(is_it);
            let at = at.unwrap_or_else(|| self.add(std::slice::from_ref(name), None, name.clone()));
            if let Some(policy) = arguments.get("policy") {
                self.policy(at, instance, self.document(policy).as_ref());
            }
            let arns = each(arguments.get("policy_arn").or(arguments.get("policy_arns")));
            arns.iter().for_each(|arn| self.managed(at, instance, arn));
        }
    }

    fn managed(&mut self, at: usize, source: &PlannedInstance, arn: &Value) {
        let found = self.deployment.instance(arn);
        if let Some((found, policy)) =
            found.zip(found.and_then(|own| own.arguments().get("policy")))
        {
            return self.policy(at, found, self.document(policy).as_ref());
        }
        // CloudFormation writes the partition in with `Fn::Sub`.
        let path = outline_of(arn.get("Fn::Sub").unwrap_or(arn)).filter(|_| arn.marks().is_empty());
        let path = path.and_then(|text| text.split_once(":iam::aws:policy/"));
        let name = path.and_then(|(_, path)| path.rsplit('/').next());
        let name = name.or(found.and_then(|own| written(own.arguments().get("name")?)));
        self.principals[at].holder.allow_built_in(source, name);
    }

    fn policy(&mut self, at: usize, source: &PlannedInstance, policy: Option<&Value>) {
        let holder = &mut self.principals[at].holder;
        let Some(statements) = policy.and_then(|policy| policy.get("Statement")) else {
            return holder.doubt(source, "the policy");
        };
        let everything = Value::from("*");
        for statement in each(Some(statements)) {
            let part = |name| statement.get(name).filter(|own| !own.is_null());
            let (actions, spared) = (part("Action"), part("NotAction"));
            let actions = actions.or(spared.map(|_| &everything));
            match (part("Effect").and_then(Value::as_str), actions) {
                (Some("Deny"), Some(actions)) => {
                    let is_everywhere =
                        each(part("Resource")).iter().any(|it| it.as_str() == Some("*"));
                    let is_limited = ["Condition", "Principal", "NotPrincipal"].map(part);
                    let is_total = is_everywhere && is_limited.iter().all(Option::is_none);
                    holder.deny(source, actions, spared, is_total);
                }
                (Some("Allow"), Some(actions)) => {
                    let allowed = holder.allow(source, [actions], spared);
                    let arns = each(part("Resource")).into_iter();
                    allowed.resources =
                        arns.map(|own| outline_of(own).unwrap_or("").into()).collect();
                    allowed.is_narrowed = part("Condition").is_some_and(|own| !is_on_region(own));
                }
                (None, Some(_)) => holder.doubt_denial(source),
                _ => holder.doubt(source, "a statement of the policy"),
            }
        }
    }

    /// The roles and policies in a template, which is how a role gets into other accounts.
    fn stack(&mut self, instance: &PlannedInstance) {
        let template = instance.arguments().get("template_body").and_then(|own| self.document(own));
        let resources = template.as_ref().and_then(|own| own.get("Resources")).and_then(members);
        let unread = Value::null();
        for resource in resources.unwrap_or(vec![&unread]) {
            let kind = resource.get("Type").and_then(written);
            let is_unrelated = |kind: &str| {
                kind.starts_with("AWS::")
                    && !["AWS::IAM::", "AWS::CloudFormation::"]
                        .iter()
                        .any(|it| kind.starts_with(it))
            };
            if kind.is_some_and(is_unrelated) {
                continue;
            }
            let properties = kind.and(resource.get("Properties")).filter(|own| own.is_known());
            let part = |name| properties.and_then(|own| own.get(name));
            let trusted = part("AssumeRolePolicyDocument").cloned().unwrap_or_else(Value::null);
            let at = self.add(&[], None, trusted);
            if properties.is_none() || !kind.is_some_and(|own| own.starts_with("AWS::IAM::")) {
                self.principals[at].holder.doubt(instance, "the template");
            }
            for policy in each(part("Policies")) {
                self.policy(at, instance, policy.get("PolicyDocument"));
            }
            part("PolicyDocument").into_iter().for_each(|own| self.policy(at, instance, Some(own)));
            each(part("ManagedPolicyArns")).iter().for_each(|arn| self.managed(at, instance, arn));
        }
    }

    /// A role is for plans if a planner may take it, or a role of a planner may. As whoever applies
    /// must plan first, it often trusts those too, but an apply does not run with it.
    fn into_grants(self) -> Vec<Grant> {
        let audience_of = |own: &Principal| match &own.trusted {
            trusted if !own.is_holder || is_for_services(trusted) => Audience::Workload,
            // An attachment whose role cannot be told may be the planners'.
            trusted if own.id.is_none() && !trusted.is_known() => Audience::Unknown,
            _ => Audience::Apply,
        };
        let mut audiences: Vec<Audience> = self.principals.iter().map(audience_of).collect();
        let mut planners = vec![element_of(PLAN_PRINCIPALS)];
        while let Some(planner) = planners.pop() {
            for (principal, audience) in self.principals.iter().zip(&mut audiences) {
                if *audience != Audience::Plan && mentions(&principal.trusted, &planner) {
                    *audience = Audience::Plan;
                    planners.extend(principal.id.clone());
                }
            }
        }
        let has_one_role =
            !audiences.iter().any(|own| matches!(own, Audience::Apply | Audience::Unknown));
        let grant = |(Principal { arn, holder, .. }, audience)| match audience {
            Audience::Plan if has_one_role => Grant { audience: Audience::Both, to: arn, holder },
            _ => Grant { audience, to: arn, holder },
        };
        self.principals.into_iter().zip(audiences).map(grant).collect()
    }
}
