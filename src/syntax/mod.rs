//! RON text as a tree of values with their places.
//!
//! [`Syntax::parse`] knows nothing of any one format. A [`Reader`] then picks a format's parts out
//! of the result and reports what does not fit.

mod cursor;
mod errors;
mod parse;
mod reader;

use crate::error::Result;
use crate::source::{Source, Span};

pub(crate) use cursor::is_word;
pub(crate) use reader::listed;
pub use reader::{NamedValue, Reader, did_you_mean};
#[cfg(feature = "unstable-tools")]
pub use {
    cursor::Cursor,
    errors::{Expected, ParseState},
};

/// A RON value and its place. `Some(x)` is read as `x`.
#[derive(Clone, Debug)]
pub struct Syntax {
    /// From its first character to its last, without the comments around it.
    pub span: Span,
    /// What it is.
    pub form: Form,
}

/// The kinds of RON value.
#[derive(Clone, Debug)]
pub enum Form {
    /// `true` or `false`.
    Bool(bool),
    /// Anything from `i64::MIN` to `u64::MAX`.
    Int(i128),
    /// The number at both widths, each rounded once from the text. It may not be finite.
    Float(f64, f32),
    /// A string, with its escapes resolved.
    Text(Box<str>),
    /// `[a, b]`.
    List(Box<[Syntax]>),
    /// `{key: value}`, repeats included.
    Map(Box<[(Syntax, Syntax)]>),
    /// `(a, b)` or `()`.
    Tuple(Box<[Syntax]>),
    /// `Name`, `Name(a, b)`, `Name(field: a)` or `(field: a)`.
    Call(Box<CallSyntax>),
}

/// A name with its arguments.
#[derive(Clone, Debug)]
pub struct CallSyntax {
    /// Empty, and placed at the bracket, in `(field: a)`.
    pub name: Name,
    /// `Name` and `Name()` both have none by position.
    pub arguments: Arguments,
}

/// An identifier, without any `r#`.
#[derive(Clone, Debug)]
pub struct Name {
    /// The identifier.
    pub text: Box<str>,
    /// Where it is.
    pub span: Span,
}

impl Name {
    /// Whether it is written with `r#`, which makes a plain name of `true` or `None`.
    fn is_raw(&self) -> bool {
        self.span.range().len() == "r#".len() + self.text.len()
    }
}

/// What is between a call's brackets.
#[derive(Clone, Debug)]
pub enum Arguments {
    /// `(a, b)`.
    Positional(Box<[Syntax]>),
    /// `(field: a)`, repeats included.
    Named(Box<[(Name, Syntax)]>),
}

impl Syntax {
    /// How deep brackets nest. A tree of the most levels needs three for each.
    pub const DEPTH_LIMIT: usize = 512;
    /// How many values and names a file holds, which bounds the memory that reading it takes.
    pub const VALUE_LIMIT: usize = 1_500_000;

    /// Reads a whole file. The error has one diagnostic, for the first mistake.
    pub fn parse(source: &Source) -> Result<Self> {
        parse::parse(source)
    }

    /// The name of `Name` or `Name(...)`.
    pub fn name(&self) -> Option<&str> {
        match &self.form {
            Form::Call(call) if !call.name.text.is_empty() => Some(&call.name.text),
            _ => None,
        }
    }

    /// The place to point at: a call's name, or else the whole value.
    pub fn head(&self) -> Span {
        match &self.form {
            Form::Call(call) => call.name.span,
            _ => self.span,
        }
    }

    /// The contents of a string.
    pub fn as_text(&self) -> Option<&str> {
        match &self.form {
            Form::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The elements of a tuple, or the arguments of a call that gives them by position.
    pub fn positional(&self) -> Option<&[Syntax]> {
        match &self.form {
            Form::Tuple(items) => Some(items),
            Form::Call(call) => match &call.arguments {
                Arguments::Positional(items) => Some(items),
                Arguments::Named(_) => None,
            },
            _ => None,
        }
    }

    /// The arguments of a call that gives them by name; none for any other value.
    pub fn fields(&self) -> &[(Name, Syntax)] {
        match &self.form {
            Form::Call(call) => match &call.arguments {
                Arguments::Named(fields) => fields,
                Arguments::Positional(_) => &[],
            },
            _ => &[],
        }
    }

    /// The first argument of that name.
    pub fn field(&self, name: &str) -> Option<&Syntax> {
        self.fields().iter().find(|(field, _)| *field.text == *name).map(|(_, value)| value)
    }

    /// The name of `Name` or `Name()`.
    pub fn as_word(&self) -> Option<&str> {
        self.name().filter(|_| self.positional().is_some_and(<[_]>::is_empty))
    }

    /// Whether this is `None`, which leaves an optional argument out.
    pub fn is_none(&self) -> bool {
        self.as_word() == Some("None") && !self.is_raw()
    }

    fn is_raw(&self) -> bool {
        matches!(&self.form, Form::Call(call) if call.name.is_raw())
    }

    /// Completes "found ...".
    pub fn describe(&self) -> String {
        match &self.form {
            Form::Bool(value) => format!("`{value}`"),
            Form::Int(value) => format!("the number {value}"),
            Form::Float(value, _) => format!("the number {value:?}"),
            Form::Text(_) => "a string".into(),
            Form::List(_) => "a list".into(),
            Form::Map(_) => "a map".into(),
            Form::Tuple(items) if items.is_empty() => "`()`".into(),
            Form::Tuple(items) => format!("a tuple of {}", items.len()),
            Form::Call(call) => {
                let raw = if self.is_raw() { "r#" } else { "" };
                let arguments = if self.as_word().is_some() { "" } else { "(...)" };
                format!("`{raw}{}{arguments}`", call.name.text)
            }
        }
    }

    /// The `x` of `Some(x)`, and any other value as it is. With the extension
    /// `unwrap_variant_newtypes`, `Some` `shares` its brackets with a tuple or a struct in it.
    pub fn unwrap_some(mut self, shares: bool) -> Self {
        let Form::Call(call) = &mut self.form else { return self };
        match &mut call.arguments {
            _ if *call.name.text != *"Some" || call.name.is_raw() => {}
            Arguments::Positional(items) if items.len() == 1 => {
                return std::mem::take(items).into_vec().remove(0);
            }
            Arguments::Positional(items) if shares && !items.is_empty() => {
                self.form = Form::Tuple(std::mem::take(items));
            }
            Arguments::Named(_) if shares => call.name.text = "".into(),
            _ => {}
        }
        self
    }
}
