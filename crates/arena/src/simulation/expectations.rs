//! Checking a scene's expectations after each step. Nothing here changes the run.

use std::collections::BTreeSet;
use std::time::Duration;

use ronwood::tools::{
    AgentRef, Expr, KeyRole, Reader, Report, Scope, agent_ref, model_of, read_condition,
};
use ronwood::{Error, Tree, Value};

use crate::agents::Agents;
use crate::config::{Condition, Expectation, Rule};
use crate::event::EventKind;
use crate::verdict::{ActorValues, Breach, Reading, Verdict};
use crate::world::{LifeState, World};

/// The run after a step.
pub(super) struct Step<'a> {
    pub world: &'a World,
    pub agents: &'a Agents,
    pub tick: u64,
    /// It has ended before the scene would have, by the caller's time limit.
    pub is_cut_short: bool,
}

/// How a run stands with each of its scene's expectations.
pub(super) struct Checks {
    pub verdicts: Vec<Verdict>,
    histories: Vec<History>,
    /// Each one's condition, over the trees as they are now.
    conditions: Vec<Option<Condition>>,
}

/// What the steps so far have shown of one expectation.
struct History {
    /// For `Within`, the actors for which it has yet to hold. Otherwise, those yet to be seen alive.
    waiting: Vec<usize>,
    /// For `AtMost`, whether the condition has held for any.
    has_held: bool,
}

impl Checks {
    pub fn new(expectations: &[Expectation]) -> Self {
        let conditions: Vec<_> =
            expectations.iter().map(|it| it.rule.condition().cloned()).collect();
        let history = |condition: &Option<Condition>| History {
            waiting: condition.as_ref().map(|it| it.actors.to_vec()).unwrap_or_default(),
            has_held: false,
        };
        Self {
            verdicts: vec![Verdict::Open; expectations.len()],
            histories: conditions.iter().map(history).collect(),
            conditions,
        }
    }

    /// Reads each open condition anew against `edited`, which has replaced the tree with this index.
    pub fn follow_edit(&mut self, world: &mut World, index: usize, edited: &Tree) {
        let config = world.config.clone();
        let states = self.verdicts.iter_mut().zip(&mut self.conditions);
        for (expectation, (verdict, condition)) in config.expectations.iter().zip(states) {
            let (Verdict::Open, Some(condition)) = (&*verdict, condition) else { continue };
            let Some(expr) = condition.by_tree.get_mut(&index) else { continue };
            let mut report = Report::default();
            let reader = &mut Reader::new(&expectation.source, &mut report);
            let read = read_condition(reader, edited, &condition.written);
            match report.finish() {
                Ok(_) => *expr = read.expect("a condition that cannot be read has an error"),
                Err(error) => {
                    let cause = error.diagnostics().first().map_or("", |it| it.message());
                    let why = format!("it does not fit the edited tree: {cause}");
                    let text = format!("{} is checked no longer, as {why}", expectation.text);
                    world.add_event(None, EventKind::Problem, text);
                    *verdict = Verdict::Dropped(why);
                }
            }
        }
    }

    pub fn update(&mut self, step: &Step<'_>) -> Result<(), Error> {
        let states = self.verdicts.iter_mut().zip(&mut self.histories).zip(&self.conditions);
        for (expectation, ((verdict, history), condition)) in
            step.world.config.expectations.iter().zip(states)
        {
            if matches!(verdict, Verdict::Open) {
                let condition = || condition.as_ref().expect("only an `Outcome` has none");
                *verdict = match &expectation.rule {
                    Rule::Always(_) => step.always(condition(), history)?,
                    Rule::Within(time, _) => step.within(*time, condition(), history)?,
                    Rule::AtMost(count, _) => step.at_most(*count, condition(), history)?,
                    Rule::Outcome(name) => step.outcome(name),
                };
            }
        }
        Ok(())
    }
}

impl Step<'_> {
    fn always(&self, condition: &Condition, history: &mut History) -> Result<Verdict, Error> {
        let fails = |reading| matches!(reading, Reading::False | Reading::Undefined);
        let failing = self.select(condition, &condition.actors, fails)?;
        if !failing.is_empty() {
            let happened = format!("it does not hold for {}", self.named(&failing));
            return self.broken(happened, condition, &failing);
        }
        self.unbroken(condition, history, None)
    }

    fn at_most(
        &self,
        count: usize,
        condition: &Condition,
        history: &mut History,
    ) -> Result<Verdict, Error> {
        let holding = self.select(condition, &condition.actors, |it| it == Reading::True)?;
        if holding.len() > count {
            let happened = format!("it holds for {}", self.named(&holding));
            return self.broken(happened, condition, &holding);
        }
        history.has_held |= !holding.is_empty();
        let is_untried = count > 0 && !history.has_held;
        self.unbroken(
            condition,
            history,
            is_untried.then_some("the condition never held for anyone"),
        )
    }

    /// The verdict on an `Always` or an `AtMost` that this step has not broken.
    fn unbroken(
        &self,
        condition: &Condition,
        history: &mut History,
        warning: Option<&str>,
    ) -> Result<Verdict, Error> {
        history.waiting.retain(|&actor| !self.world.actors[actor].is_alive());
        if !self.has_ended() {
            return Ok(Verdict::Open);
        }
        let unseen = &history.waiting;
        if unseen.is_empty() {
            return Ok(Verdict::Held(warning.map(Into::into)));
        }
        let never = format!("it was never checked for {}, alive after no step", self.named(unseen));
        match (unseen.len() == condition.actors.len(), self.is_cut_short) {
            (false, _) => Ok(Verdict::Held(Some(never))),
            (true, true) => Ok(Verdict::Open),
            (true, false) => self.broken(never, condition, unseen),
        }
    }

    fn within(
        &self,
        time: Duration,
        condition: &Condition,
        history: &mut History,
    ) -> Result<Verdict, Error> {
        history.waiting = self.select(condition, &history.waiting, |it| it != Reading::True)?;
        let waiting = &history.waiting;
        let happened = if waiting.is_empty() {
            return Ok(Verdict::Held(None));
        } else if self.world.now + self.world.config.step > time {
            "the time is up"
        } else if self.has_ended() && !self.is_cut_short {
            "the run has ended"
        } else {
            return Ok(Verdict::Open);
        };
        let happened = format!("{happened}, and it has not held for {}", self.named(waiting));
        self.broken(happened, condition, waiting)
    }

    fn outcome(&self, expected: &str) -> Verdict {
        match self.world.game.outcome.as_deref().filter(|_| !self.is_cut_short) {
            None => Verdict::Open,
            Some(outcome) if outcome == expected => Verdict::Held(None),
            Some(outcome) => self.breach(format!("the outcome is `{outcome}`"), Vec::new()),
        }
    }

    fn has_ended(&self) -> bool {
        self.world.game.outcome.is_some()
    }

    /// Those of `actors` whose reading is `wanted`.
    fn select(
        &self,
        condition: &Condition,
        actors: &[usize],
        wanted: impl Fn(Reading) -> bool,
    ) -> Result<Vec<usize>, Error> {
        let mut selected = Vec::new();
        for &actor in actors {
            if wanted(self.read(condition, actor)?) {
                selected.push(actor);
            }
        }
        Ok(selected)
    }

    fn read(&self, condition: &Condition, actor: usize) -> Result<Reading, Error> {
        let value = self.living(condition, actor)?.map(|(agent, expr)| agent.view().eval(expr));
        Ok(match value {
            Some(Value::Bool(true)) => Reading::True,
            Some(Value::Bool(false)) => Reading::False,
            Some(_) => Reading::Undefined,
            None if self.world.actors[actor].life == LifeState::Kicked => Reading::Kicked,
            None => Reading::Dead,
        })
    }

    /// An actor's agent and its form of the condition. The keys of the dead have been reset, and
    /// say nothing of what the tree did.
    fn living<'c>(
        &self,
        condition: &'c Condition,
        actor: usize,
    ) -> Result<Option<(AgentRef<'_>, &'c Expr)>, Error> {
        let agent = self.agents.agent(actor).filter(|_| self.world.actors[actor].is_alive());
        let Some((agent, tree)) = agent.zip(self.world.config.template_of(actor).tree) else {
            return Ok(None);
        };
        Ok(Some((agent_ref(&self.agents.runtime, agent)?, &condition.by_tree[&tree])))
    }

    fn broken(
        &self,
        happened: String,
        condition: &Condition,
        actors: &[usize],
    ) -> Result<Verdict, Error> {
        let describe = |&actor: &usize| {
            let values = self.living(condition, actor)?.map(|(agent, expr)| values_of(agent, expr));
            let (reading, values) = (self.read(condition, actor)?, values.unwrap_or_default());
            Ok(ActorValues { actor, reading, values })
        };
        Ok(self.breach(happened, actors.iter().map(describe).collect::<Result<_, Error>>()?))
    }

    fn breach(&self, happened: String, actors: Vec<ActorValues>) -> Verdict {
        Verdict::Broken(Breach { tick: self.tick, time: self.world.now, happened, actors })
    }

    /// "ann", "ann and bob", "3 actors".
    fn named(&self, actors: &[usize]) -> String {
        match *actors {
            [only] => self.world.name(only),
            [one, other] => format!("{} and {}", self.world.name(one), self.world.name(other)),
            _ => format!("{} actors", actors.len()),
        }
    }
}

/// The keys that an expression reads, from the left, each once.
fn values_of(agent: AgentRef<'_>, expr: &Expr) -> Vec<(String, Value)> {
    let (mut values, mut seen) = (Vec::new(), BTreeSet::new());
    expr.each_key(&mut |id| {
        let key = &model_of(agent.tree).keys[id as usize];
        let name = match key.role {
            KeyRole::Count => format!("count({})", key.name),
            _ => key.name.to_string(),
        };
        values.extend(seen.insert(id).then(|| (name, agent.view().key(id))));
    });
    values
}
