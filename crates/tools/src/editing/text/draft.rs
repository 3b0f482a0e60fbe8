//! A text that is being changed, with its syntax tree.

use std::ops::Range;
use std::path::Path;

use rowan::TextRange;

use super::lines;
use crate::editing::elements::{bytes, elements, token_at, top};
use crate::editing::{Edit, apply};
use crate::format;
use crate::syntax::{Parse, SyntaxKind as Kind, SyntaxNode};

/// Why an edit is refused.
pub type Result<T = ()> = std::result::Result<T, String>;

/// What the formatter indents by.
pub const STANDARD_INDENT: &str = "    ";

/// No change gives it a syntax error. After a change, all the nodes of its tree have to be found anew.
pub struct Draft {
    pub text: String,
    pub root: SyntaxNode,
    pub line_end: &'static str,
    /// One level of indentation, as the file has it.
    pub indent: String,
}

/// The root of a text's tree, or its first syntax error.
pub fn parse(text: &str) -> Result<SyntaxNode> {
    let parse = Parse::new("", text);
    parse.errors().first().map_or_else(|| Ok(parse.tree()), |error| Err(error.message().into()))
}

pub fn range(node: &SyntaxNode) -> Range<usize> {
    bytes(node.text_range())
}

impl Draft {
    pub fn new(text: &str) -> Result<Self> {
        Ok(Self::of_parsed(text, parse(text)?))
    }

    /// With a syntax error in the text, it must not be changed, and serves only to work out edits.
    pub fn of_parsed(text: &str, root: SyntaxNode) -> Self {
        let starts = top(&root).into_iter().flat_map(|top| elements(&top));
        let first = starts.map(|it| range(&it).start).find(|&at| lines::is_first(text, at));
        let indent = first.map(|at| lines::indentation(text, at)).filter(|it| !it.is_empty());
        let indent = indent.unwrap_or(STANDARD_INDENT).into();
        Self { text: text.into(), root, line_end: format::line_end(text), indent }
    }

    /// The value that begins at `start`.
    pub fn value_at(&self, start: usize) -> SyntaxNode {
        token_at(&self.root, start).and_then(|it| it.parent()).unwrap_or_else(|| self.root.clone())
    }

    /// Makes the replacements, and parses again only the brackets that hold them all.
    pub fn replace(&mut self, all: impl IntoIterator<Item = (Range<usize>, String)>) -> Result {
        let edit = |(range, text)| Edit::new(Path::new(""), range, text);
        let edits: Vec<_> = all.into_iter().map(edit).collect();
        let Some(start) = edits.iter().map(|it| it.range.start).min() else { return Ok(()) };
        let end = edits.iter().map(|it| it.range.end).max().unwrap_or(start);
        let text = apply(&self.text, &edits);
        let changed = TextRange::new((start as u32).into(), (end as u32).into());
        let scope = self.root.covering_element(changed).ancestors().find(|node| {
            let has_brackets = matches!(node.kind(), Kind::Call | Kind::List | Kind::Map);
            has_brackets && range(node).start < start && end < range(node).end
        });
        self.root = match scope {
            Some(old) => {
                let Range { start, end } = range(&old);
                let new = parse(&text[start..end + text.len() - self.text.len()])?;
                match top(&new).filter(|new| new.kind() == old.kind()) {
                    Some(new) => SyntaxNode::new_root(old.replace_with(new.green().into())),
                    None => parse(&text)?,
                }
            }
            None => parse(&text)?,
        };
        self.text = text;
        Ok(())
    }

    /// The line end and the indentation that begin another line like the one that holds `at`.
    pub fn line_break(&self, at: usize) -> String {
        [self.line_end, lines::indentation(&self.text, at)].concat()
    }
}
