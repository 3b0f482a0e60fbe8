//! A file's parts, as a tree.

use std::ops::Range;
use std::path::Path;

use super::elements::{bytes, elements, head, is_node, label, string, top, value};
use crate::analysis::{CheckedFile, Project, SymbolKind};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// Deeper nodes are left out: editors read an outline with a parser whose depth has a limit.
const DEEPEST: usize = 32;
const LONGEST_DETAIL: usize = 80;

/// A part of a file.
#[derive(Debug)]
pub struct OutlineItem {
    /// Its name, which is never blank.
    pub name: String,
    /// A key's type, or a node's first string.
    pub detail: String,
    /// What it is.
    pub kind: OutlineKind,
    /// All of it.
    pub range: Range<usize>,
    /// Its name.
    pub name_range: Range<usize>,
    /// Its own parts.
    pub children: Vec<OutlineItem>,
}

/// What a part of a file is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    /// A field of the file.
    Field,
    /// The declaration of a name.
    Declaration(SymbolKind),
    /// A node.
    Node,
    /// Any other element of a field: a case, a step, an actor.
    Element,
}

/// The fields of a file, with their declarations, nodes, cases or actors.
pub fn outline(project: &mut Project, path: &Path) -> Vec<OutlineItem> {
    let Some(file) = project.file(path) else { return Vec::new() };
    let mut items = Vec::new();
    for part in top(&file.syntax).iter().flat_map(elements) {
        match label(&part).zip(value(&part)) {
            Some((name, value)) => {
                let children = contents(&file, &value);
                items.push(item(&part, name, OutlineKind::Field, String::new(), children));
            }
            None => items.extend(contents(&file, &part)),
        }
    }
    items
}

fn item(
    node: &SyntaxNode,
    (name, name_range): (String, Range<usize>),
    kind: OutlineKind,
    detail: String,
    children: Vec<OutlineItem>,
) -> OutlineItem {
    let name = if name.trim().is_empty() { format!("{name:?}") } else { name };
    let detail = detail.lines().next().unwrap_or_default().chars().take(LONGEST_DETAIL).collect();
    OutlineItem { name, detail, kind, range: bytes(node.text_range()), name_range, children }
}

/// What is in the value of one of the file's fields.
fn contents(file: &CheckedFile, field: &SyntaxNode) -> Vec<OutlineItem> {
    let declared = |range| file.within(range).iter().find(|found| found.is_declaration());
    let entry = |entry: SyntaxNode| {
        let (name, value) = label(&entry).zip(value(&entry))?;
        let kind = declared(name.1.clone()).map(|found| found.symbol.kind.clone());
        let (detail, children) = match kind {
            Some(SymbolKind::Key) => (value.to_string(), Vec::new()),
            Some(SymbolKind::Task) => {
                let lists = value.descendants().find(|it| it.kind() == Kind::List);
                (String::new(), lists.map(|ports| contents(file, &ports)).unwrap_or_default())
            }
            _ => (String::new(), nodes(file, &value, 0)),
        };
        let kind = kind.map_or(OutlineKind::Element, OutlineKind::Declaration);
        Some(item(&entry, name, kind, detail, children))
    };
    let element = |call: SyntaxNode| {
        let word = head(&call)?;
        let (name, kind, detail) = match declared(bytes(call.text_range())) {
            Some(found) => {
                let name = (found.symbol.name.clone(), found.range.clone());
                (name, OutlineKind::Declaration(found.symbol.kind.clone()), word.text().into())
            }
            None => {
                let name = (word.text().into(), bytes(word.text_range()));
                (name, OutlineKind::Element, first_string(&call))
            }
        };
        Some(item(&call, name, kind, detail, Vec::new()))
    };
    match field.kind() {
        Kind::Map => elements(field).filter_map(entry).collect(),
        Kind::List => elements(field).filter_map(element).collect(),
        _ => nodes(file, field, 0),
    }
}

fn first_string(call: &SyntaxNode) -> String {
    let of = |it: SyntaxNode| string(&if it.kind() == Kind::Field { value(&it)? } else { it });
    elements(call).find_map(of).unwrap_or_default()
}

/// The outermost nodes at or below `start`.
fn nodes(file: &CheckedFile, start: &SyntaxNode, depth: usize) -> Vec<OutlineItem> {
    let (mut found, mut walk) = (Vec::new(), start.preorder());
    while let Some(event) = walk.next().filter(|_| depth < DEEPEST && file.has_nodes()) {
        if let rowan::WalkEvent::Enter(node) = event
            && let Some(word) = head(&node).filter(|word| is_node(file, word))
        {
            walk.skip_subtree();
            let children = elements(&node).flat_map(|it| nodes(file, &it, depth + 1)).collect();
            let name = (word.text().into(), bytes(word.text_range()));
            found.push(item(&node, name, OutlineKind::Node, first_string(&node), children));
        }
    }
    found
}
