//! The latest run of each node.

use ronwood::tools::{Cause, Moment, Nanos, NodeId, Pool};
use ronwood::{List, Text, Value};

use super::report::Transition;
use super::tree_info::TreeInfo;
use super::wording::seconds;

pub(super) struct NodeHistory {
    /// When the record began, and why.
    pub began: Moment,
    pub beginning: &'static str,
    pub runs: Vec<NodeRun>,
    pub recorded: Vec<RecordedValues>,
    starts: u64,
    /// Grows with each start of a task and each end of a turn. A node that fails before it has
    /// grown has not tried anything.
    pub attempts: u64,
    pub root_has_run: bool,
}

#[derive(Clone, Default)]
pub(super) struct NodeRun {
    /// Orders the starts. Zero if the node has not run on record.
    pub serial: u64,
    /// `None` if that was before the record began.
    pub began: Option<Moment>,
    /// When it began or, if it has since, last started afresh.
    pub fresh: Option<Moment>,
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
    /// For a `Cooldown` whose start is on record.
    pub cooling: Option<CoolingRules>,
    /// For a `Pause`, the pause that it is in.
    pub pause: Option<Onset>,
    /// Why it last paused or resumed, if it is a `Pause`, and otherwise why one above it did.
    pub pause_turn: Option<Reason>,
    /// Since when it has been set aside.
    pub set_aside: Option<Nanos>,
    /// For how long it was set aside before that.
    pub time_aside: Nanos,
    /// For a task, whether a pause has halted it.
    pub is_suspended: bool,
    /// The wind-down that it is in or, if it has started afresh, that came before.
    pub wind_down: Option<WindDown>,
    /// For a `Claim`, unless it has been revoked.
    pub claim: Option<ClaimRecord>,
}

/// What a `Cooldown` read as it started.
#[derive(Clone, Copy)]
pub(super) struct CoolingRules {
    pub on_halt: bool,
    pub on_failure: bool,
    /// [`NodeHistory::attempts`] at that time.
    pub attempts: u64,
}

/// When and why a pause or a wind-down began.
#[derive(Clone)]
pub(super) enum Onset {
    BeforeRecord,
    At(Moment, Reason),
}

#[derive(Clone)]
pub(super) struct WindDown {
    pub onset: Onset,
    /// The child that it is to make way for, where its cause names one.
    pub successor: Option<NodeId>,
    pub is_over: bool,
}

#[derive(Clone)]
pub(super) struct ClaimRecord {
    pub pool: Pool,
    /// Unset while it is queued.
    pub element: Value,
    /// `None` from its asking to the end of that turn.
    pub wanted: Option<List>,
    /// When it queued or got its element. `None` if that was before the record began.
    pub since: Option<Moment>,
}

impl NodeRun {
    pub(super) fn winding_down(&self) -> Option<&Onset> {
        self.wind_down.as_ref().filter(|it| !it.is_over).map(|it| &it.onset)
    }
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

    /// With its effect, if it has one.
    pub(super) fn full(&self) -> &Text {
        self.with_effect.as_ref().unwrap_or(&self.text)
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
    /// The node that the result came from, or that decided the halt.
    pub origin: NodeId,
}

impl NodeHistory {
    pub(super) fn new(
        info: &TreeInfo,
        began: Moment,
        beginning: &'static str,
        root_has_run: bool,
    ) -> Self {
        let nodes = info.nodes.len();
        let (runs, recorded) =
            (vec![NodeRun::default(); nodes], vec![RecordedValues::default(); nodes]);
        Self { began, beginning, runs, recorded, starts: 0, attempts: 0, root_has_run }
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
            NodeRun { serial: self.starts, began, fresh: began, reason, ..NodeRun::default() };
    }

    /// A running node starts afresh, so what its children did before no longer counts.
    pub(super) fn begin_afresh(&mut self, node: NodeId, now: Moment) {
        self.starts += 1;
        let run = &mut self.runs[node as usize];
        (run.serial, run.fresh) = (self.starts, Some(now));
        (run.interruption, run.last_child) = (None, None);
    }

    /// The time of what still goes on. `None` is a time before the record.
    pub(super) fn since(&self, at: Option<Moment>) -> String {
        at.map_or_else(|| format!("before {}", self.beginning), |at| seconds(at.time))
    }

    pub(super) fn running_children<'a>(
        &'a self,
        info: &'a TreeInfo,
        node: NodeId,
    ) -> impl Iterator<Item = NodeId> + 'a {
        info.children(node).iter().copied().filter(|&child| self.is_running(child))
    }
}
