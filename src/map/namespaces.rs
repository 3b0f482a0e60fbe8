//! The namespace declarations that an element needs when an edit takes it out of its parent.

use std::collections::{BTreeMap, BTreeSet};

use quick_xml::events::Event;

use super::placed::Element;
use super::tag::{XmlTag, reader};
use crate::source::Span;

/// Whole `xmlns` attributes as written, by their prefix. That of the default namespace is empty.
pub(super) struct Declarations<'a>(BTreeMap<&'a str, &'a str>);

impl<'a> Declarations<'a> {
    /// Those in one start tag.
    pub fn on(text: &'a str, tag: Span) -> Self {
        let declarations = XmlTag::at(text, tag).attributes().flatten().filter_map(|attribute| {
            let prefix = match &text[attribute.key.range()] {
                "xmlns" => "",
                key => key.strip_prefix("xmlns:")?,
            };
            Some((prefix, &text[attribute.key.start as usize..=attribute.value.end as usize]))
        });
        Self(declarations.collect())
    }

    /// Those that an element inherits.
    pub fn around(text: &'a str, element: Element) -> Self {
        let ancestors = walk(text, Span { start: 0, end: element.open.start }, |_, _| ());
        let mut all = BTreeMap::from([("", r#"xmlns="""#)]);
        all.extend(ancestors.into_iter().flat_map(|tag| Self::on(text, tag).0));
        Self(all)
    }

    pub fn lacking_in(mut self, other: &Self) -> Self {
        self.0.retain(|prefix, written| other.0.get(prefix) != Some(written));
        self
    }

    /// The attributes for the start tag of an element that no longer inherits these. A prefix
    /// counts as used wherever it stands before a colon, since values may hold names too.
    pub fn needed_by(&self, text: &str, element: Element) -> String {
        let ends_name = |c: char| c.is_ascii() && !c.is_alphanumeric() && !"-_.".contains(c);
        let before_colons = text[element.whole().range()].split(':');
        let used = before_colons.filter_map(|before| before.rsplit(ends_name).next());
        let used: BTreeSet<_> = used.chain([""]).collect();
        let own = Declarations::on(text, element.open);
        let inherited = used.into_iter().filter(|prefix| !own.0.contains_key(prefix));
        inherited.filter_map(|prefix| self.0.get(prefix)).flat_map(|new| [" ", new]).collect()
    }
}

/// The elements directly inside one.
pub(super) fn children(text: &str, parent: Element) -> Vec<Element> {
    let mut children = Vec::new();
    walk(text, parent.whole(), |element, depth| children.extend((depth == 1).then_some(element)));
    children
}

/// Visits each element that ends `within` a text that has loaded, with the number of tags open
/// around it. Returns the start tags that are left open, the outermost first.
fn walk(text: &str, within: Span, mut visit: impl FnMut(Element, usize)) -> Vec<Span> {
    let mut reader = reader(&text[within.range()]);
    let (mut open, mut start) = (Vec::new(), within.start);
    loop {
        let event = reader.read_event();
        let end = within.start + reader.buffer_position() as u32;
        let span = Span { start: std::mem::replace(&mut start, end), end };
        match event {
            Ok(Event::Start(_)) => open.push(span),
            Ok(Event::Empty(_)) => {
                visit(Element { open: span, close: Span { start: end, end } }, open.len());
            }
            Ok(Event::End(_)) => {
                if let Some(tag) = open.pop() {
                    visit(Element { open: tag, close: span }, open.len());
                }
            }
            Ok(Event::Eof) | Err(_) => return open,
            Ok(_) => {}
        }
    }
}
