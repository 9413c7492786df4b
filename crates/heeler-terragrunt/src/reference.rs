//! `--help` and `docs/terragrunt.md`, from the tables.

use heeler_units::TERRAGRUNT_VERSION;

use crate::Command;
use crate::commands::{COMMANDS, FORMER_COMMANDS, FORMER_SHORTCUTS, REFUSED_COMMANDS, SHORTCUTS};
use crate::flags::{Fate, Flag, Takes};
use crate::table::FLAGS;

fn quoted<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

fn usage(flag: &Flag) -> String {
    let alias = flag.alias.map(|it| format!(", {}{it}", if it.len() == 1 { "-" } else { "--" }));
    let value = if flag.takes == Takes::Nothing { "" } else { " VALUE" };
    format!("--{}{}{value}", flag.name, alias.unwrap_or_default())
}

/// The flags that work in `command`, after the list of commands if none is given.
pub fn help(command: Command) -> String {
    let mut text = format!("heeler, with the command line of Terragrunt {TERRAGRUNT_VERSION}\n\n");
    let name = if command == Command::Help { "COMMAND" } else { command.name() };
    text += &format!("Usage: terragrunt {name} [FLAGS]\n\n");
    for (_, names, about) in COMMANDS.iter().filter(|it| [Command::Help, it.0].contains(&command)) {
        text += &format!("  {:16}{about}\n", names[0]);
    }
    if matches!(command, Command::Help | Command::Run) {
        text += &format!("\nThese need no `run`: {}\n", SHORTCUTS.replace(' ', ", "));
    }
    text += "\nFlags:\n";
    for flag in FLAGS.iter().filter(|flag| flag.is_for(command) && flag.fate == Fate::Works) {
        text += &format!("  {:38}{}\n", usage(flag), flag.note);
    }
    text + "\n`heeler manual terragrunt` also lists the flags that are ignored or refused.\n"
}

/// The commands that take `flag`, in few words.
fn takers(flag: &Flag) -> String {
    let commands = COMMANDS.iter().map(|row| row.0).filter(|command| flag.is_for(*command));
    let like_run = [Command::StackGenerate, Command::StackRun, Command::StackOutput];
    let like_run = [&like_run[..], &[Command::Render, Command::Info]].concat();
    let is_for_runs = like_run.iter().all(|command| flag.is_for(*command));
    match commands.clone().count() {
        0 => "Only a variable".to_owned(),
        count if count == COMMANDS.len() => "All".to_owned(),
        _ => {
            let others = commands.filter(|command| !is_for_runs || !like_run.contains(command));
            let names = quoted(others.map(Command::name));
            if is_for_runs { names.replacen("`run`", "Runs", 1) } else { names }
        }
    }
}

fn row(flag: &Flag) -> String {
    let commands = COMMANDS.iter().map(|row| row.0).filter(|command| flag.is_for(*command));
    let mut variables: Vec<String> =
        commands.flat_map(|it| flag.present_variables(Some(it))).collect();
    variables.extend(flag.variable(None).filter(|_| flag.commands.is_empty()));
    variables.extend(flag.opposite.map(|name| format!("{name}=false")));
    variables.sort();
    variables.dedup();
    let name = if flag.commands.is_empty() { String::new() } else { quoted([usage(flag)]) };
    let mut note = flag.note.to_owned();
    if !note.starts_with("heeler") {
        note[..1].make_ascii_uppercase();
    }
    let (variables, old_names) = (quoted(variables), quoted(flag.old_names));
    format!("| {name} | {variables} | {old_names} | {} | {note} |\n", takers(flag))
}

pub fn reference() -> String {
    let flags = |fate, last: &str| {
        let rows: String = FLAGS.iter().filter(|flag| flag.fate == fate).map(row).collect();
        format!(
            "| Flag | Variable | Former name | Commands | {last} |\n|---|---|---|---|---|\n{rows}"
        )
    };
    let commands: String = COMMANDS
        .iter()
        .map(|(_, names, about)| format!("| {} | {about} |\n", quoted(*names)))
        .collect();
    let former: String =
        FORMER_COMMANDS.iter().map(|(old, now)| format!("| `{old}` | `{now}` |\n")).collect();
    let refused: String =
        REFUSED_COMMANDS.iter().map(|(name, help)| format!("| `{name}` | {help} |\n")).collect();
    format!(
        "# Terragrunt's command line

`heeler manual terragrunt` writes this page from the table that heeler reads the command line by. Do not edit it.

This is what heeler takes under the name `terragrunt`, and as `heeler terragrunt`.
[Compatibility](compatibility.md) tells how to switch, and what differs from Terragrunt {TERRAGRUNT_VERSION}.

## Commands

| Command | Does |
|---|---|
{commands}| {} | The same as `run -- COMMAND` |

These were dropped before Terragrunt 1.0, and work with a warning:

| Command | Means |
|---|---|
{former}| {} | `run -- COMMAND` |

These are refused:

| Command | Instead |
|---|---|
{refused}
## Flags that work

A flag outranks its variable. A former name such as `include-dir` works, with a warning, as the flag
`--terragrunt-include-dir` and as the variable `TERRAGRUNT_INCLUDE_DIR`. So does `--terragrunt-` before a
present name. \"Runs\" stands for `run` and its shortcuts, `render`, `info print`, and `stack generate`, `run` and
`output`.

{}
## Flags that have no meaning here

heeler accepts and ignores these.

{}
## Flags that are refused

heeler stops at these before it does anything, unless they have their default value.

{}",
        quoted(SHORTCUTS.split(' ')),
        quoted(FORMER_SHORTCUTS.split(' ')),
        flags(Fate::Works, "Effect"),
        flags(Fate::Accepted, "Why"),
        flags(Fate::Refused, "Instead"),
    )
}
