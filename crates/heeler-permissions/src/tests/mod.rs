//! Blocks and backplanes that exist only in memory.

mod grants;
mod hub;
mod needs;
mod tables;
mod trust;

use std::path::Path;
use std::sync::Arc;

use heeler_fs::Overlay;
use heeler_module::Tree;
use heeler_project::{Project, Request, in_parallel};
use heeler_units::Workspace;

const ROOT: &str = "/repository";

/// Calls `work` with the module in `folder`, among `files`.
fn with_tree<T: Send>(
    files: &[(impl AsRef<Path>, impl AsRef<[u8]>)],
    folder: &str,
    work: impl FnOnce(&Project<'_>, &Arc<Tree>) -> T + Send,
) -> T {
    let root = Path::new(ROOT);
    let files = files.iter().map(|(path, text)| (root.join(path), text.as_ref()));
    let workspace = Workspace::new(Overlay::in_memory(files));
    let request = Request { directory: root.into(), base: root.into(), ..Request::default() };
    let offline = |_: &_| Err("it has not been downloaded".to_owned());
    let project = Project::new(&workspace, &request, &offline, &[root.into()]);
    in_parallel(|| work(&project, &project.tree(&root.join(folder)).unwrap())).unwrap()
}
