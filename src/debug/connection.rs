//! Lines in both directions, over a socket that never blocks, with a bound on each buffer.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::de::DeserializeOwned;

use super::protocol::{Message, SILENCE_LIMIT, line};
use crate::stopwatch::Stopwatch;

/// With this much unsent, a debugger has fallen behind. Nothing is added until it has caught up.
const BACKLOG_LIMIT: usize = 16 << 20;

/// The most that is read, and the most that is written, in one frame.
const CHUNK: usize = 1 << 20;

/// A socket that does not block, or what stands for one in a test.
pub trait Stream: Read + Write + Send + Sync {}

impl<T: Read + Write + Send + Sync> Stream for T {}

/// A connection must be closed. This is what the other side is told, if it may still be there.
pub(super) struct Close(pub Option<String>);

impl Close {
    pub(super) fn because(reason: impl Into<String>) -> Self {
        Self(Some(reason.into()))
    }
}

/// What has yet to be sent. Recorders add to it during a tick.
#[derive(Default)]
pub(super) struct Backlog {
    bytes: Mutex<VecDeque<u8>>,
    has_message: AtomicBool,
}

impl Backlog {
    pub(super) fn bytes(&self) -> MutexGuard<'_, VecDeque<u8>> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes().len() >= BACKLOG_LIMIT
    }

    /// Whether a debugger that fell behind has caught up.
    pub(super) fn has_room(&self) -> bool {
        self.bytes().len() < CHUNK
    }

    pub(super) fn add(&self, message: &Message) {
        self.bytes().extend(line(message).as_bytes());
        self.has_message.store(true, Ordering::Relaxed);
    }

    /// False if it has only lines of traces.
    pub(super) fn has_message(&self) -> bool {
        self.has_message.load(Ordering::Relaxed)
    }
}

pub(super) struct Connection {
    stream: Box<dyn Stream>,
    pub backlog: Arc<Backlog>,
    /// The longest line that it takes, in bytes.
    pub line_limit: usize,
    received: VecDeque<u8>,
    /// How many of those are known to hold no line's end.
    searched: usize,
    /// Since the last sign of life.
    silence: Stopwatch,
}

impl Connection {
    pub(super) fn new(stream: Box<dyn Stream>, line_limit: usize) -> Self {
        let (backlog, received, silence) = (Arc::default(), VecDeque::new(), Stopwatch::start());
        Self { stream, backlog, line_limit, received, searched: 0, silence }
    }

    /// Takes what has come, unless a line is still waiting or the backlog is full.
    pub(super) fn receive(&mut self) -> Result<(), Close> {
        if self.backlog.is_full() || self.line_end().is_some() {
            return Ok(());
        }
        let (before, most) = (self.received.len(), CHUNK.min(self.line_limit + 1));
        let mut buffer = [0; 4096];
        while self.received.len() - before < most {
            match self.stream.read(&mut buffer) {
                // What came before the end is served first.
                Ok(0) if self.received.len() == before => return Err(Close(None)),
                Ok(0) => break,
                Ok(count) => self.received.extend(&buffer[..count]),
                Err(cause) => {
                    would_block(&cause)?;
                    break;
                }
            }
        }
        Ok(())
    }

    fn line_end(&mut self) -> Option<usize> {
        let found = self.received.range(self.searched..).position(|&byte| byte == b'\n');
        self.searched = found.map_or(self.received.len(), |at| self.searched + at);
        found.map(|_| self.searched)
    }

    /// The next whole line. There is none while the backlog is full, since its answer would add to it.
    pub(super) fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Close> {
        let end = self.line_end();
        if self.searched > self.line_limit {
            let limit = self.line_limit;
            return Err(Close::because(format!(
                "a line is longer than the limit of {limit} bytes"
            )));
        }
        let Some(end) = end.filter(|_| !self.backlog.is_full()) else { return Ok(None) };
        let text: Vec<u8> = self.received.drain(..=end).collect();
        shrink(&mut self.received);
        (self.searched, self.silence) = (0, Stopwatch::start());
        // The cause can quote the line, which may be long.
        let malformed =
            |cause| Close::because(format!("a line is malformed: {:.200}", format!("{cause}")));
        ron::de::from_bytes(&text).map(Some).map_err(malformed)
    }

    /// Sends what the socket takes. It is the last step of a frame, so it also notices silence.
    pub(super) fn send(&mut self) -> Result<(), Close> {
        let (is_behind, backlog) = (self.backlog.is_full(), &mut *self.backlog.bytes());
        let mut left = CHUNK;
        while let (first, _) = backlog.as_slices()
            && left.min(first.len()) > 0
        {
            match self.stream.write(&first[..left.min(first.len())]) {
                Ok(0) => return Err(Close(None)),
                Ok(count) => left -= backlog.drain(..count).len(),
                Err(cause) => {
                    would_block(&cause)?;
                    break;
                }
            }
        }
        shrink(backlog);
        self.backlog.has_message.fetch_and(!backlog.is_empty(), Ordering::Relaxed);
        // Its lines are not read while it is behind, so then reading is its sign of life.
        if is_behind && left < CHUNK {
            self.silence = Stopwatch::start();
        }
        if self.silence.elapsed() > SILENCE_LIMIT {
            let seconds = SILENCE_LIMIT.as_secs();
            return Err(Close::because(format!("the debugger has been silent for {seconds} s")));
        }
        Ok(())
    }

    /// The reason is lost if the other side is not reading.
    pub(super) fn close(mut self, Close(reason): Close) {
        if let Some(reason) = reason {
            self.backlog.add(&Message::Refused(reason));
            drop(self.send());
        }
    }
}

fn would_block(cause: &io::Error) -> Result<(), Close> {
    let is_passing = matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted);
    is_passing.then_some(()).ok_or(Close(None))
}

fn shrink(buffer: &mut VecDeque<u8>) {
    if buffer.is_empty() {
        buffer.shrink_to(64 << 10);
    }
}
