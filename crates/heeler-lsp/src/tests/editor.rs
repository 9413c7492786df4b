//! A stand-in for an editor, with a server on a thread of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use heeler_fs::{Disk, Files, Overlay};
use lsp_server::{Connection, Message, Notification, Request, Response};
use lsp_types::{Location, PublishDiagnosticsParams};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::documents::{Documents, path_of, uri_of};
use crate::findings::{self, Shown};
use crate::lines::Lines;
use crate::model::{Machine, Model};
use crate::server::serve;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

const MACHINE: Machine<'static> =
    Machine { downloads: &|_| Err("it is not downloaded".to_owned()), provider_cache: None };

pub(super) struct Editor {
    _folder: TempDir,
    pub root: PathBuf,
    connection: Connection,
    pub buffers: BTreeMap<String, String>,
    shown: Shown,
    counter: i32,
}

impl Editor {
    pub(super) fn with(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("a café");
        let (connection, server) = Connection::memory();
        let (buffers, shown) = Default::default();
        let mut editor = Self { _folder: folder, root, connection, buffers, shown, counter: 0 };
        editor.save(".git/HEAD", "");
        files.iter().for_each(|(name, text)| editor.save(name.as_ref(), text.as_ref()));
        std::thread::spawn(move || serve(&server, Path::new("/nowhere"), &MACHINE));
        editor.ask("initialize", json!({"rootUri": uri_of(&editor.root), "capabilities": {}}));
        editor.notify("initialized", json!({}));
        editor
    }

    pub(super) fn save(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.root.join(name).parent().unwrap()).unwrap();
        std::fs::write(self.root.join(name), text).unwrap();
    }

    pub(super) fn text(&self, name: &str) -> String {
        let saved = || Disk.read_text(&self.root.join(name)).unwrap_or_default();
        self.buffers.get(name).cloned().unwrap_or_else(saved)
    }

    pub(super) fn notify(&self, method: &str, parameters: Value) {
        self.connection
            .sender
            .send(Notification::new(method.to_owned(), parameters).into())
            .unwrap();
    }

    pub(super) fn type_in(&mut self, name: &str, text: &str) {
        self.counter += 1;
        let (uri, version) = (uri_of(&self.root.join(name)), self.counter);
        match self.buffers.insert(name.to_owned(), text.to_owned()) {
            None => self.notify(
                "textDocument/didOpen",
                json!({"textDocument": {"uri": uri, "version": version, "languageId": "hcl", "text": text}}),
            ),
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]}),
            ),
        }
    }

    pub(super) fn replace(&mut self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "`{name}` has no {old:?}");
        self.type_in(name, &self.text(name).replacen(old, new, 1));
    }

    pub(super) fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify(
            "textDocument/didClose",
            json!({"textDocument": {"uri": uri_of(&self.root.join(name))}}),
        );
    }

    pub(super) fn request(&mut self, method: &str, parameters: Value) -> Response {
        self.counter += 1;
        let request = Request::new(self.counter.into(), method.to_owned(), parameters);
        self.connection.sender.send(request.into()).unwrap();
        loop {
            match self.connection.receiver.recv_timeout(PATIENCE).unwrap() {
                Message::Response(response) => return response,
                Message::Notification(own) => {
                    let own: PublishDiagnosticsParams = serde_json::from_value(own.params).unwrap();
                    self.shown.insert(path_of(&own.uri).unwrap(), own.diagnostics);
                    self.shown.retain(|_, findings| !findings.is_empty());
                }
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.request(method, parameters).response_result.unwrap()
    }

    /// `cursor` is a part of the file's text, with a `|` at the place.
    pub(super) fn ask_at(&mut self, method: &str, name: &str, cursor: &str) -> Value {
        let text = self.text(name);
        let start = text.find(&cursor.replace('|', "")).unwrap_or_else(|| panic!("no {cursor:?}"));
        self.ask_at_offset(method, name, start + cursor.find('|').unwrap())
    }

    pub(super) fn ask_at_offset(&mut self, method: &str, name: &str, offset: usize) -> Value {
        let position = Lines::of(&self.text(name)).position(offset);
        let parameters = json!({
            "textDocument": {"uri": uri_of(&self.root.join(name))},
            "position": position,
            "range": {"start": position, "end": position},
            "context": {"includeDeclaration": false, "diagnostics": []},
        });
        self.ask(&format!("textDocument/{method}"), parameters)
    }

    /// Without the fence around it.
    pub(super) fn hover(&mut self, name: &str, cursor: &str) -> String {
        let hover = self.ask_at("hover", name, cursor);
        let lines: Vec<&str> =
            hover["contents"]["value"].as_str().unwrap_or("\n\n").lines().collect();
        lines[1..lines.len() - 1].join("\n")
    }

    pub(super) fn name_of(&self, uri: &lsp_types::Uri) -> String {
        heeler_units::relative(&path_of(uri).unwrap(), &self.root)
    }

    /// Each as the file's folder and name, and the text at the place.
    pub(super) fn places(&mut self, method: &str, name: &str, cursor: &str) -> Vec<String> {
        let found: Vec<Location> =
            serde_json::from_value(self.ask_at(method, name, cursor)).unwrap();
        found.iter().map(|own| self.describe(own)).collect()
    }

    pub(super) fn describe(&self, Location { uri, range }: &Location) -> String {
        let name = self.name_of(uri);
        let text = self.text(&name);
        let (lines, parts) = (Lines::of(&text), name.split('/').collect::<Vec<_>>());
        let code = &text[lines.offset(range.start)..lines.offset(range.end)];
        format!("{} {code}", parts[parts.len().saturating_sub(2)..].join("/"))
    }

    /// Once the server has taken in all edits. It answers a request only after that.
    pub(super) fn findings(&mut self) -> &Shown {
        self.request("nothing", Value::Null);
        &self.shown
    }

    pub(super) fn with_rule(&mut self, name: &str, rule: &str) -> Vec<lsp_types::Diagnostic> {
        let (path, code) =
            (self.root.join(name), Some(lsp_types::NumberOrString::String(rule.to_owned())));
        self.findings()
            .get(&path)
            .into_iter()
            .flatten()
            .filter(|own| own.code == code)
            .cloned()
            .collect()
    }

    /// What a check finds that has kept nothing, on this thread without a ledger.
    pub(super) fn fresh_findings(&self) -> Shown {
        let files = Overlay::over(&Disk);
        self.buffers
            .iter()
            .for_each(|(name, text)| files.write(&self.root.join(name), text.as_bytes()));
        Model::with(files, &self.root, &MACHINE, |model| {
            assert!(model.check().is_ok());
            findings::all(model, &Documents::new(self.root.clone()))
        })
    }

    /// The system tells of changes on disk in its own time.
    pub(super) fn catches_up(&mut self) -> Result<Shown, String> {
        let (fresh, start) = (self.fresh_findings(), Instant::now());
        while *self.findings() != fresh {
            if start.elapsed() > PATIENCE / 4 {
                return Err(self.differences(&fresh));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(fresh)
    }

    pub(super) fn differences(&self, fresh: &Shown) -> String {
        let only = |a: &Shown, b: &Shown| -> Vec<String> {
            let all = a.iter().flat_map(|(path, own)| own.iter().map(move |own| (path, own)));
            let own =
                all.filter(|(path, own)| b.get(*path).is_none_or(|other| !other.contains(own)));
            own.map(|(path, own)| format!("{}: {}", path.display(), json!(own))).collect()
        };
        format!(
            "only shown: {:#?}\nonly fresh: {:#?}",
            only(&self.shown, fresh),
            only(fresh, &self.shown)
        )
    }
}
