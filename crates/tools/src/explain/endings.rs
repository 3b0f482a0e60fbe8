//! Why a node succeeded, failed or was halted.

use ronwood::Text;
use ronwood::tools::{Cause, Children, Decision, NodeId, Op};

use super::causes::{interruption, own_cause, undefined_argument};
use super::key_history::KeyHistory;
use super::node_history::{NodeEnd, NodeHistory, Reason};
use super::report::{Note, Topic, Transition, push_transition};
use super::table::{is_side_child, written_by_leaf};
use super::wording;

/// Records a decision, in words if it is an interruption.
pub(super) fn decide(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    decision: Decision,
) {
    let recorded = &mut history.recorded[node as usize];
    match decision {
        Decision::Interrupt(cause) => {
            history.runs[node as usize].interruption =
                Some(interruption(history, keys, node, cause));
        }
        Decision::Score(score) => recorded.score = score,
        Decision::CooldownEnd(end) => recorded.cooldown_end = end,
        Decision::Renew => recorded.renewed = Some(keys.now),
        Decision::Readmit | Decision::Look => {}
    }
}

/// A task is about to be halted. Should its inputs be the cause, its halt may still write them.
pub(super) fn halt_task(history: &mut NodeHistory, keys: &KeyHistory, node: NodeId) {
    history.runs[node as usize].interruption = Some(Reason::plain(undefined_argument(keys, node)));
}

/// A node succeeded, or failed with `cause`.
pub(super) fn end(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    transition: Transition,
    cause: Cause,
    notes: &mut Vec<Note>,
) {
    let info = &keys.info;
    let (op, title, at) = (info.op(node), info.title(node), keys.now);
    let passed_on = history.last_result(node, at).filter(|_| cause == Cause::Result);
    let end = match (own_reason(history, keys, node, transition, cause), passed_on) {
        (None, Some(below)) if below.transition == transition => {
            NodeEnd { at, own: below.upward.clone(), ..below.clone() }
        }
        (reason, below) => {
            let own = reason.map(Text::from).or(below.map(|below| below.upward.clone()));
            let own = own.unwrap_or_else(|| "it had nothing to run".into());
            let needs_no_title =
                matches!(op, Op::Check { .. }) || matches!(cause, Cause::False | Cause::Cooling);
            let upward = match (transition, cause) {
                _ if needs_no_title => own.clone(),
                (Transition::Failed, Cause::Result) | (Transition::Succeeded, _) => {
                    format!("{title} {}", transition.word()).into()
                }
                _ => format!("{title} failed: {own}").into(),
            };
            NodeEnd { transition, at, cause, own, upward, origin: node }
        }
    };
    let is_error = transition == Transition::Failed
        && end.origin == node
        && !matches!(cause, Cause::Result | Cause::False | Cause::Until | Cause::Cooling);
    // A summary has one line, or none, for what is over within the tick in which it began.
    let run = history.run(node);
    let is_brief = run.began == Some(at);
    let start = run.headline.filter(|_| is_brief).and_then(|at| notes.get_mut(at));
    if let Some(start) =
        start.filter(|note| note.topic == Topic::Headline(node, Transition::Started))
    {
        start.text = Text::default();
    }
    let is_routine = match transition {
        Transition::Succeeded => matches!(op, Op::Task { .. }),
        _ => matches!(end.cause, Cause::False | Cause::Cooling),
    };
    if is_error || info.is_headline(node) && !(is_brief && is_routine) {
        let text = format!("{}{}", end.own, if is_brief { &*run.inputs } else { "" }).into();
        notes.push(Note { topic: Topic::Headline(node, transition), text });
    }
    push_transition(notes, node, transition, end.own.clone(), false);
    history.runs[node as usize].end = Some(end);
    if let Some(parent) = info.nodes[node as usize].parent
        && !is_side_child(info.op(parent), info.index_in(parent, node))
    {
        history.runs[parent as usize].last_child = Some(node);
    }
}

/// `None` where a node only passes on what a child did.
fn own_reason(
    history: &NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    transition: Transition,
    cause: Cause,
) -> Option<String> {
    let run = history.run(node);
    match (&run.interruption, cause) {
        (None, Cause::Result) => {}
        (None, _) | (_, Cause::NoCase) => return Some(own_cause(history, keys, node, cause)),
        (Some(reason), _) => return Some(reason.text.to_string()),
    }
    let failed = transition == Transition::Failed;
    let below = history.last_result(node, keys.now).map(|end| &end.upward);
    Some(match keys.info.op(node) {
        Op::Task { .. } if failed => "the task reported failure".into(),
        Op::Task { .. } => "the task reported success".into(),
        Op::Success { .. } => "it always succeeds".into(),
        Op::Failure { .. } => "it always fails".into(),
        Op::Wait { .. } => "the time was up".into(),
        Op::WaitUntil { cond } if run.began != Some(keys.now) => keys.turn(node, "cond", cond),
        Op::WaitUntil { cond } | Op::Check { cond } => keys.describe().state(cond),
        Op::If { cond, .. } if below.is_none() && run.began.is_some() => {
            keys.describe().state(cond)
        }
        Op::Chance { probability } => {
            let how = if failed { "lost" } else { "won" };
            format!("it {how} a draw with a chance of {}", keys.eval(probability))
        }
        op if let Some(key) = written_by_leaf(op) => {
            format!("it left `{}` as {}", keys.name(key), wording::value(&keys.key(key)))
        }
        Op::Emit { .. } | Op::Log { .. } => "it was handed to the game".into(),
        op if op.children() == Children::FirstThenSecond && below.is_none() => {
            "it had already run".into()
        }
        Op::Sequence { .. } | Op::MemorySequence { .. } | Op::ReactiveSequence { .. }
            if !failed =>
        {
            "no step was left".into()
        }
        Op::Repeat { .. } | Op::ForEach { .. } if !failed => "no round was left".into(),
        Op::Retry { .. } if failed => format!("no attempt was left, after {}", below?),
        Op::Priority { .. }
        | Op::Selector { .. }
        | Op::ReactiveSelector { .. }
        | Op::RandomSelector { .. }
        | Op::Utility { .. }
            if failed && keys.info.children(node).len() > 1 =>
        {
            format!("no option was left, and at the last {}", below?)
        }
        _ => return None,
    })
}

/// `by` is the ancestor that decided it, or `None` for the game.
pub(super) fn halt(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    by: Option<NodeId>,
    cause: Cause,
    notes: &mut Vec<Note>,
) {
    let reason = match (by, cause) {
        (Some(by), Cause::Decided(_)) => interruption(history, keys, by, cause),
        (Some(by), _) => history
            .run(by)
            .interruption
            .clone()
            .unwrap_or_else(|| interruption(history, keys, by, cause)),
        (None, Cause::Reloaded) => Reason::plain("the tree was reloaded"),
        (None, _) => Reason::plain("the game stopped the agent"),
    };
    let own = reason.with_effect.unwrap_or(reason.text);
    push_transition(
        notes,
        node,
        Transition::Halted,
        own.clone(),
        keys.info.nodes[node as usize].parent == by,
    );
    let upward = own.clone();
    history.runs[node as usize].end = Some(NodeEnd {
        transition: Transition::Halted,
        at: keys.now,
        cause,
        own,
        upward,
        origin: node,
    });
}
