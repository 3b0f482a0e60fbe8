//! Adding, removing and commenting on the elements between brackets, in the layout that is there.

use std::ops::Range;

use super::comments::Extent;
use super::draft::{Draft, Result, range};
use super::lines::{self, BLANKS};
use super::piece::{Comments, Piece, join};
use crate::editing::elements::{bytes, elements};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// Where new elements go, by the position of one that is there.
#[derive(Clone, Copy)]
pub enum Spot {
    Before(usize),
    After(usize),
    End,
}

/// How new elements are laid out, as far as those that are there do not decide it.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// On the line of the brackets.
    Inline,
    /// On lines of their own.
    Lines,
    /// With blank lines between them.
    Paragraphs,
    /// Wherever they change nothing that is there, which may be broken or have edits of its own.
    InPlace,
}

impl Spot {
    /// The position that the first new element gets among `count` others.
    pub fn position(self, count: usize) -> usize {
        match self {
            Self::Before(position) => position.min(count),
            Self::After(position) => count.min(position + 1),
            Self::End => count,
        }
    }
}

/// What is between a value's brackets. `None` if it has none.
pub fn inside(node: &SyntaxNode) -> Option<Range<usize>> {
    let opener = node.children_with_tokens().find(|it| it.kind() == Kind::Opener)?;
    Some(bytes(opener.text_range()).end..range(node).end - 1)
}

/// A word gets round brackets.
pub fn insert(
    draft: &mut Draft,
    brackets: &SyntaxNode,
    spot: Spot,
    pieces: Vec<Piece>,
    layout: Layout,
) -> Result {
    if let Some(edits) = insertion(draft, brackets, spot, &pieces, layout) {
        return draft.replace(edits);
    }
    if inside(brackets).is_none() {
        let Range { start, end } = range(brackets);
        draft.replace([(start..end, format!("{brackets}()"))])?;
        return insert(draft, &draft.value_at(start), spot, pieces, layout);
    }
    let position = spot.position(elements(brackets).count());
    rewrite(draft, brackets, |all| drop(all.splice(position..position, pieces)))
}

/// The replacements that add elements. `None` if those that are there need another layout first.
pub fn insertion(
    draft: &Draft,
    brackets: &SyntaxNode,
    spot: Spot,
    pieces: &[Piece],
    layout: Layout,
) -> Option<Vec<(Range<usize>, String)>> {
    let is_in_place = layout == Layout::InPlace;
    let all: Vec<_> = elements(brackets).collect();
    let position = spot.position(all.len());
    let is_before = position < all.len() && matches!(spot, Spot::Before(_));
    let neighbour = position.checked_sub(usize::from(!is_before)).map(|at| &all[at]);
    let extent = neighbour.map(|it| Extent::of(&draft.text, it));
    let fits_a_line = |piece: &Piece| {
        piece.comments.is_empty() && (piece.lines.len() == 1 || brackets.kind() == Kind::Call)
    };
    let is_inline = pieces.iter().all(fits_a_line);
    let row = |at| {
        let line_break = draft.line_break(at);
        pieces.iter().map(|it| it.written(&line_break)).collect::<Vec<_>>().join(", ")
    };
    let Some(inner) = inside(brackets) else {
        let end = range(brackets).end;
        return is_in_place.then(|| vec![(end..end, format!("({})", row(end)))]);
    };
    Some(match neighbour.map(range).zip(extent) {
        Some((code, extent)) if let Some(next_line) = extent.next_line(&draft.text) => {
            let is_spaced = layout == Layout::Paragraphs || is_spaced(draft, &all);
            let gap = if is_spaced { draft.line_end } else { "" };
            let line_break = draft.line_break(extent.range.start);
            let indent = &line_break[draft.line_end.len()..];
            let line = |piece: &Piece| {
                let line = [indent, &piece.written_whole(&line_break), draft.line_end].concat();
                if is_before { line + gap } else { gap.to_owned() + &line }
            };
            let at =
                if is_before { lines::start(&draft.text, extent.range.start) } else { next_line };
            let comma = (!extent.has_comma && !is_before).then(|| (code.end..code.end, ",".into()));
            comma.into_iter().chain([(at..at, pieces.iter().map(line).collect())]).collect()
        }
        Some((code, extent)) if is_in_place || is_inline && !extent.has_comments() => {
            vec![match is_before {
                true => (code.start..code.start, row(code.start) + ", "),
                false => (code.end..code.end, format!(", {}", row(code.end))),
            }]
        }
        None if is_in_place => vec![(inner.start..inner.start, row(inner.start))],
        None if is_inline
            && layout == Layout::Inline
            && draft.text[inner.clone()].trim().is_empty() =>
        {
            vec![(inner.clone(), row(inner.start))]
        }
        _ => return None,
    })
}

/// Whether there are several elements, and a blank line before each but the first.
fn is_spaced(draft: &Draft, all: &[SyntaxNode]) -> bool {
    all.len() > 1 && all[1..].iter().all(|element| follows_blank_line(draft, element))
}

pub fn follows_blank_line(draft: &Draft, element: &SyntaxNode) -> bool {
    let start = Extent::of(&draft.text, element).range.start;
    lines::is_first(&draft.text, start)
        && lines::blank_before(&draft.text, lines::start(&draft.text, start)).is_some()
}

/// Writes the elements anew after a change to them, each on lines of its own.
fn rewrite(
    draft: &mut Draft,
    brackets: &SyntaxNode,
    change: impl FnOnce(&mut Vec<Piece>),
) -> Result {
    let Some(inner) = inside(brackets) else { return Ok(()) };
    let all: Vec<_> = elements(brackets).map(|it| (it.clone(), it)).collect();
    let (mut pieces, rest) = Piece::parts(&draft.text, brackets, &all);
    change(&mut pieces);
    let outer = draft.line_break(inner.start);
    let line_break = outer.clone() + &draft.indent;
    let lines = pieces.iter().map(|piece| piece.written_whole(&line_break)).chain(rest);
    let text = [&*line_break, &join(lines, &line_break), &outer].concat();
    // A comment between a name and its bracket is among the pieces.
    let name = brackets.first_token().filter(|first| first.kind() == Kind::Word);
    match name.map(|name| bytes(name.text_range()).end) {
        Some(end) => draft.replace([(end..inner.end, format!("({text}"))]),
        None => draft.replace([(inner, text)]),
    }
}

/// Removes the elements at some positions, which are in order, with their comments. A call that
/// is left empty loses its brackets.
pub fn remove(draft: &mut Draft, brackets: &SyntaxNode, positions: &[usize]) -> Result {
    let (text, all) = (&*draft.text, elements(brackets).collect::<Vec<_>>());
    let Some(inner) = inside(brackets) else { return Ok(()) };
    let mut runs = Vec::<Range<usize>>::new();
    for element in positions.iter().filter_map(|&position| all.get(position)) {
        let span = Extent::of(text, element).range;
        match runs.last_mut() {
            Some(run) if text[run.end..span.start].trim().is_empty() => run.end = span.end,
            _ => runs.push(span),
        }
    }
    let is_blank = |span: Range<usize>| text[span].trim().is_empty();
    let widen = |run: Range<usize>| {
        let (is_first, is_last) = (is_blank(inner.start..run.start), is_blank(run.end..inner.end));
        let before = text[..run.start].trim_end_matches(BLANKS);
        match (lines::is_first(text, run.start), lines::next(text, run.end)) {
            _ if is_first && is_last => {
                let has_name =
                    brackets.kind() == Kind::Call && range(brackets).start + 1 < inner.start;
                inner.start - usize::from(has_name)..inner.end + usize::from(has_name)
            }
            (true, Some(end)) => {
                let start = before.len();
                match (lines::blank_before(text, start), lines::next(text, end)) {
                    (Some(blank), after) if is_last || after.is_some() => blank..end,
                    (_, Some(after)) if is_first => start..after,
                    _ => start..end,
                }
            }
            (false, Some(_)) => before.len()..run.end,
            (false, None) if is_last => before.strip_suffix(',').unwrap_or(before).len()..run.end,
            _ => run.start..text.len() - text[run.end..].trim_start_matches(BLANKS).len(),
        }
    };
    let edits: Vec<_> = runs.into_iter().map(|run| (widen(run), String::new())).collect();
    draft.replace(edits)
}

/// Replaces a value's code, and no comment around it.
pub fn replace_value(draft: &mut Draft, value: &SyntaxNode, piece: &Piece) -> Result {
    draft.replace([(range(value), piece.written(&draft.line_break(range(value).start)))])
}

pub fn comments(draft: &Draft, element: &SyntaxNode) -> Comments {
    Comments::of(&Extent::of(&draft.text, element))
}

/// An element that shares a line gets lines of its own for its comments, and so do its siblings.
pub fn set_comments(draft: &mut Draft, element: &SyntaxNode, comments: Comments) -> Result {
    let (extent, code) = (Extent::of(&draft.text, element), range(element));
    if Comments::of(&extent) == comments {
        return Ok(());
    }
    let shares_a_line = extent.next_line(&draft.text).is_none();
    let brackets = element.parent().filter(|parent| parent.kind() != Kind::File);
    if let Some(brackets) = brackets.filter(|_| shares_a_line && !comments.is_empty()) {
        let position = elements(&brackets).take_while(|other| other != element).count();
        return rewrite(draft, &brackets, |all| {
            let own = &mut all[position].comments;
            own.above.truncate(own.above.len().saturating_sub(Comments::of(&extent).above.len()));
            own.above.extend(comments.above);
            own.after = comments.after;
        });
    }
    let line_break = draft.line_break(extent.range.start);
    let above = comments.above.iter().map(|comment| comment.clone() + &line_break).collect();
    let after = match (&extent.after[..], comments.after) {
        // It keeps its column, unless the comma is after it.
        ([old], Some(new)) if bytes(old.text_range()).end == extent.range.end => {
            (bytes(old.text_range()), new)
        }
        (_, new) => {
            let comma = if extent.has_comma { "," } else { "" };
            (code.end..extent.range.end, new.map_or(comma.into(), |new| format!("{comma} {new}")))
        }
    };
    draft.replace([(extent.range.start..code.start, above), after])
}
