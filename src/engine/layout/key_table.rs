//! Finding the keys that a game can use, by the hash of their names.

use super::keys::{InlineTest, WrittenBit};
use super::memory::Slot;
use super::plan::Plan;
use crate::expr::KeyId;
use crate::hash::Fnv;
use crate::model::{KeyRole, Model};
use crate::value::{Text, Type};

/// What keys and events are looked up by.
pub(crate) const fn name_hash(name: &str) -> u64 {
    Fnv::new().bytes(name.as_bytes()).finish()
}

/// All that a read or a write has to know of a key.
#[derive(Clone)]
pub(crate) struct PublicKey {
    pub id: KeyId,
    pub ty: Type,
    pub is_shared: bool,
    /// That of a shared key finds nothing, since the write is one for the group too.
    pub inline: InlineTest,
    pub(in crate::engine) slot: Slot,
    pub(in crate::engine) written: WrittenBit,
    hash: u64,
    /// Only if another of the tree's keys has the same hash.
    name: Option<Text>,
}

/// An open-addressed table that is at most half full.
pub(crate) struct KeyTable(Box<[Option<PublicKey>]>);

impl KeyTable {
    pub(crate) fn new(model: &Model, plan: &Plan) -> Self {
        let public = || (0..).zip(&model.keys).filter(|(_, key)| key.role == KeyRole::Public);
        let mut table: Box<[Option<PublicKey>]> =
            vec![None; (2 * public().count() + 1).next_power_of_two()].into();
        let mask = table.len() - 1;
        for (id, key) in public() {
            let hash = name_hash(&key.name);
            let (mut at, mut name) = (start(hash) & mask, None);
            while let Some(other) = &mut table[at] {
                if other.hash == hash {
                    other.name = Some(model.keys[other.id as usize].name.clone());
                    name = Some(key.name.clone());
                }
                at = (at + 1) & mask;
            }
            let (slot, written) = (plan.slots[id as usize].clone(), plan.written[id as usize]);
            let (ty, is_shared) = (key.ty.clone(), key.shared);
            let inline =
                if is_shared { InlineTest::default() } else { InlineTest::new(&slot, written) };
            table[at] = Some(PublicKey { id, ty, is_shared, inline, slot, written, hash, name });
        }
        Self(table)
    }

    #[inline(always)]
    pub(crate) fn get(&self, name: &str, hash: u64) -> Option<&PublicKey> {
        let mut at = start(hash);
        loop {
            let key = self.0.get(at & self.0.len().wrapping_sub(1))?.as_ref()?;
            if key.hash == hash && key.name.as_ref().is_none_or(|own| *own == name) {
                return Some(key);
            }
            at = at.wrapping_add(1);
        }
    }
}

/// Neither half of an FNV hash is well mixed by itself.
#[inline(always)]
fn start(hash: u64) -> usize {
    (hash ^ hash >> 32) as usize
}
