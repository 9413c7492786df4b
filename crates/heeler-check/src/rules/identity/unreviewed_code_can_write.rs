use heeler_permissions::{OpenTrust, open_trusts};
use heeler_project::RootPlan;
use heeler_syntax::Severity;

use crate::review::{Advice, Review, Rule};

pub(crate) const RULE: Rule = Rule {
    id: "unreviewed-code-can-write",
    group: "identity",
    severity: Severity::Warning,
    explanation: EXPLANATION,
    review: Review::plan(review),
};

const EXPLANATION: &str = r#"An identity that can write trusts the OIDC token of a pull request, or of any branch.

Whoever can push a branch can then change the cloud without a review. The rule reads GitHub's and GitLab's subjects in the
trust policy of an AWS role, in an Azure federated credential and in a member of a Google service account, and the grants
in the same root. It is a note if all that the identity can write is objects in a bucket, which may still be a state.

## Bad

```hcl
# main.tf
resource "aws_iam_role" "apply" {
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = "arn:aws:iam::111122223333:oidc-provider/token.actions.githubusercontent.com" }
      Condition = { StringLike = { "token.actions.githubusercontent.com:sub" = "repo:acme/cloud:*" } }
    }]
  })
}

resource "aws_iam_role_policy_attachment" "apply" {
  role       = aws_iam_role.apply.name
  policy_arn = "arn:aws:iam::aws:policy/AdministratorAccess"
}
```

## Good

```hcl
# main.tf
resource "aws_iam_role" "apply" {
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = "arn:aws:iam::111122223333:oidc-provider/token.actions.githubusercontent.com" }
      Condition = { StringEquals = { "token.actions.githubusercontent.com:sub" = "repo:acme/cloud:environment:production" } }
    }]
  })
}

resource "aws_iam_role_policy_attachment" "apply" {
  role       = aws_iam_role.apply.name
  policy_arn = "arn:aws:iam::aws:policy/AdministratorAccess"
}
```
"#;

fn review(root: &RootPlan, advice: &mut Advice) {
    for OpenTrust { span, subject, admitted, identity, write } in
        root.plan.iter().flat_map(open_trusts)
    {
        let message = format!(
            "the subject `{subject:.120}` lets {admitted} act as `{identity}`, which has `{}`",
            write.permission
        );
        let help = "trust only the subject of a protected environment or branch, and give plans an identity that only reads";
        let finding = advice.add(span, message, help).label(write.span, "it is granted here");
        if write.is_of_objects {
            finding.grade(Severity::Note);
        }
    }
}
