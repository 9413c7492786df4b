//! Folds like tenants together, so that a picture stays small however many there are.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::estate::Estate;

const MOST_GROUPS: usize = 10;

pub(crate) struct Group {
    /// Positions in [`Estate::tenants`].
    pub tenants: Vec<usize>,
    /// What they have in common.
    pub caption: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness<'a> {
    /// `None` if they could not be read.
    blocks: Option<BTreeSet<&'a str>>,
    /// The units outside the tenant that it depends on, another tenant's included.
    needs: BTreeSet<usize>,
    is_needed: bool,
}

fn likeness<'a>(estate: &'a Estate<'_>, position: usize) -> Likeness<'a> {
    let tenant = &estate.tenants[position];
    let units = || tenant.units.iter().map(|unit| &estate.units[*unit]);
    let is_outside = |unit: &usize| estate.units[*unit].tenant != Some(position);
    let blocks = tenant.uses.iter().map(|used| &*used.block.name);
    Likeness {
        blocks: (!tenant.is_unread).then(|| blocks.collect()),
        needs: units().flat_map(|unit| &unit.dependencies).copied().filter(is_outside).collect(),
        is_needed: units().flat_map(|unit| &unit.dependants).any(is_outside),
    }
}

/// Two tenants of which one leads to the other never share a group, as that would draw a cycle.
pub(crate) fn fold(estate: &Estate<'_>, tenants: impl Iterator<Item = usize>) -> Vec<Group> {
    let mut alike: BTreeMap<Likeness<'_>, Vec<usize>> = BTreeMap::new();
    for position in tenants {
        alike.entry(likeness(estate, position)).or_default().push(position);
    }
    let group = |(likeness, tenants): (Likeness<'_>, _)| {
        let caption = match likeness.blocks {
            None => "could not be read".to_owned(),
            Some(blocks) if blocks.is_empty() => "no blocks".to_owned(),
            Some(blocks) => Vec::from_iter(blocks).join(", "),
        };
        Group { tenants, caption }
    };
    let (needed, last): (Vec<_>, Vec<_>) = alike.into_iter().partition(|(own, _)| own.is_needed);
    let mut groups: Vec<Group> = last.into_iter().map(group).collect();
    groups.sort_by_key(|group| Reverse(group.tenants.len()));
    if groups.len() > MOST_GROUPS {
        let rare = groups.split_off(MOST_GROUPS - 1);
        let caption = format!("{} other combinations", rare.len());
        groups.push(Group {
            tenants: rare.into_iter().flat_map(|group| group.tenants).collect(),
            caption,
        });
    }
    groups.extend(needed.into_iter().map(group));
    groups
}
