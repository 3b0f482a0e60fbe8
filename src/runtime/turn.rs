//! A tick: moving the clock, choosing the agents that are due, and giving each its turn.

use std::time::Duration;

use super::{
    Calendar, Crowd, Entry, Machine, Member, Moment, Observation, Runtime, Subject, Tally, Trees,
};
use crate::engine::{
    self, Agent, AgentId, Bound, Cause, Detail, Happening, Host, LATEST, Nanos, Scratch, Status,
    Walk, nanos,
};
use crate::error::Result;
use crate::task::Game;

impl<G: Game + ?Sized> Runtime<G> {
    /// Moves the clock on by `dt`, and ticks every agent that is due, in spawn order.
    ///
    /// # Errors
    ///
    /// Only [`ErrorKind::Poisoned`](crate::ErrorKind::Poisoned), after a task has panicked.
    pub fn tick(&mut self, dt: Duration, game: &mut G::Frame<'_>) -> Result<()> {
        self.machine.begin_tick(dt)?;
        self.machine.run_due(&mut self.tasks.lend(game));
        Ok(())
    }

    /// Moves the clock on and ticks nobody, for a game that calls [`Runtime::tick_agent`] itself.
    pub fn advance(&mut self, dt: Duration) -> Result<()> {
        self.machine.advance(dt)
    }

    /// Ticks one agent at the present time, whatever its interval and the budget.
    pub fn tick_agent(&mut self, agent: AgentId, game: &mut G::Frame<'_>) -> Result<()> {
        self.machine.tick_agent(agent, &mut self.tasks.lend(game))
    }

    /// Limits how many agents one tick runs. Those left over stay due and are served in rotation,
    /// so with `n` agents due none waits more than `n / budget` ticks. Sleepers do not count.
    pub fn set_budget(&mut self, agents: Option<usize>) {
        self.machine.budget = agents;
    }
}

/// What one thread works with. Aligned, so that two never share a cache line.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Worker {
    pub scratch: Scratch,
    pub observations: Vec<Observation>,
    pub tally: Option<Tally>,
    /// The agents that fell asleep on another thread, each with its new alarm.
    #[cfg(feature = "parallel")]
    pub asleep: Vec<(u32, Option<Nanos>)>,
}

impl Worker {
    /// Drops what a tick that panicked has left half done. The backlog stays.
    pub(super) fn forget_tick(&mut self) {
        let outputs = std::mem::take(&mut self.scratch.outputs);
        self.scratch = Scratch { outputs, ..Scratch::default() };
        self.tally = self.tally.as_ref().map(|_| Tally::default());
        #[cfg(feature = "parallel")]
        self.asleep.clear();
    }

    /// Gives each of `due` its turn. `members` begins at index `first`.
    #[inline]
    pub(super) fn run(
        &mut self,
        (first, members): (u32, &mut [Member]),
        due: &[u32],
        trees: &Trees,
        now: Moment,
        host: &mut dyn Host,
        mut fell_asleep: impl FnMut(u32, Option<Nanos>),
    ) {
        // Neighbours mostly share a tree. Guessing so lets the processor reach the task sooner.
        let mut last: Option<(u32, &Bound)> = None;
        for &index in due {
            let member = &mut members[(index - first) as usize];
            let bound = match last {
                Some((tree, bound)) if tree == member.tree => bound,
                _ => last.insert((member.tree, trees.get(member.tree))).1,
            };
            let deadline = member.agent.rest.deadline;
            let walked = if member.agent.detail.any() || self.tally.is_some() {
                self.watched_turn(member, bound, now, host)
            } else {
                engine::tick(bound, &mut member.agent, host, &mut self.scratch, now.time)
            };
            if walked {
                member.agent.alarmed &= deadline == member.agent.rest.deadline;
                if !member.agent.rest.is_due(now.time) {
                    fell_asleep(index, member.new_alarm());
                }
            }
        }
    }

    #[inline(never)]
    fn watched_turn(
        &mut self,
        member: &mut Member,
        bound: &Bound,
        now: Moment,
        host: &mut dyn Host,
    ) -> bool {
        self.tally
            .iter_mut()
            .for_each(|tally| std::mem::swap(tally.costs(&bound.tree), &mut self.scratch.costs));
        let before = member.agent.status.unwrap_or(Status::Running);
        let walked = engine::tick(bound, &mut member.agent, host, &mut self.scratch, now.time);
        let root = member.agent.status.filter(|&status| status != before);
        if let Some(tally) = &mut self.tally {
            std::mem::swap(tally.costs(&bound.tree), &mut self.scratch.costs);
        }
        self.hand_over(member, bound, now, Some(Entry::Turn(now, root)));
        walked
    }

    /// Passes the journal to whoever watches the agent. Without a heading, no recording gets it.
    fn hand_over(
        &mut self,
        member: &mut Member,
        bound: &Bound,
        now: Moment,
        heading: Option<Entry>,
    ) {
        let Scratch { journal, outputs, .. } = &mut self.scratch;
        if member.agent.detail.has(Detail::NODES) {
            let subject = Subject { agent: &member.agent, tree: &bound.tree, now };
            let observed = journal.iter().filter(|it| !matches!(it, Happening::ListEdited { .. }));
            self.observations.extend(observed.map(|it| Observation::new(subject, it.clone())));
        }
        if let (Some(tap), Some(heading)) = (&mut member.tap, heading) {
            if member.agent.detail.has(Detail::NODES) {
                let mut follows_edit = false;
                journal.retain(|happening| {
                    let is_edit = matches!(happening, Happening::ListEdited { .. });
                    !std::mem::replace(&mut follows_edit, is_edit) && happening.is_traced()
                });
            }
            tap.note(heading, now, journal);
            member.settle(&bound.tree, now, outputs);
        }
        journal.clear();
    }
}

impl Machine {
    fn advance(&mut self, dt: Duration) -> Result<()> {
        let now = self.crowd.ledger.now;
        self.advance_to(Moment {
            tick: now.tick + 1,
            time: now.time.saturating_add(nanos(dt)).min(LATEST),
        })
    }

    pub(crate) fn advance_to(&mut self, now: Moment) -> Result<()> {
        self.check()?;
        self.end_backlog_tick();
        if self.calendar.as_ref().is_some_and(Calendar::is_full) {
            self.catch_up_all();
        }
        let Crowd { members, schedule, ledger, .. } = &mut self.crowd;
        ledger.now = now;
        schedule.release(now.tick);
        let is_wanted =
            |member: &Member, time| member.agent.alarmed && member.agent.rest.deadline == time;
        schedule.prune_alarms(|time, index| is_wanted(&members[index as usize], time));
        while let Some((time, index)) = self.crowd.schedule.ring(now.time) {
            let member = &mut self.crowd.members[index as usize];
            if is_wanted(member, time) {
                member.agent.alarmed = false;
                self.wake(index);
            }
        }
        Ok(())
    }

    /// Moves the clock and fills `due`.
    pub(super) fn begin_tick(&mut self, dt: Duration) -> Result<()> {
        self.advance(dt)?;
        let Crowd { members, schedule, ledger, .. } = &mut self.crowd;
        self.calendar.iter_mut().for_each(|calendar| calendar.add(ledger.now));
        let due = &mut self.due;
        due.clear();
        due.reserve_exact(members.capacity());
        schedule.list_ready(due);

        let staggered = !ledger.phases.is_empty();
        if staggered {
            due.retain(|&index| {
                let Member { pace, agent: Agent { owed, .. }, .. } = &mut members[index as usize];
                if *owed || pace.interval == 1 {
                    return true;
                }
                let wait = pace.ticks_to_turn(ledger.now.tick);
                *owed = wait == 0;
                schedule.defer(index, ledger.now.tick, wait);
                *owed
            });
        }
        if let Some(budget) = self.budget.filter(|&budget| budget < due.len()) {
            let next = due.partition_point(|&index| index < ledger.cursor);
            due.rotate_left(next);
            due.truncate(budget);
            ledger.cursor = due.last().map_or(ledger.cursor, |last| last + 1);
            let wrapped = due.partition_point(|&index| index >= due[0]);
            due.rotate_left(wrapped);
        }
        if staggered {
            due.iter().for_each(|&index| members[index as usize].agent.owed = false);
        }
        Ok(())
    }

    fn run_due(&mut self, host: &mut dyn Host) {
        self.busy = true;
        let Crowd { members, trees, schedule, ledger, .. } = &mut self.crowd;
        let fell_asleep = |index, alarm| schedule.fall_asleep(index, alarm);
        self.workers[0].run((0, members), &self.due, trees, ledger.now, host, fell_asleep);
        self.busy = false;
    }

    pub(crate) fn tick_agent(&mut self, agent: AgentId, host: &mut dyn Host) -> Result<()> {
        let index = self.index(agent)?;
        self.catch_up(index);
        let Crowd { members, trees, schedule, ledger, .. } = &mut self.crowd;
        let member = &mut members[index as usize];
        member.agent.owed = false;
        if schedule.is_awake(index) {
            self.due.clear();
            self.due.push(index);
            self.run_due(host);
        } else if member.tap.is_some() {
            self.workers[0].hand_over(
                member,
                trees.get(member.tree),
                ledger.now,
                Some(Entry::Turn(ledger.now, None)),
            );
        }
        Ok(())
    }

    /// Halts those of `nodes` that are running, between ticks.
    pub(crate) fn halt(&mut self, index: u32, nodes: &[u32], cause: Cause, host: &mut dyn Host) {
        self.wake(index);
        self.busy = true;
        let Crowd { members, trees, ledger, .. } = &mut self.crowd;
        let (member, worker, now) =
            (&mut members[index as usize], &mut self.workers[0], ledger.now);
        let bound = trees.get(member.tree);
        let mut walk = Walk::new(bound, &mut member.agent, host, &mut worker.scratch, now.time);
        nodes.iter().for_each(|&node| walk.halt(node, None, cause));
        // A replay does not reload: it takes up from the state that the reload leaves.
        worker.hand_over(member, bound, now, (cause == Cause::Stopped).then_some(Entry::Stop(now)));
        self.busy = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Spawn, Tasks, Tree};

    #[test]
    fn a_tick_looks_at_few_of_the_agents_whose_turn_it_is_not() {
        let mut runtime = Runtime::<()>::new(Tasks::new());
        let tree = Tree::parse(r#"Tree(root: Log("awake"))"#, runtime.signatures()).unwrap();
        for _ in 0..1000 {
            runtime.spawn(&tree, Spawn::new().interval(100)).unwrap();
        }
        for _ in 0..250 {
            runtime.tick(Duration::ZERO, &mut ()).unwrap();
            assert_eq!((runtime.drain().count(), runtime.awake()), (10, 1000));
            let mut ready = Vec::new();
            runtime.machine.crowd.schedule.list_ready(&mut ready);
            assert!(ready.len() <= 20, "{}", ready.len());
        }
    }
}
