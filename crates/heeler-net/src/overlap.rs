//! Ranges that share an address.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use heeler_repo::Cloud;
use heeler_syntax::Diagnostic;

use crate::doubt::Match;
use crate::flaw::{Flaw, Kind};
use crate::model::{Extent, Network, Role};
use crate::{Model, Origin, Pool, Range};

/// Two ranges that share an address, each with where it is declared.
pub struct Overlap {
    pub sides: [(Arc<Origin>, Range); 2],
}

impl Model {
    /// A network and those that it is peered with as a whole, unless there are none.
    fn circle_of(&self, network: &Network) -> BTreeSet<usize> {
        let peerings = network.peerings.iter().map(|index| &self.peerings[*index]);
        let whole =
            peerings.filter(|own| own.doubt.is_none() && own.exchange.is_whole == Match::Yes);
        whole.flat_map(|peering| [peering.from, peering.to]).collect()
    }

    pub(crate) fn overlaps(&self, pools: &[Pool]) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        self.for_each_overlap(pools, |later, earlier, why| {
            flaws.push(describe(later, earlier, why))
        });
        flaws
    }

    /// The pairs that [`flaws`](Self::flaws) reports.
    pub fn overlapping_ranges(&self, pools: &[Pool]) -> Vec<Overlap> {
        let mut found = Vec::new();
        self.for_each_overlap(pools, |later, earlier, _| {
            let side = |extent: &Extent| Some((Arc::clone(&extent.origin), extent.known()?));
            let sides = side(later).zip(side(earlier));
            found.extend(sides.map(|sides| Overlap { sides: sides.into() }));
        });
        found
    }

    fn for_each_overlap(
        &self,
        pools: &[Pool],
        mut visit: impl FnMut(&Extent, &Extent, Option<&str>),
    ) {
        let mut report = |extents: Vec<&Extent>, why: Option<&str>| {
            for (later, earlier) in overlapping(extents) {
                visit(later, earlier, why);
            }
        };
        let mut by_root: BTreeMap<(&Path, bool), Vec<&Extent>> = BTreeMap::new();
        let circles: Vec<_> = self.networks.iter().map(|own| self.circle_of(own)).collect();
        for (index, network) in self.networks.iter().enumerate() {
            let of_subnets = || self.subnet_extents(network);
            report(self.extents_of(index).collect(), Some("in one network"));
            if network.cloud != Cloud::Gcp {
                report(of_subnets().collect(), Some("in one network"));
            }
            // All that a spoke could show, its hub shows too.
            let is_spoke = circles[index].len() == 2
                && circles[index].iter().any(|peer| circles[*peer].len() > 2);
            if !is_spoke {
                report(
                    circles[index].iter().flat_map(|member| self.extents_of(*member)).collect(),
                    Some("and the networks are peered, or share a hub"),
                );
            }

            // Any two networks in auto mode have the same block, and nobody chose it.
            let own = network
                .extents
                .iter()
                .filter(|extent| extent.role != Role::Automatic)
                .map(|extent| (extent, false));
            for (extent, is_subnet) in own.chain(of_subnets().map(|extent| (extent, true))) {
                by_root.entry((&extent.origin.root.path, is_subnet)).or_default().push(extent);
            }
        }
        for pool in pools {
            let is_inside = |extent: &&Extent| {
                !extent.origin.root.is_sample
                    && extent.role != Role::Automatic
                    && extent.known().is_some_and(|range| pool.holds(range))
            };
            report(
                (0..self.networks.len())
                    .flat_map(|network| self.extents_of(network))
                    .filter(is_inside)
                    .collect(),
                Some(&format!("and both are taken from the pool `{}`", pool.name)),
            );
        }
        by_root.into_values().for_each(|extents| report(extents, None));
    }
}

/// `why` says what makes the overlap an error.
fn describe(later: &Extent, earlier: &Extent, why: Option<&str>) -> Flaw {
    let [ours, theirs] = [later, earlier]
        .map(|extent| extent.known().map(|range| range.to_string()).unwrap_or_default());
    let (own_root, other_root) = (&later.origin.root, &earlier.origin.root);
    let base = match own_root.path.ancestors().find(|folder| other_root.path.starts_with(folder)) {
        // From its own folder, the other root would go unnamed.
        Some(shared) if other_root != own_root && shared == other_root.path => {
            shared.parent().unwrap_or(shared)
        }
        shared => shared.unwrap_or(Path::new("")),
    };
    let owner = earlier.origin.name(base);
    let other = if earlier.role == Role::Automatic {
        format!("the block {theirs} that `{owner}` takes in auto mode")
    } else {
        format!("{theirs} of `{owner}`")
    };
    let message = format!(
        "{ours} of `{}` overlaps {other}, {}",
        later.origin.address,
        why.unwrap_or("so the two networks can never be connected")
    );
    let mut error = Diagnostic::error(later.origin.span, message)
        .with_help("`heeler net next` gives a free range");
    if earlier.origin.span != later.origin.span {
        error = error.with_label(earlier.origin.span, "the other range");
    }
    Flaw::new(
        Kind::Overlap,
        &later.origin,
        if why.is_some() { error } else { error.into_warning() },
    )
}

/// Each extent that overlaps one before it in the source, with the first of those.
///
/// Two ranges with prefixes either nest or are apart, so one sweep with a stack finds all.
fn overlapping(mut extents: Vec<&Extent>) -> Vec<(&Extent, &Extent)> {
    extents.retain(|extent| extent.is_certain);
    if extents.len() < 2 {
        return Vec::new();
    }
    // The block of auto mode comes first, so that the subnet is the one to be reported.
    extents.sort_by(|a, b| {
        (a.role != Role::Automatic, a.origin.order())
            .cmp(&(b.role != Role::Automatic, b.origin.order()))
    });
    let mut ranges: Vec<(Range, usize)> = extents
        .iter()
        .enumerate()
        .filter_map(|(order, extent)| Some((extent.known()?, order)))
        .collect();
    ranges.sort_by_key(|(range, order)| (range.is_v6, range.first, Reverse(range.last), *order));
    // The first extent among those around each, and among those inside it, itself included.
    let (mut around, mut inside): (Vec<usize>, Vec<usize>) =
        (0..extents.len()).map(|order| (order, order)).unzip();
    let mut parents = Vec::with_capacity(ranges.len());
    let mut open: Vec<(Range, usize)> = Vec::new();
    for (range, order) in ranges {
        while open.pop_if(|(outer, _)| !outer.contains(range)).is_some() {}
        if let Some((_, outer)) = open.last() {
            around[order] = around[order].min(around[*outer]);
            parents.push((order, *outer));
        }
        open.push((range, order));
    }
    parents
        .into_iter()
        .rev()
        .for_each(|(inner, outer)| inside[outer] = inside[outer].min(inside[inner]));
    let first = |order: usize| around[order].min(inside[order]);
    (0..extents.len())
        .filter(|order| first(*order) < *order)
        .map(|order| (extents[order], extents[first(order)]))
        .collect()
}
