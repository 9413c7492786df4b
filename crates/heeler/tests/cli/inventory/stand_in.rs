//! A cloud's program that knows only the calls which a test has listed.

use std::fs;

use serde_json::Value;

use crate::sandbox::Sandbox;

pub(super) struct StandIn {
    name: &'static str,
    /// A later one comes first.
    arms: Vec<String>,
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

impl StandIn {
    pub(super) fn new(name: &'static str) -> Self {
        Self { name, arms: Vec::new() }
    }

    /// `call` is the whole command line but for the flags that ask for JSON. `*` stands for any text.
    fn pattern(&self, call: &str) -> String {
        let line = match self.name {
            "aws" => format!("{call} --output json"),
            "az" => format!("{call} --output json --only-show-errors"),
            "gcloud" => format!("{call} --format json"),
            _ => format!("--format=json --quiet --headless {call}"),
        };
        line.split('*').map(quoted).collect::<Vec<_>>().join("*")
    }

    fn on(mut self, call: &str, body: &str) -> Self {
        self.arms.insert(0, format!("case \"$*\" in {}) {body};; esac\n", self.pattern(call)));
        self
    }

    /// `null` stands for no output at all.
    pub(super) fn replies(self, call: &str, reply: Value) -> Self {
        let text = if reply.is_null() { String::new() } else { reply.to_string() };
        self.on(call, &format!("printf %s {}; exit", quoted(&text)))
    }

    fn failure(&self, message: &str) -> String {
        format!(
            "printf %s {} >&2; exit {}",
            quoted(message),
            if self.name == "aws" { 254 } else { 1 }
        )
    }

    pub(super) fn fails(self, call: &str, message: &str) -> Self {
        let failure = self.failure(message);
        self.on(call, &failure)
    }

    pub(super) fn fails_once(self, call: &str, message: &str) -> Self {
        let (mark, failure) = (format!("\"$0.{}\"", self.arms.len()), self.failure(message));
        self.on(call, &format!("[ -e {mark} ] || {{ : >{mark}; {failure}; }}"))
    }

    pub(super) fn install(&self, sandbox: &mut Sandbox) {
        let body = format!("{}echo \"unexpected call: $*\" >&2; exit 2", self.arms.concat());
        sandbox.stand_in(self.name, &body);
    }
}

/// The calls of `program` since the last look that have `text`, each after its folder.
pub(super) fn calls_with(sandbox: &Sandbox, program: &str, text: &str) -> Vec<String> {
    let log = sandbox.outside(&format!("{program}.log"));
    let all = sandbox.read(&log);
    fs::write(log, "").unwrap();
    all.lines().filter(|line| line.contains(text)).map(str::to_owned).collect()
}
