//! Checking that the members of a team agree on the keys that they share.

use std::collections::{BTreeMap, BTreeSet};

use ronwood::tools::{Reader, Span};
use ronwood::{Text, Value};

use crate::config::BoundTree;

/// Each map is by team, and by a key's name or a tree's index.
#[derive(Default)]
pub(super) struct SharedKeys {
    trees: BTreeSet<(Option<usize>, usize)>,
    /// The first tree that declares the key.
    declared: BTreeMap<(Option<usize>, Text), usize>,
    /// What the scene's `keys` give it.
    given: BTreeMap<(Option<usize>, String), Value>,
}

impl SharedKeys {
    /// Notes that `span` puts an actor with this tree on a team. Trees that are ever on one team
    /// must agree, whether or not they meet there.
    pub fn join(
        &mut self,
        reader: &mut Reader<'_>,
        span: Span,
        team: Option<usize>,
        (trees, tree): (&[BoundTree], usize),
    ) {
        if !self.trees.insert((team, tree)) {
            return;
        }
        for (name, ty) in &trees[tree].shared {
            let first = &trees[*self.declared.entry((team, name.clone())).or_insert(tree)];
            if first.shared[name] != *ty {
                let message = format!(
                    "{} shares `{name}` as {ty}, but {} on the same team shares it as {}",
                    trees[tree].tree.path().display(),
                    first.tree.path().display(),
                    first.shared[name],
                );
                reader.error(span, message, Some("give them one type, or two names".into()));
            }
        }
    }

    /// Notes that `span` gives a team's shared key its first value.
    pub fn give(
        &mut self,
        reader: &mut Reader<'_>,
        span: Span,
        team: Option<usize>,
        (name, value): (&str, &Value),
    ) {
        let earlier = self.given.insert((team, name.into()), value.clone());
        if let Some(earlier) = earlier.filter(|earlier| earlier != value) {
            let message = format!("`{name}` is shared, so this replaces the team's {earlier}");
            reader.warning(span, message, Some("give it to one member only".into()));
        }
    }
}
