//! Values in traces and snapshots. The order of the variants is part of binary snapshots.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Entity, List, Text, Value};

/// `L` is what a list holds, and `X` what `Exact` does. Reading ends in `Nothing`, so no input can
/// nest without bound.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Value")]
pub(super) enum Stored<L, X = Nothing> {
    Unset,
    Bool(bool),
    Int(i64),
    Float(f32),
    Text(Text),
    Enum(Text),
    Vec3(f32, f32, f32),
    Entity(#[serde(with = "super::entity_map")] u64),
    List(L),
    /// The value in RON. Only its [portable](super::portable) form has this.
    Exact(X),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Nothing {}

pub(super) type StoredList = Vec<Stored<Nothing>>;

impl<L: Elements, X> Stored<L, X> {
    pub(super) fn into_value<E>(
        self,
        exact: impl FnOnce(X) -> Result<Value, E>,
    ) -> Result<Value, E> {
        Ok(match self {
            Self::Unset => Value::Unset,
            Self::Bool(value) => Value::Bool(value),
            Self::Int(value) => Value::Int(value),
            Self::Float(value) => Value::Float(value),
            Self::Text(text) => Value::Text(text),
            Self::Enum(name) => Value::Enum(name),
            Self::Vec3(x, y, z) => Value::Vec3([x, y, z]),
            Self::Entity(id) => Value::Entity(Entity(id)),
            Self::List(items) => Value::List(items.into_list()),
            Self::Exact(text) => exact(text)?,
        })
    }
}

impl<L: Elements> Stored<L> {
    fn into_plain_value(self) -> Value {
        let Ok(value) = self.into_value::<Nothing>(Err);
        value
    }
}

pub(super) trait Elements {
    fn into_list(self) -> List;
}

impl Elements for Nothing {
    fn into_list(self) -> List {
        match self {}
    }
}

impl Elements for StoredList {
    fn into_list(self) -> List {
        self.into_iter().map(Stored::into_plain_value).collect()
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored: Stored<_> = match self {
            Self::Unset => Stored::Unset,
            Self::Bool(value) => Stored::Bool(*value),
            Self::Int(value) => Stored::Int(*value),
            Self::Float(value) => Stored::Float(*value),
            Self::Text(text) => Stored::Text(text.clone()),
            Self::Enum(name) => Stored::Enum(name.clone()),
            Self::Vec3([x, y, z]) => Stored::Vec3(*x, *y, *z),
            Self::Entity(Entity(id)) => Stored::Entity(*id),
            Self::List(items) => Stored::List(&items[..]),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::<StoredList>::deserialize(deserializer).map(Stored::into_plain_value)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}
