//! A Google resource whose API may not be enabled when it is created.

use std::collections::HashMap;

use heeler_module::{Fault, Mode};
use heeler_value::Value;

use crate::findings::warning;
use crate::run::{Id, Run};
use crate::tables::{Tables, Within};

const SERVICE: &str = "google_project_service";

/// On in a new project, or needed only in the project that the caller's quota is charged to.
const NEVER_MISSED: [&str; 15] = [
    "accesscontextmanager",
    "bigquery",
    "billingbudgets",
    "cloudbilling",
    "cloudidentity",
    "cloudresourcemanager",
    "datastore",
    "essentialcontacts",
    "iam",
    "logging",
    "monitoring",
    "orgpolicy",
    "servicemanagement",
    "serviceusage",
    "storage",
];

/// Enabling some other APIs enables these too.
const OFTEN_IMPLIED: [&str; 8] = [
    "artifactregistry",
    "cloudbuild",
    "compute",
    "dns",
    "gkebackup",
    "networkconnectivity",
    "pubsub",
    "sourcerepo",
];

/// Those of the others that enable nothing else of note.
const IMPLYING_NOTHING: [&str; 7] =
    ["cloudkms", "cloudscheduler", "dns", "iamcredentials", "secretmanager", "sqladmin", "sts"];

fn short(api: &str) -> &str {
    api.trim_end_matches(".googleapis.com")
}

/// The API that must be enabled in the project of a resource of this type.
pub fn api_needed_by(kind: &str) -> Option<&'static str> {
    Tables::shipped().api(kind).filter(|api| !NEVER_MISSED.contains(&short(api)))
}

pub(crate) fn check_apis(run: &Run<'_>) {
    let (services, projects) = (run.resources(SERVICE), run.resources("google_project"));
    if services.is_empty() && projects.is_empty() {
        return;
    }
    let project_of = |id: Id| run.place(id, Within::Project);
    let api_of = |id: Id| run.arguments(id).get("service").and_then(Value::as_str).map(short);
    let mut enabling: HashMap<String, Vec<Id>> = HashMap::new();
    services
        .iter()
        .for_each(|id| enabling.entry(project_of(*id).unwrap_or_default()).or_default().push(*id));
    let made = projects.iter().filter(|id| run.instance(**id).is_created());
    let made: HashMap<&str, Id> = made.filter_map(|id| Some((run.name_of(*id)?, *id))).collect();
    let is_complete = run.knows_all(SERVICE)
        && !enabling.contains_key("")
        && services.iter().all(|id| api_of(*id).is_some());
    for id in run.created() {
        let Some(api) =
            run.judge.tables.api(run.kind(id)).filter(|api| !NEVER_MISSED.contains(&short(api)))
        else {
            continue;
        };
        let has_project =
            run.instance(id).schema().is_some_and(|schema| schema.get("project").is_some());
        let Some(project) = project_of(id).filter(|_| has_project) else { continue };
        let siblings = enabling.get(&project).map_or(&[][..], Vec::as_slice);
        let may_imply = |other: Id| {
            let is_inert = |own| NEVER_MISSED.contains(&own) || IMPLYING_NOTHING.contains(&own);
            api_of(other).is_none_or(|own| {
                own == short(api) || OFTEN_IMPLIED.contains(&short(api)) && !is_inert(own)
            })
        };
        let (header, new) = (run.header(id), made.get(&*project).copied());
        // The provider enables it to delete the default network.
        let is_enabled_by_project = short(api) == "compute"
            && new.is_some_and(|new| {
                run.arguments(new)
                    .get("auto_create_network")
                    .is_some_and(|it| it.as_bool() != Some(true))
            });
        let enabler = siblings.iter().find(|other| {
            api_of(**other) == Some(short(api)) && run.instance(**other).is_created()
        });
        let found = match (enabler, new) {
            _ if is_enabled_by_project => continue,
            (Some(enabler), _) => {
                let undecided = run.plan.undecided.iter().filter(|(site, at)| {
                    run.plan.tree.sites[*site].module.resources[*at].kind() == SERVICE
                });
                let others = siblings
                    .iter()
                    .filter(|other| may_imply(**other))
                    .map(|other| run.instance(*other).block());
                if undecided
                    .copied()
                    .chain(others)
                    .any(|block| run.blocks_before(id).contains(&block))
                {
                    continue;
                }
                warning(
                    header,
                    format!(
                        "this needs `{api}`, but does not wait for `{}` to enable it",
                        run.instance(*enabler).name()
                    ),
                )
                .with_label(run.header(*enabler), "it is enabled here")
                .with_help("add `depends_on`, or take `project` from that resource")
            }
            (None, Some(new)) if is_complete && !siblings.iter().any(|other| may_imply(*other)) => {
                warning(
                    header,
                    format!("this needs `{api}`, which nothing enables in its new project"),
                )
                .with_label(run.header(new), "the project is created here")
                .with_help(format!("add a `{SERVICE}` for it, and wait for that"))
            }
            _ => continue,
        };
        // What waits for another resource of the same API is mended with that one.
        let block = run.instance(id).block();
        let is_peer = |(site, at): (usize, usize)| {
            let resource = &run.plan.tree.sites[site].module.resources[at];
            (site, at) != block
                && resource.mode == Mode::Managed
                && run.judge.tables.api(resource.kind()) == Some(api)
        };
        if !run.blocks_before(id).iter().copied().any(is_peer) {
            run.refuse(id, Fault::DisabledApi, found);
        }
    }
}
