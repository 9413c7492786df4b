//! What an object in a state says about a cloud tenant. Ids are in lower case.

use heeler_repo::Cloud;
use heeler_run::Tracked;
use serde_json::Value as Json;

use crate::link::Budget;

fn text(value: &Json) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

fn number(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

fn is_unset(value: &Json) -> bool {
    match value {
        Json::Array(items) => items.is_empty(),
        Json::Object(fields) => fields.is_empty(),
        _ => text(value).is_none(),
    }
}

fn only(value: &Json) -> Option<&Json> {
    value.as_array().filter(|items| items.len() == 1)?.first()
}

fn subscription_in(id: &Json) -> Option<String> {
    let id = text(id)?.to_lowercase();
    Some(id.strip_prefix("/subscriptions/")?.split('/').next()?.to_owned())
}

fn project_in(name: &Json) -> Option<String> {
    Some(text(name)?.trim_start_matches("projects/").to_owned())
}

/// The id and the name of the tenant that `object` is, which must be of the cloud's type for that.
pub(super) fn identity(cloud: Cloud, object: &Tracked) -> Option<(String, &str)> {
    let [id, name] = match cloud {
        Cloud::Aws => ["id", "name"],
        Cloud::Azure => ["subscription_id", "subscription_name"],
        Cloud::Gcp | Cloud::Local => ["project_id", "name"],
    };
    let (id, name) = (text(&object.attributes[id])?, text(&object.attributes[name]));
    Some((id.to_lowercase(), name.unwrap_or(id)))
}

/// The tenant that `object` lies in or is pointed at.
pub(super) fn place(cloud: Cloud, object: &Tracked) -> Option<String> {
    let own = &object.attributes;
    match cloud {
        Cloud::Aws if own["target_type"] == "AWS_ACCOUNT" => {
            text(&own["target_id"]).map(Into::into)
        }
        Cloud::Aws => {
            let account = text(&own["arn"])?.split(':').nth(4)?;
            (account.len() == 12).then(|| account.to_owned())
        }
        Cloud::Azure => {
            subscription_in(&own["id"]).or_else(|| subscription_in(&own["subscription_id"]))
        }
        Cloud::Gcp if object.kind.starts_with("google_") => project_in(&own["project"]),
        Cloud::Gcp | Cloud::Local => None,
    }
}

/// If `object` is a monthly budget for all of one tenant and no more, that tenant with the budget.
///
/// An AWS budget without a filter covers the whole organization if it is in `management_account`.
pub(super) fn budget(object: &Tracked, management_account: &str) -> Option<(String, Budget)> {
    let own = &object.attributes;
    let (tenant, amount, currency) = match &*object.kind {
        "aws_budgets_budget"
            if own["budget_type"] == "COST"
                && own["time_unit"] == "MONTHLY"
                && is_unset(&own["filter_expression"]) =>
        {
            let account = if is_unset(&own["cost_filter"]) {
                text(&own["account_id"]).filter(|id| *id != management_account)?
            } else {
                let filter =
                    only(&own["cost_filter"]).filter(|it| it["name"] == "LinkedAccount")?;
                text(only(&filter["values"])?)?
            };
            (account.to_owned(), number(&own["limit_amount"])?, text(&own["limit_unit"]))
        }
        "azurerm_consumption_budget_subscription"
            if own["time_grain"] == "Monthly" && is_unset(&own["filter"]) =>
        {
            (subscription_in(&own["id"])?, number(&own["amount"])?, None)
        }
        "google_billing_budget" => {
            let (filter, amount) =
                (&own["budget_filter"][0], &own["amount"][0]["specified_amount"][0]);
            let narrower =
                ["services", "labels", "subaccounts", "resource_ancestors", "custom_period"];
            if !narrower.iter().all(|name| is_unset(&filter[name]))
                || text(&filter["calendar_period"]).is_some_and(|period| period != "MONTH")
            {
                return None;
            }
            let total = number(&amount["units"])? + number(&amount["nanos"]).unwrap_or(0.0) / 1e9;
            (project_in(only(&filter["projects"])?)?, total, text(&amount["currency_code"]))
        }
        _ => return None,
    };
    Some((tenant, Budget { amount, currency: currency.map(str::to_owned) }))
}
