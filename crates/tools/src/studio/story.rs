//! What the explanations of one agent come to at one tick.

use std::collections::BTreeMap;
use std::mem;

use ronwood::Text;
use ronwood::tools::{KeyId, NodeId};

use crate::explain::{KeyWriter, Note, Stance, TickReport, Topic, Transition, TreeInfo};

/// The most lines about what has happened that a page gets.
pub const MOST_LINES: usize = 100;

#[derive(Clone, Default)]
pub struct Story {
    /// What each node did last: the tick, the transition and its reason.
    did: BTreeMap<NodeId, (u64, Transition, Text)>,
    /// Why a node does not run.
    idle: BTreeMap<NodeId, Text>,
    /// Why the other children of a node do not.
    others: BTreeMap<NodeId, Text>,
    waits: BTreeMap<NodeId, (Stance, Text)>,
    /// What each running `Claim` holds or is queued for.
    pub claims: BTreeMap<NodeId, Text>,
    /// Each key's last write: the tick, the writer and the value.
    pub keys: BTreeMap<KeyId, (u64, KeyWriter, Text)>,
    /// One word for what the agent is doing.
    pub state: Text,
}

impl Story {
    pub fn add(&mut self, report: &TickReport) {
        if report.full_state.is_some() {
            *self = Self::default();
        }
        let (tick, stands) = (report.tick, |text: &Text| !text.is_empty());
        for Note { topic, text } in &report.notes {
            let text = text.clone();
            match *topic {
                Topic::Did(node, verb) => drop(self.did.insert(node, (tick, verb, text))),
                Topic::Key(key, by) => drop(self.keys.insert(key, (tick, by, text))),
                Topic::Idle(node) => set(&mut self.idle, node, Some(text).filter(stands)),
                Topic::Others(node) => set(&mut self.others, node, Some(text).filter(stands)),
                Topic::Claim(node) => set(&mut self.claims, node, Some(text).filter(stands)),
                Topic::Wait(node, stance) => {
                    set(&mut self.waits, node, stands(&text).then_some((stance, text)))
                }
                Topic::State => self.state = text,
                _ => {}
            }
        }
    }

    /// As `add`, for a rollback to the tick that this is at. What is the same keeps its reason.
    pub fn add_rollback(&mut self, report: &TickReport) {
        let old = mem::take(self);
        self.add(report);
        for (node, did) in old.did {
            if did.1.is_ending() != self.is_running(node) {
                self.did.insert(node, did);
            }
        }
        for (key, write) in old.keys {
            if let Some(new) = self.keys.get_mut(&key).filter(|new| new.2 == write.2) {
                *new = write;
            }
        }
    }

    /// How many facts it holds.
    pub fn size(&self) -> usize {
        self.did.len() + self.idle.len() + self.others.len() + self.keys.len()
    }

    pub fn is_running(&self, node: NodeId) -> bool {
        self.did.get(&node).is_some_and(|did| !did.1.is_ending())
    }

    /// The branches that run and are not set aside, in chains from the outer to the inner.
    pub fn branches<'a>(&self, info: &'a TreeInfo) -> Vec<Vec<&'a str>> {
        let (mut chains, mut last) = (Vec::<Vec<_>>::new(), None);
        for &node in self.did.keys().filter(|&&it| self.is_running(it)) {
            let labels = &info.model().nodes[node as usize].labels;
            if labels.is_empty() || matches!(self.waits.get(&node), Some((Stance::SetAside, _))) {
                continue;
            }
            let mut above = std::iter::successors(Some(node), |&it| info.nodes[it as usize].parent);
            let labels = labels.iter().map(|it| it.as_str());
            match chains.last_mut().filter(|_| above.any(|it| Some(it) == last)) {
                Some(chain) => chain.extend(labels),
                None => chains.push(labels.collect()),
            }
            last = Some(node);
        }
        chains
    }

    /// A node's status, if it runs or has ended in this tick, and the reason.
    pub fn mark(&self, info: &TreeInfo, node: NodeId, tick: u64) -> (Option<&'static str>, String) {
        let parent = |node: NodeId| info.nodes[node as usize].parent;
        let did = self.did.get(&node);
        let last = did.map(|(tick, it, why)| format!("{} on tick {tick}: {why}", it.word()));
        let status = match (did, self.waits.get(&node)) {
            (_, Some((stance, why))) if self.is_running(node) => {
                let (status, words) = match stance {
                    Stance::Paused => ("paused", "paused"),
                    Stance::SetAside => ("aside", "set aside"),
                    Stance::WindingDown => ("winding", "winding down"),
                    Stance::Queued => ("queued", "queued"),
                };
                return (Some(status), format!("{words}: {why}"));
            }
            _ if self.is_running(node) => "started",
            (Some((at, it, _)), _) if *at == tick => it.word(),
            _ => {
                let mut above = std::iter::successors(Some(node), |&it| parent(it));
                let idle = above
                    .find_map(|it| self.idle.get(&it).or_else(|| self.others.get(&parent(it)?)));
                let idle = idle.map(|why| format!("not running: {why}"));
                return (None, idle.into_iter().chain(last).collect::<Vec<_>>().join("\n"));
            }
        };
        (Some(status), last.unwrap_or_default())
    }
}

fn set<T>(all: &mut BTreeMap<NodeId, T>, node: NodeId, value: Option<T>) {
    match value {
        Some(value) => all.insert(node, value),
        None => all.remove(&node),
    };
}

/// A line for each thing in a report that is worth one.
pub fn lines(report: &TickReport) -> impl Iterator<Item = String> {
    report.notes.iter().filter_map(|Note { topic, text }| match *topic {
        Topic::Headline(node, verb) => {
            Some(format!("{} {}: {text}", report.info.nodes[node as usize].title, verb.word()))
        }
        Topic::Sent => Some(format!("was sent {text}")),
        Topic::Heard => Some(format!("heard {text}")),
        Topic::Emitted => Some(format!("emitted {text}")),
        Topic::Told => Some(format!("told {text}")),
        _ => None,
    })
}
