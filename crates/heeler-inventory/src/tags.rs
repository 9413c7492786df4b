//! Which tenants have which tags.

use std::collections::HashSet;

use crate::tenant::CloudTenant;

/// Of the tenants whose tags were read.
pub struct Coverage<'a> {
    pub key: String,
    pub percentage: f64,
    pub lacking: Vec<&'a CloudTenant>,
}

/// In the order in which they first appear.
pub(crate) fn keys_of<'a>(tenants: impl IntoIterator<Item = &'a CloudTenant>) -> Vec<String> {
    let mut seen = HashSet::new();
    let tags = tenants.into_iter().flat_map(|tenant| tenant.tags.iter().flatten());
    tags.map(|(key, _)| key).filter(|key| seen.insert(*key)).cloned().collect()
}

/// For each of `keys`, or without any, for each that a tenant has. The most common comes first.
pub fn coverage<'a>(tenants: &'a [CloudTenant], keys: &[String]) -> Vec<Coverage<'a>> {
    let total = tenants.iter().filter(|tenant| tenant.tags.is_ok()).count();
    let of = |key: String| {
        let lacking: Vec<_> =
            tenants.iter().filter(|tenant| tenant.has_tag(&key) == Some(false)).collect();
        let percentage = 100.0 * (total - lacking.len()) as f64 / total.max(1) as f64;
        Coverage { key, percentage, lacking }
    };
    let keys = if keys.is_empty() { keys_of(tenants) } else { keys.to_vec() };
    let mut all: Vec<_> = keys.into_iter().map(of).collect();
    all.sort_by_key(|own| own.lacking.len());
    all
}
