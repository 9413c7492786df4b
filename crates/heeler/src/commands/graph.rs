//! `heeler graph`

use std::collections::HashSet;

use clap::ValueEnum;
use heeler_units::{Graph, Inert, Invocation, preview_units};
use serde_json::json;

use crate::args::selection::{ChangedArgs, FeatureArgs, FilterArgs, warn_of_deleted};
use crate::args::tenants::TenantArgs;
use crate::context::Context;
use crate::error::{Exit, Result};
use crate::ui::{self, DIM, Tree};

/// Deeper than this, a branch of the tree starts again at the margin.
const MAX_TREE_DEPTH: usize = 24;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The tree shows each unit under those that it depends on
    #[arg(long, value_enum, default_value_t = GraphFormat::Tree)]
    format: GraphFormat,

    #[command(flatten)]
    filters: FilterArgs,

    #[command(flatten)]
    named: TenantArgs,

    #[command(flatten)]
    changes: ChangedArgs,

    #[command(flatten)]
    features: FeatureArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum GraphFormat {
    #[value(alias = "text")]
    Tree,
    Dot,
    Json,
}

pub(crate) fn run(args: Args, context: &Context) -> Result {
    let invocation = Invocation {
        features: args.features.to_map(),
        directory: context.directory.clone(),
        ..Invocation::default()
    };
    let evaluation = heeler_units::Context {
        workspace: &context.workspace,
        host: &Inert::default(),
        invocation: &invocation,
    };
    let mut filters = args.filters.into_filters();
    heeler_run::resolve_ranges(&mut filters, &context.directory)?;
    let mut units = preview_units(evaluation, &context.directory, filters, |warnings| {
        context.report(warnings)
    })?;
    args.named.keep(&mut units, context)?;
    let changed = args.changes.find(&context.directory, &invocation.features, context)?;
    if let Some(changed) = &changed {
        units.retain(|unit| changed.units.contains_key(unit));
        args.changes.explain(changed, units.iter().map(AsRef::as_ref), context);
        warn_of_deleted(changed, None, context)?;
    }
    let graph = Graph::preview(evaluation, &context.directory, units)?;
    let names: Vec<String> = graph.nodes.iter().map(|node| context.name(&node.directory)).collect();
    let dependencies = |node| {
        let mut paths: Vec<&str> =
            graph.dependencies(node).map(|dependency| names[dependency].as_str()).collect();
        paths.sort_unstable();
        paths
    };
    let requested = (0..graph.requested).map(|node| (&names[node], dependencies(node)));
    match args.format {
        GraphFormat::Json => {
            let units: Vec<_> = requested
                .map(|(path, dependencies)| json!({ "path": path, "dependencies": dependencies }))
                .collect();
            let mut document = json!({ "units": units });
            if let Some(changed) = &changed {
                for (index, node) in graph.nodes.iter().take(graph.requested).enumerate() {
                    document["units"][index]["why"] = json!(changed.units.get(&node.directory));
                }
                document["deleted"] =
                    changed.deleted.iter().map(|unit| context.name(unit)).collect();
            }
            ui::json_to_stdout(&document);
        }
        GraphFormat::Dot => {
            let quoted =
                |name: &str| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
            let mut text = String::from("digraph {\n");
            for (path, dependencies) in requested {
                text += &format!("  {};\n", quoted(path));
                text.extend(
                    dependencies.iter().map(|dependency| {
                        format!("  {} -> {};\n", quoted(path), quoted(dependency))
                    }),
                );
            }
            ui::data_to_stdout(text + "}\n");
        }
        GraphFormat::Tree if graph.requested == 0 && changed.is_none() => {
            ui::to_stderr("there is no unit below this folder")
        }
        GraphFormat::Tree if changed.is_some() => {
            let label = |(node, name): (usize, &String)| match node < graph.requested {
                true => name.clone(),
                false => format!("{name} {DIM}(not affected){DIM:#}"),
            };
            print_trees(&graph, &names.iter().enumerate().map(label).collect::<Vec<_>>())
        }
        GraphFormat::Tree => print_trees(&graph, &names),
    }
    Ok(Exit::Success)
}

struct Forest<'a> {
    names: &'a [String],
    dependants: Vec<Vec<usize>>,
    drawn: HashSet<usize>,
    postponed: Vec<usize>,
}

impl Forest<'_> {
    /// A unit's dependants are drawn once, or the tree could grow exponentially.
    fn draw(&mut self, node: usize, depth: usize) -> Tree {
        let name = &self.names[node];
        if self.dependants[node].is_empty() {
            return Tree::leaf(name);
        }
        if self.drawn.contains(&node) {
            return Tree::leaf(format!("{name} {DIM}(dependants shown above){DIM:#}"));
        }
        if depth == MAX_TREE_DEPTH {
            self.postponed.push(node);
            return Tree::leaf(format!("{name} {DIM}(continued below){DIM:#}"));
        }
        self.drawn.insert(node);
        Tree::new(
            name,
            self.dependants[node]
                .clone()
                .into_iter()
                .map(|dependant| self.draw(dependant, depth + 1)),
        )
    }
}

fn print_trees(graph: &Graph, names: &[String]) {
    let roots =
        (0..graph.nodes.len()).rev().filter(|node| graph.nodes[*node].dependencies.is_empty());
    let mut forest = Forest {
        names,
        dependants: graph.dependants(),
        drawn: HashSet::new(),
        postponed: roots.collect(),
    };
    while let Some(root) = forest.postponed.pop() {
        if !forest.drawn.contains(&root) {
            ui::to_stdout(forest.draw(root, 0));
        }
    }
}
