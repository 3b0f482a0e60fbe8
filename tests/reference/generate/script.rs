//! Random scripts: what a game does to its agents.

use std::time::Duration;

use ronwood::{Direction, Value};

use super::{Generator, defined_value, value};
use crate::ast::{File, Program, Ty};

/// Agents are numbered in the order of their spawning. A step may name one that is gone.
#[derive(Clone, Debug)]
pub enum Step {
    Spawn {
        tree: usize,
        group: u64,
        seed: u64,
        interval: u16,
        keys: Vec<(String, Value)>,
    },
    Set {
        agent: usize,
        key: String,
        value: Value,
    },
    Clear {
        agent: usize,
        key: String,
    },
    SetShared {
        group: u64,
        key: String,
        value: Value,
    },
    SetGroup {
        agent: usize,
        group: u64,
    },
    Send {
        agent: usize,
        event: String,
        payload: Option<Value>,
    },
    /// `back` counts the agent's lasting runs from its latest. `writes` seeds the outputs.
    Finish {
        agent: usize,
        back: usize,
        succeeded: bool,
        writes: u64,
    },
    Wake {
        agent: usize,
        back: usize,
    },
    Reset {
        agent: usize,
    },
    Despawn {
        agent: usize,
    },
    /// Reloads one of the trees after the edits that this seeds.
    Reload {
        edits: u64,
    },
    Save {
        agent: usize,
    },
    Scale {
        agent: usize,
        scale: f32,
    },
    /// Takes the last state that was saved of the agent `saved`.
    RestoreAgent {
        agent: usize,
        saved: usize,
    },
    Tick(Duration),
    /// Moves the clock and ticks nobody.
    Advance(Duration),
    Turn {
        agent: usize,
    },
    /// Moves the clock and ticks this agent alone.
    TickAlone {
        agent: usize,
        dt: Duration,
    },
}

impl Step {
    pub fn is_tick(&self) -> bool {
        matches!(self, Self::Tick(_) | Self::Advance(_) | Self::TickAlone { .. })
    }
}

impl Generator {
    /// Its writes and events are those of the last program, which the others may refuse.
    pub(super) fn script(&mut self, programs: &[Program]) -> Vec<Step> {
        let main = &programs.last().unwrap().main;
        let mut agents = self.dice.pick(if self.social { &[3, 4, 6, 8] } else { &[1, 1, 2, 3] });
        let mut steps: Vec<Step> = (0..agents).map(|_| self.spawn(programs)).collect();
        let by_turns = if self.social { self.dice.pick(&[0, 30, 100]) } else { 3 };
        let usual = self.dice.pick(&[100_000_000, 100_000_000, 33_333_333, 250_000_000]);
        for _ in 0..25 {
            for _ in 0..self.dice.pick(&[1, 1, 1, 2, 4]) {
                if self.dice.percent(if self.social { 8 } else { 2 }) {
                    steps.push(self.spawn(programs));
                    agents += 1;
                }
                let agent = self.dice.below(agents);
                steps.push(self.disturbance(main, agent));
            }
            for _ in 0..self.dice.pick(&[1, 1, 1, 2, 2, 3, 4, 15]) {
                // The small ones land on either side of a deadline's tolerance.
                let odd = [0, 0, 50_000, 99_850_000, 99_900_000, 700_000_000, 5_000_000_000];
                let nanos = if self.dice.percent(15) { self.dice.pick(&odd) } else { usual };
                let (agent, dt) = (self.dice.below(agents), Duration::from_nanos(nanos));
                if self.beyond(by_turns) {
                    steps.push(Step::Advance(dt));
                    steps.extend(self.turns(main, agents));
                    continue;
                }
                steps.push(if self.dice.percent(4) {
                    Step::TickAlone { agent, dt }
                } else {
                    Step::Tick(dt)
                });
            }
        }
        steps
    }

    /// Most agents, in any order, with the game acting between them.
    fn turns(&mut self, main: &File, agents: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        for agent in 0..agents {
            let (turn, other) = (
                self.maybe(85, |_| Step::Turn { agent }),
                self.maybe(5, |g| g.disturbance(main, agent)),
            );
            for step in turn.into_iter().chain(other) {
                steps.insert(self.dice.below(steps.len() + 1), step);
            }
        }
        steps
    }

    fn group(&mut self) -> u64 {
        if self.beyond(40) { self.dice.pick(&[1, 1, 1, u64::MAX]) } else { 0 }
    }

    fn spawn(&mut self, programs: &[Program]) -> Step {
        let tree = if self.social { self.dice.below(programs.len()) } else { 0 };
        let main = &programs[tree].main;
        let is_declared = |key: &(String, Value)| {
            let own = programs.last().unwrap().main.keys.iter().find(|own| own.name == key.0);
            main.keys.iter().any(|it| it.name == key.0 && own.is_some_and(|own| own.ty == it.ty))
        };
        Step::Spawn {
            tree,
            group: self.group(),
            seed: self.dice.roll(),
            interval: self.dice.pick(&[1, 1, 1, 1, 2, 3, 5]),
            keys: self
                .maybe(40, |g| g.write(&programs.last().unwrap().main))
                .into_iter()
                .filter(is_declared)
                .collect(),
        }
    }

    fn write(&mut self, main: &File) -> (String, Value) {
        let (name, ty) = if self.scope.used.is_empty() || self.dice.percent(15) {
            let key = self.dice.pick(&main.keys);
            (key.name, key.ty)
        } else {
            let (name, ty, _) = self.dice.pick(&self.scope.used);
            (name, ty)
        };
        (name, value(&mut self.dice, ty))
    }

    fn disturbance(&mut self, main: &File, agent: usize) -> Step {
        if self.beyond(if self.social { 25 } else { 4 }) {
            return match self.dice.below(10) {
                0 if self.social => Step::Despawn { agent },
                1 => Step::Reset { agent },
                2..5 => {
                    let (key, value) = self.write(main);
                    Step::SetShared { group: self.group(), key, value }
                }
                _ => Step::SetGroup { agent, group: self.group() },
            };
        }
        if self.beyond(30) {
            let key = self.name(Ty::Bool, Direction::In);
            return Step::Set { agent, key, value: self.dice.percent(50).into() };
        }
        let back = self.dice.pick(&[0, 0, 0, 1, 2]);
        match self.dice.below(200) {
            0 => Step::Despawn { agent },
            1..5 => Step::Reset { agent },
            5..13 => Step::Clear { agent, key: self.write(main).0 },
            13..25 => Step::Wake { agent, back },
            25..50 => Step::Finish {
                agent,
                back,
                succeeded: self.dice.percent(60),
                writes: self.dice.roll(),
            },
            50..80 if !main.events.is_empty() => {
                let event = &main.events[self.dice.below(main.events.len())];
                let payload = event.payload.map(|ty| defined_value(&mut self.dice, ty));
                Step::Send { agent, event: event.name.clone(), payload }
            }
            _ => {
                let (key, value) = self.write(main);
                Step::Set { agent, key, value }
            }
        }
    }
}
