//! A start tag, with the places of its parts.

use std::borrow::Cow;

use quick_xml::errors::{Error as XmlError, IllFormedError};
use quick_xml::events::attributes::{self, AttrError, Attributes};
use quick_xml::{Reader, XmlVersion};

use super::Properties;
use super::numbers::quote;
use crate::source::{Source, Span};

/// The attributes that we read, by their index in [`KnownAttribute`].
pub(super) const NAMES: [&str; 6] = ["pos", "x", "y", "z", "name", "points"];

/// What is wrong, and where.
pub(super) type Fault = (Span, String);

/// A parser that lets a bare `&` pass in text, which maps do not use.
pub(super) fn reader(text: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    reader
}

/// The parser's error at the offset `at`, inside the element whose start tag is `open`.
pub(super) fn ill_formed(source: &Source, error: &XmlError, at: u64, open: Option<Span>) -> Fault {
    let message = match (error, open) {
        (XmlError::IllFormed(IllFormedError::MismatchedEndTag { found, .. }), Some(open)) => {
            let (name, (line, _)) = (XmlTag::at(source.text(), open).name, source.line(open.start));
            format!("{} from line {line} is not closed before {} is", quote(name), quote(found))
        }
        (XmlError::IllFormed(IllFormedError::UnmatchedEndTag(found)), _) => {
            format!("{} is closed but was never opened", quote(found))
        }
        _ => format!("this is not well-formed XML: {error}"),
    };
    ((at as usize..at as usize).into(), message)
}

pub(super) fn unclosed(source: &Source, open: Span) -> Fault {
    let name = XmlTag::at(source.text(), open).name;
    (open, format!("the file ends before {} is closed", quote(name)))
}

#[derive(Clone, Copy)]
pub(super) struct XmlTag<'a> {
    text: &'a str,
    /// What is between the brackets.
    content: &'a str,
    /// With its prefix.
    pub name: &'a str,
}

pub(super) struct Attribute<'a> {
    raw: attributes::Attribute<'a>,
    pub key: Span,
    /// Without the quotes.
    pub value: Span,
}

pub(super) struct KnownAttribute<'a> {
    pub pos: Option<Attribute<'a>>,
    pub xyz: [Option<Attribute<'a>>; 3],
    pub name: Option<Attribute<'a>>,
    pub points: Option<Attribute<'a>>,
}

impl<'a> XmlTag<'a> {
    /// `span` is a whole start tag or declaration, brackets included.
    pub fn at(text: &'a str, span: Span) -> Self {
        let content = text[span.range()].trim_start_matches(['<', '?']);
        let content = content.trim_end_matches(['>', '/', '?']);
        let name = &content[..content.find([' ', '\t', '\n']).unwrap_or(content.len())];
        Self { text, content, name }
    }

    pub fn local_name(self) -> &'a str {
        self.name.split_once(':').map_or(self.name, |(_, local)| local)
    }

    /// The prefix with its colon, or nothing.
    pub fn prefix(self) -> &'a str {
        &self.name[..self.name.len() - self.local_name().len()]
    }

    pub fn name_span(self) -> Span {
        self.span_of(self.name)
    }

    /// `part` is borrowed from the text, as everything is that the parser hands out unescaped.
    fn span_of(self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        (start..start + part.len()).into()
    }

    pub fn attributes(self) -> impl Iterator<Item = Result<Attribute<'a>, Fault>> {
        Attributes::new(self.content, self.name.len()).map(move |found| {
            let raw = found.map_err(|error| self.explain(&error))?;
            Ok(Attribute { key: self.span_of(raw.key.0), value: self.span_of(&raw.value), raw })
        })
    }

    /// Finds what the parser lets through until someone asks for the attributes.
    pub fn check(self) -> Result<(), Fault> {
        let fault = self.attributes().find_map(Result::err);
        // A tag that lacks its `>` swallows the next one.
        match self.content.find('<').filter(|&at| fault.is_some() || at < self.name.len()) {
            Some(at) => {
                let message =
                    "a tag starts before the last one has ended: is a `>` or a quote missing?";
                Err((self.span_of(&self.content[at..=at]), message.into()))
            }
            None => fault.map_or(Ok(()), Err),
        }
    }

    fn explain(self, error: &AttrError) -> Fault {
        let (at, message) = match *error {
            AttrError::ExpectedName(at) => (at, "expected an attribute's name"),
            AttrError::ExpectedEq(at) => (at, "expected `=` after an attribute's name"),
            AttrError::ExpectedValue(at) => (at, "expected a value in quotes after `=`"),
            AttrError::UnquotedValue(at) => (at, "an attribute's value needs straight quotes"),
            AttrError::ExpectedQuote(at, _) => (at, "an attribute's value has no closing quote"),
            AttrError::Duplicated(at, _) => (at, "this attribute is given twice"),
        };
        let at = self.span_of(self.content).start as usize + at;
        ((at..at).into(), message.into())
    }

    /// Every attribute but namespace declarations and those that Ronwood has `read`. A value with
    /// an entity that is not expanded stays as it is written.
    pub fn properties(self, read: &[&Option<Attribute<'_>>]) -> Properties {
        let is_own = |found: &Attribute<'_>| {
            found.raw.key.as_namespace_binding().is_none()
                && !read.iter().copied().flatten().any(|ours| ours.key == found.key)
        };
        let own = self.attributes().map_while(Result::ok).filter(is_own);
        Properties::new(own.map(|it| (it.name().into(), it.text().unwrap_or(it.raw.value))))
    }

    /// One with a prefix counts only where there is none without: `editor:name` may be a tool's.
    pub fn known(self) -> Result<KnownAttribute<'a>, Fault> {
        let mut plain = [const { None }; NAMES.len()];
        let mut prefixed = [const { None }; NAMES.len()];
        for attribute in self.attributes() {
            let attribute = attribute?;
            let Some(index) = NAMES.iter().position(|name| attribute.is(name)) else { continue };
            if attribute.raw.key.prefix().is_some() {
                prefixed[index].get_or_insert(attribute);
            } else if plain[index].is_some() {
                return Err((attribute.key, format!("`{}` is given twice", NAMES[index])));
            } else {
                plain[index] = Some(attribute);
            }
        }
        let [pos, x, y, z, name, points] =
            std::array::from_fn(|index| plain[index].take().or(prefixed[index].take()));
        Ok(KnownAttribute { pos, xyz: [x, y, z], name, points })
    }
}

impl<'a> Attribute<'a> {
    /// With its prefix.
    pub fn name(&self) -> &'a str {
        self.raw.key.0
    }

    pub fn is(&self, name: &str) -> bool {
        self.raw.key.as_namespace_binding().is_none()
            && self.raw.key.local_name().into_inner().eq_ignore_ascii_case(name)
    }

    /// The value with XML's own escapes undone. Entities that a DOCTYPE declares are never
    /// expanded: a few lines of them can fill any memory.
    pub fn text(&self) -> Result<Cow<'a, str>, Fault> {
        self.raw.normalized_value(XmlVersion::Implicit1_0).map_err(|_| {
            let message = "`&` must start a character reference or one of `&amp;`, `&lt;`, \
                           `&gt;`, `&quot;` and `&apos;`; other entities are not expanded";
            (self.value, message.into())
        })
    }
}
