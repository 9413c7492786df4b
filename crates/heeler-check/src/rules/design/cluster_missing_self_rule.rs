use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use heeler_module::{Declared, Module, Resource, Tree};
use heeler_net::{DEPLOYED, Model, Origin, Service};
use heeler_simulate::{Given, Inputs};
use heeler_syntax::Severity;
use heeler_value::{Type, Value};

use crate::review::{Advice, Review, Role, Rule, Subject, arguments_named};

pub(crate) const RULE: Rule = Rule {
    id: "cluster-missing-self-rule",
    group: "design",
    severity: Severity::Warning,
    explanation: EXPLANATION,
    review: Review::terraform(Role::ALL, review),
};

const EXPLANATION: &str = r#"A security group opens a cluster's peer port, but not to its own members.

Members of a group cannot reach each other without a rule that says so. A list of ranges from the
caller does not count, as it may be empty. The ports are those of Consul (8300-8302), Vault (8201),
Nomad (4647-4648), etcd (2380), ZooKeeper (2888, 3888), Elasticsearch (9300) and Serf (7946). The
self rule may stand in the module, in a child, or in every caller.

## Bad

```hcl
# main.tf
variable "client_cidrs" {
  type = list(string)
}

resource "aws_security_group" "consul" {
  ingress {
    protocol    = "tcp"
    from_port   = 8301
    to_port     = 8301
    cidr_blocks = var.client_cidrs
  }
}
```

## Good

```hcl
# main.tf
variable "client_cidrs" {
  type = list(string)
}

resource "aws_security_group" "consul" {
  ingress {
    protocol    = "tcp"
    from_port   = 8301
    to_port     = 8301
    cidr_blocks = var.client_cidrs
    self        = true
  }
}
```
"#;

const PEER_PORTS: [u16; 11] = [2380, 2888, 3888, 4647, 4648, 7946, 8201, 8300, 8301, 8302, 9300];
const RULE_TYPES: [&str; 3] =
    ["aws_security_group", "aws_security_group_rule", "aws_vpc_security_group_ingress_rule"];

/// Ports keep their defaults, each id is one of its own, and what callers are expected to set is opaque.
fn inputs_for(module: &Module) -> Inputs {
    let mut inputs = Inputs::default();
    for variable in &module.variables {
        let default = variable.default.as_ref();
        let is_open_list = default.is_some_and(|list| {
            list.is_null()
                || list.ty().is_sequence()
                    && list.items().iter().all(|item| item.as_str().is_some())
        });
        let is_text = matches!(variable.constraint.ty, Type::String | Type::Dynamic);
        if default.is_none() && is_text && variable.name().ends_with("_id") {
            inputs.set(variable.name(), Given::Value(variable.name().into()), None);
        } else if is_open_list {
            let opaque = Value::opaque(Type::Dynamic, "a caller sets it", None);
            inputs.set(variable.name(), Given::Value(opaque), None);
        }
    }
    inputs
}

/// For each group, the rules of `subject` that lack a self rule when `tree` is deployed.
fn openings(subject: &Subject<'_>, tree: &Arc<Tree>) -> Vec<Vec<(Arc<Origin>, Service)>> {
    let (project, inputs) = (subject.project, inputs_for(tree.root()));
    let model = Model::of_root(project, &project.simulate_tree(tree, Some(&inputs), DEPLOYED));
    let mut groups = model.openings_without_self_rule(&PEER_PORTS);
    groups.retain_mut(|group| {
        group.retain(|(origin, _)| subject.file_of(origin.span).is_some());
        !group.is_empty()
    });
    groups
}

fn review(subject: &Subject<'_>, advice: &mut Advice) {
    let admits_own_network = |rule: &Resource| {
        let ranges = arguments_named(rule.block(), &["cidr_blocks", "cidr_ipv4"]);
        subject.uses(ranges).has_kind(&["aws_vpc", "aws_subnet"])
    };
    if !subject.has(&RULE_TYPES) || subject.resources(&RULE_TYPES).any(admits_own_network) {
        return;
    }
    for group in openings(subject, &subject.tree) {
        let callers = subject.around.callers_of(&subject.module.directory);
        let still_lacks_it = |caller: &PathBuf| {
            subject.project.tree(caller).is_none_or(|tree| !openings(subject, &tree).is_empty())
        };
        if callers.is_empty() || callers.iter().any(still_lacks_it) {
            let ports: BTreeSet<String> = group.iter().map(|(_, port)| port.to_string()).collect();
            let ports = Vec::from_iter(ports).join(", ");
            let message = format!("the group's own members cannot reach each other on {ports}");
            let help = "add a rule with the group itself as its source, whatever the inputs";
            advice.add(group[0].0.span, message, help);
        }
    }
}
