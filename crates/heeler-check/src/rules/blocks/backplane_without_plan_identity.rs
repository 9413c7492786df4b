use heeler_module::Declared;
use heeler_permissions::PLAN_PRINCIPALS;
use heeler_syntax::Severity;

use crate::review::{Advice, Review, Role, Rule, Subject};

pub(crate) const RULE: Rule = Rule {
    id: "backplane-without-plan-identity",
    group: "blocks",
    severity: Severity::Note,
    explanation: EXPLANATION,
    review: Review::terraform(&[Role::Backplane], review),
};

const EXPLANATION: &str = r#"The platform's bootstrap has an identity for plans, and a backplane has no input for it.

A pull request can then plan the block only with the rights to apply it, or not at all.

## Bad

```hcl
# kit/aws/bootstrap/outputs.tf
output "plan_principal_ids" {
  value = ["arn:aws:iam::111122223333:role/plan"]
}
```

```hcl
# kit/aws/buildingblocks/logs/backplane/variables.tf
variable "principal_ids" {
  type = set(string)
}
```

## Good

```hcl
# kit/aws/bootstrap/outputs.tf
output "plan_principal_ids" {
  value = ["arn:aws:iam::111122223333:role/plan"]
}
```

```hcl
# kit/aws/buildingblocks/logs/backplane/variables.tf
variable "principal_ids" {
  type = set(string)
}

variable "plan_principal_ids" {
  type    = set(string)
  default = []
}
```
"#;

fn review(subject: &Subject<'_>, advice: &mut Advice) {
    let module = &subject.module;
    let (Some(appliers), None) =
        (module.variable("principal_ids"), module.variable(PLAN_PRINCIPALS))
    else {
        return;
    };
    // The backplane is at PLATFORM/buildingblocks/NAME/backplane.
    let platform = module.directory.ancestors().nth(3);
    let Some(bootstrap) =
        platform.and_then(|own| subject.project.library.module(&own.join("bootstrap")))
    else {
        return;
    };
    if let Some(planners) = bootstrap.output(PLAN_PRINCIPALS) {
        let message = "this backplane grants nothing to the identity that plans";
        let help =
            format!("add the input `{PLAN_PRINCIPALS}`, and give those a role that only reads");
        let finding = advice.add(module.variables[appliers].span(), message, help);
        finding.label(bootstrap.outputs[planners].span(), "the bootstrap has one");
    }
}
