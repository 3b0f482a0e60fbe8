//! Groups: their shared keys, and the settling of what their members ask. A settling looks at
//! everyone, whatever has changed.

use ronwood::{Entity, Value};

use super::claim::serve;
use super::{Expanded, Fault, Member, Walk};
use crate::ast::Ty;

pub enum Request {
    /// A change of a shared key.
    Write(String, Value),
    Tell(Message),
}

pub struct Message {
    pub event: String,
    pub payload: Option<Value>,
    pub to: Option<Value>,
}

/// A `Tell` since the last settling.
pub struct Told {
    by: usize,
    /// The group that the agent was in as it told.
    group: u64,
    message: Message,
}

pub struct SharedKey {
    value: Value,
    /// The write that wins so far, and whose it is.
    unsettled: Option<(usize, Value)>,
}

/// The value as a key or a payload of this type takes it, if it fits.
pub fn fitted(ty: Ty, value: &Value) -> Option<Value> {
    Some(match (ty, value) {
        (Ty::Float, &Value::Int(number)) => Value::Float(number as f32),
        (Ty::Enum(all), Value::Enum(name) | Value::Text(name)) if all.contains(&name.as_str()) => {
            Value::Enum(name.clone())
        }
        (Ty::List(element), Value::List(items)) => {
            Value::List(items.iter().map(|item| fitted(*element, item)).collect::<Option<_>>()?)
        }
        (Ty::Bool, Value::Bool(_))
        | (Ty::Int, Value::Int(_))
        | (Ty::Float, Value::Float(_))
        | (Ty::Text, Value::Text(_))
        | (Ty::Vec3, Value::Vec3(_) | Value::Unset)
        | (Ty::Entity, Value::Entity(_) | Value::Unset) => value.clone(),
        _ => return None,
    })
}

/// An event as a tree queues it. `None` if the tree has no such event, or the payload does not fit.
pub fn accepted(
    tree: &Expanded<'_>,
    event: &str,
    payload: Option<&Value>,
) -> Option<(String, Option<Value>)> {
    let payload = match (tree.handlers.get(event)?.1, payload) {
        (None, None) => None,
        (ty, payload) => Some(fitted(ty?, payload.unwrap_or(&Value::Unset))?).filter(Value::is_set),
    };
    Some((event.to_owned(), payload))
}

impl<'a> Walk<'a> {
    fn members_of(&mut self, group: u64) -> impl Iterator<Item = &mut Member<'a>> {
        self.members.iter_mut().filter(move |member| member.alive && member.group == group)
    }

    /// The type that the members of a group give a key, if any declares it.
    fn type_in(&mut self, group: u64, name: &str) -> Option<Ty> {
        let mut keys = self.members_of(group).flat_map(|member| member.agent.tree.shared());
        keys.find(|(_, key)| key.name == name).map(|(_, key)| key.ty)
    }

    pub(super) fn admits(&mut self, group: u64, tree: &Expanded<'_>) -> bool {
        tree.shared().all(|(_, key)| self.type_in(group, &key.name).is_none_or(|ty| ty == key.ty))
    }

    /// Gives an agent the values of the group that it has come into.
    pub(super) fn join(&mut self, number: usize) {
        let Member { agent, group, .. } = &mut self.members[number];
        for (slot, key) in agent.tree.shared() {
            let new = || SharedKey { value: key.first_value(), unsettled: None };
            let shared = self.shared.entry((*group, key.name.clone())).or_insert_with(new);
            // Members that have left may have had it with another type.
            let fits = |value: &Value| fitted(key.ty, value).as_ref() == Some(value);
            if !fits(&shared.value) {
                shared.value = key.first_value();
            }
            shared.unsettled.take_if(|(_, value)| !fits(value));
            let own = shared.unsettled.as_ref().filter(|(by, _)| *by == number);
            agent.receive(slot, own.map_or(&shared.value, |(_, value)| value).clone());
        }
    }

    /// Ends a group if nobody is left in it.
    pub(super) fn disband(&mut self, group: u64) {
        if self.members_of(group).next().is_none() {
            self.shared.retain(|(owner, _), _| *owner != group);
        }
    }

    /// A write by the game, which replaces what members have written.
    pub(super) fn set_shared(&mut self, group: u64, name: &str, value: &Value) -> Option<()> {
        let value = fitted(self.type_in(group, name)?, value)?;
        self.spread(group, name, value);
        Some(())
    }

    fn spread(&mut self, group: u64, name: &str, value: Value) {
        for Member { agent, .. } in self.members_of(group) {
            if let Some((slot, _)) = agent.tree.shared().find(|(_, key)| key.name == name) {
                agent.receive(slot, value.clone());
            }
        }
        self.shared.insert((group, name.to_owned()), SharedKey { value, unsettled: None });
    }

    /// An agent's place in spawn order. Those that are gone come first.
    fn rank(&self, number: usize) -> Option<usize> {
        let counts = self.fault != Some(Fault::SettlesInTheOrderOfTurns);
        (self.members[number].alive && counts).then_some(number)
    }

    /// Takes what the agents have asked since it was last called.
    pub(super) fn collect_requests(&mut self) {
        for by in 0..self.members.len() {
            let group = self.members[by].group;
            for request in std::mem::take(&mut self.members[by].agent.requests) {
                match request {
                    Request::Tell(message) => self.told.push(Told { by, group, message }),
                    Request::Write(name, value) => {
                        let key = (group, name);
                        let rival = self.shared[&key].unsettled.as_ref();
                        if rival.is_none_or(|&(other, _)| self.rank(other) <= self.rank(by)) {
                            self.shared.get_mut(&key).unwrap().unsettled = Some((by, value));
                        }
                    }
                }
            }
        }
    }

    pub(super) fn settle(&mut self) {
        self.collect_requests();
        let writes =
            self.shared.iter().filter_map(|(key, it)| Some((key.clone(), it.unsettled.clone()?)));
        for ((group, name), (_, value)) in writes.collect::<Vec<_>>() {
            self.spread(group, &name, value);
        }
        let mut told = std::mem::take(&mut self.told);
        told.sort_by_key(|told| self.rank(told.by));
        for Told { by, group, message: Message { event, payload, to } } in told {
            for (number, other) in self.members.iter_mut().enumerate() {
                let is_meant = match &to {
                    Some(to) => *to == Entity(number as u64).into(),
                    None => number != by && other.group == group,
                };
                if is_meant && other.alive {
                    other.agent.told.extend(accepted(other.agent.tree, &event, payload.as_ref()));
                }
            }
        }
        let claims = self
            .members
            .iter_mut()
            .flat_map(|Member { agent, group, .. }| agent.claims().map(|claim| (*group, claim)));
        let mut claims: Vec<_> = claims.collect();
        if self.fault == Some(Fault::ServesTheYoungestFirst) {
            claims.reverse();
        }
        serve(claims);
    }
}
