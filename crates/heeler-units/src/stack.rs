//! `terragrunt.stack.hcl`: files that stamp out units and further stacks from templates.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use heeler_syntax::{Diagnostic, Diagnostics, Span};
use heeler_value::{Secrets, Value};
use path_clean::clean;

use crate::merge::plain;
use crate::record::EVERYTHING;
use crate::sections::Of;

use crate::{
    CONFIG_FILE, Context, Doubts, Evaluated, Filter, Filters, Inert, Kind, Location, Record,
    STACK_FILE, Source, Unit, config_in, find_stacks, find_units, schema,
};

pub const VALUES_FILE: &str = "terragrunt.values.hcl";
pub const GENERATED_DIRECTORY: &str = ".terragrunt-stack";
const MAX_STACK_DEPTH: usize = 32;
const MAX_COMPONENTS: usize = 100_000;

/// A `unit` or `stack` block.
#[derive(Debug)]
pub struct Component {
    pub kind: Kind,
    pub name: String,
    pub source: Source,
    pub destination: PathBuf,
    pub values: Option<Value>,
    pub span: Span,
    is_validated: bool,
}

impl Component {
    fn new(kind: Kind, record: &Record, stack: &Path) -> Evaluated<Self> {
        let is_in_place = record.is_on("no_dot_terragrunt_stack")?;
        let path = clean(record.required_text("path")?);
        if path.is_absolute() || path.starts_with("..") || (is_in_place && path == Path::new(".")) {
            return Err(record
                .error_at("path", "`path` must lead to a folder inside the stack")
                .into());
        }
        Ok(Self {
            kind,
            name: record.label.to_string(),
            source: Source::parse(
                record.required_text("source")?,
                stack,
                record.span_of("source"),
            )?,
            destination: clean(
                stack.join(if is_in_place { "" } else { GENERATED_DIRECTORY }).join(path),
            ),
            values: record.get("values").map(plain),
            span: record.span,
            is_validated: !is_in_place && !record.is_on("no_validation")?,
        })
    }

    pub fn has_secrets(&self) -> bool {
        self.values.as_ref().is_some_and(|values| !values.deep_marks().is_empty())
    }

    /// The text of the file that carries `values` to the generated folder.
    pub fn values_file(&self) -> Option<String> {
        let entries = self.values.as_ref()?.entries().iter();
        let lines: String = entries
            .map(|(name, value)| format!("{name} = {}\n", value.to_hcl(Secrets::Show)))
            .collect();
        Some(heeler_syntax::format(&format!(
            "# Generated from {STACK_FILE}. Changes here are lost.\n{lines}"
        )))
    }
}

impl Unit<'_> {
    pub(crate) fn components(&self) -> Evaluated<Vec<Component>> {
        self.validate_as(&schema::STACK_FILE)?;
        self.evaluate_locals()?;
        let mut components = Vec::new();
        for (kind, schema) in
            [(Kind::Unit, &schema::STACK_UNIT), (Kind::Stack, &schema::STACK_STACK)]
        {
            for record in self.section(Of::MergedUnit, schema, EVERYTHING)? {
                components.push(Component::new(kind, &record, &self.directory)?);
            }
        }
        Ok(components)
    }

    pub(crate) fn exposed_stack(&self) -> Evaluated<Value> {
        let blocks = |schema| {
            self.section(Of::MergedUnit, schema, EVERYTHING)
                .map(|records| Record::by_label(&records))
        };
        let (units, stacks) = (blocks(&schema::STACK_UNIT)?, blocks(&schema::STACK_STACK)?);
        Ok(Value::object([
            ("local", plain(&self.locals(&self.own)?)),
            ("unit", units),
            ("stack", stacks),
        ]))
    }
}

/// Calls `generate` for each component of each stack below `root`, a stack before those it makes.
///
/// `generate` tells whether it made the folder. Returns the folders of the units made.
pub fn expand_stacks(
    context: Context<'_>,
    root: &Path,
    filters: &Filters,
    mut generate: impl FnMut(&Component) -> Evaluated<bool>,
) -> Evaluated<Vec<PathBuf>> {
    let is_generated = |stack: &Path| {
        stack
            .strip_prefix(root)
            .is_ok_and(|inside| inside.iter().any(|part| part == GENERATED_DIRECTORY))
    };
    let found = find_stacks(context.workspace.files(), root)?
        .into_iter()
        .filter(|stack| !is_generated(stack) && !filters.excludes(stack, Kind::Stack));
    let mut pending: Vec<(PathBuf, usize)> = found.rev().map(|stack| (stack, 0)).collect();
    let (mut destinations, mut units) = (HashSet::new(), Vec::new());
    while let Some((stack, depth)) = pending.pop() {
        // A stack generated in place is found on disk too, from the second run on.
        if depth == 0 && destinations.contains(&stack) {
            continue;
        }
        for component in Unit::load_file(context, stack.join(STACK_FILE), None)?.components()? {
            let Component { kind, destination, span, .. } = &component;
            let fail = |cause: String| Err(Diagnostic::error(*span, cause).into());
            if depth >= MAX_STACK_DEPTH || destinations.len() >= MAX_COMPONENTS {
                return fail(format!(
                    "stacks are past the limit of {MAX_STACK_DEPTH} levels or {MAX_COMPONENTS} folders"
                ));
            }
            if !destinations.insert(destination.clone()) {
                return fail("another block has the same `path`".to_owned());
            }
            if !generate(&component)? {
                continue;
            }
            let has_stack = context.workspace.files().is_file(&destination.join(STACK_FILE));
            let has_unit = config_in(context.workspace, destination).is_some();
            match kind {
                Kind::Unit if component.is_validated && !has_unit => {
                    return fail(format!("the source has no {CONFIG_FILE}"));
                }
                Kind::Stack if component.is_validated && !has_stack => {
                    return fail(format!("the source has no {STACK_FILE}"));
                }
                _ => {}
            }
            units.extend(has_unit.then(|| destination.clone()));
            pending.extend(has_stack.then(|| (destination.clone(), depth + 1)));
        }
    }
    Ok(units)
}

/// Expands stacks in memory only. Returns their units, and a warning for each that needs a download.
pub fn mount_stacks(
    context: Context<'_>,
    root: &Path,
    filters: &Filters,
) -> Evaluated<(Vec<PathBuf>, Diagnostics)> {
    let mut warnings = Diagnostics::default();
    let units = expand_stacks(context, root, filters, |component| {
        let source = match &component.source.location {
            Location::Local(path) => {
                context.workspace.files().locate(&path.join(&component.source.subdirectory))
            }
            _ if context.workspace.files().is_folder(&component.destination) => {
                component.destination.clone()
            }
            _ => {
                let warning = Diagnostic::error(
                    component.source.span,
                    "this source is not downloaded yet, so its units are left out",
                );
                warnings.absorb(
                    warning.with_help("`heeler run --all -- init` downloads it").into_warning(),
                );
                return Ok(false);
            }
        };
        context.workspace.mount(component.destination.clone(), source, component.values.clone());
        Ok(true)
    })?;
    Ok((units, warnings))
}

/// The units below `root` that pass `filters`, with those that stacks would generate. Writes nothing.
pub fn preview_units(
    context: Context<'_>,
    root: &Path,
    filters: Vec<Filter>,
    warn: impl FnOnce(&[Diagnostic]),
) -> Evaluated<Vec<PathBuf>> {
    let filters = Filters::load(context.workspace, root, filters)?;
    let forgiving = Context { host: &Inert { forgives_unset_variables: true }, ..context };
    let (mut units, mut warnings) = mount_stacks(context, root, &filters)
        .or_else(|errors| mount_stacks(forgiving, root, &filters).map_err(|_| errors))?;
    units.extend(find_units(context.workspace.files(), root)?);
    units.sort();
    units.dedup();
    let doubts =
        filters.check_against(&units).and_then(|()| filters.choose_units(forgiving, &mut units));
    warnings.0.extend(doubts.iter().flat_map(Doubts::all).cloned());
    warn(&warnings.0);
    doubts.map(|_| units)
}
