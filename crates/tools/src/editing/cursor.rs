//! Asking the checker about half-typed text.
//!
//! The word before the cursor is replaced by a mark that names nothing, and what is unfinished
//! around it is closed. The checker then says what it would accept in the place of the mark.

use std::ops::Range;
use std::path::Path;

use ronwood::tools::{TokenKind, is_identifier};

use super::edit::{Edit, edited};
use super::elements::{bytes, head, token_at};
use super::expression::{OpenBracket, open_brackets, tokens};
use crate::analysis::{CheckedFile, Probed, Project};
use crate::syntax::SyntaxKind as Kind;

pub(super) const MARK: &str = "ronwood_cursor";

pub(super) struct Cursor<'a> {
    pub path: &'a Path,
    pub file: &'a CheckedFile,
    /// The part of a word that is before the cursor. It may be empty.
    pub word: Range<usize>,
    pub string: Option<StringAround>,
    /// How many numbers a probe adds after the cursor's value, to fill a half-typed tuple.
    pub padding: usize,
}

/// The string that the cursor is in.
pub(super) struct StringAround {
    start: usize,
    /// Between its quotes. If it is not closed, it is taken to end with the word at the cursor.
    pub contents: Range<usize>,
    /// The closing quote, with the hashes of a raw string.
    closer: String,
    is_closed: bool,
}

fn is_word(c: char) -> bool {
    is_identifier(&format!("_{c}"))
}

impl<'a> Cursor<'a> {
    /// `None` in a comment.
    pub fn at(path: &'a Path, file: &'a CheckedFile, offset: usize) -> Option<Self> {
        let offset = file.text.floor_char_boundary(offset);
        let word = file.text[..offset].trim_end_matches(is_word).len()..offset;
        let mut string = None;
        if let Some(token) = offset.checked_sub(1).and_then(|at| token_at(&file.syntax, at)) {
            let (Range { start, end }, text) = (bytes(token.text_range()), token.text());
            match token.kind() {
                Kind::Comment if offset < end || text.starts_with("//") => return None,
                Kind::String | Kind::OpenString => {
                    let (before, _) = text.split_once('"')?;
                    let closer = format!("\"{}", before.trim_start_matches(['b', 'r']));
                    let is_closed = token.kind() == Kind::String;
                    let word_end =
                        file.text.len() - file.text[offset..].trim_start_matches(is_word).len();
                    let contents = start + before.len() + 1..if is_closed {
                        end - closer.len()
                    } else {
                        word_end
                    };
                    if (contents.start..=contents.end).contains(&offset) {
                        string = Some(StringAround { start, contents, closer, is_closed });
                    } else if offset < end {
                        return None;
                    }
                }
                _ => {}
            }
        }
        Some(Self { path, file, word, string, padding: 0 })
    }

    /// Whether it is in a number, or after a number's point.
    pub fn is_in_number(&self) -> bool {
        let typed = &self.file.text[..self.word.end];
        let typed = typed.strip_suffix('.').unwrap_or(typed);
        typed[typed.trim_end_matches(is_word).len()..].starts_with(char::is_numeric)
    }

    /// Whether the innermost brackets around the cursor are round ones without a name.
    pub fn is_in_tuple(&self) -> bool {
        let before = self.file.text[..self.word.start].trim_end().len().saturating_sub(1);
        let token = token_at(&self.file.syntax, before);
        let mut around = token.iter().flat_map(|token| token.parent_ancestors());
        let brackets = around.find(|it| matches!(it.kind(), Kind::Call | Kind::List | Kind::Map));
        brackets.is_some_and(|it| it.kind() == Kind::Call && head(&it).is_none())
    }

    /// The string up to the word at the cursor, and then closed.
    fn string_so_far(&self) -> String {
        let so_far =
            |it: &StringAround| [&self.file.text[it.start..self.word.start], &it.closer].concat();
        self.string.as_ref().map(so_far).unwrap_or_default()
    }

    /// The brackets that are open at the cursor, if its string is an expression.
    pub fn open_brackets(&self) -> Vec<OpenBracket> {
        open_brackets(&self.string_so_far())
    }

    /// Whether an operand can come next, if the cursor's string is an expression.
    pub fn is_before_operand(&self) -> bool {
        let string = self.string_so_far();
        tokens(&string).pop().is_none_or(|(kind, range)| {
            kind == TokenKind::Mark && !matches!(&string[range], ")" | "]" | ".")
        })
    }

    /// Asks about the place as it is: in a string or outside one. The mark is at the word's start.
    pub fn probe(&self, project: &Project) -> Option<Probed> {
        let Some(string) = &self.string else { return self.probe_value(project, MARK, 0) };
        let mut text = MARK.to_owned();
        if self.file.text[..self.word.start].ends_with('{') {
            text.push('}');
        } else {
            for OpenBracket { closer, function, commas } in self.open_brackets().iter().rev() {
                let missing = function.map_or(0, |(_, all)| all.len().saturating_sub(commas + 1));
                text += &", _".repeat(missing);
                text.push(*closer);
            }
        }
        self.probe_string(project, string, self.word.start, &text)
    }

    /// Asks about the cursor's string with nothing but the mark in it, or else about a new string.
    pub fn probe_whole_string(&self, project: &Project) -> Option<Probed> {
        let Some(string) = &self.string else {
            return self.probe_value(project, &format!("\"{MARK}\""), 1);
        };
        self.probe_string(project, string, string.contents.start, MARK)
    }

    /// Asks about the place as the name of an argument.
    pub fn probe_argument_name(&self, project: &Project) -> Option<Probed> {
        self.probe_value(project, &format!("{MARK}: 0"), 0)
    }

    /// Replaces the string's contents from `start` on.
    fn probe_string(
        &self,
        project: &Project,
        string: &StringAround,
        start: usize,
        contents: &str,
    ) -> Option<Probed> {
        let end = string.contents.end + if string.is_closed { string.closer.len() } else { 0 };
        let text = [contents, &string.closer, &", 0".repeat(self.padding)].concat();
        self.probe_with(project, start..end, text, 0)
    }

    fn probe_value(&self, project: &Project, value: &str, mark: usize) -> Option<Probed> {
        let rest = &self.file.text[self.word.end..];
        let is_ended =
            rest.starts_with('(') || rest.trim_start().starts_with([',', ')', ']', '}', ':']);
        let text = [value, &", 0".repeat(self.padding), if is_ended { "" } else { "," }].concat();
        self.probe_with(project, self.word.clone(), text, mark)
    }

    fn probe_with(
        &self,
        project: &Project,
        range: Range<usize>,
        text: String,
        mark: usize,
    ) -> Option<Probed> {
        let mark = range.start + mark;
        edited(project, &[Edit::new(self.path, range, text)]).probe(self.path, mark)
    }
}
