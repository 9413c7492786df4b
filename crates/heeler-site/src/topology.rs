//! The picture of hubs, spokes and peerings.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use heeler_net::{Claim, Origin};
use heeler_repo::Half;

use crate::address::Link;
use crate::network::Owners;
use crate::picture::{Node, Picture};

/// More networks than this with the same peers are drawn as one.
const MOST_ALIKE: usize = 8;

struct Topology<'a> {
    owners: &'a Owners<'a>,
    /// `None` for one that the repository only refers to.
    networks: Vec<Option<&'a Arc<Origin>>>,
    peers: Vec<Vec<usize>>,
    /// By root and address.
    ranges: HashMap<(&'a Path, &'a str), Vec<String>>,
    has_several_foundations: bool,
}

pub(crate) fn picture_of(owners: &Owners<'_>) -> Picture {
    let (networks, mut pairs) = owners.estate.subject.networks.topology();
    // A peering with a test's network must not make a hub look like a spoke.
    let is_test = |network: &usize| networks[*network].is_some_and(|own| owners.is_test(own));
    pairs.retain(|(a, b)| !is_test(a) && !is_test(b));
    let mut ranges: HashMap<_, Vec<_>> = HashMap::new();
    for Claim { origin, range, .. } in &owners.claims {
        if let Ok(range) = range {
            ranges
                .entry((&*origin.root.path, &*origin.address))
                .or_default()
                .push(range.to_string());
        }
    }
    let mut peers = vec![Vec::new(); networks.len()];
    for (a, b) in &pairs {
        peers[*a].push(*b);
        peers[*b].push(*a);
    }
    let has_several_foundations = owners.estate.subject.repository.foundations().len() > 1;
    Topology { owners, networks, peers, ranges, has_several_foundations }.draw(&pairs)
}

impl Topology<'_> {
    fn draw(&self, pairs: &[(usize, usize)]) -> Picture {
        let mut alike: BTreeMap<&[usize], Vec<usize>> = BTreeMap::new();
        for network in (0..self.networks.len()).filter(|own| self.is_shown(*own)) {
            alike.entry(&self.peers[network]).or_default().push(network);
        }
        let (mut picture, mut node_of) = (Picture::default(), HashMap::new());
        for (peers, members) in alike {
            let stack =
                (members.len() > MOST_ALIKE).then(|| picture.add(stack_of(members.len(), peers)));
            for member in members {
                node_of.insert(member, stack.unwrap_or_else(|| picture.add(self.node(member))));
            }
        }
        for (a, b) in pairs {
            let (hub, spoke) = if self.rank(*a) > self.rank(*b) { (a, b) } else { (b, a) };
            if let (Some(hub), Some(spoke)) = (node_of.get(hub), node_of.get(spoke)) {
                picture.join(*hub, *spoke);
            }
        }
        picture
    }

    /// A test's network is gone when the test ends.
    fn is_shown(&self, network: usize) -> bool {
        match self.networks[network] {
            Some(origin) => !self.owners.is_test(origin),
            None => !self.peers[network].is_empty(),
        }
    }

    /// Of two peers, the hub is the one with more peers, or else the one that is no tenant's.
    fn rank(&self, network: usize) -> (usize, bool, usize) {
        let is_shared = self.networks[network].is_none_or(|own| self.owners.tenant(own).is_none());
        (self.peers[network].len(), is_shared, network)
    }

    fn node(&self, network: usize) -> Node {
        let Some(origin) = self.networks[network] else {
            let (link, caption) =
                (Link::new("Another network", None), "defined elsewhere".to_owned());
            return Node { link, caption, style: "outside", is_stack: false };
        };
        let role = match self.peers[network].iter().map(|peer| self.rank(*peer)).min() {
            None => "network",
            Some(lowest) if lowest < self.rank(network) => "hub",
            Some(_) => "spoke",
        };
        let ranges = self.ranges.get(&(&*origin.root.path, &*origin.address));
        let detail = ranges.map_or_else(|| origin.address.clone(), |own| own.join(", "));
        let link = match self.owners.tenant(origin) {
            Some(tenant) => self.owners.estate.tenants[tenant].link(),
            None => shortened(self.owners.link(origin), self.has_several_foundations),
        };
        Node { link, caption: format!("{role} · {detail}"), style: role, is_stack: false }
    }
}

fn stack_of(count: usize, peers: &[usize]) -> Node {
    let (style, caption) = match peers {
        [] => ("network", "with no known peering"),
        _ => ("spoke", "with the same peers"),
    };
    let link = Link::new(format!("{count} {style}s"), "#ranges".to_owned());
    Node { link, caption: caption.to_owned(), style, is_stack: true }
}

/// The last folder of an owner that tells it from others, after the first if that is wanted.
fn shortened(Link { text, href }: Link, keeps_start: bool) -> Link {
    let is_telling = |part: &&str| Half::of(part.as_ref()).is_none();
    let name = text.rsplit_once("/tenants/").map(|(_, tenant)| tenant);
    let name = name.or_else(|| text.rsplit('/').find(is_telling)).unwrap_or(&text);
    match text.trim_start_matches("foundations/").split_once('/').filter(|_| keeps_start) {
        Some((start, _)) => Link::new(format!("{start}/{name}"), href),
        None => Link::new(name, href),
    }
}
