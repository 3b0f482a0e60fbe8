//! Choosing a form for each pair of brackets, from the outside in.
//!
//! `indent` is that of the line on which something starts, and `after` is the width of what must
//! follow it on its last line. Recursion stops at the parser's limit of depth.

use std::slice;

use super::layout::{Brackets, Content, Gap, Item, Phrase, Piece, Rows, row_width};
use super::page::Page;

/// The columns of a line. Comments, and tokens that fit no line, go past them.
pub const WIDTH: usize = 100;
const INDENT: usize = 4;

/// Prints a file's items, or one value, with no line end after them. The first line is taken to be
/// indented already. `None` if the text grows too large to load.
pub(super) fn items(items: &[Item<'_>], indent: usize) -> Option<String> {
    let mut page = Page::new(indent);
    for (at, item) in items.iter().enumerate() {
        if at > 0 {
            page.gap(gap_before(item), indent);
        }
        match &item.content {
            Content::Element(element) => phrase(&mut page, element, indent, 0),
            Content::Comment(comment) => page.comment(comment, at > 0 && item.gap < Gap::Line),
        }
    }
    page.finish()
}

/// For an item that does not share a row with the element before it.
fn gap_before(item: &Item<'_>) -> Gap {
    item.gap.max(if item.phrase().is_some() { Gap::Line } else { Gap::Space })
}

fn phrase(page: &mut Page, phrase: &Phrase<'_>, indent: usize, after: usize) {
    let mut line_indent = indent;
    for (at, (gap, piece)) in phrase.pieces.iter().enumerate() {
        if *gap == Gap::Line {
            line_indent = indent + INDENT;
        }
        page.gap(*gap, line_indent);
        match piece {
            Piece::Token(token) => page.token(token),
            Piece::Brackets(inner) => {
                brackets(page, inner, line_indent, unbroken_width(&phrase.pieces[at + 1..], after));
            }
        }
    }
}

/// The width of `pieces` and what is `after` them, up to the first place where a line can end.
fn unbroken_width(pieces: &[(Gap, Piece<'_>)], after: usize) -> usize {
    let mut width = 0;
    for (gap, piece) in pieces {
        let space = usize::from(*gap == Gap::Space);
        match (piece, piece.width()) {
            _ if *gap == Gap::Line => return width,
            (Piece::Brackets(_), _) => return width + space + 1,
            (_, Some(token)) => width += space + token,
            (_, None) => return width,
        }
    }
    width + after
}

fn brackets(page: &mut Page, brackets: &Brackets<'_>, indent: usize, after: usize) {
    let column = page.column();
    let is_flat = brackets.width.is_some_and(|width| {
        column + width + after <= WIDTH || !gains_by_breaking(brackets, indent)
    });
    let hug = brackets.hug.filter(|hug| {
        hug.is_always || column + hug.head <= WIDTH && indent + hug.tail + after <= WIDTH
    });
    page.text(brackets.opener);
    match hug {
        _ if is_flat => row(page, &brackets.items),
        Some(hug) => {
            let (before, rest) = brackets.items.split_at(hug.element);
            row(page, before);
            page.text(if before.is_empty() { "" } else { ", " });
            let after = row_width(&rest[1..]).unwrap_or(0) + 1 + after;
            rest[0].phrase().into_iter().for_each(|hugged| phrase(page, hugged, indent, after));
            page.text(if rest.len() == 1 { "" } else { ", " });
            row(page, &rest[1..]);
        }
        None => {
            block(page, brackets, indent + INDENT);
            page.gap(Gap::Line, indent);
        }
    }
    page.text(brackets.closer);
}

/// False for empty brackets, and for a call whose only token would not fit on its own line either.
fn gains_by_breaking(brackets: &Brackets<'_>, indent: usize) -> bool {
    match &brackets.items[..] {
        [Item { content: Content::Element(only), .. }] if brackets.opener == "(" => {
            let is_token = matches!(only.pieces[..], [(_, Piece::Token(_))]);
            !is_token || only.width.is_some_and(|width| indent + INDENT + width < WIDTH)
        }
        _ => !brackets.is_empty(),
    }
}

/// Prints items that have a width, on one line.
fn row(page: &mut Page, items: &[Item<'_>]) {
    for (at, item) in items.iter().enumerate() {
        match &item.content {
            Content::Element(element) => {
                page.text(if at > 0 { ", " } else { "" });
                flat(page, element);
            }
            Content::Comment(comment) => {
                page.text(if at > 0 { " " } else { "" });
                page.token(comment);
            }
        }
    }
}

fn flat(page: &mut Page, phrase: &Phrase<'_>) {
    for (gap, piece) in &phrase.pieces {
        page.gap(*gap, 0);
        match piece {
            Piece::Token(token) => page.token(token),
            Piece::Brackets(inner) => {
                page.text(inner.opener);
                row(page, &inner.items);
                page.text(inner.closer);
            }
        }
    }
}

/// Prints the items on lines of their own, each element with a comma.
///
/// A row that has grown too long is wrapped like the words of a paragraph. But if it is all that the
/// block holds, and is not data, the author has not chosen rows, and each element gets a line.
fn block(page: &mut Page, brackets: &Brackets<'_>, indent: usize) {
    let share_a_row = |left: &Item<'_>, right: &Item<'_>| {
        let are_elements = left.phrase().is_some() && right.phrase().is_some();
        brackets.rows == Rows::Kept && are_elements && right.gap < Gap::Line
    };
    let mut has_leftover = false;
    for (number, row) in brackets.items.chunk_by(share_a_row).enumerate() {
        let mut gap = gap_before(&row[0]);
        if number == 0 {
            gap = gap.min(Gap::Line);
        }
        if let Content::Comment(comment) = &row[0].content {
            page.gap(gap, indent);
            page.comment(comment, number > 0 && gap == Gap::Space);
            has_leftover = false;
            continue;
        }
        // The fields that a wrapped row leaves over go with the next row, if there is room.
        let joins = has_leftover && gap == Gap::Line && fits(page.column() + 1, row);
        page.gap(if joins { Gap::Space } else { gap }, indent);
        let is_whole = fits(indent, row);
        let may_share = is_whole || brackets.is_data || row.len() < brackets.items.len();
        elements(page, row, indent, may_share);
        has_leftover = !is_whole && row.last().is_some_and(|last| is_short_field(last, indent));
    }
}

fn is_short_field(item: &Item<'_>, indent: usize) -> bool {
    item.phrase().is_some_and(Phrase::has_key) && fits(indent, slice::from_ref(item))
}

fn elements(page: &mut Page, row: &[Item<'_>], indent: usize, may_share: bool) {
    for (at, element) in row.iter().filter_map(Item::phrase).enumerate() {
        if at > 0 {
            let shares = may_share
                && fits(indent, &row[at - 1..at])
                && fits(page.column() + 1, &row[at..=at]);
            page.gap(if shares { Gap::Space } else { Gap::Line }, indent);
        }
        phrase(page, element, indent, 1);
        page.text(",");
    }
}

/// Whether `items` fit on the line from `column` on, each with its comma.
fn fits(column: usize, items: &[Item<'_>]) -> bool {
    row_width(items).is_some_and(|width| column + width - " ".len() <= WIDTH)
}
