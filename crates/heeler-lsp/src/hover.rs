//! The value of an expression in each root and unit that reaches it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use heeler_check::Checker;
use heeler_eval::Probe;
use heeler_fs::{Files, SourceFile, Span, Trace};
use heeler_project::{Moment, Revisiting, Wiring};
use heeler_repo::tenant_of;
use heeler_syntax::ast::{Body, Expr, ExprKind};
use heeler_value::{Cause, Secrets, Value};
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};

use crate::findings::some_of;
use crate::lines::Lines;
use crate::model::Model;
use crate::outline::{body_of, touches};
use crate::secrets::Clues;

const MAX_GROUPS: usize = 10;
/// Of one value.
const MAX_LINES: usize = 40;
const MAX_COLUMNS: usize = 200;

pub(crate) fn at(model: &Model<'_>, file: &SourceFile, offset: usize) -> Option<Hover> {
    let span = subject_in(&body_of(file), offset)?;
    let mut groups: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (name, texts) in values_at(model, file, span) {
        texts.into_iter().for_each(|text| _ = groups.entry(text).or_default().insert(name.clone()));
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    let more = groups.len().saturating_sub(MAX_GROUPS);
    let shown = groups.into_iter().take(MAX_GROUPS);
    let mut parts: Vec<String> =
        shown.map(|(text, names)| format!("# {}\n{text}", some_of(names.into_iter()))).collect();
    parts.extend((more > 0).then(|| format!("# and {more} other values")));
    let code = Some(parts.join("\n")).filter(|code| !code.is_empty())?;
    // No text in a value can end the block.
    let fence =
        "`".repeat(code.split(|next| next != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let value = format!("{fence}hcl\n{code}\n{fence}");
    let range = Some(Lines::of(&file.text).range(span.range())).filter(|_| touches(span, offset));
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }),
        range,
    })
}

/// Simulates again each plan that has read `file`, and watches `span`.
fn values_at(model: &Model<'_>, file: &SourceFile, span: Span) -> Vec<(String, Vec<String>)> {
    let sources = model.sources();
    // Links may give the file several names.
    let mut copies = sources.all();
    copies.retain(|own| {
        own.text == file.text
            && own.path.is_absolute()
            && sources.files.real_path(&own.path) == file.path
    });
    let places: Vec<Span> = copies.iter().map(|copy| Span { file: copy.id, ..span }).collect();
    let reads_it = |_: &Wiring, trace: &Trace| copies.iter().any(|own| trace.rests_on(&own.trace));
    let mut watched = watch(model, &places, reads_it);
    // A secret loses its mark on the way from one unit to another.
    let upstream = dependencies_of(model, watched.iter().map(|own| &*own.directory).collect());
    if !upstream.is_empty() {
        watched.extend(watch(model, &[], |wiring, _| upstream.contains(&*wiring.directory)));
    }
    let mut clues = Clues::from_environment();
    watched.iter_mut().for_each(|own| clues.add(std::mem::take(&mut own.clues)));
    let secrets = clues.into_secrets();
    let shown = |value: &Value| describe(&secrets.mark(value));
    watched.into_iter().map(|own| (own.name, own.values.iter().map(shown).collect())).collect()
}

/// What one plan has shown.
struct Watched {
    directory: PathBuf,
    name: String,
    values: Vec<Value>,
    clues: Clues,
}

fn watch(
    model: &Model<'_>,
    places: &[Span],
    is_wanted: impl Fn(&Wiring, &Trace) -> bool + Sync,
) -> Vec<Watched> {
    let visit = |wiring: &Wiring, trace: &Trace, simulate: &dyn Fn()| {
        is_wanted(wiring, trace).then(|| {
            let probe = Probe::watch(places.to_vec(), simulate);
            let (directory, clues) = (wiring.directory.clone(), Clues::of(&probe));
            Watched { directory, name: name_of(model, wiring), values: probe.values, clues }
        })
    };
    let (project, reader) = (model.project, Revisiting { name: Checker::FIRST_PLANS, visit });
    let simulated =
        project.simulate_with_lone_modules(&project.discover(), Moment::FirstPlan, &reader);
    simulated.results.into_iter().flatten().collect()
}

/// The other units that these depend on, however indirectly.
fn dependencies_of<'m>(model: &'m Model<'_>, units: HashSet<&Path>) -> HashSet<&'m Path> {
    let mut edges: HashMap<&Path, Vec<&Path>> = HashMap::new();
    for unit in &model.wiring {
        let own = unit.dependencies.iter().map(|(_, folder)| &**folder);
        edges.entry(&unit.directory).or_default().extend(own);
    }
    let of = |unit: &Path| edges.get(unit).cloned().unwrap_or_default();
    let mut pending: Vec<&Path> = units.iter().flat_map(|unit| of(unit)).collect();
    let mut found = HashSet::new();
    while let Some(unit) = pending.pop() {
        if !units.contains(unit) && found.insert(unit) {
            pending.extend(of(unit));
        }
    }
    found
}

/// A tenant goes by its foundation and its name, and any other root or unit by its path.
fn name_of(model: &Model<'_>, Wiring { directory, stage, .. }: &Wiring) -> String {
    let (project, base) = (model.project, &model.project.request.base);
    let tenant = tenant_of(project.files(), directory, base).and_then(|(folder, name)| {
        let foundation = folder.strip_prefix(base.join("foundations")).ok()?.iter().next()?;
        Some(format!("{}/{name}", foundation.to_string_lossy()))
    });
    let name = tenant.unwrap_or_else(|| project.name(directory));
    let name = stage.as_ref().map_or_else(|| name.clone(), |stage| format!("{name} ({stage})"));
    name.replace(char::is_control, " ")
}

fn describe(value: &Value) -> String {
    let hcl = value.to_hcl(Secrets::Hide);
    let cut = |line: &str| match line.char_indices().nth(MAX_COLUMNS) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    };
    let mut lines: Vec<String> = hcl.lines().take(MAX_LINES).map(cut).collect();
    lines.extend(hcl.lines().nth(MAX_LINES).map(|_| "...".to_owned()));
    let causes = if value.deep_marks().is_empty() { value.causes() } else { Vec::new() };
    let births = causes.into_iter().filter_map(|cause| {
        let Cause::UntilApply { trail, .. } = cause else { return None };
        let birth = std::iter::successors(Some(trail), |hop| hop.previous.as_ref()).last()?;
        Some(format!("`{}`", birth.what))
    });
    let births: BTreeSet<String> = births.collect();
    if !births.is_empty() {
        lines.push(format!("# it waits for {}", some_of(births.into_iter())));
    }
    lines.join("\n")
}

/// The code whose value is meant at `offset`. A name stands for what it is given.
fn subject_in(body: &Body, offset: usize) -> Option<Span> {
    if let Some(argument) = body.attributes.iter().find(|own| touches(own.span(), offset)) {
        return match touches(argument.name.span, offset) {
            true => Some(argument.value.span),
            false => subject_of(&argument.value, offset),
        };
    }
    let block = body.blocks.iter().find(|block| touches(block.span, offset))?;
    let has_value = matches!(block.kind.as_str(), "variable" | "output");
    if has_value && touches(block.header(), offset) {
        Some(block.header())
    } else {
        subject_in(&block.body, offset)
    }
}

/// The innermost expression that is more than what it says.
fn subject_of(expr: &Expr, offset: usize) -> Option<Span> {
    let is_name = |key: &Expr| key.as_literal_string().is_some() && touches(key.span, offset);
    if let Some((_, value)) = expr.entries().iter().find(|(key, _)| is_name(key)) {
        return Some(value.span);
    }
    let mut inner = None;
    expr.for_each_child(&mut |child| {
        // A reference is evaluated as a whole.
        let is_its_root = expr.as_reference().is_some() && child.span.start == expr.span.start;
        if inner.is_none() && !is_its_root && touches(child.span, offset) {
            inner = subject_of(child, offset);
        }
    });
    let is_literal = matches!(
        expr.kind,
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_)
    );
    inner.or((!is_literal).then_some(expr.span))
}
