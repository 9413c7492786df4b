//! The conversation with the editor. Edits are taken in first, then a check runs, then requests are answered.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use heeler_fs::{Ledger, SourceFile, Span};
use heeler_project::under_ledger;
use heeler_syntax::Diagnostic;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{
    Cancel, DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit,
    Notification as Notice, PublishDiagnostics, ShowMessage,
};
use lsp_types::request::{
    CodeActionRequest, Completion, GotoDefinition, HoverRequest, References, Request as _, Shutdown,
};
use lsp_types::{
    CodeActionParams, CodeActionProviderCapability, CompletionOptions, HoverProviderCapability,
    Location, MessageType, OneOf, PublishDiagnosticsParams, ServerCapabilities, ShowMessageParams,
    TextDocumentPositionParams, TextDocumentSyncKind, Uri,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::documents::{Documents, path_of, real_path_of};
use crate::files::LiveFiles;
use crate::findings::{self, Shown};
use crate::inbox::{self, Event};
use crate::lines::Lines;
use crate::model::{Machine, Model, Outgrown};
use crate::outline::Ties;
use crate::{actions, completion, hover, navigation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The editor asked for a shutdown first.
    Orderly,
    Abrupt,
}

struct Server<'a> {
    connection: &'a Connection,
    events: Receiver<Event>,
    ledger: &'a Ledger,
    files: LiveFiles,
    documents: Documents,
    requests: VecDeque<Request>,
    needs_check: bool,
    /// The files whose latest version has had no findings sent yet, even if they are the same.
    edited: BTreeSet<PathBuf>,
    shown: Shown,
    has_warned: bool,
    is_shut_down: bool,
}

/// Serves the folder that the editor names, or else `directory`.
pub fn serve_stdio(directory: &Path, machine: &Machine<'_>) -> Result<Ending, Diagnostic> {
    let (connection, threads) = Connection::stdio();
    let ending = serve(&connection, directory, machine)?;
    drop(connection);
    let unreadable = |error| Diagnostic::unplaced(format!("cannot talk to the editor: {error}"));
    threads.join().map_err(unreadable).map(|()| ending)
}

pub(crate) fn serve(
    connection: &Connection,
    directory: &Path,
    machine: &Machine<'_>,
) -> Result<Ending, Diagnostic> {
    let root = greet(connection)?.unwrap_or_else(|| directory.to_owned());
    let (ledger, (sender, events)) = (Arc::new(Ledger::default()), channel());
    inbox::relay(connection.receiver.clone(), Arc::clone(&ledger), sender.clone());
    let mut server = Server {
        connection,
        events,
        ledger: &ledger,
        files: LiveFiles::new(inbox::watcher(sender)),
        documents: Documents::new(root),
        requests: VecDeque::new(),
        needs_check: true,
        edited: BTreeSet::new(),
        shown: Shown::new(),
        has_warned: false,
        is_shut_down: false,
    };
    under_ledger(&ledger, move || {
        loop {
            server.ledger.clear();
            let (files, root) = (server.files.clone(), server.documents.root.clone());
            if let Ok(ending) = Model::with(files, &root, machine, |model| server.run(model)) {
                return ending;
            }
        }
    })
}

/// Returns the workspace's folder, if the editor names one.
fn greet(connection: &Connection) -> Result<Option<PathBuf>, Diagnostic> {
    let failed = |error| {
        Diagnostic::unplaced(format!("no editor started a session: {error}"))
            .with_help("an editor runs this command, and talks to it on standard input and output")
    };
    let (id, parameters) = connection.initialize_start().map_err(failed)?;
    let capabilities = ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        hover_provider: Some(HoverProviderCapability::Simple(true)),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(CodeActionProviderCapability::Simple(true)),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec![".".to_owned()]),
            ..Default::default()
        }),
        ..Default::default()
    };
    let identity = json!({"name": "heeler", "version": env!("CARGO_PKG_VERSION")});
    connection
        .initialize_finish(id, json!({"capabilities": capabilities, "serverInfo": identity}))
        .map_err(failed)?;
    let named = [&parameters["workspaceFolders"][0]["uri"], &parameters["rootUri"]];
    Ok(named.into_iter().find_map(|uri| path_of(&Uri::deserialize(uri).ok()?)))
}

fn parameters_of<N: Notice>(notification: &Notification) -> Option<N::Params> {
    (notification.method == N::METHOD)
        .then(|| N::Params::deserialize(&notification.params).ok())
        .flatten()
}

impl Server<'_> {
    fn run(&mut self, model: &mut Model<'_>) -> Result<Ending, Outgrown> {
        loop {
            if let Some(ending) = self.take_in() {
                return Ok(ending);
            }
            if self.is_shut_down {
                continue;
            }
            if self.needs_check {
                self.ledger.start_round();
                let Ok(checked) = Ledger::unless_overtaken(|| model.check()) else { continue };
                checked?;
                self.publish(findings::all(model, &self.documents));
                self.needs_check = false;
                self.ledger.sweep();
                model.sources().sweep();
                self.files.sweep();
            } else if let Some(request) = self.requests.front() {
                // A hover simulates, and only a round frees the code that this generates.
                self.needs_check = request.method == HoverRequest::METHOD;
                let Ok(response) = Ledger::unless_overtaken(|| self.answer(request, model)) else {
                    continue;
                };
                self.requests.pop_front();
                self.send(response);
            }
        }
    }

    /// Handles all events that are waiting. With no work to do, it first waits for one.
    fn take_in(&mut self) -> Option<Ending> {
        let is_idle = self.is_shut_down || !self.needs_check && self.requests.is_empty();
        let first = is_idle.then(|| self.events.recv().unwrap_or(Event::Closed));
        let mut changed = Some(Vec::new());
        for event in first.into_iter().chain(self.events.try_iter()).collect::<Vec<_>>() {
            match event {
                Event::Message(Message::Notification(own)) if own.method == Exit::METHOD => {
                    return Some(self.ending());
                }
                Event::Closed => return Some(self.ending()),
                Event::Message(message) => self.receive(message),
                Event::Changed(Some(paths)) => {
                    changed.iter_mut().for_each(|all| all.extend_from_slice(&paths))
                }
                Event::Changed(None) => changed = None,
                Event::Unwatched(_) if self.has_warned => {}
                Event::Unwatched(cause) => {
                    self.has_warned = true;
                    let message = format!("heeler will miss changes on disk: {cause}");
                    self.notify::<ShowMessage>(ShowMessageParams {
                        typ: MessageType::WARNING,
                        message,
                    });
                }
            }
        }
        if let Some(paths) = &mut changed {
            paths.sort();
            paths.dedup();
        }
        if changed.as_ref().is_none_or(|paths| !paths.is_empty()) {
            self.needs_check |= self.files.look_again(changed.as_deref());
        }
        None
    }

    fn ending(&self) -> Ending {
        if self.is_shut_down { Ending::Orderly } else { Ending::Abrupt }
    }

    fn receive(&mut self, message: Message) {
        if inbox::overtakes(&message) {
            self.ledger.take_up_change();
        }
        match message {
            Message::Request(request) if self.is_shut_down => {
                self.send(refusal(
                    request.id,
                    ErrorCode::InvalidRequest,
                    "the server is shut down",
                ));
            }
            Message::Request(request) if request.method == Shutdown::METHOD => {
                self.drop_requests(ErrorCode::RequestCanceled, |_| true);
                self.is_shut_down = true;
                self.send(Response::new_ok(request.id, ()));
            }
            Message::Request(request) => self.requests.push_back(request),
            Message::Notification(notification) => self.note(&notification),
            Message::Response(_) => {}
        }
    }

    fn note(&mut self, notification: &Notification) {
        if let Some(opened) = parameters_of::<DidOpenTextDocument>(notification) {
            let document = opened.text_document;
            self.edit(document.uri, Some((&document.text, document.version)));
        } else if let Some(changed) = parameters_of::<DidChangeTextDocument>(notification) {
            if let Some(whole) = changed.content_changes.last() {
                self.edit(
                    changed.text_document.uri,
                    Some((&whole.text, changed.text_document.version)),
                );
            }
        } else if let Some(closed) = parameters_of::<DidCloseTextDocument>(notification) {
            self.edit(closed.text_document.uri, None);
        } else if notification.method == Cancel::METHOD {
            let id = RequestId::deserialize(&notification.params["id"]).ok();
            self.drop_requests(ErrorCode::RequestCanceled, |request| {
                Some(&request.id) == id.as_ref()
            });
        }
    }

    /// Without a text and its version, the document is closed.
    fn edit(&mut self, uri: Uri, text: Option<(&str, i32)>) {
        let Some(path) = real_path_of(&uri) else { return };
        self.drop_requests(ErrorCode::ContentModified, |request| {
            request.params["textDocument"]["uri"] == uri.as_str()
        });
        self.files.set_text(&path, text.map(|(text, _)| text));
        self.needs_check = true;
        match text {
            Some((_, version)) => {
                self.edited.insert(path.clone());
                self.documents.open.insert(path, (uri, version));
            }
            None => _ = self.documents.open.remove(&path),
        }
    }

    fn drop_requests(&mut self, code: ErrorCode, is_meant: impl Fn(&Request) -> bool) {
        for request in std::mem::take(&mut self.requests) {
            match is_meant(&request) {
                true => self.send(refusal(request.id, code, "the request was overtaken")),
                false => self.requests.push_back(request),
            }
        }
    }

    fn publish(&mut self, shown: Shown) {
        let edited = std::mem::take(&mut self.edited);
        let changed = shown
            .keys()
            .chain(self.shown.keys())
            .filter(|path| shown.get(*path) != self.shown.get(*path));
        for path in changed.chain(&edited).collect::<BTreeSet<_>>() {
            let Some(uri) = self.documents.uri(path) else { continue };
            let (own, version) =
                (shown.get(path).cloned().unwrap_or_default(), self.documents.version(path));
            self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, own, version));
        }
        self.shown = shown;
    }

    fn answer(&self, request: &Request, model: &Model<'_>) -> Response {
        match self.result_for(request, model) {
            Ok(Some(result)) => Response::new_ok(request.id.clone(), result),
            Ok(None) => refusal(
                request.id.clone(),
                ErrorCode::MethodNotFound,
                "heeler does not answer this",
            ),
            Err(error) => refusal(request.id.clone(), ErrorCode::InvalidParams, &error.to_string()),
        }
    }

    /// `None` for a request that heeler does not know.
    fn result_for(
        &self,
        request: &Request,
        model: &Model<'_>,
    ) -> serde_json::Result<Option<Value>> {
        let load = |uri: &Uri| model.sources().load(&real_path_of(uri)?).ok();
        let at_cursor = |answer: &dyn Fn(&SourceFile, usize) -> Value| {
            let cursor = TextDocumentPositionParams::deserialize(&request.params)?;
            let file = load(&cursor.text_document.uri);
            serde_json::Result::Ok(file.map_or(Value::Null, |file| {
                answer(&file, Lines::of(&file.text).offset(cursor.position))
            }))
        };
        let locations = |spans: Vec<Span>| {
            let located =
                spans.into_iter().filter_map(|span| self.documents.locate(model.sources(), span));
            json!(located.map(|(_, location)| location).collect::<Vec<Location>>())
        };
        Ok(Some(match &*request.method {
            HoverRequest::METHOD => {
                at_cursor(&|file, offset| json!(hover::at(model, file, offset)))?
            }
            Completion::METHOD => {
                at_cursor(&|file, offset| json!(completion::at(&Ties::of(model), file, offset)))?
            }
            GotoDefinition::METHOD => at_cursor(&|file, offset| {
                locations(navigation::definitions(&Ties::of(model), file, offset))
            })?,
            References::METHOD => {
                let with_declaration = request.params["context"]["includeDeclaration"] == true;
                at_cursor(&|file, offset| {
                    locations(navigation::references(
                        &Ties::of(model),
                        file,
                        offset,
                        with_declaration,
                    ))
                })?
            }
            CodeActionRequest::METHOD => {
                let CodeActionParams { text_document, range, .. } =
                    CodeActionParams::deserialize(&request.params)?;
                json!(load(&text_document.uri).map(|file| actions::at(
                    model,
                    &self.documents,
                    &file,
                    range
                )))
            }
            _ => return Ok(None),
        }))
    }

    fn notify<N: Notice>(&self, parameters: N::Params) {
        self.send(Notification::new(N::METHOD.to_owned(), parameters));
    }

    /// If the editor has gone, the end of its messages says so.
    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }
}

fn refusal(id: RequestId, code: ErrorCode, message: &str) -> Response {
    Response::new_err(id, code as i32, message.to_owned())
}
