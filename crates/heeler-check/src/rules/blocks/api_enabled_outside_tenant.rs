use heeler_cloud::api_needed_by;
use heeler_module::{Declared, Resource};
use heeler_repo::{Half, Repository};
use heeler_syntax::Severity;

use crate::review::{Advice, Review, Role, Rule, Subject, Uses};

pub(crate) const RULE: Rule = Rule {
    id: "api-enabled-outside-tenant",
    group: "blocks",
    severity: Severity::Warning,
    explanation: EXPLANATION,
    review: Review::terraform(&[Role::Block], review),
};

const EXPLANATION: &str = r#"A backplane enables a Google API in its own project, but the block needs it in the tenant's.

The block's test passes in the platform's project, and a tenant then fails in the middle of an apply. It is not reported
if the block enables any API itself, or lists this one under `needs`, from which `heeler tenant add` enables it.

## Bad

```markdown
# zone/buildingblock/README.md
---
fromTenant:
  project_id: project_id
---
```

```hcl
# zone/buildingblock/main.tf
variable "project_id" {
  type = string
}

resource "google_dns_managed_zone" "this" {
  project  = var.project_id
  name     = "internal"
  dns_name = "internal.example."
}
```

```hcl
# zone/backplane/main.tf
resource "google_project_service" "dns" {
  project = "acme-platform"
  service = "dns.googleapis.com"
}
```

## Good

```markdown
# zone/buildingblock/README.md
---
fromTenant:
  project_id: project_id
needs:
  - what: the Cloud DNS API
    tenantInput: services
    values: [dns.googleapis.com]
---
```

```hcl
# zone/buildingblock/main.tf
variable "project_id" {
  type = string
}

resource "google_dns_managed_zone" "this" {
  project  = var.project_id
  name     = "internal"
  dns_name = "internal.example."
}
```

```hcl
# zone/backplane/main.tf
resource "google_project_service" "dns" {
  project = "acme-platform"
  service = "dns.googleapis.com"
}
```
"#;

fn is_service(resource: &&Resource) -> bool {
    resource.kind() == "google_project_service"
}

fn review(subject: &Subject<'_>, advice: &mut Advice) {
    let (project, directory) = (subject.project, &subject.module.directory);
    let Some(backplane) = project.library.module(&Half::Backplane.beside(directory)) else {
        return;
    };
    let services: Vec<&Resource> = backplane.resources.iter().filter(is_service).collect();
    let mut own = subject.tree.resources();
    if services.is_empty() || !subject.tree.is_whole() || own.any(|own| is_service(&own)) {
        return;
    }
    let repository = Repository::around(directory, project.workspace);
    let Ok(terms) = repository.terms_of(&subject.module) else { return };
    let mut settled: Vec<&str> =
        terms.needs.iter().flat_map(|it| &it.values).map(String::as_str).collect();
    for resource in subject.managed() {
        let Some(api) = api_needed_by(resource.kind()).filter(|api| !settled.contains(api)) else {
            continue;
        };
        let inputs = subject.uses(resource.argument("project")).variables;
        let enables = |service: &&&Resource| {
            let names =
                ["service", "for_each"].into_iter().filter_map(|name| service.argument(name));
            Uses::of(&backplane, names).texts().any(|text| text == api)
        };
        if inputs.iter().any(|input| terms.output_for(input.name()).is_some())
            && let Some(service) = services.iter().find(enables)
        {
            let message =
                format!("this needs `{api}` in the tenant's project, where nothing enables it");
            let help = "list it under `needs` in the block's README, or enable it in the block";
            advice
                .add(resource.span(), message, help)
                .label(service.span(), "this is for the platform's project");
            settled.push(api);
        }
    }
}
