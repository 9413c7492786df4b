//! Finding the HCL files of a repository, and laying them out as Terragrunt does.

use std::path::{Path, PathBuf};

use heeler_fs::{Entry, Files, Kind};
use heeler_syntax::{Diagnostic, parse_body};

use crate::stack::GENERATED_DIRECTORY;
use crate::{CACHE_DIRECTORY, Evaluated, Workspace};

/// What is in these was copied or generated.
const LEFT_ALONE: [&str; 7] = [
    ".boilerplate",
    ".git",
    ".heeler",
    ".heeler-originals",
    ".terraform",
    CACHE_DIRECTORY,
    GENERATED_DIRECTORY,
];

/// The `.hcl` files in and below `root`, sorted, but for those in folders with a `skipped` name.
pub fn find_hcl_files(
    files: &dyn Files,
    root: &Path,
    skipped: &[String],
) -> Evaluated<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = pending.pop() {
        let entries = files.list(&folder).map_err(|error| {
            Diagnostic::unplaced(format!("cannot search `{}`: {error}", folder.display()))
        })?;
        for Entry { name, kind } in entries {
            let mut unwanted = skipped.iter().map(String::as_str).chain(LEFT_ALONE);
            let path = folder.join(&name);
            match kind {
                _ if unwanted.any(|own| name == own) => {}
                Kind::Folder => pending.push(path),
                _ if name.as_encoded_bytes().ends_with(b".hcl") => found.push(path),
                _ => {}
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Fails if `text`, the contents of `path`, does not parse.
pub fn formatted(workspace: &Workspace, path: &Path, text: &str) -> Evaluated<String> {
    let code = text.strip_prefix('\u{feff}').unwrap_or(text);
    let file = workspace.sources.add(path, code.to_owned());
    parse_body(file.id, &file.text).into_result()?;
    Ok(format!("{}{}", &text[..text.len() - code.len()], heeler_syntax::format(code)))
}
