//! `heeler lsp` with a real editor, set up as the manual says.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Ran, Sandbox, project_root};

const NETWORK: &str = "variable \"name\" {}\n\noutput \"id\" {\n  value = \"net-${var.name}\"\n}\n";
const APP: &str = "dependency \"net\" {\r\n  config_path = \"../net\"\r\n}\r\n\r\ninputs = {\r\n  label = \"\u{1f680} ${dependency.net.outputs.id}\"\r\n}\r\n";

#[test]
fn neovim_shows_a_finding_a_hover_and_a_jump_between_units() {
    let sandbox = Sandbox::with(&[
        ("net/terragrunt.hcl", "inputs = { name = \"blue\" }\n"),
        ("net/main.tf", NETWORK),
        ("app/terragrunt.hcl", APP),
        ("app/main.tf", "variable \"label\" {}\n\noutput \"label\" {\n  value = var.label\n}\n"),
    ]);
    let manual = std::fs::read_to_string(project_root().join("docs/editors.md")).unwrap();
    let setup = manual.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    std::fs::write(sandbox.outside("init.lua"), setup).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_heeler")).parent().unwrap();
    let mut nvim = sandbox.command("nvim", ".");
    nvim.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    nvim.args(["--headless", "-i", "NONE", "-n", "-u"]).arg(sandbox.outside("init.lua"));
    nvim.arg("-l").arg(project_root().join("crates/heeler/tests/cli/lsp/session.lua"));
    let seen = Ran::from(nvim.output().unwrap()).succeeds().json();

    assert_eq!(seen["hover"], json!(["```hcl", "# app", "\"net-blue\"", "```"]));
    assert_eq!(seen["jump"], json!({"file": "net/main.tf", "line": "output \"id\" {"}));
    let finding = json!({"code": "missing-dependency-output", "text": "dependency.net.outputs.id"});
    assert_eq!(seen["finding"], finding);
    assert_eq!(sandbox.read("net/main.tf"), NETWORK);
}

#[test]
fn the_exit_code_tells_how_the_session_ended() {
    let sandbox = Sandbox::new();
    let session = |methods: &[&str]| {
        let mut server =
            sandbox.command("heeler", ".").arg("lsp").stdin(Stdio::piped()).spawn().unwrap();
        let mut input = server.stdin.take().unwrap();
        for method in methods {
            let mut message = json!({"jsonrpc": "2.0", "method": method, "params": {}});
            if ["initialize", "shutdown"].contains(method) {
                message["id"] = json!(method);
            }
            write!(input, "Content-Length: {}\r\n\r\n{message}", message.to_string().len())
                .unwrap();
        }
        drop(input);
        Ran::from(server.wait_with_output().unwrap())
    };
    session(&["initialize", "initialized", "shutdown", "exit"]).exits(0);
    session(&["initialize", "initialized", "textDocument/didOpen"]).exits(1);
    session(&[]).exits(2).says("an editor runs this command");
}
