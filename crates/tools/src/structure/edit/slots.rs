//! Taking nodes out of their slots, and putting them in others.

use ronwood::tools::{BUILT_INS, Takes};

use super::editor::Editor;
use super::fields::{self, case};
use super::place::Place;
use crate::editing::elements::elements;
use crate::editing::text::brackets::{self, Layout, Spot};
use crate::editing::text::draft::Result;
use crate::editing::text::piece::{Comments, Piece};
use crate::structure::forms::Names;
use crate::structure::values::{Input, one_line};
use crate::structure::written::{Holds, Written};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// A node that is out of the tree.
#[derive(Clone)]
pub(super) struct Loose {
    pub piece: Piece,
    /// Its case, its score or its weight, with the kind of slot that it had that in.
    pub label: Option<(Holds, String)>,
}

impl From<Piece> for Loose {
    fn from(piece: Piece) -> Self {
        Self { piece, label: None }
    }
}

/// The word for a node that is missing where there must be one.
pub(super) const MISSING: &str = "None";
/// The parameter that has a decorator's main child, if it has several.
const MAIN_CHILD: &str = "child";
/// The score or the weight of a new child.
const NEUTRAL: &str = "1";

/// The node that runs several where one fits: the table's first.
pub(super) fn sequence() -> &'static str {
    BUILT_INS[0].name
}

/// A node's weights, if they are written as a list with one for each child.
fn weights(node: &Written<'_>) -> Option<SyntaxNode> {
    let list = node.taking(Takes::Weights)?.value().filter(|it| it.kind() == Kind::List)?;
    let children = node.taking(Takes::Nodes)?.value()?;
    (elements(&list).count() == elements(&children).count()).then_some(list)
}

/// A copy of a node. The comments at the top of a branch or a handler are that declaration's.
pub(super) fn loose(editor: &Editor<'_>, node: &Written<'_>) -> Result<Loose> {
    let (Some(element), Some(value)) = (&node.element, &node.value) else {
        return Ok(Piece::new(MISSING).into());
    };
    let Some(seat) = &node.seat else { return Ok(Piece::code(&editor.draft.text, value).into()) };
    let (mut pieces, _) =
        Piece::parts(&editor.draft.text, element, &[(element.clone(), value.clone())]);
    let weight = || elements(&weights(&editor.node(&seat.parent).ok()?)?).nth(seat.position);
    let label = node.label.clone().or_else(weight).map(|label| (seat.holds, one_line(&label)));
    Ok(Loose { piece: pieces.remove(0), label })
}

/// Removes nodes, of which none is below another. Later ones go first, so that ids hold.
pub(super) fn take(editor: &mut Editor<'_>, nodes: &[Written<'_>]) -> Result {
    let list = |it: &Written<'_>| {
        it.seat.clone().filter(|it| it.holds.is_many()).map(|it| (it.parent, it.slot))
    };
    for siblings in nodes.chunk_by(|a, b| list(a).is_some() && list(a) == list(b)).rev() {
        let Some(seat) = &siblings[0].seat else {
            let value = editor.node(&siblings[0].id)?.value;
            value.map_or(Ok(()), |it| {
                brackets::replace_value(editor.draft, &it, &Piece::new(MISSING))
            })?;
            continue;
        };
        let parent = editor.node(&seat.parent)?;
        if !seat.holds.is_many() {
            set_own_comments(editor, &siblings[0].id, Comments::default())?;
            fields::give(editor, &editor.node(&seat.parent)?, seat.slot, None)?;
            continue;
        }
        let positions: Vec<_> =
            siblings.iter().flat_map(|it| &it.seat).map(|it| it.position).collect();
        if let Some(weights) = weights(&parent) {
            brackets::remove(editor.draft, &weights, &positions)?;
        }
        if let Some(children) = editor.node(&seat.parent)?.parameters[seat.slot].value() {
            brackets::remove(editor.draft, &children, &positions)?;
        }
    }
    Ok(())
}

/// At the top of a branch or a handler, they are added to those of the declaration.
fn set_own_comments(editor: &mut Editor<'_>, id: &str, mut comments: Comments) -> Result {
    let Written { element: Some(element), seat, .. } = editor.node(id)? else { return Ok(()) };
    if seat.is_none() {
        comments.add_above(brackets::comments(editor.draft, &element));
    }
    brackets::set_comments(editor.draft, &element, comments)
}

/// Puts at least one node in the tree, and gives the id of the first.
pub(super) fn put(editor: &mut Editor<'_>, place: &Place, nodes: Vec<Loose>) -> Result<String> {
    match place {
        Place::Before { before } => put_beside(editor, before, nodes, true),
        Place::After { after } => put_beside(editor, after, nodes, false),
        Place::Replace { replace: id } => replace(editor, id, nodes),
        Place::Into { into, slot } => put_into(editor, into, slot.as_deref(), nodes),
    }
}

fn put_beside(
    editor: &mut Editor<'_>,
    id: &str,
    nodes: Vec<Loose>,
    is_before: bool,
) -> Result<String> {
    let node = editor.node(id)?;
    let spot = |position| if is_before { Spot::Before(position) } else { Spot::After(position) };
    match &node.seat {
        Some(seat) if seat.holds.is_many() => {
            insert(editor, &seat.parent, seat.slot, spot(seat.position), nodes)
        }
        _ if node.is_empty() => replace(editor, id, nodes),
        _ if node.name == sequence()
            && node.parameters.first().is_some_and(|it| it.holds.is_many()) =>
        {
            insert(editor, id, 0, if is_before { Spot::Before(0) } else { Spot::End }, nodes)
        }
        _ => {
            let first = replace_by_sequence(editor, id, vec![loose(editor, &node)?])?;
            put_beside(editor, &first, nodes, is_before)
        }
    }
}

/// Gives the id of the sequence's first child.
fn replace_by_sequence(editor: &mut Editor<'_>, id: &str, children: Vec<Loose>) -> Result<String> {
    if editor.reader.built_in(sequence()).is_none() {
        return Err("only one node fits there".into());
    }
    replace(editor, id, vec![Piece::new(sequence()).into()])?;
    insert(editor, id, 0, Spot::End, children)
}

pub(super) fn replace(editor: &mut Editor<'_>, id: &str, mut nodes: Vec<Loose>) -> Result<String> {
    let old = editor.node(id)?;
    let list = old.seat.as_ref().filter(|seat| seat.holds.is_many());
    let rest = match list {
        Some(seat) if old.value.is_none() => {
            return insert(editor, &seat.parent, seat.slot, Spot::End, nodes);
        }
        None if nodes.len() > 1 => return replace_by_sequence(editor, id, nodes),
        _ => nodes.split_off(1),
    };
    let Piece { comments, lines } = nodes.remove(0).piece;
    let code = Piece { lines, ..Piece::default() };
    match (&old.value, &old.seat) {
        (Some(value), _) => brackets::replace_value(editor.draft, value, &code)?,
        (None, Some(seat)) => {
            fields::give(editor, &editor.node(&seat.parent)?, seat.slot, Some(code))?
        }
        (None, None) => {}
    }
    // A missing node in a call has no id until it is read again.
    if editor.node(id).is_ok() {
        set_own_comments(editor, id, comments)?;
    }
    if let Some(seat) = list.filter(|_| !rest.is_empty()) {
        insert(editor, &seat.parent, seat.slot, Spot::After(seat.position), rest)?;
    }
    Ok(id.into())
}

pub(super) fn put_into(
    editor: &mut Editor<'_>,
    id: &str,
    slot: Option<&str>,
    nodes: Vec<Loose>,
) -> Result<String> {
    let parent = editor.node(id)?;
    if parent.is_empty() {
        return replace(editor, id, nodes);
    }
    let slots =
        parent.slots().filter(|&at| slot.is_none_or(|name| parent.parameters[at].name == name));
    let slot = slots.min_by_key(|&at| {
        let it = &parent.parameters[at];
        let is_free = it.required && it.value().is_none();
        (!it.holds.is_many(), !is_free, it.name != MAIN_CHILD, it.value().is_some())
    });
    let slot = slot.ok_or_else(|| format!("`{}` has no place for a node", parent.name))?;
    let (parameter, child) = (&parent.parameters[slot], parent.child_id(slot, 0));
    if parameter.holds.is_many() {
        return insert(editor, id, slot, Spot::End, nodes);
    } else if parameter.value().is_some() {
        return put_beside(editor, &child, nodes, false);
    }
    fields::give(editor, &parent, slot, Some(Piece::new(sequence())))?;
    replace(editor, &child, nodes)
}

/// Adds to a slot that holds many.
fn insert(
    editor: &mut Editor<'_>,
    id: &str,
    slot: usize,
    spot: Spot,
    nodes: Vec<Loose>,
) -> Result<String> {
    let parent = editor.node(id)?;
    let holds = parent.parameters[slot].holds;
    let Some(list) = parent.parameters[slot].value() else {
        fields::give(
            editor,
            &parent,
            slot,
            Some(Piece::new(if holds == Holds::Cases { "{}" } else { "[]" })),
        )?;
        return insert(editor, id, slot, spot, nodes);
    };
    let first = parent.child_id(slot, spot.position(elements(&list).count()));
    let labels = labels(editor, &parent, slot, &nodes);
    let element = |(node, label): (Loose, &String)| match holds {
        Holds::Cases => node.piece.between(&format!("{label}: "), ""),
        Holds::Options => node.piece.between(&format!("({label}, "), ")"),
        _ => node.piece,
    };
    let pieces = nodes.into_iter().zip(&labels).map(element).collect();
    let has_weights = weights(&parent).is_some();
    brackets::insert(editor.draft, &list, spot, pieces, Layout::Lines)?;
    let weights = editor.node(id)?.taking(Takes::Weights).and_then(|it| it.value());
    if let Some(weights) = weights.filter(|_| has_weights) {
        brackets::insert(
            editor.draft,
            &weights,
            spot,
            labels.into_iter().map(Piece::new).collect(),
            Layout::Inline,
        )?;
    }
    Ok(first)
}

/// The case, score or weight for each new child: its own if that will do, or else a free one.
fn labels(editor: &Editor<'_>, parent: &Written<'_>, slot: usize, nodes: &[Loose]) -> Vec<String> {
    let holds = parent.parameters[slot].holds;
    let own = |node: &Loose| node.label.clone().filter(|it| it.0 == holds).map(|it| it.1);
    if holds != Holds::Cases {
        return nodes.iter().map(|node| own(node).unwrap_or(NEUTRAL.into())).collect();
    }
    let entries = parent.parameters[slot].value().into_iter().flat_map(|map| elements(&map));
    let mut taken: Vec<_> =
        entries.filter_map(|it| Some(case(&Input::Name.show(&it.first_child()?).0))).collect();
    let known = Names::of(&editor.reader).cases(parent);
    let label = |node: &Loose| {
        let mut free = own(node).into_iter().chain(known.iter().map(|name| case(name)));
        let label = free.find(|it| !taken.contains(it)).unwrap_or(case(""));
        taken.push(label.clone());
        label
    };
    nodes.iter().map(label).collect()
}
