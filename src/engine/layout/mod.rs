//! How an agent's keys and nodes are stored. Nothing outside the engine sees any of this.

mod condition;
mod cooldowns;
mod key_table;
mod keys;
mod memory;
mod plan;
mod tagged;

pub(super) use key_table::KeyTable;
pub(crate) use key_table::{PublicKey, name_hash};
pub(crate) use keys::InlineTest;
pub(super) use keys::WrittenBit;
pub(super) use memory::{KeyStore, Memory, Slot, SlotKind};
pub(super) use plan::{
    CompiledNode, KeyMask, Plan, REMEMBERED, Storage, claim_value, flag, key_bit, word,
};
