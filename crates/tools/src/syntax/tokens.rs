//! Looking ahead in the tokens: where a value, a field or broken text ends.
//!
//! `end` is always the index of the first token outside the brackets that the parser is in.

use std::ops::Deref;

use ronwood::tools::Source;

use super::SyntaxKind as Kind;
use super::brackets::{self, Pairing};
use super::lex::{self, Token};

pub(super) struct Tokens<'a> {
    source: &'a Source,
    all: Vec<Token>,
    pairings: Vec<Pairing>,
}

impl Deref for Tokens<'_> {
    type Target = [Token];

    fn deref(&self) -> &[Token] {
        &self.all
    }
}

impl<'a> Tokens<'a> {
    pub fn of(source: &'a Source) -> Self {
        let all = lex::tokens(source.text());
        Self { source, pairings: brackets::pair(source.text(), &all), all }
    }

    /// Whether the token is a closing bracket that closes nothing.
    pub fn is_extra(&self, index: usize) -> bool {
        self.pairings[index] == Pairing::Extra
    }

    pub fn kind(&self, index: usize, end: usize) -> Option<Kind> {
        (index < end).then(|| self.all[index].kind)
    }

    pub fn spelling(&self, index: usize) -> &'a str {
        self.all.get(index).map_or("", |token| self.source.slice(token.span))
    }

    /// The first token after the contents of a bracket, and the first after the bracket.
    pub fn extent(&self, opener: usize) -> (usize, usize) {
        match self.pairings[opener] {
            Pairing::ClosedBy(closer) => (closer, closer + 1),
            Pairing::EndsBefore(next) => (next, next),
            Pairing::None | Pairing::Extra => (opener + 1, opener + 1),
        }
    }

    /// The first token after the value that begins at `first`, if one does.
    pub fn after_value(&self, first: usize, end: usize) -> Option<usize> {
        match self.kind(first, end)? {
            Kind::Word if first + 1 < end && self.spelling(first + 1) == "(" => {
                Some(self.extent(first + 1).1)
            }
            Kind::Word | Kind::Number | Kind::String | Kind::OpenString => Some(first + 1),
            Kind::Opener => Some(self.extent(first).1),
            _ => None,
        }
    }

    /// Whether the value before `next` is whole, even if a comma is missing. In `hp > 3` and
    /// `Wait 1` it is not.
    pub fn can_follow_a_value(&self, next: usize, end: usize) -> bool {
        let Some(kind) = self.kind(next, end) else { return true };
        let (before, after) = (self.all[next - 1], self.all[next]);
        let is_capital = |index| self.spelling(index).starts_with(char::is_uppercase);
        match (before.kind, kind) {
            (_, Kind::Comma | Kind::Colon | Kind::Closer) => true,
            _ if after.is_first_on_line || self.is_field(next, end) => true,
            (_, Kind::Unknown) => self.spelling(next) == ";",
            (Kind::Closer, _) => true,
            _ if before.span.end == after.span.start => false,
            (Kind::Word, _) => is_capital(next - 1) && is_capital(next),
            (_, Kind::Word) => is_capital(next) || matches!(self.spelling(next), "true" | "false"),
            _ => true,
        }
    }

    /// Whether `name:` is at `index`, or a field's name whose colon is missing.
    pub fn is_field(&self, index: usize, end: usize) -> bool {
        let (Some(Kind::Word), Some(next)) = (self.kind(index, end), self.kind(index + 1, end))
        else {
            return false;
        };
        let (name, following) = (self.spelling(index), self.spelling(index + 1));
        let is_apart = self.all[index].span.end < self.all[index + 1].span.start;
        let lacks_colon = match next {
            Kind::Unknown => following == "=" && self.spelling(index + 2) != "=",
            Kind::Opener => following != "(",
            Kind::Word | Kind::Number | Kind::String => is_apart,
            _ => false,
        };
        next == Kind::Colon
            || lacks_colon
                && !self.all[index + 1].is_first_on_line
                && name.starts_with(char::is_lowercase)
                && !matches!(name, "true" | "false")
    }

    /// The end of the broken text that begins at `first`: a separator, or the end of its line.
    pub fn after_junk(&self, first: usize, end: usize) -> usize {
        let mut next = first;
        while let Some(kind) = self.kind(next, end) {
            let ends_it = self.all.get(next).is_some_and(|token| token.is_first_on_line)
                || kind == Kind::Colon;
            if kind == Kind::Comma || ends_it && next > first {
                break;
            }
            next = if kind == Kind::Opener { self.extent(next).1 } else { next + 1 };
        }
        next
    }
}
