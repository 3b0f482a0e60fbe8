//! One run of ron's deserializer. A [`Cursor`] keeps step with it, to choose what to ask for and
//! to note where each value is.

use std::borrow::Cow;
use std::fmt;
use std::panic::resume_unwind;
use std::thread;

use ron::extensions::Extensions;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::cursor::{Cursor, is_in_name};
use super::errors::{self, ParseState, SyntaxError};
use super::{Arguments, CallSyntax, Form, Name, Syntax};
use crate::error::{Error, Result};
use crate::source::{Source, Span};

/// ron recurses, with large frames in a debug build, so a file that nests deeper than this is
/// read again on a stack of its own.
const SHALLOW: usize = 48;
const DEEP_STACK: usize = 8 << 20;

/// How much of the caller's stack such a file may take where there are no threads, as on wasm,
/// whose stack is 1 MiB. An optimized build needs less for any file.
const SPARE_STACK: usize = 768 << 10;

pub(super) fn parse(source: &Source) -> Result<Syntax> {
    let read = match read(source, SHALLOW, usize::MAX) {
        Err(error) if error.too_deep => thread::scope(|scope| {
            let deep = || read(source, Syntax::DEPTH_LIMIT, usize::MAX);
            match thread::Builder::new().stack_size(DEEP_STACK).spawn_scoped(scope, deep) {
                Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                Err(_) => read(source, Syntax::DEPTH_LIMIT, SPARE_STACK),
            }
        }),
        read => read,
    };
    read.map_err(|error| Error::invalid(vec![error.into_diagnostic(source)]))
}

fn stack_position() -> usize {
    let local = 0_u8;
    std::hint::black_box(&raw const local).addr()
}

fn read(source: &Source, depth_limit: usize, stack_limit: usize) -> Result<Syntax, SyntaxError> {
    let text = source.text();
    let options = ron::Options::default().without_recursion_limit();
    let mut ron = ron::Deserializer::from_str_with_options(text, &options)
        .map_err(|error| errors::in_header(text, &error.code))?;
    let cursor = Cursor { text, at: text.len() - ron.remainder().len() };
    let (last, extensions) = (Span::default(), ron.extensions());
    let mut parser = RonParser {
        source,
        cursor,
        open: Vec::new(),
        last,
        values: 0,
        depth_limit,
        stack_start: stack_position(),
        stack_limit,
        extensions,
        error: None,
    };
    match parser.deserialize(&mut ron) {
        Ok(_) if parser.cursor.peek().is_some() => Err(errors::after_the_end(parser.cursor)),
        Ok(syntax) => Ok(syntax),
        Err(error) => Err(parser.error.take().unwrap_or_else(|| {
            errors::from_ron(&parser.state(), text.len() - ron.remainder().len(), &error)
        })),
    }
}

struct RonParser<'a> {
    source: &'a Source,
    cursor: Cursor<'a>,
    /// Where each bracket that is still open is.
    open: Vec<usize>,
    /// The value that ended last.
    last: Span,
    values: usize,
    depth_limit: usize,
    stack_start: usize,
    /// In bytes from `stack_start`.
    stack_limit: usize,
    extensions: Extensions,
    /// Why the parser stopped, since serde's errors carry only text.
    error: Option<SyntaxError>,
}

impl RonParser<'_> {
    fn stop<E: de::Error>(&mut self, error: SyntaxError) -> E {
        self.error = Some(error);
        E::custom("")
    }

    fn enter<E: de::Error>(&mut self) -> Result<(), E> {
        if self.open.len() == self.depth_limit {
            return Err(self.stop(errors::too_deep(self.cursor)));
        }
        if self.stack_start.abs_diff(stack_position()) > self.stack_limit {
            return Err(self.stop(errors::out_of_stack(self.cursor)));
        }
        self.open.push(self.cursor.at);
        self.cursor.at += 1;
        Ok(())
    }

    /// Moves past the comma after an element.
    fn separate<E: de::Error>(&mut self) -> Result<(), E> {
        if self.cursor.take(',') || self.cursor.peek() == self.state().closer() {
            return Ok(());
        }
        Err(self.stop(errors::after_element(&self.state())))
    }

    fn leave(&mut self) {
        self.cursor.peek();
        self.cursor.at += 1;
        self.open.pop();
    }

    fn state(&self) -> ParseState<'_> {
        let Self { source, cursor, last, .. } = *self;
        ParseState { source, cursor, opener: self.open.last().copied(), last }
    }

    /// Whether the `(` that comes next holds named arguments.
    fn at_fields(&self) -> bool {
        Cursor { at: self.cursor.at + 1, ..self.cursor }.at_field()
    }

    fn number<'de, D: Deserializer<'de>>(&mut self, ron: D) -> Result<Form, D::Error> {
        let start = self.cursor;
        let word = self.cursor.take_word();
        // ron reads these only with a feature that any crate in a game's build can turn on.
        if word.ends_with("i128") || word.ends_with("u128") {
            return Err(self.stop(errors::not_a_number(start)));
        }
        let bare = word.strip_suffix("f32").or(word.strip_suffix("f64")).unwrap_or(word);
        let digits =
            if bare.contains('_') { Cow::Owned(bare.replace('_', "")) } else { bare.into() };
        // Asking for what it plainly is spares ron from trying every other kind first.
        let plain = bare == word && word.contains('.');
        match if plain { ron.deserialize_f64(Leaf) } else { ron.deserialize_any(Leaf) } {
            Ok(Form::Float(..))
                if let (Ok(wide), Ok(narrow)) = (digits.parse(), digits.parse()) =>
            {
                Ok(Form::Float(wide, narrow))
            }
            Ok(whole @ Form::Int(_)) if is_one_number(word) => Ok(whole),
            _ => Err(self.stop(errors::not_a_number(start))),
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut RonParser<'de> {
    type Value = Syntax;

    fn deserialize<D: Deserializer<'de>>(self, ron: D) -> Result<Syntax, D::Error> {
        let next = self.cursor.peek();
        let start = self.cursor.at;
        self.values += 1;
        if self.values > Syntax::VALUE_LIMIT {
            return Err(self.stop(errors::too_many(self.cursor)));
        }
        let form = match next {
            Some('[') => Form::List(ron.deserialize_seq(ElementVisitor(self))?),
            Some('{') => Form::Map(ron.deserialize_map(Entries(self))?),
            Some('(') if self.at_fields() => {
                let name = Name { text: "".into(), span: (start..start + 1).into() };
                let arguments = Arguments::Named(ron.deserialize_struct("", &[], Fields(self))?);
                Form::Call(Box::new(CallSyntax { name, arguments }))
            }
            Some('(') => Form::Tuple(ron.deserialize_tuple(0, ElementVisitor(self))?),
            Some('0'..='9' | '+' | '-' | '.') => self.number(ron)?,
            Some('"' | 'r') if self.cursor.at_string() => {
                let text = ron.deserialize_str(Leaf)?;
                self.cursor.take_string();
                text
            }
            Some('b') if self.cursor.at_bytes() => {
                return Err(self.stop(errors::bytes(self.cursor)));
            }
            Some(first) if is_in_name(first) => ron.deserialize_enum("", &[], Named(self))?,
            _ => return Err(self.stop(errors::not_a_value(&self.state()))),
        };
        self.last = (start..self.cursor.at).into();
        let shares = self.extensions.contains(Extensions::UNWRAP_VARIANT_NEWTYPES);
        Ok(Syntax { span: self.last, form }.unwrap_some(shares))
    }
}

/// ron stops at the `1` of `1s`, and leaves the rest to be reported as what follows.
fn is_one_number(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    digits.bytes().all(|byte| byte.is_ascii_digit()) || ron::from_str::<IgnoredAny>(word).is_ok()
}

macro_rules! expecting {
    ($what:literal) => {
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str($what)
        }
    };
}

struct Leaf;

impl Visitor<'_> for Leaf {
    type Value = Form;
    expecting!("a number or a string");

    fn visit_i64<E>(self, value: i64) -> Result<Form, E> {
        Ok(Form::Int(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Form, E> {
        Ok(Form::Int(value.into()))
    }

    // With its feature `integer128`, ron gives these for what is otherwise a float.
    fn visit_i128<E>(self, value: i128) -> Result<Form, E> {
        Ok(Form::Float(value as f64, value as f32))
    }

    fn visit_u128<E>(self, value: u128) -> Result<Form, E> {
        Ok(Form::Float(value as f64, value as f32))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Form, E> {
        Ok(Form::Float(value, value as f32))
    }

    fn visit_str<E>(self, text: &str) -> Result<Form, E> {
        Ok(Form::Text(text.into()))
    }
}

struct ElementVisitor<'p, 'de>(&'p mut RonParser<'de>);

impl<'de> Visitor<'de> for ElementVisitor<'_, 'de> {
    type Value = Box<[Syntax]>;
    expecting!("a list");

    fn visit_seq<A: SeqAccess<'de>>(self, mut ron: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        self.0.enter()?;
        while let Some(item) = ron.next_element_seed(&mut *self.0)? {
            items.push(item);
            self.0.separate()?;
        }
        self.0.leave();
        Ok(items.into())
    }
}

struct Entries<'p, 'de>(&'p mut RonParser<'de>);

impl<'de> Visitor<'de> for Entries<'_, 'de> {
    type Value = Box<[(Syntax, Syntax)]>;
    expecting!("a map");

    fn visit_map<A: MapAccess<'de>>(self, mut ron: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        self.0.enter()?;
        while let Some(key) = ron.next_key_seed(&mut *self.0)? {
            if !self.0.cursor.take(':') {
                return Err(self.0.stop(errors::after_key(&self.0.state())));
            }
            entries.push((key, ron.next_value_seed(&mut *self.0)?));
            self.0.separate()?;
        }
        self.0.leave();
        Ok(entries.into())
    }
}

struct Fields<'p, 'de>(&'p mut RonParser<'de>);

impl<'de> Visitor<'de> for Fields<'_, 'de> {
    type Value = Box<[(Name, Syntax)]>;
    expecting!("named arguments");

    fn visit_map<A: MapAccess<'de>>(self, mut ron: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::new();
        self.0.enter()?;
        loop {
            if self.0.cursor.peek() != Some(')') && !self.0.cursor.at_field() {
                return Err(self.0.stop(errors::not_a_field(&self.0.state())));
            }
            let Some(name) = ron.next_key_seed(Identifier(&mut *self.0))? else { break };
            self.0.cursor.take(':');
            fields.push((name, ron.next_value_seed(&mut *self.0)?));
            self.0.separate()?;
        }
        self.0.leave();
        Ok(fields.into())
    }
}

struct Identifier<'p, 'de>(&'p mut RonParser<'de>);

impl<'de> DeserializeSeed<'de> for Identifier<'_, 'de> {
    type Value = Name;

    fn deserialize<D: Deserializer<'de>>(self, ron: D) -> Result<Name, D::Error> {
        ron.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Identifier<'_, '_> {
    type Value = Name;
    expecting!("a name");

    fn visit_str<E>(self, text: &str) -> Result<Name, E> {
        self.0.values += 1;
        let cursor = &mut self.0.cursor;
        let start = cursor.at;
        cursor.at += text.len() + if cursor.rest().starts_with("r#") { 2 } else { 0 };
        Ok(Name { text: text.into(), span: (start..cursor.at).into() })
    }
}

/// ron hands over any name, unchecked, as the variant of an enum.
struct Named<'p, 'de>(&'p mut RonParser<'de>);

impl<'de> Visitor<'de> for Named<'_, 'de> {
    type Value = Form;
    expecting!("a name");

    fn visit_enum<A: EnumAccess<'de>>(self, ron: A) -> Result<Form, A::Error> {
        let parser = self.0;
        let (name, ron) = ron.variant_seed(Identifier(&mut *parser))?;
        let end = parser.cursor.at;
        let arguments = if parser.cursor.peek() != Some('(') {
            parser.cursor.at = end;
            ron.unit_variant()?;
            match &*name.text {
                _ if name.is_raw() => Arguments::Positional(Box::default()),
                "true" | "false" => return Ok(Form::Bool(*name.text == *"true")),
                "inf" | "inff32" | "inff64" => {
                    return Ok(Form::Float(f64::INFINITY, f32::INFINITY));
                }
                "NaN" | "NaNf32" | "NaNf64" => return Ok(Form::Float(f64::NAN, f32::NAN)),
                _ => Arguments::Positional(Box::default()),
            }
        } else if parser.at_fields() {
            Arguments::Named(ron.struct_variant(&[], Fields(parser))?)
        } else {
            Arguments::Positional(ron.tuple_variant(0, ElementVisitor(parser))?)
        };
        Ok(Form::Call(Box::new(CallSyntax { name, arguments })))
    }
}
