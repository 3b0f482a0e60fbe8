//! Giving a call an argument or taking one away. A call that skips one has to name the others.

use super::brackets::{self, Layout, Spot};
use super::draft::{Draft, Result, range};
use super::lines;
use super::piece::Piece;
use crate::editing::elements::{elements, label, value, without_some};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// The value of an element of a call or a map.
pub fn value_of(element: &SyntaxNode) -> SyntaxNode {
    let is_labelled = matches!(element.kind(), Kind::Field | Kind::Entry);
    is_labelled.then(|| value(element)).flatten().unwrap_or_else(|| without_some(element.clone()))
}

pub fn is_none(value: &SyntaxNode) -> bool {
    value.kind() == Kind::Literal && value.text() == "None"
}

/// Each of a call's elements, with its position among the parameters if it is for one of them.
pub fn bind(call: &SyntaxNode, names: &[&str]) -> Vec<(Option<usize>, SyntaxNode)> {
    let mut is_given = vec![false; names.len()];
    let bind = |(position, element): (usize, SyntaxNode)| {
        let position = match label(&element) {
            Some((label, _)) => names.iter().position(|name| *name == label),
            None => Some(position).filter(|&position| position < names.len()),
        };
        (position.filter(|&it| !std::mem::replace(&mut is_given[it], true)), element)
    };
    elements(call).filter(|_| call.kind() == Kind::Call).enumerate().map(bind).collect()
}

/// Whether the arguments are the first parameters, in order.
fn needs_no_names(bound: &[(Option<usize>, SyntaxNode)]) -> bool {
    bound.iter().enumerate().all(|(at, (position, _))| *position == Some(at))
}

/// Names the arguments that are given by position. False if one has no name.
pub fn name_arguments(draft: &mut Draft, call: &SyntaxNode, names: &[&str]) -> Result<bool> {
    let unnamed = bind(call, names).into_iter().filter(|(_, it)| it.kind() != Kind::Field);
    let name = |(position, element): (Option<usize>, SyntaxNode)| {
        let start = range(&element).start;
        Some((start..start, format!("{}: ", names[position?])))
    };
    let edits: Option<Vec<_>> = unnamed.map(name).collect();
    edits.map_or(Ok(false), |edits| draft.replace(edits).map(|()| true))
}

/// Sets or clears the argument at `position` of `names`.
pub fn set_argument(
    draft: &mut Draft,
    call: &SyntaxNode,
    names: &[&str],
    position: usize,
    new: Option<Piece>,
) -> Result {
    let (start, bound) = (range(call).start, bind(call, names));
    let has_names = bound.iter().any(|(_, element)| element.kind() == Kind::Field);
    match (bound.iter().position(|it| it.0 == Some(position)), new) {
        (None, None) => return Ok(()),
        (Some(at), Some(new)) => {
            return brackets::replace_value(draft, &value_of(&bound[at].1), &new);
        }
        (Some(at), None) => {
            if at + 1 < bound.len() && !name_arguments(draft, call, names)? {
                return brackets::replace_value(draft, &bound[at].1, &Piece::new("None"));
            }
            brackets::remove(draft, &draft.value_at(start), &[at])?;
        }
        (None, Some(mut new)) => {
            if has_names || position > bound.len() {
                name_arguments(draft, call, names)?;
                new = new.between(&format!("{}: ", names[position]), "");
            }
            let later = bound.iter().position(|it| it.0 > Some(position));
            let spot = later.map_or(Spot::End, Spot::Before);
            brackets::insert(draft, &draft.value_at(start), spot, vec![new], Layout::Inline)?;
        }
    }
    if needs_no_names(&bound) { Ok(()) } else { drop_names(draft, &draft.value_at(start), names) }
}

/// Takes the names from a call that no longer needs them, if they are all on its first line.
fn drop_names(draft: &mut Draft, call: &SyntaxNode, names: &[&str]) -> Result {
    let bound = bind(call, names);
    let name = |(_, element): &(_, SyntaxNode)| {
        let name = range(element).start..range(&element.last_child()?).start;
        let is_plain = element.kind() == Kind::Field && !draft.text[name.clone()].contains('/');
        let is_on_first_line = lines::count_ends(&draft.text[range(call).start..name.end]) == 0;
        (is_plain && is_on_first_line).then(|| (name, String::new()))
    };
    let edits: Option<Vec<_>> = bound.iter().map(name).collect();
    draft.replace(edits.filter(|_| needs_no_names(&bound)).unwrap_or_default())
}
