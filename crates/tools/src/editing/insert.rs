//! Adding arguments and entries as [`Edit`]s, to a text that may be half typed.

use std::path::Path;

use super::edit::Edit;
use super::elements::{bytes, elements, named};
use super::text::brackets::{Layout, Spot, insertion};
use super::text::draft::Draft;
use super::text::piece::Piece;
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
        edits.extend(self.insert(call, Spot::End, added));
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
        edits.extend(self.insert(map, Spot::End, added));
        edits
    }

    /// Adds elements between a node's brackets, or in new brackets after a word.
    pub fn insert(self, node: &SyntaxNode, spot: Spot, items: Vec<String>) -> Vec<Edit> {
        let Some(root) = node.ancestors().last().filter(|_| !items.is_empty()) else {
            return Vec::new();
        };
        let pieces: Vec<_> = items.into_iter().map(Piece::new).collect();
        let all =
            insertion(&Draft::of_parsed(self.text, root), node, spot, &pieces, Layout::InPlace);
        all.into_iter().flatten().map(|(range, text)| Edit::new(self.path, range, text)).collect()
    }
}
