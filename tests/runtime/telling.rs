//! Events from one agent to others.

use ronwood::{Entity, ErrorKind, Output, Spawn};

use crate::kennel::tree;
use crate::pack::Pack;

const GOSSIP: &str = r#"Tree(
    blackboard: {"heard": List(Float)},
    events: {
        "Say": On(payload: Int, run: Tell("News", "event")),
        "Whisper": On(payload: Entity, run: Tell("News", 9, "event")),
        "News": On(payload: Float, run: Push("heard", "event")),
    },
    root: Idle,
)"#;

fn heard(pack: &Pack) -> Vec<Vec<f32>> {
    pack.all("heard")
}

#[test]
fn the_other_members_hear_it_in_the_next_tick() {
    let mut pack = Pack::new(GOSSIP, &[1, 1, 1, 2]);
    pack.send(1, "Say", 2);
    pack.send(0, "Say", 1);
    pack.tick(1);
    assert!(heard(&pack).iter().all(Vec::is_empty));
    pack.tick(1);
    assert_eq!(heard(&pack), [vec![2.0], vec![1.0], vec![1.0, 2.0], vec![]]);
}

#[test]
fn with_to_it_reaches_one_entity_in_any_group() {
    let mut pack = Pack::new(GOSSIP, &[1, 1, 2]);
    pack.send(0, "Whisper", Entity(3));
    pack.send(1, "Whisper", Entity(44));
    pack.tick(2);
    assert_eq!(heard(&pack), [vec![], vec![], vec![9.0]]);
}

#[test]
fn a_member_whose_event_takes_another_payload_is_passed_over() {
    let mut pack = Pack::new(GOSSIP, &[0]);
    let deaf = tree(r#"Tree(events: {"News": On(payload: Text, run: Bark)}, root: Idle)"#);
    pack.runtime.spawn(&deaf, Spawn::new()).unwrap();
    pack.send(0, "Say", 1);
    assert_eq!((pack.tick(3).len(), pack.runtime.drain().count()), (0, 0));
}

#[test]
fn told_events_come_before_the_games_also_across_a_save() {
    let mut pack = Pack::new(GOSSIP, &[0, 0, 0]);
    pack.send(2, "News", 7.0);
    for round in [10, 20] {
        pack.send(0, "Say", round + 1);
        pack.send(1, "Say", round + 2);
        pack.tick_only(&[1, 0]);
        pack.save_and_load();
    }
    pack.tick(1);
    assert_eq!(heard(&pack)[2], [11.0, 12.0, 21.0, 22.0, 7.0]);
}

#[test]
fn a_full_queue_drops_them_with_one_problem() {
    let mut pack = Pack::new(GOSSIP, &[0, 0]);
    (0..4095).for_each(|_| pack.send(1, "News", 0.0));
    (0..3).for_each(|_| pack.send(0, "Say", 1));
    pack.tick_only(&[0]);
    pack.tick(1);
    let outputs: Vec<_> = pack.runtime.drain().collect();
    let [Output::Problem { agent, error, .. }] = &outputs[..] else { panic!("{outputs:?}") };
    assert_eq!((*agent, error.kind()), (Some(pack.dogs[1]), ErrorKind::Limit));
    assert!(error.message().contains("`News` and 1 more"), "{error}");
    assert_eq!(heard(&pack)[1].len(), 4096);
}
