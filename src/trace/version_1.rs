//! Finding where the rollbacks of a version 1 trace went back to, which it does not say.
//!
//! A `State` whose tick is in the past is taken for the latest earlier point, at that tick or just
//! before it, with the same written keys, waiting events and number of runs.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::format::{Act, Line};
use crate::engine::SavedAgent;
use crate::hash::Fnv;
use crate::runtime::{EarlierPoint, Jump, JumpCause, Moment, TickRange};
use crate::value::{Text, Value};

/// How many of the latest points that look alike are searched.
const SEARCH_LIMIT: usize = 4096;

/// What a trace's lines show of an agent's state.
#[derive(Default)]
struct VisibleState {
    keys: BTreeMap<Text, u64>,
    /// The sum of the values in `keys`.
    sum: u64,
    events: u64,
    runs: u64,
}

impl VisibleState {
    fn of(agent: &SavedAgent) -> Self {
        let mut visible = Self { runs: agent.runs, ..Self::default() };
        agent.keys.iter().for_each(|(key, value)| visible.set(key, value));
        agent.events.iter().for_each(|(event, payload)| visible.send(event, payload));
        visible
    }

    fn set(&mut self, key: &Text, value: &Value) {
        let hash = Fnv::new().text(key).value(value).finish();
        let old = self.keys.insert(key.clone(), hash).unwrap_or(0);
        self.sum = self.sum.wrapping_sub(old).wrapping_add(hash);
    }

    fn send(&mut self, event: &Text, payload: &Value) {
        self.events = Fnv::new().number(self.events).text(event).value(payload).finish();
    }

    fn tick(&mut self, acts: &[Act]) {
        self.events = 0;
        for act in acts {
            match act {
                Act::Key(key, value) => self.set(key, value),
                Act::Start(run, ..) => self.runs = *run,
                _ => {}
            }
        }
    }

    fn summary(&self) -> [u64; 3] {
        [self.sum, self.events, self.runs]
    }
}

/// Steps that leave the agent looking the same: the first one's number, and their ticks.
struct Points {
    step: u64,
    ticks: TickRange,
}

impl Points {
    /// The tick and the step of the last one that is not after `tick`.
    fn last_by(&self, tick: u64) -> Option<(u64, u64)> {
        let TickRange { first, count, stride } = self.ticks;
        let later = tick.checked_sub(first.tick)?.checked_div(stride.tick).unwrap_or(u64::MAX);
        let index = later.min(count.checked_sub(1)?);
        Some((first.tick + index * stride.tick, self.step.checked_add(index)?))
    }
}

/// The jump of each `State` that is a rollback, by the number of steps before it. `lines` gives
/// each line with that number.
pub(super) fn rollbacks<I: Iterator<Item = (u64, Line)>>(
    lines: impl Fn() -> I,
) -> HashMap<u64, Jump> {
    let later_state = |(before, line): (u64, Line)| match line {
        Line::State { agent, .. } if before > 0 => {
            Some((VisibleState::of(&agent).summary(), VecDeque::new()))
        }
        _ => None,
    };
    let mut alike: HashMap<_, VecDeque<Points>> = lines().filter_map(later_state).collect();
    let mut jumps = HashMap::new();
    if alike.is_empty() {
        return jumps;
    }
    let (mut visible, mut now) = (VisibleState::default(), 0);
    for (before, line) in lines() {
        let at = |tick| TickRange::one(Moment { tick, time: 0 });
        let ticks = match line {
            Line::State { tick, ns, agent, .. } => {
                visible = VisibleState::of(&agent);
                let points = alike.get(&visible.summary()).filter(|_| tick < now);
                let found = points.into_iter().flatten().filter_map(|it| it.last_by(tick)).max();
                if let Some((_, step)) = found {
                    let back = Some(EarlierPoint { steps: before.saturating_sub(step), ns });
                    jumps.insert(before, Jump { cause: JumpCause::Rollback, back });
                }
                at(tick)
            }
            Line::Set(key, value) => {
                visible.set(&key, &value);
                at(now)
            }
            Line::Send(event, payload) => {
                visible.send(&event, &payload);
                at(now)
            }
            Line::Tick { tick, did, .. } => {
                visible.tick(&did);
                at(tick)
            }
            Line::Quiet { tick, count, every, .. } => {
                visible.tick(&[]);
                TickRange { count, stride: Moment { tick: every, time: 0 }, ..at(tick) }
            }
            _ => continue,
        };
        let points = Points { step: before.saturating_add(1), ticks };
        now = points.last_by(u64::MAX).map_or(now, |(tick, _)| tick);
        if let Some(latest) = alike.get_mut(&visible.summary()) {
            if latest.len() == SEARCH_LIMIT {
                latest.pop_front();
            }
            latest.push_back(points);
        }
    }
    jumps
}
