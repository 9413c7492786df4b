use heeler_syntax::Severity;

use crate::review::{Advice, Review, Role, Rule, Subject};

pub(crate) const RULE: Rule = Rule {
    id: "block-has-provider",
    group: "blocks",
    severity: Severity::Note,
    explanation: EXPLANATION,
    review: Review::terraform(&[Role::Block], review),
};

const EXPLANATION: &str = r#"A building block configures a provider.

Nothing can then inject one, a call cannot have `count`, `for_each` or `depends_on`, and the block
cannot be taken out of a tenant again. It is a warning where some module calls the block, and a note
otherwise, as many blocks run as roots of their own.

## Bad

```hcl
# budget/buildingblock/main.tf
provider "aws" {
  region = "eu-west-1"
}

resource "aws_sns_topic" "alerts" {}
```

## Good

```hcl
# budget/buildingblock/main.tf
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_sns_topic" "alerts" {}
```
"#;

fn review(subject: &Subject<'_>, advice: &mut Advice) {
    let providers = subject.module.blocks_of("provider");
    for provider in providers.filter(|provider| !subject.is_generated(provider.header())) {
        let message = format!("this block configures the provider `{}` itself", provider.label());
        let help = "declare `configuration_aliases`, and let `config_tf` or the tenant configure providers";
        let finding = advice.add(provider.header(), message, help);
        if subject.around.is_called(&subject.module.directory) {
            finding.grade(Severity::Warning);
        }
    }
}
