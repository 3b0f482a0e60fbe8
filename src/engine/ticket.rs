//! Tickets, which name runs of tasks.
//!
//! After a rollback an agent counts its runs again, so a run's number alone could name another
//! task's run. A ticket therefore also has a stamp: a hash of where, when and with what the run
//! started. A run that is simulated again gets the same ticket, as it does on every lockstep peer.

use std::cmp::Ordering;

use super::{AgentId, Nanos, mix};
use crate::hash::Fnv;
use crate::model::NodeId;
use crate::value::{Entity, Value, portable};

/// One run of a task, for [`Runtime::finish`](crate::Runtime::finish). It survives snapshots and
/// reloads, and is refused once the run has ended.
///
/// A ticket for a run that a rollback or a restore has undone is refused too, unless the same node
/// starts again at the same time with the same inputs. That run has the same ticket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Ticket {
    #[serde(with = "portable")]
    pub(crate) agent: AgentId,
    /// The stamp above the run's number. In a snapshot of version 1 the stamp is zero.
    #[serde(with = "portable")]
    pub(crate) run: u64,
}

impl Ticket {
    /// The agent that runs the task.
    pub fn agent(self) -> AgentId {
        self.agent
    }

    /// The ticket as two numbers. Each needs all its 64 bits.
    pub fn to_bits(self) -> [u64; 2] {
        [self.agent.to_bits(), self.run]
    }

    /// The inverse of [`Ticket::to_bits`].
    pub fn from_bits([agent, run]: [u64; 2]) -> Self {
        Self { agent: AgentId::from_bits(agent), run }
    }

    /// Which of its agent's runs this is, counted from 1.
    pub(crate) fn number(self) -> u64 {
        run_number(self.run)
    }
}

/// By agent, and then in the order in which the runs started.
impl Ord for Ticket {
    fn cmp(&self, other: &Self) -> Ordering {
        let order = |ticket: &Self| (ticket.agent, ticket.number(), ticket.run);
        order(self).cmp(&order(other))
    }
}

impl PartialOrd for Ticket {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A ticket's `run` without its stamp. Events and traces name a run by this.
#[inline]
pub(crate) fn run_number(run: u64) -> u64 {
    run & u64::from(u32::MAX)
}

/// An odd multiplier that spreads a word over the high bits.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// A ticket's stamp while it is being made.
#[derive(Clone, Copy)]
pub(super) struct Stamp(u64);

impl Stamp {
    /// `tree` is the hash of the tree's behaviour, which covers the task's constant inputs.
    #[inline(always)]
    pub(super) fn new(tree: u64, node: NodeId, entity: Entity, now: Nanos) -> Self {
        Self(tree).add(node.into()).add(entity.0).add(now)
    }

    #[inline(always)]
    fn add(self, word: u64) -> Self {
        Self((self.0.rotate_left(23) ^ word).wrapping_mul(GOLDEN_RATIO))
    }

    /// Adds an input that is not constant.
    #[inline(always)]
    pub(super) fn with(self, input: &Value) -> Self {
        let bits = |number: f32| u64::from(number.to_bits());
        match *input {
            Value::Float(number) => self.add(bits(number)),
            Value::Vec3([x, y, z]) => self.add(bits(x) << 32 | bits(y)).add(bits(z)),
            _ => self.add(Fnv::new().value(input).finish()),
        }
    }

    /// The ticket's `run`. Its top bit is clear, for hosts whose integers are signed.
    #[inline(always)]
    pub(super) fn run(self, number: u64) -> u64 {
        mix(self.0) >> 33 << 32 | number
    }
}
