//! Finding roots that would each create the same object in a cloud.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heeler_cloud::{Claim, Reach};
use heeler_project::{Project, RootKind, RootPlan, SAMPLE_FOLDERS};
use heeler_repo::tenant_of;
use heeler_syntax::{Diagnostic, Severity};

use crate::Outcome;
use crate::rules::DUPLICATE_OBJECT;

/// A root that is meant to be deployed, with the objects that it creates.
pub(crate) struct Claimant {
    root: PathBuf,
    stage: Option<Arc<str>>,
    /// The folder of all tenants of its platform, which one run deploys with one set of credentials.
    platform: Option<PathBuf>,
    claims: Vec<Claim>,
}

impl Claimant {
    /// Examples, and roots that keep no state anywhere, may well be alternatives to each other.
    pub(crate) fn of(root: &mut RootPlan, project: &Project<'_>) -> Option<Self> {
        let (directory, claims) = (&root.directory, std::mem::take(&mut root.claims));
        let is_deployed = match &root.kind {
            _ if claims.is_empty() || project.lies_under(directory, &SAMPLE_FOLDERS) => false,
            RootKind::Unit(unit) => unit.is_applied,
            RootKind::Root => root.plan.as_ref()?.tree.root().backends().next().is_some(),
            RootKind::LoneModule => false,
        };
        let repository =
            project.boundaries.iter().find(|own| is_deployed && directory.starts_with(own))?;
        let platform = tenant_of(project.files(), directory, repository)
            .and_then(|(folder, name)| folder.ancestors().nth(name.split('/').count()));
        Some(Self {
            root: directory.clone(),
            stage: root.stage.clone(),
            platform: platform.map(Path::to_owned),
            claims,
        })
    }
}

pub(crate) fn report(
    mut claimants: Vec<Arc<Claimant>>,
    project: &Project<'_>,
    outcome: &mut Outcome,
) {
    claimants.sort_by(|a, b| (&a.root, &a.stage).cmp(&(&b.root, &b.stage)));
    // A dependency is simulated again for each stage of its dependants.
    claimants.dedup_by(|a, b| (&a.root, &a.stage) == (&b.root, &b.stage));
    let mut by_object: BTreeMap<_, Vec<(&Claimant, &Claim)>> = BTreeMap::new();
    for claimant in claimants.iter().map(Arc::as_ref) {
        for claim in &claimant.claims {
            let credentials = match (claim.reach, &claimant.platform) {
                (Reach::Ambient, None) => continue,
                (Reach::Ambient, platform) => platform.as_ref(),
                (Reach::Global | Reach::Stated, _) => None,
            };
            by_object
                .entry((&claim.key, credentials, &claimant.stage))
                .or_default()
                .push((claimant, claim));
        }
    }
    for sharers in by_object.values() {
        let [(first, theirs), (second, own), rest @ ..] = &sharers[..] else { continue };
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        let (one, other) = (project.name(&first.root), project.name(&second.root));
        let (why, help) = match own.reach {
            Reach::Global => ("whose name the whole cloud shares", "put the tenant's name into it"),
            Reach::Stated => (
                "in the same place",
                "put the tenant's name into it, or create it in one unit only",
            ),
            Reach::Ambient => (
                "and nothing points their providers at different accounts",
                "put the tenant's name into it, or give each tenant's provider an account of its own",
            ),
        };
        let message = format!("`{one}`, `{other}`{more} each create {}, {why}", own.description);
        let are_tenants = first.platform.is_some() && second.platform.is_some();
        let is_certain = are_tenants && own.is_exclusive && own.reach != Reach::Ambient;
        let severity = if is_certain { Severity::Error } else { Severity::Warning };
        let mut found =
            Diagnostic { severity, ..Diagnostic::error(own.span, message).with_help(help) };
        if theirs.span != own.span {
            found = found.with_label(theirs.span, format!("`{}` in `{one}`", theirs.address));
        }
        for label in theirs.origins.iter().chain(&own.origins) {
            if found.labels.iter().all(|known| known.span != label.span) {
                found.labels.push(label.clone());
            }
        }
        let roots: Vec<PathBuf> =
            sharers.iter().map(|(claimant, _)| claimant.root.clone()).collect();
        outcome.add(DUPLICATE_OBJECT, found, &roots);
    }
}
