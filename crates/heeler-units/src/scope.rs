//! What names mean inside a unit's files.

use std::path::Path;

use crate::Context;
use heeler_eval::{Failure, Host, Resolved, Scope};
use heeler_syntax::{Diagnostic, Reference, Span, Topic};
use heeler_value::{Type, UNLISTED, Value, convert};

use crate::exposure::EXPOSED;
use crate::merge::Strategy;
use crate::record::EVERYTHING;
use crate::sections::Of;
use crate::unit::Layer;
use crate::{Evaluated, Record, Unit, functions, schema};

/// Terragrunt evaluates a file in stages, and each sees only what the earlier ones made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// `include` and `feature` blocks.
    Includes,
    Locals,
    Dependencies,
    Body,
    /// The `exclude` block, which sees the defaults of features with their own types.
    Exclusion,
    /// `heeler eval`, which sees everything.
    Console,
}

pub(crate) struct LayerScope<'u, 'a> {
    pub unit: &'u Unit<'a>,
    pub layer: &'u Layer,
    pub stage: Stage,
}

type Lookup = Result<Resolved, Failure>;

fn taking(steps: usize, value: Value) -> Lookup {
    Ok(Resolved { value, steps })
}

fn missing<'a>(
    what: &str,
    name: &str,
    span: Span,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    Diagnostic::error(span, format!("there is no {what} `{name}`")).suggesting(name, known)
}

impl Scope for LayerScope<'_, '_> {
    fn resolve(&self, reference: &Reference<'_>) -> Lookup {
        let Reference { root, span, .. } = *reference;
        let earliest = match root {
            "values" => Stage::Includes,
            "local" | "include" | "feature" => Stage::Locals,
            "dependency" => Stage::Body,
            "inputs" if self.stage == Stage::Console => Stage::Console,
            _ => {
                let error = missing(
                    "variable",
                    root,
                    span,
                    ["local", "include", "dependency", "feature", "values"],
                );
                return Err(self.escalate(error));
            }
        };
        if self.stage < earliest {
            let place = match self.stage {
                Stage::Includes => "`include` and `feature` blocks",
                Stage::Locals => "`locals`",
                _ => "`dependency` and `dependencies` blocks",
            };
            return Err(self
                .escalate(Diagnostic::error(span, format!("`{root}` cannot be used in {place}"))));
        }
        match root {
            "local" => self.local(reference),
            "include" => self.include(reference),
            "feature" => self.feature(reference),
            "dependency" => self.dependency(reference),
            "inputs" => taking(
                0,
                self.unit.inputs()?.get("inputs").cloned().unwrap_or_else(Value::empty_object),
            ),
            _ => {
                let unset = || {
                    Diagnostic::error(
                        span,
                        "there are no `values`: no stack file generated this folder",
                    )
                    .about(Topic::Undecided)
                };
                taking(0, self.unit.values(self.layer)?.ok_or_else(unset)?)
            }
        }
    }

    fn directory(&self) -> &Path {
        self.layer.directory()
    }

    fn working_directory(&self) -> &Path {
        &self.unit.context.invocation.directory
    }

    fn host(&self) -> Host<'_> {
        let Context { workspace, host, .. } = self.unit.context;
        Host { phase: host.phase(), files: host.files().unwrap_or(workspace.files()) }
    }

    fn call(&self, name: &str, arguments: &[Value], span: Span) -> Option<Result<Value, Failure>> {
        functions::call(self, name, arguments, span)
    }

    fn function_names(&self) -> Vec<&'static str> {
        functions::names().collect()
    }
}

impl LayerScope<'_, '_> {
    /// Terragrunt checks the references of locals before it evaluates them, out of `try`'s reach.
    fn escalate(&self, error: Diagnostic) -> Failure {
        if self.stage == Stage::Locals { Failure::Fatal(error.into()) } else { error.into() }
    }

    /// For a use of something that heeler does not support.
    pub(crate) fn refuse(&self, refusal: Diagnostic) -> Result<Value, Failure> {
        if !self.unit.context.host.goes_past_obstacles() {
            return Err(Failure::Fatal(refusal.into()));
        }
        let value = Value::opaque(Type::Dynamic, &refusal.message, refusal.span);
        self.unit.origin.refusals.borrow_mut().absorb(refusal);
        Ok(value)
    }

    fn local(&self, reference: &Reference<'_>) -> Lookup {
        let Some(name) = reference.name(0) else { return taking(0, self.unit.locals(self.layer)?) };
        match self.layer.file.local_position(name) {
            Some(index) => taking(1, self.unit.local(self.layer, index)?),
            None => {
                Err(self.escalate(missing("local", name, reference.span, local_names(self.layer))))
            }
        }
    }

    fn include(&self, reference: &Reference<'_>) -> Lookup {
        let visible =
            if self.layer.include.is_none() { self.unit.includes.as_slice() } else { &[] };
        let includes = || visible.iter().filter_map(|layer| Some((layer, layer.include.as_ref()?)));
        let is_bare = visible.len() == 1 && includes().all(|(_, include)| include.label.is_empty());
        let Some(label) = is_bare.then_some("").or(reference.name(0)) else {
            let exposed = includes().filter(|(_, include)| include.is_exposed);
            let entries = exposed.map(|(layer, include)| {
                Ok((include.label.clone(), self.unit.exposed(Of::File(layer))?))
            });
            return taking(0, Value::object(entries.collect::<Evaluated<Vec<_>>>()?));
        };
        let Some((layer, include)) = includes().find(|(_, include)| *include.label == *label)
        else {
            return Err(missing(
                "include",
                label,
                reference.span,
                includes().map(|(_, include)| &*include.label),
            )
            .into());
        };
        if !include.is_exposed {
            let error = Diagnostic::error(reference.span, "this include is not exposed");
            return Err(error.with_label(include.span, "add `expose = true` to this block").into());
        }
        let taken = usize::from(!is_bare);
        match (reference.name(taken), reference.name(taken + 1)) {
            (None, _) => taking(taken, self.unit.exposed(Of::File(layer))?),
            (Some("locals"), Some(name)) => match layer.file.local_position(name) {
                Some(index) => taking(taken + 2, self.unit.exposed_local(layer, index)?),
                None => {
                    Err(missing("included local", name, reference.span, local_names(layer)).into())
                }
            },
            (Some(part), _) => {
                let absent = || {
                    missing(
                        "included block or argument",
                        part,
                        reference.span,
                        EXPOSED.iter().copied().filter(|name| *name != part),
                    )
                };
                taking(
                    taken + 1,
                    self.unit.exposed_part(Of::File(layer), part)?.ok_or_else(absent)?,
                )
            }
        }
    }

    fn feature_defaults(&self, of: Of<'_>) -> Evaluated<Value> {
        let records = self.unit.section(of, &schema::FEATURE, EVERYTHING)?;
        let default = |record: &Record| record.get("default").cloned().unwrap_or_else(Value::null);
        Ok(Value::object(records.iter().map(|record| (record.label.clone(), default(record)))))
    }

    /// Once it has found the units, Terragrunt treats each default as if `--feature` had given it.
    /// It is then text, unless the file that reads it declares it as a bool.
    fn feature(&self, reference: &Reference<'_>) -> Lookup {
        let (own, merged) =
            (self.feature_defaults(Of::File(self.layer))?, self.feature_defaults(Of::MergedUnit)?);
        let keeps_types = matches!(self.stage, Stage::Dependencies | Stage::Exclusion);
        let is_visible = |name: &str| self.stage != Stage::Locals || own.get(name).is_some();
        let mut flags = own.entries().to_vec();
        for (name, default) in merged.entries().iter().filter(|(name, _)| is_visible(name)) {
            let is_as_written = keeps_types || default.as_str().is_some();
            let text = default.to_json().ok().filter(|_| !is_as_written).map(Value::from);
            flags.push((name.clone(), text.unwrap_or_else(|| default.clone())));
        }
        let given = self.unit.context.invocation.features.iter();
        flags.extend(given.map(|(name, text)| (name.as_str().into(), text.as_str().into())));
        let declared = if keeps_types { &merged } else { &own };
        for (name, value) in &mut flags {
            if let (Some(Type::Bool), Some(text)) =
                (declared.get(name).map(Value::ty), value.as_str())
            {
                let invalid = Diagnostic::error(
                    reference.span,
                    format!("the feature `{name}` must be `true` or `false`"),
                );
                *value = convert(&text.to_lowercase().into(), &Type::Bool)
                    .map_err(|_| Failure::Fatal(invalid.into()))?;
            }
        }
        if let Some(name) =
            reference.name(0).filter(|name| !flags.iter().any(|(known, _)| **known == **name))
        {
            let error =
                missing("feature", name, reference.span, flags.iter().map(|(name, _)| &**name));
            let is_in_locals = self.stage == Stage::Locals && error.help.is_none();
            return Err(if is_in_locals {
                error.with_help("locals see only the features of their own file")
            } else {
                error
            }
            .into());
        }
        let described = |(name, value): heeler_value::Entry| {
            (name.clone(), Value::object([("name", name.into()), ("value", value)]))
        };
        taking(0, Value::object(flags.into_iter().map(described)))
    }

    fn dependency(&self, reference: &Reference<'_>) -> Lookup {
        if let Some(error) = schema::reads_dependency_inputs(reference) {
            return taking(2, self.refuse(error)?);
        }
        let merged = self.unit.dependency_blocks()?;
        // A file that is not merged still sees its own blocks.
        let is_merged =
            self.layer.include.as_ref().is_none_or(|include| include.strategy != Strategy::None);
        let own = if is_merged {
            Vec::new()
        } else {
            self.unit.section(Of::File(self.layer), &schema::DEPENDENCY, EVERYTHING)?
        };
        let records = || merged.iter().chain(&own);
        let value_of = |record| {
            let outputs = self.unit.outputs_of(record, Some(reference))?;
            Evaluated::Ok(Value::object(outputs.map(|outputs| ("outputs", outputs))))
        };
        let Some(name) = reference.name(0) else {
            let entries = records().map(|record| Ok((record.label.clone(), value_of(record)?)));
            return taking(0, Value::object(entries.collect::<Evaluated<Vec<_>>>()?));
        };
        match records().rfind(|record| *record.label == *name) {
            Some(record) => {
                let value = value_of(record)?;
                require_output(name, &value, reference)?;
                taking(1, value)
            }
            None => Err(missing(
                "dependency",
                name,
                reference.span,
                records().map(|record| &*record.label),
            )
            .into()),
        }
    }
}

fn require_output(
    name: &str,
    dependency: &Value,
    reference: &Reference<'_>,
) -> Result<(), Diagnostic> {
    let outputs = reference.name(1).and_then(|part| dependency.get(part)?.as_mapping());
    match (outputs, reference.name(2)) {
        (Some(outputs), Some(output))
            if outputs.get(output).or(outputs.get(UNLISTED)).is_none() =>
        {
            let message = format!("the dependency `{name}` has no output `{output}`");
            Err(Diagnostic::error(reference.span, message)
                .about(Topic::MissingOutput)
                .suggesting(output, outputs.entries.iter().map(|(name, _)| &**name)))
        }
        _ if reference.name(1) == Some("outputs") && dependency.get("outputs").is_none() => {
            let message = "this object has no attribute `outputs`";
            Err(Diagnostic::error(reference.steps[1].span, message).about(Topic::SkippedOutputs))
        }
        _ => Ok(()),
    }
}

fn local_names(layer: &Layer) -> impl Iterator<Item = &str> {
    layer.file.locals().iter().map(|local| local.name.as_str())
}
