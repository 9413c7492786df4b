//! `find`, `list` and `dag graph`, in Terragrunt's formats. They run nothing but git.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use heeler_run::{EngineCommand, resolve_ranges};
use heeler_syntax::{Diagnostic, Diagnostics, FileId, Span};
use heeler_units::{
    Context, Evaluated, Filters, Folders, GENERATED_DIRECTORY, Graph, Inert, Invocation, Kind,
    Node, Reads, Record, Unit, Workspace, find_stacks, find_units, relative,
};
use serde_json::{Value, json};
use termtree::{GlyphPalette, Tree};

use crate::{Command, Line};

/// What Terragrunt assumes when it does not write to a terminal.
const WIDTH: usize = 80;

/// Deeper than this, a tree of dependants starts again at its root.
const MAX_TREE_DEPTH: usize = 64;

struct Entry {
    directory: PathBuf,
    kind: Kind,
    path: String,
    dependencies: Vec<String>,
    is_excluded: bool,
    /// The further fields of `find --json`.
    details: serde_json::Map<String, Value>,
}

struct Lister<'a> {
    line: &'a Line,
    context: Context<'a>,
    root: &'a Path,
    /// The command that the queue is for, and whether its order is reversed.
    purpose: Option<EngineCommand>,
    warnings: Diagnostics,
}

/// The units and stacks below `root` that the filters of `line` take, and what could not be told.
pub fn chosen_folders(
    line: &Line,
    context: Context<'_>,
    root: &Path,
) -> Evaluated<(Folders, Filters, Diagnostics)> {
    let (workspace, options) = (context.workspace, line.options(root)?);
    let mut filters =
        Filters::load_from(workspace, root, &options.filter_files, line.filters(root)?)?;
    resolve_ranges(filters.all_mut(), root)?;
    let units = [find_units(workspace.files(), root)?, filters.deleted_units(workspace)].concat();
    let stacks = find_stacks(workspace.files(), root)?.into_iter().map(|it| (it, Kind::Stack));
    let mut found: Folders = units.into_iter().map(|it| (it, Kind::Unit)).chain(stacks).collect();
    let is_hidden = |folder: &Path| {
        let mut parts = folder.strip_prefix(root).unwrap_or(folder).iter();
        parts.any(|part| part.as_encoded_bytes().starts_with(b".") && part != GENERATED_DIRECTORY)
    };
    found.retain(|(folder, _)| !line.is_on("no-hidden") || !is_hidden(folder));
    let (chosen, doubts) = filters.choose(context, &found)?;
    Ok((chosen, filters, Diagnostics(doubts.all().cloned().collect())))
}

/// The text to print, and the warnings that go with it.
pub fn list(line: &Line, workspace: &Workspace, root: &Path) -> Evaluated<(String, Diagnostics)> {
    let format = match line.command {
        Command::Find => line.format(&["text", "json"])?,
        Command::List => line.format(&["text", "tree", "long", "dot"])?,
        _ => "dot",
    };
    let words: Option<Vec<String>> = line
        .text("queue-construct-as")
        .map(|it| it.split_whitespace().map(str::to_owned).collect());
    let purpose = words.as_deref().map(EngineCommand::typed).transpose()?;
    let invocation = &Invocation {
        original_command: purpose.as_ref().map_or("", EngineCommand::name).to_owned(),
        arguments: words.unwrap_or_default(),
        features: line.options(root)?.features,
        directory: root.to_owned(),
        ..Invocation::default()
    };
    let host = &Inert { forgives_unset_variables: true };
    let context = Context { workspace, host, invocation };
    let (chosen, filters, warnings) = chosen_folders(line, context, root)?;
    let deleted = filters.deleted_units(workspace);
    let mut lister = Lister { line, context, root, purpose, warnings };
    let mut entries = Vec::new();
    for (directory, kind) in chosen {
        let is_there = !deleted.contains(&directory);
        entries.push(lister.entry(directory, kind, is_there)?);
    }
    entries.sort_by(|a, b| a.directory.as_os_str().cmp(b.directory.as_os_str()));
    if lister.is_in_order() {
        entries = lister.in_order(entries);
    }
    entries.retain(|entry| !entry.is_excluded || format == "dot");
    let text = match (line.command, format) {
        (Command::Find, "json") => as_json(&entries, line.is_on("dependencies")),
        (Command::Find, _) => entries.iter().map(|entry| format!("{}\n", entry.path)).collect(),
        (_, "dot") => as_dot(&entries),
        (_, "long") => as_table(&entries, line.is_on("dependencies")),
        (_, "tree") if lister.is_in_order() => as_tree_of_dependants(&entries),
        (_, "tree") => as_tree_of_folders(&entries),
        _ => as_columns(&entries),
    };
    Ok((text, lister.warnings))
}

impl Lister<'_> {
    fn is_in_order(&self) -> bool {
        self.line.is_on("dag") || self.purpose.is_some() || self.line.command == Command::Graph
    }

    fn entry(&mut self, directory: PathBuf, kind: Kind, is_there: bool) -> Evaluated<Entry> {
        let (dependencies, is_excluded, details) = Default::default();
        let path = relative(&directory, self.root);
        let mut entry = Entry { directory, kind, path, dependencies, is_excluded, details };
        let is_read = self.is_in_order()
            || ["dependencies", "exclude", "include"].iter().any(|name| self.line.is_on(name));
        if kind == Kind::Unit && is_there && is_read {
            match self.describe(&mut entry) {
                // Terragrunt would run a command and know. It also lists a unit that it cannot read.
                Err(errors)
                    if errors.is_undecided() && errors.0.iter().any(|it| !it.labels.is_empty()) =>
                {
                    return Err(errors);
                }
                Err(errors) => {
                    errors.0.into_iter().for_each(|it| self.warnings.absorb(it.into_warning()))
                }
                Ok(()) => {}
            }
        }
        if self.line.is_on("reading") {
            let reads = Reads::tracked(self.context, &entry.directory, kind);
            let files: Vec<String> = reads.paths.iter().map(|it| relative(it, self.root)).collect();
            entry.details.extend((!files.is_empty()).then(|| ("reading".to_owned(), files.into())));
            if let Some(cause) = reads.doubt {
                let message = format!("`{}` may read further files: {cause}", entry.path);
                self.warnings.absorb(Diagnostic::unplaced(message).into_warning());
            }
        }
        Ok(entry)
    }

    fn describe(&self, entry: &mut Entry) -> Evaluated<()> {
        let (line, unit) = (self.line, Unit::load(self.context, &entry.directory)?);
        if line.is_on("include") && unit.has_includes() {
            let files =
                unit.labelled_includes().map(|(label, file)| (label, relative(file, self.root)));
            entry.details.insert("include".to_owned(), json!(BTreeMap::from_iter(files)));
        }
        if self.is_in_order() || line.is_on("dependencies") {
            entry.dependencies =
                unit.edges()?.iter().map(|edge| relative(&edge.directory, self.root)).collect();
            entry.dependencies.sort();
            entry.dependencies.dedup();
        }
        if line.is_on("exclude")
            && let Some(block) = unit.exclude_block()?
        {
            entry.details.insert("exclude".to_owned(), exclusion_as_json(&block)?);
        }
        if let Some(command) = &self.purpose {
            entry.is_excluded = unit.exclusion()?.is_some_and(|it| it.applies_to(command.name()));
        }
        Ok(())
    }

    fn in_order(&mut self, entries: Vec<Entry>) -> Vec<Entry> {
        let positions: HashMap<&String, usize> =
            entries.iter().map(|it| &it.path).zip(0..).collect();
        let is_reversed = self.purpose.as_ref().is_some_and(EngineCommand::destroys);
        let node =
            |entry: &Entry| Node { directory: entry.directory.clone(), dependencies: Vec::new() };
        let mut graph =
            Graph { nodes: entries.iter().map(node).collect(), requested: entries.len() };
        for (from, entry) in entries.iter().enumerate() {
            for to in entry.dependencies.iter().filter_map(|path| positions.get(path).copied()) {
                let (later, earlier) = if is_reversed { (to, from) } else { (from, to) };
                graph.nodes[later].dependencies.push((earlier, Span::new(FileId::DETACHED, 0..0)));
            }
        }
        let levels = graph.levels();
        if levels.last().is_some_and(|tangled| !tangled.is_empty()) {
            let message = "some units depend on each other in a cycle, and come last";
            self.warnings.absorb(
                Diagnostic::unplaced(message).with_help("`heeler graph` shows it").into_warning(),
            );
        }
        let mut ranks = vec![0; entries.len()];
        for (rank, level) in levels.iter().enumerate() {
            level.iter().for_each(|node| ranks[*node] = rank);
        }
        let mut ranked: Vec<(usize, Entry)> = ranks.into_iter().zip(entries).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, entry)| entry).collect()
    }
}

fn exclusion_as_json(block: &Record) -> Evaluated<Value> {
    Ok(json!({
        "exclude_dependencies": block.flag("exclude_dependencies")?,
        "no_run": block.flag("no_run")?,
        "actions": block.texts("actions")?,
        "if": block.is_on("if")?,
    }))
}

fn kind_name(kind: Kind) -> &'static str {
    if kind == Kind::Unit { "unit" } else { "stack" }
}

fn as_json(entries: &[Entry], has_dependencies: bool) -> String {
    let object = |entry: &Entry| {
        let mut object = json!({ "type": kind_name(entry.kind), "path": entry.path });
        entry.details.iter().for_each(|(name, value)| object[name] = value.clone());
        if has_dependencies && !entry.dependencies.is_empty() {
            object["dependencies"] = json!(entry.dependencies);
        }
        object
    };
    format!("{:#}\n", Value::from_iter(entries.iter().map(object)))
}

fn as_dot(entries: &[Entry]) -> String {
    let quoted = |name: &str| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
    let mut sorted: Vec<&Entry> = entries.iter().collect();
    sorted.sort_by_key(|entry| &entry.path);
    let mut text = String::from("digraph {\n");
    for Entry { path, dependencies, is_excluded, .. } in sorted {
        text += &format!("\t{} {};\n", quoted(path), if *is_excluded { "[color=red]" } else { "" });
        text.extend(
            dependencies.iter().map(|to| format!("\t{} -> {};\n", quoted(path), quoted(to))),
        );
    }
    text + "}\n"
}

fn column_width(entries: &[Entry]) -> usize {
    entries.iter().map(|entry| entry.path.len()).max().unwrap_or(0) + 2
}

fn as_table(entries: &[Entry], has_dependencies: bool) -> String {
    let width = column_width(entries);
    let row = |kind: &str, path: &str, last: &str| match has_dependencies && !last.is_empty() {
        true => format!("{kind:5} {path:width$}{last}\n"),
        false => format!("{kind:5} {path}\n"),
    };
    let rows =
        entries.iter().map(|it| row(kind_name(it.kind), &it.path, &it.dependencies.join(", ")));
    row("Type", "Path", "Dependencies") + &rows.collect::<String>()
}

fn as_columns(entries: &[Entry]) -> String {
    let width = column_width(entries);
    let row =
        |row: &[Entry]| row.iter().map(|it| format!("{:width$}", it.path)).collect::<String>();
    entries.chunks((WIDTH / width).max(1)).map(row).collect::<Vec<_>>().join("\n") + "\n"
}

fn leaf(label: &str) -> Tree<&str> {
    Tree::new(label).with_glyphs(GlyphPalette { last_item: "╰", ..GlyphPalette::new() })
}

fn as_tree_of_folders(entries: &[Entry]) -> String {
    let mut root = leaf(".");
    for entry in entries.iter().filter(|entry| entry.path != ".") {
        entry.path.split('/').fold(&mut root, |parent, name| {
            let at =
                parent.leaves.iter().position(|child| child.root == name).unwrap_or_else(|| {
                    parent.leaves.push(leaf(name));
                    parent.leaves.len() - 1
                });
            &mut parent.leaves[at]
        });
    }
    root.to_string()
}

/// Each unit stands under each of its dependencies, and has its own dependants under the first.
fn as_tree_of_dependants(entries: &[Entry]) -> String {
    fn draw<'e>(
        entry: &'e Entry,
        entries: &'e [Entry],
        drawn: &mut HashSet<&'e str>,
        depth: usize,
    ) -> Tree<&'e str> {
        let is_new = depth < MAX_TREE_DEPTH && drawn.insert(&entry.path);
        let dependants =
            entries.iter().filter(|it| is_new && it.dependencies.contains(&entry.path));
        leaf(&entry.path).with_leaves(dependants.map(|it| draw(it, entries, drawn, depth + 1)))
    }
    let (mut root, mut drawn) = (leaf("."), HashSet::new());
    let listed: HashSet<&String> = entries.iter().map(|entry| &entry.path).collect();
    let tops =
        entries.iter().filter(|it| !it.dependencies.iter().any(|path| listed.contains(path)));
    for entry in tops.chain(entries) {
        if !drawn.contains(&*entry.path) {
            root.leaves.push(draw(entry, entries, &mut drawn, 0));
        }
    }
    root.to_string()
}
