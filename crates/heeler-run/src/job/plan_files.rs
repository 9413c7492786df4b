//! Each unit's plan file in a folder that mirrors the units, as Terragrunt lays it out.

use std::fs;
use std::path::{Path, PathBuf};

use path_clean::clean;

use super::Job;
use crate::engine::Origin;
use crate::failure::Doing;
use crate::{EngineCommand, Failure, Outcome, files};

const PLAN_FILE: &str = "tfplan.tfplan";
const DOCUMENT_FILE: &str = "tfplan.json";

impl Job<'_> {
    fn file_in(&self, folder: &Path, name: &str) -> Outcome<PathBuf> {
        let inside = self.unit().strip_prefix(&self.session.options.directory).map_err(|_| {
            Failure::new(
                format!("`{}` lies outside this folder, so its plan has no place", self.name()),
                "run this in a folder that holds all of the units",
            )
        })?;
        Ok(clean(folder.join(inside).join(name)))
    }

    /// A plan that fails must not leave an earlier one to be applied.
    fn cleared(&self, folder: &Path, name: &str) -> Outcome<PathBuf> {
        let file = self.file_in(folder, name)?;
        let parent = file.parent().unwrap_or(folder);
        fs::create_dir_all(parent).doing("create", parent)?;
        files::remove(&file).map(|()| file)
    }

    /// `command` with this unit's plan file, unless it names one itself.
    pub(super) fn with_plan_file(&self, command: &EngineCommand) -> Outcome<EngineCommand> {
        let (options, command) = (&self.session.options, command.clone());
        let (plans, documents) = (options.plan_files.as_ref(), options.plan_documents.as_ref());
        if command.name() == "plan" {
            documents.map(|folder| self.cleared(folder, DOCUMENT_FILE)).transpose()?;
        }
        match (command.name(), plans) {
            ("plan", _) if command.values("out").next().is_some() => Ok(command),
            ("plan", Some(folder)) => {
                let flag = format!("-out={}", self.cleared(folder, PLAN_FILE)?.display());
                command.with(Origin::Heeler, &[flag])
            }
            ("plan", None) if documents.is_some() => {
                command.with(Origin::Heeler, &[format!("-out={PLAN_FILE}")])
            }
            ("apply" | "show", Some(folder)) if command.operand().is_none() => {
                Ok(command.on(self.file_in(folder, PLAN_FILE)?.display().to_string()))
            }
            _ => Ok(command),
        }
    }

    /// Writes the plan that `command` has made as JSON, if that was asked for.
    pub(super) fn export_plan(&self, command: &EngineCommand) -> Outcome {
        let folder =
            self.session.options.plan_documents.as_ref().filter(|_| command.name() == "plan");
        let (Some(folder), Some(plan)) = (folder, command.values("out").last()) else {
            return Ok(());
        };
        let text = self.plan_as_json(&self.workdir.path.join(plan))?;
        files::write(&self.file_in(folder, DOCUMENT_FILE)?, text, files::PRIVATE)
    }
}
