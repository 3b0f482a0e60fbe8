//! An agent's keys at each instant within a tick, and the changes that led to its formulas' values.

use std::sync::Arc;

use ronwood::Value;
use ronwood::tools::{AgentCopy, AgentView, Expr, KeyId, KeyRole, Moment, NodeId, Scope, Term};

use super::conditions::ValueDescriber;
use super::expression_text::expression_text;
use super::report::{KeyWriter, Note, Topic};
use super::tree_info::TreeInfo;
use super::wording::{self, seconds};

pub(super) struct KeyHistory {
    pub info: Arc<TreeInfo>,
    pub now: Moment,
    /// Only its keys are kept up to date.
    agent: AgentCopy,
    formulas: Vec<FormulaState>,
    /// The formulas whose values have changed since they were last reported.
    unreported: Vec<u32>,
    writes: u64,
    /// How many of them came before the tree last looked at its keys.
    seen_writes: u64,
}

#[derive(Default)]
struct FormulaState {
    value: Value,
    /// When the value last changed.
    changed: Option<WriteTime>,
    /// When it last became true or stopped being so.
    turned: Option<WriteTime>,
    /// The write that turned it, for as long as the result still depends on that key's change.
    turned_by: Option<KeyChange>,
    /// Those two as they were before it last turned.
    turned_before: Option<(WriteTime, KeyChange)>,
}

/// When a key was written.
#[derive(Clone, Copy)]
pub(super) struct WriteTime {
    /// Orders the writes.
    pub serial: u64,
    pub at: Moment,
}

#[derive(Clone)]
struct KeyChange {
    key: KeyId,
    from: Value,
    /// The key's latest write.
    at: Moment,
}

const TRUE: Value = Value::Bool(true);

impl KeyHistory {
    /// Reports every key. The formulas follow with `report_formulas`.
    pub(super) fn new(
        info: Arc<TreeInfo>,
        agent: AgentCopy,
        now: Moment,
        notes: &mut Vec<Note>,
    ) -> Self {
        let view = agent.view(now.time);
        notes.extend((0..info.keys.len() as KeyId).map(|key| Note {
            topic: Topic::Key(key, KeyWriter::Nobody),
            text: wording::value(&view.key(key)).into(),
        }));
        let state = |expr| FormulaState { value: view.eval(expr), ..FormulaState::default() };
        let formulas = info.formulas.iter().map(|formula| state(&formula.expr)).collect();
        let unreported = (0..info.formulas.len() as u32).collect();
        Self { info, now, agent, formulas, unreported, writes: 0, seen_writes: 0 }
    }

    pub(super) fn mark_seen(&mut self) {
        self.seen_writes = self.writes;
    }

    pub(super) fn has_keys_of(&self, agent: AgentView<'_>) -> bool {
        self.agent.has_keys_of(agent)
    }

    /// Good for reading keys, and for nothing else.
    pub(super) fn view(&self) -> AgentView<'_> {
        self.agent.view(self.now.time)
    }

    pub(super) fn eval(&self, expr: &Expr) -> Value {
        self.view().eval(expr)
    }

    pub(super) fn key(&self, key: KeyId) -> Value {
        self.view().key(key)
    }

    pub(super) fn name(&self, key: KeyId) -> &str {
        &self.info.keys[key as usize].name
    }

    /// In the past tense, since the keys may change again within the tick.
    pub(super) fn describe(&self) -> ValueDescriber<'_> {
        ValueDescriber::past(&self.info, self.view())
    }

    pub(super) fn write(
        &mut self,
        key: KeyId,
        value: &Value,
        by: KeyWriter,
        notes: &mut Vec<Note>,
    ) {
        let from = self.key(key);
        if from == *value {
            return;
        }
        self.agent.set_key(key, value);
        self.writes += 1;
        notes.push(Note { topic: Topic::Key(key, by), text: wording::value(value).into() });
        let (info, at) = (self.info.clone(), self.now);
        let stamp = Some(WriteTime { serial: self.writes, at });
        for &id in &info.readers[key as usize] {
            let formula = &info.formulas[id as usize];
            let mut state = std::mem::take(&mut self.formulas[id as usize]);
            let new = self.eval(&formula.expr);
            if formula.is_condition && (new == TRUE) != (state.value == TRUE) {
                let change = KeyChange { key, from: from.clone(), at };
                let text = self.key_change(&change).into();
                notes.push(Note { topic: Topic::Turned(id, new == TRUE), text });
                // If a key changed and changed back unseen, what turned it before that is the cause.
                let is_undone =
                    state.turned_by.as_ref().is_some_and(|it| it.key == key && it.from == *value);
                let earlier = state.turned_before.take().filter(|(turned, change)| {
                    is_undone
                        && change.key != key
                        && turned.serial > self.seen_writes
                        && self.holds_before(change, &formula.expr) != (new == TRUE)
                });
                state.turned_before = state.turned.zip(state.turned_by.take());
                (state.turned, state.turned_by) = earlier.or(stamp.zip(Some(change))).unzip();
            } else if let Some(change) = state.turned_by.take()
                && self.holds_before(&change, &formula.expr) != (new == TRUE)
            {
                let at = if change.key == key { at } else { change.at };
                state.turned_by = Some(KeyChange { at, ..change });
            }
            if new != state.value {
                (state.value, state.changed) = (new, stamp);
                self.unreported.push(id);
            }
            self.formulas[id as usize] = state;
        }
    }

    /// Whether a condition would hold if a key had not changed.
    fn holds_before(&mut self, change: &KeyChange, cond: &Expr) -> bool {
        let present = self.key(change.key);
        self.agent.set_key(change.key, &change.from);
        let holds = self.eval(cond) == TRUE;
        self.agent.set_key(change.key, &present);
        holds
    }

    /// Reports the values that have changed. That of a bare key was reported with the key.
    pub(super) fn report_formulas(&mut self, notes: &mut Vec<Note>) {
        self.unreported.sort_unstable();
        self.unreported.dedup();
        for id in self.unreported.drain(..) {
            if !matches!(self.info.formulas[id as usize].expr.term(), Term::Key(_)) {
                let text = wording::result(&self.formulas[id as usize].value).into();
                notes.push(Note { topic: Topic::Formula(id), text });
            }
        }
    }

    fn formula(&self, node: NodeId, argument: &str) -> Option<&FormulaState> {
        Some(&self.formulas[self.info.formula(node, argument)? as usize])
    }

    /// When a node's condition last turned.
    pub(super) fn turned(&self, node: NodeId, argument: &str) -> Option<WriteTime> {
        self.formula(node, argument)?.turned
    }

    /// When a node's argument last changed.
    pub(super) fn changed(&self, node: NodeId, argument: &str) -> Option<WriteTime> {
        self.formula(node, argument)?.changed
    }

    /// The write that turned a condition or, if no one key did, how the condition stood.
    pub(super) fn turn(&self, node: NodeId, argument: &str, cond: &Expr) -> String {
        match self.formula(node, argument).and_then(|state| state.turned_by.as_ref()) {
            Some(change) => self.key_change(change),
            None => self.describe().state(cond),
        }
    }

    /// What the `value` of a `Watch` or a `Switch` became.
    pub(super) fn new_value(&self, node: NodeId, value: &Expr) -> String {
        match (self.changed(node, "value"), value.term()) {
            (None, _) => self.describe().state(value),
            (Some(WriteTime { at, .. }), &Term::Key(key)) => self.dated(self.became(key, true), at),
            (Some(WriteTime { at, .. }), _) => {
                let text = expression_text(&self.info.keys, value);
                self.dated(format!("`{text}` became {}", wording::result(&self.eval(value))), at)
            }
        }
    }

    fn key_change(&self, change: &KeyChange) -> String {
        self.dated(self.became(change.key, change.from.is_set()), change.at)
    }

    /// "`sees_player` became true".
    fn became(&self, key: KeyId, was_set: bool) -> String {
        let (declared, name) = (&self.info.model().keys[key as usize], self.name(key));
        match self.key(key) {
            _ if declared.role == KeyRole::Count => format!("`{}` arrived", declared.name),
            Value::Unset => format!("`{name}` was cleared"),
            value if was_set => format!("`{name}` became {}", wording::value(&value)),
            value => format!("`{name}` was set to {}", wording::value(&value)),
        }
    }

    /// A tree sees its own writes a tick later. Anything older gets its time.
    fn dated(&self, change: String, at: Moment) -> String {
        if at.tick.saturating_add(1) < self.now.tick {
            return format!("{change} at {}", seconds(at.time));
        }
        change
    }
}
