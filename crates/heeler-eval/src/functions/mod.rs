//! The function library of OpenTofu 1.11. Each file lists its signatures, then their bodies.

mod collections;
mod crypto;
mod encoding;
mod files;
mod format;
mod mappings;
mod network;
mod numbers;
mod opaque_collections;
mod opaque_texts;
mod outlines;
mod patterns;
mod recent;
mod sets;
mod signature;
mod strings;
mod time;
mod types;
mod yaml;

use std::collections::HashMap;
use std::sync::LazyLock;

pub(crate) use opaque_collections::merge_all;
pub(crate) use signature::{Function, Problem};
pub use yaml::decode_yaml;

static LIBRARY: LazyLock<HashMap<&str, &Function>> = LazyLock::new(|| {
    let groups = [
        collections::FUNCTIONS,
        crypto::FUNCTIONS,
        encoding::FUNCTIONS,
        files::FUNCTIONS,
        format::FUNCTIONS,
        mappings::FUNCTIONS,
        network::FUNCTIONS,
        numbers::FUNCTIONS,
        patterns::FUNCTIONS,
        sets::FUNCTIONS,
        strings::FUNCTIONS,
        time::FUNCTIONS,
        types::FUNCTIONS,
        yaml::FUNCTIONS,
    ];
    groups.into_iter().flatten().map(|function| (function.name, function)).collect()
});

pub(crate) fn find(name: &str) -> Option<&'static Function> {
    LIBRARY.get(name).copied()
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    LIBRARY.keys().copied()
}

/// Whether a call's result follows from its arguments alone, and not from files, time or chance.
pub fn is_pure_function(name: &str) -> bool {
    const IMPURE: [&str; 8] = [
        "abspath",
        "bcrypt",
        "pathexpand",
        "plantimestamp",
        "templatefile",
        "templatestring",
        "timestamp",
        "uuid",
    ];
    matches!(name, "can" | "try")
        || find(name).is_some() && !name.starts_with("file") && !IMPURE.contains(&name)
}
