//! Gates, and the nodes that choose among their children.

use std::collections::BTreeMap;

use ronwood::Status::{self, Failure, Running};
use ronwood::Value;

use super::Fault;
use super::agent::{Active, Agent, unit};
use super::eval::number;
use crate::ast::{Expr, Op};

/// The open gates: the node where each one ends, and the values watched on the way to it.
pub type Gates = BTreeMap<usize, Vec<Option<Value>>>;

impl Agent<'_> {
    fn gates(&self, at: usize) -> Gates {
        let place = &self.tree.places[at];
        let open = Gates::from([(at, Vec::new())]);
        match place.op {
            Op::When { cond, .. } | Op::Check { cond } if !self.holds(at, cond) => Gates::new(),
            Op::Cooldown { .. } if self.is_cooling(at) => Gates::new(),
            Op::Failure => Gates::new(),
            Op::Priority | Op::Selector => {
                place.children.iter().flat_map(|&child| self.gates(child)).collect()
            }
            Op::Watch { value } => {
                let mut gates = self.gates(place.children[0]);
                gates.values_mut().for_each(|watched| watched.push(self.value(at, value)));
                gates
            }
            Op::Once => {
                let next = place.children.get(self.resume.get(&at).copied().unwrap_or(0));
                next.map_or(open, |&child| self.gates(child))
            }
            Op::Service { .. } => self.gates(place.children[1]),
            Op::When { .. }
            | Op::Cooldown { .. }
            | Op::Sequence
            | Op::Branch { .. }
            | Op::Subtree { .. }
            | Op::Given { .. }
            | Op::Commit
            | Op::Finally
            | Op::Outro
            | Op::Drift { .. }
            | Op::Timeout { .. } => self.gates(place.children[0]),
            _ => open,
        }
    }

    /// Notes a failed child's gates again, and says whether one has opened.
    fn has_opened(&self, child: usize, noted: &mut Gates) -> bool {
        let gates = self.gates(child);
        let opened = gates.iter().any(|(end, watched)| noted.get(end) != Some(watched));
        if self.fault != Some(Fault::MissesAGateClosing) {
            *noted = gates;
        }
        opened
    }

    fn is_committed(&self, at: usize) -> bool {
        let mut running = self.active.range(self.tree.places[at].within.clone());
        running.any(|(&below, state)| {
            matches!(self.tree.places[below].op, Op::Commit) && state.aside.is_none()
        })
    }

    pub fn priority(&mut self, at: usize, fresh: bool, state: &mut Active) -> Status {
        let children = &self.tree.places[at].children;
        if !fresh && !self.is_committed(at) {
            let opened = (0..state.index).find(|index| {
                self.has_opened(children[*index], state.noted.get_mut(index).unwrap())
            });
            if let Some(index) = opened {
                if !self.wind_down(at, state) {
                    return Running;
                }
                state.index = index;
            }
        }
        while let Some(&child) = children.get(state.index) {
            let status = self.tick(child);
            if status != Failure {
                return status;
            }
            state.noted.insert(state.index, self.gates(child));
            state.index += 1;
        }
        Failure
    }

    pub fn utility(&mut self, at: usize, scores: &[Expr], state: &mut Active) -> Option<Status> {
        let children = &self.tree.places[at].children;
        let mut running = children.iter().position(|&child| self.is_running(child));
        let mut gates_noted = false;
        loop {
            if !self.is_committed(at) {
                if !std::mem::replace(&mut gates_noted, true) {
                    state.noted.retain(|&index, noted| !self.has_opened(children[index], noted));
                }
                let score = |index: usize| Some((index, self.float(at, &scores[index])?));
                let competing =
                    (0..children.len()).filter(|index| !state.noted.contains_key(index));
                let (best, top) = competing
                    .filter_map(score)
                    .reduce(|best, next| if next.1 > best.1 { next } else { best })?;
                let stays =
                    running.and_then(score).is_some_and(|(_, own)| top <= own + state.margin);
                if !stays {
                    if !self.wind_down(at, state) {
                        return Some(Running);
                    }
                    state.index = best;
                }
            }
            let status = self.tick(children[state.index]);
            if status != Failure {
                return Some(status);
            }
            state.noted.insert(state.index, self.gates(children[state.index]));
            running = None;
        }
    }

    pub fn random(
        &mut self,
        at: usize,
        weights: Option<&Expr>,
        fresh: bool,
        state: &mut Active,
    ) -> Option<Status> {
        let children = &self.tree.places[at].children;
        if fresh {
            state.weights = match weights.map(|weights| self.value(at, weights)) {
                None => vec![1.0; children.len()],
                Some(Some(Value::List(weights))) => weights.iter().map(number).collect(),
                Some(_) => return None,
            };
            if state.weights.len() != children.len() || state.weights.iter().any(|&w| w < 0.0) {
                return None;
            }
        }
        loop {
            if !self.is_running(children[state.index]) {
                state.index = self.draw(&state.weights)?;
                state.weights[state.index] = 0.0;
            }
            let status = self.tick(children[state.index]);
            if status != Failure {
                return Some(status);
            }
        }
    }

    fn draw(&mut self, weights: &[f32]) -> Option<usize> {
        let last = weights.iter().rposition(|&weight| weight > 0.0)?;
        let sum = |end: usize| weights[..=end].iter().copied().map(f64::from).sum::<f64>();
        let mark = f64::from(unit(&mut self.tree_stream)) * sum(last);
        Some((0..last).find(|&index| sum(index) > mark).unwrap_or(last))
    }
}
