use std::path::Path;

use heeler_module::Resource;
use heeler_repo::Half;
use heeler_syntax::Severity;

use crate::review::{Advice, Review, Role, Rule, Subject};

pub(crate) const RULE: Rule = Rule {
    id: "block-without-backplane",
    group: "blocks",
    severity: Severity::Warning,
    explanation: EXPLANATION,
    review: Review::terraform(&[Role::Block], review),
};

const EXPLANATION: &str = r#"A building block has no backplane beside it.

It then runs with an identity that was made for something else, which usually has far more rights.
It is not reported if the folder above holds the backplane's files, or if the block uses only
providers that need no credentials.

## Bad

```hcl
# budget/buildingblock/main.tf
resource "aws_sns_topic" "alerts" {}
```

## Good

```hcl
# budget/buildingblock/main.tf
resource "aws_sns_topic" "alerts" {}
```

```hcl
# budget/backplane/main.tf
variable "principal_ids" {
  type = set(string)
}

resource "aws_iam_role" "deploy" {
  assume_role_policy = jsonencode({ Statement = [{ Principal = { AWS = var.principal_ids } }] })
}
```
"#;

fn review(subject: &Subject<'_>, advice: &mut Advice) {
    let Some((parent, start)) = subject.module.directory.parent().zip(subject.start()) else {
        return;
    };
    let mut resources = subject.tree.resources();
    let needs_credentials = resources.any(Resource::needs_credentials);
    let has_code = |folder: &Path| {
        subject.project.library.module(folder).is_some_and(|module| !module.files.is_empty())
    };
    if needs_credentials && !has_code(&parent.join(Half::Backplane.folder())) && !has_code(parent) {
        let help = "add `../backplane`, which grants what the block needs";
        advice.add(start, "this block has no backplane", help);
    }
}
