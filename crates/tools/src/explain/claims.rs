//! What a `Claim` asked for, got and lost.

use std::collections::BTreeMap;

use ronwood::tools::{AgentView, ClaimView, EngineEvent, NodeId, Op, Pool};
use ronwood::{Entity, Value};

use super::key_history::KeyHistory;
use super::node_history::{ClaimRecord, NodeHistory};
use super::report::{Note, Transition, push_transition};
use super::wording;

/// The children of a `Claim`. It need not have the second.
pub(super) const CHILD: usize = 0;
pub(super) const MEANWHILE: usize = 1;

/// Follows an event about a claim, and passes over any other.
pub(super) fn apply(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    event: &EngineEvent,
    notes: &mut Vec<Note>,
) {
    let record = |pool: &Pool, element: &Value| {
        let (pool, element) = (pool.clone(), element.clone());
        Some(ClaimRecord { pool, element, wanted: None, since: Some(keys.now) })
    };
    let (node, transition, text) = match *event {
        EngineEvent::Asked { node, ref pool }
            if let Op::Claim { from, .. } = keys.info.op(node) =>
        {
            history.runs[node as usize].claim = record(pool, &Value::Unset);
            let (pool, from) = (wording::pool(pool), wording::value(&keys.eval(from)));
            (node, Transition::Queued, format!("it asked {pool} for one of {from}"))
        }
        EngineEvent::Wanted { node, elements: Value::List(ref elements), .. } => {
            if let Some(claim) = &mut history.runs[node as usize].claim {
                claim.wanted = Some(elements.clone());
            }
            return;
        }
        EngineEvent::Granted { node, ref pool, ref element } => {
            history.runs[node as usize].claim = record(pool, element);
            let (pool, element) = (wording::pool(pool), wording::value(element));
            (node, Transition::Granted, format!("{pool} gave it {element}"))
        }
        EngineEvent::Revoked { node, ref pool, ref element } => {
            history.runs[node as usize].claim = None;
            let lost = if element.is_set() { wording::value(element) } else { "its place".into() };
            let pool = wording::pool(pool);
            let text = format!("{pool} took back {lost}, for a change of group or a restore");
            (node, Transition::Revoked, text)
        }
        EngineEvent::Released { node, ref pool, ref element } if element.is_set() => {
            let (pool, element) = (wording::pool(pool), wording::value(element));
            (node, Transition::Released, format!("it gave {element} back to {pool}"))
        }
        _ => return,
    };
    push_transition(notes, node, transition, text.into(), true);
}

/// A turn is over, so a `Claim` that has asked and named no elements wants none.
pub(super) fn end_turn(history: &mut NodeHistory, agent: AgentView<'_>) {
    for ClaimView { node, .. } in agent.claims() {
        if let Some(claim) = &mut history.runs[node as usize].claim {
            claim.wanted.get_or_insert_default();
        }
    }
}

/// Who holds the elements that each of an agent's claims is queued for.
pub(super) fn holders(
    agent: AgentView<'_>,
    holder: impl Fn(&Pool, &Value) -> Option<Entity>,
) -> BTreeMap<NodeId, String> {
    let sentence = |ClaimView { node, pool, wanted, .. }| {
        let held = |element| {
            let holder = Value::Entity(holder(&pool, element)?);
            Some(format!("{holder} holds {}", wording::value(element)))
        };
        let text = wording::all_of(wanted.iter().flat_map(|list| list.iter()).filter_map(held));
        (!text.is_empty()).then_some((node, text))
    };
    agent.claims().filter_map(sentence).collect()
}

/// A `Claim` that was revoked starts afresh.
pub(super) fn restart(
    history: &mut NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    notes: &mut Vec<Note>,
) {
    history.begin_afresh(node, keys.now);
    push_transition(notes, node, Transition::Restarted, revocation(keys, node).into(), true);
}

pub(super) fn revocation(keys: &KeyHistory, node: NodeId) -> String {
    format!("the claim of {} had been revoked", keys.info.title(node))
}

/// Why a `Claim` turns from its `meanwhile` to its child.
pub(super) fn grant(history: &NodeHistory, keys: &KeyHistory, node: NodeId) -> Option<String> {
    let ClaimRecord { pool, element, .. } = history.run(node).claim.as_ref()?;
    let (title, element) = (keys.info.title(node), wording::value(element));
    Some(format!("{title} had got {element} from {}", wording::pool(pool)))
}

/// Why a `Claim` starts its `meanwhile`.
pub(super) fn queueing(history: &NodeHistory, keys: &KeyHistory, node: NodeId) -> Option<String> {
    let pool = wording::pool(&history.run(node).claim.as_ref()?.pool);
    Some(format!("{} was queued in {pool}", keys.info.title(node)))
}

/// Why a `Claim` failed without an element.
pub(super) fn giving_up(history: &NodeHistory, keys: &KeyHistory, node: NodeId) -> Option<String> {
    let pool = wording::pool(&history.run(node).claim.as_ref()?.pool);
    let end = history.run(*keys.info.children(node).get(MEANWHILE)?).end.as_ref()?;
    Some(format!("its `meanwhile` ended before {pool} gave it anything ({})", end.upward))
}
