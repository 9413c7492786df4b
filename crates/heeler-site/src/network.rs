//! The network page: who owns each range, the pools, and the expectations.

use std::collections::HashMap;
use std::sync::Arc;

use heeler_net::{Claim, Doubt, Origin, Range, Verified};
use heeler_repo::Role;
use heeler_units::relative;
use serde_json::{Value, json};

use crate::Result;
use crate::address::Link;
use crate::estate::{Estate, Unit};
use crate::pages::{Page, Pages};
use crate::pools::map_of;
use crate::topology::picture_of;

/// Finds the unit that declares something.
pub(crate) struct Owners<'a> {
    pub estate: &'a Estate<'a>,
    pub claims: Vec<Claim>,
    units: HashMap<&'a str, usize>,
    /// The others that each range overlaps, by the address of its origin.
    overlaps: HashMap<(*const Origin, Range), Vec<Value>>,
}

/// The rows of what one tenant takes, or may take.
#[derive(Clone, Default)]
pub(crate) struct Ranges {
    pub known: Vec<Value>,
    pub unread: Vec<Value>,
}

const MOST_OVERLAPS: usize = 5;

impl<'a> Owners<'a> {
    pub(crate) fn new(estate: &'a Estate<'a>) -> Self {
        let units = estate.units.iter().map(|unit| &*unit.path).zip(0..).collect();
        let claims = estate.subject.networks.claims();
        let mut owners = Self { estate, claims, units, overlaps: HashMap::new() };
        for overlap in estate.subject.networks.overlapping_ranges(estate.subject.pools) {
            let [one, other] = &overlap.sides;
            for ((own, own_range), (origin, range)) in [(one, other), (other, one)] {
                let entry = json!({ "range": range.to_string(), "owner": owners.link(origin) });
                let listed = owners.overlaps.entry((Arc::as_ptr(own), *own_range)).or_default();
                if listed.len() < MOST_OVERLAPS && !listed.contains(&entry) {
                    listed.push(entry);
                }
            }
        }
        owners
    }

    fn path(&self, origin: &Origin) -> String {
        relative(&origin.root.path, &self.estate.subject.repository.root)
    }

    fn unit(&self, origin: &Origin) -> Option<&Unit> {
        Some(&self.estate.units[*self.units.get(&*self.path(origin))?])
    }

    pub(crate) fn tenant(&self, origin: &Origin) -> Option<usize> {
        self.unit(origin)?.tenant
    }

    pub(crate) fn is_test(&self, origin: &Origin) -> bool {
        self.unit(origin).is_some_and(|unit| unit.role == Some(Role::Test))
    }

    pub(crate) fn link(&self, origin: &Origin) -> Link {
        let path = self.path(origin);
        match self.units.get(&*path) {
            Some(unit) => self.estate.link_to_unit(*unit),
            None => self.estate.link_to_module(&path),
        }
    }

    fn row(&self, claim: &Claim) -> Option<Value> {
        let range = *claim.range.as_ref().ok()?;
        Some(json!({
            "range": range.to_string(),
            "span": format!("{} {} {}", if range.is_v6 { 128 } else { 32 }, range.first, range.last),
            "overlaps": self.overlaps.get(&(Arc::as_ptr(&claim.origin), range)),
            "kind": claim.kind,
            "cloud": claim.cloud.name(),
            "owner": self.link(&claim.origin),
            "address": claim.origin.address,
        }))
    }

    /// A reason may quote the source, so the page gives only the place and the remedy.
    fn unread_row(&self, (origin, doubt): (&Origin, &Doubt)) -> Value {
        let remedy = self.estate.markdown.description(doubt.remedy, "");
        json!({ "owner": self.link(origin), "address": origin.address, "remedy": remedy })
    }
}

/// In the order of [`Estate::tenants`].
pub(crate) fn ranges_by_tenant(owners: &Owners<'_>) -> Vec<Ranges> {
    let Owners { estate, claims, .. } = owners;
    let mut ranges = vec![Ranges::default(); estate.tenants.len()];
    for claim in claims {
        if let Some(tenant) = owners.tenant(&claim.origin) {
            ranges[tenant].known.extend(owners.row(claim));
        }
    }
    for unread in estate.subject.networks.unread_ranges(claims) {
        if let Some(tenant) = owners.tenant(unread.0) {
            ranges[tenant].unread.push(owners.unread_row(unread));
        }
    }
    ranges
}

pub(crate) fn write(owners: &Owners<'_>, pages: &mut Pages) -> Result {
    let Owners { estate, claims, .. } = owners;
    let subject = estate.subject;
    let unread = subject.networks.unread_ranges(claims).map(|own| owners.unread_row(own));
    let content = json!({
        "picture": picture_of(owners).layout(),
        "pools": subject.pools.iter().map(|pool| map_of(pool, claims)).collect::<Vec<_>>(),
        "ranges": claims.iter().filter_map(|claim| owners.row(claim)).collect::<Vec<_>>(),
        "expectations": subject.expectations.iter().map(|flow| expectation(estate, flow)).collect::<Vec<_>>(),
        "unread": unread.collect::<Vec<_>>(),
        "has_unread_expectations": subject.has_unread_expectations,
    });
    let detail = "Hubs, spokes, peerings, pools and expectations";
    pages.add(
        &Page {
            template: "network",
            href: "network.html",
            title: "Network",
            detail,
            keywords: "address ranges",
        },
        content,
    )
}

fn expectation(estate: &Estate<'_>, flow: &Verified) -> Value {
    let answer = flow.answer.as_ref().ok();
    let folder = relative(&flow.base, &estate.subject.repository.root);
    json!({
        "source": if folder == "." { "The whole repository" } else { &folder },
        "from": flow.from,
        "to": flow.to,
        "service": flow.service.to_string(),
        "reason": flow.reason,
        "wanted": flow.wanted.name(),
        "found": answer.map_or("unknown", |answer| answer.verdict.name()),
        "by": answer.and_then(|answer| answer.by.as_ref()).map(|rule| rule.name(&flow.base)),
        "holds": flow.holds(),
        "doubt": flow.doubt().map(|(reason, remedy)| {
            let remedy = remedy.map(|remedy| format!("; {remedy}")).unwrap_or_default();
            format!("{reason}{remedy}")
        }),
    })
}
