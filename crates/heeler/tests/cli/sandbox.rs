//! A scratch repository with a home of its own, in which programs see none of the caller's settings.

use std::fs::{self, File};
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use serde_json::Value;

/// A module whose one resource gets a new id if its state is ever lost.
pub(crate) const THING: &str = r#"
variable "label" { default = "none" }
resource "terraform_data" "thing" { input = var.label }
output "id" { value = terraform_data.thing.id }
output "label" { value = terraform_data.thing.output }
"#;

pub(crate) const APPLY: &str = "run -- apply -auto-approve";
pub(crate) const APPLY_ALL: &str = "run --all --non-interactive -- apply";
pub(crate) const MIGRATE: &str = "run -- init -migrate-state";
pub(crate) const RECONFIGURE: &str = "run -- init -reconfigure";
pub(crate) const NO_CHANGES: &str = "run -- plan -detailed-exitcode";

pub(crate) fn project_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub(crate) struct Sandbox {
    outer: tempfile::TempDir,
    pub root: PathBuf,
    environment: Vec<(String, String)>,
}

pub(crate) struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn succeeds(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text) || self.stdout.contains(text),
            "no {text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub(crate) fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stderr.contains(text) && !self.stdout.contains(text),
            "{text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }

    /// `path status` for each unit of a run with `--format json`, in the order in which they ended.
    pub(crate) fn statuses(&self) -> Vec<String> {
        let line = |unit: &Value| {
            format!("{} {}", unit["path"].as_str().unwrap(), unit["status"].as_str().unwrap())
        };
        self.json()["units"].as_array().unwrap().iter().map(line).collect()
    }
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().canonicalize().unwrap().join("repo");
        fs::create_dir(&root).unwrap();
        let inherited = ["PATH", "TF_CLI_CONFIG_FILE"].map(|name| {
            (
                name.to_owned(),
                std::env::var(name)
                    .unwrap_or_else(|_| panic!("{name} is not set; run scripts/test")),
            )
        });
        let mut sandbox = Self { outer, root, environment: inherited.into() };
        sandbox.set("HOME", sandbox.outside("home").to_str().unwrap());
        sandbox.set("CHECKPOINT_DISABLE", "1");
        sandbox.set("AWS_EC2_METADATA_DISABLED", "true");
        // Collecting garbage, and making certificates for a provider's socket, are most of a short run.
        sandbox.set("GOGC", "400");
        sandbox.set("TF_DISABLE_PLUGIN_TLS", "1");
        // Tests run side by side, so an engine's idle threads would only spin.
        sandbox.set("GOMAXPROCS", "1");
        sandbox.run("git", ".", "init --quiet").succeeds();
        sandbox
    }

    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    pub(crate) fn example() -> Self {
        let sandbox = Self::new();
        sandbox.heeler(".", "init --example").succeeds();
        sandbox
    }

    /// With a script in the place of the engine, for tests in which a real one would prove no more.
    pub(crate) fn without_engine(mut self) -> Self {
        let script = project_root().join("crates/heeler-run/src/tests/engine.sh");
        self.set("TG_TF_PATH", script.to_str().unwrap());
        self
    }

    pub(crate) fn set(&mut self, name: &str, value: &str) {
        self.environment.push((name.to_owned(), value.to_owned()));
    }

    /// A path beside the repository.
    pub(crate) fn outside(&self, name: &str) -> PathBuf {
        self.outer.path().canonicalize().unwrap().join(name)
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub(crate) fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_default()
    }

    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "no {old:?} in {path}");
        self.write(path, &self.read(path).replace(old, new));
    }

    /// A unit with the module [`THING`] of its own.
    pub(crate) fn unit(&self, directory: &str, config: &str) {
        self.write(&format!("{directory}/main.tf"), THING);
        self.write(&format!("{directory}/terragrunt.hcl"), config);
    }

    /// The files called `name` below `directory`, outside the engine's data directories.
    pub(crate) fn find(&self, directory: &str, name: &str) -> Vec<PathBuf> {
        let walk = walkdir::WalkDir::new(self.path(directory)).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|entry| entry.file_name() != ".terraform").flatten();
        entries
            .filter(|entry| entry.file_name() == name)
            .map(walkdir::DirEntry::into_path)
            .collect()
    }

    pub(crate) fn move_repository(&mut self, name: &str) {
        fs::rename(&self.root, self.outside(name)).unwrap();
        self.root = self.outside(name);
    }

    /// Puts a script called `name` first on PATH. It logs its folder and arguments, then runs `body`.
    pub(crate) fn stand_in(&mut self, name: &str, body: &str) {
        let (folder, log) = (self.outside("bin"), self.outside(&format!("{name}.log")));
        let script = format!("#!/bin/sh\necho \"$PWD $*\" >> '{}'\n{body}\n", log.display());
        fs::create_dir_all(&folder).unwrap();
        // A child writes it: a file that we had open while another test forked could not be run.
        let mut writer = Command::new("tee")
            .arg(folder.join(name))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        writer.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        writer.wait().unwrap();
        fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755)).unwrap();
        self.set("PATH", &format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
    }

    /// Logs each call of the real program `name`.
    pub(crate) fn spy_on(&mut self, name: &str) {
        self.stand_in(name, &format!("exec '{}' \"$@\"", which::which(name).unwrap().display()));
    }

    /// `unit command` for each call that has been logged since the last look.
    pub(crate) fn calls(&self, name: &str) -> Vec<String> {
        let log = self.outside(&format!("{name}.log"));
        let text = self.read(&log);
        fs::write(log, "").unwrap();
        let call = |line: &str| {
            let mut words = line.split(' ');
            let unit = words
                .next()
                .unwrap()
                .split("/.terragrunt-cache")
                .next()
                .unwrap()
                .rsplit('/')
                .next()
                .unwrap();
            format!(
                "{unit} {}",
                words
                    .find(|word| !word.starts_with('-') && !word.contains('='))
                    .unwrap_or_default()
            )
        };
        text.lines().map(call).collect()
    }

    pub(crate) fn command(&self, program: &str, directory: &str) -> Command {
        let mut command =
            Command::new(if program == "heeler" { env!("CARGO_BIN_EXE_heeler") } else { program });
        command.current_dir(self.path(directory)).env_clear().envs(self.environment.clone());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, program: &str, directory: &str, arguments: &str) -> Ran {
        let output = self.command(program, directory).args(arguments.split_whitespace()).output();
        output
            .unwrap_or_else(|error| panic!("cannot run {program}: {error}; run scripts/test"))
            .into()
    }

    pub(crate) fn commit(&self) {
        self.run("git", ".", "add --all").succeeds();
        let author = "-c user.name=test -c user.email=test@example.com";
        self.run("git", ".", &format!("{author} commit --quiet --message change")).succeeds();
    }

    pub(crate) fn heeler(&self, directory: &str, arguments: &str) -> Ran {
        self.run("heeler", directory, arguments)
    }

    pub(crate) fn terragrunt(&self, directory: &str, arguments: &str) -> Ran {
        self.run("terragrunt", directory, &format!("--no-color {arguments}"))
    }

    pub(crate) fn eval(&self, directory: &str, expression: &str) -> Ran {
        self.command("heeler", directory)
            .args(["eval", "--format", "json", "--", expression])
            .output()
            .unwrap()
            .into()
    }

    /// Runs heeler with a terminal for input, on which `typed` is waiting.
    pub(crate) fn heeler_typing(&self, directory: &str, arguments: &str, typed: &str) -> Ran {
        let keyboard =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
        let terminal =
            File::open(ptsname(&keyboard, Vec::new()).unwrap().to_str().unwrap()).unwrap();
        let mut keyboard = File::from(keyboard);
        keyboard.write_all(typed.as_bytes()).unwrap();
        self.command("heeler", directory)
            .args(arguments.split_whitespace())
            .stdin(terminal)
            .output()
            .unwrap()
            .into()
    }

    pub(crate) fn output(&self, unit: &str, name: &str) -> Value {
        self.heeler(unit, "run -- output -json").succeeds().json()[name]["value"].clone()
    }
}

#[track_caller]
pub(crate) fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A server on loopback that ends with the test.
pub(crate) struct Server {
    child: Child,
    pub url: String,
}

impl Server {
    /// `command` gets the port as its last argument.
    pub(crate) fn start(command: &mut Command) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let child = command
            .arg(address.port().to_string())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let server = Self { child, url: format!("http://{address}") };
        wait_until("the server listens", || TcpStream::connect(address).is_ok());
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The same numbers for the same seed, everywhere.
pub(crate) struct Dice(pub u64);

impl Dice {
    /// Spreads seeds that lie close together.
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}
