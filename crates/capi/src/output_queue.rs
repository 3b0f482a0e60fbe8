//! The outputs that a runtime has for the game, in the order in which it takes them.

use std::collections::VecDeque;
use std::ffi::c_char;
use std::ptr;

use ronwood::{AgentId, Carryover, Output, Runtime, Text, Value};

use crate::error::{CallError, RW_OK, rw_result};
use crate::host::Host;
use crate::ids::{rw_agent, rw_ticket};
use crate::value::{ValueStore, rw_named_value, rw_value};

/// Skip a kind that you do not know.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum rw_output_kind {
    /// An `Emit` node ran. `text` is the event's name, and `value` its payload.
    RW_OUTPUT_EMIT = 0,
    /// A `Log` node ran.
    RW_OUTPUT_LOG = 1,
    /// Something went wrong that does not stop the game. `error` is its code.
    RW_OUTPUT_PROBLEM = 2,
    /// The last reload or restore cost an agent keys or running nodes. `text` says which, and
    /// `value` lists the nodes' names. A restore halts nothing, so the game stops what they did.
    RW_OUTPUT_LOSS = 3,
}

use rw_output_kind::*;

#[repr(C)]
pub struct rw_output {
    pub kind: rw_output_kind,
    pub error: rw_result,
    /// Zero for a problem that is no one agent's.
    pub agent: rw_agent,
    pub text: *const c_char,
    pub value: rw_value,
    /// For a loss: the tickets of the tasks that stopped.
    pub stopped_tickets: *const rw_ticket,
    pub stopped_ticket_count: usize,
    /// For a loss: the values that no key took, each with its old key's name.
    pub lost_values: *const rw_named_value,
    pub lost_value_count: usize,
    /// For a loss: whether the agent was left out, since its tree is gone.
    pub is_skipped: bool,
}

#[derive(Default)]
pub(crate) struct OutputQueue {
    losses: VecDeque<Carryover>,
    drained: VecDeque<Output>,
    current: Option<rw_output>,
    values: ValueStore,
    stopped_tickets: Vec<rw_ticket>,
    lost_values: Vec<rw_named_value>,
}

// SAFETY: the pointers in `current` point into the other fields, which move with them.
unsafe impl Send for OutputQueue {}

impl OutputQueue {
    pub(crate) fn report_losses(&mut self, all: impl IntoIterator<Item = Carryover>) {
        let lost = |one: &Carryover| {
            !one.lost_values().is_empty() || !one.stopped().is_empty() || one.is_skipped()
        };
        self.losses = all.into_iter().filter(lost).collect();
    }

    fn set_current(
        &mut self,
        kind: rw_output_kind,
        agent: Option<AgentId>,
        text: &str,
        value: &Value,
    ) -> &mut rw_output {
        self.values.clear();
        let agent = agent.map(Into::into).unwrap_or_default();
        let (text, value) = (self.values.strings.add(text), self.values.add(value));
        self.current.insert(rw_output {
            kind,
            error: RW_OK,
            agent,
            text,
            value,
            stopped_tickets: ptr::null(),
            stopped_ticket_count: 0,
            lost_values: ptr::null(),
            lost_value_count: 0,
            is_skipped: false,
        })
    }

    fn set_loss(&mut self, loss: &Carryover) -> *const rw_output {
        self.set_current(
            RW_OUTPUT_LOSS,
            Some(loss.agent()),
            &loss.to_string(),
            &loss.stopped().to_vec().into(),
        );
        let Self { current: Some(output), values, stopped_tickets, lost_values, .. } = self else {
            return ptr::null();
        };
        *stopped_tickets = loss.stopped_tickets().iter().map(|&ticket| ticket.into()).collect();
        let named = |(name, value): &(Text, Value)| rw_named_value {
            name: values.strings.add(name),
            value: values.add(value),
        };
        *lost_values = loss.lost_values().iter().map(named).collect();
        (output.stopped_tickets, output.stopped_ticket_count) =
            (stopped_tickets.as_ptr(), stopped_tickets.len());
        (output.lost_values, output.lost_value_count) = (lost_values.as_ptr(), lost_values.len());
        output.is_skipped = loss.is_skipped();
        output
    }

    fn set_problem(&mut self, agent: Option<AgentId>, error: &CallError) -> &mut rw_output {
        let output = self.set_current(RW_OUTPUT_PROBLEM, agent, &error.message, &Value::Unset);
        output.error = error.code;
        output
    }

    /// Null if there is none.
    pub(crate) fn next(
        &mut self,
        runtime: &mut Runtime<Host>,
        host: &mut Host,
    ) -> *const rw_output {
        if let Some(loss) = self.losses.pop_front() {
            return self.set_loss(&loss);
        }
        if let Some((agent, error)) = host.problems.get_mut().pop_front() {
            return self.set_problem(agent, &error);
        }
        // Only when empty, so that a backlog stays in the runtime, which limits it.
        if self.drained.is_empty() {
            self.drained.extend(runtime.drain());
        }
        while let Some(output) = self.drained.pop_front() {
            return match output {
                Output::Emit { agent, name, value, .. } => {
                    self.set_current(RW_OUTPUT_EMIT, Some(agent), &name, &value)
                }
                Output::Log { agent, text, .. } => {
                    self.set_current(RW_OUTPUT_LOG, Some(agent), &text, &Value::Unset)
                }
                Output::Problem { agent, error, .. } => self.set_problem(agent, &error.into()),
                _ => continue,
            };
        }
        ptr::null()
    }
}
