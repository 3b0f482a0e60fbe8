//! Setting a node's arguments, and the comment of anything.

use super::editor::Editor;
use crate::editing::elements::{elements, top};
use crate::editing::text::arguments::{self, bind, value_of};
use crate::editing::text::brackets::{self, Layout, Spot};
use crate::editing::text::comments::{self, Extent};
use crate::editing::text::draft::{Result, range};
use crate::editing::text::lines;
use crate::editing::text::piece::{Comments, Piece};
use crate::format::WIDTH;
use crate::structure::declarations::{Item, Section};
use crate::structure::forms;
use crate::structure::values::{Input, data, quoted};
use crate::structure::written::{Holds, Position, Written};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// The brackets around an element, and its position in them.
pub(super) fn position(element: &SyntaxNode) -> (SyntaxNode, usize) {
    let brackets = element.parent().unwrap_or_else(|| element.clone());
    let position = elements(&brackets).take_while(|other| other != element).count();
    (brackets, position)
}

/// A case as a map has it: a number and a boolean have no quotes.
pub(super) fn case(typed: &str) -> String {
    data(typed)
        .filter(|it| it.parse::<i64>().is_ok() || it.parse::<bool>().is_ok())
        .unwrap_or_else(|| quoted(typed))
}

/// Gives, replaces or clears the argument for one of a node's parameters.
pub(super) fn give(
    editor: &mut Editor<'_>,
    node: &Written<'_>,
    index: usize,
    new: Option<Piece>,
) -> Result {
    let (parameter, draft) = (&node.parameters[index], &mut *editor.draft);
    let Some(call) = &node.value else { return Ok(()) };
    match (&parameter.position, &parameter.given, new) {
        (&Position::Argument(at), _, new) => {
            arguments::set_argument(draft, call, &node.names, at, new)
        }
        (_, Some(given), Some(new)) => brackets::replace_value(draft, &value_of(given), &new),
        (&Position::Entry(at, _), Some(given), None)
            if position(given).0.children().count() == 1 =>
        {
            arguments::set_argument(draft, call, &node.names, at, None)
        }
        (_, Some(given), None) => {
            let (brackets, position) = position(given);
            brackets::remove(draft, &brackets, &[position])
        }
        (Position::Entry(at, name), None, Some(new)) => {
            let entry = new.between(&format!("{}: ", quoted(name)), "");
            let given = bind(call, &node.names).into_iter().find(|it| it.0 == Some(*at));
            match given.map(|(_, it)| value_of(&it)).filter(|it| it.kind() == Kind::Map) {
                Some(map) => brackets::insert(draft, &map, Spot::End, vec![entry], Layout::Inline),
                None => arguments::set_argument(
                    draft,
                    call,
                    &node.names,
                    *at,
                    Some(entry.between("{", "}")),
                ),
            }
        }
        (_, None, _) => Ok(()),
    }
}

/// The index of the node's parameter of that name, or `None` for its case or its score.
fn value_parameter(node: &Written<'_>, name: &str) -> Result<Option<usize>> {
    let label = node.seat.as_ref().and_then(|seat| seat.holds.label());
    if label == Some(name) && node.label.is_some() {
        return Ok(None);
    }
    let found = node.parameters.iter().position(|it| it.name == name && it.holds == Holds::Value);
    found.map(Some).ok_or_else(|| format!("`{}` has no argument `{name}`", node.name))
}

/// What is typed for an argument, and its value.
pub(super) fn argument(
    editor: &Editor<'_>,
    id: &str,
    name: &str,
) -> Result<(Input, Option<SyntaxNode>)> {
    let node = editor.node(id)?;
    Ok(match value_parameter(&node, name)?.map(|index| &node.parameters[index]) {
        Some(parameter) => (forms::input(parameter), parameter.value()),
        None => (forms::label_input(node.seat.map_or(Holds::Value, |it| it.holds)), node.label),
    })
}

/// `ron` is one line. A case or a score cannot be left out, and is then an empty string.
pub(super) fn set_value(
    editor: &mut Editor<'_>,
    id: &str,
    name: &str,
    ron: Option<String>,
) -> Result {
    let node = editor.node(id)?;
    match (value_parameter(&node, name)?, &node.label) {
        (Some(index), _) => give(editor, &node, index, ron.map(Piece::new)),
        (None, Some(label)) => {
            brackets::replace_value(editor.draft, label, &Piece::new(ron.unwrap_or(quoted(""))))
        }
        (None, None) => Ok(()),
    }
}

pub(super) fn set_typed(
    editor: &mut Editor<'_>,
    id: &str,
    name: &str,
    typed: Option<&str>,
    is_expression: bool,
) -> Result {
    let (input, old) = argument(editor, id, name)?;
    let is_same = old.map(|old| input.show(&old)).is_some_and(|(shown, was_expression)| {
        Some(&*shown) == typed && (input != Input::Text || was_expression == is_expression)
    });
    let is_case = input == Input::Name && value_parameter(&editor.node(id)?, name)?.is_none();
    let ron =
        if is_case { typed.map(case) } else { typed.and_then(|it| input.write(it, is_expression)) };
    if is_same { Ok(()) } else { set_value(editor, id, name, ron) }
}

pub(super) fn set_comment(editor: &mut Editor<'_>, target: &str, words: &str) -> Result {
    let item = Item::find(&editor.draft.root, target);
    let element = match &item {
        Some(item) => Some(item.element.clone()),
        None if target.is_empty() => top(&editor.draft.root),
        None => editor.node(target)?.element,
    };
    let element = element.ok_or("add a node here first")?;
    let (text, extent) = (&editor.draft.text, Extent::of(&editor.draft.text, &element));
    let mut above = comments::saying(words);
    if comments::saying(&extent.words()) == above {
        return Ok(());
    }
    // A comment above a key reads as the heading of those below it too.
    let is_key = item.is_some_and(|item| item.section == Section::Keys);
    let end = range(&element).end;
    let fits = |it: &String| {
        text[lines::start(text, end)..end].chars().chain(it.chars()).count() + 2 <= WIDTH
    };
    let is_after = matches!(&above[..], [only] if fits(only))
        && extent.above.is_empty()
        && (is_key || !extent.after.is_empty());
    // An edit of only the last line of several leaves the others where they are.
    let keeps_both = extent.after.len() == 1 && !extent.above.is_empty() && above.len() > 1;
    let after = above.pop_if(|_| is_after || keeps_both);
    brackets::set_comments(editor.draft, &element, Comments { above, after })
}
