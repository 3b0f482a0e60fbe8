//! Why a `Pause` paused or resumed, and what that did to the tasks below it.

use ronwood::tools::{NodeId, Op};

use super::key_history::KeyHistory;
use super::node_history::{NodeHistory, NodeRun, Onset, Reason};
use super::report::{Note, Transition, push_transition};
use super::tree_info::TreeInfo;

/// The child that a `Pause` sets aside. Its `meanwhile` comes before that.
pub(super) const CHILD: usize = 1;

/// A `Pause` is about to set its child aside, or else to go on with it.
pub(super) fn turn(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    pauses: bool,
    notes: &mut Vec<Note>,
) {
    let (info, now) = (&keys.info, keys.now);
    let Op::Pause { cond, .. } = info.op(node) else { return };
    let transition = if pauses { Transition::Paused } else { Transition::Resumed };
    let run = &mut history.runs[node as usize];
    let why = match run.began == Some(now) {
        true => keys.describe().state(cond),
        false => keys.turn(node, "cond", cond),
    };
    let reason = Reason::with_effect(why, transition.word(), info.title(node));
    let reason = Reason { decided: Some(now), ..reason };
    push_transition(notes, node, transition, reason.text.clone(), true);
    run.pause = pauses.then(|| Onset::At(now, reason.clone()));
    run.pause_turn = Some(reason.clone());
    each_affected(history, info, info.children(node)[CHILD], &mut |op, run| {
        let since = std::mem::replace(&mut run.set_aside, pauses.then_some(now.time));
        run.time_aside += since.map_or(0, |since| now.time.saturating_sub(since));
        if matches!(op, Op::Task { .. }) {
            run.pause_turn = Some(reason.clone());
        }
    });
}

/// Visits what runs from `node` down, but for what another `Pause` has set aside.
fn each_affected(
    history: &mut NodeHistory,
    info: &TreeInfo,
    node: NodeId,
    visit: &mut dyn FnMut(&Op, &mut NodeRun),
) {
    if !history.is_running(node) {
        return;
    }
    let (run, children) = (&mut history.runs[node as usize], info.children(node));
    visit(info.op(node), run);
    for &child in if run.pause.is_some() { &children[..CHILD] } else { children } {
        each_affected(history, info, child, visit);
    }
}

/// The task at a node that has just been set aside is about to be halted.
pub(super) fn suspend_task(history: &mut NodeHistory, node: NodeId, notes: &mut Vec<Note>) {
    let run = &mut history.runs[node as usize];
    run.is_suspended = true;
    let Some(reason) = &run.pause_turn else { return };
    let text = format!("{}; a pause halts the tasks under it", reason.full());
    push_transition(notes, node, Transition::SetAside, text.into(), true);
}

/// A task is about to start, as its node does or anew after a pause.
pub(super) fn start_task(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    notes: &mut Vec<Note>,
) {
    const HALTED: &str = "a pause had halted the task";
    history.attempts += 1;
    let run = &mut history.runs[node as usize];
    if !std::mem::take(&mut run.is_suspended) && run.began.is_some() {
        return;
    }
    let text = match run.pause_turn.take().filter(|it| it.decided == Some(keys.now)) {
        Some(reason) => format!("{}; {HALTED}", reason.full()).into(),
        None => HALTED.into(),
    };
    (run.headline, run.inputs) = (Some(notes.len()), String::new());
    push_transition(notes, node, Transition::Restarted, text, true);
}
