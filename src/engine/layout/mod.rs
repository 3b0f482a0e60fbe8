//! How an agent's keys and nodes are stored. Nothing outside the engine sees any of this.

mod condition;
mod cooldowns;
mod memory;
mod plan;

pub(super) use memory::{KeyStore, Memory, SlotKind};
pub(super) use plan::{
    CompiledNode, KeyMask, Plan, REMEMBERED, Storage, claim_value, flag, key_bit, word,
};
