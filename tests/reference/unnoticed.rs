//! Things that a game may do at any tick without changing what its agents go on to do.

use std::time::Duration;

use ronwood::{Runtime, Spawn, Tree};

use crate::dice::Dice;
use crate::edit::padded;
use crate::generate::{Case, Step};
use crate::host::{Host, Loaded, World, scripted_tasks};
use crate::search::{Verdict, cases, ensure, for_all, groups};
use crate::seen::Seen;

/// Plays a case twice, once plainly and once with each step taken by `meddling`.
fn unnoticed(case: &Case, meddling: impl FnMut(&mut Host, usize, &mut Dice) -> Seen) -> Verdict {
    twins(case, [(); 2].map(|()| Host::with_budget(case)), true, meddling)
}

fn twins(
    case: &Case,
    [mut plain, mut meddled]: [Host; 2],
    hashed: bool,
    mut meddling: impl FnMut(&mut Host, usize, &mut Dice) -> Seen,
) -> Verdict {
    let mut dice = Dice::new(case.seed);
    for (index, step) in case.script.iter().enumerate() {
        let (expected, actual) = (plain.step(step), meddling(&mut meddled, index, &mut dice));
        ensure(index, expected.difference(&actual, &case.programs))?;
        let hashes_differ = hashed && plain.runtime.state_hash() != meddled.runtime.state_hash();
        ensure(index, hashes_differ.then(|| "the state hash".into()))?;
    }
    Ok(())
}

/// Groups whose trees are edited and whose agents are restored and paused.
fn eventful_groups(usual: u64) -> impl Iterator<Item = Case> {
    groups(usual).map(Case::with_reloads).map(Case::with_restores).map(Case::with_time_scales)
}

/// The value after a trip through one of the formats that games save in.
fn saved<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T, dice: &mut Dice) -> T {
    match dice.below(3) {
        0 => ron::from_str(&ron::to_string(value).unwrap()).unwrap(),
        1 => serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap(),
        _ => postcard::from_bytes(&postcard::to_stdvec(value).unwrap()).unwrap(),
    }
}

#[test]
fn a_new_runtime_restored_from_a_snapshot_goes_on_as_the_old_one_would() {
    for_all(cases(10).map(Case::with_reloads).chain(eventful_groups(4)), |case| {
        unnoticed(case, |host, index, dice| {
            if dice.percent(8) {
                let snapshot = saved(&host.runtime.snapshot().unwrap(), dice);
                let trees = host.trees.iter().map(|tree| tree.respelt(dice.roll())).collect();
                host.runtime = Runtime::new(scripted_tasks());
                host.runtime.set_budget(case.budget());
                host.restore(&snapshot, trees).unwrap();
            }
            host.step(&case.script[index])
        })
    });
}

#[test]
fn one_agent_restored_from_a_snapshot_goes_on_as_it_would_have() {
    for_all(cases(10).chain(groups(4)), |case| {
        unnoticed(case, |host, index, dice| {
            let living: Vec<_> = host.runtime.agents().collect();
            if !living.is_empty() && dice.percent(20) {
                let id = dice.pick(&living);
                let snapshot = saved(&host.runtime.snapshot_agent(id).unwrap(), dice);
                // Wipes the agent, so that all that it goes on with has come from the snapshot.
                // A reset would run cleanups, which the group could hear of.
                let mut blank = Runtime::new(scripted_tasks());
                let unborn = blank.spawn(host.runtime.tree(id).unwrap(), Spawn::new()).unwrap();
                host.runtime.restore_agent(id, &blank.snapshot_agent(unborn).unwrap()).unwrap();
                host.runtime.restore_agent(id, &snapshot).unwrap();
            }
            host.step(&case.script[index])
        })
    });
}

/// Runs ahead by a few steps before each one, and rolls back.
fn rolling_back(case: &Case, faulty_tasks: bool) -> Verdict {
    let mut hosts = [(); 2].map(|()| Host::with_budget(case));
    hosts.iter_mut().for_each(|host| host.world.stray_count = faulty_tasks.then_some(0));
    twins(case, hosts, true, |host, index, dice| {
        let mark = host.mark();
        for step in case.script[index..].iter().take(dice.between(1, 3)) {
            host.step(step);
        }
        host.roll_back(mark);
        host.step(&case.script[index])
    })
}

#[test]
fn rolling_back_on_every_tick_changes_nothing() {
    for_all(cases(8).map(Case::with_reloads).chain(eventful_groups(3)), |case| {
        rolling_back(case, false)
    });
}

/// Checkpoints, rollbacks and the hash each look only at the agents that have changed.
#[test]
fn reused_checkpoints_hold_all_that_snapshots_do_in_whatever_order_they_are_used() {
    for_all(cases(8).map(Case::with_time_scales).chain(eventful_groups(3)), |case| {
        let (mut host, mut dice) = (Host::with_budget(case), Dice::new(case.seed));
        let mut ring = [(); 3].map(|()| (host.mark(), host.runtime.snapshot().unwrap()));
        for (index, step) in case.script.iter().enumerate() {
            host.step(step);
            let (mark, snapshot) = &mut ring[dice.below(3)];
            if dice.percent(30) {
                host.mark_into(mark);
                *snapshot = host.runtime.snapshot().unwrap();
            } else if index > 20 && dice.percent(10) {
                host.roll_back(mark.clone());
                ensure(
                    index,
                    (host.runtime.snapshot().unwrap() != *snapshot).then(|| "a rollback".into()),
                )?;
            }
            if dice.percent(30) {
                let mut fresh = Runtime::new(scripted_tasks());
                let trees: Vec<_> = host.runtime.trees().cloned().collect();
                fresh.restore(&host.runtime.snapshot().unwrap(), &trees).unwrap();
                ensure(
                    index,
                    (fresh.state_hash() != host.runtime.state_hash()).then(|| "a kept hash".into()),
                )?;
            }
        }
        Ok(())
    });
}

#[test]
fn a_task_that_keeps_state_outside_its_own_is_caught_by_rolling_back() {
    let caught = (0..25).find_map(|seed| rolling_back(&Case::new(seed), true).err());
    assert!(caught.unwrap().what.starts_with("task calls"));
}

#[test]
fn reloading_the_same_tree_changes_nothing() {
    for_all(cases(12).chain(groups(3)), |case| {
        let spellings = [case.seed, 1, 2].map(|style| Loaded::all(&case.programs, style).unwrap());
        let spellings = spellings.concat();
        unnoticed(case, |host, index, dice| {
            if dice.percent(20) {
                host.reload(dice.pick(&spellings)).unwrap();
            }
            host.step(&case.script[index])
        })
    });
}

/// Such a reload wakes every agent and gives it another tree, so neither a budget nor the hash can
/// be part of the comparison.
#[test]
fn reloading_a_tree_with_new_keys_and_siblings_leaves_the_old_ones_running() {
    for_all(cases(15).chain(groups(3)), |case| {
        let mut dice = Dice::new(case.seed);
        let trees = [0, 1].map(|style| {
            let programs = case.programs.iter().map(|program| padded(program, &mut dice));
            Loaded::all(&programs.collect::<Vec<_>>(), style).unwrap()
        });
        // The game looks at the keys that both trees have.
        let trees = trees.concat().into_iter().zip(case.programs.iter().cycle());
        let trees = Vec::from_iter(trees.map(|(mut tree, program)| {
            tree.program = program.clone().into();
            tree
        }));
        let hosts = [(); 2].map(|()| Host::new(&case.programs, case.seed).unwrap());
        twins(case, hosts, false, |host, index, dice| {
            if dice.percent(15) {
                host.reload(dice.pick(&trees)).unwrap();
            }
            host.step(&case.script[index])
        })
    });
}

#[test]
fn ticking_on_several_frames_gives_what_one_thread_does() {
    for_all(cases(2).chain(eventful_groups(2)).map(|case| case.crowded(12)), |case| {
        [1, 2, 7].into_iter().try_for_each(|frames| {
            unnoticed(case, |host, index, _| {
                let Step::Tick(dt) = case.script[index] else {
                    return host.step(&case.script[index]);
                };
                let mut worlds: Vec<World> = (0..frames).map(|_| World::default()).collect();
                host.runtime.tick_parallel(dt, &mut worlds).unwrap();
                host.world.calls.extend(worlds.into_iter().flat_map(|world| world.calls));
                host.look()
            })
        })
    });
}

#[test]
fn agents_at_half_speed_in_a_game_at_double_speed_do_the_same_even_with_pauses() {
    /// A multiple of every agent's interval.
    const PAUSE_TICKS: usize = 30;
    for_all(cases(20).map(Case::with_reloads), |case| {
        let mut hosts = [(); 2].map(|()| Host::new(&case.programs, case.seed).unwrap());
        let mut dice = Dice::new(case.seed);
        let mut births = Vec::new();
        for (index, step) in case.script.iter().enumerate() {
            let [plain, scaled] = &mut hosts;
            let scale_all = |host: &mut Host, scale| {
                (0..host.agents.len())
                    .for_each(|agent| _ = host.apply(&Step::Scale { agent, scale }));
            };
            if dice.percent(5) && matches!(step, Step::Tick(_)) {
                scale_all(scaled, 0.0);
                (0..PAUSE_TICKS)
                    .for_each(|_| _ = scaled.apply(&Step::Tick(Duration::from_millis(70))));
            }
            scale_all(scaled, 0.5);
            let doubled = match *step {
                Step::Tick(dt) => Step::Tick(dt * 2),
                Step::Advance(dt) => Step::Advance(dt * 2),
                Step::TickAlone { agent, dt } => Step::TickAlone { agent, dt: dt * 2 },
                _ => step.clone(),
            };
            let (expected, mut actual) = (plain.step(step), scaled.step(&doubled));
            // An agent's clock starts at the game's time.
            births.resize(plain.agents.len(), scaled.runtime.now() - plain.runtime.now());
            actual.calls.iter_mut().for_each(|call| call.now -= births[call.agent]);
            let claims = actual.agents.iter_mut().flatten().zip(expected.agents.iter().flatten());
            for (actual, expected) in claims.flat_map(|(a, b)| a.claims.iter_mut().zip(&b.claims)) {
                actual.asked = expected.asked;
            }
            ensure(index, expected.difference(&actual, &case.programs))?;
        }
        Ok(())
    });
}

#[test]
fn a_negative_zero_survives_a_snapshot() {
    let mut runtime = Runtime::new(scripted_tasks());
    let tree = Tree::parse(r#"(blackboard: {"g": Float}, root: Idle)"#, runtime.signatures());
    let agent = runtime.spawn(&tree.unwrap(), Spawn::new().key("g", 1.0)).unwrap();
    runtime.set(agent, "g", -0.0).unwrap();
    let hash = runtime.state_hash();
    runtime.restore(&runtime.snapshot().unwrap(), &[]).unwrap();
    assert!(runtime.get::<f32>(agent, "g").unwrap().is_sign_negative());
    assert_eq!(runtime.state_hash(), hash);
}
