//! Hashes that are the same on every platform, which `std`'s are not.

use crate::value::{Entity, Value};

/// 64-bit FNV-1a. Snapshots store its results, so it never changes.
#[derive(Clone, Copy)]
pub(crate) struct Fnv(u64);

impl Fnv {
    pub(crate) const fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub(crate) const fn bytes(mut self, bytes: &[u8]) -> Self {
        let mut at = 0;
        while at < bytes.len() {
            self.0 = (self.0 ^ bytes[at] as u64).wrapping_mul(0x0100_0000_01b3);
            at += 1;
        }
        self
    }

    pub(crate) const fn number(self, number: u64) -> Self {
        self.bytes(&number.to_le_bytes())
    }

    /// Ends with a byte that UTF-8 never holds, so that "ab", "c" differs from "a", "bc".
    pub(crate) const fn text(self, text: &str) -> Self {
        self.bytes(text.as_bytes()).bytes(&[0xff])
    }

    /// Hashes the items and how many there are.
    pub(crate) fn each<T>(
        self,
        items: impl IntoIterator<Item = T>,
        mut add: impl FnMut(Self, T) -> Self,
    ) -> Self {
        let (hash, count) =
            items.into_iter().fold((self, 0), |(hash, count), item| (add(hash, item), count + 1));
        hash.number(count)
    }

    pub(crate) fn value(self, value: &Value) -> Self {
        let float = |hash: Self, number: &f32| hash.bytes(&number.to_le_bytes());
        match value {
            Value::Unset => self.bytes(b"u"),
            Value::Bool(value) => self.bytes(if *value { b"t" } else { b"f" }),
            Value::Int(number) => self.bytes(b"i").number(*number as u64),
            Value::Float(number) => float(self.bytes(b"n"), number),
            Value::Text(text) => self.bytes(b"s").text(text),
            Value::Enum(name) => self.bytes(b"e").text(name),
            Value::Vec3(axes) => axes.iter().fold(self.bytes(b"v"), float),
            Value::Entity(Entity(id)) => self.bytes(b"o").number(*id),
            Value::List(items) => self.bytes(b"l").each(items.iter(), Self::value),
        }
    }

    pub(crate) const fn finish(self) -> u64 {
        self.0
    }
}

/// Takes a word at a time. No file stores its results.
#[derive(Clone, Copy)]
pub(crate) struct WordHash(u64);

impl WordHash {
    pub(crate) const fn new() -> Self {
        Self(0x243f_6a88_85a3_08d3)
    }

    /// Folds the halves of a wide product, so that each bit of the word reaches all of the hash.
    #[inline]
    pub(crate) fn number(self, number: u64) -> Self {
        let product = u128::from(self.0 ^ number) * 0x9e37_79b9_7f4a_7c15;
        Self((product as u64 ^ (product >> 64) as u64).wrapping_add(Self::new().0))
    }

    /// Their count is hashed too.
    #[inline]
    pub(crate) fn bytes(self, bytes: &[u8]) -> Self {
        let (words, rest) = bytes.as_chunks();
        let hash = words.iter().fold(self, |hash, &word| hash.number(u64::from_le_bytes(word)));
        hash.number(
            rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
                | (bytes.len() as u64) << 56,
        )
    }

    #[inline]
    pub(crate) fn text(self, text: &str) -> Self {
        self.bytes(text.as_bytes())
    }

    #[inline]
    pub(crate) fn finish(self) -> u64 {
        self.0
    }
}
