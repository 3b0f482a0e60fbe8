//! Task leaves: the calls into the game.

use crate::engine::ticket::Stamp;
use crate::engine::walk::Outcome;
use crate::engine::{
    Agent, BoundTask, BoundTree, Cause, CompiledNode, Context, Ending, EngineEvent, Host, NEVER,
    Nanos, Output, Phase, Poll, Progress, Scratch, Slot, Status, Storage, TaskState, Walk, flag,
    nanos, reached, run_number, word,
};
use crate::error::{Error, ErrorKind};
use crate::model::{Binding, NodeId};
use crate::value::Value;

/// Updates the running task at `node`. `changed` has a bit for each input that changed.
#[inline(always)]
pub(in crate::engine) fn update(
    bound: &BoundTree,
    agent: &mut Agent,
    host: &mut (impl Host + ?Sized),
    scratch: &mut Scratch,
    now: Nanos,
    (node, task): (NodeId, BoundTask),
    changed: u64,
) -> Progress {
    let compiled = &bound.tree.plan().nodes[node as usize];
    let mut cx = Context::new(&bound.tree, compiled, node, agent, scratch, now, changed);
    let progress = call(host, task, Phase::Update, &mut cx);
    agent.set_word(compiled, word::LAST_CALL, now);
    progress
}

#[inline(always)]
fn call(
    host: &mut (impl Host + ?Sized),
    task: BoundTask,
    phase: Phase,
    cx: &mut Context<'_>,
) -> Progress {
    if task.stateful {
        call_with_state(host, task, phase, cx)
    } else if phase == Phase::Update {
        host.update(task.index, cx)
    } else {
        host.call(task.index, phase, &mut None, cx)
    }
}

#[inline(never)]
fn call_with_state(
    host: &mut (impl Host + ?Sized),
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
        state.into_iter().for_each(|state| spares(cx.scratch, task).push(state));
    } else if let Some(state) = state {
        cx.agent.queues().states.push((cx.node, state));
    }
    progress
}

#[inline]
fn take_state(agent: &mut Agent, node: NodeId) -> Option<Box<dyn TaskState>> {
    let states = &mut agent.queues.as_mut()?.states;
    let at = states.iter().position(|&(other, _)| other == node)?;
    Some(states.swap_remove(at).1)
}

#[inline]
fn spares(scratch: &mut Scratch, task: BoundTask) -> &mut Vec<Box<dyn TaskState>> {
    let index = task.index as usize;
    if scratch.spare_states.len() <= index {
        scratch.spare_states.resize_with(index + 1, Vec::new);
    }
    &mut scratch.spare_states[index]
}

impl<'a> Walk<'a> {
    pub(in crate::engine) fn start_task(
        &mut self,
        node: NodeId,
        compiled: &'a CompiledNode,
        task: u32,
        ports: &[Binding],
    ) -> Outcome {
        let bound = self.bound.tasks[node as usize];
        if !bound.instant
            && let Some((old, child)) = self.displaced.take()
        {
            self.halt(old, self.compiled(old).parent, Cause::Decided(child));
        }
        // Even a lasting task that cannot start has an effect: it halts a reactive node's child.
        self.effects += u32::from(!bound.instant);
        let mut stamp = Stamp::new(self.bound.behaviour, node, self.agent.entity, self.now);
        for (index, (port, storage)) in ports.iter().zip(&compiled.values).enumerate() {
            match storage {
                Storage::Slot(slot) => {
                    match port.read.as_ref().and_then(|it| self.scope().point(it)) {
                        Some(point) => stamp = self.keep_input(slot, Value::Vec3(point), stamp),
                        None => stamp = self.keep_other_input((task, index, port), slot, stamp)?,
                    }
                }
                Storage::Constant(Value::Unset) if port.read.is_some() => {
                    _ = self.input(task, index, port)?
                }
                Storage::Constant(_) => {}
            }
        }
        if bound.has_ranges {
            self.evaluate_inputs(node, task, ports)?;
        }
        self.effects += 1;
        self.agent.runs = self.agent.runs.wrapping_add(1);
        let run = run_number(self.agent.runs);
        if self.agent.listeners.any() {
            self.note_start(node, run, ports);
        }
        if bound.instant {
            let succeeded = self.call(node, compiled, bound, Phase::Start) == Progress::Success;
            return Ok(self.end_task(node, run, succeeded));
        }
        self.agent.set_word(compiled, word::RUN, stamp.run(run));
        self.agent.set_word(compiled, word::LAST_CALL, self.now);
        let progress = self.call(node, compiled, bound, Phase::Start);
        Ok(self.follow(node, compiled, progress))
    }

    #[inline(always)]
    fn keep_input(&mut self, slot: &Slot, value: Value, stamp: Stamp) -> Stamp {
        self.agent.memory.store(slot, &value);
        stamp.with(&value)
    }

    #[inline(never)]
    fn keep_other_input(
        &mut self,
        (task, index, port): (u32, usize, &Binding),
        slot: &Slot,
        stamp: Stamp,
    ) -> Result<Stamp, Cause> {
        Ok(self.keep_input(slot, self.input(task, index, port)?, stamp))
    }

    #[inline(never)]
    fn note_start(&mut self, node: NodeId, run: u64, ports: &[Binding]) {
        let values = &self.compiled(node).values;
        self.scratch.journal.push(EngineEvent::TaskStarted { node, run });
        for (port, (binding, storage)) in (0..).zip(ports.iter().zip(values)) {
            if binding.read.is_some() {
                let value = storage.load(&self.agent.memory);
                self.scratch.journal.push(EngineEvent::Argument { node, port, value });
            }
        }
    }

    pub(in crate::engine) fn continue_task(
        &mut self,
        node: NodeId,
        compiled: &'a CompiledNode,
        task: u32,
        ports: &[Binding],
    ) -> Outcome {
        if let Some((_, progress)) = self.answered.take_if(|(answered, _)| *answered == node) {
            return Ok(self.follow(node, compiled, progress));
        }
        let mut changed = 0;
        if self.is_dirty(compiled.watch) {
            if let Err(cause) = self.evaluate_inputs(node, task, ports) {
                self.halt_task(node, compiled);
                return Err(cause);
            }
            changed = self.take_in_changes(node, compiled);
        }
        if self.agent.has(node, flag::FINISHED) {
            return Ok(self.take_result(node, compiled));
        }
        let next_call = self.agent.word(compiled, word::NEXT_CALL);
        if changed == 0 && !reached(self.now, next_call) {
            self.wake_at(next_call);
            return Ok(Status::Running);
        }
        let task = (node, self.bound.tasks[node as usize]);
        let progress =
            update(self.bound, self.agent, self.host, self.scratch, self.now, task, changed);
        Ok(self.follow(node, compiled, progress))
    }

    pub(in crate::engine) fn halt_task(&mut self, node: NodeId, compiled: &'a CompiledNode) {
        if self.agent.wake.poll == Poll(node) {
            self.agent.wake.poll = Poll::NOTHING;
        }
        if self.agent.has(node, flag::FINISHED) {
            self.agent.mark(node, flag::FINISHED | flag::FINISHED_WELL, false);
            self.agent
                .queues
                .iter_mut()
                .for_each(|queues| queues.results.retain(|result| result.0 != node));
        }
        if self.agent.listeners.any() {
            let run = run_number(self.agent.word(compiled, word::RUN));
            self.scratch.journal.push(EngineEvent::TaskEnded { node, run, ending: Ending::Halt });
        }
        self.call(node, compiled, self.bound.tasks[node as usize], Phase::Halt);
    }

    fn context(
        &mut self,
        node: NodeId,
        compiled: &'a CompiledNode,
        changed: u64,
    ) -> (Context<'_>, &mut dyn Host) {
        (
            Context::new(
                &self.bound.tree,
                compiled,
                node,
                self.agent,
                self.scratch,
                self.now,
                changed,
            ),
            self.host,
        )
    }

    #[inline(always)]
    fn call(
        &mut self,
        node: NodeId,
        compiled: &'a CompiledNode,
        task: BoundTask,
        phase: Phase,
    ) -> Progress {
        let (mut cx, host) =
            self.context(node, compiled, if phase == Phase::Start { !0 } else { 0 });
        call(host, task, phase, &mut cx)
    }

    /// The value of the port at `index`, which must be defined unless it is optional.
    fn input(&self, task: u32, index: usize, port: &Binding) -> Result<Value, Cause> {
        let Some(read) = &port.read else { return Ok(Value::Unset) };
        match self.scope().read(read) {
            Value::Unset if !self.bound.tree.model().tasks[task as usize].ports[index].optional => {
                Err(self.undefined(read))
            }
            value => Ok(value),
        }
    }

    /// Fills `scratch.inputs` with a value for each port.
    #[inline(never)]
    fn evaluate_inputs(&mut self, node: NodeId, task: u32, ports: &[Binding]) -> Result<(), Cause> {
        self.scratch.inputs.clear();
        for (index, port) in ports.iter().enumerate() {
            let value = self.input(task, index, port)?;
            self.scratch.inputs.push(value);
        }
        if self.bound.tasks[node as usize].has_ranges {
            self.check_ranges(node, task)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn check_ranges(&mut self, node: NodeId, task: u32) -> Result<(), Cause> {
        let tree = &self.bound.tree;
        let mut inputs = tree.model().tasks[task as usize].ports.iter().zip(&self.scratch.inputs);
        let Some(fault) = inputs.find_map(|(port, value)| port.out_of_range(value)) else {
            return Ok(());
        };
        let error = Error::new(ErrorKind::WrongType, format!("{}: {fault}", tree.place(node)));
        self.effects += 1;
        self.scratch.outputs.push(Output::Problem { agent: Some(self.agent.id), error });
        Err(Cause::OutOfRange)
    }

    /// Moves the inputs that differ into the task's ports, and returns a bit for each.
    fn take_in_changes(&mut self, node: NodeId, compiled: &CompiledNode) -> u64 {
        let mut changed = 0;
        let Scratch { inputs, journal, .. } = &mut *self.scratch;
        for (port, (value, storage)) in (0..).zip(inputs.drain(..).zip(&compiled.values)) {
            if let Storage::Slot(slot) = storage
                && !self.agent.memory.holds(slot, &value)
            {
                self.agent.memory.store(slot, &value);
                changed |= Context::port_bit(port);
                if self.agent.listeners.any() {
                    journal.push(EngineEvent::InputChanged {
                        node,
                        run: run_number(self.agent.word(compiled, word::RUN)),
                        port,
                        value,
                    });
                }
            }
        }
        changed
    }

    /// Ends a run whose ticket has been finished.
    fn take_result(&mut self, node: NodeId, compiled: &'a CompiledNode) -> Status {
        let succeeded = self.agent.has(node, flag::FINISHED_WELL);
        self.agent.mark(node, flag::FINISHED | flag::FINISHED_WELL, false);
        while let Some(queues) = &mut self.agent.queues
            && let Some(at) = queues.results.iter().position(|result| result.0 == node)
        {
            let (_, port, value) = queues.results.remove(at);
            self.context(node, compiled, 0).0.write(port, value);
        }
        let task = self.bound.tasks[node as usize];
        if task.stateful {
            spares(self.scratch, task).extend(take_state(self.agent, node));
        }
        self.end_task(node, run_number(self.agent.word(compiled, word::RUN)), succeeded)
    }

    /// Acts on a lasting task's answer.
    #[inline(always)]
    fn follow(&mut self, node: NodeId, compiled: &CompiledNode, progress: Progress) -> Status {
        if let Some(succeeded) = progress.ending() {
            return self.end_task(
                node,
                run_number(self.agent.word(compiled, word::RUN)),
                succeeded,
            );
        }
        let next_call = match progress {
            Progress::Park => NEVER,
            Progress::Sleep(time) => self.now.saturating_add(nanos(time)),
            _ => 0,
        };
        self.agent.set_word(compiled, word::NEXT_CALL, next_call);
        if progress == Progress::Running {
            let poll = &mut self.agent.wake.poll;
            *poll = if *poll == Poll::NOTHING { Poll(node) } else { Poll::WALK };
        } else {
            self.wake_at(next_call);
        }
        Status::Running
    }

    fn end_task(&mut self, node: NodeId, run: u64, succeeded: bool) -> Status {
        if self.agent.listeners.any() {
            let ending = if succeeded { Ending::Success } else { Ending::Failure };
            self.scratch.journal.push(EngineEvent::TaskEnded { node, run, ending });
        }
        succeeded.into()
    }
}
