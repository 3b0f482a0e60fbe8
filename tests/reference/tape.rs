//! Gives the tasks of a second game the answers that those of a first game gave.

use std::collections::HashMap;

use ronwood::Ticket;

use crate::tasks::Phase;

/// One call of a task, and the draw that decided its answer.
#[derive(Clone, Copy)]
pub struct Answer {
    ticket: Ticket,
    task: &'static str,
    phase: Phase,
    draw: f32,
}

#[derive(Default)]
pub struct Tape {
    /// The first game's calls in the step under way.
    pub answers: Vec<Answer>,
    /// For the second game: the first one's ticket for each of its own, where those differ.
    originals: Option<HashMap<Ticket, Ticket>>,
}

impl Tape {
    pub fn for_second_game() -> Self {
        Self { answers: Vec::new(), originals: Some(HashMap::new()) }
    }

    /// The draw that answers a call. `None` if the first game made no such call.
    pub fn draw(
        &mut self,
        ticket: Ticket,
        task: &'static str,
        phase: Phase,
        own: f32,
    ) -> Option<f32> {
        let Some(originals) = &mut self.originals else {
            self.answers.push(Answer { ticket, task, phase, draw: own });
            return Some(own);
        };
        let original = originals.get(&ticket).copied().unwrap_or(ticket);
        let is_it =
            |it: &Answer| it.phase == phase && (phase == Phase::Start || it.ticket == original);
        let answer = self.answers.remove(self.answers.iter().position(is_it)?);
        originals.insert(ticket, answer.ticket);
        (answer.task == task).then_some(answer.draw)
    }
}
