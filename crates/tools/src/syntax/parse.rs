//! Building the tree from tokens whose brackets are paired.
//!
//! Each function that parses is given `end`, the index of the first token outside the brackets that
//! it is in, so no error reaches further than those. Recursion stops at [`Syntax::DEPTH_LIMIT`].

use ron::extensions::Extensions;
use ronwood::tools::{Cursor, Expected, ParseState, Report, Source, Span, Syntax, place_of};
use ronwood::{Diagnostic, Error};
use rowan::{GreenNode, GreenNodeBuilder};

use super::lex::Token;
use super::offsets::OffsetMap;
use super::tokens::Tokens;
use super::{SyntaxKind as Kind, literal};

struct Parser<'a> {
    source: &'a Source,
    /// The text as it was given.
    text: &'a str,
    offsets: &'a OffsetMap,
    tokens: Tokens<'a>,
    extensions: Extensions,
    builder: GreenNodeBuilder<'static>,
    errors: Report,
    /// The next token.
    at: usize,
    /// How much of the source is in the tree.
    done: usize,
    /// Where each open bracket is.
    open: Vec<usize>,
    /// The value that ended last.
    last: Span,
    /// Values and names, counted as the game's reader counts them.
    values: usize,
    is_too_large: bool,
    doubtful_lines: Vec<Span>,
    /// The token that the last of those was noted for.
    doubted_until: usize,
    /// Set by an error, until the next element begins: what follows it at once is its consequence.
    is_recovering: bool,
}

/// The tree, and what the parser found out beside it.
pub(super) struct GreenTree {
    pub green: GreenNode,
    pub extensions: Extensions,
    /// Whether the file holds more values than the checker may be given.
    pub is_too_large: bool,
    /// The lines that lack an opening bracket, in order. Anything in them may be misread.
    pub doubtful_lines: Vec<Span>,
}

/// `source` and `offsets` are those of `text`. Also gives the errors, in order.
pub(super) fn parse(
    source: &Source,
    offsets: &OffsetMap,
    text: &str,
) -> (GreenTree, Vec<Diagnostic>) {
    let mut parser = Parser {
        source,
        text,
        offsets,
        tokens: Tokens::of(source),
        extensions: Extensions::empty(),
        builder: GreenNodeBuilder::new(),
        errors: Report::default(),
        at: 0,
        done: 0,
        open: Vec::new(),
        last: Span::default(),
        values: 0,
        is_too_large: false,
        doubtful_lines: Vec::new(),
        doubted_until: 0,
        is_recovering: false,
    };
    parser.file();
    let Parser { builder, errors, extensions, is_too_large, doubtful_lines, .. } = parser;
    let errors = errors.finish().unwrap_or_else(|error| error.diagnostics().into());
    (GreenTree { green: builder.finish(), extensions, is_too_large, doubtful_lines }, errors)
}

/// The grammar.
impl Parser<'_> {
    fn file(&mut self) {
        let end = self.tokens.len();
        self.builder.start_node(Kind::File.into());
        let mark = &self.text[..self.offsets.in_text(0)];
        if !mark.is_empty() {
            self.builder.token(Kind::ByteOrderMark.into(), mark);
        }
        self.header();
        self.value(end);
        if self.at < end {
            self.expected(Expected::End);
            self.wrap(Kind::Skipped, end);
        }
        self.blanks(self.source.text().len());
        self.builder.finish_node();
    }

    fn header(&mut self) {
        while let Some(&Token { kind: Kind::Attribute, span, .. }) = self.tokens.get(self.at) {
            match ron::Deserializer::from_str(self.source.slice(span)) {
                Ok(ron) if ron.remainder().is_empty() => self.extensions |= ron.extensions(),
                _ => self.error(span, "this is not an attribute", "a comment starts with `//`"),
            }
            self.bump();
            self.is_recovering = false;
        }
    }

    /// Always adds one node, which is an empty `Error` if there is no value.
    fn value(&mut self, end: usize) {
        let (first, after) = (self.at, self.tokens.after_value(self.at, end));
        self.count_value();
        match after {
            Some(after) if self.tokens.can_follow_a_value(after, end) => self.term(after),
            _ => {
                self.diagnose(first, after, end);
                self.wrap(Kind::Error, self.tokens.after_junk(first, end));
            }
        }
        if self.at > first {
            self.last = Span { start: self.tokens[first].span.start, end: self.done as u32 };
        }
    }

    /// The value that is made of the tokens before `after`.
    fn term(&mut self, after: usize) {
        let first = self.tokens[self.at];
        let opener = self.at + usize::from(first.kind == Kind::Word);
        self.values += usize::from(first.kind == Kind::Word);
        if first.kind != Kind::Opener && !self.check_token() {
            self.wrap(Kind::Error, after);
        } else if first.kind != Kind::Opener && after == self.at + 1 {
            self.wrap(Kind::Literal, after);
        } else if self.open.len() == Syntax::DEPTH_LIMIT {
            let message = format!("nested deeper than the limit of {}", Syntax::DEPTH_LIMIT);
            self.error(self.tokens[opener].span, message, "make it flatter");
            self.wrap(Kind::Error, after);
        } else {
            self.group(opener);
        }
    }

    /// A call, a list or a map.
    fn group(&mut self, opener: usize) {
        let (kind, closer) = match self.tokens.spelling(opener) {
            "(" => (Kind::Call, ")"),
            "[" => (Kind::List, "]"),
            _ => (Kind::Map, "}"),
        };
        let (end, after) = self.tokens.extent(opener);
        let first = (opener + 1..end).find(|&at| self.tokens[at].kind != Kind::Comma);
        let has_fields = kind == Kind::Call && self.tokens.is_field(first.unwrap_or(end), end);
        self.check_opener(opener, closer, has_fields);
        self.start(kind);
        while self.at <= opener {
            self.bump();
        }
        self.open.push(self.tokens[opener].span.start as usize);
        self.skip_extra_closers(end);
        while self.at < end {
            self.is_recovering = false;
            self.element(kind, has_fields, end);
            self.separator(end);
        }
        self.open.pop();
        if end < after {
            if self.tokens.spelling(end) != closer {
                self.doubt_opening_line(end);
            }
            self.bump();
        }
        // The comma after a bracket that is never closed may be missing for the same reason.
        self.is_recovering = end == after;
        self.builder.finish_node();
    }

    fn element(&mut self, group: Kind, has_fields: bool, end: usize) {
        match self.tokens.kind(self.at, end) {
            Some(Kind::Comma) => {
                self.expected(Expected::Value);
                self.wrap(Kind::Error, self.at);
            }
            _ if group == Kind::Map => self.entry(end),
            _ if group == Kind::Call && self.tokens.is_field(self.at, end) => {
                self.field(has_fields, end)
            }
            _ => {
                if has_fields {
                    self.expected(Expected::Field);
                }
                self.value(end);
            }
        }
    }

    fn field(&mut self, has_fields: bool, end: usize) {
        let has_colon = self.tokens.kind(self.at + 1, end) == Some(Kind::Colon);
        self.start(Kind::Field);
        self.check_token();
        if !has_colon {
            self.expected(Expected::Field);
        }
        self.last = self.tokens[self.at].span;
        self.values += 1;
        self.bump();
        if !has_fields {
            self.expected(Expected::Comma);
        }
        self.colon_and_value(end);
    }

    fn entry(&mut self, end: usize) {
        self.start(Kind::Entry);
        match self.tokens.after_value(self.at, end) {
            Some(after) if self.tokens.spelling(after) == "=" => {
                self.last = self.tokens[self.at].span;
                self.term(after);
            }
            _ => self.value(end),
        }
        if self.tokens.kind(self.at, end) != Some(Kind::Colon) {
            self.expected(Expected::Colon);
        }
        self.colon_and_value(end);
    }

    /// Finishes a field or an entry.
    fn colon_and_value(&mut self, end: usize) {
        if self.at < end && matches!(self.tokens.spelling(self.at), ":" | "=") {
            self.bump();
        }
        let begins_the_next = self.tokens.kind(self.at + 1, end) == Some(Kind::Colon)
            && self.tokens[self.at].is_first_on_line;
        if begins_the_next {
            self.missing_value();
            self.wrap(Kind::Error, self.at);
        } else {
            self.value(end);
        }
        self.builder.finish_node();
    }

    fn separator(&mut self, end: usize) {
        self.skip_extra_closers(end);
        match self.tokens.kind(self.at, end) {
            None => {}
            Some(Kind::Comma) => self.bump(),
            Some(kind) => {
                self.expected(Expected::Comma);
                let (last, next) = (self.tokens[self.at - 1], self.tokens[self.at]);
                if last.kind == Kind::Word && next.indent > last.indent {
                    // The word ends its line, and the lines below it are its arguments.
                    self.doubt_opening_line(self.at - 1);
                }
                if kind == Kind::Colon {
                    // What came before was meant as a name, so this is no element of its own.
                    self.doubt_opening_line(self.at);
                    self.wrap(Kind::Skipped, self.tokens.after_junk(self.at + 1, end));
                }
                if self.at < end && matches!(self.tokens.spelling(self.at), "," | ";") {
                    self.bump();
                }
            }
        }
        self.skip_extra_closers(end);
    }

    fn skip_extra_closers(&mut self, end: usize) {
        while self.at < end && self.tokens.is_extra(self.at) {
            let message = format!("this `{}` closes nothing", self.tokens.spelling(self.at));
            self.error(self.tokens[self.at].span, message, "remove it, or add what it closes");
            self.doubt_opening_line(self.at);
            let has_comma = self.tokens.kind(self.at + 1, end) == Some(Kind::Comma);
            let follows_comma = self.tokens[self.at - 1].kind == Kind::Comma;
            self.wrap(Kind::Skipped, self.at + 1 + usize::from(has_comma && follows_comma));
        }
    }
}

/// Errors.
impl Parser<'_> {
    /// Whether an error here is to be reported.
    fn begin_recovery(&mut self) -> bool {
        !std::mem::replace(&mut self.is_recovering, true) && self.errors.errors() < Report::LIMIT
    }

    fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        if self.begin_recovery() {
            self.errors.error(self.source, span, message, Some(help.into()));
        }
    }

    fn expected(&mut self, expected: Expected) {
        self.expected_at(self.at, expected);
    }

    fn expected_at(&mut self, index: usize, expected: Expected) {
        if self.begin_recovery() {
            self.errors.add(self.diagnosis(index, expected));
        }
    }

    fn diagnosis(&self, index: usize, expected: Expected) -> Diagnostic {
        let Self { source, last, .. } = *self;
        let text = source.text();
        let at = self.tokens.get(index).map_or(text.len(), |token| token.span.start as usize);
        let opener = self.open.last().copied();
        ParseState { source, cursor: Cursor { text, at }, opener, last }.diagnose(expected)
    }

    /// Says why the text at `first` is not a value. `after` is the end of the one it begins with.
    fn diagnose(&mut self, first: usize, after: Option<usize>, end: usize) {
        match after {
            None if first == end && !self.open.is_empty() => self.missing_value(),
            None => self.expected(Expected::Value),
            Some(_) if self.tokens[first].kind == Kind::OpenString => drop(self.check_token()),
            Some(after) => {
                self.last = self.tokens[after - 1].span;
                let is_inside = !self.open.is_empty();
                self.expected_at(after, if is_inside { Expected::Comma } else { Expected::End });
            }
        }
    }

    fn missing_value(&mut self) {
        self.error(self.tokens[self.at - 1].span, "expected a value after this", "give a value");
    }

    /// Whether the next token is a valid name, number or string.
    fn check_token(&mut self) -> bool {
        let Token { kind, span, .. } = self.tokens[self.at];
        if kind == Kind::OpenString {
            let quote = Span { end: span.start + 1, ..span };
            self.error(quote, "this string is never closed", "end it with `\"`");
            return false;
        }
        literal::value(self.source, span).map_err(|error| self.token_error(span, &error)).is_ok()
    }

    fn token_error(&mut self, token: Span, error: &Error) {
        for found in error.diagnostics() {
            let Span { start, end } = place_of(found).1;
            let span = Span { start: token.start + start, end: token.start + end };
            self.error(span, found.message(), found.help().unwrap_or_default());
        }
    }

    fn check_opener(&mut self, opener: usize, closer: &str, has_fields: bool) {
        let (span, (end, after)) = (self.tokens[opener].span, self.tokens.extent(opener));
        let needs_name = self.extensions.contains(Extensions::EXPLICIT_STRUCT_NAMES);
        // A string or a comment that is never closed may hold the bracket, and has its own error.
        let is_hidden = self.tokens[after - 1].kind == Kind::OpenString
            || self.tokens.spelling(after - 1).starts_with("/*");
        if needs_name && has_fields && opener == self.at {
            let message = "with `explicit_struct_names`, a name must come before this `(`";
            self.error(span, message, "write the name, or remove the extension");
        } else if (end == after || self.tokens.spelling(end) != closer) && !is_hidden {
            let message = format!("this `{}` is never closed", self.tokens.spelling(opener));
            self.error(span, message, format!("end it with `{closer}`"));
        }
    }

    /// Notes the line that most likely lacks the opening bracket for a stray closer or colon.
    fn doubt_opening_line(&mut self, index: usize) {
        // No token is looked at twice, however many brackets are extra.
        let tokens = &self.tokens[std::mem::replace(&mut self.doubted_until, index)..=index];
        let indent = self.tokens[index].indent;
        let opens =
            |it: &Token| it.is_first_on_line && it.indent <= indent && it.kind != Kind::Closer;
        let line = &tokens[tokens.iter().rposition(opens).unwrap_or(0)..];
        let length = 1 + line[1..].iter().take_while(|it| !it.is_first_on_line).count();
        self.doubtful_lines
            .push(Span { start: line[0].span.start, end: line[length - 1].span.end });
    }

    fn count_value(&mut self) {
        self.values += 1;
        if self.values > Syntax::VALUE_LIMIT && !self.is_too_large {
            (self.is_too_large, self.is_recovering) = (true, false);
            let span = self.tokens.get(self.at).map_or(self.last, |token| token.span);
            let message = format!("the file holds more than {} values", Syntax::VALUE_LIMIT);
            self.error(span, message, "split it");
        }
    }
}

/// Adding to the tree. A node begins at its first token, so the blanks before that are its parent's.
impl Parser<'_> {
    fn start(&mut self, kind: Kind) {
        self.blanks(self.tokens[self.at].span.start as usize);
        self.builder.start_node(kind.into());
    }

    /// Adds a node that holds the tokens before `after`.
    fn wrap(&mut self, kind: Kind, after: usize) {
        if self.at < after {
            self.start(kind);
        } else {
            self.builder.start_node(kind.into());
        }
        while self.at < after {
            self.bump();
        }
        self.builder.finish_node();
    }

    fn bump(&mut self) {
        let Token { kind, span, .. } = self.tokens[self.at];
        self.blanks(span.start as usize);
        self.token(kind, span.end as usize);
        self.at += 1;
    }

    fn blanks(&mut self, end: usize) {
        let mut cursor = Cursor { text: self.source.text(), at: self.done };
        while cursor.at < end && cursor.take_blank() {
            let is_comment = cursor.text[self.done..].starts_with('/');
            self.token(if is_comment { Kind::Comment } else { Kind::Whitespace }, cursor.at);
        }
    }

    fn token(&mut self, kind: Kind, end: usize) {
        self.builder.token(kind.into(), &self.text[self.offsets.range((self.done..end).into())]);
        self.done = end;
    }
}
