//! Ports, and the handles through which a task uses them.

use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use crate::hash::Fnv;
use crate::value::{Data, Type, Value};

/// Which way a value passes through a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// The tree gives an expression, and the task reads its value.
    In,
    /// The tree names a key, and the task writes it.
    Out,
    /// The tree names a key, and the task reads and writes it.
    InOut,
}

/// One port of a task. Where a name is all that it needs, a `&str` will do.
#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    name: String,
    doc: String,
    key: Option<String>,
    pub(crate) direction: Direction,
    pub(crate) ty: Option<Type>,
    pub(crate) optional: bool,
    pub(crate) default: Option<Value>,
    /// For an input of `Int`s: the least and the greatest that the task can take.
    pub(crate) range: Option<(i64, i64)>,
    /// It is an optional input whose handle's type has no room for an undefined value.
    pub(super) needs_option: bool,
}

impl Port {
    /// A required port.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            doc: String::new(),
            key: None,
            direction: Direction::In,
            ty: None,
            optional: false,
            default: None,
            range: None,
            needs_option: false,
        }
    }

    /// Describes the port, for `ronwood nodes`.
    #[must_use]
    pub fn with_doc(mut self, doc: impl Into<String>) -> Self {
        self.doc = doc.into();
        self
    }

    /// The value of an input that a tree leaves out.
    #[must_use]
    pub fn with_default(mut self, value: impl Into<Value>) -> Self {
        self.default = Some(value.into());
        self
    }

    /// The key that the port uses when a tree leaves it out. If the tree has no such key, the
    /// port falls back on its default or on being optional.
    #[must_use]
    pub fn with_key(mut self, key: impl Into<String>) -> Self {
        self.key = Some(key.into());
        self
    }

    /// Gives the type where the Rust type does not: an enum, a [`List`](crate::List) or a
    /// [`Value`].
    #[must_use]
    pub fn with_type(mut self, ty: Type) -> Self {
        self.ty = Some(ty);
        self
    }

    /// Limits an input of `Int`s, or each element of a list of them. A constant outside the range
    /// is refused at load, and any other value outside it fails the task's node. The limits of the
    /// Rust type apply too.
    #[must_use]
    pub fn with_range(mut self, range: RangeInclusive<i64>) -> Self {
        self.range = Some(range.into_inner());
        self
    }

    /// Lets a tree leave the port out. An optional input may also be undefined, so it must be
    /// read as an `Option` or a [`Value`]. What is written to an output that was left out is
    /// dropped.
    #[must_use]
    pub fn optional(mut self) -> Self {
        self.optional = true;
        self
    }

    /// The name that trees use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the port is for.
    pub fn doc(&self) -> &str {
        &self.doc
    }

    /// Whether the task reads it, writes it or both.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// The type. A port that has been given none answers `Bool`, and no tree can use its task.
    pub fn value_type(&self) -> &Type {
        self.ty.as_ref().unwrap_or(&Type::Bool)
    }

    /// See [`Port::optional`].
    pub fn is_optional(&self) -> bool {
        self.optional
    }

    /// See [`Port::with_default`].
    pub fn default_value(&self) -> Option<&Value> {
        self.default.as_ref()
    }

    /// See [`Port::with_key`].
    pub fn default_key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// Why the task cannot take a value of the port's type, if it cannot.
    pub(crate) fn out_of_range(&self, value: &Value) -> Option<String> {
        let (min, max) = self.range?;
        let numbers =
            if let Value::List(list) = value { list } else { std::slice::from_ref(value) };
        let outside =
            numbers.iter().find(|it| matches!(it, Value::Int(it) if !(min..=max).contains(it)))?;
        Some(format!("`{}` must be from {min} to {max}, but is {outside}", self.name))
    }

    pub(crate) fn fault(&self) -> Option<String> {
        let Some(ty) = &self.ty else {
            return Some("it needs `Port::with_type`".into());
        };
        if self.needs_option {
            return Some("an optional input must be read as an `Option`".into());
        }
        let element = if let Type::List(element) = ty { element } else { ty };
        let in_list = matches!(ty, Type::List(_));
        match (element, self.direction) {
            _ if self.range.is_some()
                && (*element != Type::Int || self.direction == Direction::Out) =>
            {
                Some("only an input of `Int`s can have a range".into())
            }
            _ if self.range.is_some_and(|(min, max)| min > max) => {
                Some("its range is empty".into())
            }
            (Type::List(_), _) => Some("a list cannot hold lists".into()),
            (Type::Place | Type::EnumWith(_), _) if in_list => {
                Some(format!("a list cannot hold {element}"))
            }
            (Type::Place, Direction::Out | Direction::InOut) => {
                Some("only an input can be a `Place`".into())
            }
            (Type::EnumWith(_), Direction::In | Direction::InOut) => {
                Some("only an output can be an `EnumWith`".into())
            }
            (Type::Enum(all) | Type::EnumWith(all), _) if all.names().is_empty() => {
                Some("an enum needs at least one variant".into())
            }
            (_, Direction::In) => {
                ty.admit(self.default.clone()?).map_or_else(Some, |it| self.out_of_range(&it))
            }
            _ => self.default.as_ref().map(|_| "only an input can have a default value".into()),
        }
    }
}

impl From<&str> for Port {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident $($more:ty)?) => {
        $(#[$doc])*
        pub struct $name<T>(pub(crate) u32, pub(crate) PhantomData<fn() -> T> $(, pub(crate) $more)?);

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $name<T> {}

        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.0).finish()
            }
        }
    };
}

handle! {
    /// A handle for reading a port, good only in the task whose signature made it.
    In
}

handle! {
    /// A handle for writing a port, good only in the task whose signature made it.
    Out Tag
}

/// Stands for one port of one task: a NUL, which no name has, and a hash of the two names in ASCII.
#[derive(Clone, Copy)]
pub(crate) struct Tag([u8; 8]);

impl Tag {
    pub(super) fn new(task: &str, port: &str) -> Self {
        Self((Fnv::new().text(task).text(port).finish() & 0x007f_7f7f_7f7f_7f7f).to_be_bytes())
    }

    pub(super) fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }
}

impl<T: Data> Out<T> {
    /// An output for [`Runtime::finish_with`](crate::Runtime::finish_with), which refuses it for
    /// another task's ticket. The text in it stands for this port there, and means nothing else.
    pub fn with(&self, value: T) -> (&str, Value) {
        (self.2.as_str(), value.into())
    }
}
