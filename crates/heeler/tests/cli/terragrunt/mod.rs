//! heeler in the place of Terragrunt, and the commands of its own that came with that.

mod differential;
mod guards;
mod own_commands;
mod table;

use crate::sandbox::{Ran, Sandbox};

impl Sandbox {
    /// From here on, `terragrunt` is a link to heeler.
    pub(crate) fn switched_to_heeler(mut self) -> Self {
        let folder = self.outside("link");
        std::fs::create_dir(&folder).unwrap();
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_heeler"), folder.join("terragrunt"))
            .unwrap();
        self.set("PATH", &format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        self
    }

    fn shell(&self, directory: &str, script: &str) -> Ran {
        let mut command = self.command("bash", directory);
        command.args(["-o", "pipefail", "-c", script]).output().unwrap().into()
    }
}
