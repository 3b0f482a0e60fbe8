//! `Outro`, and the wind-downs that wait for it.
//!
//! Only the node that winds down is marked. It does not tick its child, but goes down to each
//! running `Outro` itself, so the nodes in between do nothing until they are halted.

use crate::engine::walk::Outcome;
use crate::engine::{Cause, CompiledNode, Decision, EngineEvent, Status, Walk, flag, word};
use crate::model::{NodeId, Op};

const CHILD: usize = 0;
pub(in crate::engine) const EXIT: usize = 1;

/// One pass over what is being wound down.
#[derive(Clone, Copy)]
struct Pass {
    by: NodeId,
    cause: Cause,
    ticks_exits: bool,
}

impl Walk<'_> {
    #[inline(never)]
    pub(in crate::engine) fn outro(&mut self, compiled: &CompiledNode, fresh: bool) -> Status {
        if fresh {
            self.agent.set_cursor(compiled, CHILD);
            self.agent.set_word(compiled, word::SUCCEEDED, 0);
        }
        if self.agent.cursor(compiled) == CHILD {
            let (status, untried) = self.try_child(compiled.children[CHILD], fresh);
            if status == Status::Running || untried {
                return status;
            }
            self.agent.set_word(compiled, word::SUCCEEDED, (status == Status::Success).into());
        }
        match self.tick_exit(compiled) {
            Status::Running => Status::Running,
            _ => (self.agent.word(compiled, word::SUCCEEDED) != 0).into(),
        }
    }

    fn tick_exit(&mut self, outro: &CompiledNode) -> Status {
        self.agent.set_cursor(outro, EXIT);
        self.tick(outro.children[EXIT])
    }

    /// Begins to stop what a node runs. Returns whether all has stopped.
    #[inline(always)]
    pub(in crate::engine) fn wind_down(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        cause: Cause,
    ) -> bool {
        if compiled.has_outro {
            return self.begin_exits(node, compiled, cause);
        }
        self.interrupt(node, compiled, cause);
        true
    }

    #[inline(never)]
    fn begin_exits(&mut self, node: NodeId, compiled: &CompiledNode, cause: Cause) -> bool {
        self.record(node, |_| Decision::Interrupt(cause));
        let stopped = [false, true]
            .into_iter()
            .any(|ticks_exits| self.wind_children(compiled, Pass { by: node, cause, ticks_exits }));
        if !stopped {
            self.agent.mark(node, flag::WINDING, true);
            self.show(EngineEvent::WindingDown { node, cause });
        }
        stopped
    }

    pub(in crate::engine) fn wind_down_and_fail(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        cause: Cause,
    ) -> Outcome {
        if self.wind_down(node, compiled, cause) { Err(cause) } else { Ok(Status::Running) }
    }

    /// Goes on with a node's wind-down, if it has one. Returns `None` while that lasts, and
    /// otherwise whether the node starts afresh.
    #[inline(always)]
    pub(in crate::engine) fn after_wind_down(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
    ) -> Option<bool> {
        if compiled.has_outro && self.agent.has(node, flag::WINDING) {
            return self.wind_on(node, compiled).then_some(true);
        }
        Some(fresh)
    }

    #[cold]
    fn wind_on(&mut self, node: NodeId, compiled: &CompiledNode) -> bool {
        let pass = Pass { by: node, cause: Cause::WoundDown, ticks_exits: true };
        let stopped = self.wind_children(compiled, pass);
        if stopped {
            self.agent.mark(node, flag::WINDING, false);
            self.show(EngineEvent::Restarted { node });
        }
        stopped
    }

    fn wind_children(&mut self, compiled: &CompiledNode, pass: Pass) -> bool {
        compiled.children.iter().fold(true, |stopped, &child| self.wind(child, pass) & stopped)
    }

    /// Halts a node unless it waits for an exit. Returns whether it has stopped.
    fn wind(&mut self, node: NodeId, pass: Pass) -> bool {
        if !self.agent.is_running(node) {
            return true;
        }
        let compiled = self.compiled(node);
        let stopped = match compiled.op {
            Op::Outro { .. } => {
                self.wind(compiled.children[CHILD], pass)
                    && pass.ticks_exits
                    && self.tick_exit(compiled) != Status::Running
            }
            Op::Pause { .. } if self.view().is_paused(node) => {
                let stopped = self.wind(compiled.children[0], pass);
                self.halt(compiled.children[1], Some(pass.by), pass.cause);
                stopped
            }
            _ => self.wind_children(compiled, pass),
        };
        if stopped {
            self.halt(node, Some(pass.by), pass.cause);
        }
        stopped
    }
}
