//! Azure, with a stand-in for `az` whose replies follow the reference of Azure's REST API.

use serde_json::{Value, json};

use super::stand_in::{StandIn, calls_with};
use super::{lines, platform};
use crate::sandbox::Sandbox;

const ENTRA: &str = "aaaaaaaa-0000-0000-0000-000000000000";
pub(super) const SHOP: &str = "11111111-aaaa-0000-0000-000000000000";
pub(super) const WIKI: &str = "22222222-0000-0000-0000-000000000000";
pub(super) const ENTITIES: &str = "account management-group entities list";
const GROUPS: &str = "/providers/Microsoft.Management/managementGroups";
const FIRST_PAGE: &str = "rest --method get --url /subscriptions?api-version=2022-12-01";
const NEXT_PAGE: &str =
    "https://management.azure.com/subscriptions?api-version=2022-12-01&$skiptoken=2";

/// `permissions` are the sign-in's on the root group.
pub(super) fn entities(permissions: &str) -> Value {
    let group = |name: &str, title: &str, parent: Value| {
        json!({
            "id": format!("{GROUPS}/{name}"), "name": name, "type": "Microsoft.Management/managementGroups",
            "displayName": title, "tenantId": ENTRA, "parent": parent, "permissions": permissions,
        })
    };
    let below = |name: &str| json!({ "id": format!("{GROUPS}/{name}") });
    let subscription = |id: &str, title: &str, parent: &str| {
        json!({
            "id": format!("/subscriptions/{id}"), "name": id, "type": "/subscriptions",
            "displayName": title, "tenantId": ENTRA, "parent": below(parent), "permissions": "edit",
        })
    };
    json!([
        group(ENTRA, "Tenant Root Group", Value::Null),
        group("retail", "Retail", below(ENTRA)),
        subscription(SHOP, "shop", "retail"),
        subscription(WIKI, "wiki", ENTRA),
    ])
}

fn subscription(id: &str, name: &str, tenant: &str) -> Value {
    json!({ "id": format!("/subscriptions/{id}"), "subscriptionId": id, "displayName": name, "tenantId": tenant, "state": "Enabled" })
}

/// The shop, with `tags`, and on a second page the wiki and a subscription of another Entra tenant.
pub(super) fn az_with(sandbox: &Sandbox, tags: Value) -> StandIn {
    platform(
        sandbox,
        "azure",
        &format!("azure:\n  aadTenantId: {}\ncli:\n  az: {{}}", ENTRA.to_uppercase()),
    );
    let mut shop = subscription(SHOP, "shop", ENTRA);
    shop["tags"] = tags;
    let rest = [subscription(WIKI, "wiki", ENTRA), subscription("3", "foreign", "b")];
    StandIn::new("az")
        .replies(ENTITIES, entities("view"))
        .replies(FIRST_PAGE, json!({ "value": [shop], "nextLink": NEXT_PAGE }))
        .replies(&format!("rest --method get --url {NEXT_PAGE}"), json!({ "value": rest }))
}

pub(super) fn az(sandbox: &Sandbox) -> StandIn {
    az_with(sandbox, json!({ "Owner": "shop-team" }))
}

pub(super) fn cost_call(id: &str, body: &str) -> String {
    let path = "providers/Microsoft.CostManagement/query?api-version=2025-03-01";
    format!("rest --method post --url /subscriptions/{id}/{path} --body {body}")
}

pub(super) fn cost_page(rows: Value, next: Option<&str>) -> Value {
    let columns = [("PreTaxCost", "Number"), ("UsageDate", "Number"), ("Currency", "String")];
    let columns = columns.map(|(name, kind)| json!({ "name": name, "type": kind }));
    json!({ "type": "microsoft.costmanagement/Query", "properties": { "nextLink": next, "columns": columns, "rows": rows } })
}

#[test]
fn subscriptions_come_from_every_page_with_only_their_own_tags() {
    let mut sandbox = Sandbox::new();
    az(&sandbox)
        .fails_once(FIRST_PAGE, "ERROR: Too Many Requests({\"error\":{\"code\":\"429\"}})")
        .install(&mut sandbox);
    assert_eq!(
        sandbox.heeler(".", "tenant list -o csv").succeeds().stdout,
        format!(
            "platformId,platformTenantName,platformTenantId,Owner\nazure,shop,{SHOP},shop-team\nazure,wiki,{WIKI},\n"
        )
    );
    assert_eq!(
        sandbox.heeler(".", "tenant tree").succeeds().stdout,
        format!(
            "azure
└── Tenant Root Group {GROUPS}/{ENTRA}
    ├── Retail {GROUPS}/retail
    │   └── shop {SHOP}
    └── wiki {WIKI}
"
        )
    );
}

#[test]
fn tags_that_cannot_be_read_are_neither_empty_nor_missing() {
    let mut sandbox = Sandbox::new();
    az(&sandbox)
        .replies(&format!("rest --method get --url {NEXT_PAGE}"), json!({ "value": [] }))
        .install(&mut sandbox);
    let ran =
        sandbox.heeler(".", "tenant list -o json").exits(1).says("cannot read the tags of wiki");
    assert_eq!(lines(&ran, "tags")[1], "null");
    sandbox.heeler(".", "tenant list -o csv").says(&format!("{WIKI},(unknown)"));
    sandbox.heeler(".", "tenant analyze-tags").exits(1).says("of 1 tenant.").says("Owner: 100.0%");
    sandbox
        .heeler(".", "tenant set-missing-tag Owner --value x")
        .exits(1)
        .says("missing from 0 tenants");
}

#[test]
fn a_tag_is_merged_and_never_replaces_one_in_another_case() {
    let mut sandbox = Sandbox::new();
    let patch = |value: &str| {
        let url = format!(
            "/subscriptions/{WIKI}/providers/Microsoft.Resources/tags/default?api-version=2021-04-01"
        );
        let body = json!({ "operation": "Merge", "properties": { "tags": { "owner": value } } });
        format!("rest --method patch --url {url} --body {body}")
    };
    az(&sandbox)
        .fails(
            &patch("bad"),
            "ERROR: Bad Request({\"error\":{\"code\":\"InvalidTagValueLength\"}})",
        )
        .replies(&patch("@docs"), json!({ "properties": { "tags": { "owner": "@docs" } } }))
        .install(&mut sandbox);
    sandbox.heeler(".", "tenant set-missing-tag owner").exits(2).says("pass `--value`");
    sandbox
        .heeler(".", "tenant set-missing-tag owner --dry-run")
        .succeeds()
        .says("would set `owner` on wiki");
    sandbox
        .heeler(".", &format!("tenant set-missing-tag owner --value x --only {SHOP}"))
        .succeeds();
    sandbox
        .heeler(".", "tenant set-missing-tag owner --value x --only 7")
        .exits(2)
        .says("no cloud tenant `7`");
    sandbox.heeler_typing(".", "tenant set-missing-tag owner", "\n").succeeds();
    assert_eq!(calls_with(&sandbox, "az", "patch"), [""; 0]);

    sandbox
        .heeler(".", "tenant set-missing-tag owner --value bad")
        .exits(1)
        .says("InvalidTagValueLength");
    sandbox
        .heeler_typing(".", "tenant set-missing-tag owner prod", "bad\n@docs\n")
        .succeeds()
        .says("InvalidTagValueLength")
        .says("set `owner` to `@docs` on wiki");
    assert_eq!(calls_with(&sandbox, "az", "patch").len(), 3);
}

#[test]
fn costs_are_summed_by_month_over_every_page() {
    let mut sandbox = Sandbox::new();
    let query = |from: &str, to: &str| {
        let sum = json!({ "totalCost": { "name": "PreTaxCost", "function": "Sum" } });
        let period =
            json!({ "from": format!("{from}T00:00:00Z"), "to": format!("{to}T23:59:59Z") });
        let dataset = json!({ "granularity": "Daily", "aggregation": sum });
        json!({ "type": "AmortizedCost", "timeframe": "Custom", "timePeriod": period, "dataset": dataset }).to_string()
    };
    let (half, next) =
        (query("2024-01-01", "2024-06-30"), "https://management.azure.com/next?$skiptoken=A");
    let first = cost_page(json!([[0.1, 20240101, "EUR"], [7, 20240201, "EUR"]]), Some(next));
    let second = cost_page(json!([[0.2, 20240131, "EUR"], [3, 20240202, "USD"]]), None);
    az(&sandbox)
        .replies(&cost_call(SHOP, &half), first)
        .replies(&format!("rest --method post --url {next} --body {half}"), second)
        .replies(&cost_call(SHOP, &query("2024-07-01", "2024-07-02")), Value::Null)
        .fails(&cost_call(WIKI, "*"), "ERROR: Unprocessable Entity(the offer is not supported)")
        .install(&mut sandbox);
    let ran = sandbox.heeler(".", "tenant cost --from 2024-01-01 --to 2024-07-02 -o json").exits(1);
    let found = lines(&ran, "relatedTenant/platformTenantName totalUsageCost currency");
    assert_eq!(found[..4], ["shop|0.3|EUR", "shop|7|EUR", "shop|3|USD", "shop|0|"]);
    assert_eq!(found.len(), 8, "the wiki has no rows, rather than rows of 0");
    ran.says("cannot read the costs of wiki").says("the offer is not supported");
}

#[test]
fn any_type_of_principal_is_listed_and_ancestors_only_when_asked() {
    let mut sandbox = Sandbox::new();
    let given = |name: &str, kind: &str, scope: &str| {
        json!({
            "principalId": format!("id-{kind}"), "principalName": name, "principalType": kind, "scope": scope,
            "roleDefinitionId": "/providers/Microsoft.Authorization/roleDefinitions/1", "roleDefinitionName": "Owner",
        })
    };
    let own = format!("/subscriptions/{SHOP}");
    let inherited = given("admin@example.com", "User", "/");
    let shop = json!([
        inherited,
        given("partners", "ForeignGroup", &format!("{GROUPS}/retail")),
        given("deploy", "ServicePrincipal", &own),
        given("", "Device", &format!("{own}/resourceGroups/web")),
    ]);
    az(&sandbox)
        .replies(&format!("role assignment list --all --subscription {SHOP}"), shop)
        .replies(&format!("role assignment list --all --subscription {WIKI}"), json!([inherited]))
        .install(&mut sandbox);
    let iam = |flags: &str| sandbox.heeler(".", &format!("tenant iam {flags}")).succeeds();
    assert_eq!(
        lines(
            &iam("-o json --include-ancestors true"),
            "principalType assignmentSource assignmentId"
        ),
        [
            "User|Organization|".into(),
            "Group|Ancestor|retail".into(),
            format!("TechnicalUser|Tenant|{SHOP}"),
            format!("Other|Tenant|{SHOP}/resourceGroups/web"),
            "User|Organization|".into(),
        ]
    );
    let columns = "platformId,platformTenantName,platformTenantId,principalId,principalName,principalType,roleId,roleName";
    assert_eq!(iam("-o csv").says(&format!("{columns}\n")).stdout.lines().count(), 3);
    iam("-o csv --include-ancestors").says(&format!("{columns},assignmentId,assignmentSource\n"));
    iam("--filter.principal deploy").says("- id-Device (Other)").never_says("wiki");
    let ran = iam("-o json --filter.principal admin@example.com").says("principals without a name");
    assert_eq!(ran.json(), json!([]));
}
