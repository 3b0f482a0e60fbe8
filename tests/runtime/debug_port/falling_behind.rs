use ronwood::tools::debug::{Message, Request};

use super::rig::{Rig, replayed};

#[test]
fn a_debugger_that_does_not_read_gets_a_gap_and_then_a_new_trace() {
    let mut rig = Rig::new(r#"Tree(blackboard: {"note": Text}, root: Idle)"#);
    let dog = rig.yard.dog;
    rig.watch(dog);
    rig.wire.ends().is_stuck = true;
    for frame in 0..60 {
        rig.yard.set("note", format!("{frame}{}", "x".repeat(500_000)));
        rig.say(&Request::Ping);
        rig.frames(1);
    }
    assert_eq!((rig.yard.runtime.ticks(), rig.yard.runtime.drain().count()), (60, 0));

    rig.wire.ends().is_stuck = false;
    rig.frames(25);
    let gaps =
        rig.messages.iter().filter(|it| matches!(it, Message::Gap { agent } if *agent == dog));
    assert_eq!(gaps.count(), 1);
    let [before, after] = &rig.traces[&dog][..] else { panic!("there are two traces") };
    assert!((16 << 20..20 << 20).contains(&before.len()), "{}", before.len());
    assert!(before.ends_with('\n') && after.contains("\"59x"));
    assert!(replayed(&rig.trace(dog)).ticks() > 0);
}

#[test]
fn requests_are_not_answered_without_bound() {
    let mut rig = Rig::new(&format!("Tree(root: Idle) // {}\n", "x".repeat(1 << 20)));
    rig.wire.ends().is_stuck = true;
    (0..40).for_each(|id| rig.say(&Request::Watch { id, agent: rig.yard.dog }));
    rig.frames(5);
    rig.say(&Request::Hold);
    assert_eq!(rig.frames(5), 10);
    assert!(!rig.wire.ends().to_game.is_empty());
}
