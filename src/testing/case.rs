//! Running one case.

use std::time::Duration;

use super::failure::CaseFailure;
use super::file::{Case, TestFile};
use super::game::TestGame;
use super::history::CallHistory;
use super::read_task::{PortValue, nanos};
use super::step::{Action, Eventually, Seconds, Step, TICK_LIMIT, WrittenCondition};
use super::stub::Answer;
use crate::engine::{Agent, Nanos, TOLERANCE};
use crate::error::{Error, Result};
use crate::expr::{Expr, KeyId, Scope};
use crate::model::{KeyRole, Node, NodeId};
use crate::runtime::AgentRef;
use crate::source::Diagnostic;
use crate::value::{Text, Value};
use crate::{AgentId, Observation, Output, Runtime, Spawn, Status, Tasks};

pub(super) type StepResult<T = ()> = Result<T, Unmet>;

/// Gets the agent, and what has been observed since its last call: after the spawn, after each
/// tick, and when the case ends.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(AgentRef<'_>, &[Observation]);

/// Why a step failed.
pub(super) struct Unmet {
    expected: String,
    happened: String,
}

impl Unmet {
    pub(super) fn new(expected: impl Into<String>, happened: impl Into<String>) -> Self {
        Self { expected: expected.into(), happened: happened.into() }
    }
}

impl From<Error> for Unmet {
    fn from(error: Error) -> Self {
        Self::new("the runtime accepts this step", error.message())
    }
}

/// A case under way, with an agent and a clock of its own.
pub(super) struct CaseRun<'a> {
    pub file: &'a TestFile,
    pub history: CallHistory,
    pub runtime: Runtime<TestGame>,
    pub id: AgentId,
    index: usize,
    case: &'a Case,
    pub game: TestGame,
    /// The `ExpectEventually` steps so far, each with the time since which it has been waiting.
    awaited: Vec<(&'a Eventually, Option<Nanos>)>,
    /// What `Occupy` steps hold, by pool.
    occupied: Vec<(Text, Value)>,
    observer: Observer<'a>,
}

impl<'a> CaseRun<'a> {
    pub(super) fn new(file: &'a TestFile, index: usize, observer: Observer<'a>) -> Result<Self> {
        Self::start(file, (index, &file.cases[index]), file.tasks(), observer)
    }

    /// As `new`, for a case that need not be one of the file's.
    pub(super) fn start(
        file: &'a TestFile,
        (index, case): (usize, &'a Case),
        tasks: Tasks<TestGame>,
        observer: Observer<'a>,
    ) -> Result<Self> {
        let mut runtime = Runtime::new(tasks);
        let id = runtime.spawn(&file.tree, Spawn::new().seed(case.seed))?;
        runtime.observe(id, true)?;
        let history = CallHistory::new(file.setup.iter().chain(&case.steps));
        let game = TestGame { map: file.map.clone(), ..TestGame::default() };
        let mut run = Self {
            file,
            history,
            runtime,
            id,
            index,
            case,
            game,
            awaited: Vec::new(),
            occupied: Vec::new(),
            observer,
        };
        for (key, value) in &file.with {
            let value = run.eval(value);
            run.runtime.set(id, run.key_name(*key), value)?;
        }
        run.take_in();
        Ok(run)
    }

    /// Takes the steps up to the first that fails.
    pub(super) fn run(&mut self) -> Option<CaseFailure> {
        let (file, case) = (self.file, self.case);
        let take = |step: &'a Step| self.take(&step.action).map_err(|unmet| (step.span, unmet));
        let mut steps = file.setup.iter().chain(&case.steps);
        let result = steps.try_for_each(take);
        self.take_in();
        let (span, Unmet { expected, happened }) = result.err()?;

        let is_leaf = |(_, node): &(NodeId, &Node)| node.children.is_empty();
        let leaf = |(id, node): (_, &Node)| format!("{} at {}", node.name, file.tree.place(id));
        let keys = (0..).zip(&file.tree.model().keys);
        let keys = keys.filter(|(_, key)| key.role == KeyRole::Public);
        Some(CaseFailure {
            case: self.index,
            step: Diagnostic::error(&file.source, span, format!("the case `{}` failed", case.name)),
            tick: self.runtime.ticks(),
            time: self.runtime.now(),
            expected,
            happened,
            branches: self.active_branches().into_iter().map(Into::into).collect(),
            leaves: self.running_nodes().filter(is_leaf).map(leaf).collect(),
            waits: agent_ref(&self.runtime, self.id).waits().collect(),
            blackboard: keys.map(|(key, _)| self.key_with_value(key)).collect(),
            found: None,
        })
    }

    fn take(&mut self, action: &'a Action) -> StepResult {
        match action {
            Action::Set { key, value } => {
                let value = self.defined(value)?;
                self.runtime.set(self.id, self.key_name(*key), value)?;
            }
            Action::Clear { key } => self.runtime.clear(self.id, self.key_name(*key))?,
            Action::Send { event, payload } => {
                let payload = payload.as_ref().map(|payload| self.defined(payload)).transpose()?;
                self.runtime.send(self.id, event, payload)?;
            }
            Action::Stub(stub) => {
                let stub = stub.evaluate(|value| self.eval(value));
                self.game.stubs.add(stub);
            }
            Action::Finish { task, status, outputs } => self.finish(task, *status, outputs)?,
            Action::Kill { entity } => {
                if let Value::Entity(entity) = self.defined(entity)? {
                    self.game.dead.insert(entity);
                }
            }
            Action::Occupy { pool, element } => self.occupy(pool, self.defined(element)?)?,
            Action::Vacate { pool, element } => self.vacate(pool, self.defined(element)?)?,
            Action::Tick { count } => match self.defined(count)? {
                Value::Int(count @ 0..) => self.tick_times(count as u64, |_| Ok(()))?,
                other => return Err(Unmet::new("a count of 0 or more", other.to_string())),
            },
            Action::TaskRun { seconds } => self.tick_times(self.ticks_in(seconds)?, |_| Ok(()))?,
            Action::RunUntil { cond, within } => self.run_until(cond, within)?,
            Action::Expect { cond } => self.expect(cond, "")?,
            Action::ExpectRoot { status } => self.expect_root(*status)?,
            Action::ExpectCalls { calls } => self.expect_calls(calls)?,
            Action::ExpectRunning { task, arguments } => self.expect_running(task, arguments)?,
            Action::ExpectNoStart { task } => self.expect_no_start(task)?,
            Action::ExpectActive { branch } => self.expect_active(branch)?,
            Action::ExpectMessage { verb, name, value } => {
                self.expect_message(*verb, name, value.as_ref())?
            }
            Action::ExpectEmits { names } => self.expect_emits(names)?,
            Action::ExpectEventually(rule) => self.awaited.push((rule, None)),
            Action::ExpectFor { cond, seconds } => {
                let holds = |run: &Self| run.expect(cond, ", after every tick");
                self.tick_times(self.ticks_in(seconds)?, holds)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, task: &Text, status: Status, outputs: &[PortValue]) -> StepResult {
        let answer = Answer { status, outputs: PortValue::evaluate(outputs, |it| self.eval(it)) };
        let runs = self.history.running.iter().filter(|(_, run)| run.task == *task);
        if runs.clone().next().is_none() {
            return Err(Unmet::new(format!("a run of {task} to finish"), self.what_runs()));
        }
        self.game.finishes.extend(runs.map(|(&number, _)| (number, answer.clone())));
        Ok(())
    }

    fn occupy(&mut self, pool: &Text, element: Value) -> StepResult {
        let held = (pool.clone(), element);
        if !self.occupied.contains(&held) && !self.runtime.core.occupy(pool, &held.1) {
            return Err(Unmet::new(
                format!("{} is free in {pool:?}", held.1),
                "the agent holds it",
            ));
        }
        self.occupied.push(held);
        Ok(())
    }

    fn vacate(&mut self, pool: &Text, element: Value) -> StepResult {
        let held = (pool.clone(), element);
        if !self.occupied.contains(&held) {
            return Err(Unmet::new(
                format!("{} is occupied in {pool:?}", held.1),
                "no `Occupy` holds it",
            ));
        }
        self.occupied.retain(|other| *other != held);
        self.runtime.core.vacate(pool, &held.1);
        Ok(())
    }

    fn run_until(&mut self, cond: &WrittenCondition, within: &Seconds) -> StepResult {
        for _ in 0..self.ticks_in(within)? {
            if self.eval(&cond.expr) == Value::Bool(true) {
                return Ok(());
            }
            self.tick_times(1, |_| Ok(()))?;
        }
        self.expect(cond, ", before the time runs out")
    }

    /// How many ticks it takes to reach a time, by the rule for a tree's deadlines.
    fn ticks_in(&self, seconds: &Seconds) -> StepResult<u64> {
        match (self.nanos(seconds)?.saturating_sub(TOLERANCE), nanos(self.case.dt)) {
            (0, _) => Ok(0),
            (_, 0) => Err(Unmet::new("time passes", "the case's `dt` is 0")),
            (time, dt) => Ok(time.div_ceil(dt)),
        }
    }

    fn tick_times(&mut self, count: u64, after_each: impl Fn(&Self) -> StepResult) -> StepResult {
        if count > TICK_LIMIT - self.runtime.ticks() {
            let limit = format!("no more than the limit of {TICK_LIMIT} ticks in a case");
            return Err(Unmet::new(limit, "this step needs more: try a larger `dt`"));
        }
        for _ in 0..count {
            // Unlike `tick`, this settles only as the next tick begins, after the steps in between.
            self.runtime.advance(Duration::from_nanos(nanos(self.case.dt)))?;
            self.runtime.tick_agent(self.id, &mut self.game)?;
            self.take_in();
            for output in self.runtime.drain() {
                if let Output::Problem { error, .. } = output {
                    return Err(error.into());
                }
            }
            self.expect_awaited()?;
            after_each(self)?;
        }
        Ok(())
    }

    fn take_in(&mut self) {
        let observations: Vec<_> = self.runtime.all_observations().collect();
        for observation in &observations {
            self.history.note(self.file.tree.model(), observation.tick(), &observation.event);
        }
        (self.observer)(agent_ref(&self.runtime, self.id), &observations);
    }

    fn expect_awaited(&mut self) -> StepResult {
        let agent = agent_ref(&self.runtime, self.id);
        let (view, now) = (agent.view(), agent.now.time);
        let mut awaited = self.awaited.iter_mut();
        let broken =
            awaited.find_map(|(rule, since)| rule.is_broken(since, &view, now).then_some(*rule));
        broken.map_or(Ok(()), |Eventually { whenever, then, within }| {
            self.expect(then, &format!(", within {within} s while {}", whenever.text))
        })
    }

    fn nanos(&self, seconds: &Seconds) -> StepResult<Nanos> {
        Ok(nanos(match seconds {
            Seconds::Literal(seconds) => *seconds,
            Seconds::Computed(expr) => self.defined(expr)?.number().unwrap_or(0.0).into(),
        }))
    }

    fn defined(&self, expr: &Expr) -> StepResult<Value> {
        let undefined = || Unmet::new("a value", format!("it is undefined{}", self.reads(expr)));
        Some(self.eval(expr)).filter(Value::is_set).ok_or_else(undefined)
    }

    pub(super) fn agent(&self) -> &Agent {
        agent_ref(&self.runtime, self.id).agent
    }

    pub(super) fn eval(&self, expr: &Expr) -> Value {
        agent_ref(&self.runtime, self.id).view().eval(expr)
    }

    fn key_name(&self, key: KeyId) -> &'a str {
        &self.file.tree.model().keys[key as usize].name
    }

    pub(super) fn key_with_value(&self, key: KeyId) -> String {
        let (name, value) = (self.key_name(key), self.agent().key(&self.file.tree, key));
        match self.file.tree.model().keys[key as usize].role {
            KeyRole::Count => format!("count({name}) = {value}"),
            _ => format!("{name} = {value}"),
        }
    }

    fn running_nodes(&self) -> impl Iterator<Item = (NodeId, &'a Node)> {
        let nodes = &self.file.tree.model().nodes;
        agent_ref(&self.runtime, self.id).active_nodes().map(|(id, _)| (id, &nodes[id as usize]))
    }

    pub(super) fn active_branches(&self) -> Vec<&'a str> {
        self.running_nodes().flat_map(|(_, node)| &node.labels).map(Text::as_str).collect()
    }
}

fn agent_ref(runtime: &Runtime<TestGame>, id: AgentId) -> AgentRef<'_> {
    runtime.core.agent_ref(id).expect("a case never despawns its agent")
}
