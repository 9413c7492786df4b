//! Paths from the repository's root, and the ids that become parts of them.

use std::path::Path;

use heeler_syntax::is_identifier;
use heeler_units::CONFIG_FILE;

use crate::error::{Result, refusal};

/// The id of something below `shelf`, which may be typed as its path.
pub fn id_below<'a>(shelf: &str, typed: &'a str) -> Result<&'a str> {
    let id = typed.trim_end_matches('/');
    let id = id.strip_prefix(shelf).and_then(|rest| rest.strip_prefix('/')).unwrap_or(id);
    let is_safe = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c))
    };
    if id.split('/').all(is_safe) {
        return Ok(id);
    }
    Err(refusal(
        format!("`{}` is not an id", typed.escape_debug()),
        format!(
            "an id is a path below `{shelf}/`, made of letters, digits, `-`, `_` and `.`, with no `..`"
        ),
    ))
}

/// Whether `path` is `folder` or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `name` as a name in HCL.
pub fn identifier(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if is_identifier(&name) { name } else { format!("_{name}") }
}

pub fn config_of(unit: &str) -> String {
    format!("{unit}/{CONFIG_FILE}")
}

/// Whether the unit at `path`, as seen from its foundation, is only ever tested.
pub fn is_test_unit(path: &Path) -> bool {
    TEST_UNITS.iter().any(|name| path.ends_with(name))
        || path.iter().any(|part| part.as_encoded_bytes().ends_with(b".test"))
}

/// Whether `path`, as seen from the repository's root, is only there to be copied into a foundation.
pub fn is_kit_template(path: &Path) -> bool {
    path.starts_with("kit") && path.iter().any(|part| part == "template")
}

pub const TENANTS: &str = "tenants";

/// The names of the units that only run tests.
pub const TEST_UNITS: [&str; 2] = ["test", "e2e"];

/// The outermost `tenants` folder that `path` is or lies in, within the repository at `root`.
pub fn tenants_folder<'a>(path: &'a Path, root: &Path) -> Option<&'a Path> {
    let parts: Vec<_> = path.strip_prefix(root).ok()?.iter().collect();
    // A foundation or a platform may be called `tenants` too.
    let ids = match parts[..] {
        [top, _, next, ..] if top == "foundations" && next == "platforms" => 4,
        [top, ..] if top == "foundations" => 2,
        _ => 0,
    };
    let depth = parts.iter().skip(ids).position(|part| *part == TENANTS)? + ids;
    path.ancestors().nth(parts.len() - depth - 1)
}
