//! The catalog with the blocks that only a hub has.

use heeler_repo::{
    BlockDetails, BlockId, BlockSummary, Lock, Repository, Result, describe_block, summarize_block,
};
use heeler_syntax::Diagnostics;

use crate::block::obtain_block;
use crate::draft::Draft;
use crate::hub::Hub;

/// The kit's blocks and the hub's. One that cannot be read is left out, and added to `problems`.
pub fn list_blocks(
    repository: &Repository<'_>,
    hub: &Hub,
    problems: &mut Diagnostics,
) -> Result<Vec<BlockSummary>> {
    let (lock, own) = (Lock::load(repository)?, repository.blocks());
    let mut scratch = Draft::for_reading(&repository.root, repository.workspace);
    let mut summary = |id: &BlockId| {
        for path in id.readmes().iter().filter(|_| !own.contains(id)) {
            if let Some(readme) = hub.files(repository, path)?.remove(path) {
                scratch.write(path, readme);
            }
        }
        summarize_block(&scratch, &lock, id).map(|(summary, _)| summary)
    };
    let listed = |id| summary(id).map_err(|errors| problems.absorb(errors)).ok();
    Ok(own.union(&hub.blocks()).filter_map(listed).collect())
}

/// A tenant that cannot be read is left out, and added to `problems`.
pub fn show_block(
    repository: &Repository<'_>,
    hub: &Hub,
    id: &BlockId,
    problems: &mut Diagnostics,
) -> Result<BlockDetails> {
    let mut scratch = Draft::for_reading(&repository.root, repository.workspace);
    let block = obtain_block(&mut scratch, hub, id)?;
    describe_block(&scratch, &block, &repository.uses(problems))
}

/// Shows a block of the hub to the workspace as if it were in the kit, until the draft is dropped.
pub fn reveal_block<'a>(repository: &Repository<'a>, hub: &Hub, id: &BlockId) -> Result<Draft<'a>> {
    let mut scratch = Draft::for_reading(&repository.root, repository.workspace);
    obtain_block(&mut scratch, hub, id)?;
    scratch.reveal()?;
    Ok(scratch)
}
