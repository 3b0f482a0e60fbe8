//! What waits to be passed to the runtime, which the world and its tasks cannot reach.

use glam::Vec2;
use ronwood::Ticket;
use strum::EnumCount;

use crate::config::TreeEvent;
use crate::limits;

#[derive(Default)]
pub(crate) struct PendingInputs {
    /// Actors that have left the level.
    pub despawned: Vec<usize>,
    /// Tasks that have ended, and whether each succeeded.
    pub finished: Vec<(Ticket, bool)>,
    events: Vec<(usize, TreeEvent, Vec2)>,
    /// By actor and [`TreeEvent`]: how many are waiting.
    waiting: Vec<[usize; TreeEvent::COUNT]>,
    alarms: usize,
}

impl PendingInputs {
    pub fn new(actors: usize) -> Self {
        Self { waiting: vec![[0; TreeEvent::COUNT]; actors], ..Self::default() }
    }

    pub fn push_event(&mut self, actor: usize, event: TreeEvent, point: Vec2) {
        let waiting = &mut self.waiting[actor][event as usize];
        if *waiting < limits::TREE_EVENTS {
            *waiting += 1;
            self.events.push((actor, event, point));
        }
    }

    pub fn push_alarm(&mut self, raiser: usize, point: Vec2) {
        // Limited here too, or the cost would be quadratic when every actor raises the alarm.
        if self.alarms < limits::TREE_EVENTS {
            self.alarms += 1;
            let others = (0..self.waiting.len()).filter(|&actor| actor != raiser);
            others.for_each(|actor| self.push_event(actor, TreeEvent::Alarm, point));
        }
    }

    pub fn take_events(&mut self) -> impl Iterator<Item = (usize, TreeEvent, Vec2)> {
        self.alarms = 0;
        self.events.iter().for_each(|&(actor, ..)| self.waiting[actor].fill(0));
        self.events.drain(..)
    }
}
