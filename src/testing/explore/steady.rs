//! Noticing nodes that are halted again and again while the game changes nothing.

use std::collections::BTreeMap;

use super::player::Fault;
use super::survey::Survey;
use crate::engine::{Ending, EngineEvent};
use crate::model::{NodeId, Op};

/// How many halts in a row make a fault.
const HALTS: u32 = 10;

/// The most ticks from one halt of a flickering branch to the next.
const FLICKER_PERIOD: u64 = 4;

/// For each possible fault: the tick of its last halt, and how many there have been in a row.
#[derive(Default)]
pub(super) struct Halts(BTreeMap<Fault, (u64, u32)>);

impl Halts {
    /// For when the game does anything.
    pub(super) fn forget(&mut self) {
        self.0.clear();
    }

    /// Takes in a tick's events, and adds the faults that they complete.
    pub(super) fn count(
        &mut self,
        survey: &Survey<'_>,
        tick: u64,
        events: &[EngineEvent],
        faults: &mut Vec<Fault>,
    ) {
        let model = survey.file.tree.model();
        let is_lasting = |node| model.signature(node).is_some_and(|task| !task.is_instant());
        let chooses = |node: NodeId| {
            let op = &model.nodes[node as usize].op;
            op.winds_down()
                || matches!(
                    op,
                    Op::ReactiveSequence { .. } | Op::ReactiveSelector { .. } | Op::Pause { .. }
                )
        };
        for event in events {
            let (fault, period) = match *event {
                EngineEvent::TaskEnded { node, ending: Ending::Halt, .. } => {
                    (Fault::Restart(node), 1)
                }
                // The end of a lasting task is the game's doing.
                EngineEvent::TaskEnded { node, .. } if is_lasting(node) => {
                    self.forget();
                    continue;
                }
                EngineEvent::Halted { node, by: Some(by), .. }
                    if survey.parents[node as usize] == Some(by) && chooses(by) =>
                {
                    (Fault::Flicker(node), FLICKER_PERIOD)
                }
                _ => continue,
            };
            let (last, count) = self.0.entry(fault).or_default();
            if *last != tick {
                *count = if tick - *last <= period { *count + 1 } else { 1 };
                *last = tick;
                faults.extend((*count == HALTS).then_some(fault));
            }
        }
    }
}
