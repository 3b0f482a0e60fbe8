//! Replaying a watched agent's lines as they come, on a thread of its own.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use ronwood::Value;
use ronwood::tools::{ReplayEvent, Scope, follow_stream, model_of};

use super::history::{Group, History};
use super::tape::Tape;
use super::waiting::Waiting;
use crate::explain::{Explainer, TreeInfoCache};

/// With this many lines not yet replayed, nothing more is read from the game, which then makes a gap.
const MOST_UNREAD: usize = 256;

/// What the game has sent about an agent.
pub enum News {
    /// Another trace begins.
    Trace,
    Line(String),
    Group(u64, Group),
}

/// What has been seen of an agent.
#[derive(Default)]
pub struct Record {
    pub history: History,
    pub tape: Tape,
    pub waiting: Waiting,
    /// Each key's value now. The history has them rounded and cut short.
    pub values: Vec<Value>,
    pub is_despawned: bool,
    /// Why its trace cannot be followed further.
    pub fault: Option<String>,
}

/// Clones share the record.
#[derive(Clone, Default)]
pub struct SharedRecord(Arc<Mutex<Record>>);

impl SharedRecord {
    pub fn lock(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds to the record until the sender is dropped.
    pub fn follow(&self) -> SyncSender<News> {
        let ((sender, news), record) = (mpsc::sync_channel(MOST_UNREAD), self.clone());
        thread::spawn(move || {
            let (news, has_begun) = (Rc::new(news), Rc::new(Cell::new(false)));
            let mut cache = TreeInfoCache::default();
            while has_begun.take() || news.iter().any(|it| matches!(it, News::Trace)) {
                let (news, record, has_begun) = (news.clone(), record.clone(), has_begun.clone());
                replay(
                    Lines { news, record, has_begun, count: 0, rest: Cursor::default() },
                    &mut cache,
                );
            }
        });
        sender
    }
}

/// The lines of one trace. They end where the next begins.
struct Lines {
    news: Rc<Receiver<News>>,
    record: SharedRecord,
    has_begun: Rc<Cell<bool>>,
    count: u64,
    rest: Cursor<String>,
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.rest.position() == self.rest.get_ref().len() as u64 && !self.has_begun.get() {
            match self.news.recv() {
                Ok(News::Line(line)) => {
                    (self.count, self.rest) = (self.count + 1, Cursor::new(line + "\n"));
                    if self.count == 2 {
                        self.record.lock().tape.begin_trace(self.rest.get_ref());
                    }
                }
                Ok(News::Group(tick, group)) => self.record.lock().history.add_group(tick, group),
                Ok(News::Trace) => self.has_begun.set(true),
                Err(_) => break,
            }
        }
        self.rest.read(buffer)
    }
}

fn replay(lines: Lines, cache: &mut TreeInfoCache) {
    let (shared, mut explainer, mut is_new) = (lines.record.clone(), Explainer::default(), true);
    shared.lock().fault = None;
    // It stays locked through all the events of one line, so that no page sees a part of them.
    let mut locked = None;
    let replayed = follow_stream("trace", lines, &mut |current, event| {
        let Record { history, tape, waiting, values, is_despawned, .. } =
            &mut **locked.get_or_insert_with(|| shared.lock());
        let cause = match event {
            ReplayEvent::State { cause, .. } => cause,
            // The inputs at the end of a stream stay waiting, as no tick has seen them.
            ReplayEvent::End(_) => return,
            _ => None,
        };
        explainer.take(current, event, cache, &mut |report| {
            let is_state = report.full_state.is_some();
            history.add(report, std::mem::take(&mut is_new), cause.filter(|_| is_state));
        });
        if let ReplayEvent::Line { text, inputs } = event {
            let text = String::from_utf8_lossy(text);
            tape.add(&text, current, !inputs.is_empty());
            let keys = (0..).zip(&model_of(current.tree).keys);
            *values = keys.map(|(key, _)| current.view().key(key)).collect();
            waiting.update(inputs);
            *is_despawned = text.starts_with("End(");
            if *is_despawned {
                history.add_line("the game despawned the agent".into());
            }
            locked = None;
        } else {
            *waiting = Waiting::default();
        }
    });
    drop(locked);
    // A trace that stops before its first state is only a gap.
    let is_damaged = |error: &ronwood::Error| !is_new || error.message().contains("damaged");
    shared.lock().fault = replayed.err().filter(is_damaged).map(|it| it.message().into());
}
