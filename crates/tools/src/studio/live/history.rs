//! The last minutes of one agent's explanations, in which any tick can be looked up.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use ronwood::tools::{JumpCause, Pool};
use ronwood::{Entity, Text, Value};

use crate::explain::{Note, TickReport, Topic, TreeInfo};
use crate::studio::story::{self, Story};

/// How much game time is kept of an agent.
pub const KEPT_TIME: Duration = Duration::from_secs(600);
/// About how many bytes are, of its explanations and again of its trace.
pub const KEPT_BYTES: usize = 16 << 20;
/// The least number of notes between two copies of the whole story.
const NOTES_PER_COPY: usize = 512;

struct Frame {
    report: TickReport,
    is_rollback: bool,
    /// Nothing is known of the ticks between the frame before and this one.
    follows_gap: bool,
    /// The story with this frame. The first frame has it.
    copy: Option<Story>,
    bytes: usize,
}

#[derive(Clone)]
pub struct Group {
    pub number: u64,
    pub holders: Vec<(Pool, Value, Entity)>,
}

/// How an agent stood at the end of a tick.
pub struct Standing {
    pub tick: u64,
    pub time: Duration,
    pub info: Arc<TreeInfo>,
    pub story: Story,
}

/// Things in the order of their ticks.
pub struct Series<T>(pub VecDeque<(u64, T)>);

impl<T> Default for Series<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Series<T> {
    /// The newest first.
    pub fn up_to(&self, tick: u64) -> impl Iterator<Item = &(u64, T)> {
        self.0.range(..self.count_to(tick)).rev()
    }

    pub fn after(&self, tick: u64) -> impl Iterator<Item = &(u64, T)> {
        self.0.range(self.count_to(tick)..)
    }

    fn count_to(&self, tick: u64) -> usize {
        self.0.partition_point(|it| it.0 <= tick)
    }

    fn drop_after(&mut self, tick: u64) {
        self.0.truncate(self.count_to(tick));
    }

    /// It keeps the one that holds at `tick`.
    fn drop_before(&mut self, tick: u64) {
        self.0.drain(..self.0.partition_point(|it| it.0 < tick).saturating_sub(1));
    }
}

#[derive(Default)]
pub struct History {
    frames: VecDeque<Frame>,
    /// With every frame.
    story: Story,
    notes_since_copy: usize,
    bytes: usize,
    /// What the agent is doing from each tick on. `None` is a gap.
    pub states: Series<Option<Text>>,
    pub lines: Series<String>,
    /// The changes of its state that were not its own doing.
    pub jumps: Series<&'static str>,
    pub groups: Series<Group>,
}

impl History {
    /// The first and the last tick.
    pub fn span(&self) -> Option<[u64; 2]> {
        Some([self.frames.front()?.report.tick, self.frames.back()?.report.tick])
    }

    pub fn latest_tree(&self) -> Option<&Arc<TreeInfo>> {
        self.frames.back().map(|it| &it.report.info)
    }

    /// The last of the branches that are active now.
    pub fn latest_branch(&self) -> Option<&str> {
        self.story.branches(self.latest_tree()?).pop()?.pop()
    }

    /// `begins_trace` is for the first report of a trace, and `cause` for that of a later state.
    pub fn add(&mut self, mut report: TickReport, begins_trace: bool, cause: Option<JumpCause>) {
        let (tick, last) = (report.tick, self.span().map(|it| it[1]));
        let undone = last.filter(|&last| tick < last);
        if undone.is_some() {
            self.drop_after(tick);
        }
        // The game tells only of changes, so what it said last holds after a rollback too.
        let group =
            self.groups.0.back().filter(|it| it.0 > tick && undone.is_some() && !begins_trace);
        group.cloned().into_iter().for_each(|(_, group)| self.add_group(tick, group));
        let previous = self.frames.back().map(|it| &it.report);
        let gap = previous.map(|it| it.tick + 1).filter(|&next| begins_trace && next < tick);
        let is_rollback = (undone.is_some() || cause == Some(JumpCause::Rollback))
            && !begins_trace
            && previous.is_some_and(|it| Arc::ptr_eq(&it.info, &report.info));
        let mut lines: Vec<_> = story::lines(&report).collect();
        if let Some(first) = gap {
            self.states.0.push_back((first, None));
            lines.insert(
                0,
                format!("ticks {first} to {} are missing: the studio fell behind", tick - 1),
            );
        }
        if let Some((cause, why)) = cause.zip(report.full_state.as_ref()) {
            let word = match cause {
                JumpCause::Reset => "reset",
                JumpCause::Reload => "reload",
                JumpCause::Rollback => "rollback",
                JumpCause::Restore => "restore",
            };
            self.jumps.0.push_back((tick, word));
            lines.insert(
                0,
                undone.map_or(why.to_string(), |last| format!("{why} from tick {last}")),
            );
        }

        let is_shown = |note: &Note| {
            !matches!(note.topic, Topic::Formula(_) | Topic::Turned(..) | Topic::Headline(..))
        };
        report.notes.retain(is_shown);
        report.notes.shrink_to_fit();
        let notes = report.notes.iter().map(|note| size_of::<Note>() + note.text.len());
        let bytes = size_of::<Frame>() + notes.chain(lines.iter().map(String::len)).sum::<usize>();
        self.lines.0.extend(lines.into_iter().map(|line| (tick, line)));
        self.push(Frame { report, is_rollback, follows_gap: gap.is_some(), copy: None, bytes });
        let state = Some(self.story.state.clone());
        if self.states.0.back().is_none_or(|last| last.1 != state) {
            self.states.0.push_back((tick, state));
        }
        self.drop_oldest();
    }

    fn push(&mut self, mut frame: Frame) {
        frame.tell(&mut self.story);
        self.notes_since_copy += frame.report.notes.len() + 1;
        if self.frames.is_empty() || self.notes_since_copy > self.story.size().max(NOTES_PER_COPY) {
            (frame.copy, self.notes_since_copy) = (Some(self.story.clone()), 0);
            frame.bytes += self.story.size() * 2 * size_of::<Note>();
        }
        self.bytes += frame.bytes;
        self.frames.push_back(frame);
    }

    pub fn add_line(&mut self, line: String) {
        self.lines.0.extend(self.span().map(|[_, last]| (last, line)));
    }

    pub fn add_group(&mut self, tick: u64, group: Group) {
        while self.groups.0.pop_back_if(|last| last.0 >= tick).is_some() {}
        self.groups.0.push_back((tick, group));
    }

    /// A history leaves out the ticks that a rollback has undone.
    fn drop_after(&mut self, tick: u64) {
        while let Some(frame) = self.frames.pop_back_if(|it| it.report.tick > tick) {
            self.bytes -= frame.bytes;
        }
        self.story = self.story_of(self.frames.len());
        self.states.drop_after(tick);
        self.lines.drop_after(tick);
        self.jumps.drop_after(tick);
    }

    fn drop_oldest(&mut self) {
        while let (Some(first), Some(last)) = (self.frames.front(), self.frames.back()) {
            let is_old = |it: &Frame| last.report.time.saturating_sub(it.report.time) > KEPT_TIME;
            if self.bytes <= KEPT_BYTES && !is_old(first) {
                return;
            }
            let Some(count) = (1..self.frames.len()).find(|&at| self.frames[at].copy.is_some())
            else {
                return;
            };
            if self.bytes <= KEPT_BYTES && !is_old(&self.frames[count]) {
                return;
            }
            self.bytes -= self.frames.drain(..count).map(|it| it.bytes).sum::<usize>();
            let tick = self.frames[0].report.tick;
            self.states.drop_before(tick);
            self.lines.drop_before(tick);
            self.jumps.drop_before(tick);
            self.groups.drop_before(tick);
        }
    }

    /// With the first `count` frames.
    fn story_of(&self, count: usize) -> Story {
        let from = self.frames.range(..count).rposition(|it| it.copy.is_some());
        let Some(from) = from else { return Story::default() };
        let mut story = self.frames[from].copy.clone().unwrap_or_default();
        self.frames.range(from + 1..count).for_each(|frame| frame.tell(&mut story));
        story
    }

    /// Without a tick, the last. `None` for one that is outside the history or in a gap.
    pub fn at(&self, tick: Option<u64>) -> Option<Standing> {
        let tick = tick.or(self.span().map(|it| it[1]))?;
        let count = self.frames.partition_point(|it| it.report.tick <= tick);
        let before = &self.frames.get(count.checked_sub(1)?)?.report;
        let mut time = before.time;
        if tick > before.tick {
            let next = &self.frames.get(count).filter(|it| !it.follows_gap)?.report;
            let part = (tick - before.tick) as f64 / (next.tick - before.tick) as f64;
            time += next.time.saturating_sub(before.time).mul_f64(part);
        }
        Some(Standing { tick, time, info: before.info.clone(), story: self.story_of(count) })
    }
}

impl Frame {
    fn tell(&self, story: &mut Story) {
        if self.is_rollback { story.add_rollback(&self.report) } else { story.add(&self.report) }
    }
}
