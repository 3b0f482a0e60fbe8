//! Where each key lies.

use super::memory::{INLINE, INLINE_BYTES, Slot, SlotKind};
use crate::model::{KeyDef, KeyRole};

/// The bit that says whether anyone has written a key.
#[derive(Clone, Copy)]
pub(crate) struct WrittenBit {
    pub at: u32,
    pub mask: u8,
}

impl WrittenBit {
    fn nth(first: u32, index: usize) -> Self {
        Self { at: first + index as u32 / 8, mask: 1 << (index % 8) }
    }
}

/// The inline bytes begin with the "written" bits of the keys that are there.
const INLINE_BITS: u32 = 2;

/// For each key, its place if that is inline. The public keys take that room, smallest first. Of one
/// size, those that declare no value come first, since the others are mostly settings.
fn inline_places(keys: &[KeyDef]) -> Vec<Option<(u32, WrittenBit)>> {
    let mut small = Vec::new();
    for (id, key) in keys.iter().enumerate().filter(|(_, key)| key.role == KeyRole::Public) {
        match SlotKind::of_key(&key.ty) {
            SlotKind::Tagged | SlotKind::Shared => {}
            kind => small.push((kind.bytes(), key.initial != key.ty.start_value(), id)),
        }
    }
    small.sort_unstable();
    let (mut places, mut end) = (vec![None; keys.len()], INLINE_BITS);
    for (index, (size, _, id)) in small.into_iter().enumerate() {
        end += size;
        if end as usize > INLINE_BYTES {
            break;
        }
        places[id] = Some((INLINE + end - size, WrittenBit::nth(INLINE, index)));
    }
    places
}

/// Each key's slot and bit. `bits` is where the block has room for a bit for each key, and `take`
/// gives a slot there.
pub(super) fn place(
    keys: &[KeyDef],
    bits: u32,
    mut take: impl FnMut(SlotKind) -> Slot,
) -> (Vec<Slot>, Vec<WrittenBit>) {
    let place = |(id, (key, inline)): (usize, (&KeyDef, _))| {
        let kind = SlotKind::of_key(&key.ty);
        match inline {
            Some((at, bit)) => (Slot { kind, at }, bit),
            None => (take(kind), WrittenBit::nth(bits, id)),
        }
    };
    keys.iter().zip(inline_places(keys)).enumerate().map(place).unzip()
}
