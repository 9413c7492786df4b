//! All that the server waits for, in one queue: the editor's messages, and changes on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use heeler_fs::Ledger;
use lsp_server::Message;
use lsp_types::notification::{
    Cancel, DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Notification,
};
use lsp_types::request::{Request, Shutdown};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

pub(crate) enum Event {
    Message(Message),
    /// The editor has gone.
    Closed,
    /// `None` if changes were missed, so that anything may have changed.
    Changed(Option<Vec<PathBuf>>),
    /// Why some changes on disk will go unnoticed.
    Unwatched(String),
}

/// Whether the work in progress is dropped for this message.
pub(crate) fn overtakes(message: &Message) -> bool {
    const URGENT: [&str; 5] = [
        DidOpenTextDocument::METHOD,
        DidChangeTextDocument::METHOD,
        DidCloseTextDocument::METHOD,
        Cancel::METHOD,
        Shutdown::METHOD,
    ];
    match message {
        Message::Notification(own) => URGENT.contains(&&*own.method),
        Message::Request(own) => URGENT.contains(&&*own.method),
        Message::Response(_) => false,
    }
}

pub(crate) fn relay(
    messages: impl IntoIterator<Item = Message> + Send + 'static,
    ledger: Arc<Ledger>,
    events: Sender<Event>,
) {
    std::thread::spawn(move || {
        for message in messages {
            if overtakes(&message) {
                ledger.announce_change();
            }
            _ = events.send(Event::Message(message));
        }
        _ = events.send(Event::Closed);
    });
}

/// Gives a way to watch one more folder, without those below it. Caches are thus never watched.
pub(crate) fn watcher(events: Sender<Event>) -> impl Fn(&Path) + Send + Sync + 'static {
    let changes = events.clone();
    let report = move |event: notify::Result<notify::Event>| {
        let paths = event.ok().filter(|event| !event.need_rescan()).map(|event| event.paths);
        _ = changes.send(Event::Changed(paths));
    };
    let watcher =
        RecommendedWatcher::new(report, Config::default().with_event_kinds(EventKindMask::CORE));
    let watcher = watcher.map_err(|error| _ = events.send(Event::Unwatched(error.to_string())));
    let watcher = watcher.ok().map(Mutex::new);
    move |folder: &Path| {
        let result =
            watcher.as_ref().map(|own| own.lock().watch(folder, RecursiveMode::NonRecursive));
        // A folder that has just gone, or that cannot be listed, has no changes to miss.
        if let Some(Err(error @ notify::Error { kind: notify::ErrorKind::MaxFilesWatch, .. })) =
            result
        {
            _ = events.send(Event::Unwatched(error.to_string()));
        }
    }
}
