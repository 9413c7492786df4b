//! Azure Resource Manager: management groups, subscriptions, Cost Management and role assignments.

use std::collections::{BTreeMap, HashMap};

use heeler_process::CloudCli;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value as Json, json};

use super::api::{Api, Each, Settings, all_pages, amount_in, ask, day_in};
use crate::Answer;
use crate::access::{Assignment, Origin, Principal};
use crate::cost::{Charge, Period};
use crate::parallel::map_at_once;
use crate::tenant::{Ancestor, CloudTenant};

const AT_ONCE: usize = 4;

/// Cost Management refuses a query that spans more than a year.
const MONTHS_IN_A_QUERY: usize = 6;

/// A management group or a subscription. `az` has flattened its properties.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entity {
    id: String,
    name: String,
    #[serde(rename = "type")]
    kind: String,
    display_name: Option<String>,
    tenant_id: Option<String>,
    parent: Option<Parent>,
    permissions: Option<String>,
}

#[derive(Deserialize)]
struct Parent {
    id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SubscriptionPage {
    value: Vec<Subscription>,
    next_link: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Subscription {
    subscription_id: String,
    display_name: String,
    tenant_id: String,
    state: String,
    tags: Option<BTreeMap<String, String>>,
}

struct Azure {
    cli: CloudCli,
    /// Whether the sign-in may read the root management group, and so all below it.
    sees_all: bool,
}

fn rest<T: DeserializeOwned>(cli: &CloudCli, method: &str, url: &str, body: &Json) -> Answer<T> {
    let text = body.to_string();
    let body: &[&str] = if body.is_null() { &[] } else { &["--body", &text] };
    ask(cli, &[&["rest", "--method", method, "--url", url], body].concat())
}

pub(super) fn open(settings: &Settings) -> Answer<(Box<dyn Api>, Vec<CloudTenant>)> {
    let cli = &settings.cli;
    let is_ours = |tenant: &str| tenant.eq_ignore_ascii_case(&settings.account);
    let mut entities: Vec<Entity> = ask(cli, &["account", "management-group", "entities", "list"])?;
    entities.retain(|entity| entity.tenant_id.as_deref().is_some_and(is_ours));
    let subscriptions = all_pages(|link| {
        let url = link.unwrap_or("/subscriptions?api-version=2022-12-01");
        let page: SubscriptionPage = rest(cli, "get", url, &Json::Null)?;
        Ok((page.value, page.next_link))
    })?;
    let mut tenants = BTreeMap::new();
    for own in subscriptions.into_iter().filter(|own| is_ours(&own.tenant_id)) {
        let tenant = CloudTenant {
            tags: Ok(own.tags.into_iter().flatten().collect()),
            closure: Some(own.state).filter(|state| matches!(&**state, "Disabled" | "Deleted")),
            ..settings.tenant(&own.subscription_id, &own.display_name)
        };
        tenants.insert(tenant.id.to_lowercase(), tenant);
    }
    if entities.is_empty() && tenants.is_empty() {
        return Err(format!("`az` is not signed in to the Entra tenant {}", settings.account));
    }
    let by_id: HashMap<&str, &Entity> = entities.iter().map(|own| (&*own.id, own)).collect();
    let parent_of = |entity: &&Entity| by_id.get(entity.parent.as_ref()?.id.as_deref()?).copied();
    for entity in entities.iter().filter(|entity| entity.kind == "/subscriptions") {
        let tenant = tenants.entry(entity.name.to_lowercase()).or_insert_with(|| CloudTenant {
            tags: Err("the sign-in may not read the subscription".to_owned()),
            ..settings.tenant(&entity.name, entity.title())
        });
        let above = std::iter::successors(parent_of(&entity), parent_of).take(entities.len());
        tenant.ancestors =
            above.map(|own| Ancestor::new(&own.kind, &own.id, own.title())).collect();
        tenant.ancestors.reverse();
    }
    // The root group has the id of the Entra tenant.
    let sees_all = entities.iter().any(|entity| {
        is_ours(&entity.name)
            && matches!(entity.permissions.as_deref(), Some("view" | "edit" | "delete"))
    });
    Ok((Box::new(Azure { cli: cli.clone(), sees_all }), tenants.into_values().collect()))
}

impl Entity {
    fn title(&self) -> &str {
        self.display_name.as_ref().unwrap_or(&self.name)
    }
}

#[derive(Deserialize)]
struct CostReply {
    properties: CostPage,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CostPage {
    columns: Vec<Column>,
    rows: Vec<Vec<Json>>,
    next_link: Option<String>,
}

#[derive(Deserialize)]
struct Column {
    name: String,
}

impl CostPage {
    fn charges(&self) -> Answer<Vec<Charge>> {
        let cell = |row: &[Json], names: &[&str]| {
            let column = self.columns.iter().position(|own| names.contains(&&*own.name));
            let value = column.and_then(|column| row.get(column));
            let value = value.ok_or_else(|| format!("the reply has no column `{}`", names[0]))?;
            Answer::Ok(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        let charge = |row: &Vec<Json>| {
            Ok(Charge {
                day: day_in(&cell(row, &["UsageDate"])?)?,
                amount: amount_in(&cell(row, &["PreTaxCost", "Cost", "totalCost"])?)?,
                currency: cell(row, &["Currency"])?,
            })
        };
        self.rows.iter().map(charge).collect()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RoleAssignment {
    principal_id: String,
    /// Missing if the sign-in may not read the directory.
    principal_name: Option<String>,
    principal_type: Option<String>,
    role_definition_id: String,
    role_definition_name: Option<String>,
    scope: String,
}

impl From<RoleAssignment> for Assignment {
    fn from(own: RoleAssignment) -> Self {
        let scope = own.scope.to_ascii_lowercase();
        let after = |marker: &str| Some(own.scope[scope.find(marker)? + marker.len()..].to_owned());
        let (assignment_source, assignment_id) = (after("/subscriptions/"))
            .map(|id| (Origin::Tenant, id))
            .or_else(|| after("/managementgroups/").map(|id| (Origin::Ancestor, id)))
            .unwrap_or((Origin::Organization, String::new()));
        Self {
            principal_id: own.principal_id,
            principal_name: own.principal_name.unwrap_or_default(),
            principal_type: match own.principal_type.as_deref() {
                Some("User") => Principal::User,
                Some("Group" | "ForeignGroup") => Principal::Group,
                Some("ServicePrincipal") => Principal::TechnicalUser,
                _ => Principal::Other,
            },
            role_name: own.role_definition_name.unwrap_or_else(|| own.role_definition_id.clone()),
            role_id: own.role_definition_id,
            assignment_id,
            assignment_source,
        }
    }
}

impl Azure {
    fn charges_of(&self, id: &str, period: Period) -> Answer<Vec<Charge>> {
        let url = format!(
            "/subscriptions/{id}/providers/Microsoft.CostManagement/query?api-version=2025-03-01"
        );
        let query = json!({
            "type": "AmortizedCost",
            "timeframe": "Custom",
            "timePeriod": {
                "from": format!("{}T00:00:00Z", period.from),
                "to": format!("{}T23:59:59Z", period.to),
            },
            "dataset": {
                "granularity": "Daily",
                "aggregation": { "totalCost": { "name": "PreTaxCost", "function": "Sum" } },
            },
        });
        all_pages(|link| {
            // With nothing to report, the reply may have no content.
            let reply: Option<CostReply> = rest(&self.cli, "post", link.unwrap_or(&url), &query)?;
            let Some(CostReply { properties }) = reply else { return Ok((Vec::new(), None)) };
            Ok((properties.charges()?, properties.next_link))
        })
    }
}

impl Api for Azure {
    fn charges(&self, tenants: &[&CloudTenant], period: Period) -> Each<Charge> {
        let months = period.months();
        Ok(map_at_once(AT_ONCE, tenants, |tenant| {
            let mut all = Vec::new();
            for part in months.chunks(MONTHS_IN_A_QUERY) {
                let period = Period { from: part[0].from, to: part[part.len() - 1].to };
                all.extend(self.charges_of(&tenant.id, period)?);
            }
            Ok(all)
        }))
    }

    fn assignments(&self, tenants: &[&CloudTenant], _: bool) -> Each<Assignment> {
        Ok(map_at_once(AT_ONCE, tenants, |tenant| {
            // `--all` gives those at, above and below the subscription.
            let call = ["role", "assignment", "list", "--all", "--subscription", &tenant.id];
            let all: Vec<RoleAssignment> = ask(&self.cli, &call)?;
            Ok(all.into_iter().map(Assignment::from).collect())
        }))
    }

    /// Not with `az tag update`, which would take a value such as `@team` for a file to read.
    fn set_tag(&self, id: &str, key: &str, value: &str) -> Answer<()> {
        let url = format!(
            "/subscriptions/{id}/providers/Microsoft.Resources/tags/default?api-version=2021-04-01"
        );
        let change = json!({ "operation": "Merge", "properties": { "tags": { key: value } } });
        rest::<IgnoredAny>(&self.cli, "patch", &url, &change).map(drop)
    }

    fn prove_gone(&self, _: &str) -> Answer<String> {
        match self.sees_all {
            true => Ok("the Entra tenant has no such subscription".to_owned()),
            false => {
                Err("it is not listed, but the sign-in may not read the root management group"
                    .to_owned())
            }
        }
    }
}
