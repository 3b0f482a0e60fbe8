//! The edits that change which nodes a tree has, and where. Each gives the id of what to select.

use ronwood::tools::is_identifier;

use super::declare;
use super::editor::{Editor, is_within};
use super::fields;
use super::place::Place;
use super::slots::{self, Loose, MISSING, sequence};
use crate::editing::elements::{bytes, elements, head, top};
use crate::editing::text::arguments::is_none;
use crate::editing::text::draft::{Result, STANDARD_INDENT, parse, range};
use crate::editing::text::piece::{Comments, Piece};
use crate::format::format;
use crate::structure::palette::caller;
use crate::structure::values::{is_call, quoted};
use crate::structure::written::{Holds, Parameter, Position, Written};

/// A node that has left a slot, after the index of that slot.
type Child = (usize, Loose);

pub(super) fn add(editor: &mut Editor<'_>, ron: &str, place: &Place) -> Result<String> {
    let nodes = if is_identifier(ron) && ron != MISSING {
        vec![new_node(editor, ron)?]
    } else {
        pasted(editor, ron)?
    };
    slots::put(editor, place, nodes)
}

/// A node with nothing filled in.
fn new_node(editor: &Editor<'_>, name: &str) -> Result<Loose> {
    if !is_identifier(name)
        || parse(name).ok().and_then(|it| top(&it)).is_none_or(|it| !is_call(&it) || is_none(&it))
    {
        return Err(format!("`{name}` is not the name of a node"));
    }
    let first = editor.reader.built_in(name).and_then(|node| node.parameters.first());
    let has_list = first.is_some_and(|first| Holds::of(first.takes).is_many());
    Ok(Piece::new(if has_list { format!("{name}([])") } else { name.into() }).into())
}

fn pasted(editor: &Editor<'_>, ron: &str) -> Result<Vec<Loose>> {
    let list = format!(
        "[\n{}\n]",
        ron.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
    );
    let refused = |cause| format!("that is not a node in RON: {cause}");
    parse(&list).map_err(refused)?;
    let text = format("", &list).map_err(|error| error.message().to_owned())?;
    let list = top(&parse(&text)?).ok_or("there is nothing to add")?;
    let all: Vec<_> = elements(&list).map(|node| (node.clone(), node)).collect();
    if all.is_empty() || all.iter().any(|(node, _)| !is_call(node) || is_none(node)) {
        return Err(refused("a node is a name, such as `Idle` or `Wait(1)`".into()));
    }
    let (mut pieces, rest) = Piece::parts(&text, &list, &all);
    pieces.last_mut().into_iter().for_each(|last| last.comments.above.extend(rest.clone()));
    for piece in &mut pieces {
        for line in piece.lines.iter_mut() {
            let code = line.trim_start_matches(STANDARD_INDENT);
            *line = editor.draft.indent.repeat((line.len() - code.len()) / STANDARD_INDENT.len())
                + code;
        }
        let Comments { above, after } = &mut piece.comments;
        for line in piece.lines.iter_mut().chain(above).chain(after) {
            *line = line.replace('\n', editor.draft.line_end);
        }
    }
    Ok(pieces.into_iter().map(Into::into).collect())
}

fn all_loose(editor: &Editor<'_>, nodes: &[Written<'_>]) -> Result<Vec<Loose>> {
    if nodes.iter().any(Written::is_empty) {
        return Err("add a node here first".into());
    }
    nodes.iter().map(|node| slots::loose(editor, node)).collect()
}

pub(super) fn copy(editor: &Editor<'_>, ids: &[String]) -> Result<String> {
    let nodes = all_loose(editor, &editor.outermost(ids)?)?;
    Ok(match &nodes[..] {
        [only] if only.piece.comments.is_empty() => only.piece.written("\n"),
        all => all.iter().map(|node| node.piece.written_whole("\n") + "\n").collect(),
    })
}

pub(super) fn duplicate(editor: &mut Editor<'_>, ids: &[String]) -> Result<String> {
    let nodes = editor.outermost(ids)?;
    slots::put(
        editor,
        &Place::After { after: nodes[nodes.len() - 1].id.clone() },
        all_loose(editor, &nodes)?,
    )
}

/// Selects what is now in the first one's place, or else the node before or above that.
pub(super) fn delete(editor: &mut Editor<'_>, ids: &[String]) -> Result<String> {
    let nodes = editor.outermost(ids)?;
    slots::take(editor, &nodes)?;
    let Written { id, seat: Some(seat), .. } = &nodes[0] else {
        return Ok(nodes[0].id.clone());
    };
    let before = id
        .rsplit_once('/')
        .zip(seat.position.checked_sub(1))
        .map(|((list, _), at)| format!("{list}/{at}"));
    let mut near = [id.clone()].into_iter().chain(before);
    Ok(near.find(|id| editor.node(id).is_ok()).unwrap_or(seat.parent.clone()))
}

pub(super) fn move_to(editor: &mut Editor<'_>, ids: &[String], mut place: Place) -> Result<String> {
    let (nodes, target) = (editor.outermost(ids)?, editor.node(place.node_mut())?);
    let is_into = matches!(place, Place::Into { .. });
    if let Some(moved) = nodes.iter().find(|node| is_within(&target.id, &node.id)) {
        let stays = nodes.len() == 1 && moved.id == target.id && !is_into;
        return if stays {
            Ok(target.id)
        } else {
            Err("a node cannot be moved into itself".into())
        };
    }
    let loose = all_loose(editor, &nodes)?;
    let id = place.node_mut();
    for seat in
        nodes.iter().rev().filter(|it| it.seat.as_ref().is_some_and(|it| it.holds.is_many()))
    {
        *id = without_sibling(id, &seat.id).unwrap_or(id.clone());
    }
    slots::take(editor, &nodes)?;
    slots::put(editor, &place, loose)
}

pub(super) fn reorder(editor: &mut Editor<'_>, id: &str, by: isize) -> Result<String> {
    let node = editor.node(id)?;
    let Some(seat) = node.seat.as_ref().filter(|seat| seat.holds.is_many()) else {
        return Ok(node.id);
    };
    let parent = editor.node(&seat.parent)?;
    let count = parent.parameters[seat.slot].value().map_or(0, |list| elements(&list).count());
    let other =
        parent.child_id(seat.slot, seat.position.saturating_add_signed(by).min(count.max(1) - 1));
    let place = if by < 0 { Place::before(other) } else { Place::After { after: other } };
    move_to(editor, &[node.id], place)
}

/// Puts `new` in the place of some siblings, and gives its id and them.
fn exchange(editor: &mut Editor<'_>, ids: &[String], new: Loose) -> Result<(String, Vec<Loose>)> {
    let nodes = editor.outermost(ids)?;
    let slot = |node: &Written<'_>| node.seat.clone().map(|seat| (seat.parent, seat.slot));
    if nodes[1..].iter().any(|node| slot(node).is_none() || slot(node) != slot(&nodes[0])) {
        return Err("select nodes that have one parent".into());
    }
    let mut loose = all_loose(editor, &nodes)?;
    loose.iter_mut().for_each(|node| node.label = None);
    slots::take(editor, &nodes[1..])?;
    Ok((slots::replace(editor, &nodes[0].id, vec![new])?, loose))
}

pub(super) fn wrap(editor: &mut Editor<'_>, ids: &[String], name: &str) -> Result<String> {
    let (id, children) = exchange(editor, ids, new_node(editor, name)?)?;
    slots::put_into(editor, &id, None, children).map(|_| id)
}

pub(super) fn extract(editor: &mut Editor<'_>, ids: &[String], name: &str) -> Result<String> {
    let call = Piece::new(format!("{}({})", caller(false), quoted(name)));
    let (id, nodes) = exchange(editor, ids, call.into())?;
    let branch = declare::add_branch(editor, name)?;
    slots::replace(editor, &branch, nodes).map(|_| id)
}

/// A node's children by slot, with all the comments that are in it and in none of them.
fn children_of(editor: &Editor<'_>, node: &Written<'_>) -> Result<(Vec<Child>, Vec<String>)> {
    let mut children: Vec<_> = node
        .slots()
        .flat_map(|slot| editor.reader.children(node, slot))
        .filter(|it| !it.is_empty())
        .collect();
    children.sort_by_key(|child| child.value.as_ref().map(|value| range(value).start));
    let parts: Vec<_> =
        children.iter().filter_map(|it| it.element.clone().zip(it.value.clone())).collect();
    let value = node.value.as_ref().filter(|_| !node.is_empty()).ok_or("add a node here first")?;
    let (pieces, rest) = Piece::parts(&editor.draft.text, value, &parts);
    let loose = |(child, piece): (&Written<'_>, Piece)| {
        Ok((
            child.seat.as_ref().map_or(0, |seat| seat.slot),
            Loose { piece, ..slots::loose(editor, child)? },
        ))
    };
    Ok((children.iter().zip(pieces).map(loose).collect::<Result<_>>()?, rest))
}

pub(super) fn unwrap(editor: &mut Editor<'_>, id: &str) -> Result<String> {
    let node = editor.node(id)?;
    let (children, rest) = children_of(editor, &node)?;
    let mut children: Vec<_> =
        children.into_iter().map(|(_, child)| Loose { label: None, ..child }).collect();
    let Some(last) = children.last_mut() else {
        return Err(format!("`{}` holds no node", node.name));
    };
    last.piece.comments.above.extend(rest);
    children[0].piece.comments.add_above(slots::loose(editor, &node)?.piece.comments);
    let is_in_list = node.seat.as_ref().is_some_and(|seat| seat.holds.is_many());
    if children.len() > 1 && !is_in_list && node.name == sequence() {
        return Err("only one node fits there".into());
    }
    slots::replace(editor, id, children)
}

pub(super) fn change(editor: &mut Editor<'_>, id: &str, name: &str) -> Result<String> {
    let (old, mut new) = (editor.node(id)?, new_node(editor, name)?);
    if old.is_empty() {
        return slots::replace(editor, id, vec![new]);
    }
    let given: Vec<_> = old.parameters.iter().filter(|it| it.value().is_some()).collect();
    let (children, rest) = children_of(editor, &old)?;
    new.piece.comments = slots::loose(editor, &old)?.piece.comments;
    new.piece.comments.above.extend(rest);
    let values = given.iter().filter(|it| it.holds == Holds::Value);
    let values: Vec<_> = values
        .filter_map(|it| Some((&it.name, Piece::code(&editor.draft.text, &it.value()?))))
        .collect();

    // Most often the name alone has to change.
    if let Some(word) = old.value.as_ref().and_then(head) {
        editor.draft.replace([(bytes(word.text_range()), name.into())])?;
        let renamed = editor.node(id)?;
        let is_kept = |old: &&Parameter<'_>| {
            let is_same = |new: &&Parameter<'_>| {
                new.given.is_some()
                    && new.holds == old.holds
                    && !matches!(new.position, Position::Extra)
            };
            let is_unknown = matches!(old.position, Position::Extra);
            renamed.parameters.iter().filter(is_same).any(|new| new.name == old.name || is_unknown)
        };
        let has_extras = renamed.parameters.iter().any(|it| matches!(it.position, Position::Extra));
        if !has_extras && given.iter().all(is_kept) {
            return Ok(id.into());
        }
    }
    slots::replace(editor, id, vec![new])?;
    for (name, value) in values {
        let node = editor.node(id)?;
        if let Some(index) =
            node.parameters.iter().position(|it| it.name == *name && it.holds == Holds::Value)
        {
            fields::give(editor, &node, index, Some(value))?;
        }
    }
    for slot in children.chunk_by(|a, b| a.0 == b.0) {
        let (node, name) = (editor.node(id)?, &*old.parameters[slot[0].0].name);
        let has_slot = node.slots().any(|slot| node.parameters[slot].name == name);
        let nodes = slot.iter().map(|(_, child)| child.clone()).collect();
        slots::put_into(editor, id, Some(name).filter(|_| has_slot), nodes)?;
    }
    Ok(id.into())
}

/// The id that a node has once `removed` has left its list. `None` if that is the same.
fn without_sibling(id: &str, removed: &str) -> Option<String> {
    let (list, gone) = removed.rsplit_once('/')?;
    let rest = id.strip_prefix(list)?.strip_prefix('/')?;
    let (position, below) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let position = position
        .parse::<usize>()
        .ok()
        .filter(|&it| gone.parse().is_ok_and(|gone: usize| it > gone))?;
    Some(format!("{list}/{}{below}", position - 1))
}
