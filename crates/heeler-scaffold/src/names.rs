//! The names and ids that users choose. Each becomes part of a path.

use std::path::Path;

use heeler_fs::Files;
use heeler_repo::{Result, TEST_UNITS, is_test_unit, refusal};
use serde::Serialize;

const LONGEST_NAME: usize = 64;

/// What a new name must keep to, for whoever checks one without heeler.
#[derive(Serialize)]
pub struct NameRules {
    longest: usize,
    /// Beside lower-case letters and digits, and never at either end.
    punctuation: &'static str,
    /// The folders that searches pass over.
    skipped: [&'static str; 3],
    skipped_ending: &'static str,
    /// The units that are never deployed.
    tests: [&'static str; 2],
}

pub const NAME_RULES: NameRules = NameRules {
    longest: LONGEST_NAME,
    punctuation: "_.-",
    skipped: ["template", "templates", "modules"],
    skipped_ending: ".test",
    tests: TEST_UNITS,
};

/// Checks the name of something new.
pub(crate) fn check_name(what: &str, name: &str) -> Result {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_valid = name.len() <= LONGEST_NAME
        && name.starts_with(is_plain)
        && name.ends_with(is_plain)
        && name.chars().all(|c| is_plain(c) || NAME_RULES.punctuation.contains(c));
    if !is_valid {
        return Err(refusal(
            format!("`{}` cannot be the name of a {what}", name.escape_debug()),
            format!(
                "use up to {LONGEST_NAME} lower-case letters, digits, `-`, `_` and `.`, with a letter or digit at each end"
            ),
        ));
    }
    refuse_skipped_name(what, name)
}

fn refuse_skipped_name(what: &str, name: &str) -> Result {
    if NAME_RULES.skipped.contains(&name) || name.ends_with(NAME_RULES.skipped_ending) {
        return Err(refusal(
            format!("`{}` cannot be the name of a {what}", name.escape_debug()),
            "searches pass over folders of that name; choose another",
        ));
    }
    Ok(())
}

/// Checks each folder of `to` that the tenant at `from` does not lie in already.
pub(crate) fn check_destination(files: &dyn Files, from: &Path, to: &Path) -> Result {
    for folder in to.ancestors().take_while(|folder| !from.starts_with(folder)) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if folder == to {
            check_unit_name("tenant", &name)?;
        } else if files.exists(folder) {
            // Its spelling is settled, but it must not hide the tenant.
            refuse_skipped_name("tenant's folder", &name)?;
        } else {
            check_name("tenant's folder", &name)?;
        }
    }
    Ok(())
}

/// Checks the name of a folder that will be deployed.
pub(crate) fn check_unit_name(what: &str, name: &str) -> Result {
    name.split('/').try_for_each(|part| check_name(what, part))?;
    if is_test_unit(Path::new(name)) {
        return Err(refusal(
            format!("`{name}` cannot be the name of a {what}"),
            "a unit named `test` or `e2e` is never deployed; choose another name",
        ));
    }
    Ok(())
}

/// As in `` `a`, `b` ``.
pub(crate) fn quoted_list<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| format!("`{item}`")).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_new_folder_of_a_destination_is_checked() {
        let home = Path::new("/modules/tenants");
        let files = heeler_fs::Overlay::in_memory(
            ["shop", "Legacy", "templates"].map(|name| (home.join(name).join("file"), "")),
        );
        let check =
            |to: &str| check_destination(&files, &home.join("shop"), &home.join(to)).is_ok();
        for to in ["store", "team/store", "Legacy/store", "test/store"] {
            assert!(check(to), "{to}");
        }
        for to in ["test", "a/e2e", "a.test/b", "modules/a", "templates/a", "Store", "A b/c"] {
            assert!(!check(to), "{to}");
        }
    }
}
