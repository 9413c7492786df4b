//! Which cloud tenants the units of one platform hold, and what follows for each tenant.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use heeler_repo::{Cloud, Platform};
use heeler_run::Tracked;
use heeler_syntax::{Diagnostic, Diagnostics};

use super::objects;
use crate::Answer;
use crate::link::{Budget, Link, Owner, Standing};
use crate::tenant::CloudTenant;

pub(super) struct UnitState {
    pub path: PathBuf,
    /// From the working directory.
    pub name: String,
    /// Whether it is in the platform's own folder. Another's tenant may be on another platform.
    pub is_own: bool,
    /// The folder of the repository's tenant that it is part of, from the working directory.
    pub tenant: Option<String>,
    /// Whether its code may make an account, a subscription or a project.
    pub may_make_tenant: bool,
    pub objects: Answer<Vec<Tracked>>,
}

/// A resource that is a cloud tenant.
struct Claim {
    unit: usize,
    owner: Owner,
    name: String,
}

/// Its maps go by a cloud tenant's id or number, in lower case.
pub(crate) struct Holdings {
    platform: Platform,
    cloud: Cloud,
    units: Vec<UnitState>,
    claims: BTreeMap<String, Vec<Claim>>,
    /// The units that have resources in it.
    users: BTreeMap<String, BTreeSet<usize>>,
    budgets: BTreeMap<String, Vec<Budget>>,
    /// By the repository's tenant.
    pub(super) blocks: BTreeMap<String, Answer<Vec<String>>>,
    /// The folders that may manage any of the cloud tenants.
    pub(super) doubts: BTreeSet<String>,
}

impl Holdings {
    pub(super) fn new(
        platform: &Platform,
        cloud: Cloud,
        account: &str,
        units: Vec<UnitState>,
        problems: &mut Diagnostics,
    ) -> Self {
        let (platform, (claims, users, budgets, blocks, doubts)) =
            (platform.clone(), Default::default());
        let mut all =
            Self { platform, cloud, units: Vec::new(), claims, users, budgets, blocks, doubts };
        let mut unsure = BTreeMap::new();
        for (index, unit) in units.iter().enumerate() {
            match &unit.objects {
                Ok(objects) if objects.is_empty() && unit.may_make_tenant => {
                    unsure.insert(&unit.name, "its state is empty");
                }
                Ok(objects) => {
                    for object in objects {
                        if all.add(index, unit, object, account).is_none() {
                            unsure.insert(&unit.name, "its state has one without an id");
                        }
                    }
                }
                Err(cause) => {
                    let error = Diagnostic::unplaced(format!(
                        "cannot read the state of `{}`: {cause}",
                        unit.name
                    ));
                    let matters = unit.may_make_tenant || unit.tenant.is_some();
                    problems.absorb(if matters { error } else { error.into_warning() });
                    all.doubts.extend(matters.then(|| unit.name.clone()));
                }
            }
        }
        // One of the repository's tenants stands for some cloud tenant, even if it does not make that.
        let claimants = all.claims.values().flatten().map(|claim| &claim.unit);
        let told = claimants.chain(all.users.values().flatten()).map(|index| &units[*index]);
        let doubted =
            units.iter().filter(|unit| unit.objects.is_err() || unsure.contains_key(&unit.name));
        let settled: BTreeSet<_> = told.chain(doubted).flat_map(|unit| &unit.tenant).collect();
        for tenant in
            units.iter().flat_map(|unit| &unit.tenant).filter(|own| !settled.contains(own))
        {
            unsure.insert(tenant, "nothing in its state names one");
        }
        for (folder, why) in unsure {
            let message = format!("cannot tell which cloud tenant `{folder}` has: {why}");
            let help =
                "deploy it; until then, heeler reports no tenant of its platform as unmanaged";
            problems.absorb(Diagnostic::unplaced(message).with_help(help).into_warning());
            all.doubts.insert(folder.clone());
        }
        Self { units, ..all }
    }

    /// `None` for a tenant without an id.
    fn add(
        &mut self,
        index: usize,
        unit: &UnitState,
        object: &Tracked,
        account: &str,
    ) -> Option<()> {
        if Some(&*object.kind) == self.cloud.account_resource() {
            let (id, name) = objects::identity(self.cloud, object)?;
            let (address, module) = (object.address.to_string(), object.module.clone());
            let owner = Owner { unit: unit.path.clone(), address, module };
            self.claims.entry(id).or_default().push(Claim {
                unit: index,
                owner,
                name: name.into(),
            });
        } else if let Some((id, budget)) = objects::budget(object, account) {
            self.users.entry(id.clone()).or_default().insert(index);
            self.budgets.entry(id).or_default().push(budget);
        } else if let Some(id) = objects::place(self.cloud, object) {
            self.users.entry(id).or_default().insert(index);
        }
        Some(())
    }

    /// Links each of the platform's `tenants`. Returns those that its units have and it has not listed.
    pub(crate) fn link<'a>(
        &self,
        tenants: impl Iterator<Item = &'a mut CloudTenant>,
        prove_gone: impl Fn(&str) -> Answer<String>,
    ) -> Vec<CloudTenant> {
        let (mut listed, makers) = (BTreeSet::new(), self.makers());
        for tenant in tenants {
            tenant.link = Some(self.link_of(tenant, &makers));
            listed.insert(tenant.id.to_lowercase());
        }
        let unlisted = |(id, claims): (&String, &Vec<Claim>)| {
            let claim = claims.iter().find(|claim| self.units[claim.unit].is_own)?;
            let tenant = CloudTenant::new(&self.platform, self.cloud, id, &claim.name);
            let (standing, reason) = match prove_gone(id) {
                Ok(proof) => (Standing::Gone, proof),
                Err(doubt) => (Standing::Unknown, doubt),
            };
            let link =
                Link { standing, reason: Some(reason.clone()), ..self.link_of(&tenant, &makers) };
            Some(CloudTenant { tags: Err(reason), link: Some(link), ..tenant })
        };
        self.claims.iter().filter(|(id, _)| !listed.contains(*id)).filter_map(unlisted).collect()
    }

    /// The repository's tenants that make a cloud tenant of their own.
    fn makers(&self) -> BTreeSet<&String> {
        self.claims.values().flatten().flat_map(|claim| &self.units[claim.unit].tenant).collect()
    }

    fn link_of(&self, tenant: &CloudTenant, makers: &BTreeSet<&String>) -> Link {
        let keys: Vec<String> =
            [tenant.id.to_lowercase()].into_iter().chain(tenant.number.clone()).collect();
        let claims = self.claims.get(&keys[0]).map_or(&[][..], Vec::as_slice);
        let units: BTreeSet<usize> = match claims {
            [] => keys.iter().flat_map(|key| self.users.get(key)).flatten().copied().collect(),
            _ => claims.iter().map(|claim| claim.unit).collect(),
        };
        let (standing, reason) = match (claims, &tenant.closure, self.doubts.first()) {
            ([_, ..], Some(state), _) => (Standing::Gone, Some(format!("its state is {state}"))),
            ([_, ..], None, _) => (Standing::Managed, None),
            ([], _, Some(folder)) => {
                let others = if self.doubts.len() > 1 { " or another unit" } else { "" };
                (Standing::Unknown, Some(format!("`{folder}`{others} may manage it")))
            }
            ([], Some(_), None) => (Standing::Closed, None),
            ([], None, None) if units.is_empty() => (Standing::Unmanaged, None),
            ([], None, None) => (Standing::Used, None),
        };
        // A tenant that has an account of its own is only a guest in others, such as a network's hub.
        let residents = units.iter().flat_map(|index| &self.units[*index].tenant);
        let residents: BTreeSet<_> =
            residents.filter(|own| !claims.is_empty() || !makers.contains(own)).collect();
        let blocks: Answer<Vec<_>> =
            residents.iter().flat_map(|own| self.blocks.get(*own)).cloned().collect();
        let budgets = keys.iter().flat_map(|key| self.budgets.get(key)).flatten();
        let lowest = budgets.min_by(|one, other| one.amount.total_cmp(&other.amount));
        let unread = self.units.iter().find(|unit| unit.objects.is_err()).map(|unit| &unit.name);
        Link {
            standing,
            owner: claims.first().map(|claim| claim.owner.clone()),
            units: units.iter().map(|index| self.units[*index].name.clone()).collect(),
            blocks: match &reason {
                Some(doubt) if standing == Standing::Unknown && units.is_empty() => {
                    Err(doubt.clone())
                }
                _ => blocks.map(|each| each.concat()),
            },
            budget: match (lowest, unread.or(self.doubts.first().filter(|_| claims.is_empty()))) {
                (None, Some(folder)) => Err(format!("`{folder}` may have one")),
                _ => Ok(lowest.cloned()),
            },
            reason,
        }
    }
}
