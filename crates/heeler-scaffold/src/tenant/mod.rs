//! Makes tenants, and changes the blocks that they have.

mod add;
mod given;
mod import;
mod inline;
mod isolated;
mod leftovers;
mod mending;
mod needs;
mod order;
mod outlook;
mod placing;
mod provider_file;
mod relocation;
mod remove;
mod set;
mod wiring;

use std::path::PathBuf;

use heeler_repo::{BlockId, Result, Tenant, Use, known_source, no_such, refusal};
use heeler_syntax::format;
use heeler_units::Location;

use crate::draft::Draft;
use crate::names::{check_unit_name, quoted_list};
use crate::skeleton::refuse_existing;
use crate::unit::{INCLUDE_PLATFORM, SOURCE_IN_PLACE, require_backend};

pub use add::{Addition, add_block};
pub use import::{Dialect, Imported, Spreadsheet};
pub use mending::Mend;
pub use order::{FreeRanges, Fulfilment, order_block};
pub use outlook::{Outlook, Standing, Supply, Wishes};
pub use relocation::Relocation;
pub use remove::{Doomed, Leftovers, purge_block, remove_block};
pub use set::{Revision, set_inputs};
pub use wiring::Wire;

pub fn new_tenant(draft: &mut Draft<'_>, tenant: &Tenant) -> Result {
    check_unit_name("tenant", &tenant.name)?;
    require_backend(draft, &tenant.platform)?;
    refuse_existing(draft, &tenant.path())?;
    if let Some(outer) = draft.tenant_around(&draft.absolute(&tenant.path())) {
        return Err(refusal(
            format!("`{}` would lie inside the tenant `{}`", tenant.name, outer.name),
            "choose another name",
        ));
    }
    let config = format!(
        "{INCLUDE_PLATFORM}\n\
         # This folder, in a copy of the whole repository, so the module paths in main.tf also work in an editor.\n\
         terraform {{\nsource = {SOURCE_IN_PLACE}\n}}\n\ninputs = {{}}\n"
    );
    draft.write(&tenant.config(), format(&config));
    let main = "# The blocks of this tenant, which share one state. `heeler tenant add` appends to this file.\n";
    draft.write(&format!("{}/main.tf", tenant.path()), main.to_owned());
    Ok(())
}

/// The position among `uses` of the one that `typed` means: a block's id, or its name in the tenant.
fn find_member(tenant: &Tenant, uses: &[Use], typed: &str) -> Result<usize> {
    let id = BlockId::parse(typed).ok();
    let is_meant =
        |used: &Use| id.as_ref().map_or_else(|| used.is_named(typed), |id| used.block == *id);
    let found: Vec<usize> = (0..uses.len()).filter(|index| is_meant(&uses[*index])).collect();
    match found[..] {
        [only] => Ok(only),
        [] => {
            let known = uses.iter().map(|used| {
                if typed.contains('/') { used.block.to_string() } else { used.name.clone() }
            });
            let mut error = no_such("block", typed, known);
            error.message += &format!(" in the tenant `{}`", tenant.name);
            Err(error.into())
        }
        _ => Err(refusal(
            format!("the tenant has `{typed}` more than once"),
            format!("name one of {}", quoted_list(found.iter().map(|index| &uses[*index].name))),
        )),
    }
}

/// Where the relative sources of its module calls start. `None` if it deploys another folder's code.
fn base_of(tenant: &Tenant, draft: &Draft<'_>) -> Result<Option<PathBuf>> {
    let (directory, own) = (tenant.path(), draft.absolute(&tenant.path()));
    draft.read_unit(&directory, |unit| {
        let Some(source) = known_source(unit)? else { return Ok(None) };
        let Location::Local(root) = &source.location else { return Ok(None) };
        if draft.local_path(&root.join(&source.subdirectory)) != directory {
            return Ok(None);
        }
        // A copy of the tenant alone has no kit, so its paths climb out of the cache.
        let has_kit = matches!(draft.local_path(root).as_str(), "" | ".");
        Ok(Some(if has_kit {
            own.clone()
        } else {
            source.working_directory(&unit.cache_directory()?, &own)
        }))
    })
}
