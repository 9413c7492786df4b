//! Where the code sets a managed tenant's tags.

use heeler_repo::{Lock, Repository, Tenant};
use heeler_syntax::Span;

use crate::link::Owner;

const TAGS: &str = "tags";

/// The block that makes a cloud tenant.
pub struct TagsInCode {
    pub tenant: Tenant,
    /// Its name in the tenant.
    pub block: String,
    /// Its `tags`, or else its call.
    pub span: Option<Span>,
    /// Whether it has the input `tags`, which `tenant set` can change.
    pub takes_tags: bool,
}

/// `None` if `owner` is in no block of a tenant, or that code cannot be read.
pub fn tags_in_code(repository: &Repository<'_>, owner: &Owner) -> Option<TagsInCode> {
    let (tenant, unit) = (repository.tenant_around(&owner.unit)?, repository.inside(&owner.unit));
    let members = tenant.members(repository, &Lock::default()).ok()?;
    let call = owner.module.split(['.', '[']).nth(1);
    let member = members.iter().find(|member| {
        member.used.unit == unit && (member.used.is_isolated || call == Some(&member.used.name))
    })?;
    let arguments = member.arguments(repository, &members).ok()?;
    let given = arguments.iter().find(|own| own.name == TAGS && !own.is_setting);
    Some(TagsInCode {
        block: member.used.name.clone(),
        span: given.and_then(|own| own.span).or(member.span(repository).ok()?),
        takes_tags: member.block.as_ref().is_some_and(|own| own.module.variable(TAGS).is_some()),
        tenant,
    })
}
