//! What a case remembers of its ticks. It keeps only what an expectation or a report can use, so
//! that a long case takes no more memory than a short one.

use std::collections::{BTreeMap, VecDeque};

use super::step::{Action, CallVerb, ExpectedCall, MessageVerb, Step};
use crate::engine::{Ending, EngineEvent};
use crate::model::{Model, NodeId};
use crate::value::{Text, Value};

/// How many calls, or messages, a report shows beyond those that were expected.
const SHOWN: usize = 12;

#[derive(Default)]
pub(super) struct CallHistory {
    /// Since the last `ExpectCalls`.
    pub calls: FirstFew<ExpectedCall>,
    /// Since the last `ExpectEmits`.
    pub emits: FirstFew<Text>,
    /// The runs under way, by number.
    pub running: BTreeMap<u64, TaskRun>,
    /// The tick and the node of each task's first start.
    pub first_starts: BTreeMap<Text, (u64, NodeId)>,
    /// For each name that the case expects, its values, without repeats in a row.
    messages: BTreeMap<(MessageVerb, Text), Vec<Value>>,
    /// The latest messages of any name, with their ticks.
    pub recent_messages: BTreeMap<MessageVerb, VecDeque<(u64, Text, Value)>>,
}

/// As many items as an expectation can ask for, and a few more for its report.
pub(super) struct FirstFew<T> {
    pub items: Vec<T>,
    /// How many more there were.
    pub later: u64,
    longest_expected: usize,
}

impl<T> Default for FirstFew<T> {
    fn default() -> Self {
        Self { items: Vec::new(), later: 0, longest_expected: 0 }
    }
}

impl<T> FirstFew<T> {
    fn make_room(&mut self, expected: &[T]) {
        self.longest_expected = self.longest_expected.max(expected.len());
    }

    fn push(&mut self, item: T) {
        if self.items.len() < self.longest_expected + SHOWN {
            self.items.push(item);
        } else {
            self.later += 1;
        }
    }
}

pub(super) struct TaskRun {
    pub task: Text,
    /// By port, as the task last saw them.
    pub inputs: BTreeMap<u32, Value>,
}

impl CallHistory {
    pub(super) fn new<'a>(steps: impl Iterator<Item = &'a Step>) -> Self {
        let mut history = Self::default();
        for step in steps {
            match &step.action {
                Action::ExpectCalls { calls } => history.calls.make_room(calls),
                Action::ExpectEmits { names } => history.emits.make_room(names),
                Action::ExpectMessage { verb, name, .. } => {
                    history.messages.entry((*verb, name.clone())).or_default();
                }
                _ => {}
            }
        }
        history
    }

    pub(super) fn note(&mut self, model: &Model, tick: u64, event: &EngineEvent) {
        let name = |node: NodeId| model.nodes[node as usize].name.clone();
        match *event {
            EngineEvent::TaskStarted { node, run } => {
                self.first_starts.entry(name(node)).or_insert((tick, node));
                self.running.insert(run, TaskRun { task: name(node), inputs: BTreeMap::new() });
                self.call(CallVerb::Start, name(node));
            }
            EngineEvent::Argument { port, ref value, .. } => {
                if let Some(mut newest) = self.running.last_entry() {
                    newest.get_mut().inputs.insert(port, value.clone());
                }
            }
            EngineEvent::InputChanged { run, port, ref value, .. } => {
                if let Some(run) = self.running.get_mut(&run) {
                    run.inputs.insert(port, value.clone());
                }
            }
            EngineEvent::TaskEnded { node, run, ending } => {
                self.running.remove(&run);
                let verb = match ending {
                    Ending::Success => CallVerb::Success,
                    Ending::Failure => CallVerb::Failure,
                    Ending::Halt => CallVerb::Halt,
                };
                self.call(verb, name(node));
            }
            EngineEvent::Emitted { ref name, ref value, .. } => {
                self.emits.push(name.clone());
                self.message(MessageVerb::Emit, tick, name, value)
            }
            EngineEvent::Told { ref event, ref payload, .. } => {
                self.message(MessageVerb::Tell, tick, event, payload)
            }
            _ => {}
        }
    }

    fn call(&mut self, verb: CallVerb, task: Text) {
        self.calls.push(ExpectedCall { verb, task });
    }

    fn message(&mut self, verb: MessageVerb, tick: u64, name: &Text, value: &Value) {
        let recent = self.recent_messages.entry(verb).or_default();
        if recent.len() == SHOWN {
            recent.pop_front();
        }
        recent.push_back((tick, name.clone(), value.clone()));
        let values = self.messages.get_mut(&(verb, name.clone()));
        if let Some(values) = values.filter(|values| values.last() != Some(value)) {
            values.push(value.clone());
        }
    }

    pub(super) fn has_sent(
        &self,
        verb: MessageVerb,
        name: &Text,
        fits: impl Fn(&Value) -> bool,
    ) -> bool {
        self.messages.get(&(verb, name.clone())).is_some_and(|values| values.iter().any(fits))
    }
}
