//! An agent's block of state, and the encoding of values in it.

use super::tagged;
use crate::expr::{Expr, KeyId, Scope, Term};
use crate::value::{Entity, Text, Type, Value, Variants};

/// Where one value lives in a [`Memory`].
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub kind: SlotKind,
    /// A byte offset, or for `Shared` an index. See also [`INLINE`].
    pub at: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum SlotKind {
    Bool,
    Int,
    Float,
    /// The index of the variant, as a byte.
    Enum(Variants),
    /// See [`tagged`].
    Tagged,
    /// A whole `Value`, beside the block.
    Shared,
}

impl SlotKind {
    /// For a key of this type.
    pub(crate) fn of_key(ty: &Type) -> Self {
        match ty {
            Type::Bool => Self::Bool,
            Type::Int => Self::Int,
            Type::Float => Self::Float,
            Type::Enum(variants) if variants.names().len() <= 256 => Self::Enum(variants.clone()),
            _ => Self::of_expression(ty),
        }
    }

    /// For a value of this type that may be undefined.
    pub(crate) fn of_expression(ty: &Type) -> Self {
        match ty {
            Type::Text | Type::Enum(_) | Type::EnumWith(_) | Type::List(_) => Self::Shared,
            _ => Self::Tagged,
        }
    }

    pub(crate) fn bytes(&self) -> u32 {
        match self {
            Self::Shared => 0,
            Self::Bool | Self::Enum(_) => 1,
            Self::Float => 4,
            Self::Int => 8,
            Self::Tagged => tagged::SIZE as u32,
        }
    }
}

/// Offsets from this one on are in [`Memory::inline`]. Only a `Bool`, an `Int`, a `Float`, an `Enum`
/// and a "written" bit can have one, so only the `key_` methods look there.
pub(super) const INLINE: u32 = 1 << 31;
pub(super) const INLINE_BYTES: usize = 16;

/// Keys and node state. Every offset comes from the tree that the memory was laid out for.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct Memory {
    /// The smallest keys. A game reads and writes these for all its agents without fetching their blocks.
    pub inline: [u8; INLINE_BYTES],
    pub bytes: Box<[u8]>,
    pub shared: Box<[Value]>,
}

impl Memory {
    /// As `clone_from`, into the room that it has.
    #[inline]
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.inline = other.inline;
        self.bytes.clone_from(&other.bytes);
        if self.shared.len() != other.shared.len() {
            return self.shared.clone_from(&other.shared);
        }
        // Counting a reference takes an atomic write, which costs more than this test.
        for (own, other) in self.shared.iter_mut().zip(&other.shared) {
            if !own.is_clone_of(other) {
                own.clone_from(other);
            }
        }
    }
}

/// An agent's keys, as expressions read them.
#[derive(Clone, Copy)]
pub(crate) struct KeyStore<'a> {
    pub memory: &'a Memory,
    /// The slot of each key.
    pub slots: &'a [Slot],
    pub entity: Entity,
}

impl KeyStore<'_> {
    /// The value of an expression that is only a key, if that holds a `Vec3`. Most inputs are such.
    #[inline(always)]
    pub(crate) fn point(&self, expr: &Expr) -> Option<[f32; 3]> {
        let &Term::Key(key) = expr.term() else { return None };
        self.memory.point(&self.slots[key as usize])
    }

    /// As `eval`, without a call for an expression that is only a key.
    #[inline(always)]
    pub(crate) fn read(&self, expr: &Expr) -> Value {
        match *expr.term() {
            Term::Key(key) => self.memory.load(&self.slots[key as usize]),
            _ => self.eval(expr),
        }
    }
}

impl Scope for KeyStore<'_> {
    fn key(&self, key: KeyId) -> Value {
        self.memory.load(&self.slots[key as usize])
    }

    fn entity(&self) -> Entity {
        self.entity
    }
}

macro_rules! numbers {
    ($($ty:ident $set:ident),+) => {$(
        #[inline(always)]
        pub(crate) fn $ty(&self, at: u32) -> $ty {
            $ty::from_le_bytes(*self.chunk(at))
        }

        #[inline(always)]
        pub(crate) fn $set(&mut self, at: u32, value: $ty) {
            *self.chunk_mut(at) = value.to_le_bytes();
        }
    )+};
}

macro_rules! key_numbers {
    ($($ty:ident $get:ident $set:ident),+) => {$(
        #[inline(always)]
        pub(crate) fn $get(&self, at: u32) -> $ty {
            $ty::from_le_bytes(*chunk(&self.inline, at ^ INLINE).unwrap_or_else(|| self.chunk(at)))
        }

        #[inline(always)]
        pub(crate) fn $set(&mut self, at: u32, value: $ty) {
            match chunk_mut(&mut self.inline, at ^ INLINE) {
                Some(inline) => *inline = value.to_le_bytes(),
                None => *self.chunk_mut(at) = value.to_le_bytes(),
            }
        }
    )+};
}

#[inline(always)]
pub(super) fn chunk<const N: usize>(bytes: &[u8], at: u32) -> Option<&[u8; N]> {
    bytes.get(at as usize..at as usize + N)?.try_into().ok()
}

#[inline(always)]
fn chunk_mut<const N: usize>(bytes: &mut [u8], at: u32) -> Option<&mut [u8; N]> {
    bytes.get_mut(at as usize..at as usize + N)?.try_into().ok()
}

/// It takes no arguments, so that a check of an offset keeps none ready.
#[cold]
pub(super) fn outside() -> ! {
    panic!("an offset is outside an agent's memory")
}

/// A turn uses little of a larger block.
const PRELOADED_LINES: usize = 12;

impl Memory {
    numbers!(u8 set_u8, u32 set_u32, u64 set_u64);
    key_numbers!(u8 key_u8 set_key_u8, i64 key_i64 set_key_i64, f32 key_f32 set_key_f32);

    #[inline(always)]
    fn chunk<const N: usize>(&self, at: u32) -> &[u8; N] {
        chunk(&self.bytes, at).unwrap_or_else(|| outside())
    }

    #[inline(always)]
    fn chunk_mut<const N: usize>(&mut self, at: u32) -> &mut [u8; N] {
        chunk_mut(&mut self.bytes, at).unwrap_or_else(|| outside())
    }

    /// The slot's value, if that is a `Vec3`.
    #[inline(always)]
    pub(crate) fn point(&self, slot: &Slot) -> Option<[f32; 3]> {
        matches!(slot.kind, SlotKind::Tagged).then(|| tagged::point(self.chunk(slot.at)))?
    }

    /// Stores a value unless the slot holds it. Returns whether it did.
    #[inline(always)]
    pub(crate) fn change(&mut self, slot: &Slot, value: &Value) -> bool {
        let changed = !self.holds(slot, value);
        if changed {
            self.store(slot, value);
        }
        changed
    }

    /// The name that an enum's slot holds.
    #[inline(always)]
    pub(crate) fn variant<'a>(&self, slot: &'a Slot) -> Option<&'a Text> {
        let SlotKind::Enum(all) = &slot.kind else { return None };
        Some(self.name(all, slot.at))
    }

    #[inline(always)]
    fn name<'a>(&self, all: &'a Variants, at: u32) -> &'a Text {
        &all.names()[usize::from(self.key_u8(at))]
    }

    #[inline(always)]
    pub(crate) fn load(&self, slot: &Slot) -> Value {
        let at = slot.at;
        match &slot.kind {
            SlotKind::Tagged => tagged::read(self.chunk(at)),
            SlotKind::Bool => Value::Bool(self.key_u8(at) != 0),
            SlotKind::Int => Value::Int(self.key_i64(at)),
            SlotKind::Float => Value::Float(self.key_f32(at)),
            SlotKind::Enum(all) => Value::Enum(self.name(all, at).clone()),
            SlotKind::Shared => self.load_shared(at),
        }
    }

    #[inline(never)]
    fn load_shared(&self, at: u32) -> Value {
        self.shared[at as usize].clone()
    }

    /// Whether the slot's value equals `value`.
    #[inline(always)]
    pub(crate) fn holds(&self, slot: &Slot, value: &Value) -> bool {
        let at = slot.at;
        match (value, &slot.kind) {
            (&Value::Bool(value), SlotKind::Bool) => self.key_u8(at) == u8::from(value),
            (&Value::Int(value), SlotKind::Int) => self.key_i64(at) == value,
            (&Value::Float(value), SlotKind::Float) => self.key_f32(at) == value,
            (Value::Enum(name), SlotKind::Enum(all)) => self.name(all, at) == name,
            (&Value::Vec3(point), SlotKind::Tagged) => tagged::point(self.chunk(at)) == Some(point),
            _ => self.holds_other(slot, value),
        }
    }

    #[inline(never)]
    fn holds_other(&self, slot: &Slot, value: &Value) -> bool {
        match slot.kind {
            SlotKind::Shared => self.shared[slot.at as usize] == *value,
            _ => self.load(slot) == *value,
        }
    }

    /// `value` has the slot's type: the loader or `Type::admit` has seen to that.
    #[inline(always)]
    pub(crate) fn store(&mut self, slot: &Slot, value: &Value) {
        match slot.kind {
            SlotKind::Tagged => tagged::write(value, self.chunk_mut(slot.at)),
            _ => self.store_untagged(slot, value),
        }
    }

    #[inline(never)]
    fn store_untagged(&mut self, slot: &Slot, value: &Value) {
        let at = slot.at;
        match (&slot.kind, value) {
            (SlotKind::Bool, &Value::Bool(value)) => self.set_key_u8(at, value.into()),
            (SlotKind::Int, &Value::Int(value)) => self.set_key_i64(at, value),
            (SlotKind::Float, &Value::Float(value)) => self.set_key_f32(at, value),
            (SlotKind::Enum(all), Value::Enum(name)) => {
                self.set_key_u8(at, all.index_of(name).unwrap_or(0) as u8)
            }
            (SlotKind::Shared, _) => self.shared[at as usize].clone_from(value),
            _ => debug_assert!(false, "{value} does not fit {slot:?}"),
        }
    }

    /// Reads a byte of each cache line, so that the processor fetches them all at once.
    #[inline]
    pub(crate) fn preload(&self) -> u8 {
        let lines = self.bytes.iter().step_by(64).take(PRELOADED_LINES);
        lines.fold(0, |all, byte| all | byte)
    }
}
