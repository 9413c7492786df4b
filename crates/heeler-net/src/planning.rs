//! Which ranges are taken, and which is the next free one.

use std::sync::Arc;

use heeler_repo::Cloud;

use crate::model::{Extent, Role};
use crate::{Doubt, Model, Origin, Range};

/// Address space that networks take their ranges from.
#[derive(Clone, Debug)]
pub struct Pool {
    pub name: String,
    pub ranges: Vec<Range>,
}

pub struct Claim {
    pub range: Result<Range, Doubt>,
    pub origin: Arc<Origin>,
    pub cloud: Cloud,
    /// `network`, `subnet`, `secondary` or `auto-mode`.
    pub kind: &'static str,
}

/// The positions of two networks.
type Peers = (usize, usize);

pub struct Usage {
    /// What is left of the pool, in order.
    pub free: Vec<Range>,
    /// From 0 to 1.
    pub share_used: f64,
}

impl Pool {
    pub fn holds(&self, range: Range) -> bool {
        self.ranges.iter().any(|own| own.shared_with(range).is_some())
    }

    pub fn usage(&self, claims: &[Claim]) -> Usage {
        let taken = || claims.iter().filter_map(|claim| claim.range.as_ref().ok().copied());
        let free: Vec<Range> =
            self.ranges.iter().flat_map(|range| range.without(taken())).collect();
        let size = |ranges: &[Range]| ranges.iter().map(|range| range.size()).sum::<f64>();
        Usage { share_used: 1.0 - size(&free) / size(&self.ranges), free }
    }
}

impl Usage {
    /// The first free range with this prefix length.
    pub fn next(&self, prefix: u32) -> Option<Range> {
        self.free.iter().find_map(|free| {
            let hosts = u128::MAX.checked_shr(128 - free.bits().checked_sub(prefix)?).unwrap_or(0);
            let first = free.first.checked_add(hosts)? & !hosts;
            Some(Range { first, last: first | hosts, ..*free })
                .filter(|range| free.contains(*range))
        })
    }
}

impl Model {
    /// Every range, in order of address. Those that could not be read come last.
    pub fn claims(&self) -> Vec<Claim> {
        let claim = |extent: &Extent, cloud, level| {
            let kind = match extent.role {
                Role::Primary => level,
                Role::Secondary => "secondary",
                Role::Automatic => "auto-mode",
            };
            Claim { range: extent.range.clone(), origin: Arc::clone(&extent.origin), cloud, kind }
        };
        let mut claims = Vec::new();
        for network in &self.networks {
            claims.extend(
                network.extents.iter().map(|extent| claim(extent, network.cloud, "network")),
            );

            // Where a subnet is does not matter if all of its network is taken anyway.
            let is_covered = network.cloud != Cloud::Gcp && network.origin.is_some();
            claims.extend(
                self.subnet_extents(network)
                    .filter(|extent| extent.range.is_ok() || !is_covered)
                    .map(|extent| claim(extent, network.cloud, "subnet")),
            );
        }
        claims.sort_by_key(|claim| {
            claim.range.as_ref().map_or((2, 0, std::cmp::Reverse(0)), |range| {
                (u8::from(range.is_v6), range.first, std::cmp::Reverse(range.last))
            })
        });
        claims
    }

    /// Modules that were not read, and resources that heeler cannot look into. They may hold more ranges.
    pub fn unread(&self) -> &[(Arc<Origin>, Doubt)] {
        &self.unread
    }

    /// Each of `claims` that could not be read, and each piece of code that may hold a range.
    pub fn unread_ranges<'a>(
        &'a self,
        claims: &'a [Claim],
    ) -> impl Iterator<Item = (&'a Origin, &'a Doubt)> {
        let ranges =
            claims.iter().filter_map(|claim| Some((&*claim.origin, claim.range.as_ref().err()?)));
        ranges.chain(self.unread.iter().map(|(origin, doubt)| (&**origin, doubt)))
    }

    /// The networks, each as its origin, and the pairs of them that some peering joins.
    pub fn topology(&self) -> (Vec<Option<&Arc<Origin>>>, Vec<Peers>) {
        let mut pairs: Vec<_> = self
            .peerings
            .iter()
            .filter(|peering| peering.doubt.is_none())
            .map(|peering| (peering.from.min(peering.to), peering.from.max(peering.to)))
            .collect();
        pairs.sort_unstable();
        pairs.dedup();
        (self.networks.iter().map(|network| network.origin.as_ref()).collect(), pairs)
    }
}
