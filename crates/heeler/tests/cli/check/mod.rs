//! `heeler check`

mod changed;
mod deploy;
mod deploys;
mod examples;
mod fix;
mod interface;
mod limits;
mod permissions;
mod policies;
mod provider_facts;
mod providers;
mod remote;
mod reports;
mod roots;
mod settings;
mod units;
mod versions;

use crate::sandbox::{Ran, Sandbox};

/// A root whose `count`, on line 4, is unknown until apply.
pub(crate) const UNKNOWN_COUNT: &str = r#"resource "terraform_data" "first" { input = "a" }

resource "terraform_data" "second" {
  count = terraform_data.first.output == "a" ? 1 : 0
}
"#;

impl Ran {
    /// `severity rule file:line` for each finding of a check with `--format json`.
    pub(crate) fn findings(&self) -> Vec<String> {
        let line = |found: &serde_json::Value| {
            let text = |field: &str| found[field].as_str().unwrap_or_default().to_owned();
            format!("{} {} {}:{}", text("severity"), text("rule"), text("file"), found["line"])
        };
        self.json()["findings"].as_array().unwrap().iter().map(line).collect()
    }
}

impl Sandbox {
    /// The findings that predict a failure, without the advice on design.
    pub(crate) fn check(&self, arguments: &str) -> Vec<String> {
        self.heeler(
            ".",
            &format!("check --select first-plan,units,comments --format json {arguments}"),
        )
        .findings()
    }
}

pub(crate) const NONE: [&str; 0] = [];
