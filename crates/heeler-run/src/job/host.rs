//! The host that really runs commands and reads the outputs of other units.

use std::path::{Path, PathBuf};
use std::process::Command;

use heeler_eval::Phase;
use heeler_process::{Stream, run_attached};
use heeler_syntax::{Diagnostic, Span};
use heeler_units::{AwsIdentity, CommandCache, CommandRequest, Evaluated, Inert, Role, UnitHost};
use heeler_value::Value;

use super::outputs::read_outputs;
use crate::failure::Ending;
use crate::{Failure, Session};

/// How long a chain of units may be whose outputs are each needed to read the next one's.
const MAX_CHAIN: usize = 200;

pub(crate) struct RunHost<'a> {
    pub session: &'a Session<'a>,
    /// The unit that is being run, then each one whose outputs the one before is waiting for.
    pub chain: Vec<PathBuf>,
    /// False before the run, when dependencies may have no outputs yet.
    pub reads_outputs: bool,
}

impl<'a> RunHost<'a> {
    pub(crate) fn new(session: &'a Session<'a>, unit: &Path) -> Self {
        Self { session, chain: vec![unit.to_owned()], reads_outputs: true }
    }

    /// Runs commands, but takes every output for unknown.
    pub(crate) fn before_run(session: &'a Session<'a>, unit: &Path) -> Self {
        Self { reads_outputs: false, ..Self::new(session, unit) }
    }

    fn execute(&self, request: &CommandRequest<'_>) -> Result<String, String> {
        let program = request.words[0];
        let mut command = Command::new(if program.contains('/') {
            request.directory.join(program)
        } else {
            program.into()
        });
        command
            .args(&request.words[1..])
            .current_dir(request.directory)
            .env("PWD", request.directory);
        self.session.console.command(&self.chain[0], program);
        let title = format!("`{program}`");
        let finished = run_attached(&mut command, &title)
            .map_err(Failure::from)
            .and_then(|finished| finished.require_success(&title, false))
            .map_err(|failure| failure.diagnostics().summary())?;
        let shown =
            [finished.stderr.as_str(), if request.is_quiet { "" } else { &finished.stdout }];
        shown.iter().for_each(|text| {
            self.session.console.output(&self.chain[0], Stream::Stderr, text.as_bytes())
        });
        Ok(finished.stdout.strip_suffix('\n').unwrap_or(&finished.stdout).to_owned())
    }
}

impl UnitHost for RunHost<'_> {
    fn phase(&self) -> Phase {
        Phase::Run
    }

    fn run_command(&self, request: &CommandRequest<'_>, _: Span) -> Result<Value, String> {
        let directory =
            (request.cache == CommandCache::PerDirectory).then(|| request.directory.to_owned());
        let key = (directory, request.words.iter().map(|word| (*word).to_owned()).collect());
        let output = match request.cache {
            CommandCache::None => self.execute(request),
            _ => self.session.commands.get_or_compute(key.clone(), || self.execute(request)),
        };
        if output.is_err() {
            // It may work once a dependency has been applied.
            self.session.commands.forget(&key);
        }
        output.map(Value::from)
    }

    fn aws_identity(&self, part: AwsIdentity, role: &Role, _: Span) -> Result<Value, String> {
        let key = (part, role.clone());
        let answer =
            self.session.aws.get_or_compute(key.clone(), || self.session.ask_aws(part, role));
        if answer.is_err() && !role.arn.is_empty() {
            // A dependency may yet create the role.
            self.session.aws.forget(&key);
        }
        answer.map(Value::from).map_err(|failure| failure.diagnostics().summary())
    }

    fn decrypt(&self, path: &Path, _: Span) -> Result<Value, String> {
        self.session.decrypt(path).map(Value::from).map_err(|it| it.diagnostics().summary())
    }

    fn outputs(&self, directory: &Path, span: Span) -> Evaluated<Value> {
        if !self.reads_outputs {
            return Inert::default().outputs(directory, span);
        }
        let chain = [self.chain.as_slice(), &[directory.to_owned()]].concat();
        if self.chain.iter().any(|unit| unit == directory) || chain.len() > MAX_CHAIN {
            let names: Vec<String> = chain.iter().map(|unit| self.session.name(unit)).collect();
            let message = format!(
                "units need each other's outputs in a cycle, or past the limit of {MAX_CHAIN}: {}",
                names.join(" -> ")
            );
            return Err(Diagnostic::error(span, message).into());
        }
        read_outputs(&RunHost { chain, ..*self }, directory).map_err(|mut errors| {
            let context =
                format!("while reading the outputs of `{}`", self.session.name(directory));
            for error in &mut errors.0 {
                error.labels.push(heeler_syntax::Label { span, text: context.clone() });
            }
            errors
        })
    }
}
