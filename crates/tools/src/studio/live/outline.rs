//! The nodes of one version of a file, and which of them are the same in another version.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::path::Path;
use std::sync::Arc;

use ronwood::tools::Source;
use ronwood::tools::debug::text_hash;

use crate::analysis::Project;
use crate::structure::{self, Node};

/// How many outlines are kept, and how many comparisons of two.
const MOST_KEPT: usize = 32;

/// A text as a game has it, with no byte-order mark and only `\n` for line ends.
pub fn plain(text: &str) -> String {
    Source::new("", text).text().into()
}

pub struct Outline {
    pub hash: u64,
    text: String,
    /// Their ranges count in the plain text.
    pub nodes: Vec<Node>,
}

/// For each node of one outline, its index in another.
pub type Matches = Arc<[Option<usize>]>;

impl Outline {
    fn new(text: String) -> Self {
        let (path, mut project) =
            (Path::new("tree.ron"), Project::new(|_| Err(io::ErrorKind::NotFound.into())));
        project.open(path, &text);
        let nodes = structure::describe(&mut project, path).map_or(Vec::new(), |it| it.nodes);
        Self { hash: text_hash(&text), text, nodes }
    }

    /// What a node has of its own, without its children, in one line.
    pub fn title(&self, node: usize) -> String {
        let Node { name, summary, .. } = &self.nodes[node];
        format!("{name} {summary}").trim_end().replace('\n', " ")
    }

    fn whole_text(&self, node: usize) -> String {
        let [from, to] = self.nodes[node].range;
        self.text[from..to].chars().filter(|it| !it.is_whitespace() && *it != ',').collect()
    }

    /// A node is the same if no other is written as it is, with its children or without them. Each
    /// of the rest is found by its place among the nodes around it.
    fn matches(&self, new: &Self) -> Matches {
        let (mut found, mut is_taken) =
            (vec![None; self.nodes.len()], vec![false; new.nodes.len()]);
        let mut pair = |old: usize, new: usize| {
            if found[old].is_none() && !std::mem::replace(&mut is_taken[new], true) {
                found[old] = Some(new);
            }
        };
        for describe in [Self::whole_text, Self::title] {
            let [old, new] = [self, new].map(|outline| {
                let mut only = HashMap::new();
                for node in 0..outline.nodes.len() {
                    only.entry(describe(outline, node))
                        .and_modify(|it| *it = None)
                        .or_insert(Some(node));
                }
                only
            });
            let both = old.iter().filter_map(|(text, &old)| old.zip(*new.get(text)?));
            both.for_each(|(old, new)| pair(old, new));
        }

        let [before, after] = [self, new]
            .map(|it| (0..it.nodes.len()).map(|at| it.title(at) + "\n").collect::<String>());
        let mut options = diffy::DiffOptions::new();
        let patch = options.set_context_len(0).create_patch(&before, &after);
        let (mut old_at, mut new_at) = (0, 0);
        let mut changed = Vec::new();
        for hunk in patch.hunks() {
            // An empty range has the number of the line before it.
            let [old, new] = [hunk.old_range(), hunk.new_range()].map(|it| {
                let start = it.start() - usize::from(!it.is_empty());
                start..start + it.len()
            });
            (old_at..old.start).zip(new_at..).for_each(|(old, new)| pair(old, new));
            (old_at, new_at) = (old.end, new.end);
            changed.push((old, new));
        }
        (old_at..self.nodes.len()).zip(new_at..).for_each(|(old, new)| pair(old, new));
        // What is left in a changed stretch has had its arguments edited, if its name is there still.
        for (olds, news) in changed {
            for old in olds {
                let alike = news.clone().filter(|&it| new.nodes[it].name == self.nodes[old].name);
                alike.for_each(|new| pair(old, new));
            }
        }
        found.into()
    }
}

/// The latest outlines and their comparisons.
#[derive(Default)]
pub struct Outlines {
    outlines: VecDeque<(u64, Arc<Outline>)>,
    matches: VecDeque<([u64; 2], Matches)>,
}

impl Outlines {
    pub fn of(&mut self, text: &str) -> Arc<Outline> {
        cached(&mut self.outlines, text_hash(text), || Arc::new(Outline::new(plain(text))))
    }

    pub fn matches(&mut self, old: &Outline, new: &Outline) -> Matches {
        cached(&mut self.matches, [old.hash, new.hash], || match old.hash == new.hash {
            true => (0..old.nodes.len()).map(Some).collect(),
            false => old.matches(new),
        })
    }
}

fn cached<K: PartialEq, T: Clone>(
    all: &mut VecDeque<(K, T)>,
    key: K,
    make: impl FnOnce() -> T,
) -> T {
    let known = all.iter().position(|it| it.0 == key).and_then(|at| all.remove(at));
    let value = known.map_or_else(make, |it| it.1);
    all.push_front((key, value.clone()));
    all.truncate(MOST_KEPT);
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The title and the id that the `count`th node with this title has in `new`.
    fn followed(old: &str, title: &str, count: usize, new: &str) -> Option<(String, usize)> {
        let mut outlines = Outlines::default();
        let [old, new] = [old, new].map(|it| outlines.of(&format!("Tree(root: {it})")));
        let node = (0..old.nodes.len()).filter(|&it| old.title(it) == title).nth(count).unwrap();
        outlines.matches(&old, &new)[node].map(|it| (new.title(it), it))
    }

    #[test]
    fn a_node_is_followed_through_edits() {
        let old = "Sequence([Wait(1), Idle, Wait(2), Idle])";
        for (title, count, new, expected) in [
            ("Wait 2", 0, "Sequence([Wait(2), Wait(1), Idle, Idle])", Some(("Wait 2", 1))),
            ("Wait 2", 0, "Sequence([Wait(1), Idle, Wait(3), Idle])", Some(("Wait 3", 3))),
            ("Wait 2", 0, "Sequence([Wait(1), Idle, Idle])", None),
            ("Wait 1", 0, "Sequence([Wait(5), Forever(Wait(1)), Idle])", Some(("Wait 1", 3))),
            ("Idle", 1, "Sequence([Yield, Wait(1), Idle, Wait(2), Idle])", Some(("Idle", 5))),
            ("Idle", 0, "Sequence([Wait(1), Wait(2), Idle])", None),
            ("Idle", 1, "Sequence([Wait(1), Wait(2), Idle])", Some(("Idle", 3))),
        ] {
            let expected = expected.map(|(title, at)| (title.to_owned(), at));
            assert_eq!(followed(old, title, count, new), expected, "{title} in {new}");
        }
    }
}
