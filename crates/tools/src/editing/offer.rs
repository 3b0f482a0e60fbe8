//! One thing that completion offers.

use std::ops::Range;

/// Something that can be written at the cursor.
#[derive(Clone, Debug)]
pub struct Completion {
    /// Its name, without quotes.
    pub label: String,
    /// What it is.
    pub kind: CompletionKind,
    /// Its type or its usage.
    pub detail: String,
    /// What it means, in Markdown.
    pub doc: String,
    /// What it replaces. That holds the cursor, and is within one line.
    pub range: Range<usize>,
    /// What it writes.
    pub pieces: Vec<Piece>,
    /// The lower, the better it fits.
    pub rank: u8,
}

/// A part of what a completion writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// This text.
    Text(String),
    /// A place for the author to fill in, with a word for what goes there. That may be empty.
    Blank(String),
}

/// What a completion stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompletionKind {
    /// A built-in node.
    Node,
    /// A task.
    Task,
    /// The name of an argument or a port.
    Argument,
    /// A key, or another name that an expression reads.
    Key,
    /// A variant.
    Variant,
    /// A branch.
    Branch,
    /// An event.
    Event,
    /// A function of expressions.
    Function,
    /// A path.
    File,
    /// Any other fixed word or form: a step, a type, an actor, `true`.
    Word,
}

impl Completion {
    /// One that writes its label.
    pub(super) fn new(label: &str, kind: CompletionKind, range: &Range<usize>) -> Self {
        let (detail, doc, pieces) = (String::new(), String::new(), vec![Piece::Text(label.into())]);
        Self { label: label.into(), kind, detail, doc, range: range.clone(), pieces, rank: 1 }
    }

    /// Adds `template`, in which each `_` is a blank for `word`.
    pub(super) fn push(&mut self, template: &str, word: &str) {
        for (index, text) in template.split('_').enumerate() {
            self.pieces.extend((index > 0).then(|| Piece::Blank(word.into())));
            self.pieces.push(Piece::Text(text.into()));
        }
    }

    /// What it writes, with the blanks left empty.
    pub fn text(&self) -> String {
        let texts = self.pieces.iter().map(|piece| match piece {
            Piece::Text(text) => text.as_str(),
            Piece::Blank(_) => "",
        });
        texts.collect()
    }
}
