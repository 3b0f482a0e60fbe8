//! How far a runtime's backlog and recordings had got when its state was saved.
//!
//! Neither is part of that state. But on a return to it, later outputs must not be delivered, and a
//! trace must say which of its own earlier points the agent is back at.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::backlog::BacklogPosition;
use super::recorder::Progress;
use super::{Moment, Recorder, RuntimeCore};
use crate::engine::AgentId;

/// The snapshots' bookmarks hold about this many entries in all, and then the oldest go.
const ENTRY_LIMIT: usize = 1 << 16;

/// Tells runtimes apart, and recordings. It never reaches an agent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Serial(u64);

impl Serial {
    pub(super) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Bookmark {
    /// With none, only `now` is known.
    runtime: Option<Serial>,
    now: Moment,
    backlog: BacklogPosition,
    /// Sorted. A checkpoint's have their recorders' pins.
    recordings: Vec<(Serial, Progress, Option<Arc<()>>)>,
}

impl Bookmark {
    pub(crate) fn without_recordings(self) -> Self {
        Self { recordings: Vec::new(), ..self }
    }

    /// `None` for a recording that was not running then.
    pub(super) fn progress(&self, recorder: &Recorder) -> Option<Progress> {
        let at = self.recordings.binary_search_by_key(&recorder.serial, |it| it.0).ok()?;
        Some(self.recordings[at].1)
    }
}

/// The bookmarks of a runtime's snapshots, by checksum. A snapshot cannot hold its own: lockstep
/// peers' snapshots are equal, and it may have been through a file.
#[derive(Default)]
pub(crate) struct SnapshotBookmarks(Mutex<Table>);

#[derive(Default)]
struct Table {
    by_checksum: BTreeMap<u64, Bookmark>,
    oldest_first: VecDeque<u64>,
    entries: usize,
}

impl SnapshotBookmarks {
    fn table(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The bookmark of a snapshot that was taken at `now`, here or anywhere else.
    pub(crate) fn get(&self, checksum: u64, now: Moment) -> Bookmark {
        let known = self.table().by_checksum.get(&checksum).cloned();
        known.unwrap_or(Bookmark { now, ..Bookmark::default() })
    }

    fn insert(&self, checksum: u64, bookmark: Bookmark) {
        let table = &mut *self.table();
        let size = |bookmark: &Bookmark| 1 + bookmark.recordings.len();
        while table.entries > ENTRY_LIMIT
            && let Some(oldest) = table.oldest_first.pop_front()
        {
            table.entries -= table.by_checksum.remove(&oldest).as_ref().map_or(0, size);
        }
        table.entries += size(&bookmark);
        match table.by_checksum.insert(checksum, bookmark) {
            Some(replaced) => table.entries -= size(&replaced),
            None => table.oldest_first.push_back(checksum),
        }
    }
}

impl RuntimeCore {
    /// Makes `bookmark` one of the present, for the agents at `indexes`.
    pub(crate) fn set_bookmark(&self, bookmark: &mut Bookmark, indexes: std::ops::Range<u32>) {
        bookmark.runtime = Some(self.serial);
        bookmark.now = self.store.globals.now;
        bookmark.backlog = self.backlog_position();
        bookmark.recordings.clear();
        let Some(tick_history) = &self.tick_history else { return };
        for index in indexes {
            let stored = &self.store.agents[index as usize];
            for recorder in stored.attached.iter().flat_map(|attached| attached.recorders()) {
                let slept = (!self.store.schedule.is_awake(index)).then_some(tick_history);
                let progress = recorder.progress(stored, bookmark.now, slept);
                bookmark.recordings.push((recorder.serial, progress, Some(recorder.pin.clone())));
            }
        }
        bookmark.recordings.sort_unstable_by_key(|it| it.0);
    }

    /// Keeps a bookmark for the snapshot just taken.
    pub(crate) fn bookmark_snapshot(&self, checksum: u64, indexes: std::ops::Range<u32>) {
        let mut bookmark = Bookmark::default();
        self.set_bookmark(&mut bookmark, indexes);
        bookmark.recordings.iter_mut().for_each(|it| it.2 = None);
        self.snapshots.insert(checksum, bookmark);
    }

    /// Drops the outputs and observations, of one agent or of all, that came after `bookmark`.
    pub(crate) fn drop_undone(&mut self, bookmark: &Bookmark, only: Option<AgentId>) {
        let position = match bookmark.runtime {
            Some(runtime) if runtime == self.serial => bookmark.backlog,
            _ => self.backlog_position_after(bookmark.now.tick),
        };
        self.drop_backlog_after(position, only);
    }
}
