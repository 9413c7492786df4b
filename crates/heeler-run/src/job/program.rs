//! Running a program of the user's with a unit's inputs.

use std::path::{Path, PathBuf};

use heeler_process::{Process, Terminal};

use super::Job;
use crate::failure::Ending;
use crate::{EngineCommand, Failure, Outcome, Program};

impl Job<'_> {
    pub(super) fn run_program(&mut self, program: &Program) -> Outcome {
        self.refuse_unguarded_engine(program)?;
        let Program { name, arguments, is_in_workdir } = program;
        let directory = if *is_in_workdir { &self.workdir.path } else { self.unit() }.to_owned();
        if *is_in_workdir {
            self.ensure_init()?;
            self.require_own_state(&EngineCommand::named("plan"))?;
        }
        let path = if name.contains('/') { directory.join(name) } else { PathBuf::from(name) };
        let environment = self.environment(name)?;
        let _nulls = self.write_null_inputs()?;
        self.with_hooks(name, &self.workdir.path.clone(), &environment, |job| {
            let environment = job.for_script(&environment)?;
            let process = Process {
                directory: &directory,
                terminal: Terminal::Whole,
                withheld: None,
                reminder: None,
                ..job.process(&path, arguments, &environment, true)
            };
            process.run(&mut |_, _| {})?.require_success(&format!("`{name}`"), true).map(drop)
        })
    }

    fn refuse_unguarded_engine(&self, Program { name, arguments, .. }: &Program) -> Outcome {
        let engines = [Path::new("tofu"), Path::new("terraform"), &self.engine.path];
        if !engines.iter().any(|engine| engine.file_name() == Path::new(name).file_name()) {
            return Ok(());
        }
        let start = arguments.iter().take_while(|word| word.starts_with('-')).count();
        let command = EngineCommand::parse(&arguments[start..])?;
        if command.writes_state() || command.name() == "init" || command.subcommand() == "delete" {
            return Err(Failure::new(
                format!("`{name} {}` would change state behind heeler's back", command.name()),
                format!("use `run -- {}`", command.name()),
            ));
        }
        Ok(())
    }
}
