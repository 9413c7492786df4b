use heeler_module::Declared;
use heeler_syntax::Severity;

use crate::review::{Advice, Review, Role, Rule, Subject, arguments_named};

pub(crate) const RULE: Rule = Rule {
    id: "unstable-start-date",
    group: "blocks",
    severity: Severity::Warning,
    explanation: EXPLANATION,
    review: Review::terraform(Role::ALL, review),
};

const EXPLANATION: &str = r#"A budget's start date moves with the time of the run, or goes stale.

If it is made from `timestamp()`, a later plan changes or replaces the budget, unless `ignore_changes` names the date.
A `time_static` stops that, and is right on AWS. On Azure it gives a note: a new budget cannot start in a past
month, so one that is refused or replaced in a later month fails until someone replaces the `time_static` too.

## Bad

```hcl
# main.tf
resource "azurerm_consumption_budget_subscription" "this" {
  name            = "monthly"
  subscription_id = "/subscriptions/00000000-0000-0000-0000-000000000000"
  amount          = 100

  notification {
    threshold      = 80
    operator       = "GreaterThan"
    contact_emails = ["finance@example.com"]
  }

  time_period {
    start_date = formatdate("YYYY-MM-01'T'00:00:00Z", timestamp())
  }
}
```

## Good

```hcl
# main.tf
resource "azurerm_consumption_budget_subscription" "this" {
  name            = "monthly"
  subscription_id = "/subscriptions/00000000-0000-0000-0000-000000000000"
  amount          = 100

  notification {
    threshold      = 80
    operator       = "GreaterThan"
    contact_emails = ["finance@example.com"]
  }

  time_period {
    start_date = formatdate("YYYY-MM-01'T'00:00:00Z", timestamp())
  }

  lifecycle {
    ignore_changes = [time_period[0].start_date]
  }
}
```
"#;

const DATES: [&str; 2] = ["start_date", "time_period_start"];

fn review(subject: &Subject<'_>, advice: &mut Advice) {
    for budget in subject.managed().filter(|resource| resource.kind().contains("budget")) {
        let ignored = arguments_named(budget.block(), &["ignore_changes"]);
        let covers_date = |path: heeler_syntax::Reference<'_>| {
            let last = path.steps.iter().rev().find_map(|step| step.name()).unwrap_or(path.root);
            DATES.contains(&last)
                || matches!(last, "all" | "time_period" | "budget_filter" | "custom_period")
        };
        let is_ignored = ignored.iter().flat_map(|list| list.references()).any(covers_date);
        let is_azure = budget.family() == "azurerm";
        let help = match is_azure {
            true => "derive it from `timestamp()`, and name it in `ignore_changes`",
            false => "derive it from a `time_static`",
        };
        for date in arguments_named(budget.block(), &DATES) {
            let uses = subject.uses([date]);
            if !is_ignored && !uses.function_calls(&["timestamp", "plantimestamp"]).is_empty() {
                advice.add(date.span, "this start date moves with the time of each run", help);
            } else if is_azure && uses.has_kind(&["time_static"]) {
                let message = "Azure refuses this start date if the budget is made in a later month than its `time_static`";
                advice.add(date.span, message, help).grade(Severity::Note);
            }
        }
    }
}
