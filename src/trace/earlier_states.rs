//! A replay's own earlier states, for the rollbacks and restores in its trace.
//!
//! The `State` line of a rollback is the recorded tree's. An edited tree has its own timers and
//! memories, and must go back to those. To keep only the states that will be wanted, the trace is
//! read ahead once.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::format::Line;
use super::reader::{TraceReader, TraceSource};
use super::version_1;
use crate::engine::SavedAgent;
use crate::runtime::Jump;

/// The most earlier states that a trace may still be going to return to.
const KEPT_LIMIT: usize = 65_536;

#[derive(Default)]
pub(super) struct EarlierStates {
    /// How many steps have been replayed, with the first `State`.
    steps: u64,
    /// How many jumps have yet to go back to each step. `None` until the trace has been read ahead.
    wanted: Option<BTreeMap<u64, u64>>,
    kept: HashMap<u64, Rc<SavedAgent>>,
    /// For version 1: the jump of each `State`, by the number of steps before it.
    inferred: HashMap<u64, Jump>,
}

impl EarlierStates {
    /// Finds the states to keep from here on. Damage is left for the replay to report in its turn.
    pub(super) fn read_ahead(&mut self, trace: &TraceSource, version: u32) {
        if self.wanted.is_some() || !trace.can_be_read_twice() {
            return;
        }
        let lines = || {
            let mut reader = TraceReader::open(trace).ok().map(|(reader, _)| reader);
            let lines = std::iter::from_fn(move || reader.as_mut()?.next().ok()?);
            lines.scan(0_u64, |steps, line| {
                let before = *steps;
                *steps = steps.saturating_add(line.steps());
                Some((before, line))
            })
        };
        let mut wanted = BTreeMap::new();
        let mut want = |before: u64, jump: &Jump| {
            if let Some(step) = jump.back.and_then(|back| before.checked_sub(back.steps)) {
                *wanted.entry(step).or_default() += 1;
            }
        };
        if version == 1 {
            self.inferred = version_1::rollbacks(lines);
            self.inferred.iter().for_each(|(&before, jump)| want(before, jump));
        } else {
            for (before, line) in lines() {
                if let Line::State { jump: Some(jump), .. } = line {
                    want(before, &jump);
                }
            }
        }
        self.wanted = Some(wanted);
    }

    pub(super) fn has_read_ahead(&self) -> bool {
        self.wanted.is_some()
    }

    /// The jump of the `State` that comes next, if a trace of version 1 shows one.
    pub(super) fn inferred_jump(&self) -> Option<Jump> {
        self.inferred.get(&self.steps).copied()
    }

    /// Counts steps that all leave the agent in one state. The error names the limit that this
    /// goes over.
    pub(super) fn advance(
        &mut self,
        steps: u64,
        state: impl FnOnce() -> SavedAgent,
    ) -> Result<(), String> {
        let first = self.steps.saturating_add(1);
        self.steps = self.steps.saturating_add(steps);
        let wanted = self.wanted.iter().flat_map(|wanted| wanted.range(first..=self.steps));
        let mut wanted = wanted.peekable();
        if wanted.peek().is_some() {
            let state = Rc::new(state());
            self.kept.extend(wanted.map(|(&step, _)| (step, state.clone())));
        }
        if self.kept.len() > KEPT_LIMIT {
            return Err(format!(
                "the trace is yet to go back to more than the limit of {KEPT_LIMIT} earlier states"
            ));
        }
        Ok(())
    }

    /// The state of this many steps ago, unless that was before the trace or is not kept.
    pub(super) fn take(&mut self, steps: u64) -> Option<Rc<SavedAgent>> {
        let step = self.steps.checked_sub(steps)?;
        let uses = self.wanted.as_mut()?.get_mut(&step)?;
        *uses = uses.saturating_sub(1);
        if *uses == 0 { self.kept.remove(&step) } else { self.kept.get(&step).cloned() }
    }
}
