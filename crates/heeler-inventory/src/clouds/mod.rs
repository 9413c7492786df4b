//! The calls to each cloud, and the shapes of their replies.

mod api;
mod aws;
mod azure;
mod gcp;

use heeler_repo::Cloud;

pub(crate) use api::{Api, Settings};

use crate::Answer;
use crate::tenant::CloudTenant;

/// Lists a platform's tenants, in the order of their names.
pub(crate) fn open(settings: &Settings) -> Answer<(Box<dyn Api>, Vec<CloudTenant>)> {
    let (api, mut tenants) = match settings.cloud {
        Cloud::Aws => aws::open(settings),
        Cloud::Azure => azure::open(settings),
        Cloud::Gcp => gcp::open(settings),
        Cloud::Local => Err("it is on no cloud".to_owned()),
    }?;
    tenants.sort_by_cached_key(|tenant| (tenant.name.to_lowercase(), tenant.id.clone()));
    // One that is moved during the walk can turn up twice.
    tenants.dedup_by(|one, other| one.id == other.id);
    Ok((api, tenants))
}
