//! A hash of what decides an agent's behaviour.
//!
//! It covers what a [`SavedAgent`](super::SavedAgent) holds, and so is the same after a restore.
//! It leaves out stale bytes, and what only saves the engine work.

use std::ops::Range;

use super::{
    Agent, Nanos, Slot, SlotKind, Storage, TaskState, Tree, flag, reached, run_number, word,
};
use crate::error::Result;
use crate::hash::WordHash;
use crate::model::{KeyRole, NodeId, Op, Remembers};
use crate::value::{EntityMap, Value};

/// Gives what stands for a task's state.
pub(crate) type StateDigest = fn(&dyn TaskState) -> Result<u64, String>;

struct Hashing<'a> {
    agent: &'a Agent,
    tree: &'a Tree,
    entities: &'a EntityMap,
}

impl Agent {
    /// With `entities`, tickets count without their stamps, which depend on entities' ids.
    pub(crate) fn state_hash(
        &self,
        tree: &Tree,
        now: Nanos,
        entities: &EntityMap,
        digest: StateDigest,
    ) -> Result<u64> {
        let it = Hashing { agent: self, tree, entities };
        let status = self.status.map_or(0, |status| status as u64 + 1);
        let own = [
            entities.entity(self.entity).0,
            self.runs,
            self.random().tree,
            self.random().tasks,
            status,
        ];
        let parts = [
            it.keys().finish(),
            it.nodes().finish(),
            it.cooldowns(now),
            it.queues(digest)?.finish(),
        ];
        Ok(own.into_iter().chain(parts).fold(WordHash::new(), WordHash::number).finish())
    }

    /// The times around `now` at which the same cooldowns cool, and so its hash is the same.
    pub(crate) fn hash_holds(&self, tree: &Tree, now: Nanos) -> Range<Nanos> {
        let ends = tree
            .plan()
            .cooldowns
            .all(&self.memory)
            .map(|until| until.saturating_sub(super::TOLERANCE));
        ends.fold(
            0..Nanos::MAX,
            |Range { start, end }, at| {
                if at <= now { start.max(at)..end } else { start..end.min(at) }
            },
        )
    }
}

impl Hashing<'_> {
    fn value(&self, hash: WordHash, value: &Value) -> WordHash {
        let float = |number: f32| u64::from(number.to_bits());
        match value {
            Value::Unset => hash.number(0),
            &Value::Bool(value) => hash.number(1 | u64::from(value) << 8),
            &Value::Int(number) => hash.number(2).number(number as u64),
            &Value::Float(number) => hash.number(3 | float(number) << 8),
            Value::Text(text) => hash.number(4).text(text),
            Value::Enum(name) => hash.number(5).text(name),
            &Value::Vec3([x, y, z]) => {
                hash.number(6 | float(x) << 8).number(float(y) << 32 | float(z))
            }
            &Value::Entity(entity) => hash.number(7).number(self.entities.entity(entity).0),
            Value::List(items) => {
                items.iter().fold(hash.number(8 | (items.len() as u64) << 8), |hash, item| {
                    self.value(hash, item)
                })
            }
        }
    }

    #[inline]
    fn slot(&self, hash: WordHash, slot: &Slot) -> WordHash {
        let memory = &self.agent.memory;
        match slot.kind {
            SlotKind::Bool => hash.number(memory.key_u8(slot.at).into()),
            SlotKind::Int => hash.number(memory.key_i64(slot.at) as u64),
            SlotKind::Float => hash.number(memory.key_f32(slot.at).to_bits().into()),
            SlotKind::Enum(_) => memory.variant(slot).map_or(hash, |name| hash.text(name)),
            SlotKind::Shared => self.value(hash, &memory.shared[slot.at as usize]),
            SlotKind::Tagged => self.value(hash, &memory.load(slot)),
        }
    }

    fn slots(&self, hash: WordHash, values: &[Storage]) -> WordHash {
        values.iter().fold(hash, |hash, storage| match storage {
            Storage::Slot(slot) => self.slot(hash, slot),
            Storage::Constant(_) => hash,
        })
    }

    fn keys(&self) -> WordHash {
        let (plan, mut hash) = (self.tree.plan(), WordHash::new());
        for ((id, key), slot) in (0..).zip(&self.tree.model().keys).zip(&plan.slots) {
            if self.agent.is_written(plan, id) && key.role != KeyRole::Payload {
                hash = self.slot(hash.number(id.into()), slot);
            }
        }
        hash
    }

    fn nodes(&self) -> WordHash {
        let (agent, plan, mut hash) = (self.agent, self.tree.plan(), WordHash::new());
        for (first, flags) in (0..).step_by(8).zip(agent.memory.bytes[..plan.nodes.len()].chunks(8))
        {
            let flags = match flags.first_chunk() {
                Some(&eight) => u64::from_le_bytes(eight),
                None => flags.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
            };
            hash = hash.number(flags & !u64::from_le_bytes([flag::QUIET; 8]));
            let mut running = flags & u64::from_le_bytes([flag::RUNNING; 8]);
            while running != 0 {
                hash = self.running(hash, first + running.trailing_zeros() / 8);
                running &= running - 1;
            }
        }
        for compiled in plan.remembering.iter().map(|&node| &plan.nodes[node as usize]) {
            hash = match compiled.op.remembers() {
                Remembers::Place => hash.number(agent.cursor(compiled) as u64),
                _ => self.slots(hash, &compiled.values),
            };
        }
        hash
    }

    #[inline]
    fn running(&self, mut hash: WordHash, node: NodeId) -> WordHash {
        let (agent, compiled) = (self.agent, &self.tree.plan().nodes[node as usize]);
        let is_task = matches!(compiled.op, Op::Task { .. });
        if compiled.cursor != 0 {
            hash = hash.number(agent.cursor(compiled) as u64);
        }
        for index in 0..compiled.word_count {
            let (word, is_stamped) = (agent.word(compiled, index), is_task && index == word::RUN);
            hash = hash.number(if is_stamped && !self.entities.is_empty() {
                run_number(word)
            } else {
                word
            });
        }
        if is_task && agent.has(node, flag::SUSPENDED) {
            hash
        } else {
            self.slots(hash, &compiled.values)
        }
    }

    /// A sum, since a restore may list tags in another order.
    fn cooldowns(&self, now: Nanos) -> u64 {
        let (cooldowns, memory) = (&self.tree.plan().cooldowns, &self.agent.memory);
        let placed = (0..).zip(&cooldowns.placed);
        let placed = placed.map(|(index, &at)| (WordHash::new().number(index), memory.u64(at)));
        let listed = cooldowns.list(memory).map(|(tag, until)| (WordHash::new().text(tag), until));
        let cooling = placed.chain(listed).filter(|&(_, until)| !reached(now, until));
        cooling.map(|(hash, until)| hash.number(until).finish()).fold(0, u64::wrapping_add)
    }

    fn queues(&self, digest: StateDigest) -> Result<WordHash> {
        let (mut hash, mut unordered) = (WordHash::new(), 0_u64);
        let of_node = |node: NodeId| WordHash::new().number(node.into());
        if let Some(queues) = &self.agent.queues {
            for (at, (event, payload)) in queues.events.iter().enumerate() {
                hash = self.value(
                    hash.number(u64::from(*event) << 1 | u64::from(at < queues.told)),
                    payload,
                );
            }
            for (node, port, value) in &queues.results {
                unordered = unordered.wrapping_add(
                    self.value(of_node(*node).number((*port).into()), value).finish(),
                );
            }
            for (node, state) in &queues.states {
                let state =
                    digest(&**state).map_err(|cause| self.tree.unsaved_state(*node, &cause))?;
                unordered = unordered.wrapping_add(of_node(*node).number(state).finish());
            }
        }
        Ok(hash.number(unordered))
    }
}
