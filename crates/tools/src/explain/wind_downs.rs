//! Why a node wound down, and why what came of that came late.

use ronwood::tools::{Cause, Gate, NodeId, Op};

use super::key_history::KeyHistory;
use super::node_history::{NodeHistory, Onset, Reason, WindDown};
use super::report::{Note, Transition, push_transition};
use super::tree_info::TreeInfo;
use super::wording::seconds;

/// The children of an `Outro`.
pub(super) const CHILD: usize = 0;
pub(super) const EXIT: usize = 1;

/// A node has found that its interruption must wait for an exit.
pub(super) fn begin(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    cause: Cause,
    notes: &mut Vec<Note>,
) {
    let (info, run) = (&keys.info, &mut history.runs[node as usize]);
    let Some(reason) = run.interruption.take() else { return };
    let children = info.children(node);
    let successor = match cause {
        Cause::Opened(gate) => children.iter().copied().rfind(|&child| child <= gate),
        _ if matches!(info.op(node).gate(), Gate::Change(_)) => children.first().copied(),
        _ => None,
    };
    push_transition(notes, node, Transition::WindingDown, reason.full().clone(), true);
    run.wind_down =
        Some(WindDown { onset: Onset::At(keys.now, reason), successor, is_over: false });
}

/// A node's wind-down is over, and it starts afresh.
pub(super) fn finish(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    notes: &mut Vec<Note>,
) {
    history.begin_afresh(node, keys.now);
    let Some(wind_down) = &mut history.runs[node as usize].wind_down else { return };
    wind_down.is_over = true;
    let at = if let Onset::At(at, _) = wind_down.onset { Some(at) } else { None };
    let text = format!("the wind-down that it had been in since {} was over", history.since(at));
    push_transition(notes, node, Transition::Restarted, text.into(), true);
}

/// The decision behind a node's wind-down, for what it brings about in a later tick.
pub(super) fn late_reason(history: &NodeHistory, node: NodeId) -> Option<Reason> {
    let Onset::At(at, reason) = &history.run(node).wind_down.as_ref()?.onset else { return None };
    let (full, time) = (reason.full(), seconds(at.time));
    let with_effect = format!("{full} (decided at {time}); an exit had to end first");
    Some(Reason { with_effect: Some(with_effect.into()), decided: Some(*at), ..reason.clone() })
}

/// Why a node's wind-down stops an `Outro`, for that one's exit.
pub(super) fn reason_for_exit(history: &NodeHistory, node: NodeId) -> Option<Reason> {
    let Onset::At(at, reason) = history.run(node).winding_down()? else { return None };
    Some(Reason { decided: Some(*at), ..Reason::plain(reason.full().clone()) })
}

/// What to add to the reason for what a node does in the tick in which its wind-down ends.
pub(super) fn delay(history: &NodeHistory, keys: &KeyHistory, node: NodeId) -> Option<String> {
    let run = history.run(node);
    let wind_down =
        run.wind_down.as_ref().filter(|it| it.is_over && run.fresh == Some(keys.now))?;
    let Onset::At(at, _) = wind_down.onset else { return None };
    Some(format!("; an exit had delayed {} since {}", keys.info.title(node), seconds(at.time)))
}

/// Whether an `Outro` runs at or below a node.
pub(super) fn has_running_outro(history: &NodeHistory, info: &TreeInfo, node: NodeId) -> bool {
    matches!(info.op(node), Op::Outro { .. })
        || history.running_children(info, node).any(|it| has_running_outro(history, info, it))
}

/// Adds the outermost exits that run below a node.
pub(super) fn find_exits(
    history: &NodeHistory,
    info: &TreeInfo,
    node: NodeId,
    exits: &mut Vec<NodeId>,
) {
    for child in history.running_children(info, node) {
        match is_exit(info, node, child) {
            true => exits.push(child),
            false => find_exits(history, info, child, exits),
        }
    }
}

pub(super) fn is_exit(info: &TreeInfo, parent: NodeId, child: NodeId) -> bool {
    matches!(info.op(parent), Op::Outro { .. }) && child == info.children(parent)[EXIT]
}
