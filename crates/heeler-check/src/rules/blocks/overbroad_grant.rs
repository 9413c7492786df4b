use heeler_permissions::{Excess, excesses};
use heeler_syntax::Severity;

use crate::review::{Advice, Review, Role, Rule, Subject};

pub(crate) const RULE: Rule = Rule {
    id: "overbroad-grant",
    group: "blocks",
    severity: Severity::Warning,
    explanation: EXPLANATION,
    review: Review::terraform(&[Role::Block, Role::Backplane], review),
};

const EXPLANATION: &str = r#"By default, a block or a backplane grants a right to what other tenants own.

An AWS policy or boundary that reads every secret or parameter, with no condition but the region, gives a warning.
One that may make a volume or an instance from any snapshot gives a note. So does a custom Azure role that deletes
resource groups among other things, unless its assignment is known to be within one group.
Deleting a group takes no right on what is in it, so such a role can delete any resource at its scope.

## Bad

```hcl
# service/backplane/main.tf
resource "aws_iam_policy" "boundary" {
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "secretsmanager:GetSecretValue", Resource = "arn:aws:secretsmanager:*:*:secret:*" }]
  })
}
```

## Good

```hcl
# service/backplane/main.tf
resource "aws_iam_policy" "boundary" {
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "secretsmanager:GetSecretValue", Resource = "arn:aws:secretsmanager:*:*:secret:service/*" }]
  })
}
```
"#;

fn review(subject: &Subject<'_>, advice: &mut Advice) {
    for (excess, span) in excesses(subject.project, &subject.tree) {
        match excess {
            Excess::ReadsEverySecret(action) => {
                let message = format!(
                    "this allows `{action}` on every secret, those of other services included"
                );
                advice.add(
                    span,
                    message,
                    "limit it to a prefix or a tag, or to the ARNs in an input",
                );
            }
            Excess::RestoresAnySnapshot(action) => {
                let message = format!(
                    "this allows `{action}` with any snapshot of the account, and so shows its data"
                );
                advice
                    .add(span, message, "deny it on `arn:aws:ec2:*::snapshot/*`")
                    .grade(Severity::Note);
            }
            Excess::DeletesAnyGroup => {
                let message =
                    "this role can delete any resource group at its scope, with all that is in it";
                let help =
                    "make that a role of its own, which is assigned only where a group is to go";
                advice.add(span, message, help).grade(Severity::Note);
            }
        }
    }
}
