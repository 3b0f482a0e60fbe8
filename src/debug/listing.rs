//! Searching the agents, a part in each frame.

use super::names::Names;
use super::protocol::{AgentRow, LIST_LIMIT, Message, TreeRow};
use crate::runtime::RuntimeCore;
use crate::runtime::debugging::{path_of, text_hash};
use crate::source::relative;

/// How many nodes are looked at in one frame.
const NODES_IN_A_FRAME: usize = 10_000;

/// An agent takes about as long as this many nodes, on top of its own.
const NODES_FOR_AN_AGENT: usize = 50;

/// The rest of a longer search is passed over.
const WORD_LIMIT: usize = 16;

pub(super) struct Listing {
    pub id: u64,
    /// In lower case.
    words: Vec<String>,
    /// The next agent's slot, which unlike its index stays the same as others are despawned.
    slot: usize,
    found: usize,
    agents: Vec<AgentRow>,
}

impl Listing {
    pub(super) fn new(id: u64, search: &str) -> Self {
        let words = search.split_whitespace().take(WORD_LIMIT).map(str::to_lowercase).collect();
        Self { id, words, slot: 0, found: 0, agents: Vec::new() }
    }

    /// Gives the answer once it is whole.
    pub(super) fn advance(&mut self, core: &RuntimeCore, names: &Names) -> Option<Message> {
        let (store, mut work) = (&core.store, 0);
        while self.slot < store.slot_count() {
            if self.words.is_empty() && self.found == LIST_LIMIT {
                self.found = store.len();
                break;
            }
            if work >= NODES_IN_A_FRAME {
                return None;
            }
            if let Some(stored) = store.in_slot(self.slot) {
                work += NODES_FOR_AN_AGENT + store.tree_of(stored).model().nodes.len();
                self.consider(names.row(core, stored));
            }
            (self.slot, work) = (self.slot + 1, work + 1);
        }
        let trees = store.trees.with_counts().map(|(tree, agents)| {
            let sources = tree.model().sources.iter();
            let files = sources.map(|it| (relative(tree.path(), it.path()), text_hash(it.text())));
            TreeRow { path: path_of(tree), agents, files: files.collect() }
        });
        let (id, found, agents) = (self.id, self.found, std::mem::take(&mut self.agents));
        Some(Message::Listed { id, all: store.len(), found, agents, trees: trees.collect() })
    }

    fn consider(&mut self, row: AgentRow) {
        let text =
            [&*row.name, &row.tree].into_iter().chain(row.branches.iter().map(|it| it.as_str()));
        let text = text.collect::<Vec<_>>().join("\n").to_lowercase();
        if self.words.iter().all(|word| text.contains(word)) {
            self.found += 1;
            self.agents.extend((self.found <= LIST_LIMIT).then_some(row));
        }
    }
}
