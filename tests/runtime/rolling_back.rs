//! What is left of ticks that a rollback or a restore has undone.

use std::time::Duration;

use ronwood::{Destination, ErrorKind, Output, Snapshot, Ticket};

use crate::kennel::{NOTHING, Yard};

/// Saves, and gives the way back.
type Save = fn(&Yard) -> Box<dyn Fn(&mut Yard)>;

fn through_a_file(snapshot: Snapshot) -> Snapshot {
    serde_json::from_str(&serde_json::to_string(&snapshot).unwrap()).unwrap()
}

pub const CHECKPOINT: Save = |yard| {
    let checkpoint = yard.runtime.checkpoint().unwrap();
    Box::new(move |yard| yard.runtime.rollback(&checkpoint).unwrap())
};

pub const SNAPSHOT: Save = |yard| {
    let snapshot = through_a_file(yard.runtime.snapshot().unwrap());
    Box::new(move |yard| drop(yard.runtime.restore(&snapshot, &[]).unwrap()))
};

pub const AGENT_SNAPSHOT: Save = |yard| {
    let snapshot = through_a_file(yard.runtime.snapshot_agent(yard.dog).unwrap());
    Box::new(move |yard| drop(yard.runtime.restore_agent(yard.dog, &snapshot).unwrap()))
};

const FORK: &str = r#"Tree(
    blackboard: {"go": Bool(true), "key": Bool, "at": Vec3(1, 0, 0)},
    root: When("go", If("key", Sequence([Fetch("at"), Bark]), Fetch("at"))),
)"#;

fn last_ticket(yard: &Yard) -> Ticket {
    *yard.game.tickets.last().unwrap()
}

#[test]
fn a_ticket_of_an_undone_run_finishes_no_other_run() {
    let other_ways: [fn(&mut Yard); 3] = [
        |yard| yard.set("key", true),
        |yard| yard.set("at", [2.0, 0.0, 0.0]),
        |yard| yard.runtime.advance(Duration::from_millis(1)).unwrap(),
    ];
    for save in [CHECKPOINT, SNAPSHOT, AGENT_SNAPSHOT] {
        for other_way in other_ways {
            let mut yard = Yard::new(FORK);
            let go_back = save(&yard);
            yard.tick(1);
            let undone = last_ticket(&yard);
            go_back(&mut yard);
            other_way(&mut yard);
            yard.tick(1);
            assert_eq!(yard.runtime.finish(undone, true).unwrap_err().kind(), ErrorKind::Stale);
            assert_eq!(yard.runtime.wake(undone).unwrap_err().kind(), ErrorKind::Stale);
            assert_eq!(yard.tick(1), NOTHING);
            assert!(yard.runtime.is_running(last_ticket(&yard)));
        }
    }
}

#[test]
fn a_ticket_of_an_undone_agent_finishes_nothing_of_the_next_with_its_id() {
    let mut yard = Yard::new("Tree(root: Idle)");
    let go_back = CHECKPOINT(&yard);
    let mut spawn = |text: &str| {
        go_back(&mut yard);
        yard.runtime.spawn(&crate::kennel::tree(text), Default::default()).unwrap();
        yard.tick(1);
        (
            last_ticket(&yard),
            yard.game.tickets.iter().filter(|&&it| yard.runtime.is_running(it)).count(),
        )
    };
    let (first, second) =
        (spawn("Tree(root: Fetch((1, 0, 0)))"), spawn("Tree(root: Fetch((2, 0, 0)))"));
    assert_eq!((first.0.agent(), second.1), (second.0.agent(), 1));
}

#[test]
fn a_peer_that_rolled_back_has_the_tickets_and_the_hash_of_one_that_did_not() {
    for save in [CHECKPOINT, SNAPSHOT] {
        let (mut steady, mut mistaken) = (Yard::new(FORK), Yard::new(FORK));
        let go_back = save(&mistaken);
        mistaken.tick(2);
        go_back(&mut mistaken);
        for yard in [&mut steady, &mut mistaken] {
            yard.set("key", true);
            yard.tick(2);
        }
        assert_eq!(last_ticket(&steady), last_ticket(&mistaken));
        assert_eq!(steady.runtime.state_hash(), mistaken.runtime.state_hash());
    }
}

#[test]
fn tickets_sort_in_the_order_of_their_starts() {
    let mut yard = Yard::new("Tree(root: Forever(Timeout(0.1, Fetch((1, 0, 0)))))");
    yard.tick(30);
    assert!(yard.game.tickets.len() > 20 && yard.game.tickets.is_sorted_by(|a, b| a < b));
}

const COUNTER: &str =
    r#"Tree(blackboard: {"n": Int}, root: Sequence([Set("n", "n + 1"), Emit("n", "n")]))"#;

fn emitted(yard: &mut Yard) -> String {
    let shown = |output| match output {
        Output::Emit { value, .. } => value.to_string(),
        _ => "problem".into(),
    };
    yard.runtime.drain().map(shown).collect::<Vec<_>>().join(" ")
}

#[test]
fn outputs_of_undone_ticks_are_dropped_and_earlier_ones_delivered() {
    for save in [CHECKPOINT, SNAPSHOT] {
        let mut yard = Yard::new(COUNTER);
        yard.runtime.observe(yard.dog, true).unwrap();
        let to_start = save(&yard);
        yard.tick(1);
        let to_one = save(&yard);
        yard.tick(2);
        let to_three = save(&yard);
        to_one(&mut yard);
        yard.tick(1);
        assert_eq!(emitted(&mut yard), "1 2");
        let emits = yard.runtime.observations().filter(|it| it.to_string().contains("emitted"));
        assert_eq!(emits.map(|it| it.tick()).collect::<Vec<_>>(), [1, 2]);

        // A save of another timeline has none of these in its past.
        yard.tick(2);
        to_three(&mut yard);
        yard.tick(1);
        assert_eq!(emitted(&mut yard), "4");
        yard.tick(1);
        to_start(&mut yard);
        assert_eq!(emitted(&mut yard), "");
    }
}

#[test]
fn a_snapshot_from_a_peer_undoes_only_the_ticks_after_its_own() {
    let mut peer = Yard::new(COUNTER);
    peer.tick(2);
    for (ticks, delivered) in [(2, "1 2"), (4, "1 2"), (1, "1")] {
        let mut yard = Yard::new(COUNTER);
        yard.tick(ticks);
        yard.runtime.restore(&peer.runtime.snapshot().unwrap(), &[]).unwrap();
        assert_eq!(emitted(&mut yard), delivered);
    }
}

#[test]
fn restoring_one_agent_undoes_only_its_own_outputs() {
    let mut yard = Yard::new(COUNTER);
    yard.runtime.spawn(&yard.tree, ronwood::Spawn::new().key("n", 10)).unwrap();
    yard.tick(1);
    let go_back = AGENT_SNAPSHOT(&yard);
    yard.tick(1);
    go_back(&mut yard);
    assert_eq!(emitted(&mut yard), "1 11 12");
}

#[test]
fn a_problem_outlives_a_rollback() {
    let mut yard = Yard::new(COUNTER);
    let roll_back = CHECKPOINT(&yard);
    let disk = std::io::Cursor::new(vec![0; 2000].into_boxed_slice());
    yard.runtime.record(yard.dog, Destination::writer(disk)).unwrap();
    yard.tick(100);
    roll_back(&mut yard);
    assert_eq!(emitted(&mut yard), "problem");
}
