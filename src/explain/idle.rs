//! Why nodes are not running.
//!
//! Only the children of running nodes are given reasons, and the nodes below them that have run.
//! Any other node has that of its nearest ancestor, so a reason names the node that it is about.

use std::collections::BTreeMap;

use super::blackboard::Blackboard;
use super::expressions::Describer;
use super::history::History;
use super::wording::{self, all_of, seconds};
use super::{Chart, Verb};
use crate::engine::{AgentView, Cause, GateState, NEVER, Nanos, reached};
use crate::expr::{Expr, Scope};
use crate::model::{NodeId, Op};

/// The texts of [`super::Topic::Idle`] and [`super::Topic::Others`].
pub(super) struct IdleReasons {
    pub own: BTreeMap<NodeId, String>,
    pub others: BTreeMap<NodeId, String>,
    /// When time alone makes one of them untrue.
    pub expiry: Nanos,
}

impl IdleReasons {
    pub(super) const NONE: Self =
        Self { own: BTreeMap::new(), others: BTreeMap::new(), expiry: NEVER };

    /// For an agent between ticks. `beginning` says why the record began.
    pub(super) fn of(
        chart: &Chart,
        history: &History,
        agent: AgentView<'_>,
        now: Nanos,
        beginning: &str,
    ) -> Self {
        let describe = Describer::present(chart, agent);
        let mut finder = Finder {
            chart,
            history,
            agent,
            describe,
            now: Some(now),
            beginning,
            reasons: Self::NONE,
        };
        if agent.is_running(0) {
            finder.below_running(0);
        } else if history.run(0).end.is_some() {
            finder.ended(0, "");
        } else {
            let began = seconds(history.began.time);
            finder.give(0, format!("the tree has not run since {beginning} at {began}"));
        }
        for event in &chart.model().events {
            finder.give(event.handler, format!("it runs only when `{}` arrives", event.name));
        }
        finder.reasons
    }

    /// For a replay that stopped at a difference, within a tick.
    pub(super) fn in_mid_tick(keys: &Blackboard, history: &History) -> Self {
        const STOPPED: &str = "the replay diverged here, and goes no further";
        let (chart, agent) = (&*keys.chart, keys.view());
        let describe = Describer::present(chart, agent);
        let mut finder = Finder {
            chart,
            history,
            agent,
            describe,
            now: None,
            beginning: "",
            reasons: Self::NONE,
        };
        for (node, info) in (0..).zip(&chart.nodes) {
            let has_ended =
                |parent| history.is_running(parent) && history.result(parent, node).is_some();
            match info.parent {
                _ if history.is_running(node) => {
                    drop(finder.reasons.others.insert(node, STOPPED.into()))
                }
                None if history.run(node).end.is_some() => finder.ended(node, ""),
                None => finder.give(node, STOPPED.into()),
                Some(parent) if has_ended(parent) => finder.ended(node, ""),
                Some(_) => {}
            }
        }
        finder.reasons
    }

    /// For an agent that is gone.
    pub(super) fn of_despawned(chart: &Chart) -> Self {
        let roots = (0..).zip(&chart.nodes).filter(|(_, node)| node.parent.is_none());
        Self {
            own: roots.map(|(id, _)| (id, "the game removed the agent".into())).collect(),
            ..Self::NONE
        }
    }
}

struct Finder<'a> {
    chart: &'a Chart,
    history: &'a History,
    agent: AgentView<'a>,
    describe: Describer<'a>,
    /// `None` in mid-tick, where only the agent's keys are known.
    now: Option<Nanos>,
    /// Why the history begins where it does.
    beginning: &'a str,
    reasons: IdleReasons,
}

const WAITS_FOR_GATE: &str =
    "; it gets another try only when its gate opens anew, or its parent starts again";

impl Finder<'_> {
    fn not_on_record(&self) -> String {
        format!("the reason lies before {}", self.beginning)
    }

    fn give(&mut self, node: NodeId, reason: String) {
        self.reasons.own.insert(node, reason);
    }

    /// Gives a node, and those that ran below it, the way that each ended.
    fn ended(&mut self, node: NodeId, outlook: &str) {
        let Some(end) = &self.history.run(node).end else { return };
        let still = match end.cause {
            _ if end.verb != Verb::Failed => None,
            Cause::False | Cause::Cooling => self.obstacle(end.origin),
            Cause::Unset(key) if end.origin == node && !self.agent.key(key).is_set() => {
                Some(self.describe.unset(key))
            }
            _ => None,
        };
        // With an outlook, the node would not run even if the obstacle were gone.
        let still = still.filter(|_| outlook.is_empty());
        let reason = still.unwrap_or_else(|| {
            let verb = if end.verb == Verb::Halted { "was halted" } else { end.verb.word() };
            let (title, time) = (self.chart.title(node), seconds(end.at.time));
            format!("{title} {verb} at {time} ({}){outlook}", end.own)
        });
        self.give(node, reason);
        for &child in self.chart.children(node) {
            if self.history.result(node, child).is_some() {
                self.ended(child, "");
            }
        }
    }

    /// As `ended`, for a child that its running parent is done with.
    fn passed(&mut self, parent: NodeId, child: NodeId, outlook: &str) {
        match self.history.result(parent, child) {
            Some(_) => self.ended(child, outlook),
            None => self.give(child, self.not_on_record()),
        }
    }

    /// Why a `When`, a `Check`, a `Cooldown` or a `Failure` would fail now, if it would.
    fn obstacle(&mut self, node: NodeId) -> Option<String> {
        match self.chart.op(node) {
            Op::When { cond, .. } | Op::Check { cond } => {
                (!self.agent.holds(cond)).then(|| self.describe.state(cond))
            }
            Op::Cooldown { .. } => {
                let now = self.now?;
                let end = Some(self.agent.cooldown_end(node)).filter(|&end| !reached(now, end))?;
                self.reasons.expiry = self.reasons.expiry.min(end);
                Some(format!("{} is cooling down until {}", self.chart.title(node), seconds(end)))
            }
            Op::Failure { .. } => Some("`Failure` always fails".into()),
            _ => None,
        }
    }

    fn below_running(&mut self, node: NodeId) {
        let (chart, agent) = (self.chart, self.agent);
        let (children, title, op) = (chart.children(node), chart.title(node), chart.op(node));
        if let Op::Parallel { .. } | Op::Race { .. } = op {
            for &child in children {
                match agent.is_running(child) {
                    true => self.below_running(child),
                    false => self.passed(node, child, ""),
                }
            }
            return;
        }
        let Some(index) = children.iter().position(|&child| agent.is_running(child)) else {
            let reason = match op {
                _ if children.is_empty() => return,
                Op::Repeat { .. } | Op::Retry { .. } | Op::Forever { .. } | Op::ForEach { .. } => {
                    format!("{title} is between two rounds")
                }
                _ => self.not_on_record(),
            };
            self.reasons.others.insert(node, reason);
            return;
        };
        let (running, chosen) = (children[index], chart.title(children[index]));
        self.below_running(running);
        let others = match op {
            _ if children.len() == 1 => return,
            Op::Sequence { .. } | Op::MemorySequence { .. } | Op::ReactiveSequence { .. } => {
                format!("{title} is at step {} of {}, {chosen}", index + 1, children.len())
            }
            Op::Priority { .. } => {
                children[..index].iter().for_each(|&child| self.behind_gate(node, child));
                format!("{chosen} has priority")
            }
            Op::ReactiveSelector { .. } => {
                children[..index].iter().for_each(|&child| self.passed(node, child, ""));
                format!("{chosen} has priority")
            }
            Op::Selector { .. } => {
                for &child in &children[..index] {
                    self.passed(node, child, "; a selector does not go back");
                }
                format!("{chosen} comes first, and has not failed")
            }
            Op::RandomSelector { .. } => {
                for &child in children.iter().filter(|&&id| self.history.result(node, id).is_some())
                {
                    self.ended(child, "; a selector does not go back");
                }
                format!("{chosen} was drawn at random")
            }
            Op::Utility { options: scores, .. } => return self.options(node, scores, index),
            Op::Switch { value, cases, .. } => {
                let read = agent.eval(value);
                match cases.iter().position(|case| *case == read).unwrap_or(cases.len()) {
                    case if case == index && read.is_set() => self.describe.state(value),
                    _ => format!("{title} has not read its value since that changed"),
                }
            }
            Op::If { .. } => {
                match (&self.history.run(running).reason, self.history.run(node).began) {
                    (Some(reason), Some(at)) => {
                        format!("{title} chose {chosen} at {} ({})", seconds(at.time), reason.text)
                    }
                    _ => format!("{title} chose {chosen}"),
                }
            }
            Op::Once { .. } if index == 0 => format!("{chosen} has not succeeded yet"),
            Op::Once { .. } => {
                format!("{} has succeeded once, and is not run again", chart.title(children[0]))
            }
            Op::Service { .. } => "it runs only at intervals".into(),
            _ => format!("it runs only when {chosen} ends or is halted"),
        };
        self.reasons.others.insert(node, others);
    }

    /// A failed child of a `Priority` or a `Utility`.
    fn behind_gate(&mut self, chooser: NodeId, child: NodeId) {
        let reason = match self.agent.gate(child) {
            GateState::Open { is_new: false } => {
                return self.passed(chooser, child, WAITS_FOR_GATE);
            }
            GateState::Open { is_new: true } => self.commitment(chooser).unwrap_or_else(|| {
                let (child, chooser) = (self.chart.title(child), self.chart.title(chooser));
                format!("the gate of {child} is open, and {chooser} has yet to look at it")
            }),
            GateState::Closed(nodes) => {
                all_of(nodes.into_iter().filter_map(|node| self.obstacle(node)))
            }
        };
        self.give(child, reason);
    }

    /// The options of a `Utility` that runs the one at `index`. A gate counts only after a failure.
    fn options(&mut self, node: NodeId, scores: &[Expr], index: usize) {
        let (chart, agent) = (self.chart, self.agent);
        let (running, read) = (chart.children(node)[index], |score| agent.eval(score).number());
        let (chosen, held, margin) =
            (chart.title(running), read(&scores[index]), agent.margin(node));
        for (&child, score) in chart.children(node).iter().zip(scores) {
            let title = chart.title(child);
            let against = |own, held| {
                let [own, held] = wording::scores([own, held]);
                format!("{title} scores {own}, against {held} for {chosen}")
            };
            let reason = match (read(score), held) {
                _ if child == running => continue,
                (Some(own), Some(held)) if own <= held => against(own, held),
                _ if agent.is_excluded(child) => {
                    self.behind_gate(node, child);
                    continue;
                }
                (None, _) => format!("{title} has no score: {}", self.describe.state(score)),
                (Some(own), Some(held)) if own <= held + margin => {
                    format!(
                        "{}, which is within the margin of {}",
                        against(own, held),
                        wording::score(margin)
                    )
                }
                _ => self.commitment(node).unwrap_or_else(|| {
                    format!("{} has not read its scores since they changed", chart.title(node))
                }),
            };
            self.give(child, reason);
        }
    }

    /// The running `Commit` that keeps a chooser from looking at its options.
    fn commitment(&self, chooser: NodeId) -> Option<String> {
        let title = self.chart.title(self.agent.running_commit(chooser)?);
        Some(format!("{title} is committed, and cannot be interrupted"))
    }
}
