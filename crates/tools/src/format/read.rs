//! Sorting tokens into phrases, brackets and the comments between them.

use std::mem::take;

use unicode_width::UnicodeWidthStr;

use super::layout::{Brackets, Content, Gap, Item, Phrase, Piece, Token};
use crate::syntax::{SyntaxKind, SyntaxNode};

/// The file, or a pair of brackets that is still open.
#[derive(Default)]
struct Level<'a> {
    opener: &'a str,
    items: Vec<Item<'a>>,
    /// What has come since the last comma.
    pieces: Vec<(Gap, Piece<'a>)>,
}

/// What `node` holds. It has no syntax error, and is from the tree of `text`, whose lines end in `\n`.
pub(super) fn items<'a>(node: &SyntaxNode, text: &'a str) -> Vec<Item<'a>> {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut gap, mut column) = (Gap::None, 0);
    for token in node.descendants_with_tokens().filter_map(|element| element.into_token()) {
        let token = Token { kind: token.kind(), text: &text[token.text_range()], column };
        column = match token.text.rsplit_once('\n') {
            Some((_, last_line)) => last_line.width(),
            None => column + token.text.width(),
        };
        match token.kind {
            SyntaxKind::Whitespace => gap = gap.max(gap_of(token.text)),
            // The gap before a comma counts for what follows it.
            SyntaxKind::Comma => level.end_element(gap),
            SyntaxKind::Opener => {
                let inner = Level { opener: token.text, ..Level::default() };
                outer.push((std::mem::replace(&mut level, inner), take(&mut gap)));
            }
            SyntaxKind::Closer => {
                level.end_element(take(&mut gap));
                let (parent, gap) = outer.pop().expect("the brackets are paired");
                let Level { opener, items, .. } = std::mem::replace(&mut level, parent);
                let is_outermost = outer.is_empty() && node.kind() == SyntaxKind::File;
                let brackets = Brackets::new(opener, items, token.text, is_outermost);
                level.pieces.push((gap, Piece::Brackets(brackets.into())));
            }
            kind => {
                level.pieces.push((take(&mut gap), Piece::Token(token)));
                if kind == SyntaxKind::Attribute {
                    level.end_element(Gap::Line);
                }
            }
        }
    }
    level.end_element(Gap::Line);
    level.items
}

fn gap_of(white_space: &str) -> Gap {
    match white_space.matches('\n').count() {
        0 => Gap::Space,
        1 => Gap::Line,
        _ => Gap::BlankLine,
    }
}

impl<'a> Level<'a> {
    /// Makes items of the pieces. `gap` is the one before the comma or the closing bracket.
    ///
    /// A `/* */` comment belongs to the element if no line break or comma comes between them.
    fn end_element(&mut self, gap: Gap) {
        let mut pieces = take(&mut self.pieces);
        let is_code = |(_, piece): &(Gap, Piece<'_>)| !piece.is(SyntaxKind::Comment);
        let (Some(mut first), Some(last)) =
            (pieces.iter().position(is_code), pieces.iter().rposition(is_code))
        else {
            return self.add_comments(pieces);
        };
        while first > 0 && pieces[first].0 < Gap::Line && pieces[first - 1].1.width().is_some() {
            first -= 1;
        }
        let is_inline =
            |(gap, piece): &(Gap, Piece<'_>)| *gap < Gap::Line && piece.width().is_some();
        let keeps_rest = gap < Gap::Line && pieces[last + 1..].iter().all(is_inline);
        let after = pieces.split_off(if keeps_rest { pieces.len() } else { last + 1 });
        let element = pieces.split_off(first);
        self.add_comments(pieces);
        self.items
            .push(Item { gap: element[0].0, content: Content::Element(Phrase::new(element)) });
        self.add_comments(after);
    }

    fn add_comments(&mut self, comments: Vec<(Gap, Piece<'a>)>) {
        for (gap, piece) in comments {
            if let Piece::Token(comment) = piece {
                self.items.push(Item { gap, content: Content::Comment(comment) });
            }
        }
    }
}
