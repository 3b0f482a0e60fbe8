//! The engine's causes as clauses. Each is put into words at the instant of the decision.

use ronwood::tools::{Cause, Gate, LogPart, NodeId, Op, Remembers, Takes, reached};

use super::key_history::KeyHistory;
use super::node_history::{NodeHistory, Reason};
use super::table::takes;
use super::wording::{self, seconds};
use super::{claims, wind_downs};

/// A cause that lies in `node`'s own arguments.
pub(super) fn own_cause(
    history: &NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    cause: Cause,
) -> String {
    let (run, describe) = (history.run(node), keys.describe());
    match (cause, keys.info.op(node)) {
        (Cause::False, op) if let Some((name, cond)) = op.condition() => {
            if run.began == Some(keys.now) {
                describe.state(cond)
            } else {
                keys.turn(node, name, cond)
            }
        }
        (Cause::Until, Op::When { until: Some(until), .. }) => {
            format!("{}, so `until` held", keys.turn(node, "until", until))
        }
        (Cause::Changed, Op::Switch { value, .. }) => keys.new_value(node, value),
        (Cause::Changed, op) if let Gate::Change(value) = op.gate() => keys.new_value(node, value),
        (Cause::NoCase, Op::Switch { value, .. }) => {
            // The halt of the old case may have written keys since the value was read.
            let read = run.interruption.as_ref().map(|reason| reason.text.to_string());
            format!("{}, which has no case", read.unwrap_or_else(|| describe.state(value)))
        }
        (Cause::Full, &Op::Push { list, .. }) => format!("`{}` was full", keys.name(list)),
        (Cause::Unset(key), _) => describe.unset(key),
        (Cause::OutOfRange, Op::Roll { min, max, .. } | Op::Drift { min, max, .. }) => {
            let [min, max] = [min, max].map(|bound| keys.eval(bound));
            format!("its `min` of {min} was above its `max` of {max}")
        }
        (Cause::GaveUp, _) if let Some(text) = claims::giving_up(history, keys, node) => text,
        (Cause::Granted, _) if let Some(text) = claims::grant(history, keys, node) => text,
        (Cause::Revoked, _) => claims::revocation(keys, node),
        // While it is queued, it reads nothing else.
        (Cause::Undefined, Op::Claim { from, .. }) if run.claim.is_some() => describe.state(from),
        (Cause::OutOfRange, _) => "a count, a margin or a weight was out of range".into(),
        (Cause::Cooling, _) => {
            let until = seconds(history.recorded(node).cooldown_end);
            format!("{} was cooling down until {until}", keys.info.title(node))
        }
        (Cause::Deadline, op) => match run.began {
            Some(began) => {
                let elapsed = keys.now.time.saturating_sub(began.time + run.time_aside);
                let text =
                    format!("the `{}` ran out after {}", op.built_in().name, seconds(elapsed));
                match run.time_aside {
                    0 => text,
                    aside => format!("{text}, not counting {} of pause", seconds(aside)),
                }
            }
            None => format!("the `{}` ran out", op.built_in().name),
        },
        _ => undefined_argument(keys, node),
    }
}

/// Why `node` halts what it runs.
pub(super) fn interruption(
    history: &NodeHistory,
    keys: &KeyHistory,
    node: NodeId,
    cause: Cause,
) -> Reason {
    let (info, title) = (&keys.info, keys.info.title(node));
    let own = || own_cause(history, keys, node, cause);
    let running = || history.running_children(info, node).next();
    match (cause, info.op(node)) {
        (Cause::Opened(gate), _) => opening(history, keys, gate, node),
        (Cause::Decided(child), _) => match &history.run(child).end {
            Some(end) => Reason::with_effect(end.upward.to_string(), "settled", title),
            None => Reason::plain(format!("{} comes first, and took over", info.title(child))),
        },
        (_, Op::Utility { options: scores, .. }) if let Some(old) = running() => {
            let loser = info.title(old);
            Reason::interrupting(match cause {
                Cause::Outscored(best) => {
                    let winner = info.title(best);
                    let [high, low] =
                        wording::scores([best, old].map(|it| history.recorded(it).score));
                    format!("{winner} scored {high}, against {low} for {loser}")
                }
                _ => {
                    let score = &scores[info.index_in(node, old)];
                    format!("{loser} had no score: {}", keys.describe().state(score))
                }
            })
        }
        (Cause::Changed, op) if matches!(op.gate(), Gate::Change(_)) => {
            // An exit may put the restart off, and something else may then prevent it.
            let may_wait = wind_downs::has_running_outro(history, info, node);
            Reason::with_effect(own(), if may_wait { "interrupted" } else { "restarted" }, title)
        }
        // After a reload, a `Switch` can be running without a case.
        (Cause::Changed, _) if let Some(case) = running() => {
            Reason::with_effect(own(), "closed", info.title(case))
        }
        (Cause::False | Cause::Until, _) => Reason::with_effect(own(), "closed", title),
        _ => Reason::plain(own()),
    }
}

/// What opened the gate that leads from a child of `chooser` down to `gate`: of all that the
/// way depends on, the last to change.
fn opening(history: &NodeHistory, keys: &KeyHistory, gate: NodeId, chooser: NodeId) -> Reason {
    let info = &keys.info;
    let parent = |&node: &NodeId| info.nodes[node as usize].parent.filter(|&up| up != chooser);
    let way: Vec<_> = std::iter::successors(Some(gate), parent).collect();
    let title = info.title(way[way.len() - 1]);
    let (mut write, mut cooled, mut is_known) = (Vec::new(), None, true);
    for &node in way.iter().rev() {
        let op = info.op(node);
        match op.gate() {
            Gate::Condition(cond) => {
                write.extend(
                    keys.turned(node, "cond").map(|at| (at, keys.turn(node, "cond", cond))),
                );
            }
            Gate::Change(value) if history.recorded(node).renewed == Some(keys.now) => {
                let changed = keys.changed(node, "value");
                is_known &= changed.is_some();
                write.extend(changed.map(|at| (at, keys.new_value(node, value))));
            }
            Gate::Cooling => {
                // With a computed tag, the gate may have opened by a change of timers.
                is_known &= op.computed_tag().is_none();
                cooled =
                    cooled.max(Some(history.recorded(node).cooldown_end).filter(|&end| end > 0));
            }
            _ => {}
        }
    }
    match (write.into_iter().max_by_key(|(stamp, _)| stamp.serial), cooled) {
        (Some((stamp, change)), _)
            if is_known && cooled.is_none_or(|end| reached(stamp.at.time, end)) =>
        {
            Reason::with_effect(change, "opened", title)
        }
        (_, Some(end)) if is_known && !reached(history.began.time, end) => {
            Reason::with_effect(format!("a `Cooldown` ended at {}", seconds(end)), "opened", title)
        }
        _ => Reason::plain(format!("the gate of {title} opened")),
    }
}

/// The first undefined argument of those that a node cannot do without.
pub(super) fn undefined_argument(keys: &KeyHistory, node: NodeId) -> String {
    let op = keys.info.op(node);
    let is_required = |name: &str, index: usize| match op {
        Op::Task { .. } => {
            keys.info.model().signature(node).is_some_and(|task| !task.ports()[index].is_optional())
        }
        Op::Log { text: parts } => matches!(parts[index], LogPart::Text(_)),
        // The timer is set only when the child stops.
        _ if matches!(op.remembers(), Remembers::Timer(_)) && name == "seconds" => false,
        // A score is no parameter of its own, and may be undefined.
        _ => !takes(op, name).is_none_or(Takes::allows_undefined),
    };
    let mut found = None;
    op.each_argument(|name, index, expr| {
        if found.is_none() && is_required(name, index) && !keys.eval(expr).is_set() {
            found = Some(keys.describe().state(expr));
        }
    });
    found.unwrap_or_else(|| "an argument was undefined".into())
}
