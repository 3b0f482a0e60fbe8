//! Which node of an edited tree is which node of the old one.
//!
//! Matching goes from the root down. Among siblings it first pairs those that are the same all the
//! way down, and then those that can take each other's place, the most alike first. `Subtree`
//! nodes are looked through, so moving nodes to another file touches nothing.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::engine::Tree;
use crate::expr::KeyId;
use crate::hash::Fnv;
use crate::model::{Fingerprint, KeyRole, MOST_NODES, NodeFingerprint, NodeId};
use crate::value::Text;

/// How many unpaired siblings an edited node is compared with.
const CANDIDATES: usize = 64;

pub(crate) struct Matching {
    /// The children of each old node.
    pub children: Vec<Vec<NodeId>>,
    /// For each old node, the new one.
    pub node: Vec<Option<NodeId>>,
    /// For each old node, the index of the new parent's child that stands for it.
    pub position: Vec<Option<u32>>,
    /// The new tree's private keys, by their `Subtree` node and their name.
    pub private: BTreeMap<(NodeId, Text), KeyId>,
    /// Whether the two trees are laid out alike, so that even what an agent sleeps on carries over.
    pub exact: bool,
}

/// A fingerprint with what follows from it.
struct IndexedTree<'a> {
    shapes: &'a [NodeFingerprint],
    children: Vec<Vec<NodeId>>,
    /// The root, and then the handlers.
    tops: Vec<NodeId>,
    /// Of a node and all below it.
    whole: Vec<u64>,
    /// A bit for each leaf below a node. Two nodes are as alike as these overlap.
    leaves: Vec<u128>,
}

impl<'a> IndexedTree<'a> {
    /// `None` if the fingerprint is of no tree that loads.
    fn new(fingerprint: &'a Fingerprint) -> Option<Self> {
        let (shapes, count) = (&fingerprint.nodes[..], fingerprint.nodes.len());
        let events: BTreeSet<&Text> = fingerprint.events.iter().collect();
        if count > MOST_NODES || events.len() < fingerprint.events.len() {
            return None;
        }
        let mut indexed = Self {
            shapes,
            children: vec![Vec::new(); count],
            tops: Vec::new(),
            whole: vec![0; count],
            leaves: vec![0; count],
        };
        for (id, shape) in shapes.iter().enumerate().rev() {
            let first = indexed.tops.len().checked_sub(shape.children as usize)?;
            let children: Vec<NodeId> = indexed.tops.drain(first..).rev().collect();
            let whole = shape
                .hash(Fnv::new())
                .each(&children, |hash, &child| hash.number(indexed.whole[child as usize]));
            (indexed.whole[id], indexed.leaves[id]) = match children[..] {
                [] => (whole.finish(), 1 << (whole.finish() >> 20 & 127)),
                [only] if shape.is_subtree() => {
                    (indexed.whole[only as usize], indexed.leaves[only as usize])
                }
                _ => (
                    whole.finish(),
                    children.iter().fold(0, |all, &child| all | indexed.leaves[child as usize]),
                ),
            };
            indexed.children[id] = children;
            indexed.tops.push(id as NodeId);
        }
        indexed.tops.reverse();
        (indexed.tops.len() == fingerprint.events.len() + 1).then_some(indexed)
    }

    /// The child of a `Subtree`.
    fn called(&self, node: NodeId) -> Option<NodeId> {
        self.children[node as usize]
            .first()
            .copied()
            .filter(|_| self.shapes[node as usize].is_subtree())
    }

    fn inner(&self, node: NodeId) -> NodeId {
        std::iter::successors(Some(node), |&node| self.called(node)).last().unwrap_or(node)
    }
}

impl Matching {
    /// `None` if `fingerprint` is damaged.
    pub(crate) fn new(fingerprint: &Fingerprint, tree: &Tree) -> Option<Self> {
        Self::with_target(fingerprint, tree.fingerprint(), tree)
    }

    /// As `new`, where `target` stands for the tree's own fingerprint.
    pub(crate) fn with_target(
        fingerprint: &Fingerprint,
        target: &Fingerprint,
        tree: &Tree,
    ) -> Option<Self> {
        let (old, new) = (IndexedTree::new(fingerprint)?, IndexedTree::new(target)?);
        let count = fingerprint.nodes.len();
        let exact = fingerprint.layout == target.layout && fingerprint.nodes == target.nodes;
        let private = (0..).zip(&tree.model().keys).filter_map(|(id, key)| match key.role {
            KeyRole::Private(owner) => Some(((owner, key.name.clone()), id)),
            _ => None,
        });
        let mut matching = Self {
            children: Vec::new(),
            node: vec![None; count],
            position: vec![None; count],
            private: private.collect(),
            exact,
        };

        let mut pending = vec![(0, 0, 0)];
        for (event, &top) in fingerprint.events.iter().zip(&old.tops[1..]) {
            pending.extend(
                tree.event(event)
                    .map(|event| (top, tree.model().events[event as usize].handler, 0)),
            );
        }
        while let Some((mut from, mut to, position)) = pending.pop() {
            if similarity(&old, from, &new, to).is_none() {
                continue;
            }
            matching.position[from as usize] = Some(position);
            while let (Some(old_inner), Some(new_inner)) = (old.called(from), new.called(to)) {
                matching.node[from as usize] = Some(to);
                (from, to) = (old_inner, new_inner);
            }
            let (from, to) = (old.inner(from), new.inner(to));
            matching.node[from as usize] = Some(to);
            let (olds, news) = (&old.children[from as usize], &new.children[to as usize]);
            let pairs = if tree.model().nodes[to as usize].op.children().have_fixed_roles() {
                (0..olds.len().min(news.len())).map(|index| (index, index)).collect()
            } else {
                align(&old, olds, &new, news)
            };
            pending.extend(pairs.into_iter().map(|(a, b)| (olds[a], news[b], b as u32)));
        }
        matching.children = old.children;
        Some(matching)
    }
}

/// How alike two nodes are, if the new one can carry on from the old one's state.
fn similarity(
    old: &IndexedTree<'_>,
    from: NodeId,
    new: &IndexedTree<'_>,
    to: NodeId,
) -> Option<u32> {
    let (from, to) = (old.inner(from) as usize, new.inner(to) as usize);
    let (a, b) = (&old.shapes[from], &new.shapes[to]);
    if (&a.name, a.task, a.settled) != (&b.name, b.task, b.settled) {
        return None;
    }
    let (shared, all) = (old.leaves[from] & new.leaves[to], old.leaves[from] | new.leaves[to]);
    let similarity = 100 * shared.count_ones() / all.count_ones()
        + if a.arguments == b.arguments { 50 } else { 0 };
    (similarity > 0).then_some(similarity)
}

/// Pairs of indexes into `olds` and `news`.
fn align(
    old: &IndexedTree<'_>,
    olds: &[NodeId],
    new: &IndexedTree<'_>,
    news: &[NodeId],
) -> Vec<(usize, usize)> {
    let (old_whole, new_whole) =
        (|a: usize| old.whole[olds[a] as usize], |b: usize| new.whole[news[b] as usize]);
    let same = |&(a, b): &(usize, usize)| old_whole(a) == new_whole(b);
    let mut pairs: Vec<_> = (0..olds.len()).zip(0..news.len()).take_while(same).collect();
    let head = pairs.len();
    pairs.extend((head..olds.len()).rev().zip((head..news.len()).rev()).take_while(same));
    let tail = pairs.len() - head;

    let mut unpaired: BTreeMap<u64, VecDeque<usize>> = BTreeMap::new();
    (head..news.len() - tail).for_each(|b| unpaired.entry(new_whole(b)).or_default().push_back(b));
    let mut edited = Vec::new();
    for a in head..olds.len() - tail {
        match unpaired.get_mut(&old_whole(a)).and_then(VecDeque::pop_front) {
            Some(b) => pairs.push((a, b)),
            None => edited.push(a),
        }
    }

    let mut left: Vec<usize> = unpaired.into_values().flatten().collect();
    left.sort_unstable();
    let mut offers = Vec::new();
    for (rank, &a) in edited.iter().enumerate() {
        for &b in left.iter().skip(rank.saturating_sub(CANDIDATES / 2)).take(CANDIDATES) {
            offers.extend(
                similarity(old, olds[a], new, news[b])
                    .map(|similarity| (std::cmp::Reverse(similarity), a, b)),
            );
        }
    }
    offers.sort_unstable();
    let (mut old_taken, mut new_taken) = (vec![false; olds.len()], vec![false; news.len()]);
    for (_, a, b) in offers {
        if !old_taken[a] && !new_taken[b] {
            (old_taken[a], new_taken[b]) = (true, true);
            pairs.push((a, b));
        }
    }
    pairs
}
