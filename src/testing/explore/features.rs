//! What makes a moment new, and so worth going on from.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

use super::player::Player;
use super::survey::key_bit;
use crate::engine::{EngineEvent, reached};
use crate::expr::{Scope, Term};
use crate::hash::WordHash;
use crate::model::NodeId;
use crate::testing::property::Rule;
use crate::value::Value;

/// How much a feature says. There are few of the first kind, and no end to the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// A node's start or outcome, a condition's result, a counter's first few values, or a longer
    /// wait of an `Eventually`.
    Reached,
    /// A key's value, a comparison's nearness, or a condition's result while a leaf runs.
    Varied,
    /// All the running leaves and the conditions' results together.
    Combined,
}

/// It is only asked what it holds, so its order reaches nothing.
pub(super) type FeatureSet = HashSet<u64, BuildHasherDefault<Unhashed>>;

/// A feature is a hash already.
#[derive(Default)]
pub(super) struct Unhashed(u64);

impl Hasher for Unhashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = WordHash::new().bytes(bytes).finish();
    }

    fn write_u64(&mut self, feature: u64) {
        self.0 = feature;
    }
}

enum Kind {
    Started,
    Succeeded,
    Failed,
    Halted,
    Wrote,
    Gap,
    Waited,
    Age,
    Condition,
    ConditionAtLeaf,
}

fn feature(kind: Kind, subject: u64, detail: u64) -> u64 {
    WordHash::new().number(subject << 8 | kind as u64).number(detail).finish()
}

pub(super) fn started(node: NodeId) -> u64 {
    feature(Kind::Started, node.into(), 0)
}

/// Finds the features of a run's ticks.
#[derive(Default)]
pub(super) struct Features {
    /// For each condition, as of the last tick. Empty before a run's first.
    results: Vec<u64>,
    leaves: Vec<NodeId>,
}

impl Features {
    pub(super) fn begin_run(&mut self) {
        self.results.clear();
    }

    /// Gives `note` each feature of the player's last tick. It answers whether that was new.
    pub(super) fn of_tick(
        &mut self,
        player: &Player<'_>,
        note: &mut impl FnMut(Rank, u64) -> bool,
    ) {
        let (survey, view, now) = (player.survey, player.view(), player.now());
        let waits = survey.file.properties.iter().zip(&player.waiting_since);
        for (index, (property, since)) in (0..).zip(waits) {
            if let (Rule::Eventually(rule), &Some(since)) = (&property.rule, since) {
                let eighth = (rule.deadline(since) - since) / 8;
                let share = (now.time - since) / eighth.max(1);
                note(Rank::Reached, feature(Kind::Waited, index, share.min(8)));
            }
        }
        note(Rank::Varied, feature(Kind::Age, 0, scale(now.tick as f64)));
        if player.events.is_empty() {
            return;
        }
        let is_first = self.results.is_empty();
        let (mut written, mut has_moved) = (if is_first { u64::MAX } else { 0 }, is_first);
        for event in &player.events {
            if let Some((rank, feature)) = of_event(event) {
                note(rank, feature);
            }
            match *event {
                EngineEvent::Wrote { key, .. } => written |= key_bit(key),
                _ => has_moved = true,
            }
        }
        if has_moved {
            self.leaves.clear();
            self.leaves.extend(survey.leaves.iter().filter(|&&leaf| view.is_running(leaf)));
        }
        self.results.resize(survey.conditions.len(), 0);
        for (index, condition) in survey.conditions.iter().enumerate() {
            if condition.keys & written == 0 {
                continue;
            }
            let result = match condition.expr.term() {
                // Each operand that is gained is a step towards the whole.
                Term::All(all) | Term::Any(all) => {
                    all.iter().filter(|operand| Scope::holds(&view, operand)).count() as u64
                }
                _ if let Some(comparison) = condition.comparison => {
                    let gap = survey.comparisons[comparison].gap(&view);
                    note(Rank::Varied, feature(Kind::Gap, index as u64, gap.map_or(1, scale)));
                    gap.map_or(0, |gap| 1 + u64::from(gap >= 0.0) + u64::from(gap > 0.0))
                }
                _ => Scope::holds(&view, &condition.expr).into(),
            };
            has_moved |= std::mem::replace(&mut self.results[index], result) != result;
        }
        if !has_moved {
            return;
        }
        let is_cooling = |&node: &NodeId| !reached(now.time, view.cooldown_end(node));
        self.results.extend(survey.cooldowns.iter().map(|node| u64::from(is_cooling(node))));
        let all = self.leaves.iter().map(|&leaf| leaf.into()).chain(self.results.iter().copied());
        if !note(Rank::Combined, all.fold(WordHash::new(), WordHash::number).finish()) {
            return;
        }
        for (index, &result) in (0..).zip(&self.results) {
            note(Rank::Reached, feature(Kind::Condition, index, result));
            for &leaf in self.leaves.iter().take(MOST_LEAVES) {
                note(
                    Rank::Varied,
                    feature(Kind::ConditionAtLeaf, index, result << 32 | u64::from(leaf)),
                );
            }
        }
    }
}

/// How many running leaves are paired with the conditions.
const MOST_LEAVES: usize = 16;

/// Up to this, each value of a counter is new.
const COUNTED: u64 = 32;

/// Up to this, a counter is likely to be the tree's progress through some steps.
const FEW_STEPS: i64 = 8;

fn of_event(event: &EngineEvent) -> Option<(Rank, u64)> {
    let of_node = |kind, node: NodeId| Some((Rank::Reached, feature(kind, node.into(), 0)));
    match *event {
        EngineEvent::Started { node } => Some((Rank::Reached, started(node))),
        EngineEvent::Succeeded { node } => of_node(Kind::Succeeded, node),
        EngineEvent::Failed { node, .. } => of_node(Kind::Failed, node),
        EngineEvent::Halted { node, .. } => of_node(Kind::Halted, node),
        EngineEvent::Wrote { key, ref value, by } => {
            let class = match *value {
                Value::Unset => 0,
                Value::Bool(value) => value.into(),
                Value::Enum(ref name) => WordHash::new().text(name).finish(),
                // The game's own numbers count only by what they do to the comparisons.
                _ if by.is_none() => 1,
                Value::Int(number) if number.unsigned_abs() <= COUNTED => number as u64,
                Value::Int(number) => scale(number as f64),
                Value::Float(number) => scale(number.into()),
                Value::Text(ref text) => WordHash::new().text(text).finish(),
                Value::List(ref items) => scale(items.len() as f64),
                Value::Vec3(_) | Value::Entity(_) => 1,
            };
            let is_step = by.is_some() && matches!(value, Value::Int(2..=FEW_STEPS));
            let rank = if is_step { Rank::Reached } else { Rank::Varied };
            Some((rank, feature(Kind::Wrote, key.into(), class)))
        }
        _ => None,
    }
}

/// A number's sign and its first two binary digits with their place. All that are very large are
/// alike, and so are all that are very small.
fn scale(number: f64) -> u64 {
    if number == 0.0 {
        return 0;
    }
    number.abs().clamp(1.0 / 64.0, 1_048_576.0).copysign(number).to_bits() >> 51
}
