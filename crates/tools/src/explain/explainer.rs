//! Following one agent from tick to tick, through resets, reloads and rollbacks.

use ronwood::tools::{
    AgentCopy, AgentRef, CaseFailure, EngineEvent, JumpCause, Moment, Nanos, NodeId,
    ObservationView, ReplayEvent, TestFile, agent_ref, follow_replay, holder_of, model_of,
};
use ronwood::{AgentId, Error, Game, Observation, Replay, Replayed, Runtime, Tree};

use super::period::{GroupFacts, ObservedPeriod};
use super::report::{KeyWriter, Note, RECORD_BEGAN, TickReport, Topic};
use super::tree_info::TreeInfoCache;
use super::{claims, wording};

/// Turns the observations of one agent into [`TickReport`]s.
#[derive(Default)]
pub struct Explainer {
    period: Option<ObservedPeriod>,
    /// The tick of the last call.
    tick: u64,
    /// Where a replay diverged.
    divergence: Option<NodeId>,
}

impl Explainer {
    /// Call it after each tick, with the agent's part of [`ronwood::tools::all_observations`].
    pub fn follow<G: Game + ?Sized>(
        &mut self,
        runtime: &Runtime<G>,
        agent: AgentId,
        observed: &[Observation],
        cache: &mut TreeInfoCache,
        on_report: &mut dyn FnMut(TickReport),
    ) {
        let observed = &views(observed);
        if let (Ok(current), Ok(number)) = (agent_ref(runtime, agent), runtime.group(agent)) {
            let holders = claims::holders(current.view(), |pool, element| {
                holder_of(runtime, number, pool, element)
            });
            let group = GroupFacts { number, holders };
            return self.update(current, observed, Some(group), cache, on_report);
        }
        let now = Moment { tick: runtime.ticks(), time: runtime.now().as_nanos() as Nanos };
        self.apply(now, observed, cache, on_report);
        self.tick = now.tick;
        if let Some(period) = &mut self.period {
            period.despawn();
            on_report(period.report());
        }
    }

    /// Replays a trace. After a divergence, the last report ends at the difference.
    pub fn replay(
        &mut self,
        replay: &Replay,
        on_report: &mut dyn FnMut(TickReport),
    ) -> Result<Replayed, Error> {
        let mut cache = TreeInfoCache::default();
        follow_replay(replay, &mut |current, event| {
            self.take(current, event, &mut cache, on_report)
        })
    }

    /// Follows one event of a replay.
    pub fn take(
        &mut self,
        current: AgentRef<'_>,
        event: ReplayEvent<'_>,
        cache: &mut TreeInfoCache,
        on_report: &mut dyn FnMut(TickReport),
    ) {
        match event {
            ReplayEvent::State { seen, cause } => {
                // The trace's cause counts, and not the means by which the replay takes up a state.
                let mut seen = views(seen);
                seen.iter_mut().for_each(|seen| seen.jump = cause);
                self.update(current, &seen, None, cache, on_report);
            }
            ReplayEvent::Turn(seen) | ReplayEvent::End(seen) => {
                self.update(current, &views(seen), None, cache, on_report)
            }
            ReplayEvent::Divergence { seen, node } => {
                self.diverge(current, &views(seen), node, cache, on_report)
            }
            // Time has passed in which the agent did nothing.
            ReplayEvent::Line { inputs: [], .. } if current.now.tick > self.tick => {
                self.update(current, &[], None, cache, on_report)
            }
            ReplayEvent::Line { .. } => {}
        }
    }

    /// Runs one case of a test file.
    pub fn test(
        &mut self,
        file: &TestFile,
        case: usize,
        on_report: &mut dyn FnMut(TickReport),
    ) -> Result<Option<CaseFailure>, Error> {
        let mut cache = TreeInfoCache::default();
        file.run_watched(case, &mut |current, seen| {
            self.update(current, &views(seen), None, &mut cache, on_report)
        })
    }

    /// As `follow`. What the game does between two ticks counts as part of the later one.
    fn update(
        &mut self,
        current: AgentRef<'_>,
        observed: &[ObservationView<'_>],
        group: Option<GroupFacts>,
        cache: &mut TreeInfoCache,
        on_report: &mut dyn FnMut(TickReport),
    ) {
        let (tree, now, view) = (current.tree, current.now, current.view());
        self.apply(now, observed, cache, on_report);
        let is_undone = self.is_rollback(now);
        match &mut self.period {
            Some(period) if !is_undone && period.matches(tree, view) => {
                period.update_idle(view);
                group.into_iter().for_each(|group| period.set_group(group));
                on_report(period.report());
            }
            // Part of the agent's life went unobserved.
            _ => self.begin(tree, &current.copy(), now, None, cache, on_report),
        }
        self.tick = now.tick;
    }

    /// The last call for a replay that differs from its trace at `node`. `observed` ends at the
    /// difference. What the agent did after it rests on answers that no task gave, and is left out.
    fn diverge(
        &mut self,
        current: AgentRef<'_>,
        observed: &[ObservationView<'_>],
        node: NodeId,
        cache: &mut TreeInfoCache,
        on_report: &mut dyn FnMut(TickReport),
    ) {
        self.divergence = Some(node);
        self.apply(current.now, observed, cache, on_report);
        if let Some(period) = &mut self.period {
            let view = current.view();
            if period.matches(current.tree, view) {
                period.update_idle(view);
            } else {
                period.stop_in_mid_tick();
            }
            on_report(period.report());
        }
    }

    /// The node at which a replay differed from its trace, in the tree of the last report.
    pub fn divergence(&self) -> Option<u32> {
        self.divergence
    }

    fn apply(
        &mut self,
        now: Moment,
        observed: &[ObservationView<'_>],
        cache: &mut TreeInfoCache,
        on_report: &mut dyn FnMut(TickReport),
    ) {
        let mut parts = observed.chunk_by(|_, next| next.state.is_none()).peekable();
        while let Some(part) = parts.next() {
            let ObservationView { tree, state, at, jump, .. } = part[0];
            let next = parts.peek().map(|next| next[0].at);
            if let Some(state) = state {
                if part.len() == 1 && next.is_some() {
                    continue;
                }
                let at = if self.is_rollback(at) { at } else { now };
                self.begin(tree, state, at, jump, cache, on_report);
            }
            let is_undone = next.is_some_and(|next| self.is_rollback(next));
            let Some(period) = self.period.as_mut().filter(|it| it.keys.info.tree == *tree) else {
                continue;
            };
            if !is_undone {
                period.keys.now = now;
                part.iter().for_each(|observation| period.apply(observation));
                if next.is_some() {
                    on_report(period.report());
                }
            }
        }
        self.period.iter_mut().for_each(|period| period.keys.now = now);
    }

    /// Whether a state of this moment undoes ticks that have been reported.
    fn is_rollback(&self, at: Moment) -> bool {
        at.tick < self.tick
    }

    fn begin(
        &mut self,
        tree: &Tree,
        state: &AgentCopy,
        now: Moment,
        jump: Option<JumpCause>,
        cache: &mut TreeInfoCache,
        on_report: &mut dyn FnMut(TickReport),
    ) {
        let beginning = match (&self.period, jump) {
            (None, _) => RECORD_BEGAN,
            (_, Some(JumpCause::Reset)) => "the game reset the agent",
            (_, Some(JumpCause::Reload)) => "the tree was reloaded",
            (_, Some(JumpCause::Rollback)) => "the game was rolled back",
            (_, Some(JumpCause::Restore)) => "the game restored the agent",
            (_, None) => "the agent's state was replaced",
        };
        self.tick = self.tick.min(now.tick);
        let period = self.period.insert(ObservedPeriod::new(cache.of(tree), state, now, beginning));
        period.update_idle(state.view(now.time));
        on_report(period.report());
    }

    /// A line for each pause, wind-down and claim, and for each node that has a reason of its own
    /// not to be running now.
    pub fn idle_lines(&self) -> Vec<String> {
        self.period.as_ref().map_or_else(Vec::new, ObservedPeriod::idle_lines)
    }
}

/// The writes and the events among inputs that no tick has seen yet.
pub fn input_notes(inputs: &[Observation]) -> Vec<Note> {
    let note = |ObservationView { tree, event, .. }| {
        let sent = |event: u32, payload| {
            wording::with_value(&model_of(tree).events[event as usize].name, payload)
        };
        let (topic, text) = match *event {
            EngineEvent::Wrote { key, ref value, .. } => {
                (Topic::Key(key, KeyWriter::Game), wording::value(value).into())
            }
            EngineEvent::Received { key, ref value } => {
                (Topic::Key(key, KeyWriter::Group), wording::value(value).into())
            }
            EngineEvent::Sent { event, ref payload } => (Topic::Sent, sent(event, payload)),
            EngineEvent::Heard { event, ref payload } => (Topic::Heard, sent(event, payload)),
            _ => return None,
        };
        Some(Note { topic, text })
    };
    views(inputs).into_iter().filter_map(note).collect()
}

fn views(observations: &[Observation]) -> Vec<ObservationView<'_>> {
    observations.iter().map(ObservationView::of).collect()
}
