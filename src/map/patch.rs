//! Changes to an XML text that leave the rest of it as it was written.

use super::lines::LineEnds;
use super::placed::Element;
use super::tag::XmlTag;
use crate::source::Span;

/// One level of indentation.
pub(super) const STEP: &str = "  ";

pub(super) struct Patch<'a> {
    text: &'a str,
    /// Insertions at one place keep their order. A change inside a removed span is dropped.
    changes: Vec<(Span, String)>,
}

impl<'a> Patch<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, changes: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// The changed text of `within`, whose line ends are `ends`.
    pub fn apply(mut self, within: Span, ends: &LineEnds) -> String {
        self.changes.push((Span { start: within.end, end: within.end }, String::new()));
        self.changes.sort_by_key(|&(span, _)| span);
        let mut out = ends.writer();
        let mut done = within.start as usize;
        for (span, new) in &self.changes {
            let Some(kept) = self.text.get(done..span.start as usize) else { continue };
            // A removal must not join two texts into `]]>`, which XML forbids.
            let joins = |(end, start)| out.text.ends_with(end) && kept.starts_with(start);
            if [("]]", ">"), ("]", "]>")].into_iter().any(joins) {
                out.add(" ");
            }
            out.keep(kept);
            out.skip(&self.text[span.range()]);
            out.add(new);
            done = span.end as usize;
        }
        out.text
    }

    pub fn replace(&mut self, span: Span, new: String) {
        self.changes.push((span, new));
    }

    /// Takes the line too, if nothing else is on it.
    pub fn remove(&mut self, mut span: Span) {
        let rest = self.text[span.end as usize..].trim_start_matches([' ', '\t']);
        if let Some(indent) = self.indent(span.start).filter(|_| rest.starts_with('\n')) {
            span.start -= indent.len() as u32 + 1;
            // A change of its own, so that there can be an insertion at the end of `span`.
            let blanks = span.end as usize..self.text.len() - rest.len();
            self.replace(blanks.into(), String::new());
        }
        self.replace(span, String::new());
    }

    /// The white space before `at`, if that is all that its line has before it.
    fn indent(&self, at: u32) -> Option<&'a str> {
        let before = &self.text[..at as usize];
        let line_start = before.trim_end_matches([' ', '\t']);
        line_start.ends_with('\n').then(|| &before[line_start.len()..])
    }

    pub fn insert(&mut self, at: usize, text: String) {
        if !text.is_empty() {
            self.replace((at..at).into(), text);
        }
    }

    pub fn before(&mut self, sibling: Element, lines: &[String]) {
        let indent = self.indent(sibling.open.start).unwrap_or(STEP);
        let text = lines.iter().map(|line| format!("{line}\n{indent}")).collect();
        self.insert(sibling.open.start as usize, text);
    }

    pub fn after(&mut self, sibling: Element, lines: &[String]) {
        // A comment on the sibling's line is about the sibling, and stays with it.
        let rest = &self.text[sibling.close.end as usize..];
        let comment = rest.trim_start_matches([' ', '\t']).strip_prefix("<!--");
        let rest = comment.and_then(|text| text.split_once("-->")).map_or(rest, |(_, rest)| rest);
        let indent = self.indent(sibling.open.start).unwrap_or(STEP);
        self.insert(self.text.len() - rest.len(), below(indent, lines));
    }

    /// Makes `lines` the last children of `parent`.
    pub fn append(&mut self, parent: Element, lines: &[String]) {
        if lines.is_empty() {
            return;
        }
        let Element { open, close } = parent;
        let indent = self.indent(open.start).unwrap_or_default();
        let children = below(&format!("{indent}{STEP}"), lines);
        if close.start == close.end {
            let name = XmlTag::at(self.text, open).name;
            let slash = Span { start: open.end - 2, end: open.end };
            self.replace(slash, format!(">{children}\n{indent}</{name}>"));
        } else {
            self.insert(self.text[..close.start as usize].trim_end().len(), children);
        }
    }
}

fn below(indent: &str, lines: &[String]) -> String {
    lines.iter().map(|line| format!("\n{indent}{line}")).collect()
}
