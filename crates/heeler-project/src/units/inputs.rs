//! How a unit's `inputs`, files and arguments meet the variables of its module.

use heeler_fs::Files;
use heeler_module::{Declared, Fault, Module, Problem, Report, Variable, code_files};
use heeler_simulate::{Given, Inputs, automatic_files};
use heeler_syntax::{Diagnostic, Severity, Span, nearest_name};
use heeler_units::{Record, Unit, plain};
use heeler_value::{Cause, Lack, Type, Value};
use path_clean::clean;

use super::code::{Code, Copy, Origin};
use crate::hints::Hints;
use crate::{Project, Stage};

const SET_ELSEWHERE: &str = "may be set where heeler cannot see";

pub(super) struct UnitInputs {
    pub values: Inputs,
    /// Where the unit's own `inputs` are given.
    pub places: Vec<Span>,
}

impl Project<'_> {
    /// Weakest first: `inputs`, the environment, `env_vars`, automatic files, then arguments.
    #[expect(clippy::too_many_arguments)]
    pub(super) fn unit_inputs(
        &self,
        unit: &Unit<'_>,
        stage: &Stage,
        given: &Record,
        terraform: Option<&Record>,
        copy: &Copy,
        code: &Code,
        command: &str,
        report: &mut Report,
    ) -> UnitInputs {
        let (mut values, mut places) = (Inputs::default(), Vec::new());
        let inputs = given.get("inputs");
        for (name, value) in inputs.map_or([].as_slice(), Value::entries) {
            let Some(variable) =
                code.module.variable(name).map(|index| &code.module.variables[index])
            else {
                continue;
            };
            let span = unit.input_place(name).map_or(given.span_of("inputs"), |(span, _)| span);
            values.set(name.clone(), as_passed(value, variable, span, report), Some(span));
            places.push(span);
        }
        values.overlay(&stage.environment_over(&self.request.environment));
        let is_used = |extra: &&Record| {
            extra.texts("commands").map_or(true, |commands| {
                commands.iter().any(|listed| listed == command || listed == "plan")
            })
        };
        let extras: Vec<&Record> = terraform
            .iter()
            .flat_map(|terraform| terraform.blocks_of("extra_arguments"))
            .filter(is_used)
            .collect();
        extras
            .iter()
            .filter_map(|extra| extra.get("env_vars"))
            .for_each(|variables| add_environment(variables, &mut values));
        for name in automatic_files(code.files.keys().map(String::as_str)) {
            self.load_origin(name, &code.files[name], &mut values, report);
        }
        extras.iter().for_each(|extra| self.add_arguments(extra, copy, code, &mut values, report));
        self.add_stage_values(stage, unit.directory(), &mut values, report);
        values.overlay(&self.request.variables);
        let has_unseen_source = inputs.is_some_and(|inputs| !inputs.is_known())
            || code.has_unnamed_file
            || copy.has_hooks;
        if has_unseen_source || command == "test" {
            let lack = match inputs.and_then(Value::cause) {
                Some(Cause::Opaque(opacity)) => opacity.lack,
                _ => Lack::Other,
            };
            values.unseen.get_or_insert((lack, SET_ELSEWHERE));
        }
        // A test's own files may set and read variables.
        let is_code = |(name, origin): (&String, &Origin)| {
            matches!(origin, Origin::Disk(_)) && !code_files([name.as_str()]).is_empty()
        };
        // A unit with no code has been switched off, as by a `source` that is null.
        if command != "test" && code.files.iter().any(is_code) {
            report_mismatches(unit, given, &code.module, &values, &self.hints, report);
        }
        UnitInputs { values, places }
    }

    fn load_origin(&self, name: &str, origin: &Origin, values: &mut Inputs, report: &mut Report) {
        let block = match origin {
            Origin::Disk(path) => return self.load_values(path, values, report),
            Origin::Generated(block) => block,
        };
        let Some(text) = block.shown_text() else { return values.forget(SET_ELSEWHERE) };
        let mut own = Inputs::default();
        if let Err(mut errors) = own.load_file(&self.workspace.sources.add(name, text.to_owned())) {
            let cause = errors.0.swap_remove(0).without_quotes().message;
            let error =
                Diagnostic::error(block.span, format!("in the generated `{name}`: {cause}"));
            report.add(Fault::GeneratedCode, error);
        }
        values.overlay(&own.placed_at(block.span));
    }

    fn add_arguments(
        &self,
        extra: &Record,
        copy: &Copy,
        code: &Code,
        values: &mut Inputs,
        report: &mut Report,
    ) {
        let (Ok(arguments), Ok(required), Ok(optional)) = (
            extra.texts("arguments"),
            extra.texts("required_var_files"),
            extra.texts("optional_var_files"),
        ) else {
            return values.forget(SET_ELSEWHERE);
        };
        let mut load = |path: &str, is_required: bool, values: &mut Inputs| {
            let path = clean(copy.directory.join(path));
            let name = path.strip_prefix(&copy.directory).ok().and_then(|name| name.to_str());
            let files = copy.over(self.files());
            match name.and_then(|name| code.files.get_key_value(name)) {
                Some((name, origin)) => self.load_origin(name, origin, values, report),
                None if files.is_file(&path) => {
                    self.load_values(&files.locate(&path), values, report)
                }
                _ if is_required => values.forget(SET_ELSEWHERE),
                _ => {}
            }
        };
        let mut words = arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (flag, attached) = word.split_once('=').unzip();
            let flag = flag.unwrap_or(word).trim_start_matches('-');
            let mut value = || attached.or_else(|| words.next()).unwrap_or_default();
            if flag == "var-file" {
                load(value(), true, values);
            } else if flag == "var"
                && let Some((name, text)) = value().split_once('=')
            {
                values.set(name, Given::Text(text.into()), Some(extra.span_of("arguments")));
            }
        }
        required.iter().for_each(|path| load(path, true, values));
        optional.iter().for_each(|path| load(path, false, values));
    }
}

fn add_environment(variables: &Value, values: &mut Inputs) {
    if !variables.is_known() {
        values.forget(SET_ELSEWHERE);
    }
    for (name, value) in variables.entries() {
        if name.starts_with("TF_CLI_ARGS")
            && value.as_str().is_none_or(|arguments| arguments.contains("-var"))
        {
            values.forget(SET_ELSEWHERE);
        } else if &**name == "TF_WORKSPACE" {
            values.workspace = value.as_shared_str().filter(|_| value.marks().is_empty()).cloned();
        } else if let Some(name) = name.strip_prefix("TF_VAR_") {
            let text = value.as_shared_str().filter(|_| value.marks().is_empty()).cloned();
            values.set(name, text.map_or_else(|| Given::Value(secret()), Given::Text), None);
        }
    }
}

fn secret() -> Value {
    Value::opaque(Type::Dynamic, "it is sensitive, or comes from the environment", None)
}

/// An input as the engine gets it, which is as text: a string as it is, and all else as JSON.
fn as_passed(value: &Value, variable: &Variable, span: Span, report: &mut Report) -> Given {
    /// Marks do not survive the trip, so what they guard is hidden instead.
    fn without_secrets(value: &Value) -> Value {
        match value.marks().is_empty() {
            true if value.deep_marks().is_empty() => value.clone(),
            true => value.map_children(without_secrets),
            false => secret(),
        }
    }
    let value = plain(&without_secrets(&plain(value)));
    let (ty, wanted) = (value.ty(), &variable.constraint.ty);
    let is_collection = ty.is_sequence() || ty.is_mapping();
    if is_collection && *wanted == Type::String && !value.is_null() {
        let message =
            format!("`{}` is a string, so it gets this {ty} as JSON text", variable.name());
        let warning = Diagnostic::error(span, message)
            .with_label(variable.span(), "the variable is declared here");
        report.add_problem(Problem {
            fault: Fault::UnitInput,
            diagnostic: warning
                .with_help("if that is meant, write `jsonencode(...)`")
                .into_warning(),
            hides_source: !variable.marks.is_empty(),
        });
    }
    let as_text = || {
        let reason = match value.causes().first() {
            Some(Cause::Opaque(opacity)) => &*opacity.reason,
            _ => "it reaches the engine as text",
        };
        Given::Value(Value::opaque(Type::Dynamic, reason, Some(span)))
    };
    match value.as_shared_str() {
        Some(text) => Given::Text(text.clone()),
        None if value.is_null() => Given::Value(value),
        None if variable.takes_text_literally() => match (value.to_json(), value.cause()) {
            _ if is_collection && matches!(wanted, Type::Number | Type::Bool) => {
                Given::Value(value)
            }
            (Ok(json), _) => Given::Text(json.into()),
            (_, Some(_)) if ty == *wanted => Given::Value(value),
            _ => as_text(),
        },
        // Text that is not known may spell a value of any type.
        None if ty == Type::String => as_text(),
        None => Given::Value(value),
    }
}

fn report_mismatches(
    unit: &Unit<'_>,
    given: &Record,
    module: &Module,
    values: &Inputs,
    hints: &Hints<'_>,
    report: &mut Report,
) {
    let unset: Vec<&Variable> =
        module.variables.iter().filter(|variable| !values.has(variable.name())).collect();
    let names =
        given.get("inputs").map_or([].as_slice(), Value::entries).iter().map(|(name, _)| &**name);
    for name in names.filter(|name| module.is_whole && module.variable(name).is_none()) {
        let nearest = nearest_name(name, unset.iter().map(|variable| variable.name()));
        // Inputs that many units share are expected to miss some of them.
        let span = match (unit.input_place(name), nearest) {
            (Some((span, true)), _) => span,
            (place, Some(nearest))
                if unset
                    .iter()
                    .any(|variable| variable.name() == nearest && variable.default.is_none()) =>
            {
                place.map_or(given.span_of("inputs"), |(span, _)| span)
            }
            _ => continue,
        };
        let error = Diagnostic::error(
            span,
            format!("no variable takes the input `{name}`, so it has no effect"),
        );
        report.add(
            Fault::UnmatchedInput,
            error.into_warning().suggesting(
                name,
                nearest.into_iter().chain(
                    module.variables.iter().map(Declared::name).filter(|_| nearest.is_none()),
                ),
            ),
        );
    }
    let is_missing = |variable: &&Variable| {
        variable.default.is_none() && values.unseen.is_none() && !hints.script_sets(variable.name())
    };
    let missing: Vec<&Variable> = unset.into_iter().filter(is_missing).collect();
    if !missing.is_empty() {
        let names: Vec<String> =
            missing.iter().map(|variable| format!("`{}`", variable.name())).collect();
        let span = Some(given.span_of("inputs"))
            .filter(|span| span.file == unit.start().file)
            .unwrap_or(unit.start());
        let error = Diagnostic::error(
            Span { end: span.start, ..span },
            format!("the unit gives no value for {}", names.join(", ")),
        );
        let error = missing.iter().take(4).fold(error, |error, variable| {
            error.with_label(variable.span(), "this has no default")
        });
        // A secret has no place in `inputs`.
        let is_expected = missing.iter().all(|variable| !variable.marks.is_empty())
            || hints.script_passes_values();
        let severity = if is_expected { Severity::Note } else { Severity::Warning };
        report.add(
            Fault::MissingInput,
            Diagnostic { severity, ..error }
                .with_help("add it to `inputs`, unless the environment sets it as `TF_VAR_*`"),
        );
    }
}
