//! Built-in leaves.

use std::fmt::Write;

use crate::engine::walk::Outcome;
use crate::engine::{
    Cause, EngineEvent, ListEdit, Listeners, Message, Output, Request, SlotKind, Status, Walk,
    key_bit,
};
use crate::expr::{Expr, KeyId, Scope};
use crate::model::{LogPart, NodeId};
use crate::value::{List, Value};

impl Walk<'_> {
    pub(in crate::engine) fn chance(&mut self, probability: &Expr) -> Outcome {
        let probability = self.number(probability)?;
        Ok((self.draw() < probability).into())
    }

    pub(in crate::engine) fn set(&mut self, node: NodeId, key: KeyId, value: &Expr) -> Outcome {
        self.write(node, key, self.argument(value)?);
        Ok(Status::Success)
    }

    #[inline(never)]
    pub(in crate::engine) fn roll(
        &mut self,
        node: NodeId,
        key: KeyId,
        min: &Expr,
        max: &Expr,
    ) -> Outcome {
        let value = match (self.argument(min)?, self.argument(max)?) {
            (Value::Int(min), Value::Int(max)) if min <= max => {
                self.effects += 1;
                let above_min = self.agent.draw(|streams| streams.tree_up_to(max.abs_diff(min)));
                Value::Int(min.wrapping_add_unsigned(above_min))
            }
            (Value::Float(min), Value::Float(max)) if min <= max => {
                let (min, max) = (f64::from(min), f64::from(max));
                Value::Float((min + f64::from(self.draw()) * (max - min)) as f32)
            }
            _ => return Err(Cause::OutOfRange),
        };
        self.write(node, key, value);
        Ok(Status::Success)
    }

    pub(in crate::engine) fn clear(&mut self, node: NodeId, key: KeyId) -> Status {
        // Emptied in place, a list keeps its room for the next `Push`.
        if self.list(key).is_some_and(|list| list.unshared().is_some()) {
            self.edit_list(node, key, None);
        } else {
            self.write(node, key, self.plan.cleared[key as usize].clone());
        }
        Status::Success
    }

    pub(in crate::engine) fn push(&mut self, node: NodeId, key: KeyId, value: &Expr) -> Outcome {
        let value = self.argument(value)?;
        if self.list(key).is_some_and(|list| list.len() >= List::LIMIT) {
            return Err(Cause::Full);
        }
        self.edit_list(node, key, Some(ListEdit::Push(value)));
        Ok(Status::Success)
    }

    pub(in crate::engine) fn remove(&mut self, node: NodeId, key: KeyId, value: &Expr) -> Outcome {
        let value = self.argument(value)?;
        if self.list(key).is_some_and(|list| list.contains(&value)) {
            self.edit_list(node, key, Some(ListEdit::Remove(value)));
        }
        Ok(Status::Success)
    }

    fn list(&mut self, key: KeyId) -> Option<&mut List> {
        let slot = Some(&self.plan.slots[key as usize])
            .filter(|slot| matches!(slot.kind, SlotKind::Shared))?;
        match &mut self.agent.memory.shared[slot.at as usize] {
            Value::List(list) => Some(list),
            _ => None,
        }
    }

    /// With no edit, empties the list. An edit always changes its length.
    fn edit_list(&mut self, node: NodeId, key: KeyId, edit: Option<ListEdit>) {
        let listeners = self.agent.listeners;
        let wants_value =
            if edit.is_some() { listeners.has(Listeners::OF_NODES) } else { listeners.any() };
        if let Some(edit) = edit.as_ref().filter(|_| listeners.any()) {
            self.scratch.journal.push(EngineEvent::ListEdited {
                key,
                edit: edit.clone(),
                by: node,
            });
        }
        let Some(list) = self.list(key) else { return };
        let before = list.len();
        match edit {
            Some(edit) => edit.apply(list.edit()),
            None => list.edit().clear(),
        }
        let changed = list.len() != before;
        if changed {
            self.agent.wake.changed |= key_bit(key);
            self.agent.share(self.plan, key, self.scratch);
        }
        if (changed | self.agent.mark_written(self.plan, key)) && wants_value {
            let value = self.agent.read(self.plan, key);
            self.scratch.journal.push(EngineEvent::Wrote { key, value, by: Some(node) });
        }
    }

    pub(in crate::engine) fn emit(
        &mut self,
        node: NodeId,
        name: &Expr,
        value: Option<&Expr>,
    ) -> Outcome {
        let name = self.text(name)?;
        let value = value.map_or(Ok(Value::Unset), |value| self.argument(value))?;
        if self.agent.listeners.any() {
            self.scratch.journal.push(EngineEvent::Emitted {
                node,
                name: name.clone(),
                value: value.clone(),
            });
        }
        self.output(Output::Emit { agent: self.agent.id, name, value })
    }

    pub(in crate::engine) fn log(&mut self, parts: &[LogPart]) -> Outcome {
        let text = if let [LogPart::Text(only)] = parts {
            self.text(only)?
        } else {
            let mut line = String::new();
            for part in parts {
                match part {
                    LogPart::Text(text) => line.push_str(&self.text(text)?),
                    LogPart::Shown(key) => match self.scope().eval(key) {
                        Value::Text(text) => line.push_str(&text),
                        value => write!(line, "{value}").map_err(|_| Cause::Undefined)?,
                    },
                }
            }
            line.into()
        };
        self.output(Output::Log { agent: self.agent.id, text })
    }

    #[inline(never)]
    pub(in crate::engine) fn tell(
        &mut self,
        node: NodeId,
        event: &Expr,
        payload: Option<&Expr>,
        to: Option<&Expr>,
    ) -> Outcome {
        let event = self.text(event)?;
        let payload = payload.map_or(Ok(Value::Unset), |payload| self.argument(payload))?;
        let to = match to.map(|to| self.argument(to)).transpose()? {
            Some(Value::Entity(entity)) => Some(entity),
            _ => None,
        };
        if self.agent.listeners.any() {
            let (event, payload) = (event.clone(), payload.clone());
            self.scratch.journal.push(EngineEvent::Told { node, event, payload, to });
        }
        self.effects += 1;
        self.scratch.requests.push((self.agent.id, Request::Tell(Message { event, payload, to })));
        Ok(Status::Success)
    }

    fn output(&mut self, output: Output) -> Outcome {
        self.effects += 1;
        self.scratch.outputs.push(output);
        Ok(Status::Success)
    }
}
