//! Holding each module's blocks against their schemas, as the engine does whatever their values.

use std::collections::HashSet;
use std::sync::Arc;

use heeler_module::{BUILT_IN_PROVIDER, Declared, Fault, Mode, Module, Report, Resource, Unjudged};
use heeler_provider::{Fit, Member, Nesting, Release, Schema, Selection};
use heeler_simulate::PlannedInstance;
use heeler_syntax::ast::{Block, Body, ExprKind, Name};
use heeler_syntax::{Diagnostic, Severity, Span, nearest_name};

use super::references::check_references;
use crate::Judge;
use crate::run::Run;

const PROVIDER_META_ARGUMENTS: [&str; 3] = ["alias", "for_each", "version"];

pub(crate) fn check_schemas(run: &Run<'_>) {
    let (selection, mut seen) = (&run.plan.selection, HashSet::new());
    for (position, site) in run.plan.tree.sites.iter().enumerate() {
        let module = &site.module;
        if !seen.insert(Arc::as_ptr(module)) {
            continue;
        }
        let check = || {
            module.note_use();
            let (judge, is_in_doubt, report) = (run.judge, !run.is_whole, Report::default());
            let is_azure =
                |own: &&PlannedInstance| position == 0 && own.resource().family() == "azurerm";
            let used = run
                .plan
                .instances
                .iter()
                .filter(is_azure)
                .filter_map(|own| run.plan.provider_of(own));
            Conformity {
                judge,
                module,
                selection,
                is_in_doubt,
                is_in_dynamic: false,
                told: HashSet::new(),
                report,
            }
            .check(&used.map(|own| own.header).collect())
        };
        // A unit's root has files of its own, which no other shares.
        if position == 0 {
            run.report.borrow_mut().absorb(&check());
            continue;
        }
        let choices =
            module.required_providers().iter().filter_map(|own| selection.named(module, &own.name));
        let choices = choices.map(|choice| Arc::as_ptr(choice).addr()).collect();
        let key = (module.directory.clone(), choices, run.is_whole);
        run.report
            .borrow_mut()
            .absorb(&run.judge.conformity.get_or_compute(key, || check().into()));
    }
}

pub(super) struct Conformity<'c> {
    judge: &'c Judge<'c>,
    pub module: &'c Module,
    pub selection: &'c Selection,
    /// Whether code that heeler has not read may choose another release.
    is_in_doubt: bool,
    /// Whether the block in hand is in a `dynamic` one, whose values the engine's first pass skips.
    is_in_dynamic: bool,
    /// The unknown attributes that have been reported. Each is one cause, however often it is read.
    pub told: HashSet<String>,
    report: Report,
}

/// A release, and how well it fits.
#[derive(Clone, Copy)]
pub(super) struct Witness<'w> {
    pub release: &'w Release,
    pub fit: Fit,
}

/// Whether `name` looks like a slip of the fingers, rather than something that a release has added.
fn is_slip(name: &str, nearest: &str) -> bool {
    let letters = |text: &str| {
        let mut letters: Vec<char> =
            text.chars().filter(|letter| !letter.is_ascii_digit()).collect();
        letters.sort_unstable();
        letters
    };
    let words = |text: &'_ str| text.split('_').map(str::to_owned).collect::<Vec<_>>();
    let (own, theirs) = (words(name), words(nearest));
    let differing: Vec<_> = own.iter().zip(&theirs).filter(|(own, theirs)| own != theirs).collect();
    let [(word, right)] = differing[..] else { return false };
    let is_one_off = word.len() > 4 && right.len() > 4 && strsim::osa_distance(word, right) == 1;
    let is_variant = word.trim_end_matches('s') == right.trim_end_matches('s')
        || word.contains(|letter: char| letter.is_ascii_digit());
    own.len() == theirs.len() && !is_variant && (is_one_off || letters(word) == letters(right))
}

impl Conformity<'_> {
    /// `used` are the headers of the `provider` blocks that some instance gets.
    fn check(mut self, used: &HashSet<Span>) -> Report {
        let module = self.module;
        module.resources.iter().for_each(|resource| self.check_resource(resource));
        for provider in module.blocks_of("provider") {
            let held = self
                .selection
                .named(module, provider.label())
                .and_then(|choice| choice.held.as_ref());
            let Some((release, fit, schema)) =
                held.and_then(|(it, fit)| Some((it, *fit, it.settings()?)))
            else {
                continue;
            };
            let (witness, subject) =
                (Witness { release, fit }, format!("the provider `{}`", provider.label()));
            let body = &provider.body;
            let is_known =
                self.check_names(body, &schema, witness, &subject, &PROVIDER_META_ARGUMENTS, &[]);
            let lacks_features = release.id.name() == "azurerm"
                && body.attribute("features").is_none()
                && !body
                    .blocks
                    .iter()
                    .any(|block| [block.kind.as_str(), block.label()].contains(&"features"));
            // Its schema does not show this, and a provider that nothing uses is never configured.
            if is_known && lacks_features && module.is_whole && used.contains(&provider.header()) {
                let error = Diagnostic::error(
                    provider.header(),
                    format!("{subject} needs a `features` block"),
                );
                self.refuse(Fault::MissingArgument, error.with_help("add `features {}`"), witness);
            }
        }
        check_references(&mut self);
        self.report
    }

    fn check_resource(&mut self, resource: &Resource) {
        let (kind, choice) = (resource.kind(), self.selection.of(self.module, resource));
        let found = choice.and_then(|choice| choice.release_for(resource.mode, kind));
        let (Some(choice), Some((release, fit))) =
            (choice, found.filter(|(_, fit)| *fit > Fit::Loose))
        else {
            return self.report.leave_unjudged(resource.span(), self.judge.lack(choice));
        };
        let witness = Witness { release, fit };
        if let Some(failure) = self.judge.providers.need(choice) {
            self.report.leave_unjudged(resource.span(), Unjudged::Unchecked(failure));
        }
        let Some(schema) = release.schema(resource.mode, kind) else {
            return self.refuse_type(resource, witness);
        };
        let (block, subject) = (resource.block(), format!("`{}{kind}`", resource.mode.prefix()));
        let (arguments, blocks) = (&Resource::META_ARGUMENTS, &Resource::META_BLOCKS);
        let is_known = self.check_names(&block.body, &schema, witness, &subject, arguments, blocks);
        self.check_presence(block, &block.body, &schema, witness.unless(!is_known), &subject);
        let ignored =
            block.body.blocks_of("lifecycle").filter_map(|it| it.body.value("ignore_changes"));
        for list in ignored.filter(|list| matches!(list.kind, ExprKind::Tuple(_))) {
            for entry in list.references().iter().filter(|entry| schema.get(entry.root).is_none()) {
                let message = format!(
                    "{subject} has no argument `{}` whose changes could be ignored",
                    entry.root
                );
                self.refuse_name(
                    Fault::UnknownArgument,
                    entry.span,
                    message,
                    entry.root,
                    &schema,
                    witness,
                );
            }
        }
    }

    fn refuse_type(&mut self, resource: &Resource, witness: Witness<'_>) {
        let (kind, release) = (resource.kind(), witness.release);
        let (noun, other, other_noun) = match resource.mode {
            Mode::Managed => ("resource type", Mode::Data, "a data source"),
            Mode::Data => ("data source", Mode::Managed, "a resource type"),
            Mode::Ephemeral => ("ephemeral resource type", Mode::Managed, "a resource type"),
        };
        let span = resource.block().labels.first().map_or(resource.span(), |label| label.span);
        let nearest = nearest_name(kind, release.kinds(resource.mode));
        let help = match (release.schema(other, kind), nearest) {
            (Some(_), _) => Some(format!("it has {other_noun} of that name")),
            (_, nearest) => nearest.map(|nearest| format!("did you mean `{nearest}`?")),
        };
        let error =
            Diagnostic { help, ..Diagnostic::error(span, format!("there is no {noun} `{kind}`")) };
        let may_be_new = !nearest.is_some_and(|nearest| is_slip(kind, nearest));
        self.refuse_unless_new(Fault::UnknownType, error, witness, may_be_new);
    }

    /// Returns whether the schema has every name in `body` itself.
    fn check_names(
        &mut self,
        body: &Body,
        schema: &Schema,
        witness: Witness<'_>,
        subject: &str,
        other_arguments: &[&str],
        other_blocks: &[&str],
    ) -> bool {
        let mut is_known = true;
        for argument in body.attributes_except(other_arguments) {
            let Name { text: name, span } = &argument.name;
            // In JSON, a block looks like an argument.
            let is_json = self.module.is_json(*span);
            let problem = match schema.get(name) {
                None if is_json && (&**name == "dynamic" || other_blocks.contains(&&**name)) => {
                    continue;
                }
                None => {
                    let message = format!("{subject} has no argument `{name}`");
                    is_known &= self.refuse_name(
                        Fault::UnknownArgument,
                        *span,
                        message,
                        name,
                        schema,
                        witness,
                    );
                    continue;
                }
                Some(Member::Block(_)) if !is_json => Diagnostic::error(
                    *span,
                    format!("`{name}` is a block of {subject}, not an argument"),
                )
                .with_help(format!("write `{name} {{ ... }}`, without `=`")),
                // The engine's first pass takes a variable for a value, even one that will be null.
                Some(Member::Attribute(own))
                    if own.is_read_only()
                        && !self.is_in_dynamic
                        && argument.value.kind != ExprKind::Null =>
                {
                    read_only(argument.value.span, name)
                }
                Some(_) => continue,
            };
            self.refuse(Fault::InvalidArgument, problem, witness);
        }
        let own = body.blocks.iter().filter(|block| !other_blocks.contains(&block.kind.as_str()));
        for block in own.filter(|block| block.kind.as_str() != "_") {
            let Some((Name { text: name, span }, content)) = unrolled(block) else { continue };
            let inner = format!("the block `{name}`");
            match (schema.get(name), schema.block(name)) {
                (None, _) => {
                    let message = format!("{subject} has no block `{name}`");
                    is_known &= self.refuse_name(
                        Fault::UnknownArgument,
                        *span,
                        message,
                        name,
                        schema,
                        witness,
                    );
                }
                (Some(_), None) => {
                    let error = Diagnostic::error(
                        *span,
                        format!("`{name}` is an argument of {subject}, not a block"),
                    );
                    let help = format!("write `{name} = ...`");
                    self.refuse(Fault::InvalidArgument, error.with_help(help), witness);
                }
                // The engine does not look at content that is certain never to be used.
                _ if block
                    .body
                    .value("for_each")
                    .is_some_and(|each| each.kind == ExprKind::Tuple(Vec::new())) => {}
                (Some(_), Some(nested)) => {
                    let outer = self.is_in_dynamic;
                    self.is_in_dynamic |= block.kind.as_str() == "dynamic";
                    let is_known = self.check_names(content, &nested, witness, &inner, &[], &[]);
                    self.is_in_dynamic = outer;
                    self.check_presence(block, content, &nested, witness.unless(!is_known), &inner);
                }
            }
        }
        is_known
    }

    fn check_presence(
        &mut self,
        block: &Block,
        body: &Body,
        schema: &Schema,
        witness: Witness<'_>,
        subject: &str,
    ) {
        let is_json = self.module.is_json(block.span);
        let is_open =
            body.blocks_of("_").next().is_some() || is_json && body.attribute("dynamic").is_some();
        if !self.module.is_whole || is_open {
            return;
        }
        let mut missing = Vec::new();
        for (name, member) in schema.members() {
            let is_dynamic = || body.blocks_of("dynamic").any(|block| block.label() == &**name);
            let is_absent = || {
                body.attribute(name).is_none()
                    && body.blocks_of(name).next().is_none()
                    && !is_dynamic()
            };
            let nested = match member {
                Member::Block(nested) => nested,
                Member::Attribute(own) => {
                    missing.extend((own.is_required() && is_absent()).then(|| format!("`{name}`")));
                    continue;
                }
            };
            missing.extend((nested.least > 0 && is_absent()).then(|| format!("a `{name}` block")));
            let most = nested.most.or((nested.nesting == Nesting::Single).then_some(1));
            // Equal blocks of a set count once.
            if let Some(most) = most.filter(|_| nested.nesting != Nesting::Set)
                && let Some(extra) = body.blocks_of(name).nth(most)
            {
                let message = format!("{subject} takes at most {most} of the block `{name}`");
                self.refuse(
                    Fault::InvalidArgument,
                    Diagnostic::error(extra.header(), message),
                    witness,
                );
            }
        }
        if !missing.is_empty() {
            let error = Diagnostic::error(
                block.header(),
                format!("{subject} needs {}", missing.join(", ")),
            );
            self.refuse(Fault::MissingArgument, error, witness);
        }
    }

    /// Returns whether it is only a slip, which says nothing of the release that the code is for.
    pub(super) fn refuse_name(
        &mut self,
        fault: Fault,
        span: Span,
        message: String,
        name: &str,
        schema: &Schema,
        witness: Witness<'_>,
    ) -> bool {
        let names = || schema.names().map(|name| &**name);
        let is_slip = nearest_name(name, names()).is_some_and(|nearest| is_slip(name, nearest));
        // A rename often only moves or drops a word, as from `enable_x` to `x_enabled`.
        let words = |text: &'_ str| -> HashSet<String> {
            text.split('_').filter(|word| !word.starts_with("enable")).map(str::to_owned).collect()
        };
        let renamed = names().find(|own| words(own) == words(name));
        let error = Diagnostic::error(span, message).suggesting(name, names());
        let error = renamed
            .into_iter()
            .fold(error, |error, own| error.with_help(format!("did you mean `{own}`?")));
        self.refuse_unless_new(fault, error, witness, !is_slip);
        is_slip
    }

    /// A name that the schema lacks says little where the root's release is known to be newer.
    fn refuse_unless_new(
        &mut self,
        fault: Fault,
        error: Diagnostic,
        witness: Witness<'_>,
        may_be_new: bool,
    ) {
        let is_likely_new = may_be_new && witness.fit == Fit::Behind;
        let severity = if is_likely_new { Severity::Note } else { error.severity };
        self.refuse(fault, Diagnostic { severity, ..error }, witness.unless(may_be_new));
    }

    pub(super) fn refuse(&mut self, fault: Fault, error: Diagnostic, witness: Witness<'_>) {
        if let Some(diagnostic) = self.judge.grade(error, witness, self.is_in_doubt) {
            self.report.add(fault, diagnostic);
        }
    }
}

pub(super) fn read_only(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(span, format!("`{name}` is read-only: the provider sets it"))
        .with_help("remove the argument")
}

impl Witness<'_> {
    /// What a newer release may have added is no error, unless the root's release is known.
    pub(super) fn unless(self, may_be_new: bool) -> Self {
        let is_lowered = may_be_new && self.fit == Fit::Newest;
        Self { fit: if is_lowered { Fit::SameMajor } else { self.fit }, ..self }
    }
}

impl Judge<'_> {
    /// Gives `error` the severity that the witness allows, and says which release it holds for.
    pub(super) fn grade(
        &self,
        mut error: Diagnostic,
        witness: Witness<'_>,
        is_in_doubt: bool,
    ) -> Option<Diagnostic> {
        let Witness { release, fit } = witness.unless(is_in_doubt || !self.trusts_newest);
        error.severity = error.severity.min(fit.severity()?);
        if release.id.source != BUILT_IN_PROVIDER {
            let doubt = if fit.severity() == Some(Severity::Error) {
                ""
            } else {
                "; another release may differ"
            };
            error.message += &format!("\naccording to {}{doubt}", release.id);
        }
        Some(error)
    }
}

/// The type and the body of a block, or of those that a `dynamic` block makes.
fn unrolled(block: &Block) -> Option<(&Name, &Body)> {
    if block.kind.as_str() != "dynamic" {
        return Some((&block.kind, &block.body));
    }
    Some((block.labels.first()?, &block.body.blocks_of("content").next()?.body))
}
