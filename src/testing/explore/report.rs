//! What a search found, in the terms of its files.

use std::collections::BTreeSet;

use super::features::{self, Rank};
use super::player::{Fault, Player, State};
use super::script::Script;
use super::search::Search;
use super::shrink::Shrinker;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Node, NodeId};
use crate::source::{Diagnostic, Span};
use crate::syntax::is_word;
use crate::testing::failure::{CaseFailure, FoundCase};
use crate::testing::property::{Property, Rule};

/// Something suspect that breaks no property.
#[derive(Clone, Debug)]
pub struct Notice {
    /// What it is.
    pub kind: NoticeKind,
    /// A warning at its node or its property. For a problem, that is the root.
    pub warning: Diagnostic,
    /// The fewest steps that show it. None for what no run did.
    pub steps: Vec<String>,
    /// The agent's seed for those steps.
    pub seed: u64,
}

/// See [`Notice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeKind {
    /// No run started the node, though one started its parent.
    Unreached,
    /// A branch is halted every few ticks while the game changes nothing.
    Flicker,
    /// A task is halted on every tick while the game changes nothing.
    Restart,
    /// The runtime reported a problem, which ends a run as it fails a case.
    Problem,
    /// The `whenever` of an `Eventually` held in no run, so nothing could have broken it.
    Untried,
}

impl Search<'_> {
    /// For each broken property, the failure of a case from which no step can go. If `should_stop`
    /// answers true, the cases are right but may be longer. It is an error if problems kept all
    /// the runs from checking the properties.
    pub fn failures(&self, should_stop: &dyn Fn() -> bool) -> Result<Vec<CaseFailure>> {
        if let Some(script) = self.faults.get(&Fault::Problem).filter(|_| !self.checked.any_tick)
            && let Some(property) = self.survey.file.properties.first()
        {
            let problem = self.shrink(Fault::Problem, script, &|| false)?.player.problem;
            let cause = problem.as_ref().map_or("", Error::message);
            let message =
                format!("no property was checked: every run began with a problem: {cause}");
            let error = Diagnostic::error(&self.survey.file.source, property.span, message);
            return Err(Error::invalid(vec![error]));
        }
        let broken = self.faults.iter().filter_map(|(&fault, script)| match fault {
            Fault::Broken(property) => Some((property, self.shrink(fault, script, should_stop))),
            _ => None,
        });
        broken.map(|(property, shrunk)| self.replay(property, &shrunk?.script)).collect()
    }

    /// A warning for each `Eventually` that no run could have broken.
    pub(crate) fn untried(&self) -> Vec<Diagnostic> {
        let file = self.survey.file;
        let untried = file.properties.iter().enumerate().filter(|(index, property)| {
            matches!(property.rule, Rule::Eventually(_)) && !self.checked.applied.contains(index)
        });
        let warning = |(_, property): (_, &Property)| {
            let message = format!("no run tried `{}`: its `whenever` never held", property.name);
            Diagnostic::warning(&file.source, property.span, message)
                .with_help("`inputs` may lack a key or an event that leads there")
        };
        untried.map(warning).collect()
    }

    /// The properties that were not tried, the nodes that misbehaved, and those that were not reached.
    pub fn notices(&self, should_stop: &dyn Fn() -> bool) -> Result<Vec<Notice>> {
        let model = self.survey.file.tree.model();
        let stepless = |kind, warning| Notice { kind, warning, steps: Vec::new(), seed: 0 };
        let mut notices: Vec<_> =
            self.untried().into_iter().map(|it| stepless(NoticeKind::Untried, it)).collect();
        let mut places = BTreeSet::new();
        for (&fault, script) in self.faults.range(Fault::Problem..) {
            let (kind, node) = match fault {
                Fault::Restart(node) => (NoticeKind::Restart, node),
                Fault::Flicker(node) => (NoticeKind::Flicker, node),
                _ => (NoticeKind::Problem, 0),
            };
            let written = &model.nodes[node as usize];
            if !places.insert((kind == NoticeKind::Problem, place(written))) {
                continue;
            }
            let Shrinker { player, script, .. } = self.shrink(fault, script, should_stop)?;
            let name = name(written);
            let message = match kind {
                NoticeKind::Restart => {
                    format!("`{name}` restarts on every tick under steady inputs")
                }
                NoticeKind::Flicker => format!("`{name}` flickers on and off under steady inputs"),
                _ => {
                    let cause = player.problem.as_ref().map_or("", Error::message);
                    format!("some runs ended in a problem: {cause}")
                }
            };
            let steps = script.steps(&self.survey, None);
            notices.push(Notice {
                kind,
                warning: self.warning(node, message),
                steps,
                seed: script.seed,
            });
        }
        for node in self.unreached() {
            let written = &model.nodes[node as usize];
            let message = format!("no run reached `{}`", name(written));
            notices.push(stepless(NoticeKind::Unreached, self.warning(node, message)));
        }
        Ok(notices)
    }

    /// How many nodes some run started, and how many there are. As in coverage, a node counts once,
    /// where it is written.
    pub fn reach(&self) -> (usize, usize) {
        let count = |wanted: &dyn Fn(NodeId) -> bool| self.places(wanted).len();
        (count(&|node| self.has_started(node)), count(&|_| true))
    }

    fn has_started(&self, node: NodeId) -> bool {
        self.corpus.has_seen(Rank::Reached, features::started(node))
    }

    fn written_nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        (0..).zip(&self.survey.file.tree.model().nodes).filter(|(_, node)| node.is_written())
    }

    fn places(&self, wanted: &dyn Fn(NodeId) -> bool) -> BTreeSet<(u32, u32)> {
        self.written_nodes().filter(|(id, _)| wanted(*id)).map(|(_, node)| place(node)).collect()
    }

    /// Only the top node of each part that was not reached.
    fn unreached(&self) -> Vec<NodeId> {
        let mut done = self.places(&|node| self.has_started(node));
        let is_top =
            |id: NodeId| self.survey.parents[id as usize].is_none_or(|it| self.has_started(it));
        let tops =
            self.written_nodes().filter(|(id, node)| is_top(*id) && done.insert(place(node)));
        tops.map(|(id, _)| id).collect()
    }

    fn warning(&self, node: NodeId, message: String) -> Diagnostic {
        let model = self.survey.file.tree.model();
        let node = &model.nodes[node as usize];
        let source = &model.sources[node.source as usize];
        let name = source.slice(node.span).find(|c| !is_word(c));
        let end = name.map_or(node.span.end, |length| node.span.start + length as u32);
        Diagnostic::warning(source, Span { end, ..node.span }, message)
    }

    fn shrink<'s>(
        &'s self,
        fault: Fault,
        script: &Script,
        should_stop: &'s dyn Fn() -> bool,
    ) -> Result<Shrinker<'s>> {
        let start = State::start(&self.survey, script.seed, &mut |_, _| {})?;
        let player = Player::new(&self.survey, &start, should_stop)?;
        let (fixed, script) = (&self.start.game.stubs, script.clone());
        let mut shrinker = Shrinker { player, start, fixed, fault, script, should_stop };
        shrinker.run(&self.start)?;
        Ok(shrinker)
    }

    /// Reads the script's text back and runs it as any case, so that no finding rests on the
    /// search's own player.
    fn replay(&self, property: usize, script: &Script) -> Result<CaseFailure> {
        let file = self.survey.file;
        let property = &file.properties[property];
        let steps = script.steps(&self.survey, Some(property));
        let settings = script.settings(&self.survey);
        let found = FoundCase { property: property.name.clone(), settings, steps };
        let Some(failure) = file.with_case(&found)?.run_watched(0, &mut |_, _| {})? else {
            let (property, text) = (&found.property, found.indented(""));
            let message = format!(
                "a bug in Ronwood: the search broke `{property}`, but this passes:\n{text}"
            );
            return Err(Error::new(ErrorKind::Mismatch, message));
        };
        let message = format!("the property `{}` is broken", property.name);
        let step = Diagnostic::error(&file.source, property.span, message);
        Ok(CaseFailure { step, found: Some(found), ..failure })
    }
}

/// That of its branch, if it is the top of one.
fn name(node: &Node) -> &str {
    node.labels.last().unwrap_or(&node.name)
}

fn place(node: &Node) -> (u32, u32) {
    (node.source, node.span.start)
}
