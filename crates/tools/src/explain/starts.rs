//! Why a node started.

use ronwood::tools::{AgentView, Cause, Children, Expr, NodeId, Op};
use ronwood::{Text, Value};

use super::key_history::KeyHistory;
use super::node_history::{ClaimRecord, CoolingRules, NodeHistory, Onset, Reason, WindDown};
use super::report::{Note, Topic, Transition, push_transition};
use super::table::{child_parameter, gate_condition, is_concurrent, is_loop, is_side_child};
use super::tree_info::TreeInfo;
use super::{claims, wind_downs, wording};

/// For a node that was running when the record began, or the state was replaced.
pub(super) fn resume(
    history: &mut NodeHistory,
    info: &TreeInfo,
    agent: AgentView<'_>,
    node: NodeId,
    notes: &mut Vec<Note>,
) {
    history.begin(node, None, None);
    let run = &mut history.runs[node as usize];
    run.set_aside = agent.set_aside_by(node).map(|_| history.began.time);
    match info.op(node) {
        Op::Pause { .. } => run.pause = agent.is_paused(node).then_some(Onset::BeforeRecord),
        Op::Claim { .. } => {
            run.claim = agent.claim(node).map(|claim| ClaimRecord {
                pool: claim.pool,
                element: claim.element,
                wanted: Some(claim.wanted.unwrap_or_default()),
                since: None,
            });
        }
        _ if agent.is_winding_down(node) => {
            run.wind_down =
                Some(WindDown { onset: Onset::BeforeRecord, successor: None, is_over: false });
        }
        _ => {}
    }
    let text = format!("it was already running when {}", history.beginning).into();
    notes.push(Note { topic: Topic::Did(node, Transition::Started), text });
}

pub(super) fn start_handler(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    event: u32,
    payload: &Value,
    is_told: bool,
) {
    let event = &keys.info.model().events[event as usize];
    let text = match payload {
        Value::Unset => format!("`{}` arrived", event.name),
        payload => format!("`{}` arrived with {}", event.name, wording::value(payload)),
    };
    let text = if is_told { text + ", from a `Tell`" } else { text };
    history.runs[event.handler as usize].reason = Some(Reason::plain(text));
}

pub(super) fn start(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    notes: &mut Vec<Note>,
) {
    let info = &keys.info;
    let parent = info.nodes[node as usize].parent;
    let takeover = parent.and_then(|parent| {
        let interruption = history.runs[parent as usize].interruption.take();
        interruption.or_else(|| handover(history, keys, parent, node))
    });
    let position =
        parent.filter(|_| takeover.is_none()).and_then(|up| position(history, info, up, node));
    let reason = takeover.or_else(|| match parent {
        Some(parent) => choice(history, keys, parent, node),
        None => history.run(node).reason.clone(),
    });
    let reason = reason.map(|it| Reason { decided: it.decided.or(Some(keys.now)), ..it });
    let text: Text = match (position, &reason, parent) {
        (Some(position), Some(reason), _) => {
            format!("{position}, which runs because {}", reason.dated(keys.now)).into()
        }
        (Some(position), None, _) => position.into(),
        (None, Some(reason), _) => {
            reason.with_effect.clone().unwrap_or_else(|| reason.dated(keys.now))
        }
        (None, None, Some(parent)) => {
            let place = if info.children(parent).len() == 1 { "the" } else { "a" };
            format!("it is {place} child of {}", parent_title(info, parent)).into()
        }
        (None, None, None) if history.root_has_run => "the tree started over".into(),
        (None, None, None) => "the tree began".into(),
    };
    history.root_has_run |= node == 0;
    history.begin(node, Some(keys.now), reason);
    if let Op::Cooldown { on_halt, on_failure, .. } = info.op(node) {
        let is_on =
            |option: &Option<Expr>| option.as_ref().is_none_or(|it| keys.eval(it) == true.into());
        let (on_halt, on_failure, attempts) = (is_on(on_halt), is_on(on_failure), history.attempts);
        history.runs[node as usize].cooling = Some(CoolingRules { on_halt, on_failure, attempts });
    }
    let is_handler = parent.is_none() && node != 0;
    let is_headline = is_handler || info.is_headline(node);
    history.runs[node as usize].headline = (is_headline && !is_handler).then_some(notes.len());
    push_transition(notes, node, Transition::Started, text, is_headline);
}

/// Adds one of a task's inputs to the headline of its start.
pub(super) fn input(
    history: &mut NodeHistory,
    node: NodeId,
    port: &str,
    value: &Value,
    notes: &mut [Note],
) {
    let run = &mut history.runs[node as usize];
    let Some(headline) = run.headline.and_then(|at| notes.get_mut(at)) else { return };
    let lead = if run.inputs.is_empty() { "; it was given" } else { "," };
    let input = format!("{lead} `{port}` = {}", wording::value(value));
    headline.text = format!("{}{input}", headline.text).into();
    run.inputs.push_str(&input);
}

/// Why `parent` starts `node`, where a pause, a queue or the end of a wind-down is the reason.
fn handover(
    history: &NodeHistory,
    keys: &KeyHistory,
    parent: NodeId,
    node: NodeId,
) -> Option<Reason> {
    let (info, above) = (&keys.info, history.run(parent));
    match info.op(parent) {
        Op::Pause { .. } => above.pause_turn.clone().filter(|it| it.decided == Some(keys.now)),
        Op::Claim { .. } if info.index_in(parent, node) == claims::MEANWHILE => {
            claims::queueing(history, keys, parent).map(Reason::plain)
        }
        op => {
            let delay = wind_downs::delay(history, keys, parent)?;
            if above.wind_down.as_ref()?.successor == Some(node) {
                return wind_downs::late_reason(history, parent);
            }
            let chooses_anew =
                op.children() != Children::OneByPriority && above.last_child.is_none();
            let reason = choice(history, keys, parent, node).filter(|_| chooses_anew)?;
            Some(Reason { with_effect: Some(format!("{}{delay}", reason.text).into()), ..reason })
        }
    }
}

/// Where a node stands in a parent that makes no decision.
fn position(
    history: &NodeHistory,
    info: &TreeInfo,
    parent: NodeId,
    node: NodeId,
) -> Option<String> {
    let (index, title) = (info.index_in(parent, node), parent_title(info, parent));
    let is_again = history.run(parent).last_child.is_some();
    Some(match info.op(parent) {
        Op::Sequence { .. } | Op::MemorySequence { .. } | Op::ReactiveSequence { .. } => {
            format!("it is step {} of {title}", index + 1)
        }
        op if is_concurrent(op) => format!("it is a part of {title}"),
        op if is_side_child(op, index) => match op.children() {
            Children::MainBesideOthers(_) => format!("it is the service of {title}"),
            _ => format!("it is the {} of {title}", child_parameter(op, index)?),
        },
        op if is_again && is_loop(op) => format!("it is a new round of {title}"),
        _ => return None,
    })
}

/// Why `parent` starts `node`, or else the reason that `parent` runs for.
fn choice(
    history: &NodeHistory,
    keys: &KeyHistory,
    parent: NodeId,
    node: NodeId,
) -> Option<Reason> {
    let (info, above) = (&keys.info, history.run(parent));
    let index = info.index_in(parent, node);
    let is_first = above.last_child.is_none() && above.fresh == Some(keys.now);
    let is_takeover = above.began == Some(keys.now)
        && above.reason.as_ref().is_some_and(|it| it.with_effect.is_some());
    let guard = gate_condition(info.op(parent));
    let text = match info.op(parent) {
        _ if guard.is_some() && is_takeover && is_first => return above.reason.clone(),
        // After a reload, a child can start without its parent deciding anything.
        _ if guard.is_some() && !is_first => return None,
        Op::If { .. } | Op::Switch { .. } if !is_first => return None,
        _ if let Some(cond) = guard => keys.describe().state(cond),
        Op::If { cond, .. } => keys.describe().state(cond),
        Op::Switch { value, .. } => keys.describe().state(value),
        Op::Utility { .. } | Op::RandomSelector { .. }
            if !is_first && above.last_child.is_none() =>
        {
            return None;
        }
        Op::Utility { .. } => {
            let [score, _] = wording::scores([history.recorded(node).score, 0.0]);
            let among = if is_first { "" } else { " of those that had not failed" };
            let text = format!("{} had the best score{among}, {score}", info.title(node));
            return Some(Reason::interrupting(text));
        }
        _ if wind_downs::is_exit(info, parent, node) => {
            let child = info.children(parent)[wind_downs::CHILD];
            let end = history.result(parent, child).filter(|end| end.at == keys.now)?;
            if end.cause == Cause::WoundDown {
                return wind_downs::reason_for_exit(history, end.origin);
            }
            end.upward.to_string()
        }
        Op::RandomSelector { .. } => format!("{} was drawn at random", info.title(node)),
        op if op.children() == Children::FirstThenSecond && index == 1 => {
            format!("{} had already succeeded", info.title(parent))
        }
        Op::Priority { .. } | Op::Selector { .. } | Op::ReactiveSelector { .. } if index > 0 => {
            // The child that was running says more than the closed gates after it.
            let before = info.children(parent)[..index].iter().rev().take(16);
            let mut ends = before
                .filter(|&&child| history.run(child).began != Some(keys.now))
                .filter_map(|&child| history.result(parent, child));
            let was_running =
                ends.find(|end| end.at == keys.now && end.transition == Transition::Failed);
            let last = history.last_result(parent, keys.now);
            match was_running.or(last.filter(|_| index == 1 || above.fresh.is_none())) {
                Some(end) => end.upward.to_string(),
                None if above.fresh.is_none() => return None,
                None => "every earlier option had failed".into(),
            }
        }
        // Past the first step, an interruption is no longer what opens a condition.
        _ if !is_first || above.began != above.fresh => {
            return Some(Reason { with_effect: None, ..above.reason.clone()? });
        }
        _ => return above.reason.clone(),
    };
    Some(Reason::plain(text))
}

/// What a node's child calls it.
fn parent_title(info: &TreeInfo, parent: NodeId) -> String {
    let parent = &info.nodes[parent as usize];
    if parent.label.is_empty() { format!("its `{}`", parent.name) } else { parent.title.clone() }
}
