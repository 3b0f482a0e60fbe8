//! A recording in memory.

use serde::{Deserialize, Serialize};

use super::{Moment, TickRange};
use crate::engine::{EngineEvent, Status};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum LogEntry {
    /// Ticks in which the agent did nothing that a trace holds.
    Quiet(TickRange),
    /// A tick, with the root's result if that is not the one before. What the agent did follows.
    Turn(Moment, Option<Status>),
    /// The game halted the agent, to despawn or reset it. What the halts did follows.
    Stop(Moment),
    Did(EngineEvent),
    /// The time of the input that follows.
    Clock(Moment),
}

/// Entries, packed as bytes that never leave the process. With thousands of flight recorders the
/// cost is the memory that they touch, and this is a fraction of what the entries themselves take.
#[derive(Default)]
pub(crate) struct EventLog {
    bytes: Vec<u8>,
    /// The quiet ticks after them, which may yet grow.
    quiet: Option<TickRange>,
}

impl EventLog {
    /// The sink is called at this size, whatever time it asked for.
    pub(crate) const LIMIT: usize = 16 << 20;

    pub(crate) fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn add_quiet(&mut self, turns: TickRange) {
        if !self.quiet.as_mut().is_some_and(|last| last.absorb(&turns)) {
            self.end_quiet();
            self.quiet = Some(turns);
        }
    }

    #[inline]
    pub(super) fn add(&mut self, entry: &LogEntry) {
        self.end_quiet();
        self.pack(entry);
    }

    /// Makes the last quiet ticks an entry.
    #[inline]
    pub(crate) fn end_quiet(&mut self) {
        if let Some(turns) = self.quiet.take() {
            self.pack(&LogEntry::Quiet(turns));
        }
    }

    fn pack(&mut self, entry: &LogEntry) {
        postcard::serialize_with_flavor(entry, Append(&mut self.bytes))
            .expect("every entry can be packed");
    }

    /// The entries, without quiet ticks that have not been ended.
    pub(crate) fn entries(&self) -> impl Iterator<Item = LogEntry> {
        self.entries_from(0)
    }

    fn entries_from(&self, offset: usize) -> impl Iterator<Item = LogEntry> {
        let mut bytes = &self.bytes[offset..];
        std::iter::from_fn(move || {
            let entry;
            (entry, bytes) = postcard::take_from_bytes(bytes).ok()?;
            Some(entry)
        })
    }

    /// How many quiet ticks come after [`EventLog::size`] bytes.
    pub(super) fn quiet_ticks(&self) -> u64 {
        self.quiet.map_or(0, |turns| turns.count)
    }

    /// Keeps `size` bytes, and that many of the quiet ticks that came next.
    pub(super) fn truncate(&mut self, size: usize, mut quiet_ticks: u64) {
        self.end_quiet();
        let kept = self.entries_from(size).map_while(|entry| {
            let LogEntry::Quiet(turns) = entry else { return None };
            let count = turns.count.min(quiet_ticks);
            quiet_ticks -= count;
            (count > 0).then_some(TickRange { count, ..turns })
        });
        let kept: Vec<_> = kept.collect();
        self.bytes.truncate(size);
        kept.into_iter().for_each(|turns| self.add_quiet(turns));
    }

    /// Drops what [`EventLog::entries`] gives.
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
    }
}

struct Append<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Append<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        // Most numbers take one byte, which is not worth a call to copy.
        match bytes {
            &[only] => self.0.push(only),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
