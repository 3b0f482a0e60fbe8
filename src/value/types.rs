//! Types, and which values they admit.

use std::fmt;
use std::sync::Arc;

use super::{List, Text, Value};

/// The type of a key, a port or an expression.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Type {
    /// True or false.
    Bool,
    /// A 64-bit whole number.
    Int,
    /// A finite 32-bit number.
    Float,
    /// Text.
    Text,
    /// A point or a direction, or unset.
    Vec3,
    /// One of the game's things, or unset.
    Entity,
    /// For inputs: a `Vec3` or an `Entity`.
    Place,
    /// One of these variants.
    Enum(Variants),
    /// For a task's outputs: a key of any enum that has at least these variants.
    EnumWith(Variants),
    /// A list of any type but `List`, `Place` and `EnumWith`.
    List(Box<Type>),
}

/// The variants of an enum. Two are equal when they hold the same names, in whatever order.
#[derive(Clone, Debug)]
pub struct Variants(Arc<VariantNames>);

#[derive(Debug)]
struct VariantNames {
    declared: Vec<Text>,
    /// Indexes into `declared`, in the order of the names.
    sorted: Vec<u32>,
    /// The names in that order, each followed by a byte that UTF-8 never holds. The loader
    /// compares types very often, and this makes it one comparison.
    joined: Vec<u8>,
}

impl Variants {
    /// The first name is the variant that a key starts as.
    pub fn new<T: Into<Text>>(names: impl IntoIterator<Item = T>) -> Self {
        let declared: Vec<Text> = names.into_iter().map(Into::into).collect();
        let mut sorted: Vec<u32> = (0..declared.len() as u32).collect();
        sorted.sort_by_key(|&index| &declared[index as usize]);
        let joined = sorted
            .iter()
            .flat_map(|&index| declared[index as usize].bytes().chain([0xff]))
            .collect();
        Self(Arc::new(VariantNames { declared, sorted, joined }))
    }

    /// The names, as declared.
    #[inline]
    pub fn names(&self) -> &[Text] {
        &self.0.declared
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<u32> {
        let VariantNames { declared, sorted, .. } = &*self.0;
        let found = sorted.binary_search_by(|&index| declared[index as usize].as_str().cmp(name));
        found.ok().map(|at| sorted[at])
    }

    pub(crate) fn value_of(&self, name: &str) -> Option<Value> {
        self.index_of(name).map(|index| Value::Enum(self.names()[index as usize].clone()))
    }
}

impl PartialEq for Variants {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.joined == other.0.joined
    }
}

impl Type {
    /// What `Clear` writes, and what a key without an initial value starts as.
    pub(crate) fn start_value(&self) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Int => Value::Int(0),
            Self::Float => Value::Float(0.0),
            Self::Text => Value::Text(Text::default()),
            Self::Vec3 | Self::Entity | Self::Place => Value::Unset,
            Self::Enum(variants) | Self::EnumWith(variants) => {
                variants.names().first().cloned().map_or(Value::Unset, Value::Enum)
            }
            Self::List(_) => Value::List(List::default()),
        }
    }

    /// Checks a value from outside the tree, turning an `Int` into a `Float` and text into a
    /// variant where this type needs it. The error completes "cannot write `key`: ".
    #[inline]
    pub(crate) fn admit(&self, value: Value) -> Result<Value, String> {
        if self.admits_at_once(&value) { Ok(value) } else { self.convert(value) }
    }

    /// Whether `admit` would give the value back without a closer look.
    #[inline(always)]
    pub(crate) fn admits_at_once(&self, value: &Value) -> bool {
        match (value, self) {
            (Value::Bool(_), Self::Bool)
            | (Value::Int(_), Self::Int)
            | (Value::Text(_), Self::Text)
            | (Value::Entity(_), Self::Entity | Self::Place)
            | (Value::Unset, Self::Vec3 | Self::Entity | Self::Place) => true,
            (Value::Float(number), Self::Float) => number.is_finite(),
            (Value::Vec3(v), Self::Vec3 | Self::Place) => v.iter().all(|c| c.is_finite()),
            _ => false,
        }
    }

    /// Whether a value is of this type as it stands.
    pub(crate) fn fits(&self, value: &Value) -> bool {
        self.admit(value.clone()).is_ok_and(|admitted| admitted == *value)
    }

    fn convert(&self, value: Value) -> Result<Value, String> {
        match (self, &value) {
            (Self::Float, &Value::Int(number)) => Ok(Value::Float(number as f32)),
            (Self::Float, Value::Float(_)) | (Self::Vec3 | Self::Place, Value::Vec3(_)) => {
                Err(format!("{value} is not finite"))
            }
            (Self::Enum(all) | Self::EnumWith(all), Value::Enum(name) | Value::Text(name)) => {
                all.value_of(name).ok_or_else(|| format!("{name:?} is not a variant of {self}"))
            }
            (Self::List(_), Value::List(items)) if items.len() > List::LIMIT => {
                Err(format!("a list holds at most {} elements, the limit", List::LIMIT))
            }
            (Self::List(element), Value::List(items)) => {
                let admit = |item: &Value| match item {
                    Value::Unset => Err("an element of a list cannot be unset".to_owned()),
                    _ => element.admit(item.clone()),
                };
                if items.iter().all(|item| admit(item).is_ok_and(|admitted| admitted == *item)) {
                    return Ok(value);
                }
                items.iter().map(admit).collect::<Result<List, _>>().map(Value::List)
            }
            _ => Err(format!("expected {self}, found {value}")),
        }
    }
}

/// The type as it is declared in a file.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enum(variants) => write!(f, "Enum({:?})", variants.names()),
            Self::EnumWith(variants) => write!(f, "EnumWith({:?})", variants.names()),
            Self::List(element) => write!(f, "List({element})"),
            plain => write!(f, "{plain:?}"),
        }
    }
}
