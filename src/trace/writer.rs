//! Turning a recorder's entries into the text of a trace.

use std::io::{self, Write};

use ron::ser::PrettyConfig;

use super::format::{Act, Line, QUIET_LIMIT, VERSION, acts};
use crate::engine::{EngineEvent, SavedAgent, Tree};
use crate::model::Model;
use crate::runtime::{AgentRef, EventLog, Jump, LogEntry, Moment, TickRange};
use crate::signature::Signatures;
use crate::source::relative;

/// Gathers whole lines, which `flush` hands on in one write.
pub(super) struct TraceWriter {
    text: String,
    /// The tree whose sources were written last.
    tree: Option<Tree>,
    ticks: u64,
    /// The clock of a replay that has come this far.
    now: Moment,
}

impl TraceWriter {
    /// It has a trace's first line only.
    pub(super) fn header(tree_path: String) -> io::Result<Self> {
        let mut writer = Self { text: String::new(), tree: None, ticks: 0, now: Moment::default() };
        writer.line(&Line::Trace { version: VERSION, tree: tree_path })?;
        Ok(writer)
    }

    pub(super) fn new(tree_path: String, tasks: &Signatures) -> io::Result<Self> {
        let mut writer = Self::header(tree_path)?;
        // A faulty task is one that no tree can use, and must not spoil the trace.
        let mut usable = Signatures::new();
        usable.extend(tasks.iter().filter(|task| task.check().is_ok()).cloned());
        writer.text.push_str(&usable.one_line());
        writer.text.push('\n');
        Ok(writer)
    }

    fn line(&mut self, line: &Line) -> io::Result<()> {
        let one_line = PrettyConfig::new().depth_limit(0);
        ron::ser::to_writer_pretty(&mut self.text, line, one_line).map_err(io::Error::other)?;
        self.text.push('\n');
        Ok(())
    }

    pub(super) fn has_state(&self) -> bool {
        self.tree.is_some()
    }

    /// The state that the entries after it begin from.
    pub(super) fn state(&mut self, current: AgentRef<'_>, jump: Option<Jump>) -> io::Result<()> {
        let tree = current.tree;
        if self.tree.replace(tree.clone()).as_ref() != Some(tree) {
            for source in &tree.model().sources {
                self.line(&Line::Source(
                    relative(tree.path(), source.path()),
                    source.text().into(),
                ))?;
            }
        }
        let agent = Box::new(SavedAgent::for_trace(current.agent, tree, current.now.time));
        self.now = current.now;
        let (Moment { tick, time }, told) = (current.now, agent.told);
        self.line(&Line::State { tick, ns: time, jump, agent, told })
    }

    pub(super) fn entries(&mut self, log: &EventLog) -> io::Result<()> {
        let Some(tree) = self.tree.clone() else { return Ok(()) };
        let model = tree.model();
        let mut entries = log.entries().peekable();
        while let Some(entry) = entries.next() {
            let by_the_agent: Vec<LogEntry> =
                std::iter::from_fn(|| entries.next_if(|next| by_agent(next).is_some())).collect();
            let did = || {
                acts(&tree, by_the_agent.iter().filter_map(by_agent))
                    .into_iter()
                    .map(|it| it.act)
                    .collect::<Vec<_>>()
            };
            match entry {
                LogEntry::Quiet(turns) => self.quiet(&turns)?,
                LogEntry::Turn(now, root) => {
                    (self.ticks, self.now) = (self.ticks + 1, now);
                    let mut did = did();
                    did.extend(root.map(Act::Root));
                    self.line(&Line::Tick { tick: now.tick, ns: now.time, did })?;
                }
                LogEntry::Stop(now) => {
                    self.now = now;
                    self.line(&Line::Stop { tick: now.tick, ns: now.time, did: did() })?
                }
                LogEntry::Clock(now) if std::mem::replace(&mut self.now, now) == now => {}
                LogEntry::Clock(now) => self.line(&Line::Clock { tick: now.tick, ns: now.time })?,
                LogEntry::Did(event) => input(model, event).map_or(Ok(()), |it| self.line(&it))?,
            }
        }
        Ok(())
    }

    fn quiet(&mut self, turns: &TickRange) -> io::Result<()> {
        (self.ticks, self.now) = (self.ticks + turns.count, turns.last());
        for done in (0..turns.count).step_by(QUIET_LIMIT as usize) {
            let (first, count) = (turns.nth(done), QUIET_LIMIT.min(turns.count - done));
            let stride = if count == 1 { Moment::default() } else { turns.stride };
            self.line(&Line::Quiet {
                tick: first.tick,
                ns: first.time,
                count,
                every: stride.tick,
                dt: stride.time,
            })?;
        }
        Ok(())
    }

    pub(super) fn end(&mut self) -> io::Result<()> {
        self.line(&Line::End { ticks: self.ticks })
    }

    pub(super) fn flush(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if !self.text.is_empty() {
            out.write_all(self.text.as_bytes())?;
            out.flush()?;
            self.text.clear();
            self.text.shrink_to(1024);
        }
        Ok(())
    }
}

/// What the agent did, as against what was done to it.
fn by_agent(entry: &LogEntry) -> Option<&EngineEvent> {
    if let LogEntry::Did(event) = entry
        && !event.is_input()
    {
        Some(event)
    } else {
        None
    }
}

fn input(model: &Model, input: EngineEvent) -> Option<Line> {
    let key = |key: u32| model.keys[key as usize].name.clone();
    let event = |event: u32| model.events[event as usize].name.clone();
    Some(match input {
        EngineEvent::Wrote { key: id, value, .. } => Line::Set(key(id), value),
        EngineEvent::Received { key: id, value } => Line::Shared(key(id), value),
        EngineEvent::Sent { event: id, payload } => Line::Send(event(id), payload),
        EngineEvent::Heard { event: id, payload } => Line::Told(event(id), payload),
        EngineEvent::Granted { pool, element, .. } => Line::Grant(pool, element),
        EngineEvent::Revoked { pool, element, .. } => Line::Revoke(pool, element),
        _ => return None,
    })
}
