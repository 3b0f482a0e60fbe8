//! Playing moves as a case would, but faster, and with a way back.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::script::{Move, Script, append};
use super::steady::Halts;
use super::survey::Survey;
use crate::engine::{AgentView, EngineEvent, LATEST, NEVER, Nanos, TOLERANCE, nanos, reached};
use crate::error::{Error, Result};
use crate::expr::Scope;
use crate::model::NodeId;
use crate::runtime::{AgentRef, Moment};
use crate::testing::case::{CaseRun, Observer};
use crate::testing::file::Case;
use crate::testing::game::TestGame;
use crate::testing::property::Rule;
use crate::testing::step::TICK_LIMIT;
use crate::value::Value;
use crate::{AgentId, Checkpoint, Output, Runtime, Spawn};

/// The most ticks that a script has, skipped ones included.
const MOST_TICKS: u64 = 1_000_000;

/// The most ticks that are played without asking whether to stop.
const STOP_INTERVAL: u64 = 256;

/// Something wrong that a tick can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fault {
    /// The property with this index.
    Broken(usize),
    /// The runtime reported an `Output::Problem`.
    Problem,
    Restart(NodeId),
    Flicker(NodeId),
}

/// What some runs gave the properties to judge.
#[derive(Default)]
pub(super) struct Checked {
    /// Some tick ended without a problem.
    pub any_tick: bool,
    /// The index of each `Eventually` whose `whenever` held after such a tick.
    pub applied: BTreeSet<usize>,
}

/// Moves, and those before them.
pub(super) struct Trail {
    before: Option<Arc<Trail>>,
    pub moves: Vec<Move>,
    /// How many there are in all.
    length: usize,
}

/// A moment between ticks that a player can go back to.
pub(super) struct State {
    seed: u64,
    pub trail: Arc<Trail>,
    checkpoint: Checkpoint,
    pub game: TestGame,
    waiting_since: Vec<Option<Nanos>>,
    last_tick: u64,
}

impl State {
    /// A new agent, after the file's `setup`.
    pub(super) fn start(
        survey: &Survey<'_>,
        seed: u64,
        observer: Observer<'_>,
    ) -> Result<Arc<Self>> {
        let file = survey.file;
        let case = Case { name: "setup".into(), dt: file.dt, seed, steps: Vec::new() };
        let mut run = CaseRun::start(file, (0, &case), survey.tasks.clone(), &mut *observer)?;
        if let Some(failure) = run.run() {
            let help = format!("expected: {}; happened: {}", failure.expected, failure.happened);
            return Err(Error::invalid(vec![failure.step.with_help(help)]));
        }
        let time_left = LATEST - nanos(run.runtime.now());
        let ticks = MOST_TICKS.min(time_left / survey.dt);
        Ok(Arc::new(Self {
            seed,
            trail: Arc::new(Trail { before: None, moves: Vec::new(), length: 0 }),
            checkpoint: run.runtime.checkpoint()?,
            waiting_since: vec![None; file.properties.len()],
            last_tick: TICK_LIMIT.min(run.runtime.ticks() + ticks),
            game: run.game,
        }))
    }
}

pub(super) struct Player<'a> {
    pub survey: &'a Survey<'a>,
    should_stop: &'a dyn Fn() -> bool,
    runtime: Runtime<TestGame>,
    id: AgentId,
    game: TestGame,
    /// Where this run began, and its moves since.
    pub origin: Arc<State>,
    moves: Vec<Move>,
    /// For each property: since when an `Eventually` has been waiting.
    pub waiting_since: Vec<Option<Nanos>>,
    halts: Halts,
    /// The last tick had no event, and no move has followed it.
    is_quiet: bool,
    /// The run cannot go on.
    pub is_over: bool,
    /// What the last tick did, and what it showed.
    pub events: Vec<EngineEvent>,
    pub faults: Vec<Fault>,
    /// The cause of the last [`Fault::Problem`].
    pub problem: Option<Error>,
    /// The ticks of all its runs, without those that it skipped.
    pub ticks_played: u64,
    pub checked: Checked,
}

impl<'a> Player<'a> {
    pub(super) fn new(
        survey: &'a Survey<'a>,
        origin: &Arc<State>,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Result<Self> {
        let mut runtime = Runtime::new(survey.tasks.clone());
        let id = runtime.spawn(&survey.file.tree, Spawn::new())?;
        runtime.observe(id, true)?;
        Ok(Self {
            survey,
            should_stop,
            runtime,
            id,
            game: TestGame::default(),
            origin: origin.clone(),
            moves: Vec::new(),
            waiting_since: Vec::new(),
            halts: Halts::default(),
            is_quiet: false,
            is_over: true,
            events: Vec::new(),
            faults: Vec::new(),
            problem: None,
            ticks_played: 0,
            checked: Checked::default(),
        })
    }

    /// Begins a run.
    pub(super) fn go_to(&mut self, state: &Arc<State>) -> Result<()> {
        self.runtime.rollback(&state.checkpoint)?;
        self.runtime.all_observations().for_each(drop);
        self.game.clone_from(&state.game);
        self.waiting_since.clone_from(&state.waiting_since);
        self.origin = state.clone();
        self.moves.clear();
        self.halts.forget();
        (self.is_quiet, self.is_over) = (false, false);
        Ok(())
    }

    pub(super) fn save(&self) -> Result<Arc<State>> {
        let (before, moves) = (Some(self.origin.trail.clone()), self.moves.clone());
        Ok(Arc::new(State {
            trail: Arc::new(Trail { before, moves, length: self.length() }),
            checkpoint: self.runtime.checkpoint()?,
            game: self.game.clone(),
            waiting_since: self.waiting_since.clone(),
            ..*self.origin
        }))
    }

    /// The number of moves since `setup`.
    pub(super) fn length(&self) -> usize {
        self.origin.trail.length + self.moves.len()
    }

    /// The moves since `setup`.
    pub(super) fn script(&self) -> Script {
        let trails = std::iter::successors(Some(&self.origin.trail), |it| it.before.as_ref());
        let parts: Vec<_> = [&self.moves].into_iter().chain(trails.map(|it| &it.moves)).collect();
        let mut moves = Vec::new();
        parts.into_iter().rev().flatten().for_each(|it| append(&mut moves, it.clone()));
        Script { seed: self.origin.seed, moves }
    }

    fn agent(&self) -> AgentRef<'_> {
        self.runtime.core.agent_ref(self.id).expect("a search never despawns its agent")
    }

    pub(super) fn view(&self) -> AgentView<'_> {
        self.agent().view()
    }

    pub(super) fn now(&self) -> Moment {
        self.runtime.core.store.globals.now
    }

    /// Plays a move. `after_tick` is called after each tick that is not skipped, and may end the run.
    pub(super) fn play(&mut self, next: &Move, after_tick: &mut dyn FnMut(&mut Self)) {
        let result = match next {
            _ if self.is_over => return,
            &Move::Tick(count) => {
                let end = self.now().tick.saturating_add(count).min(self.origin.last_tick);
                while self.now().tick < end && !self.is_over {
                    self.tick_towards(end);
                    after_tick(self);
                }
                self.is_over |= end == self.origin.last_tick;
                return;
            }
            Move::Input(input, value) => {
                let input = &self.survey.file.inputs[*input];
                match value {
                    _ if input.is_event => self.runtime.send(self.id, &input.name, value.clone()),
                    Value::Unset => self.runtime.clear(self.id, &input.name),
                    _ => self.runtime.set(self.id, input.name.as_str(), value.clone()),
                }
            }
            Move::Stub(stub) => {
                self.game.stubs.add((**stub).clone());
                Ok(())
            }
        };
        self.moves.push(next.clone());
        self.halts.forget();
        (self.is_quiet, self.is_over) = (false, result.is_err());
    }

    /// For each timer, in how many ticks it ends: the tree's, the stubs' and the properties'.
    pub(super) fn timers(&self) -> impl Iterator<Item = u64> {
        let (agent, survey) = (self.agent(), self.survey);
        let cooldowns = survey.cooldowns.iter().map(move |&node| agent.view().cooldown_end(node));
        let stubs = self.game.starts.values().flat_map(|&start| {
            self.game.stubs.iter().map(move |stub| nanos(start).saturating_add(stub.after))
        });
        let waits = survey.file.properties.iter().zip(&self.waiting_since);
        let waits = waits.filter_map(|(property, since)| match &property.rule {
            Rule::Eventually(rule) => Some(rule.deadline((*since)?)),
            Rule::Always(_) => None,
        });
        let now = agent.now.time;
        let others = cooldowns.chain(stubs).chain(waits).filter(move |&end| !reached(now, end));
        let ends = [agent.agent.deadline()].into_iter().chain(others).filter(|&end| end != NEVER);
        ends.map(move |end| end.saturating_sub(now + TOLERANCE).div_ceil(survey.dt).max(1))
    }

    /// Plays one tick, after skipping those before `end` in which nothing can happen.
    fn tick_towards(&mut self, end: u64) {
        let (survey, start) = (self.survey, self.now());
        let mut count = 1;
        if self.is_quiet && !survey.drifts.iter().any(|&node| self.view().is_running(node)) {
            count = self.timers().fold(end - start.tick, u64::min);
        }
        append(&mut self.moves, Move::Tick(count));
        self.faults.clear();
        self.ticks_played += 1;
        if let Err(problem) = self.tick(start, count - 1) {
            self.faults.push(Fault::Problem);
            (self.problem, self.is_over) = (Some(problem), true);
            return;
        }
        self.checked.any_tick = true;
        self.is_quiet = self.events.is_empty();
        self.is_over = self.ticks_played.is_multiple_of(STOP_INTERVAL) && (self.should_stop)();
        let agent = self.runtime.core.agent_ref(self.id).expect("it has just been ticked");
        let (view, now) = (agent.view(), agent.now);
        let properties = survey.file.properties.iter().zip(&mut self.waiting_since);
        for (index, (property, since)) in properties.enumerate() {
            let is_broken = match &property.rule {
                Rule::Always(cond) => !Scope::holds(&view, cond),
                Rule::Eventually(rule) => {
                    let applied = &mut self.checked.applied;
                    if !applied.contains(&index) && Scope::holds(&view, &rule.whenever.expr) {
                        applied.insert(index);
                    }
                    rule.is_broken(since, &view, now.time)
                }
            };
            self.faults.extend(is_broken.then_some(Fault::Broken(index)));
        }
        self.halts.count(survey, now.tick, &self.events, &mut self.faults);
    }

    fn tick(&mut self, now: Moment, skipped: u64) -> Result<()> {
        let dt = self.survey.dt;
        if skipped > 0 {
            let later = Moment { tick: now.tick + skipped, time: now.time + skipped * dt };
            self.runtime.core.advance_to(later)?;
        }
        self.runtime.advance(Duration::from_nanos(dt))?;
        self.runtime.tick_agent(self.id, &mut self.game)?;
        self.events.clear();
        self.events.extend(self.runtime.all_observations().map(|it| it.event));
        self.runtime.drain().try_for_each(|output| match output {
            Output::Problem { error, .. } => Err(error),
            _ => Ok(()),
        })
    }
}
