//! Cutting a script down to what its fault needs.

use std::sync::Arc;

use super::player::{Fault, Player, State};
use super::script::{Move, Script, append};
use super::values::is_between;
use crate::error::Result;
use crate::testing::input::Domain;
use crate::testing::stub::{Stub, Stubs};
use crate::value::Value;

/// In a script of up to this many moves, every two are also left out together.
const PAIRED: usize = 24;

pub(super) struct Shrinker<'a> {
    pub player: Player<'a>,
    /// The state after `setup`, with the script's seed.
    pub start: Arc<State>,
    pub fixed: &'a Stubs,
    pub fault: Fault,
    /// It ends with the first tick that shows the fault.
    pub script: Script,
    pub should_stop: &'a dyn Fn() -> bool,
}

impl Shrinker<'_> {
    /// Ends when a whole pass has changed nothing, so no single move can then be left out.
    pub(super) fn run(&mut self, with_seed_0: &Arc<State>) -> Result<()> {
        self.attempt(self.script.moves.clone())?;
        loop {
            let before = self.script.clone();
            self.drop_moves()?;
            self.shorten_waits()?;
            self.simplify_moves()?;
            if self.script.seed != 0 {
                let start = std::mem::replace(&mut self.start, with_seed_0.clone());
                if !self.attempt(self.script.moves.clone())? {
                    self.start = start;
                }
            }
            if self.script == before {
                self.drop_pairs()?;
                self.join_waits()?;
            }
            if self.script == before {
                return Ok(());
            }
        }
    }

    /// Takes `moves` if they show the fault, and are no more or longer than the script's. They get
    /// time at their end, in place of any that was left out.
    fn attempt(&mut self, mut moves: Vec<Move>) -> Result<bool> {
        if (self.should_stop)() {
            return Ok(false);
        }
        append(&mut moves, Move::Tick(self.script.ticks()));
        self.player.go_to(&self.start)?;
        let (fault, mut is_shown) = (self.fault, false);
        for next in &moves {
            self.player.play(next, &mut |player| {
                is_shown = player.faults.contains(&fault);
                player.is_over |= is_shown;
            });
        }
        let played = self.player.script();
        let is_taken = is_shown && played.size() <= self.script.size();
        if is_taken {
            self.script = played;
        }
        Ok(is_taken)
    }

    /// As `attempt`, with an edit of the script. False unless the script changes.
    fn edit(&mut self, edit: impl FnOnce(&mut Vec<Move>)) -> Result<bool> {
        let (before, mut moves) = (self.script.clone(), self.script.moves.clone());
        edit(&mut moves);
        Ok(self.attempt(moves)? && self.script != before)
    }

    fn len(&self) -> usize {
        self.script.moves.len()
    }

    /// Leaves out stretches of moves, the long ones first.
    fn drop_moves(&mut self) -> Result<()> {
        let mut length = self.len().next_power_of_two() / 2;
        while length > 0 {
            let mut at = 0;
            while at < self.len() {
                let end = self.len().min(at + length);
                if !self.edit(|moves| drop(moves.drain(at..end)))? {
                    at += length;
                }
            }
            length /= 2;
        }
        Ok(())
    }

    /// Two moves that undo each other can only go together.
    fn drop_pairs(&mut self) -> Result<()> {
        for second in (1..self.len()).rev() {
            for first in 0..second {
                if second < self.len() && self.len() <= PAIRED {
                    self.edit(|moves| {
                        [second, first].into_iter().for_each(|at| drop(moves.remove(at)))
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Moves the time of one wait into the next or the one before, which saves a move.
    fn join_waits(&mut self) -> Result<()> {
        for at in (0..self.len().saturating_sub(1)).rev() {
            for is_later in [false, true] {
                let moves = &self.script.moves;
                let Some(&Move::Tick(count)) = moves.get(at) else { continue };
                let is_wait = |other: &usize| matches!(moves[*other], Move::Tick(_));
                let other = if is_later {
                    (at + 1..moves.len()).find(is_wait)
                } else {
                    (0..at).rfind(is_wait)
                };
                let Some(other) = other else { continue };
                self.edit(|moves| {
                    if let Move::Tick(own) = &mut moves[other] {
                        *own += count;
                    }
                    moves.remove(at);
                })?;
            }
        }
        Ok(())
    }

    fn shorten_waits(&mut self) -> Result<()> {
        for at in 0..self.len() {
            let mut cut = u64::MAX;
            // The last wait is as short as it can be already.
            while let Some(&[Move::Tick(count @ 2..), _]) = self.script.moves.get(at..at + 2)
                && cut > 0
            {
                cut = cut.min(count - 1);
                let ticks = self.script.ticks();
                self.edit(|moves| moves[at] = Move::Tick(count - cut))?;
                if self.script.ticks() >= ticks {
                    cut /= 2;
                }
            }
        }
        Ok(())
    }

    fn simplify_moves(&mut self) -> Result<()> {
        for at in 0..self.len() {
            'simpler: while let Some(present) = self.script.moves.get(at) {
                for simpler in self.simpler_moves(present) {
                    if self.edit(|moves| moves[at] = simpler)? {
                        continue 'simpler;
                    }
                }
                break;
            }
        }
        Ok(())
    }

    /// No series of these comes back to where it began.
    fn simpler_moves(&self, present: &Move) -> Vec<Move> {
        match present {
            Move::Tick(_) => Vec::new(),
            Move::Input(index, value) => {
                let values = match &self.player.survey.file.inputs[*index].domain {
                    Domain::Any => simpler_values(value),
                    Domain::OneOf(all) => {
                        all.iter().take_while(|it| *it != value).take(8).cloned().collect()
                    }
                    Domain::Range(min, max) => {
                        let all = simpler_values(value).into_iter();
                        all.filter(|value| is_between(value, min, max)).collect()
                    }
                };
                values.into_iter().map(|value| Move::Input(*index, value)).collect()
            }
            Move::Stub(stub) => {
                let mut all = Vec::new();
                let mut with = |edit: &dyn Fn(&mut Stub)| edit(all.push_mut((**stub).clone()));
                for at in 0..stub.when.len() {
                    with(&|stub| drop(stub.when.remove(at)));
                }
                for after in [0, self.player.survey.dt].into_iter().filter(|&it| it < stub.after) {
                    with(&|stub| stub.after = after);
                }
                for (at, (_, value)) in stub.answer.outputs.iter().enumerate() {
                    with(&|stub| drop(stub.answer.outputs.remove(at)));
                    for value in simpler_values(value) {
                        with(&|stub| stub.answer.outputs[at].1 = value.clone());
                    }
                }
                all.retain(|stub| !self.fixed.iter().any(|fixed| fixed.overlaps(stub)));
                all.into_iter().map(|stub| Move::Stub(Arc::new(stub))).collect()
            }
        }
    }
}

/// Rounder numbers and shorter lists, the simplest first.
fn simpler_values(value: &Value) -> Vec<Value> {
    fn before<T: PartialEq + Copy>(all: &[T], present: T) -> impl Iterator<Item = T> {
        all.iter().copied().take_while(move |it| *it != present)
    }
    let floats = |number: f32| {
        let [whole, tenths, hundredths] = [1.0, 10.0, 100.0].map(|it| (number * it).round() / it);
        let all = [0.0, 1.0, 10.0, 100.0, whole, tenths, hundredths];
        before(&all, number).filter(|it| it.is_finite()).collect::<Vec<_>>()
    };
    match *value {
        Value::Int(number) => before(&[0, 1, 10, 100], number).map(Value::Int).collect(),
        Value::Float(number) => floats(number).into_iter().map(Value::Float).collect(),
        Value::Vec3(point) => {
            let along = |axis: usize| {
                floats(point[axis]).into_iter().map(move |part| {
                    Value::Vec3(std::array::from_fn(|it| if it == axis { part } else { point[it] }))
                })
            };
            (0..3).flat_map(along).collect()
        }
        Value::List(ref items) => {
            let with = |at: usize, item: Option<Value>| {
                let (before, after) =
                    (items[..at].iter().cloned(), items[at + 1..].iter().cloned());
                Value::List(before.chain(item).chain(after).collect())
            };
            let at = |at: usize| {
                let simpler = simpler_values(&items[at]).into_iter().map(Some);
                [None].into_iter().chain(simpler).map(move |item| with(at, item))
            };
            (0..items.len().min(32)).flat_map(at).collect()
        }
        _ => Vec::new(),
    }
}
