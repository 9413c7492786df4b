//! The lists of rules. Each rule has one file, which explains it with a bad and a good example.

/// Declares the rules of one group that have code of their own, each by the name of its file.
macro_rules! reviewed {
    ($($rule:ident,)*) => {
        $(mod $rule;)*

        pub(super) const RULES: &[&crate::Rule] = &[$(&$rule::RULE),*];
    };
}

mod blocks;
mod cloud;
mod design;
mod identity;
mod network;
mod units;

use std::str::FromStr;
use std::sync::LazyLock;

use heeler_module::Fault;
use heeler_syntax::Severity::{Error, Note, Warning};
use heeler_syntax::nearest_name;

use crate::Rule;
pub(crate) use units::MOCK_REACHES_APPLY;

/// Declares the rules whose file holds only the explanation, each with the faults that it reports.
macro_rules! simulated {
    ($($name:ident = $group:literal / $id:literal, $severity:ident $(, $fault:ident)*;)*) => {
        $(pub(crate) const $name: &Rule = &Rule {
            id: $id,
            group: $group,
            severity: $severity,
            explanation: include_str!(concat!($group, "/", $id, ".md")),
            review: None,
        };)*

        const SIMULATED: &[&Rule] = &[$($name),*];

        impl Rule {
            pub(crate) fn for_fault(fault: Fault) -> &'static Self {
                match fault {
                    $($(Fault::$fault => $name,)*)*
                }
            }
        }
    };
}

simulated! {
    UNKNOWN_COUNT = "first-plan" / "unknown-count", Error, UnknownCount;
    UNKNOWN_FOR_EACH = "first-plan" / "unknown-for-each", Error, UnknownForEach;
    UNKNOWN_ENABLED = "first-plan" / "unknown-enabled", Error, UnknownEnabled;
    INVALID_REPETITION = "first-plan" / "invalid-repetition", Error, Repetition;
    INVALID_EXPRESSION = "first-plan" / "invalid-expression", Error, Expression;
    INVALID_INPUT = "first-plan" / "invalid-input", Error, Input;
    INVALID_MODULE_CALL = "first-plan" / "invalid-module-call", Error, ModuleCall;
    FAILED_CONDITION = "first-plan" / "failed-condition", Error, Condition;
    SENSITIVE_OUTPUT = "first-plan" / "sensitive-output", Error, SensitiveOutput;
    DEPENDENCY_CYCLE = "first-plan" / "dependency-cycle", Error, Cycle;
    UNDECLARED_REFERENCE = "first-plan" / "undeclared-reference", Error, Reference;
    INVALID_DECLARATION = "first-plan" / "invalid-declaration", Error, Declaration, Duplicate;
    SYNTAX_ERROR = "first-plan" / "syntax-error", Error, Syntax;
    INCOMPLETE_CODE = "first-plan" / "incomplete-code", Note, Incomplete;
    UNKNOWN_TYPE = "provider" / "unknown-type", Error, UnknownType;
    UNKNOWN_ARGUMENT = "provider" / "unknown-argument", Error, UnknownArgument;
    UNKNOWN_ATTRIBUTE = "provider" / "unknown-attribute", Error, UnknownAttribute;
    MISSING_ARGUMENT = "provider" / "missing-argument", Error, MissingArgument;
    INVALID_ARGUMENT = "provider" / "invalid-argument", Error, InvalidArgument;
    REFUSED_BY_PROVIDER = "provider" / "refused-by-provider", Error, ProviderRefusal;
    UNKNOWN_PROVIDER_SETTING = "provider" / "unknown-provider-setting", Warning, UnknownProviderSetting;
    DUPLICATE_OBJECT = "cloud" / "duplicate-object", Error, DuplicateObject;
    READ_BEFORE_CREATED = "cloud" / "read-before-created", Warning, EarlyRead;
    MISSING_DEPENDENCY = "cloud" / "missing-dependency", Warning, MissingDependency;
    API_NOT_ENABLED = "cloud" / "api-not-enabled", Warning, DisabledApi;
    WRONG_KIND_OF_ID = "cloud" / "wrong-kind-of-id", Warning, WrongId;
    API_LIMIT = "cloud" / "api-limit", Warning, ApiLimit;
    INVALID_POLICY = "cloud" / "invalid-policy", Error, Policy;
    PERPETUAL_DRIFT = "cloud" / "perpetual-drift", Warning, Drift;
    CLOUD_CONSTRAINT = "cloud" / "cloud-constraint", Warning, Constraint;
    INVALID_UNIT = "units" / "invalid-unit", Error, Unit;
    UNSUPPORTED_UNIT = "units" / "unsupported-unit", Warning, Unsupported;
    MISSING_DEPENDENCY_OUTPUT = "units" / "missing-dependency-output", Error, MissingOutput;
    MISSING_INPUT = "units" / "missing-input", Warning, MissingInput;
    UNMATCHED_INPUT = "units" / "unmatched-input", Warning, UnmatchedInput;
    INVALID_UNIT_INPUT = "units" / "invalid-unit-input", Error, UnitInput;
    INVALID_GENERATED_CODE = "units" / "invalid-generated-code", Error, GeneratedCode;
    GENERATED_CODE_COLLISION = "units" / "generated-code-collision", Error, Collision;
    SHARED_STATE_KEY = "units" / "shared-state-key", Error;
    CIDR_OVERLAP = "network" / "cidr-overlap", Error;
    SUBNET_OUTSIDE_NETWORK = "network" / "subnet-outside-network", Error;
    SHADOWED_FIREWALL_RULE = "network" / "shadowed-firewall-rule", Warning;
    ONE_SIDED_PEERING = "network" / "one-sided-peering", Warning;
    OPEN_ADMIN_PORT = "network" / "open-admin-port", Warning;
    NETWORK_EXPECTATION = "network" / "network-expectation", Error;
    MULTIPLE_BACKENDS = "blocks" / "multiple-backends", Error;
    REQUIRED_BLOCK = "blocks" / "required-block", Error;
    INVALID_IGNORE = "comments" / "invalid-ignore", Warning;
}

const GROUPS: [&str; 9] = [
    "first-plan",
    "provider",
    "cloud",
    "units",
    "design",
    "identity",
    "network",
    "blocks",
    "comments",
];

/// By group.
pub static RULES: LazyLock<Vec<&Rule>> = LazyLock::new(|| {
    let lists = [
        SIMULATED,
        cloud::RULES,
        units::RULES,
        design::RULES,
        identity::RULES,
        network::RULES,
        blocks::RULES,
    ];
    let mut all = lists.concat();
    all.sort_by_key(|rule| GROUPS.iter().position(|group| *group == rule.group));
    all
});

impl Rule {
    /// Whether a change to one root can cause its finding in another that does not depend on it.
    pub fn spans_roots(&self) -> bool {
        [SHARED_STATE_KEY, DUPLICATE_OBJECT, CIDR_OVERLAP, ONE_SIDED_PEERING, NETWORK_EXPECTATION]
            .iter()
            .any(|rule| rule.id == self.id)
    }
}

/// The id of a rule, or the name of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selector(&'static str);

impl Selector {
    pub fn names() -> impl Iterator<Item = &'static str> {
        GROUPS.into_iter().chain(RULES.iter().map(|rule| rule.id))
    }

    pub fn covers(self, rule: &Rule) -> bool {
        self.0 == rule.group || self.is_exactly(rule)
    }

    pub fn is_exactly(self, rule: &Rule) -> bool {
        self.0 == rule.id
    }
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        Self::names().find(|name| *name == text).map(Self).ok_or_else(|| {
            let hint = nearest_name(text, Self::names())
                .map_or("`heeler explain` lists them".to_owned(), |nearest| {
                    format!("did you mean `{nearest}`?")
                });
            format!("there is no rule or group `{text:.80}`; {hint}")
        })
    }
}

impl<'de> serde::Deserialize<'de> for Selector {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
