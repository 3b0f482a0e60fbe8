//! The checkpoints that runs go on from.

use std::collections::VecDeque;
use std::sync::Arc;

use super::features::{FeatureSet, Rank};
use super::player::State;
use super::random::Random;
use super::survey::Survey;

/// The most checkpoints of one rank, and the most nodes and keys in all of those.
const MOST_ENTRIES: usize = 8192;
const MOST_NODES: usize = 1 << 22;

/// At this many, the features of a lower rank are forgotten, and so can be new again.
const MOST_FEATURES: usize = 1 << 21;

/// A moment that had new features.
pub(super) struct Entry {
    pub state: Arc<State>,
    /// Where the run that came to it began.
    pub origin: Arc<State>,
}

/// Features that a batch had not seen, and their moment if a run can go on from it.
pub(super) struct Novelty {
    pub features: Vec<(Rank, u64)>,
    pub entry: Option<Entry>,
}

pub(super) struct Corpus {
    /// By rank, the oldest first.
    entries: [VecDeque<Entry>; 3],
    seen: [FeatureSet; 3],
    capacity: usize,
}

impl Corpus {
    pub(super) fn new(survey: &Survey<'_>) -> Self {
        let model = survey.file.tree.model();
        let capacity = MOST_ENTRIES.min(MOST_NODES / (model.nodes.len() + model.keys.len()));
        Self { entries: Default::default(), seen: Default::default(), capacity }
    }

    pub(super) fn has_seen(&self, rank: Rank, feature: u64) -> bool {
        self.seen[rank as usize].contains(&feature)
    }

    /// Returns whether the feature is new.
    pub(super) fn see(&mut self, rank: Rank, feature: u64) -> bool {
        let seen = &mut self.seen[rank as usize];
        if rank != Rank::Reached && seen.len() >= MOST_FEATURES {
            seen.clear();
        }
        seen.insert(feature)
    }

    /// Keeps the entry, if any of its features is still new.
    pub(super) fn offer(&mut self, Novelty { features, entry }: Novelty) {
        let new = features.iter().filter(|&&(rank, feature)| self.see(rank, feature));
        if let Some((rank, entry)) = new.map(|&(rank, _)| rank).min().zip(entry) {
            let entries = &mut self.entries[rank as usize];
            if entries.len() >= self.capacity {
                entries.pop_front();
            }
            entries.push_back(entry);
        }
    }

    /// Each rank is as likely as the others. Half of the choices favour the latest entries, from
    /// which the least has been tried.
    pub(super) fn choose(&self, random: &mut Random) -> Option<&Entry> {
        let entries = random.pick(&self.entries)?;
        let mut index = random.index(entries.len())?;
        if random.percent(50) {
            let age = random.magnitude(entries.len().ilog2() + 1) as usize;
            index = entries.len() - 1 - age % entries.len();
        }
        entries.get(index)
    }
}
