//! The server's loop.
//!
//! One thread takes the messages in order. An edited document is checked and published as soon as
//! no further edit waits. What depends on it is checked between messages, one file at a time.

use std::collections::{BTreeSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};
use std::{io, thread};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response, ResponseError};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::{self as lsp, Url};
use ronwood_tools::editing::failure_problem;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::diagnostics::Published;
use super::documents::Documents;
use super::requests::{self, Requests};
use super::runs::{self, Ran, Run};
use super::transport::{self, error};
use super::wire::Client;
use crate::exit::{Outcome, Verdict};

/// The least time between two searches of the disk.
const SEARCH_PAUSE: Duration = Duration::from_secs(1);
/// In a large folder the pause is this many times as long as the search.
const SEARCH_PAUSE_FACTOR: u32 = 50;

enum Event {
    Message(Message),
    Unreadable(String),
    EndOfInput,
    /// The files that a search found, and how long it took.
    Searched(Vec<PathBuf>, Duration),
    Ran(Ran),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Uninitialized,
    Serving,
    ShutDown,
}

struct Server {
    phase: Phase,
    client: Client,
    documents: Documents,
    published: Published,
    events: Sender<Event>,
    waiting: VecDeque<Event>,
    /// The documents that have been edited since they were published.
    edited: BTreeSet<PathBuf>,
    /// Whether everything has been checked and published since the last change.
    is_settled: bool,
    /// `None` while a search is under way, and before there is anything to search.
    next_search: Option<Instant>,
    /// With whether the documents are still as it found them. A new run stops the old one.
    run: Option<(Run, bool)>,
}

pub fn serve() -> Outcome {
    let (events, inbox) = channel();
    let reader = events.clone();
    thread::spawn(move || {
        while let Some(read) = transport::read(&mut io::stdin().lock()) {
            let _ = reader.send(read.map_or_else(Event::Unreadable, Event::Message));
        }
        let _ = reader.send(Event::EndOfInput);
    });
    let mut server = Server {
        phase: Phase::Uninitialized,
        documents: Documents::new(),
        published: Published::default(),
        events,
        waiting: VecDeque::new(),
        edited: BTreeSet::new(),
        is_settled: true,
        next_search: None,
        client: Client::default(),
        run: None,
    };
    // Each step takes its work off a list first, so one that panics is not tried again.
    while catch_unwind(AssertUnwindSafe(|| server.step(&inbox))).unwrap_or(true) {}
    Ok(Verdict::well_if(server.phase == Phase::ShutDown))
}

fn params<P: DeserializeOwned>(notification: Notification) -> Option<P> {
    let log = |cause| {
        let message = format!("`{}` is ignored: {cause}", notification.method);
        let typ = lsp::MessageType::ERROR;
        transport::notify::<told::LogMessage>(lsp::LogMessageParams { typ, message });
    };
    serde_json::from_value(notification.params).map_err(log).ok()
}

fn cancelled() -> ResponseError {
    error(ErrorCode::RequestCanceled, "the request was cancelled")
}

impl Server {
    /// Does the most urgent piece of work, or waits for one. False when the server is to end.
    fn step(&mut self, inbox: &Receiver<Event>) -> bool {
        self.waiting.extend(inbox.try_iter());
        match self.waiting.pop_front() {
            Some(Event::EndOfInput) => return false,
            Some(Event::Message(Message::Notification(it))) if it.method == "exit" => return false,
            Some(Event::Message(Message::Notification(it))) => drop(self.notice(it)),
            Some(Event::Message(Message::Request(request))) => self.request(request),
            Some(Event::Message(Message::Response(_))) => {}
            Some(Event::Unreadable(message)) => transport::refuse(message),
            Some(Event::Searched(found, took)) => {
                let pause = SEARCH_PAUSE.max(took * SEARCH_PAUSE_FACTOR);
                (self.next_search, self.is_settled) = (Some(Instant::now() + pause), false);
                if self.documents.update(found) {
                    self.forget_failures();
                }
            }
            Some(Event::Ran(ran)) => self.finish_run(ran),
            None if self.phase != Phase::Serving => self.waiting.extend(inbox.recv()),
            None if !self.edited.is_empty() => self.publish_edited(),
            None if !self.is_settled => self.check_next(),
            None => match self.next_search.map(|due| due.checked_duration_since(Instant::now())) {
                Some(Some(left)) => self.waiting.extend(inbox.recv_timeout(left)),
                Some(None) => self.search(),
                None => self.waiting.extend(inbox.recv()),
            },
        }
        true
    }

    fn publish_edited(&mut self) {
        while let Some(path) = self.edited.pop_first() {
            self.documents.project.check(&path);
            self.published.edited(&self.documents, &path);
        }
    }

    fn check_next(&mut self) {
        if !self.documents.project.check_next() {
            self.is_settled = true;
            self.published.all(&self.documents);
        }
    }

    fn search(&mut self) {
        self.next_search = None;
        let (folders, events) = (self.documents.folders(), self.events.clone());
        thread::spawn(move || {
            let start = Instant::now();
            let _ = events.send(Event::Searched(folders.search(), start.elapsed()));
        });
    }

    fn search_soon(&mut self) {
        self.next_search = self.next_search.map(|_| Instant::now());
    }

    fn notice(&mut self, notification: Notification) -> Option<()> {
        if self.phase != Phase::Serving {
            return None;
        }
        match notification.method.as_str() {
            told::DidOpenTextDocument::METHOD => {
                let opened: lsp::DidOpenTextDocumentParams = params(notification)?;
                let lsp::TextDocumentItem { uri, version, text, .. } = opened.text_document;
                self.edited.insert(self.documents.open(uri, version, text));
            }
            told::DidChangeTextDocument::METHOD => {
                let change: lsp::DidChangeTextDocumentParams = params(notification)?;
                let lsp::VersionedTextDocumentIdentifier { uri, version } = change.text_document;
                self.edited.insert(self.documents.change(uri, version, change.content_changes)?);
                self.forget_failures();
            }
            told::DidCloseTextDocument::METHOD => {
                let closed: lsp::DidCloseTextDocumentParams = params(notification)?;
                self.publish_edited();
                self.documents.close(&closed.text_document.uri);
                self.forget_failures();
            }
            told::DidChangeWorkspaceFolders::METHOD => {
                let lsp::DidChangeWorkspaceFoldersParams { event } = params(notification)?;
                event.removed.iter().for_each(|it| self.documents.remove_folder(&it.uri));
                event.added.iter().for_each(|it| self.documents.add_folder(&it.uri));
                self.search_soon();
            }
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => {
                self.search_soon()
            }
            told::Cancel::METHOD => {
                self.run.take_if(|(run, _)| notification.params["id"] == json!(run.id))?;
            }
            _ => return None,
        }
        self.is_settled = false;
        Some(())
    }

    fn request(&mut self, request: Request) {
        let id = request.id.clone();
        let result = catch_unwind(AssertUnwindSafe(|| self.answer(request)));
        if let Some(response_result) = result.unwrap_or(Err(transport::fault())).transpose() {
            transport::send(Response { id, response_result });
        }
    }

    /// `None` if the answer comes later.
    fn answer(&mut self, request: Request) -> Result<Option<Value>, ResponseError> {
        let invalid = |message| Err(error(ErrorCode::InvalidRequest, message));
        match (self.phase, request.method.as_str()) {
            (Phase::Uninitialized, "initialize") => Ok(Some(self.initialize(&request.params))),
            (Phase::Uninitialized, _) => {
                Err(error(ErrorCode::ServerNotInitialized, "`initialize` must come first"))
            }
            (Phase::ShutDown, _) => invalid("the server has shut down"),
            (_, "initialize") => invalid("the server is initialized"),
            (_, "shutdown") => {
                (self.phase, self.run) = (Phase::ShutDown, None);
                Ok(Some(Value::Null))
            }
            _ if self.is_cancelled(&request.id) => Err(cancelled()),
            (_, method) => {
                self.publish_edited();
                // A request may look at the disk.
                self.is_settled = false;
                if method != "workspace/executeCommand" {
                    let mut requests =
                        Requests { documents: &mut self.documents, client: self.client };
                    return requests.answer(request).map(Some);
                }
                let events = self.events.clone();
                let done = move |ran| drop(events.send(Event::Ran(ran)));
                let run = Run::start(&mut self.documents, request.id, request.params, done)?;
                self.run = Some((run, true));
                Ok(None)
            }
        }
    }

    fn finish_run(&mut self, Ran { id, path, case, results }: Ran) {
        let current = self.run.take_if(|(run, _)| run.id == id);
        let response_result = results.and_then(|results| {
            let is_unchanged = match current {
                None if results.stopped.is_some() => return Err(cancelled()),
                current => current.is_some_and(|(_, is_unchanged)| is_unchanged),
            };
            if let Some(text) = self.documents.project.text(&path).filter(|_| is_unchanged) {
                let failures = results.failures.iter().filter_map(|it| failure_problem(&text, it));
                self.published.failures.insert(path.clone(), failures.collect());
                self.is_settled = false;
            }
            Ok(runs::report(case.as_deref(), &results))
        });
        transport::send(Response { id, response_result });
    }

    /// What a run has found, or is about to find, no longer holds.
    fn forget_failures(&mut self) {
        self.published.failures.clear();
        self.run.iter_mut().for_each(|(_, is_unchanged)| *is_unchanged = false);
    }

    fn is_cancelled(&self, id: &RequestId) -> bool {
        self.waiting.iter().any(|event| {
            matches!(event, Event::Message(Message::Notification(it))
                if it.method == told::Cancel::METHOD && it.params["id"] == json!(id))
        })
    }

    /// Reads only what it needs, so that a capability of a later protocol cannot be a mistake.
    fn initialize(&mut self, params: &Value) -> Value {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
        for uri in uris.filter_map(|uri| Url::parse(uri.as_str()?).ok()) {
            self.documents.add_folder(&uri);
        }
        (self.phase, self.client) = (Phase::Serving, Client::of(&params["capabilities"]));
        self.search();
        json!({
            "capabilities": requests::capabilities(),
            "serverInfo": {"name": "ronwood", "version": env!("CARGO_PKG_VERSION")},
        })
    }
}
