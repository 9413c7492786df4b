//! What an ARM template creates, which Azure does with the rights of whoever deploys it.

use heeler_cloud::read_policy;
use heeler_simulate::PlannedInstance;
use heeler_value::Value;

use crate::deployment::members;

pub(crate) struct TemplateResource {
    /// As in `Microsoft.Storage/storageAccounts`.
    pub kind: String,
    /// Whether the template may make none of it.
    pub is_optional: bool,
}

pub(crate) fn is_template(kind: &str) -> bool {
    kind.starts_with("azurerm_") && kind.ends_with("_template_deployment")
}

/// The resources that can be read, and whether those are all.
pub(crate) fn resources_of(deployment: &PlannedInstance) -> (Vec<TemplateResource>, bool) {
    let text = deployment.arguments().get("template_content").filter(|own| own.marks().is_empty());
    let template = text.and_then(|text| read_policy(text, &|_| None)?.ok());
    let Some(listed) = template.as_ref().and_then(|own| members(own.get("resources")?)) else {
        return (Vec::new(), false);
    };
    let (mut resources, mut is_whole) = (Vec::new(), true);
    for own in listed.into_iter().filter(|own| own.get("existing").is_none()) {
        let kind = own.get("type").and_then(Value::as_str).filter(|kind| !kind.starts_with('['));
        let is_nested = own.get("resources").is_some()
            || kind.is_some_and(|it| it.eq_ignore_ascii_case("Microsoft.Resources/deployments"));
        is_whole &= kind.is_some() && !is_nested;
        let is_optional = own.get("condition").or(own.get("copy")).is_some();
        resources.extend(kind.map(|kind| TemplateResource { kind: kind.into(), is_optional }));
    }
    (resources, is_whole)
}
