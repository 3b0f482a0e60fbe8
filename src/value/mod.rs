//! Values and their types.

mod data;
mod entity_map;
mod enums;
pub(crate) mod portable;
mod stored;
mod types;

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

pub use data::Data;
pub(crate) use entity_map::EntityMap;
pub use enums::Enum;
pub use types::{Type, Variants};

/// What a key or a port holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
// With a narrower tag, a value is moved in odd pieces, which stalls the processor.
#[repr(u32)]
pub enum Value {
    /// An unset `Vec3` or `Entity`, or an undefined expression.
    #[default]
    Unset,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A finite number.
    Float(f32),
    /// Text.
    Text(Text),
    /// A variant of an enum, by name. [`Value::Text`] is accepted in its place.
    Enum(Text),
    /// A point or a direction. Y is up.
    Vec3([f32; 3]),
    /// One of the game's things.
    Entity(Entity),
    /// Values of one type, which is not a list.
    List(List),
}

/// The game's own id for one of its things.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
pub struct Entity(#[serde(with = "entity_map")] pub u64);

/// The value of a port that takes either a point or an entity.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Place {
    /// A fixed point.
    Point([f32; 3]),
    /// Wherever that entity is.
    Entity(Entity),
}

/// Shared, immutable text: cloning it does not allocate.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(Arc<String>);

/// A shared list: cloning it does not allocate. Build one with `collect`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List(Arc<Vec<Value>>);

impl Value {
    /// False only for [`Value::Unset`].
    #[inline]
    pub fn is_set(&self) -> bool {
        !matches!(self, Self::Unset)
    }

    /// Whether both are unset, or share one text or list.
    #[inline]
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) | (Self::Enum(a), Self::Enum(b)) => {
                Arc::ptr_eq(&a.0, &b.0)
            }
            (Self::List(a), Self::List(b)) => Arc::ptr_eq(&a.0, &b.0),
            _ => !self.is_set() && !other.is_set(),
        }
    }

    /// An `Int` or a `Float`, as a `Float`.
    pub(crate) fn number(&self) -> Option<f32> {
        match *self {
            Self::Int(number) => Some(number as f32),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }
}

impl Text {
    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl List {
    /// The most elements that a list holds.
    pub(crate) const LIMIT: usize = 65_535;

    /// The elements, copied first if anyone else holds them.
    pub(crate) fn edit(&mut self) -> &mut Vec<Value> {
        Arc::make_mut(&mut self.0)
    }

    /// The elements, if nobody else holds them.
    pub(crate) fn unshared(&mut self) -> Option<&mut Vec<Value>> {
        Arc::get_mut(&mut self.0)
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq<&str> for Text {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Arc::new(text))
    }
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0
    }
}

impl<T: Into<Value>> FromIterator<T> for List {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(Arc::new(items.into_iter().map(Into::into).collect()))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

/// The value as a designer would write it: `2.5`, `"Rex"`, `Calm`, `(1, 0, 2)`, `Entity(7)`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset => f.write_str("unset"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Enum(variant) => write!(f, "{}", variant.escape_debug()),
            Self::Vec3([x, y, z]) => write!(f, "({x}, {y}, {z})"),
            Self::Entity(Entity(id)) => write!(f, "Entity({id})"),
            Self::List(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
                }
                f.write_str("]")
            }
        }
    }
}
