//! Finding units and stacks.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use heeler_fs::{Entry, Files, Kind};
use heeler_syntax::Diagnostic;

use crate::{Evaluated, Workspace};

pub const CONFIG_FILE: &str = "terragrunt.hcl";
pub const STACK_FILE: &str = "terragrunt.stack.hcl";
pub const CACHE_DIRECTORY: &str = ".terragrunt-cache";

pub const CONFIG_FILES: [&str; 2] = ["terragrunt.hcl.json", CONFIG_FILE];
const NEVER_SEARCHED: [&str; 3] = [".git", ".terraform", CACHE_DIRECTORY];

/// The configuration file that makes `directory` a unit.
pub fn config_in(workspace: &Workspace, directory: &Path) -> Option<PathBuf> {
    CONFIG_FILES
        .iter()
        .map(|name| directory.join(name))
        .find(|path| workspace.files().is_file(path))
        .or_else(|| workspace.adopted_config(directory))
}

/// The folders of all units in and below `root`, sorted.
pub fn find_units(files: &dyn Files, root: &Path) -> Evaluated<Vec<PathBuf>> {
    folders_with(files, root, &CONFIG_FILES)
}

pub fn find_stacks(files: &dyn Files, root: &Path) -> Evaluated<Vec<PathBuf>> {
    folders_with(files, root, &[STACK_FILE])
}

fn folders_with(files: &dyn Files, root: &Path, names: &[&str]) -> Evaluated<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = pending.pop() {
        let entries = files.list(&folder).map_err(|error| {
            Diagnostic::unplaced(format!("cannot search `{}` for units: {error}", folder.display()))
        })?;
        if folder != root && is_checkout_store(&folder, &entries) {
            continue;
        }
        for Entry { name, kind } in entries {
            let is_among = |names: &[&str]| names.iter().any(|own| name == *own);
            match kind {
                Kind::Folder if !is_among(&NEVER_SEARCHED) => pending.push(folder.join(name)),
                Kind::Folder => {}
                _ => found.extend(is_among(names).then(|| folder.clone())),
            }
        }
    }
    found.sort();
    found.dedup();
    Ok(found)
}

/// Whether this holds a unit's working copies in a `download_dir`. Each has its `terragrunt.hcl`.
///
/// Other things may lie beside them, such as a state that a relative backend path has put there.
fn is_checkout_store(folder: &Path, entries: &[Entry]) -> bool {
    folder.file_name().is_some_and(is_hash)
        && entries.iter().any(|entry| entry.kind == Kind::Folder && is_hash(&entry.name))
}

/// Whether `name` can be a SHA-1 digest in URL-safe Base64, whose last digit has two bits to spare.
fn is_hash(name: &OsStr) -> bool {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let bytes = name.as_encoded_bytes();
    bytes.len() == 27
        && bytes.iter().all(is_digit)
        && bytes.iter().any(u8::is_ascii_uppercase)
        && b"AEIMQUYcgkosw048".contains(&bytes[26])
}

#[cfg(test)]
mod tests {
    use heeler_fs::Overlay;

    use super::*;

    #[test]
    fn working_copies_are_no_units_whatever_lies_beside_them() {
        let store = "/r/a/.downloads/aw5ZDldRe2jcv72jRDphGSTi1OI";
        let long = "/r/a-name-of-just-27-character/a-name-of-just-27-character";
        let files = [
            "/r/a/terragrunt.hcl".to_owned(),
            format!("{store}/fKpodoBydniUeLCbV2790EijpMo/modules/one/terragrunt.hcl"),
            format!("{store}/kept/only.json"),
            format!("{long}/terragrunt.hcl"),
        ];
        let files = Overlay::in_memory(files.iter().map(|path| (PathBuf::from(path), b"")));
        assert_eq!(find_units(&files, Path::new("/r")).unwrap(), ["/r/a", long].map(PathBuf::from));
    }
}
