//! Stored forms that survive any text format, for `#[serde(with = "portable")]`.
//!
//! JavaScript reads every number as a 64-bit float and writes -0 as 0, and TOML's integers are
//! signed. So in a text format, a number that they would change is written as a string.

use std::fmt;

use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::stored::{Stored, StoredList};
use super::{Entity, Text, Value};

/// The largest whole number that a 64-bit float tells from the next.
const LARGEST_SAFE: u64 = (1 << 53) - 1;

/// In a binary format, the form is written as the value itself is.
pub(crate) trait Portable: Serialize {
    type Form: Serialize + DeserializeOwned;

    fn to_form(&self) -> Self::Form;
    fn from_form(form: Self::Form) -> Self;
}

pub(crate) fn serialize<T: Portable, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() { value.to_form().serialize(to) } else { value.serialize(to) }
}

pub(crate) fn deserialize<'de, T: Portable, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    T::Form::deserialize(from).map(T::from_form)
}

pub(crate) struct Number(pub u64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.0 > LARGEST_SAFE { to.collect_str(&self.0) } else { to.serialize_u64(self.0) }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            from.deserialize_any(NumberVisitor).map(Self)
        } else {
            u64::deserialize(from).map(Self)
        }
    }
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number of 64 bits")
    }

    fn visit_u64<E>(self, number: u64) -> Result<u64, E> {
        Ok(number)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<u64, E> {
        number.try_into().map_err(|_| E::invalid_value(de::Unexpected::Signed(number), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<u64, E> {
        text.parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Entity")]
pub(crate) struct EntityForm(Number);

pub(crate) struct ValueForm(Value);

impl Serialize for ValueForm {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if is_safe(&self.0) {
            return self.0.serialize(to);
        }
        let text = ron::to_string(&self.0).map_err(serde::ser::Error::custom)?;
        Stored::<(), _>::Exact(text).serialize(to)
    }
}

impl<'de> Deserialize<'de> for ValueForm {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let stored = Stored::<StoredList, String>::deserialize(from)?;
        stored.into_value(|text| ron::from_str(&text).map_err(de::Error::custom)).map(Self)
    }
}

fn is_safe(value: &Value) -> bool {
    // Outside this range, a float's shortest digits can round to its neighbour by way of an `f64`.
    let float = |number: &f32| number.to_bits() == 0 || (1e-9..1e15).contains(&number.abs());
    match value {
        Value::Int(number) => number.unsigned_abs() <= LARGEST_SAFE,
        Value::Entity(Entity(id)) => *id <= LARGEST_SAFE,
        Value::Float(number) => float(number),
        Value::Vec3(axes) => axes.iter().all(float),
        Value::List(items) => items.iter().all(is_safe),
        Value::Unset | Value::Bool(_) | Value::Text(_) | Value::Enum(_) => true,
    }
}

/// Implements [`Portable`] from the two conversions.
macro_rules! portable {
    ($(<$($part:ident),*> $ty:ty as $form:ty: $to:expr, $from:expr;)+) => {$(
        impl<$($part: Portable),*> Portable for $ty {
            type Form = $form;

            fn to_form(&self) -> $form {
                ($to as fn(&Self) -> $form)(self)
            }

            fn from_form(form: $form) -> Self {
                ($from as fn($form) -> Self)(form)
            }
        }
    )+};
}

portable! {
    <> u32 as u32: |number| *number, |number| number;
    <> Text as Text: Text::clone, |text| text;
    <> u64 as Number: |number| Number(*number), |form| form.0;
    <> Entity as EntityForm: |entity| EntityForm(Number(entity.0)), |form| Entity(form.0.0);
    <> Value as ValueForm: |value| ValueForm(value.clone()), |form| form.0;
    <A> Vec<A> as Vec<A::Form>:
        |all| all.iter().map(A::to_form).collect(),
        |all| all.into_iter().map(A::from_form).collect();
    <A, B> (A, B) as (A::Form, B::Form):
        |(a, b)| (a.to_form(), b.to_form()),
        |(a, b)| (A::from_form(a), B::from_form(b));
    <A, B, C> (A, B, C) as (A::Form, B::Form, C::Form):
        |(a, b, c)| (a.to_form(), b.to_form(), c.to_form()),
        |(a, b, c)| (A::from_form(a), B::from_form(b), C::from_form(c));
}
