//! A tick: moving the clock, and choosing the agents that are due.

use std::time::Duration;

use super::{AgentStore, LogEntry, Moment, Runtime, RuntimeCore, StoredAgent, TickHistory};
use crate::engine::{self, Agent, AgentId, Cause, Host, LATEST, nanos};
use crate::error::Result;
use crate::task::Game;

impl<G: Game + ?Sized> Runtime<G> {
    /// Moves the clock on by `dt`, and ticks every agent that is due, in spawn order. What they
    /// ask of their groups is settled before it returns.
    ///
    /// # Errors
    ///
    /// Only [`ErrorKind::Poisoned`](crate::ErrorKind::Poisoned), after a task has panicked.
    pub fn tick(&mut self, dt: Duration, game: &mut G::Frame<'_>) -> Result<()> {
        self.core.begin_tick(dt)?;
        self.core.run_due(&mut self.tasks.host(game));
        self.core.settle();
        Ok(())
    }

    /// Moves the clock on and ticks nobody, for a game that calls [`Runtime::tick_agent`] itself.
    /// First it settles what agents have asked of their groups since the last call.
    pub fn advance(&mut self, dt: Duration) -> Result<()> {
        self.core.advance(dt)
    }

    /// Ticks one agent at the present time, whatever its interval and the budget, unless it is paused.
    pub fn tick_agent(&mut self, agent: AgentId, game: &mut G::Frame<'_>) -> Result<()> {
        self.core.tick_agent(agent, &mut self.tasks.host(game))
    }

    /// Limits how many agents one tick runs. Those left over stay due and are served in rotation,
    /// so with `n` agents due none waits more than `n / budget` ticks. Sleepers do not count.
    pub fn set_budget(&mut self, agents: Option<usize>) {
        self.core.budget = agents;
    }
}

impl RuntimeCore {
    fn advance(&mut self, dt: Duration) -> Result<()> {
        self.check()?;
        self.settle();
        self.retired.sweep();
        let now = self.store.globals.now;
        self.advance_to(Moment {
            tick: now.tick + 1,
            time: now.time.saturating_add(nanos(dt)).min(LATEST),
        })
    }

    pub(crate) fn advance_to(&mut self, now: Moment) -> Result<()> {
        self.check()?;
        self.end_backlog_tick();
        if self.tick_history.as_ref().is_some_and(TickHistory::is_full) {
            self.catch_up_all();
        }
        let AgentStore { agents, schedule, globals, .. } = &mut self.store;
        globals.now = now;
        schedule.release(now.tick);
        let is_wanted =
            |stored: &StoredAgent, time| stored.agent.has_timer && stored.deadline() == time;
        schedule.timers.prune(|time, index| is_wanted(&agents[index as usize], time));
        while let Some((time, index)) = self.store.schedule.timers.pop_expired(now.time) {
            if is_wanted(&self.store.agents[index as usize], time) {
                self.store.agents[index as usize].agent.has_timer = false;
                self.wake(index);
            }
        }
        Ok(())
    }

    /// Moves the clock and fills `due`.
    pub(super) fn begin_tick(&mut self, dt: Duration) -> Result<()> {
        self.advance(dt)?;
        let AgentStore { agents, schedule, globals, .. } = &mut self.store;
        self.tick_history.iter_mut().for_each(|tick_history| tick_history.add(globals.now));
        let due = &mut self.due;
        due.clear();
        due.reserve_exact(agents.capacity());
        schedule.list_ready(due);

        let staggered = !globals.phases.is_empty();
        if staggered {
            due.retain(|&index| {
                let StoredAgent { interval, agent: Agent { turn_pending, .. }, .. } =
                    &mut agents[index as usize];
                if *turn_pending || interval.ticks == 1 {
                    return true;
                }
                let wait = interval.ticks_to_turn(globals.now.tick);
                *turn_pending = wait == 0;
                schedule.defer(index, globals.now.tick, wait);
                *turn_pending
            });
        }
        if let Some(budget) = self.budget.filter(|&budget| budget < due.len()) {
            let next = due.partition_point(|&index| index < globals.cursor);
            due.rotate_left(next);
            due.truncate(budget);
            globals.cursor = due.last().map_or(globals.cursor, |last| last + 1);
            let wrapped = due.partition_point(|&index| index >= due[0]);
            due.rotate_left(wrapped);
        }
        if staggered {
            due.iter().for_each(|&index| agents[index as usize].agent.turn_pending = false);
        }
        Ok(())
    }

    fn run_due(&mut self, host: &mut impl Host) {
        self.busy = true;
        let AgentStore { agents, trees, schedule, globals, .. } = &mut self.store;
        let fell_asleep = |index, timer| schedule.fall_asleep(index, timer);
        self.workers[0].run(
            (0, agents.for_turns(&self.due)),
            &self.due,
            trees,
            globals.now,
            host,
            fell_asleep,
        );
        self.busy = false;
        self.take_requests();
    }

    pub(crate) fn tick_agent(&mut self, agent: AgentId, host: &mut impl Host) -> Result<()> {
        let index = self.index(agent)?;
        self.catch_up(index);
        #[cfg(feature = "debug-port")]
        self.bring_hits_forward(index);
        let AgentStore { agents, trees, schedule, globals, .. } = &mut self.store;
        let stored = &mut agents[index as usize];
        stored.agent.turn_pending = false;
        if schedule.is_awake(index) {
            self.due.clear();
            self.due.push(index);
            self.run_due(host);
        } else if stored.attached.is_some() && !stored.agent.is_paused() {
            let (bound, now) = (trees.get(stored.tree), stored.now(globals.now));
            self.workers[0].deliver_events(stored, bound, now, Some(LogEntry::Turn(now, None)));
        }
        Ok(())
    }

    /// Halts those of `nodes` that are running, between ticks.
    pub(crate) fn halt(&mut self, index: u32, nodes: &[u32], cause: Cause, host: &mut dyn Host) {
        self.wake(index);
        self.busy = true;
        let AgentStore { agents, trees, globals, .. } = &mut self.store;
        let (stored, worker) = (&mut agents[index as usize], &mut self.workers[0]);
        let (bound, now) = (trees.get(stored.tree), stored.now(globals.now));
        engine::halt(bound, &mut stored.agent, host, &mut worker.scratch, now.time, (nodes, cause));
        // A replay does not reload: it takes up from the state that the reload leaves.
        worker.deliver_events(
            stored,
            bound,
            now,
            (cause == Cause::Stopped).then_some(LogEntry::Stop(now)),
        );
        self.busy = false;
        self.take_requests();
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
            runtime.core.store.schedule.list_ready(&mut ready);
            assert!(ready.len() <= 20, "{}", ready.len());
        }
    }
}
