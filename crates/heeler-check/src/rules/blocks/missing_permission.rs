use heeler_module::Resource;
use heeler_permissions::{Assessment, Identity, Occasion, PLAN_PRINCIPALS, Requirement, Verdict};
use heeler_syntax::Severity;

use crate::review::{Advice, Review, Role, Rule, Subject};

pub(crate) const RULE: Rule = Rule {
    id: "missing-permission",
    group: "blocks",
    severity: Severity::Warning,
    explanation: EXPLANATION,
    review: Review::terraform(&[Role::Block], review),
};

const EXPLANATION: &str = r#"A building block needs a permission that its backplane does not grant.

Its tests pass, as they mock the provider, and the cloud then refuses the plan, the apply or the destroy.
What the backplane grants to `plan_principal_ids` is held against what a plan reads, and does not count
towards an apply. It is a note if only an optional input sets the argument that needs the permission, or if the cloud may give
it without a grant.
A grant that heeler cannot read gives no finding. `heeler block permissions` lists all that a block needs.

## Bad

```hcl
# logs/buildingblock/main.tf
resource "azurerm_resource_group" "logs" {
  name     = var.name
  location = "westeurope"
}

variable "name" {
  type = string
}
```

```hcl
# logs/backplane/main.tf
variable "principal_ids" {
  type = set(string)
}

resource "azurerm_role_assignment" "deployer" {
  for_each = var.principal_ids

  scope                = "/providers/Microsoft.Management/managementGroups/tenants"
  role_definition_name = "Reader"
  principal_id         = each.key
}
```

## Good

```hcl
# logs/buildingblock/main.tf
resource "azurerm_resource_group" "logs" {
  name     = var.name
  location = "westeurope"
}

variable "name" {
  type = string
}
```

```hcl
# logs/backplane/main.tf
variable "principal_ids" {
  type = set(string)
}

resource "azurerm_role_assignment" "deployer" {
  for_each = var.principal_ids

  scope                = "/providers/Microsoft.Management/managementGroups/tenants"
  role_definition_name = "Contributor"
  principal_id         = each.key
}
```
"#;

fn review(subject: &Subject<'_>, advice: &mut Advice) {
    let mut resources = subject.tree.resources();
    if !resources.any(Resource::needs_credentials)
        || !Assessment::has_backplane(subject.project, &subject.tree)
    {
        return;
    }
    let assessment = Assessment::of(subject.project, &subject.tree);
    let Some(grants) = &assessment.grants else { return };
    report(&assessment, Identity::Apply, advice);
    if grants.plan.is_some() {
        report(&assessment, Identity::Plan, advice);
    }
    for (kind, span) in &assessment.needs.unchecked {
        advice
            .skip(Some(*span), format!("heeler does not know the permissions that `{kind}` needs"));
    }
    for doubt in assessment.doubts() {
        advice.skip(
            doubt.span,
            format!("the block's permissions are not all checked: {}", doubt.reason),
        );
    }
}

/// One finding for each resource, of the permissions that no earlier one needs.
fn report(assessment: &Assessment, identity: Identity, advice: &mut Advice) {
    let mut lacking = assessment.requirements(identity);
    lacking.retain(Requirement::is_lacking);
    let key = |own: &Requirement<'_>| {
        (own.needs[0].resource.clone(), own.occasion, own.needs[0].condition)
    };
    lacking.sort_by_cached_key(key);
    for group in lacking.chunk_by(|a, b| key(a) == key(b)) {
        let (need, occasion) = (group[0].needs[0], group[0].occasion);
        let names = group.iter().map(|own| format!("`{}`", own.permission.replace('|', "` or `")));
        let names = names.collect::<Vec<_>>().join(", ");
        let reason = need.reason().map(|reason| format!(" {reason}")).unwrap_or_default();
        let (subject, to) = match identity {
            Identity::Apply => ("", String::new()),
            Identity::Plan => ("a plan of ", format!(" to `{PLAN_PRINCIPALS}`")),
        };
        let message = format!(
            "{subject}`{}` needs {names}{reason}, which the backplane does not grant{to}",
            need.resource
        );
        let help = match occasion {
            Occasion::WithoutOwnership => {
                "it works only while the deployer stays Owner of the project that it made; grant that on the folder"
            }
            Occasion::WithoutAnyRole => {
                "it works only where the identity has some role in the provider's subscription; grant that there"
            }
            _ => {
                "add that to the backplane; `heeler block permissions` lists all that the block needs"
            }
        };
        let finding = advice.add(need.span, message, help);
        if occasion >= Occasion::OptionalInput {
            finding.grade(Severity::Note);
        }
        let denial = group.iter().find_map(|own| match own.verdict {
            Some(Verdict::Denied(span)) => Some((span, "this denies it")),
            _ => None,
        });
        let grant = assessment.rights(identity).and_then(|rights| rights.place(need.cloud));
        if let Some((span, text)) = denial.or(grant.map(|span| (span, "the backplane grants here")))
        {
            finding.label(span, text);
        }
    }
}
