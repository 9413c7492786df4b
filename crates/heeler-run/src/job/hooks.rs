//! Hooks around a command, and the `errors` block around both.

use std::path::Path;

use heeler_process::{Environment, Process, Stream};
use heeler_syntax::Diagnostic;
use heeler_units::{Hook, Remedy};

use super::Job;
use crate::failure::Ending;
use crate::{Failure, Outcome, files};

const SIGNALS_FILE: &str = "error-signals.json";

impl Job<'_> {
    pub(super) fn has_hook_for(&self, command: &str) -> bool {
        let hooks = self.config.before_hooks.iter().chain(&self.config.after_hooks);
        hooks.flat_map(|hook| &hook.commands).any(|listed| listed == command)
    }

    /// Before-hooks, `action` if they succeeded, after-hooks, then error hooks. The first failure counts.
    pub(super) fn with_hooks<T>(
        &mut self,
        command: &str,
        directory: &Path,
        environment: &Environment,
        action: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let run_all = |job: &Self, hooks: &[Hook], mut has_failed: bool| {
            let mut outcome = Ok(());
            for hook in
                hooks.iter().filter(|hook| hook.commands.iter().any(|listed| listed == command))
            {
                if !has_failed || hook.runs_on_error {
                    outcome = outcome.and(job.run_hook(hook, command, directory, environment));
                    has_failed |= outcome.is_err();
                }
            }
            outcome
        };
        let result = run_all(self, &self.config.before_hooks, false).and_then(|()| action(self));
        let after = run_all(self, &self.config.after_hooks, result.is_err());
        let result = result.and_then(|value| after.map(|()| value));
        if let Err(failure) = &result {
            let stdout =
                if let Failure::Exited { stdout, .. } = failure { stdout.as_str() } else { "" };
            let text = format!("{}\n{stdout}", failure.text());
            for hook in self.config.error_hooks.iter().filter(|hook| hook.on_errors.matches(&text))
            {
                if let Err(Failure::Problem(problems)) =
                    run_all(self, std::slice::from_ref(hook), false)
                {
                    self.session.warn_of(problems);
                }
            }
        }
        result
    }

    /// Scripts expect a role's keys in variables, as Terragrunt gives them.
    pub(super) fn for_script(&self, environment: &Environment) -> Outcome<Environment> {
        let keys = self.session.role_keys(&self.config.role)?;
        Ok(keys.into_iter().chain(environment.clone()).collect())
    }

    fn run_hook(
        &self,
        hook: &Hook,
        command: &str,
        directory: &Path,
        environment: &Environment,
    ) -> Outcome {
        self.session.console.activity(self.unit(), &format!("hook {}", hook.name));
        let directory = match &hook.working_directory {
            Some(chosen) if !chosen.as_os_str().is_empty() => {
                self.session.options.directory.join(chosen)
            }
            _ => directory.to_owned(),
        };
        let context = [
            ("TG_CTX_COMMAND", command),
            ("TG_CTX_HOOK_NAME", &hook.name),
            ("TG_CTX_TF_PATH", &self.engine.path.to_string_lossy()),
        ];
        let mut environment = self.for_script(environment)?;
        environment.extend(context.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let program = if hook.execute[0].contains('/') {
            directory.join(&hook.execute[0])
        } else {
            hook.execute[0].clone().into()
        };
        let mut process = Process {
            directory: &directory,
            terminal: self.terminal(),
            withheld: None,
            ..self.process(&program, &hook.execute[1..], &environment, !self.is_quiet)
        };
        if hook.suppresses_stdout {
            process.stdout = Stream::Data;
        }
        // Only the user's own command may write to standard output, which may be JSON.
        let is_users = command == self.session.options.command.name();
        let finished = process.run(&mut |stream, bytes| {
            if stream == Stream::Stderr || !hook.suppresses_stdout {
                self.show(if is_users { stream } else { Stream::Stderr }, bytes);
            }
        });
        let placed = |error: Diagnostic| error.flaw_at(hook.span);
        match finished.map_err(Failure::from).and_then(|finished| {
            finished.require_success(&format!("the hook `{}`", hook.name), !self.is_quiet)
        }) {
            Ok(_) => Ok(()),
            Err(Failure::Exited { error, stdout, stderr, is_shown, code }) => {
                Err(Failure::Exited {
                    error: Box::new(placed(*error)),
                    stdout,
                    stderr,
                    is_shown,
                    code,
                })
            }
            Err(Failure::Problem(mut problems)) => Err(placed(problems.0.swap_remove(0)).into()),
            Err(interrupted) => Err(interrupted),
        }
    }

    /// Repeats `attempt` while a `retry` rule says so. `None` if an `ignore` rule forgave its failure.
    pub(super) fn with_error_rules<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        for number in 1.. {
            // heeler's own refusals, which guard state, are never forgiven.
            let failure = match attempt(self) {
                Err(failure @ Failure::Exited { .. }) => failure,
                other => return other.map(Some),
            };
            let text = one_line(&failure.text());
            let Some(rule) =
                self.config.error_rules.iter().find(|rule| rule.patterns.matches(&text))
            else {
                return Err(failure);
            };
            match &rule.remedy {
                Remedy::Retry { attempts, .. }
                    if number >= *attempts || self.session.options.skips_retries =>
                {
                    return Err(failure);
                }
                Remedy::Retry { attempts, pause } => {
                    self.session.console.note(&format!(
                        "{}: retry `{}` matched attempt {number} of {attempts}",
                        self.name(),
                        rule.name
                    ));
                    heeler_process::pause(*pause)?;
                }
                Remedy::Ignore { message, signals } => {
                    let ignored = format!(
                        "{}: an error was ignored by the rule `{}`. {message}",
                        self.name(),
                        rule.name
                    );
                    self.session.warn_of(Diagnostic::unplaced(ignored.trim_end()));
                    signals.iter().try_for_each(|json| {
                        files::write(&self.unit().join(SIGNALS_FILE), json, files::PRIVATE)
                    })?;
                    break;
                }
            }
        }
        Ok(None)
    }
}

/// An error as Terragrunt gives it to patterns: without box drawing, line breaks or odd characters.
fn one_line(text: &str) -> String {
    let words = text.split(|character: char| {
        !character.is_ascii_alphanumeric() && !"./'\"():=-".contains(character)
    });
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
