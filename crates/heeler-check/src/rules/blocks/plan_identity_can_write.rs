use heeler_permissions::{Grants, PLAN_PRINCIPALS};
use heeler_syntax::Severity;

use crate::review::{Advice, Review, Role, Rule, Subject};

pub(crate) const RULE: Rule = Rule {
    id: "plan-identity-can-write",
    group: "blocks",
    severity: Severity::Warning,
    explanation: EXPLANATION,
    review: Review::terraform(&[Role::Backplane], review),
};

const EXPLANATION: &str = r#"A backplane lets `plan_principal_ids` create or delete something.

A plan runs the code of a pull request before anyone has reviewed it, so that code gets all the rights of the identity
that plans.

## Bad

```hcl
# dns/backplane/main.tf
variable "plan_principal_ids" {
  type = set(string)
}

resource "google_project_iam_member" "planner" {
  for_each = var.plan_principal_ids

  project = "acme-dns"
  role    = "roles/dns.admin"
  member  = each.key
}
```

## Good

```hcl
# dns/backplane/main.tf
variable "plan_principal_ids" {
  type = set(string)
}

resource "google_project_iam_member" "planner" {
  for_each = var.plan_principal_ids

  project = "acme-dns"
  role    = "roles/dns.reader"
  member  = each.key
}
```
"#;

fn review(subject: &Subject<'_>, advice: &mut Advice) {
    if subject.module.variable(PLAN_PRINCIPALS).is_none() {
        return;
    }
    for write in Grants::of(subject.project, &subject.tree).plan_writes {
        let message = format!("this gives `{}` to `{PLAN_PRINCIPALS}`", write.permission);
        advice.add(write.span, message, "give them a role of their own, which only reads");
    }
}
