//! The game's own enums as values.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::data::sealed::Convert;
use super::{Data, Text, Type, Value, Variants};

/// An enum of the game's that can be a key, a port or a payload. Trees know its variants by name.
/// [`impl_enum!`](crate::impl_enum) writes this for an enum whose variants have the trees' names.
///
/// A tree that passes a port an enum with other variants does not load. For a key, see
/// [`Tree::check_key`](crate::Tree::check_key).
pub trait Enum: Copy + 'static {
    /// Every variant.
    const ALL: &'static [Self];

    /// The name that trees use.
    fn name(self) -> &'static str;
}

/// Implements [`Enum`]. It does not compile if a variant is left out.
///
/// ```
/// #[derive(Clone, Copy)]
/// enum Mood { Calm, Cross }
///
/// ronwood::impl_enum!(Mood { Calm, Cross });
/// const MOOD: ronwood::Key<Mood> = ronwood::Key::new("mood");
/// ```
#[macro_export]
macro_rules! impl_enum {
    ($name:ty { $($variant:ident),+ $(,)? }) => {
        impl $crate::Enum for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant)),+
                }
            }
        }
    };
}

impl<T: Enum> Data for T {}

impl<T: Enum> Convert for T {
    fn declared() -> Option<Type> {
        Some(Type::Enum(Variants::new(T::ALL.iter().map(|variant| variant.name()))))
    }

    #[inline]
    fn from_value(value: Value) -> Option<Self> {
        let (Value::Enum(name) | Value::Text(name)) = value else { return None };
        Self::from_variant(&name)
    }

    #[inline]
    fn from_variant(name: &Text) -> Option<Self> {
        T::ALL.iter().copied().find(|variant| *name == variant.name())
    }
}

impl<T: Enum> From<T> for Value {
    #[inline]
    fn from(variant: T) -> Self {
        Self::Enum(text_of(variant.name()))
    }
}

/// Allocates only the first time that a thread sees the name.
fn text_of(name: &'static str) -> Text {
    thread_local! {
        static TEXTS: RefCell<BTreeMap<(usize, usize), Text>> = const { RefCell::new(BTreeMap::new()) };
    }
    let place = (name.as_ptr().addr(), name.len());
    let kept = TEXTS
        .try_with(|texts| texts.borrow_mut().entry(place).or_insert_with(|| name.into()).clone());
    kept.unwrap_or_else(|_| name.into())
}
