//! `Drift`, and the other nodes that must not depend on the length of a tick.

use std::time::Duration;

use ronwood::{Spawn, Tree, replay};

use crate::kennel::{DT, Yard, tasks};

const METER: &str = r#"Tree(
    blackboard: {"x": Float, "rate": Float(0.1)},
    root: Drift("x", "rate", 0, 1, Idle),
)"#;

#[test]
fn the_value_does_not_depend_on_the_length_of_a_tick() {
    let after = |ticks: u32| {
        let mut yard = Yard::new(METER);
        yard.runtime.tick(Duration::ZERO, &mut yard.game).unwrap();
        (0..ticks).for_each(|_| {
            yard.runtime.tick(Duration::from_secs(7) / ticks, &mut yard.game).unwrap()
        });
        yard.get::<f32>("x")
    };
    assert_eq!([after(70), after(100_000)], [after(1); 2]);
}

#[test]
fn it_sleeps_at_its_bound_and_at_a_rate_of_zero() {
    let mut yard = Yard::new(METER);
    yard.tick(200);
    assert_eq!((yard.get::<f32>("x"), yard.runtime.awake()), (1.0, 0));
    yard.set("rate", -1);
    yard.tick(6);
    yard.set("rate", 0);
    yard.tick(200);
    assert_eq!((yard.get::<f32>("x"), yard.runtime.awake()), (0.4, 0));
}

#[test]
fn a_write_to_a_sleeper_counts_from_its_own_time() {
    let mut yard = Yard::new(METER);
    yard.tick(500);
    yard.set("x", 0.5);
    yard.tick(1);
    assert_eq!(yard.get::<f32>("x"), 0.51);
}

#[test]
fn two_on_one_key_add_up() {
    let mut yard = Yard::new(&METER.replace("Idle", r#"Drift("x", 0.4, 0, 1, Idle)"#));
    yard.tick(11);
    assert!((yard.get::<f32>("x") - 0.5).abs() < 1e-6);
}

#[test]
fn two_that_pull_apart_rest_at_the_bound_and_sleep() {
    let mut yard = Yard::new(
        r#"Tree(blackboard: {"x": Float(1)}, root: Drift("x", -1, 0, 1, Drift("x", 0.5, 0.25, 2, Idle)))"#,
    );
    yard.tick(11);
    assert_eq!(yard.get::<f32>("x"), 0.5);
    yard.tick(20);
    assert_eq!((yard.get::<f32>("x"), yard.runtime.awake()), (0.25, 0));
}

#[test]
fn it_goes_on_from_the_same_value_on_an_earlier_clock() {
    let mut yard = Yard::new(METER);
    yard.tick(51);
    let saved = yard.runtime.snapshot_agent(yard.dog).unwrap();
    let mut yard = Yard::new(METER);
    yard.runtime.restore_agent(yard.dog, &saved).unwrap();
    yard.tick(10);
    assert_eq!(yard.get::<f32>("x"), 0.6);
}

#[test]
fn a_trace_has_the_time_of_a_write_between_an_agents_turns() {
    let folder = tempfile::tempdir().unwrap();
    let (file, trace) = (folder.path().join("meter.ron"), folder.path().join("meter.trace.ron"));
    std::fs::write(&file, METER).unwrap();
    let mut yard = Yard::of(Tree::load(&file, tasks().signatures()).unwrap());
    yard.dog = yard.runtime.spawn(&yard.tree, Spawn::new().interval(5)).unwrap();
    yard.runtime.record(yard.dog, &trace).unwrap();
    yard.tick(7);
    yard.set("x", 0.5);
    yard.tick(3);
    assert_eq!(yard.get::<f32>("x"), 0.53);
    yard.runtime.stop_recording(yard.dog).unwrap();
    assert_eq!(replay(&trace).unwrap().ticks(), 2);
}

#[test]
fn a_steady_service_is_on_time_after_hours() {
    let mut yard =
        Yard::new("Tree(root: Service(every: 0.3, run: Bark, child: Idle, steady: true))");
    yard.tick(1);
    yard.runtime.tick(DT * 3 * 100_000, &mut yard.game).unwrap();
    assert_eq!([yard.tick(0).len(), yard.tick(2).len(), yard.tick(1).len()], [1, 0, 1]);
}

#[test]
fn a_roll_covers_its_whole_range_and_no_more() {
    let roll = |key: &str, min: &str, max: &str| {
        let mut yard = Yard::new(&format!(
            r#"Tree(blackboard: {{"n": {key}}}, root: Roll("n", {min}, {max}))"#
        ));
        (0..200)
            .map(|_| (yard.tick(1), yard.get::<ronwood::Value>("n").to_string()).1)
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert!(roll("Int", "-1", "2").iter().eq(["-1", "0", "1", "2"]));
    assert_eq!(roll("Int", &i64::MIN.to_string(), &i64::MAX.to_string()).len(), 200);
    assert!(roll("Float", "2", "3").iter().all(|number| number.starts_with("2.")));
    assert_eq!(roll("Float", "-3e38", "3e38").len(), 200);
}
