//! What is to be printed, and the forms that it can take.
//!
//! A pair of brackets is printed in one of three forms:
//!
//! ```text
//! Wait(1)        When("cat", Sequence([        Finally(
//!                    Bark,                         Bark,
//!                ]))                               Sit,
//!                                              )
//! flat           hugging the Sequence          block
//! ```

use unicode_width::UnicodeWidthStr;

use crate::syntax::SyntaxKind;

/// The white space before something.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    Line,
    BlankLine,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: SyntaxKind,
    pub text: &'a str,
    /// Where the author had it.
    pub column: usize,
}

impl Token<'_> {
    pub fn is_line_comment(&self) -> bool {
        self.kind == SyntaxKind::Comment && self.text.starts_with("//")
    }

    /// `None` if it has a line break in it or after it.
    pub fn width(&self) -> Option<usize> {
        (!self.is_line_comment() && !self.text.contains('\n')).then(|| self.text.width())
    }
}

pub(super) enum Piece<'a> {
    Token(Token<'a>),
    Brackets(Box<Brackets<'a>>),
}

impl Piece<'_> {
    pub fn is(&self, kind: SyntaxKind) -> bool {
        matches!(self, Self::Token(token) if token.kind == kind)
    }

    /// On one line. `None` if it cannot be on one.
    pub fn width(&self) -> Option<usize> {
        match self {
            Self::Token(token) => token.width(),
            Self::Brackets(brackets) => brackets.width,
        }
    }
}

/// A value, a field or an entry, with the comments that are in it or on its side of the commas.
pub(super) struct Phrase<'a> {
    pub pieces: Vec<(Gap, Piece<'a>)>,
    pub width: Option<usize>,
}

impl<'a> Phrase<'a> {
    /// `pieces` have the gaps that the author typed.
    pub fn new(mut pieces: Vec<(Gap, Piece<'a>)>) -> Self {
        use SyntaxKind::{Colon, Comment, Word};

        pieces[0].0 = Gap::None;
        for at in 1..pieces.len() {
            let (last, (gap, piece)) = (&pieces[at - 1].1, &pieces[at]);
            pieces[at].0 = if *gap >= Gap::Line && (last.is(Comment) || piece.is(Comment)) {
                Gap::Line
            } else if piece.is(Colon) || last.is(Word) && matches!(piece, Piece::Brackets(_)) {
                Gap::None
            } else {
                Gap::Space
            };
        }
        Self { width: width_of(&pieces), pieces }
    }

    pub fn has_key(&self) -> bool {
        self.pieces.iter().any(|(_, piece)| piece.is(SyntaxKind::Colon))
    }

    /// Whether it holds no node, step or type: only numbers, strings and booleans.
    fn is_data(&self) -> bool {
        let is_key =
            |at: usize| self.pieces.get(at + 1).is_some_and(|it| it.1.is(SyntaxKind::Colon));
        self.pieces.iter().enumerate().all(|(at, (_, piece))| match piece {
            Piece::Token(Token { kind: SyntaxKind::Word, text, .. }) => {
                matches!(*text, "true" | "false") || is_key(at)
            }
            Piece::Token(_) => true,
            Piece::Brackets(brackets) => brackets.is_data,
        })
    }

    /// The brackets that it ends with, and the width of what is before them on the same line.
    fn last_brackets(&self) -> Option<(usize, &Brackets<'a>)> {
        match self.pieces.split_last()? {
            ((gap @ (Gap::None | Gap::Space), Piece::Brackets(last)), before)
                if !last.is_empty() =>
            {
                Some((width_of(before)? + usize::from(*gap == Gap::Space), last))
            }
            _ => None,
        }
    }
}

fn width_of(pieces: &[(Gap, Piece<'_>)]) -> Option<usize> {
    let width = |(gap, piece): &(Gap, Piece<'_>)| {
        Some(piece.width().filter(|_| *gap < Gap::Line)? + usize::from(*gap == Gap::Space))
    };
    pieces.iter().map(width).sum()
}

pub(super) enum Content<'a> {
    Element(Phrase<'a>),
    /// One that is on lines of its own, or that ends a line.
    Comment(Token<'a>),
}

/// An element or a comment, with the gap that the author typed before it.
pub(super) struct Item<'a> {
    pub gap: Gap,
    pub content: Content<'a>,
}

impl<'a> Item<'a> {
    pub fn phrase(&self) -> Option<&Phrase<'a>> {
        match &self.content {
            Content::Element(phrase) => Some(phrase),
            Content::Comment(_) => None,
        }
    }

    pub fn width(&self) -> Option<usize> {
        match &self.content {
            Content::Element(phrase) => phrase.width,
            Content::Comment(comment) => comment.width(),
        }
    }
}

/// The width of `items` on one line, each with a comma and a space.
pub(super) fn row_width(items: &[Item<'_>]) -> Option<usize> {
    items.iter().map(|item| Some(item.width()? + 2)).sum()
}

/// The form in which only one element is broken, and the others share its first and last line.
#[derive(Clone, Copy)]
pub(super) struct Hug {
    pub element: usize,
    /// The width of the first line, from the opening bracket on.
    pub head: usize,
    /// The width of the last line, up to the closing bracket.
    pub tail: usize,
    /// Whether to take this form even if those lines do not fit.
    pub is_always: bool,
}

/// What a block does with elements that the author put on one line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rows {
    /// They stay together if they fit.
    Kept,
    /// Each gets a line.
    Split,
}

pub(super) struct Brackets<'a> {
    pub opener: &'a str,
    pub closer: &'a str,
    pub items: Vec<Item<'a>>,
    /// Of the flat form. `None` if a comment or the author's line break rules that out.
    pub width: Option<usize>,
    pub hug: Option<Hug>,
    pub rows: Rows,
    /// See [`Phrase::is_data`].
    pub is_data: bool,
}

impl<'a> Brackets<'a> {
    /// `is_outermost` tells the brackets of the file's own value.
    pub fn new(opener: &'a str, items: Vec<Item<'a>>, closer: &'a str, is_outermost: bool) -> Self {
        let phrases = || items.iter().filter_map(Item::phrase);
        let is_call = opener == "(";
        let has_keys = phrases().any(Phrase::has_key);
        let is_data = phrases().all(Phrase::is_data);
        let has_sections = is_outermost && is_call && has_keys;
        let wraps_collection = match &items[..] {
            [only] if is_call => {
                only.phrase().and_then(Phrase::last_brackets).is_some_and(|it| it.1.is_collection())
            }
            _ => false,
        };
        // Nothing comes between the brackets of `Sequence([`.
        let keeps_breaks = has_keys || !wraps_collection;
        let is_block = keeps_breaks && items.iter().any(|item| item.gap >= Gap::Line)
            || phrases().count() < items.len();
        let starts_below =
            items.first().is_some_and(|it| it.gap >= Gap::Line || it.phrase().is_none());
        let is_table = is_data && (has_keys || !is_call);
        let rows =
            if (starts_below || is_table) && !has_sections { Rows::Kept } else { Rows::Split };

        let mut this = Self { opener, closer, width: None, hug: None, rows, is_data, items };
        if this.is_empty() {
            // It holds at most comments, as in `Wait(/* seconds */)`.
            let is_flat = this.items.iter().all(|item| item.gap < Gap::Line);
            let spaced = row_width(&this.items).map(|width| width - this.items.len());
            this.width = spaced.filter(|_| is_flat).map(|width| width.max(1) + 1);
        } else if !is_block {
            this.width = row_width(&this.items);
            if is_call && !has_sections {
                this.hug = this.find_hug(wraps_collection);
            }
        }
        this
    }

    pub fn is_empty(&self) -> bool {
        self.items.iter().all(|item| item.phrase().is_none())
    }

    fn is_collection(&self) -> bool {
        self.opener != "("
    }

    /// A list or a map can be hugged in any place. A call can only as the last element, and only if
    /// it is broken anyway or hugs in turn.
    fn find_hug(&self, is_always: bool) -> Option<Hug> {
        let huggable = self.items.iter().enumerate().filter_map(|(at, item)| {
            let (before, inner) = item.phrase()?.last_brackets()?;
            let breaks = inner.width.is_none() || inner.hug.is_some();
            (inner.is_collection() || breaks && at + 1 == self.items.len())
                .then_some((at, before, inner))
        });
        let (element, before, inner) =
            huggable.max_by_key(|it| it.2.width.unwrap_or(usize::MAX))?;
        let (head, tail) = inner.hug.map_or((1, 1), |hug| (hug.head, hug.tail));
        Some(Hug {
            element,
            head: 1 + row_width(&self.items[..element])? + before + head,
            tail: tail + row_width(&self.items[element + 1..])? + 1,
            is_always,
        })
    }
}
