//! Playing a trace's lines on an agent.

mod inputs;

use std::path::Path;

use super::compare::{Comparator, Difference, running_tips, when};
use super::earlier_states::EarlierStates;
use super::format::{Act, Line, NodeAct, QUIET_LIMIT, acts};
use super::reader::TraceReader;
use super::script::Script;
use super::sources::Sources;
use super::tasks::ReplayTasks;
use crate::engine::{
    AgentId, Cause, Import, Imported, LATEST, Matching, Nanos, SavedAgent, TOLERANCE, Tree,
};
use crate::error::{ErrorKind, Result};
use crate::model::NodeId;
use crate::runtime::{
    AgentRef, AgentStore, Bookmark, Jump, JumpCause, Moment, Observation, Runtime, Spawn, TickRange,
};
use crate::signature::Signatures;
use crate::source::beside;
use crate::value::Text;

/// What a replay tells whoever follows it.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "public only through `tools`")]
#[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
pub enum ReplayEvent<'a> {
    /// The agent's state was replaced. There is no cause for the first, or where a trace of version
    /// 1 does not show it.
    State { seen: &'a [Observation], cause: Option<JumpCause> },
    /// A tick or a stop in which anything was observed, with the inputs before it.
    Turn(&'a [Observation]),
    /// The last event of a replay that diverges. `seen` ends at the difference, so the agent may
    /// have got further. `node` is where to look.
    Divergence { seen: &'a [Observation], node: NodeId },
    /// The last event of any other, with the inputs that came after the last tick.
    End(&'a [Observation]),
    /// Only in a stream: `text` has been played, and is neither of the header nor a `Source`.
    /// `inputs` have come since the last tick, and will be part of the next event too.
    #[cfg(feature = "unstable-tools")]
    Line { text: &'a [u8], inputs: &'a [Observation] },
}

pub(super) struct Player<'a> {
    pub reader: TraceReader,
    pub ticks: u64,
    /// The first tick after the start at which an edited tree had to take up a recorded state.
    pub taken_up_at: Option<u64>,
    is_edited: bool,
    version: u32,
    tasks: &'a ReplayTasks,
    /// With none, the agent runs the trees that the trace carries.
    today: Option<Tree>,
    runtime: Runtime<Script>,
    agent: AgentId,
    comparator: Comparator<'a>,
    earlier_states: EarlierStates,
    follower: &'a mut dyn FnMut(AgentRef<'_>, ReplayEvent<'_>),
    observations: Vec<Observation>,
    /// The tick of the last change of tree so far.
    reloaded_at: Option<u64>,
}

impl<'a> Player<'a> {
    pub(super) fn new(
        reader: TraceReader,
        version: u32,
        tasks: &'a ReplayTasks,
        today: Option<Tree>,
        follower: &'a mut dyn FnMut(AgentRef<'_>, ReplayEvent<'_>),
    ) -> Self {
        Self {
            reader,
            ticks: 0,
            taken_up_at: None,
            is_edited: false,
            version,
            tasks,
            today,
            runtime: Runtime::new(Script::tasks(&tasks.today)),
            agent: AgentId(0),
            comparator: Comparator::new(tasks, version),
            earlier_states: EarlierStates::default(),
            follower,
            observations: Vec::new(),
            reloaded_at: None,
        }
    }

    /// Returns whether the trace has its end marker. `path` is that of its tree.
    pub(super) fn play(
        &mut self,
        path: &Path,
        after_line: fn(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        let (mut sources, mut recorded, mut stopped) = (Sources::default(), None, false);
        let mut complete = false;
        while let Some(line) = self.reader.next()? {
            let follows_stop = std::mem::replace(&mut stopped, matches!(line, Line::Stop { .. }));
            // A rollback or a restore can undo the despawn that ended a recording.
            complete &= !matches!(line, Line::Source(..) | Line::State { jump: Some(_), .. });
            match line {
                _ if complete => return Err(self.reader.damaged("it goes on after `End`")),
                Line::Source(name, text) => {
                    let added = sources.add(beside(path, &name), text);
                    added.map_err(|limit| self.reader.error(ErrorKind::Limit, limit))?;
                }
                Line::State { tick, ns, jump, mut agent, told } => {
                    agent.told = told;
                    let is_first = recorded.is_none();
                    if !sources.is_empty() {
                        self.reloaded_at = (!is_first).then_some(tick);
                        recorded = Some(self.load(std::mem::take(&mut sources))?);
                    }
                    let recorded = recorded
                        .as_ref()
                        .ok_or_else(|| self.reader.damaged("it has no `Source` line"))?;
                    let reset =
                        follows_stop.then_some(Jump { cause: JumpCause::Reset, back: None });
                    let jump = jump
                        .or(reset)
                        .or(self.earlier_states.inferred_jump())
                        .filter(|_| !is_first);
                    self.state(Moment { tick, time: ns }, jump, *agent, recorded)?;
                }
                _ if recorded.is_none() || !sources.is_empty() => {
                    return Err(self.reader.damaged("a `State` line is missing"));
                }
                Line::Trace { .. } => return Err(self.reader.damaged("it has a second header")),
                Line::Set(key, value) => self.set(&key, value)?,
                Line::Send(event, payload) => self.send(&event, payload)?,
                Line::Shared(key, value) => self.receive(&key, value)?,
                Line::Told(event, payload) => self.hear(&event, payload)?,
                Line::Grant(pool, element) => self.grant(&pool, &element)?,
                Line::Revoke(pool, element) => self.revoke(&pool, &element)?,
                Line::Clock { tick, ns } => self.move_to(Moment { tick, time: ns })?,
                Line::Tick { tick, ns, did } => {
                    self.ticks += 1;
                    self.turn(Moment { tick, time: ns }, &did)?;
                    self.count_steps(1)?;
                }
                Line::Quiet { tick, ns, count, every, dt } => {
                    let stride = Moment { tick: every, time: dt };
                    self.quiet(TickRange { first: Moment { tick, time: ns }, count, stride })?;
                }
                Line::Stop { tick, ns, did } => self.stop(Moment { tick, time: ns }, &did)?,
                Line::End { ticks } if ticks != self.ticks => {
                    let cause = format!("it should have {ticks} ticks, but has {}", self.ticks);
                    return Err(self.reader.damaged(cause));
                }
                Line::End { .. } => complete = true,
            }
            if sources.is_empty() {
                after_line(self)?;
            }
        }
        recorded.ok_or_else(|| self.reader.missing_header())?;
        let seen = self.untold();
        self.tell(ReplayEvent::End(&seen))?;
        Ok(complete)
    }

    #[cfg(feature = "unstable-tools")]
    pub(super) fn tell_line(&mut self) -> Result<()> {
        self.observations.extend(self.runtime.all_observations());
        let event = ReplayEvent::Line { text: &self.reader.text, inputs: &self.observations };
        (self.follower)(self.runtime.core.agent_ref(self.agent)?, event);
        Ok(())
    }

    fn untold(&mut self) -> Vec<Observation> {
        self.observations.drain(..).chain(self.runtime.all_observations()).collect()
    }

    pub(super) fn now(&self) -> Moment {
        self.runtime.core.store.globals.now
    }

    fn tell(&mut self, event: ReplayEvent<'_>) -> Result<()> {
        (self.follower)(self.runtime.core.agent_ref(self.agent)?, event);
        Ok(())
    }

    /// Loads the tree that the trace carries.
    fn load(&self, sources: Sources) -> Result<Tree> {
        let load = |tasks: &Signatures| {
            let mut all = Signatures::standard();
            all.extend(tasks.iter().cloned());
            sources.clone().load(&all)
        };
        let adapted = self.tasks.recorded_with_todays_ports();
        load(&adapted).or_else(|_| load(&self.tasks.recorded)).map_err(|error| {
            self.reader.damaged(format!("its copy of the tree does not load: {}", error.message()))
        })
    }

    /// Plays a `State` line.
    fn state(
        &mut self,
        now: Moment,
        jump: Option<Jump>,
        mut saved: SavedAgent,
        recorded: &Tree,
    ) -> Result<()> {
        if !saved.is_in_order() {
            return Err(self.reader.damaged("the nodes of its `State` are out of order"));
        }
        let tree = self.today.as_ref().unwrap_or(recorded).clone();
        // Until the trees have differed, the line is the agent's own state.
        self.is_edited |= tree.fingerprint().behaviour != recorded.fingerprint().behaviour;
        let (is_edited, is_first) = (self.is_edited, self.agent == AgentId(0));
        if is_edited {
            self.earlier_states.read_ahead(&self.reader.source, self.version);
        }
        let back = jump.and_then(|jump| jump.back);
        let goes_back = back.is_some() || self.version == 1 && now.tick < self.now().tick;
        if is_edited && goes_back && !self.earlier_states.has_read_ahead() {
            let message = "a trace that goes back in time is read twice for an edited tree, so it must be a file";
            return Err(self.reader.error(ErrorKind::Io, message));
        }
        let own = back.and_then(|back| Some((self.earlier_states.take(back.steps)?, back.ns)));
        let cause = jump.map(|jump| jump.cause);
        let mut difference = None;
        match own {
            Some((own, then)) if is_edited => drop(self.take_up(now, &own, then, &tree, &tree)?),
            None if is_edited && cause == Some(JumpCause::Reset) => {
                self.move_to(now)?;
                self.runtime.reset(self.agent, &mut Script::default())?;
            }
            _ => {
                if is_edited && !is_first {
                    self.taken_up_at.get_or_insert(now.tick);
                }
                saved.fit_to_ports(recorded);
                let imported = self.take_up(now, &saved, now.time, recorded, &tree)?;
                difference = what_is_lost(&saved, &imported, recorded, &tree);
            }
        }
        self.comparator.restart(recorded, &saved);
        let seen = self.untold();
        self.tell(ReplayEvent::State { seen: &seen, cause })?;
        difference.map_or(Ok(()), |difference| self.diverge(&difference))?;
        self.count_steps(1)
    }

    /// Gives the agent a state that was saved at the time `then` on the tree `old`, by the rules of
    /// a reload. Returns what carried over.
    fn take_up(
        &mut self,
        now: Moment,
        saved: &SavedAgent,
        then: Nanos,
        old: &Tree,
        tree: &Tree,
    ) -> Result<Imported> {
        self.runtime.core.store = AgentStore::default();
        self.move_to(now)?;
        self.agent = self.runtime.spawn(tree, Spawn::new())?;
        self.runtime.observe(self.agent, true)?;
        let matching = Matching::new(old.fingerprint(), tree)
            .ok_or_else(|| self.reader.damaged("its tree has no root"))?;
        let core = &mut self.runtime.core;
        let bound = core.store.trees.get(0);
        let import =
            Import { saved, wake: None, matching: &matching, bound, clocks: (then, now.time) };
        let imported = import.run(&mut |_, _, _| None);
        let mut agent = imported.agent.clone();
        agent.park_tasks(tree);
        core.replace(0, agent, JumpCause::Restore, &Bookmark::default());
        Ok(imported)
    }

    fn count_steps(&mut self, steps: u64) -> Result<()> {
        let current = self.runtime.core.agent_ref(self.agent)?;
        let counted = self.earlier_states.advance(steps, || current.save());
        counted.map_err(|limit| self.reader.error(ErrorKind::Limit, limit))
    }

    fn move_to(&mut self, next: Moment) -> Result<()> {
        let now = self.now();
        if !(now.tick..=LATEST).contains(&next.tick) || !(now.time..=LATEST).contains(&next.time) {
            return Err(self.reader.damaged(format!("{} cannot follow {}", when(next), when(now))));
        }
        self.runtime.core.advance_to(next)
    }

    fn turn(&mut self, now: Moment, recorded: &[Act]) -> Result<()> {
        self.move_to(now)?;
        let mut script = Script::new(recorded);
        for run in script.active_runs() {
            let AgentRef { agent, tree, .. } = self.runtime.core.agent_ref(self.agent)?;
            // A run that starts in this tick has no ticket yet, and needs no waking.
            let ticket = agent.tickets(tree).find(|(_, ticket)| ticket.number() == run);
            ticket.map_or(Ok(()), |(_, ticket)| self.runtime.wake(ticket))?;
        }
        self.runtime.tick_agent(self.agent, &mut script)?;
        self.check(|comparator, actual, current| comparator.compare(recorded, actual, current))
    }

    fn stop(&mut self, now: Moment, recorded: &[Act]) -> Result<()> {
        self.move_to(now)?;
        let Runtime { core, tasks } = &mut self.runtime;
        core.halt(0, &[0], Cause::Stopped, &mut tasks.host(&mut Script::new(recorded)));
        // The game never sees the keys that these halts write.
        self.check(|comparator, actual, _| comparator.compare_calls(recorded, actual))?;
        self.count_steps(1)
    }

    /// Runs only those of the ticks on which the agent is due.
    fn quiet(&mut self, turns: TickRange) -> Result<()> {
        let fits = |first: u64, stride: u64| {
            stride.checked_mul(turns.count).and_then(|span| span.checked_add(first)).is_some()
        };
        if !(1..=QUIET_LIMIT).contains(&turns.count)
            || !fits(turns.first.tick, turns.stride.tick)
            || !fits(turns.first.time, turns.stride.time)
        {
            return Err(self.reader.damaged(format!("a `Quiet` line holds from 1 to the limit of {QUIET_LIMIT} ticks, within the clock's range")));
        }
        self.ticks += turns.count;
        self.move_to(turns.first)?;
        let mut index = 0;
        while index < turns.count {
            self.turn(turns.nth(index), &[])?;
            let agent = self.runtime.core.agent_ref(self.agent)?.agent;
            let wait = agent.deadline().saturating_sub(TOLERANCE + self.now().time);
            let asleep_for = if agent.is_due(self.now().time) {
                1
            } else {
                wait.checked_div(turns.stride.time).unwrap_or(u64::MAX)
            };
            let steps = asleep_for.clamp(1, turns.count - index);
            self.count_steps(steps)?;
            index += steps;
        }
        self.move_to(turns.last())
    }

    fn take_observations(&mut self) {
        self.runtime.drain().for_each(drop);
        self.runtime.core.drop_messages();
        self.observations.extend(self.runtime.all_observations());
    }

    fn check(
        &mut self,
        compare: impl FnOnce(&mut Comparator<'_>, &[NodeAct], AgentRef<'_>) -> Option<Difference>,
    ) -> Result<()> {
        self.take_observations();
        let current = self.runtime.core.agent_ref(self.agent)?;
        let actual = acts(current.tree, self.observations.iter().map(|it| &it.event));
        if let Some(difference) = compare(&mut self.comparator, &actual, current) {
            return self.diverge(&difference);
        }
        if !self.observations.is_empty() {
            (self.follower)(current, ReplayEvent::Turn(&self.observations));
            self.observations.clear();
        }
        Ok(())
    }

    fn diverge(&mut self, difference: &Difference) -> Result<()> {
        let reload = if self.today.is_some() { self.nearest_reload() } else { None };
        let current = self.runtime.core.agent_ref(self.agent)?;
        let node = difference.node.or_else(|| running_tips(current).next()).unwrap_or(0);
        self.observations.truncate(difference.events);
        (self.follower)(current, ReplayEvent::Divergence { seen: &self.observations, node });
        Err(self
            .reader
            .error(ErrorKind::Mismatch, self.comparator.report(difference, reload, current)))
    }

    /// The tick of the last reload, or else of the next. It uses up the reader.
    fn nearest_reload(&mut self) -> Option<u64> {
        let line = self.reader.line;
        let later = std::iter::from_fn(|| self.reader.next().ok().flatten());
        let mut later = later.skip_while(|line| !matches!(line, Line::Source(..)));
        let tick = |line| if let Line::State { tick, .. } = line { Some(tick) } else { None };
        let reload = self.reloaded_at.or_else(|| later.find_map(tick));
        self.reader.line = line;
        reload
    }
}

/// What a recorded state has that matters, and that an edited tree cannot take up.
fn what_is_lost(
    saved: &SavedAgent,
    imported: &Imported,
    recorded: &Tree,
    tree: &Tree,
) -> Option<Difference> {
    let is_read = |key: &&Text| tree.key(key).is_some_and(|key| tree.reads(key));
    let key = imported.lost_keys.iter().find(is_read).map(|key| {
        let value = saved.keys.iter().find(|(name, _)| name == key).map(|(_, value)| value.clone());
        let held = Act::Key(key.clone(), value.unwrap_or_default());
        Difference::new(held, format!("`{key}` has another type"), None)
    });
    key.or_else(|| {
        let model = recorded.model();
        let stopped = imported.stopped(saved).filter(|&node| (node as usize) < model.nodes.len());
        let task = stopped.filter_map(|node| model.signature(node)).next()?.name();
        let actual = format!("the edit halts {task}: it touches that node, or one above it");
        Some(Difference::new(format!("{task} runs on"), actual, None))
    })
}
