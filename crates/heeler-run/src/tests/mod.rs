//! Whole runs in a scratch repository, with `engine.sh` in the place of the engine.

mod changes;
mod deploying;
mod doubt;
mod guards;
mod removal;
mod saved_plans;
mod scheduling;
mod unowned;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use heeler_process::{CloudCli, CloudProgram, Stream};
use heeler_syntax::Diagnostic;
use heeler_units::{Workspace, relative};

use crate::{
    Changed, Console, EngineCommand, Options, Outcome, Queue, Report, Session, changes_since,
};

const THING: &str = "variable \"label\" {}\nresource \"terraform_data\" \"thing\" {}\n";
const NEEDS_BASE: &str = "dependency \"base\" { config_path = \"../base\" }\n";

/// Keeps each unit's state outside its cache.
const ROOT: &str = r#"
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_repo_root()}/.state/${path_relative_to_include()}.tfstate" }
}
"#;

pub(crate) struct Repo {
    _outer: tempfile::TempDir,
    pub root: PathBuf,
    warnings: Mutex<Vec<String>>,
}

impl Repo {
    /// In a folder with an awkward name.
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().canonicalize().unwrap().join("My Projects (env=prod)");
        fs::create_dir(&root).unwrap();
        let repo = Self { _outer: outer, root, warnings: Mutex::default() };
        repo.git(".", "init --quiet --initial-branch main");
        files.iter().for_each(|(path, text)| repo.write(path, text));
        repo
    }

    /// Each with a module of its own, and this configuration.
    fn of_units(units: &[(&str, &str)]) -> Self {
        let repo = Self::with(&[]);
        units.iter().for_each(|(path, config)| repo.unit(path, config));
        repo
    }

    /// `base`, and tenants that each take its label for their own.
    fn fleet(tenants: &[&str]) -> Self {
        let repo = Self::with(&[
            ("root.hcl", ROOT),
            (".gitignore", ".state/\n"),
            ("modules/thing/main.tf", THING),
        ]);
        repo.member("base", "inputs = { label = \"first\" }");
        let config = "dependency \"base\" { config_path = \"../../base\" }\n\
            inputs = { label = dependency.base.outputs.label }";
        tenants.iter().for_each(|name| repo.member(&format!("tenants/{name}"), config));
        repo
    }

    fn unit(&self, path: &str, config: &str) {
        self.write(&format!("{path}/main.tf"), THING);
        self.write(&format!("{path}/terragrunt.hcl"), config);
    }

    /// A unit of the [fleet](Self::fleet).
    fn member(&self, path: &str, config: &str) {
        let start = "include { path = find_in_parent_folders(\"root.hcl\") }\n\
            terraform {\nsource = \"${get_repo_root()}//modules/thing\"\n}";
        self.write(&format!("{path}/terragrunt.hcl"), &format!("{start}\n{config}\n"));
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        path_clean::clean(self.root.join(path))
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    /// A script in the place of `program`. It logs each call in the file `calls`, then runs `body`.
    pub(crate) fn stand_in(&self, program: CloudProgram, body: &str) -> CloudCli {
        self.write("script", &format!("#!/bin/sh\nprintf '%s\\n' \"$*\" >>calls\n{body}"));
        // A child copies it: a file that we had open while another test forked could not be run.
        let copy = ["-D", "script", &format!("bin/{}", program.name())];
        assert!(
            Command::new("install").args(copy).current_dir(&self.root).status().unwrap().success()
        );
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        CloudCli::new(program, &self.root, [("PATH".to_owned(), path)].into())
    }

    fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "no {old:?} in {path}");
        self.write(path, &self.read(path).replace(old, new));
    }

    pub(crate) fn git(&self, directory: &str, arguments: &str) {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let ran =
            git.args(arguments.split(' ')).current_dir(self.path(directory)).output().unwrap();
        assert!(ran.status.success(), "{ran:?}");
    }

    pub(crate) fn commit(&self) {
        self.git(".", "add --all");
        self.git(".", "commit --quiet --message change");
    }

    /// Options for the engine's `command` in `directory`, one unit at a time.
    pub(crate) fn options(&self, directory: &str, command: &str) -> Options {
        let words: Vec<String> = command.split(' ').map(str::to_owned).collect();
        Options {
            command: EngineCommand::typed(&words).unwrap(),
            directory: self.path(directory),
            engine: Some(concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/engine.sh").to_owned()),
            parallelism: Some(1),
            ..Options::default()
        }
    }

    /// What `work` gives, or the failure that stopped it.
    pub(crate) fn session(
        &self,
        options: Options,
        work: impl FnOnce(&Session<'_>) -> Outcome<String>,
    ) -> String {
        work(&Session::new(&Workspace::default(), self, options)).unwrap_or_else(|failure| {
            let Diagnostic { message, help, .. } = failure.diagnostics().0.swap_remove(0);
            format!("error: {message}\nhelp: {}", help.unwrap_or_default())
        })
    }

    /// Runs the unit in the working directory, or else all below it. One line for each, as they end.
    fn run_with(&self, options: Options, arrange: impl FnOnce(&mut Queue)) -> String {
        self.session(options, |session| {
            let below = |_| session.select_below(Vec::new(), &[], None).map(|(units, _)| units);
            let mut queue = session.queue(session.select_here().or_else(below)?)?;
            arrange(&mut queue);
            session.guard_destroy(&queue)?;
            Ok(session.run(&queue).iter().map(|it| self.line(it)).collect::<Vec<_>>().join("\n"))
        })
    }

    fn run(&self, directory: &str, command: &str) -> String {
        self.run_with(self.options(directory, command), |_| ())
    }

    #[track_caller]
    fn succeeds(&self, directory: &str, command: &str) {
        let lines = self.run(directory, command);
        assert!(!lines.is_empty() && lines.lines().all(|it| it.ends_with(" Succeeded")), "{lines}");
    }

    fn line(&self, report: &Report) -> String {
        let status = format!("{:?}", report.status);
        let cause = report.status.failure().map(|it| format!(": {}", it.diagnostics().summary()));
        let word = status.split('(').next().unwrap();
        format!("{} {word}{}", relative(&report.unit, &self.root), cause.unwrap_or_default())
    }

    /// Whether the unit's state tracks its resource.
    fn is_deployed(&self, unit: &str) -> bool {
        let mut is_deployed = false;
        let failure = self.session(self.options(".", "plan"), |session| {
            is_deployed = !session.tracked_by(&self.path(unit))?.is_empty();
            Ok(String::new())
        });
        assert_eq!(failure, "");
        is_deployed
    }

    fn changes(&self, reference: &str) -> Changed {
        changes_since(reference, &self.root, None, &Default::default(), &self.root).unwrap()
    }

    fn names<'p>(&self, units: impl IntoIterator<Item = &'p PathBuf>) -> String {
        units.into_iter().map(|unit| relative(unit, &self.root)).collect::<Vec<_>>().join(" ")
    }

    /// The units that the uncommitted changes select.
    fn selected(&self) -> String {
        self.names(self.changes("HEAD").units.keys())
    }

    /// Those since the last look, and the advice that came with each failed unit.
    pub(crate) fn warnings(&self) -> String {
        std::mem::take(&mut *self.warnings.lock().unwrap()).join("\n")
    }
}

impl Console for Repo {
    fn started(&self, _: &Path) {}

    fn output(&self, _: &Path, _: Stream, _: &[u8]) {}

    fn activity(&self, _: &Path, _: &str) {}

    fn still_at_work(&self, _: &Path, _: Duration, _: &str, _: bool) {}

    fn command(&self, _: &Path, _: &str) {}

    fn note(&self, _: &str) {}

    fn warn(&self, warning: &Diagnostic) {
        self.warnings.lock().unwrap().push(warning.message.clone());
    }

    fn confirm(&self, _: &str) -> Option<bool> {
        None
    }

    fn finished(&self, report: &Report) {
        let errors = report.status.failure().into_iter().flat_map(|it| it.diagnostics().0);
        self.warnings.lock().unwrap().extend(errors.filter_map(|error| error.help));
    }
}
