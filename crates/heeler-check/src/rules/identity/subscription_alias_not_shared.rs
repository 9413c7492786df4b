use heeler_module::{Declared, Resource};
use heeler_syntax::Severity;

use crate::review::{Advice, Review, Role, Rule, Subject};

pub(crate) const RULE: Rule = Rule {
    id: "subscription-alias-not-shared",
    group: "identity",
    severity: Severity::Note,
    explanation: EXPLANATION,
    review: Review::terraform(&[Role::Block], review),
};

const EXPLANATION: &str = r#"A building block makes an Azure subscription, and assigns no role on its alias.

Every refresh reads the alias. That lies in the tenant, above all management groups, so a backplane's roles do not reach
it. Unless they have a role in the whole tenant, all identities but the one that applied first then get a 401.

## Bad

```hcl
# subscription/buildingblock/main.tf
resource "azurerm_subscription" "this" {
  subscription_name = "Shop"
  billing_scope_id  = "/providers/Microsoft.Billing/billingAccounts/1/enrollmentAccounts/2"
}
```

## Good

```hcl
# subscription/buildingblock/main.tf
variable "plan_principal_id" {
  type = string
}

resource "azurerm_subscription" "this" {
  subscription_name = "Shop"
  billing_scope_id  = "/providers/Microsoft.Billing/billingAccounts/1/enrollmentAccounts/2"
}

resource "azurerm_role_assignment" "alias" {
  scope                = "/providers/Microsoft.Subscription/aliases/${azurerm_subscription.this.alias}"
  role_definition_name = "Reader"
  principal_id         = var.plan_principal_id
}
```
"#;

fn review(subject: &Subject<'_>, advice: &mut Advice) {
    for subscription in subject.managed().filter(|own| own.kind() == "azurerm_subscription") {
        // The resource's id is the path of its alias.
        let is_alias = |code: String| {
            code.contains("Microsoft.Subscription/aliases")
                || code.starts_with(&subscription.to_string()) && code.ends_with(".id")
        };
        let is_on_alias = |assignment: &Resource| {
            let scope = subject.uses(assignment.argument("scope"));
            scope.parts().iter().any(|part| is_alias(subject.spelling(part.span)))
        };
        if !subject.resources(&["azurerm_role_assignment"]).any(is_on_alias) {
            let message = "only the identity that makes this subscription can read its alias, so any other fails to plan";
            advice.add(subscription.span(), message, "assign the others a role on the alias");
        }
    }
}
