//! Why a node succeeded, failed or was halted.

use ronwood::Text;
use ronwood::tools::{Cause, Children, Decision, NodeId, Op};

use super::causes::{interruption, own_cause, undefined_argument};
use super::key_history::KeyHistory;
use super::node_history::{NodeEnd, NodeHistory, Reason};
use super::report::{Note, Topic, Transition, push_transition};
use super::table::{is_side_child, written_by_leaf};
use super::wording::{self, seconds};
use super::{pauses, wind_downs};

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
pub(super) fn halt_task(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    notes: &mut Vec<Note>,
) {
    if history.run(node).set_aside.is_some() {
        return pauses::suspend_task(history, node, notes);
    }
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
    let delay = wind_downs::delay(history, keys, node).filter(|_| cause != Cause::Result);
    let reason = own_reason(history, keys, node, transition, cause);
    let mut end = match (reason.map(|it| it + delay.as_deref().unwrap_or("")), passed_on) {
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
    if transition == Transition::Failed && cause == Cause::Result {
        end.own = with_aside(&end.own, no_cooling_after_failure(history, node));
    }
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
        Op::Yield { .. } => "its second tick had come".into(),
        &Op::Roll { key, .. } => format!("it drew {} for `{}`", keys.key(key), keys.name(key)),
        Op::Tell { event, payload, to } => {
            let shown = |expr| wording::value(&keys.eval(expr));
            let payload = payload.as_ref().map(|it| format!(" with {}", shown(it)));
            let to = to.as_ref().map_or("the rest of its group".into(), shown);
            format!("it sent {}{} to {to}", shown(event), payload.unwrap_or_default())
        }
        Op::Outro { .. } if below.is_none() => {
            let child = keys.info.children(node)[wind_downs::CHILD];
            match history.result(node, child).filter(|end| end.transition == transition) {
                Some(NodeEnd { at, own, .. }) => {
                    let (title, time) = (keys.info.title(child), seconds(at.time));
                    format!("its exit ended, after {title} {} at {time} ({own})", transition.word())
                }
                None => "its exit ended".into(),
            }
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
        Op::Repeat { .. } | Op::ForEach { .. } | Op::Each { .. } if !failed => {
            "no round was left".into()
        }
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
        (Some(by), Cause::WoundDown) => wind_downs::late_reason(history, by).unwrap_or_else(|| {
            let (title, since) = (keys.info.title(by), history.since(None));
            Reason::plain(format!("{title} had been winding down since {since}"))
        }),
        (Some(by), Cause::Resumed) if let Some(reason) = &history.run(by).pause_turn => {
            reason.clone()
        }
        (Some(by), _) => history
            .run(by)
            .interruption
            .clone()
            .unwrap_or_else(|| interruption(history, keys, by, cause)),
        (None, Cause::Reloaded) => Reason::plain("the tree was reloaded"),
        (None, _) => Reason::plain("the game stopped the agent"),
    };
    let upward = reason.with_effect.unwrap_or(reason.text);
    let own = with_aside(&upward, by.and_then(|by| aside_to_halt(history, keys, node, by)));
    push_transition(
        notes,
        node,
        Transition::Halted,
        own.clone(),
        keys.info.nodes[node as usize].parent == by,
    );
    history.runs[node as usize].end = Some(NodeEnd {
        transition: Transition::Halted,
        at: keys.now,
        cause,
        own,
        upward,
        origin: by.unwrap_or(node),
    });
}

fn with_aside(reason: &Text, aside: Option<&str>) -> Text {
    aside.map_or_else(|| reason.clone(), |aside| format!("{reason}; {aside}").into())
}

/// Why a `Cooldown` whose child has failed does not cool, if it does not.
fn no_cooling_after_failure(history: &NodeHistory, node: NodeId) -> Option<&'static str> {
    let rules = history.run(node).cooling?;
    if !rules.on_failure {
        return Some("no cooling followed, because `on_failure` was false");
    }
    (rules.attempts == history.attempts)
        .then_some("no cooling followed, because its child failed at once and started no task")
}

/// Why a node that `by` halts did not do what it is there for.
fn aside_to_halt(
    history: &NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    by: NodeId,
) -> Option<&'static str> {
    let (run, halter) = (history.run(node), keys.info.op(by));
    let is_chooser = matches!(halter, Op::Priority { .. } | Op::Utility { .. });
    Some(match keys.info.op(node) {
        Op::Commit { .. } if !is_chooser => "a `Commit` holds off only a `Priority` or a `Utility`",
        Op::Commit { .. } if run.set_aside.is_some() => {
            "a `Commit` holds nothing while it is set aside"
        }
        Op::Outro { .. } if !halter.winds_down() => "such a halt waits for no exit",
        Op::Outro { .. } if run.set_aside.is_some() => "no exit is waited for in what is set aside",
        _ if !run.cooling?.on_halt => "no cooling followed, because `on_halt` was false",
        _ => return None,
    })
}
