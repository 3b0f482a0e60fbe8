//! Why nodes are not running.
//!
//! Only the children of running nodes are given reasons, and the nodes below them that have run.
//! Any other node has that of its nearest ancestor, so a reason names the node that it is about.

use std::collections::BTreeMap;

use ronwood::Value;
use ronwood::tools::{
    AgentView, Cause, Children, Expr, Gate, GateState, Nanos, NodeId, Op, Scope, reached,
};

use super::conditions::ValueDescriber;
use super::key_history::KeyHistory;
use super::node_history::NodeHistory;
use super::report::Transition;
use super::table::{has_alternative, is_concurrent, is_loop};
use super::tree_info::TreeInfo;
use super::wording::{self, all_of, seconds};
use super::{claims, pauses, waits, wind_downs};

/// The texts of [`super::Topic::Idle`] and [`super::Topic::Others`].
pub(super) struct IdleReasons {
    pub own: BTreeMap<NodeId, String>,
    pub others: BTreeMap<NodeId, String>,
    /// When time alone makes one of them untrue.
    pub expiry: Nanos,
}

impl IdleReasons {
    pub(super) const NONE: Self =
        Self { own: BTreeMap::new(), others: BTreeMap::new(), expiry: Nanos::MAX };

    /// For an agent between ticks.
    pub(super) fn of(keys: &KeyHistory, history: &NodeHistory, agent: AgentView<'_>) -> Self {
        let mut builder = IdleReasonBuilder::new(keys, history, Some(agent));
        if agent.is_running(0) {
            builder.below_running(0);
        } else if history.run(0).end.is_some() {
            builder.ended(0, "");
        } else {
            let (beginning, began) = (history.beginning, seconds(history.began.time));
            builder.set(0, format!("the tree has not run since {beginning} at {began}"));
        }
        for event in &keys.info.model().events {
            builder.set(event.handler, format!("it runs only when `{}` arrives", event.name));
        }
        builder.reasons
    }

    /// For a replay that stopped at a difference, within a tick.
    pub(super) fn in_mid_tick(keys: &KeyHistory, history: &NodeHistory) -> Self {
        const STOPPED: &str = "the replay diverged here, and goes no further";
        let mut builder = IdleReasonBuilder::new(keys, history, None);
        for (node, each) in (0..).zip(&keys.info.nodes) {
            let has_ended =
                |parent| history.is_running(parent) && history.result(parent, node).is_some();
            match each.parent {
                _ if history.is_running(node) => {
                    drop(builder.reasons.others.insert(node, STOPPED.into()))
                }
                None if history.run(node).end.is_some() => builder.ended(node, ""),
                None => builder.set(node, STOPPED.into()),
                Some(parent) if has_ended(parent) => builder.ended(node, ""),
                Some(_) => {}
            }
        }
        builder.reasons
    }

    /// For an agent that is gone.
    pub(super) fn of_despawned(info: &TreeInfo) -> Self {
        let roots = (0..).zip(&info.nodes).filter(|(_, node)| node.parent.is_none());
        Self {
            own: roots.map(|(id, _)| (id, "the game removed the agent".into())).collect(),
            ..Self::NONE
        }
    }
}

struct IdleReasonBuilder<'a> {
    info: &'a TreeInfo,
    keys: &'a KeyHistory,
    history: &'a NodeHistory,
    agent: AgentView<'a>,
    describe: ValueDescriber<'a>,
    /// `None` in mid-tick, where only the agent's keys are known.
    now: Option<Nanos>,
    reasons: IdleReasons,
}

const WAITS_FOR_GATE: &str =
    "; it gets another try only when its gate opens anew, or its parent starts again";

impl<'a> IdleReasonBuilder<'a> {
    /// There is no `agent` in mid-tick.
    fn new(keys: &'a KeyHistory, history: &'a NodeHistory, agent: Option<AgentView<'a>>) -> Self {
        let (info, now) = (&*keys.info, agent.map(|_| keys.now.time));
        let agent = agent.unwrap_or(keys.view());
        let describe = ValueDescriber::present(info, agent);
        Self { info, keys, history, agent, describe, now, reasons: IdleReasons::NONE }
    }

    fn not_on_record(&self) -> String {
        format!("the reason lies before {}", self.history.beginning)
    }

    fn set(&mut self, node: NodeId, reason: String) {
        self.reasons.own.insert(node, reason);
    }

    /// Gives a node, and those that ran below it, the way that each ended.
    fn ended(&mut self, node: NodeId, suffix: &str) {
        let Some(end) = &self.history.run(node).end else { return };
        let still = match end.cause {
            _ if end.transition != Transition::Failed => None,
            Cause::False | Cause::Cooling => self.obstacle(end.origin),
            Cause::Unset(key) if end.origin == node && !self.agent.key(key).is_set() => {
                Some(self.describe.unset(key))
            }
            _ => None,
        };
        // A suffix says that the node would not run even if the obstacle were gone.
        let still = still.filter(|_| suffix.is_empty());
        let reason = still.unwrap_or_else(|| {
            let transition = if end.transition == Transition::Halted {
                "was halted"
            } else {
                end.transition.word()
            };
            let (title, time) = (self.info.title(node), seconds(end.at.time));
            format!("{title} {transition} at {time} ({}){suffix}", end.own)
        });
        self.set(node, reason);
        for &child in self.info.children(node) {
            if self.history.result(node, child).is_some() {
                self.ended(child, "");
            }
        }
    }

    /// As `ended`, for a child that its running parent is done with.
    fn passed(&mut self, parent: NodeId, child: NodeId, suffix: &str) {
        match self.history.result(parent, child) {
            Some(_) => self.ended(child, suffix),
            None => self.set(child, self.not_on_record()),
        }
    }

    /// Why the node's own gate is closed now, if it is.
    fn obstacle(&mut self, node: NodeId) -> Option<String> {
        let op = self.info.op(node);
        match op.gate() {
            Gate::Condition(cond) => (!self.agent.holds(cond)).then(|| self.describe.state(cond)),
            Gate::Cooling => {
                let now = self.now?;
                let end = Some(self.agent.cooldown_end(node)).filter(|&end| !reached(now, end))?;
                self.reasons.expiry = self.reasons.expiry.min(end);
                Some(format!("{} is cooling down until {}", self.info.title(node), seconds(end)))
            }
            Gate::Closed => Some(format!("`{}` always fails", op.built_in().name)),
            _ => None,
        }
    }

    fn below_running(&mut self, node: NodeId) {
        let (info, agent) = (self.info, self.agent);
        let (children, title, op) = (info.children(node), info.title(node), info.op(node));
        let winder = Some(node)
            .filter(|&it| agent.is_winding_down(it))
            .or_else(|| agent.wound_down_by(node));
        if winder.is_some() || is_concurrent(op) || has_alternative(op) {
            for &child in children {
                match agent.is_running(child) {
                    true => self.below_running(child),
                    false => self.beside_running(node, child, winder),
                }
            }
            return;
        }
        let Some(index) = children.iter().position(|&child| agent.is_running(child)) else {
            let reason = match op {
                _ if children.is_empty() => return,
                _ if is_loop(op) => {
                    format!("{title} is between two rounds")
                }
                _ => self.not_on_record(),
            };
            self.reasons.others.insert(node, reason);
            return;
        };
        let (running, chosen) = (children[index], info.title(children[index]));
        self.below_running(running);
        let others = match op {
            _ if children.len() == 1 => return,
            Op::Sequence { .. } | Op::MemorySequence { .. } | Op::ReactiveSequence { .. } => {
                format!("{title} is at step {} of {}, {chosen}", index + 1, children.len())
            }
            _ if op.children() == Children::OneByPriority => {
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
            _ if op.children() == Children::FirstThenSecond && index == 0 => {
                format!("{chosen} has not succeeded yet")
            }
            _ if op.children() == Children::FirstThenSecond => {
                format!("{} has succeeded once, and is not run again", info.title(children[0]))
            }
            _ if matches!(op.children(), Children::MainBesideOthers(_)) => {
                "it runs only at intervals".into()
            }
            _ => format!("it runs only when {chosen} ends or is halted"),
        };
        self.reasons.others.insert(node, others);
    }

    /// A child that does not run, of a node that gives each child a reason of its own. `winder` is
    /// the node whose wind-down that one is in.
    fn beside_running(&mut self, node: NodeId, child: NodeId, winder: Option<NodeId>) {
        let Self { info, keys, history, agent, .. } = *self;
        let (op, index) = (info.op(node), info.index_in(node, child));
        let has_ended = history.result(node, child).is_some();
        let reason = match op {
            _ if is_concurrent(op) => None,
            Op::Outro { .. } if index == wind_downs::CHILD => None,
            _ if let Some(winder) = winder => {
                let reason = waits::wind_down(history, keys, winder);
                return self.reasons.others.extend(reason.map(|reason| (node, reason)));
            }
            Op::Outro { .. } => {
                let main = info.title(info.children(node)[wind_downs::CHILD]);
                Some(format!("it runs only when {main} ends or is wound down"))
            }
            Op::Pause { .. } if index == pauses::CHILD => waits::pause(history, keys, node),
            Op::Pause { .. } if agent.is_paused(node) => {
                return self.passed(node, child, "; it runs once in each pause");
            }
            Op::Pause { cond, .. } if agent.holds(cond) => Some("it runs only in a pause".into()),
            Op::Pause { cond, .. } => {
                Some(format!("it runs only in a pause, and {}", self.describe.state(cond)))
            }
            _ if index == claims::MEANWHILE && has_ended => None,
            _ => {
                let holds = history.run(node).claim.as_ref().is_some_and(|it| it.element.is_set());
                let note = if holds && index == claims::CHILD {
                    ", and has yet to start its child"
                } else {
                    ""
                };
                let claim = waits::claim(history, keys, node, !agent.is_active(node));
                claim.map(|claim| claim + note)
            }
        };
        match reason {
            Some(reason) => self.set(child, reason),
            None => self.passed(node, child, ""),
        }
    }

    /// A failed child of a `Priority` or a `Utility`.
    fn behind_gate(&mut self, chooser: NodeId, child: NodeId) {
        let reason = match self.agent.gate(child) {
            GateState::Open { is_new: false } => {
                return self.passed(chooser, child, WAITS_FOR_GATE);
            }
            GateState::Open { is_new: true } => self.commitment(chooser).unwrap_or_else(|| {
                let (child, chooser) = (self.info.title(child), self.info.title(chooser));
                format!("the gate of {child} is open, and {chooser} has yet to look at it")
            }),
            GateState::Closed(nodes) => {
                all_of(nodes.into_iter().filter_map(|node| self.obstacle(node)))
            }
        };
        self.set(child, reason);
    }

    /// The options of a `Utility` that runs the one at `index`. A gate counts only after a failure.
    fn options(&mut self, node: NodeId, scores: &[Expr], index: usize) {
        let (info, agent) = (self.info, self.agent);
        let running = info.children(node)[index];
        let read = |score| match agent.eval(score) {
            Value::Int(score) => Some(score as f32),
            Value::Float(score) => Some(score),
            _ => None,
        };
        let (chosen, held, margin) =
            (info.title(running), read(&scores[index]), agent.margin(node));
        for (&child, score) in info.children(node).iter().zip(scores) {
            let title = info.title(child);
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
                    format!("{} has not read its scores since they changed", info.title(node))
                }),
            };
            self.set(child, reason);
        }
    }

    /// The running `Commit` that keeps a chooser from looking at its options.
    fn commitment(&self, chooser: NodeId) -> Option<String> {
        let title = self.info.title(self.agent.running_commit(chooser)?);
        Some(format!("{title} is committed, and cannot be interrupted"))
    }
}
