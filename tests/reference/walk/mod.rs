//! The tree language as a plain top-down walk: every agent, from the root, on each of its turns.
//!
//! It shares no logic with the engine, and prefers being obvious to being quick.

mod agent;
mod choice;
mod claim;
mod drift;
mod eval;
mod expand;
mod group;
pub mod math;
mod nodes;
mod pause;
mod task;
mod wind_down;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ronwood::Value;

use crate::ast::Op;
use crate::generate::Step;
use crate::print::{branch_name, node_param_name};
use crate::seen::{Looks, Seen};
use agent::Agent;
pub use agent::Outcome;
pub use claim::serve;
pub use expand::Expanded;
use group::{SharedKey, Told, accepted, fitted};

/// A mistake that the walk makes on purpose, to show that the comparison would find its like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    HaltsRightToLeft,
    SubtreesRemember,
    DeadlinesAreExact,
    MissesAGateClosing,
    InputsWakeNoTask,
    TimersRunInAPause,
    ExitsRunInAPause,
    DriftSumsSteps,
    ServesTheYoungestFirst,
    SettlesInTheOrderOfTurns,
}

pub struct Walk<'a> {
    trees: &'a [Expanded<'a>],
    fault: Option<Fault>,
    members: Vec<Member<'a>>,
    shared: BTreeMap<(u64, String), SharedKey>,
    told: Vec<Told>,
    now: u64,
    ticks: u64,
}

struct Member<'a> {
    agent: Agent<'a>,
    tree: usize,
    group: u64,
    interval: u64,
    /// Agents with one interval take the ticks in turn, in the order of their spawning.
    phase: u64,
    alive: bool,
}

impl<'a> Walk<'a> {
    pub fn new(trees: &'a [Expanded<'a>], fault: Option<Fault>) -> Self {
        let (members, shared, told) = Default::default();
        Self { trees, fault, members, shared, told, now: 0, ticks: 0 }
    }

    pub fn step(&mut self, step: &Step) -> Seen {
        let mut seen = Seen { refused: self.apply(step).is_none(), ..Seen::default() };
        self.collect_requests();
        for member in &mut self.members {
            seen.calls.append(&mut member.agent.seen.calls);
            seen.outputs.append(&mut member.agent.seen.outputs);
            seen.agents.push(member.alive.then(|| looks(member)));
        }
        seen
    }

    /// Each kind of node that has stopped, with each way in which it has.
    pub fn outcomes(&self) -> BTreeSet<(String, Outcome)> {
        let of_one = |Member { agent, .. }: &Member<'_>| -> Vec<_> {
            agent.outcomes.iter().map(|&(at, way)| (agent.tree.places[at].op.name(), way)).collect()
        };
        self.members.iter().flat_map(of_one).collect()
    }

    /// How many turns each agent has had.
    pub fn turns(&self) -> impl Iterator<Item = u64> {
        self.members.iter().map(|member| member.agent.turns)
    }

    fn agent(&mut self, number: usize) -> Option<&mut Agent<'a>> {
        self.members.get_mut(number).filter(|member| member.alive).map(|member| &mut member.agent)
    }

    fn apply(&mut self, step: &Step) -> Option<()> {
        match *step {
            Step::Spawn { tree, group, seed, interval, ref keys } => {
                self.admits(group, &self.trees[tree]).then_some(())?;
                let number = self.members.len();
                let mut agent = Agent::new(&self.trees[tree], number, seed, self.fault);
                (agent.now, agent.ticks) = (self.now, self.ticks);
                let interval = u64::from(interval);
                let alike =
                    self.members.iter().filter(|member| member.interval == interval).count();
                let phase = alike as u64 % interval;
                self.members.push(Member { agent, tree, group, interval, phase, alive: true });
                self.join(number);
                keys.iter().for_each(|(key, value)| self.set(number, key, value).unwrap());
            }
            Step::Set { agent, ref key, ref value } => self.set(agent, key, value)?,
            Step::Clear { agent, ref key } => {
                let tree = self.agent(agent)?.tree;
                self.set(agent, key, &tree.slots[tree.key(key)?].cleared())?;
            }
            Step::SetShared { group, ref key, ref value } => self.set_shared(group, key, value)?,
            Step::SetGroup { agent, group } => {
                let tree = self.agent(agent)?.tree;
                self.admits(group, tree).then_some(())?;
                let old = std::mem::replace(&mut self.members[agent].group, group);
                if old != group {
                    self.members[agent].agent.revoke_claims();
                    self.join(agent);
                    self.disband(old);
                }
            }
            Step::Send { agent, ref event, ref payload } => {
                let agent = self.agent(agent)?;
                agent.inbox.push(accepted(agent.tree, event, payload.as_ref())?);
            }
            Step::Finish { agent, back, succeeded, writes } => {
                self.agent(agent)?.finish(back, succeeded, writes)?;
            }
            Step::Wake { agent, back } => self.agent(agent)?.wake(back)?,
            Step::Reset { agent } => self.agent(agent)?.reset(),
            Step::Despawn { agent } => {
                let root = self.agent(agent)?.tree.root;
                self.agent(agent)?.halt(root);
                self.collect_requests();
                self.members[agent].alive = false;
                self.disband(self.members[agent].group);
            }
            Step::Reload { .. }
            | Step::Scale { .. }
            | Step::Save { .. }
            | Step::RestoreAgent { .. } => {
                panic!("{step:?} is no part of the language")
            }
            Step::Tick(dt) => {
                self.advance(dt);
                for Member { agent, interval, phase, alive, .. } in &mut self.members {
                    if *alive && self.ticks % *interval == *phase {
                        agent.take_turn();
                    }
                }
                self.settle();
            }
            Step::TickAlone { agent, dt } => {
                self.advance(dt);
                self.agent(agent)?.take_turn();
            }
            Step::Advance(dt) => self.advance(dt),
            Step::Turn { agent } => self.agent(agent)?.take_turn(),
        }
        Some(())
    }

    fn advance(&mut self, dt: Duration) {
        self.settle();
        self.now += dt.as_nanos() as u64;
        self.ticks += 1;
        for Member { agent, .. } in &mut self.members {
            (agent.now, agent.ticks) = (self.now, self.ticks);
        }
    }

    fn set(&mut self, number: usize, key: &str, value: &Value) -> Option<()> {
        let agent = self.agent(number)?;
        let slot = agent.tree.key(key)?;
        if agent.tree.slots[slot].shared {
            return self.set_shared(self.members[number].group, key, value);
        }
        agent.receive(slot, fitted(agent.tree.slots[slot].ty, value)?);
        Some(())
    }
}

fn looks(member: &mut Member<'_>) -> Looks {
    let Member { ref mut agent, tree, group, .. } = *member;
    let claims = agent.claims().map(|claim| claim.clone()).collect();
    let present = agent.active.iter().filter(|(_, state)| state.aside.is_none());
    let branches = present.filter_map(|(&at, _)| match agent.tree.places[at].op {
        Op::Branch { index } => Some(branch_name(*index)),
        Op::Given { index } => Some(node_param_name(*index)),
        _ => None,
    });
    let keys = agent.keys[..agent.tree.scopes[0].len()].to_vec();
    Looks { tree, group, status: agent.status, branches: branches.collect(), keys, claims }
}
