//! Flows that must be allowed or denied.

use std::path::{Path, PathBuf};

use heeler_module::{Declared, Gap};
use heeler_project::toml_file::{OneOrMany, Parsed, placed, read_toml, value_of};
use heeler_project::{EXPECTATIONS_FILE, Found, Project};
use heeler_simulate::{Given, Inputs};
use heeler_syntax::{Diagnostic, Span};
use rayon::prelude::*;
use serde::Deserialize;

use crate::survey::{DEPLOYED, all_items, flattened};
use crate::{Answer, End, Model, Service, Verdict};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Document {
    #[serde(rename = "version")]
    _version: Option<u32>,
    inputs: std::collections::BTreeMap<String, toml::Spanned<toml::Value>>,
    expect: Vec<toml::Spanned<Expectation>>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    from: Parsed<End>,
    to: Parsed<End>,
    port: OneOrMany<Service>,
    verdict: Verdict,
    reason: Option<String>,
}

/// One expected flow, with what heeler makes of it.
pub struct Verified {
    pub span: Span,
    /// The folder that its ends are relative to.
    pub base: PathBuf,
    pub from: String,
    pub to: String,
    pub service: Service,
    pub wanted: Verdict,
    pub reason: Option<String>,
    pub answer: Result<Answer, Diagnostic>,
}

impl Verified {
    pub fn holds(&self) -> bool {
        self.answer.as_ref().is_ok_and(|answer| answer.verdict == self.wanted)
    }

    /// Why there is no verdict, and how to get one.
    pub fn doubt(&self) -> Option<(&str, Option<&str>)> {
        match &self.answer {
            Ok(answer) => answer.missing.as_ref().map(|own| (&*own.reason, Some(own.remedy))),
            Err(error) => Some((&error.message, error.help.as_deref())),
        }
    }

    pub fn failure(&self) -> Diagnostic {
        let done = |verdict| if verdict == Verdict::Allow { "allowed" } else { "denied" };
        let flow = format!(
            "{} from `{}` to `{}` must be {}",
            self.service,
            self.from,
            self.to,
            done(self.wanted)
        );
        let reason = self.reason.as_ref().map(|reason| format!("\n{reason}")).unwrap_or_default();
        let failed = |but: &str| format!("{flow}, but {but}{reason}");
        let answer = match &self.answer {
            Ok(answer) => answer,
            Err(error) => {
                let message = failed(&error.message);
                return Diagnostic { message, ..error.clone().flaw_at(self.span) };
            }
        };
        let but = match (&answer.missing, &answer.by) {
            (Some(doubt), _) => format!("that cannot be decided: {}", doubt.reason),
            (None, None) => format!("it is {} by default", done(answer.verdict)),
            (None, Some(_)) => format!("it is {}", done(answer.verdict)),
        };
        let help = answer.missing.as_ref().map(|doubt| doubt.remedy.to_owned());
        let error = Diagnostic { help, ..Diagnostic::error(self.span, failed(&but)) };
        answer.by.iter().fold(error, |error, by| {
            error.with_label(by.span, format!("by `{}`", by.name(&self.base)))
        })
    }
}

fn verify(expectations: &[(Span, Expectation)], model: &Model, base: &Path) -> Vec<Verified> {
    let flows = expectations.iter().flat_map(|(span, expected)| {
        expected.port.0.iter().map(move |service| (*span, expected, *service))
    });
    let verified = flows.map(|(span, expected, service)| Verified {
        span,
        base: base.to_owned(),
        from: expected.from.text.clone(),
        to: expected.to.text.clone(),
        service,
        wanted: expected.verdict,
        reason: expected.reason.clone(),
        answer: model.reach(&expected.from.value, &expected.to.value, service, base),
    });
    verified.collect()
}

/// All expectations in a project.
#[derive(Default)]
pub struct Expectations {
    pub verified: Vec<Verified>,
    /// What is wrong with their files.
    pub errors: Vec<Diagnostic>,
    pub unverified: Option<Gap>,
}

impl Expectations {
    /// `shared` are those of `heeler.toml`. Call this within `in_parallel`.
    pub fn verify(project: &Project<'_>, found: &Found, shared: &[(Span, Expectation)]) -> Self {
        let mut all = Self::default();
        let beside = found.expecting.par_iter().map(|folder| verify_beside(project, folder, found));
        for result in beside.collect::<Vec<_>>() {
            result.map_or_else(|error| all.errors.push(error), |own| all.verified.extend(own));
        }
        let (Some((span, _)), base) = (shared.first(), &project.request.base) else { return all };
        if project.paths.iter().any(|path| base.starts_with(path)) {
            let model = Model::without_samples(all_items(&project.at(base)));
            all.verified.extend(verify(shared, &model, base));
        } else {
            let reason = "these expectations are verified only when their whole folder is checked";
            all.unverified = Some(Gap::new(Some(*span), reason));
        }
        all
    }
}

fn verify_beside(
    project: &Project<'_>,
    directory: &Path,
    found: &Found,
) -> Result<Vec<Verified>, Diagnostic> {
    let (file, document): (_, Document) =
        read_toml(&directory.join(EXPECTATIONS_FILE), &project.workspace.sources)?;
    let (project, mut inputs) = (project.at(directory), Inputs::default());
    let folder = found
        .modules
        .binary_search_by(|folder| (*folder.path).cmp(directory))
        .ok()
        .map(|index| &found.modules[index]);
    let module = folder.and_then(|folder| project.library.module(&folder.path));
    for (name, value) in &document.inputs {
        let span = Span::new(file, value.span());
        let Some(module) = &module else {
            return Err(Diagnostic::error(
                span,
                "`inputs` are only for a module; a unit has its own",
            ));
        };
        if module.variable(name).is_none() {
            return Err(Diagnostic::error(span, format!("the module has no variable `{name}`"))
                .suggesting(name, module.variables.iter().map(Declared::name)));
        }
        inputs.set(&**name, Given::Value(value_of(value.get_ref(), span)?), Some(span));
    }
    let model = match folder {
        Some(folder) => Model::of_root(&project, &project.simulate_root(folder, &inputs, DEPLOYED)),
        None => Model::build(&flattened(all_items(&project))),
    };
    Ok(verify(&placed(file, document.expect), &model, directory))
}
