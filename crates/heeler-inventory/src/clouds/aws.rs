//! AWS Organizations, Cost Explorer and IAM.

use std::collections::HashMap;

use heeler_process::{CloudCli, CloudError};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::api::{Api, Each, Settings, all_pages, amount_in, ask, day_in};
use crate::Answer;
use crate::access::{Assignment, Origin, Principal};
use crate::cost::{Charge, Period};
use crate::parallel::map_at_once;
use crate::tenant::{Ancestor, CloudTenant};

/// Organizations allows only a few calls in a second.
const AT_ONCE: usize = 5;

const CLOSED: [&str; 3] = ["SUSPENDED", "PENDING_CLOSURE", "CLOSED"];

/// The reply of a listing, which has one field.
#[derive(Deserialize)]
struct Listed<T> {
    #[serde(rename = "Roots", alias = "OrganizationalUnits", alias = "Accounts", alias = "Tags")]
    items: Vec<T>,
}

/// A root, an organizational unit or an account.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Node {
    id: String,
    arn: String,
    name: String,
    state: Option<String>,
    /// What `State` replaces.
    status: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Tag {
    key: String,
    value: String,
}

struct Aws {
    settings: Settings,
    partition: String,
    management_account: String,
}

fn list<T: serde::de::DeserializeOwned>(cli: &CloudCli, call: &[&str]) -> Answer<Vec<T>> {
    Ok(ask::<Listed<T>>(cli, &[&["organizations"], call].concat())?.items)
}

pub(super) fn open(settings: &Settings) -> Answer<(Box<dyn Api>, Vec<CloudTenant>)> {
    let cli = &settings.cli;
    let roots: Vec<Node> = list(cli, &["list-roots"])?;
    let arn: Vec<&str> = roots.first().map_or("", |root| &root.arn).split(':').collect();
    let ["arn", partition, _, _, management_account, ..] = arn[..] else {
        return Err("the organization has no root".to_owned());
    };
    let mut level: Vec<_> =
        roots.iter().map(|root| vec![Ancestor::new("ROOT", &root.id, &root.name)]).collect();
    let mut tenants = Vec::new();
    while !level.is_empty() {
        let children = map_at_once(AT_ONCE, &level, |path| -> Answer<[Vec<Node>; 2]> {
            let parent = path.last().map_or("", |own| &own.id);
            let below = |call| list(cli, &[call, "--parent-id", parent]);
            Ok([below("list-accounts-for-parent")?, below("list-organizational-units-for-parent")?])
        });
        for (path, children) in std::mem::take(&mut level).into_iter().zip(children) {
            let [accounts, units] = children?;
            tenants.extend(accounts.into_iter().map(|account| CloudTenant {
                ancestors: path.clone(),
                closure: account.state.or(account.status).filter(|own| CLOSED.contains(&&**own)),
                ..settings.tenant(&account.id, &account.name)
            }));
            level.extend(units.iter().map(|unit| {
                [&path[..], &[Ancestor::new("ORGANIZATIONAL_UNIT", &unit.id, &unit.name)]].concat()
            }));
        }
    }
    if tenants.iter().all(|tenant| tenant.id != settings.account) {
        return Err(format!(
            "`aws` is signed in to the organization of {management_account}, which has no account {}",
            settings.account
        ));
    }
    let tags = map_at_once(AT_ONCE, &tenants, |tenant| {
        let tags: Vec<Tag> = list(cli, &["list-tags-for-resource", "--resource-id", &tenant.id])?;
        Ok(tags.into_iter().map(|tag| (tag.key, tag.value)).collect())
    });
    tenants.iter_mut().zip(tags).for_each(|(tenant, tags)| tenant.tags = tags);
    let (partition, management_account) = (partition.to_owned(), management_account.to_owned());
    Ok((Box::new(Aws { settings: settings.clone(), partition, management_account }), tenants))
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct CostPage {
    results_by_time: Vec<CostMonth>,
    next_page_token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct CostMonth {
    time_period: Interval,
    #[serde(default)]
    groups: Vec<CostGroup>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Interval {
    start: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct CostGroup {
    keys: [String; 1],
    metrics: Metrics,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Metrics {
    blended_cost: Metric,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Metric {
    amount: String,
    unit: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Identities {
    #[serde(default)]
    user_detail_list: Vec<Identity>,
    #[serde(default)]
    group_detail_list: Vec<Identity>,
}

/// A user or a group.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Identity {
    arn: String,
    #[serde(rename = "UserName", alias = "GroupName")]
    name: String,
    #[serde(default)]
    group_list: Vec<String>,
    #[serde(default)]
    attached_managed_policies: Vec<Policy>,
    #[serde(default, rename = "UserPolicyList", alias = "GroupPolicyList")]
    inline_policies: Vec<Policy>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Policy {
    policy_name: String,
    /// An inline policy has none.
    #[serde(default)]
    policy_arn: String,
}

impl Identities {
    /// As collie lays them out: a group's policy is listed once for each member, under their name.
    fn assignments(&self) -> Vec<Assignment> {
        let mut all = Vec::new();
        for user in &self.user_detail_list {
            let row = |holder: &Identity, principal_type, id: &str, name: &str| Assignment {
                principal_id: holder.arn.clone(),
                principal_name: user.name.clone(),
                principal_type,
                role_id: id.to_owned(),
                role_name: name.to_owned(),
                assignment_id: String::new(),
                assignment_source: Origin::Tenant,
            };
            let groups =
                self.group_detail_list.iter().filter(|group| user.group_list.contains(&group.name));
            let groups = groups.map(|group| (group, Principal::Group));
            for (holder, kind) in [(user, Principal::User)].into_iter().chain(groups) {
                let policies =
                    holder.attached_managed_policies.iter().chain(&holder.inline_policies);
                all.extend(
                    policies.map(|own| row(holder, kind, &own.policy_arn, &own.policy_name)),
                );
            }
            if user.group_list.is_empty() {
                all.push(row(user, Principal::User, "", "Without Group"));
            }
        }
        all
    }
}

impl Aws {
    fn signed_in_account(&self) -> Answer<String> {
        ask(&self.settings.cli, &["sts", "get-caller-identity", "--query", "Account"])
    }

    fn enter(&self, account: &str) -> Answer<CloudCli> {
        let Settings { cli, access_role, platform, .. } = &self.settings;
        let role = access_role
            .as_ref()
            .ok_or_else(|| format!("`{}` has no `aws.accountAccessRole`", platform.readme()))?;
        let arn = format!("arn:{}:iam::{account}:role/{role}", self.partition);
        let call = ["sts", "assume-role", "--role-arn", &arn, "--role-session-name", "heeler"];
        let credentials = cli.aws_credentials(&call).map_err(|error| error.to_string())?;
        Ok(cli.with_variables(credentials.variables()))
    }
}

impl Api for Aws {
    /// In one query for all accounts, as AWS charges for each.
    fn charges(&self, tenants: &[&CloudTenant], period: Period) -> Each<Charge> {
        let caller = self.signed_in_account()?;
        if caller != self.management_account {
            return Err(format!(
                "`aws` is signed in to {caller}, and only the management account, {}, sees the costs of all",
                self.management_account
            ));
        }
        let end = period.to.tomorrow().map_err(|error| error.to_string())?;
        let interval = format!("Start={},End={end}", period.from);
        let months = all_pages(|token| {
            let mut call = vec!["ce", "get-cost-and-usage", "--time-period", &interval];
            call.extend(["--granularity", "MONTHLY", "--metrics", "BlendedCost"]);
            call.extend(["--group-by", "Type=DIMENSION,Key=LINKED_ACCOUNT"]);
            let next = token.map(|token| format!("--next-page-token={token}"));
            call.extend(next.as_deref());
            let page: CostPage = ask(&self.settings.cli, &call)?;
            Ok((page.results_by_time, page.next_page_token))
        })?;
        let mut by_account = HashMap::<String, Vec<Charge>>::new();
        for month in months {
            let day = day_in(&month.time_period.start)?;
            for CostGroup { keys: [account], metrics } in month.groups {
                let Metric { amount, unit } = metrics.blended_cost;
                let charge = Charge { day, amount: amount_in(&amount)?, currency: unit };
                by_account.entry(account).or_default().push(charge);
            }
        }
        Ok(tenants.iter().map(|own| Ok(by_account.remove(&own.id).unwrap_or_default())).collect())
    }

    fn assignments(&self, tenants: &[&CloudTenant], _: bool) -> Each<Assignment> {
        let caller = self.signed_in_account()?;
        Ok(map_at_once(AT_ONCE, tenants, |tenant| {
            // The management account has no role to enter it by.
            let cli = match tenant.id == caller {
                true => self.settings.cli.clone(),
                false => self.enter(&tenant.id)?,
            };
            let call = ["iam", "get-account-authorization-details", "--filter", "User", "Group"];
            Ok(ask::<Identities>(&cli, &call)?.assignments())
        }))
    }

    fn set_tag(&self, id: &str, key: &str, value: &str) -> Answer<()> {
        // The shorthand would take a comma for the start of another field.
        let tags = json!([{ "Key": key, "Value": value }]).to_string();
        let call = ["organizations", "tag-resource", "--resource-id", id, "--tags", &tags];
        ask::<IgnoredAny>(&self.settings.cli, &call).map(drop)
    }

    fn prove_gone(&self, id: &str) -> Answer<String> {
        let account = format!("--account-id={id}");
        match self.settings.cli.call::<IgnoredAny>(&["organizations", "describe-account", &account])
        {
            Err(CloudError::Refused(refusal))
                if refusal.code() == Some("AccountNotFoundException") =>
            {
                Ok("the organization has no such account".to_owned())
            }
            Err(error) => Err(error.to_string()),
            Ok(_) => Err("it was moved or made while the accounts were listed".to_owned()),
        }
    }
}
