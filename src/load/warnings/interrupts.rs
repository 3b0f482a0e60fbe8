//! Interruptions that never come, or that come in every tick.

use super::reach::sure_to_reach;
use super::warn_at;
use crate::model::{Gate, Model, Node, NodeId, Op, always};
use crate::source::Report;

pub(super) fn warn(model: &Model, report: &mut Report) {
    let has = |is: fn(&Op) -> bool| model.nodes.iter().any(|node| is(&node.op));
    if has(|op| matches!(op, Op::Commit { .. })) {
        committed_loops(model, report);
    }
    if has(|op| matches!(op, Op::ReactiveSelector { .. })) {
        restarting_tasks(model, report);
    }
    if has(|op| matches!(op, Op::Outro { .. })) {
        unseen_gates(model, report);
    }
}

/// For each node, what `pass` makes of its parent, its index there and its parent's answer.
fn from_above(model: &Model, pass: impl Fn(&Node, usize, bool) -> bool) -> Vec<bool> {
    let mut all = vec![false; model.nodes.len()];
    for (id, node) in model.nodes.iter().enumerate() {
        for (index, &child) in node.children.iter().enumerate() {
            all[child as usize] = pass(node, index, all[id]);
        }
    }
    all
}

/// The next round begins in the tick in which the last one ends, so a `Commit` is always running.
/// A loop that is paused, or that ends by its own count, its own test or a timer, only delays the
/// interruption.
fn committed_loops(model: &Model, report: &mut Report) {
    let is_commit = |node: &Node| matches!(node.op, Op::Commit { .. });
    let runs = sure_to_reach(model, |node| {
        node.children.is_empty() && node.may_last() && !node.is_stand_in()
    });
    let commits = sure_to_reach(model, |node| is_commit(node) && runs[node.children[0] as usize]);
    let has_gap = model.holders(|node, below| !is_commit(node) && (below || node.may_last()));
    let has_test = model.holders(|node, below| below || matches!(node.op, Op::Check { .. }));
    let can_be_interrupted = from_above(model, |parent, index, above| match parent.op {
        Op::Priority { .. } => above || index > 0,
        Op::Utility { .. } => above || parent.children.len() > 1,
        Op::Commit { .. }
        | Op::Timeout { .. }
        | Op::Race { .. }
        | Op::Pause { .. }
        | Op::Parallel { need: Some(_), .. } => false,
        _ => above,
    });
    for (node, _) in model.nodes.iter().zip(can_be_interrupted).filter(|it| it.1) {
        if let Op::Forever { .. }
        | Op::Repeat { times: None, .. }
        | Op::Retry { attempts: None, .. } = node.op
            && let round = node.children[0] as usize
            && commits[round]
            && !has_gap[round]
            && (matches!(node.op, Op::Forever { .. }) || !has_test[round])
        {
            let message = "every round of this loop is a `Commit`, so no `Priority` or `Utility` can interrupt it";
            let help = "end the round with `Yield`, as in `Sequence([AlwaysSucceed(Commit(...)), Yield])`, or put the `Commit` around the loop";
            warn_at(model, node, message, help, report);
        }
    }
}

/// A task behind a condition is meant to take over. One without is tried in every tick.
fn restarting_tasks(model: &Model, report: &mut Report) {
    let is_task = |node: &Node| matches!(&node.op, Op::Task { call } if call.lasting);
    let starts_task = sure_to_reach(model, is_task);
    let has_progress =
        model.holders(|node, below| below || is_task(node) || matches!(node.op, Op::Wait { .. }));
    for node in &model.nodes {
        let Op::ReactiveSelector { halt_first, .. } = &node.op else { continue };
        let last = node.children.iter().rposition(|&child| has_progress[child as usize]);
        let last = last.filter(|_| halt_first.as_ref().is_none_or(always)).unwrap_or(0);
        for &child in node.children[..last].iter().filter(|&&it| starts_task[it as usize]) {
            let message = "this starts a lasting task in every tick, which restarts the later children of the `ReactiveSelector`";
            let help = "put a condition before the task, or give the `ReactiveSelector` `halt_first: false`";
            warn_at(model, &model.nodes[child as usize], message, help, report);
        }
    }
}

/// A gate is noted when its node fails, which for an `Outro` is only after the exit.
fn unseen_gates(model: &Model, report: &mut Report) {
    let lasts = model.holders(|node, below| below || node.may_last() && !node.is_stand_in());
    let is_lasting = |id: NodeId| lasts[id as usize];
    let last_lasting = |node: &Node| node.children.iter().rposition(|&child| is_lasting(child));
    let mut is_noted = vec![false; model.nodes.len()];
    for (id, node) in model.nodes.iter().enumerate() {
        // Gates are looked at again only while another child runs.
        let noted = match node.op {
            Op::Priority { .. } => last_lasting(node).unwrap_or(0),
            Op::Utility { .. }
                if node.children.iter().filter(|&&it| is_lasting(it)).count() > 1 =>
            {
                usize::MAX
            }
            _ => 0,
        };
        for (index, &child) in node.children.iter().enumerate() {
            let is_passed_up = match node.op.gate() {
                Gate::Child(own) => own == index,
                gate => matches!(gate, Gate::Children),
            };
            is_noted[child as usize] = index < noted || is_passed_up && is_noted[id];
        }
        if !(matches!(node.op, Op::Outro { .. }) && is_noted[id] && is_lasting(node.children[1])) {
            continue;
        }
        let mut head = node;
        while let Gate::Child(index) = head.op.gate() {
            head = &model.nodes[head.children[index] as usize];
        }
        if let Op::When { cond, .. } = &head.op
            && cond.as_constant().is_none()
            && is_lasting(head.children[0])
        {
            let message = "if this condition holds again during the `exit` of the `Outro`, it gets no new turn";
            let help = "put it outside: `When(cond, Outro(child, exit))`";
            warn_at(model, head, message, help, report);
        }
    }
}
