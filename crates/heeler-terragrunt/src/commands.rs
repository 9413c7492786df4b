//! Terragrunt's commands, under their present and their former names.

use Command::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// `run`, and each shortcut for it.
    Run,
    Exec,
    Format,
    Validate,
    Render,
    Info,
    Find,
    List,
    Graph,
    StackGenerate,
    StackRun,
    StackOutput,
    StackClean,
    Bootstrap,
    /// No command at all.
    Help,
}

/// The engine's commands that need no `run`.
pub(crate) const SHORTCUTS: &str =
    "apply destroy force-unlock import init output plan refresh show state test validate";

/// Those that needed none before 1.0.
pub(crate) const FORMER_SHORTCUTS: &str =
    "console fmt get login logout metadata providers taint untaint workspace";

/// Each with its names, and what it does.
pub(crate) const COMMANDS: &[(Command, &[&str], &str)] = &[
    (Run, &["run"], "Run the engine in this unit, or with `--all` in many"),
    (Exec, &["exec"], "Run a program with this unit's inputs"),
    (Format, &["hcl fmt", "hcl format"], "Format the `.hcl` files below this folder"),
    (Validate, &["hcl validate"], "Check the files of the units and stacks below this folder"),
    (Render, &["render"], "Print this unit's merged and evaluated configuration"),
    (Info, &["info print"], "Print this unit's paths and role as JSON"),
    (Find, &["find", "fd"], "Print the units and stacks below this folder, one on each line"),
    (List, &["list", "ls"], "Show the units and stacks below this folder"),
    (Graph, &["dag graph"], "Print the units' graph for Graphviz"),
    (StackGenerate, &["stack generate"], "Generate the units of the stacks below this folder"),
    (StackRun, &["stack run"], "The same as `run --all`"),
    (StackOutput, &["stack output"], "Print the outputs of the stacks' units"),
    (StackClean, &["stack clean"], "Remove what stacks have generated, unless it holds state"),
    (Bootstrap, &["backend bootstrap"], "Create the S3 or GCS store of this unit's state"),
];

/// Each with what to do.
pub(crate) const REFUSED_COMMANDS: &[(&str, &str)] = &[
    ("backend delete", "destroy the unit, then delete its empty state with the cloud's own tools"),
    ("backend migrate", "run `init -migrate-state` in the unit, or use `heeler tenant move`"),
    ("catalog", "use `heeler block list`"),
    ("scaffold", "use `heeler tenant add` or `heeler kit apply`"),
    ("info strict", "leave it out; heeler has no strict controls"),
    ("terragrunt-info", "use `info print`, whose keys are in lower case"),
    ("graph", "use `run --graph` for a unit and its dependants, or `run -- graph`"),
    ("output-module-groups", "use `find --dag --json --dependencies`"),
    ("aws-provider-patch", "configure the provider in the root module"),
];

/// Each with the words that mean the same today.
pub(crate) const FORMER_COMMANDS: &[(&str, &str)] = &[
    ("run-all", "run --all"),
    ("plan-all", "plan --all"),
    ("apply-all", "apply --all"),
    ("destroy-all", "destroy --all"),
    ("output-all", "output --all"),
    ("validate-all", "validate --all"),
    ("hclfmt", "hcl fmt"),
    ("hclvalidate", "hcl validate"),
    ("validate-inputs", "hcl validate --inputs"),
    ("render-json", "render --json --write --out terragrunt_rendered.json"),
    ("graph-dependencies", "dag graph"),
];

impl Command {
    pub(crate) fn name(self) -> &'static str {
        let row = COMMANDS.iter().find(|(command, ..)| *command == self);
        row.map_or("", |(_, names, _)| names[0])
    }

    /// Whether what is no flag of Terragrunt's goes to the engine.
    pub(crate) fn passes_words_on(self) -> bool {
        matches!(self, Run | StackRun)
    }
}
