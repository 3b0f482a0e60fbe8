//! What a node is called, and its arguments in short.

use ronwood::tools::{Children, Model, NodeId, Op, Takes};

use super::table::{has_alternative, takes};
use super::wording::bounded;

/// The name of the branch or the subtree that a node is, or that it is a decorator of.
pub(super) fn branch_name(model: &Model, id: NodeId) -> Option<String> {
    name_through(model, id, |_| true)
}

/// As `branch_name`, unless the node can be running while that branch waits or is over.
pub(super) fn running_branch_name(model: &Model, id: NodeId) -> Option<String> {
    name_through(model, id, |op| !has_alternative(op))
}

fn name_through(model: &Model, mut id: NodeId, passes: fn(&Op) -> bool) -> Option<String> {
    loop {
        let node = &model.nodes[id as usize];
        if let Some(label) = node.labels.first() {
            return Some(bounded(|out| out.write_str(label)));
        }
        id = match (&node.op, &node.children[..]) {
            (Op::Subtree { .. }, _) => return called_file(model, id),
            (op, _) if !passes(op) => return None,
            (op, children) => match (op.children(), children) {
                (kind, _) if let Some(main) = kind.main() => children[main],
                (Children::FirstThenSecond, _) => children[0],
                (_, &[only]) if !matches!(op, Op::If { .. }) => only,
                _ => return None,
            },
        };
    }
}

pub(super) fn called_file(model: &Model, subtree: NodeId) -> Option<String> {
    let file = model.nodes[subtree as usize].called?;
    Some(model.sources[file as usize].path().file_stem()?.to_string_lossy().into())
}

pub(super) fn summary(model: &Model, id: NodeId) -> String {
    /// How much of an argument is looked at. A branch can repeat a huge one many times.
    const READ: usize = 1024;
    let node = &model.nodes[id as usize];
    let source = &model.sources[node.source as usize];
    // Cases and scores are shown on the children that they belong to.
    let shown = |name: &str| {
        let is_plain = |takes| !matches!(takes, Takes::Cases | Takes::Options | Takes::With);
        model.signature(id).is_some() || takes(&node.op, name).is_some_and(is_plain)
    };
    bounded(|out| {
        let written = node.arguments.iter().filter(|(name, _)| shown(name));
        written.enumerate().try_for_each(|(index, (name, span))| {
            let text = source.slice(*span);
            let bare = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
            out.write_str(match (index, &node.op) {
                (0, _) => "",
                (_, Op::Set { .. }) => " = ",
                _ if *name == "until" => " until ",
                _ => ", ",
            })?;
            if is_named(&node.op, name) {
                write!(out, "{name}: ")?;
            }
            let text = bare.unwrap_or(text);
            let head = &text[..text.floor_char_boundary(READ)];
            head.split_whitespace().enumerate().try_for_each(|(index, word)| {
                write!(out, "{}{word}", if index == 0 { "" } else { " " })
            })?;
            if head.len() == text.len() { Ok(()) } else { Err(std::fmt::Error) }
        })
    })
}

/// Whether an argument's value says little without its name.
fn is_named(op: &Op, name: &str) -> bool {
    match op {
        Op::Claim { .. } if name == "item" => true,
        _ => matches!(takes(op, name), Some(Takes::Bool | Takes::Entity)),
    }
}
