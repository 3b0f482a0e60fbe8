//! A hash of all that serde can see of a value.
//!
//! Every format leaves something out, such as `Some` or a newtype, and so cannot tell whether it
//! has lost it. A map's entries may come in any order, so that two equal hash maps have one digest.

use std::fmt;

use serde::ser::{self, Serialize};

use crate::hash::WordHash;

/// The error is the value's own, if it refuses to be serialized.
pub(super) fn digest<T: Serialize + ?Sized>(value: &T, lists: Lists) -> Result<u64, Refusal> {
    value.serialize(Digest { hash: WordHash::new(), lists, key: 0, entries: 0 })
}

/// Whether the order of a list's elements counts. Serde sees a hash set as a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lists {
    Ordered,
    Unordered,
}

#[derive(Debug)]
pub(super) struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

impl ser::Error for Refusal {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

struct Digest {
    hash: WordHash,
    lists: Lists,
    /// For a map, the digest of the key whose value comes next.
    key: u64,
    /// The sum of the digests of the parts whose order does not count.
    entries: u64,
}

type Done = Result<u64, Refusal>;

impl Digest {
    /// Begins a value of this kind, with these names.
    fn of(self, kind: &str, names: &[&str]) -> Self {
        Self { hash: names.iter().fold(self.hash.text(kind), |hash, name| hash.text(name)), ..self }
    }

    fn add_unordered<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        self.entries = self.entries.wrapping_add(
            WordHash::new().number(self.key).number(digest(value, self.lists)?).finish(),
        );
        Ok(())
    }

    fn add<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<(), Refusal> {
        self.hash = self.hash.text(name).number(digest(value, self.lists)?);
        Ok(())
    }

    fn around<T: Serialize + ?Sized>(mut self, value: &T) -> Done {
        self.add("", value)?;
        self.finish()
    }

    fn finish(self) -> Done {
        Ok(self.hash.number(self.entries).finish())
    }
}

macro_rules! numbers {
    ($($method:ident $ty:ty),+) => {$(
        fn $method(self, number: $ty) -> Done {
            Ok(self.hash.text(stringify!($ty)).bytes(&number.to_le_bytes()).finish())
        }
    )+};
}

impl ser::Serializer for Digest {
    type Ok = u64;
    type Error = Refusal;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    numbers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);
    numbers!(serialize_i128 i128, serialize_u128 u128);

    // Neither a text format nor every processor keeps the bits of a NaN.
    fn serialize_f32(self, number: f32) -> Done {
        self.of("f32", &[]).around(&(!number.is_nan()).then_some(number.to_bits()))
    }

    fn serialize_f64(self, number: f64) -> Done {
        self.of("f64", &[]).around(&(!number.is_nan()).then_some(number.to_bits()))
    }

    fn serialize_bool(self, value: bool) -> Done {
        self.of(if value { "true" } else { "false" }, &[]).finish()
    }

    fn serialize_char(self, value: char) -> Done {
        self.of("char", &[]).around(&u32::from(value))
    }

    fn serialize_str(self, text: &str) -> Done {
        self.of("str", &[text]).finish()
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Done {
        Ok(self.hash.text("bytes").bytes(bytes).finish())
    }

    fn serialize_none(self) -> Done {
        self.of("none", &[]).finish()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.of("some", &[]).around(value)
    }

    fn serialize_unit(self) -> Done {
        self.of("unit", &[]).finish()
    }

    fn serialize_unit_struct(self, name: &str) -> Done {
        self.of("unit", &[name]).finish()
    }

    fn serialize_unit_variant(self, name: &str, _: u32, variant: &str) -> Done {
        self.of("unit", &[name, variant]).finish()
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Done {
        self.of("newtype", &[name]).around(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Done {
        self.of("newtype", &[name, variant]).around(value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Refusal> {
        Ok(self.of("list", &[]))
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Refusal> {
        Ok(self.of("tuple", &[]))
    }

    fn serialize_tuple_struct(self, name: &str, _: usize) -> Result<Self, Refusal> {
        Ok(self.of("tuple", &[name]))
    }

    fn serialize_tuple_variant(
        self,
        name: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Self, Refusal> {
        Ok(self.of("tuple", &[name, variant]))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Refusal> {
        Ok(self.of("map", &[]))
    }

    fn serialize_struct(self, name: &str, _: usize) -> Result<Self, Refusal> {
        Ok(self.of("struct", &[name]))
    }

    fn serialize_struct_variant(
        self,
        name: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Self, Refusal> {
        Ok(self.of("struct", &[name, variant]))
    }
}

macro_rules! compounds {
    ($($compound:ident::$method:ident($($name:ident)?)),+) => {$(
        impl ser::$compound for Digest {
            type Ok = u64;
            type Error = Refusal;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &str,)? value: &T) -> Result<(), Refusal> {
                self.add([$($name,)? ""][0], value)
            }

            fn end(self) -> Done {
                self.finish()
            }
        }
    )+};
}

compounds! {
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(), SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(name), SerializeStructVariant::serialize_field(name)
}

impl ser::SerializeSeq for Digest {
    type Ok = u64;
    type Error = Refusal;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        if self.lists == Lists::Ordered { self.add("", value) } else { self.add_unordered(value) }
    }

    fn end(self) -> Done {
        self.finish()
    }
}

impl ser::SerializeMap for Digest {
    type Ok = u64;
    type Error = Refusal;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Refusal> {
        digest(key, self.lists).map(|key| self.key = key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refusal> {
        self.add_unordered(value)
    }

    fn end(self) -> Done {
        self.finish()
    }
}
