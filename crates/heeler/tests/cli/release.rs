//! Installing heeler, and its generated manual. `scripts/test-release` has the tests that compile.

use std::fs;

use crate::sandbox::{Ran, Sandbox, project_root};

fn release(sandbox: &Sandbox, arguments: &[&str]) -> Ran {
    let script = project_root().join("scripts/release");
    sandbox.command(script.to_str().unwrap(), ".").args(arguments).output().unwrap().into()
}

#[test]
fn the_archive_holds_a_heeler_that_stands_alone() {
    let sandbox = Sandbox::new();
    let ran = release(&sandbox, &["--binary", env!("CARGO_BIN_EXE_heeler"), "--out", "my dist"]);
    let archive = ran.succeeds().stdout.trim_end().to_owned();
    let name = archive.rsplit('/').next().unwrap().strip_suffix(".tar.gz").unwrap();
    assert!(name.starts_with(concat!("heeler-", env!("CARGO_PKG_VERSION"), "-")), "{name}");
    assert_eq!(fs::read_dir(sandbox.path("my dist")).unwrap().count(), 2);
    let checker = if cfg!(target_os = "macos") { "shasum" } else { "sha256sum" };
    sandbox.run(checker, "my dist", &format!("-c {name}.tar.gz.sha256")).succeeds();

    let listed = sandbox.run("tar", "my dist", &format!("-xvzf {name}.tar.gz -C ..")).succeeds();
    let files = walkdir::WalkDir::new(sandbox.path(name)).sort_by_file_name().into_iter().flatten();
    let files: Vec<_> = files
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.path().strip_prefix(sandbox.path(name)).unwrap().display().to_string())
        .collect();
    let expected = [
        ("bin/heeler", ""),
        ("share/bash-completion/completions/heeler", "complete -o"),
        ("share/doc/heeler/LICENSE", "Apache License"),
        ("share/fish/vendor_completions.d/heeler.fish", "--command heeler"),
        ("share/man/man1/heeler.1", ".TH HEELER 1"),
        ("share/zsh/site-functions/_heeler", "#compdef heeler"),
    ];
    assert_eq!(files, expected.map(|(path, _)| path), "{}", listed.stdout);
    for (path, text) in expected {
        assert!(sandbox.read(format!("{name}/{path}")).contains(text), "{path}");
    }

    let heeler = sandbox.path(name).join("bin/heeler").display().to_string();
    sandbox.run(&heeler, ".", "init --example ../example").succeeds();
    sandbox.run(&heeler, "../example", "kit import aws/bootstrap").succeeds();
    let hubs = fs::read_to_string(project_root().join("kit/aws/bootstrap/README.md")).unwrap();
    assert_eq!(sandbox.read("../example/kit/aws/bootstrap/README.md"), hubs);
}

#[test]
fn a_release_from_bad_input_leaves_no_archive() {
    let sandbox = Sandbox::new();
    release(&sandbox, &["--binary", "missing", "--out", "dist"]).exits(2).says("is not heeler");
    release(&sandbox, &["--out"]).exits(2).says("Usage");
    release(&sandbox, &["--unknown", "x"]).exits(2).says("Usage");
    assert!(!sandbox.path("dist").exists());
}

#[test]
fn the_command_reference_is_current() {
    let generated = Sandbox::new().heeler(".", "manual markdown").succeeds().stdout;
    assert!(
        generated == fs::read_to_string(project_root().join("docs/commands.md")).unwrap(),
        "run `cargo run -q -p heeler -- manual markdown > docs/commands.md`"
    );
}

#[test]
fn both_manuals_have_every_command_that_help_lists() {
    let sandbox = Sandbox::new();
    let [man, markdown] =
        ["manual man", "manual markdown"].map(|own| sandbox.heeler(".", own).succeeds().stdout);
    let (mut pending, mut found) = (vec![String::new()], 0);
    while let Some(command) = pending.pop() {
        let help = sandbox.heeler(".", &format!("{command} --help")).succeeds().stdout;
        if let Some((_, list)) = help.split_once("\nCommands:\n") {
            let lines = list.lines().take_while(|line| !line.is_empty());
            let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
            let names = names.filter(|name| !matches!(*name, "" | "help"));
            pending.extend(names.map(|name| format!("{command} {name}")));
        } else {
            assert!(man.contains(&format!(".SS \"heeler{command}\"\n")), "{command}");
            assert!(markdown.contains(&format!("## heeler{command}\n")), "{command}");
            found += 1;
        }
    }
    assert_eq!(man.matches("\n.SS ").count(), found);
    assert_eq!(markdown.matches("\n## heeler ").count(), found);
    assert_eq!(man.matches(r"\-\-working\-dir\fR \fI").count(), 1, "a global option is told once");
}

#[test]
fn the_readmes_finding_is_real_and_passes_validate() {
    let root = r#"resource "aws_security_group" "web" {}

module "firewall" {
  source    = "./firewall"
  group_ids = [aws_security_group.web.id]
}
"#;
    let firewall = r#"variable "group_ids" { type = list(string) }
resource "aws_security_group_rule" "https" {
  for_each = toset(var.group_ids)

  security_group_id = each.value
  type              = "egress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_blocks       = ["10.0.0.0/8"]
}
"#;
    let sandbox = Sandbox::with(&[("main.tf", root), ("firewall/main.tf", firewall)]);
    let readme = fs::read_to_string(project_root().join("README.md")).unwrap();
    let shown = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    sandbox.heeler(".", "check").exits(1).says(shown);
    sandbox.run("tofu", ".", "init").succeeds();
    sandbox.run("tofu", ".", "validate").succeeds();
}
