//! `hcl fmt` and `hcl validate`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use heeler_syntax::{Diagnostic, Diagnostics};
use heeler_terragrunt::{Line, chosen_folders};
use heeler_units::{Filters, Inert, Invocation, Kind, find_hcl_files, flaws_of};
use serde_json::{Value, json};

use super::units::{in_each, with_session};
use crate::commands::fmt::Formatting;
use crate::context::Context;
use crate::error::{Error, Exit, Result};
use crate::ui;

pub(super) fn format(line: &Line, context: &Context) -> Result {
    let (root, workspace) = (&context.directory, &context.workspace);
    let manner = Formatting { check: line.is_on("check"), diff: line.is_on("diff") };
    let files = match (line.is_on("stdin"), line.path("file", root)) {
        (true, Some(_)) => {
            return Err(Error::new("`--stdin` and `--file` are both given", "give one"));
        }
        (true, None) => return manner.standard_input(context),
        (false, Some(file)) => vec![file],
        (false, None) => {
            let names = line.values("exclude-dir").iter().flat_map(|names| names.split(','));
            let skipped: Vec<String> = names.map(str::to_owned).collect();
            let filter_files = line.options(root)?.filter_files;
            let filters = Filters::load_from(workspace, root, &filter_files, line.filters(root)?)?;
            let mut files = Vec::new();
            for file in find_hcl_files(workspace.files(), root, &skipped)? {
                let is_taken = filters.selects_on_sight(&file, Kind::Unit).ok_or_else(|| {
                    Error::new(
                        "a filter chooses units, and `hcl fmt` takes files",
                        "filter by path or name",
                    )
                })?;
                files.extend(is_taken.then_some(file));
            }
            files
        }
    };
    Ok(manner.files(&files, context))
}

pub(super) fn validate(line: &Line, context: &Context) -> Result {
    let (is_json, shows_paths) = (line.is_on("json"), line.is_on("show-config-path"));
    if line.is_on("inputs") && (is_json || shows_paths) {
        return Err(Error::new(
            "`--inputs` has no other format",
            "leave out `--json` and `--show-config-path`",
        ));
    }
    if line.is_on("strict") && !line.is_on("inputs") {
        return Err(Error::new("`--strict` needs `--inputs`", "give both"));
    }
    let invocation = &Invocation { directory: context.directory.clone(), ..Invocation::default() };
    let evaluation = heeler_units::Context {
        workspace: &context.workspace,
        host: &Inert::default(),
        invocation,
    };
    let (mut folders, filters, warnings) = chosen_folders(line, evaluation, &context.directory)?;
    context.report(&warnings.0);
    filters
        .deleted_units(&context.workspace)
        .into_iter()
        .for_each(|unit| _ = folders.remove(&(unit, Kind::Unit)));
    if line.is_on("inputs") {
        let units = folders.into_iter().filter(|(_, kind)| *kind == Kind::Unit);
        return validate_inputs(&units.map(|(unit, _)| unit).collect::<Vec<_>>(), line, context);
    }
    let mut flaws = Diagnostics::default();
    folders.iter().for_each(|(folder, kind)| flaws.absorb(flaws_of(evaluation, folder, *kind)));
    context.report(&context.workspace.outdated());
    if flaws.0.is_empty() {
        return Ok(Exit::Success);
    }
    let places = flaws.0.iter().filter_map(|flaw| context.workspace.sources.position(flaw.span));
    let paths: BTreeSet<String> =
        places.map(|place| place.file.path.display().to_string()).collect();
    match (is_json, shows_paths) {
        (true, true) => ui::json_to_stdout(&json!(paths)),
        (true, false) => {
            ui::json_to_stdout(&flaws.0.iter().map(|it| as_json(it, context)).collect())
        }
        (false, true) => paths.iter().for_each(ui::to_stdout),
        (false, false) => context.report(&flaws.0),
    }
    Ok(Exit::Failure)
}

fn as_json(flaw: &Diagnostic, context: &Context) -> Value {
    let detail = flaw.help.as_deref().unwrap_or_default();
    let mut object = json!({ "summary": flaw.message, "detail": detail, "severity": "error" });
    if let Some((place, span)) = context.workspace.sources.position(flaw.span).zip(flaw.span) {
        let at = |(line, column), byte| json!({ "line": line, "column": column, "byte": byte });
        object["range"] = json!({
            "filename": place.file.path.to_string_lossy(),
            "start": at(place.start, span.start),
            "end": at(place.end, span.end),
        });
    }
    object
}

fn validate_inputs(units: &[PathBuf], line: &Line, context: &Context) -> Result {
    with_session(line, context, |session| {
        Ok(in_each(units, line, context, |unit| {
            let (missing, unused) = session.unmatched_inputs(unit)?;
            let problem = |what: &str, names: Vec<String>| {
                let message = format!("`{}` {what}: {}", context.name(unit), names.join(", "));
                (!names.is_empty()).then(|| Diagnostic::unplaced(message))
            };
            let mut errors =
                Vec::from_iter(problem("gives no value to required variables", missing));
            match problem("has inputs that no variable takes", unused) {
                unused if line.is_on("strict") => errors.extend(unused),
                unused => context.report(&unused.map(Diagnostic::into_warning)),
            }
            Ok(Diagnostics(errors).into_result()?)
        }))
    })
}
