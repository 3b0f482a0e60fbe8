//! What must hold of groups whatever the game does, also where the plain walk cannot follow: across
//! reloads of edited trees, restores of single agents, and returns to earlier states.

use std::collections::BTreeMap;

use ronwood::Value;

use crate::dice::Dice;
use crate::generate::{Case, Step};
use crate::host::Host;
use crate::search::{Verdict, ensure, for_all, groups, is_usual_run};
use crate::seen::{Looks, Queued, Seen};
use crate::walk::serve;

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    agent: usize,
    group: u64,
    claim: Queued,
}

/// What the rules concern, between two steps.
#[derive(Clone, Default)]
struct State {
    /// In spawn order, and then in the order of each tree.
    claims: Vec<Entry>,
    /// Each member's shared keys: the name, its own value and the group's.
    shared: Vec<(String, Value, Option<Value>)>,
}

impl State {
    fn new(host: &Host, seen: Seen) -> Self {
        let mut state = Self::default();
        for (agent, looks) in seen.agents.into_iter().enumerate() {
            let Some(Looks { tree, group, keys, claims, .. }) = looks else { continue };
            state.claims.extend(claims.into_iter().map(|claim| Entry { agent, group, claim }));
            let keys = host.trees[tree].program.main.keys.iter().zip(keys);
            for (key, own) in keys.filter(|(key, _)| key.shared) {
                let settled = host.runtime.get_shared::<Value>(group, key.name.as_str()).ok();
                state.shared.push((key.name.clone(), own, settled));
            }
        }
        state
    }

    fn served(&self) -> Vec<Entry> {
        let mut claims = self.claims.clone();
        serve(claims.iter_mut().map(|entry| (entry.group, &mut entry.claim)).collect());
        claims
    }

    fn holders_like<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        let held = entry.claim.held(entry.group);
        self.claims.iter().filter(move |it| held.is_some() && it.claim.held(it.group) == held)
    }
}

/// The first rule that a step broke.
fn broken(step: &Step, before: &State, after: &State) -> Option<String> {
    if let Some(entry) = after.claims.iter().find(|entry| after.holders_like(entry).count() > 1) {
        return Some(format!("two holders of the element of {entry:?}"));
    }
    let expected = match step {
        Step::Advance(_) => before.served(),
        // Who asked during the tick is not known, but nobody may be left to serve.
        Step::Tick(_) => after.served(),
        _ => return None,
    };
    if let Some((expected, actual)) = expected.iter().zip(&after.claims).find(|(a, b)| a != b) {
        return Some(format!("the queue:\n  expected {expected:?}\n  actual   {actual:?}"));
    }
    let apart = after.shared.iter().find(|(_, own, settled)| Some(own) != settled.as_ref());
    apart.map(|(key, own, settled)| {
        format!("a member's `{key}` is {own:?}, its group's {settled:?}")
    })
}

/// The elements that an agent should have after it is restored with these claims: all that no other
/// agent holds.
fn kept(saved: &[Queued], agent: usize, group: u64, before: &State) -> Vec<Value> {
    let is_free = |claim: &&Queued| {
        let entry = Entry { agent, group, claim: (*claim).clone() };
        before.holders_like(&entry).all(|holder| holder.agent == agent)
    };
    saved.iter().filter(is_free).filter_map(|claim| claim.element.clone()).collect()
}

/// How much there was to get wrong.
#[derive(Debug, Default)]
struct Reach {
    /// Settlings after which a claim waited for an element that another held.
    contested: usize,
    /// Settlings that left two claims the same element to ask for, and gave it to one.
    ordered: usize,
    kept: usize,
    revoked: usize,
}

fn play(case: &Case, tamper: impl Fn(&mut State), reach: &mut Reach) -> Verdict {
    let (mut host, mut dice) = (Host::with_budget(case), Dice::new(case.seed));
    let (mut before, mut mark) = (State::default(), None);
    // The claims in each agent's save, unless its tree has been edited since.
    let mut saves: BTreeMap<usize, Vec<Queued>> = BTreeMap::new();
    for (index, step) in case.script.iter().enumerate() {
        let seen = host.step(step);
        let own = |agent: usize| seen.agents[agent].as_ref().unwrap();
        match *step {
            _ if seen.refused => {}
            Step::Save { agent } => drop(saves.insert(agent, own(agent).claims.clone())),
            Step::Reload { .. } => saves.clear(),
            Step::RestoreAgent { agent, saved }
                if host.agents[agent].tree == host.agents[saved].tree
                    && saves.contains_key(&saved) =>
            {
                let expected = kept(&saves[&saved], agent, own(agent).group, &before);
                let actual =
                    Vec::from_iter(own(agent).claims.iter().filter_map(|it| it.element.clone()));
                reach.kept += actual.len();
                reach.revoked += saves[&saved].len() - own(agent).claims.len();
                ensure(
                    index,
                    (expected != actual)
                        .then(|| format!("a restored agent holds {actual:?}, not {expected:?}")),
                )?;
            }
            _ => {}
        }
        let mut after = State::new(&host, seen);
        tamper(&mut after);
        ensure(index, broken(step, &before, &after))?;
        let waits = |it: &Entry| it.claim.element.is_none() && !it.claim.wanted.is_empty();
        let waiting = |state: &State| state.claims.iter().filter(|it| waits(it)).count();
        reach.contested += usize::from(step.is_tick() && waiting(&after) > 0);
        reach.ordered += usize::from(
            matches!(step, Step::Advance(_)) && (1..waiting(&before)).contains(&waiting(&after)),
        );
        match dice.below(100) {
            0 | 1 => mark = Some((host.mark(), saves.clone())),
            2 | 3 if let Some((mark, saved)) = mark.take() => {
                host.roll_back(mark);
                let seen = host.look();
                (after, saves) = (State::new(&host, seen), saved);
            }
            4 => host.restore(&host.runtime.snapshot().unwrap(), host.trees.clone()).unwrap(),
            _ => {}
        }
        before = after;
    }
    Ok(())
}

#[test]
fn each_element_has_one_holder_queues_keep_their_order_and_shared_keys_agree() {
    let mut reach = Reach::default();
    let cases = groups(30).map(Case::with_reloads).map(Case::with_restores);
    for_all(cases, |case| play(case, |_| {}, &mut reach));
    println!("{reach:?}");
    let Reach { contested, ordered, kept, revoked } = reach;
    assert!(!is_usual_run() || contested > 500 && ordered > 50 && kept > 5 && revoked > 1);
}

#[test]
fn each_rule_is_seen_to_be_broken_when_it_is() {
    let grant_to_all: fn(&mut State) = |state| {
        for Entry { claim, .. } in &mut state.claims {
            claim.element = claim.element.take().or(claim.wanted.first().cloned());
        }
    };
    let hide_the_holders: fn(&mut State) =
        |state| state.claims.retain(|entry| entry.claim.element.is_none());
    let reverse_the_queue: fn(&mut State) =
        |state| state.claims.iter_mut().for_each(|entry| entry.claim.asked = !entry.claim.asked);
    let lose_the_writes: fn(&mut State) =
        |state| state.shared.iter_mut().for_each(|key| key.1 = Value::Unset);
    for (tamper, complaint) in [
        (grant_to_all, "two holders"),
        (hide_the_holders, "the queue"),
        (reverse_the_queue, "the queue"),
        (lose_the_writes, "a member's"),
    ] {
        let failure = |seed| play(&Case::group(seed), tamper, &mut Reach::default()).err();
        let mut failures = (0..20).filter_map(failure);
        assert!(failures.any(|it| it.what.starts_with(complaint)), "{complaint:?} never came");
    }
}
