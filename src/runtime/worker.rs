//! Giving each agent that is due its turn.

use std::hint::black_box;

use super::{AgentRef, LogEntry, Moment, Observation, Profile, StoredAgent, Trees};
use crate::engine::{
    self, Agent, Answer, BoundTree, EngineEvent, Host, Listeners, Nanos, Scratch, Status,
};

/// How many agents' memory is fetched at a time.
pub(super) const PRELOADED: usize = 16;

/// How many agents' polled tasks are listed at a time.
const POLLED: usize = 16;

/// Waiting for the memory of several agents together is much quicker than for each in its turn.
#[inline(never)]
fn preload<'a>(agents: impl Iterator<Item = &'a StoredAgent> + Clone) {
    black_box(agents.clone().fold(false, |any, it| any | it.is_alive() | it.attached.is_some()));
    black_box(agents.fold(0, |all, it| all | it.agent.preload()));
}

/// What one thread works with. Aligned, so that two never share a cache line.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Worker {
    pub scratch: Scratch,
    pub observations: Vec<Observation>,
    pub profile: Option<Profile>,
    /// The agents that fell asleep on another thread, each with its new timer.
    #[cfg(feature = "parallel")]
    pub asleep: Vec<(u32, Option<Nanos>)>,
}

impl Worker {
    /// Drops what a tick that panicked has left half done. The backlog stays.
    pub(super) fn forget_tick(&mut self) {
        let outputs = std::mem::take(&mut self.scratch.outputs);
        self.scratch = Scratch { outputs, ..Scratch::default() };
        self.profile = self.profile.as_ref().map(|_| Profile::default());
        #[cfg(feature = "parallel")]
        self.asleep.clear();
    }

    /// Gives each of `due` its turn. `agents` begins at index `first`.
    #[inline]
    pub(super) fn run(
        &mut self,
        (first, agents): (u32, &mut [StoredAgent]),
        due: &[u32],
        trees: &Trees,
        now: Moment,
        host: &mut impl Host,
        mut fell_asleep: impl FnMut(u32, Option<Nanos>),
    ) {
        // Where most agents are due, the processor foresees the reads by itself.
        let is_sparse = 2 * due.len() < agents.len();
        for batch in due.chunks(if is_sparse { PRELOADED } else { usize::MAX }) {
            if is_sparse {
                preload(batch.iter().map(|&index| &agents[(index - first) as usize]));
            }
            let mut at = 0;
            while let Some(&index) = batch.get(at) {
                let stored = &mut agents[(index - first) as usize];
                let (tree, bound) = (stored.tree, trees.get(stored.tree));
                let is_asleep = if !stored.agent.listeners.is_plain() || self.profile.is_some() {
                    self.watched_turn(stored, bound, stored.now(now), host)
                } else if stored.agent.polled_task(bound, now.time).is_none() {
                    self.walk(&mut stored.agent, bound, now.time, host, None)
                } else {
                    let (done, answer) =
                        self.poll((first, agents), &batch[at..], (tree, bound), now.time, host);
                    at += done;
                    let Some(answer) = answer else { continue };
                    let agent = &mut agents[(batch[at] - first) as usize].agent;
                    self.walk(agent, bound, now.time, host, Some(answer))
                };
                if is_asleep {
                    fell_asleep(batch[at], agents[(batch[at] - first) as usize].new_timer());
                }
                at += 1;
            }
        }
    }

    /// Gives turns to some of the first of `due`, as long as each has this tree and only polls a task. Returns
    /// how many it has ended, and the answer of the next if it has begun that one's.
    #[inline(never)]
    fn poll(
        &mut self,
        (first, agents): (u32, &mut [StoredAgent]),
        due: &[u32],
        (tree, bound): (u32, &BoundTree),
        now: Nanos,
        host: &mut impl Host,
    ) -> (usize, Option<Answer>) {
        // With the tasks listed first, the processor finds out sooner that it has guessed a call wrong.
        let (mut tasks, mut count) = ([Default::default(); POLLED], 0);
        for (task, &index) in tasks.iter_mut().zip(due) {
            let stored = &agents[(index - first) as usize];
            let is_plain = stored.tree == tree && stored.agent.listeners.is_plain();
            let Some(polled) = stored.agent.polled_task(bound, now).filter(|_| is_plain) else {
                break;
            };
            (*task, count) = (polled, count + 1);
        }
        for (done, (&task, &index)) in tasks[..count].iter().zip(due).enumerate() {
            let agent = &mut agents[(index - first) as usize].agent;
            if let Some(answer) = engine::poll(bound, agent, host, &mut self.scratch, now, task) {
                return (done, Some(answer));
            }
        }
        (count, None)
    }

    /// Returns whether the agent has fallen asleep.
    #[inline(never)]
    fn walk(
        &mut self,
        agent: &mut Agent,
        bound: &BoundTree,
        now: Nanos,
        host: &mut dyn Host,
        answer: Option<Answer>,
    ) -> bool {
        let deadline = agent.deadline();
        engine::walk(bound, agent, host, &mut self.scratch, now, answer);
        agent.has_timer &= deadline == agent.deadline();
        !agent.is_due(now)
    }

    /// The turn of an agent that has a listener or a clock of its own, or is profiled. Returns
    /// whether it has fallen asleep.
    #[inline(never)]
    fn watched_turn(
        &mut self,
        stored: &mut StoredAgent,
        bound: &BoundTree,
        now: Moment,
        host: &mut dyn Host,
    ) -> bool {
        let agent = &mut stored.agent;
        let before = agent.status.unwrap_or(Status::Running);
        if let Some(profile) = &mut self.profile {
            std::mem::swap(profile.costs(&bound.tree), &mut self.scratch.costs);
        }
        let is_asleep = match agent.polled_task(bound, now.time).filter(|_| self.profile.is_none())
        {
            Some(task) => engine::poll(bound, agent, host, &mut self.scratch, now.time, task)
                .is_some_and(|answer| self.walk(agent, bound, now.time, host, Some(answer))),
            None => self.walk(agent, bound, now.time, host, None),
        };
        let root = agent.status.filter(|&status| status != before);
        if let Some(profile) = &mut self.profile {
            std::mem::swap(profile.costs(&bound.tree), &mut self.scratch.costs);
        }
        self.deliver_events(stored, bound, now, Some(LogEntry::Turn(now, root)));
        is_asleep
    }

    /// Passes the journal to the agent's listeners. Without a heading, no recording gets it.
    pub(super) fn deliver_events(
        &mut self,
        stored: &mut StoredAgent,
        bound: &BoundTree,
        now: Moment,
        heading: Option<LogEntry>,
    ) {
        let Scratch { journal, outputs, .. } = &mut self.scratch;
        if stored.agent.listeners.has(Listeners::OBSERVER) {
            let current = AgentRef { agent: &stored.agent, tree: &bound.tree, now };
            let observed =
                journal.iter().filter(|it| !matches!(it, EngineEvent::ListEdited { .. }));
            self.observations.reserve(journal.len());
            self.observations.extend(observed.map(|it| Observation::new(current, it.clone())));
        }
        #[cfg(feature = "debug-port")]
        {
            let is_turn = matches!(heading, Some(LogEntry::Turn(..)));
            stored.check_events(journal, now.tick + u64::from(!is_turn));
        }
        if let (Some(attached), Some(heading)) = (&mut stored.attached, heading) {
            if stored.agent.listeners.has(Listeners::OF_NODES) {
                let mut follows_edit = false;
                journal.retain(|event| {
                    let is_edit = matches!(event, EngineEvent::ListEdited { .. });
                    !std::mem::replace(&mut follows_edit, is_edit) && event.is_traced()
                });
            }
            attached.each_recorder(|recorder| recorder.note(&heading, now, journal.is_empty()));
            for entry in journal.drain(..).map(LogEntry::Did) {
                attached.each_recorder(|recorder| recorder.log.add(&entry));
            }
            stored.consume(&bound.tree, now, outputs);
        }
        journal.clear();
    }
}
