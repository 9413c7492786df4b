use std::path::Path;

use heeler_repo::{Cloud, Platform};
use heeler_run::Tracked;
use heeler_syntax::{Diagnostics, Severity};
use serde_json::{Value as Json, json};

use super::holdings::{Holdings, UnitState};
use super::objects;
use crate::tenant::CloudTenant;

const MANAGEMENT: &str = "000000000000";
const SHOP: &str = "111111111111";
const WIKI: &str = "222222222222";

fn object(kind: &str, attributes: Json) -> Tracked {
    Tracked { module: String::new(), address: Default::default(), kind: kind.into(), attributes }
}

fn account(id: &str) -> Tracked {
    object("aws_organizations_account", json!({ "id": id, "name": "made" }))
}

fn role_in(id: &str) -> Tracked {
    object("aws_iam_role", json!({ "arn": format!("arn:aws:iam::{id}:role/app") }))
}

/// It is a tenant's if its name says so. `None` for a state that cannot be read.
fn unit(name: &str, objects: Option<Vec<Tracked>>) -> UnitState {
    UnitState {
        path: name.into(),
        name: name.into(),
        is_own: true,
        tenant: name.starts_with("tenants/").then(|| name.into()),
        may_make_tenant: name.starts_with("tenants/"),
        objects: objects.ok_or_else(|| "denied".into()),
    }
}

/// The standings of the shop, the wiki and each unlisted tenant, with the severities of the problems.
fn judge(units: Vec<UnitState>, proof: Result<&str, &str>) -> (String, Vec<Severity>) {
    let (platform, mut problems) =
        (Platform::new(Path::new("/"), "prod", "aws"), Diagnostics::default());
    let holdings = Holdings::new(&platform, Cloud::Aws, MANAGEMENT, units, &mut problems);
    let mut tenants = [SHOP, WIKI].map(|id| CloudTenant::new(&platform, Cloud::Aws, id, id));
    let unlisted = holdings.link(tenants.iter_mut(), |_| proof.map(Into::into).map_err(Into::into));
    let links = tenants.iter().chain(&unlisted).flat_map(|tenant| &tenant.link);
    let names: Vec<_> = links.map(|link| link.standing.name()).collect();
    (names.join(" "), problems.0.iter().map(|problem| problem.severity).collect())
}

fn shop() -> UnitState {
    unit("tenants/shop", Some(vec![account(SHOP)]))
}

#[test]
fn a_tenant_is_unmanaged_only_if_every_unit_has_told_its_own() {
    use Severity::{Error, Warning};
    let nameless = object("aws_organizations_account", json!({}));
    let maker = |objects| UnitState { may_make_tenant: true, ..unit("organization", objects) };
    let without_code = UnitState { may_make_tenant: false, ..unit("tenants/new", Some(vec![])) };
    let cases = [
        (unit("logs", Some(vec![])), "unmanaged", vec![]),
        (unit("logs", None), "unmanaged", vec![Warning]),
        (unit("logs", Some(vec![role_in(WIKI)])), "used", vec![]),
        (unit("tenants/wiki", Some(vec![role_in(WIKI)])), "used", vec![]),
        (maker(Some(vec![account(WIKI)])), "managed", vec![]),
        (maker(Some(vec![])), "unknown", vec![Warning]),
        (maker(None), "unknown", vec![Error]),
        (without_code, "unknown", vec![Warning]),
        (unit("tenants/wiki", None), "unknown", vec![Error]),
        (unit("tenants/wiki", Some(vec![])), "unknown", vec![Warning]),
        (unit("tenants/wiki", Some(vec![nameless])), "unknown", vec![Warning]),
        (unit("tenants/wiki", Some(vec![object("other", json!({}))])), "unknown", vec![Warning]),
    ];
    for (index, (other, standing, problems)) in cases.into_iter().enumerate() {
        let expected = (format!("managed {standing}"), problems);
        assert_eq!(judge(vec![shop(), other], Ok("")), expected, "case {index}");
    }
}

#[test]
fn a_tenant_is_gone_only_with_proof_and_only_from_its_own_platform() {
    let old =
        |is_own| UnitState { is_own, ..unit("tenants/old", Some(vec![account("333333333333")])) };
    assert_eq!(judge(vec![shop(), old(true)], Ok("no such")).0, "managed unmanaged gone");
    assert_eq!(judge(vec![shop(), old(true)], Err("denied")).0, "managed unmanaged unknown");
    assert_eq!(judge(vec![shop(), old(false)], Ok("no such")).0, "managed unmanaged");
}

#[test]
fn only_a_monthly_budget_for_all_of_one_tenant_counts() {
    let aws = json!({
        "budget_type": "COST", "time_unit": "MONTHLY", "limit_amount": "500.0", "limit_unit": "USD",
        "account_id": MANAGEMENT, "cost_filter": [{ "name": "LinkedAccount", "values": [SHOP] }],
    });
    let azure = json!({
        "id": "/subscriptions/AB/providers/Microsoft.Consumption/budgets/b", "amount": 500,
        "time_grain": "Monthly", "filter": [],
    });
    let google = json!({
        "amount": [{ "specified_amount": [{ "units": "500", "nanos": 0, "currency_code": "" }] }],
        "budget_filter": [{ "projects": ["projects/42"], "calendar_period": "MONTH", "services": [] }],
    });
    let cases = [
        (
            "aws_budgets_budget",
            aws,
            SHOP,
            vec![
                ("/time_unit", json!("ANNUALLY")),
                ("/cost_filter", json!([])),
                ("/cost_filter/0/name", json!("Service")),
                ("/cost_filter/0/values", json!([SHOP, WIKI])),
            ],
        ),
        (
            "azurerm_consumption_budget_subscription",
            azure,
            "ab",
            vec![("/time_grain", json!("Quarterly")), ("/filter", json!([{ "tag": [] }]))],
        ),
        (
            "google_billing_budget",
            google,
            "42",
            vec![
                ("/budget_filter/0/calendar_period", json!("YEAR")),
                ("/budget_filter/0/projects", json!([])),
                ("/budget_filter/0/services", json!(["services/1"])),
            ],
        ),
    ];
    for (kind, attributes, tenant, changes) in cases {
        let (id, budget) = objects::budget(&object(kind, attributes.clone()), MANAGEMENT).unwrap();
        assert_eq!((&*id, budget.amount), (tenant, 500.0));
        for (place, value) in changes {
            let mut changed = attributes.clone();
            *changed.pointer_mut(place).unwrap() = value;
            assert_eq!(objects::budget(&object(kind, changed), MANAGEMENT), None, "{kind} {place}");
        }
    }
}
