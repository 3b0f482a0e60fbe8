//! Task leaves: the calls into the game.

use std::any::Any;

use super::ticket::RunStart;
use super::walk::Outcome;
use super::{
    Agent, Cause, Context, Ending, Happening, NEVER, Nanos, Poll, Progress, Scratch, Status, Walk,
    flag, nanos, reached, run_number,
};
use crate::tree::{Binding, Held, NodeId, Step, Tree};

/// The words of a lasting task's node.
pub(crate) mod word {
    /// The `run` of its ticket.
    pub(crate) const RUN: u32 = 0;
    pub(crate) const LAST_CALL: u32 = 1;
    /// When it next wants an update: zero for every tick, `NEVER` while it is parked.
    pub(crate) const NEXT_CALL: u32 = 2;
}

/// A tree whose tasks have been found among a runtime's.
#[derive(Clone)]
pub(crate) struct Bound {
    pub tree: Tree,
    /// One for each node, so that polling need not look at the node. It means nothing for a
    /// built-in one.
    pub tasks: Box<[BoundTask]>,
    /// The hash of the tree's behaviour, for tickets.
    pub behaviour: u64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct BoundTask {
    /// Its place among the runtime's tasks.
    pub index: u32,
    pub instant: bool,
    /// Whether its `State` takes any room.
    pub stateful: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Start,
    Update,
    Halt,
}

/// A runtime's tasks together with the game's state, with their types erased.
pub(crate) trait Host {
    /// At the start, `state` is empty or holds a used box for the task to reset.
    fn call(
        &mut self,
        task: u32,
        phase: Phase,
        state: &mut Option<Box<dyn TaskState>>,
        cx: &mut Context<'_>,
    ) -> Progress;
}

/// The state of one run of a task.
pub(crate) trait TaskState: Any + Send + Sync {
    fn boxed_clone(&self) -> Box<dyn TaskState>;

    /// A hash of all that is saved of it.
    fn digest(&self) -> Result<u64, String>;

    /// As text that the same task reads back as this state.
    fn save(&self) -> Result<String, String>;
}

impl Clone for Box<dyn TaskState> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }
}

/// Updates the running task at `node`. `changed` has a bit for each input that changed.
#[inline]
pub(super) fn update(
    bound: &Bound,
    agent: &mut Agent,
    host: &mut dyn Host,
    scratch: &mut Scratch,
    now: Nanos,
    node: NodeId,
    changed: u64,
) -> Progress {
    let step = &bound.tree.plan().steps[node as usize];
    let mut cx = Context::new(&bound.tree, step, node, agent, scratch, now, changed);
    let progress = call(host, bound.tasks[node as usize], Phase::Update, &mut cx);
    agent.set_word(step, word::LAST_CALL, now);
    progress
}

#[inline]
fn call(host: &mut dyn Host, task: BoundTask, phase: Phase, cx: &mut Context<'_>) -> Progress {
    if task.stateful {
        call_with_state(host, task, phase, cx)
    } else {
        host.call(task.index, phase, &mut None, cx)
    }
}

fn call_with_state(
    host: &mut dyn Host,
    task: BoundTask,
    phase: Phase,
    cx: &mut Context<'_>,
) -> Progress {
    let mut state = match phase {
        Phase::Start => spares(cx.scratch, task).pop(),
        Phase::Update | Phase::Halt => take_state(cx.agent, cx.node),
    };
    let progress = host.call(task.index, phase, &mut state, cx);
    if phase == Phase::Halt || progress.ending().is_some() {
        spares(cx.scratch, task).extend(state);
    } else {
        let node = cx.node;
        cx.agent.queues().states.extend(state.map(|state| (node, state)));
    }
    progress
}

fn take_state(agent: &mut Agent, node: NodeId) -> Option<Box<dyn TaskState>> {
    let states = &mut agent.queues.as_mut()?.states;
    let at = states.iter().position(|&(other, _)| other == node)?;
    Some(states.swap_remove(at).1)
}

fn spares(scratch: &mut Scratch, task: BoundTask) -> &mut Vec<Box<dyn TaskState>> {
    let index = task.index as usize;
    if scratch.spare_states.len() <= index {
        scratch.spare_states.resize_with(index + 1, Vec::new);
    }
    &mut scratch.spare_states[index]
}

impl<'a> Walk<'a> {
    pub(super) fn start_task(
        &mut self,
        node: NodeId,
        step: &'a Step,
        task: u32,
        ports: &[Binding],
    ) -> Outcome {
        let bound = self.bound.tasks[node as usize];
        if !bound.instant
            && let Some((old, child)) = self.yielding.take()
        {
            self.halt(old, self.step(old).parent, Cause::Decided(child));
        }
        // Even a lasting task that cannot start has an effect: it halts a reactive node's child.
        self.effects += u32::from(!bound.instant);
        self.evaluate_inputs(task, ports)?;
        self.effects += 1;
        self.agent.runs = self.agent.runs.wrapping_add(1);
        let (run, traced) = (run_number(self.agent.runs), self.agent.detail.any());
        let Scratch { inputs, journal, .. } = &mut *self.scratch;
        if !bound.instant {
            let (tree, entity, now) = (self.bound.behaviour, self.agent.entity, self.now);
            let start = RunStart { tree, node, step, entity, now, inputs };
            self.agent.set_word(step, word::RUN, start.stamp(run));
        }
        if traced {
            journal.push(Happening::TaskStarted { node, run });
        }
        for (port, (value, held)) in (0..).zip(inputs.drain(..).zip(&step.values)) {
            if let Held::In(slot) = held {
                self.agent.memory.store(slot, &value);
            }
            if traced && ports[port as usize].read.is_some() {
                journal.push(Happening::Argument { node, port, value });
            }
        }
        if bound.instant {
            let succeeded = self.call(node, step, bound, Phase::Start) == Progress::Success;
            return Ok(self.end_task(node, run, succeeded));
        }
        self.agent.set_word(step, word::LAST_CALL, self.now);
        let progress = self.call(node, step, bound, Phase::Start);
        Ok(self.follow(node, step, progress))
    }

    pub(super) fn continue_task(
        &mut self,
        node: NodeId,
        step: &'a Step,
        task: u32,
        ports: &[Binding],
    ) -> Outcome {
        if let Some((_, progress)) = self.answered.take_if(|(answered, _)| *answered == node) {
            return Ok(self.follow(node, step, progress));
        }
        let mut changed = 0;
        if self.is_dirty(step.watch) {
            if let Err(cause) = self.evaluate_inputs(task, ports) {
                self.halt_task(node, step);
                return Err(cause);
            }
            changed = self.take_in_changes(node, step);
        }
        if self.agent.has(node, flag::FINISHED) {
            return Ok(self.take_result(node, step));
        }
        let next_call = self.agent.word(step, word::NEXT_CALL);
        if changed == 0 && !reached(self.now, next_call) {
            self.wake_at(next_call);
            return Ok(Status::Running);
        }
        let progress =
            update(self.bound, self.agent, self.host, self.scratch, self.now, node, changed);
        Ok(self.follow(node, step, progress))
    }

    pub(super) fn halt_task(&mut self, node: NodeId, step: &'a Step) {
        if self.agent.rest.poll == Poll(node) {
            self.agent.rest.poll = Poll::NOTHING;
        }
        if self.agent.has(node, flag::FINISHED) {
            self.agent.mark(node, flag::FINISHED | flag::FINISHED_WELL, false);
            self.agent
                .queues
                .iter_mut()
                .for_each(|queues| queues.results.retain(|result| result.0 != node));
        }
        if self.agent.detail.any() {
            let run = run_number(self.agent.word(step, word::RUN));
            self.scratch.journal.push(Happening::TaskEnded { node, run, ending: Ending::Halt });
        }
        self.call(node, step, self.bound.tasks[node as usize], Phase::Halt);
    }

    fn context(
        &mut self,
        node: NodeId,
        step: &'a Step,
        changed: u64,
    ) -> (Context<'_>, &mut dyn Host) {
        (
            Context::new(&self.bound.tree, step, node, self.agent, self.scratch, self.now, changed),
            self.host,
        )
    }

    fn call(&mut self, node: NodeId, step: &'a Step, task: BoundTask, phase: Phase) -> Progress {
        let (mut cx, host) = self.context(node, step, if phase == Phase::Start { !0 } else { 0 });
        call(host, task, phase, &mut cx)
    }

    /// Fills `scratch.inputs` with a value for each port.
    fn evaluate_inputs(&mut self, task: u32, ports: &[Binding]) -> Result<(), Cause> {
        self.scratch.inputs.clear();
        for (index, port) in ports.iter().enumerate() {
            let value = port.read.as_ref().map(|read| self.scope().eval(read)).unwrap_or_default();
            if !value.is_set()
                && let Some(read) = &port.read
                && !self.bound.tree.model().tasks[task as usize].ports[index].optional
            {
                return Err(self.undefined(read));
            }
            self.scratch.inputs.push(value);
        }
        Ok(())
    }

    /// Moves the inputs that differ into the task's ports, and returns a bit for each.
    fn take_in_changes(&mut self, node: NodeId, step: &Step) -> u64 {
        let mut changed = 0;
        let Scratch { inputs, journal, .. } = &mut *self.scratch;
        for (port, (value, held)) in (0..).zip(inputs.drain(..).zip(&step.values)) {
            if let Held::In(slot) = held
                && !self.agent.memory.holds(slot, &value)
            {
                self.agent.memory.store(slot, &value);
                changed |= Context::port_bit(port);
                if self.agent.detail.any() {
                    journal.push(Happening::InputChanged {
                        node,
                        run: run_number(self.agent.word(step, word::RUN)),
                        port,
                        value,
                    });
                }
            }
        }
        changed
    }

    /// Ends a run whose ticket has been finished.
    fn take_result(&mut self, node: NodeId, step: &'a Step) -> Status {
        let succeeded = self.agent.has(node, flag::FINISHED_WELL);
        self.agent.mark(node, flag::FINISHED | flag::FINISHED_WELL, false);
        while let Some(queues) = &mut self.agent.queues
            && let Some(at) = queues.results.iter().position(|result| result.0 == node)
        {
            let (_, port, value) = queues.results.remove(at);
            self.context(node, step, 0).0.write(port, value);
        }
        let task = self.bound.tasks[node as usize];
        if task.stateful {
            spares(self.scratch, task).extend(take_state(self.agent, node));
        }
        self.end_task(node, run_number(self.agent.word(step, word::RUN)), succeeded)
    }

    /// Acts on a lasting task's answer.
    fn follow(&mut self, node: NodeId, step: &Step, progress: Progress) -> Status {
        if let Some(succeeded) = progress.ending() {
            return self.end_task(node, run_number(self.agent.word(step, word::RUN)), succeeded);
        }
        let next_call = match progress {
            Progress::Park => NEVER,
            Progress::Sleep(time) => self.now.saturating_add(nanos(time)),
            _ => 0,
        };
        self.agent.set_word(step, word::NEXT_CALL, next_call);
        if progress == Progress::Running {
            let poll = &mut self.agent.rest.poll;
            *poll = if *poll == Poll::NOTHING { Poll(node) } else { Poll::WALK };
        } else {
            self.wake_at(next_call);
        }
        Status::Running
    }

    fn end_task(&mut self, node: NodeId, run: u64, succeeded: bool) -> Status {
        if self.agent.detail.any() {
            let ending = if succeeded { Ending::Success } else { Ending::Failure };
            self.scratch.journal.push(Happening::TaskEnded { node, run, ending });
        }
        succeeded.into()
    }
}
