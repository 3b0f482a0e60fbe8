//! The walk itself: the one place where nodes start, end and are halted.

use std::time::Instant;

use super::{
    Agent, AgentView, Bound, Cause, Decision, Detail, Happening, Host, NEVER, Nanos, Poll,
    Progress, Scratch, Status, call, flag, reached,
};
use crate::expr::{Expr, KeyId, Scope};
use crate::tree::{Mask, NodeId, Op, Plan, REMEMBERED, Step, TaskCall};
use crate::value::Value;

/// A node's status. `Err` is a failure with a cause of its own.
pub(super) type Outcome = Result<Status, Cause>;

pub(crate) struct Walk<'a> {
    pub(super) bound: &'a Bound,
    pub(super) plan: &'a Plan,
    pub(super) agent: &'a mut Agent,
    pub(super) host: &'a mut dyn Host,
    pub(super) scratch: &'a mut Scratch,
    pub(super) now: Nanos,
    /// What had changed when this walk began. Later changes gather in the agent's `rest`.
    carried: Mask,
    /// A polled task has already answered. The walk is only finding its way down to it, so the
    /// nodes that it passes must not see what the task wrote.
    pub(super) answered: Option<(NodeId, Progress)>,
    /// A reactive node's running child, and the earlier child whose lasting task would halt it.
    pub(super) yielding: Option<(NodeId, NodeId)>,
    /// Counts what a node does that the same keys would not make it do again: task starts, outputs
    /// and random draws.
    pub(super) effects: u32,
    /// Whether each node is observed or timed.
    pub(super) inspected: bool,
    /// While timing: what the children of the current node have taken.
    nested_nanos: u64,
}

/// Ticks an agent that is due. Returns whether its `rest` may have changed.
#[inline]
pub(crate) fn tick(
    bound: &Bound,
    agent: &mut Agent,
    host: &mut dyn Host,
    scratch: &mut Scratch,
    now: Nanos,
) -> bool {
    let mut answered = None;
    if let Some(node) = agent.rest.poll.task()
        && !agent.rest.is_disturbed(now)
        && scratch.costs.is_empty()
    {
        agent.rest.changed = 0;
        let progress = call::update(bound, agent, host, scratch, now, node, 0);
        if progress == Progress::Running && agent.rest.changed & agent.rest.watch == 0 {
            return false;
        }
        answered = Some((node, progress));
    }
    Walk::new(bound, agent, host, scratch, now).run(answered);
    true
}

impl<'a> Walk<'a> {
    pub(crate) fn new(
        bound: &'a Bound,
        agent: &'a mut Agent,
        host: &'a mut dyn Host,
        scratch: &'a mut Scratch,
        now: Nanos,
    ) -> Self {
        Self {
            inspected: agent.detail.has(Detail::NODES) || !scratch.costs.is_empty(),
            plan: bound.tree.plan(),
            bound,
            agent,
            host,
            scratch,
            now,
            carried: 0,
            answered: None,
            yielding: None,
            effects: 0,
            nested_nanos: 0,
        }
    }

    #[inline(never)]
    fn run(mut self, answered: Option<(NodeId, Progress)>) {
        let rest = &mut self.agent.rest;
        self.answered = answered;
        if answered.is_none() {
            (self.carried, rest.changed) = (rest.changed, 0);
        }
        if reached(self.now, rest.deadline) {
            self.carried |= REMEMBERED;
        }
        (rest.watch, rest.deadline, rest.poll) = (0, NEVER, Poll::NOTHING);

        self.handle_events();
        let fresh = !self.agent.is_running(0);
        let status = self.tick(0);
        self.agent.status = Some(status);

        if status != Status::Running {
            // A root that ended without doing anything will end the same way until a key changes.
            let idle = fresh && self.effects == 0;
            self.agent.rest.watch = !0;
            self.agent.rest.poll = if idle { Poll::NOTHING } else { Poll::WALK };
        }
        if self.agent.rest.watch & REMEMBERED != 0 {
            let cooling =
                self.plan.timers.all(&self.agent.memory).filter(|&until| !reached(self.now, until));
            self.wake_at(cooling.min().unwrap_or(NEVER));
        }
    }

    fn handle_events(&mut self) {
        let Some(queues) = self.agent.queues.as_mut().filter(|queues| !queues.events.is_empty())
        else {
            return;
        };
        let mut events = std::mem::take(&mut queues.events);
        for (index, payload) in events.drain(..) {
            let event = &self.bound.tree.model().events[index as usize];
            if self.is_observed() {
                self.scratch
                    .journal
                    .push(Happening::Handling { event: index, payload: payload.clone() });
            }
            let count = self.agent.memory.i64(self.plan.slots[event.count as usize].at);
            self.write(event.handler, event.count, Value::Int(count.saturating_add(1)));
            if let Some(key) = event.payload {
                self.agent.memory.store(&self.plan.slots[key as usize], &payload);
            }
            self.tick(event.handler);
        }
        self.agent.queues().events = events;
    }

    #[inline]
    pub(super) fn step(&self, node: NodeId) -> &'a Step {
        &self.plan.steps[node as usize]
    }

    /// Goes on with a node if it is running, and otherwise starts it.
    #[inline(always)]
    pub(super) fn tick(&mut self, node: NodeId) -> Status {
        let step = self.step(node);
        if self.inspected {
            return self.tick_inspected(node, step);
        }
        // Most sequences that are tried fail at a `Check`, and need not be entered to find that.
        if !step.checks.is_empty() && !self.agent.is_running(node) {
            for check in &step.checks {
                if !check.holds(&self.agent.memory) {
                    return Status::Failure;
                }
            }
        }
        self.advance(node, step).unwrap_or(Status::Failure)
    }

    #[cold]
    fn tick_inspected(&mut self, node: NodeId, step: &'a Step) -> Status {
        let observed = self.is_observed();
        if observed && !self.agent.is_running(node) {
            self.scratch.journal.push(Happening::Started { node });
        }
        let timing = (!self.scratch.costs.is_empty())
            .then(|| (Instant::now(), std::mem::take(&mut self.nested_nanos)));
        let outcome = self.advance(node, step);
        if let Some((began, siblings)) = timing {
            let total = began.elapsed().as_nanos() as u64;
            let cost = &mut self.scratch.costs[node as usize];
            cost.calls += 1;
            cost.nanos += total.saturating_sub(self.nested_nanos);
            self.nested_nanos = siblings + total;
        }
        if observed {
            self.scratch.journal.extend(match outcome {
                Ok(Status::Running) => None,
                Ok(Status::Success) => Some(Happening::Succeeded { node }),
                Ok(Status::Failure) => Some(Happening::Failed { node, cause: Cause::Result }),
                Err(cause) => Some(Happening::Failed { node, cause }),
            });
        }
        outcome.unwrap_or(Status::Failure)
    }

    fn advance(&mut self, node: NodeId, step: &'a Step) -> Outcome {
        let fresh = !self.agent.is_running(node);
        let outcome = self.behave(node, step, fresh);
        let running = outcome == Ok(Status::Running);
        if running {
            self.agent.rest.watch |= step.watch;
        }
        if running == fresh {
            self.agent.mark(node, flag::RUNNING, running);
        }
        outcome
    }

    #[inline(always)]
    fn behave(&mut self, node: NodeId, step: &'a Step, fresh: bool) -> Outcome {
        use Status::{Failure, Running, Success};

        match &step.op {
            Op::Sequence { .. } => Ok(self.series(step, fresh, Success)),
            Op::Selector { .. } => Ok(self.series(step, fresh, Failure)),
            Op::MemorySequence { .. } => Ok(self.memory_sequence(step)),
            Op::Priority { .. } => Ok(self.priority(node, step, fresh)),
            Op::ReactiveSequence { .. } => Ok(self.reactive(node, step, fresh, Success)),
            Op::ReactiveSelector { .. } => Ok(self.reactive(node, step, fresh, Failure)),
            Op::Parallel { need, .. } => self.parallel(node, step, fresh, need.as_ref()),
            Op::Race { .. } => Ok(self.race(node, step)),
            Op::If { .. } => Ok(self.branch_once(step, fresh)),
            Op::Switch { value, cases, .. } => self.switch(node, step, fresh, value, cases),
            Op::RandomSelector { weights, .. } => {
                self.random_selector(step, fresh, weights.as_ref())
            }
            Op::Utility { options: scores, margin } => {
                self.utility(node, step, fresh, scores, margin.as_ref())
            }

            Op::When { until, .. } => self.when(node, step, fresh, until.as_ref()),
            Op::Watch { value, .. } => Ok(self.watch(node, step, fresh, value)),
            Op::Invert { .. } => Ok(self.mapped(step, Failure, Success)),
            Op::AlwaysSucceed { .. } => Ok(self.mapped(step, Success, Success)),
            Op::AlwaysFail { .. } => Ok(self.mapped(step, Failure, Failure)),
            Op::Repeat { times, .. } => self.counted(step, fresh, times.as_ref(), Success),
            Op::Retry { attempts, .. } => self.counted(step, fresh, attempts.as_ref(), Failure),
            Op::Forever { .. } => self.rounds(step, |_| Ok(None), |_, _| None),
            Op::ForEach { list, item, .. } => self.for_each(node, step, fresh, list, *item),
            Op::Timeout { seconds, .. } => self.timeout(node, step, fresh, seconds),
            Op::Cooldown { seconds, on_halt, .. } => {
                self.cooldown(node, step, fresh, seconds, on_halt.as_ref())
            }
            Op::Once { .. } => Ok(self.once(node, step)),
            Op::Service { every, .. } => self.service(step, fresh, every),
            Op::Commit { .. } if fresh => Ok(self.tick(step.children[0])),
            Op::Commit { .. } => Ok(self.then(step, Self::end_commit)),
            Op::Finally { .. } => Ok(self.then(step, |walk| walk.clean_up(step))),
            Op::Branch { .. } => Ok(self.tick(step.children[0])),
            Op::Subtree { with, .. } => Ok(self.then(step, |walk| walk.end_subtree(node, with))),

            Op::Success { .. } => Ok(Success),
            Op::Failure { .. } => Ok(Failure),
            Op::Idle { .. } => Ok(Running),
            Op::Wait { seconds, jitter } => self.wait(step, fresh, seconds, jitter.as_ref()),
            Op::WaitUntil { .. } if (fresh || self.is_dirty(step.watch)) && self.holds(step) => {
                Ok(Success)
            }
            Op::WaitUntil { .. } => Ok(Running),
            Op::Check { .. } if self.holds(step) => Ok(Success),
            Op::Check { .. } => Err(Cause::False),
            Op::Chance { probability } => self.chance(probability),
            Op::Set { key, value } => self.set(node, *key, value),
            Op::Clear { key } => Ok(self.clear(node, *key)),
            Op::Push { list, value } => self.push(node, *list, value),
            Op::Remove { list, value } => self.remove(node, *list, value),
            Op::Emit { name, value } => self.emit(node, name, value.as_ref()),
            Op::Log { text: parts } => self.log(parts),
            Op::Task { call: TaskCall { task, ports, .. } } if fresh => {
                self.start_task(node, step, *task, ports)
            }
            Op::Task { call: TaskCall { task, ports, .. } } => {
                self.continue_task(node, step, *task, ports)
            }
        }
    }

    /// Halts a node if it is running, and all that runs below it: from the left, children first.
    pub(crate) fn halt(&mut self, node: NodeId, by: Option<NodeId>, cause: Cause) {
        if !self.agent.is_running(node) {
            return;
        }
        let step = self.step(node);
        self.halt_children(step, by, cause);
        self.agent.mark(node, flag::RUNNING, false);
        self.halt_node(node, step);
        if self.is_observed() {
            self.scratch.journal.push(Happening::Halted { node, by, cause });
        }
    }

    /// What a node does when it is halted, after its children have been.
    #[inline]
    #[rustfmt::skip]
    fn halt_node(&mut self, node: NodeId, step: &'a Step) {
        use Op::*;

        match &step.op {
            Task { .. } => self.halt_task(node, step),
            Cooldown { seconds, .. } => self.halt_cooldown(step, seconds),
            Commit { .. } => self.end_commit(),
            Finally { .. } => self.clean_up(step),
            Subtree { with, .. } => self.end_subtree(node, with),
            | Sequence { .. } | Selector { .. } | MemorySequence { .. } | Priority { .. }
            | ReactiveSequence { .. } | ReactiveSelector { .. } | Parallel { .. } | Race { .. }
            | If { .. } | Switch { .. } | RandomSelector { .. } | Utility { .. } | When { .. }
            | Watch { .. } | Invert { .. } | AlwaysSucceed { .. } | AlwaysFail { .. }
            | Repeat { .. } | Retry { .. } | Forever { .. } | ForEach { .. } | Timeout { .. }
            | Once { .. } | Service { .. } | Branch { .. } | Success { .. } | Failure { .. }
            | Idle { .. } | Wait { .. } | WaitUntil { .. } | Check { .. } | Chance { .. }
            | Set { .. } | Clear { .. } | Push { .. } | Remove { .. } | Emit { .. } | Log { .. } => {}
        }
    }

    pub(super) fn halt_children(&mut self, step: &Step, by: Option<NodeId>, cause: Cause) {
        for &child in &step.children {
            if self.agent.is_running(child) {
                self.halt(child, by, cause);
            }
        }
    }

    /// Halts what a node runs, for a cause that lies in its own arguments.
    pub(super) fn interrupt(&mut self, node: NodeId, step: &Step, cause: Cause) {
        self.record(node, |_| Decision::Interrupt(cause));
        self.halt_children(step, Some(node), cause);
    }

    /// Tells an observer, if there is one.
    #[inline(always)]
    pub(super) fn record(&mut self, node: NodeId, decision: impl FnOnce(&Self) -> Decision) {
        if self.is_observed() {
            let decision = decision(self);
            self.push_decision(node, decision);
        }
    }

    #[cold]
    fn push_decision(&mut self, node: NodeId, decision: Decision) {
        self.scratch.journal.push(Happening::Decided { node, decision });
    }

    #[inline(always)]
    pub(super) fn is_observed(&self) -> bool {
        self.agent.detail.has(Detail::NODES)
    }

    /// Fails a node, halting what it runs.
    pub(super) fn give_up(&mut self, node: NodeId, step: &Step, cause: Cause) -> Outcome {
        self.interrupt(node, step, cause);
        Err(cause)
    }

    /// Whether any of `mask` may have changed since a running node last looked.
    #[inline]
    pub(super) fn is_dirty(&self, mask: Mask) -> bool {
        (self.carried | self.agent.rest.changed) & mask != 0 && self.answered.is_none()
    }

    #[inline]
    pub(super) fn wake_at(&mut self, deadline: Nanos) {
        self.agent.rest.deadline = self.agent.rest.deadline.min(deadline);
    }

    #[inline]
    pub(super) fn scope(&self) -> Scope<'_> {
        self.agent.scope(self.plan)
    }

    #[inline(always)]
    pub(super) fn view(&self) -> AgentView<'_> {
        AgentView::new(self.agent, self.plan, self.now)
    }

    #[inline(always)]
    pub(super) fn holds(&self, step: &Step) -> bool {
        self.view().holds(step)
    }

    /// An argument that must be defined.
    #[inline]
    pub(super) fn argument(&self, expr: &Expr) -> Result<Value, Cause> {
        match self.scope().eval(expr) {
            Value::Unset => Err(self.undefined(expr)),
            value => Ok(value),
        }
    }

    #[cold]
    pub(super) fn undefined(&self, expr: &Expr) -> Cause {
        let key = self.inspected.then(|| self.scope().unset_key(expr));
        key.flatten().map_or(Cause::Undefined, Cause::Unset)
    }

    pub(super) fn number(&self, expr: &Expr) -> Result<f32, Cause> {
        self.argument(expr)?.number().ok_or(Cause::Undefined)
    }

    pub(super) fn count(&self, expr: &Expr) -> Result<u64, Cause> {
        match self.argument(expr)? {
            Value::Int(count @ 0..) => Ok(count as u64),
            _ => Err(Cause::OutOfRange),
        }
    }

    #[inline]
    pub(super) fn write(&mut self, node: NodeId, key: KeyId, value: Value) {
        self.agent.write_as(node, self.plan, key, value, &mut self.scratch.journal);
    }

    pub(super) fn draw(&mut self) -> f32 {
        self.effects += 1;
        self.agent.random.tree_unit()
    }
}
