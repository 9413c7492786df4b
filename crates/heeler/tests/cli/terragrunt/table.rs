//! The table of flags, against the docs and against Terragrunt's own help.

use crate::sandbox::{Sandbox, project_root};

#[test]
fn the_docs_have_the_current_table() {
    let generated = Sandbox::new().heeler(".", "manual terragrunt").succeeds().stdout;
    assert!(
        generated == std::fs::read_to_string(project_root().join("docs/terragrunt.md")).unwrap(),
        "run `cargo run -q -p heeler -- manual terragrunt > docs/terragrunt.md`"
    );
}

/// The first word of each entry under a heading that ends in `ending`.
fn entries<'h>(help: &'h str, ending: &str) -> Vec<&'h str> {
    let sections = help.split("\n\n").filter_map(|section| section.trim_start().split_once('\n'));
    let wanted = sections.filter(|(heading, _)| heading.to_lowercase().ends_with(ending));
    wanted
        .flat_map(|(_, body)| body.lines())
        .filter(|line| line.starts_with("   ") && !line.starts_with("    "))
        .collect()
}

#[test]
fn the_table_decides_every_command_flag_and_variable_in_terragrunts_help() {
    let sandbox = Sandbox::new();
    let reference = heeler_terragrunt::reference();
    let parse = |command: &str, flag: &str| {
        let words = format!("{command} {flag}").split_whitespace().map(str::to_owned).collect();
        heeler_terragrunt::Line::parse(words, &heeler_terragrunt::Variables::new([]))
    };
    let (mut pending, mut flags) = (vec![String::new()], 0);
    while let Some(command) = pending.pop() {
        let help = sandbox.terragrunt(".", &format!("{command} --help")).succeeds().stdout;
        if parse(&command, "").is_err() {
            assert!(reference.contains(&format!("| `{}` |", command.trim())), "{command}");
            continue;
        }
        let name =
            |entry: &str| entry.split([' ', ',']).find(|it| !it.is_empty()).unwrap().to_owned();
        for shortcut in entries(&help, "shortcuts:") {
            assert!(
                parse(&name(shortcut), "").is_ok_and(|line| line.warning().is_none()),
                "{shortcut}"
            );
        }
        let inner = entries(&help, "commands:").into_iter().filter(|_| command != " run");
        pending.extend(inner.map(|entry| format!("{command} {}", name(entry))));
        for entry in entries(&help, "options:") {
            for flag in entry.split("  ").nth(1).unwrap().split(", ") {
                // With a value that has no effect, even a flag that is refused parses.
                let given = match flag.trim().split_once(" value") {
                    Some((flag, _)) => format!("{flag}=x"),
                    None => format!("{}=false", name(flag)),
                };
                let is_refused = || {
                    reference
                        .split("## Flags that are refused")
                        .nth(1)
                        .unwrap()
                        .contains(&format!("`{} ", name(flag)))
                };
                assert!(parse(&command, &given).is_ok() || is_refused(), "{command} {flag}");
                flags += 1;
            }
            if let Some((_, variable)) = entry.rsplit_once("[$") {
                let variable = variable.trim_end().trim_end_matches(']');
                assert!(reference.contains(&format!("`{variable}`")), "{command} {variable}");
            }
        }
    }
    assert!(flags > 700, "{flags}");
}
