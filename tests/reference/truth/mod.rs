//! Holds each sentence that an explainer tells against what the agent's keys and nodes really did.
//!
//! It shares no code with the explainer. It reads a sentence as a user would, and refuses one whose
//! form it does not know. The tools' tests use it too, on the stock scenes.

mod events;
mod expression;
mod idle;
mod log;
mod observed;
mod steps;
mod waits;

use std::collections::BTreeMap;

use ronwood::{AgentId, Entity, Game, Observation, Runtime};
use ronwood_tools::explain::{
    Explainer, KeyWriter, Note, Stance, TickReport, Topic, Transition, TreeInfoCache,
};

use events::At;
use idle::Now;
use log::{Event, Log};
use observed::{AgentState, Observed};

/// Follows one agent.
#[derive(Default)]
pub struct Checker {
    /// What has been observed of the agent since the last check.
    pub observed: Vec<Observation>,
    /// How many sentences it has accepted.
    pub sentences: usize,
    explainer: Explainer,
    infos: TreeInfoCache,
    log: Option<Log>,
    own: Entity,
    /// What a reader has been told last.
    idle: BTreeMap<u32, String>,
    others: BTreeMap<u32, String>,
    waits: BTreeMap<u32, (Stance, String)>,
    claims: BTreeMap<u32, String>,
    holders: BTreeMap<u32, String>,
    group: String,
    keys: BTreeMap<u32, String>,
    writers: BTreeMap<u32, KeyWriter>,
    formulas: BTreeMap<u32, String>,
}

type Verdict = Result<(), String>;

fn ensure(holds: bool, problem: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(problem()) }
}

impl Checker {
    /// Call it after each tick. `tamper` may change each note before it is checked.
    pub fn check<G: Game + ?Sized>(
        &mut self,
        runtime: &Runtime<G>,
        agent: AgentId,
        tamper: &mut dyn FnMut(&mut Note),
    ) -> Verdict {
        let (observed, mut reports) = (std::mem::take(&mut self.observed), Vec::new());
        self.explainer
            .follow(runtime, agent, &observed, &mut self.infos, &mut |it| reports.push(it));
        self.own = runtime.entity(agent).unwrap_or(self.own);
        let mut observed = observed.iter().map(Observed::of).peekable();
        let is_state = |observed: &Option<Observed>| matches!(observed, Some(Observed::State(_)));
        for mut report in reports {
            report.notes.iter_mut().for_each(&mut *tamper);
            let mut part = Vec::new();
            if report.full_state.is_some() {
                let last = self.log.as_ref().and_then(|log| log.ticks.last());
                let goes_back = last.is_some_and(|last| report.tick < last.number);
                // What a rollback undid before it was told is never told.
                while goes_back && observed.next_if(|it| !is_state(it)).is_some() {}
                let Some(Some(Observed::State(state))) =
                    std::iter::from_fn(|| observed.next_if(is_state)).last()
                else {
                    return Err("the explainer began again, but the state was not replaced".into());
                };
                let log = self.log.insert(Log::new(report.info.clone(), *state, self.own));
                log.beginning = report.full_state.iter().map(|it| it.as_str()).collect();
                (self.idle, self.others, self.keys, self.formulas) = Default::default();
                (self.waits, self.claims, self.holders, self.group) = Default::default();
            } else {
                part.extend(std::iter::from_fn(|| observed.next_if(|it| !is_state(it))).flatten());
            }
            self.read(&report, &part)
                .map_err(|problem| format!("tick {}: {problem}", report.tick))?;
        }
        ensure(observed.next().is_none(), || "the explainer left something out".into())?;
        match AgentState::of(runtime, agent) {
            Ok(state) => self
                .compare(&state)
                .and_then(|()| self.compare_waits(&state, runtime, agent))
                .map_err(|it| format!("tick {}: {it}", runtime.ticks())),
            Err(_) => {
                let is_gone = self.idle.values().all(|it| it == "the game removed the agent");
                ensure(
                    is_gone && self.waits.len() + self.claims.len() + self.holders.len() == 0,
                    || format!("of an agent that is gone, {:?}", self.idle),
                )
            }
        }
    }

    /// Checks what a report's nodes did, and keeps the rest.
    fn read(&mut self, report: &TickReport, observed: &[Observed]) -> Verdict {
        let log = self.log.as_mut().ok_or("a report came before any state")?;
        let mut events = log.add(report.tick, report.time, observed).into_iter().peekable();
        let (log, tick) = (&*log, log.ticks.len() - 1);
        for Note { topic, text } in &report.notes {
            let keep = |all: &mut BTreeMap<u32, String>, id| {
                if text.is_empty() {
                    all.remove(&id)
                } else {
                    all.insert(id, text.to_string())
                };
            };
            let is = |node, verb| move |event: &Event| (event.node, event.verb) == (node, verb);
            let holds = match *topic {
                Topic::Did(node, Transition::Started) if report.full_state.is_some() => {
                    log.first.running[node as usize]
                        && text.strip_prefix("it was already running when ") == Some(&log.beginning)
                }
                Topic::Did(node, verb) => {
                    events.next_if(is(node, verb)).is_some_and(|event| At(log, event).reason(text))
                }
                Topic::Headline(node, verb) => events
                    .peek()
                    .cloned()
                    .filter(is(node, verb))
                    .is_some_and(|event| At(log, event).headline(text)),
                Topic::Turned(..) => {
                    let read = log.ticks[tick].all.clone();
                    At(
                        log,
                        Event {
                            node: 0,
                            verb: Transition::Started,
                            tick,
                            order: 0,
                            read,
                            claim: None,
                        },
                    )
                    .change(text)
                }
                Topic::Idle(node) => {
                    keep(&mut self.idle, node);
                    continue;
                }
                Topic::Others(node) => {
                    keep(&mut self.others, node);
                    continue;
                }
                Topic::Wait(node, stance) => {
                    self.waits.insert(node, (stance, text.to_string()));
                    self.waits.retain(|_, wait| !wait.1.is_empty());
                    continue;
                }
                Topic::Claim(node) => {
                    keep(&mut self.claims, node);
                    continue;
                }
                Topic::Holders(node) => {
                    keep(&mut self.holders, node);
                    continue;
                }
                Topic::Group => {
                    self.group = text.to_string();
                    continue;
                }
                Topic::Key(key, by) => {
                    self.writers.insert(key, by);
                    keep(&mut self.keys, key);
                    continue;
                }
                Topic::Formula(formula) => {
                    keep(&mut self.formulas, formula);
                    continue;
                }
                Topic::State | Topic::Sent | Topic::Emitted | Topic::Heard | Topic::Told => {
                    continue;
                }
            };
            ensure(holds, || format!("{topic:?} is false or unknown: {text}"))?;
            self.sentences += 1;
        }
        ensure(events.next().is_none(), || "something that a node did was not told".into())
    }

    /// Checks that each node that is held up and each claim is told, and truly.
    fn compare_waits<G: Game + ?Sized>(
        &mut self,
        state: &AgentState,
        runtime: &Runtime<G>,
        agent: AgentId,
    ) -> Verdict {
        let log = self.log.as_ref().ok_or("nothing was told")?;
        let now = Now(log, state);
        for node in 0..state.running.len() as u32 {
            let (wait, claim, holders) =
                (self.waits.get(&node), self.claims.get(&node), self.holders.get(&node));
            let is_claim = now.runs(node) && now.is(node, "Claim");
            let holds = wait
                .map_or_else(|| now.stance(node).is_none(), |it| now.wait(&it.1, it.0, node))
                && claim.map_or(!is_claim, |text| now.claim(text, node))
                && holders.is_none_or(|text| now.holders(text, node, runtime, agent));
            ensure(holds, || {
                format!("of node {node}, false or unknown: {wait:?}, {claim:?}, {holders:?}")
            })?;
        }
        self.sentences += self.waits.len() + self.claims.len() + self.holders.len();
        let is_its_group = runtime.group(agent).is_ok_and(|it| it.to_string() == self.group);
        ensure(is_its_group, || format!("it is not in group {}", self.group))
    }

    /// Checks all that stands, however long ago it was told.
    fn compare(&mut self, state: &AgentState) -> Verdict {
        let log = self.log.as_ref().ok_or("nothing was told")?;
        let now = Now(log, state);
        for (&node, text) in &self.idle {
            ensure(now.own(text, node), || format!("Idle({node}) is false or unknown: {text}"))?;
        }
        for (&node, text) in &self.others {
            ensure(now.others(text, node), || {
                format!("Others({node}) is false or unknown: {text}")
            })?;
        }
        self.sentences += self.idle.len() + self.others.len();
        for (node, info) in (0..).zip(&log.info.nodes) {
            let has_reason = match info.parent {
                Some(parent) if state.running[parent as usize] => self.others.contains_key(&parent),
                parent => parent.is_some(),
            };
            ensure(
                has_reason || state.running[node as usize] || self.idle.contains_key(&node),
                || format!("node {node} has no reason"),
            )?;
        }
        if log.ticks.len() > 2 && log.ticks.last().is_some_and(|tick| tick.all.clone().count() == 1)
        {
            return Ok(());
        }
        for ((id, key), value) in
            (0..).zip(&log.info.keys).zip(&state.keys).filter(|it| it.0.1.name != "event")
        {
            let is_right = log.shows(value, &self.keys[&id])
                && log.eval(&key.name, log.version).as_ref() == Some(value);
            ensure(is_right, || format!("`{}` is {value}, not {}", key.name, self.keys[&id]))?;
            let (writer, told) =
                (log.writers.get(&id).unwrap_or(&KeyWriter::Nobody), self.writers[&id]);
            ensure(*writer == told, || {
                format!("`{}` was written by {writer:?}, not {told:?}", key.name)
            })?;
        }
        let mut unchecked = self.formulas.clone();
        for argument in log.info.nodes.iter().flat_map(|node| &node.arguments) {
            if let Some(told) = argument.formula.and_then(|id| unchecked.remove(&id))
                && !argument.text.contains("event")
            {
                ensure(log.was(&argument.text, &told, log.version), || {
                    format!("`{}` is not {told}", argument.text)
                })?;
            }
        }
        Ok(())
    }
}

/// Whether `text` has the form of `pattern` with its `{}` filled in so that `holds`.
fn form<'a, const N: usize>(
    text: &'a str,
    pattern: &str,
    holds: impl Fn([&'a str; N]) -> bool,
) -> bool {
    fn fill<'a, const N: usize>(
        text: &'a str,
        pattern: &str,
        mut blanks: [&'a str; N],
        index: usize,
        holds: &dyn Fn([&'a str; N]) -> bool,
    ) -> bool {
        let Some((between, rest)) = pattern.split_once("{}") else {
            let Some(last) = text.strip_suffix(pattern) else { return false };
            blanks[index] = last;
            return holds(blanks);
        };
        text.match_indices(between).any(|(at, _)| {
            blanks[index] = &text[..at];
            fill(&text[at + between.len()..], rest, blanks, index + 1, holds)
        })
    }
    let (head, rest) = pattern.split_once("{}").unwrap();
    text.strip_prefix(head).is_some_and(|text| fill(text, rest, [""; N], 0, &holds))
}

/// Whether `text` is `a`, or `a, b and c`, where each part `holds`.
fn lists(text: &str, holds: &dyn Fn(&str) -> bool) -> bool {
    holds(text)
        || text.strip_suffix(" and so on").is_some_and(|text| lists(text, holds))
        || ["{} and {}", "{}, {}"]
            .iter()
            .any(|pattern| form(text, pattern, |[first, rest]| holds(first) && lists(rest, holds)))
}
