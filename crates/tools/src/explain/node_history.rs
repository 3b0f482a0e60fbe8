//! The latest run of each node.

use ronwood::Text;
use ronwood::tools::{Cause, Moment, Nanos, NodeId};

use super::report::Transition;
use super::tree_info::TreeInfo;
use super::wording::seconds;

pub(super) struct NodeHistory {
    /// When the record began.
    pub began: Moment,
    pub runs: Vec<NodeRun>,
    pub recorded: Vec<RecordedValues>,
    starts: u64,
    pub root_has_run: bool,
}

#[derive(Clone, Default)]
pub(super) struct NodeRun {
    /// Orders the starts. Zero if the node has not run on record.
    pub serial: u64,
    /// `None` if that was before the record began.
    pub began: Option<Moment>,
    /// The decision that led here, which the node's children inherit.
    pub reason: Option<Reason>,
    /// Why it is halting what it runs. The child that takes over takes this.
    pub interruption: Option<Reason>,
    /// Where in this tick's notes its start is a headline.
    pub headline: Option<usize>,
    /// For a task that started in this tick, its inputs in words.
    pub inputs: String,
    /// The child whose result it got last.
    pub last_child: Option<NodeId>,
    pub end: Option<NodeEnd>,
}

/// What the engine last recorded of a node, whether or not it was running.
#[derive(Clone, Copy, Default)]
pub(super) struct RecordedValues {
    pub score: f32,
    pub cooldown_end: Nanos,
    pub renewed: Option<Moment>,
}

#[derive(Clone)]
pub(super) struct Reason {
    pub text: Text,
    /// For an interruption, the same with what it brought about. That says more than the
    /// conditions on the way down from it.
    pub with_effect: Option<Text>,
    /// When it first made a node start.
    pub decided: Option<Moment>,
}

impl Reason {
    pub(super) fn plain(text: impl Into<Text>) -> Self {
        Self { text: text.into(), with_effect: None, decided: None }
    }

    pub(super) fn with_effect(text: String, verb: &str, title: &str) -> Self {
        Self {
            with_effect: Some(format!("{text}, which {verb} {title}").into()),
            ..Self::plain(text)
        }
    }

    /// An interruption or a choice by score, whose effect goes without saying.
    pub(super) fn interrupting(text: String) -> Self {
        Self { with_effect: Some(text.as_str().into()), ..Self::plain(text) }
    }

    /// A decision of an earlier tick may rest on what is no longer so.
    pub(super) fn dated(&self, now: Moment) -> Text {
        match self.decided.filter(|&then| then != now) {
            Some(then) => format!("{} (decided at {})", self.text, seconds(then.time)).into(),
            None => self.text.clone(),
        }
    }
}

#[derive(Clone)]
pub(super) struct NodeEnd {
    pub transition: Transition,
    pub at: Moment,
    pub cause: Cause,
    /// The reason as the node gives it, and as the nodes above give it.
    pub own: Text,
    pub upward: Text,
    /// The node that the result came from.
    pub origin: NodeId,
}

impl NodeHistory {
    pub(super) fn new(info: &TreeInfo, began: Moment, root_has_run: bool) -> Self {
        let nodes = info.nodes.len();
        let (runs, recorded) =
            (vec![NodeRun::default(); nodes], vec![RecordedValues::default(); nodes]);
        Self { began, runs, recorded, starts: 0, root_has_run }
    }

    pub(super) fn run(&self, node: NodeId) -> &NodeRun {
        &self.runs[node as usize]
    }

    pub(super) fn recorded(&self, node: NodeId) -> RecordedValues {
        self.recorded[node as usize]
    }

    pub(super) fn is_running(&self, node: NodeId) -> bool {
        self.run(node).serial > 0 && self.run(node).end.is_none()
    }

    /// How a child ended in its parent's latest run.
    pub(super) fn result(&self, parent: NodeId, child: NodeId) -> Option<&NodeEnd> {
        self.run(child).end.as_ref().filter(|_| self.run(child).serial > self.run(parent).serial)
    }

    /// How the child that last gave a node a result ended, if that was in this tick.
    pub(super) fn last_result(&self, node: NodeId, now: Moment) -> Option<&NodeEnd> {
        self.run(self.run(node).last_child?).end.as_ref().filter(|end| end.at == now)
    }

    pub(super) fn begin(&mut self, node: NodeId, began: Option<Moment>, reason: Option<Reason>) {
        self.starts += 1;
        self.runs[node as usize] =
            NodeRun { serial: self.starts, began, reason, ..NodeRun::default() };
    }
}
