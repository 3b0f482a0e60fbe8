//! Questions about a node that its row in the table of nodes answers.

use ronwood::tools::{Children, Expr, Gate, Group, KeyId, Op, Part, Takes};

/// What is written for the parameter of that name, if the node has one.
pub(super) fn takes(op: &Op, name: &str) -> Option<Takes> {
    Some(op.built_in().parameters.iter().find(|parameter| parameter.name == name)?.takes)
}

/// The name of the parameter that holds a child. `None` for a child in a list.
pub(super) fn child_parameter(op: &Op, index: usize) -> Option<&'static str> {
    let parameters = op.built_in().parameters.iter();
    let mut single =
        parameters.filter(|it| matches!(it.takes, Takes::Node | Takes::Instant | Takes::Lasting));
    Some(single.nth(index)?.name)
}

/// Whether a decorator runs this child beside its main one, and ignores its result.
pub(super) fn is_side_child(op: &Op, index: usize) -> bool {
    op.children().main().is_some_and(|main| main != index)
}

/// Whether a decorator's side child can run for long, in place of its main one.
pub(super) fn has_alternative(op: &Op) -> bool {
    matches!(op.children(), Children::MainOrOther(_) | Children::MainOrMeanwhile)
}

pub(super) fn is_loop(op: &Op) -> bool {
    op.children() == Children::Repeated
}

/// Whether it runs its children at the same time.
pub(super) fn is_concurrent(op: &Op) -> bool {
    matches!(op.children(), Children::All | Children::AllUntilEnded)
}

/// The condition that must hold for the node to start.
pub(super) fn gate_condition(op: &Op) -> Option<&Expr> {
    if let Gate::Condition(cond) = op.gate() { Some(cond) } else { None }
}

/// The key that a built-in leaf writes.
pub(super) fn written_by_leaf(op: &Op) -> Option<KeyId> {
    let mut written = None;
    op.each_part(|_, part| {
        if let Part::Write(key) = part {
            written = Some(key);
        }
    });
    written.filter(|_| op.built_in().group == Group::Leaf && !matches!(op, Op::Task { .. }))
}
