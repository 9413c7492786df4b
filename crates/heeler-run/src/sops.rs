//! `sops_decrypt_file`, through the `sops` program, so that each of its kinds of key works.

use std::path::Path;
use std::process::Command;

use heeler_eval::decode_yaml;
use heeler_process::{Secrets, run_attached};
use heeler_value::{Marks, Value};

use crate::failure::Ending;
use crate::{Failure, Outcome, Session, files};

impl Session<'_> {
    /// The clear text of the file at `path`. From then on, each value in it is masked.
    pub(crate) fn decrypt(&self, path: &Path) -> Outcome<String> {
        // A hook or a dependency may rewrite the file during the run.
        let key = (path.to_owned(), files::digest(files::read(path)?));
        let text = self.decrypted.get_or_compute(key.clone(), || {
            let text = run_sops(path, &format!("decrypting `{}` with sops", self.name(path)))?;
            let secrets = secrets_in(path, &text);
            secrets.remember();
            self.decrypted_secrets.lock().absorb(&secrets);
            Ok(text)
        });
        // A dependency may yet create the key.
        text.inspect_err(|_| self.decrypted.forget(&key))
    }
}

fn run_sops(path: &Path, title: &str) -> Outcome<String> {
    let program = which::which("sops")
        .map_err(|_| Failure::new("the program `sops` is not on PATH; install it", ""))?;
    let mut command = Command::new(program);
    // Terragrunt reads no `.sops.yaml`, which could change the layout of the text.
    command.args(["--config", "/dev/null", "--decrypt"]).arg(path);
    let text = run_attached(&mut command, "`sops`")?.require_success(title, false)?.stdout;
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(Failure::new("the decrypted file is not text in UTF-8", ""));
    }
    Ok(text)
}

/// The values of a file, in the format that sops takes its name for. Its keys are no secrets.
fn secrets_in(path: &Path, text: &str) -> Secrets {
    let assigned = |line: &str| {
        let value = line.split_once('=')?.1.trim().trim_matches(['"', '\'']);
        (!matches!(value, "true" | "false")).then(|| Value::from(value.replace("\\n", "\n")))
    };
    let values = match path.extension().and_then(|extension| extension.to_str()) {
        Some("yaml" | "yml") => {
            let document = |text: &str| decode_yaml(text).unwrap_or_else(|_| Some(text.into()));
            Value::tuple(text.split("\n---\n").filter_map(document))
        }
        Some("env" | "ini") => Value::tuple(text.lines().filter_map(assigned)),
        _ => text.into(),
    };
    Secrets::marked_in(&values.marked(Marks::SENSITIVE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_values_of_each_format_are_masked_and_its_keys_are_not() {
        for (name, text) in [
            ("a.yaml", "database:\n    password: hunter2\n    tls: true\n"),
            ("a.yml", "database: 1\n---\npassword:\n  - |\n    first line\n    hunter2\n"),
            ("a.json", "{\n\t\"database\": {\"password\": \"hunter2\", \"tls\": true}\n}\n"),
            ("a.env", "database=true\r\npassword='hunter2'\r\n"),
            ("a.ini", "[database]\npassword = hunter2\n"),
            ("a.txt", "hunter2\n"),
        ] {
            let shown = secrets_in(Path::new(name), text).hide("database: password=hunter2 true");
            assert_eq!(shown, "database: password=(sensitive value) true", "{name}");
        }
    }
}
