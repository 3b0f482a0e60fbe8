//! The latest run of each node, and why it started, ended or was halted.

use super::blackboard::Blackboard;
use super::causes::undefined_argument;
use super::wording::{self, seconds};
use super::{Chart, Note, Topic, Verb};
use crate::engine::{Cause, Decision, Nanos};
use crate::model::{NodeId, Op};
use crate::runtime::Moment;
use crate::value::{Text, Value};

pub(super) struct History {
    /// When the record began.
    pub began: Moment,
    runs: Vec<Run>,
    findings: Vec<Findings>,
    starts: u64,
    root_has_run: bool,
}

#[derive(Clone, Default)]
pub(super) struct Run {
    /// Orders the starts. Zero if the node has not run on record.
    pub serial: u64,
    /// `None` if that was before the record began.
    pub began: Option<Moment>,
    /// The decision that led here, which the node's children inherit.
    pub reason: Option<Reason>,
    /// Why it is halting what it runs. The child that takes over takes this.
    pub interruption: Option<Reason>,
    /// Where in this tick's notes its start is a headline.
    headline: Option<usize>,
    /// For a task that started in this tick, its inputs in words.
    inputs: String,
    /// The child whose result it got last.
    last_child: Option<NodeId>,
    pub end: Option<End>,
}

/// What the engine last recorded of a node, whether or not it was running.
#[derive(Clone, Copy, Default)]
pub(super) struct Findings {
    pub score: f32,
    pub cooldown_end: Nanos,
    pub renewed: Option<Moment>,
}

#[derive(Clone)]
pub(super) struct Reason {
    pub text: Text,
    /// For an interruption, the same with what it brought about. That says more than the
    /// conditions on the way down from it.
    with_effect: Option<Text>,
    /// When it first made a node start.
    decided: Option<Moment>,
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
    fn dated(&self, now: Moment) -> Text {
        match self.decided.filter(|&then| then != now) {
            Some(then) => format!("{} (decided at {})", self.text, seconds(then.time)).into(),
            None => self.text.clone(),
        }
    }
}

#[derive(Clone)]
pub(super) struct End {
    pub verb: Verb,
    pub at: Moment,
    pub cause: Cause,
    /// The reason as the node gives it, and as the nodes above give it.
    pub own: Text,
    pub upward: Text,
    /// The node that the result came from.
    pub origin: NodeId,
}

impl History {
    pub(super) fn new(chart: &Chart, began: Moment, root_has_run: bool) -> Self {
        let nodes = chart.nodes.len();
        let (runs, findings) = (vec![Run::default(); nodes], vec![Findings::default(); nodes]);
        Self { began, runs, findings, starts: 0, root_has_run }
    }

    pub(super) fn run(&self, node: NodeId) -> &Run {
        &self.runs[node as usize]
    }

    pub(super) fn findings(&self, node: NodeId) -> Findings {
        self.findings[node as usize]
    }

    pub(super) fn is_running(&self, node: NodeId) -> bool {
        self.run(node).serial > 0 && self.run(node).end.is_none()
    }

    /// How a child ended in its parent's latest run.
    pub(super) fn result(&self, parent: NodeId, child: NodeId) -> Option<&End> {
        self.run(child).end.as_ref().filter(|_| self.run(child).serial > self.run(parent).serial)
    }

    /// How the child that a node heard from last ended, if that was in this tick.
    fn last_result(&self, node: NodeId, now: Moment) -> Option<&End> {
        self.run(self.run(node).last_child?).end.as_ref().filter(|end| end.at == now)
    }

    /// For a node that was running when the record began, or the state was replaced.
    pub(super) fn resume(&mut self, node: NodeId, beginning: &str, notes: &mut Vec<Note>) {
        self.begin(node, None, None);
        let text = format!("it was already running when {beginning}").into();
        notes.push(Note { topic: Topic::Did(node, Verb::Started), text });
    }

    fn begin(&mut self, node: NodeId, began: Option<Moment>, reason: Option<Reason>) {
        self.starts += 1;
        self.runs[node as usize] = Run { serial: self.starts, began, reason, ..Run::default() };
    }

    pub(super) fn decide(&mut self, keys: &Blackboard, node: NodeId, decision: Decision) {
        let findings = &mut self.findings[node as usize];
        match decision {
            Decision::Interrupt(cause) => {
                self.runs[node as usize].interruption = Some(self.interruption(keys, node, cause));
            }
            Decision::Score(score) => findings.score = score,
            Decision::CooldownEnd(end) => findings.cooldown_end = end,
            Decision::Renew => findings.renewed = Some(keys.now),
            Decision::Readmit | Decision::Look => {}
        }
    }

    /// A task is about to be halted. Should its inputs be the cause, its halt may still write them.
    pub(super) fn halt_task(&mut self, keys: &Blackboard, node: NodeId) {
        self.runs[node as usize].interruption = Some(Reason::plain(undefined_argument(keys, node)));
    }

    pub(super) fn start_handler(&mut self, keys: &Blackboard, event: u32, payload: &Value) {
        let event = &keys.chart.model().events[event as usize];
        let text = match payload {
            Value::Unset => format!("`{}` arrived", event.name),
            payload => format!("`{}` arrived with {}", event.name, wording::value(payload)),
        };
        self.runs[event.handler as usize].reason = Some(Reason::plain(text));
    }

    pub(super) fn start(&mut self, keys: &Blackboard, node: NodeId, notes: &mut Vec<Note>) {
        let chart = &keys.chart;
        let parent = chart.nodes[node as usize].parent;
        let takeover = parent.and_then(|parent| self.runs[parent as usize].interruption.take());
        let position =
            parent.filter(|_| takeover.is_none()).and_then(|up| self.position(chart, up, node));
        let reason = takeover.or_else(|| match parent {
            Some(parent) => self.choice(keys, parent, node),
            None => self.run(node).reason.clone(),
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
                let place = if chart.children(parent).len() == 1 { "the" } else { "a" };
                format!("it is {place} child of {}", parent_title(chart, parent)).into()
            }
            (None, None, None) if self.root_has_run => "the tree started over".into(),
            (None, None, None) => "the tree began".into(),
        };
        self.root_has_run |= node == 0;
        self.begin(node, Some(keys.now), reason);
        let is_handler = parent.is_none() && node != 0;
        let is_headline = is_handler || is_landmark(chart, node);
        self.runs[node as usize].headline = (is_headline && !is_handler).then_some(notes.len());
        tell(notes, node, Verb::Started, text, is_headline);
    }

    /// Adds one of a task's inputs to the headline of its start.
    pub(super) fn input(&mut self, node: NodeId, port: &str, value: &Value, notes: &mut [Note]) {
        let run = &mut self.runs[node as usize];
        let Some(headline) = run.headline.and_then(|at| notes.get_mut(at)) else { return };
        let lead = if run.inputs.is_empty() { "; it was given" } else { "," };
        let input = format!("{lead} `{port}` = {}", wording::value(value));
        headline.text = format!("{}{input}", headline.text).into();
        run.inputs.push_str(&input);
    }

    /// Where a node stands in a parent that makes no decision.
    fn position(&self, chart: &Chart, parent: NodeId, node: NodeId) -> Option<String> {
        let (index, title) = (chart.index_in(parent, node), parent_title(chart, parent));
        let is_again = self.run(parent).last_child.is_some();
        Some(match chart.op(parent) {
            Op::Sequence { .. } | Op::MemorySequence { .. } | Op::ReactiveSequence { .. } => {
                format!("it is step {} of {title}", index + 1)
            }
            Op::Parallel { .. } | Op::Race { .. } => format!("it is a part of {title}"),
            Op::Repeat { .. } | Op::Retry { .. } | Op::Forever { .. } | Op::ForEach { .. }
                if is_again =>
            {
                format!("it is a new round of {title}")
            }
            Op::Service { .. } if index == 0 => format!("it is the service of {title}"),
            Op::Finally { .. } if index == 1 => format!("it is the cleanup of {title}"),
            _ => return None,
        })
    }

    /// Why `parent` starts `node`, or else the reason that `parent` runs for.
    fn choice(&self, keys: &Blackboard, parent: NodeId, node: NodeId) -> Option<Reason> {
        let (chart, above) = (&keys.chart, self.run(parent));
        let index = chart.index_in(parent, node);
        let is_first = above.last_child.is_none() && above.began == Some(keys.now);
        let is_takeover = above.reason.as_ref().is_some_and(|it| it.with_effect.is_some());
        let text = match chart.op(parent) {
            Op::When { .. } if is_takeover && is_first => return above.reason.clone(),
            // After a reload, a child can start without its parent deciding anything.
            Op::When { .. } | Op::If { .. } | Op::Switch { .. } if !is_first => return None,
            Op::When { cond, .. } | Op::If { cond, .. } => keys.describe().state(cond),
            Op::Switch { value, .. } => keys.describe().state(value),
            Op::Utility { .. } | Op::RandomSelector { .. }
                if !is_first && above.last_child.is_none() =>
            {
                return None;
            }
            Op::Utility { .. } => {
                let [score, _] = wording::scores([self.findings(node).score, 0.0]);
                let among = if is_first { "" } else { " of those that had not failed" };
                let text = format!("{} had the best score{among}, {score}", chart.title(node));
                return Some(Reason::interrupting(text));
            }
            Op::RandomSelector { .. } => format!("{} was drawn at random", chart.title(node)),
            Op::Once { .. } if index == 1 => {
                format!("{} had already succeeded", chart.title(parent))
            }
            Op::Priority { .. } | Op::Selector { .. } | Op::ReactiveSelector { .. }
                if index > 0 =>
            {
                // The child that was running says more than the closed gates after it.
                let before = chart.children(parent)[..index].iter().rev().take(16);
                let mut ends = before
                    .filter(|&&child| self.run(child).began != Some(keys.now))
                    .filter_map(|&child| self.result(parent, child));
                let was_running = ends.find(|end| end.at == keys.now && end.verb == Verb::Failed);
                let last = self.last_result(parent, keys.now);
                match was_running.or(last.filter(|_| index == 1 || above.began.is_none())) {
                    Some(end) => end.upward.to_string(),
                    None if above.began.is_none() => return None,
                    None => "every earlier option had failed".into(),
                }
            }
            // Past the first step, an interruption is no longer what opens a condition.
            _ if !is_first => return Some(Reason { with_effect: None, ..above.reason.clone()? }),
            _ => return above.reason.clone(),
        };
        Some(Reason::plain(text))
    }

    /// A node succeeded, or failed with `cause`.
    pub(super) fn end(
        &mut self,
        keys: &Blackboard,
        node: NodeId,
        verb: Verb,
        cause: Cause,
        notes: &mut Vec<Note>,
    ) {
        let chart = &keys.chart;
        let (op, title, at) = (chart.op(node), chart.title(node), keys.now);
        let passed_on = self.last_result(node, at).filter(|_| cause == Cause::Result);
        let end = match (self.own_reason(keys, node, verb, cause), passed_on) {
            (None, Some(below)) if below.verb == verb => {
                End { at, own: below.upward.clone(), ..below.clone() }
            }
            (reason, below) => {
                let own = reason.map(Text::from).or(below.map(|below| below.upward.clone()));
                let own = own.unwrap_or_else(|| "it had nothing to run".into());
                let speaks_for_itself = matches!(op, Op::Check { .. })
                    || matches!(cause, Cause::False | Cause::Cooling);
                let upward = match (verb, cause) {
                    _ if speaks_for_itself => own.clone(),
                    (Verb::Failed, Cause::Result) | (Verb::Succeeded, _) => {
                        format!("{title} {}", verb.word()).into()
                    }
                    _ => format!("{title} failed: {own}").into(),
                };
                End { verb, at, cause, own, upward, origin: node }
            }
        };
        let is_mishap = verb == Verb::Failed
            && end.origin == node
            && !matches!(cause, Cause::Result | Cause::False | Cause::Until | Cause::Cooling);
        // A summary has one line, or none, for what is over within the tick in which it began.
        let run = self.run(node);
        let is_brief = run.began == Some(at);
        let start = run.headline.filter(|_| is_brief).and_then(|at| notes.get_mut(at));
        if let Some(start) = start.filter(|note| note.topic == Topic::Headline(node, Verb::Started))
        {
            start.text = Text::default();
        }
        let is_routine = match verb {
            Verb::Succeeded => matches!(op, Op::Task { .. }),
            _ => matches!(end.cause, Cause::False | Cause::Cooling),
        };
        if is_mishap || is_landmark(chart, node) && !(is_brief && is_routine) {
            let text = format!("{}{}", end.own, if is_brief { &*run.inputs } else { "" }).into();
            notes.push(Note { topic: Topic::Headline(node, verb), text });
        }
        tell(notes, node, verb, end.own.clone(), false);
        self.runs[node as usize].end = Some(end);
        if let Some(parent) = chart.nodes[node as usize].parent {
            let is_ignored = matches!(
                (chart.op(parent), chart.index_in(parent, node)),
                (Op::Service { .. }, 0) | (Op::Finally { .. }, 1)
            );
            if !is_ignored {
                self.runs[parent as usize].last_child = Some(node);
            }
        }
    }

    /// `None` where a node only passes on what a child did.
    fn own_reason(
        &self,
        keys: &Blackboard,
        node: NodeId,
        verb: Verb,
        cause: Cause,
    ) -> Option<String> {
        let run = self.run(node);
        match (&run.interruption, cause) {
            (None, Cause::Result) => {}
            (None, _) | (_, Cause::NoCase) => return Some(self.own_cause(keys, node, cause)),
            (Some(reason), _) => return Some(reason.text.to_string()),
        }
        let failed = verb == Verb::Failed;
        let below = self.last_result(node, keys.now).map(|end| &end.upward);
        Some(match keys.chart.op(node) {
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
            &(Op::Set { key, .. }
            | Op::Clear { key }
            | Op::Push { list: key, .. }
            | Op::Remove { list: key, .. }) => {
                format!("it left `{}` as {}", keys.name(key), wording::value(&keys.key(key)))
            }
            Op::Emit { .. } | Op::Log { .. } => "it was handed to the game".into(),
            Op::Once { .. } if below.is_none() => "it had already run".into(),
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
                if failed && keys.chart.children(node).len() > 1 =>
            {
                format!("no option was left, and at the last {}", below?)
            }
            _ => return None,
        })
    }

    /// `by` is the ancestor that decided it, or `None` for the game.
    pub(super) fn halt(
        &mut self,
        keys: &Blackboard,
        node: NodeId,
        by: Option<NodeId>,
        cause: Cause,
        notes: &mut Vec<Note>,
    ) {
        let reason = match (by, cause) {
            (Some(by), Cause::Decided(_)) => self.interruption(keys, by, cause),
            (Some(by), _) => self
                .run(by)
                .interruption
                .clone()
                .unwrap_or_else(|| self.interruption(keys, by, cause)),
            (None, Cause::Reloaded) => Reason::plain("the tree was reloaded"),
            (None, _) => Reason::plain("the game stopped the agent"),
        };
        let own = reason.with_effect.unwrap_or(reason.text);
        tell(notes, node, Verb::Halted, own.clone(), keys.chart.nodes[node as usize].parent == by);
        let upward = own.clone();
        self.runs[node as usize].end =
            Some(End { verb: Verb::Halted, at: keys.now, cause, own, upward, origin: node });
    }
}

/// What a node's child calls it.
fn parent_title(chart: &Chart, parent: NodeId) -> String {
    let parent = &chart.nodes[parent as usize];
    if parent.label.is_empty() { format!("its `{}`", parent.name) } else { parent.title.clone() }
}

/// Whether a summary mentions each start and end of a node: a branch, or a lasting task.
fn is_landmark(chart: &Chart, node: NodeId) -> bool {
    !chart.nodes[node as usize].label.is_empty()
        || matches!(chart.op(node), Op::Subtree { .. })
        || chart.model().signature(node).is_some_and(|task| !task.is_instant())
}

fn tell(notes: &mut Vec<Note>, node: NodeId, verb: Verb, text: Text, is_headline: bool) {
    if is_headline {
        notes.push(Note { topic: Topic::Headline(node, verb), text: text.clone() });
    }
    notes.push(Note { topic: Topic::Did(node, verb), text });
}
