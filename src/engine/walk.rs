//! The walk itself: the one place where nodes start, end and are halted.

use super::{
    Agent, AgentView, BoundTask, BoundTree, Cause, CompiledNode, Decision, EngineEvent, Host,
    KeyMask, KeyStore, Listeners, NEVER, Nanos, Plan, Poll, Progress, REMEMBERED, RandomStreams,
    Scratch, Status, flag, nodes, reached,
};
use crate::expr::KeyId;
use crate::model::{NodeId, Op, TaskCall};
use crate::stopwatch::Stopwatch;
use crate::value::Value;

/// A node's status. `Err` is a failure with a cause of its own.
pub(super) type Outcome = Result<Status, Cause>;

pub(super) struct Walk<'a> {
    pub(super) bound: &'a BoundTree,
    pub(super) plan: &'a Plan,
    /// The plan's.
    nodes: &'a [CompiledNode],
    pub(super) agent: &'a mut Agent,
    pub(super) host: &'a mut dyn Host,
    pub(super) scratch: &'a mut Scratch,
    pub(super) now: Nanos,
    /// What had changed when this walk began. Later changes gather in the agent's `wake`.
    pub(super) changed_before: KeyMask,
    /// A polled task has already answered. The walk is only finding its way down to it, so the
    /// nodes that it passes must not see what the task wrote.
    pub(super) answered: Option<Answer>,
    /// A node has ended that was ticked in its parent's place. Now the parent is ticked to hear of
    /// that, and must not see what the node wrote.
    ended: Option<Status>,
    /// A reactive node's running child, and the earlier child whose lasting task would halt it.
    pub(super) displaced: Option<(NodeId, NodeId)>,
    /// Counts what a node does that the same keys would not make it do again: task starts, outputs
    /// and random draws.
    pub(super) effects: u32,
    /// Whether each node is observed or timed.
    pub(super) inspected: bool,
    /// Why the last node failed, if it has a cause of its own.
    cause: Option<Cause>,
    /// While timing: what the children of the current node have taken.
    nested_nanos: u64,
}

/// A task's node, and what its update gave.
pub(crate) type Answer = (NodeId, Progress);

/// Updates the task that an agent [polls](Agent::polled_task). Unless that is its whole turn, it
/// gives the answer, which [`walk`] must take.
#[inline(always)]
pub(crate) fn poll(
    bound: &BoundTree,
    agent: &mut Agent,
    host: &mut (impl Host + ?Sized),
    scratch: &mut Scratch,
    now: Nanos,
    (node, task): (NodeId, BoundTask),
) -> Option<Answer> {
    agent.wake.changed = 0;
    let progress = nodes::update(bound, agent, host, scratch, now, (node, task), 0);
    (!matches!(progress, Progress::Running) || agent.has_changed_key()).then_some((node, progress))
}

/// Ticks an agent from its root.
#[inline(always)]
pub(crate) fn walk(
    bound: &BoundTree,
    agent: &mut Agent,
    host: &mut dyn Host,
    scratch: &mut Scratch,
    now: Nanos,
    answered: Option<Answer>,
) {
    Walk::new(bound, agent, host, scratch, now).run(answered);
}

/// Halts those of `nodes` that are running, between ticks.
pub(crate) fn halt(
    bound: &BoundTree,
    agent: &mut Agent,
    host: &mut dyn Host,
    scratch: &mut Scratch,
    now: Nanos,
    (nodes, cause): (&[NodeId], Cause),
) {
    let mut walk = Walk::new(bound, agent, host, scratch, now);
    nodes.iter().for_each(|&node| walk.halt(node, None, cause));
}

impl<'a> Walk<'a> {
    #[inline]
    fn new(
        bound: &'a BoundTree,
        agent: &'a mut Agent,
        host: &'a mut dyn Host,
        scratch: &'a mut Scratch,
        now: Nanos,
    ) -> Self {
        Self {
            inspected: agent.listeners.has(Listeners::OF_NODES) || !scratch.costs.is_empty(),
            plan: bound.tree.plan(),
            nodes: &bound.tree.plan().nodes,
            bound,
            agent,
            host,
            scratch,
            now,
            changed_before: 0,
            answered: None,
            ended: None,
            displaced: None,
            effects: 0,
            cause: None,
            nested_nanos: 0,
        }
    }

    #[inline(always)]
    fn run(mut self, answered: Option<Answer>) {
        let wake = &mut self.agent.wake;
        self.answered = answered;
        if answered.is_none() {
            (self.changed_before, wake.changed) = (wake.changed, 0);
        }
        if reached(self.now, wake.deadline) {
            self.changed_before |= REMEMBERED;
        }
        // An event asks for a walk, so without that there is no need to fetch the queue.
        let may_have_events = wake.poll == Poll::WALK;
        (wake.watch, wake.deadline, wake.poll) = (0, NEVER, Poll::NOTHING);

        if self.plan.has_claim_or_drift && answered.is_none() {
            self.move_drifting_keys();
        }
        if may_have_events && self.agent.has_events() {
            self.handle_events();
        }
        if self.is_observed() && self.is_dirty(!REMEMBERED) {
            self.push_decision(0, Decision::Look);
        }
        let fresh = !self.agent.is_running(0);
        let status = self.tick(0);
        self.agent.status = Some(status);

        if status != Status::Running {
            // A root that ended without doing anything will end the same way until a key changes.
            let idle = fresh && self.effects == 0;
            self.agent.wake.watch = !0;
            self.agent.wake.poll = if idle { Poll::NOTHING } else { Poll::WALK };
        }
        if self.plan.has_claim_or_drift {
            self.read_rates();
            self.read_wanted_elements();
        }
        if self.agent.wake.watch & REMEMBERED != 0 {
            let cooling = self
                .plan
                .cooldowns
                .all(&self.agent.memory)
                .filter(|&until| !reached(self.now, until));
            self.wake_at(cooling.min().unwrap_or(NEVER));
        }
    }

    #[inline(never)]
    fn handle_events(&mut self) {
        let queues = self.agent.queues();
        let mut events = std::mem::take(&mut queues.events);
        queues.told = 0;
        for (index, payload) in events.drain(..) {
            let event = &self.bound.tree.model().events[index as usize];
            if self.is_observed() {
                self.scratch
                    .journal
                    .push(EngineEvent::Handling { event: index, payload: payload.clone() });
            }
            let count = self.agent.memory.key_i64(self.plan.slots[event.count as usize].at);
            self.write(event.handler, event.count, Value::Int(count.saturating_add(1)));
            if let Some(key) = event.payload {
                self.agent.memory.store(&self.plan.slots[key as usize], &payload);
            }
            self.tick(event.handler);
        }
        self.agent.queues().events = events;
    }

    #[inline]
    pub(super) fn compiled(&self, node: NodeId) -> &'a CompiledNode {
        &self.nodes[node as usize]
    }

    /// Goes on with a node if it is running, and otherwise starts it.
    #[inline(always)]
    pub(super) fn tick(&mut self, node: NodeId) -> Status {
        let compiled = self.compiled(node);
        if self.inspected {
            return self.tick_inspected(node, compiled);
        }
        if self.agent.is_running(node) {
            return self.resume(node, compiled);
        }
        // Most sequences that are tried fail at a `Check`, and need not be entered to find that.
        for check in &compiled.checks {
            if !check.holds(&self.agent.memory) {
                return Status::Failure;
            }
        }
        self.advance::<true>(node, compiled)
    }

    /// Ticks a running node. It goes straight down past those that would only pass the tick on, and
    /// ticks each of them only if its child ends.
    #[inline(never)]
    fn resume(&mut self, top: NodeId, mut compiled: &'a CompiledNode) -> Status {
        if let Some(status) = self.ended.take() {
            self.agent.mark(top, flag::RUNNING, false);
            return status;
        }
        let (mut node, dirty) = (top, self.dirty());
        let mut flags = self.agent.memory.u8(node);
        while compiled.passes_on && flags & flag::WINDING == 0 {
            let index = if compiled.cursor == 0 { 0 } else { self.agent.cursor(compiled) };
            let Some(&child) = compiled.children.get(index) else { break };
            let below = self.compiled(child);
            flags = self.agent.memory.u8(child);
            if flags & (flag::RUNNING | flag::SUCCEEDED) != flag::RUNNING
                || dirty & below.parent_watch != 0
            {
                break;
            }
            (node, compiled) = (child, below);
        }
        loop {
            let status = self.advance::<false>(node, compiled);
            if status == Status::Running {
                self.agent.wake.watch |= compiled.line_watch;
                return status;
            }
            let Some(parent) = compiled.parent.filter(|_| node != top) else { return status };
            self.agent.mark(node, flag::RUNNING, true);
            (node, compiled, self.ended) = (parent, self.compiled(parent), Some(status));
        }
    }

    /// Ticks a child, and says whether it failed in its first tick without having started a task.
    #[inline(always)]
    pub(super) fn try_child(&mut self, child: NodeId, fresh: bool) -> (Status, bool) {
        let runs = self.agent.runs;
        let status = self.tick(child);
        (status, fresh && status == Status::Failure && runs == self.agent.runs)
    }

    #[cold]
    fn tick_inspected(&mut self, node: NodeId, compiled: &'a CompiledNode) -> Status {
        let (observed, fresh) = (self.is_observed(), !self.agent.is_running(node));
        if observed && fresh {
            self.scratch.journal.push(EngineEvent::Started { node });
        }
        let timing = (!self.scratch.costs.is_empty())
            .then(|| (Stopwatch::start(), std::mem::take(&mut self.nested_nanos)));
        let advance = if fresh { Self::advance::<true> } else { Self::advance::<false> };
        let (status, cause) = (advance(self, node, compiled), self.cause.take());
        if let Some((began, siblings)) = timing {
            let total = began.elapsed().as_nanos() as u64;
            let cost = &mut self.scratch.costs[node as usize];
            cost.calls += 1;
            cost.nanos += total.saturating_sub(self.nested_nanos);
            self.nested_nanos = siblings + total;
        }
        if observed {
            self.scratch.journal.extend(match status {
                Status::Running => None,
                Status::Success => Some(EngineEvent::Succeeded { node }),
                Status::Failure => {
                    Some(EngineEvent::Failed { node, cause: cause.unwrap_or(Cause::Result) })
                }
            });
        }
        status
    }

    /// `FRESH` says that the node is not running.
    #[inline(never)]
    fn advance<const FRESH: bool>(&mut self, node: NodeId, compiled: &'a CompiledNode) -> Status {
        let status = self.tick_node(node, compiled, FRESH).unwrap_or_else(|cause| {
            self.cause = Some(cause);
            Status::Failure
        });
        let running = status == Status::Running;
        if running {
            self.agent.wake.watch |= compiled.watch;
        }
        if running == FRESH {
            self.agent.mark(node, flag::RUNNING, running);
        }
        status
    }

    #[inline(always)]
    fn tick_node(&mut self, node: NodeId, compiled: &'a CompiledNode, fresh: bool) -> Outcome {
        use Status::{Failure, Running, Success};

        match &compiled.op {
            Op::Sequence { .. } => Ok(self.series(compiled, fresh, Success)),
            Op::Selector { .. } => Ok(self.series(compiled, fresh, Failure)),
            Op::MemorySequence { .. } => Ok(self.memory_sequence(compiled)),
            Op::Priority { .. } => Ok(self.priority(node, compiled, fresh)),
            Op::ReactiveSequence { halt_first, .. } => {
                self.reactive(node, compiled, fresh, halt_first.as_ref(), Success)
            }
            Op::ReactiveSelector { halt_first, .. } => {
                self.reactive(node, compiled, fresh, halt_first.as_ref(), Failure)
            }
            Op::Parallel { need, .. } => self.parallel(node, compiled, fresh, need.as_ref()),
            Op::Race { .. } => Ok(self.race(node, compiled)),
            Op::If { .. } => Ok(self.branch_once(compiled, fresh)),
            Op::Switch { value, cases, .. } => self.switch(node, compiled, fresh, value, cases),
            Op::RandomSelector { weights, .. } => {
                self.random_selector(compiled, fresh, weights.as_ref())
            }
            Op::Utility { options: scores, margin } => {
                self.utility(node, compiled, fresh, scores, margin.as_ref())
            }

            Op::When { until, .. } => self.when(node, compiled, fresh, until.as_ref()),
            Op::Watch { value, .. } => Ok(self.watch(node, compiled, fresh, value)),
            Op::Invert { .. } => Ok(self.mapped(compiled, Failure, Success)),
            Op::AlwaysSucceed { .. } => Ok(self.mapped(compiled, Success, Success)),
            Op::AlwaysFail { .. } => Ok(self.mapped(compiled, Failure, Failure)),
            Op::Repeat { times, .. } => self.counted(compiled, fresh, times.as_ref(), Success),
            Op::Retry { attempts, .. } => self.counted(compiled, fresh, attempts.as_ref(), Failure),
            Op::Forever { .. } => self.rounds(compiled, |_| Ok(None), |_, _| None),
            Op::ForEach { list, item, .. } => self.for_each(node, compiled, fresh, list, *item),
            Op::Each { list, item, .. } => self.each(node, compiled, list, *item),
            Op::Timeout { seconds, grace, .. } => {
                self.timeout(node, compiled, fresh, seconds, grace.as_ref())
            }
            Op::Cooldown { seconds, on_halt, on_failure, .. } => {
                self.cooldown(node, compiled, fresh, seconds, [on_halt, on_failure])
            }
            Op::Once { .. } => Ok(self.once(node, compiled)),
            Op::Service { every, steady, .. } => {
                self.service(compiled, fresh, every, steady.as_ref())
            }
            Op::Commit { .. } if fresh => Ok(self.tick(compiled.children[0])),
            Op::Commit { .. } => Ok(self.then(compiled, Self::end_commit)),
            Op::Finally { .. } => Ok(self.then(compiled, |walk| walk.clean_up(compiled))),
            Op::Outro { .. } => Ok(self.outro(compiled, fresh)),
            Op::Pause { .. } => Ok(self.pause(node, compiled, fresh)),
            Op::Drift { key, rate, min, max, .. } => {
                self.drift(node, compiled, fresh, *key, [rate, min, max])
            }
            Op::Claim { pool, from, item, everyone, .. } => {
                self.claim(node, compiled, fresh, (pool, everyone.as_ref()), from, *item)
            }
            Op::Branch { .. } => Ok(self.tick(compiled.children[0])),
            Op::Subtree { with, .. } => {
                Ok(self.then(compiled, |walk| walk.end_subtree(node, with)))
            }

            Op::Success { .. } => Ok(Success),
            Op::Failure { .. } => Ok(Failure),
            Op::Idle { .. } => Ok(Running),
            Op::Yield { .. } if fresh => Ok(self.run_until_next_tick()),
            Op::Yield { .. } => Ok(Success),
            Op::Wait { seconds, jitter } => self.wait(compiled, fresh, seconds, jitter.as_ref()),
            Op::WaitUntil { .. }
                if (fresh || self.is_dirty(compiled.watch)) && self.holds(compiled) =>
            {
                Ok(Success)
            }
            Op::WaitUntil { .. } => Ok(Running),
            Op::Check { .. } if self.holds(compiled) => Ok(Success),
            Op::Check { .. } => Err(Cause::False),
            Op::Chance { probability } => self.chance(probability),
            Op::Set { key, value } => self.set(node, *key, value),
            Op::Roll { key, min, max } => self.roll(node, *key, min, max),
            Op::Clear { key } => Ok(self.clear(node, *key)),
            Op::Push { list, value } => self.push(node, *list, value),
            Op::Remove { list, value } => self.remove(node, *list, value),
            Op::Emit { name, value } => self.emit(node, name, value.as_ref()),
            Op::Tell { event, payload, to } => {
                self.tell(node, event, payload.as_ref(), to.as_ref())
            }
            Op::Log { text: parts } => self.log(parts),
            Op::Task { call: TaskCall { task, ports, .. } }
                if fresh || self.take_suspension(node) =>
            {
                self.start_task(node, compiled, *task, ports)
            }
            Op::Task { call: TaskCall { task, ports, .. } } => {
                self.continue_task(node, compiled, *task, ports)
            }
        }
    }

    /// Halts a node if it is running, and all that runs below it: from the left, children first.
    pub(super) fn halt(&mut self, node: NodeId, by: Option<NodeId>, cause: Cause) {
        if !self.agent.is_running(node) {
            return;
        }
        let compiled = self.compiled(node);
        self.halt_children(compiled, by, cause);
        self.agent.mark(node, flag::RUNNING, false);
        self.halt_node(node, compiled);
        if self.is_observed() {
            self.scratch.journal.push(EngineEvent::Halted { node, by, cause });
        }
    }

    /// What a node does when it is halted, after its children have been.
    #[inline]
    #[rustfmt::skip]
    fn halt_node(&mut self, node: NodeId, compiled: &'a CompiledNode) {
        use Op::*;

        match &compiled.op {
            Task { .. } if self.take_suspension(node) => {}
            Task { .. } => self.halt_task(node, compiled),
            Cooldown { seconds, .. } => self.halt_cooldown(compiled, seconds),
            Commit { .. } => self.end_commit(),
            Finally { .. } => self.clean_up(compiled),
            Subtree { with, .. } => self.end_subtree(node, with),
            Claim { .. } => self.release(node),
            Priority { .. } | Utility { .. } | Switch { .. } | When { .. } | Watch { .. } => {
                self.agent.mark(node, flag::WINDING, false)
            }
            | Sequence { .. } | Selector { .. } | MemorySequence { .. } | ReactiveSequence { .. }
            | ReactiveSelector { .. } | Parallel { .. } | Race { .. } | If { .. }
            | RandomSelector { .. } | Invert { .. } | AlwaysSucceed { .. } | AlwaysFail { .. }
            | Repeat { .. } | Retry { .. } | Forever { .. } | ForEach { .. } | Each { .. }
            | Timeout { .. } | Once { .. } | Service { .. } | Outro { .. } | Pause { .. }
            | Drift { .. } | Branch { .. } | Success { .. } | Failure { .. } | Idle { .. }
            | Yield { .. } | Wait { .. } | WaitUntil { .. } | Check { .. } | Chance { .. }
            | Set { .. } | Roll { .. } | Clear { .. } | Push { .. } | Remove { .. } | Emit { .. }
            | Tell { .. } | Log { .. } => {}
        }
    }

    pub(super) fn halt_children(
        &mut self,
        compiled: &CompiledNode,
        by: Option<NodeId>,
        cause: Cause,
    ) {
        for &child in &compiled.children {
            if self.agent.is_running(child) {
                self.halt(child, by, cause);
            }
        }
    }

    /// Halts what a node runs, for a cause that lies in its own arguments.
    pub(super) fn interrupt(&mut self, node: NodeId, compiled: &CompiledNode, cause: Cause) {
        self.record(node, |_| Decision::Interrupt(cause));
        self.halt_children(compiled, Some(node), cause);
    }

    /// Tells an observer, if there is one.
    #[inline(always)]
    pub(super) fn record(&mut self, node: NodeId, decision: impl FnOnce(&Self) -> Decision) {
        if self.is_observed() {
            let decision = decision(self);
            self.push_decision(node, decision);
        }
    }

    /// Tells an observer, if there is one, what no trace needs.
    #[inline(always)]
    pub(super) fn show(&mut self, event: EngineEvent) {
        if self.is_observed() {
            self.scratch.journal.push(event);
        }
    }

    #[cold]
    fn push_decision(&mut self, node: NodeId, decision: Decision) {
        self.scratch.journal.push(EngineEvent::Decided { node, decision });
    }

    #[inline(always)]
    pub(super) fn is_observed(&self) -> bool {
        self.agent.listeners.has(Listeners::OF_NODES)
    }

    /// Fails a node, halting what it runs.
    pub(super) fn give_up(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        cause: Cause,
    ) -> Outcome {
        self.interrupt(node, compiled, cause);
        Err(cause)
    }

    /// What may have changed since a running node last looked.
    #[inline(always)]
    fn dirty(&self) -> KeyMask {
        if self.answered.is_some() { 0 } else { self.changed_before | self.agent.wake.changed }
    }

    #[inline(always)]
    pub(super) fn is_dirty(&self, mask: KeyMask) -> bool {
        self.dirty() & mask != 0 && self.ended.is_none()
    }

    #[inline]
    pub(super) fn wake_at(&mut self, deadline: Nanos) {
        self.agent.wake.deadline = self.agent.wake.deadline.min(deadline);
    }

    #[inline]
    pub(super) fn run_until_next_tick(&mut self) -> Status {
        self.agent.wake.poll = Poll::WALK;
        Status::Running
    }

    #[inline]
    pub(super) fn scope(&self) -> KeyStore<'_> {
        self.agent.scope(self.plan)
    }

    #[inline(always)]
    pub(super) fn view(&self) -> AgentView<'_> {
        AgentView::new(self.agent, self.plan, self.now)
    }

    #[inline(always)]
    pub(super) fn holds(&self, compiled: &CompiledNode) -> bool {
        self.view().holds(compiled)
    }

    #[inline]
    pub(super) fn write(&mut self, node: NodeId, key: KeyId, value: Value) {
        self.agent.write_as(node, self.plan, key, value, self.scratch);
    }

    /// Writes an element of a list to a key, as a `Float` if it is an `Int` and the key is not.
    pub(super) fn write_item(
        &mut self,
        node: NodeId,
        key: KeyId,
        element: Value,
    ) -> Result<(), Cause> {
        let element = self.bound.tree.model().keys[key as usize].ty.admit(element);
        self.write(node, key, element.map_err(|_| Cause::Undefined)?);
        Ok(())
    }

    pub(super) fn draw(&mut self) -> f32 {
        self.effects += 1;
        self.agent.draw(RandomStreams::tree_unit)
    }
}
