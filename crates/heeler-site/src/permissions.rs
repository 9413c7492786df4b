//! What each block's backplane grants, as its page shows it.

use std::collections::BTreeMap;

use heeler_permissions::Grants;
use heeler_project::Project;
use heeler_repo::{BlockId, Half, Repository};
use serde_json::{Value, json};

/// For the blocks of the kit that have a backplane.
pub(crate) fn permissions_of(
    repository: &Repository<'_>,
    project: &Project<'_>,
) -> BTreeMap<BlockId, Value> {
    let shown = |id: BlockId| {
        let backplane = project.tree(&repository.absolute(&id.half(Half::Backplane)))?;
        let rights = Grants::of(project, &backplane).apply;
        let permissions = json!({
            "allowed": rights.named(),
            "withheld": rights.withheld(),
            "is_partial": rights.is_partial(),
        });
        Some((id, permissions))
    };
    repository.blocks().into_iter().filter_map(shown).collect()
}
