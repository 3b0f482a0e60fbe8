//! A lossless syntax tree of RON, for any text at all.
//!
//! 1. `lex` splits the text into tokens, and ends a string whose closing quote is missing.
//! 2. `brackets` pairs the brackets, and goes by the indentation where some are missing.
//! 3. `parse` builds the tree, looking ahead with `tokens`, and words errors as the game's reader does.
//! 4. `lower` makes the library's [`Syntax`] of it, for the checker.
//!
//! The tree's ranges count the bytes of the text as it was given. A [`Span`] counts those of its
//! [`Source`], which has no byte-order mark and only `\n` line ends. [`Parse::range`] converts.

mod brackets;
mod kind;
mod lex;
mod literal;
mod lower;
mod offsets;
mod parse;
mod tokens;

use std::ops::Range;
use std::path::Path;

use ronwood::Diagnostic;
use ronwood::tools::{Source, Span, Syntax, place_of};

pub use kind::{Ron, SyntaxKind, SyntaxNode, SyntaxToken};
pub use lower::{Lowered, UncertainSpans};
pub(crate) use offsets::OffsetMap;

/// A file's syntax tree and its syntax errors.
pub struct Parse {
    source: Source,
    offsets: OffsetMap,
    tree: parse::GreenTree,
    errors: Vec<Diagnostic>,
}

impl Parse {
    /// Parses `text`, which messages call `path`.
    ///
    /// # Panics
    ///
    /// If the text has 4 GiB or more. A file may have [`Source::RON_LIMIT`] MiB.
    pub fn new(path: impl AsRef<Path>, text: &str) -> Self {
        let (source, offsets) = (Source::new(path.as_ref(), text), OffsetMap::of(text));
        let (tree, errors) = parse::parse(&source, &offsets, text);
        let mut parse = Self { source, offsets, tree, errors };
        parse.lead_with_the_games_error();
        parse
    }

    /// The game's reader stops at one error, which it may place elsewhere than a parser that has
    /// seen the whole file. That error replaces our first, so that an editor and a game agree.
    fn lead_with_the_games_error(&mut self) {
        if !self.errors.is_empty()
            && let Err(error) = Syntax::parse(&self.source)
            && let [first] = error.diagnostics()
        {
            let start = |error: &Diagnostic| place_of(error).1.start;
            let same = self.errors.iter().position(|ours| start(ours) == start(first));
            self.errors.remove(same.unwrap_or(0));
            self.errors.insert(0, first.clone());
        }
    }

    /// The root, whose text is the text that was parsed.
    pub fn tree(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.tree.green.clone())
    }

    /// Every syntax error, up to the limit of a report. The first is the one that a game gets.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// The text as the library sees it.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Where a span of [`Parse::source`] is in the text that was parsed.
    pub fn range(&self, span: Span) -> Range<usize> {
        self.offsets.range(span)
    }

    pub(crate) fn offsets(&self) -> &OffsetMap {
        &self.offsets
    }

    /// The file's value, with holes where the text is broken.
    pub fn lower(&self) -> Lowered {
        lower::lower(&self.tree, &self.source, &self.offsets)
    }
}
