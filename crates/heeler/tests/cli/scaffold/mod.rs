//! From an empty folder to a deployed tenant.

mod clouds;
mod deleting;
mod hubs;
mod kit;
mod life;
mod new_blocks;
mod orders;
mod removal;
mod tenants;
mod tutorial;
mod updates;
mod versions;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::sandbox::{Ran, Sandbox};

const PLATFORM: &str = "foundations/dev/platforms/lab";
const SHOP: &str = "foundations/dev/platforms/lab/tenants/shop";
const DEPLOY: &str = "foundation deploy --auto-approve";
const ADD_TENANT: &str = "tenant add shop local/tenant --set name=shop --set admins.team=team@example.com \
    --set tags.owner=shop --set tags.cost-center=1 --set tags.environment=dev";
const ADD_BUDGET: &str =
    "tenant add shop local/budget --set monthly_budget_amount=5 --set contact_emails=a@example.com";

impl Sandbox {
    /// Runs each heeler command at the root, and demands that it succeeds.
    #[track_caller]
    fn all(&self, commands: &[&str]) {
        for command in commands {
            self.heeler(".", command).succeeds();
        }
    }

    /// `more` are arguments that may hold spaces.
    fn heeler_with(&self, arguments: &str, more: &[&str]) -> Ran {
        self.command("heeler", ".")
            .args(arguments.split_whitespace())
            .args(more)
            .output()
            .unwrap()
            .into()
    }

    /// Everything in the repository but git's own files.
    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let walk = walkdir::WalkDir::new(&self.root)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git");
        let read = |entry: walkdir::DirEntry| {
            (entry.path().to_owned(), std::fs::read(entry.path()).unwrap_or_default())
        };
        walk.flatten().map(read).collect()
    }

    /// Demands that the command fails with `message`, and changes nothing.
    #[track_caller]
    fn refuses(&self, arguments: &str, message: &str) {
        let before = self.contents();
        let ran = self.heeler(".", arguments).says(message);
        assert!(matches!(ran.code, Some(1 | 2)), "{arguments}: {:?}", ran.code);
        assert!(self.contents() == before, "{arguments} changed a file");
    }
}

/// The local platform `lab`, with the empty tenant `shop`.
fn lab() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.all(&[
        "init",
        "foundation new dev",
        "platform new lab --type local",
        "tenant new shop",
    ]);
    sandbox
}

fn deploy_everything(sandbox: &Sandbox) {
    sandbox.all(&["foundation deploy --bootstrap --auto-approve", DEPLOY]);
}

/// Writes a block of the test's own straight into the kit.
fn own_block(sandbox: &Sandbox, name: &str, code: &str) {
    sandbox.write(&format!("kit/local/buildingblocks/{name}/buildingblock/main.tf"), code);
}
