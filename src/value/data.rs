//! Rust types that stand for values.

use super::{Entity, List, Place, Text, Type, Value};

/// A Rust type that a key or a port can be read as.
///
/// | In a tree | In Rust |
/// |---|---|
/// | `Bool`, `Float` | `bool`, `f32` |
/// | `Int` | `i64`; or `i32`, `u32` or `usize`, for which a number out of range is an error |
/// | `Text` | [`Text`], which does not allocate, or `String` |
/// | `Enum` | The game's own [`Enum`](crate::Enum), or as `Text` |
/// | `Vec3`, `Entity`, `Place` | `[f32; 3]`, [`Entity`], [`Place`] |
/// | `List` | `Vec<T>`, or [`List`], which does not allocate |
/// | one that may be unset | `Option<T>` |
/// | any | [`Value`] |
pub trait Data: Into<Value> + sealed::Convert {}

pub(crate) mod sealed {
    use super::{Type, Value};

    pub trait Convert: Sized {
        const OPTIONAL: bool = false;
        /// The least and the greatest `Int` that it holds, if it does not hold all.
        const RANGE: Option<(i64, i64)> = None;

        /// `None` where the Rust type does not say.
        fn declared() -> Option<Type>;

        fn from_value(value: Value) -> Option<Self>;

        /// As `from_value` of that variant.
        #[inline]
        fn from_variant(name: &super::Text) -> Option<Self> {
            Self::from_value(Value::Enum(name.clone()))
        }
    }
}

macro_rules! data {
    ($($rust:ty: $declared:expr, { $($pattern:pat => $read:expr),+ };)+) => {$(
        impl Data for $rust {}

        impl sealed::Convert for $rust {
            fn declared() -> Option<Type> {
                $declared
            }

            #[inline]
            fn from_value(value: Value) -> Option<Self> {
                #[allow(unreachable_patterns, reason = "`Value` itself takes everything")]
                match value {
                    $($pattern => Some($read),)+
                    _ => None,
                }
            }
        }
    )+};
}

data! {
    bool: Some(Type::Bool), { Value::Bool(value) => value };
    i64: Some(Type::Int), { Value::Int(value) => value };
    f32: Some(Type::Float), { Value::Float(value) => value, Value::Int(value) => value as f32 };
    Text: Some(Type::Text), { Value::Text(text) | Value::Enum(text) => text };
    String: Some(Type::Text), { Value::Text(text) | Value::Enum(text) => text.to_string() };
    [f32; 3]: Some(Type::Vec3), { Value::Vec3(value) => value };
    Entity: Some(Type::Entity), { Value::Entity(value) => value };
    Place: Some(Type::Place), {
        Value::Vec3(point) => Place::Point(point), Value::Entity(entity) => Place::Entity(entity)
    };
    List: None, { Value::List(list) => list };
    Value: None, { value => value };
}

macro_rules! narrow_integers {
    ($($rust:ty),+) => {$(
        impl Data for $rust {}

        impl sealed::Convert for $rust {
            const RANGE: Option<(i64, i64)> = Some((
                <$rust>::MIN as i64,
                if (<$rust>::MAX as i64) < 0 { i64::MAX } else { <$rust>::MAX as i64 },
            ));

            fn declared() -> Option<Type> {
                Some(Type::Int)
            }

            #[inline]
            fn from_value(value: Value) -> Option<Self> {
                i64::from_value(value)?.try_into().ok()
            }
        }
    )+};
}

narrow_integers!(i32, u32, usize);

impl<T: Data> Data for Option<T> {}

impl<T: Data> sealed::Convert for Option<T> {
    const OPTIONAL: bool = true;
    const RANGE: Option<(i64, i64)> = T::RANGE;

    fn declared() -> Option<Type> {
        T::declared()
    }

    fn from_value(value: Value) -> Option<Self> {
        if value.is_set() { T::from_value(value).map(Some) } else { Some(None) }
    }
}

impl<T: Data> Data for Vec<T> {}

impl<T: Data> sealed::Convert for Vec<T> {
    const RANGE: Option<(i64, i64)> = T::RANGE;

    fn declared() -> Option<Type> {
        T::declared().map(|element| Type::List(Box::new(element)))
    }

    fn from_value(value: Value) -> Option<Self> {
        List::from_value(value)?.iter().cloned().map(T::from_value).collect()
    }
}

macro_rules! into_value {
    ($($name:ident: $rust:ty => $value:expr;)+) => {$(
        impl From<$rust> for Value {
            #[inline]
            fn from($name: $rust) -> Self {
                $value
            }
        }
    )+};
}

// `i32` and `f64` are what a bare `3` and `2.5` are in Rust.
into_value! {
    value: bool => Value::Bool(value);
    value: i32 => Value::Int(value.into());
    value: i64 => Value::Int(value);
    value: u32 => Value::Int(value.into());
    // What is too large for an `Int` becomes a `Float`, which an `Int` key refuses.
    value: usize => i64::try_from(value).map_or(Value::Float(value as f32), Value::Int);
    value: f32 => Value::Float(value);
    value: f64 => Value::Float(value as f32);
    text: &str => Value::Text(text.into());
    text: String => Value::Text(text.into());
    text: Text => Value::Text(text);
    value: [f32; 3] => Value::Vec3(value);
    entity: Entity => Value::Entity(entity);
    list: List => Value::List(list);
    place: Place => match place {
        Place::Point(point) => Value::Vec3(point),
        Place::Entity(entity) => Value::Entity(entity),
    };
}

/// The payload of an event that has none.
impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Unset
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unset, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().collect())
    }
}
