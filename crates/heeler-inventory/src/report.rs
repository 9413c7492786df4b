//! Each result in collie's formats. What a join adds comes after collie's own columns and fields.

use serde::Serialize;
use serde_json::{Value as Json, json};

use heeler_repo::Cloud;

use crate::access::Assignment;
use crate::cost::Cost;
use crate::link::Link;
use crate::sheet::Sheet;
use crate::tags::keys_of;
use crate::tenant::CloudTenant;

const IDENTITY: [&str; 3] = ["platformId", "platformTenantName", "platformTenantId"];
const LINK: [&str; 3] = ["status", "units", "blocks"];
const BUDGET: [&str; 3] = ["budget", "budgetCurrency", "budgetUsedPercent"];
const ACCESS: [&str; 7] = [
    "principalId",
    "principalName",
    "principalType",
    "roleId",
    "roleName",
    "assignmentId",
    "assignmentSource",
];

const UNKNOWN: &str = "(unknown)";

/// A table names no more units of one tenant.
const MOST_UNITS: usize = 3;

pub struct Report {
    pub table: Sheet,
    pub csv: Sheet,
    /// A flat array.
    pub document: Json,
}

impl Report {
    pub fn to_yaml(&self) -> String {
        // Readers differ on which bare words are numbers, dates or booleans.
        let options = serde_saphyr::ser_options! { prefer_block_scalars: false, quote_all: true };
        serde_saphyr::to_string_with_options(&self.document, options).unwrap_or_default()
    }
}

fn only_if<'a>(is_wanted: bool, columns: &'a [&'a str]) -> &'a [&'a str] {
    if is_wanted { columns } else { &[] }
}

/// A table's cell, in which no text can move the cursor or pass for a further line.
fn lines(lines: impl IntoIterator<Item: AsRef<str>>) -> String {
    let clean = lines.into_iter().map(|line| line.as_ref().replace(char::is_control, " "));
    clean.collect::<Vec<_>>().join("\n")
}

/// The name that a variant or a field has in the document.
fn word(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}

fn identity(tenant: &CloudTenant) -> Vec<String> {
    vec![tenant.platform.id.clone(), tenant.name.clone(), tenant.id.clone()]
}

fn identity_in_table(tenant: &CloudTenant) -> Vec<String> {
    identity(tenant).iter().map(|cell| lines([cell])).collect()
}

fn tag_cells(tenant: &CloudTenant, keys: &[String]) -> Vec<String> {
    let cell = |key: &String| match &tenant.tags {
        Ok(tags) => tags.iter().find(|(own, _)| own == key).map_or("", |(_, value)| value),
        Err(_) => UNKNOWN,
    };
    keys.iter().map(cell).map(str::to_owned).collect()
}

fn tags_in_table(tenant: &CloudTenant) -> String {
    let Ok(tags) = &tenant.tags else { return UNKNOWN.to_owned() };
    lines(tags.iter().map(|(key, value)| format!("{key}: {value}")))
}

fn link_cells(link: &Link) -> [String; 3] {
    let blocks = link.blocks.as_ref().map_or(UNKNOWN.to_owned(), |own| own.join(", "));
    [link.standing.name().to_owned(), link.units.join(", "), blocks]
}

fn link_in_table(link: &Link) -> [String; 3] {
    let more = link.units.len().checked_sub(MOST_UNITS).filter(|count| *count > 0);
    let more = more.map(|count| format!("and {count} more"));
    let units = lines(link.units.iter().take(MOST_UNITS).chain(&more));
    [link.standing.name().to_owned(), units, link.blocks.as_ref().map_or(UNKNOWN.to_owned(), lines)]
}

/// What is not known is `null`.
fn tenant_document(tenant: &CloudTenant) -> Json {
    let tag = |(key, value): &(String, String)| json!({ "tagName": key, "tagValues": [value] });
    let mut document = json!({
        "platformTenantId": tenant.id,
        "platformTenantName": tenant.name,
        "platformId": tenant.platform.id,
        "platformType": match tenant.cloud {
            Cloud::Aws => "AWS",
            Cloud::Azure => "Azure",
            Cloud::Gcp => "GCP",
            Cloud::Local => "local",
        },
        "tags": tenant.tags.as_ref().ok().map(|tags| tags.iter().map(tag).collect::<Json>()),
    });
    if let Some(link) = &tenant.link {
        document["status"] = json!(link.standing.name());
        document["reason"] = json!(link.reason);
        document["units"] = json!(link.units);
        document["blocks"] = json!(link.blocks.as_ref().ok());
    }
    document
}

/// As the document of [`tenant_report`], with each tenant's ancestors.
pub fn hierarchy_document(tenants: &[&CloudTenant]) -> Json {
    let entry = |tenant: &&CloudTenant| {
        let mut document = tenant_document(tenant);
        document["ancestors"] = json!(tenant.ancestors);
        document
    };
    tenants.iter().map(entry).collect()
}

pub fn tenant_report(tenants: &[&CloudTenant], is_joined: bool) -> Report {
    let keys = keys_of(tenants.iter().copied());
    let mut table = Sheet::new([&IDENTITY, &["tags"][..], only_if(is_joined, &LINK)].concat());
    let mut csv = Sheet::new([&IDENTITY, only_if(is_joined, &LINK)].concat());
    csv.header.extend(keys.clone());
    for tenant in tenants {
        let mut row = identity_in_table(tenant);
        row.push(tags_in_table(tenant));
        row.extend(tenant.link.iter().flat_map(link_in_table));
        table.rows.push(row);
        let link = tenant.link.iter().flat_map(link_cells).collect();
        csv.rows.push([identity(tenant), link, tag_cells(tenant, &keys)].concat());
    }
    Report { table, csv, document: tenants.iter().map(|own| tenant_document(own)).collect() }
}

/// In the order of [`BUDGET`]. Each is empty if there is no budget, and `None` if that is not known.
fn budget_cells(link: &Link, cost: &Cost) -> [Option<String>; 3] {
    match &link.budget {
        Ok(Some(budget)) => [
            Some(budget.amount.to_string()),
            Some(budget.currency.clone().unwrap_or_else(|| cost.currency.clone())),
            cost.share_of(budget).map(|share| format!("{share:.1}")),
        ],
        Ok(None) => BUDGET.map(|_| Some(String::new())),
        Err(_) => BUDGET.map(|_| None),
    }
}

fn budget_in_table(link: &Link, cost: &Cost) -> [String; 2] {
    match budget_cells(link, cost) {
        [Some(amount), ..] if amount.is_empty() => Default::default(),
        [Some(amount), Some(currency), share] => {
            let is_over = matches!(&link.budget, Ok(Some(budget)) if cost.amount > budget.amount);
            let ending = if is_over { "% (over)" } else { "%" };
            [
                lines([format!("{amount} {currency}")]),
                share.map_or(UNKNOWN.into(), |own| own + ending),
            ]
        }
        _ => [UNKNOWN.to_owned(), String::new()],
    }
}

pub fn cost_report(costs: &[(&CloudTenant, Vec<Cost>)], is_joined: bool) -> Report {
    let keys = keys_of(costs.iter().map(|(tenant, _)| *tenant));
    let own = ["relatedTenant", "cost", "currency", "from", "to", "tags"];
    let mut table = Sheet::new([&own, only_if(is_joined, &["budget", "used", "status"])].concat());
    let own = ["from", "to", "totalCost", "currency"];
    let joined = [BUDGET, LINK].concat();
    let mut csv = Sheet::new([&IDENTITY, &own[..], only_if(is_joined, &joined)].concat());
    csv.header.extend(keys.clone());
    let mut documents = Vec::new();
    for (tenant, cost) in
        costs.iter().flat_map(|(tenant, own)| own.iter().map(move |cost| (tenant, cost)))
    {
        let Cost { period, amount, currency } = cost;
        let (from, to) =
            (format!("{}T00:00:00.000Z", period.from), format!("{}T23:59:59.999Z", period.to));
        let mut document = json!({
            "relatedTenant": tenant_document(tenant),
            "totalUsageCost": amount.to_string(),
            "currency": currency,
            "from": from,
            "to": to,
        });
        let mut shown = vec![
            lines([format!("({}) {}", tenant.platform.id, tenant.name)]),
            format!("{amount:.2}"),
            lines([currency]),
            period.from.to_string(),
            period.to.to_string(),
            tags_in_table(tenant),
        ];
        let mut row =
            [identity(tenant), vec![from, to, amount.to_string(), currency.clone()]].concat();
        if let Some(link) = &tenant.link {
            for (name, cell) in BUDGET.into_iter().zip(budget_cells(link, cost)) {
                document[name] = json!(cell);
                row.push(cell.unwrap_or_else(|| UNKNOWN.to_owned()));
            }
            row.extend(link_cells(link));
            shown.extend(budget_in_table(link, cost));
            shown.push(link.standing.name().to_owned());
        }
        row.extend(tag_cells(tenant, &keys));
        documents.push(document);
        table.rows.push(shown);
        csv.rows.push(row);
    }
    Report { table, csv, document: documents.into() }
}

fn roles_in_table(assignments: &[Assignment], shows_origin: bool) -> String {
    let mut sorted: Vec<_> = assignments.iter().collect();
    sorted.sort_by_key(|own| &own.role_name);
    let line = |own: &&Assignment| {
        let origin = if shows_origin {
            format!("[{}] ", word(own.assignment_source))
        } else {
            String::new()
        };
        let name =
            if own.principal_name.is_empty() { &own.principal_id } else { &own.principal_name };
        format!(" - {origin}{name} ({})", word(own.principal_type))
    };
    let roles = sorted.chunk_by(|one, other| one.role_name == other.role_name);
    lines(roles.flat_map(|own| [own[0].role_name.clone()].into_iter().chain(own.iter().map(line))))
}

pub fn access_report(all: &[(&CloudTenant, Vec<Assignment>)], has_ancestors: bool) -> Report {
    let columns = if has_ancestors { &ACCESS[..] } else { &ACCESS[..5] };
    let mut table = Sheet::new([&IDENTITY, &["roleAssignments"][..]].concat());
    let (mut csv, mut documents) = (Sheet::new([&IDENTITY, columns].concat()), Vec::new());
    for (tenant, assignments) in all {
        let roles = roles_in_table(assignments, has_ancestors);
        table.rows.push([identity_in_table(tenant), vec![roles]].concat());
        for assignment in assignments {
            let (fields, mut document) =
                (json!(assignment), json!({ "relatedTenant": tenant_document(tenant) }));
            for name in ACCESS {
                document[name] = fields[name].clone();
            }
            documents.push(document);
            let cells = columns.iter().map(|name| word(&fields[name])).collect();
            csv.rows.push([identity(tenant), cells].concat());
        }
    }
    Report { table, csv, document: documents.into() }
}
