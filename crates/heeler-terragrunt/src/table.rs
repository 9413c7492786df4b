//! What becomes of each of Terragrunt's flags and variables. `docs/terragrunt.md` is written from this.

use crate::Command::{self, *};
use crate::flags::Decides::{Code, Engine, Nothing, Order, Units};
use crate::flags::{Flag, list, switch, text};

type Group = &'static [Command];

const RUNS: Group = &[Run, StackRun, StackGenerate, StackOutput, Render, Info];
const LOOKS: Group = &[Find, List, Graph];
const HCL: Group = &[Format, Validate];
const REST: Group = &[Exec, StackClean, Bootstrap, Help];

const GLOBAL: &[Group] = &[RUNS, LOOKS, HCL, REST];
const RUN: &[Group] = &[RUNS];
const UNIT: &[Group] = &[RUNS, &[Exec, Bootstrap]];
const BACKEND: &[Group] = &[RUNS, LOOKS, &[Bootstrap]];
const FILTER: &[Group] = &[RUNS, LOOKS, HCL];
const QUEUE: &[Group] = &[RUNS, HCL, &[Graph]];
const LISTING: &[Group] = &[&[Find, List]];
const NO_COMMAND: &[Group] = &[];

const NARROW: &str = "choose units with `--filter` on `plan` or `run`, or with `--module`";
const CHANGED: &str = "use `--changed REF`";
const COMPATIBLE: &str = "use `heeler terragrunt`, which obeys it";
const ASSUME: &str = "set `iam_role` in the configuration, or assume the role first";
const LOGS: &str = "heeler writes its own messages, to standard error";
const PROVIDERS: &str = "All units share heeler's own cache of providers";
const FETCHING: &str = "heeler has its own cache of sources";
const SUMMARY: &str = "The closing table goes to standard error, and has each unit's time";
const NO_ENGINES: &str = "heeler has no plug-in engines";

fn names_experiment_that_changes_runs(names: &str) -> bool {
    names.split(',').any(|name| matches!(name.trim(), "symlinks" | "stack-dependencies"))
}

/// Of two rows with one variable, heeler's own commands go by the first.
#[rustfmt::skip]
pub(crate) const FLAGS: &[Flag] = &[
    switch("help", GLOBAL).alias("h").without_variable().works("Lists the commands, or a command's flags"),
    switch("version", GLOBAL).alias("v").without_variable().works("Prints the release of Terragrunt that heeler matches"),
    text("working-dir", GLOBAL).formerly(&["working-dir"]).decides(Code).works("Acts as if started in this folder"),
    switch("non-interactive", GLOBAL).formerly(&["non-interactive"]).opposite("TF_INPUT").decides(Nothing)
        .works("Answers yes to the question before a run in many units"),
    switch("no-color", GLOBAL).formerly(&["no-color"]).decides(Nothing).works("Uses no colour"),
    list("experiment", GLOBAL).formerly(&["experiment"]).only_if(names_experiment_that_changes_runs).decides(Code)
        .refused("leave out `symlinks` and `stack-dependencies`; heeler accepts and ignores the others"),
    switch("experiment-mode", GLOBAL).formerly(&["experiment-mode"]).decides(Code).refused("name the experiments that you need with `--experiment`"),
    text("log-level", GLOBAL).formerly(&["log-level"]).accepted(LOGS),
    text("log-format", GLOBAL).formerly(&["log-format"]).accepted(LOGS),
    text("log-custom-format", GLOBAL).formerly(&["log-custom-format"]).accepted(LOGS),
    switch("log-disable", GLOBAL).formerly(&["log-disable", "disable-log-formatting", "json-log", "tf-logs-to-json"]).accepted(LOGS),
    switch("log-show-abs-paths", GLOBAL).formerly(&["log-show-abs-paths"]).accepted(LOGS),
    list("no-tip", GLOBAL).accepted(LOGS),
    switch("no-tips", GLOBAL).accepted(LOGS),
    list("strict-control", GLOBAL).formerly(&["strict-control"]).accepted("Former spellings always give a warning"),
    switch("strict-mode", GLOBAL).formerly(&["strict-mode"]).accepted("Former spellings always give a warning"),

    switch("all", &[&[Run, StackRun, Render, Info, Bootstrap]]).alias("a").prefixed_in(&[Render]).decides(Nothing).works("Takes every unit below the folder"),
    list("filter", FILTER).decides(Units).instead(NARROW).works("Takes units by path, name, attribute, graph or git range. It implies `--all`"),
    switch("filter-affected", FILTER).decides(Units).instead(CHANGED).works("Takes the units that differ from the default branch"),
    switch("filter-allow-destroy", FILTER).refused("destroy a unit before you delete it"),
    text("filters-file", FILTER).decides(Units).instead("put the filters in `.terragrunt-filters`").works("Reads filters from this file"),
    switch("no-filters-file", FILTER).decides(Units).works("Reads no file of filters"),
    list("queue-include-dir", QUEUE).formerly(&["include-dir"]).decides(Units).instead(NARROW).works("Takes only these paths, without their dependencies"),
    list("queue-exclude-dir", QUEUE).formerly(&["exclude-dir"]).decides(Units).instead(NARROW).works("Leaves out these paths"),
    text("queue-excludes-file", QUEUE).formerly(&["excludes-file"]).decides(Units).instead("put the paths in `.terragrunt-excludes`")
        .works("Leaves out the paths in this file"),
    switch("queue-include-external", QUEUE).formerly(&["include-external-dependencies"]).decides(Units).works("Also takes dependencies outside the folder"),
    list("queue-include-units-reading", QUEUE).formerly(&["queue-include-units-reading"]).decides(Units).instead(CHANGED).works("Takes the units that read this file"),
    list("units-that-include", RUN).formerly(&["modules-that-include"]).decides(Units).instead(CHANGED).works("Takes the units that read this file"),
    switch("queue-exclude-external", QUEUE).formerly(&["ignore-external-dependencies"]).accepted("That is the default"),
    switch("queue-strict-include", QUEUE).formerly(&["strict-include"]).accepted("That is the default"),
    switch("graph", &[&[Run]]).decides(Units).instead(NARROW).works("Takes this unit and those that depend on it"),
    text("graph-root", RUN).formerly(&["graph-root"]).works("Limits `--graph` to this folder"),
    switch("no-stack-generate", RUN).decides(Units).works("Takes stacks as they were last generated"),
    switch("no-stack-validate", RUN).refused("set `no_validation` in the stack's block"),

    text("parallelism", &[RUNS, &[Format]]).formerly(&["parallelism"]).decides(Nothing).works("Limits how many units run at once"),
    switch("fail-fast", &[RUNS, &[Bootstrap]]).decides(Order).instead("use `--max-failures 1`").works("Starts no unit after a failure"),
    switch("queue-ignore-errors", QUEUE).formerly(&["ignore-dependency-errors"]).decides(Order).works("Runs the dependants of a failed unit"),
    switch("queue-ignore-dag-order", QUEUE).formerly(&["ignore-dependency-order"]).accepted("Units still wait for their dependencies").decides(Order),
    switch("no-auto-approve", RUN).opposite("TERRAGRUNT_AUTO_APPROVE").decides(Nothing).instead("set `TG_NO_AUTO_APPROVE=true`")
        .works("Lets the engine ask in each unit"),
    text("out-dir", RUN).formerly(&["out-dir"]).decides(Order).instead("use `heeler plan --out` and `heeler apply`")
        .works("With `--all`, keeps each unit's plan in `DIR/UNIT/tfplan.tfplan`"),
    text("json-out-dir", RUN).formerly(&["json-out-dir"]).works("With `--all`, writes each plan to `DIR/UNIT/tfplan.json`"),
    text("report-file", RUN).works("With `--all`, writes each unit's result to this file"),
    text("report-format", RUN).works("`csv` or `json`"),
    text("report-schema-file", RUN).refused("keep a copy of the schema that Terragrunt wrote"),
    switch("summary-disable", RUN).accepted(SUMMARY),
    switch("summary-per-unit", RUN).accepted(SUMMARY),

    text("config", UNIT).formerly(&["config"]).prefixed_in(&[Bootstrap]).decides(Code).instead(COMPATIBLE).works("Configures one unit from this file"),
    text("download-dir", UNIT).formerly(&["download", "download-dir"]).prefixed_in(&[Bootstrap]).decides(Code).instead("set `download_dir` in the configuration")
        .works("Keeps the working directories in this folder"),
    text("source", RUN).formerly(&["source"]).decides(Code).instead(COMPATIBLE).works("Takes the code from here"),
    list("source-map", RUN).formerly(&["source-map"]).decides(Code).instead(COMPATIBLE).works("Replaces one source with another, as in `OLD=NEW`"),
    switch("source-update", RUN).formerly(&["source-update"]).accepted("heeler updates sources in each run, and deletes no cache"),
    text("cas-clone-depth", RUN).accepted(FETCHING),
    switch("no-cas", RUN).accepted(FETCHING),
    text("tf-default-registry-host", NO_COMMAND).decides(Nothing).works("Names the registry of a `tfr:///` source"),
    text("tf-registry-token", NO_COMMAND).decides(Nothing).works("Signs in to that registry"),

    text("tf-path", &[RUNS, &[Exec, Validate, Bootstrap]]).formerly(&["tfpath"]).decides(Engine).instead("set `TG_TF_PATH`").works("Names the engine"),
    list("feature", BACKEND).formerly(&["feature"]).prefixed_in(&[List, Bootstrap]).decides(Engine).works("Overrides a `feature` block's default"),
    switch("no-auto-init", RUN).opposite("TERRAGRUNT_AUTO_INIT").decides(Engine).works("Fails where heeler would run `init`, except before `validate`"),
    switch("no-auto-retry", RUN).opposite("TERRAGRUNT_AUTO_RETRY").decides(Engine).works("Ignores `retry` rules"),
    text("auth-provider-cmd", UNIT).formerly(&["auth-provider-cmd"]).decides(Engine).refused("sign in first"),
    switch("no-discovery-auth-provider-cmd", &[RUNS, &[Find, List]]).prefixed_in(&[List]).accepted("heeler runs no such command"),
    text("iam-assume-role", UNIT).formerly(&["iam-role"]).decides(Engine).instead(ASSUME).works("Reaches AWS as this role, whatever `iam_role` says"),
    text("iam-assume-role-duration", UNIT).formerly(&["iam-assume-role-duration"]).decides(Engine).instead(ASSUME).works("Sets the seconds that each session of the role lasts"),
    text("iam-assume-role-session-name", UNIT).formerly(&["iam-assume-role-session-name"]).decides(Engine).instead(ASSUME).works("Names those sessions"),
    text("iam-assume-role-web-identity-token", UNIT).formerly(&["iam-web-identity-token", "iam-assume-role-web-identity-token"]).decides(Engine).instead(ASSUME)
        .works("Assumes the role with this OIDC token, or with the one in this file"),
    switch("backend-bootstrap", RUN).decides(Nothing).works("First creates the S3 or GCS store, if it is missing"),
    switch("backend-bootstrap", &[LOOKS, &[Bootstrap]]).prefixed_in(&[List, Bootstrap]).accepted("It changes nothing in these commands"),
    switch("backend-require-bootstrap", BACKEND).formerly(&["fail-on-state-bucket-creation"]).prefixed_in(&[List, Bootstrap]).decides(Nothing)
        .works("Fails where a missing store would be created"),
    switch("disable-bucket-update", BACKEND).formerly(&["disable-bucket-update"]).prefixed_in(&[List, Bootstrap]).decides(Nothing)
        .works("Leaves the settings of a store that exists as they are"),
    switch("destroy-dependencies-check", RUN).accepted("heeler always checks"),
    switch("no-destroy-dependencies-check", RUN).formerly(&["no-destroy-dependencies-check"]).accepted("heeler always checks; `heeler destroy --force` does not"),
    switch("tf-forward-stdout", RUN).formerly(&["forward-tf-stdout", "include-module-prefix"]).accepted("The engine's output never gets a prefix"),
    switch("inputs-debug", &[RUNS, &[Exec]]).formerly(&["debug"]).accepted("No file is written; `render` shows the inputs"),
    switch("disable-command-validation", RUN).formerly(&["disable-command-validation"]).accepted("`run` passes any command on"),
    switch("dependency-fetch-output-from-state", RUN).formerly(&["fetch-dependency-output-from-state"]).accepted("The engine reads each unit's outputs once"),
    switch("no-dependency-fetch-output-from-state", RUN).accepted("The engine reads each unit's outputs once"),
    switch("use-partial-parse-config-cache", RUN).formerly(&["use-partial-parse-config-cache"]).accepted("heeler parses each file once"),
    list("version-manager-file-name", RUN).accepted("heeler keeps no cache of the engine's version"),
    switch("provider-cache", RUN).formerly(&["provider-cache"]).accepted(PROVIDERS),
    text("provider-cache-dir", RUN).formerly(&["provider-cache-dir"]).accepted("heeler's cache is in `HEELER_CACHE_DIR`"),
    text("provider-cache-hostname", RUN).formerly(&["provider-cache-hostname"]).accepted(PROVIDERS),
    text("provider-cache-port", RUN).formerly(&["provider-cache-port"]).accepted(PROVIDERS),
    list("provider-cache-registry-names", RUN).formerly(&["provider-cache-registry-names"]).accepted(PROVIDERS),
    text("provider-cache-token", RUN).formerly(&["provider-cache-token"]).accepted(PROVIDERS),
    switch("no-auto-provider-cache-dir", RUN).accepted(PROVIDERS),
    switch("experimental-engine", RUN).formerly(&["experimental-engine"]).refused("choose the program with `--tf-path`"),
    switch("no-engine", RUN).accepted(NO_ENGINES),
    text("engine-cache-path", RUN).formerly(&["engine-cache-path"]).accepted(NO_ENGINES),
    text("engine-log-level", RUN).formerly(&["engine-log-level"]).accepted(NO_ENGINES),
    switch("engine-skip-check", RUN).formerly(&["engine-skip-check"]).accepted(NO_ENGINES),

    switch("in-download-dir", &[&[Exec]]).works("Runs the program in the unit's working directory"),

    switch("check", &[&[Format]]).formerly(&["check"]).works("Changes nothing, and fails if a file needs formatting"),
    switch("diff", &[&[Format]]).formerly(&["diff"]).works("Prints what changes"),
    list("exclude-dir", &[&[Format]]).formerly(&["hclfmt-exclude-dir"]).works("Skips the folders with this name"),
    text("file", &[&[Format]]).formerly(&["hclfmt-file"]).works("Formats only this file"),
    switch("stdin", &[&[Format]]).formerly(&["hclfmt-stdin"]).works("Formats standard input"),

    switch("inputs", &[&[Validate]]).works("Fails if a required variable gets no value"),
    switch("strict", &[&[Validate]]).formerly(&["strict-validate"]).works("With `--inputs`, also fails if no variable takes an input"),
    switch("json", &[&[Validate]]).formerly(&["hclvalidate-json"]).works("Prints the errors as JSON"),
    switch("show-config-path", &[&[Validate]]).formerly(&["hclvalidate-show-config-path"]).works("Prints the files that have errors"),

    text("format", &[&[Render]]).prefixed_in(&[Render]).works("`hcl` or `json`"),
    switch("json", &[&[Render]]).prefixed_in(&[Render]).works("Prints JSON"),
    switch("write", &[&[Render]]).alias("w").prefixed_in(&[Render]).works("Writes a file beside the unit's, which only you can read"),
    text("out", &[&[Render]]).formerly(&["json-out"]).prefixed_in(&[Render]).works("Names that file"),
    switch("with-metadata", &[&[Render]]).formerly(&["with-metadata"]).prefixed_in(&[Render]).refused("use `find --json --include` to see which files make up a unit"),
    switch("disable-dependent-modules", &[&[Render]]).formerly(&["json-disable-dependent-modules"]).prefixed_in(&[Render]).accepted("That is the default"),

    text("format", LISTING).prefixed_in(&[List]).works("`text` or `json` for `find`; `text`, `long`, `tree` or `dot` for `list`"),
    switch("json", &[&[Find]]).alias("j").works("Prints JSON"),
    switch("long", &[&[List]]).alias("l").prefixed_in(&[List]).works("Prints a table"),
    switch("tree", &[&[List]]).alias("T").prefixed_in(&[List]).works("Prints a tree"),
    switch("dag", LISTING).prefixed_in(&[List]).works("Puts each unit after its dependencies"),
    text("queue-construct-as", LISTING).alias("as").prefixed_in(&[List]).works("Orders and excludes units as this command would"),
    switch("dependencies", LISTING).prefixed_in(&[List]).works("Adds each unit's dependencies"),
    switch("external", LISTING).prefixed_in(&[List]).works("Also takes dependencies outside the folder"),
    switch("no-hidden", LISTING).prefixed_in(&[List]).works("Skips hidden folders"),
    switch("hidden", LISTING).prefixed_in(&[List]).accepted("That is the default"),
    switch("exclude", &[&[Find]]).works("Adds each unit's `exclude` block"),
    switch("include", &[&[Find]]).works("Adds each unit's included files"),
    switch("reading", &[&[Find]]).works("Adds the files that each unit reads"),

    text("format", &[&[StackOutput]]).works("`json` or `raw`"),
    switch("json", &[&[StackOutput]]).without_variable().works("Prints JSON"),
    switch("raw", &[&[StackOutput]]).without_variable().works("Prints one value as it is"),
];
