//! Making up what the game does in one run.

use std::sync::Arc;

use super::player::Player;
use super::random::Random;
use super::script::Move;
use super::values::Values;
use crate::expr::Scope;
use crate::model::{Binding, NodeId, Op};
use crate::signature::Direction;
use crate::testing::input::Domain;
use crate::testing::stub::{Answer, Stub, Stubs};
use crate::value::{Type, Value};
use crate::{Port, Status};

/// The most moves in a script.
const MOST_MOVES: usize = 1000;

pub(super) struct Generator<'a, 'p> {
    pub random: Random,
    pub player: &'a mut Player<'p>,
    pub after_tick: &'a mut dyn FnMut(&mut Player<'p>),
    /// Those of the file's `setup`, which no move may hide.
    pub fixed: &'a Stubs,
    /// The nodes of the tasks that `setup` leaves some calls of.
    pub free: &'a [NodeId],
    pub is_guided: bool,
}

impl Generator<'_, '_> {
    /// Plays rounds of some changes and a wait.
    pub(super) fn run(mut self) {
        // A guided run builds on earlier ones, so it can be short.
        let rounds = 1 + self.random.magnitude(if self.is_guided { 4 } else { 7 });
        // Each doubling is a quarter as likely, so long runs take a small share of the time.
        let doublings = (self.random.bits().trailing_zeros() / 2).min(8);
        let allowance = if self.is_guided { 256 } else { 2048 } << doublings;
        let last_tick = self.player.ticks_played + allowance;
        // Leaving some inputs alone lets the others act many times in a row.
        let inputs = if self.random.percent(50) { self.random.bits() } else { u64::MAX };
        let mut round = Vec::new();
        for _ in 0..rounds {
            if self.player.is_over || self.player.length() > MOST_MOVES {
                return;
            }
            round.clear();
            self.change(inputs, &mut round, last_tick);
            let wait = Move::Tick(self.wait());
            self.play(&wait, last_tick);
            round.push(wait);
            if self.random.percent(10) {
                let times = self.random.magnitude(6) as usize;
                let again = round.iter().cycle().take((times * round.len()).min(MOST_MOVES / 4));
                again.for_each(|next| self.play(next, last_tick));
                self.play(&Move::Tick(1), last_tick);
            }
        }
    }

    fn play(&mut self, next: &Move, last_tick: u64) {
        self.player.play(next, &mut |player| {
            (self.after_tick)(player);
            player.is_over |= player.ticks_played >= last_tick;
        });
    }

    /// Plays some inputs and answers, and the tick that takes them in. It adds them to `round`.
    fn change(&mut self, inputs: u64, round: &mut Vec<Move>, last_tick: u64) {
        let count = match self.random.up_to(19) {
            0..2 => 0,
            2..12 => 1,
            12..16 => 2,
            16..19 => 3,
            _ => 4 + self.random.magnitude(4),
        };
        let mut afterwards = Vec::new();
        for _ in 0..count {
            let has_inputs = !self.player.survey.file.inputs.is_empty();
            let next = if self.free.is_empty() || has_inputs && self.random.percent(60) {
                self.input(inputs)
            } else {
                self.answer(&mut afterwards)
            };
            next.iter().for_each(|next| self.play(next, last_tick));
            round.extend(next);
        }
        for next in [Move::Tick(1)].into_iter().chain(afterwards) {
            self.play(&next, last_tick);
            round.push(next);
        }
    }

    /// A number of ticks.
    fn wait(&mut self) -> u64 {
        let choice = self.random.up_to(19);
        if self.is_guided && choice < 7 {
            let timers: Vec<_> = self.player.timers().collect();
            // With one tick less, the next changes come in the very tick in which the timer ends.
            if let Some(ticks) = self.random.pick(&timers) {
                return ticks - self.random.up_to(1);
            }
        }
        match choice {
            ..14 => 0,
            14..17 => self.random.magnitude(4),
            17..19 => self.random.magnitude(9),
            _ => self.random.magnitude(16),
        }
    }

    fn values(&mut self) -> Values<'_> {
        let (survey, agent) = (self.player.survey, self.player.view());
        Values { random: &mut self.random, survey, agent, is_guided: self.is_guided }
    }

    /// `wanted` has a bit for each input to prefer.
    fn input(&mut self, wanted: u64) -> Option<Move> {
        let file = self.player.survey.file;
        let mut index = self.random.index(file.inputs.len())?;
        for _ in 0..8 {
            if wanted >> (index % 64) & 1 == 0 {
                index = self.random.index(file.inputs.len())?;
            }
        }
        let input = &file.inputs[index];
        let Some(key) = input.key else { return Some(Move::Input(index, Value::Unset)) };
        let ty = &file.tree.model().keys[key as usize].ty;
        let can_be_unset = matches!((ty, &input.domain), (Type::Vec3 | Type::Entity, Domain::Any));
        let mut value = Value::Unset;
        for _ in 0..3 {
            let is_unset = can_be_unset && !input.is_event && self.random.percent(30);
            value = if is_unset {
                Value::Unset
            } else {
                self.values().draw(ty, &input.domain, Some(key))
            };
            if input.is_event || value != self.player.view().key(key) {
                break;
            }
        }
        Some(Move::Input(index, value))
    }

    /// A stub for a free task. One that is to act only once adds its undoing to `afterwards`.
    fn answer(&mut self, afterwards: &mut Vec<Move>) -> Option<Move> {
        let (survey, view) = (self.player.survey, self.player.view());
        let running: Vec<_> = self.free.iter().copied().filter(|&it| view.is_running(it)).collect();
        let ends_a_run = !running.is_empty() && self.random.percent(65);
        let node = *self.random.pick(if ends_a_run { &running } else { self.free })?;
        let signature = survey.file.tree.model().signature(node)?;
        let task = survey.file.tree.model().nodes[node as usize].name.clone();
        let is_shared = self.fixed.iter().any(|stub| stub.task == task);
        let when =
            if is_shared || self.random.percent(20) { self.inputs_of(node) } else { Vec::new() };

        let is_lasting = !signature.is_instant();
        let status = match self.random.percent(65) {
            _ if is_lasting && !ends_a_run && self.random.percent(40) => Status::Running,
            succeeds => succeeds.into(),
        };
        // After one tick, a stub ends the runs that are under way and not those that follow them.
        let ticks = match status {
            _ if ends_a_run => 1,
            Status::Success | Status::Failure if is_lasting && self.random.percent(50) => {
                1 + self.random.magnitude(4)
            }
            _ => 0,
        };
        let outputs = if status == Status::Success { self.outputs_of(node) } else { Vec::new() };
        let stub =
            Stub { task, answer: Answer { status, outputs }, after: ticks * survey.dt, when };
        if self.fixed.iter().any(|fixed| fixed.overlaps(&stub)) {
            return None;
        }
        if ends_a_run && self.random.percent(70) {
            let answer = Answer { status: Status::Running, outputs: Vec::new() };
            afterwards.push(Move::Stub(Arc::new(Stub { answer, after: 0, ..stub.clone() })));
        }
        Some(Move::Stub(Arc::new(stub)))
    }

    /// The defined inputs that a task's node would have now.
    fn inputs_of(&self, node: NodeId) -> Vec<(u32, Value)> {
        let Op::Task { call } = &self.player.survey.file.tree.model().nodes[node as usize].op
        else {
            return Vec::new();
        };
        let view = self.player.view();
        let inputs = (0..)
            .zip(&call.ports)
            .filter_map(|(port, it)| Some((port, view.eval(it.read.as_ref()?))));
        inputs.filter(|(_, value)| value.is_set()).collect()
    }

    fn outputs_of(&mut self, node: NodeId) -> Vec<(u32, Value)> {
        let model = self.player.survey.file.tree.model();
        let (Op::Task { call }, Some(task)) =
            (&model.nodes[node as usize].op, model.signature(node))
        else {
            return Vec::new();
        };
        let ports = (0..).zip(task.ports().iter().zip(&call.ports));
        let outputs = ports.filter(|(_, (port, _))| port.direction() != Direction::In);
        let draw = |(index, (port, binding)): (u32, (&Port, &Binding))| {
            let ty = port.value_type();
            let value = match port.range {
                Some((min, max)) if *ty == Type::Int => {
                    self.values().draw(ty, &Domain::Range(min.into(), max.into()), binding.write)
                }
                _ if matches!(ty, Type::Vec3 | Type::Entity) && self.random.percent(10) => {
                    Value::Unset
                }
                _ => self.values().draw(ty, &Domain::Any, binding.write),
            };
            (index, value)
        };
        outputs.map(draw).collect()
    }
}
