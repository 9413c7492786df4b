//! What may stand in a unit's or a stack's file, and what of that heeler refuses.

use std::collections::HashMap;

use heeler_syntax::ast::{Attribute, Block, Body, Expr, ExprKind, Name};
use heeler_syntax::{Diagnostic, Reference, Span};
use heeler_value::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holds {
    Text,
    Flag,
    Number,
    Texts,
    TextMap,
    /// A map whose values take one type.
    Uniform,
    Mapping,
    Anything,
}

impl Holds {
    pub(crate) fn ty(self) -> Type {
        match self {
            Self::Text => Type::String,
            Self::Flag => Type::Bool,
            Self::Number => Type::Number,
            Self::Texts => Type::list(Type::String),
            Self::TextMap => Type::map(Type::String),
            Self::Uniform => Type::map(Type::Dynamic),
            Self::Mapping | Self::Anything => Type::Dynamic,
        }
    }
}

use Holds::{Anything, Flag, Mapping, Number, Text, TextMap, Texts, Uniform};

type Attributes = &'static [(&'static str, Holds)];

#[derive(Debug)]
pub(crate) struct Schema {
    pub kind: &'static str,
    pub is_labelled: bool,
    pub required: Attributes,
    pub optional: Attributes,
    pub blocks: &'static [&'static Schema],
}

const fn single(kind: &'static str, required: Attributes, optional: Attributes) -> Schema {
    Schema { kind, is_labelled: false, required, optional, blocks: &[] }
}

const fn labelled(kind: &'static str, required: Attributes, optional: Attributes) -> Schema {
    Schema { is_labelled: true, ..single(kind, required, optional) }
}

const HOOK: Attributes = &[("commands", Texts), ("execute", Texts)];
const HOOK_OPTIONS: Attributes =
    &[("if", Flag), ("run_on_error", Flag), ("suppress_stdout", Flag), ("working_dir", Text)];
const COMPONENT: Attributes = &[("source", Text), ("path", Text)];
const COMPONENT_OPTIONS: Attributes =
    &[("values", Mapping), ("no_dot_terragrunt_stack", Flag), ("no_validation", Flag)];
const LOCALS: Schema = single("locals", &[], &[]);

pub(crate) const INCLUDE: Schema =
    labelled("include", &[("path", Text)], &[("expose", Flag), ("merge_strategy", Text)]);
pub(crate) const FEATURE: Schema = labelled("feature", &[("default", Anything)], &[]);
pub(crate) const DEPENDENCIES: Schema = single("dependencies", &[("paths", Texts)], &[]);
pub(crate) const STACK_UNIT: Schema = labelled("unit", COMPONENT, COMPONENT_OPTIONS);
pub(crate) const STACK_STACK: Schema = labelled("stack", COMPONENT, COMPONENT_OPTIONS);

pub(crate) const DEPENDENCY: Schema = labelled(
    "dependency",
    &[("config_path", Anything)],
    &[
        ("enabled", Flag),
        ("skip_outputs", Flag),
        ("mock_outputs", Mapping),
        ("mock_outputs_allowed_terraform_commands", Texts),
        ("mock_outputs_merge_with_state", Flag),
        ("mock_outputs_merge_strategy_with_state", Text),
    ],
);

pub(crate) const TERRAFORM: Schema = Schema {
    blocks: &[
        &labelled(
            "extra_arguments",
            &[("commands", Texts)],
            &[
                ("arguments", Texts),
                ("required_var_files", Texts),
                ("optional_var_files", Texts),
                ("env_vars", TextMap),
            ],
        ),
        &labelled("before_hook", HOOK, HOOK_OPTIONS),
        &labelled("after_hook", HOOK, HOOK_OPTIONS),
        &labelled(
            "error_hook",
            &[("commands", Texts), ("execute", Texts), ("on_errors", Texts)],
            &[("suppress_stdout", Flag), ("working_dir", Text)],
        ),
    ],
    ..single(
        "terraform",
        &[],
        &[
            ("source", Text),
            ("include_in_copy", Texts),
            ("exclude_from_copy", Texts),
            ("copy_terraform_lock_file", Flag),
        ],
    )
};

pub(crate) const GENERATE: Schema = labelled(
    "generate",
    &[("path", Text), ("if_exists", Text), ("contents", Text)],
    &[
        ("if_disabled", Text),
        ("comment_prefix", Text),
        ("disable_signature", Flag),
        ("disable", Flag),
    ],
);

pub(crate) const REMOTE_STATE: Schema = single(
    "remote_state",
    &[("backend", Text), ("config", Mapping)],
    &[
        ("generate", Mapping),
        ("encryption", Mapping),
        ("disable_init", Flag),
        ("disable_dependency_optimization", Flag),
    ],
);

pub(crate) const EXCLUDE: Schema = single(
    "exclude",
    &[("if", Flag), ("actions", Texts)],
    &[("exclude_dependencies", Flag), ("no_run", Flag)],
);

pub(crate) const ERRORS: Schema = Schema {
    blocks: &[
        &labelled(
            "retry",
            &[
                ("retryable_errors", Texts),
                ("max_attempts", Number),
                ("sleep_interval_sec", Number),
            ],
            &[],
        ),
        &labelled(
            "ignore",
            &[("ignorable_errors", Texts)],
            &[("message", Text), ("signals", Uniform)],
        ),
    ],
    ..single("errors", &[], &[])
};

pub(crate) const UNIT_FILE: Schema = Schema {
    blocks: &[
        &LOCALS,
        &INCLUDE,
        &FEATURE,
        &DEPENDENCY,
        &DEPENDENCIES,
        &TERRAFORM,
        &GENERATE,
        &REMOTE_STATE,
        &EXCLUDE,
        &ERRORS,
        // Only Terragrunt's own catalog browser reads this.
        &single(
            "catalog",
            &[("urls", Texts)],
            &[("default_template", Text), ("no_shell", Flag), ("no_hooks", Flag)],
        ),
    ],
    ..single(
        "a unit",
        &[],
        &[
            ("inputs", Mapping),
            ("generate", Mapping),
            ("remote_state", Mapping),
            ("prevent_destroy", Flag),
            ("download_dir", Text),
            ("iam_role", Text),
            ("iam_assume_role_duration", Number),
            ("iam_assume_role_session_name", Text),
            ("iam_web_identity_token", Text),
            ("terraform_binary", Text),
            ("terraform_version_constraint", Text),
            ("terragrunt_version_constraint", Text),
            ("skip", Flag),
            ("retryable_errors", Texts),
            ("retry_max_attempts", Number),
            ("retry_sleep_interval_sec", Number),
        ],
    )
};

pub(crate) const STACK_FILE: Schema =
    Schema { blocks: &[&LOCALS, &STACK_UNIT, &STACK_STACK], ..single("a stack", &[], &[]) };

impl Schema {
    pub(crate) fn attributes(&self) -> impl Iterator<Item = (&'static str, Holds)> {
        self.required.iter().chain(self.optional).copied()
    }

    pub(crate) fn block(&self, kind: &str) -> Option<&'static Self> {
        self.blocks.iter().copied().find(|schema| schema.kind == kind)
    }

    /// Finds unknown, missing and repeated parts of `body`, which starts at `header`.
    pub(crate) fn validate(&self, body: &Body, header: Span, errors: &mut Vec<Diagnostic>) {
        let unknown = |name: &Name, what: &str| {
            let known = self.attributes().map(|(name, _)| name);
            let known = known.chain(self.blocks.iter().map(|block| block.kind));
            let message = format!("there is no {what} `{}` in {}", name.text, self.title());
            refusal(name.as_str(), name.span).unwrap_or_else(|| {
                Diagnostic::error(name.span, message).suggesting(name.as_str(), known)
            })
        };
        for Attribute { name, .. } in &body.attributes {
            if !self.attributes().any(|(known, _)| known == name.as_str()) {
                errors.push(unknown(name, "argument"));
            }
        }
        for (name, _) in self.required.iter().filter(|(name, _)| body.attribute(name).is_none()) {
            errors.push(Diagnostic::error(
                header,
                format!("{} needs the argument `{name}`", self.title()),
            ));
        }
        let mut seen = HashMap::new();
        for block in &body.blocks {
            let Some(schema) = self.block(block.kind.as_str()) else {
                errors.push(unknown(&block.kind, "block"));
                continue;
            };
            let wanted = usize::from(schema.is_labelled);
            if block.labels.len() != wanted
                && !(schema.kind == "include" && block.labels.is_empty())
            {
                let labels = if schema.is_labelled { "one label" } else { "no label" };
                errors.push(Diagnostic::error(
                    block.header(),
                    format!("{} takes {labels}", schema.title()),
                ));
            }
            // Terragrunt lets hooks, arguments and dependencies share a label.
            let may_repeat = self.kind == "terraform" || schema.kind == "dependency";
            if let Some(first) =
                seen.insert((schema.kind, block.label()), block.header()).filter(|_| !may_repeat)
            {
                errors.push(
                    Diagnostic::error(block.header(), "this block is defined twice")
                        .with_label(first, "first defined here"),
                );
            }
            if schema.kind != "locals" {
                schema.validate(&block.body, block.header(), errors);
            }
        }
    }

    fn title(&self) -> String {
        if self.kind.contains(' ') { self.kind.to_owned() } else { format!("`{}`", self.kind) }
    }
}

/// The error for an argument, block or function of Terragrunt's that heeler does not have.
pub(crate) fn refusal(name: &str, span: Span) -> Option<Diagnostic> {
    let help = match name {
        "engine" => {
            "remove the block, and choose the program with `--tf-path` or `terraform_binary`"
        }
        "update_source_with_cas"
        | "mutable"
        | "autoinclude"
        | "deep_merge"
        | "mark_glob_as_read" => "it belongs to one of Terragrunt's experiments",
        _ => return None,
    };
    Some(
        Diagnostic::error(span, format!("heeler does not support `{name}`"))
            .with_help(help)
            .about(heeler_syntax::Topic::Undecided),
    )
}

/// A warning for each argument that Terragrunt had before 1.0.
pub(crate) fn outdated(body: &Body) -> impl Iterator<Item = Diagnostic> {
    body.attributes.iter().filter_map(|Attribute { name, .. }| {
        let help = match name.as_str() {
            "skip" => "to run under both tools, use an `exclude` block",
            "retryable_errors" | "retry_max_attempts" | "retry_sleep_interval_sec" => {
                "to run under both tools, use `retry` in an `errors` block"
            }
            _ => return None,
        };
        let message = format!("heeler obeys `{}`, which Terragrunt 1.0 dropped", name.text);
        Some(Diagnostic::error(name.span, message).with_help(help).into_warning())
    })
}

pub(crate) fn unsupported(body: &Body) -> Vec<Diagnostic> {
    fn names<'a>(body: &'a Body, found: &mut Vec<&'a Name>) {
        found.extend(body.attributes.iter().map(|attribute| &attribute.name));
        for block in body.blocks.iter().filter(|block| block.kind.as_str() != "locals") {
            found.push(&block.kind);
            names(&block.body, found);
        }
    }
    let mut used = Vec::new();
    names(body, &mut used);
    used.extend(body.calls().into_iter().map(|(_, call)| &call.name));
    let references = body.attributes.iter().flat_map(|attribute| attribute.value.references());
    let refusals = used.into_iter().filter_map(|name| refusal(name.as_str(), name.span));
    refusals.chain(references.filter_map(|reference| reads_dependency_inputs(&reference))).collect()
}

pub(crate) fn reads_dependency_inputs(reference: &Reference<'_>) -> Option<Diagnostic> {
    (reference.root == "dependency" && reference.name(1) == Some("inputs")).then(|| {
        Diagnostic::error(reference.span, "a dependency's inputs cannot be read")
            .with_help("make the value an output of that unit")
    })
}

pub(crate) fn json_blocks(parent: &str, key: &str) -> Option<usize> {
    let schema = if parent.is_empty() { Some(&UNIT_FILE) } else { UNIT_FILE.block(parent) };
    schema?.block(key).filter(|block| block.kind != "include").map(|block| block.is_labelled.into())
}

/// In JSON an `include` may have a label or not, which only its contents can tell.
pub(crate) fn with_include_labels(mut body: Body) -> Body {
    fn entries(object: &Expr) -> Vec<Attribute> {
        match &object.kind {
            ExprKind::Tuple(objects) => objects.iter().flat_map(entries).collect(),
            _ => object.entries().iter().cloned().map(Attribute::of_entry).collect(),
        }
    }
    for include in body.attributes.extract_if(.., |attribute| attribute.name.as_str() == "include")
    {
        let block = |labels, attributes| Block {
            kind: include.name.clone(),
            labels,
            body: Body { attributes, blocks: Vec::new() },
            span: include.span(),
        };
        let outer = entries(&include.value);
        if outer
            .iter()
            .any(|entry| entry.name.as_str() == "path" && entries(&entry.value).is_empty())
        {
            body.blocks.push(block(Vec::new(), outer));
        } else {
            body.blocks.extend(
                outer.iter().map(|entry| block(vec![entry.name.clone()], entries(&entry.value))),
            );
        }
    }
    body
}
