//! End-to-end tests. They need the tools that `scripts/test` installs, and fail without them.
#![allow(clippy::unwrap_used)]

mod aws;
mod bad_input;
mod check;
mod conformance;
mod destroying;
mod engines;
mod fleet;
mod foundation;
mod histories;
mod init;
mod inspect;
mod interrupts;
mod inventory;
mod live;
mod lsp;
mod migration;
mod moto;
mod net;
mod ownership;
mod providers;
mod release;
mod released;
mod roles;
mod running;
mod sandbox;
mod scaffold;
mod site;
mod sops;
mod sources;
mod state;
mod state_store;
mod terragrunt;
mod variables;

#[test]
fn every_test_file_is_listed() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(
            name == "main" || include_str!("main.rs").contains(&format!("mod {name};")),
            "{name}"
        );
    }
}
