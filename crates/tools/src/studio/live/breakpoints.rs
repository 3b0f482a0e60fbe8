//! Breakpoints as the user has set them. They outlast edits, reloads and the game itself.

use std::sync::Arc;

use ronwood::tools::debug::{NodeEvent, Trigger};

use super::agents::Agent;
use super::outline::{Outline, Outlines};

/// In how many versions of its file a node's place is remembered.
const MOST_VERSIONS: usize = 16;

pub struct Breakpoint {
    pub id: u64,
    pub is_on: bool,
    /// The tree's path in the game.
    pub tree: String,
    /// The agent that it was set on.
    pub agent: Option<Agent>,
    /// Whether it is for all of the tree's agents, and not that one.
    pub is_for_all: bool,
    pub cause: Cause,
    /// Why the game says that it cannot be hit.
    pub problem: Option<String>,
}

pub enum Cause {
    Node(NodePlace, NodeEvent),
    Key(String),
    Condition(String),
}

impl Cause {
    pub fn trigger(&self) -> Trigger {
        match self {
            Self::Node(place, on) => Trigger::Node { places: place.for_game(), on: *on },
            Self::Key(key) => Trigger::Key(key.clone()),
            Self::Condition(text) => Trigger::Condition(text.clone()),
        }
    }

    /// After a file of the project has been renamed.
    pub fn rename(&mut self, file: &str, to: &str) {
        if let Self::Node(place, _) = self
            && place.file == file
        {
            place.file = to.into();
        }
    }

    /// What follows "break when".
    pub fn words(&self) -> String {
        match self {
            Self::Node(place, NodeEvent::Starts) => format!("`{}` starts", place.title()),
            Self::Node(place, NodeEvent::Ends) => format!("`{}` ends", place.title()),
            Self::Node(place, NodeEvent::IsHalted) => format!("`{}` is halted", place.title()),
            Self::Key(key) => format!("`{key}` changes"),
            Self::Condition(text) => format!("`{text}` becomes true"),
        }
    }
}

/// A node in the versions of its file.
pub struct NodePlace {
    /// As the page calls it.
    pub file: String,
    /// The newest is last. One that lacks the node has `None`.
    versions: Vec<Version>,
}

struct Version {
    outline: Arc<Outline>,
    node: Option<usize>,
    /// Whether it has only been seen as unsaved text, which no game can run.
    is_draft: bool,
}

/// Where a version of a file has been seen.
#[derive(Clone, Copy, PartialEq)]
pub enum Seen {
    InEditor,
    OnDisk,
    InGame,
}

impl NodePlace {
    pub fn new(file: String, outline: Arc<Outline>, node: usize) -> Self {
        Self { file, versions: vec![Version { outline, node: Some(node), is_draft: true }] }
    }

    fn newest(&self) -> Option<(&Outline, usize)> {
        self.versions.iter().rev().find_map(|it| Some((&*it.outline, it.node?)))
    }

    pub fn title(&self) -> String {
        self.newest().map(|(outline, node)| outline.title(node)).unwrap_or_default()
    }

    /// In the newest version. `None` if an edit has removed the node.
    pub fn line(&self) -> Option<usize> {
        let Version { outline, node, .. } = self.versions.last()?;
        Some(outline.nodes[(*node)?].line)
    }

    pub fn node_in(&self, new: &Outline, all: &mut Outlines) -> Option<usize> {
        match self.versions.iter().find(|it| it.outline.hash == new.hash) {
            Some(known) => known.node,
            None => self.newest().and_then(|(old, node)| all.matches(old, new)[node]),
        }
    }

    /// Finds the node in a version of its file, and remembers that.
    pub fn follow(&mut self, new: &Arc<Outline>, seen: Seen, all: &mut Outlines) {
        let known = self.versions.iter().position(|it| it.outline.hash == new.hash);
        let at = known.unwrap_or_else(|| {
            let node = self.node_in(new, all);
            self.versions.insert(0, Version { outline: new.clone(), node, is_draft: true });
            0
        });
        self.versions[at].is_draft &= seen == Seen::InEditor;
        if seen == Seen::InEditor {
            self.versions[at..].rotate_left(1);
        }
        if self.versions.len() > MOST_VERSIONS {
            // Drafts go first, but never the last that has the node.
            let kept = self.versions.iter().rposition(|it| it.node.is_some());
            let spare = || (0..MOST_VERSIONS).filter(|&at| Some(at) != kept);
            let gone = spare().find(|&at| self.versions[at].is_draft);
            self.versions.remove(gone.or(spare().nth(1)).unwrap_or(0));
        }
    }

    fn for_game(&self) -> Vec<(u64, u32)> {
        let place = |Version { outline, node, .. }: &Version| {
            Some((outline.hash, outline.nodes[(*node)?].range[0] as u32))
        };
        let mut places: Vec<_> =
            self.versions.iter().filter(|it| !it.is_draft).filter_map(place).collect();
        places.sort_unstable();
        places
    }
}
