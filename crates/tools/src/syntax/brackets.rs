//! Pairing brackets.
//!
//! Brackets that balance are paired as they stand. Where a kind has too few closing brackets or too
//! many, the indentation says which are missing or extra.

use super::SyntaxKind;
use super::lex::Token;

/// What a token has to do with brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pairing {
    /// It is not a bracket, or it closes one.
    None,
    /// An opening bracket, with the index of the token that closes it. That may be of another kind.
    ClosedBy(usize),
    /// An opening bracket that is never closed, with the index of the first token outside it.
    EndsBefore(usize),
    /// A closing bracket that closes nothing.
    Extra,
}

/// The kinds of bracket.
const ROUND: usize = 0;
const SQUARE: usize = 1;
const CURLY: usize = 2;

struct Pairer<'a> {
    text: &'a str,
    tokens: &'a [Token],
    pairings: Vec<Pairing>,
    open: Vec<usize>,
    /// For each kind of bracket, how many are in `open`.
    open_counts: [usize; 3],
    /// For each kind, how many closing brackets the rest of the file lacks. It is below zero if
    /// there are too many.
    lacking: [isize; 3],
}

/// One entry for each token.
pub(super) fn pair(text: &str, tokens: &[Token]) -> Vec<Pairing> {
    let pairings = vec![Pairing::None; tokens.len()];
    let (open, open_counts, lacking) = Default::default();
    let mut pairer = Pairer { text, tokens, pairings, open, open_counts, lacking };
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            SyntaxKind::Opener => pairer.lacking[pairer.kind(index)] += 1,
            SyntaxKind::Closer => pairer.lacking[pairer.kind(index)] -= 1,
            _ => {}
        }
    }
    for (index, token) in tokens.iter().enumerate() {
        while token.is_first_on_line && pairer.is_outside(token) || pairer.is_foreign_name(index) {
            pairer.abandon(index);
        }
        match token.kind {
            SyntaxKind::Opener => {
                pairer.open.push(index);
                pairer.open_counts[pairer.kind(index)] += 1;
            }
            SyntaxKind::Closer => pairer.close(index),
            _ => {}
        }
    }
    while !pairer.open.is_empty() {
        pairer.abandon(tokens.len());
    }
    pairer.pairings
}

impl Pairer<'_> {
    fn kind(&self, index: usize) -> usize {
        match self.text.as_bytes()[self.tokens[index].span.start as usize] {
            b'(' | b')' => ROUND,
            b'[' | b']' => SQUARE,
            _ => CURLY,
        }
    }

    /// Whether the line that `first` begins lies outside the innermost open bracket.
    fn is_outside(&self, first: &Token) -> bool {
        let [outermost, .., innermost] = self.open[..] else { return false };
        let indent = self.tokens[innermost].indent;
        // A closing bracket is as far in as the line that opened it, and an element is further.
        let is_left_of_it = match first.kind {
            SyntaxKind::Closer => first.indent < indent,
            _ => first.indent <= indent,
        };
        // Lines that are not indented at all say nothing.
        let is_indented = indent > self.tokens[outermost].indent;
        self.lacking[self.kind(innermost)] > 0 && is_indented && is_left_of_it
    }

    /// Whether `name:` or `"name":` is at `index`, in a bracket that cannot hold it and so may be
    /// the one that is not closed.
    fn is_foreign_name(&self, index: usize) -> bool {
        let is_name = |index: usize| {
            self.tokens.get(index + 1).is_some_and(|next| next.kind == SyntaxKind::Colon)
        };
        let [_, .., opener] = self.open[..] else { return false };
        let Token { kind, span, .. } = self.tokens[index];
        let is_field =
            kind == SyntaxKind::Word && self.text[span.range()].starts_with(char::is_lowercase);
        let is_foreign = match self.kind(opener) {
            ROUND => kind == SyntaxKind::String || is_field && !is_name(opener + 1),
            SQUARE => kind == SyntaxKind::String || is_field,
            _ => is_field && self.tokens[opener + 1].kind == SyntaxKind::String,
        };
        self.lacking[self.kind(opener)] > 0 && is_name(index) && is_foreign
    }

    fn pop(&mut self, pairing: Pairing) {
        if let Some(opener) = self.open.pop() {
            self.pairings[opener] = pairing;
            self.open_counts[self.kind(opener)] -= 1;
        }
    }

    /// Ends the innermost bracket before the token `next`, and before a comma ahead of that.
    fn abandon(&mut self, next: usize) {
        if let Some(&opener) = self.open.last() {
            self.lacking[self.kind(opener)] -= 1;
            let has_comma = self.tokens[next - 1].kind == SyntaxKind::Comma;
            self.pop(Pairing::EndsBefore(next - usize::from(has_comma)));
        }
    }

    fn close(&mut self, closer: usize) {
        let kind = self.kind(closer);
        let is_surplus = self.lacking[kind] < 0 || self.open_counts[kind] == 0;
        match self.open.last().map(|&opener| (opener, self.kind(opener))) {
            Some((opener, open))
                if open == kind && !(is_surplus && self.is_early(opener, closer)) =>
            {
                self.pop(Pairing::ClosedBy(closer));
            }
            Some((_, open)) if is_surplus && self.lacking[open] > 0 => {
                self.lacking[open] -= 1;
                self.lacking[kind] += 1;
                self.pop(Pairing::ClosedBy(closer));
            }
            Some(_) if !is_surplus => {
                while self.open.last().is_some_and(|&opener| self.kind(opener) != kind) {
                    self.abandon(closer);
                }
                self.pop(Pairing::ClosedBy(closer));
            }
            _ => {
                self.lacking[kind] += 1;
                self.pairings[closer] = Pairing::Extra;
            }
        }
    }

    /// Whether `closer` would end a block of lines from within it, or the file before its end.
    fn is_early(&self, opener: usize, closer: usize) -> bool {
        let is_block = self.tokens[opener + 1].is_first_on_line;
        let is_within = self.tokens[closer].indent > self.tokens[opener].indent;
        let goes_on =
            self.tokens.get(closer + 1).is_some_and(|next| next.kind == SyntaxKind::Comma);
        is_block && is_within || self.open.len() == 1 && goes_on
    }
}
