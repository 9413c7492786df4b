//! `tenant list` and the other commands that ask the clouds.

mod aws;
mod azure;
mod formats;
mod gcp;
mod join;
mod stand_in;

use serde_json::Value;

use crate::sandbox::{Ran, Sandbox};

const PLATFORMS: &str = "foundations/prod/platforms";

fn platform(sandbox: &Sandbox, id: &str, front_matter: &str) {
    sandbox.write(&format!("{PLATFORMS}/{id}/README.md"), &format!("---\n{front_matter}\n---\n"));
}

/// For each entry of the JSON result, the values at the `places` that spaces separate, joined by `|`.
#[track_caller]
fn lines(ran: &Ran, places: &str) -> Vec<String> {
    let line = |entry: &Value| {
        let cell = |place| match entry.pointer(&format!("/{place}")) {
            Some(Value::String(text)) => text.clone(),
            other => other.map_or_else(String::new, Value::to_string),
        };
        places.split(' ').map(cell).collect::<Vec<_>>().join("|")
    };
    ran.json().as_array().unwrap().iter().map(line).collect()
}
