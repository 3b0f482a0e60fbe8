//! The studio's one loop: it answers requests, and between them checks files and looks at the disk.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{io, thread};

use ronwood::tools::debug::Address;
use ronwood::tools::search_files;
use serde::Deserialize;
use serde_json::{Value, json};

use super::folder::{Folder, is_editable};
use super::live::Dial;
use super::outbox::Sender;
use super::problems::listing;
use super::reloads;
use super::requests::{self, Answer, files::describe};
use super::workspace::Workspace;

/// The time between two looks at the disk.
const LOOK: Duration = Duration::from_millis(200);

/// What the loop is told. Each page has a number of its own.
pub enum Input {
    /// A page has connected.
    Joined(u64, Sender),
    /// It has sent this.
    Message(u64, String),
    /// It is gone.
    Left(u64),
    /// The files that are in the folder now.
    Found(Vec<PathBuf>),
    /// A browser wants the viewer's page of this number. The function gets it, if it is still kept.
    View(u64, Box<dyn FnOnce(Option<Vec<u8>>) + Send>),
}

/// The way to a [`Server`] from another thread.
pub type Inbox = mpsc::Sender<Input>;

#[derive(Deserialize)]
struct Request {
    id: u64,
    method: String,
    params: Value,
}

/// The studio of one folder.
pub struct Server {
    workspace: Workspace,
    inputs: Receiver<Input>,
    /// The files and their problems, as the pages last heard of them.
    listing: Value,
    is_listed: bool,
}

impl Server {
    /// It runs on this thread, and is reached through the inbox. `dial` connects it to a game.
    pub fn new(folder: &Path, dial: Dial) -> io::Result<(Self, Inbox)> {
        let (folder, (inbox, inputs)) = (Folder::new(folder)?, mpsc::channel());
        let (roots, finder) = ([folder.root().to_owned()], inbox.clone());
        let mut known = search_files(&roots, is_editable).files;
        let mut workspace = Workspace::new(folder, dial);
        workspace.list(known.clone());
        // On its own thread, because a game's folder can be large.
        thread::spawn(move || {
            loop {
                let start = Instant::now();
                let found = search_files(&roots, is_editable).files;
                if found != known && finder.send(Input::Found(found.clone())).is_err() {
                    return;
                }
                known = found;
                thread::sleep(LOOK.max(start.elapsed() * 4));
            }
        });
        Ok((Self { workspace, inputs, listing: Value::Null, is_listed: false }, inbox))
    }

    /// Opens what an earlier server has left unsaved, and gives a warning for each that it cannot.
    pub fn restore(&mut self) -> Vec<String> {
        self.workspace.restore()
    }

    /// Debugs the game at `address`, now or as soon as that is up.
    pub fn attach(&mut self, address: Address) {
        self.workspace.live.attach(address);
    }

    /// Serves until the process ends.
    pub fn run(mut self) -> ! {
        let mut looked = Instant::now();
        loop {
            let wait =
                if self.is_listed { LOOK.saturating_sub(looked.elapsed()) } else { Duration::ZERO };
            match self.inputs.recv_timeout(wait) {
                Ok(input) => self.take(input),
                Err(_) if !self.is_listed && !self.workspace.project.check_next() => self.list(),
                Err(_) => {}
            }
            if looked.elapsed() >= LOOK {
                self.is_listed &= !self.workspace.look_at_disk(Instant::now());
                reloads::keep_in_step(&mut self.workspace);
                looked = Instant::now();
            }
            self.announce_changes();
        }
    }

    fn take(&mut self, input: Input) {
        match input {
            Input::Joined(page, sender) => {
                let Workspace { folder, outbox, .. } = &self.workspace;
                let unsaved = self.workspace.documents().filter(|(_, it)| it.is_unsaved());
                let hello = json!({
                    "project": folder.root().file_name().unwrap_or_default().to_string_lossy(),
                    "files": self.listing,
                    "unsaved": unsaved.map(|(name, it)| describe(name, it)).collect::<Vec<_>>(),
                });
                outbox.add(page, sender);
                outbox.send(page, json!({"event": "hello", "data": hello}));
            }
            Input::Message(page, text) => match serde_json::from_str(&text) {
                Ok(request) => self.answer(page, request),
                Err(_) => self.workspace.outbox.remove(page),
            },
            Input::Left(page) => self.workspace.outbox.remove(page),
            Input::View(number, give) => give(self.workspace.runs.page(number)),
            Input::Found(files) => {
                self.workspace.list(files);
                self.is_listed = false;
            }
        }
    }

    fn answer(&mut self, page: u64, Request { id, method, params }: Request) {
        let answer = guarded(|| requests::find(&method)?(&mut self.workspace, params));
        // A page hears of a document's new text before it hears that its request is done.
        self.announce_changes();
        let (outbox, folder) = (self.workspace.outbox.clone(), self.workspace.folder.clone());
        let reply = move |outcome: Result<String, String>| match outcome {
            Ok(result) => outbox.send(page, format_args!(r#"{{"id":{id},"result":{result}}}"#)),
            Err(error) => outbox.send(page, json!({"id": id, "error": folder.shorten(&error)})),
        };
        match answer {
            Ok(Answer::Now(result)) => reply(Ok(result)),
            Ok(Answer::Later(work)) => {
                thread::spawn(move || reply(guarded(work).map(|result| result.to_string())));
            }
            Err(error) => reply(Err(error)),
        }
    }

    fn announce_changes(&mut self) {
        for name in self.workspace.take_changed() {
            self.is_listed = false;
            match self.workspace.document(&name) {
                Ok(document) => {
                    self.workspace.outbox.announce("document", describe(&name, document))
                }
                Err(_) => self.workspace.outbox.announce("closed", name.into()),
            }
        }
    }

    fn list(&mut self) {
        self.workspace.update_kinds();
        let files = listing(&self.workspace);
        if files != self.listing {
            self.workspace.outbox.announce("files", files.clone());
        }
        (self.listing, self.is_listed) = (files, true);
    }
}

/// A fault in one request must not cost the user every document's history.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err("the studio has a fault, which its terminal shows".into()))
}
