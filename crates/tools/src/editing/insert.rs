//! Adding arguments and entries, in the layout of those that are there.

use std::ops::Range;
use std::path::Path;

use super::edit::Edit;
use super::elements::{bytes, elements, named};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// The file in which edits are made.
#[derive(Clone, Copy)]
pub(super) struct Inserter<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

pub(super) struct Argument {
    pub position: usize,
    pub name: String,
    pub value: String,
}

impl Inserter<'_> {
    fn insert(self, offset: usize, text: impl Into<String>) -> Edit {
        Edit::new(self.path, offset..offset, text)
    }

    /// The line end and the indentation before `offset`, if nothing else is on its line before it.
    fn line_break(self, offset: usize) -> Option<Range<usize>> {
        let before = self.text[..offset].trim_end_matches([' ', '\t']);
        let line = before.strip_suffix("\r\n").or_else(|| before.strip_suffix(['\n', '\r']))?;
        Some(line.len()..offset)
    }

    /// Gives a call arguments that it leaves out or has as `None`, in the order of their positions.
    pub fn arguments(self, call: &SyntaxNode, arguments: Vec<Argument>) -> Vec<Edit> {
        let given: Vec<_> = elements(call).collect();
        let by_name = given.first().is_none_or(|first| first.kind() == Kind::Field);
        let (mut edits, mut added) = (Vec::new(), Vec::new());
        for Argument { position, name, value } in arguments {
            match if by_name { named(call, &name) } else { given.get(position).cloned() } {
                Some(none) => edits.push(Edit::new(self.path, bytes(none.text_range()), value)),
                None if by_name => added.push(format!("{name}: {value}")),
                None => {
                    added.resize(position - given.len(), "None".into());
                    added.push(value);
                }
            }
        }
        edits.extend(self.append(call, &added));
        edits
    }

    /// Gives a map entries that it lacks or has as `None`.
    pub fn entries(self, map: &SyntaxNode, entries: Vec<(String, String)>) -> Vec<Edit> {
        let (mut edits, mut added) = (Vec::new(), Vec::new());
        for (name, value) in entries {
            match named(map, &name) {
                Some(none) => edits.push(Edit::new(self.path, bytes(none.text_range()), value)),
                None => added.push(format!("{name:?}: {value}")),
            }
        }
        edits.extend(self.append(map, &added));
        edits
    }

    /// Adds an element before those of a call.
    pub fn prepend(self, call: &SyntaxNode, item: &str) -> Option<Edit> {
        let first = elements(call).next()?.text_range().start().into();
        Some(match self.line_break(first) {
            Some(line_break) => {
                // A comment after the bracket stays there, and one above the element stays above it.
                let opener = usize::from(call.text_range().start());
                let line_end = opener + self.text[opener..].find(['\r', '\n'])?;
                self.insert(line_end, format!("{}{item},", &self.text[line_break]))
            }
            None => self.insert(first, format!("{item}, ")),
        })
    }

    /// Adds elements after those between a node's brackets, or in new brackets after a word.
    fn append(self, node: &SyntaxNode, items: &[String]) -> Vec<Edit> {
        if items.is_empty() {
            return Vec::new();
        }
        let token = |kind| node.children_with_tokens().find(|it| it.kind() == kind);
        let Some(opener) = token(Kind::Opener) else {
            let end = node.text_range().end().into();
            return vec![self.insert(end, format!("({})", items.join(", ")))];
        };
        let Some(last) = elements(node).last() else {
            return vec![self.insert(opener.text_range().end().into(), items.join(", "))];
        };
        let Range { start, end } = bytes(last.text_range());
        let closer = token(Kind::Closer).map(|closer| usize::from(closer.text_range().start()));
        let Some((indent, before_closer)) =
            self.line_break(start).zip(closer.and_then(|closer| self.line_break(closer)))
        else {
            return vec![self.insert(end, format!(", {}", items.join(", ")))];
        };
        let has_comma =
            last.siblings_with_tokens(rowan::Direction::Next).any(|it| it.kind() == Kind::Comma);
        let lines = items.iter().map(|item| format!("{}{item},", &self.text[indent.clone()]));
        let comma = (!has_comma).then(|| self.insert(end, ","));
        comma
            .into_iter()
            .chain([self.insert(before_closer.start, lines.collect::<String>())])
            .collect()
    }
}
