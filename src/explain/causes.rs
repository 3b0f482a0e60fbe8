//! The engine's causes as clauses. Each is put into words at the instant of the decision.

use super::blackboard::Blackboard;
use super::history::{History, Reason};
use super::wording::{self, seconds};
use crate::engine::{Cause, reached};
use crate::model::{LogPart, NodeId, Op};

impl History {
    /// A cause that lies in `node`'s own arguments.
    pub(super) fn own_cause(&self, keys: &Blackboard, node: NodeId, cause: Cause) -> String {
        let (run, describe) = (self.run(node), keys.describe());
        match (cause, keys.chart.op(node)) {
            (Cause::False, Op::When { cond, .. }) if run.began != Some(keys.now) => {
                keys.turn(node, "cond", cond)
            }
            (Cause::False, Op::When { cond, .. } | Op::Check { cond }) => describe.state(cond),
            (Cause::Until, Op::When { until: Some(until), .. }) => {
                format!("{}, so `until` held", keys.turn(node, "until", until))
            }
            (Cause::Changed, Op::Switch { value, .. } | Op::Watch { value, .. }) => {
                keys.new_value(node, value)
            }
            (Cause::NoCase, Op::Switch { value, .. }) => {
                // The halt of the old case may have written keys since the value was read.
                let read = run.interruption.as_ref().map(|reason| reason.text.to_string());
                format!("{}, which has no case", read.unwrap_or_else(|| describe.state(value)))
            }
            (Cause::Full, &Op::Push { list, .. }) => format!("`{}` was full", keys.name(list)),
            (Cause::Unset(key), _) => describe.unset(key),
            (Cause::OutOfRange, _) => "a count, a margin or a weight was out of range".into(),
            (Cause::Cooling, _) => {
                let until = seconds(self.findings(node).cooldown_end);
                format!("{} was cooling down until {until}", keys.chart.title(node))
            }
            (Cause::Deadline, _) => match run.began {
                Some(began) => {
                    let elapsed = seconds(keys.now.time.saturating_sub(began.time));
                    format!("the `Timeout` ran out after {elapsed}")
                }
                None => "the `Timeout` ran out".into(),
            },
            _ => undefined_argument(keys, node),
        }
    }

    /// Why `node` halts what it runs.
    pub(super) fn interruption(&self, keys: &Blackboard, node: NodeId, cause: Cause) -> Reason {
        let (chart, title) = (&keys.chart, keys.chart.title(node));
        let own = || self.own_cause(keys, node, cause);
        let running = || chart.children(node).iter().copied().find(|&id| self.is_running(id));
        match (cause, chart.op(node)) {
            (Cause::Opened(gate), _) => self.opening(keys, gate, node),
            (Cause::Decided(child), _) => match &self.run(child).end {
                Some(end) => Reason::with_effect(end.upward.to_string(), "settled", title),
                None => Reason::plain(format!("{} comes first, and took over", chart.title(child))),
            },
            (_, Op::Utility { options: scores, .. }) if let Some(old) = running() => {
                let loser = chart.title(old);
                Reason::interrupting(match cause {
                    Cause::Outscored(best) => {
                        let winner = chart.title(best);
                        let [high, low] =
                            wording::scores([best, old].map(|it| self.findings(it).score));
                        format!("{winner} scored {high}, against {low} for {loser}")
                    }
                    _ => {
                        let score = &scores[chart.index_in(node, old)];
                        format!("{loser} had no score: {}", keys.describe().state(score))
                    }
                })
            }
            (Cause::Changed, Op::Watch { .. }) => Reason::with_effect(own(), "restarted", title),
            (Cause::Changed, _) => Reason::with_effect(
                own(),
                "closed",
                running().map_or(title, |case| chart.title(case)),
            ),
            (Cause::False | Cause::Until, _) => Reason::with_effect(own(), "closed", title),
            _ => Reason::plain(own()),
        }
    }

    /// What opened the gate that leads from a child of `chooser` down to `gate`: of all that the
    /// way depends on, the last to change.
    fn opening(&self, keys: &Blackboard, gate: NodeId, chooser: NodeId) -> Reason {
        let chart = &keys.chart;
        let parent = |&node: &NodeId| chart.nodes[node as usize].parent.filter(|&up| up != chooser);
        let way: Vec<_> = std::iter::successors(Some(gate), parent).collect();
        let title = chart.title(way[way.len() - 1]);
        let (mut write, mut cooled, mut is_known) = (Vec::new(), None, true);
        for &node in way.iter().rev() {
            match chart.op(node) {
                Op::When { cond, .. } | Op::Check { cond } => {
                    write.extend(
                        keys.turned(node, "cond").map(|at| (at, keys.turn(node, "cond", cond))),
                    );
                }
                Op::Watch { value, .. } if self.findings(node).renewed == Some(keys.now) => {
                    let changed = keys.changed(node, "value");
                    is_known &= changed.is_some();
                    write.extend(changed.map(|at| (at, keys.new_value(node, value))));
                }
                op @ Op::Cooldown { .. } => {
                    // With a computed tag, the gate may have opened by a change of timers.
                    is_known &= op.computed_tag().is_none();
                    cooled =
                        cooled.max(Some(self.findings(node).cooldown_end).filter(|&end| end > 0));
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
            (_, Some(end)) if is_known && !reached(self.began.time, end) => Reason::with_effect(
                format!("a `Cooldown` ended at {}", seconds(end)),
                "opened",
                title,
            ),
            _ => Reason::plain(format!("the gate of {title} opened")),
        }
    }
}

/// The first undefined argument of those that a node cannot do without.
pub(super) fn undefined_argument(keys: &Blackboard, node: NodeId) -> String {
    let op = keys.chart.op(node);
    let is_required = |name: &str, index: usize| match op {
        Op::Task { .. } => {
            keys.chart.model().signature(node).is_some_and(|task| !task.ports[index].optional)
        }
        Op::Log { text: parts } => matches!(parts[index], LogPart::Text(_)),
        Op::Cooldown { .. } => name != "seconds",
        _ => name != "score",
    };
    let mut found = None;
    op.each_argument(|name, index, expr| {
        if found.is_none() && is_required(name, index) && !keys.eval(expr).is_set() {
            found = Some(keys.describe().state(expr));
        }
    });
    found.unwrap_or_else(|| "an argument was undefined".into())
}
