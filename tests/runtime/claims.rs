//! Pools, and the order in which they serve.

use ronwood::Spawn;

use crate::cost::{assert_linear, heap};
use crate::kennel::{NOTHING, tree};
use crate::pack::Pack;

/// `seat` is 0 while it holds none.
const SITTER: &str = r#"Tree(
    blackboard: {"wants": Bool(true), "away": Bool, "all": Bool, "likes": List(Int, [1, 2]), "seat": Int},
    root: When("wants", Pause("away", Idle, Claim(
        pool: "seat", from: "likes", item: "seat", everyone: "all", child: Finally(Idle, Clear("seat")),
    ))),
)"#;

fn seats(pack: &mut Pack) -> Vec<i64> {
    pack.tick(3);
    pack.all("seat")
}

#[test]
fn each_gets_the_first_free_element_of_its_own_list() {
    let mut pack = Pack::new(SITTER, &[0, 0, 0, 0, 1]);
    pack.set(0, "likes", vec![2, 1]);
    pack.set(3, "likes", vec![1, 2, 3]);
    assert_eq!(seats(&mut pack), [2, 1, 0, 3, 1]);
    assert_eq!(pack.runtime.awake(), 0);
}

#[test]
fn the_queue_is_by_the_tick_of_asking_and_then_by_spawn_order() {
    let mut pack = Pack::new(&SITTER.replace("[1, 2]", "[1]"), &[0; 4]);
    pack.set(1, "wants", false);
    pack.tick(1);
    pack.set(1, "wants", true);
    pack.tick(1);
    pack.save_and_load();
    for (leaver, next) in [(0, [0, 0, 1, 0]), (2, [0, 0, 0, 1]), (3, [0, 1, 0, 0])] {
        pack.set(leaver, "wants", false);
        assert_eq!(seats(&mut pack), next);
    }
}

#[test]
fn the_queue_keeps_its_order_when_most_agents_are_despawned() {
    let mut pack = Pack::new(&SITTER.replace("[1, 2]", "[1]"), &[0; 8]);
    pack.set(6, "wants", false);
    pack.tick(1);
    pack.set(6, "wants", true);
    pack.tick(1);
    (0..6).for_each(|_| pack.despawn(0));
    pack.tick(1);
    assert_eq!(pack.all::<i64>("seat"), [0, 1]);
}

#[test]
fn a_list_that_changes_counts_while_it_waits_and_not_once_it_holds() {
    let mut pack = Pack::new(SITTER, &[0; 3]);
    pack.tick(2);
    pack.set(0, "likes", vec![5]);
    assert_eq!(pack.runtime.awake(), 0);
    pack.set(2, "likes", vec![1, 5]);
    assert_eq!(seats(&mut pack), [1, 2, 5]);
}

#[test]
fn one_that_is_set_aside_is_passed_over_and_keeps_its_place() {
    let mut pack = Pack::new(&SITTER.replace("[1, 2]", "[1]"), &[0; 4]);
    pack.tick(2);
    pack.set(0, "away", true);
    pack.set(1, "away", true);
    assert_eq!(seats(&mut pack), [1, 0, 0, 0]);
    pack.set(0, "wants", false);
    assert_eq!(seats(&mut pack), [0, 0, 1, 0]);
    pack.set(1, "away", false);
    pack.set(2, "wants", false);
    assert_eq!(seats(&mut pack), [0, 1, 0, 0]);
}

#[test]
fn a_claim_is_held_through_an_exit() {
    let text = r#"Tree(blackboard: {"wants": Bool(true)},
        root: When("wants", Claim("bench", [1], Outro(Nap, Sequence([Wait(0.5), Bark])))))"#;
    let mut pack = Pack::new(text, &[0, 0]);
    assert_eq!(pack.tick(2), ["1: nap 0ns"]);
    pack.set(0, "wants", false);
    assert_eq!(pack.tick(6), ["1: bark 1"]);
    assert_eq!(pack.tick(1), ["2: nap 0ns"]);
}

#[test]
fn a_change_of_group_revokes_a_claim_unless_it_is_everyones() {
    let mut pack = Pack::new(SITTER, &[1, 1, 1, 2, 2]);
    pack.set(1, "all", true);
    pack.set(2, "likes", vec![1]);
    pack.set(4, "all", true);
    assert_eq!(seats(&mut pack), [1, 1, 0, 1, 2]);
    pack.runtime.set_group(pack.dogs[0], 2).unwrap();
    pack.runtime.set_group(pack.dogs[1], 2).unwrap();
    pack.save_and_load();
    pack.tick(1);
    assert_eq!(pack.all::<i64>("seat"), [0, 1, 1, 1, 2]);
    assert_eq!(seats(&mut pack), [2, 1, 1, 1, 2]);
}

#[test]
fn a_restored_agent_keeps_its_element_only_if_that_is_free() {
    let mut pack = Pack::new(SITTER, &[0, 0, 0]);
    pack.set(2, "likes", vec![1]);
    pack.tick(2);
    let saved = [0, 1].map(|dog| pack.runtime.snapshot_agent(pack.dogs[dog]).unwrap());
    pack.set(0, "wants", false);
    pack.set(1, "wants", false);
    assert_eq!(seats(&mut pack), [0, 0, 1]);
    for dog in [0, 1] {
        pack.runtime.restore_agent(pack.dogs[dog], &saved[dog]).unwrap();
    }
    assert_eq!(seats(&mut pack), [0, 2, 1]);
}

#[test]
fn a_reload_leaves_an_untouched_claim_its_element_or_its_place() {
    let mut pack = Pack::new(&SITTER.replace("[1, 2]", "[1]"), &[0; 3]);
    pack.set(1, "wants", false);
    pack.tick(1);
    pack.set(1, "wants", true);
    assert_eq!(seats(&mut pack), [1, 0, 0]);
    let edited = SITTER
        .replace("[1, 2]", "[1]")
        .replace(r#""away", Idle"#, r#""away", Sequence([Bark, Idle])"#);
    pack.reload(&edited).unwrap();
    assert_eq!(seats(&mut pack), [1, 0, 0]);
    pack.set(0, "wants", false);
    assert_eq!(seats(&mut pack), [0, 0, 1]);
    pack.reload(&edited.replace(r#"pool: "seat""#, r#"pool: "stool""#)).unwrap();
    assert_eq!(seats(&mut pack), [0, 1, 0]);
}

#[test]
fn a_rollback_gives_each_element_back_to_its_holder() {
    let mut pack = Pack::new(SITTER, &[0; 3]);
    pack.tick(2);
    let checkpoint = pack.runtime.checkpoint().unwrap();
    pack.runtime.reset(pack.dogs[0], &mut pack.game).unwrap();
    assert_eq!(seats(&mut pack), [0, 2, 1]);
    pack.runtime.rollback(&checkpoint).unwrap();
    pack.set(1, "wants", false);
    assert_eq!(seats(&mut pack), [1, 0, 2]);
}

#[test]
fn equal_numbers_are_one_element_whatever_their_type() {
    let mut pack = Pack::new(SITTER, &[0]);
    let rival = tree(r#"Tree(root: Claim("seat", [1.0], Bark))"#);
    pack.runtime.spawn(&rival, Spawn::new()).unwrap();
    assert_eq!(pack.tick(5), NOTHING);
}

#[test]
fn yield_tries_once() {
    let text = r#"Tree(root: Selector([Claim(pool: "bone", from: [1], child: Nap, meanwhile: Yield), Fetch((0, 0, 0))]))"#;
    let mut pack = Pack::new(text, &[0, 0]);
    assert_eq!(pack.tick(1), NOTHING);
    assert_eq!(pack.tick(1), ["1: nap 0ns", "2: fetch [0.0, 0.0, 0.0]"]);
}

#[test]
fn a_queue_that_waits_is_asleep_and_allocates_nothing() {
    let mut pack = Pack::new(SITTER, &[0; 500]);
    pack.tick(3);
    assert_eq!(pack.runtime.awake(), 0);
    assert_eq!(heap::count(|| drop(pack.tick(10))).allocated, 0);
}

#[test]
fn the_cost_of_a_release_does_not_grow_with_the_queue() {
    assert_linear(200, |size, meter| {
        let mut pack = Pack::new(SITTER, &vec![0; size]);
        let restless = tree(r#"Tree(root: Forever(Claim("seat", [3], Success)))"#);
        pack.runtime.spawn(&restless, Spawn::new()).unwrap();
        pack.tick(3);
        meter.measure(|| pack.tick(size));
    });
}
