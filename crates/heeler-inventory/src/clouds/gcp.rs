//! Google's Resource Manager, and the billing export in BigQuery.

use std::collections::{BTreeMap, HashMap};

use heeler_process::{CloudCli, CloudProgram};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::api::{Api, Each, Settings, amount_in, ask, day_in};
use crate::Answer;
use crate::access::{Assignment, Origin, Principal};
use crate::cost::{Charge, Period};
use crate::parallel::map_at_once;
use crate::tenant::{Ancestor, CloudTenant};

const AT_ONCE: usize = 8;

/// `bq` gives 100 rows unless it is told otherwise. This is the most that it can be told.
const ALL_ROWS: &str = "--max_rows=2147483647";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Folder {
    /// As in `folders/123`.
    name: String,
    display_name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    project_id: String,
    project_number: Option<String>,
    name: Option<String>,
    lifecycle_state: Option<String>,
    #[serde(default)]
    labels: BTreeMap<String, String>,
    parent: Option<Parent>,
}

#[derive(Deserialize)]
struct Parent {
    #[serde(rename = "type")]
    kind: String,
    id: String,
}

struct Gcp(Settings);

pub(super) fn open(settings: &Settings) -> Answer<(Box<dyn Api>, Vec<CloudTenant>)> {
    let (cli, organization) = (&settings.cli, &settings.account);
    let top = vec![Ancestor::new("organization", organization, "organization")];
    let mut paths = HashMap::from([(format!("organizations/{organization}"), top.clone())]);
    let mut level = vec![(format!("--organization={organization}"), top)];
    while !level.is_empty() {
        let children = map_at_once(AT_ONCE, &level, |(parent, _)| {
            ask::<Vec<Folder>>(cli, &["resource-manager", "folders", "list", parent])
        });
        for ((_, path), folders) in std::mem::take(&mut level).into_iter().zip(children) {
            for Folder { name, display_name } in folders? {
                let path = [&path[..], &[Ancestor::new("folder", &name, &display_name)]].concat();
                let flag = format!("--folder={}", name.trim_start_matches("folders/"));
                if paths.insert(name, path.clone()).is_none() {
                    level.push((flag, path));
                }
            }
        }
    }
    let tenant = |project: Project| {
        let Parent { kind, id } = project.parent?;
        let name = project.name.as_ref().unwrap_or(&project.project_id);
        Some(CloudTenant {
            ancestors: paths.get(&format!("{kind}s/{id}"))?.clone(),
            number: project.project_number,
            tags: Ok(project.labels.into_iter().collect()),
            ..settings.tenant(&project.project_id, name)
        })
    };
    let projects: Vec<Project> = ask(cli, &["projects", "list"])?;
    Ok((Box::new(Gcp(settings.clone())), projects.into_iter().filter_map(tenant).collect()))
}

/// `bq` gives each value as text.
#[derive(Deserialize)]
struct BillingRow {
    /// A charge such as support belongs to no project.
    project_id: Option<String>,
    invoice_month: String,
    cost: String,
    currency: String,
}

#[derive(Deserialize)]
struct PolicyOf {
    #[serde(rename = "type")]
    kind: String,
    id: String,
    policy: Policy,
}

#[derive(Deserialize)]
struct Policy {
    #[serde(default)]
    bindings: Vec<Binding>,
}

#[derive(Deserialize)]
struct Binding {
    role: String,
    #[serde(default)]
    members: Vec<String>,
}

/// The type, the id and the name in a member such as `deleted:user:a@example.com?uid=1`.
fn principal_in(member: &str) -> (Principal, &str, &str) {
    match member.split_once(':') {
        Some(("user", name)) => (Principal::User, name, name),
        Some(("group", name)) => (Principal::Group, name, name),
        Some(("serviceAccount", name)) => (Principal::TechnicalUser, name, name),
        Some(("domain", name)) => (Principal::Domain, name, name),
        Some(("deleted", former)) => {
            let (_, id, _) = principal_in(former);
            (Principal::Orphan, id, id.split("?uid=").next().unwrap_or(id))
        }
        _ => (Principal::Other, member, member),
    }
}

impl PolicyOf {
    fn assignments(&self) -> impl Iterator<Item = Assignment> {
        let assignment_source = match &*self.kind {
            "project" => Origin::Tenant,
            "organization" => Origin::Organization,
            _ => Origin::Ancestor,
        };
        self.policy.bindings.iter().flat_map(move |Binding { role, members }| {
            members.iter().map(|member| principal_in(member)).map(move |(kind, id, name)| {
                Assignment {
                    principal_id: id.to_owned(),
                    principal_name: name.to_owned(),
                    principal_type: kind,
                    role_id: role.clone(),
                    role_name: role.clone(),
                    assignment_id: self.id.clone(),
                    assignment_source,
                }
            })
        })
    }
}

impl Api for Gcp {
    /// The view has one sum for each month of an invoice.
    fn billed_period(&self, period: Period) -> Period {
        period.in_whole_months()
    }

    fn charges(&self, tenants: &[&CloudTenant], period: Period) -> Each<Charge> {
        let Settings { cli, billing_view, platform, .. } = &self.0;
        let [Some(project), Some(dataset), Some(view)] = billing_view else {
            return Err(format!(
                "`{}` has no `gcp.billingExport` with a `project`, a `dataset` and a `view`",
                platform.readme()
            ));
        };
        let view = format!("{project}.{dataset}.{view}");
        if view.contains(['`', '\\', '\n']) {
            return Err(format!("`gcp.billingExport` does not name a view: {view}"));
        }
        let [first, last] = [period.from, period.to].map(|day| day.strftime("%Y%m").to_string());
        let query = format!(
            "SELECT project_id, invoice_month, cost, currency FROM `{view}` \
             WHERE invoice_month BETWEEN '{first}' AND '{last}'"
        );
        let bq = CloudCli { program: CloudProgram::Bq, ..cli.clone() };
        let project = format!("--project_id={project}");
        let rows: Option<Vec<BillingRow>> =
            ask(&bq, &[&project, "query", "--nouse_legacy_sql", ALL_ROWS, &query])?;
        let mut by_project = HashMap::<String, Vec<Charge>>::new();
        for BillingRow { project_id, invoice_month, cost, currency } in rows.into_iter().flatten() {
            let Some(project) = project_id else { continue };
            let (day, amount) = (day_in(&format!("{invoice_month}01"))?, amount_in(&cost)?);
            by_project.entry(project).or_default().push(Charge { day, amount, currency });
        }
        Ok(tenants.iter().map(|own| Ok(by_project.remove(&own.id).unwrap_or_default())).collect())
    }

    fn assignments(&self, tenants: &[&CloudTenant], wants_ancestors: bool) -> Each<Assignment> {
        let cli = &self.0.cli;
        Ok(map_at_once(AT_ONCE, tenants, |CloudTenant { id, .. }| {
            // The ancestors' policies take rights that the project's own does not.
            let policies = if wants_ancestors {
                ask(cli, &["projects", "get-ancestors-iam-policy", id])?
            } else {
                let policy = ask(cli, &["projects", "get-iam-policy", id])?;
                vec![PolicyOf { kind: "project".to_owned(), id: id.clone(), policy }]
            };
            Ok(policies.iter().flat_map(PolicyOf::assignments).collect())
        }))
    }

    fn set_tag(&self, id: &str, key: &str, value: &str) -> Answer<()> {
        // With any of these, `gcloud` would read further labels out of the text.
        if [key, value].iter().any(|text| text.contains([',', '=', '^'])) {
            return Err("a label has only lowercase letters, digits, `-` and `_`".to_owned());
        }
        let label = format!("--update-labels={key}={value}");
        ask::<IgnoredAny>(&self.0.cli, &["alpha", "projects", "update", id, &label]).map(drop)
    }

    /// Google answers alike for a project that is purged and for one that the sign-in may not read.
    fn prove_gone(&self, id: &str) -> Answer<String> {
        let project: Project = ask(&self.0.cli, &["projects", "describe", id])?;
        match project.lifecycle_state.filter(|state| state.starts_with("DELETE_")) {
            Some(state) => Ok(format!("its state is {state}")),
            None => Err("it exists, but is not listed in the organization".to_owned()),
        }
    }
}
