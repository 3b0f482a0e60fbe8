//! A tree's nodes as a change to those that a page has. `page/tree/delta.js` applies it.

use serde::Serialize;

use crate::structure::{Argument, Node, Slot};

/// The nodes that were last sent to any page.
#[derive(Default)]
pub struct SentNodes {
    /// The page that has them gives this number back.
    pub number: u64,
    pub nodes: Vec<Node>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Piece<'a> {
    New(&'a Node),
    Kept(Run<'a>),
}

/// Old nodes in a row, which have all moved alike.
#[derive(Serialize)]
pub struct Run<'a> {
    start: usize,
    count: usize,
    bytes: isize,
    lines: isize,
    /// An id that begins with the first now begins with the second.
    ids: [&'a str; 2],
}

fn shift(old: usize, new: usize) -> isize {
    new as isize - old as isize
}

impl<'a> Run<'a> {
    fn new(start: usize, old: &'a Node, new: &'a Node) -> Self {
        let (bytes, lines) = (shift(old.range[0], new.range[0]), shift(old.line, new.line));
        Self {
            start,
            count: 1,
            bytes,
            lines,
            ids: if old.id == new.id { [""; 2] } else { [&old.id, &new.id] },
        }
    }

    /// Whether it makes `new` of `old`. Every field is named, so that a new one cannot be missed.
    fn gives(&self, old: &Node, new: &Node) -> bool {
        let is_id = |old: &String, new: &String| match old.strip_prefix(self.ids[0]) {
            Some(rest) => new.strip_prefix(self.ids[1]) == Some(rest),
            None => old == new,
        };
        let is_slot = |Slot { name, many, required, children }: &Slot, new: &Slot| {
            (name, many, required) == (&new.name, &new.many, &new.required)
                && are_alike(children, &new.children, is_id)
        };
        let is_argument = |Argument { name, value, is_expression, form, range: _ }: &Argument,
                           new: &Argument| {
            (name, value, is_expression, form)
                == (&new.name, &new.value, &new.is_expression, &new.form)
        };
        let Node {
            id,
            parent,
            name,
            kind,
            summary,
            label,
            comment,
            range,
            line,
            link,
            slots,
            arguments,
        } = old;
        [0, 1].map(|end| shift(range[end], new.range[end])) == [self.bytes; 2]
            && shift(*line, new.line) == self.lines
            && (name, kind, summary) == (&new.name, &new.kind, &new.summary)
            && (label, comment, link) == (&new.label, &new.comment, &new.link)
            && is_id(id, &new.id)
            && are_alike(parent.as_slice(), new.parent.as_slice(), is_id)
            && are_alike(slots, &new.slots, is_slot)
            && are_alike(arguments, &new.arguments, is_argument)
    }
}

fn are_alike<T>(old: &[T], new: &[T], test: impl Fn(&T, &T) -> bool) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| test(old, new))
}

/// A node is looked for at the same distance from the first node, and from the last.
pub fn between<'a>(old: &'a [Node], new: &'a [Node]) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    for (at, node) in new.iter().enumerate() {
        if let Some(Piece::Kept(run)) = pieces.last_mut()
            && old.get(run.start + run.count).is_some_and(|next| run.gives(next, node))
        {
            run.count += 1;
            continue;
        }
        let starts = [Some(at), (at + old.len()).checked_sub(new.len())];
        let run = starts.into_iter().flatten().find_map(|start| {
            let was = old.get(start)?;
            Some(Run::new(start, was, node)).filter(|run| run.gives(was, node))
        });
        pieces.push(run.map_or(Piece::New(node), Piece::Kept));
    }
    pieces
}
