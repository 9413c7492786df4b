//! What a command line of Terragrunt's asks of a run.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use heeler_run::{EngineCommand, Options, Program};
use heeler_syntax::Diagnostic;
use heeler_units::{
    CACHE_DIRECTORY, CONFIG_FILES, Evaluated, Filter, FilterFiles, Overrides, RENDER_COMMAND, Role,
    assignments,
};
use path_clean::clean;

use crate::{Command, Line};

/// These mean something in one state only.
const FOR_ONE_UNIT: [&str; 5] = ["console", "force-unlock", "import", "taint", "untaint"];

fn invalid(name: &str) -> impl Fn(String) -> Diagnostic {
    move |cause| Diagnostic::unplaced(format!("`--{name}`: {cause}"))
}

impl Line {
    pub fn is_for_many(&self) -> bool {
        self.command == Command::StackRun
            || ["all", "filter", "graph"].iter().any(|name| self.is_on(name))
    }

    /// `directory` is the working directory.
    pub fn filters(&self, directory: &Path) -> Evaluated<Vec<Filter>> {
        let reading = |path: &str| Filter::parse(&format!("reading={path}"));
        let mut filters = Vec::new();
        for (name, parse) in [
            ("filter", Filter::parse as fn(&str) -> _),
            ("queue-include-dir", Filter::including_path),
            ("queue-exclude-dir", Filter::excluding_path),
            ("queue-include-units-reading", reading),
            ("units-that-include", reading),
        ] {
            for text in self.values(name) {
                filters.extend(Filter::each(text, parse).map_err(invalid(name))?);
            }
        }
        filters.extend(self.is_on("filter-affected").then(Filter::affected));
        if self.is_on("queue-include-external") || self.is_on("external") {
            // The flag adds dependencies to what is taken, and is no reason to take the whole folder.
            if filters.iter().all(Filter::is_excluding) {
                filters.push(Filter::including_path("**").map_err(invalid("external"))?);
            }
            filters.iter_mut().for_each(Filter::add_dependencies);
        }
        if self.is_on("graph") {
            if !filters.iter().all(Filter::is_excluding) {
                let message = "`--graph` chooses the units, so filters can only leave some out";
                return Err(Diagnostic::unplaced(message)
                    .with_help("use `--filter '...{PATH}'`")
                    .into());
            }
            let top = self.path("graph-root", directory).unwrap_or_else(|| "/".into());
            filters.push(Filter::dependants_below(&top).map_err(invalid("graph-root"))?);
        }
        Ok(filters)
    }

    pub fn path(&self, name: &str, directory: &Path) -> Option<PathBuf> {
        self.text(name).map(|path| clean(directory.join(path)))
    }

    pub fn options(&self, directory: &Path) -> Evaluated<Options> {
        let for_many = |name| self.path(name, directory).filter(|_| self.is_for_many());
        let plan_files = for_many("out-dir");
        let command = self.engine_command(plan_files.is_some())?;
        let parallelism = self.text("parallelism").map(str::parse::<NonZeroUsize>).transpose();
        let parallelism =
            parallelism.map_err(|_| invalid("parallelism")("expected 1 or more".to_owned()))?;
        Ok(Options {
            is_approved: command.is_on("auto-approve"),
            command,
            features: self.pairs("feature")?,
            directory: directory.to_owned(),
            engine: self.text("tf-path").map(str::to_owned),
            parallelism: parallelism.map(NonZeroUsize::get),
            runs_dependants_of_failures: self.is_on("queue-ignore-errors"),
            max_failures: self.is_on("fail-fast").then_some(1),
            overrides: self.overrides(directory)?,
            filter_files: FilterFiles {
                filters: self.text("filters-file").map(PathBuf::from),
                excludes: self.text("queue-excludes-file").map(PathBuf::from),
                ignores_filters: self.is_on("no-filters-file"),
            },
            accepts_no_units: true,
            skips_stacks: self.is_on("no-stack-generate"),
            skips_init: self.is_on("no-auto-init"),
            skips_retries: self.is_on("no-auto-retry"),
            plan_files,
            plan_documents: for_many("json-out-dir"),
            program: self.program()?,
            bootstraps_backend: self.command == Command::Bootstrap
                || self.is_on("backend-bootstrap"),
            requires_backend: self.is_on("backend-require-bootstrap"),
            keeps_backend_settings: self.is_on("disable-bucket-update"),
            role: self.role()?,
            ..Options::default()
        })
    }

    fn role(&self) -> Evaluated<Role> {
        let text = |name| self.text(name).unwrap_or_default().to_owned();
        let duration = "iam-assume-role-duration";
        let seconds = self.text(duration).filter(|it| !it.is_empty()).map_or(Ok(0), str::parse);
        Ok(Role {
            arn: text("iam-assume-role"),
            seconds: seconds.map_err(|_| invalid(duration)("expected seconds".to_owned()))?,
            session_name: text("iam-assume-role-session-name"),
            web_identity_token: text("iam-assume-role-web-identity-token"),
        })
    }

    fn pairs(&self, name: &str) -> Evaluated<BTreeMap<String, String>> {
        let mut pairs = BTreeMap::new();
        for text in self.values(name) {
            pairs.extend(assignments(text).map_err(invalid(name))?);
        }
        Ok(pairs)
    }

    fn program(&self) -> Evaluated<Option<Program>> {
        if self.command != Command::Exec {
            return Ok(None);
        }
        let (name, arguments) = self.operands.split_first().ok_or_else(|| {
            Diagnostic::unplaced("`exec` needs a program").with_help("write `exec -- PROGRAM`")
        })?;
        let is_in_workdir = self.is_on("in-download-dir");
        Ok(Some(Program { name: name.clone(), arguments: arguments.to_vec(), is_in_workdir }))
    }

    fn engine_command(&self, has_plan_files: bool) -> Evaluated<EngineCommand> {
        let name = match self.command {
            Command::Run | Command::StackRun => None,
            Command::Exec => Some("exec"),
            Command::Render => Some(RENDER_COMMAND),
            Command::StackOutput => Some("output"),
            Command::Bootstrap => Some("init"),
            _ => Some(""),
        };
        if let Some(name) = name {
            return Ok(EngineCommand::named(name));
        }
        let with_one_dash = |word: &String| match word.strip_prefix("--") {
            Some(rest) if rest.starts_with(char::is_alphabetic) => format!("-{rest}"),
            _ => word.clone(),
        };
        let mut words: Vec<String> = self.operands.iter().map(with_one_dash).collect();
        match words.first().map(String::as_str) {
            None => {
                let error = Diagnostic::unplaced("`run` needs one of the engine's commands");
                return Err(error.with_help("write `run -- plan`").into());
            }
            Some("-version" | "-v") => words[0] = "version".to_owned(),
            Some(name) if self.is_for_many() && FOR_ONE_UNIT.contains(&name) => {
                let error = Diagnostic::unplaced(format!("`{name}` cannot run in many units"));
                return Err(error.with_help("run it in one unit").into());
            }
            _ => {}
        }
        if self.is_on("no-color") && words.starts_with(&["state", "show"].map(str::to_owned)) {
            words.insert(2, "-no-color".to_owned());
        }
        let mut words = EngineCommand::flags_first(&words)?;
        let has_plan = has_plan_files || EngineCommand::typed(&words)?.plan_file().is_some();
        // A plan file needs `apply`. Without one, the hooks and arguments for `destroy` apply.
        if words[0] == "destroy" && has_plan {
            words.splice(..1, ["apply", "-destroy"].map(str::to_owned));
        } else if words[0] == "apply"
            && !has_plan
            && words.iter().filter(|word| word.starts_with("-destroy")).eq(["-destroy"])
        {
            words.retain(|word| word != "-destroy");
            words[0] = "destroy".to_owned();
        }
        Ok(EngineCommand::typed(&words)?)
    }

    fn overrides(&self, directory: &Path) -> Evaluated<Overrides> {
        let usual_cache = directory.join(CACHE_DIRECTORY);
        let cache = self.path("download-dir", directory).filter(|it| *it != usual_cache);
        if cache.as_ref().is_some_and(|cache| directory.starts_with(cache)) {
            let error = Diagnostic::unplaced("`--download-dir` holds the working directory");
            return Err(error.with_help("name a folder that is only for downloads").into());
        }
        Ok(Overrides {
            config: self.config(directory)?,
            source: self.text("source").map(str::to_owned),
            is_for_many: self.is_for_many(),
            source_map: self.pairs("source-map")?,
            cache,
        })
    }

    /// `None` if it names the file that would be read anyway.
    fn config(&self, directory: &Path) -> Evaluated<Option<PathBuf>> {
        let Some(file) = self.path("config", directory) else { return Ok(None) };
        let refuse = |message: String, help: &str| {
            Err(Diagnostic::unplaced(format!("`--config`: {message}")).with_help(help).into())
        };
        let has_usual_name = CONFIG_FILES.iter().any(|name| file.ends_with(name));
        let is_here =
            file.parent().and_then(|it| it.canonicalize().ok()) == directory.canonicalize().ok();
        let usual = CONFIG_FILES.iter().find(|name| directory.join(name).is_file());
        if has_usual_name && is_here && usual.is_none_or(|name| file.ends_with(name)) {
            Ok(None)
        } else if self.is_for_many() {
            refuse("it cannot apply to many units".to_owned(), "run each unit by itself")
        } else if !file.is_file() {
            refuse(
                format!("there is no file `{}`", file.display()),
                "its path starts in the working directory",
            )
        } else if has_usual_name && !is_here {
            // Under this folder's name, that unit's state would be out of its guards' sight.
            refuse(
                "it names the file of another unit".to_owned(),
                "pass that unit's folder as `--working-dir`",
            )
        } else {
            Ok(Some(file))
        }
    }
}
