//! An agent's block of state, and the encoding of values in it.

use crate::expr::{KeyId, Scope};
use crate::value::{Entity, Text, Type, Value, Variants};

/// Where one value lives in a [`Memory`].
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub kind: SlotKind,
    /// A byte offset, or for `Shared` an index.
    pub at: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum SlotKind {
    Bool,
    Int,
    Float,
    /// The index of the variant, as a `u32`.
    Enum(Variants),
    /// A tag byte and then any value that owns nothing, `Unset` included.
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
            Type::Enum(variants) => Self::Enum(variants.clone()),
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
            Self::Bool => 1,
            Self::Float | Self::Enum(_) => 4,
            Self::Int => 8,
            Self::Tagged => TAGGED as u32,
        }
    }
}

/// Keys and node state. Every offset comes from the tree that the memory was laid out for.
#[derive(Debug, Default)]
#[repr(C)]
pub(crate) struct Memory {
    pub bytes: Box<[u8]>,
    pub shared: Box<[Value]>,
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), shared: self.shared.clone() }
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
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

impl Scope for KeyStore<'_> {
    #[inline]
    fn key(&self, key: KeyId) -> Value {
        self.memory.load(&self.slots[key as usize])
    }

    fn entity(&self) -> Entity {
        self.entity
    }
}

macro_rules! numbers {
    ($($ty:ident $set:ident),+) => {$(
        #[inline]
        pub(crate) fn $ty(&self, at: u32) -> $ty {
            let mut raw = [0; size_of::<$ty>()];
            raw.copy_from_slice(&self.bytes[at as usize..at as usize + size_of::<$ty>()]);
            $ty::from_le_bytes(raw)
        }

        #[inline]
        pub(crate) fn $set(&mut self, at: u32, value: $ty) {
            let raw = value.to_le_bytes();
            self.bytes[at as usize..at as usize + raw.len()].copy_from_slice(&raw);
        }
    )+};
}

/// A turn uses little of a larger block.
const PRELOADED_LINES: usize = 12;

/// The size of a tagged value, and its tags.
const TAGGED: usize = 13;
const UNSET: u8 = 0;
const BOOL: u8 = 1;
const INT: u8 = 2;
const FLOAT: u8 = 3;
const VEC3: u8 = 4;
const ENTITY: u8 = 5;

impl Memory {
    numbers!(u8 set_u8, u32 set_u32, u64 set_u64, i64 set_i64, f32 set_f32);

    #[inline(always)]
    fn vec3(&self, at: u32) -> [f32; 3] {
        let (words, _) = self.bytes[at as usize..][..12].as_chunks();
        [f32::from_le_bytes(words[0]), f32::from_le_bytes(words[1]), f32::from_le_bytes(words[2])]
    }

    /// The name that an enum's slot holds.
    #[inline]
    pub(crate) fn variant<'a>(&self, slot: &'a Slot) -> Option<&'a Text> {
        let SlotKind::Enum(all) = &slot.kind else { return None };
        Some(&all.names()[self.u32(slot.at) as usize])
    }

    #[inline]
    pub(crate) fn load(&self, slot: &Slot) -> Value {
        let at = slot.at;
        match &slot.kind {
            SlotKind::Bool => Value::Bool(self.u8(at) != 0),
            SlotKind::Int => Value::Int(self.i64(at)),
            SlotKind::Float => Value::Float(self.f32(at)),
            SlotKind::Enum(variants) => {
                Value::Enum(variants.names()[self.u32(at) as usize].clone())
            }
            SlotKind::Shared => self.shared[at as usize].clone(),
            SlotKind::Tagged => match self.u8(at) {
                BOOL => Value::Bool(self.u8(at + 1) != 0),
                INT => Value::Int(self.i64(at + 1)),
                FLOAT => Value::Float(self.f32(at + 1)),
                VEC3 => Value::Vec3(self.vec3(at + 1)),
                ENTITY => Value::Entity(Entity(self.u64(at + 1))),
                _ => Value::Unset,
            },
        }
    }

    /// Whether the slot's value equals `value`.
    #[inline(always)]
    pub(crate) fn holds(&self, slot: &Slot, value: &Value) -> bool {
        let at = slot.at;
        match (&slot.kind, value) {
            (SlotKind::Bool, &Value::Bool(value)) => (self.u8(at) != 0) == value,
            (SlotKind::Int, &Value::Int(value)) => self.i64(at) == value,
            (SlotKind::Float, &Value::Float(value)) => self.f32(at) == value,
            (SlotKind::Enum(all), Value::Enum(name)) => all.names()[self.u32(at) as usize] == *name,
            (SlotKind::Shared, _) => self.shared[at as usize] == *value,
            (SlotKind::Tagged, &Value::Vec3(point)) => {
                self.u8(at) == VEC3 && self.vec3(at + 1) == point
            }
            _ => self.load(slot) == *value,
        }
    }

    /// `value` has the slot's type: the loader or `Type::admit` has seen to that.
    #[inline]
    pub(crate) fn store(&mut self, slot: &Slot, value: &Value) {
        let at = slot.at;
        match (&slot.kind, value) {
            (SlotKind::Bool, &Value::Bool(value)) => self.set_u8(at, value.into()),
            (SlotKind::Int, &Value::Int(value)) => self.set_i64(at, value),
            (SlotKind::Float, &Value::Float(value)) => self.set_f32(at, value),
            (SlotKind::Enum(all), Value::Enum(name)) => {
                self.set_u32(at, all.index_of(name).unwrap_or(0))
            }
            (SlotKind::Shared, _) => self.shared[at as usize].clone_from(value),
            (SlotKind::Tagged, _) => self.store_tagged(at, value),
            _ => debug_assert!(false, "{value} does not fit {slot:?}"),
        }
    }

    #[inline]
    fn store_tagged(&mut self, at: u32, value: &Value) {
        let (tag, rest) = self.bytes[at as usize..][..TAGGED].split_at_mut(1);
        let mut put = |at: usize, bytes: &[u8]| rest[at..at + bytes.len()].copy_from_slice(bytes);
        tag[0] = match *value {
            Value::Bool(value) => {
                put(0, &[value.into()]);
                BOOL
            }
            Value::Int(value) => {
                put(0, &value.to_le_bytes());
                INT
            }
            Value::Float(value) => {
                put(0, &value.to_le_bytes());
                FLOAT
            }
            Value::Vec3([x, y, z]) => {
                put(0, &x.to_le_bytes());
                put(4, &y.to_le_bytes());
                put(8, &z.to_le_bytes());
                VEC3
            }
            Value::Entity(Entity(id)) => {
                put(0, &id.to_le_bytes());
                ENTITY
            }
            _ => UNSET,
        };
    }

    /// Reads a byte of each cache line, so that the processor fetches them all at once.
    #[inline]
    pub(crate) fn preload(&self) -> u8 {
        let lines = self.bytes.iter().step_by(64).take(PRELOADED_LINES);
        lines.fold(self.shared.first().is_some_and(Value::is_set).into(), |all, byte| all | byte)
    }
}
