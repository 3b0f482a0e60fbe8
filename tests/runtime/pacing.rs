use std::time::Duration;

use ronwood::{Entity, Runtime, Spawn};

use crate::kennel::{DT, Kennel, NOTHING, Yard, tasks, tree};

fn crowd(text: &str, count: u64, interval: u16) -> Runtime<Kennel> {
    let (mut runtime, tree) = (Runtime::new(tasks()), tree(text));
    for id in 1..=count {
        runtime.spawn(&tree, Spawn::new().entity(Entity(id)).interval(interval)).unwrap();
    }
    runtime
}

/// Who was called on each of `ticks` ticks.
fn turns(runtime: &mut Runtime<Kennel>, ticks: usize) -> Vec<Vec<u64>> {
    let turn = |_| {
        let mut game = Kennel::default();
        runtime.tick(DT, &mut game).unwrap();
        game.calls.iter().map(|call| call.split(':').next().unwrap().parse().unwrap()).collect()
    };
    (0..ticks).map(turn).collect()
}

#[test]
fn agents_with_an_interval_are_spread_evenly() {
    assert_eq!(turns(&mut crowd("Tree(root: Bark)", 6, 3), 4), [[2, 5], [3, 6], [1, 4], [2, 5]]);
}

#[test]
fn a_budget_serves_everyone_in_rotation_and_in_spawn_order() {
    let mut runtime = crowd("Tree(root: Bark)", 5, 1);
    runtime.set_budget(Some(2));
    assert_eq!(turns(&mut runtime, 5), [[1, 2], [3, 4], [1, 5], [2, 3], [4, 5]]);
}

#[test]
fn a_budget_that_beats_against_an_interval_starves_nobody() {
    let mut runtime = crowd("Tree(root: Bark)", 12, 2);
    runtime.set_budget(Some(3));
    let turns = turns(&mut runtime, 40);
    for window in turns.windows(6) {
        assert!((1..=12).all(|id| window.concat().contains(&id)), "{turns:?}");
    }
}

#[test]
fn sleepers_use_none_of_the_budget() {
    let mut runtime = crowd("Tree(root: Wait(60))", 50, 1);
    turns(&mut runtime, 1);
    runtime.spawn(&tree("Tree(root: Bark)"), Spawn::new().entity(Entity(99))).unwrap();
    runtime.set_budget(Some(1));
    assert_eq!(turns(&mut runtime, 3), [[99], [99], [99]]);
}

#[test]
fn timers_follow_game_time_when_an_agent_is_ticked_seldom() {
    let mut yard = Yard::new("Tree(root: Sequence([Wait(1.0), Bark, Idle]))");
    yard.runtime.tick_agent(yard.dog, &mut yard.game).unwrap();
    (0..15).for_each(|_| yard.runtime.advance(DT).unwrap());
    assert_eq!((yard.tick(0), yard.runtime.awake()), (vec![], 1));
    yard.runtime.tick_agent(yard.dog, &mut yard.game).unwrap();
    assert_eq!(yard.tick(0), ["bark 1"]);
}

#[test]
fn a_second_is_thirty_ticks_at_any_age_of_the_game() {
    let mut yard = Yard::new("Tree(root: Sequence([Wait(1.0), Bark, Idle]))");
    yard.runtime.advance(Duration::from_secs(100 * 365 * 86_400)).unwrap();
    let mut tick = |count| {
        (0..count)
            .for_each(|_| yard.runtime.tick(Duration::from_secs(1) / 30, &mut yard.game).unwrap());
        std::mem::take(&mut yard.game.calls)
    };
    assert_eq!(tick(30), NOTHING);
    assert_eq!(tick(1), ["bark 1"]);
}

#[test]
fn the_clock_stops_at_its_end() {
    let mut yard = Yard::new("Tree(root: Parallel([Fetch((0, 0, 0)), Wait(1e30)]))");
    (0..3).for_each(|_| yard.runtime.tick(Duration::MAX, &mut yard.game).unwrap());
    assert_eq!(yard.tick(1), ["fetch [0.0, 0.0, 0.0]"]);
}

#[test]
fn frames_take_the_agents_in_order() {
    let mut runtime = crowd("Tree(root: Bark)", 5, 1);
    let mut frames = [Kennel::default(), Kennel::default()];
    runtime.tick_parallel(DT, &mut frames).unwrap();
    assert_eq!(frames[0].calls, ["1: bark 1", "2: bark 1", "3: bark 1"]);
    assert_eq!(frames[1].calls, ["4: bark 1", "5: bark 1"]);
    assert!(runtime.tick_parallel(DT, &mut []).is_err());
}

#[test]
fn an_interval_of_any_length_gives_its_turns_also_when_it_is_changed() {
    let mut runtime = crowd("Tree(root: Bark)", 2, 600);
    let ticks_of = |turns: &[Vec<u64>], id| -> Vec<usize> {
        (1..).zip(turns).filter(|(_, turn)| turn.contains(&id)).map(|(tick, _)| tick).collect()
    };
    let first = turns(&mut runtime, 1300);
    assert_eq!((ticks_of(&first, 1), ticks_of(&first, 2)), (vec![600, 1200], vec![1, 601, 1201]));
    assert_eq!(runtime.awake(), 2);
    let agent = runtime.agents().next().unwrap();
    runtime.set_interval(agent, 5).unwrap();
    assert_eq!(ticks_of(&turns(&mut runtime, 12), 1), [5, 10]);
}
