//! Which comments belong to an element: those right above it, and those that follow it on its line.

use std::ops::Range;

use rowan::{Direction, NodeOrToken};

use super::draft::range;
use super::lines;
use crate::editing::elements::bytes;
use crate::syntax::{SyntaxKind as Kind, SyntaxNode, SyntaxToken};

/// An element between brackets, with all that goes where it goes.
pub struct Extent {
    pub above: Vec<SyntaxToken>,
    pub after: Vec<SyntaxToken>,
    pub has_comma: bool,
    /// From its first comment to its comma or its last comment.
    pub range: Range<usize>,
}

fn tokens(element: &SyntaxNode, direction: Direction) -> impl Iterator<Item = SyntaxToken> + use<> {
    element.siblings_with_tokens(direction).skip(1).map_while(NodeOrToken::into_token)
}

fn start(token: &SyntaxToken) -> usize {
    bytes(token.text_range()).start
}

fn line_ends(token: &SyntaxToken) -> usize {
    if token.kind() == Kind::Whitespace { lines::count_ends(token.text()) } else { 0 }
}

impl Extent {
    pub fn of(text: &str, element: &SyntaxNode) -> Self {
        let (after, has_comma, end) = following(text, element);
        let (mut above, mut is_same_line) = (Vec::new(), true);
        for token in tokens(element, Direction::Prev) {
            match token.kind() {
                Kind::Whitespace if line_ends(&token) < 2 => is_same_line &= line_ends(&token) == 0,
                Kind::Comment if is_same_line || lines::is_first(text, start(&token)) => {
                    above.push(token);
                }
                _ => break,
            }
        }
        above.reverse();
        if let Some(previous) = element.prev_sibling().filter(|_| !above.is_empty()) {
            let (_, _, taken) = following(text, &previous);
            above.retain(|comment| start(comment) >= taken);
        }
        let range = above.first().map_or(range(element).start, start)..end;
        Self { above, after, has_comma, range }
    }

    pub fn has_comments(&self) -> bool {
        !self.above.is_empty() || !self.after.is_empty()
    }

    /// Where the next line begins, if no other element shares a line with this one.
    pub fn next_line(&self, text: &str) -> Option<usize> {
        lines::next(text, self.range.end).filter(|_| lines::is_first(text, self.range.start))
    }

    /// The words of its comments.
    pub fn words(&self) -> String {
        let all = self.above.iter().chain(&self.after).flat_map(|comment| words(comment.text()));
        all.collect::<Vec<_>>().join("\n")
    }
}

/// The comments after an element, whether it has a comma, and where the last of all those ends.
fn following(text: &str, element: &SyntaxNode) -> (Vec<SyntaxToken>, bool, usize) {
    let between: Vec<_> = tokens(element, Direction::Next).collect();
    let comma = between.iter().position(|token| token.kind() == Kind::Comma);
    let (before, rest) = between.split_at(comma.map_or(0, |comma| comma + 1));
    let line = rest.iter().position(|it| line_ends(it) > 0 || it.kind() == Kind::Closer);
    let (line, below) = rest.split_at(line.unwrap_or(0));
    let mut own: Vec<_> = before.iter().chain(line).collect();
    own.retain(|token| token.kind() != Kind::Whitespace);
    // A comment goes on in those that are lined up below it.
    if let Some(last) = own.last().filter(|last| last.text().starts_with("//")) {
        let column =
            |it: &SyntaxToken| text[lines::start(text, start(it))..start(it)].chars().count();
        let first = column(last);
        let goes_on = |[gap, next]: &&[SyntaxToken; 2]| {
            line_ends(gap) == 1 && next.kind() == Kind::Comment && column(next) == first
        };
        own.extend(below.as_chunks().0.iter().take_while(goes_on).map(|[_, comment]| comment));
    }
    let end = own.last().map_or(range(element).end, |last| bytes(last.text_range()).end);
    let comments = own.into_iter().filter(|token| token.kind() == Kind::Comment).cloned();
    (comments.collect(), comma.is_some(), end)
}

fn words(comment: &str) -> Vec<&str> {
    match comment.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/")) {
        Some(block) => lines::split(block.trim()).map(str::trim).collect(),
        None => {
            let line = comment.strip_prefix("//").unwrap_or(comment);
            vec![line.strip_prefix(' ').unwrap_or(line).trim_end()]
        }
    }
}

/// The comments that say `words`, one for each line.
pub fn saying(words: &str) -> Vec<String> {
    let comment =
        |line: &str| format!("// {}", line.replace(char::is_control, " ")).trim_end().into();
    let words = words.trim_end().trim_start_matches(['\n', '\r']);
    lines::split(words).filter(|_| !words.is_empty()).map(comment).collect()
}
