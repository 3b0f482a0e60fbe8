//! Where each key lies.

use super::memory::{INLINE, INLINE_BYTES, Memory, Slot, SlotKind, chunk};
use crate::model::{KeyDef, KeyRole};
use crate::value::Value;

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

/// Finds the writes that would do nothing to an inline `Bool`, `Int` or `Float`, in few steps. The
/// default finds none.
#[derive(Clone, Copy, Default)]
pub(crate) struct InlineTest {
    at: u8,
    /// The key's "written" bit under its type, and zero under the others.
    bool: u16,
    int: u16,
    float: u16,
}

impl InlineTest {
    pub(super) fn new(slot: &Slot, written: WrittenBit) -> Self {
        let Some(at) = slot.at.checked_sub(INLINE) else { return Self::default() };
        let bit = u16::from(written.mask) << (8 * (written.at - INLINE));
        let test = Self { at: at as u8, ..Self::default() };
        match slot.kind {
            SlotKind::Bool => Self { bool: bit, ..test },
            SlotKind::Int => Self { int: bit, ..test },
            SlotKind::Float => Self { float: bit, ..test },
            _ => test,
        }
    }

    pub(crate) fn is_of_use(self) -> bool {
        self.bool | self.int | self.float != 0
    }

    #[inline(always)]
    pub(in crate::engine) fn was_given(self, memory: &Memory, value: &Value) -> bool {
        let (inline, at) = (&memory.inline, u32::from(self.at));
        let (bit, is_same) = match *value {
            Value::Bool(value) => {
                (self.bool, inline[at as usize % INLINE_BYTES] == u8::from(value))
            }
            Value::Int(value) => (self.int, chunk(inline, at) == Some(&value.to_le_bytes())),
            Value::Float(value) => (self.float, chunk(inline, at) == Some(&value.to_le_bytes())),
            _ => return false,
        };
        is_same && u16::from_le_bytes([inline[0], inline[1]]) & bit != 0
    }
}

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
